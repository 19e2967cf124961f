//! The window, folded along both axes through the revealer, so that x and y only grow away from it.
//!
//! The four quadrants then share one geometry and sit in the four lanes of a vector. A cell on an axis is in two.

use crate::{Cell, CellRect};
use fearless_simd::{mask64x4, prelude::*, u64x4};

/// The map's direction of x and y in each quadrant.
pub const SIGNS: [Cell; 4] = [Cell::new(1, 1), Cell::new(-1, 1), Cell::new(1, -1), Cell::new(-1, -1)];

/// The same 64 cells of a row in each quadrant. A *strip* is a column of these.
pub type Words = [u64; 4];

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

    /// For each quadrant, the grid index of the westernmost of `length` cells from (x, y). It may wrap below zero.
    #[inline(always)]
    pub fn run_starts(&self, map: CellRect, x: usize, y: usize, length: usize) -> [usize; 4] {
        let (columns, origin) =
            (map.max.x as usize, self.origin.y as usize * map.max.x as usize + self.origin.x as usize);
        let south = origin + y.min(self.extents[0].y as usize) * columns;
        let north = origin - y.min(self.extents[3].y as usize) * columns;
        [south + x, south.wrapping_sub(x + length - 1), north + x, north.wrapping_sub(x + length - 1)]
    }
}

/// Turns words that run west to east into words that run away from the revealer, and back.
#[inline(always)]
fn mirror_west<S: Simd>(words: u64x4<S>) -> u64x4<S> {
    mask64x4::simd_from(words.simd, [0, -1, 0, -1]).select(words.reverse_bits(), words)
}

/// Where a strip lies in map-aligned rows of bits: each of its words is spread over two of theirs.
pub struct Crease<S: Simd> {
    /// For each quadrant, the first of the two, counted from the map's west edge. It may be off the map.
    pub first_words: [isize; 4],
    shifts: u64x4<S>,
}

impl<S: Simd> Crease<S> {
    #[inline(always)]
    pub fn new(simd: S, frame: &Frame, strip: usize) -> Self {
        let (origin, distance) = (frame.origin.x as isize, 64 * strip as isize);
        let (east, west) = (origin + distance, origin - distance - 63);
        let columns = [east, west, east, west];
        Self { first_words: columns.map(|x| x >> 6), shifts: columns.map(|x| (x & 63) as u64).simd_into(simd) }
    }

    #[inline(always)]
    pub fn fold(&self, first: u64x4<S>, second: u64x4<S>) -> u64x4<S> {
        mirror_west(first >> self.shifts | second << 1 << (self.shifts ^ 63))
    }

    #[inline(always)]
    pub fn unfold(&self, words: u64x4<S>) -> [Words; 2] {
        let words = mirror_west(words);
        [(words << self.shifts).into(), (words >> 1 >> (self.shifts ^ 63)).into()]
    }
}
