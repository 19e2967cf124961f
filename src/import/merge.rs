//! Laying a level on a map, and again when it has changed.
//!
//! Importing again changes only what changed in the sources, so that all work done since stays.

use super::draft::cells_covering;
use super::parts::counted;
use super::{Fit, Kind, Level, Options, Report};
use crate::map::{
    Grid, GroundPicture, Id, Imported, Map, Object, Overrides, Placement, Role, Sample, Source, checksum, corner_of,
    round_to,
};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::CellRect;
use glam::DVec2;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// A level as a map of its own.
struct Converted {
    map: Map,
    kind: Kind,
}

/// From a level's grid to a map's: `offset + point * scale`.
#[derive(Clone, Copy)]
struct Frame {
    offset: DVec2,
    scale: DVec2,
}

impl Frame {
    fn of(placement: Placement, level: &Map) -> Self {
        let rect = level.settings.rect();
        match placement {
            Placement::Scaled { origin, cells_per_unit } => Self {
                offset: origin,
                scale: DVec2::splat(round_to(cells_per_unit * level.settings.bounds.cell_size, 1e12)),
            },
            Placement::Stretched { corner, size } => {
                let scale = size / corner_of(rect.max - rect.min);
                Self { offset: corner - corner_of(rect.min) * scale, scale }
            }
        }
    }

    fn point(self, point: DVec2) -> DVec2 {
        (self.offset + point * self.scale).map(|value| round_to(value, 1e9))
    }

    fn cells(self, level: &Map) -> Result<CellRect> {
        let rect = level.settings.rect();
        cells_covering(self.point(corner_of(rect.min)), self.point(corner_of(rect.max)))
    }
}

pub(super) fn as_new_map(level: &Level, options: &Options, progress: &Progress, report: &mut Report) -> Result<Map> {
    let mut map = level.convert(options, progress, report)?;
    let placement = Placement::Scaled { origin: DVec2::ZERO, cells_per_unit: 1.0 / map.settings.bounds.cell_size };
    let mut source = new_source(level, options, placement);
    source.extent = [map.settings.rect().min, map.settings.rect().max];
    source.materials = used_materials(&map).map(|material| (material.name.clone(), material.id)).collect();
    source.objects = Arc::new(map.objects.iter().map(|(&id, object)| (id, fingerprint(&map, object))).collect());
    map.catalog_mut().sources.push(source);
    map.imported = Some(Imported { ground: map.ground.clone(), obstacles: map.obstacles.clone() });
    Ok(map)
}

pub(super) fn into_map(
    level: &Level,
    map: &Map,
    options: &Options,
    progress: &Progress,
    report: &mut Report,
) -> Result<Map> {
    let kind = level.kind(options);
    let known = index_of(map, &level.path);
    let before = known.map(|index| options_of(&map.catalog.sources[index])).transpose()?;
    let mut options = options.clone();
    // Shapes and positions are best taken straight onto the map's own cells.
    if kind.default_fit() == Fit::World {
        let bounds = map.settings.bounds;
        options.axes = options.axes.or(before.as_ref().map_or(Some(bounds.axes), |before| before.axes));
        options.cell_size = options.cell_size.or(Some(bounds.cell_size));
    }
    let fit = options.fit.unwrap_or(kind.default_fit());
    // The heights that are guessed for a heightmap follow from its width.
    if fit == Fit::Stretch && kind != Kind::Gltf && kind.has_ground() && options.cell_size.is_none() {
        options.size = options.size.or(Some(map.settings.bounds.size()[0]));
    }
    let converted = Converted { map: level.convert(&options, progress, report)?, kind };
    let placement = placement_for(fit, &converted.map, map);
    let mut map = map.clone();
    if let (Some(index), Some(before)) = (known, before) {
        let source = &mut map.catalog_mut().sources[index];
        source.options = options.to_json();
        if options.fit != before.fit {
            source.placement = placement;
        }
        return refresh(map, Some((index, converted)), progress, &mut report.warnings);
    }

    let scale = Frame::of(placement, &converted.map).scale;
    if scale.max_element() > 1.02 * scale.min_element() {
        report.warnings.push("its shape is not the map's, so stretching it distorts it".to_owned());
    }
    let mut source = new_source(level, &options, placement);
    map.imported.get_or_insert_with(|| Imported::blank(&map.settings));
    make_room(&mut map, &converted, &source, false)?;
    let laid = lay(&mut map, &converted, &mut source, progress, &mut report.warnings)?;
    laid.paint(&mut map.ground, &mut map.obstacles);
    if let Some(imported) = &mut map.imported {
        laid.paint(&mut imported.ground, &mut imported.obstacles);
    }
    map.catalog_mut().sources.push(source);
    map.validate()?;
    Ok(map)
}

