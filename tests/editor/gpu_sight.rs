//! The sight shader equals the reference, bit for bit.

use crate::support::{RENDERER, rect};
use fastrand::Rng;
use fogwright::gpu::GpuSight;
use fogwright::play::Caster;
use fogwright_runtime::testing::{
    MATERIALS, WALL, first_difference, picture, random_cell, random_revealer, random_terrain, sight_cases,
};
use fogwright_runtime::{Backend, Cell, CellRect, Cpu, Revealer, Rule, Terrain};

#[test]
fn it_gives_every_worked_case() {
    let mut sight = GpuSight::new(&RENDERER.gpu);
    for case in sight_cases() {
        sight.reset();
        assert_eq!(
            picture(&sight.masks(&case.terrain, &[case.revealer])[0], case.terrain.rect()),
            case.expected,
            "{}",
            case.name
        );
    }
}

#[test]
fn it_equals_the_reference_on_random_maps_and_after_edits() {
    let mut sight = GpuSight::new(&RENDERER.gpu);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut terrain = random_terrain(rng, if seed % 5 == 0 { 150 } else { 40 });
        let map = terrain.rect();
        let revealers: Vec<_> = (0..10).map(|_| random_revealer(rng, map, 45)).collect();
        sight.reset();
        assert_eq!(first_difference(&mut sight, &terrain, &revealers), None, "seed {seed}");

        let dab = CellRect::of_cell(random_cell(rng, map)).expand(2).intersect(map);
        let changed = terrain.write(dab, &vec![rng.u16(..); dab.area()], &vec![rng.u8(0..8); dab.area()]);
        sight.terrain_changed(&terrain, changed);
        assert_eq!(first_difference(&mut sight, &terrain, &revealers), None, "seed {seed}, edited");
    }
    RENDERER.gpu.check().unwrap();
}

#[test]
fn the_comparison_fails_when_the_gpu_has_another_terrain() {
    let mut terrain = Terrain::new(20, 20, Rule::LineOfSight, &MATERIALS, vec![0; 400], vec![0; 400]).unwrap();
    let (mut sight, revealers) = (GpuSight::new(&RENDERER.gpu), [Revealer::round(Cell::new(5, 5), 12, 18, 18)]);
    assert_eq!(first_difference(&mut sight, &terrain, &revealers), None);
    terrain.write(rect(8, 5, 1, 1), &[0], &[WALL]);
    sight.clear_cache();
    assert!(first_difference(&mut sight, &terrain, &revealers).is_some());
}

#[test]
fn the_longest_lines_over_the_tallest_ground_are_right() {
    let map = rect(0, 0, 2100, 5);
    let mut rng = Rng::with_seed(1);
    let ground = map.cells().map(|cell| 65_000 + (cell.x % 97) as u16 + rng.u16(0..30)).collect();
    let obstacles = map.cells().map(|cell| if cell.x > 1900 && rng.u8(0..40) == 0 { 255 } else { 0 }).collect();
    let terrain = Terrain::new(2100, 5, Rule::LineOfSight, &MATERIALS, ground, obstacles).unwrap();
    let revealers =
        [(u16::MAX, u16::MAX), (200, 60)].map(|(eye, target)| Revealer::round(Cell::new(1, 2), 2048, eye, target));
    assert_eq!(first_difference(&mut GpuSight::new(&RENDERER.gpu), &terrain, &revealers), None);
}

#[test]
fn more_revealers_than_one_dispatch_or_the_arena_holds_are_right() {
    let rng = &mut Rng::with_seed(3);
    let terrain = random_terrain(rng, 200);
    let revealers: Vec<_> = (0..70_000).map(|_| random_revealer(rng, terrain.rect(), 2)).collect();
    assert!(GpuSight::new(&RENDERER.gpu).masks(&terrain, &revealers) == Cpu::default().masks(&terrain, &revealers));
}
