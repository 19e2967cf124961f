//! Exposure, seen from where, best spots, fairness and the two rules.

use super::{meter, open_cells, random_map, sees, senses};
use crate::support::{RENDERER, add_revealer, flat_map, point, rect};
use fastrand::Rng;
use fogwright::analysis::exposure::{Exposure, Measure};
use fogwright::analysis::field::Field;
use fogwright::analysis::spots::{self, Wish, best_spots};
use fogwright::analysis::{Meter, cpu, fairness, rules, seen_from, viewer_of};
use fogwright::edit::Symmetry;
use fogwright::gpu::GpuSight;
use fogwright::map::checks::Place;
use fogwright::map::{Map, centre_of, stock};
use fogwright::play::walking::Walking;
use fogwright::progress::Progress;
use fogwright_runtime::export::RuleName;
use fogwright_runtime::reference::reveals;
use fogwright_runtime::testing::{random_cell, random_revealer, random_terrain};
use fogwright_runtime::{Cell, CellRect, Kind, Revealer, Terrain};

const MEASURES: [Measure; 3] = [Measure::Seen, Measure::Sees, Measure::Unseen];

fn completed(mut exposure: Exposure) -> Exposure {
    exposure.complete(&cpu, meter(), &mut |_| {}).unwrap();
    assert_eq!(exposure.pending_cells(), 0);
    exposure
}

fn exposure_of(map: &Map, radius: f64, measure: Measure) -> Exposure {
    completed(Exposure::new(map.terrain(), viewer_of(map, &senses(radius)), measure))
}

fn brute_force(terrain: &Terrain, viewer: Revealer, measure: Measure, cell: Cell) -> Option<u32> {
    let is_open = |&cell: &Cell| terrain.material_at(cell).kind != Kind::Solid;
    let counts = |&other: &Cell| match measure {
        Measure::Seen => sees(terrain, viewer, other, cell),
        Measure::Sees => sees(terrain, viewer, cell, other),
        Measure::Unseen => sees(terrain, viewer, cell, other) && !sees(terrain, viewer, other, cell),
    };
    is_open(&cell).then(|| {
        Revealer { cell, ..viewer }.window(terrain.rect()).cells().filter(is_open).filter(counts).count() as u32
    })
}

#[test]
fn exposure_equals_brute_force_whether_or_not_sight_is_mutual() {
    let mut one_way_cells = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let terrain = random_terrain(rng, if seed % 8 == 0 { 90 } else { 30 });
        let viewer = Revealer { cone: None, ..random_revealer(rng, terrain.rect(), 7) };
        let viewer = if seed % 2 == 0 { Revealer { target: viewer.eye, ..viewer } } else { viewer };
        for measure in MEASURES {
            let field = completed(Exposure::new(terrain.clone(), viewer, measure)).field();
            for cell in terrain.rect().cells() {
                assert_eq!(
                    field.get(cell),
                    brute_force(&terrain, viewer, measure, cell),
                    "seed {seed}, {measure:?}, {cell:?}"
                );
            }
            one_way_cells += u64::from(measure == Measure::Unseen) * field.count(|cells| cells > 0);
        }
    }
    assert!(one_way_cells > 1000);
}

#[test]
fn one_way_sight_is_exact_in_strips_and_refused_past_its_memory_limit() {
    // Wide enough to need strips, and so solid that it has few masks.
    let mut map = flat_map(900, 200);
    map.obstacles.fill(map.settings.rect(), stock::WALL);
    map.obstacles.fill(rect(0, 100, 900, 2), 0);
    (0..900).step_by(70).for_each(|x| map.obstacles.fill(rect(x, 100, 3, 1), stock::BRUSH));
    let (field, terrain, viewer) =
        (exposure_of(&map, 90.0, Measure::Unseen).field(), map.terrain(), viewer_of(&map, &senses(90.0)));
    for cell in rect(0, 100, 900, 1).cells() {
        assert_eq!(field.get(cell), brute_force(&terrain, viewer, Measure::Unseen, cell), "{cell:?}");
    }
    let mut far = Exposure::new(terrain, viewer_of(&map, &senses(400.0)), Measure::Unseen);
    assert!(far.complete(&cpu, meter(), &mut |_| {}).unwrap_err().to_string().contains("512 MB"));
}

