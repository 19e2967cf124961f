//! Bringing play up to date: edits, scrubs, inputs and ticks.

use super::cast::{Cast, Set};
use super::history::Saved;
use super::{Caster, Changes, Input, Play, TICKS_PER_SECOND, empty_fog};
use crate::map::{Id, Map};
use anyhow::Result;
use fogwright_runtime::{Backend, Batch, CellRect};
use std::time::{Duration, Instant};

impl Play {
    /// Waits for the caster's work, as is needed before changing to another.
    pub fn settle(&mut self, caster: &mut dyn Caster) -> Result<()> {
        Ok(self.masks.collect(&mut self.fog, caster, 0)?)
    }

    /// Takes up the map's edits and the inputs, and plays toward the goal for at most about `time_limit`.
    /// Without a caster the CPU computes the masks.
    pub fn update(&mut self, map: &Map, mut caster: Option<&mut dyn Caster>, time_limit: Duration) -> Result<Changes> {
        let (began, caster) = (Instant::now(), &mut caster);
        if let Some(caster) = caster {
            self.masks.collect(&mut self.fog, *caster, usize::MAX)?;
        }
        if self.wants.start && *map == self.map {
            self.start(caster)?;
        }
        self.follow(map, caster)?;
        if std::mem::take(&mut self.wants.seek) {
            self.go_back(caster)?;
        }
        for input in std::mem::take(&mut self.queued) {
            self.history.record(self.tick, input);
            self.apply(input, caster)?;
        }
        // The end of a scrub shows at once, as its start does.
        self.changes.jumped |= self.goal - self.tick > TICKS_PER_SECOND as u64;
        while self.tick < self.goal {
            self.step(caster)?;
            if began.elapsed() > time_limit {
                break;
            }
        }
        for &rect in self.changes.cells.iter().filter(|rect| !rect.is_empty()) {
            self.full_size_cpu.terrain_changed(self.fog.terrain(), rect);
        }
        Ok(std::mem::take(&mut self.changes))
    }

    fn follow(&mut self, map: &Map, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        let old = std::mem::replace(&mut self.map, map.clone());
        let objects: Vec<Id> = map.changed_objects(&old).collect();
        // An edited unit is where the map says, and no longer where it was walked to.
        let edited = |id: &Id| objects.binary_search(id).is_ok();
        self.history.retain_inputs(
            |input| !matches!(input, Input::Steer(id, _) | Input::WalkTo(id, _) | Input::SwitchDoor(id) if edited(id)),
        );
        for id in &objects {
            self.cast.walkers.remove(id);
            self.cast.switched.remove(id);
        }

        let cells: Vec<CellRect> = map.changed_cells(&old).map(|rect| rect.intersect(map.settings.rect())).collect();
        let recast_all = std::mem::take(&mut self.wants.recast) || map.catalog.types != old.catalog.types;
        let agents_changed = self.cast.agents.follow_edit(map, &old, &mut self.fog);
        // Heat over the whole run can be had only by running again.
        self.wants.seek |= agents_changed && map.catalog.heat.measure.accumulated && self.cast.agents.heat().is_none();
        if self.wants.start || !has_same_frame(map, &old) {
            self.fog = empty_fog(map)?;
            self.history.forget_checkpoints();
            self.edited = self.tick > 0;
            return self.start(caster);
        }
        if cells.is_empty() && objects.is_empty() && !recast_all && !agents_changed {
            return Ok(());
        }
        for rect in cells.into_iter().filter(|rect| !rect.is_empty()) {
            let local = rect.translate(map.settings.corner * -1);
            self.fog.write_terrain(local, &map.ground.read(rect), &map.obstacles.read(rect))?;
            self.changes.cells.push(local);
        }
        let others = map.objects.keys().copied().take(if recast_all { usize::MAX } else { 0 });
        self.act(|cast, set| objects.into_iter().chain(others).try_for_each(|id| cast.recast(set, id)))?;
        self.act(|cast, set| cast.agents.place(set))?;
        self.history.forget_checkpoints();
        (self.edited, self.changes.jumped) = (true, true);
        self.refresh(caster)?;
        self.start_heat(caster)?;
        Ok(self.act(|cast, set| cast.apply(set, Input::ResetExplored))?)
    }

