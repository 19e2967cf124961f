//! A tick in two halves. The first settles all that needs no mask; the second merges masks, whenever they arrive.

use super::areas::AreaChanges;
use super::coverage::Coverage;
use super::grids::Edit;
use super::hiders::Lookout;
use super::planner::{MaskPlan, Planner, Target};
use super::teams::Sharing;
use super::tiles::mask_bytes;
use super::view::Knowledge;
use super::{Budget, Fog, World};
use crate::{Backend, CellRect, Error, Mask, Revealer, Terrain, require};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// A synchronous tick asks its backend for about this much at a time, so that masks are merged while they are in the
/// processor's cache and uncached ones never pile up.
const CHUNK_BYTES: usize = 512 << 10;

/// Enough large masks to keep every thread busy.
const MIN_CHUNK_PER_THREAD: usize = 16;

/// Unique in the process, so that a batch of one fog is stale to every other.
static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// The masks that one tick needs. Compute them on [`Fog::fog_terrain`] as it is when the batch is begun.
#[derive(Debug)]
#[must_use = "a batch must be given to `Fog::finish_tick`"]
pub struct Batch {
    pub tick: u64,
    /// In fog cells.
    pub revealers: Vec<Revealer>,
    /// The cells of the fog's terrain that changed since the previous batch.
    pub terrain_changed: Vec<CellRect>,
    serial: u64,
}

/// The fog's own record of a batch that is not finished.
#[derive(Debug)]
pub(super) struct Outstanding {
    serial: u64,
    tick: u64,
    /// `None` between updates.
    update: Option<Update>,
    then: Vec<Deferred>,
}

#[derive(Debug)]
struct Update {
    from_scratch: bool,
    masks: MaskPlan,
    areas: AreaChanges,
    sharing: Sharing,
}

/// A call that takes its turn after the batches begun before it.
#[derive(Debug)]
pub(super) enum Deferred {
    ResetExplored { team: usize },
    LoadExplored { team: usize, explored: Mask },
    SetRegrow { team: usize, after_ticks: Option<u32> },
    CompleteCheckpoint(Arc<OnceLock<Vec<Knowledge>>>),
}

impl Fog {
    /// Advances by one tick. Fails as [`Self::finish_tick`] does, which a right backend and no other outstanding
    /// batch rule out.
    pub fn tick(&mut self, backend: &mut dyn Backend) -> Result<(), Error> {
        let batch = self.begin_tick();
        self.finish_with(batch, backend)
    }

    /// [`Self::begin_refresh`], finished at once.
    pub fn refresh(&mut self, backend: &mut dyn Backend) -> Result<(), Error> {
        let batch = self.begin_refresh();
        self.finish_with(batch, backend)
    }

    /// Advances by one tick. Hiders and point queries are up to date at once; visible and explored follow when the
    /// batch is finished.
    pub fn begin_tick(&mut self) -> Batch {
        let is_update = self.world.tick.is_multiple_of(self.budget.update_interval.into());
        self.world.tick += 1;
        while let Some(id) = self.world.revealers.lifetimes.pop_expired(self.world.tick) {
            self.remove_revealer(id);
        }
        while let Some(id) = self.world.obstacles.lifetimes.pop_expired(self.world.tick) {
            self.remove_obstacle(id);
        }
        self.begin(is_update.then_some(self.budget))
    }

    /// Takes up every change now, whatever the interval, threshold and cap, and without advancing time.
    pub fn begin_refresh(&mut self) -> Batch {
        self.begin(Some(Budget { move_threshold: 0, revealers_per_tick: 0, ..self.budget }))
    }

    /// Takes one mask for each of the batch's revealers. A batch begun before a [`Self::restore`] is ignored.
    ///
    /// It is an error if the masks do not fit, or if an earlier batch is not finished. What those would have revealed
    /// is then lost, and the next update recomputes every revealer.
    pub fn finish_tick(&mut self, batch: Batch, masks: Vec<Mask>) -> Result<(), Error> {
        self.finish(&batch, |coverage, _, targets| coverage.merge(targets, masks))
    }

    fn begin(&mut self, update_within: Option<Budget>) -> Batch {
        let edits = self.grids.take_edits();
        let terrain_changed = edits.iter().map(|edit| edit.fog).filter(|rect| !rect.is_empty()).collect();
        self.edits.extend(edits);
        self.world.hiders.events.clear();

        let update = update_within.map(|budget| self.update(&budget));
        let targets = update.as_ref().map_or(&[][..], |update| &update.masks.targets);
        let revealers: Vec<Revealer> = targets.iter().map(|target| target.revealer).collect();
        self.recomputed = revealers.len();
        let (serial, tick) = (NEXT_SERIAL.fetch_add(1, Ordering::Relaxed), self.world.tick);
        self.outstanding.push_back(Outstanding { serial, tick, update, then: Vec::new() });
        Batch { tick, revealers, terrain_changed, serial }
    }

