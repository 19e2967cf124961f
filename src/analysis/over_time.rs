//! What play shows over a stretch of time. It runs the map's own fog tick by tick, under its budget.

use super::bits;
use super::field::{Class, Field, Legend, NOTHING};
use super::meter::Meter;
use crate::map::{Id, Map, Object};
use crate::play::patrol::cycle_seconds;
use crate::play::walking::Walking;
use crate::play::{Play, TICKS_PER_SECOND, tick_at};
use anyhow::{Context, Result};
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Cell, Kind, Mask};
use glam::DVec2;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

pub const LONGEST_SECONDS: f64 = 3600.0;
const BLIND_SPOT: Rgb = Rgb::hex(0x1fb59b);

/// The longest of the objects' patrol cycles, or 0 if none has one.
pub fn longest_cycle<'a>(map: &Map, objects: impl IntoIterator<Item = &'a Object>) -> f64 {
    let cycles = objects.into_iter().map(|object| cycle_seconds(object, map.settings.bounds.cell_size));
    cycles.fold(0.0, f64::max).min(LONGEST_SECONDS)
}

/// Analyses are of what is placed, and not of where a crowd happens to walk.
pub(super) fn without_agents(map: &Map) -> Map {
    let mut map = map.clone();
    (map.catalog_mut().crowd.agents, map.catalog_mut().tracks) = (0, None);
    map
}

/// The ticks that an analysis of this length plays: those before its end, and at least the first.
pub(super) fn ticks_in(seconds: f64) -> u32 {
    tick_at(seconds.min(LONGEST_SECONDS)).max(1) as u32
}

fn play_through(map: &Map, seconds: f64, meter: Meter, mut look: impl FnMut(&mut Play)) -> Result<()> {
    let map = &without_agents(map);
    let (mut play, ticks) = (Play::new(map)?, ticks_in(seconds) as usize);
    for tick in 0..ticks {
        meter.report(tick, ticks)?;
        play.update(map, None, Duration::MAX)?;
        look(&mut play);
        play.advance(1);
    }
    Ok(())
}

/// For each cell that can be stood on, the ticks in which a team sees it.
pub fn watched(map: &Map, team: Id, seconds: f64, meter: Meter) -> Result<Field> {
    let (index, scale) = (map.catalog.team_index(team), map.catalog.presets.chosen_budget().fog_scale as i32);
    let (rect, fog_rect) = (map.settings.bounds.rect(), map.settings.bounds.rect().in_blocks(scale));
    let (ticks, mut credit, mut tiles) = (ticks_in(seconds), vec![0_i32; fog_rect.area()], HashMap::new());
    // Only changes are counted: a cell that comes into sight is credited with all the time that is left.
    play_through(map, seconds, meter, |play| {
        let left = ticks as i32 - play.tick() as i32;
        for tile in play.take_dirty() {
            let (before, now) =
                (tiles.entry(tile).or_insert_with(|| Mask::new(tile)), play.fog().visible_in(index, tile));
            let changed = before.words().iter().zip(now.words()).map(|(before, now)| before ^ now);
            for cell in bits::cells(&Mask::from_words(tile, changed.collect())) {
                credit[fog_rect.index_of(cell)] += if now.get(cell) { left } else { -left };
            }
            *before = now;
        }
    })?;

    let terrain = map.terrain();
    let walking = Walking::new(map, &terrain);
    let value = |cell: Cell| {
        let is_floor = walking.is_free(cell) && terrain.material_at(cell).kind != Kind::Solid;
        if is_floor { credit[fog_rect.index_of(Cell::new(cell.x / scale, cell.y / scale))] as u32 } else { NOTHING }
    };
    Ok(Field {
        title: format!("Share of {seconds:.0} s watched by {}", map.catalog.team(team).name),
        rect,
        values: rect.cells().map(value).collect(),
        legend: Legend::Ramp { top: ticks, whole: Some(ticks), zero: Some(Class::new("Blind spot", BLIND_SPOT)) },
    })
}

/// A time for which the same enemies see a unit, or none does.
#[derive(Debug, Clone, PartialEq)]
pub struct Stretch {
    pub ticks: std::ops::Range<u64>,
    pub watchers: Vec<Id>,
    /// It ends where the next stretch starts.
    pub path: Vec<DVec2>,
}

impl Stretch {
    pub fn seconds(&self) -> [f64; 2] {
        [self.ticks.start, self.ticks.end].map(|tick| tick as f64 / TICKS_PER_SECOND)
    }

    pub fn duration(&self) -> f64 {
        (self.ticks.end - self.ticks.start) as f64 / TICKS_PER_SECOND
    }
}

/// Follows a unit along its patrol. The stretches join up, from time 0.
pub fn route(map: &Map, unit: Id, seconds: f64, meter: Meter) -> Result<Vec<Stretch>> {
    let object = map.objects.get(&unit).context("its object was deleted")?;
    let mut stretches: Vec<Stretch> = Vec::new();
    play_through(map, seconds, meter, |play| {
        let (watchers, position, tick) = (play.enemies_that_see(unit), play.pose(unit, object).position, play.tick());
        if let Some(last) = stretches.last_mut() {
            last.path.extend(Some(position).filter(|position| last.path.last() != Some(position)));
            if last.watchers == watchers {
                last.ticks.end = tick + 1;
                return;
            }
        }
        stretches.push(Stretch { ticks: tick..tick + 1, watchers, path: vec![position] });
    })?;
    Ok(stretches)
}

/// For how many seconds each watcher sees the unit, longest first.
pub fn seconds_by_watcher(stretches: &[Stretch]) -> Vec<(Id, f64)> {
    let mut totals = BTreeMap::new();
    for stretch in stretches {
        stretch.watchers.iter().for_each(|&watcher| *totals.entry(watcher).or_insert(0.0) += stretch.duration());
    }
    let mut totals: Vec<(Id, f64)> = totals.into_iter().collect();
    totals.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    totals
}
