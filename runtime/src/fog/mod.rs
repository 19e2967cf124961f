//! The fog that a game links: teams, revealers, obstacles and hiders, over time.
//!
//! A tick runs in this order. `revealers` accepts new poses, `hiders` follows them with point queries, and `planner`
//! lists the masks to compute. A backend computes those. `coverage` merges them, and each team's `view` takes the result.

mod areas;
mod budget;
mod checkpoint;
mod coarse;
mod counts;
mod coverage;
mod explored;
mod grids;
mod hash;
mod hiders;
mod index;
mod lifetimes;
mod obstacles;
mod planner;
mod queries;
mod regrow;
mod revealers;
mod teams;
mod tick;
mod tiles;
mod view;

pub use areas::AreaId;
pub use budget::Budget;
pub use checkpoint::Checkpoint;
pub use hiders::{Hider, HiderEvent, HiderId};
pub use obstacles::ObstacleId;
pub use queries::Stats;
pub use revealers::RevealerId;
pub use tick::Batch;

use crate::{CellRect, Error, Terrain, limits, require};
use std::collections::VecDeque;
use teams::Sharing;

/// What each team sees and has seen, kept up at a cost that follows what changed.
///
/// Positions are in map cells unless a method says fog cells. An id that is no longer valid is ignored.
///
/// ```
/// use fogwright_runtime::{Budget, Cell, Cpu, Fog, Revealer, Rule, Terrain};
///
/// let terrain = Terrain::new(64, 64, Rule::LineOfSight, &[], vec![0; 64 * 64], vec![0; 64 * 64])?;
/// let (mut fog, mut cpu) = (Fog::new(terrain, 2, Budget::default())?, Cpu::default());
/// let scout = fog.add_revealer(0, Revealer::round(Cell::new(10, 10), 8, 18, 18))?;
/// fog.tick(&mut cpu)?;
///
/// fog.set_revealer(scout, Revealer::round(Cell::new(40, 10), 8, 18, 18));
/// fog.tick(&mut cpu)?;
/// assert!(fog.is_explored(0, Cell::new(10, 10)) && !fog.is_visible(0, Cell::new(10, 10)));
/// # Ok::<(), fogwright_runtime::Error>(())
/// ```
#[derive(Debug)]
pub struct Fog {
    budget: Budget,
    grids: grids::Grids,

    // As of the latest batch begun.
    world: World,
    /// Changes of the terrain that wait for an update.
    edits: Vec<grids::Edit>,
    planner: planner::Planner,
    /// The next update starts from nothing.
    masks_are_lost: bool,
    recomputed: usize,
    outstanding: VecDeque<tick::Outstanding>,

    // As of the latest batch finished.
    coverage: coverage::Coverage,
    views: Vec<view::View>,
}

/// All that the game has put into the fog, and how much of it the fog has accepted.
#[derive(Debug, Clone)]
struct World {
    tick: u64,
    sharing: Sharing,
    next_sharing: Sharing,
    revealers: revealers::Revealers,
    areas: areas::Areas,
    obstacles: obstacles::Obstacles,
    hiders: hiders::Hiders,
}

impl World {
    fn new(teams: usize) -> Self {
        let (revealers, areas, obstacles, hiders) = Default::default();
        let sharing = Sharing::new(teams);
        Self { tick: 0, next_sharing: sharing.clone(), sharing, revealers, areas, obstacles, hiders }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.revealers.bytes() + self.areas.bytes() + self.obstacles.bytes() + self.hiders.bytes()
    }
}

impl Fog {
    /// Teams are numbered from 0.
    pub fn new(terrain: Terrain, teams: usize, budget: Budget) -> Result<Self, Error> {
        budget.validate()?;
        require!(teams > 0, "the fog needs at least one team");
        limits::check_count("teams", teams, limits::MAX_TEAMS)?;
        let grids = grids::Grids::new(terrain, budget.fog_scale as i32)?;
        Ok(Self {
            budget,
            world: World::new(teams),
            edits: Vec::new(),
            planner: planner::Planner::default(),
            masks_are_lost: false,
            recomputed: 0,
            outstanding: VecDeque::new(),
            coverage: coverage::Coverage::new(teams),
            views: (0..teams).map(|_| view::View::new(grids.fog().rect())).collect(),
            grids,
        })
    }

    pub fn teams(&self) -> usize {
        self.views.len()
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// How many ticks have been begun.
    pub fn current_tick(&self) -> u64 {
        self.world.tick
    }

    /// The full grid, with the obstacles that are present.
    pub fn terrain(&self) -> &Terrain {
        self.grids.full()
    }

    /// The grid that sight runs on: [`Self::terrain`] at the budget's `fog_scale`.
    pub fn fog_terrain(&self) -> &Terrain {
        self.grids.fog()
    }

    /// Replaces the static terrain in `rect`, under any obstacles, with row-major values.
    pub fn write_terrain(&mut self, rect: CellRect, ground: &[u16], obstacles: &[u8]) -> Result<(), Error> {
        self.grids.write_static(rect, ground, obstacles)
    }

    /// From the next update, `to` sees what the revealers and areas of `from` see. It is one-way, and not passed on.
    pub fn share_vision(&mut self, from: usize, to: usize, shared: bool) -> Result<(), Error> {
        self.check_team(from)?;
        self.check_team(to)?;
        self.world.next_sharing.set(from, to, shared);
        Ok(())
    }

    fn check_team(&self, team: usize) -> Result<(), Error> {
        require!(team < self.teams(), "there is no team {team}: teams run from 0 to {}", self.teams() - 1);
        Ok(())
    }

    fn tick_after(&self, ticks: Option<u32>) -> Option<u64> {
        ticks.map(|ticks| self.world.tick + u64::from(ticks))
    }
}
