//! The fog's promises, one at a time.

use fogwright_runtime::testing::{MATERIALS, WALL};
use fogwright_runtime::*;

const LOW_COVER: u8 = 2;
const BRUSH: u8 = 3;

fn flat_fog(side: u32, budget: Budget) -> Fog {
    let cells = (side * side) as usize;
    let terrain = Terrain::new(side, side, Rule::LineOfSight, &MATERIALS, vec![0; cells], vec![0; cells]).unwrap();
    Fog::new(terrain, 2, budget).unwrap()
}

fn unit(x: i32, y: i32) -> Revealer {
    Revealer::round(Cell::new(x, y), 12, 18, 18)
}

fn enemy(x: i32, y: i32, height: u16) -> Hider {
    Hider { team: 1, footprint: CellRect::of_cell(Cell::new(x, y)), height, stealthy: false, remembered: false }
}

fn column(x: i32) -> Vec<Cell> {
    (0..256).map(|y| Cell::new(x, y)).collect()
}

/// Returns how many masks the tick computed.
fn tick(fog: &mut Fog) -> usize {
    fog.tick(&mut Reference).unwrap();
    fog.stats().recomputed
}

#[test]
fn only_what_changed_is_recomputed_and_reported_dirty() {
    let mut fog = flat_fog(256, Budget::default());
    let ids = [unit(20, 20), unit(30, 20), unit(220, 220)].map(|unit| fog.add_revealer(0, unit).unwrap());
    fog.add_revealer(0, Revealer { blocked_by: 0, ..unit(20, 20) }).unwrap();
    assert_eq!(tick(&mut fog), 4);
    fog.take_dirty(0);

    fog.set_revealer(ids[0], unit(20, 20));
    assert_eq!((tick(&mut fog), fog.stats().cached, fog.take_dirty(0)), (0, 4, vec![]));
    fog.set_revealer(ids[2], unit(221, 220));
    assert_eq!((tick(&mut fog), fog.take_dirty(0)), (1, vec![CellRect::of_block(Cell::new(3, 3), 64)]));
    fog.reset_explored(0);
    assert_eq!(fog.take_dirty(0), [CellRect::of_block(Cell::new(3, 3), 64)]);
    fog.reset_explored(0);
    assert_eq!((fog.take_dirty(0), fog.take_dirty(1)), (vec![], vec![]));

    // In the first one's circle, in a corner of the second one's window, and nothing to the flyer.
    fog.add_obstacle(&[Cell::new(19, 10)], WALL, true).unwrap();
    assert_eq!(tick(&mut fog), 1);
}

#[test]
fn joining_brush_far_away_reaches_a_still_revealer() {
    let mut fog = flat_fog(128, Budget::default());
    fog.add_obstacle(&[&column(10)[..100], &column(14)[..100]].concat(), BRUSH, true).unwrap();
    fog.add_revealer(0, unit(10, 5)).unwrap();
    tick(&mut fog);
    assert!(!fog.is_visible(0, Cell::new(14, 5)));
    fog.add_obstacle(&[11, 12, 13].map(|x| Cell::new(x, 99)), BRUSH, true).unwrap();
    tick(&mut fog);
    assert!(fog.is_visible(0, Cell::new(14, 5)));
}

#[test]
fn the_cap_starves_none_and_does_not_hold_back_a_door() {
    let mut fog = flat_fog(128, Budget { revealers_per_tick: 3, ..Budget::default() });
    let ids: Vec<_> = (0..12).map(|y| fog.add_revealer(0, unit(0, y)).unwrap()).collect();
    for x in 1..30 {
        (0..).zip(&ids).for_each(|(y, &id)| fog.set_revealer(id, unit(x, y)));
        assert_eq!((tick(&mut fog), fog.stats().waiting), (3, 9));
        assert!(x < 4 || ids.iter().all(|&id| x - fog.accepted_pose(id).unwrap().cell.x < 4));
    }
    fog.add_obstacle(&column(32), WALL, true).unwrap();
    assert_eq!(tick(&mut fog), 12);
    assert!(!fog.is_visible(0, Cell::new(33, 5)));
}

