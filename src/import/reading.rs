//! What the formats share in reading their files.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use std::path::{Path, PathBuf};

pub use fogwright_runtime::export::header::parse as json;

/// Takes line breaks, missing padding and the start of a `data:` address.
pub fn base64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let data = if text.starts_with("data:") { text.split_once(',').map_or("", |(_, data)| data) } else { text };
    let letters: Vec<u8> = data.bytes().filter(|letter| !letter.is_ascii_whitespace()).collect();
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(letters).context("it is not valid base64")
}

/// The file that another one, in `folder`, refers to.
pub fn beside(folder: &Path, reference: &str) -> PathBuf {
    folder.join(reference.replace('\\', "/"))
}
