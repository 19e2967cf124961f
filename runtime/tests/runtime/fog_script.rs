//! Seeded sequences of calls, and a player that makes them on a fog.

use fastrand::Rng;
use fogwright_runtime::testing::{MATERIALS, WALL, random_cell, random_revealer, random_terrain};
use fogwright_runtime::*;
use std::collections::BTreeMap;

pub const TEAMS: usize = 3;

/// Things are named by a handle, which may be unused or stale.
#[derive(Debug, Clone)]
pub enum Call {
    Revealer(u8, RevealerCall),
    AddArea(u8, usize, Vec<Cell>),
    RemoveArea(u8),
    AddObstacle(u8, Vec<Cell>, u8),
    SwitchObstacle(u8, bool),
    ObstacleLifetime(u8, u32),
    RemoveObstacle(u8),
    SetHider(u8, Hider),
    RemoveHider(u8),
    Write(CellRect, u16, u8),
    Share(usize, usize, bool),
    ResetExplored(usize),
    Regrow(usize, Option<u32>),
}

#[derive(Debug, Clone, Copy)]
pub enum RevealerCall {
    /// Adds it to the team, unless it exists.
    Set(usize, Revealer),
    Step(Cell),
    Team(usize),
    Detector(bool),
    Lifetime(u32),
    Remove,
}

#[derive(Debug, Clone)]
pub struct Turn {
    pub calls: Vec<Call>,
    /// Ends with a refresh in place of a tick.
    pub paused: bool,
}

#[derive(Clone)]
pub struct Script {
    pub terrain: Terrain,
    pub budget: Budget,
    pub turns: Vec<Turn>,
}

impl Script {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let max_side = [40, 150][rng.usize(0..2)];
        let terrain = random_terrain(rng, max_side);
        let budget = Budget {
            fog_scale: [1, 1, 2, 4, 8][rng.usize(0..5)],
            update_interval: [1, 1, 3][rng.usize(0..3)],
            move_threshold: [0, 0, 3][rng.usize(0..3)],
            revealers_per_tick: [0, 0, 2][rng.usize(0..3)],
            cache_megabytes: [0, 64, 64][rng.usize(0..3)],
        };
        let mut turn = |_| Turn {
            calls: (0..rng.u32(0..14)).map(|_| random_call(rng, terrain.rect())).collect(),
            paused: rng.u8(0..10) == 0,
        };
        Self { turns: (0..40).map(&mut turn).collect(), terrain, budget }
    }

    pub fn player(&self) -> Player {
        Player { fog: Fog::new(self.terrain.clone(), TEAMS, self.budget).unwrap(), ids: Ids::default() }
    }
}

