//! The `.fog.json` export.

pub mod grid;

use crate::{Bounds, Error, Material, Revealer, Rule, Sight, Terrain};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Export {
    pub bounds: Bounds,
    pub occlusion: Occlusion,
    pub revealers: Vec<PlacedRevealer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Occlusion {
    pub rule: String,
    pub level_height: u16,
    pub height_step: f64,
    pub materials: Vec<NamedMaterial>,
    pub ground: String,
    pub obstacles: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NamedMaterial {
    pub id: u8,
    #[serde(flatten)]
    pub sight: Material,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlacedRevealer {
    pub position: [f64; 3],
    #[serde(flatten)]
    pub sight: Sight,
    #[serde(default)]
    pub facing_degrees: f64,
}

impl Export {
    pub fn from_json(text: &str) -> Result<Self, Error> {
        serde_json::from_str(text).map_err(|cause| Error(cause.to_string()))
    }

    pub fn terrain(&self) -> Result<Terrain, Error> {
        let (occlusion, cells) = (&self.occlusion, self.bounds.rect().area());
        let ground = grid::unpack("ground", &occlusion.ground, 2 * cells)?
            .as_chunks()
            .0
            .iter()
            .map(|&pair| u16::from_le_bytes(pair))
            .collect();
        let materials: Vec<_> = occlusion.materials.iter().map(|material| (material.id, material.sight)).collect();
        let level_height = std::num::NonZeroU16::new(occlusion.level_height).filter(|_| occlusion.rule == "levels");
        let rule = level_height.map_or(Rule::LineOfSight, |level_height| Rule::Levels { level_height });
        Terrain::new(
            self.bounds.columns,
            self.bounds.rows,
            rule,
            &materials,
            ground,
            grid::unpack("obstacles", &occlusion.obstacles, cells)?,
        )
    }

    pub fn revealer(&self, placed: &PlacedRevealer) -> Revealer {
        let cell = self.bounds.cell_at(placed.position[0], placed.position[2]);
        placed.sight.revealer(cell, placed.facing_degrees, self.bounds.cell_size, self.occlusion.height_step)
    }
}
