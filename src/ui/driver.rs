//! The real app without a display, for tests, benchmarks and the manual's pictures. A step that fails panics.

use super::{App, Setup};
use crate::map::{Map, centre_of};
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fogwright_runtime::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The real app, driven by label, key and pointer.
pub struct Window {
    pub harness: Harness<'static, App>,
    /// The longest that the window's thread was held by one input or frame.
    pub longest_step: Duration,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

impl Window {
    /// `folder` takes the recovery copies.
    pub fn open(folder: &Path, file: Option<&Path>) -> Self {
        Self::sized(folder, file, [1280.0, 720.0], 1.0)
    }

    /// `size` is in points.
    pub fn sized(folder: &Path, file: Option<&Path>, size: [f32; 2], pixels_per_point: f32) -> Self {
        let setup = Setup {
            file: file.map(Path::to_owned),
            data_folder: folder.to_owned(),
            native_dialogs: false,
            fatal: Arc::default(),
        };
        let builder = Harness::builder()
            .with_size(size)
            .with_pixels_per_point(pixels_per_point)
            .with_render_cursor(false)
            .with_step_dt(0.1)
            .allow_missing_glyphs()
            .wgpu_setup(super::wgpu_setup());
        let harness = builder.build_eframe(|creation| App::new(creation, setup).unwrap());
        let mut window = Self { harness, longest_step: Duration::ZERO };
        window.settle();
        window
    }

    /// Saves the map as `map.fogmap` in the folder, and opens that.
    pub fn on(folder: &Path, map: &Map) -> Self {
        map.save(&folder.join("map.fogmap")).unwrap();
        Self::open(folder, Some(&folder.join("map.fogmap")))
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn map(&self) -> &Map {
        self.app().editor.map()
    }

    pub fn steps(&mut self, count: usize) {
        for _ in 0..count {
            let began = Instant::now();
            self.harness.step();
            self.longest_step = self.longest_step.max(began.elapsed());
        }
    }

    /// Runs frames until no job is left and the layout has caught up.
    pub fn settle(&mut self) {
        self.steps(2);
        wait_until("the app is idle", || {
            self.steps(1);
            !self.app().is_busy()
        });
        self.steps(2);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn wait_for(&mut self, text: &str) {
        wait_until(text, || {
            self.steps(1);
            self.shows(text)
        });
        self.settle();
    }

    /// The last control with this label, which is the one in a dialog if there is one.
    pub fn control<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
        let is_control =
            |node: &egui_kittest::Node| egui_kittest::kittest::NodeT::accesskit_node(node).role() != egui::Role::Label;
        self.harness
            .query_all_by_label(label)
            .rfind(is_control)
            .unwrap_or_else(|| panic!("no control is labelled {label:?}"))
    }

    pub fn click(&mut self, label: &str) {
        self.control(label).click_accesskit();
        self.settle();
    }

    pub fn click_all(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    pub fn press(&mut self, key: Key) {
        self.key(Modifiers::NONE, key);
    }

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces a field's text, and presses Enter.
    pub fn enter(&mut self, label: &str, text: &str) {
        self.control(label).focus();
        self.steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.key(Modifiers::NONE, Key::Enter);
    }

    /// Answers the file dialog.
    pub fn choose(&mut self, path: &Path) {
        self.enter("File name or path", path.to_str().unwrap());
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    pub fn position_of(&self, (x, y): (i32, i32)) -> Pos2 {
        self.app().screen_position(centre_of(Cell::new(x, y))).unwrap()
    }

    /// Runs exactly one frame.
    pub fn button(&mut self, cell: (i32, i32), pressed: bool) {
        let pos = self.position_of(cell);
        self.harness.input_mut().events.extend([
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE },
        ]);
        self.steps(1);
    }

    /// Presses on the first cell, moves through the rest and lets go.
    pub fn drag(&mut self, cells: &[(i32, i32)]) {
        self.button(cells[0], true);
        for &cell in &cells[1..] {
            self.harness.hover_at(self.position_of(cell));
            self.steps(1);
        }
        self.button(cells[cells.len() - 1], false);
        self.settle();
    }

    /// Clicks each cell, and ends with Enter.
    pub fn draw_through(&mut self, cells: &[(i32, i32)]) {
        for &cell in cells {
            self.button(cell, true);
            self.button(cell, false);
        }
        self.press(Key::Enter);
    }

    pub fn hover(&mut self, cell: (i32, i32)) {
        self.harness.hover_at(self.position_of(cell));
        self.settle();
    }

    /// How bright the canvas is at a cell, from 0 to 255.
    pub fn brightness(&self, cell: (i32, i32)) -> u8 {
        let at = self.position_of(cell) - self.harness.get_by_label("Canvas").rect().min;
        image::Pixel::to_luma(self.app().canvas_picture().unwrap().get_pixel(at.x as u32, at.y as u32)).0[0]
    }
}

/// With `FOGWRIGHT_FAILURES` set to a folder, a failed test leaves a picture of the window there.
impl Drop for Window {
    fn drop(&mut self) {
        if let Some(folder) = std::env::var_os("FOGWRIGHT_FAILURES").filter(|_| std::thread::panicking()) {
            let name = format!("{}.png", std::thread::current().name().unwrap_or("window").replace("::", "-"));
            _ = self.harness.render().map(|picture| picture.save(Path::new(&folder).join(name)));
        }
    }
}

/// Polls, and panics after two minutes.
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed().as_secs() < 120, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
