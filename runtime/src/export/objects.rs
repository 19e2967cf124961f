//! The things that stand on a map, as an export holds them.

use super::bits::{PackedMask, Window};
use crate::look::Rgb;
use crate::{Cell, CellRect, Error, Revealer, Sight, require};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Team {
    pub name: String,
    #[serde(default = "default_team_color")]
    pub color: Rgb,
    /// The teams that also see what this one sees.
    #[serde(default)]
    pub shares_vision_with: Vec<String>,
}

fn default_team_color() -> Rgb {
    super::team_color(0)
}

/// Values that many revealers share.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Waypoint {
    /// From the object's position, along x and z.
    pub offset: [f64; 2],
    pub wait_seconds: f64,
    /// The angle over which it looks right and left while it waits.
    pub sweep_degrees: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    #[serde(default)]
    pub integers: Integers,
    /// Derived: what it reveals with the doors as they start, if it has no patrol.
    #[serde(default)]
    pub cached_sight: PackedMask,
}

/// A [`Revealer`] as plain keys.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Integers {
    pub column: i32,
    pub row: i32,
    pub radius_squared: u32,
    pub near_squared: u32,
    pub eye: u16,
    pub target: u16,
    pub blocked_by: u32,
    /// Sine and cosine of each edge, times 16384. All zero for the full circle.
    pub cone_left: [i16; 2],
    pub cone_right: [i16; 2],
    pub cone_wide: bool,
}

impl From<Revealer> for Integers {
    fn from(revealer: Revealer) -> Self {
        let Revealer { cell, radius_squared, near_squared, eye, target, blocked_by, cone } = revealer;
        let (cone_left, cone_right, cone_wide) =
            cone.map(|cone| (cone.left, cone.right, cone.wide)).unwrap_or_default();
        Self {
            column: cell.x,
            row: cell.y,
            radius_squared,
            near_squared,
            eye,
            target,
            blocked_by,
            cone_left,
            cone_right,
            cone_wide,
        }
    }
}

/// A thing that shows only while it is seen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    pub fn footprint(&self, cell: Cell, cell_size: f64) -> CellRect {
        let side = (self.width / cell_size).min(crate::limits::MAX_SIDE_CELLS.into());
        CellRect::of_cell(cell).expand((side / 2.0).max(0.0) as i32)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlacedHider {
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub body: Body,
}

/// A rectangle or an ellipse about an object's position, turned by its facing.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shape {
    pub round: bool,
    /// Across the facing, and along it.
    pub size: [f64; 2],
}

/// Cells as runs along rows: row, first column and length, again and again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Runs(pub Vec<i32>);

impl Runs {
    /// `cells` come row by row, from west to east.
    pub fn from_cells(cells: &[Cell]) -> Self {
        let runs = cells.chunk_by(|&left, &right| right == left + Cell::new(1, 0));
        Self(runs.flat_map(|run| [run[0].y, run[0].x, run.len() as i32]).collect())
    }

    pub(super) fn validate(&self, map: CellRect) -> Result<(), Error> {
        let (runs, rest) = self.0.as_chunks();
        require!(rest.is_empty(), "its cells are not runs of three numbers");
        let mut end = (0, 0);
        for &[row, column, length] in runs {
            let is_on_map = map.contains(Cell::new(column, row)) && (1..=map.max.x - column).contains(&length);
            require!(is_on_map && (row, column) >= end, "its run at row {row} is off the map or out of order");
            end = (row, column + length);
        }
        Ok(())
    }

    /// The cells that are on `map`.
    pub fn cells(&self, map: CellRect) -> Vec<Cell> {
        let rects = self.0.as_chunks().0.iter().map(|&[row, column, length]| {
            CellRect::new(Cell::new(column, row), Cell::new(column.saturating_add(length), row.saturating_add(1)))
        });
        rects.flat_map(|rect| rect.intersect(map).cells()).collect()
    }
}

/// An obstacle that can change in play: a door, a rock that can be destroyed, smoke.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Door {
    #[serde(flatten)]
    pub placement: Placement,
    pub shape: Shape,
    pub material: u8,
    /// Whether it blocks until the game switches it.
    pub closed: bool,
    pub cells: Runs,
    /// Derived: whether it is closed at time 0, heeding its timing. Tables and cached sight have it so.
    #[serde(default)]
    pub baked_closed: bool,
    /// Derived: around its cells, and any brush that switching it may join or split.
    #[serde(default)]
    pub influence: Window,
}

impl Door {
    pub fn starts_closed(&self) -> bool {
        self.closed && self.placement.timing.covers(0.0)
    }

    /// Whether switching it may change what a revealer on the map reveals.
    pub fn can_affect(&self, revealer: &Revealer) -> bool {
        let (at, rect @ CellRect { min, max }) = (revealer.cell, self.influence.into());
        let nearest = Cell::new(at.x.min(max.x - 1).max(min.x), at.y.min(max.y - 1).max(min.y));
        !rect.is_empty()
            && revealer.blocked_by != 0
            && (nearest - at).length_squared() <= revealer.range_squared().into()
    }
}

/// Ground that a team always sees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Area {
    #[serde(flatten)]
    pub placement: Placement,
    pub shape: Shape,
    pub cells: Runs,
}
