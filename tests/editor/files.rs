//! The map file and the export.

use crate::support::{add_revealer, flat_map, point, rect, text_of};
use fogwright::map::{Map, Settings, looks, samples, stock};
use fogwright::play::Play;
use fogwright::progress::Progress;
use fogwright::{export, import};
use fogwright_runtime::export::Export;
use fogwright_runtime::{Axes, Cell};
use glam::{DMat4, DVec2, DVec3};
use std::path::Path;

fn open(path: &Path) -> anyhow::Result<Map> {
    Ok(import::open(path, &Default::default())?.map)
}

fn exported(map: &Map, axes: Axes, path: &Path) -> Export {
    let mut map = map.clone();
    map.catalog_mut().export.axes = Some(axes);
    export::write(&map, path, &Progress::default()).unwrap();
    Export::from_json(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn opening_and_saving_a_sample_changes_no_byte() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/samples")).unwrap() {
        let path = entry.unwrap().path();
        assert!(text_of(&open(&path).unwrap()) == std::fs::read_to_string(&path).unwrap(), "{}", path.display());
    }
}

#[test]
fn any_heights_and_names_survive_the_file() {
    let (mut map, mut rng) = (flat_map(131, 70), fastrand::Rng::with_seed(1));
    let all = map.settings.rect();
    map.ground.write(all, &all.cells().map(|_| rng.u16(..)).collect::<Vec<_>>());
    map.obstacles.write(all, &all.cells().map(|_| rng.u8(0..9)).collect::<Vec<_>>());
    let id = add_revealer(&mut map, 1, DVec2::new(0.1 + 0.2, 1.0 / 3.0), 7.0);
    map.edit_objects([id], |object| object.name = "哨兵 \"α\"\n\\".to_owned());
    assert!(Map::from_json(&text_of(&map), Path::new("/")).unwrap() == map);
}

#[test]
fn edits_to_neighbouring_tiles_and_new_objects_merge_in_git() {
    let folder = tempfile::tempdir().unwrap();
    let base = samples::ALL[0].open();
    let ours = |map: &mut Map| {
        map.obstacles.fill(rect(60, 5, 4, 4), stock::WALL);
        map.edit_objects(base.objects.keys().copied().take(1), |object| object.position.x += 1.0);
    };
    let theirs = |map: &mut Map| {
        map.obstacles.fill(rect(64, 5, 4, 4), stock::BRUSH);
        map.edit_objects(base.objects.keys().copied().skip(1).take(1), |object| object.name = "Renamed".to_owned());
    };
    let edited = |edits: &[&dyn Fn(&mut Map)]| {
        let mut map = base.clone();
        edits.iter().for_each(|edit| edit(&mut map));
        map
    };
    for (name, map) in [("ours", edited(&[&ours])), ("base", base.clone()), ("theirs", edited(&[&theirs]))] {
        map.save(&folder.path().join(name)).unwrap();
    }
    assert!(
        std::process::Command::new("git")
            .args(["merge-file", "ours", "base", "theirs"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    assert!(open(&folder.path().join("ours")).unwrap() == edited(&[&ours, &theirs]));
}

#[test]
fn widening_westward_rewrites_no_tile_and_moves_nothing() {
    let mut map = samples::ALL[0].open();
    let (before, old) = (text_of(&map), map.clone());
    map.resize(rect(-20, 0, 196, 132)).unwrap();
    let after = text_of(&map);
    assert!(
        before
            .lines()
            .filter(|line| line.contains("\"at\"") || line.contains("\"position\""))
            .all(|line| after.contains(line))
    );
    assert_eq!(map.settings.world_from_grid(point(7, 9)), old.settings.world_from_grid(point(7, 9)));
    assert_eq!(map.settings.bounds.min[0], -20.0);
}

#[test]
fn what_a_resize_cuts_off_does_not_come_back() {
    let mut map = flat_map(40, 40);
    map.obstacles.fill(rect(0, 0, 40, 40), stock::WALL);
    map.resize(rect(0, 0, 30, 40)).unwrap();
    map.resize(rect(0, 0, 40, 40)).unwrap();
    assert_eq!([29, 30].map(|x| map.obstacles.get(Cell::new(x, 3))), [stock::WALL, 0]);
    assert!(format!("{:#}", map.resize(rect(0, 0, 8193, 1)).unwrap_err()).contains("8192"));
}

#[test]
fn resampling_keeps_world_positions_and_every_wall() {
    let mut map = flat_map(50, 31);
    map.obstacles.fill(rect(17, 0, 1, 31), stock::WALL);
    let id = add_revealer(&mut map, 0, point(9, 4), 5.0);
    for cell_size in [0.5, 0.7, 1.3, 2.0, 3.0] {
        let new = map.resampled(cell_size, &Progress::default()).unwrap();
        assert!(
            new.settings.world_from_grid(new.objects[&id].position).distance(map.settings.world_from_grid(point(9, 4)))
                < 1e-6
        );
        let size = new.settings.rect().max;
        assert!(
            (0..size.y - 1).all(|y| (0..size.x).any(|x| new.obstacles.get(Cell::new(x, y)) == stock::WALL)),
            "{cell_size}"
        );
    }
}

#[test]
fn a_new_height_range_keeps_world_heights() {
    let mut map = flat_map(4, 4);
    map.ground.fill(rect(1, 1, 1, 1), map.settings.ground_for(12.0));
    map.set_height_range([-100.0, 400.0]).unwrap();
    let step = map.settings.heights.height_step;
    assert!((map.settings.world_height(map.ground.get(Cell::new(1, 1))) - 12.0).abs() <= step);
    assert!((f64::from(map.catalog.material(stock::TREE).unwrap().sight.height) * step - 6.0).abs() <= step);
}

#[test]
fn a_damaged_map_names_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("arena.fogmap"), text_of(&samples::ALL[0].open()));
    let damaged = [
        (text[..text.len() / 2].to_owned(), "cut off"),
        (String::new(), "cut off"),
        (text.replacen("\"version\": 1", "\"version\": 2", 1), "newer Fogwright"),
        (text.replacen("\"columns\": 176", "\"columns\": 300", 1), "wrong length"),
        (text.replacen("\"columns\": 176", "\"columns\": 9000", 1), "limit of 8192"),
        (text.replacen("\"corner\": [0, 0]", "\"corner\": [-2147483648, -2147483648]", 1), "too far from its anchor"),
        (text.replacen("\"color\": \"#b", "\"color\": \"#+", 1), "not a colour"),
        (text.replacen("\"cell_size\": 1.0", "\"cell_size\": 0", 1), "cell_size"),
        (text.replacen("\"cell_size\": 1.0", "\"cell_size\": 0.001", 1), "limit of 2048"),
        (text.replacen("\"data\":\"H4sI", "\"data\":\"AAAA", 1), "gzip"),
        (text.replacen("\"id\": 3,", "\"id\": 77,", 1), "material 3"),
        (text.replacen("  \"objects\"", "<<<<<<< HEAD\n  \"objects\"", 1), "git conflict markers"),
        ("{\"format\": \"other\"}".to_owned(), "\"other\""),
    ];
    for (text, cause) in damaged {
        std::fs::write(&path, text).unwrap();
        let message = format!("{:#}", open(&path).err().unwrap_or_else(|| panic!("{cause} was accepted")));
        assert!(message.contains("arena.fogmap") && message.contains(cause), "{message}");
    }
}

#[test]
fn an_export_opens_as_a_map_with_the_same_fog_and_exports_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.fog.json", "b.fog.json"].map(|name| folder.path().join(name));
    for (sample, axes) in samples::ALL.iter().zip([Axes::Godot, Axes::Unity].into_iter().cycle()) {
        let mut map = sample.open();
        // A crowd is not exported.
        map.catalog_mut().crowd.agents = 0;
        exported(&map, axes, &first);
        let reopened = open(&first).unwrap();
        exported(&reopened, axes, &second);
        assert!(std::fs::read(&first).unwrap() == std::fs::read(&second).unwrap(), "{}", sample.name);
        assert_eq!(
            Play::at(&reopened, 12.0).unwrap().fog().state_hash(),
            Play::at(&map, 12.0).unwrap().fog().state_hash(),
            "{}",
            sample.name
        );
    }
}

