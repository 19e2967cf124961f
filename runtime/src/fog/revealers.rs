//! The revealers, and when the fog accepts their new poses.

use super::coarse::{SIDESTEP_CELLS, is_solid_to};
use super::grids::{Edit, Grids};
use super::hash::hash_pose;
use super::index::SpatialIndex;
use super::lifetimes::Lifetimes;
use super::teams::Teams;
use super::{Budget, Fog};
use crate::reference::reveals;
use crate::{Cell, CellRect, Error, Revealer, limits};
use slotmap::SlotMap;
use std::collections::{BTreeSet, VecDeque};

slotmap::new_key_type! {
    pub struct RevealerId;
}

/// All that a game says about a revealer, in map cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pose {
    pub team: usize,
    pub revealer: Revealer,
    pub detector: bool,
}

/// The pose that the fog shows.
#[derive(Debug, Clone, Copy)]
pub(super) struct Accepted {
    pub pose: Pose,
    /// On the fog's grid.
    pub placed: Revealer,
    pub window: CellRect,
}

impl Accepted {
    fn new(pose: Pose, grids: &Grids) -> Self {
        let placed = grids.place(&pose.revealer);
        Self { pose, placed, window: placed.window(grids.fog().rect()) }
    }

    fn has_mask_of(&self, other: &Self) -> bool {
        (self.pose.team, self.placed) == (other.pose.team, other.placed)
    }

    /// The point query: whether it reveals any of these map cells, looking `height` above the ground.
    pub fn sees(&self, grids: &Grids, cells: CellRect, height: u16) -> bool {
        let placed = Revealer { target: height, ..self.placed };
        // A coarse wall is lit from both sides, and must not give away who stands behind the real one.
        let is_on_this_side = |fog_cell| {
            let revealer = Revealer { target: height, ..self.pose.revealer };
            let mut inside = CellRect::of_block(fog_cell, grids.scale()).intersect(cells).cells();
            grids.scale() == 1
                || !is_solid_to(&placed, grids.fog(), fog_cell)
                || inside.any(|cell| reveals(grids.full(), &revealer, cell))
        };
        let mut fog_cells = grids.to_fog(cells).intersect(self.window).cells();
        fog_cells.any(|fog_cell| reveals(grids.fog(), &placed, fog_cell) && is_on_this_side(fog_cell))
    }

    /// Whether a change of these fog cells can change its mask. A line meets no cell farther away than its end.
    fn depends_on(&self, fog_cells: CellRect) -> bool {
        let (at, CellRect { min, max }) = (self.placed.cell, fog_cells);
        let nearest = Cell::new(at.x.clamp(min.x, max.x - 1), at.y.clamp(min.y, max.y - 1));
        self.placed.blocked_by != 0 && (nearest - at).length_squared() <= self.placed.range_squared().into()
    }
}

/// A revealer whose sight may not be what it was.
#[derive(Debug, Clone, Copy)]
pub(super) struct Change {
    pub id: RevealerId,
    pub old_window: CellRect,
    /// Otherwise the change matters only to hiders.
    pub mask_is_stale: bool,
}

#[derive(Debug, Clone)]
struct Entry {
    /// `None` once removed. The entry stays until the next update.
    wanted: Option<Pose>,
    accepted: Option<Accepted>,
    waiting: bool,
}

