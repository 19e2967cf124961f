//! Times the CPU backend beside its peers, and prints each target and whether it is met.
//!
//! `cargo bench -p fogwright-runtime --bench sight -- [FILTER]... [--maps] [--check]`. A filter is how a row's
//! `case/radius` starts, such as `walls/32` or `ground`.
//! `--maps` adds each map's times, and `--check` first compares some masks of each case with the reference.
//! The real maps come from `movingai/` and `heightmaps/` in the folder that `FOGWRIGHT_CORPUS` names.

mod contenders;
mod maps;

use contenders::{Contender, adam, doryen, doryen_without_walls, fogwright, shadowcast};
use fogwright_runtime::testing::first_difference;
use fogwright_runtime::{Cone, Cpu, Revealer, Rule};
use maps::Map;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Instant;

const RADII: [u32; 3] = [8, 32, 128];

/// How many times as long as `doryen-fov` on an empty map the Recoil engine takes on real ground, at each radius.
const RECOIL_FACTORS: [f64; 3] = [1.3, 1.8, 2.3];

const ROUNDS: usize = 7;

/// Revealers a call. On one thread it is kept short, so that most calls run without being interrupted.
const BATCH: usize = 32;
const THREADED_BATCH: usize = 4096;

/// What a case compares the backend with.
#[derive(Clone, Copy)]
enum Against {
    FastestPeer,
    Recoil {
        factor: f64,
    },
    /// The backend looks through 60-degree cones, against itself looking all round.
    AllRound,
    /// The backend has two threads, against itself with one.
    OneThread,
}

struct Run<'a> {
    name: &'static str,
    contender: Contender<'a>,
    revealers: &'a [Revealer],
    pool: &'a ThreadPool,
}

