//! The `format` and `version` keys that start each of Fogwright's JSON files.

use crate::{Error, require};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

#[derive(Default)]
struct Header {
    format: Option<String>,
    version: Option<Value>,
}

impl Header {
    /// Reads no further than the two keys, which in Fogwright's own files are the first.
    fn of(text: &str) -> Result<Self, Error> {
        let mut header = Self::default();
        match serde_json::Deserializer::from_str(unmarked(text)).deserialize_map(&mut header) {
            // To stop before the object's end is an error to the reader.
            Err(cause) if !header.is_complete() => Err(explain(cause, text)),
            _ => Ok(header),
        }
    }

    fn is_complete(&self) -> bool {
        self.format.is_some() && self.version.is_some()
    }
}

impl<'de> Visitor<'de> for &mut Header {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object with a format and a version")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<(), A::Error> {
        while !self.is_complete()
            && let Some(key) = keys.next_key::<String>()?
        {
            match key.as_str() {
                "format" => self.format = Some(keys.next_value()?),
                "version" => self.version = Some(keys.next_value()?),
                _ => _ = keys.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

/// The `format` key of a JSON file; empty if it has none.
pub fn format_of(text: &str) -> Result<String, Error> {
    Ok(Header::of(text)?.format.unwrap_or_default())
}

/// Reads a file of this format, in a version no newer than `newest`.
pub fn read<T: DeserializeOwned>(text: &str, format: &str, newest: u32) -> Result<T, Error> {
    let header = Header::of(text)?;
    let found = header.format.unwrap_or_default();
    require!(found == format, "its format is {found:?}, not {format:?}");
    let version = header.version.and_then(|version| version.as_u64()).unwrap_or(0);
    require!(version >= 1, "its version is missing, or is not a whole number from 1 up");
    require!(
        version <= newest.into(),
        "it is version {version}, from a newer Fogwright; this one reads up to version {newest}"
    );
    parse(text)
}

/// Any JSON, with an error that says how it is damaged.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(unmarked(text)).map_err(|cause| explain(cause, text))
}

fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn explain(cause: serde_json::Error, text: &str) -> Error {
    Error(match text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Some(index) => format!("it has git conflict markers, from line {}; finish the merge first", index + 1),
        None if cause.is_eof() => format!("it is cut off: {cause}"),
        None if cause.is_syntax() => format!("it is not valid JSON: {cause}"),
        None => cause.to_string(),
    })
}