#[test]
fn under_both_axes_every_revealer_stays_in_its_cell_and_world_to_uv_finds_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings::new(23, 11, 0.1);
    settings.bounds.min = [-3.3, 2.0, 10.7];
    let mut map = Map::new(settings);
    for cell in settings.rect().expand(1).cells() {
        add_revealer(&mut map, 0, point(cell.x, cell.y) - if cell.x % 2 == 0 { 0.5 } else { 0.0 }, 1.0);
    }
    for axes in [Axes::Unity, Axes::Godot] {
        let export = exported(&map, axes, &folder.path().join("out.fog.json"));
        assert_eq!(export.revealers.len(), map.objects.len());
        for (placed, (object, revealer)) in export.revealers.iter().zip(map.revealers()) {
            assert_eq!(export.revealer(placed), revealer);
            let position = DVec3::from(placed.placement.position);
            let sign = if axes == Axes::Unity { 1.0 } else { -1.0 };
            assert!((position.z - sign * settings.world_from_grid(object.position).y).abs() < 0.001);
            let uv = DMat4::from_cols_array(&export.bounds.world_to_uv).transform_point3(position).truncate();
            assert!((uv * DVec2::new(23.0, 11.0)).distance(object.position) < 0.01);
        }
    }
}

#[test]
fn pictures_are_found_after_a_map_or_a_look_is_saved_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let (deep, mut map) = (folder.path().join("maps/deep"), flat_map(4, 4));
    std::fs::create_dir_all(&deep).unwrap();
    map.catalog_mut().look_mut().surface.albedo.path = folder.path().join("art/grass.png").to_str().unwrap().to_owned();
    map.save(&deep.join("a.fogmap")).unwrap();
    assert!(std::fs::read_to_string(deep.join("a.fogmap")).unwrap().contains("\"../../art/grass.png\""));
    assert!(open(&deep.join("a.fogmap")).unwrap() == map);
    looks::save(map.catalog.look(), &deep.join("a.json")).unwrap();
    assert_eq!(&looks::open(&deep.join("a.json")).unwrap(), map.catalog.look());
}

#[test]
fn a_look_s_fault_is_given_with_its_own_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    std::fs::write(&path, "{\"fog\": {\n\"opacity\": \"half\"\n},\n\"version\": 1, \"format\": \"fogwright-look\"}")
        .unwrap();
    let message = format!("{:#}", looks::open(&path).unwrap_err());
    assert!(message.contains("\"half\"") && message.contains("line 2"), "{message}");
}
