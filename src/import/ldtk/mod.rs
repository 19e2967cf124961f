//! Projects of the LDtk editor: one level, or all those of a world. Its unit is one square of the project's grid.

mod file;

use super::art::{Art, Sheets, Sprite, flipped, placed_at};
use super::draft::{Draft, Format, cells_covering};
use super::parts::{Becomes, Hint, Part, counted, hint_of, named};
use super::shapes::{Canvas, bounds_of};
use super::{Kind, Options, reading};
use crate::files;
use crate::map::{Map, corner_of};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use file::{Definitions, Layer, LayerDefinition, Level, Project, World};
use fogwright_runtime::{CellRect, limits};
use glam::{DAffine2, DVec2};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

struct Ldtk {
    definitions: Definitions,
    /// In pixels.
    grid_size: u32,
    worlds: Vec<World>,
    folder: PathBuf,
    /// Read when a level first needs them.
    sheets: Mutex<Sheets>,
    /// For each level whose own file cannot be read, by name, why.
    lost: BTreeMap<String, String>,
}

/// A level, and the pixel of its north-west corner.
type Placed<'a> = (&'a Level, DVec2);

/// All of one IntGrid value, one tile layer or one kind of entity.
struct Piece<'a> {
    layer: &'a LayerDefinition,
    part: Part,
    /// Corners and sizes, in pixels.
    boxes: Vec<(DVec2, DVec2)>,
    grid_size: u32,
}

pub(super) fn read(path: &Path, progress: &Progress) -> Result<Box<dyn Format>> {
    let Project { defs, default_grid_size, world_layout, levels, mut worlds } =
        reading::json(&files::read_text(path)?)?;
    if worlds.is_empty() {
        worlds.push(World { identifier: "World".to_owned(), world_layout, levels });
    }
    let (folder, mut lost) = (files::folder_of(path), BTreeMap::new());
    let count: usize = worlds.iter().map(|world| world.levels.len()).sum();
    for (index, level) in worlds.iter_mut().flat_map(|world| &mut world.levels).enumerate() {
        progress.report(index as f32 / count as f32)?;
        let Some(own) = level.external_rel_path.clone().filter(|_| level.layer_instances.is_none()) else { continue };
        let read = || reading::json::<Level>(&files::read_text(reading::regular(&reading::beside(&folder, &own))?)?);
        match read() {
            Ok(external) => level.layer_instances = external.layer_instances,
            Err(cause) => _ = lost.insert(level.identifier.clone(), format!("cannot read the level {own}: {cause:#}")),
        }
    }
    let grid_size = default_grid_size.unwrap_or(16).max(1);
    Ok(Box::new(Ldtk { definitions: defs, grid_size, worlds, folder, sheets: Mutex::default(), lost }))
}

impl Ldtk {
    /// Each world and then its levels, by the names that the user picks them by.
    fn entries(&self) -> impl Iterator<Item = (String, &World, Option<&Level>)> {
        self.worlds.iter().flat_map(|world| {
            let levels = world
                .levels
                .iter()
                .map(move |level| (format!("{}/{}", world.identifier, level.identifier), world, Some(level)));
            std::iter::once((world.identifier.clone(), world, None)).chain(levels)
        })
    }

