//! What a stamp does to the cells that it covers.

use super::Symmetry;
use super::stamp::Stamp;
use crate::map::{Grid, Map, Sample, centre_of, interpolate};
use fogwright_runtime::{Cell, CellRect};
use glam::DVec2;

/// Heights are in steps. A rate is the share of the way that one dab goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Paint {
    /// 0 erases.
    Obstacle(u8),
    Raise(f32),
    Level {
        ground: u16,
        rate: f32,
    },
    Smooth {
        reach: i32,
        rate: f32,
    },
    /// To the nearest cliff level.
    Terrace,
    Noise {
        height: f32,
        width_cells: f64,
        seed: u64,
    },
    Ramp {
        from: DVec2,
        to: DVec2,
        grounds: [f64; 2],
    },
}

impl Paint {
    pub fn is_obstacle(self) -> bool {
        matches!(self, Self::Obstacle(_))
    }

    pub fn apply(self, map: &mut Map, stamp: &Stamp, symmetry: Symmetry) {
        let (bounds, before) = (map.settings.rect(), map.ground.clone());
        let level_height = u32::from(map.settings.heights.level_height.max(1));
        let toward = |old: u16, goal: f32, share: f32| (f32::from(old) + (goal - f32::from(old)) * share + 0.5) as u16;
        let area = Area { bounds, stamp, symmetry };
        match self {
            Self::Obstacle(id) => area.paint(&mut map.obstacles, |_| move |_, _, _, _| id),
            Self::Raise(steps) => {
                area.paint(&mut map.ground, |_| move |old, weight, _, _| toward(old, f32::from(old) + steps, weight))
            }
            Self::Level { ground, rate } => {
                area.paint(&mut map.ground, |_| move |old, weight, _, _| toward(old, ground.into(), weight * rate))
            }
            Self::Terrace => area.paint(&mut map.ground, |_| {
                move |old, weight, _, _| {
                    toward(old, ((u32::from(old) + level_height / 2) / level_height * level_height) as f32, weight)
                }
            }),
            Self::Smooth { reach, rate } => area.paint(&mut map.ground, |rect| {
                let means = Means::new(&before, rect.expand(reach).intersect(bounds));
                move |old, weight, cell, _| toward(old, means.around(cell, reach), weight * rate)
            }),
            Self::Noise { height, width_cells, seed } => area.paint(&mut map.ground, |_| {
                move |old, weight, _, source| {
                    toward(old, f32::from(old) + height * noise(centre_of(source) / width_cells, seed), weight)
                }
            }),
            Self::Ramp { from, to, grounds: [low, high] } => area.paint(&mut map.ground, |_| {
                move |old, weight, _, source| {
                    let part = (centre_of(source) - from).dot(to - from) / (to - from).length_squared().max(1e-9);
                    if (-1e-9..=1.0 + 1e-9).contains(&part) {
                        toward(old, (low + (high - low) * part) as f32, weight)
                    } else {
                        old
                    }
                }
            }),
        }
    }
}

struct Area<'a> {
    bounds: CellRect,
    stamp: &'a Stamp,
    symmetry: Symmetry,
}

impl Area<'_> {
    /// `painter` makes, for a rectangle, the function from a cell's value, its weight, the cell itself and the
    /// stamp's cell that it mirrors to its new value. A cell and its images get the same weight and stamp cell, also
    /// where images overlap, and are painted once: that makes symmetry exact.
    fn paint<T: Sample, F: Fn(T, f32, Cell, Cell) -> T>(&self, grid: &mut Grid<T>, painter: impl Fn(CellRect) -> F) {
        if self.stamp.rect.is_empty() {
            return;
        }
        let (before, flips) = (grid.clone(), self.symmetry.flips());
        for rect in flips.iter().map(|flip| flip.rect(self.bounds, self.stamp.rect)) {
            let (mut values, new_value) = (before.read(rect), painter(rect));
            for (y, row) in (rect.min.y..).zip(values.chunks_mut(rect.columns())) {
                for (x, value) in (rect.min.x..).zip(row) {
                    let cell = Cell::new(x, y);
                    let sources = flips
                        .iter()
                        .map(|flip| flip.cell(self.bounds, cell))
                        .map(|source| (self.stamp.weight(source), source.y, source.x));
                    let (weight, y, x) =
                        sources.fold((0.0, 0, 0), |best, other| if other > best { other } else { best });
                    if weight > 0.0 {
                        *value = new_value(*value, weight, cell, Cell::new(x, y));
                    }
                }
            }
            grid.write(rect, &values);
        }
    }
}

/// Summed areas, so that a mean costs the same at any reach.
struct Means {
    /// One wider and higher than the cells: each sum is of the cells north-west of it.
    corners: CellRect,
    sums: Vec<u64>,
}

impl Means {
    fn new(ground: &Grid<u16>, rect: CellRect) -> Self {
        let corners = CellRect::new(rect.min, rect.max + Cell::new(1, 1));
        let (mut sums, width) = (vec![0; corners.area()], corners.columns());
        for (y, row) in ground.read(rect).chunks(rect.columns()).enumerate() {
            let mut along_row = 0;
            for (x, &height) in row.iter().enumerate() {
                along_row += u64::from(height);
                sums[(y + 1) * width + x + 1] = sums[y * width + x + 1] + along_row;
            }
        }
        Self { corners, sums }
    }

    fn around(&self, cell: Cell, reach: i32) -> f32 {
        let rect = CellRect::of_cell(cell)
            .expand(reach)
            .intersect(CellRect::new(self.corners.min, self.corners.max - Cell::new(1, 1)));
        let at = |x, y| self.sums[self.corners.index_of(Cell::new(x, y))];
        (at(rect.max.x, rect.max.y) + at(rect.min.x, rect.min.y)
            - at(rect.min.x, rect.max.y)
            - at(rect.max.x, rect.min.y)) as f32
            / rect.area() as f32
    }
}

/// From -1 to 1, with a feature about every unit.
fn noise(point: DVec2, seed: u64) -> f32 {
    let lattice =
        |cell: Cell| fastrand::Rng::with_seed(seed ^ ((cell.x as u64) << 32) ^ u64::from(cell.y as u32)).u16(..);
    let everywhere = CellRect::of_cell(Cell::default()).expand(1 << 28);
    let octave = |point: DVec2| interpolate(everywhere, point, lattice) as f32 / 32_768.0 - 1.0;
    0.7 * octave(point) + 0.3 * octave(DVec2::new(1.7, 1.3).rotate(point))
}