    fn update(&mut self, budget: &Budget) -> Update {
        let from_scratch = std::mem::take(&mut self.masks_are_lost);
        let mut edits = std::mem::take(&mut self.edits);
        if from_scratch {
            let map = self.fog_terrain().rect();
            edits = vec![Edit { full: map, fog: map }];
        }
        let World { revealers, areas, hiders, sharing, next_sharing, .. } = &mut self.world;
        let changes = revealers.update(&self.grids, &edits, budget);
        let mut area_changes = areas.accept();
        for area in area_changes.added.iter().chain(&area_changes.removed) {
            hiders.mark_stale_in(area.mask.rect());
        }
        if sharing != next_sharing {
            sharing.clone_from(next_sharing);
            hiders.mark_all_stale();
        }
        hiders.update(&Lookout { grids: &self.grids, revealers, areas, sharing }, &changes);

        let stale: Vec<_> = if from_scratch {
            self.planner = Planner::default();
            area_changes = AreaChanges { added: areas.accepted().cloned().collect(), removed: Vec::new() };
            revealers.accepted().map(|(id, _)| id).collect()
        } else {
            changes.iter().filter(|change| change.mask_is_stale).map(|change| change.id).collect()
        };
        let masks = self.planner.plan(&stale, revealers, budget.cache_bytes());
        Update { from_scratch, masks, areas: area_changes, sharing: sharing.clone() }
    }

    /// Computes the masks of a batch on a backend, a bounded amount at a time, and finishes it.
    pub fn finish_with(&mut self, batch: Batch, backend: &mut dyn Backend) -> Result<(), Error> {
        batch.terrain_changed.iter().for_each(|&rect| backend.terrain_changed(self.fog_terrain(), rect));
        self.finish(&batch, |coverage, terrain, targets| {
            let largest = targets.iter().map(|target| mask_bytes(target.window)).max().unwrap_or(1);
            let count = (CHUNK_BYTES / largest).max(MIN_CHUNK_PER_THREAD * rayon::current_num_threads());
            let mut revealers = batch.revealers.chunks(count);
            let mut masks = revealers.next().map_or(Vec::new(), |first| backend.masks(terrain, first));
            for targets in targets.chunks(count) {
                let Some(next) = revealers.next() else { return coverage.merge(targets, masks) };
                // One thread merges a chunk while the others compute the next.
                let mut merged = Ok(());
                masks = rayon::in_place_scope(|scope| {
                    scope.spawn(|_| merged = coverage.merge(targets, masks));
                    backend.masks(terrain, next)
                });
                merged?;
            }
            Ok(())
        })
    }

    fn finish(
        &mut self,
        batch: &Batch,
        merge_masks: impl FnOnce(&mut Coverage, &Terrain, &[Target]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(skipped) = self.outstanding.iter().position(|begun| begun.serial == batch.serial) else {
            return Ok(());
        };
        for _ in 0..skipped {
            self.masks_are_lost = true;
            self.finish_oldest(|_, _, _| Ok(()))?;
        }
        self.finish_oldest(merge_masks).inspect_err(|_| self.masks_are_lost = true)?;
        require!(skipped == 0, "the batch of tick {} was finished before {skipped} earlier ones", batch.tick);
        Ok(())
    }

    fn finish_oldest(
        &mut self,
        merge_masks: impl FnOnce(&mut Coverage, &Terrain, &[Target]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(Outstanding { tick, update, then, .. }) = self.outstanding.pop_front() else { return Ok(()) };
        let merged = update.map_or(Ok(()), |update| {
            if update.from_scratch {
                self.clear_coverage();
            }
            self.coverage.prepare(&update.masks, &update.areas, &update.sharing);
            merge_masks(&mut self.coverage, self.grids.fog(), &update.masks.targets)
        });
        self.coverage.settle(|team, tile, visible| self.views[team].show(tile, visible, tick));
        self.views.iter_mut().for_each(|view| view.regrow(tick));
        then.into_iter().for_each(|call| self.run(call, tick));
        merged
    }

    fn clear_coverage(&mut self) {
        self.coverage = Coverage::new(self.teams());
        for (team, view) in self.views.iter().enumerate() {
            view.knowledge().visible.tiles().for_each(|tile| self.coverage.mark_changed(team, tile));
        }
    }

    pub(super) fn after_outstanding(&mut self, call: Deferred) {
        match self.outstanding.back_mut() {
            Some(latest) => latest.then.push(call),
            None => self.run(call, self.world.tick),
        }
    }

    fn run(&mut self, call: Deferred, tick: u64) {
        match call {
            Deferred::ResetExplored { team } => self.views[team].reset_explored(),
            Deferred::LoadExplored { team, explored } => self.views[team].load_explored(&explored, tick),
            Deferred::SetRegrow { team, after_ticks } => self.views[team].set_regrow(after_ticks, tick),
            Deferred::CompleteCheckpoint(knowledge) => {
                knowledge.get_or_init(|| self.views.iter().map(|view| view.knowledge().clone()).collect());
            }
        }
    }
}
