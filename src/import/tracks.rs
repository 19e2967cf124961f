//! Recorded tracks from a table with a row for each agent at each time.

use crate::map::{MAX_TRACK_POINTS, PlacedTracks, Recording, TrackPoint};
use crate::play::TICKS_PER_SECOND;
use crate::table::{Row, Table};
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::limits::{MAX_TEAMS, check_count};
use glam::DVec2;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub const ENDINGS: [&str; 4] = ["csv", "tsv", "txt", "dat"];
const MOST_BYTES: u64 = 512 << 20;
/// How many rows are looked at to tell columns apart by their values.
const SAMPLE_ROWS: usize = 20_000;

#[rustfmt::skip]
const IDS: &[&str] = &[
    "id", "agent id", "agent", "track id", "track", "player id", "player", "unit id", "unit", "pedestrian id",
    "pedestrian", "ped id", "ped", "person id", "person", "entity id", "entity", "actor id", "actor", "object id",
    "user id", "user", "player name", "name",
];
const SECONDS: &[&str] = &["time", "t", "seconds", "time s", "time sec", "timestamp", "game time", "elapsed"];
const MILLISECONDS: &[&str] = &["time ms", "timestamp ms", "t ms", "ms", "milliseconds", "millis"];
const FRAMES: &[&str] = &["frame", "frame id", "frame number", "frame no", "frame index", "tick", "step", "timestep"];
/// A row that starts with one of these is a spreadsheet's, and no agent's.
const TOTALS: &[&str] = &["total", "totals", "grand total", "sum", "average"];
const TEAMS: &[&str] = &["team", "team id", "team name", "side", "faction"];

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

#[derive(Debug, Clone, Copy)]
struct Columns {
    position: [usize; 2],
    id: Option<usize>,
    /// Without it, each of an agent's rows is one unit of time after the last.
    time: Option<usize>,
    team: Option<usize>,
}

struct Sample {
    agent: u32,
    team: u32,
    time: f64,
    position: DVec2,
}

/// Its errors leave it to the caller to name the file.
pub fn read_table(path: &Path) -> Result<Table> {
    ensure!(path.metadata()?.len() <= MOST_BYTES, "it is past the limit of {} MB", MOST_BYTES >> 20);
    Table::read(path)
}

/// Rows without a position are left out.
pub fn from_table(name: &str, table: &Table, choices: &Choices) -> Result<PlacedTracks> {
    check_count("track points", table.rows().len(), MAX_TRACK_POINTS)?;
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
    let positions = || samples.iter().map(|sample| sample.position);
    let middle = positions().fold(DVec2::MAX, DVec2::min).midpoint(positions().fold(DVec2::MIN, DVec2::max));
    let start = tracks[0][0].time;
    let points = (0..).zip(tracks).flat_map(|(agent, track)| {
        let team = track.iter().map(|sample| sample.team).find(|&team| team != u32::MAX).unwrap_or(0);
        let point = move |sample: &Sample| ((sample.time - start) as f32, (sample.position - middle).as_vec2());
        track.iter().map(point).map(move |(time, offset)| TrackPoint { agent, team, time, offset })
    });
    let recording = Arc::new(Recording::new(middle, teams, points.collect())?);
    Ok(PlacedTracks::as_recorded(name.to_owned(), recording, choices.rate.map_or_else(|| rate_of(table, columns), Ok)?))
}

