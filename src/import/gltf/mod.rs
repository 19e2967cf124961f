//! 3D levels, seen from above: first the ground is found, and then what stands on it.

mod ground;
mod raster;
mod scene;

use super::draft::{Draft, Format, cells_covering};
use super::parts::{Becomes, Hint, Part, hint_of};
use super::shapes::bounds_of;
use super::{Kind, Options};
use crate::map::{Grid, Map, round_to, stock};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::{Axes, Cell, CellRect};
use glam::{DVec2, Vec3Swizzles};
use raster::{Faces, Role};
use rayon::prelude::*;
use scene::Body;
use std::collections::HashMap;
use std::path::Path;

/// What has this much air under it is walked under, unless the user gives a cut height.
const HEADROOM: f32 = 1.95;
/// What is no higher than this is stepped onto.
const KERB: f32 = 0.3;

struct Gltf(Vec<Body>);

pub(super) fn read(path: &Path, progress: &Progress) -> Result<Box<dyn Format>> {
    Ok(Box::new(Gltf(scene::read(path, progress)?)))
}

impl Body {
    /// Its names without the numbers of copies, so that `Wall.001` and `Wall (2)` are one part.
    fn part_name(&self) -> String {
        let stem = |name: &str| {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._-()".contains(letter));
            if stem.is_empty() { name } else { stem }.to_owned()
        };
        let path: Vec<String> = self.names.iter().map(|name| stem(name)).collect();
        [path.join("/"), stem(&self.mesh_name)]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| "Unnamed".to_owned())
    }

    /// By its own name, its mesh's, or its nearest ancestor's that says anything. The first `shared` are ancestors
    /// of everything, whose names ("Forest level") say nothing of any one thing.
    fn suggestion(&self, shared: usize) -> Becomes {
        let mut ancestors = self.names.iter().skip(shared).rev().map(|name| &**name);
        let own = ancestors.next().into_iter().chain([self.mesh_name.as_str()]).find_map(hint_of);
        // Props are often children of the terrain that they stand on.
        match own.or_else(|| ancestors.filter_map(hint_of).find(|&hint| hint != Hint::Floor)) {
            Some(Hint::Overhead) => Becomes::Nothing,
            Some(Hint::Floor) => Becomes::Ground,
            // A collision mesh is as likely the floor's as a wall's.
            Some(Hint::Material("Wall")) if !self.names.iter().any(|name| name.to_lowercase().contains("wall")) => {
                Becomes::Auto
            }
            Some(Hint::Material(material)) => Becomes::material(material),
            Some(Hint::Passable) | None => Becomes::Auto,
        }
    }
}

impl Gltf {
    /// The bodies that are not dropped, with what each becomes.
    fn kept(&self, draft: &mut Draft) -> Vec<(&Body, Becomes)> {
        let mut bodies: Vec<&Body> = self.0.iter().collect();
        for text in &draft.options.skip {
            let (count, lower) = (bodies.len(), text.to_lowercase());
            let matches = |body: &Body| {
                body.names
                    .iter()
                    .map(|name| &**name)
                    .chain([&*body.mesh_name])
                    .any(|name| name.to_lowercase().contains(&lower))
            };
            bodies.retain(|body| !matches(body));
            if bodies.len() == count {
                draft.warn(format!("no node has {text:?} in its name"));
            }
        }
        let first = &self.0[0].names;
        let in_common = |body: &Body| {
            body.names.iter().rev().skip(1).rev().zip(first).take_while(|(own, first)| own == first).count()
        };
        let shared = self.0.iter().map(in_common).min().unwrap_or(0);
        let (mut parts, mut index_of) = (Vec::new(), HashMap::new());
        let mut part_of = |body: &Body| {
            let index = *index_of.entry(body.part_name()).or_insert_with_key(|name| {
                parts.push(Part::new(name, 0, "triangle", body.suggestion(shared)));
                parts.len() - 1
            });
            parts[index].count += body.triangles.len();
            index
        };
        let indices: Vec<usize> = bodies.iter().map(|body| part_of(body)).collect();
        let decided = draft.decide(parts);
        let decided = bodies.into_iter().zip(indices).map(|(body, index)| (body, decided[index].clone()));
        decided.filter(|(_, becomes)| *becomes != Becomes::Nothing).collect()
    }
}

impl Format for Gltf {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Gltf
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let (options, bodies) = (draft.options, self.kept(draft));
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
        let standing = standing(&faces, &columns, cut, &map, draft.progress)?;