/// Microseconds a revealer for each run. The runs take turns, and each batch counts with its fastest round.
fn race(runs: &mut [Run], batch: usize) -> Vec<f64> {
    let mut fastest = vec![vec![f64::INFINITY; runs[0].revealers.len().div_ceil(batch)]; runs.len()];
    for _ in 0..ROUNDS {
        for (run, fastest) in runs.iter_mut().zip(&mut fastest) {
            run.pool.install(|| {
                for (revealers, fastest) in run.revealers.chunks(batch).zip(fastest) {
                    let start = Instant::now();
                    (run.contender)(revealers);
                    *fastest = fastest.min(start.elapsed().as_secs_f64());
                }
            });
        }
    }
    fastest.iter().map(|batches| 1e6 * batches.iter().sum::<f64>() / runs[0].revealers.len() as f64).collect()
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

struct Bench {
    arguments: Vec<String>,
    one_thread: ThreadPool,
    two_threads: ThreadPool,
}

impl Bench {
    fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    /// The backend's time and that of what it is compared with, or `None` if the map is too small.
    fn time(&self, map: &Map, radius: u32, against: Against) -> Option<[f64; 2]> {
        let (count, margin, batch) = match against {
            Against::OneThread => (THREADED_BATCH, 0, THREADED_BATCH),
            Against::Recoil { .. } => (16_384 / radius as usize, radius, BATCH.min(512 / radius as usize)),
            _ => (32_768 / radius as usize, 0, BATCH),
        };
        let (terrain, round) = (&map.terrain, map.revealers(count, radius, margin)?);
        let turned = |(index, &revealer): (usize, &Revealer)| Revealer {
            cone: Cone::from_degrees(137.5 * index as f64, 60.0),
            ..revealer
        };
        let cones: Vec<_> = round.iter().enumerate().map(turned).collect();

        let run = |name, contender| Run { name, contender, revealers: &round, pool: &self.one_thread };
        let ours = run("fogwright", fogwright(terrain));
        let mut runs = match against {
            Against::FastestPeer => vec![
                ours,
                run("doryen-fov", doryen(terrain)),
                run("shadowcast", shadowcast(terrain)),
                run("adam_fov_rs", adam(terrain)),
            ],
            Against::Recoil { .. } => vec![ours, run("doryen-fov, no walls", doryen_without_walls(terrain.rect()))],
            Against::AllRound => vec![Run { revealers: &cones, ..ours }, run("all round", fogwright(terrain))],
            Against::OneThread => vec![Run { pool: &self.two_threads, ..ours }, run("one thread", fogwright(terrain))],
        };
        if self.has_flag("--check") {
            let sample = &runs[0].revealers[..count / 8];
            assert_eq!(first_difference(&mut Cpu::default(), terrain, sample), None, "on {}", map.name);
        }
        let times = race(&mut runs, batch);
        if self.has_flag("--maps") {
            let named = runs.iter().zip(&times).map(|(run, time)| format!("{} {time:.2}", run.name));
            println!("    {}, radius {radius}: {}", map.name, Vec::from_iter(named).join("; "));
        }
        let factor = if let Against::Recoil { factor } = against { factor } else { 1.0 };
        Some([times[0], factor * times[1..].iter().copied().fold(f64::INFINITY, f64::min)])
    }

    /// Prints a row of the table. `target` is the least speed-up that will do.
    fn case(&self, name: &str, maps: &[Map], radius: u32, against: Against, target: Option<f64>) {
        let mut filters = self.arguments.iter().filter(|argument| !argument.starts_with("--")).peekable();
        let label = format!("{name}/{radius}").to_lowercase();
        if filters.peek().is_some() && !filters.any(|filter| label.starts_with(&filter.to_lowercase())) {
            return;
        }
        let times: Vec<[f64; 2]> = maps.iter().filter_map(|map| self.time(map, radius, against)).collect();
        if times.is_empty() {
            return println!("| {name} | {radius} | 0 | | | | | not run |");
        }
        let [ours, theirs] = [0, 1].map(|side| geometric_mean(times.iter().map(|pair| pair[side])));
        let (maps, speed_up) = (times.len(), theirs / ours);
        let other = match against {
            Against::FastestPeer => "fastest peer",
            Against::Recoil { .. } => "Recoil baseline",
            Against::AllRound => "all round",
            Against::OneThread => "one thread",
        };
        let verdict = target.map_or("none".into(), |target| {
            format!("{target}x, {}", if speed_up >= target { "met" } else { "MISSED" })
        });
        println!("| {name} | {radius} | {maps} | {ours:.2} | {other} | {theirs:.2} | {speed_up:.2}x | {verdict} |");
    }
}

fn main() {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start");
    let bench = Bench { arguments: std::env::args().skip(1).collect(), one_thread: pool(1), two_threads: pool(2) };

    let corpus = std::env::var_os("FOGWRIGHT_CORPUS").map(PathBuf::from);
    let read = |folder, read| corpus.as_ref().map_or(Vec::new(), |corpus| maps::read_all(&corpus.join(folder), read));
    let (walls, ground) = (read("movingai", maps::read_walls), read("heightmaps", maps::read_heights));
    if walls.is_empty() || ground.is_empty() {
        println!("Some rows are not run: set FOGWRIGHT_CORPUS to a folder with movingai/ and heightmaps/.\n");
    }
    let overgrown = |rule| Vec::from_iter(ground.iter().map(|map| map.overgrown(rule)));
    let levels = Rule::Levels { level_height: NonZeroU16::new(1000).expect("it is not zero") };
    let (trees, levels) = (overgrown(Rule::LineOfSight), overgrown(levels));
    let (scatter, covered) = ([Map::scatter(10)], Vec::from_iter(walls.iter().map(Map::with_cover)));

    let rooms = [Map::rooms().with_cover()];

    println!("Microseconds a revealer, as geometric means over the maps. SIMD: {:?}.\n", fearless_simd::Level::new());
    println!("| Case | Radius | Maps | Fogwright | Against | Its time | Speed-up | Target |");
    println!("|---|--:|--:|--:|---|--:|--:|---|");
    let (peers, recoil) = ([Against::FastestPeer; 3], RECOIL_FACTORS.map(|factor| Against::Recoil { factor }));
    let at_every_radius: [(_, &[Map], _, _); _] = [
        ("Walls", &walls, peers, [2.0, 8.0, 8.0].map(Some)),
        ("10% scatter", &scatter, peers, [Some(2.0); 3]),
        ("Ground", &ground, recoil, [1.5, 2.0, 2.0].map(Some)),
        ("Ground with trees, low cover and brush", &trees, recoil, [Some(1.0); 3]),
        ("Levels with trees, low cover and brush", &levels, recoil, [None; 3]),
        ("Walls with some low cover", &covered, recoil, [None; 3]),
        ("Rooms with some low cover", &rooms, recoil, [None; 3]),
    ];
    for (name, maps, against, targets) in at_every_radius {
        for ((radius, against), target) in RADII.into_iter().zip(against).zip(targets) {
            bench.case(name, maps, radius, against, target);
        }
    }
    bench.case("60-degree cone among walls", &walls, 128, Against::AllRound, Some(2.0));
    bench.case("Two threads, walls", &walls, 32, Against::OneThread, Some(1.8));
    bench.case("Two threads, ground", &ground, 32, Against::OneThread, Some(1.8));
}
