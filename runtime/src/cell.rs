use serde::{Deserialize, Serialize};
use std::ops::{Add, Mul, Sub};

/// A grid cell, or an offset between two. `x` runs east and `y` south.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn length_squared(self) -> i64 {
        i64::from(self.x).pow(2) + i64::from(self.y).pow(2)
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl Add for Cell {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Cell {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The cells from `min` up to, but not including, `max`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CellRect {
    pub min: Cell,
    pub max: Cell,
}

impl CellRect {
    pub const EMPTY: Self = Self::new(Cell::new(0, 0), Cell::new(0, 0));

    pub const fn new(min: Cell, max: Cell) -> Self {
        Self { min, max }
    }

    pub fn of_size(columns: u32, rows: u32) -> Self {
        Self::new(Cell::new(0, 0), Cell::new(columns as i32, rows as i32))
    }

    pub fn of_cell(cell: Cell) -> Self {
        Self::new(cell, cell + Cell::new(1, 1))
    }

    /// The smallest that holds all of the cells.
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Self {
        cells.into_iter().map(Self::of_cell).fold(Self::EMPTY, Self::union)
    }

    pub fn columns(self) -> usize {
        (self.max.x - self.min.x).max(0) as usize
    }

    pub fn rows(self) -> usize {
        (self.max.y - self.min.y).max(0) as usize
    }

    pub fn area(self) -> usize {
        self.columns() * self.rows()
    }

    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.min.x..self.max.x).contains(&cell.x) && (self.min.y..self.max.y).contains(&cell.y)
    }

    /// The place of `cell`, which is inside, in a row-major array over this rectangle.
    pub fn index_of(self, cell: Cell) -> usize {
        (cell.y - self.min.y) as usize * self.columns() + (cell.x - self.min.x) as usize
    }

    pub fn intersect(self, other: Self) -> Self {
        let common = Self::new(
            Cell::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y)),
            Cell::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y)),
        );
        if common.is_empty() { Self::EMPTY } else { common }
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(
                Cell::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
                Cell::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
            ),
        }
    }

    /// The parts of this rectangle that are not in `hole`. Some may be empty.
    pub fn without(self, hole: Self) -> [Self; 4] {
        let hole = self.intersect(hole);
        if hole.is_empty() {
            return [self, hole, hole, hole];
        }
        [
            Self::new(self.min, Cell::new(self.max.x, hole.min.y)),
            Self::new(Cell::new(self.min.x, hole.max.y), self.max),
            Self::new(Cell::new(self.min.x, hole.min.y), Cell::new(hole.min.x, hole.max.y)),
            Self::new(Cell::new(hole.max.x, hole.min.y), Cell::new(self.max.x, hole.max.y)),
        ]
    }

    /// Grown by `cells` on every side. An empty rectangle stays empty.
    pub fn expand(self, cells: i32) -> Self {
        let margin = Cell::new(cells, cells);
        if self.is_empty() { self } else { Self::new(self.min - margin, self.max + margin) }
    }

    pub fn translate(self, offset: Cell) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The blocks of `side` x `side` cells that this rectangle touches.
    pub fn in_blocks(self, side: i32) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let block = |x: i32, y: i32| Cell::new(x.div_euclid(side), y.div_euclid(side));
        Self::new(block(self.min.x, self.min.y), block(self.max.x + side - 1, self.max.y + side - 1))
    }

    /// The cells of one block of `side` x `side` cells.
    pub fn of_block(block: Cell, side: i32) -> Self {
        Self::new(block * side, (block + Cell::new(1, 1)) * side)
    }

    /// Row by row from the north-west.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| Cell::new(x, y)))
    }
}
