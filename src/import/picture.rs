//! Picture files, which are heightmaps or masks: one cell for each pixel, with the top row north.

use super::draft::{Draft, Format};
use super::heightmap::Heightmap;
use super::measures::{read_exr, read_tiff};
use super::{Kind, Meaning, Options, mask};
use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use anyhow::Result;
use image::DynamicImage;
use std::path::Path;

struct Picture {
    pixels: Pixels,
    has_two_colours: bool,
}

enum Pixels {
    Colours(DynamicImage),
    /// Signed, wide or floating-point samples, or ones with gaps.
    Measures(Heightmap),
}

pub(super) fn read(path: &Path, progress: &Progress) -> Result<Box<dyn Format>> {
    let measures = match files::ending_of(path).as_str() {
        "tif" | "tiff" => read_tiff(path, progress)?,
        "exr" => Some(read_exr(path, progress)?),
        _ => None,
    };
    let pixels = match measures {
        Some(heightmap) => Pixels::Measures(heightmap),
        None => Pixels::Colours(files::picture::decode_watched(path, progress)?),
    };
    let has_two_colours = match &pixels {
        Pixels::Colours(picture) => has_two(picture.as_bytes().chunks(picture.color().bytes_per_pixel().into())),
        Pixels::Measures(heightmap) => has_two(heightmap.samples.iter().filter(|sample| sample.is_finite())),
    };
    Ok(Box::new(Picture { pixels, has_two_colours }))
}

fn has_two<T: PartialEq>(values: impl Iterator<Item = T>) -> bool {
    let mut seen = Vec::new();
    for value in values {
        if !seen.contains(&value) {
            seen.push(value);
        }
        if seen.len() > 2 {
            break;
        }
    }
    seen.len() == 2
}

impl Format for Picture {
    fn kind(&self, options: &Options) -> Kind {
        let asks_for_mask =
            options.colors || options.invert || options.threshold.is_some() || !options.materials.is_empty();
        let asks_for_heights = options.height_range.is_some() || options.true_heights || options.smooth;
        match options.meaning {
            Some(Meaning::Obstacles) => Kind::Mask,
            None if asks_for_mask || (self.has_two_colours && !asks_for_heights) => Kind::Mask,
            _ => Kind::Heightmap,
        }
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        match (&self.pixels, self.kind(draft.options)) {
            (Pixels::Colours(picture), Kind::Mask) => mask::convert(picture, draft),
            (Pixels::Measures(heightmap), Kind::Mask) => mask::convert(&heightmap.to_picture()?, draft),
            (Pixels::Colours(picture), _) => Heightmap::of_picture(picture).convert(draft),
            (Pixels::Measures(heightmap), _) => heightmap.clone().convert(draft),
        }
    }
}
