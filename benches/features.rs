//! Every feature of the editor and the command line, at three sizes, with peak memory by GNU time.
//!
//!     cargo bench --bench features -- [HEIGHTMAP] [editor|commands] [small|large|huge]

use eframe::egui::{Key, Modifiers};
use fogwright::map::{Map, Object, Overrides, Role, Settings, centre_of, stock};
use fogwright::progress::Progress;
use fogwright::ui::driver::Window;
use fogwright_runtime::{Cell, CellRect};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Cells a side, and revealers. The last has ten times the cells and the revealers of the one before.
const SIZES: [(&str, u32, usize); 3] = [("small", 256, 100), ("large", 1024, 10_000), ("huge", 3240, 100_000)];
const CTRL: Modifiers = Modifiers::COMMAND;

const COMMANDS: [&str; 11] = [
    "export map.fogmap -o map.fog.json",
    "import map.fog.json -o copy.fogmap",
    "sight map.fogmap -o mask.png",
    "sight map.fogmap --each",
    "render map.fogmap -o picture.png --size 1920x1080",
    "render map.fogmap -o picture.png --fog-only",
    "check map.fogmap",
    "exposure map.fogmap -o exposure.png --radius 16",
    "export map.fogmap -o table.fog.json --table 8",
    "heat map.fogmap -o heat.csv --agents 2000 --seconds 5",
    "bench map.fogmap --budget Default --seconds 1",
];

/// Ground 30 m high with a house and a bush for every 5,000 cells, and revealers of radius 16 on open cells.
fn level(heightmap: Option<&str>, side: u32, revealers: usize) -> Map {
    let (mut map, mut rng) = (Map::new(Settings::new(side, side, 1.0)), fastrand::Rng::with_seed(side.into()));
    let all = map.settings.rect();
    let heights = heightmap.map_or_else(
        || {
            all.cells()
                .map(|cell| (32_000.0 * (1.0 + (cell.x as f32 / 47.0).sin() * (cell.y as f32 / 59.0).sin())) as u16)
                .collect()
        },
        |path| {
            let source = fogwright::import::open(path.as_ref(), &Default::default()).unwrap().map;
            let scale = centre_of(all.max).floor() / centre_of(source.settings.rect().max).floor();
            source.sampled(all, Default::default(), scale, &Progress::default()).unwrap().0
        },
    );
    let (lowest, highest) = (*heights.iter().min().unwrap(), *heights.iter().max().unwrap());
    let ground =
        |&height: &u16| 10_000 + (u32::from(height - lowest) * 15_000 / u32::from(highest - lowest).max(1)) as u16;
    map.ground.write(all, &heights.iter().map(ground).collect::<Vec<_>>());
    let mut anywhere = || Cell::new(rng.i32(0..all.max.x), rng.i32(0..all.max.y));
    for _ in 0..all.area() / 5000 {
        let house = CellRect::of_cell(anywhere());
        map.obstacles.fill(house.expand(7).intersect(all), stock::WALL);
        map.obstacles.fill(house.expand(5).intersect(all), 0);
        map.obstacles.fill(CellRect::of_cell(anywhere()).expand(3).intersect(all), stock::BRUSH);
    }
    // One short, so that the editor has room to place another.
    let revealers = revealers - 1;
    let role = Role::Revealer(Overrides { radius: Some(16.0), ..Overrides::default() });
    let open: Vec<Cell> =
        std::iter::repeat_with(anywhere).filter(|&cell| map.obstacles.get(cell) == 0).take(revealers).collect();
    for (index, cell) in open.into_iter().enumerate() {
        map.add(Object::new(format!("Unit {index}"), centre_of(cell), map.catalog.teams[index % 2].id, role));
    }
    map.catalog_mut().types[0].senses.sight.radius = 16.0;
    map
}

/// Runs a program in a folder, and prints its time and peak memory.
fn measure(name: &str, folder: &Path, program: &Path, arguments: &str, shows_output: bool) {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-q", "-f", "%e %M", "-o", "usage"]).arg(program).args(arguments.split(' ')).current_dir(folder);
    let status = if shows_output { command.status() } else { command.output().map(|output| output.status) }.unwrap();
    assert!(status.success() || arguments.starts_with("check"), "{arguments}");
    let usage = std::fs::read_to_string(folder.join("usage")).unwrap();
    let (seconds, kilobytes) = usage.trim().split_once(' ').unwrap();
    println!("  {name:<56}{seconds:>7} s{:>7} MB", kilobytes.parse::<u64>().unwrap() / 1000);
}

