//! The Analyse tab in the real app, and the worker behind it.

use super::{PERSON, send_on_patrol, walled_map};
use crate::support::{Window, add_object, add_revealer, flat_map, point, rect, wait_until};
use eframe::egui::{Key, Modifiers};
use fogwright::analysis::worker::Worker;
use fogwright::map::checks::Place;
use fogwright::map::{Map, Role, stock};
use std::sync::mpsc;

const NONE: Modifiers = Modifiers::NONE;

#[test]
fn a_probed_line_is_pinned_and_then_guards_the_map() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), walled_map());
    let guard = add_revealer(&mut map, 0, point(10, 10), 30.0);
    add_revealer(&mut map, 1, point(35, 2), 3.0);
    let mut window = Window::on(folder.path(), &map);
    window.key(NONE, Key::M);
    window.drag(&[(10, 10), (15, 10)]);
    assert!(window.shows("5 m (5.0 cells)") && !window.shows("hidden behind"));
    window.drag(&[(15, 10), (30, 10)]);
    assert!(window.shows("hidden behind Wall at cell 20, 10") && window.shows("no height will do"));
    assert!(!window.app().editor.document.is_modified());

    window.click("Pin: never seen");
    assert_eq!(window.map().catalog.checks.pinned[0].claim.watcher(), Some(Place::Object(guard)));
    window.click("Pick target");
    window.drag(&[(28, 8), (31, 12)]);
    assert_eq!(window.map().catalog.checks.pinned[0].target, Place::area(rect(28, 8, 4, 5)));
    window.wait_for("Holds: no line of sight");
    window.key(NONE, Key::E);
    window.drag(&[(20, 8), (20, 12)]);
    window.wait_for("1 failed check");
    window.click("1 failed check");
    assert!(window.shows("Fails: from cell 10, 10, cell 28, 10 is seen"));
    window.key(Modifiers::COMMAND, Key::Z);
    window.wait_for("No problems");
}

#[test]
fn a_click_on_a_problem_goes_there() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(300, 200));
    map.obstacles.fill(rect(250, 0, 1, 30), stock::WALL);
    map.obstacles.fill(rect(250, 20, 1, 1), 0);
    let mut window = Window::on(folder.path(), &map);
    window.wait_for("1 problem");
    let middle = window.position_of((150, 100));
    window.key(NONE, Key::F8);
    window.click("Sight passes through a one-cell hole in Wall at cell 250, 20");
    assert!(window.position_of((250, 20)).distance(middle) < 4.0);
    window.click("Ignore");
    window.click("Ignore this one");
    window.wait_for("No problems");
}

#[test]
fn exposure_is_drawn_marked_stale_during_an_edit_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &flat_map(60, 40));
    let plain = window.brightness((30, 20));
    window.click("Analyse tab");
    window.click("Exposure page");
    window.enter("Range", "5");
    window.wait_for("81 cells");
    assert!(window.brightness((30, 20)) > plain.max(window.brightness((0, 0))) + 30);
    window.harness.hover_at(window.position_of((0, 0)));
    window.wait_for("Here: 26 cells");
    window.click("Save PNG…");
    window.choose(&folder.path().join("out.png"));
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().into_luma16().get_pixel(30, 20).0, [81]);

    window.key(NONE, Key::B);
    window.button((30, 20), true);
    window.harness.run_steps(3);
    assert!(window.shows("Out of date"));
    window.button((30, 20), false);
    window.wait_for("Point at a cell to read it");
    assert!(!window.shows("Out of date"));
    window.click("Close the analysis");
    assert!(window.brightness((10, 10)).abs_diff(plain) < 20);
}

#[test]
fn best_spots_are_placed_in_one_step_and_every_page_answers() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), walled_map());
    let thief = add_object(&mut map, 1, point(2, 10), Role::Hider(PERSON));
    send_on_patrol(&mut map, thief, [4.0, 0.0]);
    let mut window = Window::on(folder.path(), &map);
    window.click("Analyse tab");
    window.click("Best spots page");
    window.drag(&[(15, 5), (25, 12)]);
    window.wait_for("100.0%");
    window.wait_for("Place them");
    window.click("Place them");
    assert_eq!((window.map().revealers().count(), window.app().editor.document.done().len()), (2, 1));

    window.click("Seen from page");
    window.drag(&[(30, 10)]);
    window.wait_for("Each sees the other");
    for (page, figure) in [
        ("Patrols", "Never watched"),
        ("Route", "8.0 s of 8.0 s"),
        ("Fairness", "Sees alone"),
        ("Rules", "Only under levels"),
    ] {
        window.click(&format!("{page} page"));
        window.wait_for(figure);
    }
}

#[test]
fn a_long_analysis_delays_no_save_and_can_be_stopped() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(700, 700));
    map.catalog_mut().types[0].senses.sight.radius = 600.0;
    map.ground.fill(rect(300, 300, 100, 100), 12_000);
    let mut window = Window::on(folder.path(), &map);
    window.click("Analyse tab");
    window.click("Exposure page");
    window.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.choose(&folder.path().join("copy.fogmap"));
    assert!(folder.path().join("copy.fogmap").exists());
    window.click("Stop the analysis");
    assert!(window.shows("Stopped") && !window.shows("Save PNG"));
}

#[test]
fn a_worker_cancels_what_an_edit_outdates_and_never_calls_it_current() {
    let (old, new, mut worker) = (flat_map(4, 4), flat_map(5, 4), Worker::<(), u32>::default());
    let (ended, has_ended) = mpsc::channel();
    worker.ask(&(), &old, move |(), map: &Map, progress, hand_in| {
        hand_in(map.settings.bounds.columns);
        wait_until("it is cancelled", || progress.is_cancelled());
        ended.send(()).unwrap();
        progress.report(1.0).map(|()| 0)
    });
    wait_until("a partial answer comes", || worker.poll(Some((&(), &old))));
    assert!(worker.is_current(&(), &old) && !worker.is_finished(&(), &old) && !worker.is_current(&(), &new));
    wait_until("the new map is answered", || {
        worker.poll(Some((&(), &new)));
        worker.ask(&(), &new, |(), map, _, _| Ok(map.settings.bounds.columns));
        worker.is_finished(&(), &new)
    });
    assert!(has_ended.try_recv().is_ok() && matches!(worker.latest().unwrap().answer, Ok(5)));

    worker.ask(&(), &old, |(), _, _, _| panic!("a fault"));
    wait_until("the fault is told", || worker.poll(Some((&(), &old))));
    assert!(worker.latest().unwrap().answer.is_err());
}