/// Reads all of a map's sources again. Returns the map with their changes.
pub fn again(map: &Map, progress: &Progress, warnings: &mut Vec<String>) -> Result<Map> {
    ensure!(!map.catalog.sources.is_empty(), "the map was not imported from any file");
    refresh(map.clone(), None, progress, warnings)
}

/// `ready` is a source that is converted already, with its index.
fn refresh(
    mut map: Map,
    mut ready: Option<(usize, Converted)>,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Map> {
    let mut sources = map.catalog.sources.clone();
    map.imported.get_or_insert_with(|| Imported::blank(&map.settings));
    let mut levels = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let converted = match ready.take_if(|ready| ready.0 == index) {
            Some((_, converted)) => converted,
            None => read_again(source, progress, warnings)?,
        };
        make_room(&mut map, &converted, source, sources.len() == 1)?;
        levels.push(converted);
    }
    let mut fresh = Imported::blank(&map.settings);
    for (level, source) in levels.iter().zip(&mut sources) {
        lay(&mut map, level, source, progress, warnings)?.paint(&mut fresh.ground, &mut fresh.obstacles);
    }
    if let Some(old) = map.imported.replace(fresh.clone()) {
        // Widening the height range rounds each height anew, which is no change of the level's.
        take_changes(&mut map.ground, &old.ground, &fresh.ground, 1);
        take_changes(&mut map.obstacles, &old.obstacles, &fresh.obstacles, 0);
    }
    map.catalog_mut().sources = sources;
    map.validate()?;
    Ok(map)
}

fn read_again(source: &Source, progress: &Progress, warnings: &mut Vec<String>) -> Result<Converted> {
    let (level, options, mut report) =
        (Level::read(Path::new(&source.path), progress)?, options_of(source)?, Report::default());
    let map =
        level.convert(&options, progress, &mut report).with_context(|| format!("cannot import {}", source.path))?;
    warnings.append(&mut report.warnings);
    Ok(Converted { map, kind: level.kind(&options) })
}

/// A cell that was edited by hand keeps its value, unless the source changed there by more than `noise`.
fn take_changes<T: Sample>(grid: &mut Grid<T>, old: &Grid<T>, new: &Grid<T>, noise: u16) {
    for rect in new.changes_since(old) {
        let mut values = grid.read(rect);
        for ((value, old), new) in values.iter_mut().zip(old.read(rect)).zip(new.read(rect)) {
            if *value == old || old.into().abs_diff(new.into()) > noise {
                *value = new;
            }
        }
        grid.write(rect, &values);
    }
}

pub(super) fn index_of(map: &Map, path: &Path) -> Option<usize> {
    let path = path_clean::clean(std::path::absolute(path).ok()?);
    map.catalog.sources.iter().position(|source| Path::new(&source.path) == path)
}

pub(super) fn options_of(source: &Source) -> Result<Options> {
    serde_json::from_value(source.options.clone()).with_context(|| format!("the map's settings for {}", source.path))
}

fn new_source(level: &Level, options: &Options, placement: Placement) -> Source {
    Source {
        path: level.path.to_string_lossy().into_owned(),
        options: options.to_json(),
        placement,
        extent: Default::default(),
        materials: Default::default(),
        objects: Default::default(),
    }
}

