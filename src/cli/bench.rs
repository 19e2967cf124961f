use super::{Summary, open};
use crate::analysis::batches;
use crate::analysis::budget::Spread;
use crate::gpu::{Camera, Gpu, GpuSight, Renderer, Shot, Still};
use crate::map::{Map, samples};
use crate::play::Play;
use anyhow::Result;
use fogwright_runtime::{Backend, Cell, Cpu, Kind, Mask, Reference, Revealer, Sight, Terrain, limits};
use glam::UVec2;
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const TIME_FOR_A_ROW: Duration = Duration::from_millis(600);
/// The reference is slow, so it is timed on, and the others are checked on, only some of the revealers: at most this
/// many, with radii cut to this, and for about this many steps along lines.
const CHECKED_REVEALERS: usize = 200;
const CHECKED_RADIUS_CELLS: u32 = 128;
const CHECKED_STEPS: usize = 1 << 25;

#[derive(clap::Args)]
pub struct Bench {
    /// A map or an export [default: the sample]
    file: Option<PathBuf>,
    /// Time this many revealers on seeded open cells, not the map's own [default: 1000 if it has none]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::MAX_REVEALERS as i64))]
    revealers: Option<u32>,
    /// Their radius
    #[arg(long, value_name = "CELLS", default_value_t = 32, value_parser = clap::value_parser!(u32).range(0..=i64::from(limits::MAX_RADIUS_CELLS)))]
    radius: u32,
    /// Of the picture that is drawn
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = super::render::parse_size)]
    size: UVec2,
    #[command(flatten, next_help_heading = "Checking a budget")]
    check: super::bench_budget::BudgetOptions,
}

#[derive(Serialize)]
struct Row {
    name: String,
    milliseconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    revealers: Option<usize>,
}

impl Bench {
    pub(super) fn run(self) -> Result<Summary> {
        let map = self.file.as_deref().map_or_else(|| Ok(samples::ALL[0].open()), open)?;
        if let Some(name) = &self.check.budget {
            return self.check.run(map, name);
        }
        let terrain = Play::starting_terrain(&map)?;
        let mut revealers: Vec<Revealer> = map.revealers().map(|(_, revealer)| revealer).collect();
        if self.revealers.is_some() || revealers.is_empty() {
            revealers = scattered(&map, &terrain, self.revealers.unwrap_or(1000) as usize, self.radius);
        }
        let checked = &few_of(&revealers, &terrain);
        let expected = Reference.masks(&terrain, checked);
        let check = |name: &str, backend: &mut dyn Backend| {
            anyhow::ensure!(
                backend.masks(&terrain, checked) == expected,
                "the {name} backend differs from the reference"
            );
            Ok(())
        };

        let mut rows = Vec::new();
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let mut cpu = Cpu::default();
        check("cpu", &mut cpu)?;
        if revealers.starts_with(checked) {
            let name = "sight: reference, 1 thread";
            rows.push(one_thread.install(|| time_backend(name, &mut Reference, &terrain, checked))?);
        }
        rows.push(one_thread.install(|| time_backend("sight: cpu, 1 thread", &mut cpu, &terrain, &revealers))?);
        rows.push(time_backend(
            &format!("sight: cpu, {} threads", rayon::current_num_threads()),
            &mut cpu,
            &terrain,
            &revealers,
        )?);

        let gpu = Gpu::headless().inspect_err(|cause| eprintln!("fogwright: no GPU rows: {cause:#}")).ok();
        let mut triangles = None;
        if let Some(gpu) = &gpu {
            let mut sight = GpuSight::new(gpu);
            check("gpu", &mut sight)?;
            let visible = gpu.buffer(8 * Mask::new(terrain.rect()).words().len() as u64, wgpu::BufferUsages::STORAGE);
            let milliseconds = median_milliseconds(|| {
                sight.clear_cache();
                sight.merge_into(&terrain, &revealers, &visible);
                gpu.finish()
            })?;
            rows.push(Row { name: "sight: gpu".to_owned(), milliseconds, revealers: Some(revealers.len()) });
            triangles = Some(time_passes(gpu, &map, self.size, &mut rows)?);
        }

        let adapter =
            gpu.as_ref().map(|gpu| format!("{}{}", gpu.name(), if gpu.is_software() { " (software)" } else { "" }));
        let (columns, map_rows) = (map.settings.bounds.columns, map.settings.bounds.rows);
        let mut summary = Summary::new(
            format!(
                "Medians on this machine, for {columns} x {map_rows} cells; adapter: {}",
                adapter.as_deref().unwrap_or("none")
            ),
            json!({ "columns": columns, "rows": map_rows, "adapter": adapter, "triangles": triangles, "times": rows }),
        );
        for Row { name, milliseconds, revealers } in rows {
            let each = revealers.map(|count| {
                format!("  {:10.2} µs for each of {count} revealers", 1000.0 * milliseconds / count.max(1) as f64)
            });
            summary.output.extend(format!("{name:<34}{milliseconds:10.3} ms{}\n", each.unwrap_or_default()).bytes());
        }
        Ok(summary)
    }
}

