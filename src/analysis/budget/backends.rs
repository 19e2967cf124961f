//! The backend that a budget names.

use crate::export::{Exporter, Prepared};
use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use anyhow::{Context, Result};
use fogwright_runtime::export::{BackendName, Export, NamedBudget};
use fogwright_runtime::table::TableBackend;
use fogwright_runtime::{Backend, Cpu};

type Boxed = Box<dyn Backend + Send>;

pub(super) enum Engine {
    Table(Box<TableBackend>),
    Other(Boxed),
}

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

    pub(super) fn engine_for(&self, budget: &NamedBudget) -> Result<Engine> {
        Ok(if budget.uses_table() {
            Engine::Table(Box::new(TableBackend::new(self.export.clone().context("the table is not baked")?)?))
        } else if budget.backend == BackendName::Gpu {
            Engine::Other(self.gpu.as_ref().context("the GPU backend needs a graphics adapter")?())
        } else {
            Engine::Other(Box::new(Cpu::default()))
        })
    }
}
