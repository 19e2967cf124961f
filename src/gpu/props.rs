//! Obstacles as shapes: a mesh for each chunk of cells, built when it is first seen and again when it changes.

use super::Gpu;
use super::mesh::{Mesh, Paint};
use crate::map::Map;
use fogwright_runtime::export::Style;
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Cell, CellRect, Terrain};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

pub const CHUNK: i32 = 32;
/// Past this many, the chunks that are out of view are dropped.
const MOST_CHUNKS: usize = 4096;
/// The flag of `props.wgsl`.
const BORDER_FACE: u8 = 16;

/// How materials are drawn.
#[derive(Debug, Clone, PartialEq)]
pub struct Palette {
    /// By id. Heights are in cells.
    pub materials: Vec<(Style, Rgb, f32)>,
    pub cells_per_step: f32,
    pub hides_obstacles: bool,
    cell_size: f32,
}

impl Palette {
    pub fn of(map: &Map, hides_obstacles: bool) -> Self {
        let mut materials = vec![(Style::Flat, Rgb::hex(0), 0.0); 256];
        for material in map.catalog.materials.iter().filter(|_| !hides_obstacles) {
            materials[usize::from(material.id)] =
                (material.style, material.color, material.drawn_height_cells(&map.settings) as f32);
        }
        Self {
            materials,
            hides_obstacles,
            cells_per_step: map.settings.cells_per_step() as f32,
            cell_size: map.settings.bounds.cell_size as f32,
        }
    }

    pub fn tallest(&self) -> f32 {
        self.materials.iter().fold(0.0, |tallest, &(_, _, height)| height.max(tallest))
    }
}

/// `None` for a chunk without shapes.
#[derive(Default)]
pub struct Props(HashMap<Cell, Option<(wgpu::Buffer, u32)>>);

impl Props {
    pub fn forget(&mut self, changed: CellRect) {
        changed.expand(1).in_blocks(CHUNK).cells().for_each(|chunk| _ = self.0.remove(&chunk));
    }

    /// The vertices of these chunks, and how many each has.
    pub fn meshes(
        &mut self,
        gpu: &Gpu,
        terrain: &Terrain,
        palette: &Palette,
        chunks: &HashSet<Cell>,
    ) -> Vec<(wgpu::Buffer, u32)> {
        if self.0.len() > MOST_CHUNKS {
            self.0.retain(|chunk, _| chunks.contains(chunk));
        }
        let missing: Vec<Cell> = chunks.iter().copied().filter(|chunk| !self.0.contains_key(chunk)).collect();
        let built: Vec<_> = missing
            .par_iter()
            .map(|&chunk| Builder { terrain, palette, mesh: Mesh::default() }.chunk(chunk).0)
            .collect();
        for (chunk, vertices) in missing.into_iter().zip(built) {
            self.0.insert(
                chunk,
                (!vertices.is_empty())
                    .then(|| (gpu.buffer_of(&vertices, wgpu::BufferUsages::VERTEX), vertices.len() as u32)),
            );
        }
        let mut ordered: Vec<&Cell> = chunks.iter().collect();
        ordered.sort_by_key(|chunk| (chunk.y, chunk.x));
        ordered.into_iter().filter_map(|chunk| self.0[chunk].clone()).collect()
    }
}

struct Builder<'a> {
    terrain: &'a Terrain,
    palette: &'a Palette,
    mesh: Mesh,
}

