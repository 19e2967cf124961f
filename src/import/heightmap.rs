//! Samples as ground. Those of up to 16 bits keep their order, and no two merge.

use super::draft::Draft;
use super::pixels::{flip, luma, map_pixels};
use crate::map::{Grid, Map, round_to};
use anyhow::{Context, Result, ensure};
use fogwright_runtime::CellRect;
use image::{DynamicImage, ImageBuffer, Luma};
use rayon::prelude::*;

/// Half of the height steps, which leaves room to dig and to build. Only samples that need more take more.
const USUAL_STEPS: f64 = 32_640.0;
/// Finer steps would leave too few of them for a tower's height.
const FINEST_STEP: f64 = 0.001;

#[derive(Clone)]
pub struct Heightmap {
    pub columns: u32,
    /// Row-major; not finite where there is no data.
    pub samples: Vec<f32>,
    /// The sample that is white, with 0 as black, if the format has a fixed scale.
    pub white: Option<f32>,
}

impl Heightmap {
    pub fn of_picture(picture: &DynamicImage) -> Self {
        let is_16_bit = picture.color().bytes_per_pixel() > picture.color().channel_count();
        let unit = if is_16_bit { 1.0 } else { 257.0 };
        let samples = match picture {
            DynamicImage::ImageLuma8(grey) => grey.iter().map(|&sample| sample.into()).collect(),
            DynamicImage::ImageLuma16(grey) => grey.iter().map(|&sample| sample.into()).collect(),
            _ => map_pixels(picture, |pixel| (luma(pixel) / unit) as f32),
        };
        Self { columns: picture.width(), samples, white: Some((65_535.0 / unit) as f32) }
    }

    /// Black to white, with white for no data.
    pub fn to_picture(&self) -> Result<DynamicImage> {
        let [black, white] = self.scale(self.extremes()?);
        let grey =
            |&sample: &f32| ((f64::from(sample) - black) / (white - black) * 65_535.0).min(65_535.0).round() as u16;
        let pixels = self.samples.iter().map(grey).collect();
        Ok(ImageBuffer::<Luma<u16>, _>::from_raw(self.columns, self.rows(), pixels).context("it is cut off")?.into())
    }

    fn rows(&self) -> u32 {
        (self.samples.len() / self.columns as usize) as u32
    }

    fn extremes(&self) -> Result<[f32; 2]> {
        let known = self.samples.iter().filter(|sample| sample.is_finite());
        let [low, high] = known.fold([f32::MAX, f32::MIN], |[low, high], &sample| [low.min(sample), high.max(sample)]);
        ensure!(low <= high, "none of its samples has a value");
        Ok([low, high])
    }

    /// The samples that the two ends of the height range stand for.
    fn scale(&self, [low, high]: [f32; 2]) -> [f64; 2] {
        match self.white {
            Some(white) => [0.0, white.into()],
            None if low >= 0.0 && high <= 1.0 => [0.0, 1.0],
            None => [low.into(), if high > low { high.into() } else { f64::from(low) + 1.0 }],
        }
    }

    pub fn convert(mut self, draft: &mut Draft) -> Result<Map> {
        let (options, rect) = (draft.options, CellRect::of_size(self.columns, self.rows()));
        let mut settings = draft.settings(rect, 1.0)?;
        let extremes = self.extremes()?;
        let gaps = self.samples.iter_mut().filter(|sample| !sample.is_finite()).map(|gap| *gap = extremes[0]).count();
        if gaps > 0 {
            draft.warn(format!("{gaps} samples have no data, and take the lowest height"));
        }
        let [black, white] = self.scale(extremes);
        // Unless the user knows better, white is about an eighth as high as the map is wide.
        let side = f64::from(self.columns.max(self.rows()).clamp(129, 2049) - 1).log2().ceil().exp2();
        let guess = [0.0, round_to(side / 8.0 * settings.bounds.cell_size, 1e6)];
        let [low, high] = if options.true_heights { [black, white] } else { options.height_range.unwrap_or(guess) };
        ensure!(high > low, "the highest ground must be above the lowest");
        draft.report.used.height_range = Some([low, high]);

        let is_whole = self.white.is_some() || (white > 1.0 && self.samples.iter().all(|sample| sample.fract() == 0.0));
        let (span, wanted_steps) = (white - black, USUAL_STEPS.min((high - low) / FINEST_STEP));
        let steps_per_sample =
            if is_whole && span <= 65_535.0 { (wanted_steps / span).floor().max(1.0) } else { 65_535.0 / span };
        let steps = steps_per_sample * span;
        let first_step = ((65_535.0 - steps) / 2.0).floor().clamp(0.0, 16_000.0);
        settings.heights.height_step = (high - low) / steps;
        settings.bounds.min[1] = low - first_step * settings.heights.height_step;
        settings.heights.level_height = settings.steps(4.0).max(1);
        settings.validate()?;
        if 65_535.0 * settings.heights.height_step < 2.0 {
            draft.warn("its height range is under 2 units, and no eye can be higher above the ground than that range");
        }

        if options.smooth && is_whole {
            self.smooth(draft)?;
        }
        draft.progress.report(0.9)?;
        let step_of = |&sample: &f32| (first_step + (f64::from(sample) - black) * steps_per_sample + 0.5) as u16;
        let mut ground: Vec<u16> = self.samples.par_iter().map(step_of).collect();
        flip(&mut ground, rect.columns(), options);
        settings.base_ground = step_of(&extremes[0]);
        Ok(Map { ground: Grid::from_values(rect, &ground, settings.base_ground), ..Map::new(settings) })
    }

    /// Blurs from wide to narrow, each time holding every sample to what would round to its stored value.
    /// So terraces become slopes, and cliffs stay.
    fn smooth(&mut self, draft: &Draft) -> Result<()> {
        // 8-bit data that was saved as 16-bit has terraces of 257.
        let is_widened =
            self.white == Some(65_535.0) && self.samples.iter().all(|&sample| (sample as u32).is_multiple_of(257));
        let slack = if is_widened { 0.49 * 257.0 } else { 0.49 };
        let (stored, columns) = (self.samples.clone(), self.columns as usize);
        let mut across = vec![0.0; stored.len()];
        let radii = [8, 4, 2, 1, 1];
        for (pass, radius) in radii.into_iter().enumerate() {
            draft.progress.report(0.9 * pass as f32 / radii.len() as f32)?;
            let width = (2 * radius + 1) as f32;
            across.par_chunks_mut(columns).zip(self.samples.par_chunks(columns)).for_each(|(means, row)| {
                let padded = [&vec![row[0]; radius], row, &vec![row[columns - 1]; radius]].concat();
                mean_of(means, padded.windows(columns), width);
            });
            let last_row = stored.len() / columns - 1;
            self.samples.par_chunks_mut(columns).zip(stored.par_chunks(columns)).enumerate().for_each(
                |(y, (row, stored))| {
                    let near = (y..=y + 2 * radius).map(|near| near.saturating_sub(radius).min(last_row));
                    mean_of(row, near.map(|near| &across[near * columns..][..columns]), width);
                    row.iter_mut()
                        .zip(stored)
                        .for_each(|(sample, stored)| *sample = sample.max(stored - slack).min(stored + slack));
                },
            );
        }
        Ok(())
    }
}

fn mean_of<'a>(means: &mut [f32], rows: impl Iterator<Item = &'a [f32]>, count: f32) {
    means.fill(0.0);
    rows.for_each(|row| means.iter_mut().zip(row).for_each(|(sum, sample)| *sum += sample));
    means.iter_mut().for_each(|sum| *sum /= count);
}
