//! From any file that Fogwright reads to a map. One module for each format.

mod from_export;
mod moving_ai;
pub mod picture;

use crate::files;
use crate::map::{self, Map};
use anyhow::{Context, Result, bail};
use fogwright_runtime::export::{self, header};
use std::path::Path;

/// The endings of the files that [`open`] reads.
pub const ENDINGS: [&str; 6] = ["fogmap", "json", "map", "png", "jpg", "jpeg"];

/// What a picture's pixels stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Meaning {
    Ground,
    Obstacles,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub meaning: Option<Meaning>,
}

pub struct Opened {
    pub map: Map,
    /// Whether the file is a map, which saving may replace. Any other opens as a new, unsaved map.
    pub is_map_file: bool,
}

pub fn open(path: &Path, options: &Options) -> Result<Opened> {
    let attempt = || {
        let map = match files::ending_of(path).as_str() {
            "png" | "jpg" | "jpeg" => picture::read(path, options.meaning)?,
            "map" => moving_ai::read(&files::read_text(path)?)?,
            _ => return open_json(&files::read_text(path)?, &files::folder_of(path)),
        };
        Ok(Opened { map, is_map_file: false })
    };
    attempt().with_context(|| format!("cannot open {}", path.display()))
}

fn open_json(text: &str, folder: &Path) -> Result<Opened> {
    match header::format_of(text)?.as_str() {
        map::file::FORMAT => Ok(Opened { map: Map::from_json(text, folder)?, is_map_file: true }),
        export::FORMAT => Ok(Opened { map: from_export::read(text, folder)?, is_map_file: false }),
        other => bail!("its format is {other:?}, so it is neither a Fogwright map nor an export"),
    }
}
