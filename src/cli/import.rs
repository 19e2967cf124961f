use super::{Summary, ensure_distinct, written};
use crate::import::{self, Meaning};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Import {
    /// A Moving AI .map, a PNG or JPEG picture, or an export
    source: PathBuf,
    #[arg(short, long, value_name = "MAP.fogmap")]
    output: PathBuf,
    /// What a picture stands for [default: ground, unless it has only two colours]
    #[arg(long = "as")]
    meaning: Option<Meaning>,
}

impl Import {
    pub(super) fn run(self) -> Result<Summary> {
        ensure_distinct(&self.source, &self.output)?;
        let map = import::open(&self.source, &import::Options { meaning: self.meaning })?.map;
        map.save(&self.output)?;
        written(&map, &self.output)
    }
}
