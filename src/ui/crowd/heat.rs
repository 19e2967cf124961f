//! The heat map's settings, and saving it.

use crate::map::{Combine, HeatDisplay, HeatSettings};
use crate::ui::file_dialog::Request;
use crate::ui::form::{self, Form};
use crate::ui::{App, Command, theme};
use anyhow::{Context, Result};
use eframe::egui::{self, Ui};

const DISPLAYS: [(HeatDisplay, &str); 3] =
    [(HeatDisplay::Off, "Off"), (HeatDisplay::Flat, "Flat"), (HeatDisplay::Relief, "Relief")];
const EXPOSURES: [(Option<bool>, &str); 3] = [(None, "Either"), (Some(true), "Seen"), (Some(false), "Unseen")];

pub fn show(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let rows = |form: &mut Form, heat: &mut HeatSettings| {
        let measure = &mut heat.measure;
        form.choice("Show", &mut heat.display, &DISPLAYS);
        form.choice("Over time", &mut measure.accumulated, &[(false, "Live"), (true, "Accumulated")]);
        if !measure.accumulated {
            form.slider_within("Decay", &mut measure.decay, 0.9..=0.999, 0.0..=1.0, "")
                .on_hover_text("What is left after a sixtieth of a second");
        }
        form.choice("Combine", &mut measure.combine, &[(Combine::Density, "Density"), (Combine::Peak, "Peak")])
            .on_hover_text("Density adds the agents' heat, and peak takes the strongest");
        form.slider_within("Heat radius", &mut measure.radius, 0.5..=10.0, 0.001..=1e6, " m");
        form.slider_within("Intensity", &mut heat.intensity, 0.1..=3.0, 0.0..=1e6, "");
        let teams = catalog.teams.iter().map(|team| (Some(team.id), team.name.as_str()));
        form.dropdown("Of team", &mut measure.team, &[(None, "All")].into_iter().chain(teams).collect::<Vec<_>>());
        form.choice("By the enemy", &mut measure.seen_by_enemy, &EXPOSURES)
            .on_hover_text("Whether a team that is no ally sees the agent's cell");
        form.section("Colours", false, |form| colors(form, heat));
        if heat.display == HeatDisplay::Relief {
            form.section("Relief", true, |form| relief(form, heat));
        }
    };
    app.edit_part(ui, catalog.heat, rows, |map, heat| map.catalog_mut().heat = heat);
    // From straight above, relief looks flat.
    if catalog.heat.display != HeatDisplay::Relief && app.editor.map().catalog.heat.display == HeatDisplay::Relief {
        app.commands.extend((app.is_on(Command::GameCamera) == Some(false)).then_some(Command::GameCamera));
    }
    ui.horizontal(|ui| {
        for (command, text) in [(Command::SaveHeat("csv"), "Save as CSV…"), (Command::SaveHeat("png"), "Save as PNG…")]
        {
            let button = egui::Button::new((theme::icon(command.entry().icon), text));
            if form::named(ui.add_enabled(app.is_enabled(command), button), text).clicked() {
                app.commands.push(command);
            }
        }
    });
}

fn colors(form: &mut Form, heat: &mut HeatSettings) {
    form.row("Cold to hot", |ui| {
        ui.spacing_mut().interact_size.x = 28.0;
        let button = |(color, number): (&mut fogwright_runtime::look::Rgb, u8)| {
            form::named(ui.color_edit_button_srgb(&mut color.0), &format!("Heat colour {number}"))
        };
        heat.colors.iter_mut().zip(1..).map(button).reduce(|all, one| all | one).expect("there are five")
    });
    form.slider_within("Hottest", &mut heat.hottest, 0.0..=30.0, 0.0..=1e12, "")
        .on_hover_text("The heat that gets the last colour. 0 follows the highest that there is.");
    form.slider("Heat opacity", &mut heat.opacity, 0.0..=1.0, "");
}

fn relief(form: &mut Form, heat: &mut HeatSettings) {
    form.slider_within("Height scale", &mut heat.height_scale, 0.0..=30.0, 0.0..=1e6, " m");
    form.note(
        "By distance from the camera: the mesh's spacing, the frames between refreshes, and where the level ends.",
    );
    let mut ends = heat.level_ends.iter_mut();
    for (level, name) in heat.levels.iter_mut().zip(["Near", "Middle", "Far"]) {
        form.row(name, |ui| {
            let mut field = |number, what| form::named(ui.add_sized([52.0, 22.0], number), &format!("{name} {what}"));
            let both = field(form::number(&mut level.spacing, 0.1..=1e3, 0.05, " m"), "spacing")
                | field(form::number(&mut level.frames, 1..=60, 0.05, ""), "frames");
            ends.next().into_iter().fold(both, |all, end| all | field(form::number(end, 0.0..=1e6, 0.5, " m"), "end"))
        });
    }
}

impl App {
    pub(in crate::ui) fn switch_heat(&mut self) {
        self.edit("Show or hide heat", |map| {
            let display = &mut map.catalog_mut().heat.display;
            *display = if *display == HeatDisplay::Off { HeatDisplay::Flat } else { HeatDisplay::Off };
        });
    }

    /// The heat is that of the moment when it was asked for.
    pub(in crate::ui) fn save_heat(&mut self, ending: &'static str) -> Result<()> {
        let (settings, heat) = (self.editor.play.map().settings, self.editor.play.map().catalog.heat);
        let grid = self.editor.play.agents().heat().context("nothing gives heat yet")?.read(heat.intensity);
        let name = format!("{} heat", self.editor.document.name());
        self.save_file(Request::save("Save the heat map", &name, ending), move |path, _| {
            grid.save(path, &settings, &heat)
        });
        Ok(())
    }
}
