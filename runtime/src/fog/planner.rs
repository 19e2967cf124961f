//! Decides which masks an update computes, and which of those are kept.
//!
//! A mask's size follows from its window, so all of this is settled before any mask exists.

use super::revealers::{Accepted, RevealerId, Revealers};
use super::tiles::{cells_of, mask_bytes, tile_of, tiles_of};
use crate::{Cell, CellRect, Revealer};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

/// Where one revealer's mask goes.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub id: RevealerId,
    pub team: usize,
    /// On the fog's grid.
    pub revealer: Revealer,
    pub window: CellRect,
    pub cached: bool,
}

#[derive(Debug, Default)]
pub struct MaskPlan {
    /// Cached masks that nothing replaces.
    pub evicted: Vec<RevealerId>,
    /// By team: tiles where an uncached mask went stale. All other uncached masks there are among the targets.
    pub wiped: FxHashSet<(usize, Cell)>,
    /// One for each mask to compute.
    pub targets: Vec<Target>,
}

#[derive(Debug, Default)]
pub struct Planner {
    planned: SecondaryMap<RevealerId, Target>,
    pub cached_masks: usize,
    pub cached_bytes: usize,
}

impl Planner {
    /// `stale` is sorted.
    pub fn plan(&mut self, stale: &[RevealerId], revealers: &Revealers, max_bytes: usize) -> MaskPlan {
        let mut plan = MaskPlan { targets: Vec::with_capacity(stale.len()), ..MaskPlan::default() };
        for &id in stale {
            let was_cached = self.release(id, &mut plan);
            let accepted = revealers.get(id).filter(|accepted| !accepted.window.is_empty());
            let target = accepted.map(|accepted| self.admit(id, accepted, max_bytes));
            if was_cached && !target.is_some_and(|target| target.cached) {
                plan.evicted.push(id);
            }
            plan.targets.extend(target);
        }

        let mut redrawn = FxHashSet::default();
        for &(team, tile) in &plan.wiped {
            for (id, _) in revealers.overlapping(cells_of(tile)) {
                let target = self.planned[id];
                if target.team == team && !target.cached && stale.binary_search(&id).is_err() && redrawn.insert(id) {
                    plan.targets.push(target);
                }
            }
        }
        // Neighbours follow each other, and so find their terrain and their counts in the processor's cache.
        plan.targets.sort_by_cached_key(|target| {
            let tile = tile_of(target.window.min);
            tile.y << 16 | tile.x
        });
        plan
    }

    /// Forgets a revealer's mask, and returns whether it was cached.
    fn release(&mut self, id: RevealerId, plan: &mut MaskPlan) -> bool {
        let Some(old) = self.planned.remove(id) else { return false };
        if old.cached {
            self.cached_masks -= 1;
            self.cached_bytes -= mask_bytes(old.window);
        } else {
            plan.wiped.extend(tiles_of(old.window).map(|tile| (old.team, tile)));
        }
        old.cached
    }

    fn admit(&mut self, id: RevealerId, accepted: &Accepted, max_bytes: usize) -> Target {
        let bytes = mask_bytes(accepted.window);
        let cached = bytes <= max_bytes - self.cached_bytes;
        if cached {
            self.cached_masks += 1;
            self.cached_bytes += bytes;
        }
        let target =
            Target { id, team: accepted.pose.team, revealer: accepted.placed, window: accepted.window, cached };
        self.planned.insert(id, target);
        target
    }
}