fn find_columns(table: &Table, choices: &Choices) -> Result<Columns> {
    let find = |headings: &[&str], chosen: &Option<String>, option: &'static [&'static str]| match chosen.as_deref() {
        Some(Choices::NONE) => Ok(None),
        chosen => table.column(headings, chosen).map_err(|cause| unclear(cause.to_string(), option)),
    };
    let axis = |letter: &str, chosen: &Option<String>, option| {
        let forms = [
            "#",
            "pos #",
            "position #",
            "# pos",
            "# position",
            "world #",
            "loc #",
            "location #",
            "p#",
            "# coord",
            "# m",
        ];
        let headings = forms.map(|form| form.replace('#', letter));
        find(&headings.each_ref().map(String::as_str), chosen, option)
    };
    let (x, y) = (axis("x", &choices.x, &["x"])?, axis("y", &choices.y, &["y"])?);
    let z = if choices.y.is_none() { axis("z", &None, &["y"])? } else { None };
    let (id, team) = (find(IDS, &choices.id, &["id"])?, find(TEAMS, &choices.team, &["team"])?);
    let time = find(&[SECONDS, MILLISECONDS, FRAMES].concat(), &choices.time, &["time"])?;
    let unnamed = || {
        let doubt = format!("the columns {:?} cannot be told apart", table.column_names());
        unclear(doubt, &["x", "y", "id", "time"])
    };
    let numbers = table.number_columns();
    let position = match (x, y, z, &numbers[..]) {
        (Some(x), Some(y), Some(z), _) => [x, ground_axis(table, [y, z])?],
        (Some(x), Some(y), None, _) | (Some(x), None, Some(y), _) => [x, y],
        (None, None, None, &[x, y] | &[_, _, x, y]) if !table.has_header() => [x, y],
        _ => bail!(unnamed()),
    };
    ensure!(position[0] != position[1], unclear("x and y are the same column", &["x", "y"]));
    let columns = Columns { position, id, time, team };
    let is_taken = |column: &usize| position.contains(column) || [id, time, team].contains(&Some(*column));
    let spare: Vec<usize> = (0..table.column_names().len()).filter(|column| !is_taken(column)).collect();
    let (lacks_id, lacks_time) = (id.is_none() && choices.id.is_none(), time.is_none() && choices.time.is_none());
    match spare[..] {
        [] => Ok(columns),
        [first, second] if lacks_id && lacks_time && !table.has_header() => {
            let readings = [(first, second), (second, first)];
            let readings = readings.map(|(id, time)| Columns { id: Some(id), time: Some(time), ..columns });
            smoother(table, readings)?.ok_or_else(|| unnamed().into())
        }
        _ if lacks_time && lacks_id => bail!(unclear("no column is headed as an id or a time", &["id", "time"])),
        _ if lacks_time && spare.iter().any(|column| numbers.contains(column)) => {
            bail!(unclear("no column is headed as a time", &["time"]))
        }
        _ => Ok(columns),
    }
}

/// Of y and z one is the height, which varies far less than the other.
fn ground_axis(table: &Table, [y, z]: [usize; 2]) -> Result<usize> {
    let spread = |column| {
        let sample = table.rows().step_by(table.rows().len() / SAMPLE_ROWS + 1);
        let values = sample.filter_map(|row| row.optional_number(column).ok()?);
        let (least, most) =
            values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        (most - least).max(0.0)
    };
    let (along_y, along_z) = (spread(y), spread(z));
    ensure!(along_y >= 4.0 * along_z || along_z >= 4.0 * along_y, unclear("either y or z may be the height", &["y"]));
    Ok(if along_y >= along_z { y } else { z })
}

/// Of two readings, the one under which agents take far shorter steps.
fn smoother(table: &Table, readings: [Columns; 2]) -> Result<Option<Columns>> {
    let mean_step = |columns| -> Result<f64> {
        let (samples, _) = samples_of(table.rows().take(SAMPLE_ROWS), columns)?;
        let pairs = samples.array_windows().filter(|[from, to]| from.agent == to.agent);
        let steps: Vec<f64> = pairs.map(|[from, to]| from.position.distance(to.position)).collect();
        Ok(if steps.is_empty() { f64::INFINITY } else { steps.iter().sum::<f64>() / steps.len() as f64 })
    };
    let (first, second) = (mean_step(readings[0])?, mean_step(readings[1])?);
    Ok((2.0 * first.min(second) < first.max(second)).then_some(readings[usize::from(second < first)]))
}

