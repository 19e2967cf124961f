//! The window's state, and the order of a frame.

use super::analyse::Analyse;
use super::canvas::Canvas;
use super::commands::Command;
use super::dialogs::{self, Dialog, Question};
use super::inspector::Inspector;
use super::jobs::Jobs;
use super::objects::ObjectList;
use super::preferences::Preferences;
use super::preview::Preview;
use super::status::Notice;
use super::timeline::Clock;
use super::{budget, canvas, inspector, menus, objects, status, theme, timeline, toolbar};
use crate::edit::recovery::{Orphan, Recovery};
use crate::edit::watch::Watch;
use crate::edit::{Document, Editor};
use crate::map::{Map, Settings, samples};
use anyhow::{Context, Result};
use eframe::egui::{self, Panel, ViewportCommand};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub struct Setup {
    pub file: Option<PathBuf>,
    /// Where recovery copies are kept.
    pub data_folder: PathBuf,
    pub native_dialogs: bool,
    /// Takes the reason, if the editor has to close by itself.
    pub fatal: Arc<OnceLock<String>>,
}

pub struct App {
    pub editor: Editor,
    pub(super) preferences: Preferences,
    pub(super) preview: Preview,
    pub(super) analyse: Analyse,
    pub(super) canvas: Canvas,
    pub(super) clock: Clock,
    pub(super) inspector: Inspector,
    pub(super) budget: budget::BudgetPanel,
    pub(super) object_list: ObjectList,
    pub(super) dialogs: Vec<Box<dyn Dialog>>,
    pub(super) notice: Option<Notice>,
    /// Reading and writing files.
    pub(super) jobs: Jobs,
    /// Bakes and sweeps, which can take minutes and must hold up no save.
    pub(super) long_jobs: Jobs,
    pub(super) exporting: super::exporting::Exporting,
    pub(super) recovery: Recovery,
    pub(super) watch: Watch,
    /// Counts the documents that were opened, so that a job can tell whether its own is still there.
    pub(super) generation: u64,
    pub(super) native_dialogs: bool,
    pub(super) wants_to_quit: bool,
    pub(super) is_closing: bool,
    /// Asked for in this frame. They run after the panels, when what was being typed has been taken up.
    pub(super) commands: Vec<Command>,
    title: String,
    fatal: Arc<OnceLock<String>>,
}

impl App {
    pub fn new(creation: &eframe::CreationContext, setup: Setup) -> Result<Self> {
        let ctx = creation.egui_ctx.clone();
        theme::install(&ctx);
        let preferences: Preferences =
            creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        let mut editor = Editor::new(match setup.file {
            Some(_) => Document::new(Map::new(Settings::new(128, 128, 1.0)), None, "Untitled"),
            None => Document::new(samples::ALL[0].open(), None, samples::ALL[0].name),
        })?;
        editor.options = preferences.options.for_another_map();
        let recovery_folder = setup.data_folder.join("recovery");
        let mut app = Self {
            preview: Preview::new(
                creation.wgpu_render_state.as_ref().context("the window has no wgpu device")?,
                &editor.play,
            )?,
            editor,
            preferences,
            analyse: Analyse::default(),
            canvas: Canvas::default(),
            clock: Clock::default(),
            inspector: Inspector::default(),
            budget: Default::default(),
            object_list: ObjectList::default(),
            dialogs: Vec::new(),
            notice: None,
            jobs: Jobs::default(),
            long_jobs: Jobs::default(),
            exporting: Default::default(),
            recovery: Recovery::new(recovery_folder.clone()),
            watch: Watch::new(move || ctx.request_repaint()),
            generation: 0,
            native_dialogs: setup.native_dialogs,
            wants_to_quit: false,
            is_closing: false,
            commands: Vec::new(),
            title: String::new(),
            fatal: setup.fatal,
        };
        app.show_afresh();
        setup.file.into_iter().for_each(|path| app.open_path(path));
        Orphan::all_in(&recovery_folder).into_iter().rev().for_each(|orphan| app.offer_recovery(orphan));
        Ok(app)
    }

    /// Whether files are being read or written, or the fog has yet to catch up.
    pub fn is_busy(&self) -> bool {
        self.has_jobs()
            || self.dialogs.last().is_some_and(|dialog| dialog.is_busy())
            || (self.editor.play.is_busy() && !self.clock.is_playing)
    }

    pub(super) fn has_jobs(&self) -> bool {
        !self.jobs.is_idle() || !self.long_jobs.is_idle()
    }

    pub(super) fn show_afresh(&mut self) {
        self.generation += 1;
        self.exporting = Default::default();
        self.canvas = Canvas::default();
        self.analyse = Analyse::for_map(self.editor.map());
        self.inspector.forget_map();
        self.clock = Clock::for_map(self.editor.map());
    }

