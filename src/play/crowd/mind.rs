//! What one agent chooses to do, and the straight legs by which it gets there.

use super::venues::{Layout, Venue};
use super::ways::{Gate, RoomId, cell_at, vector_of};
use super::{Behaviour, choose_by_weight, point_in};
use crate::map::{CrowdSettings, SiteKind};
use crate::play::tick_at;
use fastrand::Rng;
use glam::Vec2;
use std::collections::BTreeSet;
use std::ops::Range;

/// How far a wanderer looks, in seconds of walking, and at how many points on the way at most.
const WANDER_SECONDS: Range<f32> = 5.0..25.0;
const MOST_PROBES: f32 = 64.0;
/// How much of the choice of a point in a gate is chance, so that a crowd spreads over a passage.
const SCATTER: f32 = 0.4;

#[derive(Debug, Clone)]
pub struct Mind {
    /// The end of the present leg.
    pub aim: Vec2,
    pub wait_ticks: u32,
    /// Its speed, as a share of the crowd's.
    pub pace: f32,
    pub behaviour: Option<Behaviour>,
    /// Where it will be at the leg's end. `None` under a closed door.
    room: Option<RoomId>,
    /// The leg through a gate, and the room beyond.
    crossing: Option<(Vec2, RoomId)>,
    errand: Option<Errand>,
    /// The venue and the waiting spot that it holds.
    spot: Option<(u32, u32)>,
}

#[derive(Debug, Clone, Copy)]
struct Errand {
    goal: Vec2,
    guide: Guide,
    stay_ticks: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Guide {
    /// Any gate that leads nearer. It gives up where none does.
    Sight,
    /// Those of a venue.
    Signposts(u32),
    /// A search, for the last few rooms.
    Search,
}

/// What minds decide by, and what they share.
pub struct World<'a> {
    pub layout: &'a Layout,
    pub settings: &'a CrowdSettings,
    pub seconds: f64,
    pub cells_a_second: f32,
    pub rng: &'a mut Rng,
    pub taken_spots: &'a mut BTreeSet<(u32, u32)>,
}

impl Mind {
    pub fn new(position: Vec2, rng: &mut Rng) -> Self {
        Self {
            aim: position,
            // So that they do not all set out at once.
            wait_ticks: rng.u32(..tick_at(2.0) as u32),
            pace: 0.75 + 0.5 * rng.f32(),
            behaviour: None,
            room: None,
            crossing: None,
            errand: None,
            spot: None,
        }
    }

    /// The venues are no longer those that it knew.
    pub fn drop_plans(&mut self) {
        (self.errand, self.spot) = (None, None);
    }

    /// Finds itself in a new layout.
    pub fn relocate(&mut self, position: Vec2, layout: &Layout) {
        (self.aim, self.crossing, self.room) = (position, None, layout.ways.room_at(cell_at(position)));
    }

    /// It stands at its aim, and needs another or a wait.
    pub fn go_on(&mut self, world: &mut World) {
        let Some(room) = self.room else { return };
        if let Some((aim, beyond)) = self.crossing.take() {
            (self.aim, self.room) = (aim, Some(beyond));
        } else if let Some(errand) = self.errand.take() {
            self.errand = self.pursue(errand, room, world);
        } else {
            self.choose(room, world);
        }
    }

    fn choose(&mut self, room: RoomId, world: &mut World) {
        self.spot.take().inspect(|spot| _ = world.taken_spots.remove(spot));
        let (layout, weights, seconds) = (world.layout, world.settings.weights, world.seconds);
        let island = layout.ways.island_of(room);
        let appeal = |kind| {
            layout.venues.iter().map(move |venue: &Venue| {
                let is_open = venue.site.kind == kind && venue.timing.covers(seconds);
                if is_open && venue.islands.binary_search(&island).is_ok() { venue.site.weight } else { 0.0 }
            })
        };
        // A behaviour with nowhere to go is not among the choices.
        let if_any = |kind, weight| if appeal(kind).any(|appeal| appeal > 0.0) { weight } else { 0 };
        let visits = [if_any(SiteKind::Attractor, weights.visit), if_any(SiteKind::Facility, weights.facility)];
        let weights = [weights.wander, visits[0], weights.rest, visits[1]].map(f64::from);
        let behaviour =
            choose_by_weight(weights.into_iter(), world.rng).map_or(Behaviour::Rest, |at| Behaviour::ALL[at]);
        let stay_ticks = tick_at(world.settings.stay_seconds * (0.5 + world.rng.f64())) as u32;
        self.behaviour = Some(behaviour);
        match behaviour {
            Behaviour::Rest => self.wait_ticks = stay_ticks,
            Behaviour::Wander => self.errand = Some(self.stroll(world)),
            Behaviour::Visit | Behaviour::Facility => {
                let kind = if behaviour == Behaviour::Visit { SiteKind::Attractor } else { SiteKind::Facility };
                let venue = choose_by_weight(appeal(kind), world.rng);
                self.errand = venue.and_then(|venue| self.visit(venue as u32, island, stay_ticks, world));
            }
        }
    }

