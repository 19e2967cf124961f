//! A number for each cell, with what it means in words and in colours.

use crate::map::round_to;
use crate::words::counted;
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Cell, CellRect};

/// The value of a cell that is solid, or not yet computed.
pub const NOTHING: u32 = u32::MAX;

/// From low to high. Lightness rises evenly, so the order shows without colour vision too.
const RAMP: [Rgb; 5] =
    [Rgb::hex(0x3b1a78), Rgb::hex(0x8c2981), Rgb::hex(0xde4968), Rgb::hex(0xfe9f6d), Rgb::hex(0xfcfdbf)];
pub const ORANGE: Rgb = Rgb::hex(0xff8c2e);
pub const BLUE: Rgb = Rgb::hex(0x3fb6ff);
pub const PALE: Rgb = Rgb::hex(0xf2efe4);
/// Shades must be read against the legend, while a few flat colours can let more of the map through.
const RAMP_OPACITY: u8 = 205;
const CLASS_OPACITY: u8 = 140;
/// A larger field is painted in blocks of cells.
const MOST_TEXELS_A_SIDE: usize = 2048;

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// What the values say, in a few words.
    pub title: String,
    pub rect: CellRect,
    /// Row-major.
    pub values: Vec<u32>,
    pub legend: Legend,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Legend {
    Ramp {
        /// The value with the last colour; 0 if there is nothing to paint.
        top: u32,
        /// The value that is 100%; `None` for counts of cells.
        whole: Option<u32>,
        /// Without one, 0 is not painted.
        zero: Option<Class>,
    },
    /// The value 1 is the first class, and 0 is none.
    Classes(Vec<Class>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Class {
    /// It never starts with a user's text, which a spreadsheet could take for a formula.
    pub name: String,
    pub color: Rgb,
}

/// A field in colours: one texel for each block of `side` x `side` cells.
pub struct Painting {
    pub blocks: CellRect,
    pub side: i32,
    pub texels: Vec<[u8; 4]>,
}

impl Class {
    pub fn new(name: impl Into<String>, color: Rgb) -> Self {
        Self { name: name.into(), color }
    }
}

/// `share` is from 0 to 1.
pub fn ramp_color(share: f32) -> Rgb {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let index = (place as usize).min(RAMP.len() - 2);
    let (low, high, part) = (RAMP[index].0.map(f32::from), RAMP[index + 1].0.map(f32::from), place - index as f32);
    Rgb(std::array::from_fn(|channel| (low[channel] + (high[channel] - low[channel]) * part).round() as u8))
}

impl Legend {
    /// For people.
    pub fn describe(&self, value: u32) -> Option<String> {
        match self {
            _ if value == NOTHING => None,
            Self::Ramp { zero: Some(class), .. } if value == 0 => Some(class.name.clone()),
            Self::Ramp { whole: Some(whole), .. } => {
                Some(format!("{}%", round_to(percent(value.into(), (*whole).into()), 10.0)))
            }
            Self::Ramp { .. } => Some(counted(value, "cell")),
            Self::Classes(classes) => Some(classes.get(value.checked_sub(1)? as usize)?.name.clone()),
        }
    }

    fn color(&self, value: u32) -> Option<Rgb> {
        match self {
            Self::Ramp { zero, .. } if value == 0 => zero.as_ref().map(|class| class.color),
            Self::Ramp { top, .. } => Some(ramp_color(value as f32 / *top as f32)),
            Self::Classes(classes) => Some(classes.get(value.checked_sub(1)? as usize)?.color),
        }
    }
}

impl Field {
    /// Counts of cells, with the ramp spread up to the highest.
    pub fn of_counts(title: impl Into<String>, rect: CellRect, values: Vec<u32>) -> Self {
        let top = values.iter().filter(|&&value| value != NOTHING).fold(0, |top, &value| value.max(top));
        Self { title: title.into(), rect, values, legend: Legend::Ramp { top, whole: None, zero: None } }
    }

    pub fn of_classes(
        title: impl Into<String>,
        rect: CellRect,
        classes: Vec<Class>,
        class_of: impl Fn(Cell) -> u32,
    ) -> Self {
        Self {
            title: title.into(),
            rect,
            values: rect.cells().map(class_of).collect(),
            legend: Legend::Classes(classes),
        }
    }

    pub fn get(&self, cell: Cell) -> Option<u32> {
        self.rect.contains(cell).then(|| self.values[self.rect.index_of(cell)]).filter(|&value| value != NOTHING)
    }

    pub fn known(&self) -> impl Iterator<Item = u32> + '_ {
        self.values.iter().copied().filter(|&value| value != NOTHING)
    }

    pub fn count(&self, test: impl Fn(u32) -> bool) -> u64 {
        self.known().filter(|&value| test(value)).count() as u64
    }

    pub fn mean(&self) -> f64 {
        self.known().map(u64::from).sum::<u64>() as f64 / self.known().count().max(1) as f64
    }

    /// A block takes its highest value, so that a thin line of sight still shows.
    pub fn paint(&self) -> Painting {
        let side = self.rect.columns().max(self.rect.rows()).div_ceil(MOST_TEXELS_A_SIDE).max(1) as i32;
        let opacity = if matches!(self.legend, Legend::Ramp { .. }) { RAMP_OPACITY } else { CLASS_OPACITY };
        let texel = |block| {
            let value = CellRect::of_block(block, side).cells().filter_map(|cell| self.get(cell)).max();
            let color = value.and_then(|value| self.legend.color(value));
            color.map_or([0; 4], |Rgb([red, green, blue])| [red, green, blue, opacity])
        };
        let blocks = self.rect.in_blocks(side);
        Painting { blocks, side, texels: blocks.cells().map(texel).collect() }
    }
}

pub fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