#[test]
fn the_interval_and_threshold_hold_a_move_back_until_a_refresh() {
    let mut fog = flat_fog(64, Budget { update_interval: 2, move_threshold: 3, ..Budget::default() });
    let id = fog.add_revealer(0, unit(0, 0)).unwrap();
    let shown = [0, 5, 5, 7, 7, 8, 8, 9, 9].map(|x| {
        fog.set_revealer(id, unit(x, 0));
        tick(&mut fog);
        fog.accepted_pose(id).unwrap().cell.x
    });
    assert_eq!(shown, [0, 0, 5, 5, 5, 5, 8, 8, 8]);
    fog.refresh(&mut Reference).unwrap();
    assert_eq!((fog.accepted_pose(id), fog.current_tick()), (Some(unit(9, 0)), 9));

    let turned = Revealer { cone: Cone::from_degrees(90.0, 60.0), ..unit(9, 0) };
    fog.set_revealer(id, turned);
    assert_eq!((tick(&mut fog), tick(&mut fog), fog.accepted_pose(id)), (0, 1, Some(turned)));
}

#[test]
fn a_cache_that_holds_only_some_masks_changes_nothing() {
    let mut fogs = [1, 64].map(|cache_megabytes| flat_fog(512, Budget { cache_megabytes, ..Budget::default() }));
    let mut rng = fastrand::Rng::with_seed(1);
    // Large windows fill the cache, and a thin cone keeps them quick.
    let beam = |rng: &mut fastrand::Rng| Revealer {
        cone: Cone::from_degrees(rng.f64() * 360.0, 1.0),
        near_squared: 400,
        ..Revealer::round(Cell::new(rng.i32(0..512), rng.i32(0..512)), rng.u32(20..250), 18, 18)
    };
    let mut ids = vec![[RevealerId::default(); 2]; 150];
    for round in 0..8 {
        for ids in ids.iter_mut().step_by(round * 3 + 1) {
            let (revealer, team, is_replaced) = (beam(&mut rng), rng.usize(0..2), round == 0 || rng.bool());
            for (fog, id) in fogs.iter_mut().zip(ids) {
                fog.set_revealer(*id, revealer);
                if is_replaced {
                    fog.remove_revealer(*id);
                    *id = fog.add_revealer(team, revealer).unwrap();
                }
            }
        }
        fogs.iter_mut().for_each(|fog| _ = tick(fog));
        let [small, large] = fogs.each_ref().map(Fog::stats);
        assert!(small.cache_bytes <= 1 << 20 && (1..150).contains(&small.cached) && large.cached == 150);
        assert_eq!(fogs[0].state_hash(), fogs[1].state_hash());
    }
}

#[test]
fn an_ally_that_leaves_as_it_moves_takes_its_sight_along() {
    for cache_megabytes in [0, 1] {
        let mut fog = flat_fog(256, Budget { cache_megabytes, ..Budget::default() });
        let id = fog.add_revealer(1, unit(20, 20)).unwrap();
        fog.share_vision(1, 0, true).unwrap();
        tick(&mut fog);
        assert!(fog.is_visible(0, Cell::new(20, 20)));
        fog.share_vision(1, 0, false).unwrap();
        fog.set_revealer(id, unit(200, 200));
        tick(&mut fog);
        assert_eq!(fog.visible(0).count(), 0);
    }
}

#[test]
fn a_crowd_in_one_cell_leaves_sight_only_with_its_last_member() {
    let mut fog = flat_fog(8, Budget::default());
    let ids: Vec<_> = (0..300).map(|_| fog.add_revealer(0, unit(3, 3)).unwrap()).collect();
    for id in ids {
        tick(&mut fog);
        assert_eq!(fog.visible(0).count(), 64);
        fog.remove_revealer(id);
    }
    tick(&mut fog);
    assert_eq!((fog.visible(0).count(), fog.explored(0).count()), (0, 64));
}

