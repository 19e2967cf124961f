//! Opening an export, ticking, and changing what blocks sight.

use crate::FogwrightFog;
use crate::boundary::{Outcome, answer, given, guard, id_of, items, key_of, nth, text, with_fog};
use crate::types::{FogwrightCell, FogwrightInfo};
use fogwright_runtime::export::{Driver, Export, Level, bits::Window};
use fogwright_runtime::{Cell, CellRect, Error};
use std::ffi::c_char;

/// Reads an export's text into a fog with its terrain, teams, doors and areas.
/// `budget` is the index of one of its budgets, or -1 for the one that it has chosen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_open(
    json: *const c_char,
    length: usize,
    budget: i32,
    fog: *mut *mut FogwrightFog,
) -> bool {
    guard(|| {
        let out = given(std::ptr::NonNull::new(fog))?;
        unsafe { out.write(std::ptr::null_mut()) };
        let json = std::str::from_utf8(unsafe { items(json.cast(), length) }?);
        let mut export = Export::from_json(json.map_err(|cause| Error(format!("it is not UTF-8 text: {cause}")))?)?;
        let budget = match u32::try_from(budget) {
            Ok(index) => nth("budget", &export.presets.budgets, index)?.clone(),
            Err(_) => export.presets.chosen_named_budget(),
        };
        let level = Level::without_units(&export, budget.budget)?;
        let driver = Driver::new(&mut export, &budget)?;
        let opened = FogwrightFog { export, level, driver, is_broken: false };
        unsafe { out.write(Box::into_raw(Box::new(opened))) };
        Ok(())
    })
}

/// Frees a fog. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_close(fog: *mut FogwrightFog) {
    guard(|| {
        drop((!fog.is_null()).then(|| unsafe { Box::from_raw(fog) }));
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_info(fog: Option<&mut FogwrightFog>, info: *mut FogwrightInfo) -> bool {
    let describe = |FogwrightFog { export, level: Level { fog, .. }, .. }: &mut FogwrightFog| {
        let (bounds, fog_cells, fog_scale) = (export.bounds.grid, fog.fog_terrain().rect(), fog.budget().fog_scale);
        Ok(FogwrightInfo {
            columns: bounds.columns,
            rows: bounds.rows,
            fog_columns: fog_cells.columns() as u32,
            fog_rows: fog_cells.rows() as u32,
            fog_scale,
            teams: export.teams.len() as u32,
            doors: export.doors.len() as u32,
            revealers: export.revealers.len() as u32,
            hiders: export.hiders.len() as u32,
            samples: export.samples.len() as u32,
            cell_size: bounds.cell_size,
            height_step: export.occlusion.heights.height_step,
            world_to_uv: bounds.world_to_uv(fog_scale),
        })
    };
    unsafe { answer(fog, info, describe) }
}

/// Advances by one tick, and computes the sight that has changed.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_tick(fog: Option<&mut FogwrightFog>) -> bool {
    with_fog(fog, |fog| fog.driver.tick(&mut fog.level.fog))
}

pub unsafe fn find<'a>(what: &str, mut names: impl Iterator<Item = &'a String>, name: *const c_char) -> Outcome<u32> {
    let name = unsafe { text(name) }?;
    let index = names.position(|candidate| *candidate == name);
    index.map(|index| index as u32).ok_or_else(|| Error(format!("there is no {what} {name:?}")))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_find_team(
    fog: Option<&mut FogwrightFog>,
    name: *const c_char,
    team: *mut u32,
) -> bool {
    unsafe { answer(fog, team, |fog| find("team", fog.export.teams.iter().map(|team| &team.name), name)) }
}

/// Makes `to` see what `from` sees. It is one-way, and not passed on.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_share_vision(fog: Option<&mut FogwrightFog>, from: u32, to: u32, shared: bool) -> bool {
    with_fog(fog, |fog| fog.level.fog.share_vision(from as usize, to as usize, shared))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_find_door(
    fog: Option<&mut FogwrightFog>,
    name: *const c_char,
    door: *mut u32,
) -> bool {
    unsafe { answer(fog, door, |fog| find("door", fog.export.doors.iter().map(|door| &door.placement.name), name)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_set_door_closed(fog: Option<&mut FogwrightFog>, door: u32, closed: bool) -> bool {
    with_fog(fog, |FogwrightFog { level, .. }| {
        level.fog.set_obstacle_present(*nth("door", &level.doors, door)?, closed);
        Ok(())
    })
}

unsafe fn cells_of(cells: *const FogwrightCell, count: usize) -> Outcome<Vec<Cell>> {
    Ok(unsafe { items(cells, count) }?.iter().map(|&cell| cell.into()).collect())
}

/// Lays one of the export's materials, by its id, over some cells: a building, or smoke.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_add_obstacle(
    fog: Option<&mut FogwrightFog>,
    cells: *const FogwrightCell,
    count: usize,
    material: u8,
    id: *mut u64,
) -> bool {
    unsafe { answer(fog, id, |fog| fog.level.fog.add_obstacle(&cells_of(cells, count)?, material, true).map(id_of)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_remove_obstacle(fog: Option<&mut FogwrightFog>, id: u64) -> bool {
    with_fog(fog, |fog| {
        fog.level.fog.remove_obstacle(key_of(id));
        Ok(())
    })
}

/// Makes some cells always visible to a team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_add_area(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    cells: *const FogwrightCell,
    count: usize,
    id: *mut u64,
) -> bool {
    unsafe { answer(fog, id, |fog| fog.level.fog.add_area(team as usize, &cells_of(cells, count)?).map(id_of)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_remove_area(fog: Option<&mut FogwrightFog>, id: u64) -> bool {
    with_fog(fog, |fog| {
        fog.level.fog.remove_area(key_of(id));
        Ok(())
    })
}

/// Replaces the ground and the painted obstacles of a rectangle. Each array has columns * rows values, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_write_terrain(
    fog: Option<&mut FogwrightFog>,
    column: u16,
    row: u16,
    columns: u16,
    rows: u16,
    ground: *const u16,
    obstacles: *const u8,
) -> bool {
    let rect = CellRect::from(Window { column, row, columns, rows });
    with_fog(fog, |fog| unsafe {
        fog.level.fog.write_terrain(rect, items(ground, rect.area())?, items(obstacles, rect.area())?)
    })
}