fn few_of(revealers: &[Revealer], terrain: &Terrain) -> Vec<Revealer> {
    let cut = |revealer: &Revealer| Revealer {
        radius_squared: revealer.radius_squared.min(CHECKED_RADIUS_CELLS.pow(2)),
        ..*revealer
    };
    let mut steps = 0;
    let is_affordable = |revealer: &Revealer| {
        steps += revealer.window(terrain.rect()).area() * revealer.reach() as usize;
        steps <= CHECKED_STEPS
    };
    revealers.iter().map(cut).take(CHECKED_REVEALERS).take_while(is_affordable).collect()
}

/// Default revealers on open cells, where the map has any.
fn scattered(map: &Map, terrain: &Terrain, count: usize, radius_cells: u32) -> Vec<Revealer> {
    let (mut rng, size) = (fastrand::Rng::with_seed(1), terrain.rect().max);
    let cell_size = map.settings.bounds.cell_size;
    let sight = Sight::with_radius(f64::from(radius_cells) * cell_size);
    let cells = std::iter::repeat_with(|| Cell::new(rng.i32(0..size.x), rng.i32(0..size.y))).take(100 * count);
    let open = cells.filter(|&cell| terrain.material_at(cell).kind != Kind::Solid).take(count);
    open.map(|cell| sight.revealer(cell, 0.0, cell_size, map.settings.heights.height_step)).collect()
}

/// Every revealer is computed and merged into one mask.
fn time_backend(name: &str, backend: &mut dyn Backend, terrain: &Terrain, revealers: &[Revealer]) -> Result<Row> {
    let mut all = Mask::new(terrain.rect());
    let milliseconds = median_milliseconds(|| {
        for batch in batches(terrain.rect(), revealers.iter().copied()) {
            backend.masks(terrain, &batch).iter().for_each(|mask| all.merge(mask));
        }
        Ok(())
    })?;
    Ok(Row { name: name.to_owned(), milliseconds, revealers: Some(revealers.len()) })
}

/// Each pass is timed from its recording until the GPU is done with it. Returns the scene's triangles.
fn time_passes(gpu: &Gpu, map: &Map, size: UVec2, rows: &mut Vec<Row>) -> Result<u32> {
    let renderer = Renderer::new(gpu);
    let mut still = Still::new(&renderer, Play::at(map, 0.0)?, None);
    let mut camera = Camera::default();
    camera.fit(map, size.as_dvec2(), 0.0);
    let (units, mut look) = (still.play.units(None), map.catalog.look().clone());
    still.draw(&renderer, &look, &Shot::new(camera, size))?;
    let Still { play, stage, dress, view } = &mut still;
    stage.update(gpu, play, &Default::default(), None, None);
    gpu.finish()?;

    let mut times: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    median_milliseconds(|| {
        // Any change makes the passes run again.
        look.fog.softness_cells += 1e-9;
        camera.span *= 1.00001;
        let mut since = Instant::now();
        let mut lap = |name| {
            _ = gpu.finish();
            times
                .entry(name)
                .or_default()
                .push(1000.0 * std::mem::replace(&mut since, Instant::now()).elapsed().as_secs_f64());
        };
        dress.update(&renderer, stage, map, &look, f64::INFINITY);
        lap("fade and soften, whole map");
        view.draw(&renderer, stage, dress, play, &Shot { units: &units, ..Shot::new(camera, size) }, lap);
        gpu.check()
    })?;
    rows.extend(times.into_iter().map(|(name, times)| Row {
        name: format!("draw: {name}"),
        milliseconds: Spread::of(times.into_iter()).median,
        revealers: None,
    }));
    Ok(view.triangles)
}

fn median_milliseconds(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || began.elapsed() < TIME_FOR_A_ROW {
        let start = Instant::now();
        run()?;
        times.push(1000.0 * start.elapsed().as_secs_f64());
    }
    Ok(Spread::of(times.into_iter()).median)
}