    /// Tells of a failure in a dialog.
    pub(super) fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.ask(Question::new("That did not work", dialogs::sentence(&error)).dismiss("OK"));
        }
    }

    /// Tells of a refused edit, without interrupting.
    pub(super) fn warn(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.notice = Some(Notice::new(dialogs::sentence(&error), true));
        }
    }

    pub(super) fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice::new(text.into(), false));
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.dialogs.push(Box::new(question));
    }

    /// An edit from a panel. Those of one name join into a step until the button is let go or the typing ends.
    pub(super) fn edit(&mut self, name: &str, change: impl FnOnce(&mut Map)) {
        let outcome = self.editor.end_gesture().and_then(|()| self.editor.document.apply(name, change));
        self.editor.forget_missing();
        self.warn(outcome);
    }

    pub(super) fn finish_edits(&mut self) -> Result<()> {
        self.editor.end_gesture()?;
        self.editor.document.commit();
        self.editor.forget_missing();
        Ok(())
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        if !self.dialogs.is_empty() {
            return;
        }
        let commands = self.preferences.keymap.take_commands(ctx);
        // What is being typed goes to the object that it was typed for, before a press selects another.
        let field = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id)).map(|field| field.rect);
        let press = ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        if !commands.is_empty() || field.zip(press).is_some_and(|(field, press)| !field.contains(press)) {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        self.commands.extend(commands);
        if let Some(dropped) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.take_dropped(dropped);
        }
    }

    fn show_panels(&mut self, ui: &mut egui::Ui) {
        Panel::top("menus").show(ui, |ui| menus::show(self, ui));
        Panel::bottom("status").show(ui, |ui| status::show(self, ui));
        Panel::left("tools")
            .resizable(false)
            .exact_size(42.0)
            .frame(egui::Frame::side_top_panel(ui.style()).inner_margin(5.0))
            .show(ui, |ui| toolbar::tools(self, ui));
        Panel::left("objects").default_size(204.0).size_range(160.0..=420.0).show(ui, |ui| objects::show(self, ui));
        Panel::right("inspector")
            .default_size(316.0)
            .size_range(316.0..=520.0)
            .show(ui, |ui| inspector::show(self, ui));
        Panel::top("view").show(ui, |ui| toolbar::view(self, ui));
        Panel::bottom("timeline").show(ui, |ui| timeline::show(self, ui));
    }

    fn set_title(&mut self, ctx: &egui::Context) {
        let document = &self.editor.document;
        let title = format!("{}{} - Fogwright", document.name(), if document.is_modified() { " *" } else { "" });
        if std::mem::replace(&mut self.title, title) != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
    }
}

/// A window as high as the screen would have its status bar below the edge, for the title bar above it.
fn fit_small_screen(ctx: &egui::Context) {
    let screen = ctx.input(|input| input.viewport().monitor_size);
    if screen.is_some_and(|screen| screen.y < ctx.content_rect().height() + 40.0) {
        ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
    }
}

impl eframe::App for App {
    /// This also runs while the window is minimised.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if let Err(failure) = self.preview.gpu().check() {
            // The recovery copy stays.
            self.fatal.get_or_init(|| format!("{failure:#}"));
            self.is_closing = true;
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_closing {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.quit();
        }
        self.follow_disk();
        for outcome in [self.jobs.poll(ctx), self.long_jobs.poll(ctx)].into_iter().flatten() {
            let outcome = outcome.and_then(|then| then(self));
            self.report(outcome);
        }
        let outcome = self.quit_if_asked();
        self.report(outcome);
        if let Some(failure) = self.recovery.failure() {
            self.report(Err(failure));
        }
        if self.is_closing {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        ctx.set_theme(if self.preferences.light_theme { egui::Theme::Light } else { egui::Theme::Dark });
        ctx.set_zoom_factor(self.preferences.interface_scale);
        if ctx.cumulative_frame_nr() == 0 {
            fit_small_screen(ctx);
        }
        self.take_input(ctx);
        self.show_panels(ui);
        let had_commands = !self.commands.is_empty();
        for command in std::mem::take(&mut self.commands) {
            let outcome = self.run(ctx, command);
            self.warn(outcome);
        }
        dialogs::show(self, ctx);
        budget::follow(self, ctx);
        egui::CentralPanel::no_frame().show(ui, |ui| canvas::show(self, ui));

        if !self.editor.is_mid_gesture() && !ctx.input(|input| input.pointer.any_down()) && !ctx.text_edit_focused() {
            self.editor.document.commit();
        }
        if !self.is_closing {
            self.recovery.follow(&self.editor.document);
        }
        self.set_title(ctx);
        if had_commands || self.is_closing || self.has_jobs() {
            ctx.request_repaint_after(std::time::Duration::from_millis(if had_commands { 0 } else { 30 }));
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.preferences.options = self.editor.options;
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}
