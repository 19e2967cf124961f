use super::{Block, Table, bytes_of_span, half_width};
use crate::export::{Export, grid};
use crate::{Cell, CellRect, Error, Mask, Revealer, require};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};

/// The memory for inflated blocks. Past it the oldest go.
const CACHE_BYTES: usize = 64 << 20;

/// The index of a table, and a block of it.
type Key = (usize, Cell);

/// Reads an export's tables, inflating only the blocks that revealers stand in.
#[derive(Debug)]
pub struct Lookup<'a> {
    export: Cow<'a, Export>,
    switched_doors: BTreeSet<usize>,
    inflated: FxHashMap<Key, Vec<u8>>,
    oldest_first: VecDeque<Key>,
    inflated_bytes: usize,
}

impl<'a> Lookup<'a> {
    pub fn new(export: &'a Export) -> Self {
        Self::of(Cow::Borrowed(export))
    }

    pub fn owning(export: Export) -> Self {
        Self::of(Cow::Owned(export))
    }

    /// The tables' text and their inflated blocks.
    pub fn bytes(&self) -> usize {
        self.export.tables.iter().flat_map(|table| &table.blocks).map(String::len).sum::<usize>() + self.inflated_bytes
    }

    fn of(export: Cow<'a, Export>) -> Self {
        let (switched_doors, inflated, oldest_first) = Default::default();
        Self { export, switched_doors, inflated, oldest_first, inflated_bytes: 0 }
    }

    /// While a door is not as it starts, lookups in range of it fail. `door` is its index in the export.
    pub fn set_door_closed(&mut self, door: usize, closed: bool) {
        if self.export.doors.get(door).is_some_and(|door| door.starts_closed() != closed) {
            self.switched_doors.insert(door);
        } else {
            self.switched_doors.remove(&door);
        }
    }

    /// What the revealer reveals, exactly as a backend gives it, or why the tables cannot say.
    pub fn mask(&mut self, revealer: &Revealer) -> Result<Mask, Error> {
        let (export, source) = (&*self.export, revealer.cell);
        let Some(table) = export.tables.iter().position(|table| table.layout.serves(revealer)) else {
            return Err(no_table_for(export, revealer));
        };
        let (map, layout) = (export.bounds.grid.rect(), &export.tables[table].layout);
        let mut mask = Mask::new(revealer.window(map));
        if !map.contains(source) {
            return Ok(mask);
        }
        for door in self.switched_doors.iter().map(|&door| &export.doors[door]) {
            let name = &door.placement.name;
            require!(!door.can_affect(revealer), "door {name:?} is in range, and is not as it was baked");
        }
        let at = layout.blocks(CellRect::of_cell(source)).min;
        let block = Block::new(layout, map, at);
        let records = self.records((table, at), &block)?;
        let record = &records[block.sources.index_of(block.snaked(source)) * block.record_bytes()..];
        require!(
            record[block.byte_of(source)] >> (source.x % 8) & 1 != 0,
            "cell {}, {} is solid, and a table holds only open cells",
            source.x,
            source.y
        );

        let rect = mask.rect();
        for (y, words) in (rect.min.y..).zip(mask.words_mut().chunks_exact_mut(Mask::words_per_row(rect))) {
            for [first, last] in covered_spans(revealer, y - source.y) {
                let (first, last) = ((source.x + first).max(rect.min.x), (source.x + last).min(rect.max.x - 1));
                for (byte, within) in bytes_of_span(first, last) {
                    let bits = record[block.byte_of(Cell::new(8 * byte, y))] & within;
                    words[(byte / 8 - rect.min.x / 64) as usize] |= u64::from(bits) << (byte % 8 * 8);
                }
            }
        }
        Ok(mask)
    }

    /// A block's records, each with the XOR undone.
    fn records(&mut self, key @ (table, at): Key, block: &Block) -> Result<&[u8], Error> {
        if !self.inflated.contains_key(&key) {
            let Table { layout, blocks } = &self.export.tables[table];
            let index = layout.blocks(self.export.bounds.grid.rect()).index_of(at);
            let mut bytes = grid::unpack(&format!("block {index} of table {table}"), &blocks[index], block.bytes())?;
            let mut records = bytes.chunks_exact_mut(block.record_bytes());
            let mut before = records.next().unwrap_or_default();
            for record in records {
                record.iter_mut().zip(before).for_each(|(byte, before)| *byte ^= *before);
                before = record;
            }
            self.inflated_bytes += bytes.len();
            while self.inflated_bytes > CACHE_BYTES
                && let Some(oldest) = self.oldest_first.pop_front()
            {
                self.inflated_bytes -= self.inflated.remove(&oldest).map_or(0, |bytes| bytes.len());
            }
            self.inflated.insert(key, bytes);
            self.oldest_first.push_back(key);
        }
        Ok(&self.inflated[&key])
    }
}

fn no_table_for(export: &Export, revealer: &Revealer) -> Error {
    let describe = |revealer: &Revealer| {
        let step = export.occlusion.heights.height_step;
        format!(
            "radius {:.2}, eye_height {:.3}, target_height {:.3} and blocked_by {}",
            f64::from(revealer.range_squared()).sqrt() * export.bounds.grid.cell_size,
            f64::from(revealer.eye) * step,
            f64::from(revealer.target) * step,
            revealer.blocked_by
        )
    };
    let baked: Vec<String> =
        export.tables.iter().map(|table| describe(&table.layout.revealer(revealer.cell))).collect();
    if baked.is_empty() {
        return Error("the export has no visibility table".to_owned());
    }
    Error(format!("no table serves {}; the export's are for {}", describe(revealer), baked.join(", and for ")))
}

/// [`Revealer::covers`] along one row, as spans of column offsets. They may overlap, or be empty.
fn covered_spans(revealer: &Revealer, dy: i32) -> [[i32; 2]; 3] {
    const EMPTY: [i32; 2] = [0, -1];
    let half = half_width(revealer.range_squared(), dy);
    let Some(cone) = revealer.cone else { return [[-half, half], EMPTY, EMPTY] };
    let near = half_width(revealer.near_squared, dy).min(half);
    let inside = |[sin, cos]: [i16; 2], sign: i32| {
        let (per_column, at_zero) = (sign * i32::from(cos), sign * i32::from(sin) * dy);
        match per_column {
            1.. => [(-at_zero.div_euclid(per_column)).max(-half), half],
            ..0 => [-half, at_zero.div_euclid(-per_column).min(half)],
            0 if at_zero >= 0 => [-half, half],
            0 => EMPTY,
        }
    };
    let (left, right) = (inside(cone.left, 1), inside(cone.right, -1));
    if cone.wide {
        [[-near, near], left, right]
    } else {
        [[-near, near], [left[0].max(right[0]), left[1].min(right[1])], EMPTY]
    }
}
