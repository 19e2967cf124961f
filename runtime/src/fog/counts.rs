//! How many masks cover each cell, so that one can be taken away without a look at the others.

use super::tiles::{Bits, NO_BITS, add, cut_into};
use crate::{Cell, Mask};
use rustc_hash::FxHashMap;

/// Rows that are counted together: a cache line, and a few vector registers.
const GROUP: usize = 8;

/// Plane `n` of a tile holds bit `n` of each cell's count, so one word operation counts 64 cells.
#[derive(Debug, Clone)]
#[repr(align(64))]
struct Plane(Bits);

#[derive(Debug, Default)]
struct Tile {
    planes: Vec<Plane>,
    is_changed: bool,
}

#[derive(Debug, Default)]
pub struct Counts {
    tiles: FxHashMap<Cell, Tile>,
    changed: Vec<Cell>,
}

impl Counts {
    /// Within one tile, takes away `old`, which was added before, and adds `new`.
    #[inline(always)]
    pub fn replace(&mut self, tile: Cell, old_mask: &Mask, new_mask: &Mask) {
        let (mut old, mut new) = (NO_BITS, NO_BITS);
        let (old_rows, new_rows) = (cut_into(&mut old, old_mask, tile), cut_into(&mut new, new_mask, tile));
        let Tile { planes, is_changed } = self.tiles.entry(tile).or_default();
        if !std::mem::replace(is_changed, true) {
            self.changed.push(tile);
        }
        let top = [&old_rows, &new_rows].map(|rows| if rows.is_empty() { usize::MAX } else { rows.start });
        for group in top[0].min(top[1]) / GROUP..old_rows.end.max(new_rows.end).div_ceil(GROUP) {
            let (old, new) = (old.as_chunks::<GROUP>().0[group], new.as_chunks::<GROUP>().0[group]);
            let mut carry: [u64; GROUP] = std::array::from_fn(|row| old[row] ^ new[row]);
            for plane in planes.iter_mut() {
                let words = &mut plane.0.as_chunks_mut::<GROUP>().0[group];
                for row in 0..GROUP {
                    // Counting up carries past a one. Counting down, where `old` is set, borrows past a zero.
                    let onward = carry[row] & (words[row] ^ old[row]);
                    words[row] ^= carry[row];
                    carry[row] = onward;
                }
            }
            if !is_zero(&carry) {
                planes.push_mut(Plane(NO_BITS)).0.as_chunks_mut().0[group] = carry;
            }
        }
    }

    /// The tiles written since the last call. Frees the planes that they no longer need.
    pub fn take_changed(&mut self) -> Vec<Cell> {
        for key in &self.changed {
            let tile = self.tiles.get_mut(key).expect("a tile stays while it is listed as changed");
            tile.is_changed = false;
            while tile.planes.pop_if(|plane| plane.0 == NO_BITS).is_some() {}
            if tile.planes.is_empty() {
                self.tiles.remove(key);
            }
        }
        std::mem::take(&mut self.changed)
    }

    /// Sets the cells whose count is not zero.
    pub fn add_covered(&self, tile: Cell, bits: &mut Bits) {
        for plane in self.tiles.get(&tile).into_iter().flat_map(|tile| &tile.planes) {
            add(bits, &plane.0);
        }
    }

    pub fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.tiles.keys().copied()
    }

    pub fn bytes(&self) -> usize {
        self.tiles.values().map(|tile| tile.planes.capacity() * size_of::<Plane>()).sum()
    }
}

#[inline(always)]
fn is_zero(words: &[u64; GROUP]) -> bool {
    words.iter().fold(0, |any, word| any | word) == 0
}
