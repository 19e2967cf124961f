//! The terrain in its three forms: the static layer, that with obstacles laid over it, and that at the fog's scale.

use super::coarse::{self, strongest};
use super::tiles::tile_of;
use crate::{Cell, CellRect, Error, Revealer, Terrain, require};
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Grids {
    full: Terrain,
    /// `None` at scale 1.
    coarse: Option<Terrain>,
    scale: i32,
    /// By cell index. Everywhere else `full` is the static layer.
    covered: BTreeMap<usize, Stack>,
    edits: Vec<Edit>,
}

/// The materials that claim one cell.
#[derive(Debug)]
struct Stack {
    fixed: u8,
    laid: Vec<u8>,
}

impl Stack {
    fn top(&self, terrain: &Terrain) -> u8 {
        strongest(terrain.materials(), self.laid.iter().copied().chain([self.fixed]))
    }
}

/// One change of the terrain, in fog cells.
#[derive(Debug, Clone, Copy)]
pub struct Edit {
    /// Where the full grid changed.
    pub full: CellRect,
    /// Where the fog's grid changed, which may be nowhere.
    pub fog: CellRect,
}

impl Grids {
    pub fn new(full: Terrain, scale: i32) -> Result<Self, Error> {
        let coarse = (scale > 1).then(|| coarse::coarsen(&full, scale)).transpose()?;
        Ok(Self { full, coarse, scale, covered: BTreeMap::new(), edits: Vec::new() })
    }

    pub fn full(&self) -> &Terrain {
        &self.full
    }

    pub fn fog(&self) -> &Terrain {
        self.coarse.as_ref().unwrap_or(&self.full)
    }

    pub fn scale(&self) -> i32 {
        self.scale
    }

    /// The fog cells that hold the part of `rect` that is on the map.
    pub fn to_fog(&self, rect: CellRect) -> CellRect {
        rect.intersect(self.full.rect()).in_blocks(self.scale)
    }

    /// `None` off the map.
    pub fn fog_cell(&self, cell: Cell) -> Option<Cell> {
        self.full.rect().contains(cell).then(|| Cell::new(cell.x / self.scale, cell.y / self.scale))
    }

    /// The revealer as it stands on the fog's grid.
    pub fn place(&self, revealer: &Revealer) -> Revealer {
        self.coarse.as_ref().map_or(*revealer, |coarse| coarse::place(&self.full, coarse, self.scale, revealer))
    }

    pub fn check_material(&self, id: u8) -> Result<(), Error> {
        require!(coarse::is_defined(&self.full, id), "material {id} is not among the terrain's materials");
        Ok(())
    }

    pub fn write_static(&mut self, rect: CellRect, ground: &[u16], obstacles: &[u8]) -> Result<(), Error> {
        let map = self.full.rect();
        let on_map = rect.intersect(map);
        require!(rect.is_empty() || on_map == rect, "{rect:?} is not all on the {} x {} map", map.max.x, map.max.y);
        for (name, length) in [("ground", ground.len()), ("obstacles", obstacles.len())] {
            require!(length == on_map.area(), "{name} has {length} cells, but the rectangle has {}", on_map.area());
        }
        obstacles.iter().filter(|&&id| id != 0).try_for_each(|&id| self.check_material(id))?;

        let mut tops = obstacles.to_vec();
        for (y, row) in (on_map.min.y..).zip(tops.chunks_mut(on_map.columns().max(1))) {
            let start = map.index_of(Cell::new(on_map.min.x, y));
            for (&index, stack) in self.covered.range_mut(start..start + row.len()) {
                stack.fixed = row[index - start];
                row[index - start] = stack.top(&self.full);
            }
        }
        self.write(on_map, ground, &tops);
        Ok(())
    }

    /// The cells that are on the map, once each, in the order that [`Self::lay`] takes.
    pub fn footprint(&self, cells: &[Cell]) -> Vec<Cell> {
        let mut cells: Vec<Cell> = cells.iter().copied().filter(|&cell| self.full.rect().contains(cell)).collect();
        cells.sort_unstable_by_key(|&cell| [tile_of(cell), cell].map(<[i32; 2]>::from));
        cells.dedup();
        cells
    }

    /// Lays a material over a footprint, or lifts one that was laid there.
    pub fn lay(&mut self, footprint: &[Cell], material: u8, present: bool) {
        // Tile by tile, so that scattered cells do not dirty all that lies between them.
        for cells in footprint.chunk_by(|&a, &b| tile_of(a) == tile_of(b)) {
            let rect = CellRect::around(cells.iter().copied());
            let (ground, mut tops): (Vec<u16>, Vec<u8>) =
                rect.cells().map(|cell| (self.full.ground_at(cell), self.full.obstacle_at(cell))).unzip();
            for &cell in cells {
                let (index, top) = (self.full.rect().index_of(cell), &mut tops[rect.index_of(cell)]);
                let stack = self.covered.entry(index).or_insert(Stack { fixed: *top, laid: Vec::new() });
                if present {
                    stack.laid.push(material);
                } else if let Some(position) = stack.laid.iter().position(|&laid| laid == material) {
                    stack.laid.swap_remove(position);
                }
                *top = stack.top(&self.full);
                if stack.laid.is_empty() {
                    self.covered.remove(&index);
                }
            }
            self.write(rect, &ground, &tops);
        }
    }

    fn write(&mut self, rect: CellRect, ground: &[u16], obstacles: &[u8]) {
        let changed = self.full.write(rect, ground, obstacles);
        if changed.is_empty() {
            return;
        }
        let fog = self.coarse.as_mut().map_or(changed, |coarse| {
            let fog_cells = changed.intersect(rect).in_blocks(self.scale);
            let (ground, obstacles) = coarse::coarsen_cells(&self.full, self.scale, fog_cells);
            coarse.write(fog_cells, &ground, &obstacles)
        });
        self.edits.push(Edit { full: self.to_fog(changed), fog });
    }

    pub fn take_edits(&mut self) -> Vec<Edit> {
        std::mem::take(&mut self.edits)
    }

    pub fn bytes(&self) -> usize {
        let of_terrain = |terrain: &Terrain| {
            size_of_val(terrain.ground()) + size_of_val(terrain.obstacles()) + size_of_val(terrain.patches())
        };
        let stacks = self.covered.len() * size_of::<(usize, Stack)>();
        of_terrain(&self.full) + self.coarse.as_ref().map_or(0, of_terrain) + stacks
    }
}
