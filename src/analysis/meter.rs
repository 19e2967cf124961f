//! How far an analysis has come.

use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect};

/// One stage's share of a [`Progress`].
#[derive(Clone, Copy)]
pub struct Meter<'a> {
    progress: &'a Progress,
    start: f32,
    length: f32,
}

impl<'a> Meter<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { progress, start: 0.0, length: 1.0 }
    }

    /// One of `count` equal stages.
    pub fn part(self, index: usize, count: usize) -> Self {
        let length = self.length / count.max(1) as f32;
        Self { start: self.start + length * index as f32, length, ..self }
    }

    /// Fails once the work is cancelled.
    pub fn report(self, done: usize, all: usize) -> Result<()> {
        self.progress.report(self.part(done, all).start)
    }

    /// For work that goes through a rectangle row by row, and has come to `cell`.
    pub fn report_row(self, rect: CellRect, cell: Cell) -> Result<()> {
        self.report((cell.y - rect.min.y).max(0) as usize, rect.rows())
    }
}
