//! The stated limits. They keep every product of the sight rule inside `i32`.

use crate::{Error, require};

pub const MAX_SIDE_CELLS: u32 = 8192;
pub const MAX_RADIUS_CELLS: u32 = 2048;
pub const MAX_REVEALERS: usize = 100_000;
pub const MAX_MATERIALS: usize = 255;
pub const MAX_LAYER: u8 = 30;
pub const MAX_TEAMS: usize = 64;

pub fn check_size(columns: u64, rows: u64) -> Result<(), Error> {
    require!(columns > 0 && rows > 0, "a map needs at least one cell, but this one is {columns} x {rows}");
    require!(
        columns.max(rows) <= MAX_SIDE_CELLS.into(),
        "{columns} x {rows} cells is past the limit of {MAX_SIDE_CELLS} x {MAX_SIDE_CELLS}"
    );
    Ok(())
}

/// Checks `count` things, named in the plural by `what`, against their limit.
pub fn check_count(what: &str, count: usize, limit: usize) -> Result<(), Error> {
    require!(count <= limit, "{count} {what} is past the limit of {limit}");
    Ok(())
}
