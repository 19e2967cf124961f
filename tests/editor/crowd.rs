//! The crowd: where it may walk, what it chooses, and that it repeats.

use crate::support::{Window, add_object, flat_map, point, rect};
use fogwright::map::{Id, Map, Role, Site, SiteKind, Weights, cell_of, samples, stock};
use fogwright::play::crowd::{Behaviour, cell_at};
use fogwright::play::walking::Walking;
use fogwright::play::{Agent, Figure, Input, Play};
use fogwright_runtime::export::Shape;
use glam::{DVec2, Vec2};
use std::time::Duration;

const ONLY_VISITS: Weights = Weights { wander: 0, visit: 1, rest: 0, facility: 0 };

pub fn site(kind: SiteKind, side: f64) -> Site {
    Site::new(kind, Shape { round: false, size: [side; 2] })
}

pub fn mall() -> Map {
    samples::ALL.iter().find(|sample| sample.genre == "Crowd").unwrap().open()
}

fn add_site(map: &mut Map, position: DVec2, site: Site) -> Id {
    add_object(map, 0, position, Role::Site(site))
}

fn advance(play: &mut Play, map: &Map, ticks: u64) {
    play.advance(ticks);
    play.update(map, None, Duration::MAX).unwrap();
}

fn positions(play: &Play) -> Vec<Vec2> {
    play.agents().iter().map(|agent| agent.position).collect()
}

fn count_where(play: &Play, test: impl Fn(&Agent) -> bool) -> usize {
    play.agents().iter().filter(|agent| test(agent)).count()
}

#[test]
fn no_agent_passes_through_an_obstacle_or_over_a_cliff() {
    for seed in 0..6 {
        let (mut map, mut rng) = (flat_map(70, 50), fastrand::Rng::with_seed(seed));
        for _ in 0..60 {
            let block = rect(rng.i32(0..62), rng.i32(0..42), rng.i32(1..8), rng.i32(1..8));
            match rng.u8(..3) {
                0 => map.ground.fill(block, map.settings.ground_for(0.8 * f64::from(rng.u8(..4)))),
                1 => map.obstacles.fill(block, stock::WATER),
                _ => (0..7).for_each(|step| {
                    map.obstacles.fill(rect(block.min.x + step, block.min.y + step, 1, 1), stock::WALL)
                }),
            }
        }
        for kind in [SiteKind::Attractor, SiteKind::Attractor, SiteKind::Facility] {
            add_site(&mut map, point(rng.i32(0..70), rng.i32(0..50)), site(kind, 12.0));
        }
        let crowd = &mut map.catalog_mut().crowd;
        (crowd.agents, crowd.stay_seconds, crowd.speed) = (150, 0.5, [3.0, 80.0][seed as usize % 2]);
        let (terrain, mut play, mut crossings) = (map.terrain(), Play::at(&map, 0.0).unwrap(), 0);
        let walking = Walking::new(&map, &terrain);
        for _ in 0..600 {
            let before = positions(&play);
            advance(&mut play, &map, 1);
            for (from, to) in before.into_iter().zip(positions(&play)) {
                let cells: Vec<_> = (0..=16u8).map(|step| cell_at(from.lerp(to, f32::from(step) / 16.0))).collect();
                let is_legal = |&[from, to]: &[_; 2]| walking.is_free(from) && walking.can_step(from, to);
                assert!(cells.array_windows().all(is_legal), "seed {seed}: from {from} to {to}");
                crossings += usize::from(cells[0] != cells[16]);
            }
        }
        assert!(crossings > 3000, "seed {seed}: only {crossings} steps were taken");
    }
}

