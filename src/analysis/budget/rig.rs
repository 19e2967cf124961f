//! A map played as a game would run it under a budget, with a clock on the fog.

use super::backends::{Backends, Engine};
use super::play_under;
use crate::map::Map;
use crate::play::{Caster, Changes, Play};
use anyhow::Result;
use fogwright_runtime::export::NamedBudget;
use fogwright_runtime::{Backend, CellRect, Mask, Revealer, Stats, Terrain};
use std::time::{Duration, Instant};

/// Of one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cost {
    /// Milliseconds in the backend.
    pub sight: f64,
    /// Milliseconds in the rest of the fog's tick.
    pub merge: f64,
    /// Its bytes include the backend's table.
    pub stats: Stats,
}

impl Cost {
    pub fn tick(self) -> f64 {
        self.sight + self.merge
    }
}

pub struct Rig {
    pub play: Play,
    backend: Timed,
    threads: rayon::ThreadPool,
}

/// A backend, and the time spent in it.
struct Timed {
    engine: Engine,
    spent: Duration,
}

impl Rig {
    /// At time 0, with every revealer computed.
    pub fn new(map: &Map, budget: &NamedBudget, backends: &Backends) -> Result<Self> {
        let backend = Timed { engine: backends.engine_for(budget)?, spent: Duration::ZERO };
        let mut rig = Self { play: play_under(map, budget)?, backend, threads: budget.thread_pool()? };
        rig.update()?;
        Ok(rig)
    }

    pub fn tick(&mut self) -> Result<(Cost, Changes)> {
        self.play.advance(1);
        self.backend.spent = Duration::ZERO;
        let changes = self.update()?;
        let milliseconds = |time: Duration| 1000.0 * time.as_secs_f64();
        let (sight, merge) = (self.backend.spent, changes.fog_time.saturating_sub(self.backend.spent));
        let mut stats = self.play.fog().stats();
        if let Engine::Table(table) = &self.backend.engine {
            stats.bytes += table.bytes();
        }
        Ok((Cost { sight: milliseconds(sight), merge: milliseconds(merge), stats }, changes))
    }

    fn update(&mut self) -> Result<Changes> {
        let Self { play, backend, threads } = self;
        threads.install(|| play.update(&play.map().clone(), Some(backend), Duration::MAX))
    }
}

impl Timed {
    fn timed<T>(&mut self, work: impl FnOnce(&mut dyn Backend) -> T) -> T {
        let began = Instant::now();
        let outcome = match &mut self.engine {
            Engine::Table(table) => work(&mut **table),
            Engine::Other(backend) => work(&mut **backend),
        };
        self.spent += began.elapsed();
        outcome
    }
}

impl Backend for Timed {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        self.timed(|backend| backend.masks(terrain, revealers))
    }

    fn terrain_changed(&mut self, terrain: &Terrain, changed: CellRect) {
        self.timed(|backend| backend.terrain_changed(terrain, changed));
    }
}

/// A rig never goes back, so it has nothing to start, to take or to forget.
impl Caster for Timed {
    fn start(&mut self, _: &Terrain, _: &[Revealer]) {}

    fn take(&mut self, _: bool) -> Option<Vec<Mask>> {
        None
    }

    fn reset(&mut self) {}

    fn is_immediate(&self) -> bool {
        true
    }
}
