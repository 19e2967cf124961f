//! The command line. Results go to standard output, and messages to standard error.

mod bench;
mod bench_budget;
mod check;
mod export;
mod exposure;
mod heat;
mod import;
mod progress;
mod render;
mod sight;

use crate::map::Map;
use crate::words::counted;
use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Of play.
const LONGEST_SECONDS: f64 = 86_400.0;

/// A fog-of-war map editor whose preview is, bit for bit, what the game computes.
#[derive(Parser)]
#[command(name = "fogwright", version)]
pub struct Arguments {
    /// The map, export or level to open in the editor; a sample if there is none
    pub file: Option<PathBuf>,
    /// Print the command's summary as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a map from a level, or bring a changed level into its map
    Import(Box<import::Import>),
    /// Write the JSON file that a game loads
    Export(export::Export),
    /// Compute what the revealers reveal
    Sight(sight::Sight),
    /// Draw the map with its fog
    Render(render::Render),
    /// Write the heat that a crowd or recorded tracks leave
    Heat(Box<heat::Heat>),
    /// Count, for each open cell, the cells from which it is seen
    Exposure(exposure::Exposure),
    /// List a map's problems and try its pinned checks; the exit status is 1 if any is found or fails
    Check(check::Check),
    /// Time the sight backends and the drawing passes on a map
    Bench(bench::Bench),
}

/// What a command has to say when it is done.
struct Summary {
    /// For a person.
    message: String,
    /// The result itself, where that is text.
    output: Vec<u8>,
    json: serde_json::Value,
    /// What was found wrong. The summary is printed all the same.
    failure: Option<anyhow::Error>,
}

impl Summary {
    fn new(message: String, json: serde_json::Value) -> Self {
        Self { message, output: Vec::new(), json, failure: None }
    }
}

impl Command {
    pub fn run(self, as_json: bool) -> Result<()> {
        let summary = match self {
            Self::Import(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Sight(command) => command.run(),
            Self::Render(command) => command.run(),
            Self::Heat(command) => command.run(),
            Self::Exposure(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Bench(command) => command.run(),
        }?;
        let output = if as_json { format!("{:#}\n", summary.json).into_bytes() } else { summary.output };
        if !as_json {
            eprintln!("{}", summary.message);
        }
        match std::io::stdout().write_all(&output) {
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }?;
        summary.failure.map_or(Ok(()), Err)
    }
}

fn open(path: &Path) -> Result<Map> {
    let opened = crate::import::open(path, &Default::default())?;
    opened.warnings.iter().for_each(|warning| eprintln!("fogwright: warning: {warning}"));
    Ok(opened.map)
}

/// A command never writes over the file that it reads.
fn ensure_distinct(input: &Path, output: &Path) -> Result<()> {
    let same = output.canonicalize().is_ok_and(|output| input.canonicalize().is_ok_and(|input| input == output));
    anyhow::ensure!(!same, "cannot write {}: it is the input", output.display());
    Ok(())
}

fn team_named(map: &Map, name: Option<&str>) -> Result<Option<usize>> {
    let names: Vec<&str> = map.catalog.teams.iter().map(|team| team.name.as_str()).collect();
    name.map(|name| position_of("team", name, &names)).transpose()
}

/// An exact match, or else one that differs in letter case or punctuation.
fn position_of(what: &str, name: &str, names: &[&str]) -> Result<usize> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let exact = names.iter().position(|candidate| *candidate == name);
    exact
        .or_else(|| names.iter().position(|candidate| plain(candidate) == plain(name)))
        .with_context(|| format!("there is no {what} {name:?}; there are {names:?}"))
}

fn written(map: &Map, path: &Path) -> Result<Summary> {
    let (columns, rows, revealers, bytes) =
        (map.settings.bounds.columns, map.settings.bounds.rows, map.revealers().count(), path.metadata()?.len());
    Ok(Summary::new(
        format!(
            "Wrote {}: {columns} x {rows} cells, {}, {bytes} bytes",
            path.display(),
            counted(revealers, "revealer")
        ),
        json!({ "output": path.to_string_lossy(), "columns": columns, "rows": rows, "revealers": revealers, "bytes": bytes }),
    ))
}

fn within(range: std::ops::RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.parse().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}
