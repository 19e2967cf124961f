//! The dialog that brings in a level, with a live preview.

mod settings;
pub mod sources;
mod worker;

use super::dialogs::{self, Dialog, EnterKey};
use super::{App, form, theme};
use crate::edit::Document;
use crate::map::Map;
use crate::words::counted;
use crate::{files, import};
use anyhow::{Result, ensure};
use eframe::egui::{self, Ui, vec2};
use glam::UVec2;
use std::path::PathBuf;
use std::time::Duration;
use worker::{Outcome, Request, Worker};

const SETTINGS_WIDTH: f32 = 350.0;

struct ImportDialog {
    path: PathBuf,
    /// The open map, as it was when the dialog opened.
    before: Map,
    worker: Worker,
    wanted: Request,
    asked: Option<Request>,
    outcome: Option<Outcome>,
    picture: Option<egui::TextureHandle>,
    /// The user has pressed Import, and the outcome for these very settings is awaited.
    is_confirmed: bool,
    enter: EnterKey,
}

impl App {
    /// A file that the open map was made from comes with the settings that it had, and goes into that map.
    pub(super) fn import_path(&mut self, path: PathBuf, into_open_map: bool) {
        let outcome = self.finish_edits();
        self.warn(outcome);
        let before = self.editor.map().clone();
        let recorded = import::recorded_options(&before, &path);
        let wanted = Request {
            into_open_map: into_open_map || recorded.is_some(),
            // In a map that is being built, a first revealer would put out the lights.
            adds_revealer: recorded.is_none() && !into_open_map,
            options: recorded.unwrap_or_default(),
            shows_fog: false,
            pixels: UVec2::ONE,
            background: fogwright_runtime::look::Rgb::hex(0),
        };
        let worker = Worker::start(path.clone(), before.clone());
        let (asked, outcome, picture) = (None, None, None);
        self.dialogs.push(Box::new(ImportDialog {
            path,
            before,
            worker,
            wanted,
            asked,
            outcome,
            picture,
            is_confirmed: false,
            enter: EnterKey::default(),
        }));
    }

    /// One step of undo, from the map that the work began with.
    fn take_import(&mut self, step: &str, before: &Map, map: Map) -> Result<()> {
        self.finish_edits()?;
        ensure!(self.editor.map() == before, "the map was edited during the import, so it was left as it is");
        self.canvas.wants_fit |= map.settings.rect() != before.settings.rect();
        self.editor.document.apply(step, |open| *open = map)?;
        self.finish_edits()
    }
}

impl ImportDialog {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn take(&mut self, ctx: &egui::Context, mut outcome: Outcome) {
        // Revealers are seldom wanted on a map of their own.
        self.wanted.into_open_map |= self.outcome.is_none() && outcome.kind == import::Kind::Table;
        self.picture = outcome.picture.take().map(|picture| {
            let size = [picture.width() as usize, picture.height() as usize];
            ctx.load_texture(
                "import preview",
                egui::ColorImage::from_rgba_unmultiplied(size, &picture),
                Default::default(),
            )
        });
        self.outcome = Some(outcome);
    }

