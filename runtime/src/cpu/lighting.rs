//! From clear lines to the mask: drops closed cells, lights walls, trims to the radius and the cone, and unfolds.

use super::cone::ConeMask;
use super::quadrants::{Crease, Frame, Planes, Words, columns_from};
use super::scene::Scene;
use crate::Mask;
use fearless_simd::{i64x4, prelude::*, u64x4};
use fearless_simd_macros::simd;

/// Leaves the cells that light in `planes.clear` and the solids in `planes.stoppers`, for the next strip to read.
#[simd]
pub fn reveal<S: Simd>(simd: S, scene: &Scene, frame: &Frame, planes: &mut Planes) -> Mask {
    let mut mask = Mask::new(scene.window);
    let cone = ConeMask::of(scene.revealer);
    let none = u64x4::splat(simd, 0);
    let last_rows = i64x4::simd_from(simd, frame.extents.map(|extent| i64::from(extent.y)));
    for strip in 0..planes.rows.len() {
        let rows = planes.rows[strip].min(frame.rows_of(strip));
        if rows == 0 {
            break;
        }
        let crease = Crease::new(simd, frame, scene.window, strip);
        let on_map = u64x4::simd_from(simd, frame.extents.map(|extent| !columns_from(extent.x as usize + 1, strip)));
        // The revealer's own cell lights even if it is solid.
        let mut origin = u64x4::splat(simd, u64::from(strip == 0));
        let (mut lights_above, mut lights_diagonal, mut solids_above) = (none, none, none);
        for y in 0..rows {
            let index = strip * planes.stride + y;
            let mut clear = u64x4::simd_from(simd, planes.clear[index]);
            let mut solids = u64x4::simd_from(simd, planes.stoppers[index]);
            if let Some([all_solids, closed]) = scene.solids_and_closed() {
                clear &= !crease.read(closed.words(), y);
                solids = crease.read(all_solids.words(), y);
            }
            let lights = clear & !solids | std::mem::replace(&mut origin, none);
            (planes.clear[index], planes.stoppers[index]) = (lights.into(), solids.into());

            let (mut lights_beside, mut solids_beside) = (lights << 1, solids << 1);
            if strip > 0 {
                lights_beside |= u64x4::simd_from(simd, planes.clear[index - planes.stride]) >> 63;
                solids_beside |= u64x4::simd_from(simd, planes.stoppers[index - planes.stride]) >> 63;
            }
            let in_range = on_map & !columns_from(usize::from(frame.widths[y]) + 1, strip);
            let in_range = last_rows.simd_ge(y as i64).select(in_range, none);
            let faces = (clear | solids & (lights_beside | lights_above)) & in_range;
            let mut corners = solids & lights_diagonal & (solids_beside | solids_above) & in_range & !faces;
            if scene.has_several_solids && corners.simd_ne(none).any_true() {
                corners = of_one_material(scene, frame, strip, y, corners.into()).simd_into(simd);
            }
            (lights_above, lights_diagonal, solids_above) = (lights, lights_beside, solids);

            let mut revealed = faces | corners;
            if revealed.simd_ne(none).any_true() {
                if let Some(cone) = &cone {
                    revealed &= u64x4::simd_from(simd, within_cone(cone, strip, y, revealed.into()));
                }
                crease.write(mask.words_mut(), y, revealed);
            }
        }
    }
    mask
}

#[inline(always)]
fn within_cone(cone: &ConeMask, strip: usize, y: usize, cells: Words) -> Words {
    std::array::from_fn(|quadrant| if cells[quadrant] == 0 { 0 } else { cone.word(quadrant, strip, y) })
}

/// Keeps the inner corners whose wall goes on, one step toward the revealer, in the same material.
fn of_one_material(scene: &Scene, frame: &Frame, strip: usize, y: usize, mut corners: Words) -> Words {
    for (quadrant, word) in corners.iter_mut().enumerate() {
        let id = |x, y| scene.terrain.obstacle_at(frame.cell(quadrant, x, y));
        let mut unchecked = *word;
        while unchecked != 0 {
            let x = 64 * strip + unchecked.trailing_zeros() as usize;
            let goes_on = (id(x, y) == id(x - 1, y)) | (id(x, y) == id(x, y - 1));
            *word ^= u64::from(!goes_on) << (x % 64);
            unchecked &= unchecked - 1;
        }
    }
    corners
}
