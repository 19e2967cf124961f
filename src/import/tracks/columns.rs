//! Which columns of a table hold what, and in which unit its time is.

use super::samples::{Columns, samples_of};
use super::{Choices, unclear};
use crate::play::TICKS_PER_SECOND;
use crate::table::Table;
use anyhow::{Result, bail, ensure};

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
const TEAMS: &[&str] = &["team", "team id", "team name", "side", "faction"];

pub fn find_columns(table: &Table, choices: &Choices) -> Result<Columns> {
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

/// Frames count as ticks do.
pub fn rate_of(table: &Table, columns: Columns) -> Result<f64> {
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
