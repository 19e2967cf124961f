//! What a designer has pinned about a map's sight, and the problems that they have accepted.

use super::{Id, Map, Overrides, cells_around, corner_of};
use anyhow::{Context, Result, ensure};
use fogwright_runtime::CellRect;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    pub pinned: Vec<Check>,
    pub ignored: Vec<Ignored>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Without one, it goes by what it claims.
    #[serde(default)]
    pub name: String,
    pub claim: Claim,
    /// Never a team.
    pub target: Place,
    /// What looks from a place that is no revealer. It looks all round.
    #[serde(default)]
    pub viewer: Overrides,
    /// With every door open, and no smoke.
    #[serde(default)]
    pub doors_open: bool,
}

/// What is said of a check's target.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    NeverSeenFrom(Place),
    AlwaysSeenFrom(Place),
    Covered {
        by: Place,
        percent: f64,
    },
    /// No sight goes into it or out of it.
    Sealed,
}

/// Points are in grid coordinates.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Point(#[schemars(with = "[f64; 2]")] DVec2),
    /// The cells between two opposite corners.
    Area(#[schemars(with = "[[f64; 2]; 2]")] [DVec2; 2]),
    Object(Id),
    Team(Id),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ProblemKind {
    OffMap,
    InWall,
    NothingBlocks,
    BlindTeam,
    BlockedPatrol,
    Pinhole,
    CoarseBrush,
    CoarseGap,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ignored {
    pub problem: ProblemKind,
    /// `None` is everywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

impl Check {
    pub fn title(&self, map: &Map) -> String {
        let (target, watcher) =
            (self.target.describe(map), self.claim.watcher().map(|place| place.describe(map)).unwrap_or_default());
        match self.claim {
            _ if !self.name.is_empty() => self.name.clone(),
            Claim::NeverSeenFrom(_) => format!("{watcher} never sees {target}"),
            Claim::AlwaysSeenFrom(_) => format!("{watcher} always sees {target}"),
            Claim::Covered { percent, .. } => format!("{watcher} covers {percent}% of {target}"),
            Claim::Sealed => format!("{target} is sealed"),
        }
    }
}

impl Claim {
    pub fn watcher(self) -> Option<Place> {
        { self }.watcher_mut().copied()
    }

    pub fn watcher_mut(&mut self) -> Option<&mut Place> {
        match self {
            Self::NeverSeenFrom(place) | Self::AlwaysSeenFrom(place) | Self::Covered { by: place, .. } => Some(place),
            Self::Sealed => None,
        }
    }
}

impl Place {
    /// `cells` are in grid coordinates.
    pub fn area(cells: CellRect) -> Self {
        Self::Area([cells.min, cells.max].map(corner_of))
    }

    /// The grid cells of a point or an area. Some may be off the map.
    pub fn cells(self) -> Option<CellRect> {
        match self {
            Self::Point(point) => Some(cells_around([point])),
            Self::Area([one, other]) => {
                let min = one.min(other);
                Some(cells_around([min, min.max(one.max(other).ceil() - 1.0)]))
            }
            Self::Object(_) | Self::Team(_) => None,
        }
    }

    /// Cells are counted as in the status bar.
    pub fn describe(self, map: &Map) -> String {
        let cells = self.cells().unwrap_or_default().translate(map.settings.corner * -1);
        match self {
            Self::Point(_) => format!("cell {}, {}", cells.min.x, cells.min.y),
            Self::Area(_) => {
                format!("the {} x {} area at {}, {}", cells.columns(), cells.rows(), cells.min.x, cells.min.y)
            }
            Self::Object(id) => match map.objects.get(&id) {
                Some(object) if object.name.is_empty() => format!("Unnamed {}", object.role.name().to_lowercase()),
                Some(object) => object.name.clone(),
                None => "a deleted object".to_owned(),
            },
            Self::Team(id) => {
                let team = map.catalog.teams.iter().find(|team| team.id == id);
                team.map_or_else(|| "a deleted team".to_owned(), |team| format!("Team {}", team.name))
            }
        }
    }

    fn points_mut(&mut self) -> &mut [DVec2] {
        match self {
            Self::Point(point) => std::slice::from_mut(point),
            Self::Area(corners) => corners,
            Self::Object(_) | Self::Team(_) => &mut [],
        }
    }
}

impl Checks {
    pub fn is_empty(&self) -> bool {
        self.pinned.is_empty() && self.ignored.is_empty()
    }

    pub(super) fn move_places(&mut self, moved: impl Fn(DVec2) -> DVec2) {
        let pinned =
            self.pinned.iter_mut().flat_map(|check| check.claim.watcher_mut().into_iter().chain([&mut check.target]));
        let places = pinned.chain(self.ignored.iter_mut().filter_map(|ignored| ignored.place.as_mut()));
        places.flat_map(Place::points_mut).for_each(|point| *point = moved(*point));
    }

    /// A check may name an object or a team that is gone: it then fails, and does not make the map invalid.
    pub(super) fn validate(&self, map: &Map) -> Result<()> {
        let validate = |check: &Check| {
            ensure!(!matches!(check.target, Place::Team(_)), "its target cannot be a team");
            if let Claim::Covered { percent, .. } = check.claim {
                ensure!((0.0..=100.0).contains(&percent), "percent must be from 0 to 100, not {percent}");
            }
            let type_id = check.viewer.type_id;
            ensure!(
                type_id.is_none() || map.catalog.revealer_type(type_id).is_some(),
                "its viewer's type is not among the types"
            );
            Ok(map.senses(&check.viewer).sight.validate(map.settings.bounds.cell_size)?)
        };
        self.pinned
            .iter()
            .try_for_each(|check| validate(check).with_context(|| format!("check {:?}", check.title(map))))
    }
}
