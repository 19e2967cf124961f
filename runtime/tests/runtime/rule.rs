//! The reference against the worked cases, and the properties that follow from the rule.

use fastrand::Rng;
use fogwright_runtime::reference::{mask, reveals};
use fogwright_runtime::testing::{MATERIALS, WALL, picture, random_cell, random_revealer, random_terrain, sight_cases};
use fogwright_runtime::{Cell, CellRect, Kind, Revealer, Rule, Terrain};

fn terrain_of(map: CellRect, rule: Rule, cell: impl Fn(Cell) -> (u16, u8)) -> Terrain {
    let (ground, obstacles) = map.cells().map(cell).unzip();
    Terrain::new(map.max.x as u32, map.max.y as u32, rule, &MATERIALS, ground, obstacles).unwrap()
}

#[test]
fn the_reference_gives_every_worked_case() {
    let cases = sight_cases();
    assert_eq!(cases.len(), 37);
    for case in cases {
        assert_eq!(picture(&mask(&case.terrain, &case.revealer), case.terrain.rect()), case.expected, "{}", case.name);
    }
}

#[test]
fn open_cells_see_each_other_or_neither_does() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let source = random_terrain(rng, 30);
        let terrain = terrain_of(source.rect(), Rule::LineOfSight, |cell| {
            (
                source.ground_at(cell),
                if source.material_at(cell).kind == Kind::Brush { 0 } else { source.obstacle_at(cell) },
            )
        });
        for _ in 0..200 {
            let [a, b] = [(); 2].map(|()| random_cell(rng, terrain.rect()));
            let sees = |from, to| reveals(&terrain, &Revealer::round(from, 50, 18, 18), to);
            if [a, b].iter().all(|&cell| terrain.material_at(cell).kind != Kind::Solid) {
                assert_eq!(sees(a, b), sees(b, a), "seed {seed}");
            }
        }
    }
}

#[test]
fn mirroring_or_transposing_the_map_does_the_same_to_the_result() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let terrain = random_terrain(rng, 30);
        let map = terrain.rect();
        let revealer = Revealer { cone: None, ..random_revealer(rng, map, 25) };
        let transposed = seed % 2 == 0;
        let turn =
            |cell: Cell| if transposed { Cell::new(cell.y, cell.x) } else { Cell::new(map.max.x - 1 - cell.x, cell.y) };
        let turned_map = if transposed { CellRect::new(map.min, turn(map.max)) } else { map };
        let turned = terrain_of(turned_map, terrain.rule(), |cell| {
            (terrain.ground_at(turn(cell)), terrain.obstacle_at(turn(cell)))
        });
        let (before, after) =
            (mask(&terrain, &revealer), mask(&turned, &Revealer { cell: turn(revealer.cell), ..revealer }));
        assert!(map.cells().all(|cell| before.get(cell) == after.get(turn(cell))), "seed {seed}");
    }
}

#[test]
fn a_plane_is_wholly_visible() {
    let map = CellRect::of_size(23, 17);
    for seed in 0..50 {
        let rng = &mut Rng::with_seed(seed);
        let [east, south] = [(); 2].map(|()| rng.i32(-700..700));
        let terrain = terrain_of(map, Rule::LineOfSight, |cell| ((32_000 + east * cell.x + south * cell.y) as u16, 0));
        // Among diagonals both cells must rise above the line, and on a plane one of them never does.
        assert_eq!(mask(&terrain, &Revealer::round(random_cell(rng, map), 40, 0, 0)).count(), 23 * 17, "seed {seed}");
    }
}

#[test]
fn nothing_is_seen_through_a_line_of_wall_and_cliff() {
    let map = CellRect::of_size(31, 31);
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut column = 15;
        let barrier = [(); 31].map(|()| {
            column = (column + rng.i32(-1..=1)).clamp(5, 25);
            (column, if rng.bool() { (0, WALL) } else { (37, 0) })
        });
        let terrain = terrain_of(map, Rule::LineOfSight, |cell| {
            let (column, blocker) = barrier[cell.y as usize];
            if cell.x == column { blocker } else { (0, 0) }
        });
        let seen = mask(&terrain, &Revealer::round(Cell::new(rng.i32(0..5), rng.i32(0..31)), 50, 18, 18));
        assert!(map.cells().all(|cell| cell.x <= barrier[cell.y as usize].0 || !seen.get(cell)), "seed {seed}");
    }
}

#[test]
fn a_patch_is_labelled_by_the_first_cell_that_its_material_connects_to() {
    for seed in 0..200 {
        let terrain = random_terrain(&mut Rng::with_seed(seed), 24);
        let map = terrain.rect();
        let brush = Vec::from_iter(map.cells().filter(|&cell| terrain.material_at(cell).kind == Kind::Brush));
        let mut labels = vec![0; map.area()];
        for &first in &brush {
            let mut reached = vec![first];
            while let Some(cell) = reached.pop() {
                if labels[map.index_of(cell)] == 0 && terrain.obstacle_at(cell) == terrain.obstacle_at(first) {
                    labels[map.index_of(cell)] = map.index_of(first) as u32 + 1;
                    reached.extend(CellRect::of_cell(cell).expand(1).intersect(map).cells());
                }
            }
        }
        assert_eq!(terrain.patches(), labels, "seed {seed}");
    }
}

#[test]
fn patches_after_edits_equal_fresh_ones_and_changes_are_reported() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut terrain = random_terrain(rng, 24);
        let map = terrain.rect();
        for _ in 0..20 {
            let before = terrain.clone();
            let rect = CellRect::of_cell(random_cell(rng, map)).expand(rng.i32(0..4)).intersect(map);
            let obstacles: Vec<u8> = rect.cells().map(|_| [0, 3, 3, 6][rng.usize(0..4)]).collect();
            let changed = terrain.write(rect, &vec![7; rect.area()], &obstacles);
            let fresh = terrain_of(map, terrain.rule(), |cell| (terrain.ground_at(cell), terrain.obstacle_at(cell)));
            assert_eq!(terrain.patches(), fresh.patches(), "seed {seed}");
            let state =
                |terrain: &Terrain, cell| (terrain.ground_at(cell), terrain.obstacle_at(cell), terrain.patch_at(cell));
            assert!(
                map.cells().all(|cell| changed.contains(cell) || state(&before, cell) == state(&terrain, cell)),
                "seed {seed}"
            );
        }
    }
}
