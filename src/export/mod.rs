//! From a map to the file that a game loads, as the map's export settings ask.

mod describe;
mod doors;
mod draft;
mod grid_files;
mod parts;
mod sight;
mod tables;

pub use draft::{Freshness, freshness, may_replace};
pub use grid_files::{UnityTerrain, grid_paths};
pub use parts::{Part, Size, byte_count, sizes, write_part};
pub use tables::{Estimate, layouts};

use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use anyhow::Result;
use draft::Draft;
use fogwright_runtime::Terrain;
use fogwright_runtime::export::Export;
use fogwright_runtime::table::Table;
use serde::Serialize;
use std::path::Path;
use tables::{Bakery, Blocks};

/// An export that lacks only its tables' blocks.
pub struct Prepared<'a> {
    map: &'a Map,
    path: &'a Path,
    export: Export,
    /// With the doors as they start.
    terrain: Terrain,
}

/// What was baked for an export.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Baked {
    pub blocks: usize,
    /// Those that an earlier export of the same [`Exporter`] could not supply.
    pub fresh_blocks: usize,
}

/// Remembers the tables that it wrote last, so that after an edit it bakes only the blocks which that can affect.
#[derive(Default)]
pub struct Exporter(Bakery);

/// The tables come last, and are streamed.
#[derive(Serialize)]
struct ExportFile<'a> {
    #[serde(flatten)]
    export: &'a Export,
    tables: Vec<Table<Blocks<'a>>>,
}

impl<'a> Prepared<'a> {
    pub fn new(map: &'a Map, path: &'a Path, progress: &Progress) -> Result<Self> {
        grid_files::check(map)?;
        let draft = Draft::new(map, path)?;
        let layouts = draft.layouts.clone();
        let mut export = draft.into_export();
        progress.report(0.0)?;
        let terrain = sight::add(&mut export, &layouts, progress)?;
        Ok(Self { map, path, export, terrain })
    }

    /// What the tables will take, from a trial of a few blocks. `None` without tables.
    pub fn estimate(&self, progress: &Progress) -> Result<Option<Estimate>> {
        let each = layouts(self.map)?.into_iter().map(|layout| Estimate::new(&self.terrain, layout, progress));
        Ok(each.collect::<Result<Vec<_>>>()?.into_iter().reduce(|sum, more| sum + more))
    }
}

impl Exporter {
    /// Replaces the export in one step. If it fails or is cancelled, the old file stays.
    pub fn write(&mut self, prepared: Prepared, progress: &Progress) -> Result<Baked> {
        let Prepared { map, path, export, terrain } = prepared;
        // A long bake must not end in the news that the folder is missing.
        let folder = files::folder_of(path);
        anyhow::ensure!(folder.is_dir(), "cannot write {}: there is no folder {}", path.display(), folder.display());
        let baked = self.0.bake(terrain, &layouts(map)?, progress)?;
        grid_files::write(map, path)?;
        files::replace(path, |writer| {
            crate::json::write(writer, &ExportFile { export: &export, tables: self.0.tables() })?;
            progress.report(1.0)
        })?;
        Ok(baked)
    }
}

/// Writes the export, baking its tables from nothing.
pub fn write(map: &Map, path: &Path, progress: &Progress) -> Result<Baked> {
    Exporter::default().write(Prepared::new(map, path, progress)?, progress)
}
