//! A table's rows as positions of agents at times.

use crate::table::Row;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::limits::{MAX_TEAMS, check_count};
use glam::DVec2;
use std::collections::HashMap;

#[derive(Debug, Clone, Copy)]
pub struct Columns {
    pub position: [usize; 2],
    pub id: Option<usize>,
    /// Without it, each of an agent's rows is one unit of time after the last.
    pub time: Option<usize>,
    pub team: Option<usize>,
}

pub struct Sample {
    pub agent: u32,
    pub team: u32,
    pub time: f64,
    pub position: DVec2,
}

/// By agent and then by time, with the names of their teams. Agents are numbered by their first rows.
pub fn samples_of<'a>(rows: impl Iterator<Item = Row<'a>>, columns: Columns) -> Result<(Vec<Sample>, Vec<String>)> {
    let (mut samples, mut teams) = (Vec::new(), Vec::<String>::new());
    // For each id its number, and how many rows it has had.
    let mut agents: HashMap<String, (u32, f64)> = HashMap::new();
    for row in rows {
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
