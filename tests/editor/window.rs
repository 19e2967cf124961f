//! The real app, driven as a user would.

use crate::support::{Window, add_revealer, flat_map, point, rect, run, text_of};
use eframe::egui::{Key, Modifiers};
use fogwright::map::{Map, stock};
use fogwright_runtime::Cell;

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

fn lit_field() -> Map {
    let mut map = flat_map(60, 40);
    add_revealer(&mut map, 0, point(10, 20), 45.0);
    map
}

fn paint_a_wall(window: &mut Window) {
    window.key(NONE, Key::B);
    window.drag(&[(25, 5), (25, 35)]);
}

fn has_wall(map: &Map) -> bool {
    map.obstacles.get(Cell::new(25, 20)) == stock::WALL
}

#[test]
fn the_main_job_from_a_new_map_to_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    assert!(window.app().editor.play.tick() > 0, "the sample's fog moves");
    window.key(CTRL, Key::N);
    window.enter("Size in metres x", "60");
    window.enter("Size in metres z", "40");
    window.click("Create");
    assert!(window.brightness((40, 20)) > 100, "a map without revealers has no fog");

    window.key(NONE, Key::I);
    window.drag(&[(10, 20)]);
    window.enter("Radius", "35");
    window.click("Guard");
    window.drag(&[(57, 3), (57, 12)]);
    window.key(NONE, Key::B);
    assert!(window.brightness((40, 20)) > 100 && window.brightness((57, 15)) > 100 && window.brightness((50, 4)) < 80);
    paint_a_wall(&mut window);
    let thinned = window.brightness((40, 20));
    window.key(Modifiers::SHIFT, Key::O);
    assert!(thinned < 80 && window.brightness((40, 20)) < (thinned - 15).min(60));
    window.key(NONE, Key::R);
    window.drag(&[(8, 30), (14, 30)]);
    window.key(CTRL, Key::Z);
    window.key(CTRL, Key::Z);
    assert!(window.brightness((40, 20)) > 100);
    window.key(CTRL, Key::Y);
    window.click("Fog");
    assert!(window.brightness((40, 20)) > 100 && has_wall(window.map()));

    let path = folder.path().join("地图.fogmap");
    window.key(CTRL, Key::S);
    window.choose(&path.with_extension(""));
    let saved = window.map().clone();
    assert!(!window.app().editor.document.is_modified());
    window.key(CTRL, Key::N);
    window.click("Create");
    window.key(CTRL, Key::O);
    window.choose(&path);
    assert!(*window.map() == saved && text_of(&saved) == std::fs::read_to_string(&path).unwrap());

    window.key(CTRL, Key::E);
    window.click("Export to…");
    window.choose(&folder.path().join("out.fog.json"));
    let [gpu, reference] = ["gpu", "reference"]
        .map(|backend| run(folder.path(), &format!("sight out.fog.json --each --backend {backend}")));
    assert!(gpu == reference && gpu.contains("Soldier,") && gpu.contains("Guard,"), "{gpu}");
}

#[test]
fn the_fog_follows_a_dab_in_the_same_frame_on_both_backends_and_cameras() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    window.key(NONE, Key::B);
    window.enter("Size, in cells", "7");
    for backend in ["Sight: CPU", "Sight: GPU"] {
        window.click("View");
        window.click("Compute sight on");
        window.click(if backend == "Sight: CPU" { "The CPU" } else { "The GPU" });
        window.click("View");
        window.key(NONE, Key::C);
        assert!(window.shows(backend) && window.brightness((40, 20)) > 100);
        window.button((25, 20), true);
        assert!(has_wall(window.map()) && window.brightness((40, 20)) < 110, "{backend}");
        window.button((25, 20), false);
        window.key(CTRL, Key::Z);
    }
}

#[test]
fn every_map_setting_is_one_step_of_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    let first = window.map().clone();
    window.click("Map tab");
    for (label, text) in [("Size in metres x", "80"), ("Cell size", "0,5"), ("Height range to", "50")] {
        window.enter(label, text);
        window.click("Apply");
    }
    window.enter("Origin x", "100");
    window.enter("Level height", "3");
    window.click("Cliff levels");
    window.click("Godot, Bevy");
    let bounds = window.map().settings.bounds;
    assert_eq!((bounds.columns, bounds.rows, bounds.min), (160, 80, [100.0, -20.0, -40.0]));
    assert_eq!(window.app().editor.document.done().len(), 7);
    window.click("History tab");
    window.click("Start");
    assert!(*window.map() == first);
}

