//! One look on one stage: its softened fog, its baked light and its pictures.

use super::context::{size_of_rect, size_of_texture};
use super::fog_picture::FogPicture;
use super::renderer::LIGHT_FORMAT;
use super::stage::next_version;
use super::textures::FileTexture;
use super::uniforms::{Frame, to_sun};
use super::{Quality, Renderer, Stage};
use crate::map::Map;
use fogwright_runtime::CellRect;
use fogwright_runtime::look::Look;
use glam::Vec3;
use wgpu::{TextureFormat, TextureUsages};

const LONGEST_SHADOW_CELLS: f32 = 20.0;

pub struct Dress {
    pub(super) look: Look,
    pub quality: Quality,
    pub(super) fog: FogPicture,
    pub(super) light: wgpu::TextureView,
    pub(super) albedo: FileTexture,
    pub(super) normal_map: FileTexture,
    pub(super) reference: FileTexture,
    pub(super) ground_picture: FileTexture,
    /// These differ whenever the surfaces, or the fog, would be drawn otherwise.
    pub(super) version: u64,
    pub(super) fog_version: u64,
    baked_sun: Option<Vec3>,
    /// Pictures that could not be read, for the user to be told of.
    pub warnings: Vec<anyhow::Error>,
}

impl Dress {
    /// It shows nothing until its first update.
    pub fn new(renderer: &Renderer, stage: &Stage, quality: Quality) -> Self {
        Self {
            look: Look::default(),
            quality,
            fog: FogPicture::new(&renderer.gpu, stage.fog.rect),
            light: renderer.gpu.texture(light_size(stage, &quality), LIGHT_FORMAT, TextureUsages::RENDER_ATTACHMENT),
            albedo: FileTexture::default(),
            normal_map: FileTexture::default(),
            reference: FileTexture::default(),
            ground_picture: FileTexture::default(),
            version: 0,
            fog_version: 0,
            baked_sun: None,
            warnings: Vec::new(),
        }
    }

    /// Whether another update would change the picture, even with nothing new to show.
    pub fn is_busy(&self) -> bool {
        self.fog.is_fading()
            || [&self.albedo, &self.normal_map, &self.reference, &self.ground_picture]
                .iter()
                .any(|texture| texture.is_loading())
    }

    /// Follows each update of the stage. The fog fades for `seconds`, and infinity shows it at once.
    pub fn update(&mut self, renderer: &Renderer, stage: &Stage, map: &Map, look: &Look, seconds: f64) {
        if size_of_texture(&self.light) != light_size(stage, &self.quality)
            || size_of_texture(&self.fog.cells) != size_of_rect(stage.fog.rect)
        {
            *self = Self::new(renderer, stage, self.quality);
        }
        self.look.clone_from(look);
        self.look.fog.softness_cells = map.catalog.budget().softening.limit(look.fog.softness_cells);
        self.load_pictures(renderer, map, false);
        self.bake_light(renderer, stage);
        if self.fog.update(renderer, &stage.fog, &stage.changed_fog, &self.look.fog, seconds) {
            self.fog_version = next_version();
        }
    }

    pub fn load_pictures(&mut self, renderer: &Renderer, map: &Map, wait: bool) {
        let (surface, reference) =
            (&self.look.surface, map.catalog.reference.as_ref().map_or("", |reference| &reference.path));
        let art = map.catalog.ground_picture.as_ref();
        let pictures = [
            (&mut self.albedo, surface.albedo.path.as_str(), None, TextureFormat::Rgba8UnormSrgb),
            (&mut self.normal_map, surface.normal_map.path.as_str(), None, TextureFormat::Rgba8Unorm),
            (&mut self.reference, reference, None, TextureFormat::Rgba8UnormSrgb),
            (
                &mut self.ground_picture,
                art.map_or("", |art| &art.file),
                art.map(|art| &art.bytes),
                TextureFormat::Rgba8UnormSrgb,
            ),
        ];
        for (texture, path, bytes, format) in pictures {
            if texture.update(&renderer.gpu, path, bytes, format, wait).map_err(|warning| self.warnings.push(warning))
                != Ok(false)
            {
                self.version = next_version();
            }
        }
    }

    fn bake_light(&mut self, renderer: &Renderer, stage: &Stage) {
        let sun = to_sun(&self.look);
        let whole = [stage.rect];
        let changed = if self.baked_sun.replace(sun) == Some(sun) { &stage.changed_cells[..] } else { &whole };
        if changed.is_empty() {
            return;
        }
        let gpu = &renderer.gpu;
        let scale = size_of_texture(&self.light)[0] as i32 / stage.rect.max.x;
        let steps = (self.quality.shadow_samples / (stage.rect.area() * scale.pow(2) as usize)).min(36);
        let bake = gpu.uniform([scale as f32, LONGEST_SHADOW_CELLS, if steps < 6 { 0.0 } else { steps as f32 }, 0.0]);
        let frame = gpu.uniform(Frame::for_baking(stage, sun));
        // A change shades the cells around it, and those that lie away from the sun.
        let shadow =
            (-glam::Vec2::new(sun.x, sun.z).normalize_or_zero() * LONGEST_SHADOW_CELLS).as_ivec2().to_array().into();
        let reach = changed.iter().map(|rect| rect.union(rect.translate(shadow)).expand(4));
        let texels = reach.map(|rect| CellRect::new(rect.min * scale, rect.max * scale));
        let resources: [&dyn super::context::Bindable; 5] =
            [&frame, &stage.ground, &stage.obstacles, &stage.drawn_heights, &bake];
        gpu.submit(|encoder| gpu.draw_rects(encoder, &renderer.bake_light, &resources, &self.light, texels));
        self.version = next_version();
    }
}

/// Small maps get more than one texel for each cell, for crisper shadows.
fn light_size(stage: &Stage, quality: &Quality) -> [u32; 2] {
    let size = size_of_rect(stage.rect);
    let fits = |&scale: &u32| {
        stage.rect.area() * scale.pow(2) as usize <= quality.light_texels
            && size.iter().all(|side| side * scale <= 4096)
    };
    let scale = [4, 3, 2].into_iter().find(fits).unwrap_or(1);
    size.map(|side| side * scale)
}
