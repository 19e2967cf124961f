//! Where each orientation puts tiles and objects: in pixels as Tiled draws them, and on flat ground in tile widths.

use super::file::MapFile;
use crate::import::shapes::corners_of;
use crate::map::corner_of;
use anyhow::{Result, bail, ensure};
use fogwright_runtime::Cell;
use glam::{DAffine2, DVec2};

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Orthogonal,
    Isometric,
    /// Hexagons, or diamonds, which are hexagons with a side of 0. Every other line along `axis` is shifted.
    Staggered {
        axis: usize,
        shifts_odd: bool,
        side: f64,
    },
}

pub struct Layout {
    orientation: Orientation,
    /// In pixels.
    pub tile: DVec2,
    /// Of the top corner of an isometric map's first tile.
    origin: DVec2,
    /// The directions in which an orthogonal map's tiles are drawn.
    order: Cell,
}

impl Layout {
    pub fn of(file: &MapFile) -> Result<Self> {
        let tile = DVec2::new(file.tilewidth, file.tileheight);
        let is_sound = tile.min_element() >= 1.0 && tile.max_element() <= 1e6;
        ensure!(is_sound, "its tiles are {:?} x {:?} pixels, and must be from 1 to a million a side", tile.x, tile.y);
        let (axis, shifts_odd) = (usize::from(file.staggeraxis != "x"), file.staggerindex != "even");
        let orientation = match file.orientation.as_str() {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered { axis, shifts_odd, side: 0.0 },
            "hexagonal" => Orientation::Staggered { axis, shifts_odd, side: file.hexsidelength.clamp(0.0, tile[axis]) },
            other => {
                bail!("its orientation is {other:?}; only orthogonal, isometric, staggered and hexagonal maps are read")
            }
        };
        let direction = |is_reversed: bool| if is_reversed && orientation == Orientation::Orthogonal { -1 } else { 1 };
        let order =
            Cell::new(direction(file.renderorder.starts_with("left")), direction(file.renderorder.ends_with("up")));
        Ok(Self { orientation, tile, origin: DVec2::new(file.height as f64 * tile.x / 2.0, 0.0), order })
    }

    /// Whether each tile is a square on the ground.
    pub fn has_squares(&self) -> bool {
        !matches!(self.orientation, Orientation::Staggered { .. })
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered { side, .. } if side > 0.0)
    }

    pub fn is_isometric(&self) -> bool {
        self.orientation == Orientation::Isometric
    }

    /// Undoes the slant of isometric art.
    pub fn ground_from_pixel(&self) -> DAffine2 {
        match self.orientation {
            Orientation::Isometric => slant(self.tile, self.origin).inverse(),
            _ if self.is_hexagonal() => DAffine2::from_scale(DVec2::splat(1.0 / self.tile.x)),
            _ => DAffine2::from_scale(1.0 / self.tile),
        }
    }

    /// From the coordinates that objects have in the file.
    pub fn pixel_from_object(&self) -> DAffine2 {
        if self.is_isometric() { isometric_objects(self.tile, self.origin) } else { DAffine2::IDENTITY }
    }

    /// The top left pixel of the rectangle around a tile's place.
    pub fn corner_of(&self, place: Cell) -> DVec2 {
        let at = corner_of(place);
        match self.orientation {
            Orientation::Orthogonal => at * self.tile,
            Orientation::Isometric => slant(self.tile, self.origin).transform_point2(at) - DVec2::X * self.tile.x / 2.0,
            Orientation::Staggered { axis, shifts_odd, side } => {
                let is_shifted = (at[axis].rem_euclid(2.0) == 1.0) == shifts_odd;
                let mut corner = (at + if is_shifted { 0.5 } else { 0.0 }) * self.tile;
                corner[axis] = at[axis] * (self.tile[axis] + side) / 2.0;
                corner
            }
        }
    }

    /// A tile's outline, in pixels from its corner.
    pub fn outline(&self) -> Vec<DVec2> {
        let (axis, side) = match self.orientation {
            Orientation::Orthogonal => return corners_of(self.tile).to_vec(),
            Orientation::Isometric => (0, 0.0),
            Orientation::Staggered { axis, side, .. } => (axis, side),
        };
        let slope = (1.0 - side / self.tile[axis]) / 2.0;
        let points = [[0.0, 0.5], [slope, 0.0], [1.0 - slope, 0.0], [1.0, 0.5], [1.0 - slope, 1.0], [slope, 1.0]];
        points.map(|point| DVec2::new(point[axis], point[1 - axis]) * self.tile).to_vec()
    }

    /// Tiles are drawn in the order of this key.
    pub fn depth_of(&self, place: Cell) -> (i64, i32) {
        (self.corner_of(place).y as i64 * i64::from(self.order.y), place.x * self.order.x)
    }
}

/// From tiles to pixels.
fn slant(tile: DVec2, origin: DVec2) -> DAffine2 {
    DAffine2::from_cols(tile / 2.0, DVec2::new(-tile.x, tile.y) / 2.0, origin)
}

/// Isometric objects count a tile's height along both of its sides.
pub fn isometric_objects(tile: DVec2, origin: DVec2) -> DAffine2 {
    slant(tile, origin) * DAffine2::from_scale(DVec2::splat(1.0 / tile.y))
}