/// For each feature: the time until it is done, and the longest that it held the window.
fn work_the_editor(folder: &Path) {
    let began = Instant::now();
    let mut window = Window::open(folder, Some(&folder.join("map.fogmap")));
    let report = |window: &mut Window, name: &str, began: Instant| {
        let (seconds, held) = (began.elapsed().as_secs_f64(), std::mem::take(&mut window.longest_step));
        println!("  {name:<56}{seconds:7.2} s{:7.0} ms", held.as_secs_f64() * 1000.0);
        // Drawing is waited for here, so that it does not pile up.
        window.app().canvas_picture().unwrap();
    };
    report(&mut window, "Open", began);
    let side = window.map().settings.bounds.columns as i32;
    let (near, middle, far) = ((side / 10, side / 10), (side / 2, side / 2), (side * 9 / 10, side * 8 / 10));
    let mut time = |name: &str, prepare: &[&str], work: &dyn Fn(&mut Window)| {
        window.click_all(prepare);
        window.longest_step = Duration::ZERO;
        let began = Instant::now();
        work(&mut window);
        report(&mut window, name, began);
    };
    let across = |window: &mut Window| window.drag(&[near, middle, far]);
    let short = |window: &mut Window| window.drag(&[middle, (middle.0 + 20, middle.1)]);
    let undo = |window: &mut Window| window.key(CTRL, Key::Z);
    time("Move the pointer", &[], &|window| [near, middle, far].into_iter().for_each(|cell| window.hover(cell)));
    time("Paint 20 cells of wall", &["Obstacle brush"], &short);
    time("Undo it", &[], &undo);
    time("Sculpt", &["Sculpt ground"], &short);
    time("Draw a line across the map", &["Line, rectangle or ellipse", "Line"], &across);
    time("Draw a box around the map", &["Box"], &across);
    time("Fill half of the map", &["Fill", "Water"], &|window| window.drag(&[(side / 4, side / 2)]));
    time("Undo it", &[], &undo);
    time("Hold a ghost revealer", &["Place revealer"], &|window| {
        [near, middle, far].into_iter().for_each(|cell| window.hover(cell))
    });
    time("Duplicate a revealer", &["Unit 0"], &|window| window.key(CTRL, Key::D));
    time("Nudge it with symmetry", &["Symmetry", "180° symmetry"], &|window| {
        window.key(Modifiers::SHIFT, Key::ArrowDown)
    });
    time("Select all", &["Symmetry", "No symmetry", "Select"], &|window| window.key(CTRL, Key::A));
    time("Nudge all", &[], &|window| window.key(Modifiers::SHIFT, Key::ArrowDown));
    time("Change the radius of all", &[], &|window| window.enter("Radius", "15"));
    time("Select none", &[], &|window| window.press(Key::Escape));
    time("Search the objects", &[], &|window| window.enter("Search objects", "unit 7"));
    time("View as a team", &[], &|window| window.press(Key::G));
    time("Game camera and back", &[], &|window| window.click_all(&["Game camera", "Game camera"]));
    time("Scrub to 60 s", &[], &|window| window.enter("Play time", "60"));
    time("Change a value of the look", &["Look tab"], &|window| window.enter("Softness", "2"));
    time("Change a material's height", &["Obstacle brush", "Low cover"], &|window| window.enter("Height", "2"));
    time("Probe a line", &["Measure and probe sight"], &across);
    time("Seen from a box of 30 x 30 cells", &["Seen from page"], &|window| {
        window.drag(&[near, (near.0 + 29, near.1 + 29)]);
        window.wait_for("Save PNG");
    });
    time("Exposure", &[], &|window| {
        window.click("Exposure page");
        window.wait_for("Save PNG");
    });
    time("Halve the fog's resolution", &["Problems page", "Budget tab"], &|window| window.click("1/2"));
    time("Widen the map", &["Full", "Map tab"], &|window| {
        window.enter("Size in metres x", &(side + 20).to_string());
        window.click("Apply");
    });
    time("Save", &[], &|window| window.key(CTRL, Key::S));
    time("Export", &["  Export for a game  ", "Export to…"], &|window| {
        window.choose(&folder.join("window.fog.json"))
    });
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    if has("--window") {
        return work_the_editor(&std::env::current_dir().unwrap());
    }
    let heightmap = arguments.iter().find(|argument| Path::new(argument).is_file());
    for (name, side, revealers) in SIZES.into_iter().filter(|size| has(size.0) || !SIZES.iter().any(|size| has(size.0)))
    {
        let folder = tempfile::tempdir().unwrap();
        level(heightmap.map(String::as_str), side, revealers).save(&folder.path().join("map.fogmap")).unwrap();
        println!("{name}: {side} x {side} cells, {revealers} revealers");
        for command in COMMANDS.into_iter().filter(|_| !has("editor")) {
            measure(command, folder.path(), env!("CARGO_BIN_EXE_fogwright").as_ref(), command, false);
        }
        if !has("commands") {
            measure("All of that in the editor", folder.path(), &std::env::current_exe().unwrap(), "--window", true);
        }
    }
}
