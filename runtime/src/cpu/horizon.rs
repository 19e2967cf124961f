//! Sight over hills and low obstacles: bounds on the horizon settle most cells, and the exact rule settles the rest.
//!
//! A cell is on diagonal `k = x + y`, at *bearing* `y / k`, and a height there has the *gradient* `height / k`.
//! A line is stopped by whatever it crosses with a gradient above its own. The octant is cut into wedges of bearing,
//! each less than a cell wide. Along an edge between two cells the gradient is linear in the bearing, so within a
//! wedge its extremes lie on the two sides or at the one cell of that diagonal between them. Running maxima of those
//! extremes bound the horizon from above and below.

use super::octants::{Lanes, Octants, UNLIMITED};
use super::quadrants::{Frame, Planes};
use super::ray::Ray;
use super::scene::Scene;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u64x4};
use fearless_simd_macros::simd;

/// Bearings are fixed point. A side's is odd, so it passes through no cell's centre or corner.
const BEARING_BITS: u32 = 19;
const ONE: i32 = 1 << BEARING_BITS;
const LAST_SIDE: i32 = ONE / 2 + 1;

/// Steps are prepared, and skipped by the exact rule, this many at a time.
const BLOCK: usize = 8;

/// A gradient's rounding error, with that of the one it is compared to, is under this share of its size plus a
/// quarter of this share of the ground's range. Closer calls go to the exact rule, so floats never decide a bit.
const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

#[derive(Default)]
pub struct Horizon {
    octants: Octants,
    crossings: Vec<Crossings>,
    /// Step `k` is at `k - 1`.
    steps: Vec<Step>,
    /// For each block, the highest of its steps' `upper`.
    block_uppers: Vec<Lanes>,
    /// The wedge's cells, as `[k, y]`.
    cells: Vec<[u16; 2]>,
}

/// Where a side runs through a block of steps. U and V are the cells that it passes between on each diagonal.
#[derive(Clone, Copy, Default)]
struct Crossings {
    u: [i32; BLOCK],
    nearer: [i32; BLOCK],
    /// What the cell before U, U itself and V add to the gradient of the column or row crossed, per step of height.
    weights: [[f32; BLOCK]; 3],
    per_k: [f32; BLOCK],
}

/// Gradients at one step of a wedge.
#[derive(Clone, Copy, Default)]
struct Step {
    /// So far in the wedge: the highest of all, the lowest on a column or row, and the lowest on the diagonal.
    highest: Lanes,
    lowest_edge: Lanes,
    lowest_diagonal: Lanes,
    /// The highest in the whole wedge.
    upper: Lanes,
    /// Bounds on the horizon that the earlier steps make.
    horizon_upper: Lanes,
    horizon_lower: Lanes,
}

