//! Every cell from which a place is revealed.

use super::field::{BLUE, Class, Field, Legend, NOTHING, ORANGE, PALE};
use super::lookout::{Lookout, NewBackend, batches, standing_on, viewer_of};
use super::meter::Meter;
use super::places::Target;
use crate::map::checks::Place;
use crate::map::{Map, Senses};
use crate::play::Play;
use anyhow::{Context, Result};
use fogwright_runtime::Revealer;

/// The classes for a place of one cell.
pub const BOTH_WAYS: u32 = 1;
pub const SEES_IT_UNSEEN: u32 = 2;
pub const ONLY_SEEN_BY_IT: u32 = 3;

/// For an area, the share of it that each open cell reveals. For one cell, which way sight goes.
pub fn seen_from(map: &Map, place: Place, senses: &Senses, new_backend: NewBackend, meter: Meter) -> Result<Field> {
    let terrain = Play::starting_terrain(map)?;
    let mut lookout = Lookout::new(&terrain, new_backend);
    let (target, own) = (Target::at(map, &lookout, place, 0.0)?, viewer_of(map, senses));
    let viewer = target.aim(own, senses.detector).context("it is stealthy, and the viewer is no detector")?;
    let sources = lookout.open_in(target.cells.rect().expand(viewer.reach()));
    let (rect, mut values) = (sources.rect(), vec![NOTHING; sources.rect().area()]);
    for batch in batches(terrain.rect(), standing_on(&sources, viewer)) {
        meter.report_row(rect, batch[0].cell)?;
        for (revealer, seen) in batch.iter().zip(lookout.sightings(&batch, &target.cells)?) {
            values[rect.index_of(revealer.cell)] = seen.count() as u32;
        }
    }
    let cells = target.cells.count() as u32;
    if target.cells.rect().area() > 1 {
        let mut field = Field::of_counts("Sees this much of the place", rect, values);
        if let Legend::Ramp { whole, .. } = &mut field.legend {
            *whole = Some(cells);
        }
        return Ok(field);
    }

    let back = lookout.masks(&[Revealer { cell: target.cells.rect().min, ..own }])?.remove(0);
    let classes = [
        ("Each sees the other", PALE),
        ("Sees the place, unseen from it", ORANGE),
        ("Seen from the place, and blind to it", BLUE),
    ];
    let class_of = |cell| match (values[rect.index_of(cell)], back.get(cell)) {
        (NOTHING, _) => NOTHING,
        (0, false) => 0,
        (0, true) => ONLY_SEEN_BY_IT,
        (_, false) => SEES_IT_UNSEEN,
        (_, true) => BOTH_WAYS,
    };
    Ok(Field::of_classes(
        "Sight to and from the place",
        rect,
        classes.map(|(name, color)| Class::new(name, color)).into(),
        class_of,
    ))
}
