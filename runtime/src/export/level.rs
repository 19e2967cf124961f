//! From an export to a fog that is ready to tick.

use super::{Body, Export, Placement};
use crate::{AreaId, Budget, Error, Fog, Hider, HiderId, Kind, Mask, ObstacleId, RevealerId, height_in_steps};

/// An export's fog at time 0, with the id of each of its objects in file order.
///
/// An object whose `timing` starts later has no id. Moving patrols, and ending timed objects, is the game's work.
#[derive(Debug)]
pub struct Level {
    /// Teams are numbered as [`Export::team_index`] numbers them. It shows nothing until its first tick.
    pub fog: Fog,
    pub revealers: Vec<Option<RevealerId>>,
    pub hiders: Vec<Option<HiderId>>,
    /// A door is closed while its obstacle is present.
    pub doors: Vec<ObstacleId>,
    pub areas: Vec<Option<AreaId>>,
}

impl Level {
    /// Everything in the export, under the budget that it has chosen.
    pub fn new(export: &Export) -> Result<Self, Error> {
        let mut level = Self::without_units(export, export.presets.chosen_budget())?;
        level.add_units(export)?;
        Ok(level)
    }

    /// The terrain, teams, doors and areas, for a game that brings its own revealers and hiders.
    pub fn without_units(export: &Export, budget: Budget) -> Result<Self, Error> {
        let mut fog = Fog::new(export.terrain()?, export.teams.len(), budget)?;
        for (index, team) in export.teams.iter().enumerate() {
            for ally in &team.shares_vision_with {
                fog.share_vision(index, export.team_index(ally), true)?;
            }
        }
        let map = export.bounds.grid.rect();
        let doors = export.doors.iter().map(|door| {
            let added = fog.add_obstacle(&door.cells.cells(map), door.material, door.starts_closed());
            added.map_err(|cause| Error(format!("door {:?}: {cause}", door.placement.name)))
        });
        let doors = doors.collect::<Result<_, _>>()?;
        let areas = export
            .areas
            .iter()
            .map(|area| add_if_there(export, &area.placement, |team| fog.add_area(team, &area.cells.cells(map))));
        let areas = areas.collect::<Result<_, _>>()?;
        Ok(Self { fog, revealers: Vec::new(), hiders: Vec::new(), doors, areas })
    }

    /// Adds the export's revealers and hiders, where they were placed.
    pub fn add_units(&mut self, export: &Export) -> Result<(), Error> {
        let fog = &mut self.fog;
        for placed in &export.revealers {
            self.revealers.push(add_if_there(export, &placed.placement, |team| {
                let id = fog.add_revealer(team, export.revealer(placed))?;
                fog.set_revealer_detector(id, placed.detector);
                Ok(id)
            })?);
        }
        for placed in &export.hiders {
            let [x, _, z] = placed.placement.position;
            let add = |team| fog.add_hider(export.hider_at(&placed.body, team, x, z));
            self.hiders.push(add_if_there(export, &placed.placement, add)?);
        }
        Ok(())
    }

    /// The fog cells that hold a solid now. A picture of the fog must not soften light through them.
    pub fn solid(&self) -> Mask {
        self.fog.fog_terrain().cells_where(|material| material.kind == Kind::Solid)
    }
}

fn add_if_there<Id>(
    export: &Export,
    placement: &Placement,
    add: impl FnOnce(usize) -> Result<Id, Error>,
) -> Result<Option<Id>, Error> {
    placement.timing.covers(0.0).then(|| add(export.team_index(&placement.team))).transpose()
}

impl Export {
    /// The hider that a body makes at a world position.
    pub fn hider_at(&self, body: &Body, team: usize, x: f64, z: f64) -> Hider {
        let bounds = &self.bounds.grid;
        Hider {
            team,
            footprint: body.footprint(bounds.cell_at(x, z), bounds.cell_size),
            height: height_in_steps(body.height, self.occlusion.heights.height_step),
            stealthy: body.stealthy,
            remembered: body.remembered,
        }
    }
}
