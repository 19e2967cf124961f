//! One picture of a stage: the scene, the fog over it, the units, and smoothed edges. A pass whose inputs are as they
//! were is not run again.

use super::context::{render_pass, size_of_texture};
use super::props::CHUNK;
use super::renderer::{DEPTH_FORMAT, PICTURE_FORMAT, SCENE_FORMATS};
use super::stage::next_version;
use super::uniforms::{Air, Frame};
use super::{Camera, Dress, Gpu, HeatLayer, Projection, Renderer, Stage, patches};
use crate::play::{Play, Unit};
use fogwright_runtime::CellRect;
use fogwright_runtime::look::Rgb;
use glam::UVec2;
use serde::{Deserialize, Serialize};
use wgpu::{BufferUsages, TextureUsages};

/// In the order of `shows` in `air.wgsl`. From `Softened` on, the fog alone is stretched over the picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shows {
    #[default]
    Fogged,
    Unfogged,
    Softened,
    RawFading,
    RawExplored,
    RawSolid,
    RawVisible,
}

/// Aids to editing that are drawn into the scene.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Guides {
    pub grid: bool,
    pub contours: bool,
    pub hillshade: bool,
    pub reference: bool,
    /// The ground is drawn in one flat grey.
    pub plain_ground: bool,
    /// The fog lets enough through to paint by.
    pub thin_fog: bool,
}

/// sRGB colours with alpha, laid over some cells after the fog.
pub struct Overlay {
    cells: CellRect,
    texture: wgpu::TextureView,
    version: u64,
}

impl Overlay {
    /// One texel for each of the local `cells`, which are not empty.
    pub fn new(gpu: &Gpu, cells: CellRect, texels: &[[u8; 4]]) -> Self {
        let own = cells.translate(cells.min * -1);
        let texture = gpu.grid_texture(own, PICTURE_FORMAT);
        gpu.write(&texture, own, own, texels);
        Self { cells, texture, version: next_version() }
    }

    /// One texel for each of the `blocks` of `side` x `side` cells.
    pub fn of_blocks(gpu: &Gpu, blocks: CellRect, side: i32, texels: &[[u8; 4]]) -> Self {
        Self { cells: CellRect::new(blocks.min * side, blocks.max * side), ..Self::new(gpu, blocks, texels) }
    }
}

#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub camera: Camera,
    pub size: UVec2,
    /// Play time, for noise and snow.
    pub seconds: f64,
    pub shows: Shows,
    pub guides: Guides,
    pub units: &'a [Unit],
    pub overlay: Option<&'a Overlay>,
    pub heat: Option<&'a HeatLayer>,
    pub background: Rgb,
}

impl Shot<'_> {
    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self {
            camera,
            size,
            seconds: 0.0,
            shows: Shows::Fogged,
            guides: Guides::default(),
            units: &[],
            overlay: None,
            heat: None,
            background: Rgb::hex(0x0f1115),
        }
    }
}

pub struct View {
    scene: [wgpu::TextureView; 2],
    depth: wgpu::TextureView,
    /// A copy for units to be drawn into, so that the scene's own stays good for the next frame.
    unit_depth: wgpu::TextureView,
    composed: wgpu::TextureView,
    smoothed: wgpu::TextureView,
    is_smoothed: bool,
    drawn_scene: Option<(Frame, u64, u64)>,
    drawn_air: Option<(Air, [u64; 3])>,
    drawn_units: Vec<Unit>,
    /// Of the ground and the obstacles, when they were last drawn.
    pub triangles: u32,
}

/// What the passes of one draw share.
struct Pass<'a> {
    renderer: &'a Renderer,
    dress: &'a Dress,
    play: &'a Play,
    projection: Projection,
    frame: wgpu::Buffer,
    air: wgpu::Buffer,
}

impl View {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let target =
            |format| gpu.texture(size.into(), format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        Self {
            scene: SCENE_FORMATS.map(target),
            depth: target(DEPTH_FORMAT),
            unit_depth: target(DEPTH_FORMAT),
            composed: target(PICTURE_FORMAT),
            smoothed: target(PICTURE_FORMAT),
            is_smoothed: false,
            drawn_scene: None,
            drawn_air: None,
            drawn_units: Vec::new(),
            triangles: 0,
        }
    }

    pub fn picture(&self) -> &wgpu::TextureView {
        if self.is_smoothed { &self.smoothed } else { &self.composed }
    }

