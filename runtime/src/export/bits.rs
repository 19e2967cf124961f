//! Masks as bytes, in the layout that exports and engines share.
//!
//! Rows run from the north. Column `x` of the map is always bit `x % 8`, so masks merge without shifts.

use super::grid;
use crate::{Cell, CellRect, Error, Mask, require};
use serde::{Deserialize, Serialize};

/// The bytes of a row of `rect`, from the one that holds its first column.
pub fn bytes_per_row(rect: CellRect) -> usize {
    rect.in_blocks(8).columns()
}

/// The rows of a mask, over its own rectangle.
pub fn to_bytes(mask: &Mask) -> Vec<u8> {
    let rect = mask.rect();
    let (skipped, length) = (rect.min.x as usize % 64 / 8, bytes_per_row(rect));
    let mut bytes = Vec::with_capacity(length * rect.rows());
    for row in mask.words().chunks(Mask::words_per_row(rect).max(1)) {
        bytes.extend(row.iter().flat_map(|word| word.to_le_bytes()).skip(skipped).take(length));
    }
    bytes
}

/// A mask in a file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PackedMask {
    #[serde(flatten)]
    pub window: Window,
    /// One bit for each cell of the window, gzipped, then base64. Empty if there is no mask.
    pub bits: String,
}

/// A rectangle of cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Window {
    pub column: u16,
    pub row: u16,
    pub columns: u16,
    pub rows: u16,
}

impl From<CellRect> for Window {
    fn from(rect: CellRect) -> Self {
        let CellRect { min, .. } = rect;
        Self { column: min.x as u16, row: min.y as u16, columns: rect.columns() as u16, rows: rect.rows() as u16 }
    }
}

impl From<Window> for CellRect {
    fn from(window: Window) -> Self {
        Self::of_size(window.columns.into(), window.rows.into())
            .translate(Cell::new(window.column.into(), window.row.into()))
    }
}

impl PackedMask {
    pub fn new(mask: &Mask) -> Self {
        Self { window: mask.rect().into(), bits: grid::pack(&to_bytes(mask)) }
    }

    /// `None` if the file holds no mask here.
    pub fn unpack(&self, map: CellRect) -> Result<Option<Mask>, Error> {
        if self.bits.is_empty() {
            return Ok(None);
        }
        let rect = CellRect::from(self.window);
        require!(rect.intersect(map) == rect, "a stored mask is not all on the map");
        let stride = bytes_per_row(rect);
        let bytes = grid::unpack("a stored mask", &self.bits, stride * rect.rows())?;
        let is_set = |cell: &Cell| {
            let index = (cell.y - rect.min.y) as usize * stride + (cell.x / 8 - rect.min.x / 8) as usize;
            bytes[index] >> (cell.x % 8) & 1 != 0
        };
        let mut mask = Mask::new(rect);
        rect.cells().filter(is_set).for_each(|cell| mask.set(cell));
        Ok(Some(mask))
    }
}
