//! The sight rule for the line to one cell, in all eight octants at once and one step at a time.
//!
//! Step `k` is the crossing of diagonal `k` and of the one column or row between it and the diagonal before.
//! Steps may be taken in any order, and those that cannot stop the line left out.

use super::octants::{Lanes, Octants};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

pub struct Ray<S: Simd> {
    simd: S,
    dx: i32,
    dy: i32,
    /// The height of the line's end above the eye.
    rise: i32x8<S>,
    grazed_u: mask32x8<S>,
    grazed_v: mask32x8<S>,
}

impl<S: Simd> Ray<S> {
    #[inline(always)]
    pub fn new(simd: S, dx: usize, dy: usize, rise: f32x8<S>) -> Self {
        let no = mask32x8::splat(simd, false);
        Self { simd, dx: dx as i32, dy: dy as i32, rise: rise.to_int(), grazed_u: no, grazed_v: no }
    }

    #[inline(always)]
    fn height(&self, plane: &[Lanes], index: usize) -> i32x8<S> {
        plane[index].get(self.simd).to_int()
    }

    /// The octants in which step `k` stops the line.
    #[inline(always)]
    pub fn is_stopped_at<const GROUND: bool, const OBSTACLES: bool>(
        &mut self,
        octants: &Octants,
        k: usize,
    ) -> mask32x8<S> {
        let (k, dx, dy, n) = (k as i32, self.dx, self.dy, self.dx + self.dy);
        let (y, r) = (k * dy / n, k * dy % n);
        let u = y as usize * octants.stride + (k - y) as usize;
        let beside_u = u + octants.stride - 1;
        let v = if r == 0 { u } else { beside_u };
        let line = self.rise * k;

        let mut stopped = mask32x8::splat(self.simd, false);
        let (mut stops_u, mut stops_v) = (stopped, stopped);
        if OBSTACLES {
            stops_u = (self.height(&octants.tops, u) * n).simd_gt(line);
            stops_v = (self.height(&octants.tops, v) * n).simd_gt(line);
            if 2 * r == n {
                self.grazed_u |= stops_u;
                self.grazed_v |= stops_v;
                stopped = self.grazed_u & self.grazed_v;
            } else {
                stopped = if 2 * r < n { stops_u } else { stops_v };
            }
        }
        if GROUND {
            stops_u |= (self.height(&octants.ground, u) * n).simd_gt(line);
            stops_v |= (self.height(&octants.ground, v) * n).simd_gt(line);
            // The edge starts on the diagonal before, and runs along row y or down the column before U's.
            let (far, far_weight, total, edge) =
                if r < dy { (u, dy - r, dy, y) } else { (beside_u, r - dy, dx, k - y - 1) };
            let ground = self.height(&octants.ground, u - 1) * (total - far_weight)
                + self.height(&octants.ground, far) * far_weight;
            stopped |= stops_u & stops_v | ground.simd_gt(self.rise * edge);
        }
        stopped
    }
}