#[test]
fn after_an_edit_only_the_cells_within_reach_are_redone() {
    for measure in MEASURES {
        let (mut map, rng) = (flat_map(200, 150), &mut Rng::with_seed(1));
        map.obstacles.fill(rect(10, 70, 180, 3), stock::BRUSH);
        let (mut exposure, viewer) = (exposure_of(&map, 6.0, measure), viewer_of(&map, &senses(6.0)));
        map.obstacles.fill(rect(63, 20, 2, 1), stock::WALL);
        exposure = exposure.after(map.terrain(), viewer, measure);
        assert_eq!(exposure.pending_cells(), 14 * 13);

        // The first cuts the brush in two, which changes what its far end is part of.
        let scattered = (0..6).map(|_| CellRect::of_cell(random_cell(rng, rect(0, 0, 200, 150))).expand(2));
        for (index, edit) in [rect(100, 70, 1, 3)].into_iter().chain(scattered).enumerate() {
            let edit = edit.intersect(map.settings.rect());
            if index % 2 == 0 {
                map.obstacles.fill(edit, stock::WATER)
            } else {
                map.ground.fill(edit, 11_500)
            }
            exposure = completed(exposure.after(map.terrain(), viewer, measure));
            assert!(exposure.field() == exposure_of(&map, 6.0, measure).field(), "{measure:?}, edit {index}");
        }
        assert_eq!(exposure.after(map.terrain(), viewer_of(&map, &senses(7.0)), measure).pending_cells(), 200 * 150);
    }
}

#[test]
fn exposure_fills_in_with_final_values_and_goes_on_after_being_stopped() {
    for measure in MEASURES {
        let mut map = flat_map(160, 120);
        map.obstacles.fill(rect(40, 10, 30, 100), stock::BRUSH);
        let (whole, progress) = (exposure_of(&map, 8.0, measure).field(), Progress::default());
        let mut exposure = Exposure::new(map.terrain(), viewer_of(&map, &senses(8.0)), measure);
        let mut partial: Option<Field> = None;
        let stopped = exposure.complete(&cpu, Meter::new(&progress), &mut |so_far| {
            partial = Some(so_far());
            progress.cancel();
        });
        let partial = partial.unwrap();
        assert!(stopped.is_err() && (1..160 * 120).contains(&exposure.pending_cells()));
        assert_eq!(partial.known().count() + exposure.pending_cells(), 160 * 120);
        assert!(whole.rect.cells().all(|cell| partial.get(cell).is_none_or(|count| Some(count) == whole.get(cell))));
        assert!(completed(exposure).field() == whole);
    }
}

#[test]
fn exposure_on_the_gpu_is_that_of_the_cpu() {
    let map = random_map(&mut Rng::with_seed(3));
    let mut exposure = Exposure::new(map.terrain(), viewer_of(&map, &senses(9.0)), Measure::Seen);
    exposure.complete(&|| Box::new(GpuSight::new(&RENDERER.gpu)), meter(), &mut |_| {}).unwrap();
    assert_eq!(exposure.field(), exposure_of(&map, 9.0, Measure::Seen).field());
}