#[test]
fn a_change_goes_to_all_selected_objects_and_leaves_their_other_values() {
    let folder = tempfile::tempdir().unwrap();
    let mut map = lit_field();
    add_revealer(&mut map, 1, point(40, 20), 5.0);
    let mut window = Window::on(folder.path(), &map);
    window.key(CTRL, Key::A);
    window.enter("Eye height", "6");
    window.enter("Name", "Lookout");
    window.click("Walls");
    let mut found: Vec<_> = window
        .map()
        .revealers()
        .map(|(object, revealer)| {
            (revealer.radius_squared, revealer.eye, revealer.is_blocked_by(1), object.name.as_str())
        })
        .collect();
    found.sort_unstable();
    assert_eq!(found, [(25, 3000, false, "Lookout"), (2025, 3000, false, "Lookout")]);
}

#[test]
fn looking_at_every_panel_and_playing_dirties_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &fogwright::map::samples::ALL[2].open());
    let labels = [
        "Corridor guard",
        "Vault door",
        "Diamond",
        "Smoke bomb",
        "Map tab",
        "Materials",
        "Teams",
        "Revealer types",
        "Sight layers",
        "Look tab",
        "Light",
        "Snow",
        "Ground surface",
    ];
    labels.into_iter().for_each(|label| window.click(label));
    [Key::G, Key::N, Key::W].into_iter().for_each(|key| window.key(NONE, key));
    window.drag(&[(7, 50)]);
    window.drag(&[(14, 36)]);
    window.drag(&[(20, 36)]);
    window.enter("Play time", "20");
    let editor = &window.app().editor;
    let thief = editor.selected().next().unwrap();
    assert!(editor.play.pose(thief.0, thief.1).position.distance(point(20, 36)) < 1.0);
    assert!(!editor.document.is_modified() && editor.document.done().len() == 0);
}

#[test]
fn a_look_is_chosen_shared_dropped_and_undone() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    let dark = window.brightness((58, 2));
    window.click("Look tab");
    window.click("Mist");
    window.enter("Softness", "2.5");
    assert!(window.brightness((58, 2)) > dark + 60);
    window.click("Share…");
    window.choose(&folder.path().join("mist"));
    window.key(CTRL, Key::Z);
    window.key(CTRL, Key::Z);
    assert_eq!(window.brightness((58, 2)), dark);
    window.drop_file(&folder.path().join("mist.foglook.json"));
    assert_eq!(window.map().catalog.look().fog.softness_cells, 2.5);
    window.key(NONE, Key::F12);
    window.choose(&folder.path().join("shot.png"));
    assert!(
        image::open(folder.path().join("shot.png")).unwrap().into_rgba8() == window.app().canvas_picture().unwrap()
    );
}

#[test]
fn unsaved_work_is_asked_about_and_survives_bad_files_and_failed_saves() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    paint_a_wall(&mut window);
    let [bad, other] = ["bad.fogmap", "other.fogmap"].map(|name| folder.path().join(name));
    std::fs::write(&bad, "{\"format\": \"fogwri").unwrap();
    flat_map(5, 5).save(&other).unwrap();
    window.drop_file(&bad);
    assert!(window.shows("bad.fogmap: it is cut off"));
    window.click("OK");
    window.key(CTRL | Modifiers::SHIFT, Key::S);
    window.choose(&folder.path().join("nowhere/map.fogmap"));
    assert!(window.shows("Cannot write"));
    window.click("OK");
    window.key(CTRL, Key::Q);
    window.click("Cancel");
    assert!(has_wall(window.map()) && window.app().editor.document.is_modified());

    window.drop_file(&other);
    window.click("Save changes");
    assert_eq!(window.map().settings.bounds.columns, 5);
    assert!(has_wall(&fogwright::import::open(&folder.path().join("map.fogmap"), &Default::default()).unwrap().map));
}

#[test]
fn a_file_changed_on_disk_reloads_or_asks() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut theirs) = (folder.path().join("map.fogmap"), lit_field());
    let mut window = Window::on(folder.path(), &theirs);
    theirs.obstacles.fill(rect(50, 1, 3, 3), stock::TREE);
    theirs.save(&path).unwrap();
    window.wait_for("Reloaded the file");
    assert!(*window.map() == theirs && !window.app().editor.document.is_modified());

    paint_a_wall(&mut window);
    theirs.obstacles.fill(rect(50, 9, 3, 3), stock::TREE);
    theirs.save(&path).unwrap();
    window.wait_for("The file changed on disk");
    window.click("Keep mine");
    std::fs::write(&path, "<<<<<<< HEAD\n").unwrap();
    window.wait_for("git conflict markers");
    assert!(has_wall(window.map()) && window.app().editor.document.is_modified());
}

#[test]
fn a_recovery_copy_is_offered_and_goes_once_the_work_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    paint_a_wall(&mut window);
    drop(window);
    let mut window = Window::open(folder.path(), None);
    window.click("Recover");
    assert!(has_wall(window.map()) && window.app().editor.document.is_modified());
    window.key(CTRL, Key::S);
    drop(window);
    assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
    assert!(has_wall(Window::open(folder.path(), Some(&folder.path().join("map.fogmap"))).map()));
}

