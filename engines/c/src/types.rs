//! The runtime's values as C structs.

use fogwright_runtime::export::Integers;
use fogwright_runtime::{Cell, Cone, Revealer, Sight};

/// The cells that a team sees now.
pub const FOGWRIGHT_VISIBLE: u32 = 0;
/// The cells that a team sees or has seen.
pub const FOGWRIGHT_EXPLORED: u32 = 1;
/// The cells that hold a solid, which softening must not carry light through. The same for every team.
pub const FOGWRIGHT_SOLID: u32 = 2;

/// Counted from the north-west: columns run east, and rows south.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FogwrightCell {
    pub column: i32,
    pub row: i32,
}

#[repr(C)]
pub struct FogwrightInfo {
    pub columns: u32,
    pub rows: u32,
    /// The size of the fog, whose cells are fog_scale map cells wide.
    pub fog_columns: u32,
    pub fog_rows: u32,
    pub fog_scale: u32,
    pub teams: u32,
    pub doors: u32,
    pub revealers: u32,
    pub hiders: u32,
    pub samples: u32,
    pub cell_size: f64,
    pub height_step: f64,
    /// Column-major, from a world position to the fog texture, with v = 0 in the north.
    pub world_to_uv: [f64; 16],
}

/// What a revealer can see, in world units and degrees.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FogwrightSight {
    pub radius: f64,
    pub eye_height: f64,
    pub target_height: f64,
    pub cone_degrees: f64,
    pub near_radius: f64,
    /// Bit n is layer n, and layer 0 is the ground.
    pub blocked_by: u32,
}

/// A revealer in the integers that the sight rule takes, as an export's `integers` has them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FogwrightRevealer {
    pub column: i32,
    pub row: i32,
    pub radius_squared: u32,
    pub near_squared: u32,
    pub blocked_by: u32,
    pub eye: u16,
    pub target: u16,
    /// Sine and cosine of each edge, times 16384. All zero for the full circle.
    pub cone_left: [i16; 2],
    pub cone_right: [i16; 2],
    pub cone_wide: bool,
}

/// A thing that shows only while it is seen, in world units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FogwrightHider {
    pub x: f64,
    pub z: f64,
    pub height: f64,
    /// The side of its square footprint.
    pub width: f64,
    pub team: u32,
    /// Only a detector sees it.
    pub stealthy: bool,
    /// It stays as last seen, like a building.
    pub remembered: bool,
}

impl From<FogwrightCell> for Cell {
    fn from(cell: FogwrightCell) -> Self {
        Self::new(cell.column, cell.row)
    }
}

impl From<Sight> for FogwrightSight {
    fn from(Sight { radius, eye_height, target_height, blocked_by, cone_degrees, near_radius }: Sight) -> Self {
        Self { radius, eye_height, target_height, cone_degrees, near_radius, blocked_by }
    }
}

impl From<FogwrightSight> for Sight {
    fn from(sight: FogwrightSight) -> Self {
        let FogwrightSight { radius, eye_height, target_height, cone_degrees, near_radius, blocked_by } = sight;
        Self { radius, eye_height, target_height, blocked_by, cone_degrees, near_radius }
    }
}

impl From<Revealer> for FogwrightRevealer {
    fn from(revealer: Revealer) -> Self {
        let Revealer { radius_squared, near_squared, eye, target, blocked_by, .. } = revealer;
        let Integers { column, row, cone_left, cone_right, cone_wide, .. } = revealer.into();
        Self { column, row, radius_squared, near_squared, blocked_by, eye, target, cone_left, cone_right, cone_wide }
    }
}

impl From<&FogwrightRevealer> for Revealer {
    fn from(revealer: &FogwrightRevealer) -> Self {
        let FogwrightRevealer { radius_squared, near_squared, blocked_by, eye, target, .. } = *revealer;
        let cone = Cone { left: revealer.cone_left, right: revealer.cone_right, wide: revealer.cone_wide };
        let cone = ([cone.left, cone.right] != [[0; 2]; 2]).then_some(cone);
        Self {
            cell: Cell::new(revealer.column, revealer.row),
            radius_squared,
            near_squared,
            eye,
            target,
            blocked_by,
            cone,
        }
    }
}
