//! The settings of an import. The command line, the dialog and the map's record of its source all hold this one value.

use super::Becomes;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogwright_runtime::Axes;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// What a picture's pixels stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Meaning {
    Ground,
    Obstacles,
}

/// How a level is laid on a map that exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fit {
    /// Over the whole map
    Stretch,
    /// At its own size, from the north-west corner
    Corner,
    /// At its own world coordinates
    World,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SampleType {
    U8,
    U16,
    I16,
    F32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ByteOrder {
    Little,
    Big,
}

const PICTURES: &str = "Heightmaps and masks";
const TILES: &str = "Tiled, LDtk and Universal VTT";
const MESHES: &str = "glTF";
const TABLES: &str = "Tables of revealers";

/// What is left unset follows from the file.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// What a picture stands for [default: ground, unless it has only two colours]
    #[arg(long = "as")]
    pub meaning: Option<Meaning>,
    /// The level's width in world units [default: 1 for each pixel, tile or square]
    #[arg(long, value_name = "WIDTH", value_parser = positive, conflicts_with = "cell_size")]
    pub size: Option<f64>,
    /// A cell's width in world units
    #[arg(long, value_name = "WIDTH", value_parser = positive)]
    pub cell_size: Option<f64>,
    /// The engine's axes [default: godot for glTF, else unity]
    #[arg(long, value_parser = axes_parser())]
    pub axes: Option<Axes>,
    /// What a layer, IntGrid value, colour or node becomes: a material's name, none, auto or ground
    #[arg(long = "material", value_name = "PART=MATERIAL", value_parser = pair::<Becomes>)]
    pub materials: Vec<(String, Becomes)>,
    /// How it is laid on the map of --into [default: pictures stretch, glTF and tables world, others corner]
    #[arg(long)]
    pub fit: Option<Fit>,

    /// The heights of black and white, or of the lowest and highest sample where the file has no fixed scale
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true, help_heading = PICTURES)]
    pub height_range: Option<[f64; 2]>,
    /// Take the samples as heights in world units
    #[arg(long, conflicts_with = "height_range", help_heading = PICTURES)]
    pub true_heights: bool,
    /// Smooth the terraces of an 8-bit heightmap
    #[arg(long, help_heading = PICTURES)]
    pub smooth: bool,
    /// The first row is the south, as in Unity's .raw files
    #[arg(long, help_heading = PICTURES)]
    pub flip_y: bool,
    /// The first column is the east
    #[arg(long, help_heading = PICTURES)]
    pub flip_x: bool,
    /// The samples in a row of a headerless file [default: it is square]
    #[arg(long, value_name = "SAMPLES", value_parser = clap::value_parser!(u32).range(1..), help_heading = PICTURES)]
    pub raw_width: Option<u32>,
    /// A headerless file's samples [default: u16; u8 for .r8, f32 for .r32]
    #[arg(long, value_name = "TYPE", help_heading = PICTURES)]
    pub raw_type: Option<SampleType>,
    /// A headerless file's byte order [default: little]
    #[arg(long, value_name = "ORDER", help_heading = PICTURES)]
    pub byte_order: Option<ByteOrder>,
    /// A mask's pixels are walls under this brightness, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "LUMA", value_parser = |text: &str| within(text, 1.0), help_heading = PICTURES)]
    pub threshold: Option<f64>,
    /// A mask's bright pixels are the walls
    #[arg(long, help_heading = PICTURES)]
    pub invert: bool,
    /// Give each of a mask's colours a material
    #[arg(long, alias = "colours", help_heading = PICTURES)]
    pub colors: bool,

    /// A layer that blocks; no other does [default: what names and properties suggest]
    #[arg(long, value_name = "LAYER", help_heading = TILES)]
    pub walls: Vec<String>,
    /// An LDtk level or world [default: the first world]
    #[arg(long, value_name = "NAME", help_heading = TILES)]
    pub level: Option<String>,
    /// Cells across a tile or square [default: 1; 8 for staggered, hexagonal and VTT maps]
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u32).range(1..=64), help_heading = TILES)]
    pub cells_per_tile: Option<u32>,
    /// Leave out the level's own art
    #[arg(long, help_heading = TILES)]
    pub no_picture: bool,

    /// Drop what is wholly above this world height [default: what has 2 units of air under it]
    #[arg(long, value_name = "HEIGHT", value_parser = finite, allow_hyphen_values = true, help_heading = MESHES)]
    pub cut_height: Option<f64>,
    /// Drop the nodes whose names hold this text, with their children
    #[arg(long, value_name = "TEXT", help_heading = MESHES)]
    pub skip: Vec<String>,
    /// The steepest ground [default: 50]
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| within(text, 89.0), help_heading = MESHES)]
    pub max_slope: Option<f64>,

    /// The column, by heading or number, for x, y, radius, name, team, type, facing, cone or eye
    #[arg(long = "column", value_name = "FIELD=COLUMN", value_parser = pair::<String>, help_heading = TABLES)]
    pub columns: Vec<(String, String)>,
    /// For rows that have no radius
    #[arg(long, value_parser = positive, help_heading = TABLES)]
    pub radius: Option<f64>,
}

impl Options {
    /// The keys that are set.
    pub fn to_json(&self) -> serde_json::Value {
        let [mut own, unset] = [self, &Self::default()].map(|options| serde_json::json!(options));
        if let Some(own) = own.as_object_mut() {
            own.retain(|key, value| unset[key] != *value);
        }
        own
    }

    /// For a level that is `columns` cells wide.
    pub(super) fn cell_size_or(&self, columns: usize, default: f64) -> f64 {
        self.size.map(|size| size / columns as f64).or(self.cell_size).unwrap_or(default)
    }
}

pub fn axes_parser() -> impl TypedValueParser<Value = Axes> {
    PossibleValuesParser::new(["unity", "godot"]).map(|name| if name == "unity" { Axes::Unity } else { Axes::Godot })
}

fn finite(text: &str) -> Result<f64, String> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| format!("{text:?} is not a number"))
}

fn positive(text: &str) -> Result<f64, String> {
    Some(finite(text)?).filter(|&value| value > 0.0).ok_or_else(|| "it must be above zero".to_owned())
}

fn within(text: &str, most: f64) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|value| (0.0..=most).contains(value))
        .ok_or_else(|| format!("it must be from 0 to {most}"))
}

fn range(text: &str) -> Result<[f64; 2], String> {
    let (low, high) = text.split_once(',').unwrap_or(("0", text));
    Some([finite(low)?, finite(high)?])
        .filter(|[low, high]| low < high)
        .ok_or_else(|| "HIGH must be above LOW".to_owned())
}

fn pair<T: FromStr>(text: &str) -> Result<(String, T), String> {
    let pair = text.rsplit_once('=').filter(|(key, value)| !key.is_empty() && !value.trim().is_empty());
    pair.and_then(|(key, value)| Some((key.to_owned(), value.trim().parse().ok()?)))
        .ok_or_else(|| "it must be two names with = between them".to_owned())
}
