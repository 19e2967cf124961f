//! Times exposure on 512 x 512 cells at radius 32, beside `doryen-fov` run from every open cell on one thread.
//!
//! `cargo bench --bench exposure -- FILE...`, with any files that the editor opens. Their north-west corner is used.

use anyhow::{Context, Result, ensure};
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};
use fogwright::analysis::exposure::{Exposure, Measure};
use fogwright::analysis::{Meter, cpu};
use fogwright::import::{self, Options};
use fogwright::progress::Progress;
use fogwright_runtime::testing::{MATERIALS, WALL};
use fogwright_runtime::{Cell, CellRect, Kind, Revealer, Rule, Terrain};
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

const SIDE: u32 = 512;
const RADIUS: u32 = 32;
/// In world units.
const STANDING: f64 = 1.8;
const CROUCHED: f64 = 0.8;

/// The sum of each lap's fastest round, in seconds. Laps are short, so most of them once run without being interrupted.
fn fastest(rounds: usize, mut run: impl FnMut(&mut dyn FnMut())) -> f64 {
    let mut best: Vec<f64> = Vec::new();
    for _ in 0..rounds {
        let mut marks = vec![Instant::now()];
        run(&mut || marks.push(Instant::now()));
        marks.push(Instant::now());
        best.resize(marks.len() - 1, f64::INFINITY);
        best.iter_mut()
            .zip(marks.array_windows())
            .for_each(|(best, [from, to])| *best = best.min((*to - *from).as_secs_f64()));
    }
    best.iter().sum()
}

fn complete(exposure: &mut Exposure, lap: &mut dyn FnMut()) {
    exposure.complete(&cpu, Meter::new(&Progress::default()), &mut |_| lap()).expect("nothing stops it");
}

fn fogwright(terrain: &Terrain, viewer: Revealer, measure: Measure, threads: usize, rounds: usize) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
    pool.install(|| {
        fastest(rounds, |lap| {
            let mut exposure = Exposure::new(terrain.clone(), viewer, measure);
            complete(&mut exposure, lap);
            black_box(exposure.field());
        })
    })
}

/// It is spared the clearing and counting that would turn its marks into exposure.
fn doryen(terrain: &Terrain) -> f64 {
    let mut map = MapData::new(SIDE as usize, SIDE as usize);
    map.transparent = terrain.obstacles().iter().map(|&id| id == 0).collect();
    fastest(3, |lap| {
        for cell in terrain.rect().cells() {
            if terrain.obstacle_at(cell) == 0 {
                FovRecursiveShadowCasting::new().compute_fov(
                    &mut map,
                    cell.x as usize,
                    cell.y as usize,
                    RADIUS as usize,
                    true,
                );
            }
            if cell.x % 64 == 0 {
                lap();
            }
        }
        black_box(&map.fov);
    })
}

/// After raising 8 x 8 cells in the middle.
fn after_an_edit(terrain: &Terrain, viewer: Revealer) -> f64 {
    let mut terrain = terrain.clone();
    let mut exposure = Exposure::new(terrain.clone(), viewer, Measure::Seen);
    complete(&mut exposure, &mut || {});
    let (mut known, mut height) = (Some(exposure), terrain.ground_at(Cell::new(256, 256)));
    fastest(7, |lap| {
        height = height.wrapping_add(100);
        terrain.write(CellRect::of_block(Cell::new(32, 32), 8), &[height; 64], &[0; 64]);
        known = known.take().map(|known| known.after(terrain.clone(), viewer, Measure::Seen));
        known.iter_mut().for_each(|exposure| complete(exposure, lap));
    })
}

struct Level {
    name: String,
    /// Each solid is a plain wall, as `doryen-fov` takes it.
    terrain: Terrain,
    standing: Revealer,
    crouched_targets: Revealer,
}

impl Level {
    fn read(path: &Path) -> Result<Self> {
        let map = import::open(path, &Options::default())?.map;
        let (whole, rect) = (map.terrain(), CellRect::of_size(SIDE, SIDE));
        ensure!(whole.rect().intersect(rect) == rect, "{} has fewer than {SIDE} x {SIDE} cells", path.display());
        let obstacle = |cell| if whole.material_at(cell).kind == Kind::Solid { WALL } else { 0 };
        let (ground, obstacles) = rect.cells().map(|cell| (whole.ground_at(cell), obstacle(cell))).unzip();
        let [standing, crouched] = [STANDING, CROUCHED].map(|height| map.settings.steps(height));
        Ok(Self {
            name: path.file_stem().context("the path names no file")?.display().to_string(),
            terrain: Terrain::new(SIDE, SIDE, Rule::LineOfSight, &MATERIALS, ground, obstacles)?,
            standing: Revealer::round(Cell::default(), RADIUS, standing, standing),
            crouched_targets: Revealer::round(Cell::default(), RADIUS, standing, crouched),
        })
    }

    fn is_flat(&self) -> bool {
        self.terrain.ground().array_windows().all(|[one, next]| one == next)
    }
}

fn main() -> Result<()> {
    let paths = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let levels = paths.map(|path| Level::read(path.as_ref())).collect::<Result<Vec<_>>>()?;
    if levels.is_empty() {
        println!("Not run: name some maps, as in `cargo bench --bench exposure -- walls.map hills.png`.");
        return Ok(());
    }

    println!(
        "| Walls | One thread, s | Two threads, s | doryen-fov, s | Speed-up (target 12x) |\n|---|--:|--:|--:|--:|"
    );
    for Level { name, terrain, standing, .. } in levels.iter().filter(|level| level.is_flat()) {
        let [one, two] = [1, 2].map(|threads| fogwright(terrain, *standing, Measure::Seen, threads, 15));
        let theirs = doryen(terrain);
        println!("| {name} | {one:.3} | {two:.3} | {theirs:.2} | {:.1}x |", theirs / two);
    }
    println!(
        "\n| Ground, two threads | Seen, s (target 5) | After an edit, s | Crouched targets: seen, s | Unseen, s |\n|---|--:|--:|--:|--:|"
    );
    for Level { name, terrain, standing, crouched_targets } in levels.iter().filter(|level| !level.is_flat()) {
        let seen = fogwright(terrain, *standing, Measure::Seen, 2, 5);
        let [crouched, unseen] =
            [Measure::Seen, Measure::Unseen].map(|measure| fogwright(terrain, *crouched_targets, measure, 2, 2));
        println!("| {name} | {seen:.2} | {:.3} | {crouched:.2} | {unseen:.2} |", after_an_edit(terrain, *standing));
    }
    Ok(())
}
