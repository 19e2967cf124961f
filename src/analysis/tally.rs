//! Three ways to turn a stream of masks, row by row from the north, into a count for each cell.

use super::bits;
use super::field::NOTHING;
use fogwright_runtime::{Cell, CellRect, Mask, Revealer};
use rayon::prelude::*;
use std::collections::{BTreeMap, VecDeque};

pub trait Tally {
    fn add(&mut self, open: &Mask, revealers: &[Revealer], masks: Vec<Mask>);

    /// Writes the counts of a row's open cells, once every mask that bears on them is in. Rows come in order.
    fn finish_row(&mut self, open: &Mask, first: Cell, counts: &mut [u32]);
}

/// The open cells that each cell reveals.
#[derive(Default)]
pub struct Outgoing(VecDeque<(Cell, u32)>);

impl Tally for Outgoing {
    fn add(&mut self, open: &Mask, revealers: &[Revealer], masks: Vec<Mask>) {
        let counts =
            masks.into_par_iter().zip(revealers).map(|(mask, revealer)| (revealer.cell, mask.count_common(open)));
        self.0.extend(counts.collect::<Vec<_>>());
    }

    fn finish_row(&mut self, _: &Mask, first: Cell, counts: &mut [u32]) {
        while let Some((cell, count)) = self.0.pop_front_if(|(cell, _)| cell.y == first.y) {
            counts[(cell.x - first.x) as usize] = count;
        }
    }
}

/// The masks that hold each cell. Only the ends of a mask's runs are written, so its cost is its outline.
pub struct Incoming {
    /// For each row of the map that is under way, how the count changes from one cell to the next.
    steps: Vec<Vec<i32>>,
    region: CellRect,
}

impl Incoming {
    pub fn new(region: CellRect) -> Self {
        Self { steps: vec![Vec::new(); region.max.y as usize], region }
    }
}

impl Tally for Incoming {
    fn add(&mut self, open: &Mask, _: &[Revealer], masks: Vec<Mask>) {
        /// A thread takes this many rows at once, since their words share a cache line.
        const ROWS: usize = 8;
        let touched = masks.iter().fold(CellRect::EMPTY, |all, mask| all.union(mask.rect())).intersect(self.region);
        let bands = self.steps[touched.min.y as usize..touched.max.y as usize].par_chunks_mut(ROWS);
        bands.enumerate().for_each(|(band, rows)| {
            rows.iter_mut().for_each(|steps| steps.resize(open.rect().columns() + 1, 0));
            let north = touched.min.y + (band * ROWS) as i32;
            for mask in &masks {
                for y in north.max(mask.rect().min.y)..mask.rect().max.y.min(north + rows.len() as i32) {
                    let steps = &mut rows[(y - north) as usize];
                    for (x, &word) in (bits::first_column(mask)..).step_by(64).zip(bits::row(mask, y)) {
                        for (first, last) in bits::ones(word & !(word << 1)).zip(bits::ones(word & !(word >> 1))) {
                            steps[(x + first) as usize] += 1;
                            steps[(x + last + 1) as usize] -= 1;
                        }
                    }
                }
            }
        });
    }

    fn finish_row(&mut self, open: &Mask, first: Cell, counts: &mut [u32]) {
        let mut sum = 0;
        for (x, step) in (0..self.region.max.x).zip(std::mem::take(&mut self.steps[first.y as usize])) {
            sum += step;
            if x >= first.x && open.get(Cell::new(x, first.y)) {
                counts[(x - first.x) as usize] = sum as u32;
            }
        }
    }
}

/// The open cells that each cell reveals, and that do not reveal it. It holds the masks of all rows within reach.
pub struct OneWay {
    /// A mask for each column of `sources`; an empty one for a solid.
    rows: BTreeMap<i32, Vec<Mask>>,
    sources: CellRect,
    reach: i32,
}

impl OneWay {
    pub fn new(sources: CellRect, reach: i32) -> Self {
        Self { rows: BTreeMap::new(), sources, reach }
    }
}

impl Tally for OneWay {
    fn add(&mut self, _: &Mask, revealers: &[Revealer], masks: Vec<Mask>) {
        for (Revealer { cell, .. }, mask) in revealers.iter().zip(masks) {
            let row = self.rows.entry(cell.y).or_insert_with(|| vec![Mask::default(); self.sources.columns()]);
            row[(cell.x - self.sources.min.x) as usize] = mask;
        }
    }

    fn finish_row(&mut self, open: &Mask, first: Cell, counts: &mut [u32]) {
        let column = |x: i32| (x - self.sources.min.x) as usize;
        let count = |cell: Cell| {
            let own = bits::common(&self.rows[&cell.y][column(cell.x)], open);
            let unseen_in = |(&y, others): (&i32, &Vec<Mask>)| {
                let words = (bits::first_column(&own)..).step_by(64).zip(bits::row(&own, y));
                let seen = words.flat_map(|(x, &word)| bits::ones(word).map(move |bit| x + bit));
                seen.map(|x| u32::from(!others[column(x)].get(cell))).sum::<u32>()
            };
            self.rows.range(own.rect().min.y..own.rect().max.y).map(unseen_in).sum()
        };
        counts.par_iter_mut().enumerate().for_each(|(index, slot)| {
            let cell = first + Cell::new(index as i32, 0);
            *slot = if open.get(cell) { count(cell) } else { NOTHING };
        });
        self.rows.retain(|&y, _| y > first.y - self.reach);
    }
}
