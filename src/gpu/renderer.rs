//! What all pictures share: the pipelines and the built-in meshes and textures.

use super::fog_picture::{BLUR_FORMAT, SOFTENED_FORMAT};
use super::mesh::Vertex;
use super::units::{UnitInstance, UnitMeshes};
use super::{Gpu, patches, shaders, textures};
use wgpu::{PrimitiveTopology, TextureFormat, VertexStepMode};

pub const SCENE_FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgba8Unorm];
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// It holds sRGB values that the shaders encode themselves, as egui and PNG take them.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// How much work a picture may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// The widest that a quad of ground is drawn.
    pub quad_pixels: f64,
    /// From this size of a cell on, obstacles are shapes and not colours on the ground.
    pub prop_pixels: f64,
    /// The most texels of baked light, and the most samples that the shadows in them take together.
    pub light_texels: usize,
    pub shadow_samples: usize,
    pub antialias: bool,
}

impl Quality {
    pub const FULL: Self =
        Self { quad_pixels: 7.0, prop_pixels: 1.8, light_texels: 1 << 21, shadow_samples: 1 << 28, antialias: true };
    /// For a software adapter.
    pub const LIGHT: Self =
        Self { quad_pixels: 20.0, prop_pixels: 3.0, light_texels: 1 << 19, shadow_samples: 1 << 23, antialias: false };
}

pub struct Renderer {
    pub gpu: Gpu,
    pub(super) fade: wgpu::ComputePipeline,
    pub(super) soften: [wgpu::RenderPipeline; 3],
    pub(super) bake_light: wgpu::RenderPipeline,
    pub(super) ground: wgpu::RenderPipeline,
    pub(super) props: wgpu::RenderPipeline,
    pub(super) composite: wgpu::RenderPipeline,
    pub(super) units: wgpu::RenderPipeline,
    pub(super) heat_flat: wgpu::RenderPipeline,
    pub(super) heat_relief: wgpu::RenderPipeline,
    pub(super) antialias: wgpu::RenderPipeline,
    pub(super) patch_indices: wgpu::Buffer,
    pub(super) unit_meshes: UnitMeshes,
    pub(super) noise: wgpu::TextureView,
    pub(super) bumps: wgpu::TextureView,
    /// One clear texel, for a binding that has nothing to show.
    pub(super) blank: wgpu::TextureView,
    pub(super) clamped: wgpu::Sampler,
    pub(super) repeating: wgpu::Sampler,
}

/// What a pipeline draws.
#[derive(Clone, Copy)]
enum Geometry {
    Screen,
    Rects,
    Patches,
    Props,
    Units,
    /// These two are blended with what is there.
    Glaze,
    Relief,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = |mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if gpu.is_software() {
                    wgpu::MipmapFilterMode::Nearest
                } else {
                    wgpu::MipmapFilterMode::Linear
                },
                ..Default::default()
            })
        };
        let soften = [("along_rows", BLUR_FORMAT), ("along_columns", BLUR_FORMAT), ("light_walls", SOFTENED_FORMAT)];
        let (noise, bumps) = textures::noise_and_bumps(gpu);
        Self {
            fade: gpu.compute_pipeline(shaders::FADE),
            soften: soften
                .map(|(entry, format)| pipeline(gpu, shaders::SOFTEN, Some(entry), Geometry::Rects, &[format])),
            bake_light: pipeline(gpu, shaders::BAKE_LIGHT, None, Geometry::Rects, &[LIGHT_FORMAT]),
            ground: pipeline(gpu, shaders::GROUND, None, Geometry::Patches, &SCENE_FORMATS),
            props: pipeline(gpu, shaders::PROPS, None, Geometry::Props, &SCENE_FORMATS),
            composite: pipeline(gpu, shaders::COMPOSITE, None, Geometry::Screen, &[PICTURE_FORMAT]),
            units: pipeline(gpu, shaders::UNITS, None, Geometry::Units, &[PICTURE_FORMAT]),
            heat_flat: pipeline(gpu, shaders::HEAT_FLAT, None, Geometry::Glaze, &[PICTURE_FORMAT]),
            heat_relief: pipeline(gpu, shaders::HEAT_RELIEF, None, Geometry::Relief, &[PICTURE_FORMAT]),
            antialias: pipeline(gpu, shaders::ANTIALIAS, None, Geometry::Screen, &[PICTURE_FORMAT]),
            patch_indices: gpu.buffer_of(&patches::indices(), wgpu::BufferUsages::INDEX),
            unit_meshes: UnitMeshes::new(gpu),
            noise,
            bumps,
            blank: gpu.texture([1, 1], PICTURE_FORMAT, wgpu::TextureUsages::empty()),
            clamped: sampler(wgpu::AddressMode::ClampToEdge),
            repeating: sampler(wgpu::AddressMode::Repeat),
            gpu: gpu.clone(),
        }
    }
}

fn pipeline(
    gpu: &Gpu,
    source: &str,
    fragment: Option<&str>,
    geometry: Geometry,
    formats: &[TextureFormat],
) -> wgpu::RenderPipeline {
    let layout = |bytes: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: bytes as u64, step_mode, attributes })
    };
    let four_floats = layout(16, VertexStepMode::Instance, &wgpu::vertex_attr_array![0 => Float32x4]);
    let vertices = layout(size_of::<Vertex>(), VertexStepMode::Vertex, &Vertex::ATTRIBUTES);
    let buffers = match geometry {
        Geometry::Screen | Geometry::Glaze => vec![],
        Geometry::Relief => vec![layout(16, VertexStepMode::Vertex, &wgpu::vertex_attr_array![0 => Float32x4])],
        Geometry::Rects | Geometry::Patches => vec![four_floats],
        Geometry::Props => vec![vertices],
        Geometry::Units => {
            vec![vertices, layout(size_of::<UnitInstance>(), VertexStepMode::Instance, &UnitInstance::ATTRIBUTES)]
        }
    };
    let is_solid = !matches!(geometry, Geometry::Screen | Geometry::Rects | Geometry::Glaze);
    let blend = matches!(geometry, Geometry::Glaze | Geometry::Relief).then_some(wgpu::BlendState::ALPHA_BLENDING);
    let topology = if matches!(geometry, Geometry::Rects) {
        PrimitiveTopology::TriangleStrip
    } else {
        PrimitiveTopology::TriangleList
    };
    let (module, targets) = (
        gpu.module(source),
        formats.iter().map(|&format| Some(wgpu::ColorTargetState { blend, ..format.into() })).collect::<Vec<_>>(),
    );
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology,
            cull_mode: is_solid.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: is_solid.then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: fragment,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
