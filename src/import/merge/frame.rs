//! Where a level lies on a map.

use crate::import::Fit;
use crate::import::draft::cells_covering;
use crate::map::{Map, Placement, corner_of, round_to};
use anyhow::{Result, ensure};
use fogwright_runtime::CellRect;
use glam::DVec2;

/// From a level's grid to a map's: `offset + point * scale`.
#[derive(Clone, Copy)]
pub struct Frame {
    pub offset: DVec2,
    pub scale: DVec2,
}

impl Frame {
    pub fn of(placement: Placement, level: &Map) -> Self {
        let rect = level.settings.rect();
        match placement {
            Placement::Scaled { origin, cells_per_unit } => Self {
                offset: origin,
                scale: DVec2::splat(round_to(cells_per_unit * level.settings.bounds.cell_size, 1e12)),
            },
            Placement::Stretched { corner, size } => {
                let scale = size / corner_of(rect.max - rect.min);
                Self { offset: corner - corner_of(rect.min) * scale, scale }
            }
        }
    }

    pub fn point(self, point: DVec2) -> DVec2 {
        (self.offset + point * self.scale).map(|value| round_to(value, 1e9))
    }

    pub fn cells(self, level: &Map) -> Result<CellRect> {
        ensure!(self.scale.min_element() > 0.0, "its place on the map has no size");
        let rect = level.settings.rect();
        cells_covering(self.point(corner_of(rect.min)), self.point(corner_of(rect.max)))
    }
}

pub fn placement_for(fit: Fit, level: &Map, map: &Map) -> Placement {
    let (own, rect) = (&level.settings, map.settings.rect());
    let (corner, cells_per_unit) = (corner_of(rect.min), 1.0 / map.settings.bounds.cell_size);
    let meeting = |on_map: DVec2, on_level: DVec2| Placement::Scaled {
        origin: on_map - on_level * own.bounds.cell_size * cells_per_unit,
        cells_per_unit,
    };
    match fit {
        Fit::Stretch => Placement::Stretched { corner, size: corner_of(rect.max) - corner },
        Fit::Corner => meeting(corner, corner_of(own.corner)),
        Fit::World => meeting(map.settings.grid_from_world(DVec2::ZERO), own.grid_from_world(DVec2::ZERO)),
    }
}
