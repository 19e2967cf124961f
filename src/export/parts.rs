//! An export's parts: how large each is, and writing one alone.

use super::Prepared;
use super::draft::Draft;
use crate::files;
use crate::map::Map;
use anyhow::Result;
use fogwright_runtime::export::{Occlusion, Presets, WorldBounds};
use serde::Serialize;
use std::io::{self, Write};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Bounds,
    Occlusion,
    Presets,
}

#[derive(Serialize)]
struct PartFile<'a> {
    format: &'a str,
    version: u32,
    only: Part,
    #[serde(flatten)]
    content: Content<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Content<'a> {
    Bounds(&'a WorldBounds),
    /// Without the bounds, the grids need their size beside them.
    Occlusion {
        columns: u32,
        rows: u32,
        #[serde(flatten)]
        occlusion: &'a Occlusion,
    },
    Presets(&'a Presets),
}

pub fn write_part(map: &Map, only: Part, path: &Path) -> Result<()> {
    super::grid_files::check(map)?;
    let export = Draft::new(map, path)?.into_export();
    let grid = export.bounds.grid;
    let content = match only {
        Part::Bounds => Content::Bounds(&export.bounds),
        Part::Occlusion => Content::Occlusion { columns: grid.columns, rows: grid.rows, occlusion: &export.occlusion },
        Part::Presets => Content::Presets(&export.presets),
    };
    let file = PartFile { format: &export.format, version: export.version, only, content };
    files::replace(path, |writer| crate::json::write(writer, &file))?;
    super::grid_files::write(map, path)
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Size {
    pub part: &'static str,
    pub bytes: u64,
}

struct Counter(u64);

impl Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The bytes that a value takes under a key at the top of a file.
fn size_of_part(value: impl Serialize) -> Result<u64> {
    let mut counter = Counter(0);
    crate::json::write(&mut counter, &std::collections::BTreeMap::from([("part", value)]))?;
    Ok(counter.0)
}

/// The size of each part but the tables.
pub fn sizes(Prepared { export, .. }: &Prepared) -> Result<Vec<Size>> {
    let cached = export.revealers.iter().map(|placed| placed.cached_sight.bits.len() as u64).sum::<u64>();
    let lists = size_of_part(&export.teams)? + size_of_part(&export.revealer_types)?;
    let parts = [
        ("Bounds", size_of_part(export.bounds)?),
        ("Occlusion grids", size_of_part(&export.occlusion)?),
        ("Doors and areas", size_of_part(&export.doors)? + size_of_part(&export.areas)?),
        ("Teams and units", lists + size_of_part(&export.revealers)? + size_of_part(&export.hiders)? - cached),
        ("Cached sight", cached),
        ("Presets", size_of_part(&export.presets)?),
        ("Sample queries", size_of_part(&export.samples)?),
    ];
    Ok(parts.map(|(part, bytes)| Size { part, bytes }).into())
}

/// For a person: `4.3 MB`.
pub fn byte_count(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..999_950 => format!("{:.1} kB", bytes as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