impl Entry {
    /// The wanted pose, if it is far enough from the accepted one.
    fn due_pose(&self, move_threshold: u32) -> Option<Pose> {
        let wanted = self.wanted?;
        let Some(Accepted { pose, .. }) = self.accepted else { return Some(wanted) };
        let (from, to) = (pose.revealer.cell, wanted.revealer.cell);
        let distance_squared = u128::from(from.x.abs_diff(to.x)).pow(2) + u128::from(from.y.abs_diff(to.y)).pow(2);
        let only_moved = wanted == Pose { revealer: Revealer { cell: to, ..pose.revealer }, ..pose };
        (!only_moved || distance_squared >= u128::from(move_threshold.max(1)).pow(2)).then_some(wanted)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Revealers {
    entries: SlotMap<RevealerId, Entry>,
    /// Accepted windows.
    index: SpatialIndex<RevealerId>,
    /// Changed since the last update.
    arrived: Vec<RevealerId>,
    /// Held back by the cap, longest waiting first.
    queue: VecDeque<RevealerId>,
    /// Held back by the move threshold. Only a refresh takes them up.
    lagging: BTreeSet<RevealerId>,
    removed: Vec<RevealerId>,
    pub lifetimes: Lifetimes<RevealerId>,
    /// The teams that have ever had a revealer accepted, and a detector.
    pub seeing_teams: Teams,
    pub detecting_teams: Teams,
}

impl Revealers {
    pub fn len(&self) -> usize {
        self.entries.len() - self.removed.len()
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    pub fn get(&self, id: RevealerId) -> Option<&Accepted> {
        self.entries.get(id)?.accepted.as_ref()
    }

    pub fn accepted(&self) -> impl Iterator<Item = (RevealerId, &Accepted)> {
        self.entries.iter().filter_map(|(id, entry)| Some((id, entry.accepted.as_ref()?)))
    }

    pub fn overlapping(&self, fog_cells: CellRect) -> impl Iterator<Item = (RevealerId, &Accepted)> {
        self.index.overlapping(fog_cells).filter_map(|id| Some((id, self.get(id)?)))
    }

    fn wanted(&self, id: RevealerId) -> Option<Pose> {
        self.entries.get(id)?.wanted
    }

    fn edit(&mut self, id: RevealerId, edit: impl FnOnce(&mut Pose)) {
        let Some(Entry { wanted: Some(pose), waiting, .. }) = self.entries.get_mut(id) else { return };
        let before = *pose;
        edit(pose);
        if *pose != before && !std::mem::replace(waiting, true) {
            self.arrived.push(id);
        }
    }

    /// Accepts the poses that the budget allows, and lists once each revealer that this or an edit affects.
    pub fn update(&mut self, grids: &Grids, edits: &[Edit], budget: &Budget) -> Vec<Change> {
        let mut changes = Vec::new();
        for id in self.removed.drain(..) {
            self.index.remove(id);
            self.lagging.remove(&id);
            let accepted = self.entries.remove(id).and_then(|entry| entry.accepted);
            changes.extend(accepted.map(|old| Change { id, old_window: old.window, mask_is_stale: true }));
        }
        self.enqueue(budget);
        self.accept_queued(grids, budget, &mut changes);
        for edit in edits {
            self.heed_edit(grids, edit, &mut changes);
        }
        changes.sort_by_key(|change| change.id);
        changes.dedup_by(|later, first| {
            first.mask_is_stale |= later.id == first.id && later.mask_is_stale;
            later.id == first.id
        });
        changes
    }

    fn enqueue(&mut self, budget: &Budget) {
        if budget.move_threshold <= 1 {
            for id in std::mem::take(&mut self.lagging) {
                if !std::mem::replace(&mut self.entries[id].waiting, true) {
                    self.arrived.push(id);
                }
            }
        }
        if budget.revealers_per_tick != 0 {
            // Who goes first must not depend on the order in which the game added or moved them.
            self.arrived.sort_by_cached_key(|&id| {
                let poses = self.entries.get(id).map(|entry| [entry.wanted, entry.accepted.map(|old| old.pose)]);
                poses.map(|poses| poses.map(|pose| pose.as_ref().map(hash_pose)))
            });
        }
        self.queue.extend(self.arrived.drain(..));
    }

    fn accept_queued(&mut self, grids: &Grids, budget: &Budget, changes: &mut Vec<Change>) {
        let mut allowance = if budget.revealers_per_tick == 0 { u32::MAX } else { budget.revealers_per_tick };
        while allowance > 0
            && let Some(id) = self.queue.pop_front()
        {
            let Some(entry) = self.entries.get_mut(id) else { continue };
            entry.waiting = false;
            if let Some(pose) = entry.due_pose(budget.move_threshold) {
                let change = self.accept(id, Accepted::new(pose, grids));
                allowance -= u32::from(change.mask_is_stale);
                changes.push(change);
            } else if budget.move_threshold > 1 {
                self.lagging.insert(id);
            }
        }
    }

    fn accept(&mut self, id: RevealerId, new: Accepted) -> Change {
        let old = self.entries[id].accepted.replace(new);
        self.index.set(id, new.window);
        self.seeing_teams |= Teams::only(new.pose.team);
        if new.pose.detector {
            self.detecting_teams |= Teams::only(new.pose.team);
        }
        let old_window = old.map_or(CellRect::EMPTY, |old| old.window);
        Change { id, old_window, mask_is_stale: !old.is_some_and(|old| old.has_mask_of(&new)) }
    }

    fn heed_edit(&mut self, grids: &Grids, edit: &Edit, changes: &mut Vec<Change>) {
        if grids.scale() > 1 {
            // The full grid decides where a revealer stands. It may be a sidestep from home, and look a sidestep on.
            let near = self.overlapping(edit.full.expand(2 * SIDESTEP_CELLS + 1));
            let placed: Vec<_> = near.map(|(id, old)| (id, Accepted::new(old.pose, grids))).collect();
            changes.extend(placed.into_iter().map(|(id, new)| self.accept(id, new)));
        }
        let touched = self.overlapping(edit.fog).filter(|(_, accepted)| accepted.depends_on(edit.fog));
        changes.extend(touched.map(|(id, accepted)| Change { id, old_window: accepted.window, mask_is_stale: true }));
    }

    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>() + self.index.bytes()
    }
}

impl Fog {
    /// Like every change to a revealer, this shows from the next update that the budget allows it.
    pub fn add_revealer(&mut self, team: usize, revealer: Revealer) -> Result<RevealerId, Error> {
        self.check_team(team)?;
        let revealers = &mut self.world.revealers;
        limits::check_count("revealers", revealers.len() + 1, limits::MAX_REVEALERS)?;
        let wanted = Some(Pose { team, revealer, detector: false });
        let id = revealers.entries.insert(Entry { wanted, accepted: None, waiting: true });
        revealers.arrived.push(id);
        Ok(id)
    }

    /// Setting what it already is costs nothing later, so a game may set every revealer on every tick.
    pub fn set_revealer(&mut self, id: RevealerId, revealer: Revealer) {
        self.world.revealers.edit(id, |pose| pose.revealer = revealer);
    }

    pub fn set_revealer_team(&mut self, id: RevealerId, team: usize) -> Result<(), Error> {
        self.check_team(team)?;
        self.world.revealers.edit(id, |pose| pose.team = team);
        Ok(())
    }

    /// Only a detector sees stealthy hiders.
    pub fn set_revealer_detector(&mut self, id: RevealerId, detector: bool) {
        self.world.revealers.edit(id, |pose| pose.detector = detector);
    }

    /// The revealer lasts for the next `ticks` ticks, and is then removed. `None` keeps it.
    pub fn set_revealer_lifetime(&mut self, id: RevealerId, ticks: Option<u32>) {
        if self.revealer(id).is_some() {
            self.world.revealers.lifetimes.set(id, self.tick_after(ticks));
        }
    }

    /// Its sight goes at the next update, whatever the cap.
    pub fn remove_revealer(&mut self, id: RevealerId) {
        let revealers = &mut self.world.revealers;
        if revealers.entries.get_mut(id).and_then(|entry| entry.wanted.take()).is_some() {
            revealers.lifetimes.set(id, None);
            revealers.removed.push(id);
        }
    }

    /// As last set, or `None` once it is removed or has expired.
    pub fn revealer(&self, id: RevealerId) -> Option<Revealer> {
        self.world.revealers.wanted(id).map(|pose| pose.revealer)
    }

    /// The pose that the fog shows, in map cells. Under a budget it may lag behind [`Self::revealer`].
    pub fn accepted_pose(&self, id: RevealerId) -> Option<Revealer> {
        self.world.revealers.get(id).map(|accepted| accepted.pose.revealer)
    }

    /// The revealers on [`Self::fog_terrain`] that feed a team's sight as of the latest batch begun, shared ones too.
    pub fn accepted_revealers(&self, team: usize) -> impl Iterator<Item = Revealer> {
        let sources = self.world.sharing.sources(team);
        let all = self.world.revealers.accepted().map(|(_, accepted)| accepted);
        all.filter(move |accepted| sources.contains(accepted.pose.team)).map(|accepted| accepted.placed)
    }
}
