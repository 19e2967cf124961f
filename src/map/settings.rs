use fogwright_runtime::export::{Heights, RuleName};
use fogwright_runtime::{Axes, Bounds, Cell, CellRect, height_in_steps};
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a map lies and how it counts heights.
///
/// *Grid* coordinates count cells east and south of the map's fixed anchor. *Local* ones count from its north-west
/// corner, as the runtime and exports do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    #[serde(flatten)]
    pub bounds: Bounds,
    /// The north-west cell, in grid coordinates.
    pub corner: Cell,
    #[serde(flatten)]
    pub heights: Heights,
    /// The height of new ground, in steps.
    pub base_ground: u16,
    /// The highest step that a walker takes from one cell to the next, in world units.
    pub highest_step: f64,
}

impl Settings {
    /// Ground at height 0, with room to dig 20 units and to build 111.
    pub fn new(columns: u32, rows: u32, cell_size: f64) -> Self {
        Self {
            bounds: Bounds { axes: Axes::Unity, min: [0.0, -20.0, 0.0], columns, rows, cell_size },
            corner: Cell::default(),
            heights: Heights { rule: RuleName::LineOfSight, level_height: 2000, height_step: 0.002 },
            base_ground: 10_000,
            highest_step: cell_size,
        }
    }

    /// The map's cells, in grid coordinates.
    pub fn rect(&self) -> CellRect {
        self.bounds.rect().translate(self.corner)
    }

    pub fn centre(&self) -> DVec2 {
        (corner_of(self.rect().min) + corner_of(self.rect().max)) / 2.0
    }

    pub fn local_from_grid(&self, point: DVec2) -> DVec2 {
        point - corner_of(self.corner)
    }

    pub fn local_cell(&self, point: DVec2) -> Cell {
        cell_of(point) - self.corner
    }

    /// World x and z, without the noise that binary fractions leave in the last digits.
    pub fn world_from_grid(&self, point: DVec2) -> DVec2 {
        DVec2::from(self.bounds.world_from_grid(self.local_from_grid(point).into())).map(|value| round_to(value, 1e7))
    }

    pub fn grid_from_world(&self, world: DVec2) -> DVec2 {
        DVec2::from(self.bounds.grid_from_world(world.into())).map(|value| round_to(value, 1e9))
            + corner_of(self.corner)
    }

    /// Like [`Settings::world_from_grid`], but a point on a cell's border moves just enough to stay in its cell.
    pub fn world_in_same_cell(&self, point: DVec2) -> DVec2 {
        let world = self.world_from_grid(point);
        let (landed, wanted) = (self.bounds.cell_at(world.x, world.y), self.local_cell(point));
        let inside = self.local_from_grid(point.clamp(point.floor() + 0.001, point.floor() + 0.999));
        let [x, z] = self.bounds.world_from_grid(inside.into());
        DVec2::new(if landed.x == wanted.x { world.x } else { x }, if landed.y == wanted.y { world.y } else { z })
    }

    /// Like [`Settings::grid_from_world`], and in the cell that a game finds for this position.
    pub fn grid_in_same_cell(&self, world: DVec2) -> DVec2 {
        let cell = corner_of(self.bounds.cell_at(world.x, world.y) + self.corner);
        self.grid_from_world(world).clamp(cell, cell + (1.0 - 1e-9))
    }

    /// The factors from an offset in cells to one along world x and z.
    pub fn world_per_cell(&self) -> DVec2 {
        DVec2::new(1.0, if self.bounds.axes == Axes::Unity { -1.0 } else { 1.0 }) * self.bounds.cell_size
    }

    pub fn world_height(&self, ground: u16) -> f64 {
        round_to(self.bounds.min[1] + f64::from(ground) * self.heights.height_step, 1e9)
    }

    /// The ground that is nearest to a world height.
    pub fn ground_for(&self, world_height: f64) -> u16 {
        self.steps(world_height - self.bounds.min[1])
    }

    pub fn steps(&self, height: f64) -> u16 {
        height_in_steps(height, self.heights.height_step)
    }

    pub fn cells_per_step(&self) -> f64 {
        self.heights.height_step / self.bounds.cell_size
    }
}

/// Rounds to a multiple of `1 / parts`, and never to a negative zero.
pub fn round_to(value: f64, parts: f64) -> f64 {
    (value * parts).round() / parts + 0.0
}

pub fn cell_of(point: DVec2) -> Cell {
    let cell = point.floor().clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
    Cell::new(cell.x as i32, cell.y as i32)
}

pub fn corner_of(cell: Cell) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into())
}

pub fn centre_of(cell: Cell) -> DVec2 {
    corner_of(cell) + 0.5
}

/// The cells that hold any of the points, and those between them.
pub fn cells_around(points: impl IntoIterator<Item = DVec2>) -> CellRect {
    CellRect::around(points.into_iter().map(cell_of))
}

/// The unit vector of a facing, which is clockwise from north.
pub fn direction_of(degrees: f64) -> DVec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    DVec2::new(sin, -cos)
}

pub fn facing_of(direction: DVec2) -> f64 {
    direction.x.atan2(-direction.y).to_degrees().rem_euclid(360.0)
}
