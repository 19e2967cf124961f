//! The crowd and the recorded tracks in play: where their agents are, what they reveal, and the heat that they leave.

use super::cast::Set;
use super::crowd::{Crowd, cell_at};
use super::heat::Heat;
use super::replay::Replay;
use super::walking::Footing;
use super::{Figure, Pose, Unit};
use crate::map::{Id, Map, SiteKind, corner_of, facing_of};
use fogwright_runtime::export::Timing;
use fogwright_runtime::{Error, Fog, Revealer, RevealerId};
use glam::Vec2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agent {
    /// In local cells.
    pub position: Vec2,
    heading: Vec2,
    pub team: u8,
    revealer: Option<RevealerId>,
}

impl Agent {
    pub(super) fn new(position: Vec2, team: usize) -> Self {
        Self { position, heading: Vec2::NEG_Y, team: team as u8, revealer: None }
    }

    /// It takes a few ticks, so that a cone of sight does not jerk.
    pub(super) fn turn_toward(&mut self, heading: Vec2) {
        self.heading += 0.15 * (heading - self.heading);
    }

    pub(super) fn leave(&mut self, fog: &mut Fog) {
        self.revealer.take().into_iter().for_each(|id| fog.remove_revealer(id));
    }

    fn pose(&self, map: &Map) -> Pose {
        let position = self.position.as_dvec2() + corner_of(map.settings.corner);
        Pose { position, facing_degrees: facing_of(self.heading.as_dvec2()) }
    }
}

/// A part that is `None` is made afresh when it is next needed.
#[derive(Debug, Clone, Default)]
pub struct Agents {
    crowd: Option<Crowd>,
    replay: Replay,
    heat: Option<Heat>,
    /// The sites that add heat: where, how much and when.
    hearths: Option<Vec<(Vec2, f32, Timing)>>,
}

