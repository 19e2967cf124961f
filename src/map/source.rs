//! What a map remembers of the files that it was imported from.

use super::{Grid, Id, Map, Settings};
use crate::files;
use anyhow::{Result, ensure};
use fogwright_runtime::Cell;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub path: String,
    /// The importer's settings.
    pub options: serde_json::Value,
    pub placement: Placement,
    /// The north-west and south-east corners of the cells that it covers, in grid coordinates.
    pub extent: [Cell; 2],
    /// The map's id for each of its materials, so that these can be renamed.
    pub materials: BTreeMap<String, u8>,
    /// The objects that it made, each with a checksum of what the file said of it.
    pub objects: Arc<Vec<(Id, u32)>>,
}

impl Map {
    /// What the source brought stays, as if it had been made by hand.
    pub fn forget_source(&mut self, index: usize) {
        let sources = &mut self.catalog_mut().sources;
        sources.drain(index..(index + 1).min(sources.len()));
        if sources.is_empty() {
            self.imported = None;
        }
    }
}

/// Where a source lies, in grid coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    /// Its own origin is at `origin`, so it may grow in any direction.
    Scaled {
        #[schemars(with = "[f64; 2]")]
        origin: DVec2,
        cells_per_unit: f64,
    },
    /// It covers this rectangle, whatever its own size.
    Stretched {
        #[schemars(with = "[f64; 2]")]
        corner: DVec2,
        #[schemars(with = "[f64; 2]")]
        size: DVec2,
    },
}

impl Placement {
    /// On a grid whose points are `(old - origin) * scale`.
    pub fn regridded(self, new_origin: DVec2, scale: f64) -> Self {
        match self {
            Self::Scaled { origin, cells_per_unit } => {
                Self::Scaled { origin: (origin - new_origin) * scale, cells_per_unit: cells_per_unit * scale }
            }
            Self::Stretched { corner, size } => {
                Self::Stretched { corner: (corner - new_origin) * scale, size: size * scale }
            }
        }
    }
}

/// The grids as the sources last gave them. Where the map's own differ, they were edited by hand.
#[derive(Debug, Clone, PartialEq)]
pub struct Imported {
    pub ground: Grid<u16>,
    pub obstacles: Grid<u8>,
}

impl Imported {
    pub fn blank(settings: &Settings) -> Self {
        Self {
            ground: Grid::filled(settings.rect(), settings.base_ground),
            obstacles: Grid::filled(settings.rect(), 0),
        }
    }
}

/// A level's own art, laid over the ground. Saving a map puts the file beside it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct GroundPicture {
    /// It holds a checksum, so another picture never has this name, and no file is ever written over.
    pub file: String,
    /// In grid coordinates.
    #[schemars(with = "[f64; 2]")]
    pub corner: DVec2,
    #[schemars(with = "[f64; 2]")]
    pub size: DVec2,
    /// Empty if the file was missing when the map was opened.
    #[serde(skip)]
    pub bytes: Arc<[u8]>,
}

impl GroundPicture {
    /// What stands in the file's name, between the level's name and the checksum.
    pub const MARK: &str = ".ground-";

    /// `bytes` are a picture file with this `ending`.
    pub fn new(title: &str, ending: &str, bytes: Arc<[u8]>, corner: DVec2, size: DVec2) -> Self {
        Self { file: format!("{title}{}{:08x}.{ending}", Self::MARK, checksum(&bytes)), corner, size, bytes }
    }

    pub(super) fn read_from(&mut self, folder: &Path) -> Result<()> {
        ensure!(
            Path::new(&self.file).file_name().is_some_and(|name| name == self.file.as_str()),
            "the ground picture {:?} must be a file in the map's own folder",
            self.file
        );
        // The map is of use without it, and drawing warns of the loss.
        self.bytes = files::read_bytes(&folder.join(&self.file)).unwrap_or_default().into();
        Ok(())
    }

    pub(super) fn write_to(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.file);
        if self.bytes.is_empty() || path.exists() {
            return Ok(());
        }
        files::replace(&path, |writer| Ok(writer.write_all(&self.bytes)?))
    }
}

impl PartialEq for GroundPicture {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, self.corner, self.size) == (&other.file, other.corner, other.size)
    }
}

impl std::fmt::Debug for GroundPicture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} at {}, size {}", self.file, self.corner, self.size)
    }
}

pub fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
