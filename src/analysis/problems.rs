//! Things in a map that are probably mistakes, and with them the verdicts on its pinned checks.

use super::checks::{Verdict, judge};
use super::lookout::NewBackend;
use super::meter::Meter;
use super::places::eyes_of;
use super::{coarse, pinholes};
use crate::map::checks::{Place, ProblemKind};
use crate::map::{Id, Map, Object, Role, centre_of};
use crate::play::Play;
use crate::play::walking::Walking;
use anyhow::Result;
use fogwright_runtime::{Cell, Kind, Terrain};
use glam::DVec2;
use std::collections::HashMap;

/// A search stops once it has found this many.
pub const MOST_OF_A_KIND: usize = 1000;

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub text: String,
    /// What it is about.
    pub place: Place,
    /// Where to look.
    pub point: Option<DVec2>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Review {
    pub problems: Vec<Problem>,
    /// One for each pinned check, in order.
    pub verdicts: Vec<Verdict>,
}

impl Review {
    pub fn of(map: &Map, new_backend: NewBackend, meter: Meter) -> Result<Self> {
        let problems = find(map, meter.part(0, map.catalog.checks.pinned.len() + 1))?;
        Ok(Self { problems, ..Self::of_pinned(map, new_backend, meter)? })
    }

    /// The verdicts alone. The meter's first stage is left for the problems.
    pub fn of_pinned(map: &Map, new_backend: NewBackend, meter: Meter) -> Result<Self> {
        let (checks, stages) = (&map.catalog.checks.pinned, map.catalog.checks.pinned.len() + 1);
        let verdicts = checks
            .iter()
            .enumerate()
            .map(|(index, check)| judge(map, check, new_backend, meter.part(index + 1, stages)));
        Ok(Self { problems: Vec::new(), verdicts: verdicts.collect::<Result<_>>()? })
    }

    pub fn failed_checks(&self) -> usize {
        self.verdicts.iter().filter(|verdict| !verdict.holds).count()
    }

    /// Whether some kind of problem was too common to list in full.
    pub fn is_cut_short(&self) -> bool {
        self.problems.chunk_by(|one, next| one.kind == next.kind).any(|kind| kind.len() >= MOST_OF_A_KIND)
    }
}

/// The problems that the map does not ignore, kind by kind.
pub fn find(map: &Map, meter: Meter) -> Result<Vec<Problem>> {
    let (terrain, mut list) =
        (Play::starting_terrain(map)?, List { map, problems: Vec::new(), counts: HashMap::new() });
    // A unit can open a door that is in its way.
    let has_patrols = map.objects.values().any(|object| object.patrol.waypoints.len() > 1);
    let without_doors = has_patrols.then(|| map.terrain());
    let walking = without_doors.as_ref().map(|terrain| Walking::new(map, terrain));
    for (index, (&id, object)) in map.objects.iter().enumerate().filter(|(_, (_, object))| object.is_unit()) {
        meter.part(0, 3).report(index, map.objects.len())?;
        look_at_unit(&mut list, &terrain, id, object);
        walking.iter().for_each(|walking| follow_patrol(&mut list, walking, id, object));
    }
    // A map without units is bare terrain, which the game fills; and a crowd may be all the sight that a team needs.
    let has_units = map.objects.values().any(|object| object.is_unit()) && !map.agents_reveal();
    for team in map.catalog.teams.iter().filter(|team| has_units && eyes_of(map, team.id).next().is_none()) {
        let point = map.objects.values().find(|object| object.team == team.id).map(|object| object.position);
        list.add(ProblemKind::BlindTeam, Place::Team(team.id), point, format!("Team {} has no sight", team.name));
    }
    pinholes::find(&mut list, &terrain, meter.part(1, 3))?;
    coarse::find(&mut list, terrain, meter.part(2, 3))?;
    list.problems.sort_by_key(|problem| problem.kind as u8);
    Ok(list.problems)
}

pub(super) struct List<'a> {
    pub map: &'a Map,
    problems: Vec<Problem>,
    counts: HashMap<ProblemKind, usize>,
}

