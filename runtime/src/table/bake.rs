use super::{Block, Layout, MAX_BLOCK_BYTES, bytes_of_span, half_width, stands_in_the_open};
use crate::export::grid;
use crate::{Backend, Cell, CellRect, Cpu, Mask, Revealer, Terrain};
use rayon::prelude::*;

/// Higher levels pack little better.
const COMPRESSION_LEVEL: u32 = 6;

/// Bakes the blocks of one table, a few at a time.
pub struct Baker<'a> {
    terrain: &'a Terrain,
    layout: Layout,
    cpu: Cpu,
}

impl<'a> Baker<'a> {
    /// `terrain` has its doors as they start.
    pub fn new(terrain: &'a Terrain, layout: Layout) -> Self {
        Self { terrain, layout, cpu: Cpu::default() }
    }

    /// How many blocks keep every thread busy, in a few megabytes for each.
    pub fn batch_size(&self) -> usize {
        (MAX_BLOCK_BYTES / self.layout.most_block_bytes()).clamp(1, 8) * rayon::current_num_threads()
    }

    /// The text of each of these blocks, which are in [`Layout::blocks`].
    pub fn bake(&mut self, blocks: &[Cell]) -> Vec<String> {
        let (terrain, layout) = (self.terrain, self.layout);
        let blocks: Vec<Block> = blocks.iter().map(|&block| Block::new(&layout, terrain.rect(), block)).collect();
        let sources = |block: &Block| -> Vec<Revealer> {
            let all = block.sources.cells().map(|cell| layout.revealer(block.snaked(cell)));
            all.filter(|revealer| stands_in_the_open(terrain, revealer)).collect()
        };
        let revealers: Vec<Vec<Revealer>> = blocks.iter().map(sources).collect();
        let mut masks = self.cpu.masks(terrain, &revealers.concat()).into_iter();
        let sights: Vec<Vec<(Cell, Mask)>> = revealers
            .iter()
            .map(|open| open.iter().map(|revealer| revealer.cell).zip(masks.by_ref()).collect())
            .collect();
        let encode = |(block, sights)| grid::pack_at(&records(&layout, block, sights), COMPRESSION_LEVEL);
        blocks.into_par_iter().zip(sights).with_max_len(1).map(encode).collect()
    }

    /// For each block, row by row, whether it may differ from the same block on `old`.
    pub fn blocks_changed_since(&self, old: &Terrain) -> Vec<bool> {
        let (new, blocks) = (self.terrain, self.layout.blocks(self.terrain.rect()));
        let map = new.rect();
        if (old.rect(), old.rule(), old.materials()) != (map, new.rule(), new.materials()) {
            return vec![true; blocks.area()];
        }
        // The patch labels carry an edit to all the brush that it joined or split.
        let state =
            |terrain: &Terrain, cell| (terrain.ground_at(cell), terrain.obstacle_at(cell), terrain.patch_at(cell));
        let mut changed = vec![false; blocks.area()];
        for tile in map.in_blocks(64).cells() {
            let cells = CellRect::of_block(tile, 64).intersect(map).cells();
            let differing = cells.filter(|&cell| state(old, cell) != state(new, cell));
            let rect = differing.map(CellRect::of_cell).fold(CellRect::EMPTY, CellRect::union);
            for block in self.layout.blocks(rect.expand(self.layout.reach()).intersect(map)).cells() {
                changed[blocks.index_of(block)] = true;
            }
        }
        changed
    }
}

/// `sights` are those of the block's open cells, in the order of its records.
fn records(layout: &Layout, block: Block, sights: Vec<(Cell, Mask)>) -> Vec<u8> {
    let half_widths: Vec<i32> = (0..=layout.reach()).map(|rows| half_width(layout.radius_squared, rows)).collect();
    let (mut bytes, mut state) = (vec![0; block.bytes()], vec![0u8; block.record_bytes()]);
    let mut sights = sights.into_iter().peekable();
    for (cell, record) in block.sources.cells().zip(bytes.chunks_exact_mut(block.record_bytes())) {
        let source = block.snaked(cell);
        let mut change = |index: usize, wanted: u8, within: u8| {
            record[index] = (state[index] ^ wanted) & within;
            state[index] ^= record[index];
        };
        let Some((_, mask)) = sights.next_if(|&(open, _)| open == source) else {
            // Every revealer reveals its own cell, so a record without that bit marks a solid one.
            change(block.byte_of(source), 0, 1 << (source.x % 8));
            continue;
        };
        let rect = mask.rect();
        for (y, words) in (rect.min.y..).zip(mask.words().chunks_exact(Mask::words_per_row(rect))) {
            let half = half_widths[y.abs_diff(source.y) as usize];
            let (first, last) = ((source.x - half).max(rect.min.x), (source.x + half).min(rect.max.x - 1));
            let indices = (block.byte_of(Cell::new(first, y))..).step_by(block.strip_bytes());
            for (index, (byte, within)) in indices.zip(bytes_of_span(first, last)) {
                change(index, (words[(byte / 8 - rect.min.x / 64) as usize] >> (byte % 8 * 8)) as u8, within);
            }
        }
    }
    bytes
}
