//! The window, folded along both axes through the revealer, so that x and y only grow away from it.
//!
//! The four quadrants then share one geometry and sit in the four lanes of a vector. A cell on an axis is in two.

use crate::{Cell, CellRect, Mask};
use fearless_simd::{mask64x4, prelude::*, u64x4};

/// The map's direction of x and y in each quadrant.
pub const SIGNS: [Cell; 4] = [Cell::new(1, 1), Cell::new(-1, 1), Cell::new(1, -1), Cell::new(-1, -1)];

/// The same 64 cells of a row in each quadrant. A *strip* is a column of these.
pub type Words = [u64; 4];

/// The bits of a strip's word that stand for column `x` and those beyond it.
#[inline(always)]
pub fn columns_from(x: usize, strip: usize) -> u64 {
    const FROM: [u64; 65] = {
        let (mut masks, mut bit) = ([0; 65], 0);
        while bit < 64 {
            masks[bit] = !0 << bit;
            bit += 1;
        }
        masks
    };
    FROM[x.saturating_sub(64 * strip).min(64)]
}

/// The outline of the radius last asked for.
#[derive(Default)]
pub struct Circle {
    radius_squared: Option<u32>,
    widths: Vec<u16>,
}

impl Circle {
    /// For each row, the last column within the radius.
    pub fn widths(&mut self, radius_squared: u32) -> &[u16] {
        if self.radius_squared.replace(radius_squared) != Some(radius_squared) {
            let mut x = radius_squared.isqrt();
            self.widths.clear();
            self.widths.extend((0..=x).map(|y| {
                while x * x + y * y > radius_squared {
                    x -= 1;
                }
                x as u16
            }));
        }
        &self.widths
    }
}

pub struct Frame<'a> {
    pub origin: Cell,
    /// The last column and row of each quadrant that are on the map.
    pub extents: [Cell; 4],
    /// As [`Circle::widths`].
    pub widths: &'a [u16],
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn new(origin: Cell, window: CellRect, widths: &'a [u16]) -> Self {
        let (before, after) = (origin - window.min, window.max - origin - Cell::new(1, 1));
        let extents = [after, Cell::new(before.x, after.y), Cell::new(after.x, before.y), before];
        Self { origin, extents, widths }
    }

    pub fn reach(&self) -> usize {
        self.widths.len() - 1
    }

    /// The last column and row that are on the map in any quadrant.
    pub fn farthest(&self) -> Cell {
        let [first, .., last] = self.extents;
        Cell::new(first.x.max(last.x), first.y.max(last.y))
    }

    /// How many rows of a strip are within the radius and on the map.
    pub fn rows_of(&self, strip: usize) -> usize {
        // The circle is its own transpose.
        let rows = self.widths.get(64 * strip).map_or(0, |&width| usize::from(width) + 1);
        if 64 * strip > self.farthest().x as usize { 0 } else { rows.min(self.farthest().y as usize + 1) }
    }

    pub fn cell(&self, quadrant: usize, x: usize, y: usize) -> Cell {
        self.origin + Cell::new(SIGNS[quadrant].x * x as i32, SIGNS[quadrant].y * y as i32)
    }
}

/// Bits over the folded window, strip after strip. Only the rows that sight reaches are ever touched.
#[derive(Default)]
pub struct Planes {
    /// The distance between strips.
    pub stride: usize,
    /// For each strip, the rows in use. A strip has no more than the one before it.
    pub rows: Vec<usize>,
    pub stoppers: Vec<Words>,
    /// The cells whose line nothing stops. Bits past the radius or off the map mean nothing.
    pub clear: Vec<Words>,
}

impl Planes {
    #[inline]
    pub fn reset(&mut self, frame: &Frame) {
        self.stride = frame.reach() + 1;
        // A sweep may ask for the column just past the reach.
        let strips = self.stride / 64 + 1;
        self.rows.clear();
        self.rows.resize(strips, 0);
        if self.clear.len() < strips * self.stride {
            self.stoppers.resize(strips * self.stride, [0; 4]);
            self.clear.resize(strips * self.stride, [0; 4]);
        }
    }

    /// Brings the first `rows` rows of the strips up to `last_strip` into use, with nothing clear in the new ones.
    #[inline(always)]
    pub fn extend<S: Simd>(&mut self, simd: S, frame: &Frame, stoppers: &Mask, last_strip: usize, rows: usize) {
        for strip in 0..=last_strip {
            let (start, crease) = (strip * self.stride, Crease::new(simd, frame, stoppers.rect(), strip));
            for y in self.rows[strip]..rows.min(frame.rows_of(strip)) {
                self.stoppers[start + y] = crease.read(stoppers.words(), y).into();
                self.clear[start + y] = [0; 4];
            }
            self.rows[strip] = self.rows[strip].max(rows);
        }
    }
}

/// Carries one strip between the folded window and the words of a mask.
pub struct Crease<S: Simd> {
    simd: S,
    /// In row 0, the first of the two words that hold the strip's east half, and its west half.
    east: isize,
    west: isize,
    words_per_row: isize,
    shifts: u64x4<S>,
    is_west: mask64x4<S>,
}

impl<S: Simd> Crease<S> {
    #[inline(always)]
    pub fn new(simd: S, frame: &Frame, rect: CellRect, strip: usize) -> Self {
        let words_per_row = Mask::words_per_row(rect) as isize;
        let row = (frame.origin.y - rect.min.y) as isize * words_per_row;
        let origin = 64 * row + (frame.origin.x - (rect.min.x & !63)) as isize;
        let (east, west) = (origin + 64 * strip as isize, origin - 64 * strip as isize - 63);
        let shifts = [east, west, east, west].map(|bit| (bit & 63) as u64).simd_into(simd);
        let is_west = mask64x4::from_bitmask(simd, 0b1010);
        Self { simd, east: east >> 6, west: west >> 6, words_per_row, shifts, is_west }
    }

    /// Indices may fall outside the mask, for cells that are outside the window.
    #[inline(always)]
    fn first_words(&self, y: usize) -> [usize; 4] {
        let down = y as isize * self.words_per_row;
        [self.east + down, self.west + down, self.east - down, self.west - down].map(|index| index as usize)
    }

    #[inline(always)]
    fn mirror_west(&self, words: u64x4<S>) -> u64x4<S> {
        self.is_west.select(words.reverse_bits(), words)
    }

    /// Cells outside the window read as anything.
    #[inline(always)]
    pub fn read(&self, words: &[u64], y: usize) -> u64x4<S> {
        let (firsts, word) = (self.first_words(y), |index: usize| words.get(index).copied().unwrap_or(0));
        let low = u64x4::simd_from(self.simd, firsts.map(word));
        let high = u64x4::simd_from(self.simd, firsts.map(|index| word(index.wrapping_add(1))));
        self.mirror_west(low >> self.shifts | high << 1 << (self.shifts ^ 63))
    }

    /// Adds cells, all of which are inside the window.
    #[inline(always)]
    pub fn write(&self, words: &mut [u64], y: usize, cells: u64x4<S>) {
        let cells = self.mirror_west(cells);
        let (low, high) = (cells << self.shifts, cells >> 1 >> (self.shifts ^ 63));
        for (quadrant, first) in self.first_words(y).into_iter().enumerate() {
            for (index, bits) in [(first, low[quadrant]), (first.wrapping_add(1), high[quadrant])] {
                if let Some(word) = words.get_mut(index) {
                    *word |= bits;
                }
            }
        }
    }
}
