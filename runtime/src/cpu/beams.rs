//! Sight among cells that stop every line. Beams of open slopes are followed row by row, and split at stoppers.
//!
//! A stopper at (x, y) shades the slopes between its corners, `(2x - 1) / (2y + 1)` and `(2x + 1) / (2y - 1)`. A beam
//! keeps its two ends, since a line may graze a corner, but dies with no width, since it may not graze on both sides.

use super::bits::columns_from;
use super::cone;
use super::planes::Planes;
use super::quadrants::Frame;
use super::scene::Scene;
use crate::limits::MAX_RADIUS_CELLS;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};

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
const ROWS_AHEAD: usize = 24;

/// The slopes from `low`, rounded down, to `high`, rounded up, which are open as far as `row`.
#[derive(Clone, Copy, Default)]
pub struct Beam {
    low: u64,
    high: u64,
    row: usize,
}

impl Beam {
    #[inline(always)]
    fn has_width(&self) -> bool {
        self.low + ROUNDING < self.high
    }

    /// Waits its turn if it has any width. That is too erratic to branch on.
    #[inline(always)]
    fn queue(self, waiting: &mut Vec<Self>) {
        let length = waiting.len() + usize::from(self.has_width());
        waiting.push(self);
        waiting.truncate(length);
    }

    /// The first and last column that it passes through in its row, or grazes. Breaks once it is past `last_column`.
    #[inline(always)]
    fn touched(&self, last_column: usize) -> ControlFlow<(), [usize; 2]> {
        let y = self.row as u64;
        let first = whole(self.low * y - self.low / 2 + ONE / 2);
        let last = whole(self.high * y + self.high / 2 + ONE / 2).min(last_column);
        if first > last { Break(()) } else { Continue([first, last]) }
    }

    /// The first column whose centre is in it, and the last.
    #[inline(always)]
    fn centres(&self) -> [usize; 2] {
        [whole(self.low * self.row as u64 + ONE - 1), whole(self.high * self.row as u64)]
    }

    /// Goes through the runs of `stoppers` in one strip of its row. The part before each is left waiting, and this
    /// becomes the part after. Adds the unshaded `centres` to `clear`, and breaks if nothing is left of it.
    #[inline(always)]
    fn split(
        &mut self,
        strip: usize,
        mut stoppers: u64,
        mut centres: u64,
        clear: &mut u64,
        waiting: &mut Vec<Self>,
    ) -> ControlFlow<()> {
        let y = self.row;
        while stoppers != 0 {
            // Adding the lowest bit carries through the first run.
            let carried = stoppers.wrapping_add(stoppers & stoppers.wrapping_neg());
            let [start, end] = [stoppers, carried].map(|bits| 64 * strip + bits.trailing_zeros() as usize);
            stoppers &= carried;

            let before_run = (2 * start as u64).saturating_sub(1) * (RECIPROCALS[y] + 1);
            let after_run = (2 * end as u64 - 1) * RECIPROCALS[y - 1];
            let high = select_unpredictable(before_run < self.high, before_run, self.high);
            Self { low: self.low, high, row: y + 1 }.queue(waiting);
            self.low = select_unpredictable(after_run > self.low, after_run, self.low);

            // In its own row a run shades only cells past the diagonal, and the one on it if grazed before.
            let shaded = columns_from((start + 1).max(y + usize::from(self.high > ONE + ROUNDING)), strip);
            if !self.has_width() {
                *clear |= centres & !shaded;
                return Break(());
            }
            centres &= !shaded | columns_from(self.centres()[0], strip);
        }
        *clear |= centres;
        Continue(())
    }
}

#[inline(always)]
fn whole(fixed: u64) -> usize {
    (fixed >> SLOPE_BITS) as usize
}

/// Marks the clear cells in `planes`.
#[simd]
pub fn sweep<S: Simd>(simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes, waiting: &mut Vec<Beam>) {
    let mut sweep = Sweep { simd, scene, frame, planes };
    for (quadrant, extent) in frame.extents.into_iter().enumerate() {
        for ([low, high], reach) in cone::needed_sectors(scene.revealer, quadrant).into_iter().flatten() {
            let [last_column, last_row] = [extent.x, extent.y].map(|last| last.min(reach) as usize);
            let sector = Sector { quadrant, last_column, widths: &frame.widths[..last_row + 1] };
            Beam { low, high: high.min(sweep.axis(quadrant, last_column)), row: 1 }.queue(waiting);
            while let Some(beam) = waiting.pop() {
                let _ = sweep.follow(beam, sector, waiting);
            }
        }
    }
}

