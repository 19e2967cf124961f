//! A map played as a game would run it under a budget, with a clock on the fog.

use super::play_under;
use crate::export::{Exporter, Prepared};
use crate::files;
use crate::map::Map;
use crate::play::{Caster, Changes, Play};
use crate::progress::Progress;
use anyhow::{Context, Result};
use fogwright_runtime::export::{BackendName, Export, NamedBudget};
use fogwright_runtime::table::TableBackend;
use fogwright_runtime::{Backend, CellRect, Cpu, Mask, Revealer, Stats, Terrain};
use std::time::{Duration, Instant};

type Boxed = Box<dyn Backend + Send>;

/// What the backends other than the CPU need.
#[derive(Default)]
pub struct Backends {
    gpu: Option<Box<dyn Fn() -> Boxed>>,
    /// It bakes only what an edit has changed.
    exporter: Exporter,
    /// With its tables.
    export: Option<Export>,
}

impl Backends {
    /// `make` gives a backend on the GPU that has seen no terrain yet.
    pub fn set_gpu<T: Backend + Send + 'static>(&mut self, make: impl Fn() -> T + 'static) {
        self.gpu = Some(Box::new(move || Box::new(make())));
    }

    /// If the map's budget uses the table, exports the map and reads it as a game would.
    pub fn prepare(&mut self, map: &Map, progress: &Progress) -> Result<()> {
        self.export = None;
        if map.catalog.budget().uses_table() {
            let folder = tempfile::tempdir().context("cannot keep the table in the folder for temporary files")?;
            let path = folder.path().join("budget.fog.json");
            self.exporter.write(Prepared::new(map, &path, progress)?, progress)?;
            self.export = Some(Export::from_json(&files::read_text(&path)?)?);
        }
        Ok(())
    }
}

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
    meter: Meter,
    threads: rayon::ThreadPool,
}

enum Engine {
    Table(Box<TableBackend>),
    Other(Boxed),
}

/// A backend, and the time spent in it.
struct Meter {
    engine: Engine,
    spent: Duration,
}

impl Rig {
    /// At time 0, with every revealer computed.
    pub fn new(map: &Map, budget: &NamedBudget, backends: &Backends) -> Result<Self> {
        let engine = if budget.uses_table() {
            Engine::Table(Box::new(TableBackend::new(backends.export.clone().context("the table is not baked")?)?))
        } else if budget.backend == BackendName::Gpu {
            Engine::Other(backends.gpu.as_ref().context("the GPU backend needs a graphics adapter")?())
        } else {
            Engine::Other(Box::new(Cpu::default()))
        };
        let meter = Meter { engine, spent: Duration::ZERO };
        let mut rig = Self { play: play_under(map, budget)?, meter, threads: budget.thread_pool()? };
        rig.update()?;
        Ok(rig)
    }

    pub fn tick(&mut self) -> Result<(Cost, Changes)> {
        self.play.advance(1);
        self.meter.spent = Duration::ZERO;
        let changes = self.update()?;
        let milliseconds = |time: Duration| 1000.0 * time.as_secs_f64();
        let (sight, merge) = (self.meter.spent, changes.fog_time.saturating_sub(self.meter.spent));
        let mut stats = self.play.fog().stats();
        if let Engine::Table(table) = &self.meter.engine {
            stats.bytes += table.bytes();
        }
        Ok((Cost { sight: milliseconds(sight), merge: milliseconds(merge), stats }, changes))
    }

    fn update(&mut self) -> Result<Changes> {
        let Self { play, meter, threads } = self;
        threads.install(|| play.update(&play.map().clone(), Some(meter), Duration::MAX))
    }
}

impl Meter {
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

impl Backend for Meter {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        self.timed(|backend| backend.masks(terrain, revealers))
    }

    fn terrain_changed(&mut self, terrain: &Terrain, changed: CellRect) {
        self.timed(|backend| backend.terrain_changed(terrain, changed));
    }
}

/// A rig never goes back, so it has nothing to start, to take or to forget.
impl Caster for Meter {
    fn start(&mut self, _: &Terrain, _: &[Revealer]) {}

    fn take(&mut self, _: bool) -> Option<Vec<Mask>> {
        None
    }

    fn reset(&mut self) {}

    fn is_immediate(&self) -> bool {
        true
    }
}
