//! Sparse bit grids in tiles one word wide, so that work and memory follow the area in use.

use crate::{Cell, CellRect, Mask};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

pub const TILE_SIDE: i32 = 64;

/// A tile's rows from the north. Column `x` is bit `x`, as in a [`Mask`].
pub type Bits = [u64; TILE_SIDE as usize];

pub const NO_BITS: Bits = [0; _];

pub fn tile_of(cell: Cell) -> Cell {
    Cell::new(cell.x >> TILE_SIDE.ilog2(), cell.y >> TILE_SIDE.ilog2())
}

/// As `in_blocks`, without its divisions, which would show in the merge.
fn tile_rect(rect: CellRect) -> CellRect {
    let end = tile_of(rect.max + Cell::new(TILE_SIDE - 1, TILE_SIDE - 1));
    if rect.is_empty() { CellRect::EMPTY } else { CellRect::new(tile_of(rect.min), end) }
}

pub fn tiles_of(rect: CellRect) -> impl Iterator<Item = Cell> {
    tile_rect(rect).cells()
}

pub fn cells_of(tile: Cell) -> CellRect {
    CellRect::of_block(tile, TILE_SIDE)
}

pub fn add(bits: &mut Bits, added: &Bits) {
    bits.iter_mut().zip(added).for_each(|(word, added)| *word |= added);
}

pub fn union(a: &Bits, b: &Bits) -> Bits {
    std::array::from_fn(|row| a[row] | b[row])
}

pub fn without(a: &Bits, b: &Bits) -> Bits {
    std::array::from_fn(|row| a[row] & !b[row])
}

/// The part of a mask that lies in one tile.
pub fn cut(mask: &Mask, tile: Cell) -> Bits {
    let mut bits = NO_BITS;
    cut_into(&mut bits, mask, tile);
    bits
}

/// Copies the rows of a mask that lie in one tile, and returns which they are.
#[inline(always)]
pub fn cut_into(bits: &mut Bits, mask: &Mask, tile: Cell) -> Range<usize> {
    let (rect, part) = (mask.rect(), mask.rect().intersect(cells_of(tile)));
    if part.is_empty() {
        return 0..0;
    }
    let (tiles, top) = (tile_rect(rect), (part.min.y % TILE_SIDE) as usize);
    let (rows, stride, column) = (top..top + part.rows(), tiles.columns(), (tile.x - tiles.min.x) as usize);
    let words = &mask.words()[(part.min.y - rect.min.y) as usize * stride..];
    let copied = bits[rows.clone()].iter_mut();
    // Most masks are one or two words wide, and a stride that is known copies several rows at once.
    match (stride, column) {
        (1, _) => copied.zip(words).for_each(|(bits, &word)| *bits = word),
        (2, 0) => copied.zip(words.as_chunks().0).for_each(|(bits, &[word, _])| *bits = word),
        (2, _) => copied.zip(words.as_chunks().0).for_each(|(bits, &[_, word])| *bits = word),
        _ => copied.zip(words.chunks_exact(stride)).for_each(|(bits, row)| *bits = row[column]),
    }
    rows
}

/// Replaces the part of a mask that lies in one tile.
pub fn paste(mask: &mut Mask, tile: Cell, bits: &Bits) {
    let (rect, part) = (mask.rect(), mask.rect().intersect(cells_of(tile)));
    let (tiles, words) = (tile_rect(rect), mask.words_mut());
    for y in part.min.y..part.max.y {
        let inside = u64::MAX >> (TILE_SIDE as usize - part.columns()) << (part.min.x % TILE_SIDE);
        let index = (y - rect.min.y) as usize * tiles.columns() + (tile.x - tiles.min.x) as usize;
        words[index] = bits[(y % TILE_SIDE) as usize] & inside;
    }
}

/// The size of the words of a mask over `rect`.
pub fn mask_bytes(rect: CellRect) -> usize {
    tile_rect(rect).columns() * rect.rows() * size_of::<u64>()
}

/// Holds no empty tile. Clones share their tiles until one is written.
#[derive(Debug, Clone, Default)]
pub struct BitGrid {
    tiles: FxHashMap<Cell, Arc<Bits>>,
}

impl BitGrid {
    pub fn tile(&self, tile: Cell) -> &Bits {
        self.tiles.get(&tile).map_or(&NO_BITS, |bits| bits)
    }

    /// The tiles that have a set cell, in no fixed order.
    pub fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.tiles.keys().copied()
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.tile(tile_of(cell))[cell.y.rem_euclid(TILE_SIDE) as usize] >> cell.x.rem_euclid(TILE_SIDE) & 1 != 0
    }

    /// Returns whether that changed the tile.
    pub fn set_tile(&mut self, tile: Cell, bits: &Bits) -> bool {
        if *bits == NO_BITS {
            return self.tiles.remove(&tile).is_some();
        }
        let stored = self.tiles.entry(tile).or_insert_with(|| Arc::new(NO_BITS));
        let changed = **stored != *bits;
        if changed {
            *Arc::make_mut(stored) = *bits;
        }
        changed
    }

    /// `rect` has no negative coordinate.
    pub fn to_mask(&self, rect: CellRect) -> Mask {
        let mut mask = Mask::new(rect);
        for (tile, bits) in tiles_of(rect).filter_map(|tile| Some((tile, self.tiles.get(&tile)?))) {
            paste(&mut mask, tile, bits);
        }
        mask
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<Bits>()
    }
}
