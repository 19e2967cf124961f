use crate::limits::MAX_RADIUS_CELLS;
use crate::{Cell, CellRect, Error, require};
use serde::{Deserialize, Serialize};

/// A `blocked_by` mask with the ground and all 30 layers.
pub const ALL_LAYERS: u32 = 0x7fff_ffff;

/// A revealer in the integers that the sight rule takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Revealer {
    pub cell: Cell,
    /// In cells squared. Values past the radius limit act as the limit.
    pub radius_squared: u32,
    /// Cells this near count as inside the cone.
    pub near_squared: u32,
    /// Height steps above the revealer's ground.
    pub eye: u16,
    /// Height steps above the ground that it looks at.
    pub target: u16,
    /// Bit n is layer n, and layer 0 is the ground.
    pub blocked_by: u32,
    /// `None` looks all round.
    pub cone: Option<Cone>,
}

impl Revealer {
    /// Looks all round, and everything blocks it.
    pub fn round(cell: Cell, radius_cells: u32, eye: u16, target: u16) -> Self {
        let radius_squared = radius_cells.min(MAX_RADIUS_CELLS).pow(2);
        Self { cell, radius_squared, near_squared: 0, eye, target, blocked_by: ALL_LAYERS, cone: None }
    }

    /// The squared radius, held to the limit.
    pub fn range_squared(&self) -> u32 {
        self.radius_squared.min(MAX_RADIUS_CELLS.pow(2))
    }

    /// The most cells that sight goes along one axis.
    pub fn reach(&self) -> i32 {
        self.range_squared().isqrt() as i32
    }

    /// The rectangle of this revealer's mask on a map, which also holds every cell that can affect it.
    pub fn window(&self, map: CellRect) -> CellRect {
        if map.contains(self.cell) {
            CellRect::of_cell(self.cell).expand(self.reach()).intersect(map)
        } else {
            CellRect::EMPTY
        }
    }

    /// Whether an offset is within both the radius and the cone.
    pub fn covers(&self, offset: Cell) -> bool {
        let distance_squared = offset.length_squared();
        distance_squared <= self.range_squared().into()
            && (distance_squared <= self.near_squared.into() || self.cone.is_none_or(|cone| cone.contains(offset)))
    }

    pub fn is_blocked_by(&self, layer: u8) -> bool {
        self.blocked_by >> layer & 1 != 0
    }
}

/// A cone narrower than the full circle. Each edge is its angle's sine and cosine, times 16384.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cone {
    pub left: [i16; 2],
    pub right: [i16; 2],
    /// Over 180 degrees, where being inside either edge is enough.
    pub wide: bool,
}

impl Cone {
    /// `facing` is clockwise from north. The full circle is no cone.
    pub fn from_degrees(facing: f64, width: f64) -> Option<Self> {
        let edge = |degrees: f64| {
            let radians = degrees.to_radians();
            [libm::sin(radians), libm::cos(radians)].map(|value| round(16384.0 * value) as i16)
        };
        (width < 360.0).then(|| Self {
            left: edge(facing - width / 2.0),
            right: edge(facing + width / 2.0),
            wide: width > 180.0,
        })
    }

    /// `offset` is within the radius limit.
    pub fn contains(&self, offset: Cell) -> bool {
        let side = |[sin, cos]: [i16; 2]| i32::from(sin) * offset.y + i32::from(cos) * offset.x;
        let (inside_left, inside_right) = (side(self.left) >= 0, side(self.right) <= 0);
        if self.wide { inside_left || inside_right } else { inside_left && inside_right }
    }
}

/// What a revealer can see, in world units and degrees.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sight {
    pub radius: f64,
    #[serde(default = "standing_height")]
    pub eye_height: f64,
    #[serde(default = "standing_height")]
    pub target_height: f64,
    #[serde(default = "all_layers")]
    pub blocked_by: u32,
    #[serde(default = "full_circle")]
    pub cone_degrees: f64,
    #[serde(default)]
    pub near_radius: f64,
}

fn standing_height() -> f64 {
    1.8
}

fn all_layers() -> u32 {
    ALL_LAYERS
}

fn full_circle() -> f64 {
    360.0
}

impl Sight {
    /// The default revealer: standing, looking all round, blocked by everything.
    pub fn with_radius(radius: f64) -> Self {
        Self {
            radius,
            eye_height: standing_height(),
            target_height: standing_height(),
            blocked_by: all_layers(),
            cone_degrees: full_circle(),
            near_radius: 0.0,
        }
    }

    pub fn validate(&self, cell_size: f64) -> Result<(), Error> {
        for (name, radius) in [("radius", self.radius), ("near_radius", self.near_radius)] {
            require!(radius >= 0.0, "{name} must not be negative, but is {radius}");
            require!(
                sixteenths(radius, cell_size) <= 16 * u64::from(MAX_RADIUS_CELLS),
                "{name} {radius} is {:.1} cells, past the limit of {MAX_RADIUS_CELLS} cells",
                radius / cell_size
            );
        }
        for (name, height) in [("eye_height", self.eye_height), ("target_height", self.target_height)] {
            require!(height >= 0.0, "{name} must not be negative, but is {height}");
        }
        require!(
            (1.0..=360.0).contains(&self.cone_degrees),
            "cone_degrees must be from 1 to 360, not {}",
            self.cone_degrees
        );
        Ok(())
    }

    /// The one conversion from world units to the rule's integers.
    pub fn revealer(&self, cell: Cell, facing_degrees: f64, cell_size: f64, height_step: f64) -> Revealer {
        let squared =
            |radius| (sixteenths(radius, cell_size).min(16 * u64::from(MAX_RADIUS_CELLS)).pow(2) / 256) as u32;
        Revealer {
            cell,
            radius_squared: squared(self.radius),
            near_squared: squared(self.near_radius),
            eye: height_in_steps(self.eye_height, height_step),
            target: height_in_steps(self.target_height, height_step),
            blocked_by: self.blocked_by,
            cone: Cone::from_degrees(facing_degrees, self.cone_degrees),
        }
    }
}

/// A world height as height steps, saturating.
pub fn height_in_steps(height: f64, height_step: f64) -> u16 {
    round(height / height_step) as u16
}

fn sixteenths(length: f64, cell_size: f64) -> u64 {
    round(16.0 * length / cell_size) as u64
}

/// Halves go up, unlike with `f64::round`.
fn round(value: f64) -> f64 {
    (value + 0.5).floor()
}
