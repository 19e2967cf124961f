//! The window's heights, folded once more along the diagonals, so that the eight octants sit in eight lanes.
//!
//! Lanes 0 to 3 hold cell (x, y) of the four quadrants, and lanes 4 to 7 their cell (y, x), for `y <= x + 1`.
//! Cells outside the window hold arbitrary heights: no line to a cell inside it crosses them.

use super::bits::run_at;
use super::horizon::SHORT_REACH;
use super::quadrants::Frame;
use super::ray::Ray;
use super::scene::{Obstacle, Scene};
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

/// The outline of the window in an octant.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shape {
    pub radius_squared: u32,
    /// The last x and y that are on the map in any octant.
    pub last_x: usize,
    pub last_y: usize,
}

/// Heights are whole steps above the eye. Cell (x, y) is at `y * stride + x`.
#[derive(Default)]
pub struct Octants {
    pub shape: Shape,
    pub stride: usize,
    target: f32,
    pub ground: Vec<Lanes>,
    /// The top of each obstacle, and far below the ground where there is none. Filled only if the scene has some.
    tops: Vec<Lanes>,
}

impl Octants {
    /// Odd, to spread a column over the cache's sets, and the same for every short reach, which share a table.
    pub fn stride_for(last_x: usize) -> usize {
        (last_x.max(SHORT_REACH) + RUN) | 1
    }

    #[inline(always)]
    pub fn index_of(&self, cell: Ray) -> usize {
        usize::from(cell.y) * self.stride + usize::from(cell.x)
    }

    /// The ground and the tops. They are cut to one length, so that an index is checked once for both.
    #[inline(always)]
    pub fn planes<const OBSTACLES: bool>(&self) -> [&[Lanes]; 2] {
        [&self.ground, if OBSTACLES { &self.tops[..self.ground.len()] } else { &[] }]
    }

    /// How far above the eye the line to a cell ends.
    #[inline(always)]
    pub fn rise<S: Simd, const OBSTACLES: bool>(&self, simd: S, cell: Ray) -> f32x8<S> {
        let ground = self.ground[self.index_of(cell)].get(simd);
        let target = ground + self.target;
        if !OBSTACLES {
            return target;
        }
        let top = self.tops[self.index_of(cell)].get(simd);
        (top - ground).simd_lt(UNLIMITED).select(target.max(top), target)
    }

    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, scene: &Scene, frame: &Frame) {
        let farthest = frame.farthest();
        self.shape = Shape {
            radius_squared: scene.revealer.range_squared(),
            last_x: farthest.x.max(farthest.y) as usize,
            // Just over the radius divided by the root of two.
            last_y: (farthest.x.min(farthest.y) as usize).min(frame.reach() * 5 / 7 + 1),
        };
        self.target = scene.revealer.target.into();
        self.stride = Self::stride_for(self.shape.last_x);
        let length = self.stride * (self.shape.last_y.max(SHORT_REACH) + RUN + 2);
        self.ground.resize(length.max(self.ground.len()), Lanes::default());
        if !scene.obstacles.is_empty() {
            self.tops.resize(self.ground.len(), Lanes::default());
        }
        fold(simd, scene, frame, self);
        // Sunk, so that the edges that meet at the revealer stop nothing.
        self.ground[0] = Lanes([-UNLIMITED; 8]);
    }
}

#[simd]
fn fold<S: Simd>(simd: S, scene: &Scene, frame: &Frame, octants: &mut Octants) {
    let Octants { stride, shape: Shape { last_x, last_y, .. }, .. } = *octants;
    let (terrain, eye) = (scene.terrain, scene.eye as f32);
    let mut heights = [-UNLIMITED; 256];
    for &Obstacle { id, height, .. } in scene.obstacles {
        heights[usize::from(id)] = if height == 0 { UNLIMITED } else { height.into() };
    }
    for y in 0..last_x + 1 {
        let width = usize::from(frame.widths[y]).min(if y > last_y + 1 { last_y + 1 } else { last_x });
        for x in (0..width / RUN + 1).map(|run| run * RUN) {
            let starts = frame.run_starts(terrain.rect(), x, y, RUN);
            let place = Place {
                stride,
                along: (y <= x + RUN && y <= last_y + 1).then_some(y * stride + x),
                across: (x <= y + 1 && x <= last_y + 1).then_some(x * stride + y),
            };
            let mut cells = read_ground(simd, terrain.ground(), starts, eye);
            place.store(&mut octants.ground, &cells);
            if !scene.obstacles.is_empty() {
                let mut ids: [[u8; RUN]; 4] = starts.map(|start| run_at(terrain.obstacles(), start));
                if let Some(patch) = scene.own_patch {
                    erase_patch(&mut ids, terrain.patches(), starts, patch);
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

#[inline(never)]
fn erase_patch(ids: &mut [[u8; RUN]; 4], labels: &[u32], starts: [usize; 4], patch: u32) {
    for (ids, start) in ids.iter_mut().zip(starts) {
        for (id, label) in ids.iter_mut().zip(run_at::<_, RUN>(labels, start)) {
            *id *= u8::from(label != patch);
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
