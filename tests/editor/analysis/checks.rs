use super::{PERSON, meter, open_cells, random_map, sees, send_on_patrol, senses, walled_map};
use crate::support::{add_object, add_revealer, point, rect, text_of};
use fastrand::Rng;
use fogwright::analysis::checks::{Verdict, judge};
use fogwright::analysis::probe::Outcome;
use fogwright::analysis::{cpu, viewer_of};
use fogwright::map::checks::{Check, Claim, Place};
use fogwright::map::{Map, Overrides, Role, stock};
use fogwright::progress::Progress;
use fogwright_runtime::export::{Body, Shape, Timing};
use fogwright_runtime::{Cell, CellRect};
use std::path::Path;

pub fn check(claim: Claim, target: Place) -> Check {
    Check { name: "Secret".to_owned(), claim, target, viewer: Overrides::of(&senses(50.0)), doors_open: false }
}

fn verdict(map: &Map, claim: Claim, target: Place) -> Verdict {
    judge(map, &check(claim, target), &cpu, meter()).unwrap()
}

#[test]
fn every_claim_about_areas_agrees_with_brute_force() {
    let mut outcomes = std::collections::BTreeSet::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (mut map, mut senses) = (random_map(rng), senses(rng.f64() * 16.0));
        senses.sight.target_height = [1.8, 0.4][seed as usize % 2];
        let open = open_cells(&map.terrain());
        let [stand, target] = [(); 2].map(|()| CellRect::of_cell(*rng.choice(&open).unwrap()).expand(rng.i32(0..3)));
        if seed % 3 == 0 {
            let ring = target.expand(1).without(target).map(|side| side.translate(map.settings.corner));
            ring.into_iter()
                .for_each(|side| map.obstacles.fill(side, [stock::WALL, stock::WALL, stock::BRUSH][rng.usize(0..3)]));
        }
        let (terrain, viewer) = (map.terrain(), viewer_of(&map, &senses));
        let within = |area: CellRect, inside: bool| {
            Vec::from_iter(open_cells(&terrain).into_iter().filter(|&cell| area.contains(cell) == inside))
        };
        let (from, to, outside) = (within(stand, true), within(target, true), within(target, false));
        if from.is_empty() {
            continue;
        }
        let seen = |from: &[Cell], to: &[Cell]| {
            to.iter().filter(|&&to| from.iter().any(|&from| sees(&terrain, viewer, from, to))).count()
        };
        let [stand, target] = [stand, target].map(|area| Place::area(area.translate(map.settings.corner)));
        let claims = [
            (Claim::NeverSeenFrom(stand), seen(&from, &to) == 0),
            (Claim::AlwaysSeenFrom(stand), from.iter().all(|&from| seen(&[from], &to) == to.len())),
            (Claim::Covered { by: stand, percent: 50.0 }, 2 * seen(&from, &to) >= to.len()),
            (Claim::Sealed, seen(&outside, &to) + seen(&to, &outside) == 0),
        ];
        for (index, (claim, holds)) in claims.into_iter().enumerate() {
            let verdict =
                judge(&map, &Check { viewer: Overrides::of(&senses), ..check(claim, target) }, &cpu, meter()).unwrap();
            assert_eq!(
                (verdict.holds, verdict.offence.is_none()),
                (holds, holds),
                "seed {seed}, {claim:?}: {}",
                verdict.detail
            );
            outcomes.insert((index, holds));
            if let Some(line) = verdict.offence {
                let is_clear = sees(&terrain, viewer, line.revealer.cell, line.cell);
                assert_eq!(is_clear, matches!(claim, Claim::NeverSeenFrom(_) | Claim::Sealed), "seed {seed}");
                assert!(claim == Claim::Sealed || (from.contains(&line.revealer.cell) && to.contains(&line.cell)));
            }
        }
    }
    assert_eq!(outcomes.len(), 8, "each claim both held and failed");
}

#[test]
fn a_patrol_is_followed_through_its_cycle() {
    let mut map = walled_map();
    let (guard, team) = (add_revealer(&mut map, 0, point(2, 10), 3.0), Place::Team(map.catalog.teams[0].id));
    let (far, near) = (Place::Point(point(15, 10)), Place::Point(point(3, 10)));
    assert!(
        verdict(&map, Claim::NeverSeenFrom(team), far).holds
            && verdict(&map, Claim::AlwaysSeenFrom(Place::Object(guard)), near).holds
    );
    send_on_patrol(&mut map, guard, [12.0, 0.0]);
    let seen = verdict(&map, Claim::NeverSeenFrom(team), far);
    assert_eq!((seen.holds, seen.detail.as_str()), (false, "at 9.5 s, from cell 12, 10, cell 15, 10 is seen"));
    let lost = verdict(&map, Claim::AlwaysSeenFrom(Place::Object(guard)), near);
    assert_eq!((lost.holds, lost.seconds, lost.offence.unwrap().outcome), (false, 4.5, Outcome::OutOfRange));

    // Of this row's 19 cells the guard sees 7, and only 6 from its first post.
    let row = Place::area(rect(0, 10, 19, 1));
    assert!(verdict(&map, Claim::Covered { by: team, percent: 31.5 }, row).holds);
    assert!(
        verdict(&map, Claim::Covered { by: team, percent: 31.6 }, row).detail.starts_with("at 0.0 s, 31.5% is covered")
    );
}

