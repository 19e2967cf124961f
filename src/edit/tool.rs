//! The tools, their options, and the input that they take.

use super::Symmetry;
use super::stamp::Brush;
use crate::map::{Id, SiteKind, stock};
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    #[default]
    Select,
    Region,
    Brush,
    Eraser,
    Fill,
    Shape,
    Polygon,
    Sculpt,
    SetHeight,
    Ramp,
    Revealer,
    Hider,
    Door,
    Smoke,
    Area,
    Site,
    Patrol,
    Walk,
    Measure,
}

impl Tool {
    /// Whether it changes the ground or the obstacles.
    pub fn paints(self) -> bool {
        use Tool::*;
        matches!(self, Region | Brush | Eraser | Fill | Shape | Polygon | Sculpt | SetHeight | Ramp)
    }

    pub fn places_objects(self) -> bool {
        matches!(self, Self::Revealer | Self::Hider | Self::Door | Self::Smoke | Self::Area | Self::Site)
    }

    pub fn handles_objects(self) -> bool {
        self == Self::Select || self.places_objects()
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => {
                "Click or drag a box to select; Shift adds. Drag to move, or drag a handle. Double-click a door to try it."
            }
            Self::Region => "Drag a box around cells and objects. Drag it to move them; with Ctrl, to copy them.",
            Self::Brush => "Drag to paint. Shift-click draws a line from the last point. Alt-click picks a material.",
            Self::Eraser => "Drag to erase obstacles. Shift-click erases a line from the last point.",
            Self::Fill => "Click to fill an enclosed area.",
            Self::Shape => "Drag out a shape. Shift keeps it square, or a line at 45°.",
            Self::Polygon => "Click each corner; Shift keeps to 45°. Double-click or Enter ends it.",
            Self::Sculpt => "Drag or hold to sculpt. Ctrl lowers, and Shift smooths.",
            Self::SetHeight => "Drag to set the ground's height. Alt-click picks a height.",
            Self::Ramp => "Drag from one height to another.",
            Self::Revealer => "Click to place a revealer, or drag to aim it.",
            Self::Hider => "Click to place a thing that shows only while it is seen.",
            Self::Door => {
                "Drag a door across a gap or along a wall, or a rock from its middle. The game can open or destroy it."
            }
            Self::Smoke => "Drag from the middle of a cloud of smoke to its edge.",
            Self::Area => "Drag a box that a team always sees.",
            Self::Site => "Drag a box that the crowd goes to, or starts in.",
            Self::Patrol => "Click a unit, then each point of its patrol. Double-click or Enter ends it.",
            Self::Measure => "Drag from a revealer or a point to what it looks at. Drag either end to move it.",
            Self::Walk => {
                "Click a unit, then where it should go, or use the arrow keys. Click a door to open or close it."
            }
        }
    }
}

/// The pointer over the map, and the keys that are held.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pointer {
    /// In grid coordinates.
    pub position: DVec2,
    /// How near, in cells, counts as on a thing.
    pub reach: f64,
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    /// The second press of a double click.
    pub double: bool,
}

/// What fills, shapes and polygons are drawn with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    Material,
    Erase,
    Height,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Line,
    Rectangle,
    Ellipse,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sculpt {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Terrace,
    Noise,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub obstacle_brush: Brush,
    pub ground_brush: Brush,
    /// From 0 to 1.
    pub strength: f64,
    pub sculpt: Sculpt,
    pub material: u8,
    /// A world height.
    pub height: f64,
    pub ink: Ink,
    pub form: Form,
    pub filled: bool,
    /// Of lines and outlines.
    pub line_cells: u32,
    pub snap_cells: u32,
    /// In world units.
    pub ramp_width: f64,
    pub revealer_type: Option<Id>,
    pub team: Option<Id>,
    pub site_kind: SiteKind,
    /// The door tool places rocks that can be destroyed.
    pub places_rocks: bool,
    pub places_buildings: bool,

    pub symmetry: Symmetry,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            obstacle_brush: Brush { size: 2, square: false, falloff: 0.0 },
            ground_brush: Brush { size: 16, square: false, falloff: 0.8 },
            strength: 0.5,
            sculpt: Sculpt::Raise,
            material: stock::WALL,
            height: 4.0,
            ink: Ink::Material,
            form: Form::Rectangle,
            filled: false,
            line_cells: 1,
            snap_cells: 1,
            ramp_width: 6.0,
            revealer_type: None,
            team: None,
            site_kind: SiteKind::Attractor,
            places_rocks: false,
            places_buildings: false,
            symmetry: Symmetry::Off,
        }
    }
}

impl Options {
    /// Without what was chosen for one map, and would be a surprise in the next.
    pub fn for_another_map(self) -> Self {
        let Self { obstacle_brush, ground_brush, strength, line_cells, snap_cells, ramp_width, .. } = self;
        Self { obstacle_brush, ground_brush, strength, line_cells, snap_cells, ramp_width, ..Self::default() }
    }

    /// `None` for a tool without a brush.
    pub fn brush(&self, tool: Tool) -> Option<Brush> {
        match tool {
            Tool::Brush | Tool::Eraser => Some(self.obstacle_brush),
            Tool::Sculpt | Tool::SetHeight => Some(self.ground_brush),
            _ => None,
        }
    }

    /// By about a quarter, and by one cell at least.
    pub fn resize_brush(&mut self, tool: Tool, larger: bool) {
        let size = match tool {
            Tool::Sculpt | Tool::SetHeight => &mut self.ground_brush.size,
            Tool::Shape | Tool::Polygon => &mut self.line_cells,
            _ => &mut self.obstacle_brush.size,
        };
        *size = if larger { *size + (*size / 4).max(1) } else { *size - (*size / 5).max(1) }.clamp(1, Brush::LARGEST);
    }

    /// The centre of the nearest cell of the snapping grid.
    pub fn snap(&self, point: DVec2) -> DVec2 {
        let spacing = f64::from(self.snap_cells.max(1));
        ((point - 0.5) / spacing + 0.5).floor() * spacing + 0.5
    }
}

/// One of the map's three kinds of content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layer {
    pub hidden: bool,
    pub locked: bool,
}

impl Layer {
    /// What cannot be seen is not edited either.
    pub fn is_editable(self) -> bool {
        !self.hidden && !self.locked
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Layers {
    pub ground: Layer,
    pub obstacles: Layer,
    pub objects: Layer,
}
