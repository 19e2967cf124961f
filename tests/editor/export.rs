//! The whole export: its loader, tables, parts and schemas, from the library, the command line and the window.

use crate::support::{Window, add_object, add_revealer, fail, flat_map, point, program, rect, run};
use eframe::egui::{Key, Modifiers};
use fogwright::export::{self, Exporter, Freshness, Prepared};
use fogwright::map::{self, Map, Role, samples, stock};
use fogwright::play::Play;
use fogwright::progress::Progress;
use fogwright_runtime::export::{Export, Level, Shape};
use fogwright_runtime::table::Lookup;
use fogwright_runtime::{Cell, Cpu, Sight, reference};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

fn read(path: &Path) -> Export {
    Export::from_json(&fs::read_to_string(path).unwrap()).unwrap()
}

fn exported(map: &Map) -> Export {
    let folder = tempfile::tempdir().unwrap();
    export::write(map, &folder.path().join("a.fog.json"), &Progress::default()).unwrap();
    read(&folder.path().join("a.fog.json"))
}

fn walled_field() -> Map {
    let mut map = flat_map(150, 70);
    map.obstacles.fill(rect(25, 5, 1, 30), stock::WALL);
    map.ground.fill(rect(60, 20, 9, 9), 14_000);
    add_revealer(&mut map, 0, point(20, 20), 9.0);
    add_revealer(&mut map, 1, point(55, 24), 12.0);
    map
}

/// Holds a file in the repository to what generates it.
fn assert_generated(path: &str, bytes: &[u8], is_same: impl Fn(&[u8]) -> bool) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("FOGWRIGHT_UPDATE").is_some() {
        fs::write(&file, bytes).unwrap();
    }
    assert!(is_same(&fs::read(file).unwrap()), "{path} is stale: run this test with FOGWRIGHT_UPDATE=1");
}

#[test]
fn the_schemas_are_those_of_the_types() {
    let all = [("export", schemars::schema_for!(Export)), ("map", map::file::schema()), ("look", map::looks::schema())];
    for (name, schema) in all {
        let mut schema = schema.to_value();
        schema["title"] = json!(format!("Fogwright {name}"));
        schema["properties"]["format"] = json!({ "const": format!("fogwright-{name}") });
        schema["properties"]["version"] = json!({ "const": 1 });
        let mut text = Vec::new();
        fogwright::json::write(&mut text, &schema).unwrap();
        let is_same = |file: &[u8]| serde_json::from_slice::<Value>(file).is_ok_and(|shipped| shipped == schema);
        assert_generated(&format!("schemas/{name}.schema.json"), &text, is_same);
    }
}

#[test]
fn the_engines_ship_the_editors_noise() {
    let (noise, mut png) = (image::DynamicImage::from(fogwright::gpu::noise_picture()).into_rgb8(), Vec::new());
    noise.write_with_encoder(image::codecs::png::PngEncoder::new(&mut png)).unwrap();
    // Sine and cosine differ between platforms in their last bit.
    let is_same = |file: &[u8]| {
        let shipped = image::load_from_memory(file).unwrap().into_rgb8();
        shipped.len() == noise.len() && shipped.iter().zip(noise.iter()).all(|(a, &b)| a.abs_diff(b) <= 1)
    };
    assert_generated("engines/godot/addons/fogwright/noise.png", &png, is_same);
    assert_generated("engines/unity/com.fogwright.fog/Shaders/Resources/FogwrightNoise.png.bytes", &png, is_same);
}

fn suits_json_utility(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(items) => items.iter().all(|item| !item.is_array() && suits_json_utility(item)),
        Value::Object(keys) => keys.values().all(suits_json_utility),
        _ => true,
    }
}

#[test]
fn a_loaded_export_has_the_editors_fog_and_true_cached_sight() {
    for sample in samples::ALL {
        let mut map = sample.open();
        map.edit_objects(map.ids_where(|_| true), |object| object.patrol.phase_seconds = 0.0);
        // A crowd is not exported.
        map.catalog_mut().crowd.agents = 0;
        let guard = map.ids_where(|object| !object.patrol.waypoints.is_empty());
        // In the editor a patrol has already turned to its first walk.
        map.edit_objects(guard, |object| object.patrol.waypoints[0].wait_seconds = 1.0);
        map.catalog_mut().export.table_radii = vec![6.0];
        let export = exported(&map);
        export.check_samples().unwrap();
        assert!(suits_json_utility(&serde_json::to_value(&export).unwrap()));

        let mut level = Level::new(&export).unwrap();
        level.fog.refresh(&mut Cpu::default()).unwrap();
        assert_eq!(level.fog.state_hash(), Play::at(&map, 0.0).unwrap().fog().state_hash(), "{}", sample.name);
        for placed in &export.revealers {
            let (terrain, is_still) = (level.fog.terrain(), placed.placement.patrol.waypoints.is_empty());
            let expected = is_still.then(|| reference::mask(terrain, &export.revealer(placed)));
            assert!(placed.cached_sight.unpack(terrain.rect()).unwrap() == expected, "{}", placed.placement.name);
        }
    }
}

