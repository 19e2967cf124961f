//! A field as a picture file or as a table.

use super::field::{Field, Legend, percent};
use super::meter::Meter;
use crate::files;
use crate::map::{Settings, centre_of, round_to};
use anyhow::Result;
use fogwright_runtime::Cell;
use std::path::Path;

impl Field {
    /// The whole map: a table if the path ends in `.csv`, and otherwise a PNG.
    pub fn save(&self, settings: &Settings, path: &Path, meter: Meter) -> Result<()> {
        if files::ending_of(path) == "csv" {
            self.save_csv(settings, path, meter)
        } else {
            self.save_png(settings, path)
        }
    }

    /// 16-bit grey, north up. A pixel is the value, saturating; a share is in hundredths of a percent, rounded up.
    fn save_png(&self, settings: &Settings, path: &Path) -> Result<()> {
        let pixel = |x: u32, y: u32| {
            let value = u64::from(self.get(Cell::new(x as i32, y as i32)).unwrap_or(0));
            let value = if let Legend::Ramp { whole: Some(whole), .. } = self.legend {
                (10_000 * value).div_ceil(whole.into())
            } else {
                value
            };
            image::Luma([u16::try_from(value).unwrap_or(u16::MAX)])
        };
        files::replace_with_png(path, image::ImageBuffer::from_fn(settings.bounds.columns, settings.bounds.rows, pixel))
    }

    /// A row for each cell, from the north-west, with its centre in world units.
    fn save_csv(&self, settings: &Settings, path: &Path, meter: Meter) -> Result<()> {
        files::replace(path, |writer| {
            let (mut table, map) = (csv::Writer::from_writer(writer), settings.bounds.rect());
            let heading = match self.legend {
                Legend::Ramp { whole: None, .. } => "Cells",
                Legend::Ramp { .. } => "Percent",
                Legend::Classes(_) => "Class",
            };
            table.write_record(["X", "Y", heading])?;
            for cell in map.cells() {
                meter.report_row(map, cell)?;
                let (world, value) =
                    (settings.world_from_grid(centre_of(cell + settings.corner)), self.get(cell).unwrap_or(0));
                match self.legend {
                    Legend::Ramp { whole: None, .. } => table.serialize((world.x, world.y, value)),
                    Legend::Ramp { whole: Some(whole), .. } => {
                        table.serialize((world.x, world.y, round_to(percent(value.into(), whole.into()), 1e4)))
                    }
                    Legend::Classes(_) => table.serialize((world.x, world.y, self.legend.describe(value))),
                }?;
            }
            Ok(table.flush()?)
        })
    }
}