impl Horizon {
    /// Marks the clear cells in `planes`.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes) {
        planes.extend(simd, frame, scene.stoppers(), planes.rows.len() - 1, planes.stride);
        planes.clear[0] = [1; 4];
        self.octants.fill(simd, scene, frame);
        match (scene.ground_blocks, scene.has_obstacles) {
            (true, false) => sweep_wedges::<S, true, false>(simd, self, scene, frame, planes),
            (true, true) => sweep_wedges::<S, true, true>(simd, self, scene, frame, planes),
            (false, _) => sweep_wedges::<S, false, true>(simd, self, scene, frame, planes),
        }
    }

    /// The last diagonal with a cell of the window in either wedge beside a side.
    fn last_diagonal(&self, frame: &Frame, side: i32) -> usize {
        let (last_x, last_y) = (self.octants.last_x as f32, self.octants.last_y as f32);
        let (bearing, widest_wedge) = (side as f32 / ONE as f32, 1.0 / (last_x + 1.0));
        let (low, high) = ((bearing - widest_wedge).max(1e-9), (bearing + widest_wedge).min(0.5));
        let in_circle = (frame.reach() + 1) as f32 / (high * high + (1.0 - high) * (1.0 - high)).sqrt();
        in_circle.min((last_x + 0.01) / (1.0 - high)).min((last_y + 0.01) / low) as usize
    }

    /// Finds where `side` crosses the diagonals up to `last`.
    #[inline(always)]
    fn trace<S: Simd>(&mut self, simd: S, side: i32, last: usize) {
        let stride = self.octants.stride as i32;
        let (zero, per_bearing) = (f32x8::splat(simd, 0.0), 1.0 / ONE as f32);
        let mut k = i32x8::simd_from(simd, [1, 2, 3, 4, 5, 6, 7, 8]);
        for crossings in &mut self.crossings[..last.div_ceil(BLOCK)] {
            let position = k * side;
            let (y, past_u) = (position >> BEARING_BITS, position & (ONE - 1));
            let u = y * (stride - 1) + k;
            let on_row = past_u.simd_lt(side);
            let edge = on_row.select(y, k - y - 1).max(1);
            let scale = f32x8::splat(simd, per_bearing) / edge.to_float::<f32x8<S>>();
            let before = on_row.select(past_u, i32x8::splat(simd, ONE) - past_u).to_float::<f32x8<S>>() * scale;
            let far = (past_u - side).abs().to_float::<f32x8<S>>() * scale;
            // Before the first diagonal there is only the revealer's own cell.
            let before = k.simd_eq(1).select(f32x8::splat(simd, 2.0), before);
            *crossings = Crossings {
                u: u.into(),
                nearer: past_u.simd_lt(ONE / 2).select(u, u + (stride - 1)).into(),
                weights: [before.into(), on_row.select(far, zero).into(), on_row.select(zero, far).into()],
                per_k: (f32x8::splat(simd, 1.0) / k.to_float::<f32x8<S>>()).into(),
            };
            k += BLOCK as i32;
        }
    }

    /// Lists the cells between two sides, and counts their ground among the extremes of the two steps that it ends.
    #[inline(always)]
    fn list_cells<S: Simd, const GROUND: bool>(&mut self, simd: S, sides: [i32; 2], last: usize) -> usize {
        let mut count = 0;
        for k in 1..last as i32 + 1 {
            let [before, y] = sides.map(|side| (k * side) >> BEARING_BITS);
            self.cells[count] = [k as u16, y as u16];
            count += usize::from(y != before);
        }
        if GROUND {
            for &[k, y] in &self.cells[..count] {
                let (k, y) = (usize::from(k), usize::from(y));
                let gradient = self.octants.ground[y * self.octants.stride + k - y].get(simd) * (1.0 / k as f32);
                for step in &mut self.steps[k - 1..k + 1] {
                    step.highest.set(step.highest.get(simd).max(gradient));
                    step.lowest_edge.set(step.lowest_edge.get(simd).min(gradient));
                }
            }
        }
        count
    }

    /// Walks the traced side, which closes one wedge and opens the next.
    #[inline(always)]
    fn march<S: Simd, const GROUND: bool, const OBSTACLES: bool>(&mut self, simd: S, last: usize) {
        let Octants { stride, ground, tops, .. } = &self.octants;
        let nothing = f32x8::splat(simd, f32::NEG_INFINITY);
        let (mut horizon_upper, mut horizon_lower) = (nothing, nothing);
        let blocks = self.steps[..last].chunks_mut(BLOCK).zip(&self.crossings).zip(&mut self.block_uppers);
        for ((steps, crossings), block_upper) in blocks {
            let mut highest_in_block = nothing;
            for (at, step) in (0..BLOCK).zip(steps) {
                let u = crossings.u[at] as usize;
                let v = u + stride - 1;
                let (mut edge, mut diagonal) = (nothing, nothing);
                if GROUND {
                    let (mut at_u, mut at_v) = (ground[u].get(simd), ground[v].get(simd));
                    let [before, of_u, of_v] = &crossings.weights;
                    edge = at_v.mul_add(of_v[at], at_u.mul_add(of_u[at], ground[u - 1].get(simd) * before[at]));
                    if OBSTACLES {
                        (at_u, at_v) = (at_u.max(tops[u].get(simd)), at_v.max(tops[v].get(simd)));
                    }
                    diagonal = at_u.min(at_v);
                }
                if OBSTACLES {
                    diagonal = diagonal.max(tops[crossings.nearer[at] as usize].get(simd));
                }
                diagonal *= crossings.per_k[at];

                step.horizon_upper.set(horizon_upper);
                step.horizon_lower.set(horizon_lower);
                let highest = if GROUND { edge.max(diagonal) } else { diagonal };
                let upper = step.highest.get(simd).max(highest);
                step.highest.set(highest);
                step.upper.set(upper);
                horizon_upper = horizon_upper.max(upper);
                highest_in_block = highest_in_block.max(upper);
                if GROUND {
                    horizon_lower = horizon_lower.max(step.lowest_edge.get(simd).min(edge));
                    step.lowest_edge.set(edge);
                }
                if OBSTACLES {
                    horizon_lower = horizon_lower.max(step.lowest_diagonal.get(simd).min(diagonal));
                    step.lowest_diagonal.set(diagonal);
                }
            }
            block_upper.set(highest_in_block);
        }
    }

    /// Of the `doubtful` octants, those in which the line to a cell on diagonal `n` is clear.
    /// Only steps that reach above `safe` can stop it.
    #[inline(always)]
    fn cast<S: Simd, const GROUND: bool, const OBSTACLES: bool>(
        &self,
        simd: S,
        mut ray: Ray<S>,
        n: usize,
        safe: f32x8<S>,
        mut doubtful: mask32x8<S>,
    ) -> mask32x8<S> {
        for (block, steps) in self.steps[..n - 1].chunks(BLOCK).enumerate() {
            if !(self.block_uppers[block].get(simd).simd_gt(safe) & doubtful).any_true() {
                continue;
            }
            for (at, step) in steps.iter().enumerate() {
                if (step.upper.get(simd).simd_gt(safe) & doubtful).any_true() {
                    doubtful &= !ray.is_stopped_at::<GROUND, OBSTACLES>(&self.octants, block * BLOCK + at + 1);
                }
            }
        }
        doubtful
    }
}

