//! The sight rule, written plainly: one line per cell. Every other backend is tested against it.

use crate::limits::MAX_RADIUS_CELLS;
use crate::{Backend, Cell, Kind, Mask, Material, Revealer, Rule, Terrain};
use rayon::prelude::*;

#[derive(Debug, Clone, Copy, Default)]
pub struct Reference;

impl Backend for Reference {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        revealers.par_iter().map(|revealer| mask(terrain, revealer)).collect()
    }
}

/// Every cell that the revealer reveals.
pub fn mask(terrain: &Terrain, revealer: &Revealer) -> Mask {
    let window = revealer.window(terrain.rect());
    Mask::of_cells(window, window.cells().filter(|&cell| reveals(terrain, revealer, cell)))
}

/// The point query: whether the revealer reveals one cell.
pub fn reveals(terrain: &Terrain, revealer: &Revealer, cell: Cell) -> bool {
    let map = terrain.rect();
    if !map.contains(revealer.cell) || !map.contains(cell) || !revealer.covers(cell - revealer.cell) {
        return false;
    }
    let viewer = Viewer::new(terrain, revealer);
    viewer.line_is_clear(cell) || viewer.is_lit_wall(cell)
}

/// One line of sight. Its heights are in steps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub eye: i32,
    pub end: i32,
    /// `None` if the line is clear. A wall's face can be revealed although the line to it is stopped.
    pub stop: Option<Stop>,
}

/// A cell that stops a line. There may be more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stop {
    pub cell: Cell,
    pub cause: Cause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The cell's solid or brush.
    Obstacle,
    /// Its ground rises above the line.
    Ground,
    /// Its level is above the revealer's.
    Level,
}

/// The line to a cell, whatever the radius and the cone. `None` if an end is off the map, or past the radius limit.
pub fn line(terrain: &Terrain, revealer: &Revealer, cell: Cell) -> Option<Line> {
    let is_on_map = terrain.rect().contains(revealer.cell) && terrain.rect().contains(cell);
    (is_on_map && (cell - revealer.cell).length_squared() <= MAX_RADIUS_CELLS.pow(2).into()).then(|| {
        let viewer = Viewer::new(terrain, revealer);
        Line { eye: viewer.eye, end: viewer.end_height(cell), stop: viewer.stop(cell) }
    })
}

/// The terrain as it exists for one revealer that is on the map.
struct Viewer<'a> {
    terrain: &'a Terrain,
    revealer: &'a Revealer,
    eye: i32,
    patch: u32,
    /// Ground this high is closed by its level.
    closing_ground: i32,
    ground_counts: bool,
}

/// Where a line passes between two cell centres, `r / n` of the way from `u` to `v`.
struct Crossing {
    u: Cell,
    v: Cell,
    r: i32,
    n: i32,
    /// The line's height there, times `n`.
    line: i32,
}

impl<'a> Viewer<'a> {
    fn new(terrain: &'a Terrain, revealer: &'a Revealer) -> Self {
        let ground = terrain.ground_at(revealer.cell);
        let ground_blocks = revealer.is_blocked_by(0);
        Self {
            terrain,
            revealer,
            eye: i32::from(ground) + i32::from(revealer.eye),
            patch: terrain.patch_at(revealer.cell),
            closing_ground: if ground_blocks { terrain.rule().next_level_above(ground) } else { i32::MAX },
            ground_counts: ground_blocks && terrain.rule() == Rule::LineOfSight,
        }
    }

    fn ground(&self, cell: Cell) -> i32 {
        self.terrain.ground_at(cell).into()
    }

    /// The cell's solid, or its brush if that is of another patch.
    fn obstacle(&self, cell: Cell) -> Option<Material> {
        let material = self.terrain.material_at(cell);
        let hides = match material.kind {
            Kind::Clear => false,
            Kind::Brush => self.terrain.patch_at(cell) != self.patch,
            Kind::Solid => true,
        };
        (hides && self.revealer.is_blocked_by(material.layer)).then_some(material)
    }

    fn holds(&self, cell: Cell, kind: Kind) -> bool {
        self.obstacle(cell).is_some_and(|material| material.kind == kind)
    }