#[test]
fn a_wrong_answer_fails_the_sample_check() {
    let mut export = exported(&walled_field());
    export.samples[0].revealed = export.samples[1].revealed.clone();
    assert!(export.check_samples().unwrap_err().0.contains("sample 0 has another answer"));
}

#[test]
fn a_switched_door_makes_a_lookup_fail_wherever_it_could_be_wrong() {
    // A hairpin of brush, whose arms only smoke at its far end joins, and a plain door.
    let mut map = flat_map(90, 30);
    [2, 4].into_iter().for_each(|row| map.obstacles.fill(rect(0, row, 80, 1), stock::BRUSH));
    let door = |material, closed| Role::Door { shape: Shape { round: false, size: [1.0, 3.0] }, material, closed };
    add_object(&mut map, 0, point(79, 3), door(stock::BRUSH, false));
    add_object(&mut map, 0, point(40, 22), door(stock::DOOR, true));
    map.catalog_mut().export.table_radii = vec![5.0];
    let export = exported(&map);
    let mut level = Level::new(&export).unwrap();
    for (door, placed) in export.doors.iter().enumerate() {
        let mut lookup = Lookup::new(&export);
        lookup.set_door_closed(door, !placed.closed);
        let answered = level.with_switched_doors(&[door], |level| {
            let cells = level.fog.terrain().rect().cells();
            let revealers = cells.map(|cell| Sight::with_radius(5.0).revealer(cell, 0.0, 1.0, 0.002));
            let masks = revealers.filter_map(|revealer| Some((revealer, lookup.mask(&revealer).ok()?)));
            masks.inspect(|(revealer, mask)| assert!(*mask == reference::mask(level.fog.terrain(), revealer))).count()
        });
        assert!((1500..2650).contains(&answered), "{answered}");
    }
}

#[test]
fn an_edit_rebakes_a_few_blocks_to_the_bytes_of_a_whole_bake() {
    let folder = tempfile::tempdir().unwrap();
    let ([path, whole], progress) =
        (["a.fog.json", "b.fog.json"].map(|name| folder.path().join(name)), Progress::default());
    let (mut map, mut exporter) = (walled_field(), Exporter::default());
    map.catalog_mut().export.table_radii = vec![8.0];
    let mut write = |map: &Map, progress: &Progress| {
        exporter
            .write(Prepared::new(map, &path, &Progress::default()).unwrap(), progress)
            .map(|baked| baked.fresh_blocks)
    };
    assert_eq!(export::freshness(&map, &path).unwrap(), Freshness::Missing);
    assert_eq!(write(&map, &progress).unwrap(), 50);
    assert_eq!(export::freshness(&map, &path).unwrap(), Freshness::Fresh);

    map.obstacles.fill(rect(100, 36, 2, 2), stock::WALL);
    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(write(&map, &cancelled).is_err());
    assert_eq!(export::freshness(&map, &path).unwrap(), Freshness::Stale);
    assert_eq!(write(&map, &progress).unwrap(), 4);
    export::write(&map, &whole, &progress).unwrap();
    assert!(fs::read(&path).unwrap() == fs::read(&whole).unwrap());

    add_revealer(&mut map, 0, point(3, 3), 4.0);
    assert_eq!(write(&map, &progress).unwrap(), 0);
}

#[test]
fn the_table_backend_equals_the_reference_or_says_why_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, refusal) = (folder.path(), |arguments| fail(program(folder.path(), arguments), 1));
    walled_field().save(&folder.join("a.fogmap")).unwrap();
    run(folder, "export a.fogmap -o a.fog.json --table 12 --table-type tower");
    assert_eq!(read(&folder.join("a.fog.json")).tables.len(), 2);
    let [table, reference] = ["table", "reference"].map(|backend| {
        let counts = run(folder, &format!("sight a.fog.json --each -o {backend}.png --backend {backend}"));
        (counts, fs::read(folder.join(format!("{backend}.png"))).unwrap())
    });
    assert!(table == reference);
    run(folder, "export a.fogmap -o a.fog.json --table 12 --table-type tower --check");
    assert!(refusal("export a.fogmap -o a.fog.json --table 11 --check").contains("is stale"));

    run(folder, "export a.fogmap -o a.fog.json --table 10");
    assert!(refusal("sight a.fog.json --backend table").contains("no table serves radius 12.00"));
    assert!(refusal("sight a.fogmap --backend table").contains("it has no visibility table"));
    assert!(refusal("export a.fogmap -o a.fog.json --table 3000").contains("past the limit of 2048"));
}

