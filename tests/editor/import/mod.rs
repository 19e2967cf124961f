//! Bringing levels in. Each test writes its own small files.

mod again;
mod corpus;
mod dialog;
pub mod glb;
mod gltf;
mod ldtk;
mod pictures;
mod revealers;
mod tiled;
mod vtt;

use fogwright::import::{self, Opened, Options};
use fogwright::map::Map;
use fogwright::play::Play;
use fogwright_runtime::{Cell, Revealer, reference};
use std::path::{Path, PathBuf};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// `flags` are as on the command line.
    fn import(&self, name: &str, flags: &str) -> Opened {
        import::open(&self.path().join(name), &options(flags)).unwrap()
    }

    fn map(&self, name: &str, flags: &str) -> Map {
        self.import(name, flags).map
    }

    #[track_caller]
    fn refuses(&self, name: &str, flags: &str, cause: &str) {
        let error = format!("{:#}", import::open(&self.path().join(name), &options(flags)).err().expect("it imports"));
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }

    fn run(&self, arguments: &str) -> String {
        crate::support::run(self.path(), arguments)
    }
}

fn options(flags: &str) -> Options {
    #[derive(clap::Parser)]
    struct Flags {
        #[command(flatten)]
        options: Options,
    }
    <Flags as clap::Parser>::parse_from(["import"].into_iter().chain(flags.split_whitespace())).options
}

/// Rows with `/` between them: `.` for an open cell, `#` for a wall, `~` for water, or else the material's initial.
fn plan(map: &Map) -> String {
    let letter = |&id: &u8| match map.catalog.material(id).map(|material| material.name.as_str()) {
        None => '.',
        Some("Water") => '~',
        Some(name) if name.starts_with("Wall") => '#',
        Some(name) => name.chars().next().unwrap(),
    };
    let ids = map.obstacles.read(map.settings.rect());
    let rows = ids.chunks(map.settings.rect().columns()).map(|row| row.iter().map(letter).collect::<String>());
    rows.collect::<Vec<_>>().join("/")
}

fn heights(map: &Map) -> Vec<f64> {
    map.ground.read(map.settings.rect()).into_iter().map(|step| map.settings.world_height(step)).collect()
}

fn ground_picture(map: &Map) -> image::RgbaImage {
    fogwright::files::picture::decode_bytes(&map.catalog.ground_picture.as_ref().unwrap().bytes).unwrap().into_rgba8()
}

/// Between local cells, for someone who stands, with the doors as they start.
fn sees(map: &Map, from: Cell, to: Cell) -> bool {
    let height = map.settings.steps(1.8);
    reference::reveals(&Play::starting_terrain(map).unwrap(), &Revealer::round(from, 2000, height, height), to)
}

fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes)
}

fn png(picture: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A mask, from rows as [`plan`] gives them.
fn mask(rows: &str) -> Vec<u8> {
    let rows: Vec<&[u8]> = rows.split('/').map(str::as_bytes).collect();
    let grey = |x: u32, y: u32| image::Luma([if rows[y as usize][x as usize] == b'#' { 0u8 } else { 255 }]);
    png(image::GrayImage::from_fn(rows[0].len() as u32, rows.len() as u32, grey))
}

#[test]
fn moving_ai_letters_become_their_own_materials() {
    let folder = Folder::new();
    folder.write("a.map", "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.SW.\r\n@OTG");
    let map = folder.map("a.map", "");
    assert_eq!(plan(&map), ".S~./##T.");
    assert!(sees(&map, Cell::new(0, 0), Cell::new(3, 0)));
    assert_eq!(plan(&folder.map("a.map", "--material trees=none")), ".S~./##..");
    folder.write("b.map", "type octile\nheight 9000\nwidth 4\nmap\n");
    folder.refuses("b.map", "", "past the limit of 8192");
}
