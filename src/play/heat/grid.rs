//! Heat as numbers to look at or to save.

use crate::files;
use crate::map::{HeatSettings, Settings, corner_of};
use anyhow::Result;
use glam::DVec2;
use std::path::Path;

#[derive(Debug, Clone, PartialEq)]
pub struct HeatGrid {
    /// Cells along the side of a sample.
    pub stride: u32,
    pub size: [usize; 2],
    /// At the samples' centres, row by row from the north-west.
    pub values: Vec<f32>,
}

impl HeatGrid {
    /// At a point in local cells, running straight between the samples.
    pub fn at(&self, point: DVec2) -> f32 {
        let [columns, rows] = self.size;
        let last = DVec2::new(columns as f64, rows as f64) - 1.0;
        let point = (point / f64::from(self.stride) - 0.5).clamp(DVec2::ZERO, last);
        let (x, y, part) = (point.x as usize, point.y as usize, point.fract().as_vec2());
        let row = |y: usize| {
            let [west, east] = [x, (x + 1).min(columns - 1)].map(|x| self.values[y.min(rows - 1) * columns + x]);
            west + (east - west) * part.x
        };
        row(y) + (row(y + 1) - row(y)) * part.y
    }

    pub fn highest(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }

    /// The heat that gets the last colour.
    pub fn hottest(&self, settings: &HeatSettings) -> f32 {
        let hottest = if settings.hottest > 0.0 { settings.hottest as f32 } else { self.highest() };
        if hottest > 1e-9 { hottest } else { 1.0 }
    }

    /// A picture if the path ends in `.png`, and otherwise CSV.
    pub fn save(&self, path: &Path, settings: &Settings, heat: &HeatSettings) -> Result<()> {
        if files::ending_of(path) == "png" { self.save_picture(path, heat) } else { self.save_table(path, settings) }
    }

    /// `X,Y,Heat` for each sample, where Y is the world's z.
    fn save_table(&self, path: &Path, settings: &Settings) -> Result<()> {
        let world = |index: usize| {
            settings.world_from_grid(corner_of(settings.corner) + (index as f64 + 0.5) * f64::from(self.stride))
        };
        let xs: Vec<String> = (0..self.size[0]).map(|column| world(column).x.to_string()).collect();
        files::replace(path, |writer| {
            writeln!(writer, "X,Y,Heat")?;
            for (row, values) in self.values.chunks(self.size[0]).enumerate() {
                let y = world(row).y.to_string();
                for (x, &heat) in xs.iter().zip(values) {
                    writeln!(writer, "{x},{y},{}", if heat < 1e-9 { 0.0 } else { heat })?;
                }
            }
            Ok(())
        })
    }

    /// A pixel for each sample, north up.
    fn save_picture(&self, path: &Path, settings: &HeatSettings) -> Result<()> {
        const SHADES: f32 = 1023.0;
        let shades: Vec<_> = (0..=SHADES as u16).map(|shade| settings.color(f32::from(shade) / SHADES).0).collect();
        let ([columns, rows], hottest) = (self.size, self.hottest(settings));
        let pixel = |x: u32, y: u32| {
            let share = self.values[y as usize * columns + x as usize] / hottest;
            image::Rgb(shades[(share.min(1.0) * SHADES).round() as usize])
        };
        files::replace_with_png(path, image::RgbImage::from_fn(columns as u32, rows as u32, pixel))
    }
}
