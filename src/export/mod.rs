//! From a map to the file that a game loads.

use crate::files;
use crate::map::{Map, Object, Role, Settings, cell_of, paths, round_to};
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::Axes;
use fogwright_runtime::export::*;
use glam::DVec2;
use std::path::Path;

/// Writes the export for an engine with these axes.
pub fn write(map: &Map, axes: Axes, path: &Path, progress: &Progress) -> Result<()> {
    let export = build(map, axes, &files::folder_of(path));
    progress.report(0.8)?;
    files::replace(path, |writer| {
        crate::json::write(writer, &export)?;
        progress.report(1.0)
    })
}

/// `folder` is where the file will be.
pub fn build(map: &Map, axes: Axes, folder: &Path) -> Export {
    let mut map = map.clone();
    map.settings.bounds = map.settings.bounds.for_axes(axes);
    paths::make_relative(map.catalog_mut().picture_paths(), folder);
    let (settings, catalog) = (&map.settings, &map.catalog);

    let heights = map.ground.read(settings.rect());
    let [width, depth] = settings.bounds.size();
    let top = settings.world_height(heights.iter().copied().max().unwrap_or(0));
    let (ground, obstacles) = rayon::join(
        || grid::pack(&heights.iter().flat_map(|height| height.to_le_bytes()).collect::<Vec<_>>()),
        || grid::pack(&map.obstacles.read(settings.rect())),
    );
    let team = |team: &crate::map::Team| Team {
        name: team.name.clone(),
        color: team.color,
        shares_vision_with: catalog.allies_of(team).map(|ally| catalog.teams[ally].name.clone()).collect(),
    };
    let revealer_type = |named: &crate::map::RevealerType| RevealerType {
        name: named.name.clone(),
        sight: named.senses.sight,
        detector: named.senses.detector,
    };
    let mut export = Export {
        format: FORMAT.to_owned(),
        version: VERSION,
        bounds: WorldBounds {
            grid: settings.bounds,
            max: [settings.bounds.min[0] + width, top, settings.bounds.min[2] + depth]
                .map(|value| round_to(value, 1e9)),
            world_to_uv: settings.bounds.world_to_uv(catalog.presets.chosen_budget().fog_scale),
        },
        occlusion: Occlusion {
            heights: settings.heights,
            materials: catalog.materials.iter().map(NamedMaterial::from).collect(),
            layers: catalog.layers.clone(),
            ground,
            obstacles,
        },
        teams: catalog.teams.iter().map(team).collect(),
        revealer_types: catalog.types.iter().map(revealer_type).collect(),
        revealers: Vec::new(),
        hiders: Vec::new(),
        doors: Vec::new(),
        areas: Vec::new(),
        presets: catalog.presets.clone(),
    };
    for named in export.presets.budgets.iter_mut().filter(|named| named.backend == BackendName::Gpu) {
        named.backend = BackendName::Cpu;
    }
    map.objects.values().for_each(|object| add_object(&mut export, &map, object));
    export
}

fn add_object(export: &mut Export, map: &Map, object: &Object) {
    let placement = placement_of(map, object);
    let cells = Runs::from_cells(&object.covered_cells(&map.settings));
    match object.role {
        Role::Revealer(overrides) => {
            let senses = map.senses(&overrides);
            export.revealers.push(PlacedRevealer {
                placement,
                sight: senses.sight,
                type_name: map
                    .catalog
                    .revealer_type(overrides.type_id)
                    .map(|named| named.name.clone())
                    .unwrap_or_default(),
                detector: senses.detector,
                integers: map.revealer_at(&senses, object.position, object.facing_degrees).into(),
            });
        }
        Role::Hider(body) => export.hiders.push(PlacedHider { placement, body }),
        Role::Door { shape, material, closed } => export.doors.push(Door { placement, shape, material, closed, cells }),
        Role::Area(shape) => export.areas.push(Area { placement, shape, cells }),
        Role::Site(_) => {}
    }
}

fn placement_of(map: &Map, object: &Object) -> Placement {
    let settings = &map.settings;
    let world = if object.is_unit() { Settings::world_in_same_cell } else { Settings::world_from_grid }(
        settings,
        object.position,
    );
    let cell = cell_of(object.position);
    let ground = if settings.rect().contains(cell) { map.ground.get(cell) } else { 0 };
    let mut patrol = object.patrol.clone();
    for waypoint in &mut patrol.waypoints {
        waypoint.offset =
            (DVec2::from(waypoint.offset) * settings.world_per_cell()).map(|value| round_to(value, 1e9)).into();
    }
    Placement {
        name: object.name.clone(),
        position: [world.x, settings.world_height(ground), world.y],
        facing_degrees: object.facing_degrees,
        team: map.catalog.team(object.team).name.clone(),
        timing: object.timing,
        patrol,
    }
}