    /// Draws what changed, and calls `after_pass` with the name of each pass once it is submitted.
    pub fn draw(
        &mut self,
        renderer: &Renderer,
        stage: &mut Stage,
        dress: &Dress,
        play: &Play,
        shot: &Shot,
        mut after_pass: impl FnMut(&'static str),
    ) {
        let (gpu, map) = (&renderer.gpu, play.map());
        if size_of_texture(&self.depth) != shot.size.to_array() {
            *self = Self::new(gpu, shot.size);
        }
        let projection = shot.camera.projection(&map.settings, shot.size.as_dvec2());
        let frame = Frame::new(map, stage, dress, shot, &projection);
        let air = Air::new(map, &dress.look, shot, shot.overlay.map_or(CellRect::EMPTY, |overlay| overlay.cells));
        let has_scene = matches!(shot.shows, Shows::Fogged | Shows::Unfogged);
        let scene_inputs = has_scene.then_some((frame, stage.version, dress.version));
        let (overlay, heat) =
            (shot.overlay.map_or(0, |overlay| overlay.version), shot.heat.map_or(0, |heat| heat.version));
        let air_inputs = Some((air, [dress.fog_version, overlay, heat]));
        if self.drawn_scene == scene_inputs && self.drawn_air == air_inputs && self.drawn_units == shot.units {
            return;
        }

        let pass = Pass { renderer, dress, play, projection, frame: gpu.uniform(frame), air: gpu.uniform(air) };
        if has_scene && self.drawn_scene != scene_inputs {
            gpu.submit(|encoder| self.draw_scene(encoder, &pass, stage));
            after_pass("scene");
        }
        (self.drawn_scene, self.drawn_air) = (scene_inputs, air_inputs);
        shot.units.clone_into(&mut self.drawn_units);
        gpu.submit(|encoder| self.composite(encoder, &pass, shot.overlay));
        after_pass("composite");
        if let Some(heat) = shot.heat.filter(|heat| has_scene && heat.grid().is_some()) {
            gpu.submit(|encoder| {
                heat.draw(renderer, encoder, &pass.frame, [&self.composed, &self.depth, &self.unit_depth])
            });
            after_pass("heat");
        }
        if has_scene && !shot.units.is_empty() {
            gpu.submit(|encoder| self.draw_units(encoder, &pass, shot.units));
            after_pass("units");
        }
        self.is_smoothed = has_scene && dress.quality.antialias;
        if self.is_smoothed {
            gpu.submit(|encoder| {
                let mut pass = render_pass(encoder, &[&self.smoothed], None, true);
                gpu.use_pipeline(&mut pass, &renderer.antialias, &[&self.composed, &renderer.clamped]);
                pass.draw(0..3, 0..1);
            });
            after_pass("antialias");
        }
    }

    fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        Pass { renderer, dress, play, projection, frame, .. }: &Pass,
        stage: &mut Stage,
    ) {
        let (gpu, palette) = (&renderer.gpu, &stage.palette);
        let patches = stage.patches(projection, &dress.quality);
        let near = patches.iter().filter(|patch| patch.has_props).map(|patch| patch.cells.intersect(stage.rect));
        let chunks = near.flat_map(|cells| cells.in_blocks(CHUNK).cells()).collect();
        let meshes = stage.props.meshes(gpu, play.fog().terrain(), palette, &chunks);
        self.triangles =
            (patches.len() as u32 * patches::INDEX_COUNT + meshes.iter().map(|(_, count)| count).sum::<u32>()) / 3;

        let mut pass = render_pass(encoder, &[&self.scene[0], &self.scene[1]], Some(&self.depth), true);
        let ground_picture = dress.ground_picture.view.as_ref().unwrap_or(&renderer.blank);
        gpu.use_pipeline(&mut pass, &renderer.props, &[frame, ground_picture, &renderer.clamped]);
        for (vertices, count) in &meshes {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw(0..*count, 0..1);
        }
        if patches.is_empty() {
            return;
        }
        let albedo = dress.albedo.view.as_ref().unwrap_or(&renderer.blank);
        let normal_map = dress.normal_map.view.as_ref().unwrap_or(&renderer.bumps);
        let reference = dress.reference.view.as_ref().unwrap_or(&renderer.blank);
        let Stage { ground, obstacles, drawn_heights, cover, .. } = &*stage;
        let Renderer { noise, clamped, repeating, .. } = renderer;
        gpu.use_pipeline(
            &mut pass,
            &renderer.ground,
            &[
                frame,
                ground,
                obstacles,
                drawn_heights,
                &dress.light,
                cover,
                noise,
                albedo,
                normal_map,
                reference,
                clamped,
                repeating,
                ground_picture,
            ],
        );
        let instances: Vec<_> = patches.iter().map(patches::Patch::instance).collect();
        pass.set_vertex_buffer(0, gpu.buffer_of(&instances, BufferUsages::VERTEX).slice(..));
        pass.set_index_buffer(renderer.patch_indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..patches::INDEX_COUNT, 0, 0..instances.len() as u32);
    }

    fn composite(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Pass { renderer, dress, frame, air, .. }: &Pass,
        overlay: Option<&Overlay>,
    ) {
        let ([color, normal], fog) = (&self.scene, &dress.fog);
        let overlay = overlay.map_or(&renderer.blank, |overlay| &overlay.texture);
        let mut pass = render_pass(encoder, &[&self.composed], None, true);
        renderer.gpu.use_pipeline(
            &mut pass,
            &renderer.composite,
            &[
                frame,
                air,
                color,
                normal,
                &self.depth,
                &fog.softened,
                &fog.cells,
                &renderer.noise,
                overlay,
                &renderer.repeating,
            ],
        );
        pass.draw(0..3, 0..1);
    }

    fn draw_units(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Pass { renderer, play, projection, frame, air, .. }: &Pass,
        units: &[Unit],
    ) {
        let (depth, copy) = (self.depth.texture(), self.unit_depth.texture());
        encoder.copy_texture_to_texture(depth.as_image_copy(), copy.as_image_copy(), depth.size());
        let mut pass = render_pass(encoder, &[&self.composed], Some(&self.unit_depth), false);
        renderer.gpu.use_pipeline(&mut pass, &renderer.units, &[frame, air]);
        renderer.unit_meshes.draw(&renderer.gpu, &mut pass, units, play, projection);
    }
}
