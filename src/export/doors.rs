//! How far switching a door can change sight.

use anyhow::Result;
use fogwright_runtime::export::Export;
use fogwright_runtime::{CellRect, Kind, Material, Rule, Terrain};
use std::collections::HashMap;

/// Sets each door's `influence`. `painted` is the terrain without doors.
///
/// A door that makes or covers brush can join or split patches far away, alone or with other doors. So its influence
/// takes in all that is connected to it through cells that are brush in any state of the doors.
pub fn add_influences(export: &mut Export, painted: &Terrain) -> Result<()> {
    let map = painted.rect();
    let is_brush = |id: u8| painted.materials()[usize::from(id)].kind == Kind::Brush;
    let mut ever_brush: Vec<u8> = painted.obstacles().iter().map(|&id| is_brush(id).into()).collect();
    for door in export.doors.iter().filter(|door| is_brush(door.material)) {
        door.cells.cells(map).into_iter().for_each(|cell| ever_brush[map.index_of(cell)] = 1);
    }
    let brush = [(1, Material { kind: Kind::Brush, height: 0, layer: 1 })];
    let (columns, rows) = (map.columns() as u32, map.rows() as u32);
    let joined = Terrain::new(columns, rows, Rule::LineOfSight, &brush, vec![0; map.area()], ever_brush)?;
    let mut patches: HashMap<u32, CellRect> = HashMap::new();
    for (cell, &patch) in map.cells().zip(joined.patches()).filter(|&(_, &patch)| patch != 0) {
        let around = patches.entry(patch).or_default();
        *around = around.union(CellRect::of_cell(cell));
    }
    for door in &mut export.doors {
        let around = |cell| patches.get(&joined.patch_at(cell)).copied().unwrap_or(CellRect::of_cell(cell));
        door.influence = door.cells.cells(map).into_iter().map(around).fold(CellRect::EMPTY, CellRect::union).into();
    }
    Ok(())
}
