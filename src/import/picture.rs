//! A picture as ground heights or as obstacles, one cell for each pixel, with the top row north.

use super::Meaning;
use crate::map::{Grid, Map, Settings, stock};
use anyhow::Result;
use fogwright_runtime::limits;
use image::{DynamicImage, ImageDecoder, ImageReader};
use std::path::Path;

/// Refuses a picture past the size limit before it takes memory for it.
pub fn decode(path: &Path) -> Result<DynamicImage> {
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    limits::check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

pub fn read(path: &Path, meaning: Option<Meaning>) -> Result<Map> {
    let picture = decode(path)?;
    let mut settings = Settings::new(picture.width(), picture.height(), 1.0);
    let rect = settings.rect();
    if meaning.unwrap_or_else(|| guess_meaning(&picture)) == Meaning::Obstacles {
        let is_wall = |[red, green, blue, alpha]: [u16; 4]| {
            2126 * u64::from(red) + 7152 * u64::from(green) + 722 * u64::from(blue) < 5000 * 65_535 && alpha >= 32_768
        };
        let walls: Vec<u8> =
            picture.into_rgba16().pixels().map(|pixel| if is_wall(pixel.0) { stock::WALL } else { 0 }).collect();
        return Ok(Map { obstacles: Grid::from_values(rect, &walls, 0), ..Map::new(settings) });
    }

    // Black is at height 0, and white at about an eighth of the map's width.
    let white_height = f64::from(picture.width().max(picture.height()).clamp(128, 2048).next_power_of_two()) / 8.0;
    let is_16_bit = picture.color().bytes_per_pixel() > picture.color().channel_count();
    let ground: Vec<u16> = if is_16_bit {
        settings.heights.height_step = white_height / 64_000.0;
        settings.bounds.min[1] = 0.0;
        picture.into_luma16().into_raw()
    } else {
        // 8 bits leave room to dig and to build.
        settings.heights.height_step = white_height / 32_000.0;
        settings.bounds.min[1] = -white_height / 2.0;
        picture.into_luma8().iter().map(|&sample| 16_000 + 128 * u16::from(sample)).collect()
    };
    settings.heights.level_height = settings.steps(4.0);
    settings.base_ground = ground.iter().copied().min().unwrap_or(0);
    Ok(Map { ground: Grid::from_values(rect, &ground, settings.base_ground), ..Map::new(settings) })
}

/// A picture of exactly two colours is a mask.
fn guess_meaning(picture: &DynamicImage) -> Meaning {
    let mut colours: Vec<&[u8]> = Vec::new();
    for pixel in picture.as_bytes().chunks(picture.color().bytes_per_pixel().into()) {
        if !colours.contains(&pixel) {
            colours.push(pixel);
        }
        if colours.len() > 2 {
            break;
        }
    }
    if colours.len() == 2 { Meaning::Obstacles } else { Meaning::Ground }
}
