//! The fog as one look shows it: faded over time and softened, at the fog's own resolution, where it changed.

use super::context::size_of_rect;
use super::fog_bits::{FogBits, TILE, Tiles, tiles_of};
use super::{Gpu, Renderer, sight};
use fogwright_runtime::look::FogLook;
use fogwright_runtime::{Cell, CellRect};
use std::collections::BTreeMap;
use wgpu::{TextureFormat, TextureUsages};

pub const BLUR_FORMAT: TextureFormat = TextureFormat::Rg8Unorm;
pub const SOFTENED_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The steps from dark to light.
const FULL_FADE: u32 = 255;

pub struct FogPicture {
    /// See `fade.wgsl`.
    pub cells: wgpu::TextureView,
    pub softened: wgpu::TextureView,
    blurs: [wgpu::TextureView; 2],
    /// The steps that each tile may still have to go.
    fading: BTreeMap<(i32, i32), u32>,
    /// Time that has passed and is less than a step.
    spare_steps: f64,
    softness: Option<f64>,
}

impl FogPicture {
    pub fn new(gpu: &Gpu, map: CellRect) -> Self {
        let target = |format| gpu.texture(size_of_rect(map), format, TextureUsages::RENDER_ATTACHMENT);
        Self {
            cells: gpu.texture(size_of_rect(map), TextureFormat::R32Uint, TextureUsages::STORAGE_BINDING),
            softened: target(SOFTENED_FORMAT),
            blurs: [target(BLUR_FORMAT), target(BLUR_FORMAT)],
            fading: BTreeMap::new(),
            spare_steps: 0.0,
            softness: None,
        }
    }

    pub fn is_fading(&self) -> bool {
        !self.fading.is_empty()
    }

    /// Fades for `seconds`; infinity shows the bits at once. Returns whether the picture changed.
    pub fn update(&mut self, renderer: &Renderer, bits: &FogBits, dirty: &Tiles, look: &FogLook, seconds: f64) -> bool {
        let softness = look.softness_cells.clamp(0.0, FogLook::MAX_SOFTNESS_CELLS);
        let mut steps = self.spare_steps
            + if look.fade_seconds > 0.0 { seconds / look.fade_seconds } else { 1.0 } * f64::from(FULL_FADE);
        self.fading.extend(dirty.iter().map(|&tile| (tile, FULL_FADE)));
        if self.softness.replace(softness) != Some(softness) {
            self.fading.extend(tiles_of([bits.rect].into_iter()).into_iter().map(|tile| (tile, FULL_FADE)));
            steps = f64::INFINITY;
        }
        let steps = steps.min(FULL_FADE.into());
        self.spare_steps = steps.fract();
        if self.fading.is_empty() || steps < 1.0 {
            return false;
        }
        let tiles: Vec<Cell> = self.fading.keys().map(|&(y, x)| Cell::new(x, y)).collect();
        self.fading.retain(|_, left| {
            *left = left.saturating_sub(steps as u32);
            *left > 0
        });
        renderer.gpu.submit(|encoder| {
            self.fade(renderer, encoder, bits, &tiles, steps as u32);
            self.soften(renderer, encoder, &tiles, softness);
        });
        true
    }

    fn fade(
        &self,
        renderer: &Renderer,
        encoder: &mut wgpu::CommandEncoder,
        bits: &FogBits,
        tiles: &[Cell],
        steps: u32,
    ) {
        let gpu = &renderer.gpu;
        let corners: Vec<[i32; 2]> = tiles.iter().map(|&tile| (tile * TILE).into()).collect();
        let (fade, corners) = (
            gpu.uniform([sight::words_per_row(bits.rect), steps, 0, 0]),
            gpu.buffer_of(&corners, wgpu::BufferUsages::STORAGE),
        );
        let resources: [&dyn super::context::Bindable; 6] =
            [&fade, &corners, &bits.visible.buffer, &bits.explored.buffer, &bits.solid.buffer, &self.cells];
        gpu.dispatch(encoder, &renderer.fade, &resources, [4, 4, tiles.len() as u32]);
    }

    fn soften(&self, renderer: &Renderer, encoder: &mut wgpu::CommandEncoder, tiles: &[Cell], softness: f64) {
        let gpu = &renderer.gpu;
        let reach = (2.5 * softness).ceil() as i32;
        let blur = gpu.uniform([softness as f32, reach as f32, 0.0, 0.0]);
        let runs = tiles.chunk_by(|&left, &right| right == left + Cell::new(1, 0));
        let runs = runs.map(|run| CellRect::of_block(run[0], TILE).union(CellRect::of_block(run[run.len() - 1], TILE)));
        let [by_rows, by_columns] = &self.blurs;
        // Each target keeps its earlier results, so a pass covers only what its input changed.
        let passes = [
            (&self.softened, by_rows, [reach, 0]),
            (by_rows, by_columns, [reach; 2]),
            (by_columns, &self.softened, [reach + 1; 2]),
        ];
        for (pipeline, (source, target, margin)) in renderer.soften.iter().zip(passes) {
            let rects = runs.clone().map(|run| CellRect::new(run.min - margin.into(), run.max + margin.into()));
            gpu.draw_rects(encoder, pipeline, &[&blur, &self.cells, source], target, rects);
        }
    }
}
