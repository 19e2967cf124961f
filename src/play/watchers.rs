//! Objects as the fog has them now, and who sees them.

use super::Play;
use super::cast::Part;
use crate::map::{Id, centre_of};
use fogwright_runtime::{CellRect, Hider, Revealer};
use std::collections::BTreeSet;

impl Play {
    /// `None` for an object that is no revealer, or does not exist now.
    pub fn revealer(&self, id: Id) -> Option<Revealer> {
        if let Part::Revealer(revealer) = self.cast.parts.get(&id)? { self.fog.revealer(*revealer) } else { None }
    }

    pub fn hider(&self, id: Id) -> Option<Hider> {
        if let Part::Hider(hider) = self.cast.parts.get(&id)? { self.fog.hider(*hider) } else { None }
    }

    /// The revealers and areas that show a unit to an enemy: a team with which its own does not share vision.
    pub fn enemies_that_see(&self, id: Id) -> Vec<Id> {
        let (map, fog) = (&self.map, &self.fog);
        let (hider, revealer) = (self.hider(id), self.revealer(id));
        let cells = hider.map(|hider| hider.footprint).or(revealer.map(|revealer| CellRect::of_cell(revealer.cell)));
        let Some(cells) = cells.map(|cells| cells.intersect(fog.terrain().rect())) else { return Vec::new() };
        let near = cells.cells().flat_map(|cell| fog.who_sees(cell, hider.map(|hider| hider.height)));
        let is_detected = |watcher: &_| match self.cast.parts[&id] {
            Part::Hider(hider) => fog.can_see_hider(*watcher, hider),
            _ => true,
        };
        let revealers = near.filter(is_detected).filter_map(|watcher| self.cast.owners.get(&watcher));
        let covers = |area: &&Id| {
            let contains = map.objects[*area].shape_test(map.settings.bounds.cell_size);
            contains.is_some_and(|contains| cells.translate(map.settings.corner).cells().map(centre_of).any(contains))
        };
        let areas = self.cast.areas.iter().filter(|_| hider.is_none_or(|hider| !hider.stealthy)).filter(covers);
        let own_team = map.catalog.team(map.objects[&id].team);
        let is_enemy = |other: &Id| {
            let team = map.objects[other].team;
            team != own_team.id && !own_team.shares_vision_with.contains(&team)
        };
        revealers.chain(areas).copied().filter(is_enemy).collect::<BTreeSet<_>>().into_iter().collect()
    }
}
