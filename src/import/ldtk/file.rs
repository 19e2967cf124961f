//! What an LDtk project holds, under the names of its JSON schema.

use fogwright_runtime::look::Rgb;
use glam::DVec2;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub defs: Definitions,
    pub default_grid_size: Option<u32>,
    /// A project has these two, or `worlds`.
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IntGridValue {
    /// Before LDtk 0.8 it was its place in the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub color: Option<Rgb>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    #[serde(default)]
    pub world_x: f64,
    #[serde(default)]
    pub world_y: f64,
    #[serde(default)]
    pub world_depth: i64,
    pub px_wid: f64,
    pub px_hei: f64,
    #[serde(rename = "__bgColor")]
    pub background: Option<Rgb>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub backdrop: Option<Backdrop>,
    pub external_rel_path: Option<String>,
    /// From the top down. `None` if they are in a file of their own.
    pub layer_instances: Option<Vec<Layer>>,
}

impl Level {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.px_wid, self.px_hei)
    }

    pub fn layers(&self) -> &[Layer] {
        self.layer_instances.as_deref().unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backdrop {
    pub top_left_px: DVec2,
    pub scale: DVec2,
    pub crop_rect: [f64; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    pub layer_def_uid: i64,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub visible: Option<bool>,
    pub int_grid_csv: Vec<u32>,
    pub grid_tiles: Vec<Tile>,
    pub auto_layer_tiles: Vec<Tile>,
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    pub fn offset(&self) -> DVec2 {
        DVec2::new(self.offset_x, self.offset_y)
    }

    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.auto_layer_tiles.iter().chain(&self.grid_tiles)
    }
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: DVec2,
    pub src: DVec2,
    /// Bit 0 mirrors it across, and bit 1 down.
    #[serde(default, rename = "f")]
    pub flips: u8,
    #[serde(rename = "a")]
    pub alpha: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot")]
    pub pivot: DVec2,
    pub px: DVec2,
    pub width: f64,
    pub height: f64,
}
