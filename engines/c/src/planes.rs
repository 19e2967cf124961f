//! The fog as textures.

use crate::FogwrightFog;
use crate::boundary::{Outcome, room, with_fog};
use crate::types::{FOGWRIGHT_EXPLORED, FOGWRIGHT_SOLID, FOGWRIGHT_VISIBLE};
use fogwright_runtime::export::bits::bytes_per_row;
use fogwright_runtime::{Error, Mask};
use std::borrow::Cow;
use std::mem::MaybeUninit;

impl FogwrightFog {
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

/// Writes a mask that starts on a word's border into map-wide rows of `stride` bytes, as `N` bytes for each word.
fn write_words<const N: usize>(
    rows: &mut [MaybeUninit<u8>],
    stride: usize,
    mask: &Mask,
    bytes_of: impl Fn(u64) -> [u8; N],
) {
    let (corner, width) = (mask.rect().min, Mask::words_per_row(mask.rect()));
    for (row, words) in rows[corner.y as usize * stride..].chunks_exact_mut(stride).zip(mask.words().chunks(width)) {
        let (whole, rest) = row[corner.x as usize / 64 * N..].as_chunks_mut::<N>();
        whole.iter_mut().zip(words).for_each(|(bytes, &word)| *bytes = bytes_of(word).map(MaybeUninit::new));
        if let Some(&last) = words.get(whole.len()) {
            rest.write_copy_of_slice(&bytes_of(last)[..rest.len()]);
        }
    }
}

/// 0 or 255 for each bit.
fn texels_of(word: u64) -> [u8; 64] {
    static OF_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = 255 * ((index / 8) >> (index % 8) & 1) as u8;
            index += 1;
        }
        table
    };
    let mut texels = [0; 64];
    texels
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(word.to_le_bytes())
        .for_each(|(eight, byte)| *eight = OF_BYTE[usize::from(byte)]);
    texels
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
        write_words(unsafe { room(buffer, capacity, mask.rect().area()) }?, mask.rect().columns(), &mask, texels_of);
        Ok(())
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
    with_fog(fog, |fog| {
        let mask = fog.plane(team, plane)?;
        let stride = bytes_per_row(mask.rect());
        write_words(unsafe { room(buffer, capacity, stride * mask.rect().rows()) }?, stride, &mask, u64::to_le_bytes);
        Ok(())
    })
}

/// Keeps two planes, laid out as by fogwright_copy_bits, up to date at a cost that follows what changed. Give it the
/// same two buffers for a team each time, all zero at first. Each has `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_update_bits(
    fog: Option<&mut FogwrightFog>,
    team: u32,
    visible: *mut u8,
    explored: *mut u8,
    capacity: usize,
) -> bool {
    with_fog(fog, |fog| {
        let (team, fog) = (fog.team(team)?, &mut fog.level.fog);
        let (stride, rows) = (bytes_per_row(fog.fog_terrain().rect()), fog.fog_terrain().rect().rows());
        if visible == explored && !visible.is_null() {
            return Err(Error("visible and explored need a buffer each".to_owned()));
        }
        let visible = unsafe { room(visible, capacity, stride * rows) }?;
        let explored = unsafe { room(explored, capacity, stride * rows) }?;
        for tile in fog.take_dirty(team) {
            write_words(visible, stride, &fog.visible_in(team, tile), u64::to_le_bytes);
            write_words(explored, stride, &fog.explored_in(team, tile), u64::to_le_bytes);
        }
        Ok(())
    })
}
