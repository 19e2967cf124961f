//! The levels' backdrops and tiles as a picture.

use super::{Ldtk, Placed};
use crate::import::art::{Art, Sprite, flipped, placed_at};
use crate::import::draft::Draft;
use crate::map::corner_of;
use anyhow::Result;
use fogwright_runtime::CellRect;
use glam::{DAffine2, DVec2};
use std::sync::PoisonError;

impl Ldtk {
    pub(super) fn draw(
        &self,
        levels: &[Placed],
        rect: CellRect,
        pixels_per_cell: f64,
        draft: &mut Draft,
    ) -> Result<Art> {
        let (mut art, mut sheets) =
            (Art::new(rect, pixels_per_cell), self.sheets.lock().unwrap_or_else(PoisonError::into_inner));
        art.fill(placed_at(corner_of(rect.min), corner_of(rect.max - rect.min)), [0x2a, 0x2c, 0x33]);
        for (index, (level, corner)) in levels.iter().enumerate() {
            draft.progress.report(index as f32 / levels.len() as f32)?;
            let grid_from_pixel =
                DAffine2::from_scale(DVec2::splat(1.0 / pixels_per_cell)) * DAffine2::from_translation(*corner);
            art.fill(
                grid_from_pixel * placed_at(DVec2::ZERO, level.size()),
                level.background.map_or([0x69, 0x6a, 0x79], |color| color.0),
            );
            let backdrop = level.bg_rel_path.as_ref().and_then(|path| sheets.get(&self.folder, path));
            if let Some((sheet, backdrop)) = backdrop.as_deref().zip(level.backdrop.as_ref()) {
                let [from, size] = [0, 2].map(|first| DVec2::from_slice(&backdrop.crop_rect[first..]));
                let sprite = Sprite { sheet, corner: from.as_uvec2(), size: size.as_uvec2() };
                art.draw(sprite, grid_from_pixel * placed_at(backdrop.top_left_px, size * backdrop.scale), [1.0; 4]);
            }
            for layer in level
                .layers()
                .iter()
                .rev()
                .filter(|layer| layer.visible != Some(false) && layer.tiles().next().is_some())
            {
                let Some(tileset) = self.definitions.tilesets.iter().find(|tileset| Some(tileset.uid) == layer.tileset)
                else {
                    continue;
                };
                let Some(sheet) = tileset.rel_path.as_ref().and_then(|path| sheets.get(&self.folder, path)) else {
                    continue;
                };
                let size = DVec2::splat(tileset.tile_grid_size.into());
                for tile in layer.tiles() {
                    let placed =
                        placed_at(layer.offset() + tile.px, size) * flipped(tile.flips & 1 != 0, tile.flips & 2 != 0);
                    let sprite = Sprite { sheet: &sheet, corner: tile.src.as_uvec2(), size: size.as_uvec2() };
                    art.draw(
                        sprite,
                        grid_from_pixel * placed,
                        [1.0, 1.0, 1.0, layer.opacity.unwrap_or(1.0) * tile.alpha.unwrap_or(1.0)],
                    );
                }
            }
        }
        sheets.warnings.iter().for_each(|warning| draft.warn(warning));
        Ok(art)
    }
}
