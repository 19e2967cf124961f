//! Where `line-of-sight` and `levels` differ on a map.

use super::field::{BLUE, Class, Field, NOTHING, ORANGE, PALE};
use super::lookout::{Lookout, NewBackend, batches, standing_on};
use super::meter::Meter;
use super::places::revealer_at;
use crate::map::Map;
use crate::play::Play;
use anyhow::{Result, ensure};
use fogwright_runtime::export::RuleName;
use fogwright_runtime::{Revealer, Terrain};

pub const UNDER_BOTH: u32 = 1;
pub const ONLY_LINE_OF_SIGHT: u32 = 2;
pub const ONLY_LEVELS: u32 = 3;

/// Under line of sight, and under levels.
fn terrains(map: &Map) -> Result<[Terrain; 2]> {
    ensure!(map.settings.heights.level_height >= 1, "the map has no level height; set one in the Map tab");
    let under = |rule| {
        let mut map = map.clone();
        map.settings.heights.rule = rule;
        Play::starting_terrain(&map)
    };
    Ok([under(RuleName::LineOfSight)?, under(RuleName::Levels)?])
}

/// Under which rules the map's revealers reveal each open cell at time 0.
pub fn for_revealers(map: &Map, new_backend: NewBackend, meter: Meter) -> Result<Field> {
    let terrains = terrains(map)?;
    let seen = |index: usize| {
        let revealers = map.objects.values().filter_map(|object| Some(revealer_at(map, object, 0.0)?.0));
        let mut lookout = Lookout::new(&terrains[index], new_backend);
        lookout.seen_by_any(revealers, &lookout.open.clone(), meter.part(index, 2))
    };
    let (by_line, by_level) = (seen(0)?, seen(1)?);
    let class_of = |cell| match (by_line.get(cell), by_level.get(cell)) {
        (true, true) => UNDER_BOTH,
        (true, false) => ONLY_LINE_OF_SIGHT,
        (false, true) => ONLY_LEVELS,
        (false, false) => 0,
    };
    let classes = vec![
        Class::new("Under both rules", PALE),
        Class::new("Only under line of sight", ORANGE),
        Class::new("Only under levels", BLUE),
    ];
    Ok(Field::of_classes("Seen by the map's revealers", by_line.rect(), classes, class_of))
}

/// For a viewer in each open cell, the open cells that just one of the rules reveals.
pub fn everywhere(map: &Map, viewer: Revealer, new_backend: NewBackend, meter: Meter) -> Result<Field> {
    let terrains = terrains(map)?;
    let [mut by_line, mut by_level] = terrains.each_ref().map(|terrain| Lookout::new(terrain, new_backend));
    let (rect, open) = (by_line.rect(), by_line.open.clone());
    let mut values = vec![NOTHING; rect.area()];
    for batch in batches(rect, standing_on(&open, viewer)) {
        meter.report_row(rect, batch[0].cell)?;
        let pairs = by_line.sightings(&batch, &open)?.into_iter().zip(by_level.sightings(&batch, &open)?);
        for (revealer, (one, other)) in batch.iter().zip(pairs) {
            values[rect.index_of(revealer.cell)] = (one.count() + other.count()) as u32 - 2 * one.count_common(&other);
        }
    }
    Ok(Field::of_counts("Cells that only one rule reveals from here", rect, values))
}
