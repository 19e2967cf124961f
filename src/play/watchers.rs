//! Objects as the fog has them now, and who sees them.

use super::Play;
use super::cast::Part;
use crate::map::{Id, centre_of};
use fogwright_runtime::{CellRect, Hider, Revealer};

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
        let (Some(cells), Some(own_part)) = (cells, self.cast.parts.get(&id)) else { return Vec::new() };
        let own_team = map.catalog.team(map.objects[&id].team);
        let seeing = revealer.map(|revealer| fog.who_sees(revealer.cell, None)).unwrap_or_default();
        let sees = |other: &Id, part: &Part| match (*part, *own_part) {
            (Part::Revealer(watcher), Part::Hider(hider)) => fog.can_see_hider(watcher, hider),
            (Part::Revealer(watcher), _) => seeing.binary_search(&watcher).is_ok(),
            (Part::Area(..), _) if hider.is_none_or(|hider| !hider.stealthy) => {
                let mut points =
                    cells.intersect(fog.terrain().rect()).translate(map.settings.corner).cells().map(centre_of);
                map.objects[other]
                    .shape_test(map.settings.bounds.cell_size)
                    .is_some_and(|contains| points.any(contains))
            }
            _ => false,
        };
        let is_enemy = |other: &Id| {
            let team = map.objects[other].team;
            team != own_team.id && !own_team.shares_vision_with.contains(&team)
        };
        self.cast.parts.iter().filter(|(other, part)| sees(other, part) && is_enemy(other)).map(|(&id, _)| id).collect()
    }
}
