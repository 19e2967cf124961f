//! The command palette.

use super::commands::{self, Entry};
use super::dialogs::Dialog;
use super::{App, form, theme};
use eframe::egui::{self, Key, Modifiers};

#[derive(Default)]
pub struct Palette {
    query: String,
    chosen: usize,
}

impl Dialog for Palette {
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool {
        ui.set_width(440.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = form::named(
            ui.add(
                egui::TextEdit::singleline(&mut self.query).hint_text("Type a command").desired_width(f32::INFINITY),
            ),
            "Command",
        );
        field.request_focus();
        let query = self.query.to_lowercase();
        let matches = |entry: &&Entry| {
            app.is_enabled(entry.command)
                && query.split_whitespace().all(|word| entry.label.to_lowercase().contains(word))
        };
        let mut found: Vec<&Entry> = commands::entries().filter(matches).collect();
        found.sort_by_key(|entry| !entry.label.to_lowercase().starts_with(&query));
        let moved = (self.chosen + usize::from(down)).saturating_sub(up.into());
        self.chosen = if field.changed() { 0 } else { moved.min(found.len().saturating_sub(1)) };

        let mut command = found.get(self.chosen).filter(|_| enter).map(|entry| entry.command);
        egui::ScrollArea::vertical().min_scrolled_height(340.0).max_height(340.0).auto_shrink(false).show(ui, |ui| {
            for (index, entry) in found.iter().enumerate() {
                let button = egui::Button::selectable(index == self.chosen, (theme::icon(entry.icon), entry.label));
                let row = ui.add_sized(
                    [ui.available_width(), 24.0],
                    button.shortcut_text(app.preferences.keymap.text(ui.ctx(), entry.command)),
                );
                if index == self.chosen && (up || down) {
                    row.scroll_to_me(None);
                }
                command = command.or(row.clicked().then_some(entry.command));
            }
            if found.is_empty() {
                ui.weak("No command has those words.");
            }
        });
        app.commands.extend(command);
        command.is_none()
    }
}
