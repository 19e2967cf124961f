//! Merges masks into what each team's own revealers and areas cover.

use super::areas::AreaChanges;
use super::counts::Counts;
use super::planner::{MaskPlan, Target};
use super::revealers::RevealerId;
use super::teams::{Sharing, Teams};
use super::tiles::{BitGrid, Bits, NO_BITS, add, cells_of, cut, tiles_of, union};
use crate::{Cell, Error, Mask, require};
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;
use slotmap::SecondaryMap;

#[derive(Debug, Default)]
struct TeamCoverage {
    /// Areas and cached masks.
    counts: Counts,
    /// Masks that did not fit in the cache. They cannot be taken away, so a tile is wiped and drawn again.
    uncached: BitGrid,
}

#[derive(Debug)]
pub struct Coverage {
    teams: Vec<TeamCoverage>,
    sharing: Sharing,
    /// Each with its team.
    cache: SecondaryMap<RevealerId, (usize, Mask)>,
    /// Whose sight may have changed in each tile.
    changed: FxHashMap<Cell, Teams>,
    simd: Level,
}

impl Coverage {
    pub fn new(teams: usize) -> Self {
        Self {
            teams: (0..teams).map(|_| TeamCoverage::default()).collect(),
            sharing: Sharing::new(teams),
            cache: SecondaryMap::new(),
            changed: FxHashMap::default(),
            simd: Level::new(),
        }
    }

    pub fn mark_changed(&mut self, team: usize, tile: Cell) {
        *self.changed.entry(tile).or_default() |= Teams::only(team);
    }

    /// Does the part of an update that needs no new mask.
    pub fn prepare(&mut self, plan: &MaskPlan, areas: &AreaChanges, sharing: &Sharing) {
        // First, while the tiles that a former ally showed can still be found.
        if self.sharing != *sharing {
            self.share(sharing);
        }
        for &id in &plan.evicted {
            if let Some((team, mask)) = self.cache.remove(id) {
                self.replace(team, &mask, &Mask::default());
            }
        }
        for &(team, tile) in &plan.wiped {
            self.teams[team].uncached.set_tile(tile, &NO_BITS);
            self.mark_changed(team, tile);
        }
        for area in &areas.added {
            self.replace(area.team, &Mask::default(), &area.mask);
        }
        for area in &areas.removed {
            self.replace(area.team, &area.mask, &Mask::default());
        }
    }

    fn share(&mut self, sharing: &Sharing) {
        for viewer in 0..self.teams.len() {
            let (old, new) = (self.sharing.sources(viewer), sharing.sources(viewer));
            let sources = ((old | new) - (old & new)).iter().map(|source| &self.teams[source]);
            let tiles: Vec<Cell> = sources.flat_map(|team| team.counts.tiles().chain(team.uncached.tiles())).collect();
            tiles.into_iter().for_each(|tile| self.mark_changed(viewer, tile));
        }
        self.sharing = sharing.clone();
    }

    pub fn merge(&mut self, targets: &[Target], masks: Vec<Mask>) -> Result<(), Error> {
        require!(masks.len() == targets.len(), "{} masks came back for {} revealers", masks.len(), targets.len());
        for (target, mask) in targets.iter().zip(masks) {
            require!(mask.rect() == target.window, "a mask covers {:?}, not {:?}", mask.rect(), target.window);
            if target.cached { self.merge_cached(target, mask) } else { self.merge_uncached(target.team, &mask) }
        }
        Ok(())
    }

    fn merge_uncached(&mut self, team: usize, mask: &Mask) {
        for tile in tiles_of(mask.rect()) {
            let grid = &mut self.teams[team].uncached;
            if grid.set_tile(tile, &union(grid.tile(tile), &cut(mask, tile))) {
                self.mark_changed(team, tile);
            }
        }
    }

    fn merge_cached(&mut self, target: &Target, mask: Mask) {
        let (old_team, old) = self.cache.remove(target.id).unwrap_or_default();
        if old_team == target.team {
            self.replace(target.team, &old, &mask);
        } else {
            self.replace(old_team, &old, &Mask::default());
            self.replace(target.team, &Mask::default(), &mask);
        }
        self.cache.insert(target.id, (target.team, mask));
    }

    fn replace(&mut self, team: usize, old: &Mask, new: &Mask) {
        let counts = &mut self.teams[team].counts;
        let left = tiles_of(old.rect()).filter(|&tile| !cells_of(tile).overlaps(new.rect()));
        for tile in left.chain(tiles_of(new.rect())) {
            dispatch!(self.simd, _ => counts.replace(tile, old, new));
        }
    }

    /// Calls `show` with a team, a tile and all that the team sees there, wherever that may have changed.
    pub fn settle(&mut self, mut show: impl FnMut(usize, Cell, &Bits)) {
        for team in 0..self.teams.len() {
            self.teams[team].counts.take_changed().into_iter().for_each(|tile| self.mark_changed(team, tile));
        }
        for (tile, changed) in std::mem::take(&mut self.changed) {
            // Allies often have the same sources, and then share the result.
            let (mut merged, mut visible) = (Teams::NONE, NO_BITS);
            for viewer in self.sharing.viewers(changed).iter() {
                let sources = self.sharing.sources(viewer);
                if !(merged - sources).is_empty() {
                    (merged, visible) = (Teams::NONE, NO_BITS);
                }
                for team in (sources - merged).iter().map(|source| &self.teams[source]) {
                    team.counts.add_covered(tile, &mut visible);
                    add(&mut visible, team.uncached.tile(tile));
                }
                merged = sources;
                show(viewer, tile, &visible);
            }
        }
    }

    /// Without the cached masks.
    pub fn bytes(&self) -> usize {
        self.teams.iter().map(|team| team.counts.bytes() + team.uncached.bytes()).sum()
    }
}
