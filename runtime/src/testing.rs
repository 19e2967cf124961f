//! Inputs for holding a backend equal to the reference.

use crate::{ALL_LAYERS, Backend, Cell, CellRect, Cone, Kind, Mask, Material, Revealer, Rule, Terrain, reference};
use fastrand::Rng;
use std::num::NonZeroU16;

pub const WALL: u8 = 1;

/// One of every sort that the rule tells apart.
pub const MATERIALS: [(u8, Material); 8] = [
    (WALL, Material { kind: Kind::Solid, height: 0, layer: 1 }),
    (2, Material { kind: Kind::Solid, height: 10, layer: 1 }),
    (3, Material { kind: Kind::Brush, height: 0, layer: 2 }),
    (4, Material { kind: Kind::Solid, height: 0, layer: 30 }),
    (5, Material { kind: Kind::Solid, height: 60, layer: 2 }),
    (6, Material { kind: Kind::Brush, height: 12, layer: 3 }),
    (7, Material { kind: Kind::Clear, height: 0, layer: 1 }),
    (255, Material { kind: Kind::Solid, height: u16::MAX, layer: 3 }),
];

/// A map of up to `max_side` cells a side: flat, rolling, terraced or jagged, with scatter, blocks and lines.
pub fn random_terrain(rng: &mut Rng, max_side: u32) -> Terrain {
    let (columns, rows) = (rng.u32(1..=max_side), rng.u32(1..=max_side));
    let map = CellRect::of_size(columns, rows);
    let (style, base) = (rng.u8(0..6), [0.0, 500.0, 65_400.0][rng.usize(0..3)]);
    let waves = [(); 3].map(|()| [rng.f32() * 0.5, rng.f32() * 0.5, rng.f32() * 6.0, rng.f32() * 40.0]);
    let ground = map
        .cells()
        .map(|cell| {
            let hills: f32 = waves
                .iter()
                .map(|[x, y, phase, size]| size * (1.0 + (x * cell.x as f32 + y * cell.y as f32 + phase).sin()))
                .sum();
            match style {
                0 | 1 => base as u16,
                2 => (base + hills) as u16,
                3 => (base + (hills / 40.0).floor() * 40.0) as u16,
                4 => (base + hills / 4.0 + rng.f32() * 12.0) as u16,
                _ => (hills * 600.0 - 10_000.0) as u16,
            }
        })
        .collect();

    let sorts = [1, 1, 3, MATERIALS.len(), MATERIALS.len()][rng.usize(0..5)];
    let scatter = [0.0, 0.0, 0.02, 0.1, 0.3][rng.usize(0..5)];
    let material = |rng: &mut Rng| MATERIALS[rng.usize(0..sorts)].0;
    let mut obstacles: Vec<u8> = map.cells().map(|_| if rng.f32() < scatter { material(rng) } else { 0 }).collect();
    for _ in 0..rng.u32(0..12) {
        let (id, start, thickness) = (material(rng), random_cell(rng, map), rng.i32(0..6) / 3);
        let step = Cell::new(rng.i32(-1..=1), rng.i32(-1..=1));
        for along in 0..rng.i32(1..20) {
            let dab = CellRect::of_cell(start + step * along).expand(thickness).intersect(map);
            dab.cells().for_each(|cell| obstacles[map.index_of(cell)] = id);
        }
    }
    let rule = NonZeroU16::new([0, 0, 0, 1, 40, 9001][rng.usize(0..6)])
        .map_or(Rule::LineOfSight, |level_height| Rule::Levels { level_height });
    Terrain::new(columns, rows, rule, &MATERIALS, ground, obstacles).expect("the generated terrain is valid")
}

pub fn random_cell(rng: &mut Rng, rect: CellRect) -> Cell {
    Cell::new(rng.i32(rect.min.x..rect.max.x), rng.i32(rect.min.y..rect.max.y))
}

/// A revealer on the map or just off it.
pub fn random_revealer(rng: &mut Rng, map: CellRect, max_radius: u32) -> Revealer {
    let height = |rng: &mut Rng| [0, 4, 10, 18, 18, 18, 70, 3000, u16::MAX][rng.usize(0..9)];
    let angle = |rng: &mut Rng| if rng.bool() { f64::from(rng.u32(1..=8) * 45) } else { 1.0 + rng.f64() * 359.0 };
    Revealer {
        cell: random_cell(rng, map.expand(1)),
        radius_squared: rng.u32(0..=max_radius.pow(2)),
        near_squared: if rng.bool() { 0 } else { rng.u32(0..30) },
        eye: height(rng),
        target: height(rng),
        blocked_by: if rng.u8(0..3) == 0 { rng.u32(..) & ALL_LAYERS } else { ALL_LAYERS },
        cone: if rng.bool() { None } else { Cone::from_degrees(angle(rng), angle(rng)) },
    }
}

/// The rows of `rect` from the north, with `o` for a set cell and `-` for the rest.
pub fn picture(mask: &Mask, rect: CellRect) -> Vec<String> {
    let row = |y| (rect.min.x..rect.max.x).map(|x| if mask.get(Cell::new(x, y)) { 'o' } else { '-' }).collect();
    (rect.min.y..rect.max.y).map(row).collect()
}

/// Describes the first revealer for which `backend` differs from the reference.
pub fn first_difference(backend: &mut dyn Backend, terrain: &Terrain, revealers: &[Revealer]) -> Option<String> {
    let masks = backend.masks(terrain, revealers);
    assert_eq!(masks.len(), revealers.len());
    revealers.iter().zip(masks).find_map(|(revealer, mask)| {
        let expected = reference::mask(terrain, revealer);
        let cell = expected.rect().cells().find(|&cell| mask.get(cell) != expected.get(cell));
        (mask != expected).then(|| format!("{revealer:?} under {:?} differs at {cell:?}", terrain.rule()))
    })
}

/// A worked case of the rule.
pub struct SightCase {
    pub name: String,
    pub terrain: Terrain,
    pub revealer: Revealer,
    /// As [`picture`] draws the whole map.
    pub expected: Vec<String>,
}

/// The worked cases that are kept with this crate's tests.
pub fn sight_cases() -> Vec<SightCase> {
    #[derive(serde::Deserialize)]
    struct Answer {
        expected: Vec<String>,
    }
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sight-cases"))
        .expect("the cases are in the crate");
    let paths =
        folder.flatten().map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == "json"));
    paths
        .map(|path| {
            let text = std::fs::read_to_string(&path).expect("a case is readable");
            let export = crate::export::Export::from_json(&text).expect("a case is a valid export");
            SightCase {
                name: path.display().to_string(),
                terrain: export.terrain().expect("a case has valid grids"),
                revealer: export.revealer(&export.revealers[0]),
                expected: serde_json::from_str::<Answer>(&text).expect("a case has an answer").expected,
            }
        })
        .collect()
}
