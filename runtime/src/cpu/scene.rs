//! The terrain as it exists for one revealer, and the choice of method that follows from it.

use super::survey::{Summary, Survey};
use crate::{Cell, CellRect, Kind, Mask, Material, Revealer, Rule, Terrain};
use fearless_simd::{prelude::*, u8x64, u16x32, u32x16};
use fearless_simd_macros::simd;

pub struct Scene<'a> {
    pub terrain: &'a Terrain,
    pub revealer: &'a Revealer,
    pub window: CellRect,
    pub summary: Summary,
    /// Above height zero, not above the ground.
    pub eye: i32,
    /// Whether some ground in the window may rise above a line.
    pub ground_blocks: bool,
    /// Whether some cell may stop one line and let another pass over it.
    pub needs_heights: bool,
    pub has_obstacles: bool,
    pub has_several_solids: bool,
    map_solids: &'a Mask,
    /// `None` in the common case that the map's solids are the stoppers too, and nothing is closed.
    sorted: Option<SortedCells>,
}

struct SortedCells {
    solids: Mask,
    closed: Mask,
    stoppers: Mask,
}

impl<'a> Scene<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        terrain: &'a Terrain,
        survey: &'a Survey,
        revealer: &'a Revealer,
        window: CellRect,
    ) -> Self {
        let summary = survey.summary(window);
        let (lowest, highest) = (i32::from(summary.lowest_ground), i32::from(summary.highest_ground));
        let ground = terrain.ground_at(revealer.cell);
        let eye = i32::from(ground) + i32::from(revealer.eye);
        let closing_ground = if revealer.is_blocked_by(0) { terrain.rule().next_level_above(ground) } else { i32::MAX };
        let lines_slope = terrain.rule() == Rule::LineOfSight;

        // Every line runs between these two heights.
        let lowest_line = eye.min(lowest + i32::from(revealer.target));
        let mut highest_end = highest + i32::from(revealer.target);
        // The lowest top that may rise above a line.
        let mut lowest_top = i32::MAX;
        let (mut has_obstacles, mut solid_count, mut solids_are_stoppers) = (false, 0, highest < closing_ground);
        for id in summary.materials() {
            let material = terrain.materials()[usize::from(id)];
            let (is_solid, height) = (material.kind == Kind::Solid, i32::from(material.height));
            if !revealer.is_blocked_by(material.layer) {
                solids_are_stoppers &= !is_solid;
                continue;
            }
            has_obstacles = true;
            solid_count += u32::from(is_solid);
            solids_are_stoppers &= is_solid && (height == 0 || lowest + height > eye);
            if is_solid {
                highest_end = highest_end.max(highest + height);
            }
            if height != 0 && highest + height > lowest_line {
                lowest_top = lowest_top.min(lowest + height);
            }
        }
        let ground_blocks = lines_slope && revealer.is_blocked_by(0) && highest > lowest_line;
        let tops_stop_every_line = lowest_top > eye && lowest_top >= highest_end;

        let mut scene = Self {
            terrain,
            revealer,
            window,
            summary,
            eye,
            ground_blocks,
            needs_heights: ground_blocks || (lines_slope && !tops_stop_every_line),
            has_obstacles,
            has_several_solids: solid_count > 1,
            map_solids: &survey.solids,
            sorted: None,
        };
        if !solids_are_stoppers {
            scene.sorted = Some(sort_cells(simd, &scene, closing_ground));
        }
        scene
    }

    /// The materials in or near the window that exist for the revealer.
    pub fn materials(&self) -> impl Iterator<Item = (u8, Material)> {
        let materials = self.summary.materials().map(|id| (id, self.terrain.materials()[usize::from(id)]));
        materials.filter(|(_, material)| self.revealer.is_blocked_by(material.layer))
    }

    /// The label of the revealer's own brush, if it stands in any.
    pub fn own_patch(&self) -> Option<u32> {
        let in_brush = self.terrain.material_at(self.revealer.cell).kind == Kind::Brush;
        in_brush.then(|| self.terrain.patch_at(self.revealer.cell))
    }

    /// The cells that stop every line, unless the scene needs heights.
    pub fn stoppers(&self) -> &Mask {
        self.sorted.as_ref().map_or(self.map_solids, |sorted| &sorted.stoppers)
    }

    /// The solid cells and the closed ones, unless those are just the stoppers and nothing.
    pub fn solids_and_closed(&self) -> Option<[&Mask; 2]> {
        self.sorted.as_ref().map(|sorted| [&sorted.solids, &sorted.closed])
    }
}

