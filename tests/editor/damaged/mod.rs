//! No damage to a file makes its reader panic, and whatever is accepted is a whole map.
//!
//! `FOGWRIGHT_ROUNDS=5000 scripts/test damaged::` tries more damaged files than the usual few. A round is its own seed.

mod damage;

use crate::support::flat_map;
use anyhow::Result;
use fogwright::analysis::problems::Review;
use fogwright::analysis::{Meter, cpu};
use fogwright::export;
use fogwright::import::{self, Level, Options, Report, tracks};
use fogwright::map::{Map, looks};
use fogwright::play::Play;
use fogwright::progress::Progress;
use fogwright_runtime::export::{self as in_game, BackendName, Driver, Export, NamedBudget};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

const USUAL_ROUNDS: u64 = 60;

fn sound(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// `name` is a path in a copy of the tests' own files, so that those which it refers to are there.
fn try_damaged(name: &str, file: &[u8], read: impl Fn(&Path) -> Result<Map>) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("stored/version-1")).unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    for other in ["levels/art.png", "levels/room.tmx"] {
        fs::copy(sound(other), folder.path().join(other)).unwrap();
    }
    let path = folder.path().join(name);
    fs::write(&path, file).unwrap();
    assert_whole(&read(&path).unwrap(), folder.path());

    let rounds = std::env::var("FOGWRIGHT_ROUNDS").map_or(USUAL_ROUNDS, |rounds| rounds.parse().unwrap());
    let (mut failed, mut accepted) = (Vec::new(), 0);
    for round in 0..rounds {
        fs::write(&path, damage::damaged(file, &mut fastrand::Rng::with_seed(round))).unwrap();
        let attempt = || read(&path).map(|map| assert_whole(&map, folder.path()));
        match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(outcome) => accepted += u64::from(outcome.is_ok()),
            Err(_) => failed.push(round),
        }
    }
    println!("{name}: {accepted} of {rounds} damaged files were accepted");
    assert!(failed.is_empty(), "{name} fails in rounds {failed:?}");
    assert!(accepted < rounds, "no damage was noticed");
}

fn assert_whole(map: &Map, folder: &Path) {
    map.validate().unwrap();
    // One number can rightly ask for a huge map, which is slow and tries nothing new.
    if map.settings.rect().area() > 1 << 18 {
        return;
    }
    Play::at(map, 0.1).unwrap();
    if !map.catalog.checks.is_empty() {
        Review::of(map, &cpu, Meter::new(&Progress::default())).unwrap();
    }
    let mut text = Vec::new();
    map.write_json(&mut text, folder).unwrap();
    assert!(Map::from_json(str::from_utf8(&text).unwrap(), folder).unwrap() == *map, "it opens as another map");

    // A map may ask for a table that cannot be baked.
    if export::layouts(map).is_ok() {
        let path = folder.join("out.fog.json");
        export::write(map, &path, &Progress::default()).unwrap();
        let export = Export::from_json(&fs::read_to_string(path).unwrap()).unwrap();
        export.check_samples().unwrap();
        import::map_of_export(&export, folder).unwrap();
    }
}

fn open(path: &Path) -> Result<Map> {
    Ok(import::open(path, &Options::default())?.map)
}

/// As a new map, and on one that exists.
fn try_level(name: &str, file: &[u8]) {
    try_damaged(name, file, |path| {
        let (options, progress) = (Options::default(), Progress::default());
        let level = Level::read(path, &progress)?;
        let new = level.import(None, &options, &progress, &mut Report::default())?;
        if new.settings.bounds.size().iter().all(|&side| side < 100.0)
            && let Ok(laid) = level.import(Some(&flat_map(5, 4)), &options, &progress, &mut Report::default())
        {
            assert_whole(&laid, path.parent().unwrap());
        }
        Ok(new)
    });
}

fn try_file(name: &str, read: impl Fn(&Path) -> Result<Map>) {
    try_damaged(name, &fs::read(sound(name)).unwrap(), read);
}

macro_rules! levels {
    ($($test:ident: $name:literal,)+) => {$(
        #[test]
        fn $test() {
            try_level($name, &fs::read(sound($name)).unwrap());
        }
    )+};
}

levels! {
    tiled_xml: "levels/room.tmx",
    tiled_json: "levels/hexes.tmj",
    ldtk: "levels/caves.ldtk",
    universal_vtt: "levels/cellar.dd2vtt",
    moving_ai: "levels/field.map",
    gltf: "levels/yard.gltf",
    revealers: "levels/lookouts.csv",
}

#[test]
fn glb() {
    let mut scene = crate::import::glb::Scene::default();
    scene.terrain("Ground", 2, 2.0, |x, _| x / 4.0);
    scene.cuboid("Cube", [1.0, 0.0, 1.0], [2.0, 3.0, 2.0]);
    try_level("a.glb", &scene.glb());
}

#[test]
fn heightmaps() {
    let samples: Vec<f32> = (0..9).map(|index| index as f32 * 1.5 - 2.0).collect();
    try_level("a.r32", bytemuck::cast_slice(&samples));
    try_level("a.r16", &[1, 0, 2, 0, 3, 0, 0, 1]);
    let mut tiff = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray32Float>(3, 3, &samples).unwrap();
    try_level("a.tif", tiff.get_ref());
}

#[test]
fn map() {
    try_file("stored/version-1/all.fogmap", |path| {
        let map = open(path)?;
        Ok(import::again(&map, &Progress::default(), &mut Vec::new()).unwrap_or(map))
    });
}

#[test]
fn export_as_a_map_and_in_a_game() {
    try_file("stored/version-1/all.fog.json", |path| {
        let mut export = Export::from_json(&fs::read_to_string(path)?)?;
        // Damaged answers are wrong ones, which is no cause to refuse the file.
        _ = export.check_samples();
        for placed in &export.revealers {
            _ = placed.cached_sight.unpack(export.bounds.grid.rect());
        }
        for backend in [BackendName::Cpu, BackendName::Table] {
            let mut level = in_game::Level::new(&export)?;
            Driver::new(&mut export, &NamedBudget { backend, ..NamedBudget::default() })?.tick(&mut level.fog)?;
        }
        open(path)
    });
}

#[test]
fn look() {
    try_file("stored/version-1/dusk.foglook.json", |path| {
        let mut map = flat_map(4, 4);
        map.catalog_mut().add_look(looks::open(path)?);
        Ok(map)
    });
}

#[test]
fn tracks() {
    try_file("levels/tracks.csv", |path| {
        let mut map = flat_map(8, 6);
        let catalog = map.catalog_mut();
        catalog.tracks = Some(tracks::from_table("", &tracks::read_table(path)?, &Default::default())?);
        catalog.set_load(0);
        map.validate().map(|()| map)
    });
}
