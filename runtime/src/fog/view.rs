//! What one team sees and has seen.

use super::regrow::Regrow;
use super::tiles::{BitGrid, Bits, cells_of, cut, paste, tiles_of, union, without};
use crate::{Cell, CellRect, Mask};
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

/// The part of a view that depends on history.
#[derive(Debug, Clone, Default)]
pub struct Knowledge {
    pub visible: BitGrid,
    /// Always holds `visible`.
    pub explored: BitGrid,
    /// Holds every tile where more is explored than is visible.
    left_behind: FxHashSet<Cell>,
    regrow: Option<Regrow>,
}

impl Knowledge {
    pub fn bytes(&self) -> usize {
        self.visible.bytes() + self.explored.bytes() + self.regrow.as_ref().map_or(0, Regrow::bytes)
    }
}

#[derive(Debug)]
pub struct View {
    map: CellRect,
    knowledge: Knowledge,
    dirty: FxHashSet<Cell>,
    /// Map-wide copies, kept up from when they are first asked for.
    visible_mask: OnceLock<Mask>,
    explored_mask: OnceLock<Mask>,
}

impl View {
    pub fn new(map: CellRect) -> Self {
        let (visible_mask, explored_mask) = Default::default();
        Self { map, knowledge: Knowledge::default(), dirty: FxHashSet::default(), visible_mask, explored_mask }
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub fn visible(&self) -> &Mask {
        self.visible_mask.get_or_init(|| self.knowledge.visible.to_mask(self.map))
    }

    pub fn explored(&self) -> &Mask {
        self.explored_mask.get_or_init(|| self.knowledge.explored.to_mask(self.map))
    }

    fn set_visible(&mut self, tile: Cell, bits: &Bits) {
        if self.knowledge.visible.set_tile(tile, bits) {
            self.visible_mask.get_mut().into_iter().for_each(|mask| paste(mask, tile, bits));
            self.dirty.insert(tile);
        }
    }

    fn set_explored(&mut self, tile: Cell, bits: &Bits) {
        if self.knowledge.explored.set_tile(tile, bits) {
            self.explored_mask.get_mut().into_iter().for_each(|mask| paste(mask, tile, bits));
            self.dirty.insert(tile);
        }
    }

    /// Sets what is visible in a tile.
    pub fn show(&mut self, tile: Cell, visible: &Bits, tick: u64) {
        let before = self.knowledge.visible.tile(tile);
        if before == visible {
            return;
        }
        if let Some(regrow) = &mut self.knowledge.regrow {
            regrow.stamp(tile, &without(before, visible), tick);
        }
        self.knowledge.left_behind.insert(tile);
        self.set_visible(tile, visible);
        self.set_explored(tile, &union(self.knowledge.explored.tile(tile), visible));
    }

    /// Forgets the cells that have been out of sight for long enough.
    pub fn regrow(&mut self, tick: u64) {
        while let Some((tile, due)) = self.knowledge.regrow.as_mut().and_then(|regrow| regrow.pop_due(tick)) {
            let Knowledge { visible, explored, .. } = &self.knowledge;
            self.set_explored(tile, &union(&without(explored.tile(tile), &due), visible.tile(tile)));
        }
    }

    /// Starts the clock afresh for all that is explored.
    pub fn set_regrow(&mut self, after_ticks: Option<u32>, tick: u64) {
        self.knowledge.regrow = after_ticks.map(Regrow::new);
        if let Knowledge { regrow: Some(regrow), left_behind, explored, .. } = &mut self.knowledge {
            left_behind.iter().for_each(|&tile| regrow.stamp(tile, explored.tile(tile), tick));
        }
    }

    pub fn reset_explored(&mut self) {
        for tile in std::mem::take(&mut self.knowledge.left_behind) {
            let visible = *self.knowledge.visible.tile(tile);
            self.set_explored(tile, &visible);
        }
    }

    pub fn load_explored(&mut self, explored: &Mask, tick: u64) {
        for tile in tiles_of(self.map) {
            self.set_explored(tile, &union(&cut(explored, tile), self.knowledge.visible.tile(tile)));
        }
        self.knowledge.left_behind = self.knowledge.explored.tiles().collect();
        self.set_regrow(self.knowledge.regrow.as_ref().map(Regrow::after_ticks), tick);
    }

    pub fn restore(&mut self, saved: &Knowledge) {
        let tiles: FxHashSet<Cell> = self.knowledge.explored.tiles().chain(saved.explored.tiles()).collect();
        for tile in tiles {
            self.set_visible(tile, saved.visible.tile(tile));
            self.set_explored(tile, saved.explored.tile(tile));
        }
        self.knowledge = saved.clone();
    }

    pub fn take_dirty(&mut self) -> Vec<CellRect> {
        let mut tiles: Vec<Cell> = std::mem::take(&mut self.dirty).into_iter().collect();
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        tiles.into_iter().map(|tile| cells_of(tile).intersect(self.map)).collect()
    }

    pub fn bytes(&self) -> usize {
        let masks = [&self.visible_mask, &self.explored_mask].into_iter().filter_map(OnceLock::get);
        self.knowledge.bytes() + masks.map(|mask| size_of_val(mask.words())).sum::<usize>()
    }
}
