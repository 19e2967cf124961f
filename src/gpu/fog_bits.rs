//! The fog on the GPU as three map-wide bit grids: visible, explored and solid.

use super::{Gpu, GpuSight};
use crate::play::{Changes, Play};
use fogwright_runtime::{Cell, CellRect, Fog, Kind, Mask, Revealer};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use wgpu::BufferUsages;

pub const TILE: i32 = 64;

/// Tiles of the fog, by row and then column.
pub type Tiles = BTreeSet<(i32, i32)>;

pub struct FogBits {
    pub rect: CellRect,
    pub visible: Plane,
    pub explored: Plane,
    pub solid: Plane,
    /// The teams that were last shown, and whether the GPU's own masks made the picture.
    source: Option<(Range<usize>, bool)>,
    /// The revealers in the GPU's last merge.
    merged: HashSet<Revealer>,
}

/// A buffer, and the CPU's copy from which whole rows are sent at once.
pub struct Plane {
    pub buffer: wgpu::Buffer,
    words: Vec<u64>,
}

impl FogBits {
    pub fn new(gpu: &Gpu, rect: CellRect) -> Self {
        let words = Mask::words_per_row(rect) * rect.rows();
        let plane = || Plane {
            buffer: gpu.buffer(8 * words as u64, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            words: vec![0; words],
        };
        Self { rect, visible: plane(), explored: plane(), solid: plane(), source: None, merged: HashSet::new() }
    }

    /// Shows what one team sees, or what any does, and returns the tiles that changed.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        play: &mut Play,
        changes: &Changes,
        team: Option<usize>,
        sight: Option<&mut GpuSight>,
    ) -> Tiles {
        let teams = team.filter(|&team| team < play.fog().teams()).map_or(0..play.fog().teams(), |team| team..team + 1);
        let source = Some((teams.clone(), sight.is_some()));
        let everything = (std::mem::replace(&mut self.source, source.clone()) != source).then_some(self.rect);
        let walls = tiles_of(changes.fog_cells.iter().copied().chain(everything));
        let mut dirty = tiles_of(play.take_dirty().into_iter().chain(everything));
        let (fog, rect) = (play.fog(), self.rect);

        self.solid.update(gpu, rect, &walls, |tile| solids_in(fog, tile));
        self.explored
            .update(gpu, rect, &dirty, |tile| union(tile, teams.clone().map(|team| fog.explored_in(team, tile))));
        match sight {
            None => self
                .visible
                .update(gpu, rect, &dirty, |tile| union(tile, teams.clone().map(|team| fog.visible_in(team, tile)))),
            Some(sight) if changes.stepped || !dirty.is_empty() => {
                let revealers: HashSet<Revealer> =
                    teams.clone().flat_map(|team| fog.accepted_revealers(team)).collect();
                let edited = changes.fog_cells.iter().fold(CellRect::EMPTY, |all, &rect| all.union(rect));
                let touched = revealers.iter().filter(|revealer| revealer.window(rect).overlaps(edited));
                let windows =
                    revealers.symmetric_difference(&self.merged).chain(touched).map(|revealer| revealer.window(rect));
                let areas = changes.cells.iter().map(|cells| cells.in_blocks(fog.budget().fog_scale as i32));
                dirty.extend(tiles_of(windows.chain(areas)));

                // The upload leaves only the areas in each band of rows that it touches, so those bands are merged again.
                self.visible.update(gpu, rect, &dirty, |tile| {
                    union(tile, teams.clone().map(|team| fog.always_visible_in(team, tile)))
                });
                let is_in_a_band = |revealer: &Revealer| {
                    let tiles = revealer.window(rect).in_blocks(TILE);
                    dirty.range((tiles.min.y, 0)..(tiles.max.y, 0)).next().is_some()
                };
                let again: Vec<Revealer> = revealers.iter().copied().filter(is_in_a_band).collect();
                sight.merge_into(fog.fog_terrain(), &again, &self.visible.buffer);
                self.merged = revealers;
            }
            Some(_) => {}
        }
        dirty.extend(walls);
        dirty
    }
}

impl Plane {
    fn update(&mut self, gpu: &Gpu, map: CellRect, tiles: &Tiles, bits_in: impl Fn(CellRect) -> Mask) {
        let per_row = Mask::words_per_row(map);
        let tiles: Vec<_> = tiles.iter().collect();
        for band in tiles.chunk_by(|left, right| left.0 == right.0) {
            let start = (band[0].0 * TILE) as usize * per_row;
            let end = (start + TILE as usize * per_row).min(self.words.len());
            for &&(y, x) in band {
                let bits = bits_in(CellRect::of_block(Cell::new(x, y), TILE).intersect(map));
                self.words[start + x as usize..end]
                    .iter_mut()
                    .step_by(per_row)
                    .zip(bits.words())
                    .for_each(|(word, bits)| *word = *bits);
            }
            gpu.queue.write_buffer(&self.buffer, 8 * start as u64, bytemuck::cast_slice(&self.words[start..end]));
        }
    }
}

pub fn tiles_of(rects: impl Iterator<Item = CellRect>) -> Tiles {
    rects.flat_map(|rect| rect.in_blocks(TILE).cells()).map(|tile| (tile.y, tile.x)).collect()
}

fn union(rect: CellRect, masks: impl Iterator<Item = Mask>) -> Mask {
    let mut all = Mask::new(rect);
    masks.for_each(|mask| all.merge(&mask));
    all
}

fn solids_in(fog: &Fog, tile: CellRect) -> Mask {
    let terrain = fog.fog_terrain();
    let row = |y| {
        let ids = &terrain.obstacles()[terrain.rect().index_of(Cell::new(tile.min.x, y))..][..tile.columns()];
        ids.iter().rfold(0, |word, &id| word << 1 | u64::from(terrain.materials()[usize::from(id)].kind == Kind::Solid))
    };
    Mask::from_words(tile, (tile.min.y..tile.max.y).map(row).collect())
}
