//! The window's heights, folded once more along the diagonals, so that the eight octants sit in eight lanes.
//!
//! Lanes 0 to 3 hold cell (x, y) of the four quadrants, and lanes 4 to 7 their cell (y, x), for `y <= x + 1`.
//! Cells outside the window hold arbitrary heights: no line to a cell inside it crosses them.

use super::quadrants::{Frame, SIGNS};
use super::scene::{Scene, run_at};
use fearless_simd::{f32x4, f32x8, prelude::*, u16x8};
use fearless_simd_macros::simd;

/// Higher than any line, and lower when negated, yet small enough for exact floats and for products in `i32`.
pub const UNLIMITED: f32 = (1 << 18) as f32;

/// Cells are read this many at a time.
const RUN: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, values: f32x8<S>) {
        values.store_array(&mut self.0);
    }
}

/// Heights are whole steps above the eye. Cell (x, y) is at `y * stride + x`.
#[derive(Default)]
pub struct Octants {
    pub stride: usize,
    /// The last x and y that are in the window in any octant.
    pub last_x: usize,
    pub last_y: usize,
    pub ground: Vec<Lanes>,
    /// The top of each obstacle, and far below the ground where there is none. Filled only if the scene has some.
    pub tops: Vec<Lanes>,
}

impl Octants {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, scene: &Scene, frame: &Frame) {
        let farthest = frame.farthest();
        self.last_x = farthest.x.max(farthest.y) as usize;
        self.last_y = (farthest.x.min(farthest.y) as usize).min(frame.reach() * 5 / 7);
        // An odd stride spreads a column over the cache's sets.
        self.stride = (self.last_x + RUN) | 1;
        let length = self.stride * (self.last_y + RUN + 2);
        self.ground.resize(length.max(self.ground.len()), Lanes::default());
        if scene.has_obstacles {
            self.tops.resize(length.max(self.tops.len()), Lanes::default());
        }
        fold(simd, scene, frame, self);
        // Sunk, so that the edges that meet at the revealer stop nothing.
        self.ground[0] = Lanes([-UNLIMITED; 8]);
    }
}

#[simd]
fn fold<S: Simd>(simd: S, scene: &Scene, frame: &Frame, octants: &mut Octants) {
    let Octants { stride, last_x, last_y, .. } = *octants;
    let (terrain, eye) = (scene.terrain, scene.eye as f32);
    let own_patch = scene.own_patch();
    let mut heights = [-UNLIMITED; 256];
    for (id, material) in scene.materials() {
        heights[usize::from(id)] = if material.height == 0 { UNLIMITED } else { material.height.into() };
    }
    for y in 0..=last_x {
        let row_starts: [usize; 4] = std::array::from_fn(|quadrant| {
            terrain.rect().index_of(frame.cell(quadrant, 0, y.min(frame.extents[quadrant].y as usize)))
        });
        // One row past the circle, so that the bounds at the rim are not loosened by stale heights.
        let width = usize::from(frame.widths[y.saturating_sub(1)]) + 1;
        for x in (0..=width.min(if y > last_y + 1 { last_y + 1 } else { last_x })).step_by(RUN) {
            let starts: [usize; 4] = std::array::from_fn(|quadrant| match SIGNS[quadrant].x {
                1 => row_starts[quadrant] + x,
                _ => row_starts[quadrant].wrapping_sub(x + RUN - 1),
            });
            let place = Place {
                stride,
                along: (y <= x + RUN && y <= last_y + 1).then_some(y * stride + x),
                across: (x <= y + 1 && x <= last_y + 1).then_some(x * stride + y),
            };
            let mut cells = read_ground(simd, terrain.ground(), starts, eye);
            place.store(&mut octants.ground, &cells);
            if scene.has_obstacles {
                let mut ids: [[u8; RUN]; 4] = starts.map(|start| run_at(terrain.obstacles(), start));
                if let Some(patch) = own_patch {
                    for (ids, start) in ids.iter_mut().zip(starts) {
                        let labels: [u32; RUN] = run_at(terrain.patches(), start);
                        *ids = std::array::from_fn(|at| if labels[at] == patch { 0 } else { ids[at] });
                    }
                }
                for (at, cell) in cells.iter_mut().enumerate() {
                    let ids = [ids[0][at], ids[1][RUN - 1 - at], ids[2][at], ids[3][RUN - 1 - at]];
                    *cell += f32x4::simd_from(simd, ids.map(|id| heights[usize::from(id)]));
                }
                place.store(&mut octants.tops, &cells);
            }
        }
    }
}

/// Transposes a run from each quadrant into one vector for each cell.
#[inline(always)]
fn read_ground<S: Simd>(simd: S, ground: &[u16], starts: [usize; 4], eye: f32) -> [f32x4<S>; RUN] {
    let south_east = u16x8::simd_from(simd, run_at(ground, starts[0]));
    let south_west = u16x8::simd_from(simd, run_at(ground, starts[1])).reverse();
    let north_east = u16x8::simd_from(simd, run_at(ground, starts[2]));
    let north_west = u16x8::simd_from(simd, run_at(ground, starts[3])).reverse();
    let (east, west) = (south_east.interleave(north_east), south_west.interleave(north_west));
    let (near, far) = (east.0.interleave(west.0), east.1.interleave(west.1));
    let mut cells = [f32x4::splat(simd, 0.0); RUN];
    for (pair, cells) in [near.0, near.1, far.0, far.1].into_iter().zip(cells.chunks_exact_mut(2)) {
        let (first, second) = pair.widen();
        cells[0] = first.cast_signed().to_float::<f32x4<S>>() - eye;
        cells[1] = second.cast_signed().to_float::<f32x4<S>>() - eye;
    }
    cells
}

/// Where a run goes: along a row of the low lanes, across the rows of the high lanes, or near the diagonal both.
struct Place {
    stride: usize,
    along: Option<usize>,
    across: Option<usize>,
}

impl Place {
    #[inline(always)]
    fn store<S: Simd>(&self, plane: &mut [Lanes], cells: &[f32x4<S>; RUN]) {
        if let Some(start) = self.along {
            for (lanes, cell) in plane[start..start + RUN].iter_mut().zip(cells) {
                cell.store_slice(&mut lanes.0[..4]);
            }
        }
        if let Some(start) = self.across {
            for (row, cell) in cells.iter().enumerate() {
                cell.store_slice(&mut plane[start + row * self.stride].0[4..]);
            }
        }
    }
}
