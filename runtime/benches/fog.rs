//! Times the fog's ticks, and measures its memory, against their targets.

use fastrand::Rng;
use fogwright_runtime::testing::{MATERIALS, WALL, random_cell};
use fogwright_runtime::{Backend, Budget, Cell, CellRect, Cpu, Fog, Mask, Revealer, RevealerId, Rule, Terrain};
use std::time::{Duration, Instant};

const REVEALERS: usize = 10_000;
const RADIUS: u32 = 32;
const TEAMS: usize = 2;
const BRUSH: u8 = 3;

/// Flat ground, of which about a seventh is under blocks of the given materials.
fn town(side: u32, materials: &[u8], rng: &mut Rng) -> Terrain {
    let map = CellRect::of_size(side, side);
    let mut obstacles = vec![0; map.area()];
    for &material in materials.iter().cycle().take(map.area() / 600) {
        let corner = random_cell(rng, map);
        let block = CellRect::new(corner, corner + Cell::new(rng.i32(2..18), rng.i32(2..18)));
        block.intersect(map).cells().for_each(|cell| obstacles[map.index_of(cell)] = material);
    }
    Terrain::new(side, side, Rule::LineOfSight, &MATERIALS, vec![100; map.area()], obstacles)
        .expect("the town is valid")
}

/// Keeps the backend's time apart from the fog's own.
#[derive(Default)]
struct TimedCpu {
    cpu: Cpu,
    spent: Duration,
}

impl Backend for TimedCpu {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        let start = Instant::now();
        let masks = self.cpu.masks(terrain, revealers);
        self.spent += start.elapsed();
        masks
    }
}

struct Game {
    fog: Fog,
    backend: TimedCpu,
    units: Vec<(RevealerId, Revealer)>,
    rng: Rng,
}

/// Medians, in microseconds a tick.
struct Timing {
    total: f64,
    without_masks: f64,
}

impl Game {
    fn new(side: u32, materials: &[u8]) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut fog = Fog::new(town(side, materials, &mut rng), TEAMS, Budget::default()).expect("the budget is valid");
        let mut units = Vec::new();
        while units.len() < REVEALERS {
            let revealer = Revealer::round(random_cell(&mut rng, fog.terrain().rect()), RADIUS, 18, 18);
            if fog.terrain().obstacle_at(revealer.cell) == 0 {
                units.push((fog.add_revealer(units.len() % TEAMS, revealer).expect("the team exists"), revealer));
            }
        }
        let mut game = Self { fog, backend: TimedCpu::default(), units, rng };
        game.time(0, 1);
        game
    }

    /// Moves a different choice of units by one cell on each tick. The time includes telling the fog of the moves.
    fn time(&mut self, moving: usize, ticks: usize) -> Timing {
        let (mut totals, mut without_masks) = (Vec::new(), Vec::new());
        for _ in 0..ticks {
            let moves = self.walk(moving);
            self.backend.spent = Duration::ZERO;
            let start = Instant::now();
            moves.into_iter().for_each(|(id, revealer)| self.fog.set_revealer(id, revealer));
            self.fog.tick(&mut self.backend).expect("the backend is right");
            let total = start.elapsed();
            totals.push(total);
            without_masks.push(total - self.backend.spent);
        }
        Timing { total: median_microseconds(totals), without_masks: median_microseconds(without_masks) }
    }

    fn walk(&mut self, moving: usize) -> Vec<(RevealerId, Revealer)> {
        let terrain = self.fog.terrain();
        let first = self.rng.usize(0..=REVEALERS - moving);
        let walkers = &mut self.units[first..first + moving];
        for (_, revealer) in walkers.iter_mut() {
            let around = CellRect::of_cell(revealer.cell).expand(1).intersect(terrain.rect()).cells();
            let open: Vec<Cell> = around.filter(|&to| to != revealer.cell && terrain.obstacle_at(to) == 0).collect();
            revealer.cell = self.rng.choice(open).unwrap_or(revealer.cell);
        }
        walkers.to_vec()
    }
}

fn median_microseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

/// The most memory that this process has had resident, where the system says.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

fn print_memory() {
    // Brush is the worst case, since it brings the terrain's patch labels into memory.
    let mut game = Game::new(4096, &[WALL, BRUSH]);
    game.time(REVEALERS, 5);
    for team in 0..TEAMS {
        std::hint::black_box([game.fog.visible(team), game.fog.explored(team)]);
    }
    let estimate = game.fog.stats().bytes as f64 / 1e6;
    let peak = peak_megabytes();
    println!(
        "Memory on 4096 x 4096, all moving: {}, {estimate:.0} MB by the fog's estimate. Target 250 MB: {}\n",
        peak.map_or("peak unknown".into(), |peak| format!("{peak:.0} MB resident at the peak")),
        verdict(peak.unwrap_or(0.0).max(estimate) <= 250.0)
    );
}

fn print_times() {
    println!(
        "| Map | All move | 1% move | None move | 1% against all (target 3%) | A revealer's mask | Its merge and upkeep |"
    );
    println!("|---|---|---|---|---|---|---|");
    for side in [512, 1024, 4096] {
        let mut game = Game::new(side, &[WALL]);
        let (all, few, none) = (game.time(REVEALERS, 21), game.time(REVEALERS / 100, 401), game.time(0, 401));
        let percent = 100.0 * few.total / all.total;
        println!(
            "| {side} x {side} | {:.1} ms | {:.0} µs | {:.2} µs | {percent:.2}%: {} | {:.2} µs | {:.2} µs |",
            all.total / 1e3,
            few.total,
            none.total,
            verdict(percent <= 3.0),
            (all.total - all.without_masks) / REVEALERS as f64,
            all.without_masks / REVEALERS as f64,
        );
    }
}

/// What an editor does after a dab, with a still revealer every 80 cells.
fn dab_microseconds(side: u32) -> f64 {
    let mut rng = Rng::with_seed(1);
    let mut fog = Fog::new(town(side, &[], &mut rng), TEAMS, Budget::default()).expect("the budget is valid");
    for block in fog.terrain().rect().in_blocks(80).cells() {
        fog.add_revealer(0, Revealer::round(block * 80, RADIUS, 18, 18)).expect("the team exists");
    }
    let (mut cpu, dab) = (Cpu::default(), CellRect::of_cell(Cell::new(200, 260)).expand(24));
    let times = [0, WALL].into_iter().cycle().take(401).map(|material| {
        let (ground, obstacles) = (vec![100; dab.area()], vec![material; dab.area()]);
        let start = Instant::now();
        fog.write_terrain(dab, &ground, &obstacles).expect("the dab is on the map");
        fog.refresh(&mut cpu).expect("the backend is right");
        fog.reset_explored(0);
        std::hint::black_box((fog.take_dirty(0), fog.visible(0), fog.explored(0)));
        start.elapsed()
    });
    median_microseconds(times.collect())
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started").install(work)
}

fn main() {
    println!("{REVEALERS} revealers of radius {RADIUS} in {TEAMS} teams, among walls, on one core\n");
    on_threads(1, print_memory);
    on_threads(1, print_times);
    let [small, large] = [512, 4096].map(|side| on_threads(1, || dab_microseconds(side)));
    println!("\nA dab, refresh and reset of explored: {small:.1} µs on 512 x 512, {large:.1} µs on 4096 x 4096");
    let [one, two] = [1, 2].map(|threads| on_threads(threads, || Game::new(1024, &[WALL]).time(REVEALERS, 21).total));
    println!("A whole tick with all moving on 1024 x 1024: two threads are {:.2}x one", one / two);
}
