//! Grids as JSON strings: gzipped, then base64.

use crate::{Error, require};
use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{Compression, read::GzDecoder, read::GzEncoder};
use std::io::Read;

pub fn pack(bytes: &[u8]) -> String {
    pack_at(bytes, 4)
}

/// `level` is gzip's, from 1 to 9.
pub(crate) fn pack_at(bytes: &[u8], level: u32) -> String {
    let mut gzipped = Vec::new();
    GzEncoder::new(bytes, Compression::new(level)).read_to_end(&mut gzipped).expect("reading from memory cannot fail");
    STANDARD.encode(gzipped)
}

/// Inflates to exactly `length` bytes, and never further. `name` is for messages.
pub fn unpack(name: &str, text: &str, length: usize) -> Result<Vec<u8>, Error> {
    let gzipped = STANDARD.decode(text).map_err(|cause| Error(format!("{name} is not valid base64: {cause}")))?;
    let mut bytes = Vec::new();
    GzDecoder::new(gzipped.as_slice())
        .take(length as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error(format!("{name} is not valid gzip: {cause}")))?;
    require!(
        bytes.len() <= length,
        "{name} has the wrong length: it inflates past the {length} bytes that its size needs"
    );
    require!(
        bytes.len() == length,
        "{name} has the wrong length: {} bytes, where its size needs {length}",
        bytes.len()
    );
    Ok(bytes)
}