#[test]
fn on_a_coarse_grid_sight_stays_on_its_own_side_of_a_thin_wall() {
    for (fog_scale, wall) in [2, 4, 8].into_iter().flat_map(|scale| (32..40).map(move |wall| (scale, wall))) {
        for side in [-1, 1] {
            let mut fog = flat_fog(64, Budget { fog_scale, ..Budget::default() });
            fog.add_obstacle(&column(wall), WALL, true).unwrap();
            fog.add_revealer(0, Revealer::round(Cell::new(wall + side, 30), 40, 18, 18)).unwrap();
            let hiders = [side, -side].map(|side| fog.add_hider(enemy(wall + side, 30, 18)).unwrap());
            tick(&mut fog);
            assert_eq!([side, -side].map(|side| fog.is_visible(0, Cell::new(wall + 9 * side, 30))), [true, false]);
            assert_eq!(hiders.map(|id| fog.hider_is_seen(id, 0)), [true, false]);
        }
    }
}

#[test]
fn a_corridor_narrower_than_a_fog_cell_gives_no_view_out() {
    let mut fog = flat_fog(64, Budget { fog_scale: 8, ..Budget::default() });
    fog.add_obstacle(&[column(33), column(37)].concat(), WALL, true).unwrap();
    fog.add_revealer(0, Revealer::round(Cell::new(35, 30), 40, 18, 18)).unwrap();
    tick(&mut fog);
    assert!(fog.is_visible(0, Cell::new(35, 30)) && fog.visible(0).count() == 1);
}

#[test]
fn queries_heed_height_and_stealth() {
    let mut fog = flat_fog(64, Budget::default());
    fog.add_obstacle(&column(15), LOW_COVER, true).unwrap();
    let [west, east, _] = [unit(10, 10), unit(20, 10), unit(50, 50)].map(|unit| fog.add_revealer(0, unit).unwrap());
    let spy = fog.add_hider(Hider { stealthy: true, ..enemy(16, 10, 18) }).unwrap();
    fog.set_revealer_detector(west, true);
    tick(&mut fog);

    let behind_cover = Cell::new(16, 10);
    assert!(fog.can_see(west, behind_cover, 18) && !fog.can_see(west, behind_cover, 4));
    assert_eq!(fog.who_sees(behind_cover, None), [west, east]);
    assert_eq!(fog.who_sees(behind_cover, Some(4)), [east]);
    assert!(fog.can_see_hider(west, spy) && !fog.can_see_hider(east, spy));
}

#[test]
fn a_destroyed_building_stays_until_its_place_is_seen_again() {
    let mut fog = flat_fog(64, Budget::default());
    let building = Hider { remembered: true, ..enemy(12, 10, 18) };
    let (id, scout) = (fog.add_hider(building).unwrap(), fog.add_revealer(0, unit(10, 10)).unwrap());
    tick(&mut fog);
    fog.set_revealer(scout, unit(50, 50));
    tick(&mut fog);
    assert_eq!(fog.hider_events(), [HiderEvent { hider: id, team: 0, entered: false }]);
    fog.remove_hider(id);
    tick(&mut fog);
    assert_eq!([0, 1].map(|team| fog.last_seen(id, team)), [Some(building), None]);
    fog.set_revealer(scout, unit(10, 10));
    tick(&mut fog);
    assert_eq!(fog.last_seen(id, 0), None);
}

#[test]
fn saved_explored_comes_back_and_damaged_bytes_are_refused() {
    let mut fog = flat_fog(100, Budget::default());
    fog.add_revealer(0, unit(95, 60)).unwrap();
    tick(&mut fog);
    let saved = fog.save_explored(0).unwrap();

    let mut loaded = flat_fog(100, Budget::default());
    loaded.set_regrow(1, Some(2)).unwrap();
    loaded.restore_explored(1, &saved).unwrap();
    assert_eq!((loaded.explored(1), loaded.visible(1).count()), (fog.explored(0), 0));
    assert_eq!(loaded.take_dirty(1).len(), 2);
    for length in 0..saved.len() {
        assert!(loaded.restore_explored(0, &saved[..length]).is_err());
    }
    assert!(flat_fog(101, Budget::default()).restore_explored(0, &saved).is_err());

    tick(&mut loaded);
    assert_eq!(loaded.explored(1), fog.explored(0));
    tick(&mut loaded);
    assert_eq!(loaded.explored(1).count(), 0);
}

