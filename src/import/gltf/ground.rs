//! Which of a scene's surfaces are the ground: not the roofs over it, nor the tops of walls and crates on it.

use super::raster::{Faces, Role};
use super::{HEADROOM, KERB};
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect};
use std::collections::VecDeque;

/// A raised surface of this many square units is a storey, and no thing that stands on one.
const STOREY_AREA: f64 = 400.0;
/// A raised surface that is narrower than this is the top of a wall.
const NARROWEST_GROUND: f64 = 1.2;

/// The world heights at a cell's centre.
#[derive(Clone, Copy)]
pub struct Column {
    pub ground: f32,
    /// Above `ground` where something stands on it.
    pub top: f32,
    /// Where what hangs overhead starts.
    pub ceiling: f32,
    /// The lowest surface; not a number where there is none.
    floor: f32,
    /// Whether `top` is a surface that was named as ground.
    is_named: bool,
}

/// A surface over a cell's centre.
struct Hit {
    cell: u32,
    height: f32,
    is_underside: bool,
    is_named: bool,
}

/// `step` is the highest that a walker takes, and `lowest` the scene's lowest point.
pub fn columns(faces: &Faces, cut: Option<f32>, step: f32, lowest: f32, progress: &Progress) -> Result<Vec<Column>> {
    let mut columns = faces.by_band(progress, [0.2, 0.6], |band, faces| {
        let mut hits = Vec::new();
        for face in faces.filter(|face| !matches!(face.role, Role::Obstacle(_))) {
            let (is_underside, is_named) = (face.is_underside, face.role == Role::Ground);
            face.covered_cells(band, |cell, height| {
                hits.push(Hit { cell: band.index_of(cell) as u32, height, is_underside, is_named })
            });
        }
        hits.sort_unstable_by(|one, other| {
            one.cell
                .cmp(&other.cell)
                .then(one.height.total_cmp(&other.height))
                .then(one.is_underside.cmp(&other.is_underside))
        });
        let mut columns = vec![climb(&[], cut); band.area()];
        hits.chunk_by(|one, other| one.cell == other.cell)
            .for_each(|own| columns[own[0].cell as usize] = climb(own, cut));
        columns
    })?;
    lower_the_tops_of_things(&mut columns, faces, step, lowest);
    progress.report(0.65)?;
    fill_gaps(&mut columns, faces.rect, lowest);
    Ok(columns)
}

/// Goes up through one cell's surfaces, from the floor to the last that nothing is walked under.
fn climb(hits: &[Hit], cut: Option<f32>) -> Column {
    let is_below_cut = |hit: &Hit| cut.is_none_or(|cut| hit.height <= cut);
    let first = hits.iter().position(|hit| !hit.is_underside).or_else(|| hits.iter().position(|hit| hit.is_named));
    let Some(first) = first.filter(|&first| is_below_cut(&hits[first]) || hits[first].is_named) else {
        return Column { ground: f32::NAN, top: f32::NAN, ceiling: f32::INFINITY, floor: f32::NAN, is_named: false };
    };
    let (floor, is_named) = (hits[first].height, hits[first].is_named);
    let mut column = Column { ground: floor, top: floor, ceiling: f32::INFINITY, floor, is_named };
    // How many bodies the climb is inside of.
    let mut depth = 0u32;
    for hit in &hits[first + 1..] {
        let has_air_under = hit.is_underside && !hit.is_named && hit.height >= column.top + HEADROOM;
        let rests_on_top = hit.is_underside && hit.height <= column.top + KERB;
        if depth == 0 && !rests_on_top && if cut.is_some() { !is_below_cut(hit) } else { has_air_under } {
            column.ceiling = hit.height - 0.01;
            break;
        }
        if hit.is_underside {
            depth += 1;
            continue;
        }
        depth = depth.saturating_sub(1);
        column.is_named = hit.is_named || (column.is_named && hit.height <= column.top + 0.01);
        (column.ground, column.top) = (hit.height, hit.height);
        if hit.is_named {
            column.floor = hit.height;
        }
    }
    column
}

fn neighbours(cell: Cell, rect: CellRect) -> impl Iterator<Item = Cell> {
    [(1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .map(move |(x, y)| cell + Cell::new(x, y))
        .filter(move |&near| rect.contains(near))
}

/// Splits the surfaces into those that can be walked across. One that is raised, and small or narrow, is a thing's top.
fn lower_the_tops_of_things(columns: &mut [Column], faces: &Faces, step: f32, lowest: f32) {
    let (rect, mut is_seen) = (faces.rect, vec![false; columns.len()]);
    let covered = columns.iter().filter(|column| !column.top.is_nan()).count();
    let mut region = Vec::new();
    for start in rect.cells() {
        if columns[rect.index_of(start)].top.is_nan() || std::mem::replace(&mut is_seen[rect.index_of(start)], true) {
            continue;
        }
        region.clear();
        region.push(start);
        let (mut next, mut drops, mut rises, mut on_floor, mut named) = (0, 0, 0, 0, 0);
        while let Some(&cell) = region.get(next) {
            next += 1;
            let column = columns[rect.index_of(cell)];
            on_floor += usize::from(column.top > column.floor + KERB);
            named += usize::from(column.is_named);
            for near in neighbours(cell, rect) {
                let beside = columns[rect.index_of(near)].top;
                let climb = if beside.is_nan() { lowest } else { beside } - column.top;
                drops += usize::from(climb < -step);
                rises += usize::from(climb > step);
                if !beside.is_nan()
                    && climb.abs() <= step
                    && !std::mem::replace(&mut is_seen[rect.index_of(near)], true)
                {
                    region.push(near);
                }
            }
        }
        let area = region.len() as f64 * faces.cell_size.powi(2);
        let is_narrow = 2.0 * area < NARROWEST_GROUND * (drops + rises) as f64 * faces.cell_size;
        let is_small = area < STOREY_AREA && 4 * region.len() < covered;
        let stands_on_floor = 10 * on_floor > 9 * region.len();
        if named == 0 && if stands_on_floor { is_narrow || is_small } else { is_narrow && drops > 2 * rises } {
            for &cell in &region {
                let column = &mut columns[rect.index_of(cell)];
                column.ground = if column.top > column.floor + KERB { column.floor } else { f32::NAN };
            }
        }
    }
}

/// A cell without ground takes that of the nearest that has some.
fn fill_gaps(columns: &mut [Column], rect: CellRect, lowest: f32) {
    let has_ground = |cell: Cell| !columns[rect.index_of(cell)].ground.is_nan();
    let mut shore: VecDeque<Cell> =
        rect.cells().filter(|&cell| has_ground(cell) && !neighbours(cell, rect).all(has_ground)).collect();
    while let Some(cell) = shore.pop_front() {
        for near in neighbours(cell, rect) {
            if columns[rect.index_of(near)].ground.is_nan() {
                columns[rect.index_of(near)].ground = columns[rect.index_of(cell)].ground;
                shore.push_back(near);
            }
        }
    }
    columns.iter_mut().filter(|column| column.ground.is_nan()).for_each(|column| column.ground = lowest);
}
