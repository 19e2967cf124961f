//! One map on the GPU: its grids, its shapes and its fog bits, kept up by what changed.

use super::fog_bits::{FogBits, Tiles};
use super::patches::{Patch, Relief};
use super::props::{Palette, Props};
use super::{Gpu, GpuSight, Projection, Quality};
use crate::play::{Changes, Play};
use fogwright_runtime::export::Style;
use fogwright_runtime::{Cell, CellRect, Terrain};
use std::sync::atomic::{AtomicU64, Ordering};
use wgpu::TextureFormat;

pub struct Stage {
    pub(super) rect: CellRect,
    pub(super) ground: wgpu::TextureView,
    pub(super) obstacles: wgpu::TextureView,
    pub(super) cover: wgpu::TextureView,
    pub(super) drawn_heights: wgpu::Buffer,
    pub(super) palette: Palette,
    pub(super) relief: Relief,
    pub(super) props: Props,
    pub(super) fog: FogBits,
    /// Differs whenever the grids do.
    pub(super) version: u64,
    /// What the latest update changed.
    pub(super) changed_cells: Vec<CellRect>,
    pub(super) changed_fog: Tiles,
    is_fresh: bool,
    /// For the picture only: they still block sight. It counts from the next update.
    pub hides_obstacles: bool,
}

/// A number that no earlier call gave.
pub(super) fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Stage {
    /// It shows nothing until its first update.
    pub fn new(gpu: &Gpu, play: &Play) -> Self {
        Self::with_palette(gpu, play, Palette::of(play.map(), false))
    }

    fn with_palette(gpu: &Gpu, play: &Play, palette: Palette) -> Self {
        let terrain = play.fog().terrain();
        let rect = terrain.rect();
        let heights: Vec<[f32; 4]> = palette.materials.iter().map(|&(_, _, height)| [height, 0.0, 0.0, 0.0]).collect();
        Self {
            rect,
            ground: gpu.grid_texture(rect, TextureFormat::R16Uint),
            obstacles: gpu.grid_texture(rect, TextureFormat::R8Uint),
            cover: gpu.grid_texture(rect, TextureFormat::Rgba8UnormSrgb),
            drawn_heights: gpu.buffer_of(&heights, wgpu::BufferUsages::UNIFORM),
            hides_obstacles: palette.hides_obstacles,
            palette,
            relief: Relief::new(terrain),
            props: Props::default(),
            fog: FogBits::new(gpu, play.fog().fog_terrain().rect()),
            version: 0,
            changed_cells: Vec::new(),
            changed_fog: Tiles::new(),
            is_fresh: true,
        }
    }

    /// Takes up what a play's update did. With `sight`, what is visible comes from the GPU's own masks.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        play: &mut Play,
        changes: &Changes,
        team: Option<usize>,
        sight: Option<&mut GpuSight>,
    ) {
        let palette = Palette::of(play.map(), self.hides_obstacles);
        if (changes.rebuilt && !self.is_fresh)
            || self.palette != palette
            || self.rect != play.fog().terrain().rect()
            || self.fog.rect != play.fog().fog_terrain().rect()
        {
            *self = Self::with_palette(gpu, play, palette);
        }
        self.changed_cells = if std::mem::take(&mut self.is_fresh) { vec![self.rect] } else { changes.cells.clone() };
        self.changed_cells.retain(|rect| !rect.is_empty());
        for rect in self.changed_cells.clone() {
            self.upload(gpu, play.fog().terrain(), rect);
        }
        self.changed_fog = self.fog.update(gpu, play, changes, team, sight);
    }

    fn upload(&mut self, gpu: &Gpu, terrain: &Terrain, rect: CellRect) {
        gpu.write(&self.ground, rect, self.rect, terrain.ground());
        gpu.write(&self.obstacles, rect, self.rect, terrain.obstacles());
        let color = |&(style, color, _): &(Style, fogwright_runtime::look::Rgb, f32)| {
            // Under plants the ground is darker than their leaves.
            let [red, green, blue] = color
                .0
                .map(|channel| if matches!(style, Style::Tree | Style::Bush) { channel / 8 * 7 } else { channel });
            [red, green, blue, if self.hides_obstacles { 0 } else { 255 }]
        };
        let mut colors: Vec<[u8; 4]> = self.palette.materials.iter().map(color).collect();
        colors[0] = [0; 4];
        let mut cover = Vec::with_capacity(rect.area());
        for y in rect.min.y..rect.max.y {
            let ids = &terrain.obstacles()[self.rect.index_of(Cell::new(rect.min.x, y))..][..rect.columns()];
            cover.extend(ids.iter().map(|&id| colors[usize::from(id)]));
        }
        gpu.write(&self.cover, rect, rect, &cover);
        self.relief.update(terrain, rect);
        self.props.forget(rect);
        self.version = next_version();
    }

    /// The patches of ground that a picture needs. Each has the same number of triangles.
    pub fn patches(&self, projection: &Projection, quality: &Quality) -> Vec<Patch> {
        self.relief.patches(
            projection,
            quality,
            self.palette.cells_per_step.into(),
            self.floor_height().into(),
            self.palette.tallest().into(),
        )
    }

    /// The foot of the map's sides, in cells.
    pub(super) fn floor_height(&self) -> f32 {
        f32::from(self.relief.extremes()[0]) * self.palette.cells_per_step
            - 0.025 * self.rect.max.x.max(self.rect.max.y) as f32
    }
}
