//! A Tiled map's layers as obstacles and as a picture.

use super::file::ObjectFile;
use super::layout::isometric_objects;
use super::{Content, Layer, Object, Tile, TileRef, Tiled, Tileset};
use crate::import::art::{Art, Sprite, flipped, placed_at};
use crate::import::parts::Becomes;
use crate::import::shapes::{Canvas, bounds_of, corners_of};
use crate::map::{Map, corner_of};
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect};
use glam::{DAffine2, DVec2, UVec2};

/// Of an ellipse.
const CORNERS: u32 = 48;
const MOST_REPEATS: f64 = 1024.0;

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

    /// From the tile's own square to pixels. It stands on the bottom left corner of its place.
    fn place_tile(&self, tile: TileRef, place: Cell) -> DAffine2 {
        let (tileset, grid) = (&self.tilesets[tile.tileset], self.layout.tile);
        let (own, [across, down, third, fourth]) = (tileset.area_of(tile.id).1.as_dvec2(), tile.flags);
        let frame = if tileset.file.tilerendersize == "grid" { grid } else { own };
        let size =
            if tileset.file.fillmode == "preserve-aspect-fit" { own * (frame / own).min_element() } else { frame };
        let foot = self.layout.corner_of(place) + DVec2::Y * grid.y + DVec2::from(tileset.file.tileoffset) * size / own;
        let centred = |size: DVec2| placed_at(-size / 2.0, size) * flipped(across, down);
        let standing = |frame: DVec2| DAffine2::from_translation(foot + DVec2::new(frame.x, -frame.y) / 2.0);
        if self.layout.is_hexagonal() {
            let degrees = 60.0 * f64::from(third) + 120.0 * f64::from(fourth);
            standing(frame) * DAffine2::from_angle(degrees.to_radians()) * centred(size)
        } else if third {
            let swap = DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO);
            standing(swap.transform_vector2(frame)) * centred(swap.transform_vector2(size)) * swap
        } else {
            standing(frame) * centred(size)
        }
    }

    fn place_object(&self, Object { file, .. }: &Object, tile: TileRef) -> DAffine2 {
        let tileset = &self.tilesets[tile.tileset];
        let own = tileset.area_of(tile.id).1.as_dvec2();
        let size = Some(DVec2::new(file.width, file.height)).filter(|size| size.min_element() > 0.0).unwrap_or(own);
        let alignment = match tileset.file.objectalignment.as_str() {
            "" | "unspecified" if self.layout.is_isometric() => "bottom",
            "" | "unspecified" => "bottomleft",
            named => named,
        };
        let share =
            |first, last| 0.5 - 0.5 * f64::from(alignment.contains(first)) + 0.5 * f64::from(alignment.contains(last));
        let anchor = DVec2::new(share("left", "right"), share("top", "bottom"));
        let corner = (DVec2::from(tileset.file.tileoffset) / own - anchor) * size;
        file.turn(self.layout.pixel_from_object()) * placed_at(corner, size) * flipped(tile.flags[0], tile.flags[1])
    }

    pub(super) fn draw(&self, rect: CellRect, grid_from_pixel: DAffine2, progress: &Progress) -> Result<Art> {
        let mut art = Art::new(rect, 1.0 / grid_from_pixel.matrix2.determinant().abs().sqrt());
        let whole = placed_at(corner_of(rect.min), corner_of(rect.max - rect.min));
        let [red, green, blue, _] = self.background.unwrap_or([0x3a, 0x3d, 0x44, 0]);
        art.fill(whole, [red, green, blue]);
        for (index, layer) in self.layers.iter().enumerate().filter(|(_, layer)| layer.tint[3] > 0.0) {
            progress.report(0.4 + 0.6 * index as f32 / self.layers.len() as f32)?;
            let grid_from_pixel = grid_from_pixel * DAffine2::from_translation(layer.offset);
            let mut draw = |tile: TileRef, pixel_from_unit: DAffine2| {
                if let Some(sprite) = self.tilesets[tile.tileset].sprite(tile.id) {
                    art.draw(sprite, grid_from_pixel * pixel_from_unit, layer.tint);
                }
            };
            let mut tiles: Vec<(Cell, u32)> = layer.tiles().collect();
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
    /// A tile's corner and size in its sheet.
    fn area_of(&self, id: u32) -> (UVec2, UVec2) {
        self.tiles.get(&id).and_then(|tile| tile.area).unwrap_or_else(|| {
            let file = &self.file;
            let size = UVec2::new(file.tilewidth, file.tileheight).max(UVec2::ONE);
            let pitch = size.saturating_add(UVec2::splat(file.spacing));
            let width = self.sheet.as_ref().map_or(0, |sheet| sheet.width().saturating_sub(file.margin));
            let columns =
                if file.columns > 0 { file.columns } else { (width.saturating_add(file.spacing) / pitch.x).max(1) };
            (
                UVec2::new(id % columns, id / columns).saturating_mul(pitch).saturating_add(UVec2::splat(file.margin)),
                size,
            )
        })
    }

    fn sprite(&self, id: u32) -> Option<Sprite<'_>> {
        let sheet = self.tiles.get(&id).and_then(|tile| tile.sheet.as_ref()).or(self.sheet.as_ref())?;
        let (corner, size) = self.area_of(id);
        Some(Sprite { sheet, corner, size })
    }
}

impl ObjectFile {
    /// Takes pixels from the object's position to pixels on the map. Tiled turns objects as they are drawn.
    fn turn(&self, pixel_from_object: DAffine2) -> DAffine2 {
        DAffine2::from_angle_translation(
            self.rotation.to_radians(),
            pixel_from_object.transform_point2(DVec2::new(self.x, self.y)),
        )
    }

    /// In pixels. Points and text have none.
    pub(super) fn outline(&self, pixel_from_object: DAffine2) -> Vec<DVec2> {
        let size = DVec2::new(self.width, self.height);
        let points: Vec<DVec2> = if !self.polygon.is_empty() || !self.polyline.is_empty() {
            self.polygon.iter().chain(&self.polyline).map(|&point| point.into()).collect()
        } else if self.point || !self.text.is_null() || size == DVec2::ZERO {
            Vec::new()
        } else if self.ellipse || self.capsule {
            let radii = if self.capsule { DVec2::splat(size.min_element()) } else { size } / 2.0;
            let around = (0..CORNERS).map(|corner| {
                DVec2::from_angle((f64::from(corner) + 0.5) / f64::from(CORNERS) * std::f64::consts::TAU)
            });
            around.map(|toward| size / 2.0 + toward * radii + toward.signum() * (size / 2.0 - radii)).collect()
        } else {
            corners_of(size).to_vec()
        };
        let turn = self.turn(pixel_from_object);
        points.into_iter().map(|point| turn.transform_point2(pixel_from_object.transform_vector2(point))).collect()
    }

    fn trace(&self, pixel_from_object: DAffine2, grid_from_pixel: DAffine2, id: u8, canvas: &mut Canvas) {
        let points: Vec<DVec2> =
            self.outline(pixel_from_object).into_iter().map(|pixel| grid_from_pixel.transform_point2(pixel)).collect();
        if self.polyline.is_empty() { canvas.polygon(&points, id) } else { canvas.polyline(&points, id) }
    }
}
