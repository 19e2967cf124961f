//! Why one cell is hidden from a revealer, and what it would take to see it.

use crate::map::{Map, cell_of, centre_of, round_to};
use fogwright_runtime::reference::{self, Cause, Line, Stop, reveals};
use fogwright_runtime::{Cell, Kind, Revealer, Terrain, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Seen,
    Stopped(Stop),
    OutOfRange,
    OutsideCone,
    OffMap,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Probe {
    pub revealer: Revealer,
    pub cell: Cell,
    pub outcome: Outcome,
    /// `None` if an end is off the map, or past the radius limit.
    pub line: Option<Line>,
}

impl Probe {
    /// What stops the line is told even if the cell is also out of range, or outside the cone.
    pub fn new(terrain: &Terrain, revealer: Revealer, cell: Cell) -> Self {
        let line = reference::line(terrain, &revealer, cell);
        let outcome = match line.and_then(|line| line.stop) {
            _ if !terrain.rect().contains(revealer.cell) || !terrain.rect().contains(cell) => Outcome::OffMap,
            _ if reveals(terrain, &revealer, cell) => Outcome::Seen,
            Some(stop) if !reveals(terrain, &unbounded(revealer), cell) => Outcome::Stopped(stop),
            _ if (cell - revealer.cell).length_squared() > revealer.range_squared().into() => Outcome::OutOfRange,
            _ => Outcome::OutsideCone,
        };
        Self { revealer, cell, outcome, line }
    }

    pub fn stop(&self) -> Option<Stop> {
        if let Outcome::Stopped(stop) = self.outcome { Some(stop) } else { None }
    }

    /// From centre to centre.
    pub fn distance_cells(&self) -> f64 {
        ((self.cell - self.revealer.cell).length_squared() as f64).sqrt()
    }

    /// The lowest eye, in steps, that nothing would stop. `None` if no height will do.
    pub fn eye_needed(&self, terrain: &Terrain) -> Option<u16> {
        lowest(|eye| reveals(terrain, &Revealer { eye, ..unbounded(self.revealer) }, self.cell))
    }

    /// The same for the target.
    pub fn target_needed(&self, terrain: &Terrain) -> Option<u16> {
        lowest(|target| reveals(terrain, &Revealer { target, ..unbounded(self.revealer) }, self.cell))
    }

    /// The cells under the line, each with how far along it lies, from 0 to 1. The one that stops it is among them.
    pub fn profile(&self) -> Vec<(f64, Cell)> {
        let (from, to) = (centre_of(self.revealer.cell), centre_of(self.cell));
        let steps = if self.line.is_some() { (to - from).abs().max_element() as u32 + 1 } else { 0 };
        let along = |step| f64::from(step) / f64::from((steps - 1).max(1));
        let mut cells: Vec<_> = (0..steps).map(|step| (along(step), cell_of(from.lerp(to, along(step))))).collect();
        if let Some(stop) = self.stop() {
            let nearest = cells.iter_mut().min_by_key(|(_, cell)| (*cell - stop.cell).length_squared());
            nearest.into_iter().for_each(|(_, cell)| *cell = stop.cell);
        }
        cells
    }

    /// The outcome, to follow "it is".
    pub fn explain(&self, map: &Map, terrain: &Terrain) -> String {
        let Stop { cell, cause } = match self.outcome {
            Outcome::Stopped(stop) => stop,
            Outcome::Seen => return "seen".to_owned(),
            Outcome::OffMap => return "off the map".to_owned(),
            Outcome::OutsideCone => return "outside the cone".to_owned(),
            Outcome::OutOfRange => {
                let beyond = self.distance_cells() - f64::from(self.revealer.range_squared()).sqrt();
                return format!("{} m out of range", round_to(beyond * map.settings.bounds.cell_size, 100.0));
            }
        };
        let material = map.catalog.material(terrain.obstacle_at(cell)).map_or("an obstacle", |material| &material.name);
        let what = match cause {
            Cause::Ground => "behind the ground".to_owned(),
            Cause::Level if cell == self.cell => "on a higher level".to_owned(),
            Cause::Level => "behind a higher level".to_owned(),
            Cause::Obstacle if cell == self.cell && terrain.material_at(cell).kind == Kind::Brush => {
                format!("inside {material}")
            }
            Cause::Obstacle => format!("behind {material}"),
        };
        format!("hidden {what} at cell {}, {}", cell.x, cell.y)
    }
}

fn unbounded(revealer: Revealer) -> Revealer {
    Revealer { radius_squared: limits::MAX_RADIUS_CELLS.pow(2), cone: None, ..revealer }
}

/// Raising either end of a line raises all of it, so what is seen from one height is seen from every greater one.
fn lowest(will_do: impl Fn(u16) -> bool) -> Option<u16> {
    let lower_if_it_will_do =
        |height: u16, bit: u32| if will_do(height - (1 << bit)) { height - (1 << bit) } else { height };
    will_do(u16::MAX).then(|| (0..u16::BITS).rev().fold(u16::MAX, lower_if_it_will_do))
}
