use super::progress::with_progress;
use super::{Summary, ensure_distinct, open, position_of, written};
use crate::export::{self, Exporter, Freshness, Part, Prepared, UnityTerrain, byte_count};
use crate::import::axes_parser;
use crate::map::{GridFormat, Map};
use crate::progress::Progress;
use anyhow::{Result, bail};
use fogwright_runtime::Axes;
use fogwright_runtime::export::BackendName;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// A map or an export
    file: PathBuf,
    #[arg(short, long, value_name = "OUT.fog.json")]
    output: PathBuf,
    /// Unity's north is +Z; Godot's and Bevy's is -Z [default: the map's]
    #[arg(long, value_parser = axes_parser())]
    axes: Option<Axes>,
    /// Write one part alone
    #[arg(long, value_name = "PART", conflicts_with_all = ["table", "table_type", "check", "estimate"])]
    only: Option<Part>,
    /// Bake the visibility table for a default revealer of this radius [default: the map's tables]
    #[arg(long, value_name = "RADIUS")]
    table: Vec<f64>,
    /// Bake the visibility table for a revealer type; may be repeated
    #[arg(long, value_name = "NAME")]
    table_type: Vec<String>,
    /// Bake no table, whatever the map's settings say
    #[arg(long, conflicts_with_all = ["table", "table_type"])]
    no_table: bool,
    /// Also write the grids beside the export [default: as the map's settings say]
    #[arg(long, value_name = "FORMAT", value_delimiter = ',')]
    grids: Vec<GridFormat>,
    /// Write nothing, and print each part's size
    #[arg(long, conflicts_with = "check")]
    estimate: bool,
    /// Write nothing, and fail unless the export is up to date
    #[arg(long)]
    check: bool,
}

impl Export {
    pub(super) fn run(self) -> Result<Summary> {
        ensure_distinct(&self.file, &self.output)?;
        let (map, path, progress) = (self.map_with_options()?, &self.output, Progress::default());
        export::grid_paths(&map, path).iter().try_for_each(|grid| ensure_distinct(&self.file, grid))?;
        if self.check {
            return self.check(&map);
        }
        if let Some(part) = self.only {
            export::write_part(&map, part, path)?;
            return written(&map, path);
        }
        let prepared = Prepared::new(&map, path, &progress)?;
        let (sizes, tables) = (export::sizes(&prepared)?, prepared.estimate(&progress)?);
        let table_line = tables.map(|tables| {
            format!("Visibility tables: about {}, and {:.0} s to bake", byte_count(tables.bytes), tables.seconds.ceil())
        });
        if self.estimate {
            let lines = sizes.iter().map(|size| format!("{}: {}", size.part, byte_count(size.bytes)));
            let tables = tables.map(|tables| json!({ "bytes": tables.bytes, "seconds": tables.seconds }));
            let message = lines.chain(table_line).collect::<Vec<_>>().join("\n");
            return Ok(Summary::new(message, json!({ "parts": sizes, "tables": tables })));
        }
        table_line.iter().for_each(|line| eprintln!("{line}"));
        let baked = with_progress("Exporting", |progress| Exporter::default().write(prepared, progress))?;

        let mut summary = written(&map, path)?;
        summary.json["parts"] = json!(sizes);
        summary.json["table_blocks"] = baked.blocks.into();
        for grid in export::grid_paths(&map, path) {
            summary.message += &format!("\nWrote {}", grid.display());
        }
        if map.catalog.export.grids.contains(&GridFormat::Raw) {
            summary.message += &format!("\nUnity's terrain: {}", UnityTerrain::of(&map));
            summary.json["unity_terrain"] = json!(UnityTerrain::of(&map));
        }
        Ok(summary)
    }

    /// The map, with the options in place of its own export settings.
    fn map_with_options(&self) -> Result<Map> {
        let mut map = open(&self.file)?;
        let names: Vec<&str> = map.catalog.types.iter().map(|named| named.name.as_str()).collect();
        let id = |name: &String| Ok(map.catalog.types[position_of("revealer type", name, &names)?].id);
        let types = self.table_type.iter().map(id).collect::<Result<Vec<_>>>()?;
        let settings = &mut map.catalog_mut().export;
        settings.axes = self.axes.or(settings.axes);
        if self.no_table || !self.table.is_empty() || !types.is_empty() {
            (settings.table_radii, settings.table_types) = (self.table.clone(), types);
        }
        if !self.grids.is_empty() {
            settings.grids = self.grids.clone();
        }
        for budget in map.catalog_mut().presets.budgets.iter_mut().filter(|_| self.no_table) {
            // One on the table would have a table baked.
            budget.backend = BackendName::Cpu;
        }
        Ok(map)
    }

    fn check(&self, map: &Map) -> Result<Summary> {
        let (output, file) = (self.output.display(), self.file.display());
        match export::freshness(map, &self.output)? {
            Freshness::Missing => bail!("{output} is missing"),
            Freshness::Stale => bail!("{output} is stale: it is not the export of {file} as that is now"),
            Freshness::Fresh => Ok(Summary::new(format!("{output} is up to date"), json!({ "up_to_date": true }))),
        }
    }
}
