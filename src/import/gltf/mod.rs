//! 3D levels, seen from above: first the ground is found, and then what stands on it.

mod file;
mod ground;
mod names;
mod obstacles;
mod raster;
mod scene;

use super::draft::{Draft, Format, cells_covering};
use super::parts::Becomes;
use super::shapes::bounds_of;
use super::{Kind, Options};
use crate::map::{Grid, Map, round_to};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::Axes;
use glam::{DVec2, Vec3Swizzles};
use raster::{Faces, Role};
use rayon::prelude::*;
use scene::Body;
use std::path::Path;

/// What has this much air under it is walked under, unless the user gives a cut height.
const HEADROOM: f32 = 1.95;
/// What is no higher than this is stepped onto.
const KERB: f32 = 0.3;

struct Gltf(Vec<Body>);

pub(super) fn read(path: &Path, progress: &Progress) -> Result<Box<dyn Format>> {
    Ok(Box::new(Gltf(scene::read(path, progress)?)))
}

impl Format for Gltf {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Gltf
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let (options, bodies) = (draft.options, names::kept(&self.0, draft));
        let corners = || bodies.iter().flat_map(|(body, _)| body.triangles.as_flattened());
        ensure!(corners().next().is_some(), "all of its nodes are left out");
        // Unity's importers and exporters negate x, and its north is +z: together, half a turn.
        let axes = options.axes.unwrap_or(Axes::Godot);
        let turn = if axes == Axes::Unity { -1.0 } else { 1.0 };
        let (min, max) = bounds_of(corners().map(|corner| corner.xz().as_dvec2() * turn));
        let (low, high) = bounds_of(corners().map(|corner| DVec2::splat(corner.y.into())));
        let scale = options.size.map_or(1.0, |size| size / (max.x - min.x).max(1e-6));
        let (min, max, low, high) = (min * scale, max * scale, low.x * scale, high.x * scale);
        let cell_size =
            options.cell_size.unwrap_or(((max - min).max_element() / 1024.0).log2().ceil().exp2().max(0.25));
        // The margin is for the error of 32-bit positions.
        let rect = cells_covering(min / cell_size + 1e-3, max / cell_size - 1e-3)
            .context("choose larger cells (--cell-size)")?;
        let mut settings = draft.world_settings(rect, cell_size, axes)?;
        settings.bounds.min[1] = (low - 20.0).floor();
        settings.heights.height_step *= ((high - low + 60.0) / 131.0).log2().ceil().exp2().max(1.0);
        settings.heights.level_height = settings.steps(4.0).max(1);
        let slope = options.max_slope.unwrap_or(50.0);
        draft.report.used.max_slope = Some(slope);
        settings.highest_step = round_to(f64::from(KERB).max(cell_size * slope.to_radians().tan()), 1e3);
        settings.validate()?;
        let mut map = Map::new(settings);

        let mut faces = Faces::new(rect, cell_size, turn, scale, slope);
        for (body, becomes) in &bodies {
            let role = match becomes {
                Becomes::Ground => Role::Ground,
                Becomes::Material(_) => Role::Obstacle(map.id_for(becomes, None)?),
                _ => Role::Auto,
            };
            faces.add(&body.triangles, role)?;
        }
        draft.progress.report(0.2)?;
        let cut = options.cut_height.map(|height| height as f32);
        let columns = ground::columns(&faces, cut, settings.highest_step as f32, low as f32, draft.progress)?;
        let standing = obstacles::standing(&faces, &columns, cut, &map, draft.progress)?;

        let ground: Vec<u16> = columns.par_iter().map(|column| settings.ground_for(column.ground.into())).collect();
        map.settings.base_ground = ground.iter().copied().min().unwrap_or(0);
        map.ground = Grid::from_values(rect, &ground, map.settings.base_ground);
        let ids = obstacles::material_ids(&standing, &mut map)?;
        map.set_obstacles(&ids);
        Ok(map)
    }
}
