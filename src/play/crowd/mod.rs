//! A seeded crowd. Its agents keep to the rule of walking, and pass through each other.

mod mind;
mod venues;
mod ways;

pub use ways::cell_at;

use super::walking::Walking;
use super::{Agent, TICKS_PER_SECOND};
use crate::map::{Map, SiteKind, corner_of};
use fastrand::Rng;
use fogwright_runtime::{Cell, Terrain};
use glam::Vec2;
use mind::{Mind, World};
use std::collections::BTreeSet;
use std::sync::Arc;
use venues::Layout;

/// Without a spawn area, agents start on at most about this many different cells.
const MOST_STARTING_CELLS: usize = 1 << 20;
/// After an edit the crowd stands still for a tick for each so many cells, and for at most a third of a second. A
/// survey of a large map takes many frames, and a stroke then costs one of them and not one for each dab.
const CELLS_A_TICK_OF_PAUSE: usize = 1 << 16;
const LONGEST_PAUSE_TICKS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Behaviour {
    Wander,
    Visit,
    Rest,
    Facility,
}

impl Behaviour {
    pub const ALL: [Self; 4] = [Self::Wander, Self::Visit, Self::Rest, Self::Facility];
}

#[derive(Debug, Clone)]
pub struct Crowd {
    pub agents: Vec<Agent>,
    minds: Vec<Mind>,
    rng: Rng,
    taken_spots: BTreeSet<(u32, u32)>,
    /// `None` from a change of the ground until the next step, so that editing a paused map costs nothing.
    layout: Option<Arc<Layout>>,
    pause_ticks: usize,
}

/// Where some agents start.
struct Start {
    cells: Vec<Cell>,
    weight: f64,
    /// Without one they are dealt to all teams in turn.
    team: Option<usize>,
}

impl Crowd {
    /// Empty if there is nowhere to stand.
    pub fn new(map: &Map, terrain: &Terrain) -> Self {
        let settings = &map.catalog.crowd;
        let mut rng = Rng::with_seed(settings.seed.into());
        let starts = if settings.agents > 0 { starts(map, terrain) } else { Vec::new() };
        let spawn = |index: usize| {
            let start = &starts[choose_by_weight(starts.iter().map(|start| start.weight), &mut rng)?];
            let position = point_in(start.cells[rng.u32(..start.cells.len() as u32) as usize], &mut rng);
            let team = start.team.unwrap_or(index % map.catalog.teams.len());
            Some((Agent::new(position, team), Mind::new(position, &mut rng)))
        };
        let (agents, minds) = (0..settings.agents as usize).map_while(spawn).unzip();
        Self { agents, minds, rng, taken_spots: BTreeSet::new(), layout: None, pause_ticks: 0 }
    }

    /// What each agent is doing; `None` until its first choice.
    pub fn behaviours(&self) -> impl Iterator<Item = Option<Behaviour>> {
        self.minds.iter().map(|mind| mind.behaviour)
    }

    /// A door opened or closed. Agents keep their goals.
    pub fn forget_ways(&mut self) {
        self.layout = None;
    }

    /// The ground, a door or a site was edited.
    pub fn drop_plans(&mut self, map: &Map) {
        let has_set_out = self.layout.is_some() || self.pause_ticks > 0;
        if has_set_out {
            self.pause_ticks = (map.settings.rect().area() / CELLS_A_TICK_OF_PAUSE).min(LONGEST_PAUSE_TICKS);
        }
        self.forget_ways();
        self.taken_spots.clear();
        self.minds.iter_mut().for_each(Mind::drop_plans);
    }

    pub fn bytes(&self) -> usize {
        self.agents.len() * (size_of::<Agent>() + size_of::<Mind>())
    }

    /// Moves every agent on by a tick, along one straight line each.
    pub fn advance(&mut self, map: &Map, terrain: &Terrain, seconds: f64) {
        if self.agents.is_empty() || self.pause_ticks > 0 {
            self.pause_ticks = self.pause_ticks.saturating_sub(1);
            return;
        }
        let layout = self.layout.clone().unwrap_or_else(|| self.survey(map, terrain));
        let (settings, rng, taken_spots) = (&map.catalog.crowd, &mut self.rng, &mut self.taken_spots);
        let cells_a_second = (settings.speed / map.settings.bounds.cell_size) as f32;
        let mut world = World { layout: &layout, settings, seconds, cells_a_second, rng, taken_spots };
        let mean_step = cells_a_second / TICKS_PER_SECOND as f32;
        for (agent, mind) in self.agents.iter_mut().zip(&mut self.minds) {
            if mind.wait_ticks > 0 {
                mind.wait_ticks -= 1;
                continue;
            }
            let (ahead, step) = (mind.aim - agent.position, mean_step * mind.pace);
            let distance = ahead.length();
            if distance > step {
                agent.position += ahead * (step / distance);
                agent.turn_toward(ahead / distance);
            } else {
                agent.position = mind.aim;
                mind.go_on(&mut world);
            }
        }
    }

    /// An agent that was painted over starts again. One under a closed door waits there.
    fn survey(&mut self, map: &Map, terrain: &Terrain) -> Arc<Layout> {
        let (layout, mut fresh) = (Arc::new(Layout::new(map, terrain)), None);
        for (index, (agent, mind)) in self.agents.iter_mut().zip(&mut self.minds).enumerate() {
            let is_covered = layout.ways.room_at(cell_at(agent.position)).is_none();
            if is_covered && !map.is_painted_free(agent.position.as_dvec2() + corner_of(map.settings.corner)) {
                let fresh = fresh.get_or_insert_with(|| Self::new(map, terrain));
                agent.position = fresh.agents.get(index).map_or(agent.position, |fresh| fresh.position);
            }
            mind.relocate(agent.position, &layout);
        }
        self.layout.insert(layout).clone()
    }
}

/// The spawn areas that have free ground, or else the whole map.
fn starts(map: &Map, terrain: &Terrain) -> Vec<Start> {
    let walking = Walking::new(map, terrain);
    let start = |mut cells: Vec<Cell>, weight: f64, team| {
        cells.retain(|&cell| walking.is_free(cell));
        (weight > 0.0 && !cells.is_empty()).then_some(Start { cells, weight, team })
    };
    let areas = map.sites().filter(|(_, site)| site.kind == SiteKind::Spawn).filter_map(|(object, site)| {
        start(object.covered_cells(&map.settings), site.weight, Some(map.catalog.team_index(object.team)))
    });
    let mut starts: Vec<Start> = areas.collect();
    if starts.is_empty() {
        let rect = terrain.rect();
        starts.extend(start(rect.cells().step_by((rect.area() / MOST_STARTING_CELLS) | 1).collect(), 1.0, None));
    }
    starts
}

/// Anywhere in a cell but at its border.
fn point_in(cell: Cell, rng: &mut Rng) -> Vec2 {
    ways::vector_of(cell) + 0.2 + 0.6 * Vec2::new(rng.f32(), rng.f32())
}

/// `None` if all weights are 0.
fn choose_by_weight(weights: impl Iterator<Item = f64> + Clone, rng: &mut Rng) -> Option<usize> {
    let (drawn, mut sum) = (rng.f64() * weights.clone().sum::<f64>(), 0.0);
    weights.into_iter().position(|weight| {
        sum += weight;
        sum > drawn
    })
}