        let ground: Vec<u16> = columns.par_iter().map(|column| settings.ground_for(column.ground.into())).collect();
        map.settings.base_ground = ground.iter().copied().min().unwrap_or(0);
        map.ground = Grid::from_values(rect, &ground, map.settings.base_ground);
        let mut variants = HashMap::new();
        let mut id_of = |&(id, height): &(u8, f32)| match (id, height_class(height)) {
            (0, _) => Ok(0),
            key if variants.contains_key(&key) => Ok(variants[&key]),
            key => map.variant_of(id, f64::from(key.1) / 100.0).inspect(|&variant| _ = variants.insert(key, variant)),
        };
        let ids: Vec<u8> = standing.iter().map(&mut id_of).collect::<Result<_>>()?;
        map.set_obstacles(&ids);
        Ok(map)
    }
}

/// What stands in a cell, so far.
#[derive(Clone, Copy)]
struct Stack {
    top: f32,
    solid: u8,
    /// Water or brush, which any solid outweighs.
    other: u8,
}

/// Each cell's material, and its height above the ground.
fn standing(
    faces: &Faces,
    columns: &[ground::Column],
    cut: Option<f32>,
    map: &Map,
    progress: &Progress,
) -> Result<Vec<(u8, f32)>> {
    let rect = faces.rect;
    let is_solid: Vec<bool> = (0..=u8::MAX)
        .map(|id| {
            map.catalog.material(id).is_some_and(|material| material.sight.kind == fogwright_runtime::Kind::Solid)
        })
        .collect();
    let highest_around = |cell: Cell| {
        CellRect::of_cell(cell)
            .expand(1)
            .intersect(rect)
            .cells()
            .map(|near| columns[rect.index_of(near)].ground)
            .fold(f32::MIN, f32::max)
    };
    faces.by_band(progress, [0.7, 1.0], |band, faces| {
        let columns = &columns[rect.index_of(band.min)..][..band.area()];
        let limit = |column: &ground::Column| cut.unwrap_or(column.ground + HEADROOM);
        let first = |column: &ground::Column| match column.top > column.ground {
            true => Stack { top: column.top, solid: stock::WALL, other: 0 },
            false => Stack { top: f32::MIN, solid: 0, other: 0 },
        };
        let mut stacks: Vec<Stack> = columns.iter().map(first).collect();
        for face in faces.filter(|face| face.role != Role::Ground && (face.role != Role::Auto || face.is_steep)) {
            face.touched_cells(band, rect, |cell, bottom, top| {
                let (column, stack) = (&columns[band.index_of(cell)], &mut stacks[band.index_of(cell)]);
                let (id, clears) = match face.role {
                    Role::Obstacle(id) if !is_solid[usize::from(id)] => {
                        if top >= column.ground - 0.01 && (bottom < limit(column) || !face.is_steep) {
                            stack.other = id;
                        }
                        return;
                    }
                    // Inside a thick wall, only its underside shows that it reaches the ground.
                    Role::Obstacle(id) => (id, face.is_underside || top > column.ground + 0.05),
                    // The side of a cliff or a platform is the ground's own.
                    _ => (stock::WALL, top > column.ground + KERB && top > highest_around(cell) + KERB),
                };
                if clears && bottom < column.ceiling {
                    if bottom < limit(column) && (stack.solid == 0 || face.role != Role::Auto) {
                        stack.solid = id;
                    }
                    stack.top = stack.top.max(top);
                }
            });
        }
        let result = |(stack, column): (Stack, &ground::Column)| match stack.top - column.ground {
            height if stack.solid != 0 && height > 0.05 => (stack.solid, height),
            _ => (stack.other, 0.0),
        };
        stacks.into_iter().zip(columns).map(result).collect()
    })
}

/// In hundredths, rounded up: finely around eye height, and coarsely far above it, since materials are few.
fn height_class(height: f32) -> u32 {
    let hundredths = (height * 100.0 - 0.5).max(0.0) as u32;
    let step = [(200, 10), (400, 25), (1000, 50), (2000, 200)].into_iter().find(|&(below, _)| hundredths < below);
    step.map_or(hundredths.div_ceil(1000).next_power_of_two() * 1000, |(_, step)| hundredths.next_multiple_of(step))
}

impl Map {
    /// A new material like `id`, but of this height; or `id` itself for a height of 0.
    fn variant_of(&mut self, id: u8, height: f64) -> Result<u8> {
        let Some(mut variant) = self.catalog.material(id).filter(|_| height > 0.0).cloned() else { return Ok(id) };
        (variant.name, variant.sight.height) =
            (format!("{} {height}", variant.name), self.settings.steps(height).max(1));
        if let Some(cover) = self.catalog.material(stock::COVER).filter(|_| id == stock::WALL && height < 1.5) {
            (variant.color, variant.sight.layer) = (cover.color, cover.sight.layer);
        }
        self.add_material(variant)
    }
}
