//! Times exposure on 512 x 512 cells at radius 32, beside `doryen-fov` run from every open cell on one thread.
//!
//! `cargo bench --bench exposure -- [FILTER]`. It needs the real maps that the runtime's `sight` benchmark reads.

#[expect(dead_code, reason = "the module belongs to the sight benchmark, which uses the rest of it")]
#[path = "../runtime/benches/sight/maps.rs"]
mod maps;

use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};
use fogwright::analysis::exposure::{Exposure, Measure};
use fogwright::analysis::{Meter, cpu};
use fogwright::progress::Progress;
use fogwright_runtime::{Cell, CellRect, Revealer, Rule, Terrain};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

const SIDE: u32 = 512;
const RADIUS: u32 = 32;
/// A default revealer's heights, at a centimetre a step.
const STANDING: u16 = 180;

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

fn fogwright(terrain: &Terrain, measure: Measure, target: u16, threads: usize, rounds: usize) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
    let viewer = Revealer::round(Cell::default(), RADIUS, STANDING, target);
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
fn after_an_edit(terrain: &Terrain) -> f64 {
    let (viewer, mut terrain) = (Revealer::round(Cell::default(), RADIUS, STANDING, STANDING), terrain.clone());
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

/// The north-west 512 x 512 cells of a heightmap that has as many.
fn cropped(map: maps::Map) -> Option<maps::Map> {
    let rect = Some(CellRect::of_size(SIDE, SIDE)).filter(|&rect| map.terrain.rect().intersect(rect) == rect)?;
    let ground = rect.cells().map(|cell| map.terrain.ground_at(cell)).collect();
    Some(maps::Map {
        terrain: Terrain::new(SIDE, SIDE, Rule::LineOfSight, &[], ground, vec![0; rect.area()]).ok()?,
        ..map
    })
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with("--")).unwrap_or_default();
    let beside_repository = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let corpus = std::env::var_os("FOGWRIGHT_CORPUS").map_or_else(beside_repository, PathBuf::from);
    let mut walls = maps::read_all(&corpus.join("movingai"), maps::read_walls);
    walls.retain(|map| map.terrain.rect() == CellRect::of_size(SIDE, SIDE) && "walls".contains(&filter));
    let ground = maps::read_all(&corpus.join("heightmaps"), maps::read_heights).into_iter().filter_map(cropped);
    let ground: Vec<_> = ground.filter(|_| "ground".contains(&filter)).collect();
    if walls.is_empty() && ground.is_empty() {
        return println!("Not run: {} lacks movingai/ and heightmaps/. Set FOGWRIGHT_CORPUS.", corpus.display());
    }

    println!(
        "| Walls | One thread, s | Two threads, s | doryen-fov, s | Speed-up (target 12x) |\n|---|--:|--:|--:|--:|"
    );
    for maps::Map { name, terrain } in &walls {
        let ([one, two], theirs) =
            ([1, 2].map(|threads| fogwright(terrain, Measure::Seen, STANDING, threads, 15)), doryen(terrain));
        println!("| {name} | {one:.3} | {two:.3} | {theirs:.2} | {:.1}x |", theirs / two);
    }
    println!(
        "\n| Ground, two threads | Seen, s (target 5) | After an edit, s | Crouched targets: seen, s | Unseen, s |\n|---|--:|--:|--:|--:|"
    );
    for maps::Map { name, terrain } in &ground {
        let cases = [(Measure::Seen, STANDING, 5), (Measure::Seen, 80, 2), (Measure::Unseen, 80, 2)];
        let [seen, crouched, unseen] =
            cases.map(|(measure, target, rounds)| fogwright(terrain, measure, target, 2, rounds));
        println!("| {name} | {seen:.2} | {:.3} | {crouched:.2} | {unseen:.2} |", after_an_edit(terrain));
    }
}
