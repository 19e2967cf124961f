//! The key to an analysis, in the canvas's corner until it is dragged. It stays when another tab is opened, as the overlay does.

use super::Page;
use crate::analysis::field::{Field, Legend, ramp_color};
use crate::ui::{App, form, theme};
use eframe::egui::{self, Color32, Rect, Ui, vec2};
use lucide_icons::Icon;

const WIDTH: f32 = 236.0;

pub fn show(app: &mut App, ui: &Ui) {
    let (analyse, map) = (&app.analyse, app.editor.map());
    let Some(answer) = analyse.answer(map) else { return };
    let field = answer.overlay.as_ref().map(|(field, _)| &**field);
    let area = egui::Area::new(egui::Id::unique("analysis legend")).pivot(egui::Align2::LEFT_BOTTOM).fade_in(false);
    let mut is_closed = false;
    let room = app.canvas.rect.shrink(10.0);
    area.default_pos(room.left_bottom()).constrain_to(room).movable(true).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).inner_margin(8.0).show(ui, |ui| {
            ui.set_width(WIDTH);
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 16.0);
            let title = field.map_or("Along the route", |field| &field.title);
            egui::Sides::new().shrink_left().wrap().show(
                ui,
                |ui| ui.strong(title),
                |ui| {
                    is_closed =
                        form::named(ui.add(egui::Button::new(theme::icon(Icon::X)).frame(false)), "Close the analysis")
                            .clicked()
                },
            );
            match field {
                Some(field) => key(ui, field),
                None => [(theme::BAD, "Seen by an enemy"), (theme::GOOD, "Unseen")]
                    .into_iter()
                    .for_each(|(color, name)| swatch(ui, color, name)),
            }
            if analyse.is_stale(map) {
                ui.colored_label(ui.visuals().warn_fg_color, "Out of date");
            } else if !analyse.is_finished(map) {
                ui.weak(
                    analyse
                        .answers
                        .progress()
                        .map_or("Stopped part-way".to_owned(), |done| format!("{:.0}% done", 100.0 * done)),
                );
            } else if let Some(field) = field {
                let value = app.editor.pointer.and_then(|pointer| field.get(map.settings.local_cell(pointer.position)));
                let text = value.and_then(|value| field.legend.describe(value));
                ui.add(
                    egui::Label::new(
                        egui::RichText::new(
                            text.map_or("Point at a cell to read it".to_owned(), |text| format!("Here: {text}")),
                        )
                        .weak(),
                    )
                    .truncate(),
                );
            }
        });
    });
    if is_closed {
        let tab = app.preferences.tab;
        let outcome = app.open_analysis(Page::Problems);
        app.preferences.tab = tab;
        app.warn(outcome);
    }
}

fn key(ui: &mut Ui, field: &Field) {
    match &field.legend {
        Legend::Classes(classes) => classes.iter().for_each(|class| swatch(ui, theme::color(class.color), &class.name)),
        Legend::Ramp { top: 0, .. } => _ = ui.label("Nowhere"),
        Legend::Ramp { top, zero, .. } => {
            const STEPS: u32 = 32;
            let (bar, mut mesh) = (ui.allocate_space(vec2(WIDTH, 10.0)).1, egui::Mesh::default());
            for step in 0..STEPS {
                let [from, to] = [step, step + 1].map(|step| egui::lerp(bar.x_range(), step as f32 / STEPS as f32));
                mesh.add_colored_rect(
                    Rect::from_x_y_ranges(from..=to, bar.y_range()),
                    theme::color(ramp_color(step as f32 / (STEPS - 1) as f32)),
                );
            }
            ui.painter().add(mesh);
            egui::Sides::new().show(
                ui,
                |ui| ui.small("above 0"),
                |ui| ui.small(field.legend.describe(*top).unwrap_or_default()),
            );
            zero.iter().for_each(|class| swatch(ui, theme::color(class.color), &class.name));
        }
    }
}

fn swatch(ui: &mut Ui, color: Color32, name: &str) {
    ui.horizontal(|ui| {
        let (_, square) = ui.allocate_space(vec2(12.0, 12.0));
        ui.painter().rect_filled(square, 2.0, color);
        ui.add(egui::Label::new(name).truncate());
    });
}
