//! TIFF and EXR files whose samples are measurements, and not shades.

use super::heightmap::Heightmap;
use crate::files::Watched;
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::limits;
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

/// The first band. `None` for an ordinary picture.
pub fn read_tiff(path: &Path, progress: &Progress) -> Result<Option<Heightmap>> {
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
pub fn read_exr(path: &Path, progress: &Progress) -> Result<Heightmap> {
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
