//! Obstacles that come and go in play: doors, rocks, smoke.

use super::Fog;
use super::grids::Grids;
use super::lifetimes::Lifetimes;
use crate::{Cell, Error};
use slotmap::SlotMap;
use std::sync::Arc;

slotmap::new_key_type! {
    pub struct ObstacleId;
}

#[derive(Debug, Clone, PartialEq)]
struct Obstacle {
    footprint: Arc<[Cell]>,
    material: u8,
    present: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Obstacles {
    all: SlotMap<ObstacleId, Obstacle>,
    pub lifetimes: Lifetimes<ObstacleId>,
}

impl Obstacles {
    /// Takes grids that show these obstacles to grids that show `others`.
    pub fn switch_to(&self, others: &Self, grids: &mut Grids) {
        for (these, those, present) in [(self, others, false), (others, self, true)] {
            for (id, obstacle) in &these.all {
                if obstacle.present && those.all.get(id) != Some(obstacle) {
                    grids.lay(&obstacle.footprint, obstacle.material, present);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.all.values().map(|obstacle| size_of::<Obstacle>() + size_of_val(&*obstacle.footprint)).sum()
    }
}

impl Fog {
    /// Adds an obstacle over the static terrain. Cells off the map are ignored.
    ///
    /// Where obstacles overlap each other or the static layer, solid beats brush beats clear, then the tallest wins,
    /// then the lowest material id.
    pub fn add_obstacle(&mut self, cells: &[Cell], material: u8, present: bool) -> Result<ObstacleId, Error> {
        self.grids.check_material(material)?;
        let footprint = self.grids.footprint(cells).into();
        let id = self.world.obstacles.all.insert(Obstacle { footprint, material, present: false });
        self.set_obstacle_present(id, present);
        Ok(id)
    }

    pub fn set_obstacle_present(&mut self, id: ObstacleId, present: bool) {
        if let Some(obstacle) = self.world.obstacles.all.get_mut(id)
            && std::mem::replace(&mut obstacle.present, present) != present
        {
            self.grids.lay(&obstacle.footprint, obstacle.material, present);
        }
    }

    pub fn obstacle_is_present(&self, id: ObstacleId) -> bool {
        self.world.obstacles.all.get(id).is_some_and(|obstacle| obstacle.present)
    }

    /// The obstacle lasts for the next `ticks` ticks, and is then removed. `None` keeps it.
    pub fn set_obstacle_lifetime(&mut self, id: ObstacleId, ticks: Option<u32>) {
        if self.world.obstacles.all.contains_key(id) {
            self.world.obstacles.lifetimes.set(id, self.tick_after(ticks));
        }
    }

    pub fn remove_obstacle(&mut self, id: ObstacleId) {
        self.set_obstacle_present(id, false);
        self.set_obstacle_lifetime(id, None);
        self.world.obstacles.all.remove(id);
    }
}
