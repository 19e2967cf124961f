//! Live symmetry about the middle of the map.

use super::{Id, Map, Names, Object, cell_of};
use fogwright_runtime::{Cell, CellRect};
use glam::{DMat2, DVec2};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Symmetry {
    #[default]
    Off,
    EastWest,
    NorthSouth,
    HalfTurn,
    FourWays,
}

/// Whether x and y are mirrored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Flip(bool, bool);

impl Symmetry {
    /// The first leaves things as they are.
    pub fn flips(self) -> &'static [Flip] {
        match self {
            Self::Off => &[Flip(false, false)],
            Self::EastWest => &[Flip(false, false), Flip(true, false)],
            Self::NorthSouth => &[Flip(false, false), Flip(false, true)],
            Self::HalfTurn => &[Flip(false, false), Flip(true, true)],
            Self::FourWays => &[Flip(false, false), Flip(true, false), Flip(false, true), Flip(true, true)],
        }
    }

    /// Does to their mirror images what an edit did to objects. An image keeps its own name and team; a new one
    /// gets the next number and joins the next team.
    pub fn repeat_object_edits(self, before: &Map, map: &mut Map) {
        if self == Self::Off {
            return;
        }
        let changed: BTreeSet<Id> = map.changed_objects(before).collect();
        if changed.is_empty() {
            return;
        }
        let mut names = None;
        let centre = map.settings.centre();
        let place = |object: &Object| (cell_of(object.position * 16.0 + 0.5), object.role.name());
        let others: HashMap<_, Id> = before
            .objects
            .iter()
            .filter(|(id, _)| !changed.contains(id))
            .map(|(&id, object)| (place(object), id))
            .collect();
        let mut taken: HashSet<_> =
            changed.iter().filter_map(|id| map.objects.get(id)).map(|object| place(object)).collect();
        for id in &changed {
            for (index, flip) in self.flips().iter().enumerate().skip(1) {
                let image = |object: &Arc<Object>| object.transformed(centre, flip.matrix(), centre);
                let twin = before.objects.get(id).map(|old| others.get(&place(&image(old))).copied());
                match (twin, map.objects.get(id).map(image)) {
                    (None, Some(new)) if taken.insert(place(&new)) => {
                        let teams = &map.catalog.teams;
                        map.add(Object {
                            name: names.get_or_insert_with(|| Names::of_objects(map)).take(&new.name),
                            team: teams[(map.catalog.team_index(new.team) + index) % teams.len()].id,
                            ..new
                        });
                    }
                    (Some(Some(twin)), Some(new)) => map.edit_objects([twin], |old| {
                        *old = Object { name: old.name.clone(), team: old.team, ..new.clone() }
                    }),
                    (Some(Some(twin)), None) => _ = map.objects.remove(&twin),
                    _ => {}
                }
            }
        }
    }
}

impl Flip {
    pub fn matrix(self) -> DMat2 {
        DMat2::from_diagonal(DVec2::new(if self.0 { -1.0 } else { 1.0 }, if self.1 { -1.0 } else { 1.0 }))
    }

    /// In integers, so that it is exact on odd and even sizes alike.
    pub fn cell(self, map: CellRect, cell: Cell) -> Cell {
        let mirrored = map.min + map.max - Cell::new(1, 1) - cell;
        Cell::new(if self.0 { mirrored.x } else { cell.x }, if self.1 { mirrored.y } else { cell.y })
    }

    pub fn rect(self, map: CellRect, rect: CellRect) -> CellRect {
        CellRect::of_cell(self.cell(map, rect.min)).union(CellRect::of_cell(self.cell(map, rect.max - Cell::new(1, 1))))
    }
}
