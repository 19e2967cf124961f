//! The terrain as it exists for one revealer, and the choice of method that follows from it.

use super::survey::{Solids, Summary, Survey};
use crate::{CellRect, Kind, Revealer, Rule, Terrain};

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
    /// The eye's height, with that of the ground under it.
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
    pub closing_ground: i32,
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

        // No line runs below the first of these, and none ends above the second.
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
}
