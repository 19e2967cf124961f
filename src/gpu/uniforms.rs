//! A look, a camera and a stage, as the shaders take them.

use super::context::size_of_texture;
use super::shaders::shader_struct;
use super::{Dress, Shot, Stage};
use crate::map::{Map, corner_of, direction_of};
use fogwright_runtime::CellRect;
use fogwright_runtime::look::{Blend, Look, Rgb, Tiling};
use glam::{DVec2, DVec3, Vec2, Vec3};

shader_struct!(Frame in COMPOSITE, tested by frame_is_laid_out_as_in_the_shader {
    clip_from_near: [f32; 16],
    near_from_clip: [f32; 16],
    origin: Vec3,
    cell_size: f32,
    eye: Vec3,
    cells_per_step: f32,
    forward: Vec3,
    floor_height: f32,
    map_size: Vec2,
    relief: Vec2,
    corner: Vec2,
    contour_spacing: f32,
    hillshade: f32,
    to_sun: Vec3,
    shadows: f32,
    sun_color: Vec3,
    toon_amount: f32,
    ambient_color: Vec3,
    toon_steps: f32,
    tint: Vec3,
    bump_scale: f32,
    low_color: Vec3,
    variation: f32,
    high_color: Vec3,
    has_albedo: f32,
    cliff_color: Vec3,
    reference_opacity: f32,
    albedo_tiling: Vec3,
    snow_level: f32,
    normal_tiling: Vec3,
    snow_softness: f32,
    snow_color: Vec3,
    plain_ground: f32,
    snow_direction: Vec3,
    padding: f32,
    reference_rect: [f32; 4],
    picture_rect: [f32; 4],
});

shader_struct!(Air in COMPOSITE, tested by air_is_laid_out_as_in_the_shader {
    fog_color: Vec3,
    fog_opacity: f32,
    explored_tint: Vec3,
    explored_saturation: f32,
    distance_color: Vec3,
    distance_mode: u32,
    distance_range: Vec3,
    is_radial: f32,
    outline_color: Vec3,
    outline_pixels: f32,
    background: Vec3,
    grid_opacity: f32,
    noise_tiling: Vec3,
    noise_strength: f32,
    edge: Vec2,
    multiplies: f32,
    fog_scale: f32,
    overlay_rect: [f32; 4],
    shows: u32,
    see_through: f32,
    padding_b: [u32; 2],
});

/// Ground whose heights differ by less than this, in world units, does not run through all its colours.
const LEAST_RELIEF: f32 = 10.0;

/// How much of the ground shows through thinned fog.
const THIN_FOG: f32 = 0.16;

fn linear(color: Rgb) -> Vec3 {
    color.to_linear().into()
}

pub fn to_sun(look: &Look) -> Vec3 {
    let (heading, (sin, cos)) =
        (direction_of(look.light.sun_azimuth_degrees), look.light.sun_elevation_degrees.to_radians().sin_cos());
    DVec3::new(heading.x * cos, sin, heading.y * cos).as_vec3()
}

impl Frame {
    pub fn for_baking(stage: &Stage, to_sun: Vec3) -> Self {
        Self {
            cells_per_step: stage.palette.cells_per_step,
            map_size: corner_of(stage.rect.max).as_vec2(),
            to_sun,
            ..Self::default()
        }
    }