/// By agent and then by time, with the names of their teams. Agents are numbered by their first rows.
fn samples_of<'a>(rows: impl Iterator<Item = Row<'a>>, columns: Columns) -> Result<(Vec<Sample>, Vec<String>)> {
    let (mut samples, mut teams) = (Vec::new(), Vec::<String>::new());
    // For each id its number, and how many rows it has had.
    let mut agents: HashMap<String, (u32, f64)> = HashMap::new();
    for row in rows.filter(|row| !TOTALS.iter().any(|total| row.text(0).eq_ignore_ascii_case(total))) {
        let [x, y] = columns.position.map(|column| row.optional_number(column));
        let (Some(x), Some(y)) = (x?, y?) else { continue };
        let count = agents.len() as u32;
        let (agent, earlier_rows) =
            agents.entry(columns.id.map_or(Ok(String::new()), |id| id_in(row, id))?).or_insert((count, 0.0));
        let time = columns.time.map_or(Ok(*earlier_rows), |time| time_in(row, time))?;
        *earlier_rows += 1.0;
        let team = columns.team.map(|team| row.text(team)).filter(|name| !name.is_empty()).map(|name| {
            teams.iter().position(|known| known.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
                teams.push(name.to_owned());
                teams.len() - 1
            })
        });
        check_count("teams", teams.len(), MAX_TEAMS).with_context(|| format!("line {}", row.line()))?;
        samples.push(Sample {
            agent: *agent,
            team: team.map_or(u32::MAX, |team| team as u32),
            time,
            position: DVec2::new(x, y),
        });
    }
    samples.sort_by(|left, right| left.agent.cmp(&right.agent).then(left.time.total_cmp(&right.time)));
    Ok((samples, teams))
}

/// The same for `Ann` and `ann`, and for `7` and `7.0`.
fn id_in(row: Row, column: usize) -> Result<String> {
    let id = row.text(column);
    ensure!(!id.is_empty(), "line {}: it does not say whose position it is", row.line());
    Ok(id.strip_suffix(".0").unwrap_or(id).to_lowercase())
}

/// A number; or in seconds, a time of day or a date with one.
fn time_in(row: Row, column: usize) -> Result<f64> {
    let text = row.text(column);
    if !text.contains(':') {
        return row.number(column);
    }
    let moment = text.parse::<jiff::Timestamp>().map(|moment| moment.as_duration());
    let dated = || {
        text.parse::<jiff::civil::DateTime>().map(|moment| moment.duration_since(jiff::civil::date(1970, 1, 1).into()))
    };
    let on_a_clock = || {
        let mut parts = text.split(':').map(|part| part.replace(',', ".").parse::<f64>().ok());
        parts.try_fold(0.0, |seconds, part| Some(60.0 * seconds + part?))
    };
    let seconds = moment.or_else(|_| dated()).map(|since| since.as_secs_f64()).ok().or_else(on_a_clock);
    seconds.with_context(|| {
        format!("line {}: {text:?} is not a time like 12.5, 0:12.5 or 2030-01-31T09:00:12", row.line())
    })
}

/// Frames count as ticks do.
fn rate_of(table: &Table, columns: Columns) -> Result<f64> {
    let Some(time) = columns.time else { return Ok(TICKS_PER_SECOND) };
    let heading = table.column_names()[time].to_lowercase();
    let is_headed = |headings| table.column(headings, None).is_ok_and(|found| found == Some(time));
    let mut cells = table.rows().take(SAMPLE_ROWS);
    Ok(if is_headed(MILLISECONDS) || heading.contains("(ms)") || heading.contains("[ms]") {
        1000.0
    } else if is_headed(FRAMES) {
        TICKS_PER_SECOND
    } else if is_headed(SECONDS) {
        // As seconds since 1970 these would be thousands of years ahead.
        if cells.any(|row| row.number(time).is_ok_and(|time| time > 1e11)) { 1000.0 } else { 1.0 }
    } else if cells.all(|row| row.number(time).is_ok_and(|time| time.fract() == 0.0)) {
        TICKS_PER_SECOND
    } else {
        1.0
    })
}
