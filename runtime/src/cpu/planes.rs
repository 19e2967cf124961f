//! Bits over the folded window. Only the rows that sight reaches are ever fetched or cleared.

use super::quadrants::{Crease, Frame, Words};
use super::scene::Scene;
use super::sorting::{Sorted, sort_row};
use crate::CellRect;
use fearless_simd::{prelude::*, u64x2, u64x4};
use fearless_simd_macros::simd;

/// One row of one strip. Bits past the radius or off the map mean nothing.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row {
    pub stoppers: Words,
    /// The cells whose line nothing stops.
    pub clear: Words,
}

#[derive(Default)]
pub struct Planes {
    /// The distance between strips in `rows` and `solids_and_closed`.
    pub stride: usize,
    /// For each strip, how many rows were asked for. A strip has no more than the one before it.
    pub fetched: Vec<usize>,
    pub rows: Vec<Row>,
    /// Left unfilled among plain walls.
    pub solids_and_closed: Vec<[Words; 2]>,
    /// One strip of the result, as [`Crease::unfold`] gives it.
    pub unfolded: Vec<[Words; 2]>,
}

impl Planes {
    #[inline]
    pub fn reset(&mut self, frame: &Frame) {
        self.stride = frame.reach() + 1;
        // A sweep may ask for the column just past the reach.
        let strips = self.stride / 64 + 1;
        self.fetched.clear();
        self.fetched.resize(strips, 0);
        if self.rows.len() < strips * self.stride {
            self.rows.resize(strips * self.stride, Row::default());
            self.solids_and_closed.resize(strips * self.stride, Default::default());
            self.unfolded.resize(self.stride, Default::default());
        }
    }

    /// The rectangle of the map around the cells that a sweep of beams marked.
    #[inline(always)]
    pub fn bounds_of_clear<S: Simd>(&self, simd: S, frame: &Frame) -> CellRect {
        let (none, mut bounds) = (u64x4::splat(simd, 0), CellRect::of_cell(frame.origin));
        for (strip, &fetched) in self.fetched.iter().enumerate() {
            let (mut columns, mut last_rows) = (none, none);
            for (y, row) in self.rows[strip * self.stride..][..fetched.min(frame.rows_of(strip))].iter().enumerate() {
                let clear = u64x4::simd_from(simd, row.clear);
                columns |= clear;
                last_rows = clear.simd_eq(none).select(last_rows, u64x4::splat(simd, y as u64));
            }
            for quadrant in (0..4).filter(|&quadrant| columns[quadrant] != 0) {
                let x = 64 * strip + columns[quadrant].ilog2() as usize;
                bounds = bounds.union(CellRect::of_cell(frame.cell(quadrant, x, last_rows[quadrant] as usize)));
            }
        }
        bounds
    }

    /// Fetches the first `count` rows of the strips up to `last_strip`, with nothing clear in the new ones.
    #[simd]
    #[inline(never)]
    pub fn fetch<S: Simd>(&mut self, simd: S, scene: &Scene, frame: &Frame, last_strip: usize, count: usize) {
        for strip in 0..last_strip + 1 {
            let (start, end) = (self.fetched[strip], count.min(frame.rows_of(strip)));
            self.fetched[strip] = start.max(count);
            if start >= end {
                continue;
            }
            let places = strip * self.stride + start..strip * self.stride + end;
            let rows = (start..).zip(&mut self.rows[places.clone()]);
            if let Some(walls) = scene.plain_walls {
                let (crease, stride) = (Crease::new(simd, frame, strip), walls.words_per_row as isize);
                let [east, west, ..] = crease.first_words.map(|word| word + frame.origin.y as isize * stride);
                for (y, row) in rows {
                    let down = y as isize * stride;
                    let south = u64x2::simd_from(simd, walls.pair(east + down)).interleave(walls.pair(west + down));
                    let north = u64x2::simd_from(simd, walls.pair(east - down)).interleave(walls.pair(west - down));
                    let stoppers = crease.fold(south.0.combine(north.0), south.1.combine(north.1));
                    *row = Row { stoppers: stoppers.into(), clear: [0; 4] };
                }
            } else {
                for ((y, row), others) in rows.zip(&mut self.solids_and_closed[places]) {
                    let Sorted { stoppers, solids, closed } = sort_row(simd, scene, frame, strip, y);
                    (*row, *others) = (Row { stoppers, clear: [0; 4] }, [solids, closed]);
                }
            }
        }
    }
}
