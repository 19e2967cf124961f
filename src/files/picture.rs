//! Picture files. One past the size limit is refused before memory is taken for it.

use super::Watched;
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::limits;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

pub fn decode(path: &Path) -> Result<DynamicImage> {
    decode_watched(path, &Progress::default())
}

pub fn decode_bytes(bytes: &[u8]) -> Result<DynamicImage> {
    decode_from(ImageReader::new(Cursor::new(bytes)))
}

pub fn decode_watched(path: &Path, progress: &Progress) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(Watched::open(path, progress)?);
    // A TGA file has no signature.
    if let Ok(format) = ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    decode_from(reader)
}

fn decode_from(reader: ImageReader<impl BufRead + Seek>) -> Result<DynamicImage> {
    let mut reader = reader.with_guessed_format()?;
    // The usual limit is less than the largest map takes in floats.
    let mut room = image::Limits::no_limits();
    room.max_alloc = Some(32 * u64::from(limits::MAX_SIDE_CELLS).pow(2));
    reader.limits(room);
    let mut decoder = reader.into_decoder()?;
    limits::check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}
