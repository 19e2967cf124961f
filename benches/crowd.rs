//! Times a crowd and its heat on one core, against the usual recipe of every agent against every vertex.

use fogwright::analysis::budget::Spread;
use fogwright::map::{Combine, Map, Object, Role, Settings, Site, SiteKind, centre_of, stock};
use fogwright::play::{Play, tick_at};
use fogwright_runtime::export::Shape;
use fogwright_runtime::{Cell, CellRect};
use glam::Vec2;
use std::hint::black_box;
use std::time::{Duration, Instant};

const SIDE: i32 = 512;
const AGENTS: u32 = 20_000;
const RADIUS: f32 = 4.0;
/// By then every agent has chosen and set out.
const WARM_UP_SECONDS: f64 = 12.0;
const TICKS: usize = 100;
const PASSES: usize = 4;

fn main() {
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_core.install(|| [Combine::Density, Combine::Peak].into_iter().for_each(report));
}

fn report(combine: Combine) {
    println!(
        "{combine:?}, {SIDE} x {SIDE} cells of 1 m, radius {RADIUS} m; a tick moves the agents, then updates and reads the heat"
    );
    let [some, many] = [AGENTS, 10 * AGENTS].map(|agents| {
        let Spread { median, p99 } = tick_times(&town(agents, combine));
        println!("  {agents:>7} agents: median {median:.2} ms, 99th percentile {p99:.2} ms");
        median
    });
    println!("  ten times the agents: {:.1}x the time (target 10x at most; and 8 ms for {AGENTS})", many / some);

    // Without decay the heat is that of the present positions, which is what the recipe gives.
    let mut map = town(AGENTS, combine);
    map.catalog_mut().heat.measure.decay = 0.0;
    let play = Play::at(&map, WARM_UP_SECONDS).unwrap();
    let positions: Vec<Vec2> = play.agents().iter().map(|agent| agent.position).collect();
    let began = Instant::now();
    let expected = match combine {
        Combine::Density => recipe(&positions, |sum, part| sum + part),
        Combine::Peak => recipe(&positions, f32::max),
    };
    let recipe_time = milliseconds_since(began);
    let heat = play.agents().heat().unwrap().read(1.0);
    let error = heat.values.iter().zip(&expected).map(|(heat, expected)| (heat - expected).abs()).fold(0.0, f32::max);
    let peak = expected.iter().copied().fold(0.0, f32::max);
    println!("  the recipe, heat alone: {recipe_time:.0} ms, {:.0}x (target 100x)", recipe_time / some);
    println!("  largest difference: {:.3}% of the peak (target 1%)", 100.0 * error / peak);
}

/// The same ticks are played several times, and each counts its fastest.
fn tick_times(map: &Map) -> Spread {
    let (mut play, mut times) = (Play::at(map, WARM_UP_SECONDS).unwrap(), vec![f64::INFINITY; TICKS]);
    for _ in 0..PASSES {
        play.seek(tick_at(WARM_UP_SECONDS));
        play.update(map, None, Duration::MAX).unwrap();
        for least in &mut times {
            let began = Instant::now();
            play.advance(1);
            play.update(map, None, Duration::MAX).unwrap();
            black_box(play.agents().heat().unwrap().read(1.0));
            *least = least.min(milliseconds_since(began));
        }
    }
    Spread::of(times.into_iter())
}

/// It is spared the exponential for agents that are too far off to count.
fn recipe(agents: &[Vec2], combine: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    let heat_at = |cell| {
        let vertex = centre_of(cell).as_vec2();
        let near = agents
            .iter()
            .map(|agent| agent.distance_squared(vertex))
            .filter(|&squared| squared < 36.0 * RADIUS * RADIUS);
        near.map(|squared| (-squared / (2.0 * RADIUS * RADIUS)).exp()).fold(0.0, &combine)
    };
    CellRect::of_size(SIDE as u32, SIDE as u32).cells().map(heat_at).collect()
}

/// Seeded blocks of wall over about a fifth of the ground, 24 attractors and 8 facilities.
fn town(agents: u32, combine: Combine) -> Map {
    let (mut map, mut rng) = (Map::new(Settings::new(SIDE as u32, SIDE as u32, 1.0)), fastrand::Rng::with_seed(1));
    for _ in 0..700 {
        let corner = Cell::new(rng.i32(0..SIDE - 16), rng.i32(0..SIDE - 16));
        map.obstacles.fill(CellRect::new(corner, corner + Cell::new(rng.i32(2..16), rng.i32(2..16))), stock::WALL);
    }
    let site = |index: u32| {
        let kind = if index < 24 { SiteKind::Attractor } else { SiteKind::Facility };
        let site = Site { spots: 100, ..Site::new(kind, Shape { round: false, size: [24.0; 2] }) };
        let middle = centre_of(Cell::new(rng.i32(12..SIDE - 12), rng.i32(12..SIDE - 12)));
        Object::new(kind.name(), middle, map.catalog.teams[0].id, Role::Site(site))
    };
    map.set_objects((0..32).map(site).collect());
    let catalog = map.catalog_mut();
    (catalog.crowd.agents, catalog.heat.measure.radius, catalog.heat.measure.combine) =
        (agents, RADIUS.into(), combine);
    map
}

fn milliseconds_since(began: Instant) -> f64 {
    1000.0 * began.elapsed().as_secs_f64()
}
