//! The sight rule's coarser fog: grids in which no wall vanishes, and where a revealer stands on them.

use crate::{Cell, CellRect, Error, Kind, Material, Revealer, Terrain};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// How many fog cells a revealer may be moved to get out of one that became solid.
pub const SIDESTEP_CELLS: i32 = 4;

/// The material that takes a cell which several claim: solid, then brush, then clear; the tallest; the lowest id.
pub fn strongest(materials: &[Material; 256], ids: impl IntoIterator<Item = u8>) -> u8 {
    let strength = |&id: &u8| {
        let Material { kind, height, .. } = materials[usize::from(id)];
        (kind == Kind::Solid, kind == Kind::Brush, height == 0, height, Reverse(id))
    };
    ids.into_iter().filter(|&id| id != 0).max_by_key(strength).unwrap_or(0)
}

/// Whether `id` is one of the terrain's materials, all of which have a layer.
pub fn is_defined(terrain: &Terrain, id: u8) -> bool {
    terrain.materials()[usize::from(id)].layer != 0
}

pub fn coarsen(full: &Terrain, scale: i32) -> Result<Terrain, Error> {
    let rect = full.rect().in_blocks(scale);
    let (ground, obstacles) = coarsen_cells(full, scale, rect);
    let defined = (1..=u8::MAX).filter(|&id| is_defined(full, id));
    let materials: Vec<_> = defined.map(|id| (id, full.materials()[usize::from(id)])).collect();
    Terrain::new(rect.columns() as u32, rect.rows() as u32, full.rule(), &materials, ground, obstacles)
}

/// The ground and obstacles of some fog cells, row-major.
pub fn coarsen_cells(full: &Terrain, scale: i32, fog_cells: CellRect) -> (Vec<u16>, Vec<u8>) {
    let coarsen_cell = |fog_cell| {
        let block = CellRect::of_block(fog_cell, scale).intersect(full.rect());
        let rows = (block.min.y..block.max.y).map(|y| {
            let start = full.rect().index_of(Cell::new(block.min.x, y));
            start..start + block.columns()
        });
        let ground = rows.clone().flat_map(|row| &full.ground()[row]).fold(0, |top, &height| height.max(top));
        (ground, strongest(full.materials(), rows.flat_map(|row| &full.obstacles()[row]).copied()))
    };
    fog_cells.cells().map(coarsen_cell).unzip()
}

/// The revealer as it stands on the coarse grid.
pub fn place(full: &Terrain, coarse: &Terrain, scale: i32, revealer: &Revealer) -> Revealer {
    if !full.rect().contains(revealer.cell) {
        // The padding is on the coarse grid, but off the map.
        return Revealer { cell: Cell::new(-1, -1), ..*revealer };
    }
    let area = (scale * scale) as u32;
    let home = Revealer {
        cell: fog_cell(revealer.cell, scale),
        radius_squared: revealer.range_squared() / area,
        near_squared: revealer.near_squared / area,
        ..*revealer
    };
    if !is_solid_to(revealer, coarse, home.cell) || is_solid_to(revealer, full, revealer.cell) {
        return home;
    }
    match nearest_open(full, coarse, scale, revealer) {
        Some(cell) => Revealer { cell, ..home },
        None if (1..=revealer.eye).contains(&coarse.material_at(home.cell).height) => home,
        // From inside the wall it would see both sides of it.
        None => Revealer { radius_squared: 0, ..home },
    }
}

pub fn is_solid_to(revealer: &Revealer, terrain: &Terrain, cell: Cell) -> bool {
    let material = terrain.material_at(cell);
    material.kind == Kind::Solid && revealer.is_blocked_by(material.layer)
}

fn fog_cell(cell: Cell, scale: i32) -> Cell {
    Cell::new(cell.x / scale, cell.y / scale)
}

/// The first open fog cell that a walk on the full grid reaches. It takes no diagonal step, which could cross a wall.
fn nearest_open(full: &Terrain, coarse: &Terrain, scale: i32, revealer: &Revealer) -> Option<Cell> {
    let home = CellRect::of_block(fog_cell(revealer.cell, scale), scale);
    let range = home.expand(SIDESTEP_CELLS * scale).intersect(full.rect());
    let mut reached = vec![false; range.area()];
    let mut frontier = VecDeque::from([revealer.cell]);
    while let Some(from) = frontier.pop_front() {
        for cell in [[0, -1], [-1, 0], [1, 0], [0, 1]].map(|step| from + step.into()) {
            let is_new = range.contains(cell) && !std::mem::replace(&mut reached[range.index_of(cell)], true);
            if is_new && !is_solid_to(revealer, full, cell) {
                if !is_solid_to(revealer, coarse, fog_cell(cell, scale)) {
                    return Some(fog_cell(cell, scale));
                }
                frontier.push_back(cell);
            }
        }
    }
    None
}
