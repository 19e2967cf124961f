//! A Tiled map's layers as a picture.

use super::{Content, TileRef, Tiled, Tileset};
use crate::import::art::{Art, Sprite, placed_at};
use crate::import::shapes::{bounds_of, corners_of};
use crate::map::corner_of;
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect};
use glam::{DAffine2, DVec2, UVec2};

const MOST_REPEATS: f64 = 1024.0;

impl Tiled {
    pub(super) fn draw(&self, rect: CellRect, grid_from_pixel: DAffine2, progress: &Progress) -> Result<Art> {
        let mut art = Art::new(rect, 1.0 / grid_from_pixel.matrix2.determinant().abs().sqrt());
        let whole = placed_at(corner_of(rect.min), corner_of(rect.max - rect.min));
        let [red, green, blue, _] = self.background.unwrap_or([0x3a, 0x3d, 0x44, 0]);
        art.fill(whole, [red, green, blue]);
        let has_sprite =
            |id| self.tile_ref(id).is_some_and(|tile| self.tilesets[tile.tileset].sprite(tile.id).is_some());
        for (index, layer) in self.layers.iter().enumerate().filter(|(_, layer)| layer.tint[3] > 0.0) {
            progress.report(0.4 + 0.6 * index as f32 / self.layers.len() as f32)?;
            let grid_from_pixel = grid_from_pixel * DAffine2::from_translation(layer.offset);
            let mut draw = |tile: TileRef, pixel_from_unit: DAffine2| {
                if let Some(sprite) = self.tilesets[tile.tileset].sprite(tile.id) {
                    art.draw(sprite, grid_from_pixel * pixel_from_unit, layer.tint);
                }
            };
            let mut tiles: Vec<(Cell, u32)> = layer.tiles().filter(|&(_, id)| has_sprite(id)).collect();
            tiles.sort_by_key(|&(place, _)| self.layout.depth_of(place));
            for (place, tile) in tiles.into_iter().filter_map(|(place, id)| Some((place, self.tile_ref(id)?))) {
                draw(tile, self.place_tile(tile, place));
            }
            for object in layer.objects().iter().filter(|object| object.file.visible != Some(false)) {
                object.tile.into_iter().for_each(|tile| draw(tile, self.place_object(object, tile)));
            }
            if let Content::Picture { sheet: Some(sheet), repeats } = &layer.content {
                let sprite = Sprite { sheet, corner: UVec2::ZERO, size: sheet.dimensions().into() };
                let first = grid_from_pixel * DAffine2::from_scale(sprite.size.as_dvec2());
                let (min, max) =
                    bounds_of(corners_of(DVec2::ONE).map(|corner| (first.inverse() * whole).transform_point2(corner)));
                let copies = |axis: usize| match repeats[axis] {
                    true => min[axis].floor() as i32..max[axis].ceil().min(min[axis] + MOST_REPEATS) as i32,
                    false => 0..1,
                };
                for copy in copies(1).flat_map(|y| copies(0).map(move |x| Cell::new(x, y))) {
                    art.draw(sprite, first * DAffine2::from_translation(corner_of(copy)), layer.tint);
                }
            }
        }
        Ok(art)
    }
}

impl Tileset {
    fn sprite(&self, id: u32) -> Option<Sprite<'_>> {
        let sheet = self.tiles.get(&id).and_then(|tile| tile.sheet.as_ref()).or(self.sheet.as_ref())?;
        let (corner, size) = self.area_of(id);
        Some(Sprite { sheet, corner, size })
    }
}
