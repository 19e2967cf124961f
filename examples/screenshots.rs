//! Makes the pictures in `screenshots/` from the real app and the shipped samples.

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fogwright::gpu::{Camera, CameraKind, Gpu, Renderer, Shot, Still};
use fogwright::map::{looks, samples};
use fogwright::play::{Play, tick_at};
use fogwright::ui::{App, Setup};
use glam::{DVec2, UVec2};
use image::{RgbaImage, codecs::jpeg::JpegEncoder, imageops};

fn save(name: &str, picture: RgbaImage) {
    let file = std::fs::File::create(format!("screenshots/{name}.jpg")).unwrap();
    JpegEncoder::new_with_quality(file, 90).encode_image(&image::DynamicImage::from(picture).into_rgb8()).unwrap();
}

/// The sample, paused at a time, after the controls with these labels are clicked and the view is zoomed about a point.
fn window(name: &str, sample: &str, seconds: f64, clicks: &[&str], zoom: (f32, [f64; 2])) {
    let folder = tempfile::tempdir().unwrap();
    let file = Some(format!("assets/samples/{sample}.fogmap").into());
    let setup = Setup { file, data_folder: folder.path().to_owned(), native_dialogs: false, fatal: Default::default() };
    let builder = Harness::builder().with_size([1500.0, 900.0]).with_pixels_per_point(1.25).with_render_cursor(false);
    let mut harness =
        builder.wgpu_setup(fogwright::ui::wgpu_setup()).build_eframe(|creation| App::new(creation, setup).unwrap());
    let settle = |harness: &mut Harness<App>| {
        harness.run_steps(4);
        while harness.state().is_busy() {
            harness.step();
        }
    };
    settle(&mut harness);
    harness.key_press_modifiers(Modifiers::COMMAND, Key::P);
    for label in ["View", "Interface", "Full quality on a software adapter", "View"].iter().chain(clicks) {
        settle(&mut harness);
        harness.get_all_by_label(label).last().unwrap().click_accesskit();
    }
    harness.state_mut().editor.play.seek(tick_at(seconds));
    settle(&mut harness);
    harness.hover_at(harness.state().screen_position(zoom.1.into()).unwrap());
    harness.step();
    harness.event(Event::Zoom(zoom.0));
    harness.remove_cursor();
    harness.run_steps(12);
    settle(&mut harness);
    save(name, harness.render().unwrap());
}

/// Each shipped look, from the game camera and from the top one.
fn looks() {
    let renderer = Renderer::new(&Gpu::headless().unwrap());
    let mut still = Still::new(&renderer, Play::at(&samples::ALL[0].open(), 9.0).unwrap(), None);
    let (units, height) = (still.play.units(None), 360);
    let mut sheet = RgbaImage::new(1920, height * looks::built_in().len().div_ceil(2) as u32);
    for (index, look) in (0..).zip(looks::built_in()) {
        for (kind, left, width, span) in [(CameraKind::Game, 0, 600, 62.0), (CameraKind::Top, 600, 360, 90.0)] {
            let mut camera = Camera { kind, span, ..Camera::default() };
            camera.look_at(still.play.map(), DVec2::new(66.0, 70.0));
            let shot = Shot { seconds: 9.0, units: &units, ..Shot::new(camera, UVec2::new(width - 4, height - 4)) };
            let picture = still.picture(&renderer, look, &shot).unwrap();
            imageops::replace(&mut sheet, &picture, index % 2 * 960 + left + 2, index / 2 * i64::from(height) + 2);
        }
    }
    save("looks", sheet);
}

fn main() {
    window("editor", "twin-keeps", 9.0, &["Game camera", "Blue watchtower", "Look tab"], (1.25, [40.0, 100.0]));
    window("stealth", "the-vault", 9.0, &["Corridor guard"], (1.0, [64.0, 48.0]));
    window("analysis", "three-lanes", 6.0, &["Analyse tab", "Exposure page"], (1.0, [72.0, 72.0]));
    window("crowd", "the-galleria", 40.0, &["Crowd tab"], (1.0, [40.0, 40.0]));
    looks();
}
