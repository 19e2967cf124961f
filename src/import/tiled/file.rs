//! What Tiled's files hold, under the names of its JSON format.

use crate::import::parts::{Becomes, material_hint};
use crate::import::reading;
use anyhow::{Context, Result, bail, ensure};
use glam::DVec2;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use std::io::Read;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct MapFile {
    pub orientation: String,
    pub renderorder: String,
    pub width: u64,
    pub height: u64,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub infinite: bool,
    pub hexsidelength: f64,
    pub staggeraxis: String,
    pub staggerindex: String,
    pub backgroundcolor: Option<String>,
    pub tilesets: Vec<Value>,
    pub layers: Vec<LayerFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LayerFile {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    pub properties: Value,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    pub tintcolor: Option<String>,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: f64,
    pub height: f64,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<ChunkFile>,
    pub objects: Vec<Value>,
    pub draworder: String,
    pub layers: Vec<LayerFile>,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,
}

#[derive(Deserialize)]
pub struct ChunkFile {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TilesetFile {
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub columns: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub grid: Value,
    pub properties: Value,
    /// A list; before Tiled 1.2, a dictionary by id, with the properties in `tileproperties`.
    pub tiles: Value,
    pub tileproperties: serde_json::Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileFile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Value,
    pub objectgroup: Option<LayerFile>,
    pub image: Option<String>,
    pub x: u32,
    pub y: u32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub imagewidth: Option<u32>,
    pub imageheight: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ObjectFile {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Value,
    pub visible: Option<bool>,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    pub gid: u32,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Value,
    pub polygon: Vec<Point>,
    pub polyline: Vec<Point>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    x: f64,
    y: f64,
}

impl From<Point> for DVec2 {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

/// A layer's tiles.
pub enum Data {
    Ids(Vec<u32>),
    Encoded(String),
}

/// Written out, since a derived one would hold each id in 32 bytes on the way.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;
            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a list of tile ids, or encoded text")
            }
            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Encoded(text.to_owned()))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Deserialize::deserialize(serde::de::value::SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl Data {
    /// Inflates no more than the `count` ids that it should hold.
    pub fn ids(self, encoding: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
        let ids = match (self, encoding) {
            (Self::Ids(ids), _) => ids,
            (Self::Encoded(text), "csv") => {
                let ids = text.split([',', '\n', '\r']).map(str::trim).filter(|id| !id.is_empty());
                ids.map(|id| id.parse().with_context(|| format!("{id:?} is not a tile id"))).collect::<Result<_>>()?
            }
            (Self::Encoded(text), "base64") => {
                let (packed, mut bytes) = (reading::base64(&text)?, Vec::new());
                let reader: Box<dyn Read> = match compression {
                    "" => Box::new(&packed[..]),
                    "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                    "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                    "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
                    other => bail!("its compression {other:?} is none of zlib, gzip and zstd"),
                };
                reader.take(4 * count as u64 + 4).read_to_end(&mut bytes).context("its tiles are damaged")?;
                bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
            }
            (_, other) => bail!("its encoding {other:?} is neither csv nor base64"),
        };
        ensure!(ids.len() <= count, "it has more tiles than the {count} that its size says");
        ensure!(ids.len() == count, "it has {} tiles, and its size says {count}", ids.len());
        Ok(ids)
    }
}

/// Names and values; before Tiled 1.2 they were a dictionary.
pub fn properties_of(properties: &Value) -> Vec<(&str, &Value)> {
    match properties {
        Value::Array(list) => list.iter().filter_map(|item| Some((item["name"].as_str()?, &item["value"]))).collect(),
        Value::Object(dictionary) => dictionary.iter().map(|(name, value)| (name.as_str(), value)).collect(),
        _ => Vec::new(),
    }
}

/// What a layer's, tile's or object's properties say that it is, or else its names. `None` if they say nothing.
pub fn mark_of(names: &[&str], properties: &Value) -> Option<Becomes> {
    let said = properties_of(properties).into_iter().filter_map(|(name, value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
        let is_on = !["false", "0", "0.0", "no", "none", "null"].contains(&text.trim());
        match name.to_lowercase().trim_start_matches("is").trim_start_matches('_') {
            "type" | "kind" | "material" | "terrain" => material_hint(&text).map(Becomes::material),
            "walkable" | "passable" => (!is_on).then(Becomes::wall),
            _ if is_on => material_hint(name).map(Becomes::material),
            _ => material_hint(name).filter(|&material| material == "Wall").map(|_| Becomes::Nothing),
        }
    });
    // Water that collides is water, and any yes outweighs a no.
    let said = said.max_by_key(|becomes| (*becomes != Becomes::Nothing, *becomes != Becomes::wall()));
    let named = names.iter().find_map(|name| material_hint(name)).map(Becomes::material);
    if said == Some(Becomes::wall()) { named.or(said) } else { said.or(named) }
}

/// `#AARRGGBB` or `#RRGGBB`, as red, green, blue and alpha.
pub fn color_of(text: &Option<String>) -> Option<[u8; 4]> {
    let digits = text.as_deref()?.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { 255 }])
}