/// How far beams go in one quadrant.
#[derive(Clone, Copy)]
struct Sector<'a> {
    quadrant: usize,
    last_column: usize,
    /// The circle's, as far as the last row.
    widths: &'a [u16],
}

struct Sweep<'a, S> {
    simd: S,
    scene: &'a Scene<'a>,
    frame: &'a Frame<'a>,
    planes: &'a mut Planes,
}

impl<S: Simd> Sweep<'_, S> {
    /// Makes sure of row `y` and of the next, which may hold lit walls.
    #[inline(always)]
    fn fetch(&mut self, last_strip: usize, y: usize) {
        if self.planes.fetched[last_strip] < y + 2 {
            self.planes.fetch(self.simd, self.scene, self.frame, last_strip, y + 2 + ROWS_AHEAD);
        }
    }

    /// Sweeps row 0, and returns the highest slope that gets past it.
    #[inline(always)]
    fn axis(&mut self, quadrant: usize, last_column: usize) -> u64 {
        let mut end = last_column + 1;
        for strip in 0..last_column / 64 + 1 {
            self.fetch(strip, 0);
            let row = &mut self.planes.rows[strip * self.planes.stride];
            let stoppers = row.stoppers[quadrant] & columns_from(1, strip);
            if stoppers != 0 {
                end = end.min(64 * strip + stoppers.trailing_zeros() as usize);
            }
            row.clear[quadrant] |= !columns_from(end + 1, strip);
            if stoppers != 0 {
                break;
            }
        }
        (2 * end as u64 - 1) * ONE
    }

    /// Follows the highest part of a beam to its end.
    #[inline(always)]
    fn follow(&mut self, mut beam: Beam, sector: Sector, waiting: &mut Vec<Beam>) -> ControlFlow<()> {
        // Most beams never leave the first strip, for which the compiler can do without offsets.
        self.run_down(0, &mut beam, sector, waiting)?;
        while let Some(&width) = sector.widths.get(beam.row) {
            let (y, [first, last]) = (beam.row, beam.touched(sector.last_column.min(width.into()))?);
            // The column after the last may hold a lit wall.
            let last_strip = (last + 1) / 64;
            self.fetch(last_strip, y);
            if first / 64 == last_strip {
                self.run_down(last_strip, &mut beam, sector, waiting)?;
                continue;
            }
            for strip in first / 64..last / 64 + 1 {
                let row = &mut self.planes.rows[strip * self.planes.stride + y];
                let between = |[first, last]: [usize; 2]| columns_from(first, strip) & !columns_from(last + 1, strip);
                let touched = between([first, last]);
                let (stoppers, centres) = (row.stoppers[sector.quadrant] & touched, between(beam.centres()) & touched);
                beam.split(strip, stoppers, centres, &mut row.clear[sector.quadrant], waiting)?;
            }
            beam.row += 1;
        }
        Break(())
    }

    /// The common case, kept tight: goes down the fetched rows of a strip while the beam stays inside it.
    #[inline(always)]
    fn run_down(&mut self, strip: usize, beam: &mut Beam, sector: Sector, waiting: &mut Vec<Beam>) -> ControlFlow<()> {
        let end = sector.widths.len().min(self.planes.fetched[strip] - 1);
        let (rows, widths) = (&mut self.planes.rows[strip * self.planes.stride..][..end], &sector.widths[..end]);
        while beam.row < end {
            let [first, last] = beam.touched(sector.last_column.min(widths[beam.row].into()))?;
            if last >= 64 * strip + 63 {
                break;
            }
            let from = |x: usize| !0u64 << (x % 64);
            let ([first_centre, last_centre], row) = (beam.centres(), &mut rows[beam.row]);
            let centres = from(first_centre.min(last + 1)) & !from(last_centre.min(last) + 1);
            let stoppers = row.stoppers[sector.quadrant] & from(first) & !from(last + 1);
            beam.split(strip, stoppers, centres, &mut row.clear[sector.quadrant], waiting)?;
            beam.row += 1;
        }
        Continue(())
    }
}
