//! A raster as copy-on-write tiles. A clone is nearly free, and comparing it later costs what changed.

use fogwright_runtime::{Cell, CellRect};
use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use std::sync::{Arc, OnceLock};

pub const TILE_SIDE: i32 = 64;
pub const TILE_CELLS: usize = (TILE_SIDE * TILE_SIDE) as usize;

pub trait Sample: Copy + Default + Eq + Send + Sync + Into<u16> + TryFrom<u16> + 'static {}
impl Sample for u8 {}
impl Sample for u16 {}

#[derive(Debug)]
pub struct Tile<T> {
    pub cells: Vec<T>,
    /// The tile as the file holds it. Keeping it makes a save cost what changed, and leaves other lines as they were.
    pub stored: OnceLock<String>,
}

impl<T: Sample> Tile<T> {
    pub fn new(cells: Vec<T>) -> Arc<Self> {
        Arc::new(Self { cells, stored: OnceLock::new() })
    }
}

impl<T: Sample> PartialEq for Tile<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl<T: Sample> Eq for Tile<T> {}

/// Cells have signed coordinates from a fixed anchor, so widening a map moves none.
#[derive(Debug, Clone, Default)]
pub struct Grid<T: Sample> {
    /// By row, then column.
    tiles: OrdMap<(i32, i32), Arc<Tile<T>>>,
}

impl<T: Sample> Grid<T> {
    pub fn filled(rect: CellRect, value: T) -> Self {
        Self::default().covering(rect, value)
    }

    /// Row-major `values` over `rect`. The rest of its tiles holds `outside`.
    pub fn from_values(rect: CellRect, values: &[T], outside: T) -> Self {
        let mut grid = Self::filled(rect, outside);
        grid.write(rect, values);
        grid
    }

    pub fn from_tiles(tiles: impl IntoIterator<Item = (Cell, Arc<Tile<T>>)>) -> Self {
        Self { tiles: tiles.into_iter().map(|(at, tile)| ((at.y, at.x), tile)).collect() }
    }

    /// Row by row from the north-west.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, &Arc<Tile<T>>)> {
        self.tiles.iter().map(|(&(y, x), tile)| (Cell::new(x, y), tile))
    }

    pub fn tile(&self, at: Cell) -> Option<&Arc<Tile<T>>> {
        self.tiles.get(&(at.y, at.x))
    }

    /// Exactly the tiles that `rect` touches; new ones hold `value`.
    pub fn covering(&self, rect: CellRect, value: T) -> Self {
        let blank = Tile::new(vec![value; TILE_CELLS]);
        let tile = |at: Cell| (at, self.tiles.get(&(at.y, at.x)).unwrap_or(&blank).clone());
        Self::from_tiles(rect.in_blocks(TILE_SIDE).cells().map(tile))
    }

    /// Zero where there is no tile.
    pub fn get(&self, cell: Cell) -> T {
        let tile = self.tiles.get(&(cell.y.div_euclid(TILE_SIDE), cell.x.div_euclid(TILE_SIDE)));
        let index = cell.y.rem_euclid(TILE_SIDE) * TILE_SIDE + cell.x.rem_euclid(TILE_SIDE);
        tile.map_or(T::default(), |tile| tile.cells[index as usize])
    }

    /// Row-major.
    pub fn read(&self, rect: CellRect) -> Vec<T> {
        let mut values = vec![T::default(); rect.area()];
        for at in rect.in_blocks(TILE_SIDE).cells() {
            let Some(tile) = self.tiles.get(&(at.y, at.x)) else { continue };
            for (in_tile, in_rect) in shared_rows(at, rect) {
                values[in_rect].copy_from_slice(&tile.cells[in_tile]);
            }
        }
        values
    }

    /// Copies only the tiles in which a value differs. Cells without a tile are passed over.
    pub fn write(&mut self, rect: CellRect, values: &[T]) {
        for at in rect.in_blocks(TILE_SIDE).cells() {
            let Some(tile) = self.tiles.get(&(at.y, at.x)) else { continue };
            if shared_rows(at, rect).any(|(in_tile, in_rect)| tile.cells[in_tile] != values[in_rect]) {
                let mut cells = tile.cells.clone();
                shared_rows(at, rect).for_each(|(in_tile, in_rect)| cells[in_tile].copy_from_slice(&values[in_rect]));
                self.tiles.insert((at.y, at.x), Tile::new(cells));
            }
        }
    }

    pub fn fill(&mut self, rect: CellRect, value: T) {
        self.write(rect, &vec![value; rect.area()]);
    }

    /// Every cell, mapped.
    pub fn map(&self, change: impl Fn(T) -> T) -> Self {
        let mut mapped = self.clone();
        for (at, tile) in self.tiles() {
            let cells: Vec<T> = tile.cells.iter().map(|&value| change(value)).collect();
            mapped.write(CellRect::of_block(at, TILE_SIDE), &cells);
        }
        mapped
    }

    /// For each tile that differs, the rectangle of its differing cells.
    pub fn changes_since<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = CellRect> + 'a {
        old.tiles.diff(&self.tiles).map(|item| match item {
            DiffItem::Add(&(y, x), _) | DiffItem::Remove(&(y, x), _) => CellRect::of_block(Cell::new(x, y), TILE_SIDE),
            DiffItem::Update { old: (&(y, x), old), new: (_, new) } => {
                differing_cells(old, new).translate(Cell::new(x, y) * TILE_SIDE)
            }
        })
    }
}

impl Grid<u8> {
    /// For each material id, whether a cell holds it.
    pub fn used_ids(&self) -> [bool; 256] {
        let mut used = [false; 256];
        self.tiles().flat_map(|(_, tile)| &tile.cells).for_each(|&id| used[usize::from(id)] = true);
        used
    }
}

impl<T: Sample> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.tiles.diff(&other.tiles).next().is_none()
    }
}

type Span = std::ops::Range<usize>;

/// Each row that a tile and a rectangle share, as indices into the one and the other.
fn shared_rows(tile: Cell, rect: CellRect) -> impl Iterator<Item = (Span, Span)> {
    let tile = CellRect::of_block(tile, TILE_SIDE);
    let shared = tile.intersect(rect);
    (shared.min.y..shared.max.y).map(move |y| {
        let span = |of: CellRect| {
            let start = of.index_of(Cell::new(shared.min.x, y));
            start..start + shared.columns()
        };
        (span(tile), span(rect))
    })
}

fn differing_cells<T: Sample>(old: &Tile<T>, new: &Tile<T>) -> CellRect {
    let rows = old.cells.chunks(TILE_SIDE as usize).zip(new.cells.chunks(TILE_SIDE as usize));
    (0..).zip(rows).filter(|(_, (old, new))| old != new).fold(CellRect::EMPTY, |changed, (y, (old, new))| {
        let mut columns = (0..TILE_SIDE).filter(|&x| old[x as usize] != new[x as usize]);
        let first = columns.next().unwrap_or(0);
        changed.union(CellRect::new(Cell::new(first, y), Cell::new(columns.next_back().unwrap_or(first) + 1, y + 1)))
    })
}
