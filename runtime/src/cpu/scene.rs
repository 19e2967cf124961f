//! The terrain as it exists for one revealer, and the choice of method that follows from it.

use super::survey::{Solids, Summary, Survey};
use crate::{CellRect, Kind, Revealer, Rule, Terrain};
use fearless_simd::{prelude::*, u8x32, u16x32, u32x4, u32x16};

/// A material in or near the window that exists for the revealer.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub id: u8,
    pub is_solid: bool,
    /// 0 is unlimited.
    pub height: u16,
}

pub struct Scene<'a> {
    pub terrain: &'a Terrain,
    pub revealer: &'a Revealer,
    pub summary: Summary,
    /// Above height zero, not above the ground.
    pub eye: i32,
    /// Whether some ground in the window may rise above a line.
    pub ground_blocks: bool,
    /// Whether some cell may stop one line and let another pass over it.
    pub needs_heights: bool,
    pub obstacles: &'a [Obstacle],
    pub has_several_solids: bool,
    pub has_unlimited_obstacles: bool,
    /// The label of the revealer's own brush, if it stands in any.
    pub own_patch: Option<u32>,
    /// The map's solids, in the common case that they are the stoppers too and that nothing is closed.
    pub plain_walls: Option<&'a Solids>,
    /// Ground this high is closed by its level.
    closing_ground: i32,
}

/// A bit for each of some cells in a row.
#[derive(Clone, Copy, Default)]
pub struct Sorted<Bits> {
    /// Those that stop every line. If the scene needs heights, others stop some.
    pub stoppers: Bits,
    pub solids: Bits,
    pub closed: Bits,
}

impl<'a> Scene<'a> {
    /// `obstacles` is memory to reuse.
    #[inline]
    pub fn new(
        terrain: &'a Terrain,
        survey: &'a Survey,
        revealer: &'a Revealer,
        window: CellRect,
        obstacles: &'a mut Vec<Obstacle>,
    ) -> Self {
        let summary = survey.summary(window);
        let (lowest, highest) = (i32::from(summary.lowest_ground), i32::from(summary.highest_ground));
        // On flat ground this saves a likely cache miss.
        let ground = if lowest == highest { summary.lowest_ground } else { terrain.ground_at(revealer.cell) };
        let eye = i32::from(ground) + i32::from(revealer.eye);
        let closing_ground = if revealer.is_blocked_by(0) { terrain.rule().next_level_above(ground) } else { i32::MAX };
        let lines_slope = terrain.rule() == Rule::LineOfSight;

        // Every line runs between these two heights.
        let lowest_line = eye.min(lowest + i32::from(revealer.target));
        let mut highest_end = highest + i32::from(revealer.target);
        // The lowest top that may rise above a line.
        let mut lowest_top = i32::MAX;
        let (mut solid_count, mut solids_are_stoppers, mut has_brush) = (0, highest < closing_ground, false);
        obstacles.clear();
        for id in summary.materials() {
            let material = terrain.materials()[usize::from(id)];
            let (is_solid, height) = (material.kind == Kind::Solid, i32::from(material.height));
            if !revealer.is_blocked_by(material.layer) {
                solids_are_stoppers &= !is_solid;
                continue;
            }
            obstacles.push(Obstacle { id, is_solid, height: material.height });
            has_brush |= !is_solid;
            solid_count += u32::from(is_solid);
            solids_are_stoppers &= is_solid && (height == 0 || lowest + height > eye);
            if is_solid {
                highest_end = highest_end.max(highest + height);
            }
            if height != 0 && highest + height > lowest_line {
                lowest_top = lowest_top.min(lowest + height);
            }
        }
        let in_brush = has_brush && terrain.material_at(revealer.cell).kind == Kind::Brush;
        let ground_blocks = lines_slope && revealer.is_blocked_by(0) && highest > lowest_line;
        let tops_stop_every_line = lowest_top > eye && lowest_top >= highest_end;
        let needs_heights = ground_blocks || (lines_slope && !tops_stop_every_line);
        let has_unlimited_obstacles = obstacles.iter().any(|obstacle| obstacle.height == 0);
        // Ahead of heights, beams are swept among the unlimited ones alone.
        solids_are_stoppers &= !(needs_heights && has_unlimited_obstacles && lowest_top < i32::MAX);

        Self {
            terrain,
            revealer,
            summary,
            eye,
            ground_blocks,
            needs_heights,
            obstacles,
            has_unlimited_obstacles,
            has_several_solids: solid_count > 1,
            own_patch: in_brush.then(|| terrain.patch_at(revealer.cell)),
            plain_walls: solids_are_stoppers.then_some(&survey.solids),
            closing_ground,
        }
    }