#[test]
fn no_table_outweighs_a_budget_and_no_grid_file_replaces_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut map) = (folder.path(), flat_map(4, 4));
    map.catalog_mut().budget_mut().backend = fogwright_runtime::export::BackendName::Table;
    map.catalog_mut().set_load(1);
    map.save(&folder.join("a.fogmap")).unwrap();
    for (option, tables) in [("--grids png", 1), ("--no-table", 0)] {
        run(folder, &format!("export a.fogmap -o a.fog.json {option}"));
        assert_eq!(read(&folder.join("a.fog.json")).tables.len(), tables);
    }
    assert!(fail(program(folder, "export a.ground.png -o a.fog.json --grids png"), 1).contains("it is the input"));
}

#[test]
fn one_part_and_the_grid_files_can_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, map) = (folder.path(), walled_field());
    map.save(&folder.join("a.fogmap")).unwrap();
    let summary: Value =
        serde_json::from_str(&run(folder, "export a.fogmap -o a.fog.json --grids png,raw --json")).unwrap();
    let parts: u64 = summary["parts"].as_array().unwrap().iter().map(|part| part["bytes"].as_u64().unwrap()).sum();
    assert!(parts.abs_diff(summary["bytes"].as_u64().unwrap()) < 200);

    let json_of = |name: &str| serde_json::from_slice::<Value>(&fs::read(folder.join(name)).unwrap()).unwrap();
    for part in ["bounds", "occlusion", "presets"] {
        run(folder, &format!("export a.fogmap -o part.json --only {part}"));
        let (alone, whole) = (json_of("part.json"), json_of("a.fog.json"));
        assert_eq!(alone.as_object().unwrap().len(), 4, "the part, format, version and only");
        assert!(whole[part].as_object().unwrap().iter().all(|(key, value)| alone[part][key] == *value));
    }

    let rect = map.settings.rect();
    assert!(*image::open(folder.join("a.ground.png")).unwrap().into_luma16() == map.ground.read(rect));
    assert!(*image::open(folder.join("a.obstacles.png")).unwrap().into_luma8() == map.obstacles.read(rect));
    let raw = fs::read(folder.join("a.ground.raw")).unwrap();
    assert_eq!((raw.len(), &summary["unity_terrain"]["resolution"]), (2 * 257 * 257, &json!(257)));
    let sample_at = |cell: Cell| u16::from_le_bytes(raw.as_chunks().0[(69 - cell.y as usize) * 257 + cell.x as usize]);
    assert!(rect.cells().all(|cell| sample_at(cell) == map.ground.get(cell)));
}

#[test]
fn the_editor_shows_sizes_and_staleness_and_exports_on_save() {
    let folder = tempfile::tempdir().unwrap();
    let (mut window, path) = (Window::on(folder.path(), &walled_field()), folder.path().join("out.fog.json"));
    window.key(Modifiers::COMMAND, Key::E);
    window.click("For a radius");
    window.enter("Table radius", "12");
    window.wait_for("s to bake");
    window.click("Export on save");
    window.click("Export to…");
    window.choose(&path);
    window.wait_for("Export is up to date");

    window.key(Modifiers::NONE, Key::B);
    window.drag(&[(50, 20), (50, 26)]);
    window.wait_for("Export is stale");
    window.key(Modifiers::COMMAND, Key::S);
    window.wait_for("Export is up to date");
    assert_eq!(read(&path).terrain().unwrap().obstacle_at(Cell::new(50, 24)), stock::WALL);
    run(folder.path(), "export map.fogmap -o built.fog.json");
    assert!(fs::read(folder.path().join("built.fog.json")).unwrap() == fs::read(&path).unwrap());
    assert!(fs::read_to_string(folder.path().join("map.fogmap")).unwrap().contains(r#""path": "out.fog.json""#));

    fs::write(&path, "someone else's file").unwrap();
    window.key(Modifiers::COMMAND, Key::S);
    assert!(window.shows("is not an export"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "someone else's file");
}
