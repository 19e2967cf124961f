//! The things that stand on a map, as an export holds them.

use crate::look::Rgb;
use crate::{Cell, Revealer, Sight};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    #[serde(default = "default_team_color")]
    pub color: Rgb,
    /// The teams that also see what this one sees.
    #[serde(default)]
    pub shares_vision_with: Vec<String>,
}

fn default_team_color() -> Rgb {
    Rgb::hex(0x3d9bff)
}

/// Values that many revealers share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RevealerType {
    pub name: String,
    #[serde(flatten)]
    pub sight: Sight,
    /// Sees stealthy hiders.
    #[serde(default)]
    pub detector: bool,
}

/// What every object has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    #[serde(default)]
    pub name: String,
    pub position: [f64; 3],
    #[serde(default)]
    pub facing_degrees: f64,
    /// Empty for the first team.
    #[serde(default)]
    pub team: String,
    #[serde(default)]
    pub timing: Timing,
    #[serde(default)]
    pub patrol: Patrol,
}

/// When an object exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    pub start_seconds: f64,
    /// 0 is for ever.
    pub duration_seconds: f64,
}

impl Timing {
    pub fn covers(&self, seconds: f64) -> bool {
        seconds >= self.start_seconds
            && (self.duration_seconds <= 0.0 || seconds < self.start_seconds + self.duration_seconds)
    }
}

/// A walk that repeats. An object without waypoints stands still.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Patrol {
    pub waypoints: Vec<Waypoint>,
    /// Turns round at the last waypoint, and does not go on to the first.
    pub back_and_forth: bool,
    /// World units a second.
    pub speed: f64,
    /// How far into its cycle the patrol is at time 0.
    pub phase_seconds: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Waypoint {
    /// From the object's position, along x and z.
    pub offset: [f64; 2],
    pub wait_seconds: f64,
    /// The angle over which it looks right and left while it waits.
    pub sweep_degrees: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlacedRevealer {
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub sight: Sight,
    /// The name of its type, or empty. The values here are complete either way.
    #[serde(default, rename = "type")]
    pub type_name: String,
    #[serde(default)]
    pub detector: bool,
    /// Derived, for games that read numbers as 32-bit floats.
    #[serde(default, skip_deserializing)]
    pub integers: Integers,
}

/// A [`Revealer`] as plain keys.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Integers {
    pub column: i32,
    pub row: i32,
    pub radius_squared: u32,
    pub near_squared: u32,
    pub eye: u16,
    pub target: u16,
    /// Sine and cosine of each edge, times 16384. All zero for the full circle.
    pub cone_left: [i16; 2],
    pub cone_right: [i16; 2],
    pub cone_wide: bool,
}

impl From<Revealer> for Integers {
    fn from(revealer: Revealer) -> Self {
        let Revealer { cell, radius_squared, near_squared, eye, target, cone, .. } = revealer;
        let (cone_left, cone_right, cone_wide) =
            cone.map(|cone| (cone.left, cone.right, cone.wide)).unwrap_or_default();
        Self {
            column: cell.x,
            row: cell.y,
            radius_squared,
            near_squared,
            eye,
            target,
            cone_left,
            cone_right,
            cone_wide,
        }
    }
}

/// A thing that shows only while it is seen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub height: f64,
    /// The side of its square footprint.
    pub width: f64,
    /// Only a detector sees it.
    pub stealthy: bool,
    /// Stays as last seen, like a building.
    pub remembered: bool,
}

impl Body {
    /// The square of whole cells around `cell` that it stands on.
    pub fn footprint(&self, cell: Cell, cell_size: f64) -> crate::CellRect {
        let side = (self.width / cell_size).min(crate::limits::MAX_SIDE_CELLS.into());
        crate::CellRect::of_cell(cell).expand((side / 2.0).max(0.0) as i32)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlacedHider {
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub body: Body,
}

/// A rectangle or an ellipse about an object's position, turned by its facing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub round: bool,
    /// Across the facing, and along it.
    pub size: [f64; 2],
}

/// Cells as runs along rows: row, first column and length, again and again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs(pub Vec<i32>);

impl Runs {
    /// `cells` come row by row, from west to east.
    pub fn from_cells(cells: &[Cell]) -> Self {
        let runs = cells.chunk_by(|&left, &right| right == left + Cell::new(1, 0));
        Self(runs.flat_map(|run| [run[0].y, run[0].x, run.len() as i32]).collect())
    }

    /// The cells that are on `map`.
    pub fn cells(&self, map: crate::CellRect) -> Vec<Cell> {
        let rects = self.0.as_chunks().0.iter().map(|&[row, column, length]| {
            crate::CellRect::new(
                Cell::new(column, row),
                Cell::new(column.saturating_add(length), row.saturating_add(1)),
            )
        });
        rects.flat_map(|rect| rect.intersect(map).cells()).collect()
    }
}

/// An obstacle that can change in play: a door, a rock that can be destroyed, smoke.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Door {
    #[serde(flatten)]
    pub placement: Placement,
    pub shape: Shape,
    pub material: u8,
    /// Whether it blocks until the game switches it.
    pub closed: bool,
    pub cells: Runs,
}

/// Ground that a team always sees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Area {
    #[serde(flatten)]
    pub placement: Placement,
    pub shape: Shape,
    pub cells: Runs,
}
