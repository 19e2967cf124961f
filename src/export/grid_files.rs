//! The grids as files of their own, beside the export.

use crate::files;
use crate::map::{GridFormat, Map};
use anyhow::{Result, ensure};
use fogwright_runtime::Axes;
use image::{GrayImage, ImageBuffer, Luma};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Unity's terrain takes 2^n + 1 samples a side, within this range.
const UNITY_RESOLUTIONS: std::ops::RangeInclusive<u32> = 33..=4097;

/// What to type into Unity so that each sample of the `.raw` file lies on its cell's centre.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct UnityTerrain {
    pub resolution: u32,
    pub size: [f64; 3],
    pub position: [f64; 3],
}

impl UnityTerrain {
    pub fn of(map: &Map) -> Self {
        let bounds = map.settings.bounds.for_axes(Axes::Unity);
        let resolution =
            ((bounds.columns.max(bounds.rows) - 1).next_power_of_two() + 1).max(*UNITY_RESOLUTIONS.start());
        let (side, half) = (f64::from(resolution - 1) * bounds.cell_size, bounds.cell_size / 2.0);
        let tidy = |values: [f64; 3]| values.map(|value| crate::map::round_to(value, 1e9));
        Self {
            resolution,
            size: tidy([side, f64::from(u16::MAX) * map.settings.heights.height_step, side]),
            position: tidy([bounds.min[0] + half, bounds.min[1], bounds.min[2] + half]),
        }
    }
}

impl std::fmt::Display for UnityTerrain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "resolution {}, size {:?}, position {:?}", self.resolution, self.size, self.position)
    }
}

fn paths_of(format: GridFormat, export: &Path) -> Vec<PathBuf> {
    let endings: &[&str] = match format {
        GridFormat::Png => &["ground.png", "obstacles.png"],
        GridFormat::Raw => &["ground.raw"],
    };
    endings.iter().map(|ending| export.with_file_name(format!("{}.{ending}", files::title_of(export)))).collect()
}

/// The grid files that the map's settings ask for.
pub fn grid_paths(map: &Map, export: &Path) -> Vec<PathBuf> {
    map.catalog.export.grids.iter().flat_map(|&format| paths_of(format, export)).collect()
}

pub fn check(map: &Map) -> Result<()> {
    let largest = UNITY_RESOLUTIONS.end();
    ensure!(
        !map.catalog.export.grids.contains(&GridFormat::Raw) || UnityTerrain::of(map).resolution <= *largest,
        "cannot write a .raw heightmap: Unity's terrain has at most {largest} samples a side"
    );
    Ok(())
}

pub fn write(map: &Map, export: &Path) -> Result<()> {
    let (rect, columns, rows) = (map.settings.rect(), map.settings.bounds.columns, map.settings.bounds.rows);
    for &format in &map.catalog.export.grids {
        let paths = paths_of(format, export);
        let ground = ImageBuffer::<Luma<u16>, _>::from_raw(columns, rows, map.ground.read(rect)).expect("it fits");
        match format {
            GridFormat::Png => {
                files::replace_with_png(&paths[0], ground)?;
                let obstacles = GrayImage::from_raw(columns, rows, map.obstacles.read(rect)).expect("it fits");
                files::replace_with_png(&paths[1], obstacles)?;
            }
            // Unity's first row is its southernmost. The map's border repeats to fill the square.
            GridFormat::Raw => files::replace(&paths[0], |writer| {
                let side = UnityTerrain::of(map).resolution;
                for y in (0..side).map(|row| (rows - 1).saturating_sub(row)) {
                    let row = (0..side).flat_map(|x| ground.get_pixel(x.min(columns - 1), y).0[0].to_le_bytes());
                    writer.write_all(&row.collect::<Vec<_>>())?;
                }
                Ok(())
            })?,
        }
    }
    Ok(())
}
