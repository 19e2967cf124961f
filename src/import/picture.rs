//! Picture files, which are heightmaps or masks: one cell for each pixel, with the top row north.

use super::draft::{Draft, Format};
use super::heightmap::Heightmap;
use super::reading::Watched;
use super::{Kind, Meaning, Options, mask};
use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::limits;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

/// Refuses a picture past the size limit before it takes memory for it.
pub fn decode(path: &Path) -> Result<DynamicImage> {
    decode_file(path, &Progress::default())
}

pub fn decode_bytes(bytes: &[u8]) -> Result<DynamicImage> {
    decode_from(ImageReader::new(Cursor::new(bytes)))
}

fn decode_file(path: &Path, progress: &Progress) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(Watched::open(path, progress)?);
    // A TGA file has no signature.
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    decode_from(reader)
}

fn decode_from(reader: ImageReader<impl BufRead + Seek>) -> Result<DynamicImage> {
    let mut reader = reader.with_guessed_format()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;
    limits::check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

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
        None => Pixels::Colours(decode_file(path, progress)?),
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

/// Turns row-major values as the options say.
pub(super) fn flip<T>(values: &mut [T], columns: usize, options: &Options) {
    if options.flip_y {
        values.reverse();
    }
    if options.flip_x != options.flip_y {
        values.chunks_mut(columns).for_each(<[T]>::reverse);
    }
}

/// The first band. `None` for an ordinary picture.
fn read_tiff(path: &Path, progress: &Progress) -> Result<Option<Heightmap>> {
    let mut tiff = Decoder::new(Watched::open(path, progress)?)?;
    let (columns, rows) = tiff.dimensions()?;
    limits::check_size(columns.into(), rows.into())?;
    let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let mut first_of = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).map(|values| values?.first().copied());
    let (bits, is_unsigned) =
        (first_of(Tag::BitsPerSample)?.unwrap_or(1), first_of(Tag::SampleFormat)?.unwrap_or(1) == 1);
    let has_bands = first_of(Tag::PhotometricInterpretation)? == Some(1) && first_of(Tag::SamplesPerPixel)? > Some(1);
    let white = (is_unsigned && bits <= 16 && no_data.is_none()).then(|| f32::from(bits).exp2() - 1.0);
    if bits < 8 || (white.is_some() && !has_bands) {
        return Ok(None);
    }
    let cells = columns as usize * rows as usize;
    let mut room = Limits::default();
    room.decoding_buffer_size = room.decoding_buffer_size.max(16 * cells);
    room.intermediate_buffer_size = room.decoding_buffer_size;
    macro_rules! first_band {
        ($($variant:ident),+) => {
            match tiff.with_limits(room).read_image()? {
                DecodingResult::F16(values) => band(&values, cells, no_data, |value| value.to_f32()),
                DecodingResult::F32(values) => band(&values, cells, no_data, |value| value),
                $(DecodingResult::$variant(values) => band(&values, cells, no_data, |value| value as f32),)+
            }
        };
    }
    let samples = first_band!(U8, U16, U32, U64, I8, I16, I32, I64, F64);
    ensure!(samples.len() == cells, "it has {} samples for {columns} x {rows} pixels", samples.len());
    Ok(Some(Heightmap { columns, samples, white }))
}

fn band<T: Copy>(values: &[T], cells: usize, no_data: Option<f64>, number: impl Fn(T) -> f32) -> Vec<f32> {
    let no_data = no_data.map(|value| value as f32);
    let samples = values.iter().step_by((values.len() / cells).max(1)).map(|&value| number(value));
    samples.map(|sample| if Some(sample) == no_data { f32::NAN } else { sample }).collect()
}

/// The channel that holds heights, whatever the program that wrote it calls it.
fn read_exr(path: &Path, progress: &Progress) -> Result<Heightmap> {
    use exr::prelude::{MetaData, ReadChannels, ReadLayers};
    for header in MetaData::read_from_buffered(Watched::open(path, progress)?, false)?.headers {
        limits::check_size(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
        limits::check_count("channels", header.channels.list.len(), 16)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let layer = reader.all_attributes().from_buffered(Watched::open(path, progress)?)?.layer_data;
    let channels = &layer.channel_data.list;
    let rank = |name: String| {
        let own = name.rsplit('.').next().unwrap_or("").to_lowercase();
        ["a", "", "z", "r", "y", "height"].iter().position(|known| *known == own).unwrap_or(1)
    };
    let channel = channels.iter().max_by_key(|channel| rank(channel.name.to_string())).context("it has no channel")?;
    Ok(Heightmap { columns: layer.size.0 as u32, samples: channel.sample_data.values_as_f32().collect(), white: None })
}
