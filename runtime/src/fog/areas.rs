//! Areas that a team always sees.

use super::Fog;
use super::index::SpatialIndex;
use super::teams::Teams;
use super::tiles::mask_bytes;
use crate::{Cell, CellRect, Error, Mask};
use slotmap::{SecondaryMap, SlotMap};
use std::sync::Arc;

slotmap::new_key_type! {
    pub struct AreaId;
}

#[derive(Debug, Clone)]
pub(super) struct Area {
    pub team: usize,
    /// In fog cells.
    pub mask: Arc<Mask>,
}

impl Area {
    fn cells_in(&self, fog_cells: CellRect) -> impl Iterator<Item = Cell> {
        fog_cells.intersect(self.mask.rect()).cells().filter(|&cell| self.mask.get(cell))
    }
}

/// What one update did to the areas.
#[derive(Debug, Default)]
pub(super) struct AreaChanges {
    pub added: Vec<Area>,
    pub removed: Vec<Area>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Areas {
    wanted: SlotMap<AreaId, Area>,
    accepted: SecondaryMap<AreaId, Area>,
    index: SpatialIndex<AreaId>,
    changed: Vec<AreaId>,
}

impl Areas {
    pub fn accept(&mut self) -> AreaChanges {
        let mut changes = AreaChanges::default();
        for id in self.changed.drain(..) {
            if let Some(area) = self.wanted.get(id) {
                self.index.set(id, area.mask.rect());
                self.accepted.insert(id, area.clone());
                changes.added.push(area.clone());
            } else {
                self.index.remove(id);
                changes.removed.extend(self.accepted.remove(id));
            }
        }
        changes
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Area> {
        self.accepted.values()
    }

    fn overlapping(&self, fog_cells: CellRect) -> impl Iterator<Item = &Area> {
        self.index.overlapping(fog_cells).map(|id| &self.accepted[id])
    }

    /// The teams that own an area with any of these fog cells.
    pub fn teams_over(&self, fog_cells: CellRect) -> Teams {
        let holds_one = |area: &&Area| area.cells_in(fog_cells).next().is_some();
        self.overlapping(fog_cells).filter(holds_one).map(|area| area.team).collect()
    }

    pub fn bytes(&self) -> usize {
        self.wanted.values().map(|area| mask_bytes(area.mask.rect())).sum::<usize>() + self.index.bytes()
    }
}

impl Fog {
    /// Makes cells always visible to a team, from the next update. Cells off the map are ignored.
    pub fn add_area(&mut self, team: usize, cells: &[Cell]) -> Result<AreaId, Error> {
        self.check_team(team)?;
        let fog_cells: Vec<Cell> = cells.iter().filter_map(|&cell| self.grids.fog_cell(cell)).collect();
        let mask = Mask::of_cells(CellRect::around(fog_cells.iter().copied()), fog_cells);
        let id = self.world.areas.wanted.insert(Area { team, mask: Arc::new(mask) });
        self.world.areas.changed.push(id);
        Ok(id)
    }

    pub fn remove_area(&mut self, id: AreaId) {
        if self.world.areas.wanted.remove(id).is_some() {
            self.world.areas.changed.push(id);
        }
    }

    /// The areas that feed a team's sight as of the latest batch begun, shared ones too. Map-wide, in fog cells.
    pub fn always_visible(&self, team: usize) -> Mask {
        self.always_visible_in(team, self.fog_terrain().rect())
    }

    /// The part of [`Self::always_visible`] in a rectangle of fog cells on the map.
    pub fn always_visible_in(&self, team: usize, fog_cells: CellRect) -> Mask {
        let sources = self.world.sharing.sources(team);
        let areas = self.world.areas.overlapping(fog_cells).filter(|area| sources.contains(area.team));
        Mask::of_cells(fog_cells, areas.flat_map(|area| area.cells_in(fog_cells)))
    }
}
