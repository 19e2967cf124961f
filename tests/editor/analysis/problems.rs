use super::{meter, send_on_patrol, walled_map};
use crate::support::{add_object, add_revealer, flat_map, point, rect};
use fogwright::analysis::problems::{self, MOST_OF_A_KIND};
use fogwright::map::checks::{Ignored, Place, ProblemKind};
use fogwright::map::{Map, Overrides, Role, stock};
use fogwright_runtime::CellRect;
use fogwright_runtime::export::Shape;

fn found(map: &Map) -> Vec<String> {
    problems::find(map, meter()).unwrap().into_iter().map(|problem| problem.text).collect()
}

fn with(map: &Map, fills: &[(CellRect, u8)]) -> Map {
    let mut map = map.clone();
    fills.iter().for_each(|&(cells, material)| map.obstacles.fill(cells, material));
    map
}

#[test]
fn misplaced_revealers_and_blind_teams_are_listed() {
    let mut map = with(&walled_map(), &[(rect(5, 5, 1, 1), stock::COVER)]);
    assert!(found(&map).is_empty());
    let unit = add_revealer(&mut map, 0, point(5, 5), 5.0);
    assert_eq!(found(&map), ["Team Red has no sight"]);
    let [soldier, flyer, red] = [map.catalog.types[0].id, map.catalog.types[4].id, map.catalog.teams[1].id];
    map.catalog_mut().teams[0].shares_vision_with = vec![red];

    let as_placed = |position, type_id, blocked_by| {
        let mut map = map.clone();
        map.edit_objects([unit], |unit| {
            (unit.position, unit.role) =
                (position, Role::Revealer(Overrides { blocked_by, ..Overrides::following(type_id) }))
        });
        found(&map)
    };
    assert_eq!(as_placed(point(20, 4), None, None), ["Revealer stands inside Wall, at cell 20, 4"]);
    assert_eq!(as_placed(point(40, 4), None, None), ["Revealer is off the map, at cell 40, 4"]);
    let unblocked = ["Revealer is no flyer, but nothing blocks its sight, at cell 3, 4"];
    assert_eq!(as_placed(point(3, 4), None, Some(1 << 20)), unblocked);
    assert_eq!(as_placed(point(3, 4), Some(soldier), Some(0)), unblocked);
    assert!(as_placed(point(20, 4), Some(flyer), None).is_empty() && as_placed(point(3, 4), None, Some(0)).is_empty());
}

#[test]
fn a_patrol_must_be_walkable_unless_it_flies() {
    let mut map = walled_map();
    map.remove_team(map.catalog.teams[1].id);
    let unit = add_revealer(&mut map, 0, point(15, 10), 5.0);
    send_on_patrol(&mut map, unit, [10.0, 0.0]);
    assert_eq!(found(&map), ["Revealer patrols through Wall, at cell 20, 10"]);
    let mut flying = map.clone();
    flying.edit_objects([unit], |unit| unit.role = Role::Revealer(Overrides::following(Some(map.catalog.types[4].id))));
    assert!(found(&flying).is_empty());

    map.obstacles.fill(rect(20, 10, 1, 1), 0);
    add_object(
        &mut map,
        0,
        point(20, 10),
        Role::Door { shape: Shape { round: false, size: [1.0; 2] }, material: stock::DOOR, closed: true },
    );
    assert!(found(&map).is_empty(), "a door can be opened");
    map.ground.fill(rect(23, 0, 5, 20), 12_000);
    assert_eq!(found(&map), ["Revealer patrols over a step that is too high, at cell 23, 10"]);
    send_on_patrol(&mut map, unit, [-1e9, 0.0]);
    assert!(found(&map)[0].starts_with("Revealer patrols off the map"));
}