    fn preview(&mut self, ui: &mut Ui, size: egui::Vec2) {
        let (rect, response) = ui.allocate_exact_size(size, egui::Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Import preview"));
        self.wanted.pixels =
            UVec2::new((size.x * ui.pixels_per_point()) as u32, (size.y * ui.pixels_per_point()) as u32);
        self.wanted.background = theme::backdrop(ui);
        ui.painter().rect_filled(rect, 4.0, theme::color(self.wanted.background));
        if let Some(picture) = &self.picture {
            egui::Image::new(picture).corner_radius(4.0).paint_at(ui, rect);
        }
        if let Some(Err(cause)) = self.outcome.as_ref().map(|outcome| &outcome.map) {
            let text = egui::RichText::new(dialogs::sentence(cause)).color(ui.visuals().warn_fg_color);
            ui.place(rect.shrink(32.0), egui::Label::new(text).wrap().selectable(true));
        }
        if self.is_busy() {
            let text = if self.outcome.is_none() { "Reading" } else { "Updating" };
            let bar = egui::ProgressBar::new(self.worker.progress.done()).text(text).animate(true);
            let place = egui::Rect::from_center_size(rect.center_bottom() - vec2(0.0, 22.0), vec2(220.0, 18.0));
            form::named(ui.place(place, bar), "Import progress");
        }
    }

    fn summary(&self) -> String {
        let Some(Outcome { map: Ok(map), .. }) = &self.outcome else { return String::new() };
        let bounds = map.settings.bounds;
        let [width, depth] = bounds.size().map(|length| crate::map::round_to(length, 100.0));
        let revealers = counted(map.revealers().count(), "revealer");
        format!("{} x {} cells, {width} x {depth} m, {revealers}", bounds.columns, bounds.rows)
    }

    fn finish(&mut self, app: &mut App, outcome: Outcome) -> Result<()> {
        let map = outcome.map?;
        app.preferences.note_recent(&self.path);
        if outcome.request.into_open_map {
            app.notify(format!("Imported {}", self.name()));
            return app.take_import(&format!("Import {}", self.name()), &self.before, map);
        }
        let mut document = Document::new(map, None, &files::title_of(&self.path));
        if outcome.request.options != import::Options::default() {
            // The settings are work that the file alone would not bring back.
            document.set_saved(None);
        }
        app.offer(document)
    }
}

impl Dialog for ImportDialog {
    fn is_busy(&self) -> bool {
        self.outcome.as_ref().is_none_or(|outcome| outcome.request != self.wanted)
    }

    fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        match self.worker.poll() {
            Some(Ok(outcome)) => self.take(ui.ctx(), outcome),
            Some(Err(cause)) => {
                app.report(Err(cause));
                return false;
            }
            None => {}
        }
        let room = ui.ctx().content_rect().size() - vec2(SETTINGS_WIDTH + 90.0, 170.0);
        let size = room.clamp(vec2(240.0, 200.0), vec2(720.0, 560.0)).floor();
        ui.set_width(size.x + SETTINGS_WIDTH + 14.0);
        ui.horizontal(|ui| {
            ui.add(egui::Label::new(egui::RichText::new(format!("Import {}", self.name())).heading()).truncate());
            ui.weak(self.outcome.as_ref().map_or("", |outcome| outcome.kind.name()));
        });
        ui.add_space(6.0);
        ui.horizontal_top(|ui| {
            self.preview(ui, size);
            ui.add_space(8.0);
            ui.vertical(|ui| {
                let list = egui::ScrollArea::vertical().min_scrolled_height(size.y).max_height(size.y);
                list.auto_shrink(false).show(ui, |ui| {
                    ui.set_width(SETTINGS_WIDTH - 12.0);
                    if let Some(outcome) = &self.outcome {
                        settings::show(ui, &mut self.wanted, outcome, &self.before);
                    }
                });
            });
        });

        let can_import = self.is_busy() || self.outcome.as_ref().is_some_and(|outcome| outcome.map.is_ok());

        self.is_confirmed |= self.enter.confirms(ui) && can_import;

        let (mut is_cancelled, mut is_traced) = (false, false);
        dialogs::buttons(ui, |ui| {
            self.is_confirmed |= ui.add_enabled(can_import && !self.is_confirmed, theme::primary("Import")).clicked();
            is_cancelled = ui.button("Cancel").clicked();
            if image::ImageFormat::from_path(&self.path).is_ok_and(|format| format.reading_enabled()) {
                is_traced =
                    ui.button("Trace over it").on_hover_text("Use it as the open map's reference image").clicked();
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.checkbox(&mut self.wanted.shows_fog, "Preview the fog");
                ui.add_space(10.0);
                ui.add(egui::Label::new(egui::RichText::new(self.summary()).weak()).truncate());
            });
        });
        if self.asked.replace(self.wanted.clone()).as_ref() != Some(&self.wanted) {
            self.worker.ask(self.wanted.clone());
        }
        if is_traced {
            app.trace_over(&self.path);
        } else if self.is_busy() {
            ui.ctx().request_repaint_after(Duration::from_millis(50));
        } else if std::mem::take(&mut self.is_confirmed)
            && let Some(outcome) = self.outcome.take_if(|outcome| outcome.map.is_ok())
        {
            let finished = self.finish(app, outcome);
            app.report(finished);
            return false;
        }
        !is_cancelled && !is_traced
    }
}
