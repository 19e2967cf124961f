use super::{PERSON, meter, open_cells, random_map, send_on_patrol, walled_map};
use crate::support::{add_object, add_revealer, point, rect};
use fastrand::Rng;
use fogwright::analysis::over_time::{route, seconds_by_watcher, watched};
use fogwright::map::{Role, stock};
use fogwright::play::{Play, TICKS_PER_SECOND, patrol};
use fogwright_runtime::export::{Body, Shape, Timing};
use fogwright_runtime::reference::reveals;

#[test]
fn watched_time_equals_counting_every_tick() {
    let mut map = random_map(&mut Rng::with_seed(2));
    let guards = [add_revealer(&mut map, 0, point(0, 6), 6.0), add_revealer(&mut map, 0, point(9, 14), 5.0)];
    add_revealer(&mut map, 1, point(4, 10), 30.0);
    send_on_patrol(&mut map, guards[0], [4.0, 3.0]);
    send_on_patrol(&mut map, guards[1], [0.0, -3.0]);
    let smoke = add_object(
        &mut map,
        0,
        point(3, 8),
        Role::Door { shape: Shape { round: true, size: [4.0; 2] }, material: stock::SMOKE, closed: true },
    );
    map.edit_objects([smoke], |smoke| smoke.timing = Timing { start_seconds: 2.0, duration_seconds: 3.0 });

    let field = watched(&map, map.catalog.teams[0].id, 10.0, meter()).unwrap();
    let mut expected = vec![0; field.values.len()];
    for seconds in (0..300).map(|tick| f64::from(tick) / TICKS_PER_SECOND) {
        let terrain = Play::terrain_at(&map, seconds).unwrap();
        let revealers = guards.map(|id| {
            let pose = patrol::pose_at(&map.objects[&id], 1.0, seconds);
            map.revealer_at(&map.senses_of(&map.objects[&id]).unwrap(), pose.position, pose.facing_degrees)
        });
        let seen = open_cells(&terrain)
            .into_iter()
            .filter(|&cell| revealers.iter().any(|revealer| reveals(&terrain, revealer, cell)));
        seen.for_each(|cell| expected[field.rect.index_of(cell)] += 1);
    }
    assert!(
        field.rect.cells().all(|cell| field.get(cell).is_none_or(|ticks| ticks == expected[field.rect.index_of(cell)]))
    );
    assert!([0..1, 1..300, 300..301].iter().all(|range| field.count(|ticks| range.contains(&ticks)) > 5));
}

#[test]
fn a_route_tells_when_where_and_by_whom_it_is_seen() {
    let mut map = walled_map();
    let thief = add_object(&mut map, 1, point(2, 10), Role::Hider(PERSON));
    send_on_patrol(&mut map, thief, [16.0, 0.0]);
    let guard = add_revealer(&mut map, 0, point(6, 10), 2.0);
    let lamp = add_object(&mut map, 0, point(16, 10), Role::Area(Shape { round: false, size: [1.0; 2] }));
    add_revealer(&mut map, 0, point(22, 10), 30.0);
    add_revealer(&mut map, 1, point(10, 12), 30.0);

    let stretches = route(&map, thief, 16.0, meter()).unwrap();
    let told: Vec<_> = stretches.iter().map(|stretch| (stretch.seconds(), stretch.watchers.clone())).collect();
    assert_eq!(
        told,
        [
            ([0.0, 1.5], vec![]),
            ([1.5, 6.5], vec![guard]),
            ([6.5, 13.5], vec![]),
            ([13.5, 14.5], vec![lamp]),
            ([14.5, 16.0], vec![])
        ]
    );
    assert_eq!([stretches[1].path[0].x, stretches[1].path.last().unwrap().x], [4.0, 9.0]);
    assert_eq!(seconds_by_watcher(&stretches), [(guard, 5.0), (lamp, 1.0)]);

    let is_never_seen = |map: &fogwright::map::Map| {
        route(map, thief, 16.0, meter()).unwrap().iter().all(|stretch| stretch.watchers.is_empty())
    };
    let mut stealthy = map.clone();
    stealthy.edit_objects([thief], |thief| thief.role = Role::Hider(Body { stealthy: true, ..PERSON }));
    assert!(is_never_seen(&stealthy));
    let mut allied = map.clone();
    allied.catalog_mut().teams[1].shares_vision_with = vec![map.catalog.teams[0].id];
    assert!(is_never_seen(&allied));
    map.objects.remove(&lamp);
    map.obstacles.fill(rect(0, 10, 20, 1), stock::BRUSH);
    map.edit_objects([guard], |guard| guard.position = point(6, 9));
    assert!(is_never_seen(&map));
}