    fn chosen_levels(&self, draft: &mut Draft) -> Result<Vec<Placed<'_>>> {
        let names = self.choices();
        let index = match &draft.options.level {
            Some(name) => named(name, names.iter().map(String::as_str)).first().copied(),
            None => Some(0),
        };
        let (name, world, level) = index.and_then(|index| self.entries().nth(index)).with_context(|| {
            format!(
                "there is no level or world {:?}; there are {names:?}",
                draft.options.level.as_deref().unwrap_or("")
            )
        })?;
        if draft.options.level.is_none() && self.worlds.len() > 1 {
            draft.warn(format!("this is {name}, the first of its {} worlds; --level picks another", self.worlds.len()));
        }
        draft.report.used.level = Some(name);
        if let Some(level) = level {
            return Ok(vec![(level, DVec2::ZERO)]);
        }
        // A map has one floor.
        let depth = world.levels.iter().map(|level| level.world_depth).min_by_key(|depth| depth.unsigned_abs());
        let (levels, others): (Vec<&Level>, Vec<_>) =
            world.levels.iter().partition(|level| Some(level.world_depth) == depth);
        ensure!(!levels.is_empty(), "it has no level");
        if !others.is_empty() {
            draft.warn(format!("left out, for being at another depth: {}", counted(others.len(), "level")));
        }
        let along = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => DVec2::X,
            Some("LinearVertical") => DVec2::Y,
            _ => {
                return Ok(levels.into_iter().map(|level| (level, DVec2::new(level.world_x, level.world_y))).collect());
            }
        };
        // Each starts on the grid, even after one that ends between two of its lines.
        let (grid, mut next) = (f64::from(self.grid_size), DVec2::ZERO);
        let place = |level| {
            let corner = next;
            next += (Level::size(level) / grid).ceil() * grid * along;
            (level, corner)
        };
        Ok(levels.into_iter().map(place).collect())
    }

    /// From the bottom layer up.
    fn pieces(&self, levels: &[Placed]) -> Result<Vec<Piece<'_>>> {
        let mut pieces = Vec::new();
        for definition in self.definitions.layers.iter().rev() {
            let mut own: BTreeMap<(u32, &str), Vec<(DVec2, DVec2)>> = BTreeMap::new();
            let mut grid_size = self.grid_size;
            for (level, corner) in levels {
                let Some(layer) = level.layers().iter().find(|layer| layer.layer_def_uid == definition.uid) else {
                    continue;
                };
                grid_size = layer.grid_size.max(1);
                boxes_of(layer, definition, |key, at, size| {
                    own.entry(key).or_default().push((*corner + layer.offset() + at, size))
                })
                .with_context(|| format!("level {}, layer {}", level.identifier, definition.identifier))?;
            }
            let piece = |((value, entity), boxes): (_, Vec<_>)| Piece {
                layer: definition,
                part: part_of(definition, value, entity, boxes.len()),
                boxes,
                grid_size,
            };
            pieces.extend(own.into_iter().map(piece));
        }
        Ok(pieces)
    }

    fn draw(&self, levels: &[Placed], rect: CellRect, pixels_per_cell: f64, draft: &mut Draft) -> Result<Art> {
        let (mut art, mut sheets) =
            (Art::new(rect, pixels_per_cell), self.sheets.lock().unwrap_or_else(PoisonError::into_inner));
        art.fill(placed_at(corner_of(rect.min), corner_of(rect.max - rect.min)), [0x2a, 0x2c, 0x33]);
        for (index, (level, corner)) in levels.iter().enumerate() {
            draft.progress.report(index as f32 / levels.len() as f32)?;
            let grid_from_pixel =
                DAffine2::from_scale(DVec2::splat(1.0 / pixels_per_cell)) * DAffine2::from_translation(*corner);
            art.fill(
                grid_from_pixel * placed_at(DVec2::ZERO, level.size()),
                level.background.map_or([0x69, 0x6a, 0x79], |color| color.0),
            );
            let backdrop = level.bg_rel_path.as_ref().and_then(|path| sheets.get(&self.folder, path));
            if let Some((sheet, backdrop)) = backdrop.as_deref().zip(level.backdrop.as_ref()) {
                let [from, size] = [0, 2].map(|first| DVec2::from_slice(&backdrop.crop_rect[first..]));
                let sprite = Sprite { sheet, corner: from.as_uvec2(), size: size.as_uvec2() };
                art.draw(sprite, grid_from_pixel * placed_at(backdrop.top_left_px, size * backdrop.scale), [1.0; 4]);
            }
            for layer in level
                .layers()
                .iter()
                .rev()
                .filter(|layer| layer.visible != Some(false) && layer.tiles().next().is_some())
            {
                let Some(tileset) = self.definitions.tilesets.iter().find(|tileset| Some(tileset.uid) == layer.tileset)
                else {
                    continue;
                };
                let Some(sheet) = tileset.rel_path.as_ref().and_then(|path| sheets.get(&self.folder, path)) else {
                    continue;
                };
                let size = DVec2::splat(tileset.tile_grid_size.into());
                for tile in layer.tiles() {
                    let placed =
                        placed_at(layer.offset() + tile.px, size) * flipped(tile.flips & 1 != 0, tile.flips & 2 != 0);
                    let sprite = Sprite { sheet: &sheet, corner: tile.src.as_uvec2(), size: size.as_uvec2() };
                    art.draw(
                        sprite,
                        grid_from_pixel * placed,
                        [1.0, 1.0, 1.0, layer.opacity.unwrap_or(1.0) * tile.alpha.unwrap_or(1.0)],
                    );
                }
            }
        }
        sheets.warnings.iter().for_each(|warning| draft.warn(warning));
        Ok(art)
    }
}

