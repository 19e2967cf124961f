use super::regular;
use crate::progress::Progress;
use anyhow::Result;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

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
