//! The heat map on the GPU, flat or as relief.

use super::context::{render_pass, size_of_texture};
use super::heat_mesh::HeatMesh;
use super::shaders::shader_struct;
use super::stage::next_version;
use super::{Gpu, Projection, Renderer};
use crate::map::{HeatDisplay, Map};
use crate::play::Play;
use crate::play::heat::HeatGrid;
use fogwright_runtime::CellRect;
use wgpu::BufferUsages;

shader_struct!(HeatLook in HEAT_FLAT, tested by heat_look_is_laid_out_as_in_the_shader {
    colors: [[f32; 4]; 5],
    samples_per_cell: f32,
    hottest: f32,
    opacity: f32,
    height: f32,
});

/// It shows nothing until its first update.
#[derive(Default)]
pub struct HeatLayer {
    shown: Option<Shown>,
    look: HeatLook,
    relief: Option<HeatMesh>,
    pub(super) version: u64,
}

struct Shown {
    /// The heat's version, and the intensity that it was read with.
    source: (u64, f64),
    grid: HeatGrid,
    texture: wgpu::TextureView,
}

impl HeatLayer {
    /// Call it once a frame, since the relief's levels count their frames by it.
    pub fn update(&mut self, gpu: &Gpu, play: &Play, projection: &Projection) {
        let (map, settings) = (play.map(), &play.map().catalog.heat);
        let Some(heat) = play.agents().heat().filter(|_| settings.display != HeatDisplay::Off) else {
            return *self = Self::default();
        };
        let source = (heat.version(), settings.intensity);
        let is_new = self.shown.as_ref().is_none_or(|shown| shown.source != source);
        let shown = match self.shown.take() {
            Some(shown) if !is_new => shown,
            old => Shown::new(gpu, source, heat.read(settings.intensity), old),
        };
        let look = look_of(map, &shown.grid);
        let mut has_changed = is_new | (std::mem::replace(&mut self.look, look) != look);
        if settings.display == HeatDisplay::Relief {
            has_changed |= self.relief.get_or_insert_default().update(map, &shown.grid, is_new, projection.eye);
        } else {
            has_changed |= self.relief.take().is_some();
        }
        if has_changed {
            self.version = next_version();
        }
        self.shown = Some(shown);
    }

    /// What is shown, and the heat that has the last colour.
    pub fn grid(&self) -> Option<(&HeatGrid, f32)> {
        self.shown.as_ref().map(|shown| (&shown.grid, self.look.hottest))
    }

    /// How far above the ground the relief is at a point in local cells; 0 without relief.
    pub fn lift_at(&self, point: glam::DVec2) -> f64 {
        let heat = self.grid().filter(|_| self.relief.is_some()).map(|(grid, hottest)| grid.at(point) / hottest);
        f64::from(heat.unwrap_or(0.0) * self.look.height)
    }

    /// Whether the far parts of the relief have yet to catch up.
    pub fn is_busy(&self) -> bool {
        self.relief.as_ref().is_some_and(HeatMesh::is_stale)
    }

    /// `spare_depth` may be written over.
    pub(super) fn draw(
        &self,
        renderer: &Renderer,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Buffer,
        [target, depth, spare_depth]: [&wgpu::TextureView; 3],
    ) {
        let Some(Shown { texture, .. }) = &self.shown else { return };
        let (gpu, look) = (&renderer.gpu, renderer.gpu.uniform(self.look));
        let Some(mesh) = &self.relief else {
            let mut pass = render_pass(encoder, &[target], None, false);
            gpu.use_pipeline(&mut pass, &renderer.heat_flat, &[frame, &look, texture, depth]);
            return pass.draw(0..3, 0..1);
        };
        let (depth, copy) = (depth.texture(), spare_depth.texture());
        encoder.copy_texture_to_texture(depth.as_image_copy(), copy.as_image_copy(), depth.size());
        let mut pass = render_pass(encoder, &[target], Some(spare_depth), false);
        gpu.use_pipeline(&mut pass, &renderer.heat_relief, &[frame, &look, texture]);
        pass.set_vertex_buffer(0, gpu.buffer_of(&mesh.vertices, BufferUsages::VERTEX).slice(..));
        pass.set_index_buffer(gpu.buffer_of(&mesh.indices, BufferUsages::INDEX).slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..mesh.indices.len() as u32, 0, 0..1);
    }
}

impl Shown {
    fn new(gpu: &Gpu, source: (u64, f64), grid: HeatGrid, old: Option<Self>) -> Self {
        let size = grid.size.map(|side| side as u32);
        let rect = CellRect::of_size(size[0], size[1]);
        let kept = old.map(|old| old.texture).filter(|texture| size_of_texture(texture) == size);
        let texture = kept.unwrap_or_else(|| gpu.grid_texture(rect, wgpu::TextureFormat::R32Float));
        gpu.write(&texture, rect, rect, &grid.values);
        Self { source, grid, texture }
    }
}

fn look_of(map: &Map, grid: &HeatGrid) -> HeatLook {
    let settings = &map.catalog.heat;
    HeatLook {
        colors: settings.colors.map(|color| glam::Vec3::from(color.to_linear()).extend(1.0).to_array()),
        samples_per_cell: 1.0 / grid.stride as f32,
        hottest: grid.hottest(settings),
        opacity: settings.opacity as f32,
        height: (settings.height_scale / map.settings.bounds.cell_size) as f32,
    }
}
