use super::{point, wait_until};
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fogwright::map::Map;
use fogwright::ui::{App, Setup};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The real app, driven by label, key and pointer.
pub struct Window {
    pub harness: Harness<'static, App>,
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
        let setup = Setup {
            file: file.map(Path::to_owned),
            data_folder: folder.to_owned(),
            native_dialogs: false,
            fatal: Arc::default(),
        };
        let builder = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_step_dt(0.1)
            .allow_missing_glyphs()
            .wgpu_setup(fogwright::ui::wgpu_setup());
        let mut window = Self { harness: builder.build_eframe(|creation| App::new(creation, setup).unwrap()) };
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

    /// Runs frames until no job is left and the layout has caught up.
    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        wait_until("the app is idle", || {
            self.harness.step();
            !self.app().is_busy()
        });
        self.harness.run_steps(2);
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn wait_for(&mut self, text: &str) {
        wait_until(text, || {
            self.harness.step();
            self.shows(text)
        });
        self.settle();
    }

    /// The last control with this label, which is the one in a dialog if there is one.
    fn control<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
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

    pub fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces a field's text, and presses Enter.
    pub fn enter(&mut self, label: &str, text: &str) {
        self.control(label).focus();
        self.harness.run_steps(2);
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
        self.app().screen_position(point(x, y)).unwrap()
    }

    /// Runs exactly one frame.
    pub fn button(&mut self, cell: (i32, i32), pressed: bool) {
        let pos = self.position_of(cell);
        self.harness.input_mut().events.extend([
            Event::PointerMoved(pos),
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE },
        ]);
        self.harness.step();
    }

    /// Presses on the first cell, moves through the rest and lets go.
    pub fn drag(&mut self, cells: &[(i32, i32)]) {
        self.button(cells[0], true);
        for &cell in &cells[1..] {
            self.harness.hover_at(self.position_of(cell));
            self.harness.step();
        }
        self.button(cells[cells.len() - 1], false);
        self.settle();
    }

    /// How bright the canvas is at a cell, from 0 to 255.
    pub fn brightness(&self, cell: (i32, i32)) -> u8 {
        let at = self.position_of(cell) - self.harness.get_by_label("Canvas").rect().min;
        image::Pixel::to_luma(self.app().canvas_picture().unwrap().get_pixel(at.x as u32, at.y as u32)).0[0]
    }
}