#[test]
fn a_pinhole_is_one_cell_that_sight_really_passes() {
    let (wall, hole) = (walled_map(), (rect(20, 10, 1, 1), 0));
    let hole_at = |x, y| [format!("Sight passes through a one-cell hole in Wall at cell {x}, {y}")];
    assert_eq!(found(&with(&wall, &[hole])), hole_at(20, 10));
    assert_eq!(found(&with(&wall, &[(rect(20, 0, 2, 20), stock::WALL), (rect(20, 10, 2, 1), 0)])), hole_at(20, 10));
    let diagonal: Vec<_> = (0..20).map(|step| (rect(step, step, 1, 1), stock::WALL)).collect();
    let diagonal = with(&flat_map(20, 20), &diagonal);
    assert_eq!(found(&with(&diagonal, &[(rect(7, 7, 1, 1), 0)])), hole_at(7, 7));

    let mut ridged = with(&wall, &[hole]);
    ridged.ground.fill(hole.0, 13_000);
    let sound = [
        ("a whole diagonal wall", diagonal),
        ("a doorway", with(&wall, &[(rect(20, 10, 1, 2), 0)])),
        ("a window", with(&wall, &[(hole.0, stock::WINDOW)])),
        ("a bush in the hole", with(&wall, &[(hole.0, stock::BRUSH)])),
        ("high ground in the hole", ridged),
        ("a niche", with(&wall, &[(rect(21, 0, 1, 20), stock::WALL), hole])),
        ("a corridor", with(&wall, &[(rect(20, 0, 8, 20), stock::WALL), (rect(20, 10, 8, 1), 0)])),
        ("two pillars", with(&wall, &[(rect(5, 5, 2, 2), stock::WALL), (rect(8, 5, 2, 2), stock::WALL)])),
        ("a gap in low cover", with(&wall, &[(rect(20, 0, 1, 20), stock::COVER), hole])),
        ("a gap between trees", with(&wall, &[(rect(20, 0, 1, 20), stock::TREE), hole])),
    ];
    sound.iter().for_each(|(what, map)| assert_eq!(found(map), [""; 0], "{what}"));
}

#[test]
fn coarse_fog_tells_of_the_brush_and_gaps_that_it_changes() {
    let coarse = |fills: &[(CellRect, u8)]| {
        let mut map = with(&walled_map(), fills);
        assert!(found(&map).is_empty());
        map.catalog_mut().presets.budgets[0].budget.fog_scale = 4;
        found(&map).join("; ").replace("At 1/4 resolution, ", "")
    };
    assert_eq!(coarse(&[(rect(20, 9, 1, 2), 0)]), "a gap closes at cell 21, 9");
    assert_eq!(
        coarse(&[(rect(20, 7, 1, 7), 0), (rect(4, 4, 8, 7), stock::BRUSH), (rect(30, 6, 1, 5), stock::WALL)]),
        ""
    );
    assert_eq!(coarse(&[(rect(22, 4, 2, 8), stock::BRUSH)]), "a patch of Brush vanishes at cell 22, 4");
    assert_eq!(coarse(&[(rect(4, 4, 1, 8), stock::BRUSH)]), "a patch of Brush doubles in area or more at cell 4, 4");
    assert_eq!(
        coarse(&[(rect(0, 4, 7, 4), stock::BRUSH), (rect(8, 4, 8, 4), stock::BRUSH)]),
        "a patch of Brush joins another patch at cell 0, 4"
    );
    assert_eq!(
        coarse(&[(rect(0, 4, 12, 4), stock::BRUSH), (rect(5, 5, 1, 1), stock::COVER)]),
        "a patch of Brush splits at cell 0, 4"
    );
}

#[test]
fn problems_can_be_ignored_and_their_number_is_bounded() {
    let mut map = with(&walled_map(), &[(rect(20, 5, 1, 1), 0), (rect(20, 12, 1, 1), 0)]);
    map.catalog_mut()
        .checks
        .ignored
        .push(Ignored { problem: ProblemKind::Pinhole, place: Some(Place::Point(point(20, 5))) });
    assert!(matches!(&found(&map)[..], [only] if only.ends_with("20, 12")));
    map.catalog_mut().checks.ignored[0].place = None;
    assert!(found(&map).is_empty());

    let dashes: Vec<_> = rect(0, 0, 50, 50).cells().map(|at| (rect(4 * at.x, 4 * at.y, 3, 1), stock::WALL)).collect();
    assert_eq!(found(&with(&flat_map(200, 200), &dashes)).len(), MOST_OF_A_KIND);
}
