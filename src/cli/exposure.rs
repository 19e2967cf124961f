use super::progress::with_progress;
use super::{Summary, ensure_distinct, open, within};
use crate::analysis::exposure::{self, Measure};
use crate::analysis::{Meter, viewer_of};
use crate::gpu::{Gpu, sight_backend};
use crate::map::Senses;
use crate::play::Play;
use crate::progress::Progress;
use anyhow::Result;
use clap::ValueEnum;
use fogwright_runtime::Sight;
use serde_json::json;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
enum BackendName {
    Cpu,
    Gpu,
}

#[derive(clap::Args)]
pub struct Exposure {
    /// A map or an export
    file: PathBuf,
    /// A 16-bit grey PNG with a pixel for each cell, north up, and 0 for solids; or a table, if it ends in .csv
    #[arg(short, long, value_name = "MAP.png")]
    output: PathBuf,
    /// How far the revealer in each cell sees, in world units
    #[arg(long, value_parser = within(0.0..=1e12), allow_negative_numbers = true)]
    radius: f64,
    /// What to count for each open cell
    #[arg(long, default_value = "seen")]
    measure: Measure,
    /// The height of its eye [default: 1.8]
    #[arg(long, value_name = "HEIGHT", value_parser = within(0.0..=1e12), allow_negative_numbers = true)]
    eye: Option<f64>,
    /// How far above the ground it looks [default: 1.8]
    #[arg(long, value_name = "HEIGHT", value_parser = within(0.0..=1e12), allow_negative_numbers = true)]
    target: Option<f64>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[arg(long, default_value = "cpu")]
    backend: BackendName,
}

impl Exposure {
    pub(super) fn run(self) -> Result<Summary> {
        ensure_distinct(&self.file, &self.output)?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global()?;
        let map = open(&self.file)?;
        let standing = Sight::with_radius(self.radius);
        let sight = Sight {
            eye_height: self.eye.unwrap_or(standing.eye_height),
            target_height: self.target.unwrap_or(standing.target_height),
            ..standing
        };
        sight.validate(map.settings.bounds.cell_size)?;
        let gpu = (self.backend == BackendName::Gpu).then(Gpu::headless).transpose()?;
        let new_backend = || sight_backend(gpu.as_ref());

        let viewer = viewer_of(&map, &Senses { sight, detector: false });
        let mut exposure = exposure::Exposure::new(Play::starting_terrain(&map)?, viewer, self.measure);
        let counted =
            with_progress("Counting", |progress| exposure.complete(&new_backend, Meter::new(progress), &mut |_| {}));
        gpu.iter().try_for_each(Gpu::check).and(counted)?;
        let field = exposure.field();
        field.save(&map.settings, &self.output, Meter::new(&Progress::default()))?;

        let (open_cells, mean) = (field.count(|_| true), field.mean());
        let [lowest, highest] = [field.known().min(), field.known().max()].map(Option::unwrap_or_default);
        Ok(Summary::new(
            format!(
                "Wrote {}: {open_cells} open cells, from {lowest} to {highest}, {mean:.1} on average",
                self.output.display()
            ),
            json!({
                "output": self.output.to_string_lossy(), "columns": field.rect.columns(), "rows": field.rect.rows(),
                "measure": self.measure, "backend": self.backend,
                "open_cells": open_cells, "lowest": lowest, "highest": highest, "mean": mean,
            }),
        ))
    }
}
