//! Budgets: their price, the sweep, the build server's check and the panel. No test depends on how long a tick takes.

use crate::support::{Window, add_object, add_revealer, fail, flat_map, point, program, rect, run};
use fogwright::analysis::budget::{Backends, Pricing, Report, Spread, Trial, Truth, sweep};
use fogwright::map::{Map, Role, stock};
use fogwright::play::Play;
use fogwright::progress::Progress;
use fogwright_runtime::export::{BackendName, Driver, Export, Level, NamedBudget, Shape, Softening};
use fogwright_runtime::table::TableBackend;
use fogwright_runtime::{Budget, Cpu};

/// Its sides are no multiple of any fog scale.
fn busy_map() -> Map {
    let mut map = flat_map(133, 45);
    [rect(30, 5, 2, 25), rect(60, 20, 40, 1)].into_iter().for_each(|wall| map.obstacles.fill(wall, stock::WALL));
    add_revealer(&mut map, 0, point(130, 43), 9.0);
    map.catalog_mut().set_load(8);
    map.catalog_mut().crowd.speed = 8.0;
    map
}

fn tried(map: &Map, budget: NamedBudget) -> Report {
    let (mut map, mut backends, progress) = (map.clone(), Backends::default(), Progress::default());
    *map.catalog_mut().budget_mut() = budget.clone();
    backends.prepare(&map, &progress).unwrap();
    Trial::new(&map, 120, &progress).unwrap().run(&budget, &backends, 1, &progress).unwrap()
}

#[test]
fn percentiles_are_by_nearest_rank() {
    assert_eq!(Spread::of((1..=200).rev().map(f64::from)), Spread { median: 100.0, p99: 198.0 });
    assert_eq!(Spread::of([7.0].into_iter()), Spread { median: 7.0, p99: 7.0 });
}

#[test]
fn the_wrong_cells_are_those_where_the_two_fogs_answer_differently() {
    for fog_scale in [1, 2, 4, 8] {
        let mut map = busy_map();
        let exact = Play::at(&map, 3.0).unwrap();
        map.catalog_mut().budget_mut().budget = Budget { fog_scale, update_interval: 20, ..Budget::default() };
        let (shown, cells) = (Play::at(&map, 3.0).unwrap(), map.settings.rect());
        let mut pricing = Pricing::with_places(cells);
        pricing.compare(shown.fog(), &Truth::of(exact.fog()));
        let differs = |team, cell| u16::from(shown.fog().is_visible(team, cell) != exact.fog().is_visible(team, cell));
        let expected: Vec<u16> = cells.cells().map(|cell| differs(0, cell) + differs(1, cell)).collect();
        let share = f64::from(expected.iter().sum::<u16>()) / (2 * cells.area()) as f64;
        assert!(
            share > 0.0 && pricing.times_wrong() == expected && pricing.price().wrong_share == share,
            "{fog_scale}"
        );
    }
}

#[test]
fn each_lever_has_its_price_and_those_that_only_change_the_means_have_none() {
    let (map, exact) = (busy_map(), Budget::default());
    let with = |budget| tried(&map, NamedBudget { budget, ..NamedBudget::default() });
    let (plain, uncached) = (with(exact), with(Budget { cache_megabytes: 0, ..exact }));
    let threaded = tried(&map, NamedBudget { threads: 3, ..NamedBudget::default() });
    let looked_up = tried(&map, NamedBudget { backend: BackendName::Table, ..NamedBudget::default() });
    assert!([&plain, &uncached, &threaded, &looked_up].iter().all(|report| report.price == Default::default()));
    assert_eq!((plain.bill.revealers, plain.bill.cached, uncached.bill.cached), (9.0, 9.0, 0.0));
    assert!(looked_up.bill.megabytes > plain.bill.megabytes + 0.1);
    assert!(uncached.bill.recomputed > plain.bill.recomputed && plain.bill.tick.p99 > 0.0);

    let (slow, coarse) = (with(Budget { update_interval: 10, ..exact }), with(Budget { fog_scale: 4, ..exact }));
    assert_eq!((slow.price.worst_delay_seconds, coarse.price.worst_delay_seconds), (0.3, 0.0));
    let (lazy, capped) = (with(Budget { move_threshold: 4, ..exact }), with(Budget { revealers_per_tick: 1, ..exact }));
    assert!(
        lazy.price.worst_delay_seconds > 0.3 && capped.price.worst_delay_seconds > 0.0 && capped.bill.recomputed <= 1.0
    );
    for report in [slow, coarse, lazy, capped] {
        assert!(report.price.wrong_share > 0.0 && report.bill.recomputed < plain.bill.recomputed, "{report:?}");
    }
}

