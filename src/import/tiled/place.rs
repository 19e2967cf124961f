//! Where tiles and objects lie, in pixels as Tiled draws them.

use super::file::ObjectFile;
use super::{Object, TileRef, Tiled, Tileset};
use crate::import::art::{flipped, placed_at};
use crate::import::shapes::corners_of;
use fogwright_runtime::Cell;
use glam::{DAffine2, DVec2, UVec2};

/// Of an ellipse.
const CORNERS: u32 = 48;

impl Tiled {
    /// From the tile's own square to pixels. It stands on the bottom left corner of its place.
    pub(super) fn place_tile(&self, tile: TileRef, place: Cell) -> DAffine2 {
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

    pub(super) fn place_object(&self, Object { file, .. }: &Object, tile: TileRef) -> DAffine2 {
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
}

impl Tileset {
    /// A tile's corner and size in its sheet.
    pub(super) fn area_of(&self, id: u32) -> (UVec2, UVec2) {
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
}
