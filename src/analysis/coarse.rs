//! Brush and gaps that are not the same on the coarser fog of the map's budget.

use super::meter::Meter;
use super::pinholes::{reached_from, standing_viewer, walls};
use super::problems::List;
use crate::map::checks::ProblemKind;
use anyhow::Result;
use fogwright_runtime::reference::reveals;
use fogwright_runtime::{Cell, CellRect, Fog, Kind, Revealer, Terrain};

use std::collections::{BTreeMap, HashSet};

/// In fog cells: the longest closed way that is looked for, and how far to the side another may lie to stand in for it.
const LONGEST_GAP: i32 = 64;
const DETOUR: i32 = 2;

pub fn find(list: &mut List, terrain: Terrain, meter: Meter) -> Result<()> {
    let budget = list.map.catalog.presets.chosen_budget();
    if budget.fog_scale == 1 {
        return Ok(());
    }
    let fog = Fog::new(terrain, 1, budget)?;
    let grids = Grids { full: fog.terrain(), coarse: fog.fog_terrain(), scale: budget.fog_scale as i32 };
    grids.changed_brush(list, meter.part(0, 2))?;
    grids.closed_gaps(list, meter.part(1, 2))
}

struct Grids<'a> {
    full: &'a Terrain,
    coarse: &'a Terrain,
    scale: i32,
}

/// What becomes of one patch of the full grid.
struct Patch {
    first: Cell,
    cells: usize,
    /// The coarse patches of its material that it lies in.
    becomes: Vec<u32>,
}

impl Grids<'_> {
    fn changed_brush(&self, list: &mut List, meter: Meter) -> Result<()> {
        let (rect, mut patches) = (self.full.rect(), BTreeMap::new());
        for (cell, &label) in rect.cells().zip(self.full.patches()).filter(|&(_, &label)| label != 0) {
            meter.report_row(rect, cell)?;
            let fog_cell = Cell::new(cell.x / self.scale, cell.y / self.scale);
            let patch = patches.entry(label).or_insert(Patch { first: cell, cells: 0, becomes: Vec::new() });
            patch.cells += 1;
            let becomes = self.coarse.patch_at(fog_cell);
            // Two are enough to tell a split.
            if self.coarse.obstacle_at(fog_cell) == self.full.obstacle_at(cell)
                && patch.becomes.len() < 2
                && !patch.becomes.contains(&becomes)
            {
                patch.becomes.push(becomes);
            }
        }
        let (mut sources, mut cells) = (BTreeMap::<u32, usize>::new(), BTreeMap::<u32, usize>::new());
        patches.values().flat_map(|patch| &patch.becomes).for_each(|&label| *sources.entry(label).or_default() += 1);
        let labels = self.coarse.patches().iter().filter(|&&label| label != 0);
        labels.for_each(|&label| *cells.entry(label).or_default() += self.scale.pow(2) as usize);
        let mut told = HashSet::new();
        for patch in patches.values() {
            let change = match patch.becomes[..] {
                [] => "vanishes",
                [_, _, ..] => "splits",
                [label] if sources[&label] > 1 && told.insert(label) => "joins another patch",
                [label] if sources[&label] == 1 && cells[&label] >= 2 * patch.cells => "doubles in area or more",
                [_] => continue,
            };
            let name = list.material_name(self.full.obstacle_at(patch.first));
            list.add_at(
                ProblemKind::CoarseBrush,
                patch.first,
                &format!("At 1/{} resolution, a patch of {name} {change}", self.scale),
            );
        }
        Ok(())
    }

    fn is_open(&self, fog_cell: Cell) -> bool {
        self.coarse.rect().contains(fog_cell) && self.coarse.material_at(fog_cell).kind != Kind::Solid
    }

    /// Looks east and south from each open fog cell, over walls, to the next open one.
    fn closed_gaps(&self, list: &mut List, meter: Meter) -> Result<()> {
        let (rect, walls, viewer) = (self.coarse.rect(), walls(list.map), standing_viewer(list.map));
        let is_wall = |cell: Cell| rect.contains(cell) && walls[usize::from(self.coarse.obstacle_at(cell))];
        let mut told = HashSet::new();
        for from in rect.cells().filter(|&cell| self.is_open(cell)) {
            for step in [Cell::new(1, 0), Cell::new(0, 1)].into_iter().filter(|&step| is_wall(from + step)) {
                meter.report_row(rect, from)?;
                let Some(to) = (2..=LONGEST_GAP).map(|cells| from + step * cells).find(|&cell| !is_wall(cell)) else {
                    continue;
                };
                if !self.is_open(to)
                    || !list.wants(ProblemKind::CoarseGap)
                    || reveals(self.coarse, &Revealer { cell: from, ..viewer }, to)
                {
                    continue;
                }
                // Each row or column of the two fog cells, from the one's far edge to the other's near edge.
                let lanes = (0..self.scale).map(|lane| Cell::new(step.y, step.x) * lane);
                let mut lines =
                    lanes.map(|lane| (from * self.scale + step * (self.scale - 1) + lane, to * self.scale + lane));
                let clear = lines.find(|&(start, end)| reveals(self.full, &Revealer { cell: start, ..viewer }, end));
                let between = CellRect::of_cell(from + step).union(CellRect::of_cell(to - step));
                if let Some((start, end)) =
                    clear.filter(|_| !between.cells().any(|cell| told.contains(&cell)) && !self.are_joined(from, to))
                {
                    told.extend(between.expand(1).cells());
                    let middle = Cell::new((start.x + end.x) / 2, (start.y + end.y) / 2);
                    list.add_at(
                        ProblemKind::CoarseGap,
                        middle,
                        &format!("At 1/{} resolution, a gap closes", self.scale),
                    );
                }
            }
        }
        Ok(())
    }

    /// Whether open fog cells nearby lead from one to the other, as they do round the end of a wall that only grew.
    fn are_joined(&self, from: Cell, to: Cell) -> bool {
        let near = CellRect::of_cell(from).union(CellRect::of_cell(to)).expand(DETOUR);
        reached_from(from, |cell| near.contains(cell) && self.is_open(cell)).any(|cell| cell == to)
    }
}
