//! What the formats share in reading their files.

use crate::progress::Progress;
use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::Deserialize;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

pub fn json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| match cause.classify() {
        serde_json::error::Category::Eof => anyhow!("it is cut off: {cause}"),
        serde_json::error::Category::Syntax => anyhow!("it is not valid JSON: {cause}"),
        _ => cause.into(),
    })
}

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

/// Reading a device or a pipe that a level names would never end.
pub fn regular(path: &Path) -> Result<&Path> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    Ok(path)
}

/// A file that reports how much of it has been read, and fails once the work is cancelled.
pub struct Watched {
    file: File,
    left: u64,
    length: u64,
    progress: Progress,
}

impl Watched {
    pub fn open(path: &Path, progress: &Progress) -> Result<BufReader<Self>> {
        let file = File::open(regular(path)?)?;
        let length = file.metadata()?.len();
        Ok(BufReader::with_capacity(1 << 16, Self { file, left: length, length, progress: progress.clone() }))
    }
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.progress.report(1.0 - self.left as f32 / self.length.max(1) as f32).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|&count| self.left = self.left.saturating_sub(count as u64))
    }
}

impl Seek for Watched {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
