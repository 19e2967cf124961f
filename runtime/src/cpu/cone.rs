//! The cone in the folded window: which lines it needs, and which cells it keeps.

use super::beams::SLOPE_BITS;
use super::bits::columns_from;
use super::quadrants::SIGNS;
use crate::limits::MAX_RADIUS_CELLS;
use crate::{Cone, Revealer};
use fearless_simd::{i64x4, prelude::*, u64x4};

/// A wall in the cone may be lit from a cell outside it. This near, that can be at any angle.
const APEX_REACH: i64 = 12;

const ALL_SLOPES: [u64; 2] = [0, u64::MAX];

/// The cells of a quadrant with `per_x * x + per_y * y >= 0`.
#[derive(Clone, Copy)]
struct HalfPlane {
    per_x: i64,
    per_y: i64,
}

impl HalfPlane {
    #[inline]
    fn pair(cone: Cone, quadrant: usize) -> [Self; 2] {
        let side = |[sin, cos]: [i16; 2], inward: i32| Self {
            per_x: i64::from(inward * SIGNS[quadrant].x * i32::from(cos)),
            per_y: i64::from(inward * SIGNS[quadrant].y * i32::from(sin)),
        };
        [side(cone.left, 1), side(cone.right, -1)]
    }

    /// Turned outward enough to hold, beyond the apex, the neighbours that light its cells.
    fn widened(self) -> Self {
        let slack = self.per_x.max(0) + self.per_y.max(0);
        Self { per_x: self.per_x * APEX_REACH + slack, per_y: self.per_y * APEX_REACH + slack }
    }

    /// The columns per row of its edge, rounded down, and held to just past the flattest line.
    #[inline]
    fn edge_slope(self) -> u64 {
        let slope = (self.per_y.unsigned_abs() << SLOPE_BITS).checked_div(self.per_x.unsigned_abs());
        slope.unwrap_or(u64::MAX).min((MAX_RADIUS_CELLS as u64 + 2) << SLOPE_BITS)
    }

    /// In row `y` it starts, or if `per_x` is negative has just ended, at the whole part of `start + step * y`.
    /// The rounding of all the steps adds up to less than the gap between an edge and any cell off it.
    #[inline]
    fn start_and_step(self) -> [i64; 2] {
        let one = 1 << SLOPE_BITS;
        match (self.per_x >= 0, self.per_y >= 0) {
            (true, true) => [0, 0],
            (true, false) => [one - 1, self.edge_slope() as i64],
            (false, true) => [one, self.edge_slope() as i64 + 1],
            (false, false) => [one, -one],
        }
    }

    /// Its slopes and a few more, so that no line that it needs is at a beam's end.
    fn slopes(self) -> Option<[u64; 2]> {
        let margin = 1 << (SLOPE_BITS - 16);
        match (self.per_x >= 0, self.per_y >= 0) {
            (true, true) => Some(ALL_SLOPES),
            (true, false) => Some([self.edge_slope().saturating_sub(margin), u64::MAX]),
            (false, true) => Some([0, self.edge_slope() + margin]),
            (false, false) => None,
        }
    }
}

/// Ranges of slopes, each with its reach, that between them hold every line that the revealer's mask depends on.
#[inline(always)]
pub fn needed_sectors(revealer: &Revealer, quadrant: usize) -> [Option<([u64; 2], i32)>; 2] {
    let Some(cone) = revealer.cone.filter(|cone| !cone.wide) else {
        return [Some((ALL_SLOPES, i32::MAX)), None];
    };
    let common = |[left, right]: [HalfPlane; 2]| {
        let (left, right) = (left.slopes()?, right.slopes()?);
        Some([left[0].max(right[0]), left[1].min(right[1])]).filter(|[low, high]| low < high)
    };
    let (sides, near_reach) = (HalfPlane::pair(cone, quadrant), revealer.near_squared.isqrt() as i32);
    if common(sides).is_none() {
        return [(near_reach > 0).then_some((ALL_SLOPES, near_reach)), None];
    }
    let far = common([sides[0].widened(), sides[1].widened()]).map(|slopes| (slopes, i32::MAX));
    [Some((ALL_SLOPES, near_reach.max(APEX_REACH as i32))), far]
}

/// [`Revealer::covers`] for words of cells, but for the radius.
pub struct ConeMask<S: Simd> {
    sides: [Side<S>; 2],
    wide: bool,
    near_squared: u32,
}

/// A half plane in each quadrant.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    start: i64x4<S>,
    step: i64x4<S>,
    /// All ones where it ends at its edge rather than starts.
    ends: u64x4<S>,
}

impl<S: Simd> ConeMask<S> {
    #[inline(always)]
    pub fn of(simd: S, revealer: &Revealer) -> Option<Self> {
        let cone = revealer.cone?;
        let (zero, ends) = (i64x4::splat(simd, 0), u64x4::splat(simd, 0));
        let mut sides = [Side { start: zero, step: zero, ends }; 2];
        for quadrant in 0..4 {
            for (side, half_plane) in sides.iter_mut().zip(HalfPlane::pair(cone, quadrant)) {
                [side.start[quadrant], side.step[quadrant]] = half_plane.start_and_step();
                side.ends[quadrant] = if half_plane.per_x < 0 { !0 } else { 0 };
            }
        }
        Some(Self { sides, wide: cone.wide, near_squared: revealer.near_squared })
    }

    #[inline(always)]
    pub fn words(&self, strip: usize, y: usize) -> u64x4<S> {
        let (left, right) = (self.sides[0].words(strip, y), self.sides[1].words(strip, y));
        let inside = if self.wide { left | right } else { left & right };
        match self.near_squared.checked_sub((y * y) as u32) {
            Some(rest) => inside | !columns_from(rest.isqrt() as usize + 1, strip),
            None => inside,
        }
    }
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn words(&self, strip: usize, y: usize) -> u64x4<S> {
        let edge = self.start + self.step * y as i64 - ((64 * strip as i64) << SLOPE_BITS);
        let (column, all) = (edge.max(0).cast_unsigned() >> SLOPE_BITS, u64x4::splat(edge.simd, !0));
        edge.simd_lt(64 << SLOPE_BITS).select(all << (column & 63), !all) ^ self.ends
    }
}
