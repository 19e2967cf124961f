use crate::{Cell, CellRect, Kind, Material};
use std::ops::Range;

/// Labels for the 8-connected groups of cells of one brush material.
///
/// A label is one more than the index of the patch's first cell, so it depends on the grid alone and not on history.
#[derive(Debug, Clone)]
pub struct Patches {
    map: CellRect,
    labels: Vec<u32>,
}

/// Marks the cells that a pass has reached. No label is this large.
const REACHED: u32 = 1 << 31;

/// The indices of neighbouring cells in one row.
type Run = Range<usize>;

impl Patches {
    pub fn new(map: CellRect) -> Self {
        Self { map, labels: vec![0; map.area()] }
    }

    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Labels afresh each patch that reaches into `area`, and returns the cells whose label changed.
    pub fn relabel(&mut self, area: CellRect, obstacles: &[u8], materials: &[Material; 256]) -> CellRect {
        let (mut changed, mut reached) = (CellRect::EMPTY, Vec::new());
        for cell in area.cells() {
            let index = self.map.index_of(cell);
            if materials[usize::from(obstacles[index])].kind != Kind::Brush {
                // Skipping the write leaves the pages of a map without brush untouched.
                if self.labels[index] != 0 {
                    self.labels[index] = 0;
                }
            } else if self.labels[index] & REACHED == 0 {
                let start = reached.len();
                self.flood(index, obstacles, &mut reached);
                changed = changed.union(self.label(&reached[start..]));
            }
        }
        for run in reached {
            self.labels[run].iter_mut().for_each(|label| *label &= !REACHED);
        }
        changed
    }

    /// Gives a marked patch its label, and returns the cells that had another.
    fn label(&mut self, patch: &[Run]) -> CellRect {
        let label = (patch.iter().fold(usize::MAX, |first, run| first.min(run.start)) as u32 + 1) | REACHED;
        let mut changed = CellRect::EMPTY;
        for run in patch {
            let labels = &mut self.labels[run.clone()];
            if let Some(first) = labels.iter().position(|&old| old != label) {
                let last = labels.iter().rposition(|&old| old != label).unwrap_or(first);
                labels.fill(label);
                changed = changed.union(CellRect::around([first, last].map(|at| self.cell_of(run.start + at))));
            }
        }
        changed
    }

    /// Marks the patch of the cell at `seed`, and appends its runs to `reached`.
    fn flood(&mut self, seed: usize, obstacles: &[u8], reached: &mut Vec<Run>) {
        let mut next = reached.len();
        reached.push(self.mark_run(seed, obstacles));
        while let Some(run) = reached.get(next) {
            next += 1;
            let cells = CellRect::of_size(run.len() as u32, 1).translate(self.cell_of(run.start));
            let around = cells.expand(1).intersect(self.map);
            for y in (around.min.y..around.max.y).filter(|&y| y != cells.min.y) {
                let mut index = self.map.index_of(Cell::new(around.min.x, y));
                let end = index + around.columns();
                while let Some(found) = self.first_unmarked(index..end, obstacles, obstacles[seed]) {
                    index = reached.push_mut(self.mark_run(found, obstacles)).end.min(end);
                }
            }
        }
    }

    fn first_unmarked(&self, run: Run, obstacles: &[u8], material: u8) -> Option<usize> {
        let mut cells = obstacles[run.clone()].iter().zip(&self.labels[run.clone()]);
        cells.position(|(&id, &label)| id == material && label & REACHED == 0).map(|at| run.start + at)
    }

    /// Marks the longest run of one material that holds the cell at `index`.
    fn mark_run(&mut self, index: usize, obstacles: &[u8]) -> Run {
        let (row, is_alike) = (index - index % self.map.columns(), |&&id: &&u8| id == obstacles[index]);
        let west = obstacles[row..index].iter().rev().take_while(is_alike).count();
        let east = obstacles[index..row + self.map.columns()].iter().take_while(is_alike).count();
        self.labels[index - west..index + east].iter_mut().for_each(|label| *label |= REACHED);
        index - west..index + east
    }

    fn cell_of(&self, index: usize) -> Cell {
        Cell::new(index as i32 % self.map.max.x, index as i32 / self.map.max.x)
    }
}
