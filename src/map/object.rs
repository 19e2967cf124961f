use super::{Id, Settings, Site, SiteKind, cells_around, centre_of, direction_of, facing_of, round_to};
use fogwright_runtime::export::{Body, Patrol, Shape, Timing};
use fogwright_runtime::{Cell, Sight};
use glam::{DMat2, DVec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Anything that is placed and not painted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Object {
    pub name: String,
    /// In grid coordinates.
    #[schemars(with = "[f64; 2]")]
    pub position: DVec2,
    pub facing_degrees: f64,
    pub team: Id,
    #[serde(flatten)]
    pub role: Role,
    #[serde(default, skip_serializing_if = "is_default")]
    pub timing: Timing,
    /// Waypoint offsets are in cells, east and south.
    #[serde(default, skip_serializing_if = "is_default")]
    pub patrol: Patrol,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Revealer(Overrides),
    Hider(Body),
    /// Any obstacle that changes in play.
    Door {
        shape: Shape,
        material: u8,
        closed: bool,
    },
    /// Ground that its team always sees.
    Area(Shape),
    Site(Site),
}

impl Role {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Revealer(_) => "Revealer",
            Self::Hider(_) => "Hider",
            Self::Door { .. } => "Door",
            Self::Area(_) => "Area",
            Self::Site(site) => site.kind.name(),
        }
    }

    pub fn shape(&self) -> Option<Shape> {
        match *self {
            Self::Door { shape, .. } | Self::Area(shape) | Self::Site(Site { shape, .. }) => Some(shape),
            Self::Revealer(_) | Self::Hider(_) => None,
        }
    }

    pub fn shape_mut(&mut self) -> Option<&mut Shape> {
        match self {
            Self::Door { shape, .. } | Self::Area(shape) | Self::Site(Site { shape, .. }) => Some(shape),
            Self::Revealer(_) | Self::Hider(_) => None,
        }
    }
}

/// All that a revealer's type decides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Senses {
    #[serde(flatten)]
    pub sight: Sight,
    /// Sees stealthy hiders.
    pub detector: bool,
}

impl Default for Senses {
    fn default() -> Self {
        Self { sight: Sight::with_radius(16.0), detector: false }
    }
}

macro_rules! overrides {
    ($($name:ident: $type:ty = $($path:ident).+,)+) => {
        /// A revealer's type, and the values in which it does not follow that type.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct Overrides {
            #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
            pub type_id: Option<Id>,
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)+
        }

        impl Overrides {
            pub fn applied_to(&self, mut senses: Senses) -> Senses {
                $(senses.$($path).+ = self.$name.unwrap_or(senses.$($path).+);)+
                senses
            }

            /// Overrides each value that differs between `before` and `after`.
            pub fn record(&mut self, before: &Senses, after: &Senses) {
                $(if before.$($path).+ != after.$($path).+ {
                    self.$name = Some(after.$($path).+);
                })+
            }
        }
    };
}

overrides! {
    radius: f64 = sight.radius,
    eye_height: f64 = sight.eye_height,
    target_height: f64 = sight.target_height,
    blocked_by: u32 = sight.blocked_by,
    cone_degrees: f64 = sight.cone_degrees,
    near_radius: f64 = sight.near_radius,
    detector: bool = detector,
}

impl Overrides {
    pub fn following(type_id: Option<Id>) -> Self {
        Self { type_id, ..Self::default() }
    }

    /// These values, without a type.
    pub fn of(senses: &Senses) -> Self {
        let mut overrides = Self::default();
        overrides.record(&Senses::default(), senses);
        overrides
    }
}

impl Object {
    pub fn new(name: impl Into<String>, position: DVec2, team: Id, role: Role) -> Self {
        Self {
            name: name.into(),
            position,
            facing_degrees: 0.0,
            team,
            role,
            timing: Timing::default(),
            patrol: Patrol::default(),
        }
    }

    pub fn is_revealer(&self) -> bool {
        matches!(self.role, Role::Revealer(_))
    }

    /// Whether its team makes any difference.
    pub fn has_team(&self) -> bool {
        !matches!(self.role, Role::Door { .. }) && self.site().is_none_or(|site| site.kind == SiteKind::Spawn)
    }

    /// Revealers and hiders, which can walk.
    pub fn is_unit(&self) -> bool {
        self.role.shape().is_none()
    }

    /// The patrol's waypoints, in grid coordinates.
    pub fn waypoints(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.patrol.waypoints.iter().map(|waypoint| self.position + DVec2::from(waypoint.offset))
    }

    /// Mirrored or turned by `turn`, which takes the point `from` to `to`.
    pub fn transformed(&self, from: DVec2, turn: DMat2, to: DVec2) -> Self {
        let mut object = self.clone();
        object.position = to + turn * (self.position - from);
        if turn != DMat2::IDENTITY {
            object.facing_degrees = round_to(facing_of(turn * direction_of(self.facing_degrees)), 1e6) % 360.0;
            for waypoint in &mut object.patrol.waypoints {
                waypoint.offset = (turn * DVec2::from(waypoint.offset) + 0.0).into();
            }
        }
        object
    }

    /// From the shape's own space, in which it spans -1 to 1, to an offset in cells. No shape is under a cell wide.
    pub fn shape_axes(&self, cell_size: f64) -> Option<DMat2> {
        let half = (DVec2::from(self.role.shape()?.size) / cell_size).max(DVec2::ONE) / 2.0;
        let along = direction_of(self.facing_degrees);
        Some(DMat2::from_cols(along.perp() * half.x, along * half.y))
    }

    /// Tests points against the shape of a door or an area.
    pub fn shape_test(&self, cell_size: f64) -> Option<impl Fn(DVec2) -> bool> {
        let (round, own_from_offset) = (self.role.shape()?.round, self.shape_axes(cell_size)?.inverse());
        Some(move |point: DVec2| {
            let own = own_from_offset * (point - self.position);
            // The margin puts centres that lie exactly on the outline inside, whichever way the shape is turned.
            (if round { own.length() } else { own.abs().max_element() }) <= 1.0 + 1e-5
        })
    }

    /// The local cells of a door or an area, row by row.
    pub fn covered_cells(&self, settings: &Settings) -> Vec<Cell> {
        let cell_size = settings.bounds.cell_size;
        let (Some(axes), Some(contains)) = (self.shape_axes(cell_size), self.shape_test(cell_size)) else {
            return Vec::new();
        };
        let reach = axes.x_axis.abs() + axes.y_axis.abs();
        let around = cells_around([self.position - reach, self.position + reach]).expand(1).intersect(settings.rect());
        around.cells().filter(|&cell| contains(centre_of(cell))).map(|cell| cell - settings.corner).collect()
    }
}
