//! Modal dialogs, and the plain ones that only ask a question.

use super::jobs::Then;
use super::{App, theme};
use anyhow::Result;
use eframe::egui;

pub trait Dialog {
    /// Returns whether it stays open. Escape closes it too.
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool;

    /// Whether it waits for work of its own.
    fn is_busy(&self) -> bool {
        false
    }
}

/// Shows the newest dialog. The others wait under it.
pub fn show(app: &mut App, ctx: &egui::Context) {
    let Some(mut dialog) = app.dialogs.pop() else { return };
    let place = app.dialogs.len();
    let frame = egui::Frame::window(&ctx.global_style()).inner_margin(18.0);
    let id = egui::Id::unique(("dialog", place, std::ptr::from_ref(&*dialog).addr()));
    let shown = egui::Modal::new(id).frame(frame).show(ctx, |ui| dialog.show(app, ui));
    let escaped =
        !shown.any_popup_open && ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    if shown.inner && !escaped {
        app.dialogs.insert(place, dialog);
    } else {
        ctx.request_repaint();
    }
}

/// A row of buttons, laid out from the right.
pub fn buttons<T>(ui: &mut egui::Ui, add: impl FnOnce(&mut egui::Ui) -> T) -> T {
    ui.add_space(10.0);
    ui.horizontal(|ui| ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), add).inner).inner
}

/// Tells the Enter that confirms a dialog from one that ends some typing.
pub struct EnterKey {
    was_typing: bool,
}

/// A dialog may be opened by the Enter that ends a file's name.
impl Default for EnterKey {
    fn default() -> Self {
        Self { was_typing: true }
    }
}

impl EnterKey {
    /// To be called once a frame, after the dialog's fields.
    pub fn confirms(&mut self, ui: &egui::Ui) -> bool {
        let was_typing = std::mem::replace(&mut self.was_typing, ui.ctx().text_edit_focused());
        let has_focus = ui.memory(|memory| memory.focused().is_some());
        !was_typing && !has_focus && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }
}

pub struct Question {
    title: String,
    text: String,
    /// The first is the main one, which Enter gives.
    answers: Vec<(&'static str, Then)>,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), answers: Vec::new() }
    }

    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut App) -> Result<()> + Send + 'static) -> Self {
        self.answers.push((label, Box::new(then)));
        self
    }

    /// An answer that does nothing.
    pub fn dismiss(self, label: &'static str) -> Self {
        self.answer(label, |_| Ok(()))
    }
}

impl Dialog for Question {
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool {
        ui.set_width(440.0);
        ui.heading(&self.title);
        ui.add_space(4.0);
        ui.add(egui::Label::new(&self.text).selectable(true));
        let clicked = buttons(ui, |ui| {
            let button = |(index, (label, _)): (usize, &(&str, Then))| {
                ui.add(if index == 0 { theme::primary(label) } else { egui::Button::new(*label) }).clicked()
            };
            self.answers.iter().enumerate().map(button).collect::<Vec<_>>()
        });
        let entered = ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter)).then_some(0);
        let Some(chosen) = clicked.iter().position(|&clicked| clicked).or(entered) else { return true };
        let outcome = self.answers.swap_remove(chosen).1(app);
        app.report(outcome);
        false
    }
}

/// An error's whole chain of causes, as a sentence.
pub fn sentence(error: &anyhow::Error) -> String {
    crate::words::capitalised(&format!("{error:#}."))
}
