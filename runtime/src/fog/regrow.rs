//! Remembers when each cell went out of sight, so that the fog can grow back over it.

use super::tiles::{Bits, NO_BITS};
use crate::Cell;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Regrow {
    after_ticks: u32,
    /// Plane `n` of a tile holds bit `n` of the tick at which each cell went out of sight. The low bits are enough,
    /// since no cell waits longer than `after_ticks`.
    stamps: FxHashMap<Cell, Arc<Vec<Bits>>>,
    /// Each tick at which a tile was stamped, oldest first.
    stamped: VecDeque<(u64, Cell)>,
}

/// Bit `plane` of `tick`, in every bit of a word.
fn spread(tick: u64, plane: usize) -> u64 {
    (tick >> plane & 1).wrapping_neg()
}

impl Regrow {
    pub fn new(after_ticks: u32) -> Self {
        Self { after_ticks, stamps: FxHashMap::default(), stamped: VecDeque::new() }
    }

    pub fn after_ticks(&self) -> u32 {
        self.after_ticks
    }

    fn planes(&self) -> usize {
        (u32::BITS - self.after_ticks.leading_zeros()) as usize
    }

    pub fn stamp(&mut self, tile: Cell, cells: &Bits, tick: u64) {
        if *cells == NO_BITS {
            return;
        }
        let planes = self.planes();
        let stamps = self.stamps.entry(tile).or_insert_with(|| Arc::new(vec![NO_BITS; planes]));
        for (plane, words) in Arc::make_mut(stamps).iter_mut().enumerate() {
            for (word, cells) in words.iter_mut().zip(cells) {
                *word = *word & !cells | spread(tick, plane) & cells;
            }
        }
        self.stamped.push_back((tick, tile));
    }

    /// Takes a tile where time is up, with the cells for which it is. Only explored cells out of sight have a true
    /// stamp; the rest may be among them.
    pub fn pop_due(&mut self, now: u64) -> Option<(Cell, Bits)> {
        let (tick, tile) = self.stamped.pop_front_if(|(tick, _)| *tick + u64::from(self.after_ticks) <= now)?;
        let mut due = [u64::MAX; _];
        for (plane, words) in self.stamps[&tile].iter().enumerate() {
            due.iter_mut().zip(words).for_each(|(due, word)| *due &= !(word ^ spread(tick, plane)));
        }
        Some((tile, due))
    }

    pub fn bytes(&self) -> usize {
        self.stamps.len() * self.planes() * size_of::<Bits>() + self.stamped.len() * size_of::<(u64, Cell)>()
    }
}
