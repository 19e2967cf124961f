//! Holds the fog equal, after random histories, to a model that computes everything afresh.

use crate::fog_script::{Call, Player, RevealerCall, Script, TEAMS};
use fogwright_runtime::testing::MATERIALS;
use fogwright_runtime::*;
use std::collections::{BTreeMap, BTreeSet};

/// Material ids from the weakest claim on a cell to the strongest.
const RANKING: [u8; 9] = [0, 7, 6, 3, 2, 5, 255, 4, 1];

fn strongest(ids: impl Iterator<Item = u8>) -> u8 {
    ids.max_by_key(|id| RANKING.iter().position(|ranked| ranked == id)).unwrap()
}

struct Obstacle {
    cells: Vec<Cell>,
    material: u8,
    present: bool,
    last_tick: u64,
}

struct Unit {
    team: usize,
    revealer: Revealer,
    detector: bool,
    last_tick: u64,
}

#[derive(Default)]
struct Team {
    allies: BTreeSet<usize>,
    visible: Mask,
    /// Explored cells out of sight, with the tick at which they left it.
    left: BTreeMap<[i32; 2], u64>,
    regrow: Option<u32>,
    seen: BTreeSet<HiderId>,
    known: BTreeMap<HiderId, Hider>,
}

struct Model {
    fixed: Terrain,
    scale: i32,
    tick: u64,
    units: BTreeMap<u8, Unit>,
    areas: BTreeMap<u8, (usize, Vec<Cell>)>,
    obstacles: BTreeMap<u8, Obstacle>,
    teams: [Team; TEAMS],
}

impl Model {
    fn new(script: &Script) -> Self {
        let (units, areas, obstacles, teams) = Default::default();
        let scale = script.budget.fog_scale as i32;
        Self { fixed: script.terrain.clone(), scale, tick: 0, units, areas, obstacles, teams }
    }

    fn call(&mut self, call: Call) {
        let tick = self.tick;
        match call {
            Call::Revealer(handle, call) => self.call_revealer(handle, call),
            Call::AddArea(handle, team, cells) => _ = self.areas.insert(handle, (team, cells)),
            Call::RemoveArea(handle) => _ = self.areas.remove(&handle),
            Call::AddObstacle(handle, cells, material) => {
                self.obstacles.insert(handle, Obstacle { cells, material, present: true, last_tick: u64::MAX });
            }
            Call::SwitchObstacle(handle, present) => {
                self.obstacles.entry(handle).and_modify(|obstacle| obstacle.present = present);
            }
            Call::ObstacleLifetime(handle, ticks) => {
                self.obstacles.entry(handle).and_modify(|obstacle| obstacle.last_tick = tick + u64::from(ticks));
            }
            Call::RemoveObstacle(handle) => _ = self.obstacles.remove(&handle),
            Call::SetHider(..) | Call::RemoveHider(_) => {}
            Call::Write(rect, ground, id) => {
                _ = self.fixed.write(rect, &vec![ground; rect.area()], &vec![id; rect.area()])
            }
            Call::Share(from, to, true) => _ = self.teams[to].allies.insert(from),
            Call::Share(from, to, false) => _ = self.teams[to].allies.remove(&from),
            Call::ResetExplored(team) => self.teams[team].left.clear(),
            Call::Regrow(team, ticks) => {
                self.teams[team].regrow = ticks;
                self.teams[team].left.values_mut().for_each(|left| *left = tick);
            }
        }
    }

    fn call_revealer(&mut self, handle: u8, call: RevealerCall) {
        match (call, self.units.get_mut(&handle)) {
            (RevealerCall::Set(team, revealer), None) => {
                self.units.insert(handle, Unit { team, revealer, detector: false, last_tick: u64::MAX });
            }
            (RevealerCall::Set(_, revealer), Some(unit)) => unit.revealer = revealer,
            (RevealerCall::Step(step), Some(unit)) => unit.revealer.cell = unit.revealer.cell + step,
            (RevealerCall::Team(team), Some(unit)) => unit.team = team,
            (RevealerCall::Detector(detector), Some(unit)) => unit.detector = detector,
            (RevealerCall::Lifetime(ticks), Some(unit)) => unit.last_tick = self.tick + u64::from(ticks),
            (RevealerCall::Remove, _) => _ = self.units.remove(&handle),
            (_, None) => {}
        }
    }

    fn advance(&mut self) {
        self.tick += 1;
        self.units.retain(|_, unit| unit.last_tick >= self.tick);
        self.obstacles.retain(|_, obstacle| obstacle.last_tick >= self.tick);
    }