/// Gives each box of a layer with its key: an IntGrid value, or the name of an entity, or neither for a tile.
fn boxes_of<'a>(
    layer: &'a Layer,
    definition: &LayerDefinition,
    mut add: impl FnMut((u32, &'a str), DVec2, DVec2),
) -> Result<()> {
    let square = DVec2::splat(layer.grid_size.into());
    if definition.kind == "IntGrid" {
        limits::check_size(layer.columns.into(), layer.rows.into())?;
        let (rect, count) = (CellRect::of_size(layer.columns, layer.rows), layer.int_grid_csv.len());
        ensure!(count > 0, "it has no intGridCsv; save the project with LDtk 0.8 or newer");
        ensure!(count == rect.area(), "it has {count} values for {} x {} cells", layer.columns, layer.rows);
        let cells = rect.cells().zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0);
        cells.for_each(|(cell, &value)| add((value, ""), corner_of(cell) * square, square));
    } else {
        layer.tiles().for_each(|tile| add((0, ""), tile.px, square));
    }
    for entity in &layer.entity_instances {
        let size = DVec2::new(entity.width, entity.height);
        add((0, &entity.identifier), entity.px - entity.pivot * size, size);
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

impl Format for Ldtk {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Ldtk
    }

    fn choices(&self) -> Vec<String> {
        self.entries().map(|entry| entry.0).collect()
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let levels = self.chosen_levels(draft)?;
        let lost: Vec<&String> = levels.iter().filter_map(|(level, _)| self.lost.get(&level.identifier)).collect();
        ensure!(lost.len() < levels.len(), "{}", lost[0]);
        lost.into_iter().for_each(|warning| draft.warn(warning));

        let mut pieces = self.pieces(&levels)?;
        let layers: Vec<&str> = self.definitions.layers.iter().map(|layer| layer.identifier.as_str()).collect();
        if let Some(walls) = draft.named_walls(&layers)? {
            for Piece { layer, part, .. } in &mut pieces {
                let is_named = layers.iter().zip(&walls).any(|(name, &is_wall)| is_wall && *name == layer.identifier);
                // In a layer of walls, only a value's own name can say that it is something else.
                let own_name = part.name.split_once('/').filter(|_| layer.kind == "IntGrid");
                if !is_named {
                    part.becomes = Becomes::Nothing;
                } else if own_name.and_then(|(_, name)| hint_of(name)).is_none() {
                    part.becomes = Becomes::wall();
                }
            }
        }
        let decided = draft.decide(pieces.iter().map(|piece| piece.part.clone()).collect());
        let painted = || pieces.iter().zip(&decided).filter(|(_, becomes)| matches!(becomes, Becomes::Material(_)));

        let detail = draft.options.cells_per_tile.unwrap_or(1);
        draft.report.used.cells_per_tile = Some(detail);
        let finest = painted().map(|(piece, _)| piece.grid_size).min().unwrap_or(self.grid_size);
        let pixels_per_cell = f64::from(finest) / f64::from(detail);
        let (min, max) = bounds_of(levels.iter().flat_map(|(level, corner)| [*corner, corner + level.size()]));
        let rect = cells_covering(min / pixels_per_cell, max / pixels_per_cell)?;
        let mut map = Map::new(draft.settings(rect, pixels_per_cell / f64::from(self.grid_size))?);

        let mut layered = painted()
            .map(|(piece, becomes)| Ok((piece, map.id_for(becomes, piece.part.color)?)))
            .collect::<Result<Vec<_>>>()?;
        // A ladder that leans on a wall makes no hole in it.
        layered.sort_by_key(|&(_, id)| {
            map.catalog.material(id).is_some_and(|material| material.sight.kind == fogwright_runtime::Kind::Solid)
        });
        let mut canvas = Canvas::new(rect);
        for (piece, id) in layered {
            piece.boxes.iter().for_each(|&(corner, size)| {
                canvas.fill_box(corner / pixels_per_cell, (corner + size) / pixels_per_cell, id)
            });
        }
        map.set_obstacles(&canvas.ids);
        if !draft.options.no_picture {
            self.draw(&levels, rect, pixels_per_cell, draft)?.lay_on(&mut map, draft)?;
        }
        Ok(map)
    }
}
