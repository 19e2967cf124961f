//! Finds the things whose rectangles overlap a given one.

use crate::{Cell, CellRect};
use rustc_hash::FxHashMap;
use slotmap::{Key, SecondaryMap};

/// Enough for a rectangle as large as the largest map.
const LEVELS: usize = 7;

/// A loose grid for each size of rectangle. A rectangle is filed once, under its north-west corner, so a move costs
/// the same whatever its size.
#[derive(Debug, Clone, Default)]
pub struct SpatialIndex<K: Key> {
    levels: [Level<K>; LEVELS],
    places: SecondaryMap<K, Place>,
}

#[derive(Debug, Clone, Default)]
struct Level<K> {
    buckets: FxHashMap<Cell, Vec<(K, CellRect)>>,
    /// The longest side ever filed here, which is how far a search must look back.
    longest_side: i32,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    level: usize,
    bucket: Cell,
    position: usize,
}

fn bucket_side(level: usize) -> i32 {
    32 << level
}

impl<K: Key> SpatialIndex<K> {
    /// Files or moves `key`. `rect` is on the map; an empty one removes the key.
    pub fn set(&mut self, key: K, rect: CellRect) {
        if rect.is_empty() {
            return self.remove(key);
        }
        let side = rect.columns().max(rect.rows()) as i32;
        let level = (0..LEVELS).find(|&level| side <= 4 * bucket_side(level)).unwrap_or(LEVELS - 1);
        let bucket = Cell::new(rect.min.x / bucket_side(level), rect.min.y / bucket_side(level));
        self.levels[level].longest_side = self.levels[level].longest_side.max(side);

        let kept = self.places.get(key).copied().filter(|place| (place.level, place.bucket) == (level, bucket));
        if kept.is_none() {
            self.remove(key);
        }
        let entries = self.levels[level].buckets.entry(bucket).or_default();
        match kept {
            Some(place) => entries[place.position].1 = rect,
            None => {
                self.places.insert(key, Place { level, bucket, position: entries.len() });
                entries.push((key, rect));
            }
        }
    }

    pub fn remove(&mut self, key: K) {
        let Some(place) = self.places.remove(key) else { return };
        let buckets = &mut self.levels[place.level].buckets;
        let entries = buckets.get_mut(&place.bucket).expect("a place names a bucket");
        entries.swap_remove(place.position);
        if let Some(&(moved, _)) = entries.get(place.position) {
            self.places[moved].position = place.position;
        } else if entries.is_empty() {
            buckets.remove(&place.bucket);
        }
    }

    /// Each key once, in an order that depends on history.
    pub fn overlapping(&self, rect: CellRect) -> impl Iterator<Item = K> {
        let levels = self.levels.iter().enumerate().filter(|(_, level)| !level.buckets.is_empty());
        levels
            .flat_map(move |(number, level)| {
                let corners = CellRect::new(rect.expand(level.longest_side - 1).min, rect.max);
                corners.in_blocks(bucket_side(number)).cells().filter_map(|bucket| level.buckets.get(&bucket))
            })
            .flatten()
            .filter(move |(_, filed)| filed.overlaps(rect))
            .map(|&(key, _)| key)
    }

    pub fn bytes(&self) -> usize {
        self.places.len() * size_of::<(Place, K, CellRect)>()
    }
}
