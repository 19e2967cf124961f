//! What is timed. Each contender lights walls, and adds what a batch of revealers sees to one map-wide mask.
//!
//! The peers mark a byte a cell, which is the cheapest merge that their interfaces allow.

use coord_2d::{ICoord, UCoord};
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, MapData};
use fogwright_runtime::{Backend, CellRect, Cpu, Mask, Revealer, Terrain};
use std::hint::black_box;

/// Revealers that are computed before any is merged.
const CHUNK: usize = 512;

pub type Contender<'a> = Box<dyn FnMut(&[Revealer]) + Send + 'a>;

pub fn fogwright(terrain: &Terrain) -> Contender<'_> {
    let (mut cpu, mut visible) = (Cpu::default(), Mask::new(terrain.rect()));
    Box::new(move |revealers| {
        let mut chunks = revealers.chunks(CHUNK);
        let mut masks = cpu.masks(terrain, chunks.next().unwrap_or_default());
        let mut merge = |masks: Vec<Mask>| masks.into_iter().for_each(|mask| visible.merge(&mask));
        // As in the team fog, one chunk is merged while the next is computed.
        for chunk in chunks {
            masks = rayon::join(|| cpu.masks(terrain, chunk), || merge(masks)).0;
        }
        merge(masks);
        black_box(&visible);
    })
}

pub fn doryen(terrain: &Terrain) -> Contender<'static> {
    let mut map = MapData::new(terrain.rect().columns(), terrain.rect().rows());
    map.transparent = terrain.obstacles().iter().map(|&id| id == 0).collect();
    doryen_on(map)
}

/// What the baseline for ground is a multiple of.
pub fn doryen_without_walls(rect: CellRect) -> Contender<'static> {
    doryen_on(MapData::new(rect.columns(), rect.rows()))
}

fn doryen_on(mut map: MapData) -> Contender<'static> {
    Box::new(move |revealers| {
        for revealer in revealers {
            let (x, y) = (revealer.cell.x as usize, revealer.cell.y as usize);
            FovRecursiveShadowCasting::new().compute_fov(&mut map, x, y, revealer.reach() as usize, true);
        }
        black_box(&map.fov);
    })
}

/// A rectangle of the map's obstacles, counted from its own corner.
struct Grid<'a> {
    columns: u32,
    rows: u32,
    stride: i32,
    obstacles: &'a [u8],
}

impl<'a> Grid<'a> {
    fn new(terrain: &'a Terrain, rect: CellRect) -> Self {
        let (map, columns, rows) = (terrain.rect(), rect.columns() as u32, rect.rows() as u32);
        Self { columns, rows, stride: map.max.x, obstacles: &terrain.obstacles()[map.index_of(rect.min)..] }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y * self.stride + x) as usize
    }
}

impl shadowcast::InputGrid for Grid<'_> {
    type Grid = ();
    type Opacity = u8;

    fn size(&self, (): &()) -> UCoord {
        UCoord::new(self.columns, self.rows)
    }

    /// Walls have the id 1, which is all the visibility that a line starts with.
    fn get_opacity(&self, (): &(), at: ICoord) -> u8 {
        self.obstacles[self.index(at.x, at.y)]
    }
}

/// It scans to the grid's edge whatever the radius, so it is given only the revealer's window.
pub fn shadowcast(terrain: &Terrain) -> Contender<'_> {
    let (mut context, mut visible) = (shadowcast::Context::<u8>::default(), vec![false; terrain.rect().area()]);
    Box::new(move |revealers| {
        for revealer in revealers {
            let window = revealer.window(terrain.rect());
            let (grid, eye) = (Grid::new(terrain, window), revealer.cell - window.min);
            let visible = &mut visible[terrain.rect().index_of(window.min)..];
            let circle = shadowcast::vision_distance::Circle::new_squared(revealer.radius_squared);
            let mark = |at: ICoord, _, _| visible[grid.index(at.x, at.y)] = true;
            context.for_each_visible(ICoord::new(eye.x, eye.y), &grid, &(), circle, 1, mark);
        }
        black_box(&visible);
    })
}

pub fn adam(terrain: &Terrain) -> Contender<'_> {
    let (grid, mut visible) = (Grid::new(terrain, terrain.rect()), vec![false; terrain.rect().area()]);
    Box::new(move |revealers| {
        let is_off_map = |x: i32, y: i32| x as u32 >= grid.columns || y as u32 >= grid.rows;
        for revealer in revealers {
            adam_fov_rs::compute_fov(
                <[i32; 2]>::from(revealer.cell),
                revealer.reach() as usize,
                [grid.columns, grid.rows],
                |at| is_off_map(at.x, at.y) || grid.obstacles[grid.index(at.x, at.y)] != 0,
                |at| visible[grid.index(at.x, at.y)] = true,
            );
        }
        black_box(&visible);
    })
}