/// Reads the window's cells a word at a time. The masks are widened to whole words, with no meaning in the margin.
#[simd]
fn sort_cells<S: Simd>(simd: S, scene: &Scene, closing_ground: i32) -> SortedCells {
    let Scene { terrain, window, .. } = *scene;
    let (words, own_patch) = (window.in_blocks(64), scene.own_patch());
    let rect = CellRect::new(Cell::new(64 * words.min.x, window.min.y), Cell::new(64 * words.max.x, window.max.y));
    let starts: Vec<usize> = (window.min.y..window.max.y)
        .flat_map(|y| (words.min.x..words.max.x).map(move |word| terrain.rect().index_of(Cell::new(64 * word, y))))
        .collect();

    let mut closed = Vec::with_capacity(starts.len());
    for &start in &starts {
        closed.push(ground_at_least(simd, scene, start, closing_ground));
    }
    let (mut stoppers, mut solids) = (closed.clone(), vec![0; starts.len()]);
    for (id, material) in scene.materials() {
        let stopping_ground = if material.height == 0 { 0 } else { scene.eye + 1 - i32::from(material.height) };
        let (marked, spared_patch) =
            if material.kind == Kind::Solid { (&mut solids, None) } else { (&mut closed, own_patch) };
        for ((&start, marked), stoppers) in starts.iter().zip(marked).zip(&mut stoppers) {
            let mut cells = u8x64::simd_from(simd, run_at(terrain.obstacles(), start)).simd_eq(id).to_bitmask();
            if let Some(patch) = spared_patch.filter(|_| cells != 0) {
                for offset in [0, 16, 32, 48] {
                    let labels = u32x16::simd_from(simd, run_at(terrain.patches(), start + offset));
                    cells &= !(labels.simd_eq(patch).to_bitmask() << offset);
                }
            }
            *marked |= cells;
            *stoppers |= cells & ground_at_least(simd, scene, start, stopping_ground);
        }
    }
    let [solids, closed, stoppers] = [solids, closed, stoppers].map(|words| Mask::from_words(rect, words));
    SortedCells { solids, closed, stoppers }
}

/// A bit for each of 64 cells from the index `start`.
#[inline(always)]
fn ground_at_least<S: Simd>(simd: S, scene: &Scene, start: usize, height: i32) -> u64 {
    if height <= scene.summary.lowest_ground.into() {
        return !0;
    }
    if height > scene.summary.highest_ground.into() {
        return 0;
    }
    let mut bits = 0;
    for offset in [0, 32] {
        let ground = u16x32::simd_from(simd, run_at(scene.terrain.ground(), start + offset));
        bits |= ground.simd_ge(height as u16).to_bitmask() << offset;
    }
    bits
}

/// `N` values from the index `start`, which may have wrapped below zero. Those outside the grid are zero.
#[inline(always)]
pub fn run_at<T: Copy + Default, const N: usize>(grid: &[T], start: usize) -> [T; N] {
    #[cold]
    fn padded<T: Copy + Default, const N: usize>(grid: &[T], start: usize) -> [T; N] {
        std::array::from_fn(|offset| grid.get(start.wrapping_add(offset)).copied().unwrap_or_default())
    }
    match grid.get(start..).and_then(<[T]>::first_chunk) {
        Some(run) => *run,
        None => padded(grid, start),
    }
}