    fn terrain(&self, scale: i32) -> Terrain {
        let map = self.fixed.rect();
        let mut ids = self.fixed.obstacles().to_vec();
        for obstacle in self.obstacles.values().filter(|obstacle| obstacle.present) {
            for index in obstacle.cells.iter().filter(|&&cell| map.contains(cell)).map(|&cell| map.index_of(cell)) {
                ids[index] = strongest([ids[index], obstacle.material].into_iter());
            }
        }
        let coarse = map.in_blocks(scale);
        let coarsen = |block| {
            let cells = || CellRect::of_block(block, scale).intersect(map).cells().map(|cell| map.index_of(cell));
            (cells().map(|index| self.fixed.ground()[index]).max().unwrap(), strongest(cells().map(|index| ids[index])))
        };
        let (ground, ids) = coarse.cells().map(coarsen).unzip();
        Terrain::new(coarse.max.x as u32, coarse.max.y as u32, self.fixed.rule(), &MATERIALS, ground, ids).unwrap()
    }

    fn feeds(&self, source: usize, team: usize) -> bool {
        source == team || self.teams[team].allies.contains(&source)
    }

    fn area_mask(&self, team: usize) -> Mask {
        let map = self.fixed.rect();
        let mut mask = Mask::new(map.in_blocks(self.scale));
        let cells = self.areas.values().filter(|(owner, _)| self.feeds(*owner, team)).flat_map(|(_, cells)| cells);
        cells.filter(|&&cell| map.contains(cell)).for_each(|c| mask.set(Cell::new(c.x / self.scale, c.y / self.scale)));
        mask
    }

    fn check_sight(&mut self, player: &Player, all_accepted: bool) {
        let fog = &player.fog;
        for team in 0..TEAMS {
            let mut visible = self.area_mask(team);
            assert_eq!(fog.always_visible(team), visible);
            fog.accepted_revealers(team).for_each(|placed| visible.merge(&reference::mask(fog.fog_terrain(), &placed)));
            assert_eq!(*fog.visible(team), visible);

            let Team { visible: before, left, .. } = &mut self.teams[team];
            left.retain(|&cell, _| !visible.get(cell.into()));
            let lost = visible.rect().cells().filter(|&cell| before.get(cell) && !visible.get(cell));
            left.extend(lost.map(|cell| (cell.into(), self.tick)));
            *before = visible;
        }

        // Where the revealers stand must not depend on history either.
        let budget = Budget { fog_scale: self.scale as u32, ..Budget::default() };
        let mut fresh = Fog::new(fog.terrain().clone(), TEAMS, budget).unwrap();
        for (handle, unit) in &self.units {
            let id = player.ids.revealers[handle];
            assert_eq!(fog.revealer(id), Some(unit.revealer));
            assert!(!all_accepted || fog.accepted_pose(id) == Some(unit.revealer));
            if let Some(pose) = fog.accepted_pose(id) {
                fresh.add_revealer(unit.team, pose).unwrap();
            }
        }
        let _ = fresh.begin_tick();
        let placed = |fog: &Fog, teams: &[usize]| -> std::collections::HashSet<Revealer> {
            teams.iter().flat_map(|&team| fog.accepted_revealers(team)).collect()
        };
        assert_eq!(placed(fog, &[0, 1, 2]), placed(&fresh, &[0, 1, 2]));
        for team in (0..TEAMS).filter(|_| all_accepted) {
            let sources: Vec<usize> = (0..TEAMS).filter(|&source| self.feeds(source, team)).collect();
            assert_eq!(placed(fog, &[team]), placed(&fresh, &sources));
        }
    }

    fn check_explored(&mut self, fog: &Fog) {
        for (index, team) in self.teams.iter_mut().enumerate() {
            team.left.retain(|_, &mut left| team.regrow.is_none_or(|ticks| left + u64::from(ticks) > self.tick));
            let mut explored = Mask::new(fog.fog_terrain().rect());
            explored.merge(&team.visible);
            team.left.keys().for_each(|&cell| explored.set(cell.into()));
            assert_eq!(*fog.explored(index), explored);
        }
    }

