//! The headerless heightmaps of Unity, Unreal and terrain generators.

use super::draft::{Draft, Format};
use super::heightmap::Heightmap;
use super::{ByteOrder, Kind, Meaning, Options, SampleType, mask};
use crate::files;
use crate::map::Map;
use crate::progress::Progress;
use anyhow::{Result, ensure};
use fogwright_runtime::limits;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

struct Raw {
    path: PathBuf,
    length: usize,
    /// Read once the options have shown that the file is within the limit.
    bytes: OnceLock<Vec<u8>>,
    /// What the file's ending says.
    sample_type: SampleType,
}

pub(super) fn read(path: &Path, _: &Progress) -> Result<Box<dyn Format>> {
    let length = usize::try_from(path.metadata()?.len())?;
    let sample_type = match files::ending_of(path).as_str() {
        "r8" => SampleType::U8,
        "r32" => SampleType::F32,
        _ => SampleType::U16,
    };
    Ok(Box::new(Raw { path: path.to_owned(), length, bytes: OnceLock::new(), sample_type }))
}

impl Raw {
    fn bytes(&self) -> Result<&[u8]> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(bytes);
        }
        let bytes = files::read_bytes(&self.path)?;
        ensure!(bytes.len() == self.length, "it has changed since it was opened");
        Ok(self.bytes.get_or_init(|| bytes))
    }
}

impl SampleType {
    fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
        }
    }
}

impl Format for Raw {
    fn kind(&self, options: &Options) -> Kind {
        if options.meaning == Some(Meaning::Obstacles) { Kind::Mask } else { Kind::RawHeightmap }
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let options = draft.options;
        let (sample_type, order) =
            (options.raw_type.unwrap_or(self.sample_type), options.byte_order.unwrap_or(ByteOrder::Little));
        (draft.report.used.raw_type, draft.report.used.byte_order) = (Some(sample_type), Some(order));
        let (length, size) = (self.length, sample_type.bytes());
        ensure!(length > 0, "it is empty");
        let side = (length / size).isqrt().max(1);
        let columns = options.raw_width.map_or(side, |width| width.max(1) as usize);
        draft.report.used.raw_width = Some(columns as u32);
        ensure!(
            options.raw_width.is_some() || side * side * size == length,
            "its {length} bytes are not a square of {}-bit samples; give its width (--raw-width) or its type (--raw-type)",
            8 * size
        );
        ensure!(
            length.is_multiple_of(columns * size),
            "its {length} bytes are not whole rows of {columns} {}-bit samples",
            8 * size
        );
        limits::check_size(columns as u64, (length / size / columns) as u64)?;

        let other = if order == ByteOrder::Little { ByteOrder::Big } else { ByteOrder::Little };
        let bytes = self.bytes()?;
        let middle = &bytes[length / size / 2 * size..];
        let roughness = |order| {
            let some = samples(&middle[..middle.len().min(1 << 16)], sample_type, order);
            some.windows(2).map(|pair| f64::from(pair[0] - pair[1]).abs()).sum::<f64>()
        };
        if size == 2 && roughness(order) > 8.0 * roughness(other) && options.byte_order.is_none() {
            draft.warn("it is much smoother in the other byte order; try big-endian (--byte-order big)");
        }
        let white = match sample_type {
            SampleType::U8 => Some(255.0),
            SampleType::U16 => Some(65_535.0),
            SampleType::I16 | SampleType::F32 => None,
        };
        let heightmap = Heightmap { columns: columns as u32, samples: samples(bytes, sample_type, order), white };
        if self.kind(options) == Kind::Mask {
            mask::convert(&heightmap.to_picture()?, draft)
        } else {
            heightmap.convert(draft)
        }
    }
}

fn samples(bytes: &[u8], sample_type: SampleType, order: ByteOrder) -> Vec<f32> {
    fn read<const N: usize>(bytes: &[u8], order: ByteOrder, number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
        let sample = |&(mut bytes): &[u8; N]| {
            if order == ByteOrder::Big {
                bytes.reverse();
            }
            number(bytes)
        };
        bytes.as_chunks().0.iter().map(sample).collect()
    }
    match sample_type {
        SampleType::U8 => read(bytes, order, |[byte]| byte.into()),
        SampleType::U16 => read(bytes, order, |bytes| u16::from_le_bytes(bytes).into()),
        SampleType::I16 => read(bytes, order, |bytes| i16::from_le_bytes(bytes).into()),
        SampleType::F32 => read(bytes, order, f32::from_le_bytes),
    }
}
