//! Revealers and hiders.

use crate::FogwrightFog;
use crate::boundary::{answer, finite, given, id_of, key_of, nth, with_fog};
use crate::types::{FogwrightHider, FogwrightRevealer, FogwrightSight};
use crate::world::find;
use fogwright_runtime::export::{Body, Export};
use fogwright_runtime::{Error, Hider, Sight};
use std::ffi::c_char;

/// Standing, looking all round, blocked by everything.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_default_sight(radius: f64) -> FogwrightSight {
    Sight::with_radius(radius).into()
}

/// The sight of one of the export's revealer types.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_find_type(
    fog: Option<&mut FogwrightFog>,
    name: *const c_char,
    sight: *mut FogwrightSight,
) -> bool {
    let sight_of = |fog: &mut FogwrightFog| {
        let types = &fog.export.revealer_types;
        let index = unsafe { find("revealer type", types.iter().map(|named| &named.name), name) }?;
        Ok(types[index as usize].sight.into())
    };
    unsafe { answer(fog, sight, sight_of) }
}

/// Converts world units to the rule's integers. `facing_degrees` is clockwise from north.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_revealer_at(
    fog: Option<&mut FogwrightFog>,
    sight: Option<&FogwrightSight>,
    x: f64,
    z: f64,
    facing_degrees: f64,
    revealer: *mut FogwrightRevealer,
) -> bool {
    let convert = |fog: &mut FogwrightFog| {
        let sight = Sight::from(*given(sight)?);
        sight.validate(fog.export.bounds.grid.cell_size)?;
        finite(&[x, z, facing_degrees])?;
        Ok(fog.export.revealer_at(&sight, x, z, facing_degrees).into())
    };
    unsafe { answer(fog, revealer, convert) }
}

/// Only a detector sees stealthy hiders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_add_revealer(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    revealer: Option<&FogwrightRevealer>,
    detector: bool,
    id: *mut u64,
) -> bool {
    let add = |fog: &mut FogwrightFog| {
        let id = fog.level.fog.add_revealer(team as usize, given(revealer)?.into())?;
        fog.level.fog.set_revealer_detector(id, detector);
        Ok(id_of(id))
    };
    unsafe { answer(fog, id, add) }
}

/// Setting what it already is costs nothing later, so a game may set every revealer on every tick.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_set_revealer(
    fog: Option<&mut FogwrightFog>,
    id: u64,
    revealer: Option<&FogwrightRevealer>,
) -> bool {
    with_fog(fog, |fog| given(revealer).map(|revealer| fog.level.fog.set_revealer(key_of(id), revealer.into())))
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_remove_revealer(fog: Option<&mut FogwrightFog>, id: u64) -> bool {
    with_fog(fog, |fog| {
        fog.level.fog.remove_revealer(key_of(id));
        Ok(())
    })
}

fn hider_of(export: &Export, hider: Option<&FogwrightHider>) -> Result<Hider, Error> {
    let FogwrightHider { x, z, height, width, team, stealthy, remembered } = *given(hider)?;
    finite(&[x, z, height, width])?;
    Ok(export.hider_at(&Body { height, width, stealthy, remembered }, team as usize, x, z))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_add_hider(
    fog: Option<&mut FogwrightFog>,
    hider: Option<&FogwrightHider>,
    id: *mut u64,
) -> bool {
    unsafe { answer(fog, id, |fog| fog.level.fog.add_hider(hider_of(&fog.export, hider)?).map(id_of)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_set_hider(fog: Option<&mut FogwrightFog>, id: u64, hider: Option<&FogwrightHider>) -> bool {
    with_fog(fog, |fog| fog.level.fog.set_hider(key_of(id), hider_of(&fog.export, hider)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn fogwright_remove_hider(fog: Option<&mut FogwrightFog>, id: u64) -> bool {
    with_fog(fog, |fog| {
        fog.level.fog.remove_hider(key_of(id));
        Ok(())
    })
}

/// Adds the revealers and hiders that the export has at time 0, where they were placed. Call it once at most.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_add_placed_units(fog: Option<&mut FogwrightFog>) -> bool {
    with_fog(fog, |fog| fog.level.add_units(&fog.export))
}

/// The id of one of the export's revealers, after fogwright_add_placed_units; 0 if it starts later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_placed_revealer(fog: Option<&mut FogwrightFog>, index: u32, id: *mut u64) -> bool {
    unsafe { answer(fog, id, |fog| Ok(nth("placed revealer", &fog.level.revealers, index)?.map_or(0, id_of))) }
}

/// As fogwright_placed_revealer, for a hider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_placed_hider(fog: Option<&mut FogwrightFog>, index: u32, id: *mut u64) -> bool {
    unsafe { answer(fog, id, |fog| Ok(nth("placed hider", &fog.level.hiders, index)?.map_or(0, id_of))) }
}
