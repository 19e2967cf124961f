//! What every format works with as it turns a file into a map of its own.

use super::parts::{Becomes, Part, named};
use super::{Kind, Options};
use crate::map::{GroundPicture, Map, Settings, corner_of};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use fogwright_runtime::{Axes, Cell, CellRect, limits};
use glam::DVec2;
use std::sync::Arc;

/// A file that has been read. Converting it again with other options does not read it again.
pub(super) trait Format: Send + Sync {
    fn kind(&self, options: &Options) -> Kind;

    /// The map's grid coordinates are the file's own, so that a level which grows keeps its place.
    fn convert(&self, draft: &mut Draft) -> Result<Map>;

    /// What the user may pick among: a project's worlds and levels, or a table's columns.
    fn choices(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What a conversion has to tell, beside the map.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub parts: Vec<Part>,
    pub warnings: Vec<String>,
    /// The options, with the values that followed from the file filled in.
    pub used: Options,
}

pub(super) struct Draft<'a> {
    pub options: &'a Options,
    /// The map that the level is to be laid on, if it is not to be a new one.
    pub onto: Option<&'a Map>,
    pub progress: &'a Progress,
    /// The file's name without its ending.
    pub title: &'a str,
    pub report: &'a mut Report,
}

impl Draft<'_> {
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.report.warnings.contains(&warning) {
            self.report.warnings.push(warning);
        }
    }

    /// For cells that count from the file's own corner, each `default_cell_size` wide unless the user says otherwise.
    pub fn settings(&mut self, rect: CellRect, default_cell_size: f64) -> Result<Settings> {
        limits::check_size(rect.columns() as u64, rect.rows() as u64)?;
        let cell_size = self.options.cell_size_or(rect.columns(), default_cell_size);
        let mut settings = self.world_settings(rect, cell_size, self.options.axes.unwrap_or_default())?;
        [settings.bounds.min[0], settings.bounds.min[2]] = [0.0; 2];
        Ok(settings)
    }

    /// For cells that count from the world's origin.
    pub fn world_settings(&mut self, rect: CellRect, cell_size: f64, axes: Axes) -> Result<Settings> {
        let mut settings = Settings::new(rect.columns() as u32, rect.rows() as u32, cell_size);
        let z = if axes == Axes::Godot { rect.min.y } else { -rect.max.y };
        [settings.bounds.min[0], settings.bounds.min[2]] = (corner_of(Cell::new(rect.min.x, z)) * cell_size).into();
        (settings.corner, settings.bounds.axes) = (rect.min, axes);
        (self.report.used.cell_size, self.report.used.axes) = (Some(cell_size), Some(axes));
        settings.validate()?;
        Ok(settings)
    }

    /// Whether the user has named each of these layers as walls; `None` if they named none.
    pub fn named_walls(&self, layers: &[&str]) -> Result<Option<Vec<bool>>> {
        let mut is_wall = vec![false; layers.len()];
        for name in &self.options.walls {
            let found = named(name, layers.iter().copied());
            ensure!(!found.is_empty(), "there is no layer {name:?}; there are {layers:?}");
            found.into_iter().for_each(|index| is_wall[index] = true);
        }
        Ok((!self.options.walls.is_empty()).then_some(is_wall))
    }

    /// Lays the user's choices over the format's suggestions, and returns what each part becomes.
    pub fn decide(&mut self, mut parts: Vec<Part>) -> Vec<Becomes> {
        for (name, becomes) in &self.options.materials {
            let found = named(name, parts.iter().map(|part| part.name.as_str()));
            if found.is_empty() {
                self.warn(format!("it has no part {name:?} to give a material to"));
            }
            found.into_iter().for_each(|index| parts[index].becomes = becomes.clone());
        }
        self.report.parts = parts;
        self.report.parts.iter().map(|part| part.becomes.clone()).collect()
    }

    /// Lays a picture file over the whole map.
    pub fn set_picture(&self, map: &mut Map, ending: &str, bytes: Arc<[u8]>) {
        let rect = map.settings.rect();
        let picture =
            GroundPicture::new(self.title, ending, bytes, corner_of(rect.min), corner_of(rect.max - rect.min));
        map.catalog_mut().ground_picture = Some(picture);
    }
}

/// The cells that cover the area between two points. Refuses more than a map can have.
pub(super) fn cells_covering(min: DVec2, max: DVec2) -> Result<CellRect> {
    let (min, max) = ((min + 1e-6).floor(), (max - 1e-6).ceil());
    let max = max.max(min + 1.0);
    limits::check_size((max.x - min.x) as u64, (max.y - min.y) as u64)?;
    ensure!(min.abs().max_element() < 1e7, "it lies too far from the origin");
    Ok(CellRect::new(min.as_ivec2().to_array().into(), max.as_ivec2().to_array().into()))
}
