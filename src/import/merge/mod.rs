//! Laying a level on a map, and again when it has changed.
//!
//! Importing again changes only what changed in the sources, so that all work done since stays.

mod frame;
mod lay;
mod objects;

use super::{Fit, Kind, Level, Options, Report};
use crate::map::{Grid, Imported, Map, Placement, Sample, Source};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use frame::{Frame, placement_for};
use glam::DVec2;
use lay::{Converted, lay, make_room, used_materials};
use objects::fingerprint;
use std::path::Path;
use std::sync::Arc;

pub(super) fn as_new_map(level: &Level, options: &Options, progress: &Progress, report: &mut Report) -> Result<Map> {
    let mut map = level.convert(None, options, progress, report)?;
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
    let converted = Converted { map: level.convert(Some(map), &options, progress, report)?, kind };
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
            None => read_again(source, &map, progress, warnings)?,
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

fn read_again(source: &Source, onto: &Map, progress: &Progress, warnings: &mut Vec<String>) -> Result<Converted> {
    let (level, options, mut report) =
        (Level::read(Path::new(&source.path), progress)?, options_of(source)?, Report::default());
    let map = level
        .convert(Some(onto), &options, progress, &mut report)
        .with_context(|| format!("cannot import {}", source.path))?;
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
