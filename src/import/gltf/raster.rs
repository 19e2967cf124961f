//! Triangles over a grid, in bands of rows that are worked on in parallel.

use super::scene::Triangle;
use crate::import::shapes::bounds_of;
use crate::map::{cells_around, corner_of};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use fogwright_runtime::{Cell, CellRect};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const BAND_ROWS: i32 = 8;
/// Joining them a few at a time spares a second copy of the whole map.
const BANDS_AT_ONCE: usize = 128;
/// The cells of all triangles' bounding rectangles together.
const MOST_WORK: usize = 1 << 31;
/// In cells. Faces are drawn in by this much, so that one on a cell's border counts for the cell inside it.
const INSET: f64 = 0.004;
/// Where a cell is sampled: a little off its centre, so that no edge between two triangles runs through it.
const PROBE: DVec2 = DVec2::new(0.500_137, 0.500_071);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Ground,
    /// Ground or obstacle, by its shape.
    Auto,
    Obstacle(u8),
}

pub struct Face {
    /// x and z count cells from the north-west corner; y is a world height.
    corners: [Vec3; 3],
    pub role: Role,
    pub is_steep: bool,
    pub is_underside: bool,
}

pub struct Faces {
    /// In local cells.
    pub rect: CellRect,
    pub cell_size: f64,
    scale: DVec3,
    corner: DVec3,
    /// The least upward part of a gentle face's normal.
    gentle: f32,
    faces: Vec<Face>,
    /// The faces that reach into each band.
    bands: Vec<Vec<u32>>,
    work: usize,
}

impl Faces {
    /// `turn` is -1 for half a turn, and `scale` takes the file's units to the world's.
    pub fn new(cells: CellRect, cell_size: f64, turn: f64, scale: f64, slope_degrees: f64) -> Self {
        let corner = corner_of(cells.min);
        Self {
            rect: cells.translate(cells.min * -1),
            cell_size,
            scale: DVec3::new(turn / cell_size, 1.0, turn / cell_size) * scale,
            corner: DVec3::new(corner.x, 0.0, corner.y),
            gentle: slope_degrees.to_radians().cos() as f32 - 1e-6,
            faces: Vec::new(),
            bands: vec![Vec::new(); cells.rows().div_ceil(BAND_ROWS as usize)],
            work: 0,
        }
    }

    pub fn add(&mut self, triangles: &[Triangle], role: Role) -> Result<()> {
        for &[first, second, third] in triangles {
            let Some(normal) = (second - first).cross(third - first).try_normalize() else { continue };
            let corners = [first, second, third].map(|corner| (corner.as_dvec3() * self.scale - self.corner).as_vec3());
            let face = Face { corners, role, is_steep: normal.y.abs() < self.gentle, is_underside: normal.y < -1e-3 };
            let cells = cells_around(face.outline()).expand(1).intersect(self.rect);
            let bands = cells.in_blocks(BAND_ROWS);
            (bands.min.y..bands.max.y).for_each(|band| self.bands[band as usize].push(self.faces.len() as u32));
            self.faces.push(face);
            self.work += cells.area();
            ensure!(
                self.work <= MOST_WORK,
                "its triangles cover more than {MOST_WORK} cells in all; choose larger cells (--cell-size)"
            );
        }
        Ok(())
    }

