//! A grid in a map file: one line for each tile.

use super::grid::{Grid, Sample, TILE_CELLS, TILE_SIDE, Tile};
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::export::grid::{pack, unpack};
use fogwright_runtime::{Cell, CellRect};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TileLine {
    at: Cell,
    #[serde(flatten)]
    cells: Cells,
    /// What the map's sources gave, if the tile has been edited since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    imported: Option<Cells>,
}

/// A tile of one value has `fill`, and any other has `data`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Cells {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fill: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    data: Option<String>,
}

/// Blank tiles have lines too, so that painting two of them never inserts at one place and conflicts in git.
pub fn lines_of<T: Sample>(grid: &Grid<T>, imported: Option<&Grid<T>>) -> Vec<Box<RawValue>> {
    let cells = |tile: &Arc<Tile<T>>| {
        let fill = tile.cells.iter().all(|&value| value == tile.cells[0]).then(|| tile.cells[0].into());
        Cells { fill, data: fill.is_none().then(|| tile.stored.get_or_init(|| encode(&tile.cells)).clone()) }
    };
    let line = |&(at, tile): &(Cell, &Arc<Tile<T>>)| {
        let imported = imported.and_then(|grid| grid.tile(at)).filter(|imported| *imported != tile).map(cells);
        to_raw_value(&TileLine { at, cells: cells(tile), imported }).expect("a tile is plain data")
    };
    grid.tiles().collect::<Vec<_>>().par_iter().map(line).collect()
}

/// The grid, and the grid as it was imported.
pub fn grids_of<T: Sample>(lines: Vec<TileLine>, map: CellRect) -> Result<[Grid<T>; 2]> {
    let wanted = map.in_blocks(TILE_SIDE);
    let mut seen = HashSet::new();
    let mut blanks = HashMap::new();
    for line in &lines {
        ensure!(wanted.contains(line.at), "tile {:?} is off the map", <[i32; 2]>::from(line.at));
        ensure!(seen.insert(line.at), "tile {:?} is there twice", <[i32; 2]>::from(line.at));
        for fill in line.imported.iter().chain([&line.cells]).filter_map(|cells| cells.fill) {
            let value = T::try_from(fill).ok().with_context(|| format!("the fill {fill} is too large"))?;
            blanks.entry(fill).or_insert_with(|| Tile::new(vec![value; TILE_CELLS]));
        }
    }
    ensure!(
        lines.len() == wanted.area(),
        "it has the wrong length: {} tiles, where the map's size needs {}",
        lines.len(),
        wanted.area()
    );
    let tiles = |TileLine { at, cells, imported }| {
        let name = format!("tile {:?}", <[i32; 2]>::from(at));
        let tile = |Cells { fill, data }| match (fill, data) {
            (Some(fill), None) => Ok(blanks[&fill].clone()),
            (None, Some(data)) => Ok(Arc::new(Tile { cells: decode(&name, &data)?, stored: data.into() })),
            _ => bail!("{name} needs either fill or data"),
        };
        let own = tile(cells)?;
        Ok((at, [own.clone(), imported.map_or(Ok(own), tile)?]))
    };
    let tiles = lines.into_par_iter().map(tiles).collect::<Result<Vec<_>>>()?;
    Ok([0, 1].map(|which| Grid::from_tiles(tiles.iter().map(|(at, pair)| (*at, pair[which].clone())))))
}

/// Heights are stored as differences from the cell before, low bytes first and then high ones, which deflates well.
fn encode<T: Sample>(cells: &[T]) -> String {
    let values: Vec<u16> = cells.iter().map(|&value| value.into()).collect();
    if size_of::<T>() == 1 {
        return pack(&values.iter().map(|&value| value as u8).collect::<Vec<_>>());
    }
    let differences =
        values.iter().zip(std::iter::once(&0).chain(&values)).map(|(value, before)| value.wrapping_sub(*before));
    let (low, high): (Vec<u8>, Vec<u8>) = differences.map(|difference| difference.to_le_bytes().into()).unzip();
    pack(&[low, high].concat())
}

fn decode<T: Sample>(name: &str, data: &str) -> Result<Vec<T>> {
    let bytes = unpack(name, data, TILE_CELLS * size_of::<T>())?;
    let sample = |value: u16| T::try_from(value).unwrap_or_default();
    let (low, high) = bytes.split_at(TILE_CELLS);
    if high.is_empty() {
        return Ok(low.iter().map(|&value| sample(value.into())).collect());
    }
    let mut value = 0u16;
    let mut next = |difference| {
        value = value.wrapping_add(u16::from_le_bytes(difference));
        sample(value)
    };
    Ok(low.iter().zip(high).map(|(&low, &high)| next([low, high])).collect())
}
