//! The cone in the folded window: which lines it needs, and which cells it keeps.

use super::beams::SLOPE_BITS;
use super::quadrants::{SIGNS, columns_from};
use crate::{Cone, Revealer};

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
    fn pair(cone: Cone, quadrant: usize) -> [Self; 2] {
        [(cone.left, 1), (cone.right, -1)].map(|([sin, cos], inward)| Self {
            per_x: i64::from(inward * SIGNS[quadrant].x * i32::from(cos)),
            per_y: i64::from(inward * SIGNS[quadrant].y * i32::from(sin)),
        })
    }

    /// Turned outward enough to hold, beyond the apex, the neighbours that light its cells.
    fn widened(self) -> Self {
        let slack = self.per_x.max(0) + self.per_y.max(0);
        Self { per_x: self.per_x * APEX_REACH + slack, per_y: self.per_y * APEX_REACH + slack }
    }

    /// The columns per row of its edge, rounded down.
    fn edge_slope(self) -> u64 {
        (self.per_y.unsigned_abs() << SLOPE_BITS) / self.per_x.unsigned_abs().max(1)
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
#[inline]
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
        return [Some((ALL_SLOPES, near_reach)), None];
    }
    let far = common(sides.map(HalfPlane::widened)).map(|slopes| (slopes, i32::MAX));
    [Some((ALL_SLOPES, near_reach.max(APEX_REACH as i32))), far]
}

/// [`Revealer::covers`] for a word of cells at a time, but for the radius.
pub struct ConeMask {
    /// For each quadrant, both sides with their edge's slope.
    sides: [[(HalfPlane, u64); 2]; 4],
    wide: bool,
    near_squared: u32,
}

impl ConeMask {
    pub fn of(revealer: &Revealer) -> Option<Self> {
        let cone = revealer.cone?;
        let sides = |quadrant| HalfPlane::pair(cone, quadrant).map(|side| (side, side.edge_slope()));
        Some(Self { sides: std::array::from_fn(sides), wide: cone.wide, near_squared: revealer.near_squared })
    }

    #[inline(always)]
    pub fn word(&self, quadrant: usize, strip: usize, y: usize) -> u64 {
        let [left, right] = self.sides[quadrant].map(|(side, slope)| {
            // Over all rows the slope's rounding adds up to less than the gap between an edge and a cell off it.
            let column = |slope: u64, bias: u128| ((u128::from(slope) * y as u128 + bias) >> SLOPE_BITS) as usize;
            match (side.per_x.signum(), side.per_y >= 0 || y == 0) {
                (0.., true) => !0,
                (1.., false) => columns_from(column(slope, (1 << SLOPE_BITS) - 1), strip),
                (..0, true) => !columns_from(column(slope + 1, 0) + 1, strip),
                (..=0, false) => 0,
            }
        });
        let near = self.near_squared.checked_sub((y * y) as u32).map_or(0, |rest| rest.isqrt() as usize + 1);
        !columns_from(near, strip) | if self.wide { left | right } else { left & right }
    }
}
