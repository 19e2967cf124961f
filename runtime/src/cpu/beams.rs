//! Sight among cells that stop every line. Beams of open slopes are followed row by row, and split at stoppers.
//!
//! A stopper at (x, y) shades the slopes between its corners, `(2x - 1) / (2y + 1)` and `(2x + 1) / (2y - 1)`. A beam
//! keeps its two ends, since a line may graze a corner, but dies with no width, since it may not graze on both sides.

use super::cone;
use super::quadrants::{Frame, Planes, columns_from};
use super::scene::Scene;
use crate::limits::MAX_RADIUS_CELLS;
use crate::{Cell, Mask};
use fearless_simd::Simd;
use fearless_simd_macros::simd;

/// Slopes are columns per row, in fixed point.
pub const SLOPE_BITS: u32 = 40;
const ONE: u64 = 1 << SLOPE_BITS;

/// Rounding moves a corner's slope by about 2^-28 at most, and different corners are about 2^-24 apart at least.
/// So a beam is wider than this exactly when it has any width.
const ROUNDING: u64 = ONE >> 26;

/// `1 / (2y + 1)`, rounded down.
static RECIPROCALS: [u64; MAX_RADIUS_CELLS as usize + 1] = {
    let (mut table, mut y) = ([0; _], 0);
    while y < table.len() {
        table[y] = ONE / (2 * y as u64 + 1);
        y += 1;
    }
    table
};

/// How many rows of stoppers are fetched ahead of the sweep.
const ROWS_AHEAD: usize = 12;

/// The slopes from `low`, rounded down, to `high`, rounded up, which are open as far as `row`.
#[derive(Clone, Copy, Default)]
pub struct Beam {
    low: u64,
    high: u64,
    row: usize,
}

/// Marks the clear cells in `planes`.
#[simd]
pub fn sweep<S: Simd>(simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes, waiting: &mut Vec<Beam>) {
    let mut sweep = Sweep { simd, frame, stoppers: scene.stoppers(), planes, waiting };
    for (quadrant, extent) in frame.extents.into_iter().enumerate() {
        for (slopes, reach) in cone::needed_sectors(scene.revealer, quadrant).into_iter().flatten() {
            let extent = Cell::new(extent.x.min(reach), extent.y.min(reach));
            if extent.x < 63 {
                sweep.sector::<true>(quadrant, slopes, extent);
            } else {
                sweep.sector::<false>(quadrant, slopes, extent);
            }
        }
    }
}

struct Sweep<'a, S> {
    simd: S,
    frame: &'a Frame<'a>,
    stoppers: &'a Mask,
    planes: &'a mut Planes,
    waiting: &'a mut Vec<Beam>,
}

impl<S: Simd> Sweep<'_, S> {
    /// `ONE_STRIP` lets the compiler drop the loops over words.
    #[inline(always)]
    fn sector<const ONE_STRIP: bool>(&mut self, quadrant: usize, [low, high]: [u64; 2], extent: Cell) {
        let (last_column, last_row) = (extent.x as usize, extent.y as usize);
        let high = high.min(self.axis(quadrant, last_column));
        if low + ROUNDING < high {
            self.waiting.push(Beam { low, high, row: 1 });
        }
        while let Some(beam) = self.waiting.pop() {
            self.follow::<ONE_STRIP>(quadrant, beam, last_column, last_row);
        }
    }

    /// Makes sure of the cells up to one past `x` and `y`, which may be lit walls.
    #[inline(always)]
    fn fetch(&mut self, last_strip: usize, y: usize) {
        if self.planes.rows[last_strip] < y + 2 {
            fetch_ahead(self.simd, self.planes, self.frame, self.stoppers, last_strip, y);
        }
    }

    /// Sweeps row 0, and returns the highest slope that gets past it.
    #[inline(always)]
    fn axis(&mut self, quadrant: usize, last_column: usize) -> u64 {
        let mut end = last_column + 1;
        for strip in 0..=last_column / 64 {
            self.fetch(strip, 0);
            let index = strip * self.planes.stride;
            let stoppers = self.planes.stoppers[index][quadrant] & columns_from(1, strip);
            if stoppers != 0 {
                end = end.min(64 * strip + stoppers.trailing_zeros() as usize);
            }
            self.planes.clear[index][quadrant] |= !columns_from(end + 1, strip);
            if stoppers != 0 {
                break;
            }
        }
        (2 * end as u64 - 1) * ONE
    }

    /// Follows the highest part of a beam to its end, and leaves the parts that split off waiting.
    #[inline(always)]
    fn follow<const ONE_STRIP: bool>(&mut self, quadrant: usize, beam: Beam, last_column: usize, last_row: usize) {
        let Beam { mut low, high, row } = beam;
        let strip_of = |x: usize| if ONE_STRIP { 0 } else { x / 64 };
        let whole = |fixed: u64| (fixed >> SLOPE_BITS) as usize;
        for y in row..last_row + 1 {
            let (low_centre, high_centre) = (low * y as u64, high * y as u64);
            let first_touched = whole(low_centre - low / 2 + ONE / 2);
            let last_touched = whole(high_centre + high / 2 + ONE / 2);
            let last_touched = last_touched.min(last_column).min(self.frame.widths[y].into());
            if first_touched > last_touched {
                return;
            }
            self.fetch(strip_of(last_touched + 1), y);
            for strip in strip_of(first_touched)..strip_of(last_touched) + 1 {
                let index = strip * self.planes.stride + y;
                let centres_from = |low: u64| columns_from(whole(low * y as u64 + ONE - 1), strip);
                let touched = columns_from(first_touched, strip) & !columns_from(last_touched + 1, strip);
                let mut clear = touched & centres_from(low) & !columns_from(whole(high_centre) + 1, strip);
                let mut stoppers = self.planes.stoppers[index][quadrant] & touched;
                while stoppers != 0 {
                    // Adding the lowest bit carries through the first run.
                    let carried = stoppers.wrapping_add(stoppers & stoppers.wrapping_neg());
                    let [start, end] = [stoppers, carried].map(|bits| 64 * strip + bits.trailing_zeros() as usize);
                    stoppers &= carried;

                    let before_run = (2 * start as u64).saturating_sub(1) * (RECIPROCALS[y] + 1);
                    if low + ROUNDING < before_run {
                        self.waiting.push(Beam { low, high: before_run.min(high), row: y + 1 });
                    }
                    low = low.max((2 * end as u64 - 1) * RECIPROCALS[y - 1]);

                    // In its own row a run shades only cells past the diagonal, and the one on it if grazed before.
                    let shaded = columns_from((start + 1).max(y + usize::from(high > ONE + ROUNDING)), strip);
                    if low + ROUNDING >= high {
                        self.planes.clear[index][quadrant] |= clear & !shaded;
                        return;
                    }
                    clear &= !shaded | centres_from(low);
                }
                self.planes.clear[index][quadrant] |= clear;
            }
        }
    }
}

#[simd]
#[inline(never)]
fn fetch_ahead<S: Simd>(simd: S, planes: &mut Planes, frame: &Frame, stoppers: &Mask, last_strip: usize, y: usize) {
    planes.extend(simd, frame, stoppers, last_strip, y + 2 + ROWS_AHEAD);
}
