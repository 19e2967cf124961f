use slotmap::{Key, SecondaryMap};
use std::collections::BTreeSet;

/// The last tick of each thing that has one.
#[derive(Debug, Clone, Default)]
pub struct Lifetimes<K: Key> {
    last_ticks: SecondaryMap<K, u64>,
    by_tick: BTreeSet<(u64, K)>,
}

impl<K: Key> Lifetimes<K> {
    pub fn set(&mut self, key: K, last_tick: Option<u64>) {
        if let Some(old) = self.last_ticks.remove(key) {
            self.by_tick.remove(&(old, key));
        }
        if let Some(last_tick) = last_tick {
            self.last_ticks.insert(key, last_tick);
            self.by_tick.insert((last_tick, key));
        }
    }

    /// Takes one of the things whose last tick is before `tick`.
    pub fn pop_expired(&mut self, tick: u64) -> Option<K> {
        let &(_, key) = self.by_tick.first().filter(|&&(last_tick, _)| last_tick < tick)?;
        self.set(key, None);
        Some(key)
    }
}
