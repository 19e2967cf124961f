//! How many masks cover each cell, so that one can be taken away without a look at the others.

use super::tiles::{Bits, NO_BITS, union};
use crate::Cell;
use rustc_hash::FxHashMap;

/// Rows that are counted together: as many as fit in the vector registers of any target.
const GROUP: usize = 8;

/// Plane `n` of a tile holds bit `n` of each cell's count, so one word operation counts 64 cells.
#[derive(Debug, Default)]
pub struct Counts {
    planes: FxHashMap<Cell, Vec<Bits>>,
}

impl Counts {
    /// Takes away `old`, which was added before, and adds `new`. Returns whether they differ.
    pub fn replace(&mut self, tile: Cell, old: &Bits, new: &Bits) -> bool {
        if old == new {
            return false;
        }
        let planes = self.planes.entry(tile).or_default();
        let groups = old.as_chunks::<GROUP>().0.iter().zip(new.as_chunks::<GROUP>().0);
        for (group, (old, new)) in groups.enumerate() {
            let mut carry: [u64; GROUP] = std::array::from_fn(|row| old[row] ^ new[row]);
            if is_zero(&carry) {
                continue;
            }
            for plane in planes.iter_mut() {
                let words = &mut plane.as_chunks_mut::<GROUP>().0[group];
                for row in 0..GROUP {
                    // Counting up carries past a one. Counting down, where `old` is set, borrows past a zero.
                    let onward = carry[row] & (words[row] ^ old[row]);
                    words[row] ^= carry[row];
                    carry[row] = onward;
                }
            }
            if !is_zero(&carry) {
                planes.push_mut(NO_BITS).as_chunks_mut().0[group] = carry;
            }
        }
        true
    }

    /// The cells whose count is not zero.
    pub fn covered(&self, tile: Cell) -> Bits {
        self.planes.get(&tile).into_iter().flatten().fold(NO_BITS, |any, plane| union(&any, plane))
    }

    /// Frees the planes that a crowd has left behind.
    pub fn trim(&mut self, tile: Cell) {
        if let Some(planes) = self.planes.get_mut(&tile) {
            while planes.pop_if(|plane| *plane == NO_BITS).is_some() {}
            if planes.is_empty() {
                self.planes.remove(&tile);
            }
        }
    }

    pub fn tiles(&self) -> impl Iterator<Item = Cell> {
        self.planes.keys().copied()
    }

    pub fn bytes(&self) -> usize {
        self.planes.values().map(|planes| planes.capacity() * size_of::<Bits>()).sum()
    }
}

fn is_zero(words: &[u64; GROUP]) -> bool {
    words.iter().fold(0, |any, word| any | word) == 0
}
