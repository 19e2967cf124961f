use super::progress::with_progress;
use super::{Summary, ensure_distinct, open, written};
use crate::import::{self, Level, Options, Report};
use crate::map::Map;
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

/// A summary for a person lists no more parts than this.
const MOST_PARTS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Import {
    /// A heightmap, a mask, a Tiled, LDtk, Universal VTT, Moving AI or glTF level, a table of revealers, or an export
    #[arg(required_unless_present = "again")]
    source: Option<PathBuf>,
    /// [default: the map of --into or --again]
    #[arg(short, long, value_name = "MAP.fogmap", required_unless_present_any = ["into", "again"])]
    output: Option<PathBuf>,
    /// Lay the source on this map, and not on a new one
    #[arg(long, value_name = "MAP.fogmap")]
    into: Option<PathBuf>,
    /// Bring in what has changed in this map's sources, and keep all else
    #[arg(long, value_name = "MAP.fogmap", conflicts_with_all = ["source", "into", "Options"])]
    again: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

impl Import {
    pub(super) fn run(self) -> Result<Summary> {
        let existing = self.into.as_ref().or(self.again.as_ref());
        let output = self.output.as_ref().or(existing).expect("clap asks for one of them");
        self.source.iter().try_for_each(|source| ensure_distinct(source, output))?;
        let base = existing.map(|path| import::open(path, &Options::default())).transpose()?;
        if let Some((path, base)) = existing.zip(base.as_ref()) {
            ensure!(
                base.is_map_file || ensure_distinct(path, output).is_ok(),
                "{} is not a map; name one to write with -o",
                path.display()
            );
            base.map.catalog.sources.iter().try_for_each(|source| ensure_distinct(source.path.as_ref(), output))?;
        }

        let mut report = Report::default();
        let map = self.map(base.as_ref().map(|base| &base.map), &mut report);
        report.warnings.iter().for_each(|warning| eprintln!("fogwright: warning: {warning}"));
        let map = map?;
        with_progress("Writing", |_| map.save(output))?;

        let mut summary = written(&map, output)?;
        for part in report.parts.iter().take(MOST_PARTS_SHOWN) {
            summary.message +=
                &format!("\n  {} ({}): {}", part.name, part.amount(), String::from(part.becomes.clone()));
        }
        if report.parts.len() > MOST_PARTS_SHOWN {
            summary.message += &format!("\n  and {} more, which --json lists", report.parts.len() - MOST_PARTS_SHOWN);
        }
        summary.json["parts"] = json!(report.parts);
        summary.json["options"] = report.used.to_json();
        summary.json["warnings"] = json!(report.warnings);
        Ok(summary)
    }

    fn map(&self, base: Option<&Map>, report: &mut Report) -> Result<Map> {
        match (&self.source, base) {
            (Some(source), None) if !import::is_level(source) => open(source),
            (Some(source), _) => {
                let level = with_progress("Reading", |progress| Level::read(source, progress))?;
                with_progress("Converting", |progress| level.import(base, &self.options, progress, report))
            }
            (None, base) => {
                let base = base.expect("clap asks for a source or --again");
                with_progress("Importing", |progress| import::again(base, progress, &mut report.warnings))
            }
        }
    }
}
