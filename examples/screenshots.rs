//! Makes the pictures in `screenshots/` from the real app and the shipped samples.

use eframe::egui::{Event, Key, Modifiers};

use fogwright::gpu::{Camera, CameraKind, Gpu, Renderer, Shot, Still};
use fogwright::map::{looks, samples};
use fogwright::play::{Play, tick_at};
use fogwright::ui::driver::Window;
use glam::{DVec2, UVec2};
use image::{RgbaImage, codecs::jpeg::JpegEncoder, imageops};

fn save(name: &str, picture: RgbaImage) {
    let file = std::fs::File::create(format!("screenshots/{name}.jpg")).unwrap();
    JpegEncoder::new_with_quality(file, 90).encode_image(&image::DynamicImage::from(picture).into_rgb8()).unwrap();
}

fn open(folder: &std::path::Path, size: [f32; 2], pixels_per_point: f32) -> Window {
    let mut window = Window::sized(folder, None, size, pixels_per_point);
    window.click_all(&["Play or pause", "View", "Interface", "Full quality on a software adapter", "View"]);
    window
}

fn snap(name: &str, window: &mut Window) {
    window.harness.remove_cursor();
    window.steps(12);
    window.settle();
    save(name, window.harness.render().unwrap());
}

/// The sample, paused at a time, after the controls with these labels are clicked and the view is zoomed about a point.
fn window(name: &str, sample: &str, seconds: f64, clicks: &[&str], zoom: (f32, (i32, i32))) {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path(), [1500.0, 900.0], 1.25);
    window.click_all(&["Close the first steps", "File", "Open a sample", sample, "Play or pause"]);
    window.click_all(clicks);
    window.harness.state_mut().editor.play.seek(tick_at(seconds));
    window.hover(zoom.1);
    window.harness.event(Event::Zoom(zoom.0));
    snap(name, &mut window);
}

/// The steps of `docs/tutorial.md`.
fn tutorial() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path(), [1280.0, 720.0], 1.0);
    window.key(Modifiers::COMMAND, Key::N);
    window.enter("Size in metres x", "64");
    window.enter("Size in metres z", "48");
    window.click("Create");
    window.press(Key::U);
    window.drag(&[(36, 8), (56, 24)]);
    window.press(Key::E);
    window.drag(&[(36, 15), (36, 18)]);
    window.click_all(&["Obstacle brush", "Trees"]);
    window.enter("Size, in cells", "5");
    window.drag(&[(12, 8), (20, 6)]);
    window.press(Key::I);
    window.drag(&[(27, 19)]);
    window.enter("Radius", "24");
    snap("tutorial-walls", &mut window);

    window.click_all(&["Close the first steps", "Line, rectangle or ellipse", "Wall", "Ellipse", "Height", "Filled"]);
    window.drag(&[(4, 26), (30, 46)]);
    window.press(Key::S);
    window.drag(&[(27, 36), (39, 36)]);
    window.press(Key::T);
    window.draw_through(&[(27, 19), (42, 30), (41, 36), (20, 36)]);
    window.click("Back and forth");
    window.enter("Play time", "14");
    window.press(Key::V);
    window.press(Key::C);
    snap("tutorial-patrol", &mut window);

    window.press(Key::C);
    window.press(Key::Home);
    window.press(Key::M);
    window.drag(&[(27, 19), (17, 37)]);
    snap("tutorial-probe", &mut window);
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
    window("editor", "Twin Keeps", 9.0, &["Game camera", "Blue watchtower", "Look tab"], (1.25, (40, 100)));
    window("stealth", "The Vault", 9.0, &["Corridor guard"], (1.0, (64, 48)));
    window("analysis", "Three Lanes", 6.0, &["Analyse tab", "Exposure page"], (1.0, (72, 72)));
    window("crowd", "The Galleria", 40.0, &["Crowd tab"], (1.0, (40, 40)));
    looks();
    tutorial();
}
