//! Files that earlier versions wrote open whole.

use fogwright::import;
use fogwright::map::{Map, looks};
use fogwright::play::Play;
use fogwright::progress::Progress;
use fogwright_runtime::export::Export;
use fogwright_runtime::{Cell, reference};
use serde_json::Value;
use std::path::{Path, PathBuf};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1").join(name)
}

fn open(name: &str) -> Map {
    import::open(&stored(name), &Default::default()).unwrap().map
}

fn json_of(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(stored(name)).unwrap()).unwrap()
}

/// A later version may add keys, and pack its bytes in another way.
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(keys) => {
            let kept = keys.iter().filter(|(key, _)| !["format", "version", "data"].contains(&key.as_str()));
            kept.for_each(|(key, old)| assert_kept(old, &new[key], &format!("{place}/{key}")));
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().zip(0..).for_each(|(old, index)| assert_kept(old, &new[index], &format!("{place}/{index}")));
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn assert_has_the_stored_sight(map: &Map) {
    let terrain = Play::starting_terrain(map).unwrap();
    let counts = map.revealers().map(|(object, own)| (object.name.as_str(), reference::mask(&terrain, &own).count()));
    assert_eq!(counts.collect::<Vec<_>>(), [("Watch", 41), ("Guard", 35), ("Flare", 39)]);
    assert_eq!([10, 11, 15].map(|x| map.settings.world_height(map.ground.get(Cell::new(x, 6)))), [0.0, 0.6, 3.0]);
}

#[test]
fn a_map() {
    let (map, mut saved) = (open("all.fogmap"), Vec::new());
    map.write_json(&mut saved, &stored("")).unwrap();
    assert_kept(&json_of("all.fogmap"), &serde_json::from_slice(&saved).unwrap(), "");
    assert_has_the_stored_sight(&map);
    let points = map.catalog.tracks.as_ref().unwrap().recording.points().iter();
    let points: Vec<_> = points.map(|point| (point.agent, point.time, point.offset.to_array())).collect();
    assert_eq!(points, [(0, 0.0, [-1.0, -2.0]), (0, 4.0, [1.0, 2.0]), (1, 1.0, [0.0, 0.5])]);
    assert!(!map.catalog.ground_picture.as_ref().unwrap().bytes.is_empty());
    assert_eq!(Play::at(&map, 1.0).unwrap().agents().iter().count(), 3 + 1);

    let again = import::again(&map, &Progress::default(), &mut Vec::new()).unwrap();
    assert!((&again.ground, &again.obstacles, &again.objects) == (&map.ground, &map.obstacles, &map.objects));
}

#[test]
fn an_export_with_its_table() {
    let export = Export::from_json(&std::fs::read_to_string(stored("all.fog.json")).unwrap()).unwrap();
    assert_kept(&json_of("all.fog.json"), &serde_json::to_value(&export).unwrap(), "");
    assert!(export.samples.iter().any(|sample| sample.in_table));
    export.check_samples().unwrap();
    let map = open("all.fog.json");
    assert_has_the_stored_sight(&map);
    let names: Vec<&str> = map.objects.values().map(|object| object.name.as_str()).collect();
    assert_eq!(names, ["Watch", "Guard", "Flare", "Spy", "Gate", "Camp"]);
}

#[test]
fn a_look() {
    let mut look = looks::open(&stored("dusk.foglook.json")).unwrap();
    assert_eq!(&look, open("all.fogmap").catalog.look());
    fogwright::map::paths::make_relative(looks::picture_paths(&mut look), &stored(""));
    assert_kept(&json_of("dusk.foglook.json"), &serde_json::to_value(look).unwrap(), "");
}
