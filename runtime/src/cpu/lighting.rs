//! From clear lines to the mask: drops closed cells, lights walls, trims to the radius and the cone, and unfolds.

use super::bits::{columns_from, set_bits};
use super::cone::ConeMask;
use super::planes::{Planes, Row};
use super::quadrants::{Crease, Frame, SIGNS, Words};
use super::scene::Scene;
use crate::{CellRect, Mask};
use fearless_simd::{i64x4, prelude::*, u64x4};
use fearless_simd_macros::simd;

/// The mask over `rect`, which holds the frame.
///
/// Leaves the cells that light as `clear` and the solids as `stoppers`, for the next strip to read.
#[simd]
pub fn reveal<S: Simd>(simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes, rect: CellRect) -> Mask {
    let mut words = vec![0; Mask::words_per_row(rect) * rect.rows()];
    let cone = ConeMask::of(simd, scene.revealer);
    let none = u64x4::splat(simd, 0);
    let last_rows = i64x4::simd_from(simd, frame.extents.map(|extent| i64::from(extent.y)));
    for strip in 0..planes.fetched.len() {
        let rows = planes.fetched[strip].min(frame.rows_of(strip));
        if rows == 0 {
            break;
        }
        let crease = Crease::new(simd, frame, strip);
        let on_map = u64x4::simd_from(simd, frame.extents.map(|extent| !columns_from(extent.x as usize + 1, strip)));
        // The revealer's own cell lights even if it is solid.
        let mut origin = u64x4::splat(simd, u64::from(strip == 0));
        let (mut lights_above, mut lights_diagonal, mut solids_above) = (none, none, none);
        let (before, strip_rows) = planes.rows.split_at_mut(strip * planes.stride);
        let mut rows_in_use = none;
        let rows = strip_rows[..rows].iter_mut().zip(frame.widths).zip(&mut planes.unfolded);
        for (y, ((row, &width), unfolded)) in rows.enumerate() {
            let (mut clear, mut solids) = (u64x4::simd_from(simd, row.clear), u64x4::simd_from(simd, row.stoppers));
            if scene.plain_walls.is_none() {
                let [sorted_solids, closed] = planes.solids_and_closed[strip * planes.stride + y];
                clear &= !u64x4::simd_from(simd, closed);
                solids = sorted_solids.simd_into(simd);
            }
            let lights = clear & !solids | std::mem::replace(&mut origin, none);
            *row = Row { stoppers: solids.into(), clear: lights.into() };

            let (mut lights_beside, mut solids_beside) = (lights << 1, solids << 1);
            if strip > 0 {
                let beside = &before[(strip - 1) * planes.stride + y];
                lights_beside |= u64x4::simd_from(simd, beside.clear) >> 63;
                solids_beside |= u64x4::simd_from(simd, beside.stoppers) >> 63;
            }
            let in_range = on_map & !columns_from(usize::from(width) + 1, strip);
            let in_range = last_rows.simd_ge(y as i64).select(in_range, none);
            let faces = (clear | solids & (lights_beside | lights_above)) & in_range;
            let mut corners = solids & lights_diagonal & (solids_beside | solids_above) & in_range & !faces;
            if scene.has_several_solids && corners.simd_ne(none).any_true() {
                corners = of_one_material(scene, frame, strip, y, corners.into()).simd_into(simd);
            }
            (lights_above, lights_diagonal, solids_above) = (lights, lights_beside, solids);

            let mut revealed = faces | corners;
            if let Some(cone) = &cone {
                revealed &= cone.words(strip, y);
            }
            *unfolded = crease.unfold(revealed);
            rows_in_use = revealed.simd_eq(none).select(rows_in_use, u64x4::splat(simd, y as u64 + 1));
        }
        for quadrant in 0..4 {
            let unfolded = &planes.unfolded[..rows_in_use[quadrant] as usize];
            write(&mut words, rect, frame, quadrant, crease.first_words[quadrant], unfolded);
        }
    }
    Mask::from_words(rect, words)
}

/// Adds one quadrant of a strip to the words of the mask.
#[inline(always)]
fn write(
    words: &mut [u64],
    rect: CellRect,
    frame: &Frame,
    quadrant: usize,
    first_word: isize,
    unfolded: &[[Words; 2]],
) {
    let (corner, stride) = (rect.min, Mask::words_per_row(rect) as isize);
    let (mut row, step) = ((frame.origin.y - corner.y) as isize * stride, SIGNS[quadrant].y as isize * stride);
    // A word outside the window has no cells, so it may go anywhere.
    let columns = [0, 1].map(|half| (first_word + half - (corner.x / 64) as isize).max(0).min(stride - 1));
    for [first, second] in unfolded {
        words[(row + columns[0]) as usize] |= first[quadrant];
        words[(row + columns[1]) as usize] |= second[quadrant];
        row += step;
    }
}

/// Keeps the inner corners whose wall goes on, one step toward the revealer, in the same material.
fn of_one_material(scene: &Scene, frame: &Frame, strip: usize, y: usize, mut corners: Words) -> Words {
    for (quadrant, word) in corners.iter_mut().enumerate() {
        let id = |x, y| scene.terrain.obstacle_at(frame.cell(quadrant, x, y));
        for x in set_bits(*word).map(|bit| 64 * strip + bit) {
            let goes_on = (id(x, y) == id(x - 1, y)) | (id(x, y) == id(x, y - 1));
            *word ^= u64::from(!goes_on) << (x % 64);
        }
    }
    corners
}
