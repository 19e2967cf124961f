//! Bounds on the horizon in one wedge of the octant after another.
//!
//! A height on diagonal `k` has the *gradient* `height / k`, and a line is stopped by whatever it crosses with a
//! gradient above its own. Along an edge between two cells the gradient is linear in the bearing. So at each step
//! its extremes lie on the wedge's two sides or at a cell between them, and their running maxima bound the horizon.

use super::layout::{BEARING_BITS, ONE, Side};
use super::octants::{Lanes, Octants};
use super::ray::Ray;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// Steps are kept, and ruled out, this many at a time.
pub const BLOCK: usize = 8;

#[derive(Default)]
pub struct Wedge {
    traces: Vec<Trace>,
    /// Step `k` is at `k - 1`.
    steps: Vec<Step>,
    /// For each block, the highest of its steps' `upper`.
    block_uppers: Vec<Lanes>,
}

/// Where a side runs through a block of steps. U and V are the cells that it passes between on each diagonal.
#[derive(Clone, Copy, Default)]
struct Trace {
    u: [i32; BLOCK],
    nearer: [i32; BLOCK],
    /// What the cell before U, U itself and V add to the gradient of the column or row crossed, per step of height.
    weights: [[f32; BLOCK]; 3],
}

/// Gradients at one step.
#[derive(Clone, Copy, Default)]
pub struct Step {
    /// Since the last side: the highest of all, the lowest on a column or row, and the lowest on the diagonal.
    highest: Lanes,
    lowest_edge: Lanes,
    lowest_diagonal: Lanes,
    /// The highest in the whole wedge.
    pub upper: Lanes,
    /// Bounds on the horizon that the earlier steps make.
    pub horizon_upper: Lanes,
    pub horizon_lower: Lanes,
    pub per_k: f32,
}

impl Wedge {
    /// Runs on in whole blocks, with no meaning past the farthest cell.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Runs on like [`Wedge::steps`].
    pub fn block_uppers(&self) -> &[Lanes] {
        &self.block_uppers
    }

    #[inline]
    pub fn reserve(&mut self, last_diagonal: usize) {
        let steps = (last_diagonal + 1).next_multiple_of(BLOCK * BLOCK).max(self.steps.len());
        let new_step = |index| Step { per_k: 1.0 / (index + 1) as f32, ..Step::default() };
        self.steps.extend((self.steps.len()..steps).map(new_step));
        self.traces.resize(steps / BLOCK, Trace::default());
        self.block_uppers.resize(steps / BLOCK, Lanes::default());
    }

    /// Becomes the wedge from the side before to this one, which holds `cells`.
    #[inline(always)]
    pub fn advance<S: Simd, const GROUND: bool, const OBSTACLES: bool>(
        &mut self,
        simd: S,
        octants: &Octants,
        side: &Side,
        cells: &[Ray],
    ) {
        self.trace(simd, octants.stride, side);
        if GROUND {
            self.include_cells(simd, octants, cells);
        }
        self.march::<S, GROUND, OBSTACLES>(simd, octants, side.last);
    }

    #[inline(always)]
    fn trace<S: Simd>(&mut self, simd: S, stride: usize, &Side { bearing: side, last, .. }: &Side) {
        let (to_v, zero) = (stride as i32 - 1, f32x8::splat(simd, 0.0));
        let mut k = i32x8::simd_from(simd, [1, 2, 3, 4, 5, 6, 7, 8]);
        for trace in &mut self.traces[..last.div_ceil(BLOCK)] {
            let position = k * side;
            let (y, past_u) = (position >> BEARING_BITS, position & (ONE - 1));
            let (u, on_row) = (y * to_v + k, past_u.simd_lt(side));
            let edge = on_row.select(y, k - y - 1).max(1);
            let scale = f32x8::splat(simd, 1.0 / ONE as f32) / edge.to_float::<f32x8<S>>();
            let before = on_row.select(past_u, i32x8::splat(simd, ONE) - past_u).to_float::<f32x8<S>>() * scale;
            let far = (past_u - side).abs().to_float::<f32x8<S>>() * scale;
            *trace = Trace {
                u: u.into(),
                nearer: past_u.simd_lt(ONE / 2).select(u, u + to_v).into(),
                weights: [before.into(), on_row.select(far, zero).into(), on_row.select(zero, far).into()],
            };
            k += BLOCK as i32;
        }
    }

    /// Counts each cell's ground among the extremes of the two steps whose edges end at it.
    #[inline(always)]
    fn include_cells<S: Simd>(&mut self, simd: S, octants: &Octants, cells: &[Ray]) {
        for &cell in cells {
            let steps = &mut self.steps[cell.n() - 1..][..2];
            let gradient = octants.ground[octants.index_of(cell)].get(simd) * steps[0].per_k;
            for step in steps {
                step.highest.set(step.highest.get(simd).max(gradient));
                step.lowest_edge.set(step.lowest_edge.get(simd).min(gradient));
            }
        }
    }

    /// Walks the traced side, which closes this wedge and opens the next.
    #[inline(always)]
    fn march<S: Simd, const GROUND: bool, const OBSTACLES: bool>(&mut self, simd: S, octants: &Octants, last: usize) {
        let ([ground, tops], stride) = (octants.planes::<OBSTACLES>(), octants.stride);
        let nothing = f32x8::splat(simd, f32::NEG_INFINITY);
        let (mut horizon_upper, mut horizon_lower) = (nothing, nothing);
        let blocks = self.steps[..last].chunks_mut(BLOCK).zip(&self.traces).zip(&mut self.block_uppers);
        for ((steps, trace), block_upper) in blocks {
            let mut highest_in_block = nothing;
            for (at, step) in (0..BLOCK).zip(steps) {
                let (mut edge, mut diagonal) = (nothing, nothing);
                if GROUND {
                    let (u, [before, of_u, of_v]) = (trace.u[at] as usize, &trace.weights);
                    let v = u + stride - 1;
                    let (mut at_u, mut at_v) = (ground[u].get(simd), ground[v].get(simd));
                    edge = at_v.mul_add(of_v[at], at_u.mul_add(of_u[at], ground[u - 1].get(simd) * before[at]));
                    if OBSTACLES {
                        (at_u, at_v) = (at_u.max(tops[u].get(simd)), at_v.max(tops[v].get(simd)));
                    }
                    diagonal = at_u.min(at_v);
                }
                if OBSTACLES {
                    diagonal = diagonal.max(tops[trace.nearer[at] as usize].get(simd));
                }
                diagonal *= step.per_k;

                step.horizon_upper.set(horizon_upper);
                step.horizon_lower.set(horizon_lower);
                let highest = if GROUND { edge.max(diagonal) } else { diagonal };
                let upper = step.highest.get(simd).max(highest);
                step.highest.set(highest);
                step.upper.set(upper);
                horizon_upper = horizon_upper.max(upper);
                highest_in_block = highest_in_block.max(upper);
                let mut lower = nothing;
                if GROUND {
                    lower = step.lowest_edge.get(simd).min(edge);
                    step.lowest_edge.set(edge);
                }
                if OBSTACLES {
                    lower = lower.max(step.lowest_diagonal.get(simd).min(diagonal));
                    step.lowest_diagonal.set(diagonal);
                }
                horizon_lower = horizon_lower.max(lower);
            }
            block_upper.set(highest_in_block);
        }
    }
}
