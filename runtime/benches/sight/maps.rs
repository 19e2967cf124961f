//! The corpus's maps, the maps made from a seed, and where revealers stand on them.

use fastrand::Rng;
use fogwright_runtime::testing::random_cell;
use fogwright_runtime::{Cell, CellRect, Kind, Material, Revealer, Rule, Terrain};
use std::path::Path;

/// The heights, in steps, with which the baseline for ground was measured.
const EYE: u16 = 320;
const TARGET: u16 = 80;

const WALL: u8 = 1;
const TREE: u8 = 2;
const COVER: u8 = 3;
const BRUSH: u8 = 4;
const MATERIALS: [(u8, Material); 4] = [
    (WALL, Material { kind: Kind::Solid, height: 0, layer: 1 }),
    (TREE, Material { kind: Kind::Solid, height: 1200, layer: 2 }),
    (COVER, Material { kind: Kind::Solid, height: 160, layer: 3 }),
    (BRUSH, Material { kind: Kind::Brush, height: 240, layer: 4 }),
];

pub struct Map {
    pub name: String,
    pub terrain: Terrain,
}

impl Map {
    fn new(name: &str, rect: CellRect, rule: Rule, ground: Vec<u16>, obstacles: Vec<u8>) -> Self {
        let terrain = Terrain::new(rect.max.x as u32, rect.max.y as u32, rule, &MATERIALS, ground, obstacles);
        Self { name: name.into(), terrain: terrain.expect("the map is valid") }
    }

    fn flat(name: &str, rect: CellRect, obstacles: Vec<u8>) -> Self {
        Self::new(name, rect, Rule::LineOfSight, vec![1000; rect.area()], obstacles)
    }

    pub fn scatter(percent_walls: u32) -> Self {
        let (rect, mut rng) = (CellRect::of_size(512, 512), Rng::with_seed(1));
        Self::flat(
            "scatter",
            rect,
            rect.cells().map(|_| if rng.u32(0..100) < percent_walls { WALL } else { 0 }).collect(),
        )
    }

    /// Rooms of 16 x 16 cells, with a door of two cells somewhere in each wall.
    pub fn rooms() -> Self {
        let (rect, mut rng) = (CellRect::of_size(512, 512), Rng::with_seed(5));
        let mut obstacles =
            Vec::from_iter(rect.cells().map(|cell| if cell.x % 16 * (cell.y % 16) == 0 { WALL } else { 0 }));
        for room in rect.in_blocks(16).cells() {
            for along in [Cell::new(1, 0), Cell::new(0, 1)] {
                let door = room * 16 + along * rng.i32(1..15);
                [door, door + along].into_iter().for_each(|cell| obstacles[rect.index_of(cell)] = 0);
            }
        }
        Self::flat("rooms", rect, obstacles)
    }

    /// With 2% of the cells under single trees, 1% under low cover and about 5% under patches of brush.
    pub fn overgrown(&self, rule: Rule) -> Self {
        let (rect, rng) = (self.terrain.rect(), &mut Rng::with_seed(2));
        let mut obstacles = vec![0; rect.area()];
        for _ in 0..rect.area() / 500 {
            let patch = CellRect::of_cell(random_cell(rng, rect)).expand(2).intersect(rect);
            patch.cells().for_each(|cell| obstacles[rect.index_of(cell)] = BRUSH);
        }
        for id in &mut obstacles {
            *id = [TREE, TREE, COVER].get(rng.usize(0..100)).copied().unwrap_or(*id);
        }
        Self::new(&self.name, rect, rule, self.terrain.ground().into(), obstacles)
    }

    /// With low cover on one open cell in 500.
    pub fn with_cover(&self) -> Self {
        let mut rng = Rng::with_seed(3);
        let cover = |&id| if id == 0 && rng.u32(0..500) == 0 { COVER } else { id };
        Self::flat(&self.name, self.terrain.rect(), self.terrain.obstacles().iter().map(cover).collect())
    }

    /// On seeded open cells at least `margin` from the border, or `None` if the map is too small for that.
    pub fn revealers(&self, count: usize, radius: u32, margin: u32) -> Option<Vec<Revealer>> {
        let (area, rng) = (self.terrain.rect().expand(-(margin as i32)), &mut Rng::with_seed(4));
        let cells = std::iter::repeat_with(|| random_cell(rng, area));
        let open = cells.filter(|&cell| self.terrain.material_at(cell).kind != Kind::Solid);
        (!area.is_empty()).then(|| open.take(count).map(|cell| Revealer::round(cell, radius, EYE, TARGET)).collect())
    }
}

/// The maps that `read` makes of the files in and below a folder, in order of their paths.
pub fn read_all(folder: &Path, read: fn(&Path) -> Option<Map>) -> Vec<Map> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).collect();
    paths.sort();
    paths
        .iter()
        .flat_map(|path| if path.is_dir() { read_all(path, read) } else { Vec::from_iter(read(path)) })
        .collect()
}

/// A Moving AI map. Its trees and its out-of-bounds cells are walls; water and swamp are open.
pub fn read_walls(path: &Path) -> Option<Map> {
    path.extension().filter(|&extension| extension == "map")?;
    let text = std::fs::read_to_string(path).ok()?;
    let rows: Vec<&str> = text.lines().skip(4).collect();
    let rect = CellRect::of_size(rows.first()?.len() as u32, rows.len() as u32);
    let obstacles = rows.concat().bytes().map(|cell| if b"@OT".contains(&cell) { WALL } else { 0 }).collect();
    Some(Map::flat(path.file_stem()?.to_str()?, rect, obstacles))
}

/// A PNG or a square R16 file. An 8-bit sample is 16 steps and a 16-bit sample one, as for the baseline.
pub fn read_heights(path: &Path) -> Option<Map> {
    let (columns, ground): (u32, Vec<u16>) = match path.extension()?.to_str()? {
        "r16" => {
            let bytes = std::fs::read(path).ok()?;
            ((bytes.len() as u32 / 2).isqrt(), bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
        }
        "png" => match image::open(path).ok()? {
            image::DynamicImage::ImageLuma16(image) => (image.width(), image.into_raw()),
            image => (image.width(), image.to_luma8().iter().map(|&sample| 16 * u16::from(sample)).collect()),
        },
        _ => return None,
    };
    let rect = CellRect::of_size(columns, ground.len() as u32 / columns);
    Some(Map::new(path.file_stem()?.to_str()?, rect, Rule::LineOfSight, ground, vec![0; rect.area()]))
}
