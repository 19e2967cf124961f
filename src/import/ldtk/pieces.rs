//! What the levels hold, gathered into parts.

use super::file::{Layer, LayerDefinition};
use super::{Ldtk, Placed};
use crate::import::parts::{Becomes, Hint, Part, hint_of};
use anyhow::{Context, Result, ensure};
use fogwright_runtime::{CellRect, limits};
use glam::DVec2;
use std::collections::BTreeMap;

/// All of one IntGrid value, one tile layer or one kind of entity.
pub struct Piece<'a> {
    pub layer: &'a LayerDefinition,
    pub part: Part,
    /// Corners and sizes, in pixels.
    pub boxes: Vec<(DVec2, DVec2)>,
    pub grid_size: u32,
}

impl Ldtk {
    /// From the bottom layer up.
    pub(super) fn pieces(&self, levels: &[Placed]) -> Result<Vec<Piece<'_>>> {
        let mut pieces = Vec::new();
        for definition in self.definitions.layers.iter().rev() {
            let mut own: BTreeMap<(u32, &str), (usize, Vec<_>)> = BTreeMap::new();
            let mut grid_size = self.grid_size;
            for (level, corner) in levels {
                let Some(layer) = level.layers().iter().find(|layer| layer.layer_def_uid == definition.uid) else {
                    continue;
                };
                grid_size = layer.grid_size.max(1);
                boxes_of(layer, definition, |key, at, size, count| {
                    let (total, boxes) = own.entry(key).or_default();
                    *total += count;
                    boxes.push((*corner + layer.offset() + at, size));
                })
                .with_context(|| format!("level {}, layer {}", level.identifier, definition.identifier))?;
            }
            let piece = |((value, entity), (count, boxes))| Piece {
                layer: definition,
                part: part_of(definition, value, entity, count),
                boxes,
                grid_size,
            };
            pieces.extend(own.into_iter().map(piece));
        }
        Ok(pieces)
    }
}

/// Gives each box of a layer with its key: an IntGrid value, or the name of an entity, or neither for a tile.
/// Last comes how many it stands for, since a run of one value is one box.
fn boxes_of<'a>(
    layer: &'a Layer,
    definition: &LayerDefinition,
    mut add: impl FnMut((u32, &'a str), DVec2, DVec2, usize),
) -> Result<()> {
    let square = DVec2::splat(layer.grid_size.into());
    if definition.kind == "IntGrid" {
        limits::check_size(layer.columns.into(), layer.rows.into())?;
        let (rect, count) = (CellRect::of_size(layer.columns, layer.rows), layer.int_grid_csv.len());
        ensure!(count > 0, "it has no intGridCsv; save the project with LDtk 0.8 or newer");
        ensure!(count == rect.area(), "it has {count} values for {} x {} cells", layer.columns, layer.rows);
        let mut first = 0;
        for run in layer.int_grid_csv.chunks(rect.columns()).flat_map(|row| row.chunk_by(u32::eq)) {
            let at = DVec2::new((first % rect.columns()) as f64, (first / rect.columns()) as f64);
            if run[0] != 0 {
                add((run[0], ""), at * square, DVec2::new(run.len() as f64, 1.0) * square, run.len());
            }
            first += run.len();
        }
    } else {
        layer.tiles().for_each(|tile| add((0, ""), tile.px, square, 1));
    }
    for entity in &layer.entity_instances {
        let size = DVec2::new(entity.width, entity.height);
        add((0, &entity.identifier), entity.px - entity.pivot * size, size, 1);
    }
    Ok(())
}

/// An IntGrid value is a wall unless its name, its group's or its layer's says otherwise. Tiles and entities are not.
fn part_of(layer: &LayerDefinition, value: u32, entity: &str, count: usize) -> Part {
    if !entity.is_empty() {
        return Part::new(format!("{}/{entity}", layer.identifier), count, "instance", Becomes::Nothing);
    }
    if value == 0 {
        return Part::new(&layer.identifier, count, "tile", Becomes::Nothing);
    }
    let defined = (1..)
        .zip(&layer.int_grid_values)
        .find(|(place, known)| known.value.unwrap_or(*place) == value)
        .map(|found| found.1);
    let name = defined.and_then(|defined| defined.identifier.as_deref());
    let group = layer
        .int_grid_values_groups
        .iter()
        .find(|group| defined.is_some_and(|defined| defined.group_uid == Some(group.uid)));
    let names = [name, group.and_then(|group| group.identifier.as_deref()), Some(&layer.identifier)];
    let suggested = match names.into_iter().flatten().find_map(|name| Some((name, hint_of(name)?))) {
        Some((_, Hint::Material(material))) => Becomes::material(material),
        Some((name, Hint::Passable)) => Becomes::material(name),
        Some((_, Hint::Floor | Hint::Overhead)) => Becomes::Nothing,
        None => Becomes::wall(),
    };
    let path = format!("{}/{}", layer.identifier, name.map_or_else(|| value.to_string(), str::to_owned));
    Part { color: defined.and_then(|defined| defined.color), ..Part::new(path, count, "cell", suggested) }
}
