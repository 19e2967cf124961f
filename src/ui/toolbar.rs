//! The strip of tools, and the bar over the canvas.

use super::commands::{self, Command, Menu};
use super::{App, form, theme};
use crate::edit::Symmetry;
use eframe::egui::{self, Ui};

const SYMMETRIES: [(Symmetry, &str); 5] = [
    (Symmetry::Off, "No symmetry"),
    (Symmetry::EastWest, "Mirror east-west"),
    (Symmetry::NorthSouth, "Mirror north-south"),
    (Symmetry::HalfTurn, "180° symmetry"),
    (Symmetry::FourWays, "Four ways"),
];

pub fn tooltip(app: &App, ui: &Ui, command: Command) -> String {
    let (label, key) = (command.entry().label, app.preferences.keymap.text(ui.ctx(), command));
    let title = if key.is_empty() { label.to_owned() } else { format!("{label}   ({key})") };
    if let Command::Tool(tool) = command { format!("{title}\n{}", tool.hint()) } else { title }
}

pub fn command_button(app: &mut App, ui: &mut Ui, command: Command) {
    let (entry, is_on) = (command.entry(), app.is_on(command) == Some(true));
    let icon = if command == Command::Play && app.clock.is_playing { lucide_icons::Icon::Pause } else { entry.icon };
    let response =
        ui.add_enabled_ui(app.is_enabled(command), |ui| theme::icon_button(ui, icon, entry.label, is_on)).inner;
    if response.on_hover_ui(|ui| _ = ui.label(tooltip(app, ui, command))).clicked() {
        app.commands.push(command);
    }
}

/// A switch with its name beside its icon.
fn named_button(app: &mut App, ui: &mut Ui, command: Command, text: &str) {
    let response =
        ui.add(egui::Button::selectable(app.is_on(command) == Some(true), (theme::icon(command.entry().icon), text)));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, command.entry().label));
    if response.on_hover_ui(|ui| _ = ui.label(tooltip(app, ui, command))).clicked() {
        app.commands.push(command);
    }
}

pub fn tools(app: &mut App, ui: &mut Ui) {
    egui::ScrollArea::vertical().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().button_padding = egui::vec2(8.0, 6.0);
            for (index, group) in commands::groups_of(Menu::Tools).enumerate() {
                if index > 0 {
                    ui.separator();
                }
                group.iter().for_each(|entry| command_button(app, ui, entry.command));
            }
        },
    );
}

pub fn view(app: &mut App, ui: &mut Ui) {
    ui.add_space(1.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        named_button(app, ui, Command::ShowFog, "Fog");
        let teams = app.editor.map().catalog.teams.iter().map(|team| (Some(team.id), format!("View as {}", team.name)));
        let viewers: Vec<_> = [(None, "View as all".to_owned())].into_iter().chain(teams).collect();
        form::dropdown(ui, "Viewer", &mut app.canvas.team, &viewers, 112.0).on_hover_text("Whose fog is shown");
        command_button(app, ui, Command::Crouched);
        ui.separator();
        named_button(app, ui, Command::GameCamera, "Game camera");
        for command in
            [Command::Fit, Command::ShowRanges, Command::ShowGrid, Command::ShowContours, Command::ShowHillshade]
        {
            command_button(app, ui, command);
        }
        ui.separator();
        form::dropdown(ui, "Symmetry", &mut app.editor.options.symmetry, &SYMMETRIES, 120.0)
            .on_hover_text("Repeat strokes and objects about the map's middle");
    });
}
