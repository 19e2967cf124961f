//! The visibility table: what is revealed from every open cell, so that a game needs no sight code.
//!
//! The cells are cut into square blocks, each compressed by itself. A block holds one record for each of its cells:
//! bits over a window that they all share, XORed with the record before. Neighbours see much the same, so few bits are
//! set. Beyond the radius a record repeats the one before, which costs nothing; a lookup masks those bits away.

mod backend;
mod bake;
mod lookup;

pub use backend::TableBackend;
pub use bake::Baker;
pub use lookup::Lookup;

use crate::export::bits::bytes_per_row;
use crate::{Cell, CellRect, Error, Kind, Revealer, Terrain, limits, require};
use serde::{Deserialize, Serialize};

const LARGEST_BLOCK_SIDE: u32 = 16;

/// No block inflates to more. At the radius limit that is a block of one cell.
pub const MAX_BLOCK_BYTES: usize = 4 << 20;

/// What is revealed from every open cell, for revealers of one eye, target and `blocked_by`, up to one radius.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Table<Blocks = Vec<String>> {
    #[serde(flatten)]
    pub layout: Layout,
    /// Row by row from the north-west; each gzipped, then base64.
    pub blocks: Blocks,
}

/// The revealers that a table serves, and how it is cut into blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Layout {
    /// In cells squared.
    pub radius_squared: u32,
    /// In steps.
    pub eye: u16,
    /// In steps.
    pub target: u16,
    pub blocked_by: u32,
    /// Cells along the side of a block.
    pub block_side: u32,
}

impl Layout {
    /// For revealers like this one, wherever they stand and whatever their cone.
    pub fn serving(revealer: &Revealer) -> Self {
        let Revealer { eye, target, blocked_by, .. } = *revealer;
        let radius_squared = revealer.range_squared();
        let mut layout = Self { radius_squared, eye, target, blocked_by, block_side: LARGEST_BLOCK_SIDE };
        while layout.most_block_bytes() > MAX_BLOCK_BYTES {
            layout.block_side /= 2;
        }
        layout
    }

    pub fn serves(&self, revealer: &Revealer) -> bool {
        (self.eye, self.target, self.blocked_by) == (revealer.eye, revealer.target, revealer.blocked_by)
            && revealer.range_squared() <= self.radius_squared
    }

    /// The revealer whose sight the table holds for a cell.
    pub fn revealer(&self, cell: Cell) -> Revealer {
        let Self { radius_squared, eye, target, blocked_by, .. } = *self;
        Revealer { cell, radius_squared, near_squared: 0, eye, target, blocked_by, cone: None }
    }

    pub fn reach(&self) -> i32 {
        self.radius_squared.isqrt() as i32
    }

    /// The blocks of a map, as a grid.
    pub fn blocks(&self, map: CellRect) -> CellRect {
        map.in_blocks(self.block_side as i32)
    }

    fn most_block_bytes(&self) -> usize {
        let side = self.block_side as usize + 2 * self.reach() as usize;
        (self.block_side as usize).pow(2) * (side / 8 + 2) * side.next_multiple_of(8)
    }
}

impl Table {
    pub(crate) fn validate(&self, map: CellRect) -> Result<(), Error> {
        let Layout { radius_squared, block_side, .. } = self.layout;
        let limit = limits::MAX_RADIUS_CELLS;
        require!(radius_squared <= limit.pow(2), "its radius is past the limit of {limit} cells");
        require!(
            (1..=LARGEST_BLOCK_SIDE).contains(&block_side) && self.layout.most_block_bytes() <= MAX_BLOCK_BYTES,
            "block_side {block_side} does not suit its radius"
        );
        let (found, needed) = (self.blocks.len(), self.layout.blocks(map).area());
        require!(found == needed, "it has {found} blocks, where the map's size needs {needed}");
        Ok(())
    }
}

/// Whether a table for this revealer holds the cell that it stands in.
pub fn stands_in_the_open(terrain: &Terrain, revealer: &Revealer) -> bool {
    let material = terrain.material_at(revealer.cell);
    material.kind != Kind::Solid || !revealer.is_blocked_by(material.layer)
}

/// Where the bits of one block lie.
#[derive(Debug, Clone, Copy)]
struct Block {
    sources: CellRect,
    window: CellRect,
}

impl Block {
    fn new(layout: &Layout, map: CellRect, block: Cell) -> Self {
        let sources = CellRect::of_block(block, layout.block_side as i32).intersect(map);
        Self { sources, window: sources.expand(layout.reach()).intersect(map) }
    }

    /// A record is strips of eight columns, each running south, since the bits that change then lie together and pack
    /// better. Strips are padded, so that a reader can XOR whole words.
    fn strip_bytes(&self) -> usize {
        self.window.rows().next_multiple_of(8)
    }

    fn record_bytes(&self) -> usize {
        bytes_per_row(self.window) * self.strip_bytes()
    }

    fn bytes(&self) -> usize {
        self.record_bytes() * self.sources.area()
    }

    /// Odd rows run from east to west, so that each record follows a neighbour's. This is its own inverse.
    fn snaked(&self, cell: Cell) -> Cell {
        let CellRect { min, max } = self.sources;
        if (cell.y - min.y) % 2 == 0 { cell } else { Cell::new(min.x + max.x - 1 - cell.x, cell.y) }
    }

    /// The byte of a record that holds a cell of the window.
    fn byte_of(&self, cell: Cell) -> usize {
        (cell.x / 8 - self.window.min.x / 8) as usize * self.strip_bytes() + (cell.y - self.window.min.y) as usize
    }
}

/// The most columns from its centre that a disc spans, `rows` away; -1 if it does not reach that row.
fn half_width(radius_squared: u32, rows: i32) -> i32 {
    radius_squared.checked_sub(rows.unsigned_abs().pow(2)).map_or(-1, |rest| rest.isqrt() as i32)
}

/// Each byte that holds any of the columns from `first` to `last`, with those columns' bits set.
fn bytes_of_span(first: i32, last: i32) -> impl Iterator<Item = (i32, u8)> {
    let bytes = if first <= last { first / 8..last / 8 + 1 } else { 0..0 };
    bytes.map(move |byte| (byte, (0xff << (first - 8 * byte).max(0)) & (0xff >> (8 * byte + 7 - last).max(0))))
}
