//! The sight rule for the line to one cell, in all eight octants at once and one step at a time.
//!
//! Step `k` is the crossing of diagonal `k` and of the one column or row between it and the diagonal before.
//! Steps may be taken in any order, and those that cannot stop the line left out.

use super::octants::{Lanes, Octants, UNLIMITED};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};
use std::hint::select_unpredictable;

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
    /// The cells that the line would cross if it were moved a hair to either side.
    crossed: [u32; 2],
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

    /// Nothing here branches, since the steps that are asked for follow no pattern.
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
            crossed: [select_unpredictable(2 * r <= n, u, v), select_unpredictable(2 * r < n, u, v)],
            edge: select_unpredictable(on_row, y, k - y - 1) as i32,
            edge_end: select_unpredictable(on_row, u, v),
            weights: [(select_unpredictable(on_row, dy, dx) - far_weight) as i32, far_weight as i32],
        }
    }
}

impl Crossing {
    /// Adds the octants in which this step stops the line, moved a hair to either side. The line itself is stopped
    /// when both are, at any steps: that is the rule for corners. It ends on diagonal `n`, `rise` above the eye.
    #[inline(always)]
    pub fn test<S: Simd, const GROUND: bool, const OBSTACLES: bool>(
        &self,
        octants: &Octants,
        n: usize,
        rise: i32x8<S>,
        stopped: &mut [mask32x8<S>; 2],
    ) {
        let (simd, n, line) = (rise.simd, n as i32, rise * self.k);
        let [ground, tops] = octants.planes::<OBSTACLES>();
        let (mut by_edge, mut barrier) = (mask32x8::splat(simd, false), f32x8::splat(simd, -UNLIMITED));
        if GROUND {
            let before = height(simd, ground, self.u - 1).to_int::<i32x8<S>>() * self.weights[0];
            let edge = before + height(simd, ground, self.edge_end).to_int::<i32x8<S>>() * self.weights[1];
            by_edge = edge.simd_gt(rise * self.edge);
            let (mut u, mut v) = (height(simd, ground, self.u), height(simd, ground, self.v));
            if OBSTACLES {
                (u, v) = (u.max(height(simd, tops, self.u)), v.max(height(simd, tops, self.v)));
            }
            barrier = u.min(v);
        }
        for (side, cell) in stopped.iter_mut().zip(self.crossed) {
            let barrier = if OBSTACLES { barrier.max(height(simd, tops, cell)) } else { barrier };
            *side |= by_edge | (barrier.to_int::<i32x8<S>>() * n).simd_gt(line);
        }
    }
}

#[inline(always)]
fn height<S: Simd>(simd: S, plane: &[Lanes], cell: u32) -> f32x8<S> {
    plane[cell as usize].get(simd)
}
