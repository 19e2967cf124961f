//! What heightmaps and masks share in reading pixels.

use super::Options;
use image::DynamicImage;

/// Rec. 709, of the stored values. A grey's is exactly its own value.
pub fn luma([red, green, blue, _]: [u16; 4]) -> f64 {
    f64::from(2126 * u32::from(red) + 7152 * u32::from(green) + 722 * u32::from(blue)) / 10_000.0
}

/// Takes each pixel as 16-bit RGBA, a strip at a time, so that the picture is never held twice.
pub fn map_pixels<T>(picture: &DynamicImage, mut value: impl FnMut([u16; 4]) -> T) -> Vec<T> {
    let mut values = Vec::with_capacity(picture.width() as usize * picture.height() as usize);
    for y in (0..picture.height()).step_by(64) {
        values.extend(picture.crop_imm(0, y, picture.width(), 64).into_rgba16().pixels().map(|pixel| value(pixel.0)));
    }
    values
}

/// Turns row-major values as the options say.
pub fn flip<T>(values: &mut [T], columns: usize, options: &Options) {
    if options.flip_y {
        values.reverse();
    }
    if options.flip_x != options.flip_y {
        values.chunks_mut(columns).for_each(<[T]>::reverse);
    }
}
