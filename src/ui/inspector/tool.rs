//! The options of the tool in hand, and under them the selection or the materials.

use super::{catalog, object};
use crate::edit::{Brush, Form as Figure, Ink, Options, Sculpt, Tool, Turn};
use crate::map::{Map, SiteKind};
use crate::ui::form::{self, Form};
use crate::ui::{App, Command, theme, toolbar};
use eframe::egui::{self, Ui};

const SCULPTS: [(Sculpt, &str); 6] = [
    (Sculpt::Raise, "Raise"),
    (Sculpt::Lower, "Lower"),
    (Sculpt::Smooth, "Smooth"),
    (Sculpt::Flatten, "Flatten"),
    (Sculpt::Terrace, "Terrace"),
    (Sculpt::Noise, "Noise"),
];

pub fn show(app: &mut App, ui: &mut Ui) {
    let tool = app.editor.tool();
    let shows_selection =
        !app.editor.selection.is_empty() && (tool.handles_objects() || matches!(tool, Tool::Patrol | Tool::Walk));
    if tool != Tool::Select || !shows_selection {
        theme::heading(ui, Command::Tool(tool).entry().label);
        let editor = &mut app.editor;
        (editor.options.revealer_type, editor.options.team) = (editor.revealer_type(), Some(editor.team()));
        form::show(ui, |form| options(form, tool, &mut editor.options, editor.document.map()));
        match tool {
            Tool::Region => region_buttons(app, ui),
            Tool::Walk => crate::ui::analyse::explored(ui, &app.editor.play),
            _ => {}
        }
        ui.separator();
    }
    let inks = matches!(tool, Tool::Fill | Tool::Shape | Tool::Polygon) && app.editor.options.ink == Ink::Material;
    if shows_selection {
        object::show(app, ui);
    } else if tool == Tool::Brush || inks {
        catalog::materials(app, ui);
    } else if tool == Tool::Select {
        suggestions(app, ui);
    }
    if tool == Tool::Revealer {
        super::section(ui, "Revealer types", false, |ui| catalog::types(app, ui));
    }
}

fn options(form: &mut Form, tool: Tool, options: &mut Options, map: &Map) {
    let [lowest, highest] = map.height_range();
    match tool {
        Tool::Brush | Tool::Eraser => brush(form, &mut options.obstacle_brush),
        Tool::Sculpt => {
            form.choice("Mode", &mut options.sculpt, &SCULPTS);
            brush(form, &mut options.ground_brush);
            if options.sculpt == Sculpt::Terrace {
                form.note("Brings the ground to the nearest cliff level. The Map tab sets the level height.");
            } else {
                form.slider("Strength", &mut options.strength, 0.02..=1.0, "");
                form.slider("Falloff", &mut options.ground_brush.falloff, 0.0..=1.0, "");
            }
        }
        Tool::SetHeight => brush(form, &mut options.ground_brush),
        Tool::Ramp => _ = form.slider_within("Width", &mut options.ramp_width, 1.0..=30.0, 0.01..=10_000.0, " m"),
        Tool::Shape => {
            _ = form.choice(
                "Shape",
                &mut options.form,
                &[(Figure::Line, "Line"), (Figure::Rectangle, "Box"), (Figure::Ellipse, "Ellipse")],
            )
        }
        Tool::Revealer => {
            let types: Vec<_> = map.catalog.types.iter().map(|named| (Some(named.id), named.name.as_str())).collect();
            if !types.is_empty() {
                form.choice("New ones are", &mut options.revealer_type, &types);
            }
        }
        Tool::Site => {
            _ = form.choice("New ones are", &mut options.site_kind, &SiteKind::ALL.map(|kind| (kind, kind.name())))
        }
        Tool::Hider => {
            _ = form.choice("New ones are", &mut options.places_buildings, &[(false, "Units"), (true, "Buildings")])
        }
        Tool::Fill | Tool::Polygon | Tool::Area => {}
        Tool::Door => {
            form.choice("New ones are", &mut options.places_rocks, &[(false, "Doors"), (true, "Rocks")]);
            form.note(tool.hint());
        }
        Tool::Select | Tool::Region | Tool::Smoke | Tool::Patrol | Tool::Walk | Tool::Measure => form.note(tool.hint()),
    }
    let has_ink = matches!(tool, Tool::Fill | Tool::Shape | Tool::Polygon);
    if has_ink {
        form.choice(
            "Draw with",
            &mut options.ink,
            &[(Ink::Material, "Material"), (Ink::Erase, "Erase"), (Ink::Height, "Height")],
        );
    }
    if tool == Tool::SetHeight || (has_ink && options.ink == Ink::Height) {
        form.number("Height", &mut options.height, lowest..=highest, 0.05, " m");
        let (settings, level_height) = (&map.settings, map.settings.heights.level_height);
        let height =
            |level: u16| settings.world_height(settings.base_ground.saturating_add(level_height.saturating_mul(level)));
        if level_height > 0 {
            let levels: Vec<_> = (0..).map(height).zip(["0", "1", "2", "3", "4"]).collect();
            form.choice("Cliff level", &mut options.height, &levels).on_hover_text("The Map tab sets the level height");
        }
    }
    if matches!(tool, Tool::Shape | Tool::Polygon) {
        if tool == Tool::Polygon || options.form != Figure::Line {
            form.choice("Style", &mut options.filled, &[(false, "Outline"), (true, "Filled")]);
        }
        form.slider_within("Line, in cells", &mut options.line_cells, 1..=16, 1..=Brush::LARGEST, "");
    }
    if matches!(tool, Tool::Revealer | Tool::Hider | Tool::Area)
        || (tool == Tool::Site && options.site_kind == SiteKind::Spawn)
    {
        form.choice(
            "On team",
            &mut options.team,
            &map.catalog.teams.iter().map(|team| (Some(team.id), team.name.as_str())).collect::<Vec<_>>(),
        );
    }
    if matches!(tool, Tool::Shape | Tool::Polygon | Tool::Ramp | Tool::Region | Tool::Patrol) || tool.handles_objects()
    {
        form.choice("Snap to cells", &mut options.snap_cells, &[(1, "1"), (2, "2"), (4, "4"), (8, "8"), (16, "16")]);
    }
}

fn brush(form: &mut Form, brush: &mut Brush) {
    form.slider_within("Size, in cells", &mut brush.size, 1..=256, 1..=Brush::LARGEST, "");
    form.choice("Tip", &mut brush.square, &[(false, "Round"), (true, "Square")]);
}

fn region_buttons(app: &mut App, ui: &mut Ui) {
    let turns = [Turn::FlipEastWest, Turn::FlipNorthSouth, Turn::Clockwise].map(Command::Turn);
    ui.horizontal(|ui| {
        for command in [Command::Cut, Command::Copy, Command::Paste, Command::Delete].into_iter().chain(turns) {
            ui.push_id("region", |ui| toolbar::command_button(app, ui, command));
        }
    });
}

/// In place of a selection.
fn suggestions(app: &mut App, ui: &mut Ui) {
    let suggestions = [
        (Command::New, "Start a map of your own"),
        (Command::Import, "Bring in a heightmap or a level"),
        (Command::Tool(Tool::Sculpt), "Raise hills and cliffs"),
        (Command::GameCamera, "See it as the game does"),
        (Command::Palette, "Find any command"),
    ];
    for (command, text) in suggestions {
        let button = egui::Button::selectable(false, (theme::icon(command.entry().icon), text))
            .shortcut_text(app.preferences.keymap.text(ui.ctx(), command));
        if ui.add_sized([ui.available_width(), 26.0], button).clicked() {
            app.commands.push(command);
        }
    }
}
