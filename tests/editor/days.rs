//! A first minute and three working days, each through the real window from the first click to the export.

use crate::support::{Window, fail, flat_map, point, program, rect, run};
use eframe::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};
use fogwright::map::checks::Claim;
use fogwright::map::{Id, Object, stock};
use fogwright::play::Figure;
use fogwright_runtime::Cell;
use fogwright_runtime::export::Export;
use std::path::Path;

const CTRL: Modifiers = Modifiers::COMMAND;

fn sees(window: &Window, team: usize, (x, y): (i32, i32)) -> bool {
    window.app().editor.play.fog().is_visible(team, window.map().settings.local_cell(point(x, y)))
}

fn named<'a>(window: &'a Window, name: &str) -> (Id, &'a Object) {
    let found = window.map().objects.iter().find(|(_, object)| object.name == name);
    found.map(|(&id, object)| (id, &**object)).unwrap_or_else(|| panic!("nothing is named {name}"))
}

fn height_at(window: &Window, (x, y): (i32, i32)) -> f64 {
    window.map().settings.world_height(window.map().ground.get(Cell::new(x, y)))
}

fn export_to(window: &mut Window, path: &Path) -> Export {
    window.click("Export to…");
    window.choose(path);
    read_export(path)
}

fn read_export(path: &Path) -> Export {
    Export::from_json(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn new_map(window: &mut Window, template: &[&str], [x, z]: [&str; 2]) {
    window.key(CTRL, Key::N);
    window.click_all(template);
    window.enter("Size in metres x", x);
    window.enter("Size in metres z", z);
    window.click("Create");
}

#[test]
fn the_first_steps_lead_to_a_wall_a_revealer_and_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path(), None);
    let revealers = window.map().revealers().count();
    window.click("Paint a wall: drag on the map");
    window.drag(&[(90, 40), (90, 55)]);
    window.click("Place a unit that sees: click");
    window.drag(&[(100, 48)]);
    window.click("Export it for your game");
    assert!(window.shows("First steps"));
    let export = export_to(&mut window, &folder.path().join("first.fog.json"));
    assert!(export.revealers.len() == revealers + 1 && window.map().obstacles.get(Cell::new(90, 48)) == stock::WALL);
    assert!(!window.shows("First steps"));
}