#[test]
fn a_budget_on_the_table_gets_its_table_and_gives_the_cpu_s_fog_as_the_terrain_changes() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), busy_map());
    map.obstacles.fill(rect(40, 30, 60, 6), stock::BRUSH);
    let shape = Shape { round: false, size: [2.0, 5.0] };
    add_object(&mut map, 0, point(31, 32), Role::Door { shape, material: stock::DOOR, closed: true });
    map.catalog_mut().budget_mut().backend = BackendName::Table;
    map.save(&folder.path().join("map.fogmap")).unwrap();
    run(folder.path(), "export map.fogmap -o map.fog.json");
    let mut export = Export::from_json(&std::fs::read_to_string(folder.path().join("map.fog.json")).unwrap()).unwrap();
    let (mut table, budget) = (TableBackend::new(export.clone()).unwrap(), export.presets.chosen_named_budget());
    let (mut driver, mut cpu) = (Driver::new(&mut export, &budget).unwrap(), Cpu::default());
    let mut levels = [(); 3].map(|()| Level::new(&export).unwrap());
    let (senses, mut rng) = (map.catalog.types[0].senses, fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let revealer = map.revealer_at(&senses, point(rng.i32(0..133), rng.i32(0..45)), 0.0);
        let (is_closed, column, material) = (rng.bool(), rng.i32(40..100), [stock::WALL, stock::SMOKE][rng.usize(..2)]);
        let (cut, lifetime): (Vec<_>, _) = (rect(column, 30, 1, 6).cells().collect(), rng.u32(..12).saturating_sub(8));
        for Level { fog, doors, .. } in &mut levels {
            let added = (fog.add_revealer(1, revealer).unwrap(), fog.add_obstacle(&cut, material, true).unwrap());
            fog.set_revealer_lifetime(added.0, Some(2));
            fog.set_obstacle_lifetime(added.1, Some(lifetime));
            fog.set_obstacle_present(doors[0], is_closed);
        }
        let [first, second, third] = &mut levels;
        first.fog.tick(&mut cpu).and(second.fog.tick(&mut table)).and(driver.tick(&mut third.fog)).unwrap();
        assert!(levels.iter().all(|level| level.fog.visible(1) == levels[0].fog.visible(1)));
    }
    assert!(table.lookups() > 100, "{}", table.lookups());
}

#[test]
fn the_sweep_offers_the_least_error_that_fits() {
    let mut map = busy_map();
    let offers = |map: &Map| {
        sweep(map, &Backends::default(), &Progress::default())
            .unwrap()
            .offers()
            .into_iter()
            .cloned()
            .collect::<Vec<_>>()
    };
    map.catalog_mut().budget_mut().milliseconds = 1e4;
    let roomy = offers(&map).remove(0);
    assert_eq!(roomy.budget.budget, Budget::default());
    let limit = roomy.bill.megabytes - roomy.bill.cache_megabytes / 2.0;
    map.catalog_mut().budget_mut().megabytes = limit;
    let tight = offers(&map);
    assert!(tight[0].budget.budget != Budget::default() && tight.iter().all(|offer| offer.bill.megabytes <= limit));
    map.catalog_mut().budget_mut().megabytes = 1e-6;
    assert_eq!(offers(&map), []);
}

#[test]
fn bench_exits_with_1_over_budget_and_the_export_carries_the_budgets() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), busy_map());
    let named = |name: &str, milliseconds, megabytes| NamedBudget {
        name: name.to_owned(),
        milliseconds,
        megabytes,
        ..NamedBudget::default()
    };
    let on_gpu =
        NamedBudget { backend: BackendName::Gpu, threads: 2, softening: Softening::Low, ..named("Roomy", 1e4, 1e3) };
    map.catalog_mut().presets.budgets = vec![on_gpu.clone(), named("Hasty", 1e-9, 0.0), named("Tiny", 0.0, 0.001)];
    map.save(&folder.path().join("map.fogmap")).unwrap();
    let summary: serde_json::Value =
        run(folder.path(), "bench map.fogmap --budget roomy --agents 20 --seconds 1 --json").parse().unwrap();
    assert_eq!(
        [&summary["fits"], &summary["revealers"], &summary["wrong_share"]],
        [&true.into(), &21.0.into(), &serde_json::json!(0.0)]
    );
    let refusal =
        |arguments: &str, status| fail(program(folder.path(), &format!("bench {arguments} --seconds 1")), status);
    assert!(refusal("map.fogmap --budget Hasty", 1).contains("ms is over"));
    assert!(refusal("map.fogmap --budget Huge", 1).contains("\"Roomy\", \"Hasty\", \"Tiny\""));
    refusal("map.fogmap", 2);

    run(folder.path(), "export map.fogmap -o map.fog.json");
    let export = Export::from_json(&std::fs::read_to_string(folder.path().join("map.fog.json")).unwrap()).unwrap();
    assert_eq!(export.presets.budgets[0], NamedBudget { backend: BackendName::Cpu, ..on_gpu });
    assert_eq!(export.presets.budgets[0].thread_pool().unwrap().current_num_threads(), 2);
    assert!(refusal("map.fog.json --budget Tiny", 1).contains("MB is over the 0.001 MB allowed"));
}

#[test]
fn the_panel_measures_shows_where_the_fog_is_wrong_and_fits_it() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(64, 48));
    add_revealer(&mut map, 0, point(30, 24), 15.0);
    map.catalog_mut().look_mut().noise.strength = 0.0;
    let mut window = Window::on(folder.path(), &map);
    window.click("Budget tab");
    window.wait_for("0.000% of cells wrong");
    let picture = |window: &Window| window.app().canvas_picture().unwrap();
    let exact = picture(&window);
    window.click("Off");
    assert!(picture(&window) != exact);
    window.click("1/8");
    window.enter("Milliseconds a tick", "9000");
    window.wait_for("Within budget");
    assert!(!window.shows("0.000% of cells wrong") && window.app().editor.play.fog().budget().fog_scale == 8);

    window.click("Show where");
    crate::support::wait_until("wrong cells are tinted", || {
        window.harness.step();
        picture(&window).pixels().any(|pixel| pixel[0] > 220 && pixel[1] < 100 && pixel[2] > 170)
    });
    window.click("Fit to budget");
    window.click("Use these settings");
    assert_eq!(
        (window.map().catalog.budget().budget, window.map().catalog.budget().milliseconds),
        (Budget::default(), 9000.0)
    );
}
