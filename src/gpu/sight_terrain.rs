//! The terrain as the sight shader reads it.

use super::Gpu;
use fogwright_runtime::{Cell, CellRect, Kind, Material, Terrain};
use rayon::prelude::*;
use wgpu::TextureFormat;

/// A block's side, and also how far around it its peak looks.
const BLOCK: i32 = 4;
/// Above any line, and small enough for the shader's products.
const UNLIMITED_TOP: u32 = 1 << 18;

pub struct SightTerrain {
    pub materials: wgpu::Buffer,
    pub ground: wgpu::TextureView,
    pub obstacles: wgpu::TextureView,
    pub patches: wgpu::TextureView,
    pub peaks: wgpu::TextureView,
}

impl SightTerrain {
    pub fn new(gpu: &Gpu, terrain: &Terrain) -> Self {
        let map = terrain.rect();
        let materials =
            terrain.materials().map(|material| [material.kind as u32, material.height.into(), layer_bit(material), 0]);
        let uploaded = Self {
            materials: gpu.buffer_of(&materials, wgpu::BufferUsages::STORAGE),
            ground: gpu.grid_texture(map, TextureFormat::R16Uint),
            obstacles: gpu.grid_texture(map, TextureFormat::R8Uint),
            patches: gpu.grid_texture(map, TextureFormat::R32Uint),
            peaks: gpu.grid_texture(map.in_blocks(BLOCK), TextureFormat::Rgba32Uint),
        };
        uploaded.update(gpu, terrain, map);
        uploaded
    }

    pub fn update(&self, gpu: &Gpu, terrain: &Terrain, changed: CellRect) {
        let map = terrain.rect();
        gpu.write(&self.ground, changed, map, terrain.ground());
        gpu.write(&self.obstacles, changed, map, terrain.obstacles());
        gpu.write(&self.patches, changed, map, terrain.patches());
        let blocks = changed.expand(BLOCK).intersect(map).in_blocks(BLOCK);
        let row = |y| (blocks.min.x..blocks.max.x).map(move |x| peak(terrain, Cell::new(x, y)));
        let peaks: Vec<[u32; 4]> =
            (blocks.min.y..blocks.max.y).into_par_iter().with_min_len(16).flat_map_iter(row).collect();
        gpu.write(&self.peaks, blocks, blocks, &peaks);
    }
}

fn layer_bit(material: Material) -> u32 {
    if material.kind == Kind::Clear { 0 } else { 1 << material.layer }
}

/// The highest ground, the highest obstacle top and the layers, in and around a block.
fn peak(terrain: &Terrain, block: Cell) -> [u32; 4] {
    let around = CellRect::of_block(block, BLOCK).expand(BLOCK).intersect(terrain.rect());
    let (mut highest_ground, mut highest_top, mut layers) = (0, 0, 0);
    for y in around.min.y..around.max.y {
        let start = terrain.rect().index_of(Cell::new(around.min.x, y));
        let row = start..start + around.columns();
        for (&ground, &id) in terrain.ground()[row.clone()].iter().zip(&terrain.obstacles()[row]) {
            let (ground, material) = (u32::from(ground), terrain.materials()[usize::from(id)]);
            highest_ground = highest_ground.max(ground);
            if material.kind != Kind::Clear {
                highest_top = highest_top.max(if material.height == 0 {
                    UNLIMITED_TOP
                } else {
                    ground + u32::from(material.height)
                });
                layers |= layer_bit(material);
            }
        }
    }
    [highest_ground, highest_top, layers, 0]
}
