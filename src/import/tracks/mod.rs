//! Recorded tracks from a table with a row for each agent at each time.

mod columns;
mod samples;

use super::shapes::bounds_of;
use crate::map::{MAX_TRACK_POINTS, PlacedTracks, Recording, TrackPoint};
use crate::table::Table;
use anyhow::{Result, ensure};
use columns::{find_columns, rate_of};
use samples::{Sample, samples_of};
use std::path::Path;
use std::sync::Arc;

pub const ENDINGS: [&str; 4] = ["csv", "tsv", "txt", "dat"];
/// What the user says of a table. A column is given by its heading or its number; one that is not given is looked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choices {
    pub x: Option<String>,
    /// Along the world's z.
    pub y: Option<String>,
    /// [`Choices::NONE`] says of this and the next two that there is no such column.
    pub id: Option<String>,
    pub time: Option<String>,
    pub team: Option<String>,
    /// Units of time in a second.
    pub rate: Option<f64>,
}

impl Choices {
    pub const NONE: &str = "none";
}

/// The table could be read in more than one way.
#[derive(Debug, thiserror::Error)]
#[error("{doubt}")]
pub struct Unclear {
    pub doubt: String,
    /// Those of the [`Choices`] that would settle it.
    pub choices: &'static [&'static str],
}

fn unclear(doubt: impl Into<String>, choices: &'static [&'static str]) -> Unclear {
    Unclear { doubt: doubt.into(), choices }
}

/// Its errors leave it to the caller to name the file.
pub fn read_table(path: &Path) -> Result<Table> {
    Table::read(path, "track points", MAX_TRACK_POINTS)
}

/// Rows without a position are left out.
pub fn from_table(name: &str, table: &Table, choices: &Choices) -> Result<PlacedTracks> {
    let columns = find_columns(table, choices)?;
    let (samples, teams) = samples_of(table.rows(), columns)?;
    ensure!(!samples.is_empty(), "no row has a position");
    if columns.id.is_none() && choices.id.is_none() {
        let twins = samples.array_windows().filter(|[left, right]| left.time == right.time).count();
        ensure!(4 * twins < samples.len(), unclear("rows share a time, and no column says whose each is", &["id"]));
    }

    // Agents are numbered by their first time, and then by their first row.
    let mut tracks: Vec<&[Sample]> = samples.chunk_by(|left, right| left.agent == right.agent).collect();
    tracks.sort_by(|left, right| left[0].time.total_cmp(&right[0].time));
    let (min, max) = bounds_of(samples.iter().map(|sample| sample.position));
    let middle = min.midpoint(max);
    let start = tracks[0][0].time;
    let points = (0..).zip(tracks).flat_map(|(agent, track)| {
        let team = track.iter().map(|sample| sample.team).find(|&team| team != u32::MAX).unwrap_or(0);
        let point = move |sample: &Sample| ((sample.time - start) as f32, (sample.position - middle).as_vec2());
        track.iter().map(point).map(move |(time, offset)| TrackPoint { agent, team, time, offset })
    });
    let recording = Arc::new(Recording::new(middle, teams, points.collect())?);
    Ok(PlacedTracks::as_recorded(name.to_owned(), recording, choices.rate.map_or_else(|| rate_of(table, columns), Ok)?))
}