#[test]
fn seen_from_where_equals_brute_force_for_points_and_areas() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let (map, mut senses) = (random_map(rng), senses(9.0));
        senses.sight.target_height = 0.5;
        let (terrain, viewer, corner) = (map.terrain(), viewer_of(&map, &senses), map.settings.corner);
        let open = open_cells(&terrain);
        let cell = *rng.choice(&open).unwrap();
        let field = seen_from::seen_from(&map, Place::Point(centre_of(cell + corner)), &senses, &cpu, meter()).unwrap();
        let area = CellRect::of_cell(cell).expand(1 + seed as i32 % 3);
        let of_area = seen_from::seen_from(&map, Place::area(area.translate(corner)), &senses, &cpu, meter()).unwrap();
        for &from in &open {
            let expected = match (sees(&terrain, viewer, from, cell), sees(&terrain, viewer, cell, from)) {
                (true, true) => seen_from::BOTH_WAYS,
                (true, false) => seen_from::SEES_IT_UNSEEN,
                (false, true) => seen_from::ONLY_SEEN_BY_IT,
                (false, false) => 0,
            };
            assert_eq!(field.get(from).unwrap_or(0), expected, "seed {seed}, {from:?}");
            let seen = open.iter().filter(|&&to| area.contains(to) && sees(&terrain, viewer, from, to)).count();
            assert_eq!(of_area.get(from).unwrap_or(0) as usize, seen, "seed {seed}, {from:?}");
        }
    }
}

#[test]
fn one_best_spot_is_the_very_best_and_more_cover_what_they_claim() {
    for seed in 0..8 {
        let (map, mut senses) = (random_map(&mut Rng::with_seed(seed)), senses(6.0));
        senses.sight.cone_degrees = if seed % 2 == 0 { 360.0 } else { 100.0 };
        let (terrain, corner, area) = (map.terrain(), map.settings.corner, rect(2, 2, 14, 10));
        let (open, walking) = (open_cells(&terrain), Walking::new(&map, &terrain));
        let covered = |poses: &[(Cell, u16)]| {
            let revealers =
                poses.iter().map(|&(cell, facing)| map.revealer_at(&senses, centre_of(cell + corner), facing.into()));
            let revealers: Vec<_> = revealers.collect();
            open.iter()
                .filter(|&&cell| {
                    area.contains(cell) && revealers.iter().any(|revealer| reveals(&terrain, revealer, cell))
                })
                .count()
        };
        let poses = open
            .iter()
            .filter(|&&cell| walking.is_free(cell))
            .flat_map(|&cell| (0..8).map(move |turn| (cell, 45 * turn)));
        let best = poses.map(|pose| covered(&[pose])).max().unwrap();
        for count in [1, 3] {
            let wish = Wish { area: Some(Place::area(area.translate(corner))), senses, count, beyond_team: None };
            let (found, field) = best_spots(&map, &wish, &cpu, meter()).unwrap();
            let poses: Vec<_> = found.iter().map(|spot| (spot.cell(), spot.facing_degrees)).collect();
            assert!(poses.len() == count && poses.iter().all(|&(cell, _)| walking.is_free(cell)));
            assert_eq!(field.count(|class| class == spots::COVERED) as usize, covered(&poses));
            assert!(if count == 1 { covered(&poses) == best } else { covered(&poses) > best }, "seed {seed}");
        }
    }
}

#[test]
fn best_spots_add_to_a_team_s_sight_and_stop_when_all_is_covered() {
    let mut map = super::walled_map();
    add_revealer(&mut map, 0, point(10, 10), 40.0);
    let wish = Wish { area: None, senses: senses(40.0), count: 5, beyond_team: None };
    assert_eq!(best_spots(&map, &wish, &cpu, meter()).unwrap().0.len(), 2);
    let (found, field) =
        best_spots(&map, &Wish { beyond_team: Some(map.catalog.teams[0].id), ..wish }, &cpu, meter()).unwrap();
    assert!(found.len() == 1 && found[0].cell().x > 20);
    assert_eq!(
        [spots::COVERED, spots::SEEN_ALREADY, spots::MISSED].map(|class| field.count(|value| value == class)),
        [380, 400, 0]
    );
}

