//! The map's objects as they stand in the fog at one moment.

use super::walking::{Walker, Walking};
use super::{Agents, Input, Pose, patrol};
use crate::map::{Id, Map, Object, Role};
use fogwright_runtime::{AreaId, CellRect, Error, Fog, Hider, HiderId, ObstacleId, RevealerId};
use imbl::{OrdMap, OrdSet};

/// How high a crouched target is, in world units.
const CROUCHED_HEIGHT: f64 = 0.8;

#[derive(Debug, Clone, Copy)]
pub enum Part {
    Revealer(RevealerId),
    Hider(HiderId),
    Door(ObstacleId, CellRect),
    Area(AreaId, CellRect),
}

/// Cheap to clone, for checkpoints, but for its agents.
#[derive(Debug, Clone, Default)]
pub struct Cast {
    pub parts: OrdMap<Id, Part>,
    /// The object behind each revealer in `parts`, and the areas there.
    pub owners: OrdMap<RevealerId, Id>,
    pub areas: OrdSet<Id>,
    /// The objects that time can change.
    pub restless: OrdSet<Id>,
    pub walkers: OrdMap<Id, Walker>,
    /// Doors that are not as the map has them.
    pub switched: OrdSet<Id>,
    pub crouched_targets: bool,
    pub agents: Agents,
}

/// What the cast acts on.
pub struct Set<'a> {
    pub map: &'a Map,
    pub fog: &'a mut Fog,
    pub seconds: f64,
    /// Takes the local cells in which a door or an area came or went.
    pub changed_cells: &'a mut Vec<CellRect>,
}

impl Cast {
    pub fn pose(&self, id: Id, object: &Object, cell_size: f64, seconds: f64) -> Pose {
        self.walkers.get(&id).map_or_else(|| patrol::pose_at(object, cell_size, seconds), |walker| walker.pose)
    }

    /// Takes up an object that was added, edited or removed.
    pub fn recast(&mut self, set: &mut Set, id: Id) -> Result<(), Error> {
        self.dismiss(set, id);
        let restless = |object: &std::sync::Arc<Object>| {
            !object.patrol.waypoints.is_empty() || object.timing != Default::default()
        };
        if set.map.objects.get(&id).is_some_and(restless) || self.walkers.contains_key(&id) {
            self.restless.insert(id);
        } else {
            self.restless.remove(&id);
        }
        self.place(set, id)
    }

    /// Moves everything on to the set's time, one tick later.
    pub fn advance(&mut self, set: &mut Set) -> Result<(), Error> {
        let walking = Walking::new(set.map, set.fog.terrain());
        for id in self.walkers.keys().copied().collect::<Vec<_>>() {
            self.walkers[&id].advance(set.map, &walking);
        }
        self.restless.clone().into_iter().try_for_each(|id| self.place(set, id))
    }

    pub fn apply(&mut self, set: &mut Set, input: Input) -> Result<(), Error> {
        match input {
            Input::ResetExplored => (0..set.fog.teams()).for_each(|team| set.fog.reset_explored(team)),
            Input::SwitchDoor(id) => {
                if self.switched.remove(&id).is_none() {
                    self.switched.insert(id);
                }
                self.place(set, id)?;
            }
            Input::Steer(id, heading) => {
                if let Some(walker) = self.take_control(set, id) {
                    (walker.heading, walker.route) = (heading, Vec::new());
                }
            }
            Input::WalkTo(id, goal) => {
                if let Some(walker) = self.take_control(set, id) {
                    walker.head_for(set.map, &Walking::new(set.map, set.fog.terrain()), goal);
                }
            }
        }
        Ok(())
    }

    fn take_control(&mut self, set: &Set, id: Id) -> Option<&mut Walker> {
        let pose = self.pose(id, set.map.objects.get(&id)?, set.map.settings.bounds.cell_size, set.seconds);
        self.restless.insert(id);
        Some(self.walkers.entry(id).or_insert(Walker { pose, heading: Default::default(), route: Vec::new() }))
    }