    fn sees(&self, player: &Player, team: usize, hider: &Hider) -> bool {
        let (fog, cells) = (&player.fog, hider.footprint.intersect(self.fixed.rect()));
        let units = self.units.iter().filter(|(_, unit)| self.feeds(unit.team, team));
        let mut lookers = units.filter(|(_, unit)| unit.detector || !hider.stealthy);
        let areas = self.area_mask(team);
        let reveals = |handle: &u8, unit: &Unit, cell| match self.scale {
            1 => reference::reveals(fog.terrain(), &Revealer { target: hider.height, ..unit.revealer }, cell),
            _ => fog.can_see(player.ids.revealers[handle], cell, hider.height),
        };
        self.feeds(hider.team, team)
            || (!hider.stealthy && cells.in_blocks(self.scale).cells().any(|cell| areas.get(cell)))
            || lookers.any(|(handle, unit)| cells.cells().any(|cell| reveals(handle, unit, cell)))
    }

    fn check_hiders(&mut self, player: &Player) {
        let fog = &player.fog;
        let hiders = player.ids.hiders.values().filter_map(|&id| Some((id, fog.hider(id)?)));
        for team in 0..TEAMS {
            let seen: BTreeMap<_, _> = hiders.clone().filter(|(_, hider)| self.sees(player, team, hider)).collect();
            let mut known = std::mem::take(&mut self.teams[team].known);
            known.retain(|_, hider| hider.remembered && !self.sees(player, team, hider));
            known.extend(&seen);
            assert_eq!(fog.known_hiders(team).collect::<BTreeMap<_, _>>(), known);
            assert!(hiders.clone().all(|(id, _)| fog.hider_is_seen(id, team) == seen.contains_key(&id)));

            let seen: BTreeSet<_> = seen.into_keys().collect();
            let changed = seen.symmetric_difference(&self.teams[team].seen);
            let events = changed.map(|&hider| HiderEvent { hider, team, entered: seen.contains(&hider) });
            assert!(fog.hider_events().iter().copied().filter(|event| event.team == team).eq(events));
            (self.teams[team].seen, self.teams[team].known) = (seen, known);
        }
    }
}

fn assert_same_grids(terrain: &Terrain, expected: &Terrain) {
    assert!(terrain.ground() == expected.ground() && terrain.obstacles() == expected.obstacles());
    assert!(terrain.patches() == expected.patches());
}

/// Keeps a copy of a mask by what the dirty rectangles say, as a texture upload would.
fn upload(copy: &mut [bool], map: CellRect, part: &Mask) {
    part.rect().cells().for_each(|cell| copy[map.index_of(cell)] = part.get(cell));
}

#[test]
fn any_history_gives_the_fog_of_a_fresh_computation() {
    for seed in 0..60 {
        println!("seed {seed}");
        let script = Script::random(seed);
        let (mut player, mut model, budget) = (script.player(), Model::new(&script), script.budget);
        let never_lags = budget.move_threshold == 0 && budget.revealers_per_tick == 0;
        let mut mirror = player.fog.fog_terrain().clone();
        let map = mirror.rect();
        let (mut visible_texture, mut explored_texture) = (vec![false; map.area()], vec![false; map.area()]);
        for turn in &script.turns {
            let is_update = turn.paused || model.tick.is_multiple_of(budget.update_interval.into());
            turn.calls.iter().for_each(|call| model.call(call.clone()));
            if !turn.paused {
                model.advance();
            }
            let batch = player.begin(turn);
            let terrain = player.fog.fog_terrain();
            for &rect in &batch.terrain_changed {
                let (ground, ids): (Vec<_>, Vec<_>) =
                    rect.cells().map(|cell| (terrain.ground_at(cell), terrain.obstacle_at(cell))).unzip();
                mirror.write(rect, &ground, &ids);
            }
            let masks = Reference.masks(&mirror, &batch.revealers);
            player.fog.finish_tick(batch, masks).unwrap();

            assert_same_grids(player.fog.terrain(), &model.terrain(1));
            assert_same_grids(player.fog.fog_terrain(), &model.terrain(model.scale));
            assert_same_grids(player.fog.fog_terrain(), &mirror);
            if is_update {
                model.check_sight(&player, never_lags || turn.paused);
            }
            if is_update && never_lags {
                model.check_hiders(&player);
            }
            model.check_explored(&player.fog);

            let fog = &mut player.fog;
            for rect in fog.take_dirty(0) {
                upload(&mut visible_texture, map, &fog.visible_in(0, rect));
                upload(&mut explored_texture, map, &fog.explored_in(0, rect));
            }
            assert!(map.cells().map(|cell| fog.visible(0).get(cell)).eq(visible_texture.iter().copied()));
            assert!(map.cells().map(|cell| fog.explored(0).get(cell)).eq(explored_texture.iter().copied()));
        }
    }
}