impl Builder<'_> {
    fn chunk(mut self, chunk: Cell) -> Mesh {
        let cells = CellRect::of_block(chunk, CHUNK).intersect(self.terrain.rect());
        cells.cells().for_each(|cell| self.block(cell));
        for (style, width) in [(Style::Tree, 2.0), (Style::Bush, 1.0)] {
            // A plant is about `width` world units across, however fine the cells are.
            let side = 1 << (width / self.palette.cell_size).log2().round().clamp(0.0, 4.0) as u32;
            for plot in cells.in_blocks(side).cells() {
                self.plant(CellRect::of_block(plot, side).intersect(cells), style);
            }
        }
        self.mesh
    }

    fn material(&self, cell: Cell) -> (Style, Rgb, f32) {
        let id = if self.terrain.rect().contains(cell) { self.terrain.obstacle_at(cell) } else { 0 };
        self.palette.materials[usize::from(id)]
    }

    fn ground(&self, point: Vec2) -> Vec3 {
        let steps = crate::map::interpolate(self.terrain.rect(), point.as_dvec2(), |cell| self.terrain.ground_at(cell));
        Vec3::new(point.x, steps as f32 * self.palette.cells_per_step, point.y)
    }

    /// A square column, as the sight rule has it, with only the faces that can be seen.
    fn block(&mut self, cell: Cell) {
        let (Style::Block, Rgb([red, green, blue]), height) = self.material(cell) else { return };
        let [north_west, south_west, south_east, north_east] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(x, y)| self.ground(Vec2::new((cell.x + x) as f32, (cell.y + y) as f32)));
        let top = |foot: Vec3| (foot + Vec3::Y * height, 1.0);
        let sides = [
            ((-1, 0), north_west, south_west),
            ((1, 0), south_east, north_east),
            ((0, -1), north_east, north_west),
            ((0, 1), south_west, south_east),
        ];
        let mut drops = 0;
        for (index, ((x, y), left, right)) in sides.into_iter().enumerate() {
            let (style, _, beside) = self.material(cell + Cell::new(x, y));
            if style != Style::Block || beside < height {
                drops |= 1 << index;
                // It reaches into the ground, which a coarse level of detail may draw lower.
                let foot = |corner: Vec3| (corner - Vec3::Y, 0.35);
                self.mesh.quad([foot(left), foot(right), top(right), top(left)], [red, green, blue, BORDER_FACE]);
            }
        }
        self.mesh.quad([north_west, south_west, south_east, north_east].map(top), [red, green, blue, drops]);
    }

    /// One tree or bush for all such cells of a plot.
    fn plant(&mut self, plot: CellRect, style: Style) {
        let held = plot.cells().filter(|&cell| self.material(cell).0 == style);
        let (count, sum, last) =
            held.fold((0, Cell::default(), plot.min), |(count, sum, _), cell| (count + 1, sum + cell, cell));
        if count == 0 {
            return;
        }
        let (_, color, height) = self.material(last);
        let mut rng = fastrand::Rng::with_seed((plot.min.x as u64) << 32 | plot.min.y as u64);
        let mut vary = |share: f32| 1.0 + share * (2.0 * rng.f32() - 1.0);
        let width = (count as f32).sqrt();
        let centre = Vec2::new(sum.x as f32, sum.y as f32) / count as f32
            + 0.5
            + (Vec2::new(vary(0.18), vary(0.18)) - 1.0) * width;
        let (foot, turn, shade) = (self.ground(centre), vary(3.0), vary(0.16));
        let paint = |gain: f32| -> Paint {
            let [red, green, blue] = color.0.map(|channel| (f32::from(channel) * shade * gain) as u8);
            [red, green, blue, 0]
        };
        let radius = width * 0.72 * vary(0.14);
        let height = height * vary(0.12) * (0.6 + 0.4 * width / plot.columns().max(plot.rows()) as f32);
        if style == Style::Tree {
            self.mesh.lathe(
                foot,
                3,
                turn,
                &[[0.2 * radius, -1.0, 0.3], [0.2 * radius, 0.25 * height, 0.3]],
                [92, 64, 44, 0],
            );
            self.mesh.lathe(foot, 6, turn, &[[radius, 0.16 * height, 0.55], [0.0, 0.8 * height, 0.9]], paint(1.0));
            self.mesh.lathe(
                foot,
                6,
                turn + 0.5,
                &[[0.66 * radius, 0.5 * height, 0.8], [0.0, height, 1.0]],
                paint(1.18),
            );
        } else {
            let dome = [[1.15 * radius, -0.2, 0.45], [0.95 * radius, 0.62 * height, 0.9], [0.0, height, 1.0]];
            self.mesh.lathe(foot, 6, turn, &dome, paint(1.0));
        }
    }
}
