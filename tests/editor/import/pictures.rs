use super::{Folder, heights, mask, plan, png};
use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use tiff::encoder::{TiffEncoder, colortype};

fn rounded(values: Vec<f64>) -> Vec<f64> {
    values.into_iter().map(|value| (value * 100.0).round() / 100.0).collect()
}

#[test]
fn every_16_bit_value_keeps_its_own_height_in_every_colour_type() {
    let folder = Folder::new();
    let grey = DynamicImage::from(ImageBuffer::from_fn(256, 256, |x, y| Luma([(256 * y + x) as u16])));
    for picture in [grey.to_rgb16().into(), grey.to_luma_alpha16().into(), grey] {
        folder.write("a.png", png(picture));
        let map = folder.map("a.png", "--height-range -10,30 --size 128");
        assert!(map.ground.read(map.settings.rect()).into_iter().eq(0..=u16::MAX));
        assert_eq!((rounded(map.height_range().to_vec()), map.settings.bounds.cell_size), (vec![-10.0, 30.0], 0.5));
    }
}

#[test]
fn tiff_and_exr_give_their_true_heights() {
    let folder = Folder::new();
    let create = |name| TiffEncoder::new(std::fs::File::create(folder.path().join(name)).unwrap()).unwrap();
    create("float.tif").write_image::<colortype::Gray32Float>(2, 2, &[-5.0, f32::NAN, 2.5, 40.0]).unwrap();
    let mut signed = create("signed.tiff");
    let mut picture = signed.new_image::<colortype::GrayI16>(2, 2).unwrap();
    picture.encoder().write_tag(tiff::tags::Tag::GdalNodata, "-32768").unwrap();
    picture.write_data(&[-5, -32768, 3, 40]).unwrap();
    {
        use exr::prelude::*;
        let channel = AnyChannel::new("Y", FlatSamples::F32(vec![-5.0, -5.0, 2.5, 40.0]));
        let picture = Image::from_channels((2, 2), AnyChannels::sort([channel].into_iter().collect()));
        picture.write().to_file(folder.path().join("one.exr")).unwrap();
    }
    for (name, third, warnings) in [("float.tif", 2.5, 1), ("signed.tiff", 3.0, 1), ("one.exr", 2.5, 0)] {
        let opened = folder.import(name, "--true-heights");
        assert_eq!((rounded(heights(&opened.map)), opened.warnings.len()), (vec![-5.0, -5.0, third, 40.0], warnings));
    }
}

#[test]
fn a_headerless_file_follows_its_options() {
    let folder = Folder::new();
    folder.write("a.r16", [1, 0, 2, 0, 3, 0, 0, 1]);
    let read = |flags| heights(&folder.map("a.r16", &format!("--true-heights {flags}")));
    assert_eq!(read(""), [1.0, 2.0, 3.0, 256.0]);
    assert_eq!(read("--byte-order big"), [256.0, 512.0, 768.0, 1.0]);
    assert_eq!(read("--flip-y"), [3.0, 256.0, 1.0, 2.0]);
    assert_eq!(read("--flip-x"), [2.0, 1.0, 256.0, 3.0]);
    assert_eq!(read("--raw-type u8 --raw-width 4 --flip-y"), [3.0, 0.0, 0.0, 1.0, 1.0, 0.0, 2.0, 0.0]);
    folder.refuses("a.r16", "--raw-type u8", "--raw-width");
    folder.refuses("a.r16", "--raw-width 3", "not whole rows");
}

#[test]
fn smoothing_turns_terraces_into_a_slope_and_keeps_a_cliff() {
    let folder = Folder::new();
    folder.write("a.png", png(GrayImage::from_fn(120, 3, |x, _| Luma([if x < 100 { x as u8 / 10 } else { 200 }]))));
    let [stepped, smooth] =
        ["", "--smooth"].map(|flag| heights(&folder.map("a.png", &format!("--true-heights {flag}"))));
    assert!(stepped.iter().zip(&smooth).all(|(stored, smooth)| (stored - smooth).abs() < 0.5));
    assert!(smooth[20..70].windows(2).all(|pair| (0.07..0.13).contains(&(pair[1] - pair[0]))), "{smooth:?}");
}

#[test]
fn a_mask_goes_by_brightness_and_alpha_in_any_format() {
    let folder = Folder::new();
    let pixels = [[127, 127, 127, 255], [128, 128, 128, 255], [0, 0, 0, 127], [255, 0, 255, 128], [0, 200, 0, 255]];
    let picture = RgbaImage::from_fn(5, 1, |x, _| Rgba(pixels[x as usize]));
    for name in ["a.png", "a.tga", "a.bmp", "a.webp", "a.tif"] {
        picture.save(folder.path().join(name)).unwrap();
        assert_eq!(plan(&folder.map(name, "--as obstacles")), "#..#.", "{name}");
    }
    assert_eq!(plan(&folder.map("a.png", "--invert")), ".#..#");
    assert_eq!(plan(&folder.map("a.png", "--threshold 0.3")), "...#.");
    assert_eq!(plan(&folder.map("a.png", "")), ".....", "many colours are heights");
    folder.write("two.png", mask("#./.."));
    assert_eq!(plan(&folder.map("two.png", "")), "#./..");
}

#[test]
fn colours_become_materials_even_in_a_jpeg() {
    let folder = Folder::new();
    let colours = [[255, 255, 255], [0, 0, 0], [20, 60, 230], [20, 110, 30], [250, 30, 30]];
    RgbImage::from_fn(85, 17, |x, _| Rgb(colours[x as usize / 17])).save(folder.path().join("a.jpg")).unwrap();
    let rows = plan(&folder.map("a.jpg", "--colors --material #ff2020=Lava"));
    assert_eq!(rows.chars().take(85).skip(8).step_by(17).collect::<String>(), ".#~TL");
}

#[test]
fn bad_pictures_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("wide.png", png(GrayImage::new(8193, 1)));
    folder.refuses("wide.png", "", "8193 x 1 cells is past the limit");
    let whole = png(GrayImage::from_fn(64, 64, |x, y| Luma([(x * y) as u8])));
    folder.write("cut.png", &whole[..whole.len() / 2]);
    folder.refuses("cut.png", "", "end of file");
    for name in
        ["empty.exr", "empty.tif", "empty.raw", "empty.glb", "empty.tmx", "empty.ldtk", "empty.uvtt", "empty.csv"]
    {
        folder.write(name, "");
        folder.refuses(name, "", "cannot");
    }
}
