//! Play: patrols, doors, walking, teams and the timeline.

use crate::support::{RENDERER, add_object, add_revealer, flat_map, point, rect};
use fogwright::gpu::{Camera, Dress, GpuSight, Quality, Shot, Shows, Stage, View};
use fogwright::map::{Map, Role, samples, stock};
use fogwright::play::{Caster, Input, Play, patrol};
use fogwright_runtime::Cell;
use fogwright_runtime::export::{Body, Patrol, Shape, Timing, Waypoint};
use glam::{DVec2, UVec2};
use std::time::Duration;

fn play_on(play: &mut Play, map: &Map, ticks: u64) {
    play.advance(ticks);
    play.update(map, None, Duration::MAX).unwrap();
}

/// A wall down column 10, with a door in it at rows 4 to 6.
fn two_rooms() -> (Map, fogwright::map::Id) {
    let mut map = flat_map(21, 11);
    map.obstacles.fill(rect(10, 0, 1, 11), stock::WALL);
    map.obstacles.fill(rect(10, 4, 1, 3), 0);
    let door = Role::Door { shape: Shape { round: false, size: [1.0, 3.0] }, material: stock::DOOR, closed: true };
    let door = add_object(&mut map, 0, point(10, 5), door);
    (map, door)
}

#[test]
fn a_patrol_walks_waits_sweeps_and_turns_round() {
    let mut map = flat_map(30, 30);
    let id = add_revealer(&mut map, 0, point(0, 0), 3.0);
    let mut object = (*map.objects[&id]).clone();
    let waypoints = [([0.0, 0.0], 0.0), ([8.0, 0.0], 4.0), ([8.0, 6.0], 0.0)].map(|(offset, wait_seconds)| Waypoint {
        offset,
        wait_seconds,
        sweep_degrees: 60.0,
    });
    object.patrol = Patrol { waypoints: waypoints.into(), back_and_forth: false, speed: 2.0, phase_seconds: 1.0 };
    let at = |object: &_, seconds| {
        let pose = patrol::pose_at(object, 1.0, seconds);
        ((pose.position.x - 0.5) as f32, (pose.position.y - 0.5) as f32, pose.facing_degrees.round())
    };
    assert_eq!(patrol::cycle_seconds(&object, 1.0), 16.0);
    assert_eq!(
        [0.0, 4.0, 6.0, 8.0, 12.5, 16.0].map(|seconds| at(&object, seconds)),
        [(2.0, 0.0, 90.0), (8.0, 0.0, 120.0), (8.0, 0.0, 60.0), (8.0, 2.0, 180.0), (4.0, 3.0, 307.0), (2.0, 0.0, 90.0)]
    );
    object.patrol.back_and_forth = true;
    assert_eq!((patrol::cycle_seconds(&object, 1.0), at(&object, 11.0)), (22.0, (8.0, 4.0, 0.0)));
}

#[test]
fn scrubbing_gives_what_playing_up_to_there_gave() {
    for (seed, sample) in (0..).zip(&samples::ALL) {
        let (mut map, mut rng) = (sample.open(), fastrand::Rng::with_seed(seed));
        map.catalog_mut().presets.budgets[0].budget.update_interval = 1 + seed as u32;
        let (mut play, mut hashes) = (Play::at(&map, 0.0).unwrap(), Vec::new());
        let ids: Vec<_> = map.objects.keys().copied().collect();
        for _ in 0..500 {
            let id = ids[rng.usize(..ids.len())];
            match rng.u8(..60) {
                0..4 => play.input(Input::SwitchDoor(id)),
                4 if map.objects[&id].is_unit() => play.input(Input::WalkTo(id, point(64, 60))),
                5 if map.objects[&id].is_unit() => play.input(Input::Steer(id, DVec2::X)),
                6 => play.input(Input::ResetExplored),
                _ => {}
            }
            play_on(&mut play, &map, 0);
            hashes.push(play.fog().state_hash());
            play_on(&mut play, &map, 1);
        }
        assert!(hashes.iter().collect::<std::collections::HashSet<_>>().len() > 50);
        for round in 0..40 {
            if round == 20 {
                // An edit and its undo leave no mark on what a scrub shows.
                let mut edited = map.clone();
                edited.obstacles.fill(rect(0, 0, 90, 90), stock::WALL);
                [&edited, &map].into_iter().for_each(|map| play_on(&mut play, map, 0));
            }
            let tick = rng.usize(..hashes.len());
            play.seek(tick as u64);
            play_on(&mut play, &map, 0);
            assert_eq!(play.fog().state_hash(), hashes[tick], "{} at tick {tick}", sample.name);
        }
    }
}

