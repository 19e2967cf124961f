//! The `format` and `version` keys that start each of Fogwright's JSON files.

use crate::{Error, require};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    format: String,
    version: Option<serde_json::Value>,
}

/// The `format` key of a JSON file; empty if it has none.
pub fn format_of(text: &str) -> Result<String, Error> {
    Ok(parse::<Header>(text)?.format)
}

/// Reads a file of this format, in a version no newer than `newest`.
pub fn read<T: DeserializeOwned>(text: &str, format: &str, newest: u32) -> Result<T, Error> {
    let header: Header = parse(text)?;
    require!(header.format == format, "its format is {:?}, not {format:?}", header.format);
    let version = header.version.and_then(|version| version.as_u64()).unwrap_or(0);
    require!(version >= 1, "its version is missing, or is not a whole number from 1 up");
    require!(
        version <= newest.into(),
        "it is version {version}, from a newer Fogwright; this one reads up to version {newest}"
    );
    parse(text)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        Error(match text.lines().position(|line| line.starts_with("<<<<<<<")) {
            Some(index) => format!("it has git conflict markers, from line {}; finish the merge first", index + 1),
            None if cause.is_eof() => format!("it is cut off: {cause}"),
            None if cause.is_syntax() => format!("it is not valid JSON: {cause}"),
            None => cause.to_string(),
        })
    })
}