#[simd]
fn sweep_wedges<S: Simd, const GROUND: bool, const OBSTACLES: bool>(
    simd: S,
    horizon: &mut Horizon,
    scene: &Scene,
    frame: &Frame,
    planes: &mut Planes,
) {
    let most_steps = 2 * horizon.octants.last_x + 2;
    if horizon.steps.len() < most_steps {
        horizon.steps.resize(most_steps, Step::default());
        horizon.cells.resize(most_steps, [0; 2]);
        horizon.crossings.resize(most_steps.div_ceil(BLOCK), Crossings::default());
        horizon.block_uppers.resize(most_steps.div_ceil(BLOCK), Lanes::default());
    }
    let target = f32x8::splat(simd, scene.revealer.target.into());
    let range = if GROUND { scene.summary.highest_ground - scene.summary.lowest_ground } else { 0 };
    let least_error = f32::from(range) * ROUNDING / 4.0;

    let (mut side, mut last) = (0, horizon.last_diagonal(frame, 0));
    horizon.trace(simd, 0, last);
    horizon.march::<S, GROUND, OBSTACLES>(simd, last);
    while side < LAST_SIDE {
        let width = ONE / (last.max(horizon.octants.last_x) as i32 + 1);
        let next_side = ((side + width - 1) | 1).min(LAST_SIDE);
        let next_last = horizon.last_diagonal(frame, next_side);
        // The first wedge also takes the cells on the axis.
        let sides = [if side == 0 { -1 } else { side }, next_side];
        let count = horizon.list_cells::<S, GROUND>(simd, sides, last.min(next_last));
        horizon.trace(simd, next_side, next_last);
        horizon.march::<S, GROUND, OBSTACLES>(simd, next_last);
        (side, last) = (next_side, next_last);

        for &[k, y] in &horizon.cells[..count] {
            let (k, y) = (usize::from(k), usize::from(y));
            let x = k - y;
            if frame.widths.get(y).is_none_or(|&width| x > width.into()) {
                continue;
            }
            let index = y * horizon.octants.stride + x;
            let ground = horizon.octants.ground[index].get(simd);
            let mut rise = ground + target;
            if OBSTACLES {
                let top = horizon.octants.tops[index].get(simd);
                rise = (top - ground).simd_lt(UNLIMITED).select(rise.max(top), rise);
            }
            let gradient = rise * (1.0 / k as f32);
            let error = gradient.abs().mul_add(ROUNDING, least_error);
            let step = &horizon.steps[k - 1];
            let mut clear = step.horizon_upper.get(simd).simd_le(gradient - error);
            let doubtful = step.horizon_lower.get(simd).simd_le(gradient + error) & !clear;
            if doubtful.any_true() {
                let ray = Ray::new(simd, x, y, rise);
                clear |= horizon.cast::<S, GROUND, OBSTACLES>(simd, ray, k, gradient - error, doubtful);
            }
            let octants = clear.to_bitmask();
            mark(simd, planes, x, y, octants);
            mark(simd, planes, y, x, octants >> 4);
        }
    }
}

/// Marks a cell as clear in the quadrants of the low four bits.
#[inline(always)]
fn mark<S: Simd>(simd: S, planes: &mut Planes, x: usize, y: usize, quadrants: u64) {
    let bits = (u64x4::splat(simd, quadrants) >> u64x4::simd_from(simd, [0, 1, 2, 3]) & 1) << (x % 64) as u32;
    let words = &mut planes.clear[x / 64 * planes.stride + y];
    *words = (u64x4::simd_from(simd, *words) | bits).into();
}
