//! A level's tiles, drawn into one picture for the ground.

use super::draft::Draft;
use super::reading;
use super::shapes::{bounds_of, corners_of, most_work};
use crate::files::picture;
use crate::map::{Map, corner_of};
use anyhow::Result;
use fogwright_runtime::CellRect;
use glam::{DAffine2, DVec2, UVec2};
use image::{ImageFormat, Rgba, RgbaImage};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LONGEST_SIDE: f64 = 4096.0;
/// Pixel art is enlarged up to this side, so that it stays crisp when it is drawn larger still.
const CRISP_SIDE: f64 = 2048.0;

/// The picture files of a level, each read once.
#[derive(Default)]
pub struct Sheets {
    read: HashMap<PathBuf, Option<Arc<RgbaImage>>>,
    pub warnings: Vec<String>,
}

impl Sheets {
    /// `None`, and a warning, if it cannot be read.
    pub fn get(&mut self, folder: &Path, reference: &str) -> Option<Arc<RgbaImage>> {
        let read = |path: &PathBuf| match picture::decode(path) {
            Ok(picture) => Some(Arc::new(picture.into_rgba8())),
            Err(cause) => {
                self.warnings.push(format!("cannot read the picture {reference}: {cause:#}"));
                None
            }
        };
        self.read.entry(reading::beside(folder, reference)).or_insert_with_key(read).clone()
    }
}

/// A rectangle of a sheet.
#[derive(Clone, Copy)]
pub struct Sprite<'a> {
    pub sheet: &'a RgbaImage,
    pub corner: UVec2,
    pub size: UVec2,
}

pub struct Art {
    picture: RgbaImage,
    picture_from_grid: DAffine2,
    is_blank: bool,
    /// Pixels. Damaged sizes could make each of many tiles cover the whole picture.
    work_left: usize,
}

impl Art {
    /// Over these cells, in which the level's art has `pixels_per_cell`.
    pub fn new(rect: CellRect, pixels_per_cell: f64) -> Self {
        let cells = corner_of(rect.max - rect.min);
        let side = cells.max_element() * pixels_per_cell;
        let zoom = (CRISP_SIDE / side).floor().clamp(1.0, 4.0).min(LONGEST_SIDE / side);
        let size = (cells * pixels_per_cell * zoom).round().max(DVec2::ONE);
        Self {
            picture: RgbaImage::new(size.x as u32, size.y as u32),
            picture_from_grid: DAffine2::from_scale(size / cells) * DAffine2::from_translation(-corner_of(rect.min)),
            is_blank: true,
            work_left: most_work(size.element_product() as usize),
        }
    }

    /// `grid_from_unit` places the sprite's own square, from 0 to 1. Its colours and opacity are multiplied by `tint`.
    pub fn draw(&mut self, sprite: Sprite, grid_from_unit: DAffine2, tint: [f32; 4]) {
        self.paint(grid_from_unit, tint, |unit| {
            let at = sprite.corner.saturating_add((unit * sprite.size.as_dvec2()).as_uvec2());
            sprite.sheet.get_pixel_checked(at.x, at.y).map_or([0; 4], |pixel| pixel.0)
        });
    }

    /// A backdrop, which alone does not make a picture worth keeping.
    pub fn fill(&mut self, grid_from_unit: DAffine2, [red, green, blue]: [u8; 3]) {
        let is_blank = self.is_blank;
        self.paint(grid_from_unit, [1.0; 4], |_| [red, green, blue, 255]);
        self.is_blank = is_blank;
    }

    fn paint(&mut self, grid_from_unit: DAffine2, tint: [f32; 4], color_at: impl Fn(DVec2) -> [u8; 4]) {
        let placed = self.picture_from_grid * grid_from_unit;
        let (min, max) = bounds_of(corners_of(DVec2::ONE).map(|corner| placed.transform_point2(corner)));
        let (min, max) = (min.round().as_uvec2(), max.round().as_uvec2().min(self.picture.dimensions().into()));
        self.work_left = self.work_left.saturating_sub(max.saturating_sub(min).element_product() as usize);
        if self.work_left == 0 || min.cmpge(max).any() {
            return;
        }
        let unit_from_picture = placed.inverse();
        for y in min.y..max.y {
            for x in min.x..max.x {
                // A little off the centre, so that no pixel lies exactly between two tiles.
                let unit = unit_from_picture.transform_point2(UVec2::new(x, y).as_dvec2() + DVec2::new(0.5003, 0.5001));
                if !(unit.min_element() >= 0.0 && unit.max_element() < 1.0) {
                    continue;
                }
                let mut color = color_at(unit);
                if tint != [1.0; 4] {
                    color = std::array::from_fn(|channel| (f32::from(color[channel]) * tint[channel]).round() as u8);
                }
                image::Pixel::blend(self.picture.get_pixel_mut(x, y), &Rgba(color));
                self.is_blank &= color[3] == 0;
            }
        }
    }

    pub fn lay_on(self, map: &mut Map, draft: &mut Draft) -> Result<()> {
        if self.work_left == 0 {
            draft.warn("its art is left out: too many of its tiles lie on top of each other");
        } else if !self.is_blank {
            let mut bytes = std::io::Cursor::new(Vec::new());
            self.picture.write_to(&mut bytes, ImageFormat::Png)?;
            draft.set_picture(map, "png", bytes.into_inner().into());
        }
        Ok(())
    }
}

/// Takes the square from 0 to 1 to a rectangle.
pub fn placed_at(corner: DVec2, size: DVec2) -> DAffine2 {
    DAffine2::from_translation(corner) * DAffine2::from_scale(size)
}

/// Mirrors the square from 0 to 1 onto itself.
pub fn flipped(across: bool, down: bool) -> DAffine2 {
    let flips = DVec2::new(across.into(), down.into());
    placed_at(flips, 1.0 - 2.0 * flips)
}
