//! The `.fog.json` export. It has no dictionaries, nested arrays or nulls, so that Unity's `JsonUtility` reads it.

pub mod bits;
mod budgets;
mod driver;
pub mod grid;
pub mod header;
mod level;
mod objects;
mod samples;

pub use budgets::{BackendName, NamedBudget, Softening};
pub use driver::Driver;
pub use level::Level;
pub use objects::*;
pub use samples::Sample;

use crate::look::{Look, Rgb};
use crate::table::Table;
use crate::{Bounds, Budget, Cell, Error, Material, Revealer, Rule, Sight, Terrain, limits, require};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

pub const FORMAT: &str = "fogwright-export";
pub const VERSION: u32 = 1;

/// All that a game needs to show a map's fog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Export {
    pub format: String,
    pub version: u32,
    /// Tells the editor whether the file is up to date with its map.
    #[serde(default)]
    pub fingerprint: String,
    pub bounds: WorldBounds,
    pub occlusion: Occlusion,
    #[serde(default)]
    pub teams: Vec<Team>,
    #[serde(default)]
    pub revealer_types: Vec<RevealerType>,
    #[serde(default)]
    pub revealers: Vec<PlacedRevealer>,
    #[serde(default)]
    pub hiders: Vec<PlacedHider>,
    #[serde(default)]
    pub doors: Vec<Door>,
    #[serde(default)]
    pub areas: Vec<Area>,
    #[serde(default)]
    pub presets: Presets,
    #[serde(default)]
    pub samples: Vec<Sample>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<Table>,
}

/// The mark of a file that holds one part of an export.
#[derive(Deserialize)]
struct Partial {
    only: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WorldBounds {
    #[serde(flatten)]
    pub grid: Bounds,
    /// Derived: the far corner, at the height of the highest ground.
    #[serde(default)]
    pub max: [f64; 3],
    /// Derived: see [`Bounds::world_to_uv`].
    #[serde(default)]
    pub world_to_uv: [f64; 16],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum RuleName {
    LineOfSight,
    Levels,
}

/// How heights are counted, and which rule reads them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Heights {
    pub rule: RuleName,
    /// In steps. Only the `levels` rule uses it.
    #[serde(default)]
    pub level_height: u16,
    /// World units a step.
    pub height_step: f64,
}

impl Heights {
    pub fn validate(&self) -> Result<(), Error> {
        require!(
            (1e-9..=1e6).contains(&self.height_step),
            "height_step must be from 1e-9 to 1e6, not {}",
            self.height_step
        );
        require!(
            self.rule != RuleName::Levels || self.level_height >= 1,
            "the levels rule needs a level_height of 1 or more"
        );
        Ok(())
    }