    /// Joins what `work` gives for the cells of each band. Progress runs over `span`.
    pub fn by_band<T: Send>(
        &self,
        progress: &Progress,
        span: [f32; 2],
        work: impl Fn(CellRect, &mut dyn Iterator<Item = &Face>) -> Vec<T> + Sync,
    ) -> Result<Vec<T>> {
        let done = AtomicUsize::new(0);
        let band = |index: usize, faces: &[u32]| {
            progress
                .report(span[0] + (span[1] - span[0]) * done.fetch_add(1, Relaxed) as f32 / self.bands.len() as f32)?;
            let rows = CellRect::of_size(self.rect.max.x as u32, BAND_ROWS as u32)
                .translate(Cell::new(0, index as i32 * BAND_ROWS));
            Ok(work(rows.intersect(self.rect), &mut faces.iter().map(|&face| &self.faces[face as usize])))
        };
        let mut all = Vec::with_capacity(self.rect.area());
        for (first, some) in (0..).step_by(BANDS_AT_ONCE).zip(self.bands.chunks(BANDS_AT_ONCE)) {
            let bands = some.par_iter().enumerate().map(|(index, faces)| band(first + index, faces));
            all.extend(bands.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(all)
    }
}

impl Face {
    fn outline(&self) -> [DVec2; 3] {
        self.corners.map(|corner| corner.xz().as_dvec2())
    }

    /// Visits the cells whose centres it covers, with its height there.
    pub fn covered_cells(&self, band: CellRect, mut visit: impl FnMut(Cell, f32)) {
        let [first, second, third] = self.outline();
        let area = (second - first).perp_dot(third - first);
        if area == 0.0 {
            return;
        }
        for cell in cells_around(self.outline()).intersect(band).cells() {
            let [first, second, third] = self.outline().map(|corner| corner - corner_of(cell) - PROBE);
            let weights = DVec3::new(second.perp_dot(third), third.perp_dot(first), first.perp_dot(second)) / area;
            if weights.min_element() >= 0.0 {
                visit(cell, weights.dot(self.corners.map(|corner| f64::from(corner.y)).into()) as f32);
            }
        }
    }

    /// Visits every cell that it touches, however little, with its lowest and highest point there.
    pub fn touched_cells(&self, band: CellRect, map: CellRect, mut visit: impl FnMut(Cell, f32, f32)) {
        let corners = self.corners.map(|corner| corner.as_dvec3());
        let (centre, normal) =
            (corners.iter().sum::<DVec3>() / 3.0, (corners[1] - corners[0]).cross(corners[2] - corners[0]));
        let inward = if self.is_steep { -normal.xz().normalize_or_zero() } else { DVec2::ZERO };
        let mut whole = Polygon::default();
        for corner in corners {
            let shift = ((centre - corner).xz().normalize_or_zero() + 2.0 * inward) * INSET;
            // A wall on the map's very border is held on the map.
            let at = (corner.xz() + shift).clamp(DVec2::splat(INSET), corner_of(map.max) - INSET);
            whole.push(DVec3::new(at.x, corner.y, at.y));
        }
        let rows = whole.cells().intersect(band);
        for y in rows.min.y..rows.max.y {
            let strip = whole.within(2, y);
            for x in strip.cells().min.x.max(0)..strip.cells().max.x.min(band.max.x) {
                let (low, high) = bounds_of(strip.within(0, x).corners().iter().map(|corner| DVec2::splat(corner.y)));
                if low.x <= high.x {
                    visit(Cell::new(x, y), low.x as f32, high.x as f32);
                }
            }
        }
    }
}

/// A triangle, cut by up to four lines.
#[derive(Default, Clone, Copy)]
struct Polygon {
    corners: [DVec3; 8],
    count: usize,
}

impl Polygon {
    fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: DVec3) {
        if let Some(free) = self.corners.get_mut(self.count) {
            (*free, self.count) = (corner, self.count + 1);
        }
    }

    fn cells(&self) -> CellRect {
        cells_around(self.corners().iter().map(|corner| corner.xz()))
    }

    /// The part in one row or column.
    fn within(&self, axis: usize, line: i32) -> Self {
        self.keeping(|corner| corner[axis] - f64::from(line)).keeping(|corner| f64::from(line + 1) - corner[axis])
    }

    /// The part in which `side` is not negative.
    fn keeping(&self, side: impl Fn(DVec3) -> f64) -> Self {
        let mut kept = Self::default();
        for (index, &corner) in self.corners().iter().enumerate() {
            let next = self.corners[(index + 1) % self.count];
            if side(corner) >= 0.0 {
                kept.push(corner);
            }
            if (side(corner) >= 0.0) != (side(next) >= 0.0) {
                kept.push(corner.lerp(next, side(corner) / (side(corner) - side(next))));
            }
        }
        kept
    }
}
