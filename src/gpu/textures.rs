//! Pictures on the GPU: the built-in noise, and the user's own files.

use super::Gpu;
use crate::files::picture;
use anyhow::{Context, Result, bail};
use fogwright_runtime::CellRect;
use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage, imageops};
use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use wgpu::TextureFormat;

const NOISE_SIDE: u32 = 256;

/// Two independent clouds in red and green, which repeat. The engine packages ship a copy.
pub fn noise_picture() -> RgbaImage {
    let (first, second) = (cloud(1, 4, 0.55), cloud(2, 4, 0.62));
    RgbaImage::from_fn(NOISE_SIDE, NOISE_SIDE, |x, y| {
        Rgba([byte(first[index(x, y)]), byte(second[index(x, y)]), 0, 255])
    })
}

fn index(x: u32, y: u32) -> usize {
    (y % NOISE_SIDE * NOISE_SIDE + x % NOISE_SIDE) as usize
}

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// The noise with a fine grain in blue, and a normal map of that grain.
pub fn noise_and_bumps(gpu: &Gpu) -> (wgpu::TextureView, wgpu::TextureView) {
    let (mut noise, grain) = (noise_picture(), cloud(3, 16, 0.72));
    noise.pixels_mut().zip(&grain).for_each(|(pixel, &grain)| pixel.0[2] = byte(grain));
    let bumps = RgbaImage::from_fn(NOISE_SIDE, NOISE_SIDE, |x, y| {
        let here = grain[index(x, y)];
        let normal =
            Vec3::new(here - grain[index(x + 1, y)], grain[index(x, y + 1)] - here, 0.2).normalize() * 0.5 + 0.5;
        Rgba([byte(normal.x), byte(normal.y), byte(normal.z), 255])
    });
    (
        upload(gpu, &with_mips(noise), TextureFormat::Rgba8Unorm),
        upload(gpu, &with_mips(bumps), TextureFormat::Rgba8Unorm),
    )
}

/// Octaves of gradient noise about 0.5, the first with `period` lattice cells a side.
fn cloud(seed: u64, period: u32, persistence: f32) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut values = vec![0.5; (NOISE_SIDE * NOISE_SIDE) as usize];
    let octaves =
        std::iter::successors(Some((period, 0.5)), |&(period, weight)| Some((2 * period, weight * persistence)));
    for (period, weight) in octaves.take_while(|&(period, _)| period < NOISE_SIDE / 2) {
        let slopes: Vec<Vec2> =
            (0..period * period).map(|_| Vec2::from_angle(rng.f32() * std::f32::consts::TAU)).collect();
        for (index, value) in (0..).zip(&mut values) {
            let point =
                Vec2::new((index % NOISE_SIDE) as f32, (index / NOISE_SIDE) as f32) * period as f32 / NOISE_SIDE as f32;
            let (cell, part) = (point.as_uvec2(), point.fract());
            let corner = |x: u32, y: u32| {
                slopes[((cell.y + y) % period * period + (cell.x + x) % period) as usize]
                    .dot(part - Vec2::new(x as f32, y as f32))
            };
            let ease = part * part * (3.0 - 2.0 * part);
            let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
            *value += weight * (row(0) + (row(1) - row(0)) * ease.y);
        }
    }
    values
}

fn with_mips(picture: RgbaImage) -> Vec<RgbaImage> {
    let halve = |last: &RgbaImage| {
        let (width, height) = last.dimensions();
        (width.max(height) > 1).then(|| imageops::thumbnail(last, (width / 2).max(1), (height / 2).max(1)))
    };
    std::iter::successors(Some(picture), halve).collect()
}

fn upload(gpu: &Gpu, mips: &[RgbaImage], format: TextureFormat) -> wgpu::TextureView {
    let view =
        gpu.texture_with_mips(mips[0].dimensions().into(), mips.len() as u32, format, wgpu::TextureUsages::empty());
    for (level, mip) in (0..).zip(mips) {
        let rect = CellRect::of_size(mip.width(), mip.height());
        gpu.write_mip(&view, level, rect, rect, mip.as_chunks::<4>().0);
    }
    view
}

/// A picture file that is read in the background whenever its path changes.
#[derive(Default)]
pub struct FileTexture {
    path: String,
    loading: Option<JoinHandle<Result<Vec<RgbaImage>>>>,
    /// `None` without a file, or while it loads, or if it cannot be read.
    pub view: Option<wgpu::TextureView>,
}

impl FileTexture {
    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Returns whether the texture changed. A file that cannot be read fails once.
    /// With `bytes`, the file is in memory already, and `path` only names it.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        path: &str,
        bytes: Option<&Arc<[u8]>>,
        format: TextureFormat,
        wait: bool,
    ) -> Result<bool> {
        let is_new = self.path != path;
        if is_new {
            let (owned, bytes) = (path.to_owned(), bytes.cloned());
            let read = move || {
                let picture = match bytes {
                    Some(bytes) if bytes.is_empty() => bail!("it is not beside the map"),
                    Some(bytes) => picture::decode_bytes(&bytes),
                    None => picture::decode(Path::new(&owned)),
                };
                Ok(with_mips(picture?.into_rgba8()))
            };
            *self = Self {
                path: path.to_owned(),
                loading: (!path.is_empty()).then(|| std::thread::spawn(read)),
                view: None,
            };
        }
        let Some(loading) = self.loading.take_if(|loading| wait || loading.is_finished()) else { return Ok(is_new) };
        let mips = loading
            .join()
            .ok()
            .context("its decoder failed")
            .flatten()
            .with_context(|| format!("cannot read the picture {path}"))?;
        self.view = Some(upload(gpu, &mips, format));
        Ok(true)
    }
}
