//! How a map is exported. It is kept in the map, so that the editor and a build server write the same bytes.

use super::{Id, Map};
use fogwright_runtime::Axes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExportSettings {
    /// Where the editor writes the export, relative to the map's file. Empty until the first export.
    pub path: String,
    /// Saving the map also writes the export.
    pub on_save: bool,
    /// The engine's axes, if they are not the map's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axes: Option<Axes>,
    /// Bakes a visibility table for a default revealer of each radius.
    pub table_radii: Vec<f64>,
    /// Bakes a visibility table for each of these revealer types.
    pub table_types: Vec<Id>,
    /// Also writes the grids as files beside the export.
    pub grids: Vec<GridFormat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum GridFormat {
    /// The ground and the obstacles as grey pictures
    Png,
    /// The ground as a heightmap for Unity's terrain
    Raw,
}

impl Map {
    pub fn export_axes(&self) -> Axes {
        self.catalog.export.axes.unwrap_or(self.settings.bounds.axes)
    }
}