#[test]
fn the_palette_runs_a_command_and_a_key_can_be_rebound() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    window.key(CTRL | Modifiers::SHIFT, Key::P);
    window.enter("Command", "short key");
    window.click("Key for Eraser");
    window.key(NONE, Key::B);
    window.click("Close");
    window.key(NONE, Key::B);
    assert_eq!(window.app().editor.tool(), fogwright::edit::Tool::Eraser);
}

#[test]
fn a_still_map_asks_for_no_more_frames_and_the_minimap_moves_the_camera() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &lit_field());
    let before = window.position_of((30, 20));
    let minimap = egui_kittest::kittest::Queryable::get_by_label(&window.harness, "Minimap picture").rect();
    window.harness.drag_at(minimap.left_center() + eframe::egui::vec2(20.0, 0.0));
    window.harness.run_steps(2);
    window.harness.drop_at(minimap.left_center() + eframe::egui::vec2(20.0, 0.0));
    window.settle();
    assert!(window.position_of((30, 20)).x > before.x + 100.0);
    window.harness.run();
}

#[test]
fn a_reference_image_shows_at_its_scale_and_opacity() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbImage::new(30, 20).save(folder.path().join("sketch.png")).unwrap();
    let mut window = Window::on(folder.path(), &flat_map(60, 40));
    let plain = window.brightness((45, 10));
    ["Map tab", "Reference image", "Choose a picture…"].into_iter().for_each(|label| window.click(label));
    window.choose(&folder.path().join("sketch.png"));
    crate::support::wait_until("the picture shows", || {
        window.settle();
        window.brightness((45, 10)) < plain - 20
    });
    window.enter("Opacity", "1");
    window.enter("Picture width", "30");
    assert_eq!([(15, 10), (45, 10)].map(|cell| window.brightness(cell)), [0, plain]);
}

#[test]
fn a_hidden_layer_is_neither_drawn_nor_painted_and_a_ghost_shows_sight() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &flat_map(60, 40));
    let [ground, near, behind] = [(25, 20), (15, 20), (35, 20)].map(|cell| window.brightness(cell));
    paint_a_wall(&mut window);
    assert!(window.brightness((25, 20)) > ground + 15);
    window.key(NONE, Key::I);
    window.harness.hover_at(window.position_of((22, 20)));
    window.settle();
    assert!(window.brightness((15, 20)) > near + 10 && window.brightness((35, 20)) == behind);

    window.key(NONE, Key::E);
    window.click("Hide obstacles");
    window.drag(&[(25, 5), (25, 35)]);
    assert!(window.brightness((25, 20)) == ground && has_wall(window.map()) && window.shows("layer is hidden"));
}

#[test]
fn a_long_bake_holds_up_no_save() {
    let (folder, mut map) = (tempfile::tempdir().unwrap(), flat_map(700, 700));
    map.ground.fill(rect(300, 300, 100, 100), 12_000);
    let export = &mut map.catalog_mut().export;
    (export.table_radii, export.path) = (vec![200.0], folder.path().join("out.fog.json").display().to_string());
    let mut window = Window::on(folder.path(), &map);
    paint_a_wall(&mut window);
    window.harness.key_press_modifiers(CTRL | Modifiers::SHIFT, Key::E);
    window.steps(3);
    window.harness.key_press_modifiers(CTRL, Key::S);
    crate::support::wait_until("it is saved", || {
        window.steps(1);
        !window.app().editor.document.is_modified()
    });
    window.steps(2);
    assert!(window.shows("Exporting"));
    window.click("Stop");
    assert!(!folder.path().join("out.fog.json").exists());
}

#[test]
fn unsaved_work_merges_with_a_change_on_disk_unless_they_touch() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut theirs) = (folder.path().join("map.fogmap"), lit_field());
    let mut window = Window::on(folder.path(), &theirs);
    paint_a_wall(&mut window);
    theirs.obstacles.fill(rect(28, 19, 3, 3), stock::TREE);
    theirs.catalog_mut().teams[1].name = "Raiders".to_owned();
    add_revealer(&mut theirs, 1, point(50, 5), 4.0);
    theirs.save(&path).unwrap();
    window.wait_for("The file changed on disk");
    window.press(Key::Enter);
    let map = window.map();
    assert!(has_wall(map) && map.obstacles.get(Cell::new(29, 20)) == stock::TREE);
    assert!(
        map.objects == theirs.objects && map.catalog == theirs.catalog && window.app().editor.document.is_modified()
    );

    theirs.obstacles.fill(rect(25, 20, 1, 1), stock::TREE);
    theirs.save(&path).unwrap();
    window.wait_for("They cannot be merged");
    assert!(!window.shows("Merge both"));
}
