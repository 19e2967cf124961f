//! What a [`Place`] is at one moment: cells to be seen, or eyes that look.

use super::bits;
use super::lookout::Lookout;
use crate::map::checks::Place;
use crate::map::{Id, Map, Object, Role};
use crate::play::patrol::pose_at;
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::{Cell, CellRect, Mask, Revealer};

/// Something to be seen.
pub struct Target {
    pub cells: Mask,
    /// A unit is seen if any of its cells is.
    pub is_unit: bool,
    /// A hider's own height, which takes the place of the revealer's target height.
    height: Option<u16>,
    pub is_stealthy: bool,
}

impl Target {
    fn of_cells(cells: Mask) -> Self {
        Self { cells, is_unit: false, height: None, is_stealthy: false }
    }

    /// A unit is where its patrol has taken it, whether or not it exists then.
    pub fn at(map: &Map, lookout: &Lookout, place: Place, seconds: f64) -> Result<Self> {
        let (settings, whole) = (&map.settings, |rect: CellRect| Mask::of_cells(rect, rect.cells()));
        let target = match (place.cells(), object_of(map, place)?) {
            (Some(cells), _) => Self::of_cells(lookout.open_in(cells.translate(settings.corner * -1))),
            (_, Some(object)) => {
                let cell = settings.local_cell(pose_at(object, settings.bounds.cell_size, seconds).position);
                let unit =
                    |rect: CellRect| Self { is_unit: true, ..Self::of_cells(whole(rect.intersect(lookout.rect()))) };
                match object.role {
                    Role::Revealer(_) => unit(CellRect::of_cell(cell)),
                    Role::Hider(body) => Self {
                        height: Some(settings.steps(body.height)),
                        is_stealthy: body.stealthy,
                        ..unit(body.footprint(cell, settings.bounds.cell_size))
                    },
                    Role::Door { .. } => Self { is_unit: true, ..Self::of_cells(shape_cells(map, object)) },
                    Role::Area(_) | Role::Site(_) => {
                        Self::of_cells(bits::common(&shape_cells(map, object), &lookout.open))
                    }
                }
            }
            _ => bail!("a team is no place"),
        };
        ensure!(target.cells.count() > 0, "{} is off the map or wholly solid", place.describe(map));
        Ok(target)
    }

    /// The revealer as it looks for this target, or `None` if it is no detector and needs to be one.
    pub fn aim(&self, revealer: Revealer, is_detector: bool) -> Option<Revealer> {
        (is_detector || !self.is_stealthy)
            .then_some(Revealer { target: self.height.unwrap_or(revealer.target), ..revealer })
    }

    pub fn nearest_to(cells: &Mask, from: Cell) -> Option<Cell> {
        bits::cells(cells).min_by_key(|&cell| (cell - from).length_squared())
    }
}

/// `None` for a place that is no object.
pub fn object_of(map: &Map, place: Place) -> Result<Option<&Object>> {
    let Place::Object(id) = place else { return Ok(None) };
    Ok(Some(map.objects.get(&id).context("its object was deleted")?))
}

pub fn shape_cells(map: &Map, object: &Object) -> Mask {
    let cells = object.covered_cells(&map.settings);
    Mask::of_cells(CellRect::around(cells.iter().copied()), cells)
}

/// The revealers and areas that give a team its sight: its own, and those of the teams that share with it.
pub fn eyes_of(map: &Map, team: Id) -> impl Iterator<Item = &Object> {
    let objects = map
        .objects
        .values()
        .map(|object| &**object)
        .filter(|object| matches!(object.role, Role::Revealer(_) | Role::Area(_)));
    objects
        .filter(move |object| object.team == team || map.catalog.team(object.team).shares_vision_with.contains(&team))
}

/// A revealer where its patrol has taken it, and whether it is a detector. `None` if it does not exist then.
pub fn revealer_at(map: &Map, object: &Object, seconds: f64) -> Option<(Revealer, bool)> {
    let senses = map.senses_of(object).filter(|_| object.timing.covers(seconds))?;
    let pose = pose_at(object, map.settings.bounds.cell_size, seconds);
    Some((map.revealer_at(&senses, pose.position, pose.facing_degrees), senses.detector))
}

/// The cells of `within` that a team sees at time 0.
pub fn seen_at_start(map: &Map, lookout: &mut Lookout, team: Id, within: &Mask, meter: super::Meter) -> Result<Mask> {
    let revealers = eyes_of(map, team).filter_map(|object| revealer_at(map, object, 0.0)).map(|(revealer, _)| revealer);
    let mut seen = lookout.seen_by_any(revealers, within, meter)?;
    for area in eyes_of(map, team).filter(|object| !object.is_revealer() && object.timing.covers(0.0)) {
        seen.merge(&bits::common(&shape_cells(map, area), within));
    }
    Ok(seen)
}
