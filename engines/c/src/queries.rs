//! Reading the fog, and keeping what is explored.

use crate::FogwrightFog;
use crate::boundary::{Outcome, answer, given, items, key_of, nth, room, with_fog};
use crate::types::FogwrightCell;

impl FogwrightFog {
    pub(crate) fn team(&self, team: u32) -> Outcome<usize> {
        nth("team", &self.export.teams, team).map(|_| team as usize)
    }
}

/// The map cell that holds a world position. It may be off the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_cell_at(
    fog: Option<&mut FogwrightFog>,
    x: f64,
    z: f64,
    cell: *mut FogwrightCell,
) -> bool {
    let find = |fog: &mut FogwrightFog| {
        let cell = fog.export.bounds.grid.cell_at(x, z);
        Ok(FogwrightCell { column: cell.x, row: cell.y })
    };
    unsafe { answer(fog, cell, find) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_is_visible(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    x: f64,
    z: f64,
    visible: *mut bool,
) -> bool {
    unsafe {
        answer(fog, visible, |fog| Ok(fog.level.fog.is_visible(fog.team(team)?, fog.export.bounds.grid.cell_at(x, z))))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_is_explored(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    x: f64,
    z: f64,
    explored: *mut bool,
) -> bool {
    unsafe {
        answer(fog, explored, |fog| {
            Ok(fog.level.fog.is_explored(fog.team(team)?, fog.export.bounds.grid.cell_at(x, z)))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_hider_is_seen(
    fog: Option<&mut FogwrightFog>,
    id: u64,
    team: u32,
    seen: *mut bool,
) -> bool {
    unsafe { answer(fog, seen, |fog| Ok(fog.level.fog.hider_is_seen(key_of(id), fog.team(team)?))) }
}

/// Whether a team sees a hider, or remembers it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_hider_is_known(
    fog: Option<&mut FogwrightFog>,
    id: u64,
    team: u32,
    known: *mut bool,
) -> bool {
    unsafe { answer(fog, known, |fog| Ok(fog.level.fog.last_seen(key_of(id), fog.team(team)?).is_some())) }
}

/// A hash of the fog that is the same on every machine, for finding a desync in lockstep play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_state_hash(fog: Option<&mut FogwrightFog>, hash: *mut u64) -> bool {
    unsafe { answer(fog, hash, |fog| Ok(fog.level.fog.state_hash())) }
}

/// Takes explored back to what is visible.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_reset_explored(fog: Option<&mut FogwrightFog>, team: u32) -> bool {
    with_fog(fog, |fog| fog.team(team).map(|team| fog.level.fog.reset_explored(team)))
}

/// A team's explored cells, compressed, for a saved game. With a null buffer it only sets the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_save_explored(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> bool {
    with_fog(fog, |fog| {
        let saved = fog.level.fog.save_explored(team as usize)?;
        unsafe { given(std::ptr::NonNull::new(length))?.write(saved.len()) };
        if !buffer.is_null() {
            unsafe { room(buffer, capacity, saved.len()) }?.write_copy_of_slice(&saved);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_restore_explored(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    saved: *const u8,
    length: usize,
) -> bool {
    with_fog(fog, |fog| fog.level.fog.restore_explored(team as usize, unsafe { items(saved, length) }?))
}
