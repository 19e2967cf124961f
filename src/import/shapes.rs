//! Lines and outlines as cells, in such a way that sight does not leak through them however thin they are.

use crate::map::{cell_of, corner_of};
use anyhow::{Result, ensure};
use fogwright_runtime::{Cell, CellRect};
use glam::DVec2;

/// Material ids, row-major over a rectangle in grid coordinates.
pub struct Canvas {
    pub rect: CellRect,
    pub ids: Vec<u8>,
    /// How many times a cell has been set.
    work: usize,
}

impl Canvas {
    pub fn new(rect: CellRect) -> Self {
        Self { rect, ids: vec![0; rect.area()], work: 0 }
    }

    pub fn get(&self, cell: Cell) -> u8 {
        if self.rect.contains(cell) { self.ids[self.rect.index_of(cell)] } else { 0 }
    }

    /// Damaged sizes could make each of many shapes cover the whole canvas.
    pub fn check_work(&self) -> Result<()> {
        let most = most_work(self.ids.len());
        ensure!(self.work <= most, "its shapes lie on top of each other, past the limit of {most} cells in all");
        Ok(())
    }

    pub fn set(&mut self, cell: Cell, id: u8) {
        self.work += 1;
        if self.rect.contains(cell) {
            self.ids[self.rect.index_of(cell)] = id;
        }
    }

    /// The cells whose centres lie between two corners, and at least one.
    pub fn fill_box(&mut self, min: DVec2, max: DVec2, id: u8) {
        let first = (min + 0.5).floor().min(((min + max) / 2.0).floor());
        let past = (max + 0.5).floor().max(first + 1.0);
        for cell in CellRect::new(cell_of(first), cell_of(past)).intersect(self.rect).cells() {
            self.set(cell, id);
        }
    }

    /// The cell of a point. One on the east or south border belongs to the last cell.
    pub fn cell_at(&self, point: DVec2) -> Cell {
        cell_of(point.clamp(corner_of(self.rect.min), corner_of(self.rect.max) - 1.0))
    }

    /// The part of a segment that is on the canvas or its border.
    pub fn clip(&self, from: DVec2, to: DVec2) -> Option<[DVec2; 2]> {
        let (min, max, step) = (corner_of(self.rect.min) - 1e-3, corner_of(self.rect.max) + 1e-3, to - from);
        let (mut enters, mut leaves) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            if step[axis] != 0.0 {
                let [one, other] = [min, max].map(|bound| (bound[axis] - from[axis]) / step[axis]);
                (enters, leaves) = (enters.max(one.min(other)), leaves.min(one.max(other)));
            } else if !(min[axis]..=max[axis]).contains(&from[axis]) {
                return None;
            }
        }
        let ends = [
            if enters > 0.0 { from + step * enters } else { from },
            if leaves < 1.0 { from + step * leaves } else { to },
        ];
        (enters <= leaves && step.is_finite()).then_some(ends)
    }

    /// Every cell that the segment runs through, each sharing a side with the next.
    pub fn line(&mut self, from: DVec2, to: DVec2, id: u8) {
        let Some([from, to]) = self.clip(from, to) else { return };
        let (mut cell, last, step) = (self.cell_at(from), self.cell_at(to), to - from);
        let toward = Cell::new((last.x - cell.x).signum(), (last.y - cell.y).signum());
        self.set(cell, id);
        while cell != last {
            let borders = corner_of(cell) + corner_of(toward).max(DVec2::ZERO);
            let reaches = (borders - from) / step;
            if cell.y == last.y || (cell.x != last.x && reaches.x <= reaches.y) {
                cell.x += toward.x;
            } else {
                cell.y += toward.y;
            }
            self.set(cell, id);
        }
    }

    pub fn polyline(&mut self, points: &[DVec2], id: u8) {
        points.windows(2).for_each(|ends| self.line(ends[0], ends[1], id));
    }

    /// The cells whose centres are inside. Where the outline is too thin to hold a centre, the nearest cell is taken.
    pub fn polygon(&mut self, points: &[DVec2], id: u8) {
        let (min, max) = bounds_of(points.iter().copied());
        let (first, past) = (corner_of(self.rect.min), corner_of(self.rect.max));
        let mut is_marked = false;
        for (along, across) in [(0, 1), (1, 0)] {
            let cell = |place: f64, line: f64| {
                cell_of(if along == 0 { DVec2::new(place, line) } else { DVec2::new(line, place) })
            };
            let lines = min[across].floor().max(first[across]) as i32..max[across].ceil().min(past[across]) as i32;
            for line in lines.map(|line| f64::from(line) + 0.5) {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let mut crossings: Vec<f64> = edges
                    .filter(|(from, to)| (from[across] <= line) != (to[across] <= line))
                    .map(|(from, to)| from.lerp(*to, (line - from[across]) / (to[across] - from[across]))[along])
                    .collect();
                crossings.sort_by(f64::total_cmp);
                for &[enters, leaves] in crossings.as_chunks().0 {
                    let [start, end] = [enters, leaves].map(|place| (place - 0.5).ceil());
                    if start >= end && leaves > enters {
                        self.set(cell((enters + leaves) / 2.0, line), id);
                    }
                    for place in start.max(first[along]) as i32..end.min(past[along]) as i32 {
                        self.set(cell(place.into(), line), id);
                    }
                    is_marked |= leaves > enters;
                }
            }
        }
        if !is_marked && (max - min).max_element() > 1.0 {
            self.polyline(points, id);
        } else if !is_marked && !points.is_empty() {
            self.set(cell_of((min + max) / 2.0), id);
        }
    }
}

/// How many cells or pixels a level may paint, on an area of this many.
pub fn most_work(area: usize) -> usize {
    (1 << 27) + 48 * area
}

pub fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> (DVec2, DVec2) {
    points
        .into_iter()
        .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}

pub fn corners_of(size: DVec2) -> [DVec2; 4] {
    [DVec2::ZERO, size * DVec2::X, size, size * DVec2::Y]
}