fn placement_for(fit: Fit, level: &Map, map: &Map) -> Placement {
    let (own, rect) = (&level.settings, map.settings.rect());
    let (corner, cells_per_unit) = (corner_of(rect.min), 1.0 / map.settings.bounds.cell_size);
    let meeting = |on_map: DVec2, on_level: DVec2| Placement::Scaled {
        origin: on_map - on_level * own.bounds.cell_size * cells_per_unit,
        cells_per_unit,
    };
    match fit {
        Fit::Stretch => Placement::Stretched { corner, size: corner_of(rect.max) - corner },
        Fit::Corner => meeting(corner, corner_of(own.corner)),
        Fit::World => meeting(map.settings.grid_from_world(DVec2::ZERO), own.grid_from_world(DVec2::ZERO)),
    }
}

/// Widens the map and its height range to hold the level. A map that is just its `only` source also shrinks with it.
fn make_room(map: &mut Map, level: &Converted, source: &Source, only: bool) -> Result<()> {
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
struct Laid {
    rect: CellRect,
    ground: Option<Vec<u16>>,
    obstacles: Vec<u8>,
}

impl Laid {
    /// Ground replaces ground, and obstacles go over those that are there.
    fn paint(&self, ground: &mut Grid<u16>, obstacles: &mut Grid<u8>) {
        if let Some(values) = &self.ground {
            ground.write(self.rect, values);
        }
        let mut ids = obstacles.read(self.rect);
        ids.iter_mut().zip(&self.obstacles).filter(|(_, new)| **new != 0).for_each(|(id, &new)| *id = new);
        obstacles.write(self.rect, &ids);
    }
}

/// Brings over the level's materials, objects and picture, and returns its cells.
fn lay(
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

fn used_materials(level: &Map) -> impl Iterator<Item = &crate::map::MapMaterial> {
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

/// An object that the file still has, unchanged, is left as the user has it, even if that is deleted.
/// Returns how many new ones are off the map.
fn lay_objects(map: &mut Map, level: &Map, source: &mut Source, frame: Frame, material_ids: &[u8; 256]) -> usize {
    let mut gone: HashMap<u32, Vec<Id>> = HashMap::new();
    source.objects.iter().rev().for_each(|&(id, print)| gone.entry(print).or_default().push(id));
    let mut new_ids: Vec<Id> = level.objects.keys().map(|_| Id::random()).collect();
    new_ids.sort();
    let (mut record, mut off_map) = (Vec::new(), 0);
    for (object, new_id) in level.objects.values().zip(new_ids) {
        let print = fingerprint(level, object);
        let id = gone.get_mut(&print).and_then(Vec::pop).unwrap_or_else(|| {
            let placed = carry_over(object, level, map, frame, material_ids);
            off_map += usize::from(!map.settings.rect().contains(crate::map::cell_of(placed.position)));
            map.objects.insert(new_id, Arc::new(placed));
            new_id
        });
        record.push((id, print));
    }
    gone.values().flatten().for_each(|id| _ = map.objects.remove(id));
    source.objects = Arc::new(record);
    off_map
}

fn carry_over(object: &Object, level: &Map, map: &mut Map, frame: Frame, material_ids: &[u8; 256]) -> Object {
    let growth = frame.scale.max_element() * map.settings.bounds.cell_size / level.settings.bounds.cell_size;
    let grown = |length: f64| round_to(length * growth, 1e9);
    let mut placed = Object { position: frame.point(object.position), ..object.clone() };
    placed.team = map.team_named(&level.catalog.team(object.team).name);
    match &mut placed.role {
        Role::Door { shape, material, .. } => {
            (shape.size, *material) = (shape.size.map(grown), material_ids[usize::from(*material)])
        }
        Role::Revealer(own) => {
            let name = level.catalog.revealer_type(own.type_id).map(|named| &named.name);
            let type_id = map.catalog.types.iter().find(|named| Some(&named.name) == name).map(|named| named.id);
            let radius = if type_id.is_some() { own.radius } else { Some(level.senses(own).sight.radius) };
            *own = Overrides { type_id, radius: radius.map(grown), ..*own };
        }
        _ => {}
    }
    placed
}

/// Leaves out a number at the end of its name, which shifts when an earlier object goes.
fn fingerprint(level: &Map, object: &Object) -> u32 {
    let name = object.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let place = (object.position * level.settings.bounds.cell_size).map(|value| round_to(value, 1e6));
    let facts =
        serde_json::json!([name, place, object.facing_degrees, level.catalog.team(object.team).name, object.role]);
    checksum(facts.to_string().as_bytes())
}
