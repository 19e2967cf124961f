//! What a new user sees under the tool's options, until they have painted, placed and exported.

use super::{App, Command, form, theme};
use crate::edit::Tool;
use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct FirstSteps {
    painted: bool,
    placed: bool,
    pub exported: bool,
    closed: bool,
}

impl FirstSteps {
    pub fn is_shown(self) -> bool {
        let is_done = self.painted && self.placed && self.exported;
        !is_done && !self.closed
    }

    /// Notes that a tool has changed the map.
    pub fn note(&mut self, tool: Tool) {
        self.painted |= tool.paints();
        self.placed |= tool == Tool::Revealer;
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let done = app.preferences.first_steps;
    egui::Sides::new().show(
        ui,
        |ui| theme::heading(ui, "First steps"),
        |ui| {
            app.preferences.first_steps.closed =
                theme::icon_button(ui, Icon::X, "Close the first steps", false).clicked()
        },
    );
    let steps = [
        (Command::Tool(Tool::Brush), "Paint a wall: drag on the map", done.painted),
        (Command::Tool(Tool::Revealer), "Place a unit that sees: click", done.placed),
        (Command::Export, "Export it for your game", done.exported),
    ];
    for (command, text, is_done) in steps {
        let icon =
            if is_done { theme::icon(Icon::CircleCheck).color(theme::GOOD) } else { theme::icon(command.entry().icon) };
        let button = egui::Button::new((icon, text))
            .selected(!is_done && app.is_on(command) == Some(true))
            .shortcut_text(app.preferences.keymap.text(ui.ctx(), command));
        if form::named(ui.add_sized([ui.available_width(), 28.0], button), text).clicked() {
            app.commands.push(command);
        }
    }
}
