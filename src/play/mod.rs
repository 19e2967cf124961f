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
mod update;
pub mod walking;
mod watchers;

pub use agents::{Agent, Agents};
pub use masks::Caster;
pub use patrol::Pose;
pub use units::{Figure, Unit};

use crate::map::{Id, Map, Object, Role};
use anyhow::Result;
use cast::{Cast, Set};
use fogwright_runtime::{Backend, Budget, CellRect, Cpu, Fog, Mask, Revealer, RevealerId, Terrain};
use glam::DVec2;
use history::History;
use masks::Masks;
use std::time::Duration;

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
    /// For previews while the fog is coarser than the map.
    full_size_cpu: Cpu,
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
            full_size_cpu: Cpu::default(),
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
        self.cast.owners.keys().copied().chain(self.cast.agents.revealers())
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
        // The fog's own backend serves the fog's terrain, which is another one when the fog is coarse.
        let cpu = if self.fog.budget().fog_scale == 1 { &mut self.masks.cpu } else { &mut self.full_size_cpu };
        cpu.masks(self.fog.terrain(), &[revealer]).remove(0)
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
