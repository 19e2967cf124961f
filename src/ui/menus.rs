//! The menu bar.

use super::commands::{self, Command, Entry, Menu};
use super::preferences::SightBackend;
use super::{App, theme};
use crate::gpu::Shows;
use crate::map::samples;
use eframe::egui::{self, Ui};
use lucide_icons::Icon;

pub fn show(app: &mut App, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for menu in Menu::ALL {
            ui.menu_button(format!("{menu:?}"), |ui| {
                ui.set_min_width(230.0);
                let height = ui.ctx().content_rect().height() - 50.0;
                egui::ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| items(app, ui, menu));
            });
        }
        ui.separator();
        for command in [Command::New, Command::Open, Command::Save, Command::Undo, Command::Redo] {
            super::toolbar::command_button(app, ui, command);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let export = ui.add(theme::primary("  Export for a game  "));
            if export.on_hover_text(super::toolbar::tooltip(app, ui, Command::Export)).clicked() {
                app.commands.push(Command::Export);
            }
            super::exporting::indicator(app, ui);
            ui.add_space(8.0);
            let document = &app.editor.document;
            let state = if document.is_modified() { "  (not saved)" } else { "" };
            ui.add(egui::Label::new(egui::RichText::new(format!("{}{state}", document.name())).weak()).truncate());
        });
    });
}

fn items(app: &mut App, ui: &mut Ui, menu: Menu) {
    for (index, group) in commands::groups_of(menu).enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|entry| item(app, ui, entry));
        if menu == Menu::File && index == 0 {
            recent_files(app, ui);
            sample_maps(app, ui);
        }
    }
    if menu == Menu::View {
        settings(app, ui);
    }
}

fn item(app: &mut App, ui: &mut Ui, entry: &Entry) {
    let document = &app.editor.document;
    let step = match entry.command {
        Command::Undo => document.done().next_back(),
        Command::Redo => document.undone().next(),
        _ => None,
    };
    let label = step.map_or_else(|| entry.label.to_owned(), |step| format!("{}: {step}", entry.label));
    let button = egui::Button::new((
        theme::icon(if app.is_on(entry.command) == Some(true) { Icon::Check } else { entry.icon }),
        label.as_str(),
    ));
    let is_enabled = app.is_enabled(entry.command);
    let response =
        ui.add_enabled(is_enabled, button.shortcut_text(app.preferences.keymap.text(ui.ctx(), entry.command)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, is_enabled, format!("{label} (menu)")));
    if response.clicked() {
        app.commands.push(entry.command);
        ui.close();
    }
}

fn submenu(ui: &mut Ui, icon: Icon, name: &str, items: impl FnOnce(&mut Ui)) {
    super::form::named(ui.menu_button((theme::icon(icon), name), items).response, name);
}

fn recent_files(app: &mut App, ui: &mut Ui) {
    submenu(ui, Icon::History, "Open recent", |ui| {
        if app.preferences.recent.is_empty() {
            ui.weak("No files yet");
        }
        for path in app.preferences.recent.clone() {
            if ui
                .button(path.file_name().unwrap_or_default().to_string_lossy())
                .on_hover_text(path.display().to_string())
                .clicked()
            {
                app.open_path(path);
                ui.close();
            }
        }
    });
}

fn sample_maps(app: &mut App, ui: &mut Ui) {
    submenu(ui, Icon::Map, "Open a sample", |ui| {
        for sample in &samples::ALL {
            if super::form::named(ui.add(egui::Button::new(sample.name).right_text(sample.genre)), sample.name)
                .clicked()
            {
                let outcome = app.open_sample(sample);
                app.report(outcome);
                ui.close();
            }
        }
    });
}

fn settings(app: &mut App, ui: &mut Ui) {
    let preferences = &mut app.preferences;
    ui.separator();
    submenu(ui, Icon::Microscope, "Inspect the fog texture", |ui| {
        ui.radio_value(&mut app.canvas.channel, None, "Off");
        CHANNELS
            .into_iter()
            .for_each(|(channel, name)| _ = ui.radio_value(&mut app.canvas.channel, Some(channel), name));
    });
    submenu(ui, Icon::Cpu, "Compute sight on", |ui| {
        for (backend, name) in [
            (SightBackend::Automatic, "The GPU, unless it is a software one"),
            (SightBackend::Cpu, "The CPU"),
            (SightBackend::Gpu, "The GPU"),
        ] {
            ui.radio_value(&mut preferences.backend, backend, name);
        }
    });
    submenu(ui, Icon::Settings, "Interface", |ui| {
        for scale in [0.85, 1.0, 1.25, 1.5, 2.0] {
            ui.radio_value(&mut preferences.interface_scale, scale, format!("{:.0}%", 100.0 * scale));
        }
        ui.separator();
        ui.checkbox(&mut preferences.full_quality, "Full quality on a software adapter");
        ui.checkbox(&mut preferences.built_in_file_dialog, "Built-in file dialog");
    });
}

pub const CHANNELS: [(Shows, &str); 5] = [
    (Shows::RawVisible, "Visible now"),
    (Shows::RawFading, "Visible, fading"),
    (Shows::RawExplored, "Explored"),
    (Shows::RawSolid, "Solid cells"),
    (Shows::Softened, "Softened"),
];
