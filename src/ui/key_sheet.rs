//! The sheet that shows and changes the shortcuts.

use super::commands::{self, Command, Entry};
use super::keys::{Keymap, press_of};
use super::{App, dialogs, theme};
use eframe::egui::{self, Key};

#[derive(Default)]
pub struct Sheet {
    /// The command that the next key press is for.
    listening: Option<Command>,
    notice: String,
}

impl dialogs::Dialog for Sheet {
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool {
        let keymap = &mut app.preferences.keymap;
        if let Some((command, (shortcut, _))) =
            self.listening.zip(ui.input(|input| input.events.iter().rev().find_map(press_of)))
            && !is_modifier(shortcut.logical_key)
        {
            ui.input_mut(|input| input.events.clear());
            self.listening = None;
            let loser = (shortcut.logical_key != Key::Escape).then(|| keymap.bind(command.entry(), shortcut)).flatten();
            self.notice = loser.map(|label| format!("“{label}” no longer has that key.")).unwrap_or_default();
        }
        ui.set_width(840.0);
        ui.heading("Keyboard shortcuts");
        ui.weak("Click a key to change it. To pan: Space-drag, middle-drag, the arrows or two fingers. To zoom: the wheel or a pinch.");
        let entries: Vec<&Entry> = commands::entries().collect();
        egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 190.0).show(ui, |ui| {
            ui.columns(3, |columns| {
                for (ui, entries) in columns.iter_mut().zip(entries.chunks(entries.len().div_ceil(3))) {
                    for entry in entries {
                        let (is_listening, text) =
                            (self.listening == Some(entry.command), keymap.text(ui.ctx(), entry.command));
                        let text = if is_listening {
                            "Press a key"
                        } else if text.is_empty() {
                            "None"
                        } else {
                            &text
                        };
                        ui.horizontal(|ui| {
                            let button =
                                ui.add(egui::Button::new(text).selected(is_listening).min_size(egui::vec2(96.0, 0.0)));
                            button.widget_info(|| {
                                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Key for {}", entry.label))
                            });
                            ui.add(egui::Label::new(entry.label).truncate());
                            if button.clicked() {
                                self.listening = Some(entry.command);
                            }
                        });
                    }
                }
            });
        });
        dialogs::buttons(ui, |ui| {
            let close = ui.add(theme::primary("Close")).clicked();
            if ui.button("Restore the defaults").clicked() {
                *keymap = Keymap::default();
            }
            ui.label(&self.notice);
            !close
        })
    }
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}
