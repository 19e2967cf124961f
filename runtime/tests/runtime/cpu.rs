//! The tuned backend against the reference. `FOGWRIGHT_SOAK=100` runs a hundred times as many seeds.

use fastrand::Rng;
use fogwright_runtime::limits::MAX_RADIUS_CELLS;
use fogwright_runtime::reference::reveals;
use fogwright_runtime::testing::{
    MATERIALS, WALL, first_difference, picture, random_cell, random_revealer, random_terrain, sight_cases,
};
use fogwright_runtime::{Backend, Cell, CellRect, Cone, Cpu, Mask, Revealer, Rule, Terrain};

fn for_seeds(count: u64, test: impl Fn(&mut Rng) -> Option<String>) {
    let factor = std::env::var("FOGWRIGHT_SOAK").map_or(1, |factor| factor.parse().expect("a whole number"));
    for seed in 0..count * factor {
        assert_eq!(test(&mut Rng::with_seed(seed)), None, "seed {seed}");
    }
}

fn terrain_of(columns: u32, rows: u32, cell: impl FnMut(Cell) -> (u16, u8)) -> Terrain {
    let (ground, obstacles) = CellRect::of_size(columns, rows).cells().map(cell).unzip();
    Terrain::new(columns, rows, Rule::LineOfSight, &MATERIALS, ground, obstacles).unwrap()
}

fn random_revealers(rng: &mut Rng, terrain: &Terrain, count: usize, max_radius: u32) -> Vec<Revealer> {
    (0..count).map(|_| random_revealer(rng, terrain.rect(), max_radius)).collect()
}

/// The masks, once every instruction set has given the same.
fn agreed_masks(terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
    let masks = Cpu::default().masks(terrain, revealers);
    for (level, mut cpu) in Cpu::at_every_simd_level().into_iter().enumerate() {
        assert!(cpu.masks(terrain, revealers) == masks, "SIMD level {level} differs");
    }
    masks
}

fn difference(terrain: &Terrain, revealers: &[Revealer]) -> Option<String> {
    agreed_masks(terrain, revealers);
    first_difference(&mut Cpu::default(), terrain, revealers)
}

/// For windows too large for the reference: checks cells at random, and more at the edges of shadows.
fn sampled_difference(rng: &mut Rng, terrain: &Terrain, revealer: Revealer) -> Option<String> {
    let mask = agreed_masks(terrain, &[revealer]).remove(0);
    let mut random = || random_cell(rng, mask.rect());
    let mut cells: Vec<Cell> = (0..1000).map(|_| random()).collect();
    let is_edge = |&cell: &Cell| CellRect::of_cell(cell).expand(1).cells().any(|near| mask.get(near) != mask.get(cell));
    cells.extend((0..100_000).map(|_| random()).filter(is_edge).take(3000));
    let wrong = cells.into_iter().find(|&cell| mask.get(cell) != reveals(terrain, &revealer, cell));
    wrong.map(|cell| format!("{revealer:?} differs at {cell:?}"))
}

#[test]
fn it_gives_every_worked_case() {
    for case in sight_cases() {
        let mask = agreed_masks(&case.terrain, &[case.revealer]).remove(0);
        assert_eq!(picture(&mask, case.terrain.rect()), case.expected, "{}", case.name);
    }
}

#[test]
fn it_equals_the_reference_on_small_maps() {
    for_seeds(600, |rng| {
        let terrain = random_terrain(rng, 40);
        difference(&terrain, &random_revealers(rng, &terrain, 8, 30))
    });
}

#[test]
fn it_equals_the_reference_across_word_borders() {
    for_seeds(40, |rng| {
        let terrain = random_terrain(rng, 200);
        difference(&terrain, &random_revealers(rng, &terrain, 3, 150))
    });
}

#[test]
fn it_equals_the_reference_where_thin_beams_cross_word_borders() {
    for_seeds(60, |rng| {
        let scatter = [0.004, 0.015, 0.03][rng.usize(0..3)];
        let terrain = terrain_of(150, 90, |_| (700, if rng.f32() < scatter { [WALL, 4][rng.usize(0..2)] } else { 0 }));
        let mut revealers = random_revealers(rng, &terrain, 3, 0);
        for revealer in &mut revealers {
            revealer.radius_squared = [62_u32, 63, 64, 127, 128, 170][rng.usize(0..6)].pow(2) + rng.u32(0..100);
            revealer.blocked_by |= 1 << 30;
        }
        difference(&terrain, &revealers)
    });
}

