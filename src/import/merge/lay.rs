//! A level in a map's terms: its cells, height steps and materials.

use super::frame::Frame;
use super::objects::lay_objects;
use crate::import::Kind;
use crate::map::{Grid, GroundPicture, Map, MapMaterial, Role, Source};
use crate::progress::Progress;
use crate::words::counted;
use anyhow::Result;
use fogwright_runtime::CellRect;
use std::path::Path;

/// A level as a map of its own.
pub struct Converted {
    pub map: Map,
    pub kind: Kind,
}

/// Widens the map and its height range to hold the level. A map that is just its `only` source also shrinks with it.
pub fn make_room(map: &mut Map, level: &Converted, source: &Source, only: bool) -> Result<()> {
    if level.kind == Kind::Table {
        return Ok(());
    }
    let (rect, wanted) = (map.settings.rect(), Frame::of(source.placement, &level.map).cells(&level.map)?);
    let before = CellRect::new(source.extent[0], source.extent[1]);
    // A map that was cropped stays so until its level changes size.
    if wanted != before {
        map.resize(if only && rect == before { wanted } else { rect.union(wanted) })?;
    }
    if level.kind.has_ground() {
        let steps = level.map.ground.tiles().flat_map(|(_, tile)| &tile.cells);
        let extremes = steps.fold([u16::MAX, 0], |[low, high], &step| [low.min(step), high.max(step)]);
        let ([low, high], [lowest, highest]) =
            (extremes.map(|step| level.map.settings.world_height(step)), map.height_range());
        let slack = map.settings.heights.height_step / 2.0;
        if low < lowest - slack || high > highest + slack {
            map.set_height_range([low.min(lowest), high.max(highest)])?;
        }
    }
    Ok(())
}

/// A level's cells on a map's grid, in the map's height steps and material ids.
pub struct Laid {
    rect: CellRect,
    ground: Option<Vec<u16>>,
    obstacles: Vec<u8>,
}

impl Laid {
    /// Ground replaces ground, and obstacles go over those that are there.
    pub fn paint(&self, ground: &mut Grid<u16>, obstacles: &mut Grid<u8>) {
        if let Some(values) = &self.ground {
            ground.write(self.rect, values);
        }
        let mut ids = obstacles.read(self.rect);
        ids.iter_mut().zip(&self.obstacles).filter(|(_, new)| **new != 0).for_each(|(id, &new)| *id = new);
        obstacles.write(self.rect, &ids);
    }
}

/// Brings over the level's materials, objects and picture, and returns its cells.
pub fn lay(
    map: &mut Map,
    converted: &Converted,
    source: &mut Source,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Laid> {
    let (level, frame) = (&converted.map, Frame::of(source.placement, &converted.map));
    let ids = bind_materials(map, level, source)?;
    let off_map = lay_objects(map, level, source, frame, &ids);
    if off_map > 0 {
        warnings.push(format!("the map's bounds leave out {}", counted(off_map, "object")));
    }
    let title = crate::files::title_of(Path::new(&source.path)) + GroundPicture::MARK;
    let picture = &mut map.catalog_mut().ground_picture;
    picture.take_if(|picture| picture.file.starts_with(&title));
    if let Some(mut own) = level.catalog.ground_picture.clone() {
        (own.corner, own.size) = (frame.point(own.corner), own.size * frame.scale);
        *picture = Some(own);
    }
    if converted.kind == Kind::Table {
        return Ok(Laid { rect: CellRect::EMPTY, ground: None, obstacles: Vec::new() });
    }

    let extent = frame.cells(level)?;
    source.extent = [extent.min, extent.max];
    let rect = extent.intersect(map.settings.rect());
    let (ground, obstacles) = level.sampled(rect, frame.offset, frame.scale, progress)?;
    let steps: Vec<u16> =
        (0..=u16::MAX).map(|step| map.settings.ground_for(level.settings.world_height(step))).collect();
    Ok(Laid {
        rect,
        ground: converted.kind.has_ground().then(|| ground.into_iter().map(|step| steps[usize::from(step)]).collect()),
        obstacles: obstacles.into_iter().map(|id| ids[usize::from(id)]).collect(),
    })
}

pub fn used_materials(level: &Map) -> impl Iterator<Item = &MapMaterial> {
    let mut used = level.obstacles.used_ids();
    for object in level.objects.values() {
        if let Role::Door { material, .. } = object.role {
            used[usize::from(material)] = true;
        }
    }
    level.catalog.materials.iter().filter(move |material| used[usize::from(material.id)])
}

/// The map's id for each of the level's: that of last time, or of the same name, or a new one.
fn bind_materials(map: &mut Map, level: &Map, source: &mut Source) -> Result<[u8; 256]> {
    let mut ids = [0; 256];
    for material in used_materials(level) {
        let bound = source.materials.get(&material.name).copied().filter(|&id| map.catalog.material(id).is_some());
        let id = match bound.or_else(|| map.material_named(&material.name)) {
            Some(id) => id,
            None => {
                let mut own = material.clone();
                let height = f64::from(own.sight.height) * level.settings.heights.height_step;
                own.sight.height = map.settings.steps(height).max(own.sight.height.min(1));
                map.add_material(own)?
            }
        };
        source.materials.insert(material.name.clone(), id);
        ids[usize::from(material.id)] = id;
    }
    Ok(ids)
}
