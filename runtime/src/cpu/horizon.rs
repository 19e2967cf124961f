//! Sight over hills and low obstacles: bounds on the horizon settle most cells, and the exact rule settles the rest.

use super::bits::set_bits;
use super::doubts::Doubts;
use super::layout::Layout;
use super::octants::Octants;
use super::planes::Planes;
use super::quadrants::Frame;
use super::ray::{Crossing, Ray, Walk};
use super::scene::Scene;
use super::seen::Seen;
use super::wedge::Wedge;
use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use std::sync::LazyLock;

/// Up to this reach, lines are so short that taking every step costs less than ruling steps out.
pub const SHORT_REACH: usize = 12;

/// A gradient's rounding error, with that of the one it is compared to, is under this share of its size plus a
/// quarter of this share of the ground's range. Closer calls go to the exact rule, so floats never decide a bit.
const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

#[derive(Default)]
pub struct Horizon {
    octants: Octants,
    layouts: Vec<Layout>,
    wedge: Wedge,
    doubts: Doubts,
    seen: Seen,
}

impl Horizon {
    /// Marks the clear cells in `planes`.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes) {
        self.octants.fill(simd, scene, frame);
        self.seen.reset(self.octants.stride);
        match (scene.ground_blocks, !scene.obstacles.is_empty()) {
            (true, false) => self.cast::<S, true, false>(simd, scene, frame),
            (true, true) => self.cast::<S, true, true>(simd, scene, frame),
            (false, _) => self.cast::<S, false, true>(simd, scene, frame),
        }
        planes.fetch(simd, scene, frame, planes.fetched.len() - 1, planes.stride);
        self.seen.mark_clear(simd, frame, planes);
    }

    #[inline(always)]
    fn cast<S: Simd, const GROUND: bool, const OBSTACLES: bool>(&mut self, simd: S, scene: &Scene, frame: &Frame) {
        if frame.reach() <= SHORT_REACH {
            self.cast_every_step::<S, GROUND, OBSTACLES>(simd, scene);
        } else {
            self.cast_in_wedges::<S, GROUND, OBSTACLES>(simd, scene);
        }
    }

    #[simd]
    fn cast_every_step<S: Simd, const GROUND: bool, const OBSTACLES: bool>(&mut self, simd: S, scene: &Scene) {
        let Self { octants, seen, .. } = self;
        let radius_squared = scene.revealer.range_squared();
        for (ray, crossings) in SHORT_RAYS.iter().take_while(|(ray, _)| length_squared(*ray) <= radius_squared) {
            let mut walk = Walk::new::<OBSTACLES>(simd, octants, *ray);
            for crossing in crossings {
                walk.step::<GROUND, OBSTACLES>(octants, crossing);
            }
            seen.set(*ray, walk.clear());
        }
    }

    #[simd]
    fn cast_in_wedges<S: Simd, const GROUND: bool, const OBSTACLES: bool>(&mut self, simd: S, scene: &Scene) {
        let Self { octants, layouts, wedge, doubts, seen } = self;
        let range = if GROUND { scene.summary.highest_ground - scene.summary.lowest_ground } else { 0 };
        let least_error = f32::from(range) * ROUNDING / 4.0;
        let infinity = f32x8::splat(simd, f32::INFINITY);
        let mut harmless = [infinity; 64];
        let layout = Layout::of(octants.shape, layouts);
        wedge.reserve(2 * octants.shape.last_x + 1);
        for side in &layout.sides {
            let cells = &layout.cells[side.cells.clone()];
            wedge.advance::<S, GROUND, OBSTACLES>(simd, octants, side, cells);
            for rays in cells.chunks(64) {
                let mut doubtful = 0;
                for ((at, &ray), harmless) in rays.iter().enumerate().zip(&mut harmless) {
                    let step = &wedge.steps()[ray.n() - 1];
                    let gradient = octants.rise::<S, OBSTACLES>(simd, ray) * step.per_k;
                    let error = gradient.abs().mul_add(ROUNDING, least_error);
                    let certain = step.horizon_upper.get(simd).simd_le(gradient - error);
                    let open = step.horizon_lower.get(simd).simd_le(gradient + error) & !certain;
                    seen.set(ray, certain.to_bitmask() as u8);
                    *harmless = open.select(gradient - error, infinity);
                    doubtful |= u64::from(open.any_true()) << at;
                }
                for at in set_bits(doubtful) {
                    doubts.add(wedge, rays[at], harmless[at]);
                }
            }
            doubts.settle::<S, GROUND, OBSTACLES>(simd, wedge, octants, seen);
        }
    }
}

fn length_squared(ray: Ray) -> u32 {
    u32::from(ray.x).pow(2) + u32::from(ray.y).pow(2)
}

/// Every line of short reach with its steps, shortest first.
static SHORT_RAYS: LazyLock<Vec<(Ray, Vec<Crossing>)>> = LazyLock::new(|| {
    let mut rays = Vec::from_iter((1..=SHORT_REACH as u16).flat_map(|x| (0..=x).map(move |y| Ray { x, y })));
    rays.sort_by_key(|&ray| length_squared(ray));
    let stride = Octants::stride_for(SHORT_REACH);
    rays.into_iter().map(|ray| (ray, (1..ray.n()).map(|k| ray.crossing(k, stride)).collect())).collect()
});