#[test]
fn agents_find_the_way_round_a_maze_and_up_a_ramp_and_one_waits_at_each_spot() {
    let mut map = flat_map(80, 60);
    [rect(15, 0, 1, 57), rect(30, 3, 1, 57)].into_iter().for_each(|wall| map.obstacles.fill(wall, stock::WALL));
    map.ground.fill(rect(50, 0, 30, 60), map.settings.ground_for(4.0));
    (1..8).for_each(|step| map.ground.fill(rect(42 + step, 56, 1, 2), map.settings.ground_for(0.5 * f64::from(step))));
    // Some spots lie behind this wall, which stands within the attractor.
    map.obstacles.fill(rect(70, 2, 1, 16), stock::WALL);
    add_site(&mut map, point(5, 5), site(SiteKind::Spawn, 5.0));
    let shop = add_site(&mut map, point(70, 8), Site { spots: 20, ..site(SiteKind::Attractor, 9.0) });
    let crowd = &mut map.catalog_mut().crowd;
    (crowd.agents, crowd.speed, crowd.stay_seconds, crowd.weights) = (30, 8.0, 1000.0, ONLY_VISITS);

    let play = Play::at(&map, 70.0).unwrap();
    assert_eq!(count_where(&play, |agent| agent.position.x > 60.0 && agent.position.y < 25.0), 30);
    let spots = map.points_in(&map.objects[&shop], 20);
    assert_eq!(spots.len(), 20);
    assert!(spots.iter().all(|spot| count_where(&play, |agent| agent.position == spot.as_vec2()) == 1));
}

#[test]
fn choices_follow_the_weights_of_behaviours_and_of_attractors() {
    let mut map = flat_map(64, 20);
    for (x, weight) in [(6, 0.5), (32, 0.0), (58, 1.5)] {
        add_site(&mut map, point(x, 5), Site { weight, spots: 1000, ..site(SiteKind::Attractor, 9.0) });
    }
    add_site(&mut map, point(32, 15), site(SiteKind::Facility, 3.0));
    map.catalog_mut().crowd.agents = 4000;
    let (mut play, mut first_choices) = (Play::at(&map, 0.0).unwrap(), vec![None; 4000]);
    for _ in 0..61 {
        advance(&mut play, &map, 1);
        first_choices
            .iter_mut()
            .zip(play.agents().crowd().unwrap().behaviours())
            .for_each(|(first, now)| *first = first.or(now));
    }
    for (behaviour, percent) in Behaviour::ALL.into_iter().zip([40, 30, 20, 10]) {
        let count = first_choices.iter().filter(|&&first| first == Some(behaviour)).count();
        assert!(count.abs_diff(40 * percent) < 100, "{behaviour:?}: {count}");
    }

    let crowd = &mut map.catalog_mut().crowd;
    (crowd.agents, crowd.speed, crowd.stay_seconds, crowd.weights) = (1000, 20.0, 1000.0, ONLY_VISITS);
    let play = Play::at(&map, 12.0).unwrap();
    let [west, middle, east] =
        [6.5, 32.5, 58.5].map(|x| count_where(&play, |agent| (agent.position.x - x).abs() < 5.0));
    assert!(west.abs_diff(250) < 50 && middle == 0 && west + east == 1000, "{west}, {middle}, {east}");
}

#[test]
fn a_closed_door_holds_the_crowd_until_it_opens() {
    let mut map = flat_map(40, 20);
    [rect(20, 0, 1, 9), rect(20, 12, 1, 8)].into_iter().for_each(|wall| map.obstacles.fill(wall, stock::WALL));
    let shape = Shape { round: false, size: [1.0, 3.0] };
    let door = add_object(&mut map, 0, point(20, 10), Role::Door { shape, material: stock::DOOR, closed: true });
    add_site(&mut map, point(5, 10), site(SiteKind::Spawn, 5.0));
    add_site(&mut map, point(35, 10), site(SiteKind::Attractor, 5.0));
    let crowd = &mut map.catalog_mut().crowd;
    (crowd.agents, crowd.speed, crowd.stay_seconds) = (100, 10.0, 1.0);
    let mut play = Play::at(&map, 20.0).unwrap();
    assert_eq!(count_where(&play, |agent| agent.position.x > 20.0), 0);
    play.input(Input::SwitchDoor(door));
    advance(&mut play, &map, 600);
    assert!(count_where(&play, |agent| agent.position.x > 21.0) > 50);
}