fn random_call(rng: &mut Rng, map: CellRect) -> Call {
    let (team, handle, unit) = (rng.usize(0..TEAMS), rng.u8(0..5), rng.u8(0..12));
    let corner = random_cell(rng, map.expand(2));
    let rect = CellRect::new(corner, corner + Cell::new(rng.i32(1..9), rng.i32(1..9)));
    let cells: Vec<Cell> = rect.cells().chain([random_cell(rng, map), corner]).collect();
    let material = if rng.bool() { WALL } else { MATERIALS[rng.usize(0..MATERIALS.len())].0 };
    match rng.u8(0..40) {
        0..8 => Call::Revealer(unit, RevealerCall::Set(team, random_revealer(rng, map, 28))),
        8..18 => Call::Revealer(unit, RevealerCall::Step(Cell::new(rng.i32(-2..=2), rng.i32(-2..=2)))),
        18 => Call::Revealer(unit, RevealerCall::Team(team)),
        19 | 20 => Call::Revealer(unit, RevealerCall::Detector(rng.bool())),
        21 => Call::Revealer(unit, RevealerCall::Lifetime(rng.u32(0..4))),
        22 => Call::Revealer(unit, RevealerCall::Remove),
        23 => Call::AddArea(handle, team, cells),
        24 => Call::RemoveArea(handle),
        25 | 26 => Call::AddObstacle(handle, cells, material),
        27 | 28 => Call::SwitchObstacle(handle, rng.bool()),
        29 => Call::ObstacleLifetime(handle, rng.u32(0..4)),
        30 => Call::RemoveObstacle(handle),
        31..34 => {
            let height = [0, 18, 200][rng.usize(0..3)];
            Call::SetHider(handle, Hider { team, footprint: rect, height, stealthy: unit < 3, remembered: rng.bool() })
        }
        34 => Call::RemoveHider(handle),
        35 | 36 => Call::Write(rect.intersect(map), rng.u16(0..90), if rng.bool() { 0 } else { material }),
        37 => Call::Share(team, rng.usize(0..TEAMS), rng.bool()),
        38 => Call::ResetExplored(team),
        _ => Call::Regrow(team, rng.u32(0..8).checked_sub(2)),
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ids {
    pub revealers: BTreeMap<u8, RevealerId>,
    pub areas: BTreeMap<u8, AreaId>,
    pub obstacles: BTreeMap<u8, ObstacleId>,
    pub hiders: BTreeMap<u8, HiderId>,
}

fn id_of<K: Copy + Default>(ids: &BTreeMap<u8, K>, handle: &u8) -> K {
    ids.get(handle).copied().unwrap_or_default()
}

pub struct Player {
    pub fog: Fog,
    pub ids: Ids,
}

impl Player {
    /// Makes the turn's calls, and leaves its batch to be finished.
    pub fn begin(&mut self, turn: &Turn) -> Batch {
        turn.calls.iter().for_each(|call| self.call(call).unwrap());
        if turn.paused { self.fog.begin_refresh() } else { self.fog.begin_tick() }
    }

    /// Returns the state hash after the turn.
    pub fn play(&mut self, turn: &Turn, backend: &mut dyn Backend) -> u64 {
        turn.calls.iter().for_each(|call| self.call(call).unwrap());
        if turn.paused { self.fog.refresh(backend) } else { self.fog.tick(backend) }.unwrap();
        self.fog.state_hash()
    }

    pub fn call(&mut self, call: &Call) -> Result<(), Error> {
        let Self { fog, ids } = self;
        match call {
            Call::Revealer(handle, call) => self.call_revealer(*handle, *call)?,
            Call::AddArea(handle, team, cells) => {
                let old = ids.areas.insert(*handle, fog.add_area(*team, cells)?);
                fog.remove_area(old.unwrap_or_default());
            }
            Call::RemoveArea(handle) => fog.remove_area(id_of(&ids.areas, handle)),
            Call::AddObstacle(handle, cells, material) => {
                let old = ids.obstacles.insert(*handle, fog.add_obstacle(cells, *material, true)?);
                fog.remove_obstacle(old.unwrap_or_default());
            }
            Call::SwitchObstacle(handle, present) => fog.set_obstacle_present(id_of(&ids.obstacles, handle), *present),
            Call::ObstacleLifetime(handle, ticks) => {
                fog.set_obstacle_lifetime(id_of(&ids.obstacles, handle), Some(*ticks));
            }
            Call::RemoveObstacle(handle) => fog.remove_obstacle(id_of(&ids.obstacles, handle)),
            Call::SetHider(handle, hider) => match id_of(&ids.hiders, handle) {
                id if fog.hider(id).is_some() => fog.set_hider(id, *hider)?,
                _ => _ = ids.hiders.insert(*handle, fog.add_hider(*hider)?),
            },
            Call::RemoveHider(handle) => fog.remove_hider(id_of(&ids.hiders, handle)),
            Call::Write(rect, ground, id) => {
                fog.write_terrain(*rect, &vec![*ground; rect.area()], &vec![*id; rect.area()])?;
            }
            Call::Share(from, to, shared) => fog.share_vision(*from, *to, *shared)?,
            Call::ResetExplored(team) => fog.reset_explored(*team),
            Call::Regrow(team, ticks) => fog.set_regrow(*team, *ticks)?,
        }
        Ok(())
    }

    fn call_revealer(&mut self, handle: u8, call: RevealerCall) -> Result<(), Error> {
        let (fog, id) = (&mut self.fog, id_of(&self.ids.revealers, &handle));
        match (call, fog.revealer(id)) {
            (RevealerCall::Set(team, new), None) => _ = self.ids.revealers.insert(handle, fog.add_revealer(team, new)?),
            (RevealerCall::Set(_, new), Some(_)) => fog.set_revealer(id, new),
            (RevealerCall::Step(step), old) => {
                let old = old.unwrap_or(Revealer::round(Cell::default(), 9, 1, 1));
                fog.set_revealer(id, Revealer { cell: old.cell + step, ..old });
            }
            (RevealerCall::Team(team), _) => fog.set_revealer_team(id, team)?,
            (RevealerCall::Detector(detector), _) => fog.set_revealer_detector(id, detector),
            (RevealerCall::Lifetime(ticks), _) => fog.set_revealer_lifetime(id, Some(ticks)),
            (RevealerCall::Remove, _) => fog.remove_revealer(id),
        }
        Ok(())
    }
}