    pub fn rule(&self) -> Rule {
        match self.rule {
            RuleName::LineOfSight => Rule::LineOfSight,
            RuleName::Levels => {
                Rule::Levels { level_height: NonZeroU16::new(self.level_height).unwrap_or(NonZeroU16::MIN) }
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Occlusion {
    #[serde(flatten)]
    pub heights: Heights,
    #[serde(default)]
    pub materials: Vec<NamedMaterial>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    /// See [`grid`]. Little-endian `u16`.
    pub ground: String,
    /// See [`grid`]. Doors are not in it.
    pub obstacles: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NamedMaterial {
    pub id: u8,
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub sight: Material,
    /// The editor writes these three. Where they are missing, it derives them from the kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocks_walking: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Rgb>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<Style>,
}

/// The shape that the editor draws for a material. Sight ignores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    Block,
    Tree,
    Bush,
    Flat,
}

/// The name of one bit of `blocked_by`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Layer {
    pub layer: u8,
    pub name: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Presets {
    /// The index of the look in use.
    pub look: usize,
    pub looks: Vec<Look>,
    /// The index of the budget in use.
    pub budget: usize,
    pub budgets: Vec<NamedBudget>,
}

impl Presets {
    pub fn validate(&self) -> Result<(), Error> {
        for (what, chosen, count) in
            [("look", self.look, self.looks.len()), ("budget", self.budget, self.budgets.len())]
        {
            require!(chosen < count.max(1), "presets.{what} is {chosen}, but there are only {count} {what}s");
        }
        self.budgets.iter().try_for_each(NamedBudget::validate)
    }

    /// The preset of [`Self::chosen_budget`].
    pub fn chosen_named_budget(&self) -> NamedBudget {
        self.budgets.get(self.budget).cloned().unwrap_or_default()
    }

    /// The budget in use; exact fog if there is none.
    pub fn chosen_budget(&self) -> Budget {
        self.budgets.get(self.budget).map(|named| named.budget).unwrap_or_default()
    }
}

impl Export {
    /// Reads and checks everything but the grids, which [`Export::terrain`] inflates.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let mut export: Self = header::read(text, FORMAT, VERSION).map_err(|cause| {
            let partial = header::read::<Partial>(text, FORMAT, VERSION);
            partial.map_or(cause, |part| Error(format!("it holds only the {} of an export", part.only)))
        })?;
        export.bounds.grid.validate()?;
        export.occlusion.heights.validate()?;
        export.presets.validate()?;
        limits::check_count("materials", export.occlusion.materials.len(), limits::MAX_MATERIALS)?;
        for named in &export.revealer_types {
            let in_context = |cause| Error(format!("revealer type {:?}: {cause}", named.name));
            named.sight.validate(export.bounds.grid.cell_size).map_err(in_context)?;
        }
        limits::check_count("revealers", export.revealers.len(), limits::MAX_REVEALERS)?;
        for (index, revealer) in export.revealers.iter().enumerate() {
            let in_context = |cause| Error(format!("revealer {} {:?}: {cause}", index + 1, revealer.placement.name));
            revealer.sight.validate(export.bounds.grid.cell_size).map_err(in_context)?;
        }
        let map = export.bounds.grid.rect();
        let doors = export.doors.iter().map(|door| ("door", &door.placement, &door.cells));
        let areas = export.areas.iter().map(|area| ("area", &area.placement, &area.cells));
        for (what, placement, cells) in doors.chain(areas) {
            cells.validate(map).map_err(|cause| Error(format!("{what} {:?}: {cause}", placement.name)))?;
        }
        for (index, table) in export.tables.iter().enumerate() {
            table.validate(map).map_err(|cause| Error(format!("table {index}: {cause}")))?;
        }
        export.add_missing_teams()?;
        Ok(export)
    }

    /// A file need not list its teams: each name that it uses is one.
    fn add_missing_teams(&mut self) -> Result<(), Error> {
        let revealers = self.revealers.iter().map(|revealer| &revealer.placement);
        let others =
            self.hiders.iter().map(|hider| &hider.placement).chain(self.areas.iter().map(|area| &area.placement));
        let allies: Vec<String> = self.teams.iter().flat_map(|team| team.shares_vision_with.clone()).collect();
        let used = revealers.chain(others).map(|placement| &placement.team).chain(&allies);
        let new_team = |name: &str, index: usize| Team {
            name: name.to_owned(),
            color: team_color(index),
            shares_vision_with: Vec::new(),
        };
        for name in used.filter(|name| !name.is_empty()) {
            if self.teams.iter().all(|team| team.name != *name) {
                self.teams.push(new_team(name, self.teams.len()));
            }
            limits::check_count("teams", self.teams.len(), limits::MAX_TEAMS)?;
        }
        if self.teams.is_empty() {
            self.teams.push(new_team("Blue", 0));
        }
        limits::check_count("teams", self.teams.len(), limits::MAX_TEAMS)
    }

    /// The place of a team among the teams. No name means the first.
    pub fn team_index(&self, name: &str) -> usize {
        self.teams.iter().position(|team| team.name == name).unwrap_or(0)
    }

    /// The static grids, without doors.
    pub fn terrain(&self) -> Result<Terrain, Error> {
        let (occlusion, bounds) = (&self.occlusion, self.bounds.grid);
        let ground = grid::unpack("ground", &occlusion.ground, 2 * bounds.rect().area())?;
        let ground = ground.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        let obstacles = grid::unpack("obstacles", &occlusion.obstacles, bounds.rect().area())?;
        let materials: Vec<_> = occlusion.materials.iter().map(|material| (material.id, material.sight)).collect();
        Terrain::new(bounds.columns, bounds.rows, occlusion.heights.rule(), &materials, ground, obstacles)
    }

    pub fn cell_of(&self, placement: &Placement) -> Cell {
        self.bounds.grid.cell_at(placement.position[0], placement.position[2])
    }

    pub fn revealer(&self, placed: &PlacedRevealer) -> Revealer {
        let Placement { position: [x, _, z], facing_degrees, .. } = placed.placement;
        self.revealer_at(&placed.sight, x, z, facing_degrees)
    }

    /// The integers for a revealer at a world position. `facing_degrees` is clockwise from north.
    pub fn revealer_at(&self, sight: &Sight, x: f64, z: f64, facing_degrees: f64) -> Revealer {
        let bounds = &self.bounds.grid;
        sight.revealer(bounds.cell_at(x, z), facing_degrees, bounds.cell_size, self.occlusion.heights.height_step)
    }

    pub fn revealer_type(&self, name: &str) -> Option<&RevealerType> {
        self.revealer_types.iter().find(|named| named.name == name)
    }
}

/// A colour for the team at this place in the list.
pub fn team_color(index: usize) -> Rgb {
    Rgb::hex([0x3d9bff, 0xff5247, 0xffc93c, 0x3fd68c, 0xc07bff, 0xff8f3d, 0x3fdde0, 0xff7ac2][index % 8])
}
