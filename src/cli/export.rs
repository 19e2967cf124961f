use super::{Summary, ensure_distinct, open, written};
use crate::progress::Progress;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogwright_runtime::Axes;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// A map or an export
    file: PathBuf,
    #[arg(short, long, value_name = "OUT.fog.json")]
    output: PathBuf,
    /// Unity's north is +Z; Godot's and Bevy's is -Z [default: the map's]
    #[arg(long, value_parser = PossibleValuesParser::new(["unity", "godot"]).map(|name| if name == "unity" { Axes::Unity } else { Axes::Godot }))]
    axes: Option<Axes>,
}

impl Export {
    pub(super) fn run(self) -> Result<Summary> {
        ensure_distinct(&self.file, &self.output)?;
        let map = open(&self.file)?;
        crate::export::write(&map, self.axes.unwrap_or(map.settings.bounds.axes), &self.output, &Progress::default())?;
        written(&map, &self.output)
    }
}
