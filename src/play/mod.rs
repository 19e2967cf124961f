//! A map in play: the runtime's fog, moved on in fixed ticks. Nothing here changes the map.
//!
//! The state is a function of the map and a log of inputs, so scrubbing to a time gives what playing up to it would.
//! An edit is the one exception: it shows at once, with exploration starting afresh, until the playhead is next moved.

mod agents;
mod cast;
pub mod crowd;
pub mod heat;
mod history;
mod masks;
pub mod patrol;
mod replay;
mod units;
pub mod walking;
mod watchers;

pub use agents::{Agent, Agents};
pub use masks::Caster;
pub use patrol::Pose;
pub use units::{Figure, Unit};

use crate::map::{Id, Map, Object, Role};
use anyhow::Result;
use cast::{Cast, Set};
use fogwright_runtime::{Backend, Batch, Budget, CellRect, Fog, Mask, Revealer, RevealerId, Terrain};
use glam::DVec2;
use history::{History, Saved};
use masks::Masks;
use std::time::{Duration, Instant};

pub const TICKS_PER_SECOND: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    SwitchDoor(Id),
    /// Walks a unit in a direction; zero stops it.
    Steer(Id, DVec2),
    WalkTo(Id, DVec2),
    ResetExplored,
}

/// What an update did, for whoever draws the result.
#[derive(Debug, Default)]
pub struct Changes {
    /// The fog is a new one, so nothing derived from the old one holds.
    pub rebuilt: bool,
    /// The fog changed by an edit or a scrub, and should not fade.
    pub jumped: bool,
    /// Some batch was begun.
    pub stepped: bool,
    /// Local cells whose ground, obstacle or always-visible area changed.
    pub cells: Vec<CellRect>,
    /// The same in fog cells.
    pub fog_cells: Vec<CellRect>,
    /// Spent in the fog's own ticks.
    pub fog_time: Duration,
}

pub struct Play {
    map: Map,
    fog: Fog,
    cast: Cast,
    masks: Masks,
    history: History,
    tick: u64,
    /// The tick that updates work toward.
    goal: u64,
    queued: Vec<Input>,
    /// What has been asked for and waits for the next update.
    wants: Wants,
    /// The state began part-way, at an edit.
    edited: bool,
    changes: Changes,
    /// On a map with more cells, heat is kept for blocks of them. It counts from the first update.
    pub most_heat_samples: usize,
}

#[derive(Default)]
struct Wants {
    start: bool,
    seek: bool,
    recast: bool,
}

impl Play {
    /// At time 0. The fog is empty until the first update.
    pub fn new(map: &Map) -> Result<Self> {
        Ok(Self {
            map: map.clone(),
            fog: empty_fog(map)?,
            cast: Cast::default(),
            masks: Masks::default(),
            history: History::default(),
            tick: 0,
            goal: 0,
            queued: Vec::new(),
            wants: Wants { start: true, ..Wants::default() },
            edited: false,
            changes: Changes::default(),
            most_heat_samples: 1 << 20,
        })
    }

    /// Played on the CPU up to a time.
    pub fn at(map: &Map, seconds: f64) -> Result<Self> {
        let mut play = Self::new(map)?;
        play.seek(tick_at(seconds));
        play.update(map, None, Duration::MAX)?;
        Ok(play)
    }

    /// The map's full grids, with its doors as they are at time 0.
    pub fn starting_terrain(map: &Map) -> Result<Terrain> {
        Self::terrain_at(map, 0.0)
    }

    /// The map's full grids, with its doors as they are at a time if nobody switches them.
    pub fn terrain_at(map: &Map, seconds: f64) -> Result<Terrain> {
        let mut fog = Fog::new(map.terrain(), map.catalog.teams.len(), Budget::default())?;
        let (mut cast, mut set) =
            (Cast::default(), Set { map, fog: &mut fog, seconds, changed_cells: &mut Vec::new() });
        map.ids_where(|object| matches!(object.role, Role::Door { .. }))
            .into_iter()
            .try_for_each(|door| cast.recast(&mut set, door))?;
        Ok(fog.terrain().clone())
    }

