//! For each open cell, how it sees and is seen. The counts are kept, so that an edit costs only what it affects.

use super::field::{Field, NOTHING};
use super::lookout::{LARGEST_BATCH, Lookout, NewBackend, batches, standing_on};
use super::meter::Meter;
use super::tally::{Incoming, OneWay, Outgoing, Tally};
use anyhow::{Result, ensure};
use fogwright_runtime::{Cell, CellRect, Mask, Revealer, Terrain};

/// The side of the blocks in which two terrains are compared.
const BLOCK_CELLS: i32 = 64;
/// The most that the masks for one-way sight may take, and the narrowest strip that is worth computing within that.
const MOST_HELD_BYTES: usize = 512 << 20;
const NARROWEST_STRIP: usize = 32;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// From how many open cells it is seen, itself included
    #[default]
    Seen,
    /// How many open cells it sees, itself included
    Sees,
    /// How many open cells it sees that do not see it
    Unseen,
}

impl Measure {
    pub fn title(self) -> &'static str {
        match self {
            Self::Seen => "Seen from this many cells",
            Self::Sees => "Sees this many cells",
            Self::Unseen => "Sees this many cells, unseen by them",
        }
    }
}

pub struct Exposure {
    terrain: Terrain,
    viewer: Revealer,
    measure: Measure,
    counts: Vec<u32>,
    /// The cells that are still to be computed.
    pending: Vec<CellRect>,
}

impl Exposure {
    /// Nothing is computed yet. `viewer` looks all round, and its cell does not matter.
    pub fn new(terrain: Terrain, viewer: Revealer, measure: Measure) -> Self {
        let (counts, pending) = (vec![NOTHING; terrain.rect().area()], vec![terrain.rect()]);
        Self { terrain, viewer: Revealer { cell: Cell::default(), ..viewer }, measure, counts, pending }
    }

    /// Like [`Exposure::new`], but keeps those of the counts that are still right.
    pub fn after(mut self, terrain: Terrain, viewer: Revealer, measure: Measure) -> Self {
        let frame = |terrain: &Terrain| (terrain.rect(), terrain.rule(), *terrain.materials());
        if (self.viewer, self.measure, frame(&self.terrain))
            != (Revealer { cell: Cell::default(), ..viewer }, measure, frame(&terrain))
        {
            return Self::new(terrain, viewer, measure);
        }
        for block in terrain.rect().in_blocks(BLOCK_CELLS).cells() {
            let block = CellRect::of_block(block, BLOCK_CELLS).intersect(terrain.rect());
            // Both ends of a line are within reach of every cell that it meets.
            self.add_pending(
                differing_cells(&self.terrain, &terrain, block).expand(viewer.reach()).intersect(terrain.rect()),
            );
        }
        for cell in self.pending.iter().flat_map(|rect| rect.cells()) {
            self.counts[terrain.rect().index_of(cell)] = NOTHING;
        }
        Self { terrain, ..self }
    }

    /// Joins rectangles where that makes less work, since each needs the masks of a margin around it.
    fn add_pending(&mut self, mut rect: CellRect) {
        if rect.is_empty() {
            return;
        }
        let (map, reach) = (self.terrain.rect(), self.viewer.reach());
        let cost = |rect: CellRect| rect.expand(reach).intersect(map).area();
        while let Some(index) =
            self.pending.iter().position(|&other| cost(rect.union(other)) <= cost(rect) + cost(other))
        {
            rect = rect.union(self.pending.swap_remove(index));
        }
        self.pending.push(rect);
    }

    pub fn pending_cells(&self) -> usize {
        self.pending.iter().map(|rect| rect.area()).sum()
    }

    /// The counts so far.
    pub fn field(&self) -> Field {
        Field::of_counts(self.measure.title(), self.terrain.rect(), self.counts.clone())
    }

