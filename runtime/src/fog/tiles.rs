//! Sparse bit grids in tiles one word wide, so that work and memory follow the area in use.

use crate::{Cell, CellRect, Mask};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub const TILE_SIDE: i32 = 64;

/// A tile's rows from the north. Column `x` is bit `x`, as in a [`Mask`].
pub type Bits = [u64; TILE_SIDE as usize];

pub const NO_BITS: Bits = [0; _];

pub fn tiles_of(rect: CellRect) -> impl Iterator<Item = Cell> {
    rect.in_blocks(TILE_SIDE).cells()
}

pub fn cells_of(tile: Cell) -> CellRect {
    CellRect::of_block(tile, TILE_SIDE)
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
    let (rect, part) = (mask.rect(), mask.rect().intersect(cells_of(tile)));
    if !part.is_empty() {
        let stride = Mask::words_per_row(rect);
        let first = (part.min.y - rect.min.y) as usize * stride + (tile.x - rect.min.x / TILE_SIDE) as usize;
        let words = &mask.words()[first..];
        for (row, bits) in bits[(part.min.y % TILE_SIDE) as usize..][..part.rows()].iter_mut().enumerate() {
            *bits = words[row * stride];
        }
    }
    bits
}

/// The size of the words of a mask over `rect`.
pub fn mask_bytes(rect: CellRect) -> usize {
    Mask::words_per_row(rect) * rect.rows() * size_of::<u64>()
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
        let tile = self.tile(Cell::new(cell.x.div_euclid(TILE_SIDE), cell.y.div_euclid(TILE_SIDE)));
        tile[cell.y.rem_euclid(TILE_SIDE) as usize] >> cell.x.rem_euclid(TILE_SIDE) & 1 != 0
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
        let stride = Mask::words_per_row(rect);
        let mut words = vec![0; stride * rect.rows()];
        for tile in tiles_of(rect) {
            let Some(bits) = self.tiles.get(&tile) else { continue };
            let part = cells_of(tile).intersect(rect);
            let inside = u64::MAX >> (TILE_SIDE as usize - part.columns()) << (part.min.x % TILE_SIDE);
            let column = (tile.x - rect.min.x / TILE_SIDE) as usize;
            for y in part.min.y..part.max.y {
                words[(y - rect.min.y) as usize * stride + column] = bits[(y % TILE_SIDE) as usize] & inside;
            }
        }
        Mask::from_words(rect, words)
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<Bits>()
    }
}
