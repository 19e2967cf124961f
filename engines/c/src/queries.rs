//! Reading the fog, and keeping what is explored.

use crate::FogwrightFog;
use crate::boundary::{Outcome, answer, fill, given, items, key_of, nth, with_fog};
use crate::types::{FOGWRIGHT_EXPLORED, FOGWRIGHT_SOLID, FOGWRIGHT_VISIBLE, FogwrightCell};
use fogwright_runtime::export::bits;
use fogwright_runtime::{Error, Mask};
use std::borrow::Cow;

impl FogwrightFog {
    fn team(&self, team: u32) -> Outcome<usize> {
        nth("team", &self.export.teams, team).map(|_| team as usize)
    }

    fn plane(&self, team: u32, plane: u32) -> Outcome<Cow<'_, Mask>> {
        let (fog, team) = (&self.level.fog, self.team(team)?);
        match plane {
            FOGWRIGHT_VISIBLE => Ok(Cow::Borrowed(fog.visible(team))),
            FOGWRIGHT_EXPLORED => Ok(Cow::Borrowed(fog.explored(team))),
            FOGWRIGHT_SOLID => Ok(Cow::Owned(self.level.solid())),
            _ => Err(Error(format!("there is no plane {plane}"))),
        }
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

/// Copies a plane, such as FOGWRIGHT_VISIBLE, as fog_rows rows from the north, each of fog_columns bytes: 0 or 255.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_copy_bytes(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    plane: u32,
    buffer: *mut u8,
    capacity: usize,
) -> bool {
    with_fog(fog, |fog| {
        let mask = fog.plane(team, plane)?;
        let mut bytes = Vec::with_capacity(mask.rect().area());
        for row in mask.words().chunks(Mask::words_per_row(mask.rect())) {
            bytes.extend((0..mask.rect().columns()).map(|x| 255 * (row[x / 64] >> (x % 64) & 1) as u8));
        }
        unsafe { fill(buffer, capacity, &bytes) }
    })
}

/// As fogwright_copy_bytes, with rows of (fog_columns + 7) / 8 bytes. Column x is bit x % 8 of byte x / 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_copy_bits(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    plane: u32,
    buffer: *mut u8,
    capacity: usize,
) -> bool {
    with_fog(fog, |fog| unsafe { fill(buffer, capacity, &bits::to_bytes(&*fog.plane(team, plane)?)) })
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
        if buffer.is_null() { Ok(()) } else { unsafe { fill(buffer, capacity, &saved) } }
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
