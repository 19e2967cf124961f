//! From any file that Fogwright reads to a map. One module for each format.
//!
//! A [`Level`] is read once. It converts, by its [`Options`], to a map of its own, which is the new map or is laid on
//! the open one.

mod additions;
mod art;
mod draft;
mod from_export;
mod gltf;
mod heightmap;
mod ldtk;
mod mask;
mod measures;
mod merge;
mod moving_ai;
mod options;
mod parts;
mod picture;
mod pixels;
mod raw;
mod reading;
mod revealers;
mod shapes;
mod tiled;
pub mod tracks;
mod vtt;

pub use draft::Report;
pub use from_export::map_of_export;
pub use merge::again;
pub use options::{ByteOrder, Fit, Meaning, Options, SampleType, axes_parser};
pub use parts::{Becomes, Part};
pub use revealers::FIELDS as TABLE_FIELDS;

use crate::files;
use crate::map::{self, Map};
use crate::progress::Progress;
use anyhow::{Context, Result, bail};
use draft::{Draft, Format};
use fogwright_runtime::export::{self, Export, header};
use serde::de::IgnoredAny;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The endings of the files that [`open`] reads.
pub const ENDINGS: [&str; 28] = [
    "fogmap", "json", "png", "jpg", "jpeg", "bmp", "gif", "tga", "webp", "tif", "tiff", "exr", "raw", "r8", "r16",
    "r32", "tmx", "tmj", "ldtk", "dd2vtt", "uvtt", "df2vtt", "map", "glb", "gltf", "csv", "tsv", "txt",
];

/// Those of the files that have settings to choose.
pub const LEVEL_ENDINGS: &[&str] = ENDINGS.split_at(1).1;

/// What a file holds, which decides the options that apply to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heightmap,
    RawHeightmap,
    Mask,
    Tiled,
    Ldtk,
    Vtt,
    MovingAi,
    Gltf,
    Table,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Heightmap => "Heightmap",
            Self::RawHeightmap => "Headerless heightmap",
            Self::Mask => "Obstacle mask",
            Self::Tiled => "Tiled map",
            Self::Ldtk => "LDtk project",
            Self::Vtt => "Universal VTT map",
            Self::MovingAi => "Moving AI map",
            Self::Gltf => "glTF scene",
            Self::Table => "Table of revealers",
        }
    }

    pub fn default_fit(self) -> Fit {
        match self {
            Self::Heightmap | Self::RawHeightmap | Self::Mask => Fit::Stretch,
            Self::Tiled | Self::Ldtk | Self::Vtt | Self::MovingAi => Fit::Corner,
            Self::Gltf | Self::Table => Fit::World,
        }
    }

    pub fn has_ground(self) -> bool {
        matches!(self, Self::Heightmap | Self::RawHeightmap | Self::Gltf)
    }
}

pub struct Opened {
    pub map: Map,
    /// Whether the file is a map, which saving may replace. Any other opens as a new, unsaved map.
    pub is_map_file: bool,
    pub warnings: Vec<String>,
}

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    if is_level(path) {
        let (progress, mut report) = (Progress::default(), Report::default());
        let map = Level::read(path, &progress)?.import(None, options, &progress, &mut report)?;
        return Ok(Opened { map, is_map_file: false, warnings: report.warnings });
    }
    let attempt = || {
        let (text, folder) = (files::read_text(path)?, files::folder_of(path));
        let (map, is_map_file) = match header::format_of(&text)?.as_str() {
            map::file::FORMAT => (Map::from_json(&text, &folder)?, true),
            export::FORMAT => (map_of_export(&Export::from_json(&text)?, &folder)?, false),
            other => {
                bail!("its format is {other:?}, so it is neither a Fogwright map nor an export, nor a known level")
            }
        };
        Ok(Opened { map, is_map_file, warnings: Vec::new() })
    };
    attempt().with_context(|| format!("cannot open {}", path.display()))
}

/// Whether a file is another program's, and so has options to choose. Fogwright's own have none.
pub fn is_level(path: &Path) -> bool {
    reader_of(path).is_some()
}

