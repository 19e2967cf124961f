//! How far a budget's fog is from exact fog: in cells, and in time.

use crate::analysis::bits;
use crate::play::{Play, TICKS_PER_SECOND};
use fogwright_runtime::{CellRect, Fog, Mask, RevealerId};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Price {
    /// The share of the map's cells whose visibility differs, on average over time and the teams that see anything.
    pub wrong_share: f64,
    /// The longest that the fog went on showing a revealer where it no longer was.
    pub worst_delay_seconds: f64,
}

/// What each team sees at one tick.
pub struct Truth(Vec<Mask>);

impl Truth {
    /// Reading it in this way adds nothing to the cost of the fog's ticks.
    pub fn of(fog: &Fog) -> Self {
        Self((0..fog.teams()).map(|team| fog.visible_in(team, fog.fog_terrain().rect())).collect())
    }
}

/// Adds up a price, tick by tick.
#[derive(Default)]
pub struct Pricing {
    wrong_cells: u64,
    compared_cells: u64,
    /// For how many ticks each revealer has been shown at an old pose.
    lagging: HashMap<RevealerId, u32>,
    worst_delay_ticks: u32,
    /// For each cell, how often it was wrong for some team. It is empty unless that is asked for.
    times_wrong: Vec<u16>,
}

impl Pricing {
    /// One that also keeps where the fog was wrong.
    pub fn with_places(map: CellRect) -> Self {
        Self { times_wrong: vec![0; map.area()], ..Self::default() }
    }

    /// Row by row.
    pub fn times_wrong(&self) -> &[u16] {
        &self.times_wrong
    }

    pub fn price(&self) -> Price {
        Price {
            wrong_share: self.wrong_cells as f64 / self.compared_cells.max(1) as f64,
            worst_delay_seconds: f64::from(self.worst_delay_ticks) / TICKS_PER_SECOND,
        }
    }

    /// To be called after every tick.
    pub fn note_delays(&mut self, play: &Play) {
        let behind = play.revealers().filter(|&id| play.fog().revealer(id) != play.fog().accepted_pose(id));
        self.lagging = behind.map(|id| (id, self.lagging.get(&id).map_or(1, |ticks| ticks + 1))).collect();
        self.worst_delay_ticks = self.lagging.values().copied().fold(self.worst_delay_ticks, u32::max);
    }

    pub fn compare(&mut self, fog: &Fog, Truth(exact): &Truth) {
        let (map, scale) = (fog.terrain().rect(), fog.budget().fog_scale as usize);
        let per_row = Mask::words_per_row(map);
        for (shown, exact) in Truth::of(fog).0.iter().zip(exact) {
            if shown.count() + exact.count() > 0 {
                self.compared_cells += map.area() as u64;
            }
            let rows =
                shown.words().chunks(Mask::words_per_row(shown.rect())).map(|row| widened(row, scale, map.columns()));
            for (band, (shown, exact)) in rows.zip(exact.words().chunks(per_row * scale)).enumerate() {
                for (index, (shown, exact)) in shown.iter().cycle().zip(exact).enumerate() {
                    let first_cell = (band * scale + index / per_row) * map.columns() + index % per_row * 64;
                    self.count(shown ^ exact, first_cell);
                }
            }
        }
    }

    fn count(&mut self, wrong: u64, first_cell: usize) {
        self.wrong_cells += u64::from(wrong.count_ones());
        for bit in bits::ones(if self.times_wrong.is_empty() { 0 } else { wrong }) {
            let times = &mut self.times_wrong[first_cell + bit as usize];
            *times = times.saturating_add(1);
        }
    }
}

/// A row of fog cells as one of map cells.
fn widened(row: &[u64], scale: usize, columns: usize) -> Vec<u64> {
    if scale == 1 {
        return row.to_vec();
    }
    let mut wide = vec![0; columns.div_ceil(64)];
    let fog_columns =
        (0..).step_by(64).zip(row).flat_map(|(first, &word)| bits::ones(word).map(move |bit| first + bit));
    for column in fog_columns.map(|fog_column| fog_column as usize * scale) {
        wide[column / 64] |= ((1 << scale.min(columns - column)) - 1) << (column % 64);
    }
    wide
}
