//! Carries results from octants back to quadrants, by way of a byte for each cell of the folded window.

use super::planes::Planes;
use super::quadrants::Frame;
use super::ray::Ray;
use fearless_simd::{prelude::*, u8x64};

/// The low four bits of a byte are the quadrants in which that cell's line is clear.
#[derive(Default)]
pub struct Seen {
    stride: usize,
    cells: Vec<u8>,
}

impl Seen {
    /// Stale bytes may stay, since every cell of the window will be set.
    #[inline]
    pub fn reset(&mut self, stride: usize) {
        self.stride = stride;
        self.cells.resize(self.cells.len().max(self.stride * self.stride + 64), 0);
        self.cells[0] = u8::MAX;
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Ray, octants: u8) {
        let (x, y) = (usize::from(cell.x), usize::from(cell.y));
        self.cells[x * self.stride + y] = octants >> 4;
        self.cells[y * self.stride + x] = octants;
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Ray, octants: u8) {
        self.set(cell, self.cells[usize::from(cell.y) * self.stride + usize::from(cell.x)] | octants);
    }

    #[inline(always)]
    pub fn mark_clear<S: Simd>(&self, simd: S, frame: &Frame, planes: &mut Planes) {
        for strip in 0..planes.fetched.len() {
            for (y, row) in planes.rows[strip * planes.stride..][..frame.rows_of(strip)].iter_mut().enumerate() {
                let cells = u8x64::from_slice(simd, &self.cells[y * self.stride + 64 * strip..][..64]);
                for (quadrant, word) in row.clear.iter_mut().enumerate() {
                    *word = (cells & (1 << quadrant)).simd_eq(1 << quadrant).to_bitmask();
                }
            }
        }
    }
}