#[test]
fn a_unit_walks_through_a_door_only_once_it_is_opened() {
    let (mut map, door) = two_rooms();
    let unit = add_revealer(&mut map, 0, point(2, 1), 4.0);
    let mut play = Play::at(&map, 0.0).unwrap();
    let mut after = |input| {
        play.input(input);
        play_on(&mut play, &map, 150);
        play.pose(unit, &map.objects[&unit]).position
    };
    assert_eq!(after(Input::WalkTo(unit, point(18, 9))), point(2, 1));
    assert_eq!(after(Input::Steer(unit, DVec2::X)).floor(), DVec2::new(9.0, 1.0));
    after(Input::SwitchDoor(door));
    assert!(after(Input::WalkTo(unit, point(18, 9))).distance(point(18, 9)) < 1e-5);
    assert!(play.fog().is_explored(0, Cell::new(2, 1)) && !play.fog().is_visible(0, Cell::new(2, 1)));
}

#[test]
fn a_team_is_shown_enemies_where_seen_and_buildings_as_last_seen() {
    let (mut map, door) = two_rooms();
    add_revealer(&mut map, 0, point(5, 5), 20.0);
    let body = Body { height: 1.8, width: 1.0, stealthy: false, remembered: false };
    let [plain, _, building] =
        [(13, body), (14, Body { stealthy: true, ..body }), (15, Body { remembered: true, ..body })]
            .map(|(x, body)| add_object(&mut map, 1, point(x, 5), Role::Hider(body)));
    let mut play = Play::at(&map, 0.0).unwrap();
    let mut shown = Vec::new();
    for _ in 0..3 {
        let units = play.units(Some(0));
        shown.push((
            units.len(),
            [plain, building].map(|id| units.iter().find(|unit| unit.id == id).map(|unit| unit.remembered)),
        ));
        play.input(Input::SwitchDoor(door));
        play_on(&mut play, &map, 1);
    }
    assert_eq!(shown, [(1, [None, None]), (3, [Some(false); 2]), (2, [None, Some(true)])]);
    assert_eq!(play.units(None).len(), 4);
}

#[test]
fn timed_things_come_and_go_and_crouching_hides_behind_cover() {
    let mut map = flat_map(30, 9);
    map.obstacles.fill(rect(12, 0, 1, 9), stock::COVER);
    add_revealer(&mut map, 0, point(2, 4), 25.0);
    let smoke = add_object(
        &mut map,
        0,
        point(7, 4),
        Role::Door { shape: Shape { round: true, size: [3.0; 2] }, material: stock::SMOKE, closed: true },
    );
    map.edit_objects([smoke], |smoke| smoke.timing = Timing { start_seconds: 1.0, duration_seconds: 2.0 });
    let sees = |play: &Play| play.fog().is_visible(0, Cell::new(13, 4));
    assert_eq!([0.9, 1.0, 2.9, 3.0].map(|seconds| sees(&Play::at(&map, seconds).unwrap())), [true, false, false, true]);
    let mut play = Play::at(&map, 0.0).unwrap();
    play.set_crouched_targets(true);
    play_on(&mut play, &map, 0);
    assert!(!sees(&play));
}

#[test]
fn gpu_sight_draws_the_runtime_s_fog_at_once_and_loses_no_tick() {
    let (renderer, gpu, mut map) = (&*RENDERER, &RENDERER.gpu, samples::ALL[2].open());
    add_object(&mut map, 0, point(100, 20), Role::Area(Shape { round: true, size: [5.0; 2] }));
    let (mut on_cpu, mut on_gpu, mut sight) = (Play::new(&map).unwrap(), Play::new(&map).unwrap(), GpuSight::new(gpu));
    let mut stage = Stage::new(gpu, &on_gpu);
    let (mut dress, mut view) = (Dress::new(renderer, &stage, Quality::LIGHT), View::new(gpu, UVec2::ONE));
    for frame in 0..40 {
        let team = [None, Some(0), Some(1)][frame / 6 % 3];
        for play in [&mut on_cpu, &mut on_gpu] {
            if frame % 13 == 12 { play.seek(65) } else { play.advance(17) }
        }
        if frame == 5 || frame == 30 {
            map.obstacles.fill(rect(60, 31 + frame as i32 / 10, 9, 3), stock::WALL);
        }
        on_cpu.update(&map, None, Duration::MAX).unwrap();
        let changes = on_gpu.update(&map, Some(&mut sight as &mut dyn Caster), Duration::MAX).unwrap();
        stage.update(gpu, &mut on_gpu, &changes, team, Some(&mut sight));
        dress.update(renderer, &stage, &map, map.catalog.look(), f64::INFINITY);
        view.draw(
            renderer,
            &mut stage,
            &dress,
            &on_gpu,
            &Shot { shows: Shows::RawVisible, ..Shot::new(Camera::default(), UVec2::new(128, 96)) },
            |_| {},
        );
        let is_visible = |x, y| {
            (0..2).any(|one| {
                team.is_none_or(|team| team == one) && on_cpu.fog().is_visible(one, Cell::new(x as i32, y as i32))
            })
        };
        assert!(
            gpu.read_picture(view.picture())
                .unwrap()
                .enumerate_pixels()
                .all(|(x, y, pixel)| (pixel.0[0] == 255) == is_visible(x, y)),
            "frame {frame}"
        );
    }
    on_gpu.settle(&mut sight).unwrap();
    assert_eq!(on_gpu.fog().state_hash(), on_cpu.fog().state_hash());
}
