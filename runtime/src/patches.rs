use crate::{Cell, CellRect, Kind, Material};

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

impl Patches {
    pub fn new(map: CellRect) -> Self {
        Self { map, labels: vec![0; map.area()] }
    }

    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Labels afresh each patch that reaches into `area`, and returns the cells whose label changed.
    pub fn relabel(&mut self, area: CellRect, obstacles: &[u8], materials: &[Material; 256]) -> CellRect {
        let mut changed = CellRect::EMPTY;
        let mut reached: Vec<u32> = Vec::new();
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
                let patch = &reached[start..];
                let label = (patch.iter().fold(u32::MAX, |first, &index| first.min(index)) + 1) | REACHED;
                for &index in patch {
                    if std::mem::replace(&mut self.labels[index as usize], label) != label {
                        changed = changed.union(CellRect::of_cell(self.cell_of(index)));
                    }
                }
            }
        }
        for index in reached {
            self.labels[index as usize] &= !REACHED;
        }
        changed
    }

    /// Marks the patch of the cell at `seed`, and appends its cells to `reached`.
    fn flood(&mut self, seed: usize, obstacles: &[u8], reached: &mut Vec<u32>) {
        let mut next = reached.len();
        self.labels[seed] |= REACHED;
        reached.push(seed as u32);
        while let Some(&index) = reached.get(next) {
            next += 1;
            for neighbour in CellRect::of_cell(self.cell_of(index)).expand(1).intersect(self.map).cells() {
                let index = self.map.index_of(neighbour);
                if obstacles[index] == obstacles[seed] && self.labels[index] & REACHED == 0 {
                    self.labels[index] |= REACHED;
                    reached.push(index as u32);
                }
            }
        }
    }

    fn cell_of(&self, index: u32) -> Cell {
        Cell::new(index as i32 % self.map.max.x, index as i32 / self.map.max.x)
    }
}
