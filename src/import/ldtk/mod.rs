//! Projects of the LDtk editor: one level, or all those of a world. Its unit is one square of the project's grid.

mod draw;
mod file;
mod pieces;

use super::art::Sheets;
use super::draft::{Draft, Format, cells_covering};
use super::parts::{Becomes, hint_of, named};
use super::shapes::{Canvas, bounds_of};
use super::{Kind, Options, reading};
use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use crate::words::counted;
use anyhow::{Context, Result, ensure};
use file::{Definitions, Level, Project, World};
use glam::DVec2;
use pieces::Piece;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

struct Ldtk {
    definitions: Definitions,
    /// In pixels.
    grid_size: u32,
    worlds: Vec<World>,
    folder: PathBuf,
    /// Read when a level first needs them.
    sheets: Mutex<Sheets>,
    /// For each level file that cannot be read, why.
    lost: BTreeMap<String, String>,
}

/// A level, and the pixel of its north-west corner.
type Placed<'a> = (&'a Level, DVec2);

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
        let read = || {
            anyhow::Ok(reading::json::<Level>(&files::read_text(files::regular(&reading::beside(&folder, &own))?)?)?)
        };
        match read() {
            Ok(external) => level.layer_instances = external.layer_instances,
            Err(cause) => _ = lost.insert(own.clone(), format!("cannot read the level {own}: {cause:#}")),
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
        let lost: Vec<&String> =
            levels.iter().filter_map(|(level, _)| self.lost.get(level.external_rel_path.as_ref()?)).collect();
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
        layered.sort_by_key(|&(_, id)| map.is_solid(id));
        let mut canvas = Canvas::new(rect);
        for (piece, id) in layered {
            for &(corner, size) in &piece.boxes {
                canvas.check_work()?;
                canvas.fill_box(corner / pixels_per_cell, (corner + size) / pixels_per_cell, id);
            }
        }
        map.set_obstacles(&canvas.ids);
        if !draft.options.no_picture {
            self.draw(&levels, rect, pixels_per_cell, draft)?.lay_on(&mut map, draft)?;
        }
        Ok(map)
    }
}
