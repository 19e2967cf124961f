//! A Tiled map's layers as obstacles.

use super::file::ObjectFile;
use super::layout::isometric_objects;
use super::{Layer, Tile, TileRef, Tiled};
use crate::import::parts::Becomes;
use crate::import::shapes::{Canvas, bounds_of, corners_of};
use crate::map::Map;
use anyhow::Result;
use glam::{DAffine2, DVec2};

impl Tiled {
    pub(super) fn block(
        &self,
        layer: &Layer,
        becomes: &Becomes,
        grid_from_pixel: DAffine2,
        canvas: &mut Canvas,
        map: &mut Map,
    ) -> Result<()> {
        if !matches!(becomes, Becomes::Auto | Becomes::Material(_)) {
            return Ok(());
        }
        let grid_from_pixel = grid_from_pixel * DAffine2::from_translation(layer.offset);
        let whole = Some(becomes).filter(|becomes| **becomes != Becomes::Auto);
        let (outline, wall) = (self.layout.outline(), Becomes::wall());
        for (place, id) in layer.tiles() {
            canvas.check_work()?;
            let tile = self.tile_ref(id);
            let id = map.id_for(whole.or_else(|| self.mark_of(tile?, &wall)).unwrap_or(&Becomes::Nothing), None)?;
            let corner = self.layout.corner_of(place);
            let points = outline.iter().map(|&point| grid_from_pixel.transform_point2(corner + point));
            match tile.filter(|&tile| whole.is_none() && !self.shapes_of(tile).is_empty()) {
                _ if id == 0 => {}
                Some(tile) => self.trace_tile(tile, grid_from_pixel * self.place_tile(tile, place), id, canvas),
                None if self.layout.has_squares() => {
                    let (min, max) = bounds_of(points);
                    canvas.fill_box(min, max, id);
                }
                None => canvas.polygon(&points.collect::<Vec<_>>(), id),
            }
        }
        for object in layer.objects() {
            canvas.check_work()?;
            let mark = whole.or(object.mark.as_ref()).or_else(|| self.mark_of(object.tile?, &wall));
            match (map.id_for(mark.unwrap_or(&Becomes::Nothing), None)?, object.tile) {
                (0, _) => {}
                (id, Some(tile)) => {
                    self.trace_tile(tile, grid_from_pixel * self.place_object(object, tile), id, canvas)
                }
                (id, None) => object.file.trace(self.layout.pixel_from_object(), grid_from_pixel, id, canvas),
            }
        }
        Ok(())
    }

    fn own_of(&self, tile: TileRef) -> Option<&Tile> {
        self.tilesets[tile.tileset].tiles.get(&tile.id)
    }

    fn shapes_of(&self, tile: TileRef) -> &[ObjectFile] {
        self.own_of(tile).map_or(&[], |own| &own.shapes)
    }

    /// A tile that has collision shapes, and does not say what it is, is a `wall`.
    fn mark_of<'a>(&'a self, tile: TileRef, wall: &'a Becomes) -> Option<&'a Becomes> {
        let said = self.own_of(tile).and_then(|own| own.mark.as_ref()).or(self.tilesets[tile.tileset].mark.as_ref());
        said.or((!self.shapes_of(tile).is_empty()).then_some(wall))
    }

    /// Its collision shapes, or else all of it.
    fn trace_tile(&self, tile: TileRef, grid_from_unit: DAffine2, id: u8, canvas: &mut Canvas) {
        let tileset = &self.tilesets[tile.tileset];
        let size = tileset.area_of(tile.id).1.as_dvec2();
        if self.shapes_of(tile).is_empty() {
            canvas.polygon(&corners_of(DVec2::ONE).map(|corner| grid_from_unit.transform_point2(corner)), id);
        }
        let mut pixel_from_object = DAffine2::IDENTITY;
        if let (Some("isometric"), [Some(width), Some(height)]) = (
            tileset.file.grid["orientation"].as_str(),
            ["width", "height"].map(|side| tileset.file.grid[side].as_f64()),
        ) {
            // The shapes lie on the diamond that the tile stands on.
            let top = DVec2::new(width / 2.0, size.y - height) - DVec2::from(tileset.file.tileoffset);
            pixel_from_object = isometric_objects(DVec2::new(width, height), top);
        }
        for shape in self.shapes_of(tile) {
            shape.trace(pixel_from_object, grid_from_unit * DAffine2::from_scale(1.0 / size), id, canvas);
        }
    }
}

impl ObjectFile {
    fn trace(&self, pixel_from_object: DAffine2, grid_from_pixel: DAffine2, id: u8, canvas: &mut Canvas) {
        let points: Vec<DVec2> =
            self.outline(pixel_from_object).into_iter().map(|pixel| grid_from_pixel.transform_point2(pixel)).collect();
        if self.polyline.is_empty() { canvas.polygon(&points, id) } else { canvas.polyline(&points, id) }
    }
}
