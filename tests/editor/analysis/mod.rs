//! The analyses, held against brute force with the reference's point query.

mod checks;
mod cli;
mod fields;
mod over_time;
mod probe;
mod problems;
mod window;

use crate::support::{flat_map, rect};
use fastrand::Rng;
use fogwright::analysis::Meter;
use fogwright::map::{Id, Map, Senses, stock};
use fogwright::progress::Progress;
use fogwright_runtime::export::{Body, Patrol, RuleName, Waypoint};
use fogwright_runtime::reference::reveals;
use fogwright_runtime::testing::random_cell;
use fogwright_runtime::{Cell, Kind, Revealer, Sight, Terrain};
use std::sync::LazyLock;

const PERSON: Body = Body { height: 1.8, width: 1.0, stealthy: false, remembered: false };

fn meter() -> Meter<'static> {
    static NEVER_CANCELLED: LazyLock<Progress> = LazyLock::new(Progress::default);
    Meter::new(&NEVER_CANCELLED)
}

fn senses(radius: f64) -> Senses {
    Senses { sight: Sight::with_radius(radius), detector: false }
}

fn open_cells(terrain: &Terrain) -> Vec<Cell> {
    terrain.rect().cells().filter(|&cell| terrain.material_at(cell).kind != Kind::Solid).collect()
}

fn sees(terrain: &Terrain, viewer: Revealer, from: Cell, to: Cell) -> bool {
    reveals(terrain, &Revealer { cell: from, ..viewer }, to)
}

/// Mounds and blocks of every stock material, under either rule. Its corner is not at the anchor.
fn random_map(rng: &mut Rng) -> Map {
    let mut map = flat_map(8, 8);
    map.resize(rect(-5, 3, rng.i32(18..30), rng.i32(14..22))).unwrap();
    map.settings.heights.rule = if rng.u8(0..3) == 0 { RuleName::Levels } else { RuleName::LineOfSight };
    for _ in 0..14 {
        let mut block = || {
            let corner = random_cell(rng, map.settings.rect());
            rect(corner.x, corner.y, rng.i32(1..5), rng.i32(1..5)).intersect(map.settings.rect())
        };
        let (mound, obstacle) = (block(), block());
        map.ground.fill(mound, 10_000 + rng.u16(0..2000));
        map.obstacles.fill(obstacle, rng.u8(0..=stock::WINDOW));
    }
    map
}

/// 40 x 20 cells, with a wall from north to south at column 20.
fn walled_map() -> Map {
    let mut map = flat_map(40, 20);
    map.obstacles.fill(rect(20, 0, 1, 20), stock::WALL);
    map
}

/// There and back, at a cell a second.
fn send_on_patrol(map: &mut Map, unit: Id, offset: [f64; 2]) {
    let waypoints = [[0.0; 2], offset].map(|offset| Waypoint { offset, ..Waypoint::default() }).to_vec();
    map.edit_objects([unit], |object| {
        object.patrol = Patrol { waypoints: waypoints.clone(), back_and_forth: true, speed: 1.0, phase_seconds: 0.0 }
    });
}