#[test]
fn an_rts_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    image::RgbImage::from_fn(64, 64, |x, y| [if x == y { 0 } else { 250 }, 240, 4 * x as u8].into())
        .save(path("sketch.png"))
        .unwrap();
    let swell = |x: u32, y: u32| [(x.abs_diff(50) * y.abs_diff(50) * 26) as u16].into();
    image::ImageBuffer::<image::Luma<u16>, _>::from_fn(101, 101, swell).save(path("swell.png")).unwrap();
    let mut window = Window::on(folder.path(), &flat_map(8, 8));
    new_map(&mut window, &["Unity"], ["200", "200"]);
    window.drop_file(&path("sketch.png"));
    window.click("Trace over it");
    window.key(CTRL, Key::I);
    window.choose(&path("swell.png"));
    window.enter("Heights to", "1");
    window.click("Import");
    assert!(window.map().catalog.reference.is_some() && window.map().objects.is_empty());
    assert!(height_at(&window, (0, 0)) > 0.9 && height_at(&window, (100, 100)) < 0.1);
    window.click("Hide the reference image");

    window.click_all(&["Symmetry", "180° symmetry", "Line, rectangle or ellipse", "Height", "Filled"]);
    window.drag(&[(0, 120), (80, 199)]);
    window.enter("Height", "8");
    window.drag(&[(0, 165), (35, 199)]);
    window.click("3");
    window.drag(&[(0, 185), (12, 199)]);
    assert_eq!([(50, 150), (30, 170), (5, 190), (194, 9)].map(|cell| height_at(&window, cell)), [4.0, 8.0, 12.0, 12.0]);
    window.press(Key::S);
    window.enter("Width", "7");
    window.drag(&[(78, 140), (92, 140)]);
    assert_eq!((130..150).filter(|&y| height_at(&window, (84, y)) > 1.5).count(), 7);

    window.press(Key::I);
    window.drag(&[(84, 155)]);
    assert!(sees(&window, 0, (90, 150)) && !sees(&window, 0, (72, 152)));
    window.press(Key::V);
    window.drag(&[(84, 155), (90, 140), (78, 140)]);
    assert!(sees(&window, 0, (72, 152)) && sees(&window, 1, (127, 47)));

    window.click_all(&["Obstacle brush", "Trees"]);
    window.enter("Size, in cells", "10");
    window.drag(&[(20, 70), (45, 85)]);
    window.click_all(&["Place revealer", "Tower"]);
    window.drag(&[(45, 175)]);
    window.click("Flyer");
    window.drag(&[(32, 64)]);
    assert!(sees(&window, 0, (30, 76)), "a flyer sees into the forest");
    window.click_all(&["Place door or rock", "Rocks"]);
    window.drag(&[(68, 140)]);
    assert!(!sees(&window, 0, (63, 140)));
    window.press(Key::W);
    window.drag(&[(68, 140)]);
    assert!(sees(&window, 0, (63, 140)) && window.map().objects.contains_key(&named(&window, "Rock 2").0));
    window.key(CTRL, Key::P);

    window.press(Key::M);
    window.drag(&[(92, 170), (79, 170)]);
    assert!(window.shows("13 m (13.0 cells)") && window.shows("Height profile") && !window.shows("hidden behind"));
    window.press(Key::T);
    window.draw_through(&[(78, 140), (100, 140), (110, 100)]);
    window.enter("Play time", "20");
    window.click_all(&["Analyse tab", "Fairness page"]);
    window.wait_for("Sees over a cycle");
    let fog = window.app().editor.play.fog();
    let [blue, red] = [0, 1].map(|team| fog.explored(team).count());
    assert!(blue > fog.visible(0).count() && blue.abs_diff(red) * 100 < blue, "{blue} and {red}");
    assert!(window.shows(&format!("Explored so far: Blue {:.1}%", blue as f64 / 400.0)));
    window.click("Close the analysis");

    window.click_all(&["Game camera", "Look tab"]);
    let dark = window.brightness((150, 150));
    window.enter("Fog opacity", "0.5");
    assert!(window.brightness((150, 150)) > dark + 20);
    window.click_all(&["Game camera", "Restart", "Budget tab"]);
    window.enter("Milliseconds a tick", "0.5");
    window.enter("Agents", "2000");
    assert_eq!(window.app().editor.play.fog().stats().revealers, 2006);
    window.click("Fit to budget");
    assert!(window.shows("settings that were tried"));
    // Which of them fit depends on the machine.
    window.click("Cancel");
    window.enter("Revealers a tick", "30");
    window.click("Map tab");

    window.key(CTRL, Key::E);
    window.click("Export on save");
    assert_eq!(export_to(&mut window, &path("rts.fog.json")).presets.chosen_budget().revealers_per_tick, 30);
    window.key(CTRL, Key::S);
    window.choose(&path("rts.fogmap"));
    let before = std::fs::read_to_string(path("rts.fogmap")).unwrap();
    window.enter("Size in metres x", "220");
    window.click("Apply");
    window.key(CTRL, Key::S);
    let after = std::fs::read_to_string(path("rts.fogmap")).unwrap();
    let gone: Vec<_> = before.lines().filter(|line| !after.contains(line)).collect();
    assert!(gone.len() == 3 && after.len() < before.len() + 600, "{gone:?}");
    assert_eq!(read_export(&path("rts.fog.json")).bounds.grid.columns, 220);
}