impl List<'_> {
    /// Whether it is worth looking for more of a kind.
    pub fn wants(&self, kind: ProblemKind) -> bool {
        let mut ignored = self.map.catalog.checks.ignored.iter();
        self.counts.get(&kind).is_none_or(|&count| count < MOST_OF_A_KIND)
            && !ignored.any(|ignored| ignored.problem == kind && ignored.place.is_none())
    }

    fn add(&mut self, kind: ProblemKind, place: Place, point: Option<DVec2>, text: String) {
        let is_here = |other: Place| {
            other == place || other.cells().zip(place.cells()).is_some_and(|(one, other)| one.overlaps(other))
        };
        let mut ignored = self.map.catalog.checks.ignored.iter();
        if self.wants(kind) && !ignored.any(|ignored| ignored.problem == kind && ignored.place.is_some_and(is_here)) {
            *self.counts.entry(kind).or_default() += 1;
            self.problems.push(Problem { kind, text, place, point });
        }
    }

    pub fn add_at(&mut self, kind: ProblemKind, cell: Cell, what: &str) {
        let point = centre_of(cell + self.map.settings.corner);
        self.add(kind, Place::Point(point), Some(point), format!("{what} at cell {}, {}", cell.x, cell.y));
    }

    fn add_for(&mut self, kind: ProblemKind, id: Id, point: DVec2, what: &str) {
        let (place, cell) = (Place::Object(id), self.map.settings.local_cell(point));
        self.add(
            kind,
            place,
            Some(point),
            format!("{} {what}, at cell {}, {}", place.describe(self.map), cell.x, cell.y),
        );
    }

    pub fn material_name(&self, id: u8) -> String {
        self.map.catalog.material(id).map(|material| material.name.clone()).unwrap_or_default()
    }
}

fn look_at_unit(list: &mut List, terrain: &Terrain, id: Id, object: &Object) {
    let (map, cell) = (list.map, list.map.settings.local_cell(object.position));
    if !terrain.rect().contains(cell) {
        return list.add_for(ProblemKind::OffMap, id, object.position, "is off the map");
    }
    let Role::Revealer(overrides) = object.role else { return };
    let (revealer, material) =
        (map.revealer_at(&map.senses(&overrides), object.position, 0.0), terrain.material_at(cell));
    // One that looks over the top stands on it.
    if material.kind == Kind::Solid
        && revealer.is_blocked_by(material.layer)
        && !(1..=revealer.eye).contains(&material.height)
    {
        let what = format!("stands inside {}", list.material_name(terrain.obstacle_at(cell)));
        list.add_for(ProblemKind::InWall, id, object.position, &what);
    }
    let mut layers =
        terrain.materials().iter().filter(|material| material.kind != Kind::Clear).map(|material| material.layer);
    let is_blocked = revealer.is_blocked_by(0) || layers.any(|layer| revealer.is_blocked_by(layer));
    let type_flies =
        map.catalog.revealer_type(overrides.type_id).is_none_or(|named| named.senses.sight.blocked_by == 0);
    let is_flyer = revealer.blocked_by == 0 && type_flies;
    if !is_blocked && !is_flyer {
        list.add_for(ProblemKind::NothingBlocks, id, object.position, "is no flyer, but nothing blocks its sight");
    }
}

/// Tells of the first place at which the unit could not walk on.
fn follow_patrol(list: &mut List, walking: &Walking, id: Id, object: &Object) {
    /// In cells. Short enough that no cell is stepped over.
    const STRIDE: f64 = 0.25;
    let (map, settings) = (list.map, &list.map.settings);
    let is_on_map = |point| settings.bounds.rect().contains(settings.local_cell(point));
    let points: Vec<DVec2> =
        object.waypoints().chain(object.waypoints().take((!object.patrol.back_and_forth).into())).collect();
    if let Some(&point) = points.iter().find(|&&point| !is_on_map(point)).filter(|_| is_on_map(object.position)) {
        return list.add_for(ProblemKind::OffMap, id, point, "patrols off the map");
    }
    if !points.iter().all(|&point| is_on_map(point))
        || map.senses_of(object).is_some_and(|senses| senses.sight.blocked_by == 0)
    {
        return;
    }
    let strides = points.array_windows().flat_map(|&[from, to]| {
        let count = (from.distance(to) / STRIDE).ceil();
        let cell = move |step: u32| settings.local_cell(from.lerp(to, f64::from(step) / count));
        (0..count as u32).map(move |step| (cell(step), cell(step + 1)))
    });
    if let Some((from, to)) = strides.into_iter().find(|&(from, to)| !walking.can_step(from, to)) {
        let blocked =
            [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)].into_iter().find(|&cell| !walking.is_free(cell));
        let what = match blocked {
            Some(cell) => format!("patrols through {}", list.material_name(map.obstacles.get(cell + settings.corner))),
            None => "patrols over a step that is too high".to_owned(),
        };
        list.add_for(ProblemKind::BlockedPatrol, id, centre_of(blocked.unwrap_or(to) + settings.corner), &what);
    }
}
