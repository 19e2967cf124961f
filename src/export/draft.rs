//! The part of an export that is copied from the map, and its fingerprint.

use super::describe::describe;
use super::{grid_paths, layouts};
use crate::files;
use crate::map::Map;
use anyhow::Result;
use fogwright_runtime::export::{Export, FORMAT, grid};
use fogwright_runtime::table::Layout;
use std::path::Path;

pub struct Draft {
    /// Without grids.
    export: Export,
    ground: Vec<u8>,
    obstacles: Vec<u8>,
    pub layouts: Vec<Layout>,
}

impl Draft {
    pub fn new(map: &Map, path: &Path) -> Result<Self> {
        let layouts = layouts(map)?;
        let (heights, obstacles) = (map.ground.read(map.settings.rect()), map.obstacles.read(map.settings.rect()));
        let mut export = describe(map, heights.iter().copied().max().unwrap_or(0), &files::folder_of(path));
        let ground: Vec<u8> = heights.iter().flat_map(|height| height.to_le_bytes()).collect();
        let mut checksum = flate2::Crc::new();
        for bytes in [&serde_json::to_vec(&(&export, &layouts))?, &ground, &obstacles] {
            checksum.update(bytes);
        }
        export.fingerprint = format!("{:08x}", checksum.sum());
        Ok(Self { export, ground, obstacles, layouts })
    }

    pub fn into_export(mut self) -> Export {
        (self.export.occlusion.ground, self.export.occlusion.obstacles) =
            rayon::join(|| grid::pack(&self.ground), || grid::pack(&self.obstacles));
        self.export
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Missing,
    Stale,
    Fresh,
}

/// Whether the export at `path` is of the map as it is now.
pub fn freshness(map: &Map, path: &Path) -> Result<Freshness> {
    // The fingerprint is the third key.
    let Some(head) = files::head_of(path) else { return Ok(Freshness::Missing) };
    let quoted = format!("\"{}\"", Draft::new(map, path)?.export.fingerprint);
    let is_fresh = head.contains(&quoted) && grid_paths(map, path).iter().all(|grid| grid.exists());
    Ok(if is_fresh { Freshness::Fresh } else { Freshness::Stale })
}

/// Whether an export may be written here unasked. A map names its export, and must not destroy another file by it.
pub fn may_replace(path: &Path) -> bool {
    files::ending_of(path) == "json"
        && (!path.exists() || files::head_of(path).is_some_and(|head| head.contains(FORMAT)))
}
