//! Which cells a brush or a shape covers, and how strongly.

use crate::map::{TILE_SIDE, cell_of, cells_around, centre_of, corner_of};
use fogwright_runtime::{Cell, CellRect};
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Brush {
    /// Its width in cells.
    pub size: u32,
    pub square: bool,
    /// The share of its radius over which a dab fades out.
    pub falloff: f64,
}

impl Brush {
    pub const LARGEST: u32 = 1024;

    pub fn radius(self) -> f64 {
        f64::from(self.size) / 2.0
    }

    /// An odd brush sits on a cell's centre and an even one on a corner, so that every dab has the same cells.
    pub fn centre(self, point: DVec2) -> DVec2 {
        if self.size % 2 == 1 { centre_of(cell_of(point)) } else { (point + 0.5).floor() }
    }

    pub fn outline(self, point: DVec2) -> Vec<DVec2> {
        let (centre, radius) = (self.centre(point), DVec2::splat(self.radius()));
        outline(centre - radius, centre + radius, !self.square && self.size > 3)
    }
}

/// A closed rectangle, or the ellipse in it.
pub fn outline(min: DVec2, max: DVec2, round: bool) -> Vec<DVec2> {
    if !round {
        return vec![min, min.with_x(max.x), max, min.with_y(max.y), min];
    }
    (0..=48)
        .map(|step| (min + max + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 48.0) * (max - min)) / 2.0)
        .collect()
}

/// Weights from 0 to 1 over a rectangle, in grid coordinates.
pub struct Stamp {
    pub rect: CellRect,
    weights: Vec<f32>,
}

impl Stamp {
    fn new(rect: CellRect, weight: impl Fn(Cell) -> f32) -> Self {
        let mut weights = Vec::with_capacity(rect.area());
        rect.cells().for_each(|cell| weights.push(weight(cell)));
        Self { rect, weights }
    }

    /// A figure in pieces, so that a long thin one costs its length and not the box around it.
    fn pieces(
        rect: CellRect,
        may_touch: impl Fn(CellRect) -> bool,
        weight: impl Fn(Cell) -> f32,
    ) -> impl Iterator<Item = Self> {
        let blocks = rect.in_blocks(TILE_SIDE).cells().map(move |at| CellRect::of_block(at, TILE_SIDE).intersect(rect));
        blocks.filter(move |&block| may_touch(block)).map(move |block| Self::new(block, &weight))
    }

    pub fn weight(&self, cell: Cell) -> f32 {
        if self.rect.contains(cell) { self.weights[self.rect.index_of(cell)] } else { 0.0 }
    }

    /// One touch of a brush, which may be soft.
    pub fn dab(map: CellRect, point: DVec2, brush: Brush) -> Self {
        let (centre, radius) = (brush.centre(point), brush.radius());
        Self::new(cells_around([centre - radius, centre + radius]).intersect(map), |cell| {
            let offset = centre_of(cell) - centre;
            let distance = if brush.square { offset.abs().max_element() } else { offset.length() };
            let depth = ((radius - distance - 1e-9) / (radius * brush.falloff).max(1e-9)).clamp(0.0, 1.0) as f32;
            depth * depth * (3.0 - 2.0 * depth)
        })
    }

    /// All that a brush sweeps between two points, however far apart they are. It has no falloff.
    pub fn stroke(map: CellRect, from: DVec2, to: DVec2, brush: Brush) -> impl Iterator<Item = Self> {
        let (from, to, radius) = (brush.centre(from), brush.centre(to), brush.radius());
        let along = to - from;
        let at =
            move |offset: DVec2, part: f64| offset - along * if part.is_nan() { 0.0 } else { part.clamp(0.0, 1.0) };
        let distance = move |offset: DVec2| match brush.square {
            // The square is nearest at an end, or where one of its diagonals meets the cell.
            true => [0.0, 1.0, offset.element_sum() / along.element_sum(), (offset.x - offset.y) / (along.x - along.y)]
                .map(|part| at(offset, part).abs().max_element())
                .into_iter()
                .fold(f64::MAX, f64::min),
            false => at(offset, offset.dot(along) / along.length_squared()).length(),
        };
        let may_touch = move |block: CellRect| {
            let (min, max) = (corner_of(block.min), corner_of(block.max));
            distance(min.midpoint(max) - from) <= radius + min.distance(max) / 2.0
        };
        let rect = cells_around([from.min(to) - radius, from.max(to) + radius]).intersect(map);
        Self::pieces(rect, may_touch, move |cell| f32::from(distance(centre_of(cell) - from) < radius - 1e-9))
    }