type Reader = fn(&Path, &Progress) -> Result<Box<dyn Format>>;

fn reader_of(path: &Path) -> Option<Reader> {
    Some(match files::ending_of(path).as_str() {
        "png" | "jpg" | "jpeg" | "bmp" | "gif" | "tga" | "webp" | "tif" | "tiff" | "exr" => picture::read,
        "raw" | "r8" | "r16" | "r32" => raw::read,
        "tmx" | "tmj" => tiled::read,
        "ldtk" => ldtk::read,
        "dd2vtt" | "uvtt" | "df2vtt" => vtt::read,
        "map" => moving_ai::read,
        "glb" | "gltf" => gltf::read,
        "csv" | "tsv" | "txt" => revealers::read,
        "json" if !starts_as_own(path) => {
            let keys: HashMap<String, IgnoredAny> = reading::json(&files::read_text(path).ok()?).ok()?;
            let readers: [(_, Reader); 3] =
                [("tilewidth", tiled::read), ("defs", ldtk::read), ("resolution", vtt::read)];
            readers.into_iter().find(|(key, _)| keys.contains_key(*key))?.1
        }
        _ => return None,
    })
}

/// Spares a large export the search through its keys.
fn starts_as_own(path: &Path) -> bool {
    let head = files::head_of(path).unwrap_or_default();
    [map::file::FORMAT, export::FORMAT].iter().any(|format| head.contains(&format!("\"{format}\"")))
}

/// Another program's file, read.
pub struct Level {
    path: PathBuf,
    format: Box<dyn Format>,
}

impl Level {
    pub fn read(path: &Path, progress: &Progress) -> Result<Self> {
        let attempt = || {
            let read = reader_of(path)
                .with_context(|| format!("it is not a level of a known kind: {}", LEVEL_ENDINGS.join(", ")))?;
            anyhow::Ok(Self {
                path: path_clean::clean(std::path::absolute(path)?),
                format: read(files::regular(path)?, progress)?,
            })
        };
        attempt().with_context(|| format!("cannot open {}", path.display()))
    }

    pub fn kind(&self, options: &Options) -> Kind {
        self.format.kind(options)
    }

    /// An LDtk project's worlds and levels, or a table's columns.
    pub fn choices(&self) -> Vec<String> {
        self.format.choices()
    }

    /// A new map, or `into` with this level on it. If `into` has this file already, its record is replaced.
    /// `report` is filled as far as the work got, even if it fails.
    pub fn import(
        &self,
        into: Option<&Map>,
        options: &Options,
        progress: &Progress,
        report: &mut Report,
    ) -> Result<Map> {
        match into {
            Some(map) => merge::into_map(self, map, options, progress, report),
            None => merge::as_new_map(self, options, progress, report),
        }
        .with_context(|| format!("cannot import {}", self.path.display()))
    }

    fn convert(&self, onto: Option<&Map>, options: &Options, progress: &Progress, report: &mut Report) -> Result<Map> {
        *report = Report { used: options.clone(), ..Report::default() };
        progress.report(0.0)?;
        let mut draft = Draft { options, onto, progress, title: &files::title_of(&self.path), report };
        let kind = self.kind(options);
        if !options.walls.is_empty() && !matches!(kind, Kind::Tiled | Kind::Ldtk) {
            draft.warn("--walls has no effect: only Tiled and LDtk files have layers");
        }
        if options.level.is_some() && kind != Kind::Ldtk {
            draft.warn("--level has no effect: only LDtk projects have levels");
        }
        let map = self.format.convert(&mut draft)?;
        if matches!(kind, Kind::Tiled | Kind::Ldtk) && !map.obstacles.used_ids()[1..].contains(&true) {
            draft.warn("nothing in it blocks sight; choose the layers that do (--walls LAYER)");
        }
        map.validate()?;
        Ok(map)
    }
}

/// The options with which a map has imported this file, if it has.
pub fn recorded_options(map: &Map, path: &Path) -> Option<Options> {
    merge::options_of(&map.catalog.sources[merge::index_of(map, path)?]).ok()
}