#[test]
fn a_moba_map() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut theirs) = (|name| folder.path().join(name), flat_map(96, 64));
    image::RgbImage::from_fn(96, 64, |x, y| [x as u8, y as u8, 90].into()).save(path("screenshot.png")).unwrap();
    let mut window = Window::on(folder.path(), &theirs);
    theirs.obstacles.fill(rect(60, 44, 12, 10), stock::WALL);
    theirs.save(&path("map.fogmap")).unwrap();
    window.wait_for("Reloaded the file");
    assert!(*window.map() == theirs);

    window.drop_file(&path("screenshot.png"));
    window.click_all(&["Trace over it", "Polygon or path", "Filled"]);
    window.draw_through(&[(20, 16), (76, 16), (76, 23), (20, 23)]);
    window.click_all(&["Obstacle brush", "Brush"]);
    window.enter("Size, in cells", "1");
    window.drag(&[(44, 41), (52, 41)]);
    assert_eq!(
        [(40, 20), (48, 41)].map(|(x, y)| window.map().obstacles.get(Cell::new(x, y))),
        [stock::WALL, stock::BRUSH]
    );

    window.press(Key::I);
    for (name, radius, cell) in [("Champion", "18", (8, 8)), ("Minion", "9", (20, 32))] {
        window.drag(&[cell]);
        window.enter("Name", name);
        window.enter("Radius", radius);
        window.click("As a type");
    }
    window.key(CTRL, Key::D);
    window.key(CTRL, Key::D);
    window.enter("Radius", "7");
    window.click("With its type");
    let radius = |name| window.map().senses_of(named(&window, name).1).unwrap().sight.radius;
    assert_eq!(["Champion", "Minion", "Minion 2", "Minion 3"].map(radius), [18.0, 7.0, 7.0, 7.0]);

    window.press(Key::Escape);
    window.press(Key::Escape);
    window.click_all(&["Place revealer", "Ward", "Red"]);
    let behind_wall = window.brightness((48, 13));
    let in_lane = window.brightness((48, 30));
    window.hover((48, 25));
    assert!(window.brightness((48, 30)) > in_lane + 10 && window.brightness((48, 13)) == behind_wall);
    window.click_all(&["Analyse tab", "Best spots page"]);
    window.enter("How many", "1");
    window.drag(&[(42, 3), (54, 13)]);
    window.wait_for("100.0%");
    window.wait_for("Place it");
    window.click_all(&["Place it", "Close the analysis"]);
    assert!(sees(&window, 1, (48, 8)) && named(&window, "Ward").1.team == window.map().catalog.teams[1].id);

    window.press(Key::J);
    window.click("Buildings");
    window.drag(&[(30, 5)]);
    window.press(Key::T);
    window.draw_through(&[(8, 8), (88, 8)]);
    let shown = |window: &Window, team| window.app().editor.play.units(Some(team));
    assert!(shown(&window, 0).iter().all(|unit| unit.figure != Figure::Building));
    window.enter("Play time", "12");
    window.press(Key::G);
    assert!(shown(&window, 0).iter().any(|unit| unit.figure == Figure::Building && !unit.remembered));
    assert!(shown(&window, 1).iter().any(|unit| unit.id == named(&window, "Champion").0));
    window.enter("Play time", "25");
    assert!(shown(&window, 0).iter().any(|unit| unit.figure == Figure::Building && unit.remembered));
    let as_blue = window.brightness((88, 10));
    window.press(Key::G);
    assert!(window.brightness((88, 10)) + 40 < as_blue && shown(&window, 1).len() == 2);

    window.click_all(&["Analyse tab", "Route page"]);
    window.wait_for("By Ward");
    window.click_all(&["Budget tab", "Add a budget like this one", "1/4"]);
    window.enter("Budget name", "Phone");
    window.wait_for("At this resolution");
    window.click("At this resolution, brush or a gap changes in 1 place. Show where.");
    assert!(window.shows("a patch of Brush"));

    window.key(CTRL, Key::E);
    let export = export_to(&mut window, &path("moba.fog.json"));
    assert!(!export.samples.is_empty() && export.presets.chosen_budget().fog_scale == 4);
    let [cpu, reference] = ["cpu", "reference"]
        .map(|backend| run(folder.path(), &format!("sight moba.fog.json --each --backend {backend}")));
    assert!(cpu == reference && cpu.lines().count() == 6);
}

