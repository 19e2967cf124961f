//! Reading the fog. A team that does not exist sees nothing.

use super::tiles::BitGrid;
use super::view::{Knowledge, View};
use super::{Fog, RevealerId};
use crate::{Cell, CellRect, Mask};
use std::sync::LazyLock;

static NOTHING: LazyLock<Mask> = LazyLock::new(Mask::default);

/// What the fog costs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stats {
    pub revealers: usize,
    /// Masks that the latest batch asked for.
    pub recomputed: usize,
    /// Revealers whose masks are kept.
    pub cached: usize,
    /// Revealers that the cap has held back.
    pub waiting: usize,
    /// The size of the kept masks, which `cache_megabytes` caps.
    pub cache_bytes: usize,
    /// An estimate of all that the fog holds, terrain and cache included.
    pub bytes: usize,
}

impl Fog {
    /// What a team sees, shared vision included. Map-wide, in fog cells.
    ///
    /// The first call builds the mask, and ticks keep it up from then on.
    pub fn visible(&self, team: usize) -> &Mask {
        self.views.get(team).map_or(&NOTHING, View::visible)
    }

    /// What a team sees or has seen, in the form of [`Self::visible`].
    pub fn explored(&self, team: usize) -> &Mask {
        self.views.get(team).map_or(&NOTHING, View::explored)
    }

    /// The part of [`Self::visible`] in a rectangle of fog cells.
    pub fn visible_in(&self, team: usize, fog_cells: CellRect) -> Mask {
        self.part_of(self.knowledge(team).map(|knowledge| &knowledge.visible), fog_cells)
    }

    /// The part of [`Self::explored`] in a rectangle of fog cells.
    pub fn explored_in(&self, team: usize, fog_cells: CellRect) -> Mask {
        self.part_of(self.knowledge(team).map(|knowledge| &knowledge.explored), fog_cells)
    }

    pub fn is_visible(&self, team: usize, cell: Cell) -> bool {
        self.knowledge(team).zip(self.grids.fog_cell(cell)).is_some_and(|(known, cell)| known.visible.get(cell))
    }

    pub fn is_explored(&self, team: usize, cell: Cell) -> bool {
        self.knowledge(team).zip(self.grids.fog_cell(cell)).is_some_and(|(known, cell)| known.explored.get(cell))
    }

    /// The tiles, in fog cells, where a team's visible or explored changed since the last call.
    pub fn take_dirty(&mut self, team: usize) -> Vec<CellRect> {
        self.views.get_mut(team).map(View::take_dirty).unwrap_or_default()
    }

    /// Whether a revealer, from its accepted pose, sees something `height` steps above a cell's ground.
    pub fn can_see(&self, id: RevealerId, cell: Cell, height: u16) -> bool {
        let revealer = self.world.revealers.get(id).filter(|_| self.terrain().rect().contains(cell));
        revealer.is_some_and(|revealer| revealer.sees(&self.grids, CellRect::of_cell(cell), height))
    }

    /// The revealers of any team that see a cell, sorted: at `height`, or else each at its own target height.
    pub fn who_sees(&self, cell: Cell, height: Option<u16>) -> Vec<RevealerId> {
        let Some(fog_cell) = self.grids.fog_cell(cell) else { return Vec::new() };
        let near = self.world.revealers.overlapping(CellRect::of_cell(fog_cell));
        let seeing = near.filter(|&(id, revealer)| self.can_see(id, cell, height.unwrap_or(revealer.placed.target)));
        let mut ids: Vec<RevealerId> = seeing.map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }

    pub fn stats(&self) -> Stats {
        let sight =
            self.planner.cached_bytes + self.coverage.bytes() + self.views.iter().map(View::bytes).sum::<usize>();
        Stats {
            revealers: self.world.revealers.len(),
            recomputed: self.recomputed,
            cached: self.planner.cached_masks,
            waiting: self.world.revealers.waiting(),
            cache_bytes: self.planner.cached_bytes,
            bytes: self.grids.bytes() + self.world.bytes() + sight,
        }
    }

    fn knowledge(&self, team: usize) -> Option<&Knowledge> {
        self.views.get(team).map(View::knowledge)
    }

    fn part_of(&self, grid: Option<&BitGrid>, fog_cells: CellRect) -> Mask {
        grid.unwrap_or(&BitGrid::default()).to_mask(fog_cells.intersect(self.fog_terrain().rect()))
    }
}