impl Agents {
    pub fn iter(&self) -> impl Iterator<Item = &Agent> {
        self.crowd.iter().flat_map(|crowd| &crowd.agents).chain(&self.replay.agents)
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Agent> {
        self.crowd.iter_mut().flat_map(|crowd| &mut crowd.agents).chain(&mut self.replay.agents)
    }

    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    /// `None` if nothing on the map gives any.
    pub fn heat(&self) -> Option<&Heat> {
        self.heat.as_ref()
    }

    pub(super) fn revealers(&self) -> impl Iterator<Item = RevealerId> {
        self.iter().filter_map(|agent| agent.revealer)
    }

    pub(super) fn bytes(&self) -> usize {
        self.crowd.as_ref().map_or(0, Crowd::bytes) + self.heat.as_ref().map_or(0, Heat::bytes)
    }

    /// A door opened or closed.
    pub(super) fn forget_ways(&mut self) {
        self.crowd.iter_mut().for_each(Crowd::forget_ways);
    }

    /// The fog that they were in is gone.
    pub(super) fn forget_fog(&mut self) {
        self.iter_mut().for_each(|agent| agent.revealer = None);
    }

    /// Drops what an edit has outdated. Returns whether it changed the settings that they run by.
    pub(super) fn follow_edit(&mut self, map: &Map, old: &Map, fog: &mut Fog) -> bool {
        let (now, then) = (&map.catalog, &old.catalog);
        let edited: Vec<_> =
            map.changed_objects(old).flat_map(|id| [map, old].map(|map| map.objects.get(&id))).flatten().collect();
        let kinds: Vec<SiteKind> = edited.iter().filter_map(|object| Some(object.site()?.kind)).collect();
        let stage = |map: &Map| {
            let teams: Vec<_> = map.catalog.teams.iter().map(|team| (team.id, team.name.clone())).collect();
            (map.settings.rect(), map.settings.bounds, teams)
        };
        let restaged = stage(map) != stage(old);
        let respawns = restaged
            || kinds.contains(&SiteKind::Spawn)
            || (now.crowd.agents, now.crowd.seed) != (then.crowd.agents, then.crowd.seed);
        let replays = restaged || now.tracks != then.tracks;
        if respawns || replays || now.crowd.revealer_type != then.crowd.revealer_type || now.types != then.types {
            self.iter_mut().for_each(|agent| agent.leave(fog));
        }
        self.crowd.take_if(|_| respawns);
        if replays {
            self.replay = Replay::default();
        }
        if Footing::of(map) != Footing::of(old)
            || edited.iter().any(|object| object.role.shape().is_some())
            || map.changed_cells(old).next().is_some()
        {
            self.crowd.iter_mut().for_each(|crowd| crowd.drop_plans(map));
        }
        let remeasures = now.heat.measure != then.heat.measure;
        if respawns || replays || remeasures || !kinds.is_empty() {
            (self.heat, self.hearths) = (None, None);
        }
        restaged || replays || remeasures || now.crowd != then.crowd
    }

    /// Moves them on to the set's time, one tick later.
    pub(super) fn advance(&mut self, set: &mut Set) -> Result<(), Error> {
        self.crowd.iter_mut().for_each(|crowd| crowd.advance(set.map, set.fog.terrain(), set.seconds));
        self.place(set)
    }

    /// Puts them into the fog as they are now.
    pub(super) fn place(&mut self, set: &mut Set) -> Result<(), Error> {
        let (map, fog) = (set.map, &mut *set.fog);
        self.crowd.get_or_insert_with(|| Crowd::new(map, fog.terrain()));
        self.replay.advance(map, fog, set.seconds);
        let Some(senses) = map.catalog.revealer_type(map.catalog.crowd.revealer_type).map(|named| named.senses) else {
            return Ok(());
        };
        let round = Some(map.revealer_at(&senses, Default::default(), 0.0)).filter(|revealer| revealer.cone.is_none());
        for agent in self.iter_mut() {
            let revealer = match round {
                Some(round) => {
                    Revealer { cell: cell_at(agent.position.clamp(Vec2::splat(-1e8), Vec2::splat(1e8))), ..round }
                }
                None => {
                    let pose = agent.pose(map);
                    map.revealer_at(&senses, pose.position, pose.facing_degrees)
                }
            };
            if let Some(id) = agent.revealer {
                fog.set_revealer(id, revealer);
            } else {
                let id = *agent.revealer.insert(fog.add_revealer(agent.team.into(), revealer)?);
                fog.set_revealer_detector(id, senses.detector);
            }
        }
        Ok(())
    }

    /// Adds the present tick to the heat. A filter by what the enemy sees needs the fog to be up to date.
    pub(super) fn give_heat(&mut self, set: &Set, most_samples: usize) {
        let (map, measure) = (set.map, set.map.catalog.heat.measure);
        let hearths = self.hearths.take().unwrap_or_else(|| {
            let warm = map.sites().filter(|(_, site)| site.heat > 0.0 && site.kind != SiteKind::Spawn);
            let local = |position| map.settings.local_from_grid(position).as_vec2();
            warm.map(|(object, site)| (local(object.position), site.heat as f32, object.timing)).collect()
        });
        if map.has_agents() || !hearths.is_empty() {
            let mut heat = self.heat.take().unwrap_or_else(|| Heat::new(&map.settings, measure, most_samples));
            let team = map.catalog.teams.iter().position(|team| Some(team.id) == measure.team);
            let enemies = if measure.seen_by_enemy.is_some() { enemies(map) } else { Vec::new() };
            let is_seen = |agent: &Agent| {
                enemies[usize::from(agent.team)].iter().any(|&enemy| set.fog.is_visible(enemy, cell_at(agent.position)))
            };
            let counted = self.iter().filter(|agent| {
                team.is_none_or(|team| team == usize::from(agent.team))
                    && measure.seen_by_enemy.is_none_or(|wanted| wanted == is_seen(agent))
            });
            // A filter asks about agents, and a site is none.
            let is_unfiltered = team.is_none() && measure.seen_by_enemy.is_none();
            let lit = hearths.iter().filter(|(_, _, timing)| is_unfiltered && timing.covers(set.seconds));
            heat.add_tick(
                counted.map(|agent| (agent.position, 1.0)).chain(lit.map(|&(at, strength, _)| (at, strength))),
            );
            self.heat = Some(heat);
        }
        self.hearths = Some(hearths);
    }

    /// Those that a team would be shown; with no team, all.
    pub(super) fn units(&self, map: &Map, fog: &Fog, viewer: Option<usize>) -> impl Iterator<Item = Unit> {
        let is_shown = move |agent: &&Agent| {
            viewer.is_none_or(|viewer| {
                viewer == usize::from(agent.team) || fog.is_visible(viewer, cell_at(agent.position))
            })
        };
        self.iter().filter(is_shown).map(|agent| Unit {
            id: Id::LAST,
            figure: Figure::Agent,
            pose: agent.pose(map),
            size: [0.7, 1.7],
            color: map.catalog.teams[usize::from(agent.team)].color,
            remembered: false,
        })
    }
}

/// For each team, those with which it shares sight in neither direction.
fn enemies(map: &Map) -> Vec<Vec<usize>> {
    let teams = &map.catalog.teams;
    let shares = |from: usize, to: usize| from == to || teams[from].shares_vision_with.contains(&teams[to].id);
    let enemies_of = |team| (0..teams.len()).filter(|&other| !shares(team, other) && !shares(other, team)).collect();
    (0..teams.len()).map(enemies_of).collect()
}
