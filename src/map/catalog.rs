//! The lists that cells and objects refer to: materials, layers, teams, revealer types and presets.

use super::checks::Checks;
use super::{
    CrowdSettings, ExportSettings, GroundPicture, HeatSettings, Id, PlacedTracks, Senses, Settings, Source, looks,
    object::is_default, unique_name,
};
use fogwright_runtime::export::{Layer, NamedBudget, NamedMaterial, Presets, Style, team_color};
use fogwright_runtime::look::{Look, Rgb};
use fogwright_runtime::{Kind, Material, Sight};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Catalog {
    pub materials: Vec<MapMaterial>,
    pub layers: Vec<Layer>,
    /// Never empty.
    pub teams: Vec<Team>,
    pub types: Vec<RevealerType>,
    #[serde(default, skip_serializing_if = "Checks::is_empty")]
    pub checks: Checks,
    /// Has a look and a budget at least.
    pub presets: Presets,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferenceImage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub crowd: CrowdSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub heat: HeatSettings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tracks: Option<PlacedTracks>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub export: ExportSettings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ground_picture: Option<GroundPicture>,
    /// The files that the map was imported from, in the order in which they are laid on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MapMaterial {
    pub id: u8,
    pub name: String,
    #[serde(flatten)]
    pub sight: Material,
    pub blocks_walking: bool,
    pub color: Rgb,
    pub style: Style,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Team {
    pub id: Id,
    pub name: String,
    pub color: Rgb,
    /// The teams that also see what this one sees.
    pub shares_vision_with: Vec<Id>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RevealerType {
    pub id: Id,
    pub name: String,
    #[serde(flatten)]
    pub senses: Senses,
}

/// A picture to trace over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReferenceImage {
    pub path: String,
    /// Its north-west corner, in grid coordinates.
    #[schemars(with = "[f64; 2]")]
    pub corner: glam::DVec2,
    pub width_cells: f64,
    pub opacity: f64,
}

/// The ids of the materials that a new map has.
pub mod stock {
    pub const WALL: u8 = 1;
    pub const COVER: u8 = 2;
    pub const TREE: u8 = 3;
    pub const BRUSH: u8 = 4;
    pub const WATER: u8 = 5;
    pub const WINDOW: u8 = 6;
    pub const DOOR: u8 = 7;
    pub const SMOKE: u8 = 8;
    pub const ROCK: u8 = 9;
}

impl Catalog {
    pub fn stock(settings: &Settings) -> Self {
        let material = |id, name: &str, kind, height, layer, color, style| MapMaterial {
            id,
            name: name.to_owned(),
            sight: Material { kind, height: settings.steps(height), layer },
            blocks_walking: kind != Kind::Brush,
            color: Rgb::hex(color),
            style,
        };
        let materials = vec![
            material(stock::WALL, "Wall", Kind::Solid, 0.0, 1, 0xb9b4ab, Style::Block),
            material(stock::COVER, "Low cover", Kind::Solid, 1.1, 2, 0xc08a4a, Style::Block),
            material(stock::TREE, "Trees", Kind::Solid, 6.0, 3, 0x2f6e45, Style::Tree),
            material(stock::BRUSH, "Brush", Kind::Brush, 0.0, 3, 0xa8bf3c, Style::Bush),
            material(stock::WATER, "Water", Kind::Clear, 0.0, 1, 0x3a86b8, Style::Flat),
            material(stock::WINDOW, "Window", Kind::Clear, 1.2, 1, 0x9fdcec, Style::Block),
            material(stock::DOOR, "Door", Kind::Solid, 0.0, 1, 0xa8502f, Style::Block),
            material(stock::SMOKE, "Smoke", Kind::Brush, 0.0, 4, 0xd5d7dc, Style::Bush),
            material(stock::ROCK, "Rock", Kind::Solid, 3.0, 1, 0x7d7268, Style::Block),
        ];
        let layers = (1..)
            .zip(["Walls", "Cover", "Plants", "Smoke"])
            .map(|(layer, name)| Layer { layer, name: name.to_owned() });
        let teams = Id::ascending(2).into_iter().zip(["Blue", "Red"]).enumerate();
        let teams = teams.map(|(index, (id, name))| Team {
            id,
            name: name.to_owned(),
            color: team_color(index),
            shares_vision_with: vec![],
        });
        let longest = f64::from(fogwright_runtime::limits::MAX_RADIUS_CELLS) * settings.bounds.cell_size;
        // On a large map the stock radii grow, so that a first revealer is more than a speck.
        let reach = (settings.bounds.size().into_iter().fold(0.0, f64::max) / 200.0).round().clamp(1.0, 4.0);
        let round = |radius: f64| Sight::with_radius((radius * reach).min(longest));
        let types = [
            ("Soldier", round(16.0), false),
            ("Ward", round(11.0), true),
            ("Guard", Sight { cone_degrees: 80.0, near_radius: longest.min(1.5), ..round(20.0) }, false),
            ("Tower", Sight { eye_height: 9.0, ..round(26.0) }, true),
            ("Flyer", Sight { eye_height: 12.0, blocked_by: 0, ..round(14.0) }, false),
        ];
        let types = Id::ascending(types.len()).into_iter().zip(types);
        let types = types.map(|(id, (name, sight, detector))| RevealerType {
            id,
            name: name.to_owned(),
            senses: Senses { sight, detector },
        });
        let budgets = vec![NamedBudget { name: "Default".to_owned(), ..NamedBudget::default() }];
        let presets = Presets { looks: looks::built_in()[..1].to_vec(), budgets, ..Presets::default() };
        Self {
            materials,
            layers: layers.collect(),
            teams: teams.collect(),
            types: types.collect(),
            checks: Checks::default(),
            presets,
            reference: None,
            crowd: CrowdSettings::default(),
            heat: HeatSettings::default(),
            tracks: None,
            export: ExportSettings::default(),
            ground_picture: None,
            sources: Vec::new(),
        }
    }

    /// What a new map of the same kind starts with: the lists, and nothing that refers to this map's content.
    pub fn as_template(&self, settings: &Settings) -> Self {
        let Self { materials, layers, teams, types, presets, crowd, heat, .. } = self.clone();
        Self { materials, layers, teams, types, presets, crowd, heat, ..Self::stock(settings) }
    }

    pub fn material(&self, id: u8) -> Option<&MapMaterial> {
        self.materials.iter().find(|material| material.id == id)
    }

    /// As the runtime takes them.
    pub fn sight_materials(&self) -> Vec<(u8, Material)> {
        self.materials.iter().map(|material| (material.id, material.sight)).collect()
    }

    pub fn layer_name(&self, layer: u8) -> String {
        match self.layers.iter().find(|named| named.layer == layer) {
            Some(named) => named.name.clone(),
            None if layer == 0 => "Ground".to_owned(),
            None => format!("Layer {layer}"),
        }
    }

    /// Those that have a name or a material, in order.
    pub fn layers_in_use(&self) -> std::collections::BTreeSet<u8> {
        self.layers
            .iter()
            .map(|named| named.layer)
            .chain(self.materials.iter().map(|material| material.sight.layer))
            .collect()
    }

    pub fn team_index(&self, id: Id) -> usize {
        self.teams.iter().position(|team| team.id == id).unwrap_or(0)
    }

    pub fn team(&self, id: Id) -> &Team {
        &self.teams[self.team_index(id)]
    }

    /// The indices of the teams that see what `team` sees.
    pub fn allies_of<'a>(&'a self, team: &'a Team) -> impl Iterator<Item = usize> + 'a {
        (0..self.teams.len()).filter(|&index| team.shares_vision_with.contains(&self.teams[index].id))
    }

    pub fn revealer_type(&self, id: Option<Id>) -> Option<&RevealerType> {
        self.types.iter().find(|candidate| Some(candidate.id) == id)
    }

    pub fn budget(&self) -> &NamedBudget {
        &self.presets.budgets[self.presets.budget]
    }

    pub fn budget_mut(&mut self) -> &mut NamedBudget {
        &mut self.presets.budgets[self.presets.budget]
    }

    pub fn look(&self) -> &Look {
        &self.presets.looks[self.presets.look]
    }

    pub fn look_mut(&mut self) -> &mut Look {
        &mut self.presets.looks[self.presets.look]
    }

    /// Replaces the look in use. No other look may have its name, so it gets a number if one does.
    pub fn replace_look(&mut self, mut look: Look) {
        let others = self.presets.looks.iter().enumerate().filter(|&(index, _)| index != self.presets.look);
        look.name = unique_name(&look.name, others.map(|(_, look)| look.name.as_str()));
        *self.look_mut() = look;
    }

    /// Adds a look under a name of its own, and uses it.
    pub fn add_look(&mut self, mut look: Look) {
        look.name = unique_name(&look.name, self.presets.looks.iter().map(|look| look.name.as_str()));
        self.presets.look = self.presets.looks.len();
        self.presets.looks.push(look);
    }

    /// The paths of all pictures and sources. In memory they are absolute; files hold them relative to their own folder.
    pub fn picture_paths(&mut self) -> impl Iterator<Item = &mut String> {
        let textures = self.presets.looks.iter_mut().flat_map(looks::picture_paths);
        let sources = self.sources.iter_mut().map(|source| &mut source.path);
        textures.chain(self.reference.iter_mut().map(|reference| &mut reference.path)).chain(sources)
    }
}

impl MapMaterial {
    /// How tall it is drawn, in cells. An unlimited obstacle is drawn at a height that reads well.
    pub fn drawn_height_cells(&self, settings: &Settings) -> f64 {
        let unlimited =
            |world_units: f64, cells: f64| (world_units / settings.bounds.cell_size).clamp(cells, 16.0 * cells);
        match (self.style, self.sight.height) {
            (Style::Flat, _) => 0.0,
            (Style::Block, 0) => unlimited(3.0, 1.5),
            (Style::Tree, 0) => unlimited(5.0, 2.0),
            (Style::Bush, 0) => unlimited(1.1, 0.7),
            (_, steps) => f64::from(steps) * settings.cells_per_step(),
        }
    }
}

impl From<&NamedMaterial> for MapMaterial {
    fn from(material: &NamedMaterial) -> Self {
        let (color, style) = match material.sight {
            Material { kind: Kind::Solid, height: 0, .. } => (0xb9b4ab, Style::Block),
            Material { kind: Kind::Solid, .. } => (0xc08a4a, Style::Block),
            Material { kind: Kind::Brush, .. } => (0xa8bf3c, Style::Bush),
            Material { kind: Kind::Clear, .. } => (0x3a86b8, Style::Flat),
        };
        Self {
            id: material.id,
            name: material.name.clone(),
            sight: material.sight,
            blocks_walking: material.blocks_walking.unwrap_or(material.sight.kind == Kind::Solid),
            color: material.color.unwrap_or(Rgb::hex(color)),
            style: material.style.unwrap_or(style),
        }
    }
}

impl From<&MapMaterial> for NamedMaterial {
    fn from(material: &MapMaterial) -> Self {
        let MapMaterial { id, name, sight, blocks_walking, color, style } = material.clone();
        Self { id, name, sight, blocks_walking: Some(blocks_walking), color: Some(color), style: Some(style) }
    }
}