    fn dismiss(&mut self, set: &mut Set, id: Id) {
        match self.parts.remove(&id) {
            Some(Part::Revealer(id)) => {
                self.owners.remove(&id);
                set.fog.remove_revealer(id);
            }
            Some(Part::Hider(id)) => set.fog.remove_hider(id),
            Some(Part::Area(area, cells)) => {
                self.areas.remove(&id);
                set.fog.remove_area(area);
                set.changed_cells.push(cells);
            }
            Some(Part::Door(id, cells)) => {
                set.fog.remove_obstacle(id);
                set.changed_cells.push(cells);
            }
            None => {}
        }
    }

    /// Puts one object into the fog as it is now, or takes it out.
    fn place(&mut self, set: &mut Set, id: Id) -> Result<(), Error> {
        let (map, settings) = (set.map, &set.map.settings);
        let is_open_door =
            |object: &Object| matches!(object.role, Role::Door { closed, .. } if closed == self.switched.contains(&id));
        let Some(object) =
            map.objects.get(&id).filter(|object| object.timing.covers(set.seconds) && !is_open_door(object))
        else {
            self.dismiss(set, id);
            return Ok(());
        };
        let (team, part) = (map.catalog.team_index(object.team), self.parts.get(&id).copied());
        let pose = self.pose(id, object, settings.bounds.cell_size, set.seconds);
        let lowered = |height: f64| if self.crouched_targets { height.min(CROUCHED_HEIGHT) } else { height };
        let added = match object.role {
            Role::Revealer(overrides) => {
                let mut senses = map.senses(&overrides);
                senses.sight.target_height = lowered(senses.sight.target_height);
                let revealer = map.revealer_at(&senses, pose.position, pose.facing_degrees);
                if let Some(Part::Revealer(known)) = part {
                    set.fog.set_revealer(known, revealer);
                    return Ok(());
                }
                let added = set.fog.add_revealer(team, revealer)?;
                set.fog.set_revealer_detector(added, senses.detector);
                self.owners.insert(added, id);
                Part::Revealer(added)
            }
            Role::Hider(body) => {
                let footprint = body.footprint(settings.local_cell(pose.position), settings.bounds.cell_size);
                let height = settings.steps(if body.remembered { body.height } else { lowered(body.height) });
                let hider = Hider { team, footprint, height, stealthy: body.stealthy, remembered: body.remembered };
                if let Some(Part::Hider(known)) = part {
                    return set.fog.set_hider(known, hider);
                }
                Part::Hider(set.fog.add_hider(hider)?)
            }
            Role::Site(_) => return Ok(()),
            Role::Door { .. } | Role::Area(_) if part.is_some() => return Ok(()),
            Role::Door { .. } | Role::Area(_) => {
                let cells = object.covered_cells(settings);
                let rect = CellRect::around(cells.iter().copied());
                set.changed_cells.push(rect);
                match object.role {
                    Role::Door { material, .. } => Part::Door(set.fog.add_obstacle(&cells, material, true)?, rect),
                    _ => {
                        let area = set.fog.add_area(team, &cells)?;
                        self.areas.insert(id);
                        Part::Area(area, rect)
                    }
                }
            }
        };
        self.parts.insert(id, added);
        Ok(())
    }

    /// The cells of the doors and areas that are in one cast and not in the other.
    pub fn cells_apart<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = CellRect> + 'a {
        let only_in =
            |one: &'a Self, other: &'a Self| one.parts.iter().filter(|(id, _)| !other.parts.contains_key(*id));
        only_in(self, other).chain(only_in(other, self)).filter_map(|(_, part)| match *part {
            Part::Door(_, cells) | Part::Area(_, cells) => Some(cells),
            Part::Revealer(_) | Part::Hider(_) => None,
        })
    }
}