    /// Part of the way along the most open of a few directions, so that wanderers do not gather at walls.
    fn stroll(&self, world: &mut World) -> Errand {
        let (ways, rng) = (&world.layout.ways, &mut *world.rng);
        let seconds = WANDER_SECONDS.start + (WANDER_SECONDS.end - WANDER_SECONDS.start) * rng.f32();
        let reach = (seconds * world.cells_a_second).max(2.0);
        let spacing = (reach / MOST_PROBES).max(0.9);
        let probe = |_| {
            let step = (Vec2::new(rng.f32(), rng.f32()) - 0.5).normalize_or(Vec2::X) * spacing;
            let points = (1..=(reach / spacing) as u16).map(|count| self.aim + step * f32::from(count));
            (points.take_while(|&point| ways.room_at(cell_at(point)).is_some()).count(), step)
        };
        let (free, step) = (0..3).map(probe).max_by_key(|&(free, _)| free).unwrap_or_default();
        let cell = cell_at(self.aim + step * (free as f32 * (0.5 + 0.5 * rng.f32())).ceil());
        Errand { goal: point_in(cell, rng), guide: Guide::Sight, stay_ticks: 0 }
    }

    /// To a free waiting spot, or else for a short look around.
    fn visit(&mut self, index: u32, island: u32, stay_ticks: u32, world: &mut World) -> Option<Errand> {
        let (ways, venue) = (&world.layout.ways, &world.layout.venues[index as usize]);
        let is_reachable = |&point: &u32| {
            ways.room_at(cell_at(venue.points[point as usize])).is_some_and(|room| ways.island_of(room) == island)
        };
        let mut from_anywhere = |count: u32| {
            let start = world.rng.u32(..count.max(1));
            (start..count).chain(0..start).filter(is_reachable)
        };
        let count = venue.points.len() as u32;
        let spot = from_anywhere(venue.site.spots.min(count)).find(|&spot| world.taken_spots.insert((index, spot)));
        self.spot = spot.map(|spot| (index, spot));
        let goal = venue.points[spot.or_else(|| from_anywhere(count).next())? as usize];
        Some(match spot {
            Some(_) => Errand { goal, guide: Guide::Signposts(index), stay_ticks },
            None => Errand { goal: point_in(cell_at(goal), world.rng), guide: Guide::Signposts(index), stay_ticks: 0 },
        })
    }

    /// Starts the next leg, and returns what is left of the errand.
    fn pursue(&mut self, mut errand: Errand, room: RoomId, world: &mut World) -> Option<Errand> {
        let (ways, here, goal) = (&world.layout.ways, self.aim, errand.goal);
        if here == goal {
            self.wait_ticks = errand.stay_ticks;
            return None;
        }
        let goal_room = ways.room_at(cell_at(goal)).filter(|&found| ways.island_of(found) == ways.island_of(room));
        if goal_room == Some(room) {
            self.aim = goal;
            return Some(errand);
        }
        if errand.guide == Guide::Sight {
            let cells = ways.cells_of(room);
            let (min, max) = (vector_of(cells.min) + 0.5, vector_of(cells.max) - 0.5);
            let beyond = |gate: &Gate| gate.nearest(goal) + gate.across;
            let is_nearer = |gate: &&Gate| beyond(gate).distance(goal) + 0.1 < goal.clamp(min, max).distance(goal);
            let detour = |gate: &&Gate| (gate.nearest(here).distance(here) + beyond(gate).distance(goal)).to_bits();
            let gate = ways.gates_of(room).iter().filter(is_nearer).min_by_key(detour).filter(|_| goal_room.is_some());
            match gate {
                Some(gate) => self.pass(gate, goal, world.rng),
                None => self.aim = min + (max - min) * Vec2::new(world.rng.f32(), world.rng.f32()),
            }
            return gate.map(|_| errand);
        }
        let goal_room = goal_room?;
        let posted = match errand.guide {
            Guide::Signposts(venue) => world.layout.signposts(venue as usize).from(room),
            _ => None,
        };
        if posted.is_none() {
            errand.guide = Guide::Search;
        }
        let (next, toward) = posted.or_else(|| Some((ways.next_toward(room, goal_room)?, goal)))?;
        self.pass(ways.gate_between(room, next, here)?, toward, world.rng);
        Some(errand)
    }

    /// Heads through a gate, about where the straight line to `toward` meets it.
    fn pass(&mut self, gate: &Gate, toward: Vec2, rng: &mut Rng) {
        let [before, after] = [self.aim, toward].map(|end| (end - gate.at(0.0)).dot(gate.across).abs() + 0.5);
        let straight = gate.nearest(self.aim.lerp(toward, before / (before + after)));
        let point = straight.lerp(gate.at(rng.f32()), SCATTER);
        (self.aim, self.crossing) = (point + 0.25 * gate.across, Some((point + 0.75 * gate.across, gate.to)));
    }
}