#[test]
fn it_equals_the_reference_where_lines_graze_the_ground() {
    for_seeds(150, |rng| {
        let [east, south] = [(); 2].map(|()| rng.i32(-700..700) / [1, 100][rng.usize(0..2)]);
        let bumps = rng.f32() * 0.1;
        let terrain = terrain_of(23, 23, |cell| {
            let ground = 32_000 + east * cell.x + south * cell.y + i32::from(rng.f32() < bumps);
            (ground as u16, if rng.f32() < bumps { 2 } else { 0 })
        });
        let height = |rng: &mut Rng| [0, 0, 1, 10][rng.usize(0..4)];
        let mut revealer = || Revealer::round(random_cell(rng, terrain.rect()), 30, height(rng), height(rng));
        difference(&terrain, &[revealer(), revealer(), revealer()])
    });
}

#[test]
fn it_equals_the_reference_at_the_largest_radius() {
    for_seeds(1, |rng| {
        let sizes = [(2100, 1500), (2100, 9), (3, 2100)];
        sizes.into_iter().flat_map(|size| [(size, 0.0), (size, 30_000.0)]).find_map(|((columns, rows), relief)| {
            let terrain = terrain_of(columns, rows, |cell| {
                let hills = 1.0 + (cell.x as f32 / 300.0).cos() * (cell.y as f32 / 410.0).cos();
                ((relief * hills) as u16, if rng.u32(0..4000) == 0 { WALL } else { 0 })
            });
            let cell = random_cell(rng, CellRect::of_size(3, 9));
            let cone = Cone::from_degrees(130.0, 80.0 + rng.f64() * 20.0);
            sampled_difference(rng, &terrain, Revealer { cone, ..Revealer::round(cell, MAX_RADIUS_CELLS, 3000, 70) })
        })
    });
}

#[test]
fn it_equals_the_reference_in_rooms_with_low_cover_and_a_hill() {
    for_seeds(40, |rng| {
        let (side, hill) = (rng.i32(5..30), Cell::new(rng.i32(0..130), rng.i32(0..70)));
        let (furniture, is_furnished) = (MATERIALS[rng.usize(0..MATERIALS.len())].0, rng.bool());
        let terrain = terrain_of(130, 70, |cell| {
            let is_wall = (cell.x % side == 0 || cell.y % side == 0) && rng.u8(0..12) != 0;
            let id = if is_furnished && rng.u8(0..50) == 0 { furniture } else { 0 };
            (700 + (60 - (cell - hill).length_squared()).max(0) as u16, if is_wall { WALL } else { id })
        });
        difference(&terrain, &random_revealers(rng, &terrain, 4, 100))
    });
}

#[test]
fn it_follows_edits() {
    for_seeds(40, |rng| {
        let (mut terrain, mut cpu) = (random_terrain(rng, 100), Cpu::default());
        (0..10).find_map(|_| {
            let rect = CellRect::of_cell(random_cell(rng, terrain.rect())).expand(rng.i32(0..9).pow(2) / 4);
            let rect = rect.intersect(terrain.rect());
            let (rise, id) = ([0, 0, 50][rng.usize(0..3)], MATERIALS[rng.usize(0..MATERIALS.len())].0);
            let ground: Vec<u16> = rect.cells().map(|cell| terrain.ground_at(cell).saturating_add(rise)).collect();
            let obstacles: Vec<u8> = rect.cells().map(|_| if rng.bool() { id } else { 0 }).collect();
            let changed = terrain.write(rect, &ground, &obstacles);
            cpu.terrain_changed(&terrain, changed);
            let revealers: Vec<_> = (0..3).map(|_| random_revealer(rng, rect.expand(8), 24)).collect();
            first_difference(&mut cpu, &terrain, &revealers)
        })
    });
}

#[test]
fn the_thread_count_changes_nothing() {
    for_seeds(5, |rng| {
        let terrain = random_terrain(rng, 100);
        let revealers = random_revealers(rng, &terrain, 200, 40);
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Cpu::default().masks(&terrain, &revealers))
        });
        (one != three).then(|| "the masks differ".into())
    });
}