#[test]
fn a_stealth_level() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::on(folder.path(), &flat_map(8, 8));
    new_map(&mut window, &["Stealth", "Empty ground"], ["40", "30"]);
    assert!(window.map().settings.bounds.columns == 80 && window.map().catalog.checks.pinned.is_empty());
    let before = window.position_of((40, 30));
    window.hover((40, 30));
    let (unit, source, phase) = (MouseWheelUnit::Point, MouseWheelSource::Unknown, TouchPhase::Move);
    window.harness.event(Event::MouseWheel { unit, delta: vec2(12.0, 0.0), source, phase, modifiers: Modifiers::NONE });
    window.settle();
    assert!(window.position_of((40, 30)).distance(before + vec2(12.0, 0.0)) < 0.5, "two fingers pan");

    window.press(Key::U);
    window.drag(&[(10, 5), (70, 42)]);
    window.press(Key::P);
    window.draw_through(&[(30, 5), (30, 12), (36, 18), (44, 18), (50, 12), (50, 5)]);
    window.click_all(&["Line, rectangle or ellipse", "Line", "Window"]);
    window.drag(&[(58, 42), (64, 42)]);
    window.click("Low cover");
    window.drag(&[(22, 27), (22, 33)]);

    window.press(Key::D);
    window.drag(&[(37, 18), (43, 18)]);

    window.click_all(&["Place revealer", "Guard"]);
    window.drag(&[(14, 30), (24, 30)]);
    assert!(sees(&window, 0, (24, 30)) && !sees(&window, 0, (14, 10)));
    window.press(Key::N);
    assert!(sees(&window, 0, (20, 30)) && !sees(&window, 0, (24, 30)));
    window.press(Key::N);
    window.click("Camera");
    window.drag(&[(40, 38), (40, 30)]);
    window.drag(&[(40, 6), (40, 10)]);
    let camera = window.map().senses_of(named(&window, "Camera").1).unwrap().sight;
    assert!((camera.radius, camera.cone_degrees) == (14.0, 45.0) && !sees(&window, 0, (40, 14)));
    window.drag(&[(51, 12), (60, 18)]);
    assert_eq!(window.map().senses_of(named(&window, "Camera").1).unwrap().sight.cone_degrees, 90.0);
    window.press(Key::W);
    window.key(CTRL, Key::P);
    window.drag(&[(40, 18)]);
    assert!(sees(&window, 0, (40, 14)));
    window.click("Restart");
    window.press(Key::Escape);
    window.press(Key::Escape);
    window.click_all(&["Place revealer", "Thief"]);
    window.drag(&[(4, 30)]);

    window.press(Key::T);
    window.draw_through(&[(14, 30), (14, 12)]);
    window.enter("Point 2 wait", "4");
    window.enter("Point 2 sweep", "120");
    let mut watches_corner = |seconds| {
        window.enter("Play time", seconds);
        sees(&window, 0, (14, 8))
    };
    assert_eq!(["2", "9", "12"].map(&mut watches_corner), [true, false, true]);
    window.click_all(&["Analyse tab", "Patrols page"]);
    window.wait_for("Blind spot");

    window.press(Key::F8);
    window.click("Pin a check");
    window.drag(&[(33, 7), (47, 12)]);
    window.drag(&[(0, 46), (79, 59)]);
    window.enter("Name", "The vault is never seen from the street");
    window.wait_for("Holds: no line of sight within 50 m");
    assert!(matches!(window.map().catalog.checks.pinned[0].claim, Claim::NeverSeenFrom(_)));
    window.key(CTRL, Key::S);
    window.choose(&folder.path().join("vault.fogmap"));
    run(folder.path(), "check vault.fogmap");

    window.press(Key::E);
    window.drag(&[(49, 13), (46, 16)]);
    window.wait_for("1 failed check");
    let unsaved = window.map().clone();
    // A crash writes nothing on the way out, so only what is on disk by now counts.
    let (recovery, after_crash) = (folder.path().join("recovery"), tempfile::tempdir().unwrap());
    let holds_it =
        |path: &Path| fogwright::import::open(path, &Default::default()).is_ok_and(|copy| copy.map == unsaved);
    let files = || std::fs::read_dir(&recovery).unwrap().map(|entry| entry.unwrap().path());
    crate::support::wait_until("the copy is written", || {
        files().any(|path| path.extension().is_some_and(|ending| ending == "fogmap") && holds_it(&path))
    });
    std::fs::create_dir(after_crash.path().join("recovery")).unwrap();
    for file in files() {
        std::fs::copy(&file, after_crash.path().join("recovery").join(file.file_name().unwrap())).unwrap();
    }
    drop(window);
    let mut window = Window::open(after_crash.path(), None);
    window.click("Recover");
    assert!(*window.map() == unsaved);
    window.key(CTRL, Key::S);
    let mut check = program(folder.path(), "check vault.fogmap");
    assert!(String::from_utf8(check.output().unwrap().stdout).unwrap().contains("never seen from the street"));
    fail(check, 1);
    assert!(fail(program(folder.path(), "check vault.fogmap --pinned"), 1).contains("0 problems and 1 failed check"));
}
