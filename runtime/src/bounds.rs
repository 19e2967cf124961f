use crate::{Cell, CellRect, Error, limits, require};
use serde::{Deserialize, Serialize};

/// Which way north points. Y is up in both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Axes {
    /// North is +Z.
    #[default]
    Unity,
    /// North is -Z, as in Bevy and glTF too.
    Godot,
}

/// Where the grid lies in the world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bounds {
    pub axes: Axes,
    pub min: [f64; 3],
    pub columns: u32,
    pub rows: u32,
    pub cell_size: f64,
}

/// Positions far off the map land here, so that offsets between cells cannot overflow.
const FARTHEST_CELL: f64 = (1 << 28) as f64;

impl Bounds {
    pub fn validate(&self) -> Result<(), Error> {
        limits::check_size(self.columns.into(), self.rows.into())?;
        require!(
            (1e-6..=1e6).contains(&self.cell_size),
            "cell_size must be from 0.000001 to 1000000, not {}",
            self.cell_size
        );
        require!(self.min.iter().all(|value| value.abs() <= 1e12), "the origin {:?} is too far from zero", self.min);
        Ok(())
    }

    pub fn rect(&self) -> CellRect {
        CellRect::of_size(self.columns, self.rows)
    }

    /// The extent along x and z, in world units.
    pub fn size(&self) -> [f64; 2] {
        [self.columns, self.rows].map(|cells| f64::from(cells) * self.cell_size)
    }

    /// The cell that holds a world position. It may be off the map, as it is for one that is not a number.
    pub fn cell_at(&self, x: f64, z: f64) -> Cell {
        let cells = |distance: f64| {
            let cells = (distance / self.cell_size).floor();
            (if cells.is_nan() { FARTHEST_CELL } else { cells.clamp(-FARTHEST_CELL, FARTHEST_CELL) }) as i32
        };
        let along_z = cells(z - self.min[2]);
        let row = match self.axes {
            Axes::Godot => along_z,
            Axes::Unity => self.rows as i32 - 1 - along_z,
        };
        Cell::new(cells(x - self.min[0]), row)
    }

    /// World x and z of a point given in cells east and south of the north-west corner.
    pub fn world_from_grid(&self, [east, south]: [f64; 2]) -> [f64; 2] {
        [self.min[0] + east * self.cell_size, self.min[2] + self.flip_for_axes(south) * self.cell_size]
    }

    /// The inverse of [`Bounds::world_from_grid`].
    pub fn grid_from_world(&self, [x, z]: [f64; 2]) -> [f64; 2] {
        [(x - self.min[0]) / self.cell_size, self.flip_for_axes((z - self.min[2]) / self.cell_size)]
    }

    fn flip_for_axes(&self, rows: f64) -> f64 {
        match self.axes {
            Axes::Godot => rows,
            Axes::Unity => f64::from(self.rows) - rows,
        }
    }

    /// The same grid for an engine with these axes: z is negated if they differ.
    pub fn for_axes(mut self, axes: Axes) -> Self {
        if axes != self.axes {
            self.min[2] = 0.0 - (self.min[2] + self.size()[1]);
            self.axes = axes;
        }
        self
    }

    /// The column-major matrix from a world position to the fog texture, with v = 0 in the north.
    /// A fog cell is `fog_scale` cells wide, and the texture covers the padding that this needs.
    pub fn world_to_uv(&self, fog_scale: u32) -> [f64; 16] {
        let [width, depth] =
            [self.columns, self.rows].map(|cells| f64::from(cells.next_multiple_of(fog_scale)) * self.cell_size);
        let [west, north] = self.world_from_grid([0.0, 0.0]);
        let depth = if self.axes == Axes::Godot { depth } else { -depth };
        let mut matrix = [0.0; 16];
        matrix[0] = 1.0 / width;
        matrix[9] = 1.0 / depth;
        matrix[12] = 0.0 - west / width;
        matrix[13] = 0.0 - north / depth;
        matrix[15] = 1.0;
        matrix
    }
}
