//! A map's lists and objects, in the export's terms.

use crate::map::{Map, Object, Role, Settings, cell_of, paths, round_to};
use fogwright_runtime::export::*;
use glam::DVec2;
use std::path::Path;

/// All but the grids and what is computed from them. `folder` is where the file will be.
pub fn describe(map: &Map, highest_ground: u16, folder: &Path) -> Export {
    let mut map = map.clone();
    map.settings.bounds = map.settings.bounds.for_axes(map.export_axes());
    paths::make_relative(map.catalog_mut().picture_paths(), folder);
    let (settings, catalog) = (&map.settings, &map.catalog);

    let [width, depth] = settings.bounds.size();
    let top = settings.world_height(highest_ground);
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
        fingerprint: String::new(),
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
            ground: String::new(),
            obstacles: String::new(),
        },
        teams: catalog.teams.iter().map(team).collect(),
        revealer_types: catalog.types.iter().map(revealer_type).collect(),
        revealers: Vec::new(),
        hiders: Vec::new(),
        doors: Vec::new(),
        areas: Vec::new(),
        presets: catalog.presets.clone(),
        samples: Vec::new(),
        tables: Vec::new(),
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
                cached_sight: Default::default(),
            });
        }
        Role::Hider(body) => export.hiders.push(PlacedHider { placement, body }),
        Role::Door { shape, material, closed } => {
            let (baked_closed, influence) = Default::default();
            let door = Door { placement, shape, material, closed, cells, baked_closed, influence };
            export.doors.push(Door { baked_closed: door.starts_closed(), ..door });
        }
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
