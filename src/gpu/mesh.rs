//! Small flat-shaded shapes, built on the CPU.

use glam::{Vec2, Vec3};

#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    position: Vec3,
    /// The last is how much sky the vertex sees.
    normal: [i8; 4],
    paint: Paint,
}

/// An sRGB colour, and a fourth byte that each shader reads in its own way.
pub type Paint = [u8; 4];

impl Vertex {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Uint8x4];
}

/// A point, and how much sky it sees, from 0 to 1.
pub type Corner = (Vec3, f32);

#[derive(Default)]
pub struct Mesh(pub Vec<Vertex>);

impl Mesh {
    /// Counter-clockwise as seen from outside. One without area is left out.
    pub fn triangle(&mut self, corners: [Corner; 3], paint: Paint) {
        let [a, b, c] = corners.map(|(position, _)| position);
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let vertex = |(position, sky): Corner| Vertex {
            position,
            normal: normal.extend(sky).to_array().map(|value| (value * 127.0) as i8),
            paint,
        };
        self.0.extend(corners.map(vertex));
    }

    pub fn quad(&mut self, [a, b, c, d]: [Corner; 4], paint: Paint) {
        self.triangle([a, b, c], paint);
        self.triangle([a, c, d], paint);
    }

    /// Turns a profile about the upright through `foot`. Each point is a radius, a height and its sky, from the bottom up.
    pub fn lathe(&mut self, foot: Vec3, sides: u32, turn: f32, profile: &[[f32; 3]], paint: Paint) {
        let spoke = |side: u32| Vec2::from_angle(turn - (side % sides) as f32 * std::f32::consts::TAU / sides as f32);
        let corner = |[radius, height, sky]: [f32; 3], spoke: Vec2| {
            (foot + Vec3::new(spoke.x * radius, height, spoke.y * radius), sky)
        };
        for side in 0..sides {
            let (from, to) = (spoke(side), spoke(side + 1));
            for &[low, high] in profile.array_windows() {
                self.quad([corner(low, from), corner(low, to), corner(high, to), corner(high, from)], paint);
            }
        }
    }
}
