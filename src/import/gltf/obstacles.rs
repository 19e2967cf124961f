//! What stands on a scene's ground, and how high.

use super::ground::Column;
use super::raster::{Faces, Role};
use super::{HEADROOM, KERB};
use crate::map::{Map, stock};
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect};
use std::collections::HashMap;

/// What stands in a cell, so far.
#[derive(Clone, Copy)]
struct Stack {
    top: f32,
    solid: u8,
    /// Water or brush, which any solid outweighs.
    other: u8,
}

/// Each cell's material, and its height above the ground.
pub fn standing(
    faces: &Faces,
    columns: &[Column],
    cut: Option<f32>,
    map: &Map,
    progress: &Progress,
) -> Result<Vec<(u8, f32)>> {
    let rect = faces.rect;
    let is_solid: Vec<bool> = (0..=u8::MAX).map(|id| map.is_solid(id)).collect();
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
        let limit = |column: &Column| cut.unwrap_or(column.ground + HEADROOM);
        let first = |column: &Column| match column.top > column.ground {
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
        let result = |(stack, column): (Stack, &Column)| match stack.top - column.ground {
            height if stack.solid != 0 && height > 0.05 => (stack.solid, height),
            _ => (stack.other, 0.0),
        };
        stacks.into_iter().zip(columns).map(result).collect()
    })
}

/// A material for each height that the `standing` have.
pub fn material_ids(standing: &[(u8, f32)], map: &mut Map) -> Result<Vec<u8>> {
    let mut variants = HashMap::new();
    let mut id_of = |&(id, height): &(u8, f32)| match (id, height_class(height)) {
        (0, _) => Ok(0),
        key if variants.contains_key(&key) => Ok(variants[&key]),
        key => map.variant_of(id, f64::from(key.1) / 100.0).inspect(|&variant| _ = variants.insert(key, variant)),
    };
    standing.iter().map(&mut id_of).collect()
}

/// In hundredths, rounded up: finely around eye height, and coarsely far above it, since materials are few.
fn height_class(height: f32) -> u32 {
    let hundredths = (height * 100.0 - 0.5).clamp(0.0, 1e9) as u32;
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
