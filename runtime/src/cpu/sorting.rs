//! Sorts a row's cells by what they are to one revealer, where the map's solids do not tell.

use super::bits::run_at;
use super::quadrants::{Frame, Words};
use super::scene::Scene;
use crate::Terrain;
use fearless_simd::{mask32x4, prelude::*, u8x32, u16x32, u32x4, u32x16, u64x4};

/// A bit for each of some cells in a row.
#[derive(Clone, Copy, Default)]
pub struct Sorted<Bits> {
    /// Those that stop every line. If the scene needs heights, others stop some.
    pub stoppers: Bits,
    pub solids: Bits,
    pub closed: Bits,
}

#[inline(always)]
pub fn sort_row<S: Simd>(simd: S, scene: &Scene, frame: &Frame, strip: usize, y: usize) -> Sorted<Words> {
    let (map, x) = (scene.terrain.rect(), 64 * strip);
    let near = sort_runs(simd, scene, frame.run_starts(map, x, y, 32));
    let is_long = x + 32 <= frame.widths[y].into();
    let far = if is_long { Some(sort_runs(simd, scene, frame.run_starts(map, x + 32, y, 32))) } else { None };
    Sorted {
        stoppers: join(near.stoppers, far.map(|far| far.stoppers)),
        solids: join(near.solids, far.map(|far| far.solids)),
        closed: join(near.closed, far.map(|far| far.closed)),
    }
}

/// Makes words that run away from the revealer out of halves that run west to east.
#[inline(always)]
fn join<S: Simd>(near: u32x4<S>, far: Option<u32x4<S>>) -> Words {
    let near = mirror_halves(near);
    let far = if let Some(far) = far { mirror_halves(far) } else { u32x4::splat(near.simd, 0) };
    near.zip_low(far).combine(near.zip_high(far)).bitcast::<u64x4<S>>().into()
}

#[inline(always)]
fn mirror_halves<S: Simd>(halves: u32x4<S>) -> u32x4<S> {
    mask32x4::simd_from(halves.simd, [0, -1, 0, -1]).select(halves.reverse_bits(), halves)
}

/// Sorts the 32 cells from each of four indices.
#[inline(always)]
fn sort_runs<S: Simd>(simd: S, scene: &Scene, starts: [usize; 4]) -> Sorted<u32x4<S>> {
    let (mut ids, none) = ([u8x32::splat(simd, 0); 4], u32x4::splat(simd, 0));
    for (ids, start) in ids.iter_mut().zip(starts) {
        *ids = run_at(scene.terrain.obstacles(), start).simd_into(simd);
    }
    let closed = ground_at_least(simd, scene, starts, scene.closing_ground);
    let (mut solids, mut brush, mut stoppers) = (none, none, none);
    for obstacle in scene.obstacles {
        let cells = [
            ids[0].simd_eq(obstacle.id).to_bitmask() as u32,
            ids[1].simd_eq(obstacle.id).to_bitmask() as u32,
            ids[2].simd_eq(obstacle.id).to_bitmask() as u32,
            ids[3].simd_eq(obstacle.id).to_bitmask() as u32,
        ];
        let cells = u32x4::simd_from(simd, cells);
        let solid_cells = cells & if obstacle.is_solid { !0 } else { 0 };
        (solids, brush) = (solids | solid_cells, brush | (cells ^ solid_cells));
        if obstacle.height == 0 {
            stoppers |= cells;
        } else if !scene.needs_heights {
            stoppers |= cells & ground_at_least(simd, scene, starts, scene.eye + 1 - i32::from(obstacle.height));
        }
    }
    let own_brush = match scene.own_patch {
        Some(patch) => in_patch(simd, scene.terrain, starts, patch),
        None => none,
    };
    Sorted { stoppers: closed | stoppers & !own_brush, solids, closed: closed | brush & !own_brush }
}

#[inline(always)]
fn ground_at_least<S: Simd>(simd: S, scene: &Scene, starts: [usize; 4], height: i32) -> u32x4<S> {
    if height > scene.summary.highest_ground.into() {
        return u32x4::splat(simd, 0);
    }
    let mut cells = [!0; 4];
    if height > scene.summary.lowest_ground.into() {
        for (cells, start) in cells.iter_mut().zip(starts) {
            let ground = u16x32::simd_from(simd, run_at(scene.terrain.ground(), start));
            *cells = ground.simd_ge(height as u16).to_bitmask() as u32;
        }
    }
    cells.simd_into(simd)
}

#[inline(always)]
fn in_patch<S: Simd>(simd: S, terrain: &Terrain, starts: [usize; 4], patch: u32) -> u32x4<S> {
    let mut cells = [0; 4];
    for (cells, start) in cells.iter_mut().zip(starts) {
        for offset in [0, 16] {
            let labels = u32x16::simd_from(simd, run_at(terrain.patches(), start.wrapping_add(offset)));
            *cells |= (labels.simd_eq(patch).to_bitmask() as u32) << offset;
        }
    }
    cells.simd_into(simd)
}