#[test]
fn two_patrols_that_drift_apart_are_followed_past_their_cycles() {
    let mut map = walled_map();
    let (guard, thief) =
        (add_revealer(&mut map, 0, point(2, 10), 1.0), add_object(&mut map, 1, point(11, 10), Role::Hider(PERSON)));
    send_on_patrol(&mut map, guard, [8.0, 0.0]);
    send_on_patrol(&mut map, thief, [8.0, 0.0]);
    let claim = |map: &Map| verdict(map, Claim::NeverSeenFrom(Place::Object(guard)), Place::Object(thief));
    assert_eq!(claim(&map).detail, "no line of sight, over 16 s");
    map.edit_objects([thief], |thief| thief.patrol.speed = 0.93);
    assert!(!claim(&map).holds && claim(&map).seconds > 60.0);
    map.edit_objects([thief], |thief| thief.role = Role::Hider(Body { stealthy: true, ..PERSON }));
    assert!(claim(&map).holds);
}

#[test]
fn doors_allies_and_always_visible_areas_count() {
    let mut map = walled_map();
    map.obstacles.fill(rect(20, 9, 1, 3), 0);
    let door = add_object(
        &mut map,
        0,
        point(20, 10),
        Role::Door { shape: Shape { round: false, size: [1.0, 3.0] }, material: stock::DOOR, closed: true },
    );
    let room = Place::area(rect(20, 0, 20, 20));
    assert!(verdict(&map, Claim::Sealed, room).holds);
    assert!(!judge(&map, &Check { doors_open: true, ..check(Claim::Sealed, room) }, &cpu, meter()).unwrap().holds);
    let mut timed = map.clone();
    timed.edit_objects([door], |door| door.timing = Timing { start_seconds: 0.0, duration_seconds: 7.01 });
    assert!(verdict(&timed, Claim::Sealed, room).detail.starts_with("at 7.0 s"));

    let blue = map.catalog.teams[0].id;
    add_object(&mut map, 1, point(30, 10), Role::Area(Shape { round: false, size: [3.0; 2] }));
    assert!(verdict(&map, Claim::NeverSeenFrom(Place::Team(blue)), room).holds);
    map.catalog_mut().teams[1].shares_vision_with = vec![blue];
    assert!(verdict(&map, Claim::NeverSeenFrom(Place::Team(blue)), room).detail.contains("always-visible"));
    assert!(verdict(&map, Claim::AlwaysSeenFrom(Place::Team(blue)), Place::Point(point(31, 11))).holds);
}

#[test]
fn a_check_that_cannot_be_tried_fails() {
    let mut map = walled_map();
    let (guard, open) = (add_revealer(&mut map, 0, point(2, 10), 3.0), Place::Point(point(30, 3)));
    let (red, from_guard) = (map.catalog.teams[1].id, Claim::NeverSeenFrom(Place::Object(guard)));
    assert!(verdict(&map, from_guard, open).holds);
    map.objects.remove(&guard);
    map.remove_team(red);
    for (claim, target, cause) in [
        (from_guard, open, "object was deleted"),
        (Claim::NeverSeenFrom(Place::Team(red)), open, "team was deleted"),
        (Claim::NeverSeenFrom(Place::Point(point(20, 3))), open, "wholly solid"),
        (Claim::Sealed, Place::area(rect(-50, 0, 5, 5)), "off the map"),
    ] {
        let verdict = verdict(&map, claim, target);
        assert!(!verdict.holds && verdict.detail.contains(cause), "{verdict:?}");
    }
}

#[test]
fn checks_are_saved_and_follow_the_map() {
    let mut map = walled_map();
    let soldier = map.catalog.types[0].id;
    let pinned = check(Claim::Covered { by: Place::Point(point(3, 3)), percent: 40.0 }, Place::area(rect(4, 6, 8, 2)));
    map.catalog_mut().checks.pinned.push(Check { viewer: Overrides::following(Some(soldier)), ..pinned });
    let (text, open) = (text_of(&map), |text: &str| Map::from_json(text, Path::new("/")));
    assert_eq!(open(&text).unwrap(), map);
    assert!(
        format!("{:#}", open(&text.replace("\"percent\": 40.0", "\"percent\": 140.0")).unwrap_err())
            .contains("check \"Secret\": percent")
    );
    assert!(format!("{:#}", open(&text.replace("\"pinned\"", "\"pined\"")).unwrap_err()).contains("pined"));

    let finer = map.resampled(0.5, &Progress::default()).unwrap();
    assert_eq!(finer.catalog.checks.pinned[0].target.cells(), Some(rect(8, 12, 16, 4)));
    map.catalog_mut().types[0].senses = senses(7.0);
    map.remove_type(soldier);
    map.validate().unwrap();
    assert_eq!(map.senses(&map.catalog.checks.pinned[0].viewer), senses(7.0));
}