    pub fn new(map: &Map, stage: &Stage, dress: &Dress, shot: &Shot, projection: &super::Projection) -> Self {
        let (settings, Look { surface, light, toon, snow, .. }) = (&map.settings, &dress.look);
        let cell_size = settings.bounds.cell_size;
        let tiling = |tiling: &Tiling| {
            DVec3::new(cell_size / tiling.size.max(1e-6), tiling.offset[0], tiling.offset[1]).as_vec3()
        };
        let [lowest, highest] = stage.relief.extremes().map(|steps| f32::from(steps) * stage.palette.cells_per_step);
        let reference = map.catalog.reference.as_ref().zip(dress.reference.view.as_ref().map(size_of_texture));
        let (reference_rect, reference_opacity) = reference.map_or(([0.0; 4], 0.0), |(reference, [width, height])| {
            let corner = settings.local_from_grid(reference.corner);
            (
                [
                    corner.x,
                    corner.y,
                    reference.width_cells,
                    reference.width_cells * f64::from(height) / f64::from(width),
                ],
                reference.opacity,
            )
        });
        // About twenty contours, at a round number of world units.
        let contour_spacing =
            (f64::from(highest - lowest) * cell_size / 20.0).max(0.5).log2().ceil().exp2() / cell_size;
        Self {
            clip_from_near: projection.clip_from_near.as_mat4().to_cols_array(),
            near_from_clip: projection.near_from_clip.as_mat4().to_cols_array(),
            origin: projection.origin.as_vec3(),
            cell_size: cell_size as f32,
            eye: projection.eye.as_vec3(),
            forward: projection.forward.as_vec3(),
            floor_height: stage.floor_height(),
            relief: Vec2::new(lowest, highest.max(lowest + LEAST_RELIEF / cell_size as f32)),
            corner: corner_of(settings.corner).as_vec2(),
            contour_spacing: if shot.guides.contours { contour_spacing as f32 } else { 0.0 },
            hillshade: if shot.guides.hillshade { 0.85 } else { 0.0 },
            shadows: light.shadows as f32,
            sun_color: linear(light.sun_color) * light.sun_intensity as f32,
            toon_amount: toon.amount as f32,
            ambient_color: linear(light.ambient_color) * light.ambient_intensity as f32,
            toon_steps: toon.steps.clamp(1, 30) as f32,
            tint: linear(surface.tint),
            bump_scale: surface.bump_scale as f32,
            low_color: linear(surface.low_color),
            variation: surface.variation as f32,
            high_color: linear(surface.high_color),
            has_albedo: dress.albedo.view.is_some().into(),
            cliff_color: linear(surface.cliff_color),
            reference_opacity: if shot.guides.reference { reference_opacity as f32 } else { 0.0 },
            albedo_tiling: tiling(&surface.albedo),
            snow_level: snow.level_at(shot.seconds) as f32,
            normal_tiling: tiling(&surface.normal_map),
            snow_softness: snow.softness as f32,
            snow_color: linear(snow.color),
            plain_ground: shot.guides.plain_ground.into(),
            snow_direction: DVec3::from(snow.direction).normalize_or(DVec3::Y).as_vec3(),
            reference_rect: reference_rect.map(|value| value as f32),
            picture_rect: map.catalog.ground_picture.as_ref().map_or([0.0, 0.0, 1.0, 1.0], |picture| {
                let corner = settings.local_from_grid(picture.corner);
                [corner.x, corner.y, picture.size.x, picture.size.y].map(|value| value as f32)
            }),
            ..Self::for_baking(stage, to_sun(&dress.look))
        }
    }
}

impl Air {
    pub fn new(map: &Map, look: &Look, shot: &Shot, overlay: CellRect) -> Self {
        let Look { fog, noise, distance_fog, toon, .. } = look;
        // The noise texture has four billows a side, and its faster layer repeats after two of its widths.
        let noise_width = 4.0 * noise.scale.max(1e-3);
        let drift = (direction_of(noise.direction_degrees) * noise.speed * shot.seconds / noise_width)
            .rem_euclid(DVec2::splat(2.0));
        Self {
            fog_color: linear(fog.color),
            fog_opacity: fog.opacity as f32,
            explored_tint: linear(fog.explored_tint) * fog.explored_brightness as f32,
            explored_saturation: fog.explored_saturation as f32,
            distance_color: linear(distance_fog.color),
            distance_mode: distance_fog.mode as u32,
            distance_range: DVec3::new(distance_fog.start, distance_fog.end, distance_fog.density).as_vec3(),
            is_radial: distance_fog.radial.into(),
            outline_color: linear(toon.outline_color),
            outline_pixels: toon.outline_pixels.min(16.0) as f32,
            background: shot.background.0.map(|channel| f32::from(channel) / 255.0).into(),
            grid_opacity: if shot.guides.grid { 0.22 } else { 0.0 },
            noise_tiling: DVec3::new(map.settings.bounds.cell_size / noise_width, drift.x, drift.y).as_vec3()
                * f32::from(noise.strength > 0.0),
            noise_strength: noise.strength as f32,
            edge: DVec2::new(fog.edge_start, fog.edge_end).clamp(DVec2::ZERO, DVec2::new(0.999, 1.0)).as_vec2(),
            multiplies: (fog.blend == Blend::Multiply).into(),
            fog_scale: map.catalog.presets.chosen_budget().fog_scale as f32,
            overlay_rect: if overlay.is_empty() {
                [-9.0, -9.0, 1.0, 1.0]
            } else {
                [overlay.min.x as f32, overlay.min.y as f32, overlay.columns() as f32, overlay.rows() as f32]
            },
            shows: shot.shows as u32,
            see_through: if shot.guides.thin_fog { THIN_FOG } else { 0.0 },
            ..Self::default()
        }
    }
}