    /// The map as of the latest update.
    pub fn map(&self) -> &Map {
        &self.map
    }

    pub fn fog(&self) -> &Fog {
        &self.fog
    }

    pub fn agents(&self) -> &Agents {
        &self.cast.agents
    }

    /// All that are in the fog, those of agents too.
    pub fn revealers(&self) -> impl Iterator<Item = RevealerId> {
        let placed = self
            .cast
            .parts
            .values()
            .filter_map(|part| if let cast::Part::Revealer(id) = part { Some(*id) } else { None });
        placed.chain(self.cast.agents.revealers())
    }

    /// The fog cells where any team's visible or explored changed since the last call.
    pub fn take_dirty(&mut self) -> Vec<CellRect> {
        (0..self.fog.teams()).flat_map(|team| self.fog.take_dirty(team)).collect()
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn goal(&self) -> u64 {
        self.goal
    }

    pub fn seconds(&self) -> f64 {
        self.tick as f64 / TICKS_PER_SECOND
    }

    /// Whether another update has something to do, even if nothing more is asked.
    pub fn is_busy(&self) -> bool {
        self.tick != self.goal
            || self.masks.is_waiting()
            || !self.queued.is_empty()
            || self.wants.recast
            || self.wants.seek
    }

    /// Whether time would change anything.
    pub fn has_motion(&self) -> bool {
        !self.cast.restless.is_empty() || self.map.has_agents()
    }

    pub fn pose(&self, id: Id, object: &Object) -> Pose {
        self.cast.pose(id, object, self.map.settings.bounds.cell_size, self.seconds())
    }

    /// Whether the user has taken a unit off its place or its patrol.
    pub fn is_walked(&self, id: Id) -> bool {
        self.cast.walkers.contains_key(&id)
    }

    /// Whether an object exists now, and for a door, whether it is closed.
    pub fn is_present(&self, id: Id) -> bool {
        self.cast.parts.contains_key(&id)
    }

    pub fn crouched_targets(&self) -> bool {
        self.cast.crouched_targets
    }

    pub fn set_crouched_targets(&mut self, crouched: bool) {
        self.wants.recast |= std::mem::replace(&mut self.cast.crouched_targets, crouched) != crouched;
    }

    pub fn advance(&mut self, ticks: u64) {
        self.goal += ticks;
    }

    pub fn seek(&mut self, tick: u64) {
        (self.goal, self.wants.seek) = (tick, true);
    }

    /// Back to time 0, with all inputs forgotten.
    pub fn restart(&mut self) {
        self.history = History::default();
        self.edited = true;
        self.seek(0);
    }

    pub fn input(&mut self, input: Input) {
        self.queued.push(input);
    }

    /// What a revealer in local cells would reveal now, at the map's full resolution.
    pub fn preview(&mut self, revealer: Revealer) -> Mask {
        let mut apart = fogwright_runtime::Cpu::default();
        // The fog's own backend serves the fog's terrain, which is another one when the fog is coarse.
        let cpu = if self.fog.budget().fog_scale == 1 { &mut self.masks.cpu } else { &mut apart };
        cpu.masks(self.fog.terrain(), &[revealer]).remove(0)
    }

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
        self.masks = Masks::default();
        if let Some(caster) = caster {
            caster.reset();
        }
        (self.cast.parts, self.cast.restless) = Default::default();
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

pub fn tick_at(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND).round() as u64
}

fn empty_fog(map: &Map) -> Result<Fog> {
    let catalog = &map.catalog;
    let mut fog = Fog::new(map.terrain(), catalog.teams.len(), catalog.presets.chosen_budget())?;
    for (index, team) in catalog.teams.iter().enumerate() {
        catalog.allies_of(team).try_for_each(|ally| fog.share_vision(index, ally, true))?;
    }
    Ok(fog)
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
