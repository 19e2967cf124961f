//! A picture as obstacles: by brightness, or with a material for each colour.

use super::draft::Draft;
use super::parts::{Becomes, Part};
use super::pixels::{flip, luma, map_pixels};
use crate::map::{Map, stock};
use anyhow::Result;
use fogwright_runtime::CellRect;
use fogwright_runtime::look::Rgb;
use image::DynamicImage;
use std::collections::HashMap;

const MOST_COLOURS: usize = 24;
/// Colours are counted in a cube with this many bits for each channel.
const CUBE_BITS: u16 = 6;

pub fn convert(picture: &DynamicImage, draft: &mut Draft) -> Result<Map> {
    let options = draft.options;
    let mut map = Map::new(draft.settings(CellRect::of_size(picture.width(), picture.height()), 1.0)?);
    let threshold = options.threshold.unwrap_or(0.5);
    draft.report.used.threshold = Some(threshold);
    let is_wall = |pixel| is_opaque(pixel) && (luma(pixel) < threshold * 65_535.0) != options.invert;
    let mut ids = if options.colors || !options.materials.is_empty() {
        by_colour(picture, is_wall, &mut map, draft)?
    } else {
        map_pixels(picture, |pixel| if is_wall(pixel) { stock::WALL } else { 0 })
    };
    flip(&mut ids, picture.width() as usize, options);
    map.set_obstacles(&ids);
    Ok(map)
}

fn is_opaque(pixel: [u16; 4]) -> bool {
    pixel[3] >= 32_768
}

fn by_colour(
    picture: &DynamicImage,
    is_wall: impl Fn([u16; 4]) -> bool,
    map: &mut Map,
    draft: &mut Draft,
) -> Result<Vec<u8>> {
    // Each place in the cube has a count, and the first colour that fell in it. The last is for clear pixels.
    let clear = 1 << (3 * CUBE_BITS);
    let mut cube = vec![(0usize, Rgb::hex(0)); clear + 1];
    let places = map_pixels(picture, |pixel| {
        let place =
            pixel[..3].iter().fold(0, |place, &channel| place << CUBE_BITS | usize::from(channel >> (16 - CUBE_BITS)));
        let place = if is_opaque(pixel) { place } else { clear };
        if cube[place].0 == 0 {
            cube[place].1 = Rgb([0, 1, 2].map(|channel| (pixel[channel] >> 8) as u8));
        }
        cube[place].0 += 1;
        place as u32
    });
    draft.progress.report(0.6)?;
    let mut used: Vec<usize> = (0..clear).filter(|&place| cube[place].0 > 0).collect();
    used.sort_by_key(|&place| std::cmp::Reverse(cube[place].0));

    // Soft edges and JPEG noise make many rare colours, which go with the nearest common one.
    let mut palette: Vec<Rgb> =
        draft.options.materials.iter().filter_map(|(name, _)| name.clone().try_into().ok()).collect();
    for &(count, colour) in used.iter().map(|&place| &cube[place]) {
        let apart = if used.len() <= MOST_COLOURS {
            1
        } else if count * 50 > places.len() {
            24
        } else {
            96
        };
        if palette.len() < MOST_COLOURS && palette.iter().all(|&known| distance(known, colour) >= apart) {
            palette.push(colour);
        }
    }
    let nearest =
        |place: usize| (0..palette.len()).min_by_key(|&index| distance(palette[index], cube[place].1)).unwrap_or(0);
    let entries: HashMap<usize, usize> = used.iter().map(|&place| (place, nearest(place))).collect();
    let part = |&colour: &Rgb| {
        let [red, green, blue] = colour.0.map(|channel| u16::from(channel) * 257);
        let suggested = suggestion(colour, is_wall([red, green, blue, u16::MAX]));
        Part { color: Some(colour), ..Part::new(String::from(colour), 0, "pixel", suggested) }
    };
    let mut parts: Vec<Part> = palette.iter().map(part).collect();
    entries.iter().for_each(|(&place, &entry)| parts[entry].count += cube[place].0);
    let decided = draft.decide(parts);
    let ids = decided
        .iter()
        .zip(&palette)
        .map(|(becomes, &colour)| map.id_for(becomes, Some(colour)))
        .collect::<Result<Vec<_>>>()?;
    let mut id_at = vec![0; clear + 1];
    entries.iter().for_each(|(&place, &entry)| id_at[place] = ids[entry]);
    Ok(places.into_iter().map(|place| id_at[place as usize]).collect())
}

fn distance(one: Rgb, other: Rgb) -> u32 {
    one.0.iter().zip(other.0).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum::<u32>().isqrt()
}

/// As maps are usually coloured: blue is water, dark green is trees and light green is brush.
fn suggestion(Rgb(channels): Rgb, is_wall: bool) -> Becomes {
    let [red, green, blue] = channels.map(i32::from);
    if blue > red + 40 && blue > green {
        Becomes::material("Water")
    } else if green > red.max(blue) + 30 {
        Becomes::material(if green < 170 { "Trees" } else { "Brush" })
    } else if is_wall {
        Becomes::wall()
    } else {
        Becomes::Nothing
    }
}