    /// A rectangle, or the ellipse in it. With `border`, only a closed ring that many cells wide.
    pub fn shape(map: CellRect, rect: CellRect, round: bool, border: Option<u32>) -> impl Iterator<Item = Self> {
        let (centre, half) = ((corner_of(rect.min) + corner_of(rect.max)) / 2.0, corner_of(rect.max - rect.min) / 2.0);
        let inside = move |cell: Cell| {
            rect.contains(cell) && (!round || ((centre_of(cell) - centre) / half).length_squared() <= 1.0)
        };
        let in_border = move |cell: Cell, width: i32| {
            let slanted = (f64::from(width) * std::f64::consts::FRAC_1_SQRT_2) as i32;
            let outward = Cell::new(
                (centre_of(cell).x - centre.x).signum() as i32,
                (centre_of(cell).y - centre.y).signum() as i32,
            );
            [Cell::new(outward.x * width, 0), Cell::new(0, outward.y * width), outward * slanted]
                .into_iter()
                .any(|step| !inside(cell + step))
        };
        let is_hollow = move |block: CellRect, width: u32| {
            let CellRect { min, max } = block.expand(width as i32);
            [min, max, Cell::new(min.x, max.y), Cell::new(max.x, min.y)].into_iter().all(inside)
        };
        let may_touch = move |block| !border.is_some_and(|width| is_hollow(block, width));
        Self::pieces(rect.intersect(map), may_touch, move |cell| {
            f32::from(inside(cell) && border.is_none_or(|width| in_border(cell, width as i32)))
        })
    }

    /// The cells whose centres are inside, by the even-odd rule.
    pub fn polygon(map: CellRect, corners: &[DVec2]) -> Self {
        let mut stamp = Self::new(cells_around(corners.iter().copied()).intersect(map), |_| 0.0);
        let rect = stamp.rect;
        for (y, row) in (rect.min.y..).zip(stamp.weights.chunks_mut(rect.columns().max(1))) {
            let middle = f64::from(y) + 0.5;
            let edges = corners
                .iter()
                .zip(corners.iter().cycle().skip(1))
                .filter(|(from, to)| (from.y <= middle) != (to.y <= middle));
            let mut crossings: Vec<f64> =
                edges.map(|(from, to)| from.x + (to.x - from.x) * (middle - from.y) / (to.y - from.y)).collect();
            crossings.sort_by(f64::total_cmp);
            for span in crossings.as_chunks::<2>().0 {
                let [first, end] =
                    span.map(|x| ((x - 0.5).ceil() - f64::from(rect.min.x)).clamp(0.0, row.len() as f64) as usize);
                row[first..end].fill(1.0);
            }
        }
        stamp
    }

    /// The cells that `seed` reaches along rows and columns, so that a diagonal wall holds it in.
    pub fn flood(map: CellRect, seed: Cell, belongs: impl Fn(Cell) -> bool) -> Self {
        let mut reached = vec![false; map.area()];
        let (mut open, mut rect) = (vec![seed], CellRect::EMPTY);
        while let Some(start) = open.pop() {
            let is_new = |cell: Cell| map.contains(cell) && !reached[map.index_of(cell)] && belongs(cell);
            if !is_new(start) {
                continue;
            }
            let run = |step: i32| {
                (0..)
                    .map(|count| start.x + step * count)
                    .take_while(|&x| is_new(Cell::new(x, start.y)))
                    .last()
                    .unwrap_or(start.x)
            };
            let (west, east) = (run(-1), run(1));
            for y in [start.y - 1, start.y + 1] {
                let starts_run = |x: i32| is_new(Cell::new(x, y)) && (x == west || !is_new(Cell::new(x - 1, y)));
                open.extend((west..=east).filter(|&x| starts_run(x)).map(|x| Cell::new(x, y)));
            }
            reached[map.index_of(Cell::new(west, start.y))..=map.index_of(Cell::new(east, start.y))].fill(true);
            rect = rect.union(CellRect::new(Cell::new(west, start.y), Cell::new(east + 1, start.y + 1)));
        }
        Self::new(rect, |cell| f32::from(reached[map.index_of(cell)]))
    }
}
