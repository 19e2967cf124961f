//! What a map says of its crowd: how many walk, what they choose, and the sites that they come from and go to.

use super::{Catalog, Id, Map, Object, Role, cell_of};
use anyhow::{Result, ensure};
use fogwright_runtime::export::Shape;
use fogwright_runtime::limits::check_count;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const MAX_AGENTS: u32 = 500_000;
pub const MAX_SPOTS: u32 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CrowdSettings {
    pub agents: u32,
    pub seed: u32,
    /// The mean, in world units a second.
    pub speed: f64,
    /// The mean time of a rest, or of a wait at a site.
    pub stay_seconds: f64,
    pub weights: Weights,
    /// What agents see with, recorded ones too. Without it they reveal nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revealer_type: Option<Id>,
}

/// How often an agent chooses each behaviour.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weights {
    pub wander: u32,
    pub visit: u32,
    pub rest: u32,
    pub facility: u32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        let weights = Weights { wander: 40, visit: 30, rest: 20, facility: 10 };
        Self { agents: 0, seed: 1, speed: 1.4, stay_seconds: 8.0, weights, revealer_type: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SiteKind {
    Attractor,
    Facility,
    /// Agents start in it, on its team.
    Spawn,
}

/// A place that means something to the crowd, and nothing to the fog.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    pub kind: SiteKind,
    pub shape: Shape,
    /// How often it is chosen among those of its kind, from 0 to 2.
    pub weight: f64,
    /// How many can wait in it. Those who find no free spot look around and leave.
    pub spots: u32,
    /// It adds the heat of this many agents at its middle.
    pub heat: f64,
}

impl SiteKind {
    pub const ALL: [Self; 3] = [Self::Attractor, Self::Facility, Self::Spawn];

    pub fn name(self) -> &'static str {
        match self {
            Self::Attractor => "Attractor",
            Self::Facility => "Facility",
            Self::Spawn => "Spawn area",
        }
    }
}

impl Site {
    pub fn new(kind: SiteKind, shape: Shape) -> Self {
        Self { kind, shape, weight: 1.0, spots: 12, heat: 0.0 }
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!((0.0..=2.0).contains(&self.weight), "its weight must be from 0 to 2, not {}", self.weight);
        ensure!((0.0..=1e6).contains(&self.heat), "its heat must be from 0 to a million, not {}", self.heat);
        Ok(check_count("waiting spots", self.spots as usize, MAX_SPOTS as usize)?)
    }
}

impl Catalog {
    /// Makes the crowd a load on the fog: if it saw nothing, it sees as the first revealer type.
    pub fn set_load(&mut self, agents: u32) {
        self.crowd.agents = agents;
        self.crowd.revealer_type = self.crowd.revealer_type.or(self.types.first().map(|named| named.id));
    }
}

impl Object {
    pub fn site(&self) -> Option<Site> {
        if let Role::Site(site) = self.role { Some(site) } else { None }
    }
}

impl Map {
    pub fn sites(&self) -> impl Iterator<Item = (&Object, Site)> {
        self.objects.values().filter_map(|object| Some((&**object, object.site()?)))
    }

    /// Whether a crowd or recorded tracks move over it.
    pub fn has_agents(&self) -> bool {
        self.catalog.crowd.agents > 0 || self.catalog.tracks.is_some()
    }

    pub fn agents_reveal(&self) -> bool {
        self.has_agents() && self.catalog.revealer_type(self.catalog.crowd.revealer_type).is_some()
    }

    /// Whether a grid point is on the map, and what is painted there lets a walker stand.
    pub fn is_painted_free(&self, point: DVec2) -> bool {
        let cell = cell_of(point);
        self.settings.rect().contains(cell)
            && self.catalog.material(self.obstacles.get(cell)).is_none_or(|material| !material.blocks_walking)
    }

    /// Up to `count` grid points, spread evenly over the free ground of a shape. The first few are its waiting spots.
    pub fn points_in(&self, object: &Object, count: u32) -> Vec<DVec2> {
        /// The R2 sequence, of which every start is evenly spread.
        const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
        let (Some(shape), Some(axes)) = (object.role.shape(), object.shape_axes(self.settings.bounds.cell_size)) else {
            return Vec::new();
        };
        let own = (0..20 * count).map(|index| (STEP * f64::from(index) + 0.5).fract() * 2.0 - 1.0);
        let points = own.filter(|own| !shape.round || own.length() <= 1.0).map(|own| object.position + axes * own);
        // Clear of the cell's border, and so of any wall beside it.
        let inset = points.map(|point| point.clamp(point.floor() + 0.2, point.floor() + 0.8));
        inset.filter(|&point| self.is_painted_free(point)).take(count as usize).collect()
    }

    pub(super) fn validate_crowd(&self) -> Result<()> {
        let CrowdSettings { agents, speed, stay_seconds, revealer_type, .. } = self.catalog.crowd;
        check_count("agents", agents as usize, MAX_AGENTS as usize)?;
        ensure!((0.01..=1000.0).contains(&speed), "the crowd's speed must be from 0.01 to 1000, not {speed}");
        ensure!((0.0..=3600.0).contains(&stay_seconds), "the crowd's stay must be from 0 to 3600 s");
        ensure!(
            revealer_type.is_none() || self.catalog.revealer_type(revealer_type).is_some(),
            "the crowd's type is not among the types"
        );
        self.catalog.heat.validate()?;
        self.catalog.tracks.iter().try_for_each(super::PlacedTracks::validate)
    }
}