#[test]
fn a_mirrored_map_is_fair_until_one_side_gets_a_wall() {
    let mut map = flat_map(40, 20);
    [rect(8, 2, 1, 6), rect(31, 2, 1, 6)].into_iter().for_each(|wall| map.obstacles.fill(wall, stock::WALL));
    add_revealer(&mut map, 0, point(5, 10), 8.0);
    add_revealer(&mut map, 1, point(34, 10), 8.0);
    assert_eq!(fairness::likeliest_symmetry(&map.terrain()), Symmetry::EastWest);
    let study = |map: &Map| {
        let exposure = exposure_of(map, 8.0, Measure::Seen).field();
        let standings = fairness::standings(map, &exposure, &cpu, meter()).unwrap();
        (
            fairness::uneven_ground(&exposure, Symmetry::EastWest),
            fairness::uneven_teams(map, &standings, Symmetry::EastWest),
            standings,
        )
    };
    let (ground, teams, standings) = study(&map);
    assert_eq!((ground.count(|excess| excess > 0), teams.count(|team| team > 0)), (0, 0));
    let figures = |team: &fairness::Standing| {
        (team.sees.count(), team.sees_alone, team.unit_exposure, team.units_seen_by_enemies)
    };
    assert_eq!(figures(&standings[0]), figures(&standings[1]));

    map.obstacles.fill(rect(32, 12, 5, 1), stock::WALL);
    let ((ground, teams, standings), terrain) = (study(&map), map.terrain());
    let viewer = viewer_of(&map, &senses(8.0));
    let seen_from = |x, y| brute_force(&terrain, viewer, Measure::Seen, Cell::new(x, y)).unwrap();
    assert_eq!(
        (ground.get(Cell::new(5, 14)), ground.get(Cell::new(34, 14))),
        (Some(seen_from(5, 14) - seen_from(34, 14)), Some(0))
    );
    assert_eq!((teams.get(Cell::new(5, 14)), teams.count(|team| team == 2)), (Some(1), 0));
    assert_eq!(
        standings[1].sees.count() as u32,
        brute_force(&terrain, viewer, Measure::Sees, Cell::new(34, 10)).unwrap()
    );
    assert_eq!(standings[1].unit_exposure, f64::from(seen_from(34, 10)));
    assert!(standings[0].sees.count() > standings[1].sees.count());
}

#[test]
fn the_rules_are_compared_as_brute_force_does() {
    let mut map = random_map(&mut Rng::with_seed(5));
    add_revealer(&mut map, 0, point(4, 10), 12.0);
    let (viewer, (_, placed)) = (viewer_of(&map, &senses(7.0)), map.revealers().next().unwrap());
    let [by_line, by_level] = [RuleName::LineOfSight, RuleName::Levels].map(|rule| {
        map.settings.heights.rule = rule;
        map.terrain()
    });
    let (everywhere, of_placed) =
        (rules::everywhere(&map, viewer, &cpu, meter()).unwrap(), rules::for_revealers(&map, &cpu, meter()).unwrap());
    let open = open_cells(&by_line);
    for &cell in &open {
        let differing =
            open.iter().filter(|&&to| sees(&by_line, viewer, cell, to) != sees(&by_level, viewer, cell, to));
        assert_eq!(everywhere.get(cell), Some(differing.count() as u32));
        let class = [[0, rules::ONLY_LEVELS], [rules::ONLY_LINE_OF_SIGHT, rules::UNDER_BOTH]];
        assert_eq!(
            of_placed.get(cell),
            Some(class[usize::from(reveals(&by_line, &placed, cell))][usize::from(reveals(&by_level, &placed, cell))])
        );
    }
    assert!(of_placed.count(|class| class > rules::UNDER_BOTH) > 0);
    map.settings.heights =
        fogwright_runtime::export::Heights { rule: RuleName::LineOfSight, level_height: 0, ..map.settings.heights };
    assert!(rules::for_revealers(&map, &cpu, meter()).unwrap_err().to_string().contains("level height"));
}

#[test]
fn a_large_field_is_painted_in_blocks_that_lose_no_cell() {
    let mut field = Field::of_counts("", rect(0, 0, 5000, 4), vec![1; 20_000]);
    field.values = (0..20_000).map(|index| u32::from(index == 19_999)).collect();
    let painting = field.paint();
    assert_eq!((painting.side, painting.blocks), (3, rect(0, 0, 1667, 2)));
    assert_eq!(painting.texels.iter().position(|texel| texel[3] > 0), Some(2 * 1667 - 1));
}
