//! Units as instances of a few shapes.

use super::mesh::{Mesh, Paint};
use super::{Gpu, Projection};
use crate::map::{cell_of, cells_around, interpolate};
use crate::play::{Figure, Play, Unit};
use fogwright_runtime::Mask;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};
use std::ops::Range;

/// The last is a speck, for any unit that is too small to make out.
const SHAPES: [Option<Figure>; 7] = {
    use Figure::*;
    [Some(Revealer), Some(Tower), Some(Flyer), Some(Hider), Some(Building), Some(Agent), None]
};
const LARGEST_SPECK_PIXELS: f64 = 4.5;
/// A unit stays this wide, however far away it is.
const LEAST_PIXELS: f64 = 11.0;

#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct UnitInstance {
    place: [f32; 4],
    size: Vec2,
    /// sRGB, and whether it is only remembered.
    color: [u8; 4],
}

impl UnitInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x2, 5 => Unorm8x4];

    /// With its width in pixels. `None` if it is out of the picture.
    fn new(unit: &Unit, play: &Play, projection: &Projection, least_pixels: f64) -> Option<(Self, f64)> {
        let (map, terrain) = (play.map(), play.fog().terrain());
        let point = map.settings.local_from_grid(unit.pose.position);
        let steps = interpolate(terrain.rect(), point, |cell| terrain.ground_at(cell));
        let foot = DVec3::new(point.x, steps * map.settings.cells_per_step(), point.y);
        let [width, height] = unit.size.map(|length| length / map.settings.bounds.cell_size);
        let pixels_per_cell = projection.pixels_per_cell(foot);
        let shown_width = width.max(least_pixels / pixels_per_cell);
        let shown_height = height + shown_width - width;
        let is_in_picture = projection.to_screen(foot).is_some_and(|at| at == at.clamp(DVec2::ZERO, projection.size));
        if !is_in_picture && !projection.may_see(foot - shown_width, foot + shown_width + DVec3::Y * shown_height) {
            return None;
        }
        let [red, green, blue] = unit.color.0;
        let color = [red, green, blue, 255 * u8::from(unit.remembered)];
        let place = Vec4::from((foot.as_vec3(), unit.pose.facing_degrees.to_radians() as f32)).to_array();
        Some((
            Self { place, size: Vec2::new(shown_width as f32, shown_height as f32), color },
            shown_width * pixels_per_cell,
        ))
    }
}

pub struct UnitMeshes {
    vertices: wgpu::Buffer,
    ranges: [Range<u32>; SHAPES.len()],
}

impl UnitMeshes {
    pub fn new(gpu: &Gpu) -> Self {
        let mut mesh = Mesh::default();
        let ranges = SHAPES.map(|figure| {
            let start = mesh.0.len() as u32;
            add_figure(&mut mesh, figure);
            start..mesh.0.len() as u32
        });
        Self { vertices: gpu.buffer_of(&mesh.0, wgpu::BufferUsages::VERTEX), ranges }
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, units: &[Unit], play: &Play, projection: &Projection) {
        // On a minimap, or in a crowd, full-sized markers would hide the map.
        let least_pixels =
            LEAST_PIXELS.min(projection.size.min_element() / (units.len() as f64).sqrt().mul_add(2.5, 30.0));
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        let mut by_shape = SHAPES.map(|_| Vec::new());
        // Specks that would cover each other are drawn once, so their number follows the picture's size.
        let mut specks = Mask::new(cells_around([DVec2::ZERO, projection.size / 2.0]));
        for unit in units {
            let least_pixels =
                if unit.figure == Figure::Agent { least_pixels.min(LEAST_PIXELS / 2.0) } else { least_pixels };
            let Some((instance, pixels)) = UnitInstance::new(unit, play, projection, least_pixels) else { continue };
            let shape = (pixels > LARGEST_SPECK_PIXELS).then_some(unit.figure);
            let speck = shape.is_none().then(|| projection.to_screen(Vec4::from(instance.place).truncate().as_dvec3()));
            match speck.flatten().map(|at| cell_of(at / 2.0)).filter(|&at| specks.rect().contains(at)) {
                Some(at) if specks.get(at) => continue,
                Some(at) => specks.set(at),
                None => {}
            }
            by_shape[SHAPES.iter().position(|&other| other == shape).expect("every figure has a shape")].push(instance);
        }
        for (instances, range) in by_shape.into_iter().zip(self.ranges.clone()) {
            if !instances.is_empty() {
                pass.set_vertex_buffer(1, gpu.buffer_of(&instances, wgpu::BufferUsages::VERTEX).slice(..));
                pass.draw(range, 0..instances.len() as u32);
            }
        }
    }
}

/// One unit wide and high, facing north.
fn add_figure(mesh: &mut Mesh, figure: Option<Figure>) {
    const TEAM: Paint = [0, 0, 0, 255];
    const PALE: Paint = [255, 255, 255, 70];
    const DARK: Paint = [18, 20, 28, 10];
    let mut lathe = |sides, turn, profile: &[[f32; 2]], paint| {
        mesh.lathe(
            Vec3::ZERO,
            sides,
            turn,
            &profile.iter().map(|&[radius, height]| [radius, height, 1.0]).collect::<Vec<_>>(),
            paint,
        );
    };
    let Some(figure) = figure else { return lathe(4, 0.0, &[[0.7, 0.0], [0.0, 1.0]], TEAM) };
    match figure {
        Figure::Revealer => {
            lathe(10, 0.0, &[[0.62, -0.1], [0.62, 0.06], [0.0, 0.08]], DARK);
            lathe(10, 0.0, &[[0.5, 0.06], [0.24, 0.62], [0.34, 0.72], [0.0, 0.76]], TEAM);
            lathe(8, 0.0, &[[0.1, 0.72], [0.24, 0.84], [0.17, 0.96], [0.0, 1.0]], PALE);
        }
        Figure::Tower => {
            lathe(8, 0.0, &[[0.46, -0.1], [0.32, 0.66], [0.48, 0.72], [0.48, 0.8]], PALE);
            lathe(8, 0.0, &[[0.6, 0.8], [0.0, 1.0]], TEAM);
        }
        Figure::Flyer => {
            lathe(8, 0.0, &[[0.16, 0.0], [0.02, 0.02], [0.02, 0.95]], DARK);
            let (nose, tail) = ((Vec3::new(0.0, 0.97, -0.6), 1.0), (Vec3::new(0.0, 1.04, 0.2), 1.0));
            let [left, right] = [-0.6, 0.6].map(|x| (Vec3::new(x, 0.95, 0.45), 1.0));
            mesh.triangle([nose, left, tail], TEAM);
            mesh.triangle([nose, tail, right], TEAM);
        }
        Figure::Hider => {
            lathe(4, 0.0, &[[0.8, -0.1], [0.8, 0.06], [0.0, 0.08]], DARK);
            lathe(4, 0.0, &[[0.1, 0.06], [0.62, 0.5], [0.0, 1.0]], TEAM);
        }
        // There may be tens of thousands, so it has few faces.
        Figure::Agent => {
            lathe(5, 0.0, &[[0.7, 0.02], [0.0, 0.04]], DARK);
            lathe(5, 0.0, &[[0.25, 0.0], [0.48, 0.75], [0.0, 1.0]], TEAM);
        }
        Figure::Building => {
            lathe(4, FRAC_PI_4, &[[0.62, -0.3], [0.62, 0.55]], PALE);
            lathe(4, FRAC_PI_4, &[[FRAC_1_SQRT_2, 0.55], [0.0, 1.0]], TEAM);
        }
    }
}