    /// Fills an empty fog with the objects as they are at the present tick.
    fn start(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        self.wants.start = false;
        (self.masks, self.full_size_cpu) = Default::default();
        if let Some(caster) = caster {
            caster.reset();
        }
        (self.cast.parts, self.cast.owners, self.cast.areas, self.cast.restless) = Default::default();
        if self.tick == 0 {
            (self.cast.walkers, self.cast.switched, self.cast.agents) = Default::default();
        }
        self.cast.agents.forget_fog();
        self.act(|cast, set| set.map.objects.keys().try_for_each(|&id| cast.recast(set, id)))?;
        self.act(|cast, set| cast.agents.place(set))?;
        (self.changes.rebuilt, self.changes.jumped) = (true, true);
        self.refresh(caster)?;
        self.start_heat(caster)?;
        if self.tick == 0 { self.end_tick(caster) } else { Ok(()) }
    }

    /// Goes to the latest known state at or before the goal.
    fn go_back(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        if let Some(caster) = caster {
            self.settle(*caster)?;
        }
        self.changes.jumped = true;
        let saved = self.history.latest_up_to(self.goal);
        if !self.edited && (saved.map_or(0, |saved| saved.tick)..=self.goal).contains(&self.tick) {
            return Ok(());
        }
        self.edited = false;
        let Some(saved) = saved else {
            (self.fog, self.tick) = (empty_fog(&self.map)?, 0);
            return self.start(caster);
        };
        self.fog.restore(&saved.fog)?;
        let switched: Vec<CellRect> = self.cast.cells_apart(&saved.cast).collect();
        (self.cast, self.tick) = (saved.cast.clone(), saved.tick);
        self.changes.stepped = true;
        if let Some(caster) = caster.as_mut().filter(|_| !switched.is_empty()) {
            // Restoring switches doors without a batch that would report it.
            caster.reset();
        }
        if !switched.is_empty() {
            self.changes.fog_cells.push(self.fog.fog_terrain().rect());
        }
        self.changes.cells.extend(switched);
        self.end_tick(caster)
    }

    fn step(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        self.tick += 1;
        self.act(Cast::advance)?;
        self.act(|cast, set| cast.agents.advance(set))?;
        let began = Instant::now();
        let batch = self.fog.begin_tick();
        self.compute(batch, caster)?;
        self.changes.fog_time += began.elapsed();
        self.give_heat(caster)?;
        self.end_tick(caster)
    }

    fn start_heat(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        if self.cast.agents.heat().is_none() { self.give_heat(caster) } else { Ok(()) }
    }

    fn give_heat(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        if let (Some(caster), Some(_)) = (caster, self.map.catalog.heat.measure.seen_by_enemy) {
            self.settle(*caster)?;
        }
        let most_samples = self.most_heat_samples;
        self.act(|cast, set| cast.agents.give_heat(set, most_samples));
        Ok(())
    }

    fn end_tick(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        if !self.edited && self.history.wants_checkpoint(self.tick) {
            self.history.save(Saved { tick: self.tick, fog: self.fog.checkpoint(), cast: self.cast.clone() });
        }
        self.history.inputs_at(self.tick).into_iter().try_for_each(|input| self.apply(input, caster))
    }

    fn apply(&mut self, input: Input, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        self.act(|cast, set| cast.apply(set, input))?;
        if matches!(input, Input::SwitchDoor(_)) { self.refresh(caster) } else { Ok(()) }
    }

    fn refresh(&mut self, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        let batch = self.fog.begin_refresh();
        self.compute(batch, caster)
    }

    fn compute(&mut self, batch: Batch, caster: &mut Option<&mut dyn Caster>) -> Result<()> {
        self.changes.stepped = true;
        self.changes.fog_cells.extend(&batch.terrain_changed);
        Ok(self.masks.compute(&mut self.fog, batch, caster)?)
    }

    fn act<T>(&mut self, action: impl FnOnce(&mut Cast, &mut Set) -> T) -> T {
        let (seconds, known_changes) = (self.seconds(), self.changes.cells.len());
        let outcome = action(
            &mut self.cast,
            &mut Set { map: &self.map, fog: &mut self.fog, seconds, changed_cells: &mut self.changes.cells },
        );
        if self.changes.cells.len() > known_changes {
            self.cast.agents.forget_ways();
        }
        outcome
    }
}

/// Whether one fog can serve both maps, with only cells and objects to bring up to date.
fn has_same_frame(map: &Map, other: &Map) -> bool {
    let frame = |map: &Map| {
        let (settings, catalog) = (&map.settings, &map.catalog);
        let teams: Vec<_> = catalog.teams.iter().map(|team| (team.id, team.shares_vision_with.clone())).collect();
        let materials: Vec<_> =
            catalog.materials.iter().map(|material| (material.id, material.sight, material.blocks_walking)).collect();
        let scales = [settings.bounds.cell_size, settings.heights.height_step, settings.highest_step];
        (settings.rect(), settings.heights.rule(), scales, materials, teams, catalog.presets.chosen_budget())
    };
    frame(map) == frame(other)
}
