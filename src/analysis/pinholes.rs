//! Gaps of one cell in a wall, through which sight really passes.

use super::lookout::viewer_of;
use super::meter::Meter;
use super::problems::List;
use crate::map::checks::ProblemKind;
use crate::map::{Map, Role, Senses};
use anyhow::Result;
use fogwright_runtime::export::Style;
use fogwright_runtime::reference::reveals;
use fogwright_runtime::{Cell, CellRect, Kind, Revealer, Terrain, limits};
use pathfinding::directed::bfs::bfs_reach;
use std::collections::HashSet;

/// A longer way through is a corridor.
const THICKEST_WALL: usize = 3;
/// Anything shorter is a pillar.
const SHORTEST_WALL: usize = 3;
/// How far from the gap sight is tried on each side.
const SIGHT_CELLS: i32 = 3;

/// In cells, as in the tip of a sharp corner.
const LARGEST_DEAD_END: usize = 2;

/// A standing viewer of unlimited range.
pub fn standing_viewer(map: &Map) -> Revealer {
    Revealer { radius_squared: limits::MAX_RADIUS_CELLS.pow(2), ..viewer_of(map, &Senses::default()) }
}

/// By material id: what is built, and too tall to look over. Sight between trees is no mistake.
pub fn walls(map: &Map) -> [bool; 256] {
    let eye = standing_viewer(map).eye;
    std::array::from_fn(|id| {
        map.catalog.material(id as u8).is_some_and(|material| {
            material.sight.kind == Kind::Solid
                && material.style == Style::Block
                && !(1..=eye).contains(&material.sight.height)
        })
    })
}

/// The 8-connected cells around `start` that pass the test. It stops once it has more than `most`.
fn group_of(start: Cell, most: usize, test: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let (mut group, mut next) = (vec![start], 0);
    while next < group.len() && group.len() <= most {
        let found: Vec<Cell> = around(group[next]).filter(|cell| !group.contains(cell) && test(*cell)).collect();
        group.extend(found);
        next += 1;
    }
    group
}

/// `start`, and the cells that it reaches along rows and columns through those that pass the test.
pub fn reached_from(start: Cell, test: impl Fn(Cell) -> bool + Copy) -> impl Iterator<Item = Cell> {
    bfs_reach(start, move |&cell| {
        let neighbours = [[0, -1], [-1, 0], [1, 0], [0, 1]].map(|step| cell + step.into());
        neighbours.into_iter().filter(move |&next| test(next))
    })
}

/// The 3 x 3 cells around one, row by row.
fn around(cell: Cell) -> impl Iterator<Item = Cell> {
    CellRect::of_cell(cell).expand(1).cells()
}

/// Whether the middle of 3 x 3 cells is a neck: it lies between two pieces of wall, which are the set bits.
fn is_neck(pattern: usize) -> bool {
    let walls: Vec<Cell> =
        around(Cell::default()).enumerate().filter(|(bit, _)| pattern >> bit & 1 != 0).map(|(_, cell)| cell).collect();
    let Some(&first) = walls.first().filter(|_| !walls.contains(&Cell::default())) else { return false };
    let one = group_of(first, 8, |cell| walls.contains(&cell));
    let mut others = walls.iter().filter(|cell| !one.contains(cell));
    others.any(|other| one.iter().any(|cell| cell.x * other.x + cell.y * other.y < 0))
}

pub fn find(list: &mut List, terrain: &Terrain, meter: Meter) -> Result<()> {
    let (map, rect, walls) = (list.map, terrain.rect(), walls(list.map));
    let necks: Vec<bool> = (0..512).map(is_neck).collect();
    let is_wall = |cell| rect.contains(cell) && walls[usize::from(terrain.obstacle_at(cell))];
    let is_neck_at =
        |cell| necks[around(cell).enumerate().map(|(bit, cell)| usize::from(is_wall(cell)) << bit).sum::<usize>()];
    let doors = map.objects.values().filter(|object| matches!(object.role, Role::Door { .. }));
    let doorways: HashSet<Cell> = doors.flat_map(|door| door.covered_cells(&map.settings)).collect();
    let is_meant = |cell: &Cell| {
        let material = map.catalog.material(terrain.obstacle_at(*cell));
        doorways.contains(cell)
            || material.is_some_and(|material| material.style == Style::Block || material.sight.kind == Kind::Solid)
    };
    let is_long = |wall: Cell| {
        let piece = CellRect::around(group_of(wall, SHORTEST_WALL.pow(2), is_wall));
        piece.columns().max(piece.rows()) >= SHORTEST_WALL
    };

    for y in 1..rect.max.y - 1 {
        meter.report_row(rect, Cell::new(0, y))?;
        if !list.wants(ProblemKind::Pinhole) {
            break;
        }
        let [north, middle, south] =
            [y - 1, y, y + 1].map(|y| &terrain.obstacles()[rect.index_of(Cell::new(0, y))..][..rect.columns()]);
        let mut pattern = 0;
        for east in 0..rect.columns() {
            let bit = |row: &[u8], place: usize| usize::from(walls[usize::from(row[east])]) << place;
            pattern = (pattern >> 1 & 0b011_011_011) | bit(north, 2) | bit(middle, 5) | bit(south, 8);
            let cell = Cell::new(east as i32 - 1, y);
            if east == 0 || !necks[pattern] {
                continue;
            }
            let gap = group_of(cell, THICKEST_WALL, |cell| rect.contains(cell) && is_neck_at(cell));
            let is_first = gap.iter().all(|other| (other.y, other.x) >= (cell.y, cell.x));
            let sides = || around(cell).filter(|&cell| is_wall(cell));
            if is_first && gap.len() <= THICKEST_WALL && !gap.iter().any(is_meant) && sides().all(is_long) {
                let wall = sides().next().map_or(0, |side| terrain.obstacle_at(side));
                if lets_sight_through(map, terrain, &gap, wall)? {
                    list.add_at(
                        ProblemKind::Pinhole,
                        cell,
                        &format!("Sight passes through a one-cell hole in {}", list.material_name(wall)),
                    );
                }
            }
        }
    }
    Ok(())
}

/// Whether two open cells across the gap see each other now, and would not if it were filled with `wall`.
fn lets_sight_through(map: &Map, terrain: &Terrain, gap: &[Cell], wall: u8) -> Result<bool> {
    let middle = gap[gap.len() / 2];
    let near = CellRect::of_cell(middle).expand(SIGHT_CELLS).intersect(terrain.rect());
    let filled = Terrain::new(
        near.columns() as u32,
        near.rows() as u32,
        terrain.rule(),
        &map.catalog.sight_materials(),
        near.cells().map(|cell| terrain.ground_at(cell)).collect(),
        near.cells().map(|cell| if gap.contains(&cell) { wall } else { terrain.obstacle_at(cell) }).collect(),
    )?;
    let is_open = |cell: Cell| near.contains(cell) && filled.material_at(cell - near.min).kind != Kind::Solid;
    let leads_on = |start: Cell| is_open(start) && reached_from(start, is_open).nth(LARGEST_DEAD_END).is_some();
    let viewer = standing_viewer(map);
    Ok(near.cells().any(|from| {
        let to = middle * 2 - from;
        leads_on(from)
            && leads_on(to)
            && reveals(terrain, &Revealer { cell: from, ..viewer }, to)
            && !reveals(&filled, &Revealer { cell: from - near.min, ..viewer }, to - near.min)
    }))
}