#[test]
fn the_fog_recovers_from_a_lost_batch_and_ignores_a_stale_one() {
    let mut fog = flat_fog(64, Budget::default());
    let start = fog.checkpoint();
    fog.add_revealer(0, unit(10, 10)).unwrap();
    drop(fog.begin_tick());
    assert!(fog.tick(&mut Reference).is_err());
    for masks in [vec![], vec![Mask::default()]] {
        let batch = fog.begin_tick();
        assert!(fog.finish_tick(batch, masks).is_err());
    }
    tick(&mut fog);
    assert!(fog.is_visible(0, Cell::new(10, 10)));

    fog.add_revealer(0, unit(50, 50)).unwrap();
    let (batch, never_complete) = (fog.begin_tick(), fog.checkpoint());
    fog.restore(&start).unwrap();
    let masks = Reference.masks(fog.fog_terrain(), &batch.revealers);
    fog.finish_tick(batch, masks).unwrap();
    assert_eq!(fog.explored(0).count(), 0);
    assert!(fog.restore(&never_complete).is_err());
    assert!(flat_fog(65, Budget::default()).restore(&start).is_err());
}

#[test]
fn bad_input_is_refused_or_ignored() {
    let budget = Budget { fog_scale: 2, move_threshold: u32::MAX, ..Budget::default() };
    let mut fog = flat_fog(9, budget);
    for teams in [0, limits::MAX_TEAMS + 1] {
        assert!(Fog::new(fog.terrain().clone(), teams, budget).is_err());
    }
    for json in [r#"{"fog_scale": 3}"#, r#"{"update_interval": 0}"#] {
        assert!(Fog::new(fog.terrain().clone(), 1, serde_json::from_str(json).unwrap()).is_err());
    }
    let (least, most) = (Cell::new(i32::MIN, i32::MIN), Cell::new(i32::MAX, i32::MAX));
    let everywhere = CellRect::new(least, most);
    assert!(fog.add_revealer(2, unit(0, 0)).is_err() && fog.share_vision(0, 2, true).is_err());
    assert!(fog.add_obstacle(&[], 99, true).is_err() && fog.write_terrain(everywhere, &[], &[]).is_err());
    assert!(fog.write_terrain(CellRect::of_size(1, 1), &[0], &[]).is_err());
    assert!(fog.write_terrain(CellRect::of_size(1, 1), &[0], &[99]).is_err());

    let id = fog.add_revealer(0, Revealer { cell: least, radius_squared: u32::MAX, ..unit(0, 0) }).unwrap();
    fog.add_revealer(0, unit(9, 9)).unwrap();
    fog.add_area(0, &[least, most]).unwrap();
    fog.add_obstacle(&[least, most], WALL, true).unwrap();
    fog.add_hider(Hider { footprint: everywhere, ..enemy(0, 0, 0) }).unwrap();
    tick(&mut fog);
    fog.set_revealer(id, Revealer { cell: most, ..fog.revealer(id).unwrap() });
    tick(&mut fog);
    assert_eq!(
        [0, usize::MAX].map(|team| fog.visible(team).count() + fog.visible_in(team, everywhere).count()),
        [0; 2]
    );
    assert!(!fog.is_visible(0, least) && !fog.can_see(id, most, 0) && fog.who_sees(most, None).is_empty());
}

#[test]
fn the_limit_on_revealers_counts_the_living() {
    let mut fog = flat_fog(1, Budget::default());
    let ids: Vec<_> = (0..limits::MAX_REVEALERS).map(|_| fog.add_revealer(0, unit(0, 0)).unwrap()).collect();
    assert!(fog.add_revealer(0, unit(0, 0)).is_err());
    fog.remove_revealer(ids[0]);
    assert!(fog.add_revealer(0, unit(0, 0)).is_ok());
}