    fn is_stopper(&self, cell: Cell, crossing: &Crossing) -> bool {
        let ground = self.ground(cell);
        let reaches_line = |height: u16| height == 0 || (ground + i32::from(height)) * crossing.n > crossing.line;
        ground >= self.closing_ground || self.obstacle(cell).is_some_and(|material| reaches_line(material.height))
    }

    fn end_height(&self, cell: Cell) -> i32 {
        if self.terrain.rule() != Rule::LineOfSight {
            return self.eye;
        }
        let solid_height = self.obstacle(cell).map_or(0, |material| material.height);
        self.ground(cell) + i32::from(self.revealer.target.max(solid_height))
    }

    fn line_is_clear(&self, end: Cell) -> bool {
        self.stop(end).is_none()
    }

    fn stopper(&self, cell: Cell) -> Stop {
        Stop { cell, cause: if self.ground(cell) >= self.closing_ground { Cause::Level } else { Cause::Obstacle } }
    }

    fn higher_ground(&self, at: &Crossing) -> Stop {
        Stop { cell: if self.ground(at.v) > self.ground(at.u) { at.v } else { at.u }, cause: Cause::Ground }
    }

    fn stop(&self, end: Cell) -> Option<Stop> {
        if self.holds(end, Kind::Brush) || self.ground(end) >= self.closing_ground {
            return Some(self.stopper(end));
        }
        let start = self.revealer.cell;
        let offset = end - start;
        let (x, y) = (Cell::new(offset.x.signum(), 0), Cell::new(0, offset.y.signum()));
        let (dx, dy) = (offset.x.abs(), offset.y.abs());
        let (eye, rise) = (self.eye, self.end_height(end) - self.eye);
        let family = |n: i32, m: i32, along: Cell, across: Cell| {
            (1..n).map(move |k| {
                let (u, r) = (start + along * k + across * (k * m / n), k * m % n);
                Crossing { u, v: if r == 0 { u } else { u + across }, r, n, line: eye * n + rise * k }
            })
        };

        let (mut corner_u, mut corner_v) = (false, false);
        for at in family(dx + dy, dx, y, x - y) {
            let (stops_u, stops_v) = (self.is_stopper(at.u, &at), self.is_stopper(at.v, &at));
            let above_line = |cell| self.ground(cell) * at.n > at.line;
            if self.ground_counts && (stops_u || above_line(at.u)) && (stops_v || above_line(at.v)) {
                let stopper = stops_u.then_some(at.u).or(stops_v.then_some(at.v));
                return Some(stopper.map_or_else(|| self.higher_ground(&at), |cell| self.stopper(cell)));
            }
            let stopped = match (2 * at.r).cmp(&at.n) {
                std::cmp::Ordering::Less => stops_u,
                std::cmp::Ordering::Greater => stops_v,
                std::cmp::Ordering::Equal => {
                    corner_u |= stops_u;
                    corner_v |= stops_v;
                    corner_u && corner_v
                }
            };
            if stopped {
                return Some(self.stopper(if stops_u && 2 * at.r <= at.n { at.u } else { at.v }));
            }
        }
        if !self.ground_counts {
            return None;
        }
        let under_ground = |at: &Crossing| self.ground(at.u) * (at.n - at.r) + self.ground(at.v) * at.r > at.line;
        family(dx, dy, x, y).chain(family(dy, dx, y, x)).find(under_ground).map(|at| self.higher_ground(&at))
    }

    fn is_lit_wall(&self, cell: Cell) -> bool {
        if !self.holds(cell, Kind::Solid) {
            return false;
        }
        let toward = self.revealer.cell - cell;
        let (x, y) = (Cell::new(toward.x.signum(), 0), Cell::new(0, toward.y.signum()));
        let lights =
            |from: Cell| from == self.revealer.cell || (!self.holds(from, Kind::Solid) && self.line_is_clear(from));
        let continues_wall = |step: Cell| self.terrain.obstacle_at(cell + step) == self.terrain.obstacle_at(cell);
        // On an axis one step is zero: it leads to the wall itself, which lights nothing.
        lights(cell + x) || lights(cell + y) || ((continues_wall(x) || continues_wall(y)) && lights(cell + x + y))
    }
}
