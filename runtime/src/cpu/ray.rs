//! The sight rule for the line to one cell, in all eight octants at once and one step at a time.
//!
//! Step `k` is the crossing of diagonal `k` and of the one column or row between it and the diagonal before.
//! Steps may be taken in any order, and those that cannot stop the line left out.

use super::octants::{Lanes, Octants, UNLIMITED};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use std::hint::select_unpredictable;
use std::num::NonZeroU32;

/// The line to cell (x, y), where `y <= x`.
#[derive(Clone, Copy, Default)]
pub struct Ray {
    pub x: u16,
    pub y: u16,
}

/// Where one step of a line lies. Cells are indices into [`Octants`], and U and V are as in the rule.
#[derive(Clone, Copy)]
pub struct Crossing {
    k: i32,
    u: u32,
    v: u32,
    /// The one of them that the line crosses, unless it runs through the corner between them.
    crossed: Option<NonZeroU32>,
    /// The column or row: its number, its end other than the cell before U, and the weights of the two.
    edge: i32,
    edge_end: u32,
    weights: [i32; 2],
}

impl Ray {
    /// The diagonal that it ends on.
    #[inline(always)]
    pub fn n(self) -> usize {
        usize::from(self.x) + usize::from(self.y)
    }

    /// The steps that are asked for follow no pattern, so this selects rather than branches.
    #[inline(always)]
    pub fn crossing(self, k: usize, stride: usize) -> Crossing {
        let (k, n, dx, dy) = (k as u32, self.n() as u32, u32::from(self.x), u32::from(self.y));
        // The same for every step, so a loop divides once. Its rounding is too small to reach the next whole row.
        let rows_per_step = (u64::from(dy) << 32).div_ceil(n.into());
        let y = ((u64::from(k) * rows_per_step) >> 32) as u32;
        let r = k * dy - y * n;
        let u = y * stride as u32 + k - y;
        let v = u + stride as u32 - 1;
        let on_row = r < dy;
        let far_weight = r.abs_diff(dy);
        Crossing {
            k: k as i32,
            u,
            v: select_unpredictable(r == 0, u, v),
            crossed: NonZeroU32::new(select_unpredictable(2 * r < n, u, v)).filter(|_| 2 * r != n),
            edge: select_unpredictable(on_row, y, k - y - 1) as i32,
            edge_end: select_unpredictable(on_row, u, v),
            weights: [(select_unpredictable(on_row, dy, dx) - far_weight) as i32, far_weight as i32],
        }
    }
}

/// What the steps of one line have met so far, in each octant.
pub struct Walk<S: Simd> {
    n: i32,
    /// How far above the eye it ends.
    rise: i32x8<S>,
    stopped: mask32x8<S>,
    /// A stopper in U's place at a corner, and one in V's.
    grazed: [mask32x8<S>; 2],
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    pub fn new<const OBSTACLES: bool>(simd: S, octants: &Octants, ray: Ray) -> Self {
        let (rise, no) = (octants.rise::<S, OBSTACLES>(simd, ray).to_int(), mask32x8::splat(simd, false));
        Self { n: ray.n() as i32, rise, stopped: no, grazed: [no; 2] }
    }

    #[inline(always)]
    pub fn step<const GROUND: bool, const OBSTACLES: bool>(&mut self, octants: &Octants, at: &Crossing) {
        let (simd, [ground, tops]) = (self.rise.simd, octants.planes::<OBSTACLES>());
        let mut barrier = f32x8::splat(simd, -UNLIMITED);
        if GROUND {
            let before = height(simd, ground, at.u - 1).to_int::<i32x8<S>>() * at.weights[0];
            let edge = before + height(simd, ground, at.edge_end).to_int::<i32x8<S>>() * at.weights[1];
            self.stopped |= edge.simd_gt(self.rise * at.edge);
            let (mut u, mut v) = (height(simd, ground, at.u), height(simd, ground, at.v));
            if OBSTACLES {
                (u, v) = (u.max(height(simd, tops, at.u)), v.max(height(simd, tops, at.v)));
            }
            barrier = u.min(v);
        }
        if OBSTACLES {
            if let Some(cell) = at.crossed {
                barrier = barrier.max(height(simd, tops, cell.get()));
            } else {
                self.grazed[0] |= self.is_below(height(simd, tops, at.u), at);
                self.grazed[1] |= self.is_below(height(simd, tops, at.v), at);
            }
        }
        self.stopped |= self.is_below(barrier, at);
    }

    #[inline(always)]
    fn is_below(&self, height: f32x8<S>, at: &Crossing) -> mask32x8<S> {
        (height.to_int::<i32x8<S>>() * self.n).simd_gt(self.rise * at.k)
    }

    /// A bit for each octant in which nothing has stopped it.
    #[inline(always)]
    pub fn clear(&self) -> u8 {
        !(self.stopped | self.grazed[0] & self.grazed[1]).to_bitmask() as u8
    }
}

#[inline(always)]
fn height<S: Simd>(simd: S, plane: &[Lanes], cell: u32) -> f32x8<S> {
    plane[cell as usize].get(simd)
}
