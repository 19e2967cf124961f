use super::{senses, walled_map};
use crate::support::rect;
use fastrand::Rng;
use fogwright::analysis::probe::{Outcome, Probe};
use fogwright::analysis::viewer_of;
use fogwright::map::{Map, corner_of, stock};
use fogwright_runtime::export::RuleName;
use fogwright_runtime::reference::{Cause, reveals};
use fogwright_runtime::testing::{random_cell, random_revealer, random_terrain};
use fogwright_runtime::{Cell, Cone, Kind, Revealer};

#[test]
fn a_probe_agrees_with_the_rule_and_its_heights_are_the_lowest_that_do() {
    let mut causes = Vec::new();
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let terrain = random_terrain(rng, 24);
        let (revealer, cell) = (random_revealer(rng, terrain.rect(), 30), random_cell(rng, terrain.rect()));
        let probe = Probe::new(&terrain, revealer, cell);
        assert_eq!(probe.outcome == Outcome::Seen, reveals(&terrain, &revealer, cell), "seed {seed}");
        let Some(stop) = probe.stop() else { continue };
        causes.push(stop.cause);
        let (line, to_stop) = (corner_of(cell - revealer.cell), corner_of(stop.cell - revealer.cell));
        assert!(
            line.normalize().perp_dot(to_stop).abs() < 1.5
                && probe.profile().iter().any(|&(_, cell)| cell == stop.cell)
        );
        let (ground, material) = (terrain.ground_at(stop.cell), terrain.material_at(stop.cell));
        let is_guilty = match stop.cause {
            Cause::Obstacle => material.kind != Kind::Clear && revealer.is_blocked_by(material.layer),
            Cause::Level => i32::from(ground) >= terrain.rule().next_level_above(terrain.ground_at(revealer.cell)),
            Cause::Ground => probe.line.is_some_and(|line| i32::from(ground) > line.eye.min(line.end)),
        };
        assert!(is_guilty, "seed {seed}");

        let far = Revealer { radius_squared: 10_000, cone: None, ..revealer };
        let with_eye = |eye| reveals(&terrain, &Revealer { eye, ..far }, cell);
        let with_target = |target| reveals(&terrain, &Revealer { target, ..far }, cell);
        assert!(
            probe
                .eye_needed(&terrain)
                .map_or(!with_eye(u16::MAX), |eye| eye > far.eye && with_eye(eye) && !with_eye(eye - 1))
        );
        assert!(
            probe
                .target_needed(&terrain)
                .map_or(!with_target(u16::MAX), |target| with_target(target) && !with_target(target - 1))
        );
    }
    assert!([Cause::Obstacle, Cause::Ground, Cause::Level].iter().all(|cause| causes.contains(cause)));
}

#[test]
fn each_reason_is_told_in_words() {
    let mut map = walled_map();
    map.obstacles.fill(rect(8, 3, 3, 3), stock::BRUSH);
    map.ground.fill(rect(9, 15, 1, 5), 13_000);
    let explain =
        |map: &Map, revealer, x, y| Probe::new(&map.terrain(), revealer, Cell::new(x, y)).explain(map, &map.terrain());
    let at = |x, y| Revealer { cell: Cell::new(x, y), ..viewer_of(&map, &senses(10.0)) };
    assert_eq!(explain(&map, at(15, 10), 20, 10), "seen");
    assert_eq!(explain(&map, at(15, 10), 39, 10), "hidden behind Wall at cell 20, 10");
    assert_eq!(explain(&map, at(15, 4), 10, 4), "hidden inside Brush at cell 10, 4");
    assert_eq!(explain(&map, at(15, 17), 7, 17), "hidden behind the ground at cell 9, 17");
    assert_eq!(explain(&map, at(15, 10), 2, 10), "3 m out of range");
    assert_eq!(
        explain(&map, Revealer { cone: Cone::from_degrees(0.0, 90.0), ..at(15, 10) }, 15, 12),
        "outside the cone"
    );
    assert_eq!(explain(&map, at(15, 10), -1, 10), "off the map");
    let revealer = at(15, 17);
    map.settings.heights.rule = RuleName::Levels;
    assert_eq!(explain(&map, revealer, 7, 17), "hidden behind a higher level at cell 9, 17");
}