    /// Sorts the 32 cells from each of four indices.
    #[inline(always)]
    pub fn sort<S: Simd>(&self, simd: S, starts: [usize; 4]) -> Sorted<u32x4<S>> {
        let (mut ids, none) = ([u8x32::splat(simd, 0); 4], u32x4::splat(simd, 0));
        let mut foreign = [!0; 4];
        for (run, start) in starts.into_iter().enumerate() {
            ids[run] = run_at(self.terrain.obstacles(), start).simd_into(simd);
            if let Some(patch) = self.own_patch {
                for offset in [0, 16] {
                    let labels = u32x16::simd_from(simd, run_at(self.terrain.patches(), start.wrapping_add(offset)));
                    foreign[run] ^= (labels.simd_eq(patch).to_bitmask() as u32) << offset;
                }
            }
        }
        let closed = self.ground_at_least(simd, starts, self.closing_ground);
        let mut sorted = Sorted { stoppers: closed, solids: none, closed };
        for obstacle in self.obstacles {
            let mut cells = [0; 4];
            for (cells, ids) in cells.iter_mut().zip(ids) {
                *cells = ids.simd_eq(obstacle.id).to_bitmask() as u32;
            }
            let cells = u32x4::simd_from(simd, cells) & u32x4::simd_from(simd, foreign);
            if obstacle.is_solid {
                sorted.solids |= cells;
            } else {
                sorted.closed |= cells;
            }
            if obstacle.height == 0 {
                sorted.stoppers |= cells;
            } else if !self.needs_heights {
                sorted.stoppers |=
                    cells & self.ground_at_least(simd, starts, self.eye + 1 - i32::from(obstacle.height));
            }
        }
        sorted
    }

    #[inline(always)]
    fn ground_at_least<S: Simd>(&self, simd: S, starts: [usize; 4], height: i32) -> u32x4<S> {
        if height > self.summary.highest_ground.into() {
            return u32x4::splat(simd, 0);
        }
        let mut cells = [!0; 4];
        if height > self.summary.lowest_ground.into() {
            for (cells, start) in cells.iter_mut().zip(starts) {
                let ground = u16x32::simd_from(simd, run_at(self.terrain.ground(), start));
                *cells = ground.simd_ge(height as u16).to_bitmask() as u32;
            }
        }
        cells.simd_into(simd)
    }
}

/// `N` values from the index `start`, which may have wrapped below zero. Those outside the grid are zero.
#[inline(always)]
pub fn run_at<T: Copy + Default, const N: usize>(grid: &[T], start: usize) -> [T; N] {
    #[cold]
    #[inline(never)]
    fn pad<T: Copy + Default>(grid: &[T], start: usize, run: &mut [T]) {
        for (offset, value) in run.iter_mut().enumerate() {
            *value = grid.get(start.wrapping_add(offset)).copied().unwrap_or_default();
        }
    }
    let mut padded;
    *match grid.len().checked_sub(N) {
        Some(last_start) if start <= last_start => grid[start..].first_chunk().expect("the run is inside"),
        _ => {
            padded = [T::default(); N];
            pad(grid, start, &mut padded);
            &padded
        }
    }
}
