use super::{Summary, ensure_distinct, open, team_named};
use crate::files;
use crate::gpu::{Gpu, GpuSight};
use crate::import::map_of_export;
use crate::play::Play;
use crate::words::counted;
use anyhow::{Context, Result};
use clap::ValueEnum;
use fogwright_runtime::export::Export;
use fogwright_runtime::table::Lookup;
use fogwright_runtime::{Backend, Cell, Cpu, Mask, Reference, Revealer, Terrain};
use serde_json::json;
use std::path::PathBuf;

/// Masks of about this many cells are held at once.
const CELLS_AT_ONCE: usize = 1 << 28;

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
enum BackendName {
    Reference,
    Cpu,
    Gpu,
    /// The visibility table of an export
    Table,
}

#[derive(clap::Args)]
pub struct Sight {
    /// A map or an export
    file: PathBuf,
    /// Write a pixel for each cell, north up: 255 where it is revealed, else 0
    #[arg(short, long, value_name = "MASK.png")]
    output: Option<PathBuf>,
    /// Print each revealer's count of revealed cells, as CSV
    #[arg(long)]
    each: bool,
    /// Use only this team's revealers
    #[arg(long, value_name = "NAME")]
    team: Option<String>,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[arg(long, default_value = "cpu")]
    backend: BackendName,
}

impl Sight {
    pub(super) fn run(self) -> Result<Summary> {
        self.output.iter().try_for_each(|output| ensure_distinct(&self.file, output))?;
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global()?;
        let no_table = || format!("cannot use the table of {}", self.file.display());
        let baked =
            (self.backend == BackendName::Table).then(|| self.open_baked()).transpose().with_context(no_table)?;
        let map = match &baked {
            Some(export) => map_of_export(export, &files::folder_of(&self.file)).with_context(no_table)?,
            None => open(&self.file)?,
        };
        let team = team_named(&map, self.team.as_deref())?.map(|team| map.catalog.teams[team].id);
        let (objects, revealers): (Vec<_>, Vec<_>) =
            map.revealers().filter(|(object, _)| team.is_none_or(|team| team == object.team)).unzip();
        let (mut all, mut counts) = (Mask::new(map.settings.bounds.rect()), Vec::new());
        let mut take = |mask: Mask| {
            all.merge(&mask);
            counts.push(mask.count());
        };
        if let Some(mut lookup) = baked.as_ref().map(Lookup::new) {
            for (object, revealer) in objects.iter().zip(&revealers) {
                take(
                    lookup
                        .mask(revealer)
                        .with_context(|| format!("revealer {:?}", object.name))
                        .with_context(no_table)?,
                );
            }
        } else {
            self.compute(&Play::starting_terrain(&map)?, &revealers, &mut take)?;
        }
        anyhow::ensure!(counts.len() == revealers.len(), "the GPU stopped answering");
        if let Some(output) = &self.output {
            let pixel = |x, y| image::Luma([255 * u8::from(all.get(Cell::new(x as i32, y as i32)))]);
            files::replace_with_png(
                output,
                image::GrayImage::from_fn(map.settings.bounds.columns, map.settings.bounds.rows, pixel),
            )?;
        }

        let (revealed, cells) = (all.count(), all.rect().area());
        let mut summary = Summary::new(
            format!("{revealed} of {cells} cells are revealed, by {}", counted(revealers.len(), "revealer")),
            json!({ "backend": self.backend, "revealers": revealers.len(), "revealed": revealed, "cells": cells }),
        );
        if self.each {
            let rows = objects.iter().map(|object| &object.name).zip(counts);
            summary.json["each"] = rows.clone().map(|(name, cells)| json!({ "name": name, "cells": cells })).collect();
            let mut table = csv::Writer::from_writer(&mut summary.output);
            table.write_record(["name", "cells"])?;
            rows.into_iter().try_for_each(|(name, cells)| table.serialize((as_text(name), cells)))?;
        }
        Ok(summary)
    }

    fn compute(&self, terrain: &Terrain, revealers: &[Revealer], take: &mut dyn FnMut(Mask)) -> Result<()> {
        let gpu = (self.backend == BackendName::Gpu).then(Gpu::headless).transpose()?;
        let mut backend: Box<dyn Backend> = match &gpu {
            Some(gpu) => Box::new(GpuSight::new(gpu)),
            None if self.backend == BackendName::Cpu => Box::new(Cpu::default()),
            None => Box::new(Reference),
        };
        let largest = revealers.iter().map(|revealer| revealer.window(terrain.rect()).area()).fold(1, usize::max);
        for some in revealers.chunks(CELLS_AT_ONCE / largest) {
            backend.masks(terrain, some).into_iter().for_each(&mut *take);
            gpu.iter().try_for_each(Gpu::check)?;
        }
        Ok(())
    }

    fn open_baked(&self) -> Result<Export> {
        const ADVICE: &str = "it has no visibility table; `fogwright export --table RADIUS` bakes one";
        anyhow::ensure!(files::ending_of(&self.file) != "fogmap", ADVICE);
        let export = Export::from_json(&files::read_text(&self.file)?)?;
        anyhow::ensure!(!export.tables.is_empty(), ADVICE);
        Ok(export)
    }
}

/// A spreadsheet runs a field that starts like a formula, unless an apostrophe comes first.
fn as_text(field: &str) -> String {
    if field.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{field}") } else { field.to_owned() }
}
