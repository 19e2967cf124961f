//! An export, opened as a map that gives the same fog.

use crate::map::{
    Grid, Id, Map, MapMaterial, Object, Overrides, RevealerType, Role, Senses, Settings, Team, paths, round_to,
};
use anyhow::Result;
use fogwright_runtime::export::{Export, Placement};
use glam::DVec2;
use std::path::Path;

/// `folder` is where the file is.
pub fn map_of_export(export: &Export, folder: &Path) -> Result<Map> {
    let terrain = export.terrain()?;
    let bounds = export.bounds.grid;
    let base_ground = terrain.ground().iter().copied().min().unwrap_or(0);
    let settings = Settings {
        bounds,
        heights: export.occlusion.heights,
        base_ground,
        ..Settings::new(bounds.columns, bounds.rows, bounds.cell_size)
    };
    let mut map = Map::new(settings);
    map.ground = Grid::from_values(settings.rect(), terrain.ground(), base_ground);
    map.obstacles = Grid::from_values(settings.rect(), terrain.obstacles(), 0);

    let catalog = map.catalog_mut();
    catalog.materials = export.occlusion.materials.iter().map(MapMaterial::from).collect();
    catalog.layers = export.occlusion.layers.clone();
    let team_ids = Id::ascending(export.teams.len());
    let team_id = |name: &String| team_ids[export.team_index(name)];
    let teams = team_ids.iter().zip(&export.teams);
    catalog.teams = teams
        .map(|(&id, team)| Team {
            id,
            name: team.name.clone(),
            color: team.color,
            shares_vision_with: team.shares_vision_with.iter().map(team_id).collect(),
        })
        .collect();
    let types = Id::ascending(export.revealer_types.len()).into_iter().zip(&export.revealer_types);
    catalog.types = types
        .map(|(id, named)| RevealerType {
            id,
            name: named.name.clone(),
            senses: Senses { sight: named.sight, detector: named.detector },
        })
        .collect();
    let presets = export.presets.clone();
    if !presets.looks.is_empty() {
        (catalog.presets.look, catalog.presets.looks) = (presets.look, presets.looks);
    }
    if !presets.budgets.is_empty() {
        (catalog.presets.budget, catalog.presets.budgets) = (presets.budget, presets.budgets);
    }
    paths::make_absolute(catalog.picture_paths(), folder);

    let revealers = export.revealers.iter().map(|placed| {
        let named = map.catalog.types.iter().find(|named| named.name == placed.type_name);
        let mut overrides = Overrides::following(named.map(|named| named.id));
        overrides.record(&map.senses(&overrides), &Senses { sight: placed.sight, detector: placed.detector });
        (&placed.placement, Role::Revealer(overrides))
    });
    let hiders = export.hiders.iter().map(|hider| (&hider.placement, Role::Hider(hider.body)));
    let doors = export
        .doors
        .iter()
        .map(|door| (&door.placement, Role::Door { shape: door.shape, material: door.material, closed: door.closed }));
    let areas = export.areas.iter().map(|area| (&area.placement, Role::Area(area.shape)));
    let objects = revealers.chain(hiders).chain(doors).chain(areas);
    let objects =
        objects.map(|(placement, role)| object_of(placement, role, team_id(&placement.team), &settings)).collect();
    map.set_objects(objects);
    map.validate()?;
    Ok(map)
}

fn object_of(placement: &Placement, role: Role, team: Id, settings: &Settings) -> Object {
    let Placement { name, position: [x, _, z], facing_degrees, timing, mut patrol, .. } = placement.clone();
    let position = if role.shape().is_none() { Settings::grid_in_same_cell } else { Settings::grid_from_world }(
        settings,
        DVec2::new(x, z),
    );
    for waypoint in &mut patrol.waypoints {
        waypoint.offset =
            (DVec2::from(waypoint.offset) / settings.world_per_cell()).map(|value| round_to(value, 1e9)).into();
    }
    Object { name, position, facing_degrees, team, role, timing, patrol }
}