#[test]
fn the_same_seed_gives_the_same_run_whether_played_or_scrubbed() {
    let mut map = mall();
    let state = |play: &Play| (positions(play), play.agents().heat().unwrap().read(1.0), play.fog().state_hash());
    let mut play = Play::at(&map, 9.0).unwrap();
    play.seek(100);
    advance(&mut play, &map, 50);
    assert!(state(&play) == state(&Play::at(&map, 5.0).unwrap()));
    map.catalog_mut().crowd.seed += 1;
    assert_ne!(positions(&play), positions(&Play::at(&map, 5.0).unwrap()));
}

#[test]
fn renaming_a_material_does_not_change_the_run() {
    let mut map = mall();
    let mut play = Play::at(&map, 4.0).unwrap();
    map.catalog_mut().materials[0].name = "Renamed".to_owned();
    advance(&mut play, &map, 30);
    assert!(positions(&play) == positions(&Play::at(&map, 5.0).unwrap()));
}

#[test]
fn on_a_large_map_the_crowd_waits_for_a_stroke_to_end_and_then_heeds_it() {
    let mut map = flat_map(512, 512);
    map.catalog_mut().crowd.agents = 200;
    let mut play = Play::at(&map, 3.0).unwrap();
    let before = positions(&play);
    for dab in 0..16 {
        map.obstacles.fill(rect(0, 32 * dab, 256, 32), stock::WALL);
        advance(&mut play, &map, 2);
    }
    assert!(positions(&play) == before);
    advance(&mut play, &map, 10);
    assert_eq!(count_where(&play, |agent| agent.position.x < 256.0), 0);
}

#[test]
fn agents_reveal_for_their_spawn_area_s_team_and_follow_edits() {
    let mut map = flat_map(100, 30);
    add_site(&mut map, point(10, 15), Site { weight: 1.5, ..site(SiteKind::Spawn, 5.0) });
    add_object(&mut map, 1, point(90, 15), Role::Site(Site { weight: 0.5, ..site(SiteKind::Spawn, 5.0) }));
    map.catalog_mut().set_load(400);
    let mut play = Play::at(&map, 1.0).unwrap();
    let blue = count_where(&play, |agent| agent.team == 0);
    assert!(blue.abs_diff(300) < 30 && blue == count_where(&play, |agent| agent.position.x < 50.0));
    let sees = |play: &Play, team, x| play.fog().is_visible(team, cell_of(point(x, 15)));
    assert_eq!(
        [sees(&play, 0, 20), sees(&play, 0, 80), sees(&play, 1, 20), sees(&play, 1, 80)],
        [true, false, false, true]
    );
    assert_eq!(play.units(Some(0)).iter().filter(|unit| unit.figure == Figure::Agent).count(), blue);

    map.obstacles.fill(rect(0, 0, 10, 30), stock::WALL);
    advance(&mut play, &map, 1);
    assert_eq!((count_where(&play, |agent| agent.position.x < 10.0), play.fog().stats().revealers), (0, 400));
    map.catalog_mut().crowd.agents = 7;
    map.remove_team(map.catalog.teams[1].id);
    advance(&mut play, &map, 0);
    assert_eq!(play.fog().stats().revealers, 7);
    map.remove_type(map.catalog.types[0].id);
    advance(&mut play, &map, 0);
    assert_eq!((positions(&play).len(), play.fog().stats().revealers, map.validate().is_ok()), (7, 0, true));
}

#[test]
fn the_window_adds_a_crowd_and_places_an_attractor() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &flat_map(60, 40));
    window.click("Crowd tab");
    window.enter("Agents", "25");
    assert_eq!(positions(&window.app().editor.play).len(), 25);
    window.click("Place attractor");
    window.drag(&[(10, 10), (19, 15)]);
    window.enter("Weight", "1.5");
    let sites: Vec<_> = window.map().sites().map(|(_, site)| (site.kind, site.shape.size, site.weight)).collect();
    assert_eq!(sites, [(SiteKind::Attractor, [10.0, 6.0], 1.5)]);
}