    /// Computes what is pending, row by row. If it is stopped, the rows that were finished are kept.
    ///
    /// After each row, `show` is given a way to get the counts so far.
    pub fn complete(
        &mut self,
        new_backend: NewBackend,
        meter: Meter,
        show: &mut dyn FnMut(&dyn Fn() -> Field),
    ) -> Result<()> {
        let (mut lookout, map, reach) =
            (Lookout::new(&self.terrain, new_backend), self.terrain.rect(), self.viewer.reach());
        let is_mutual = lookout.sight_is_mutual(&self.viewer);
        if self.measure == Measure::Unseen && is_mutual {
            self.counts = map.cells().map(|cell| if lookout.open.get(cell) { 0 } else { NOTHING }).collect();
            self.pending.clear();
        }
        let widest =
            if self.measure == Measure::Unseen && !is_mutual { widest_strip(map, reach)? } else { map.columns() };
        let all = self.pending_cells();
        let mut left = all;
        while let Some(whole) = self.pending.pop() {
            let region = CellRect::new(whole.min, Cell::new(whole.max.x.min(whole.min.x + widest as i32), whole.max.y));
            self.pending.extend(whole.without(region).into_iter().filter(|rest| !rest.is_empty()).chain([region]));
            let (margin, mut tally): (_, Box<dyn Tally>) = match self.measure {
                Measure::Seen if !is_mutual => (reach, Box::new(Incoming::new(region))),
                Measure::Seen | Measure::Sees => (0, Box::<Outgoing>::default()),
                Measure::Unseen => (reach, Box::new(OneWay::new(region.expand(reach).intersect(map), reach))),
            };
            let sources = lookout.open_in(region.expand(margin));
            let (mut next_row, last) = (region.min.y, self.pending.len() - 1);
            for batch in batches(map, standing_on(&sources, self.viewer)).map(Some).chain([None]) {
                let finished_rows = batch.as_ref().map_or(region.max.y, |batch| batch[batch.len() - 1].cell.y - margin);
                if let Some(batch) = batch {
                    let rows_begun = (batch[0].cell.y - sources.rect().min.y) as usize;
                    meter.report(all - left + region.area() * rows_begun / sources.rect().rows(), all)?;
                    let masks = lookout.masks(&batch)?;
                    tally.add(&lookout.open, &batch, masks);
                }
                while next_row < finished_rows.min(region.max.y) {
                    let first = Cell::new(region.min.x, next_row);
                    tally.finish_row(&lookout.open, first, &mut self.counts[map.index_of(first)..][..region.columns()]);
                    next_row += 1;
                    self.pending[last].min.y = next_row;
                    show(&|| Field::of_counts(self.measure.title(), map, self.counts.clone()));
                }
            }
            self.pending.pop();
            left -= region.area();
        }
        Ok(())
    }
}

/// The rectangle around the cells of `block` that differ for sight.
fn differing_cells(old: &Terrain, new: &Terrain, block: CellRect) -> CellRect {
    let row_differs = |&y: &i32| {
        let start = old.rect().index_of(Cell::new(block.min.x, y));
        let [old, new] = [old, new].map(|terrain| {
            let row = start..start + block.columns();
            (&terrain.ground()[row.clone()], &terrain.obstacles()[row.clone()], &terrain.patches()[row])
        });
        old != new
    };
    let at = |terrain: &Terrain, cell| (terrain.ground_at(cell), terrain.obstacle_at(cell), terrain.patch_at(cell));
    let cells = (block.min.y..block.max.y)
        .filter(row_differs)
        .flat_map(|y| (block.min.x..block.max.x).map(move |x| Cell::new(x, y)));
    CellRect::around(cells.filter(|&cell| at(old, cell) != at(new, cell)))
}

/// The most columns for which [`OneWay`] can hold its masks.
fn widest_strip(map: CellRect, reach: i32) -> Result<usize> {
    let side = 2 * reach as usize + 1;
    let (columns, rows) = (side.min(map.columns()), side.min(map.rows()));
    let mask_bytes = size_of::<Mask>() + 8 * rows * (columns.div_ceil(64) + 1);
    let held_columns = (MOST_HELD_BYTES / mask_bytes).saturating_sub(LARGEST_BATCH) / rows;
    if held_columns >= map.columns() {
        return Ok(map.columns());
    }
    ensure!(
        held_columns >= side + NARROWEST_STRIP,
        "one-way sight at a radius of {reach} cells needs more than the limit of {} MB; choose a smaller radius",
        MOST_HELD_BYTES >> 20
    );
    Ok(held_columns - side)
}
