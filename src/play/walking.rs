//! Where units can walk, and a unit under the user's control.

use super::{Pose, TICKS_PER_SECOND};
use crate::map::{Map, centre_of, facing_of};
use fogwright_runtime::{Cell, CellRect, Terrain};
use glam::DVec2;

/// World units a second.
const WALK_SPEED: f64 = 7.0;
/// How far a route may stray from the box around its ends, and from how many cells a search may go on, so that a
/// hopeless one ends soon.
const DETOUR_CELLS: i32 = 256;
const MOST_SEARCHED_CELLS: usize = 1 << 20;

/// All that walking depends on, besides the terrain.
#[derive(PartialEq)]
pub(super) struct Footing {
    /// By material id.
    blocks: [bool; 256],
    highest_step: u16,
}

impl Footing {
    pub fn of(map: &Map) -> Self {
        let mut blocks = [false; 256];
        map.catalog.materials.iter().for_each(|material| blocks[usize::from(material.id)] = material.blocks_walking);
        Self { blocks, highest_step: map.settings.steps(map.settings.highest_step) }
    }
}

/// The one rule of walking, in local cells.
pub struct Walking<'a> {
    terrain: &'a Terrain,
    footing: Footing,
}

impl<'a> Walking<'a> {
    pub fn new(map: &Map, terrain: &'a Terrain) -> Self {
        Self { terrain, footing: Footing::of(map) }
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.terrain.rect().contains(cell) && !self.footing.blocks[usize::from(self.terrain.obstacle_at(cell))]
    }

    /// Whether a unit can step to a neighbouring cell. A diagonal step cuts no corner.
    pub fn can_step(&self, from: Cell, to: Cell) -> bool {
        let straight = |from, to| {
            self.is_free(to)
                && self.terrain.ground_at(from).abs_diff(self.terrain.ground_at(to)) <= self.footing.highest_step
        };
        let by_way_of = |corner| straight(from, corner) && straight(corner, to);
        from == to
            || self.terrain.rect().contains(from)
                && if from.x == to.x || from.y == to.y {
                    straight(from, to)
                } else {
                    by_way_of(Cell::new(from.x, to.y)) && by_way_of(Cell::new(to.x, from.y))
                }
    }

    /// The shortest way, both ends included.
    pub fn route(&self, from: Cell, to: Cell) -> Option<Vec<Cell>> {
        if !self.is_free(to) {
            return None;
        }
        let area = CellRect::of_cell(from).union(CellRect::of_cell(to)).expand(DETOUR_CELLS);
        let cost = |offset: Cell| {
            10 * i64::from(offset.x.abs().max(offset.y.abs())) + 4 * i64::from(offset.x.abs().min(offset.y.abs()))
        };
        let mut searched = 0;
        let steps = |&cell: &Cell| {
            searched += 1;
            let within = if searched > MOST_SEARCHED_CELLS { CellRect::EMPTY } else { area };
            let around = CellRect::of_cell(cell).expand(1).intersect(within).cells();
            around
                .filter(move |&next| next != cell && self.can_step(cell, next))
                .map(move |next| (next, cost(next - cell)))
        };
        pathfinding::directed::astar::astar(&from, steps, |&cell| cost(to - cell), |&cell| cell == to)
            .map(|(route, _)| route)
    }
}

#[derive(Debug, Clone)]
pub struct Walker {
    pub pose: Pose,
    /// The way that the keys hold; zero to follow the route.
    pub heading: DVec2,
    /// What is left of a route, in grid coordinates, last point first.
    pub route: Vec<DVec2>,
}

impl Walker {
    pub fn head_for(&mut self, map: &Map, walking: &Walking, goal: DVec2) {
        let settings = &map.settings;
        let route =
            walking.route(settings.local_cell(self.pose.position), settings.local_cell(goal)).unwrap_or_default();
        self.heading = DVec2::ZERO;
        self.route = route.into_iter().skip(1).rev().map(|cell| centre_of(cell + settings.corner)).collect();
    }

    /// Walks for one tick, in steps under a cell long so that it passes through nothing.
    pub fn advance(&mut self, map: &Map, walking: &Walking) {
        let distance = (WALK_SPEED / map.settings.bounds.cell_size / TICKS_PER_SECOND).clamp(0.1, 8.0);
        let steps = (distance / 0.5).ceil();
        for _ in 0..steps as u32 {
            let here = self.pose.position;
            let step = self.route.last().map_or(self.heading, |&next| next - here).clamp_length_max(distance / steps);
            if step == DVec2::ZERO {
                return;
            }
            self.pose.facing_degrees = facing_of(step);
            let cell = |point| map.settings.local_cell(point);
            let sliding = [step, step * DVec2::X, step * DVec2::Y];
            self.pose.position +=
                sliding.into_iter().find(|&step| walking.can_step(cell(here), cell(here + step))).unwrap_or_default();
            self.route.pop_if(|next| next.distance(self.pose.position) < 1e-6);
        }
    }
}
