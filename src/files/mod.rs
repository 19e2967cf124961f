//! Reading and replacing files, with errors that name them.

pub mod picture;
mod watched;

pub use watched::Watched;

use anyhow::{Context, Result, ensure};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

const HEAD_BYTES: u64 = 256;

pub fn read_text(path: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(path)?)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    Ok(std::fs::read(regular(path)?)?)
}

/// Enough of a regular file's start to hold its first few keys.
pub fn head_of(path: &Path) -> Option<String> {
    let mut head = Vec::new();
    std::fs::File::open(regular(path).ok()?).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).ok()?;
    Some(String::from_utf8_lossy(&head).into_owned())
}

/// Reading a device or a pipe that another file names would never end.
pub fn regular(path: &Path) -> Result<&Path> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    Ok(path)
}

/// Replaces the file in one step, so that a failure or a crash leaves the old one whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        // Through a link, the file that it points to is the one to replace.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = target.metadata().ok();
        if let Some(existing) = &existing {
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        let create = |path: &Path| std::fs::File::create_new(path);
        let temporary = tempfile::Builder::new().prefix(".fogwright-").make_in(folder_of(&target), create)?;
        let mut writer = BufWriter::new(temporary.as_file());
        write(&mut writer)?;
        writer.into_inner().map_err(|cause| cause.into_error())?.sync_all()?;
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        temporary.persist(&target).map_err(|cause| cause.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

pub fn replace_with_png(path: &Path, picture: impl Into<image::DynamicImage>) -> Result<()> {
    replace(path, |writer| Ok(picture.into().write_with_encoder(image::codecs::png::PngEncoder::new(writer))?))
}

/// The absolute path of the folder that holds a file.
pub fn folder_of(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.parent().unwrap_or(&absolute).to_owned()
}

/// The file's name up to its endings: `arena` for `arena.fog.json`.
pub fn title_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".fog").unwrap_or(&stem).to_owned()
}

/// The last ending, in lower case.
pub fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
