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

/// In points: what the bar over the canvas needs.
const WIDTH_FOR_NAMES: f32 = 700.0;
const WIDTH_FOR_ONE_ROW: f32 = 560.0;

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
    let count: usize = commands::groups_of(Menu::Tools).map(<[_]>::len).sum();
    // On a low window the buttons shrink, so that the last tools are not cut off.
    let height = ((ui.available_height() - 44.0) / count as f32 - 2.0).clamp(20.0, 28.0).floor();
    egui::ScrollArea::vertical().show(ui, |ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing.y, spacing.interact_size.y, spacing.button_padding) = (2.0, height, egui::vec2(8.0, 0.0));
        for (index, group) in commands::groups_of(Menu::Tools).enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.iter().for_each(|entry| command_button(app, ui, entry.command));
        }
    });
}

pub fn view(app: &mut App, ui: &mut Ui) {
    let (has_names, is_one_row) = (ui.available_width() >= WIDTH_FOR_NAMES, ui.available_width() >= WIDTH_FOR_ONE_ROW);
    let switch = |app: &mut App, ui: &mut Ui, command, text| match has_names || !is_one_row {
        true => named_button(app, ui, command, text),
        false => command_button(app, ui, command),
    };
    let fog = |app: &mut App, ui: &mut Ui| {
        switch(app, ui, Command::ShowFog, "Fog");
        let teams = app.editor.map().catalog.teams.iter().map(|team| (Some(team.id), format!("View as {}", team.name)));
        let viewers: Vec<_> = [(None, "View as all".to_owned())].into_iter().chain(teams).collect();
        form::dropdown(ui, "Viewer", &mut app.canvas.team, &viewers, 124.0).on_hover_text("Whose fog is shown");
        switch(app, ui, Command::Crouched, "Crouch");
    };
    let guides = |app: &mut App, ui: &mut Ui| {
        if has_names {
            named_button(app, ui, Command::GameCamera, "Game camera")
        } else {
            command_button(app, ui, Command::GameCamera)
        }
        for command in
            [Command::Fit, Command::ShowRanges, Command::ShowGrid, Command::ShowContours, Command::ShowHillshade]
        {
            command_button(app, ui, command);
        }
        ui.separator();
        form::dropdown(ui, "Symmetry", &mut app.editor.options.symmetry, &SYMMETRIES, 136.0)
            .on_hover_text("Repeat strokes and objects about the map's middle");
    };
    ui.add_space(1.0);
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.horizontal(|ui| {
        fog(app, ui);
        if is_one_row {
            ui.separator();
            guides(app, ui);
        }
    });
    if !is_one_row {
        ui.horizontal(|ui| guides(app, ui));
    }
}
