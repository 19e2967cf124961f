//! The probe's page: the measured line's figures, and its height profile.

use super::{review, rows};
use crate::analysis::probe::{Outcome, Probe};
use crate::analysis::viewer_of;
use crate::edit::Tool;
use crate::map::checks::{Claim, Place};
use crate::map::{Map, corner_of, facing_of, round_to};
use crate::ui::{App, Command, form, theme};
use eframe::egui::{self, Color32, Rect, Stroke, Ui, emath::remap, pos2};
use fogwright_runtime::{Kind, Revealer, Terrain};

const PROFILE_HEIGHT: f32 = 130.0;

/// The measured line, with units and doors as they are in play now.
pub fn current(app: &App) -> Option<Probe> {
    let (editor, map) = (&app.editor, app.editor.map());
    let [from, to] = editor.marks.line?;
    let cell = |place| editor.position_of(place).map(|point| map.settings.local_cell(point));
    let viewer = Revealer { cell: cell(from)?, ..viewer_of(map, &map.senses(&app.analyse.choices.viewer)) };
    let mut revealer = own_revealer(app, from).unwrap_or(viewer);
    if let Place::Object(id) = to {
        revealer.target = editor.play.hider(id).map_or(revealer.target, |hider| hider.height);
    }
    Some(Probe::new(editor.play.fog().terrain(), revealer, cell(to)?))
}

fn own_revealer(app: &App, place: Place) -> Option<Revealer> {
    if let Place::Object(id) = place { app.editor.play.revealer(id) } else { None }
}

pub fn color_of(probe: &Probe) -> Color32 {
    if probe.outcome == Outcome::Seen { theme::GOOD } else { theme::BAD }
}

pub fn metres(value: f64) -> String {
    format!("{} m", round_to(value, 100.0))
}

pub fn show(app: &mut App, ui: &mut Ui) {
    theme::heading(ui, Command::Analyse(super::Page::Probe).entry().label);
    let measured = app.editor.marks.line.zip(current(app));
    let (map, terrain) = (app.editor.map(), app.editor.play.fog().terrain());
    let is_own = measured.is_some_and(|([from, _], _)| own_revealer(app, from).is_some());
    form::show(ui, |form| {
        form.note(Tool::Measure.hint());
        if !is_own {
            rows::viewer(form, &mut app.analyse.choices.viewer, map);
        }
    });
    let Some(([from, to], probe)) = measured else { return };
    ui.separator();
    ui.label(format!("From {} to {}:", from.describe(map), to.describe(map)));
    ui.label(egui::RichText::new(probe.explain(map, terrain)).strong().color(color_of(&probe)));
    if matches!(to, Place::Object(id) if app.editor.play.hider(id).is_some_and(|hider| hider.stealthy)) {
        ui.weak("It is stealthy, so it shows only to a detector.");
    }
    draw_profile(ui, map, terrain, &probe);
    rows::table(ui, &figures(map, terrain, &probe));

    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for (label, claim) in
            [("Pin: never seen", Claim::NeverSeenFrom(from)), ("Pin: always seen", Claim::AlwaysSeenFrom(from))]
        {
            if ui.button(label).on_hover_text("Save this as a check in the map").clicked() {
                review::pin(app, claim, to);
                app.commands.push(Command::Analyse(super::Page::Problems));
            }
        }
    });
}

fn figures(map: &Map, terrain: &Terrain, probe: &Probe) -> Vec<Vec<String>> {
    let (settings, revealer) = (&map.settings, probe.revealer);
    let height = |steps: i32| f64::from(steps) * settings.heights.height_step;
    let cells = probe.distance_cells();
    let mut table = vec![
        ["Distance".to_owned(), format!("{} ({cells:.1} cells)", metres(cells * settings.bounds.cell_size))],
        ["Bearing".to_owned(), format!("{:.0}°", facing_of(corner_of(probe.cell - revealer.cell)))],
    ];
    if probe.outcome != Outcome::OffMap {
        let rise = i32::from(terrain.ground_at(probe.cell)) - i32::from(terrain.ground_at(revealer.cell));
        table.push([
            "Ground height".to_owned(),
            format!("{} {}", metres(height(rise.abs())), if rise < 0 { "lower" } else { "higher" }),
        ]);
    }
    if probe.stop().is_some() {
        let needs = [
            ("Eye needs", probe.eye_needed(terrain), revealer.eye),
            ("Or target needs", probe.target_needed(terrain), revealer.target),
        ];
        for (label, needed, now) in needs {
            // Rounded up, so that typing the figure in is enough.
            let text = |needed: u16| {
                format!(
                    "{}, not {}",
                    metres((height(needed.into()) * 100.0 - 1e-6).ceil() / 100.0),
                    metres(height(now.into()))
                )
            };
            table.push([label.to_owned(), needed.map_or("no height will do".to_owned(), text)]);
        }
    }
    table.into_iter().map(Vec::from).collect()
}

/// The ground and the obstacles under the line, from the side. Heights are stretched to fill it.
fn draw_profile(ui: &mut Ui, map: &Map, terrain: &Terrain, probe: &Probe) {
    let (Some(line), cells) = (probe.line, probe.profile()) else { return };
    let frame = Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), PROFILE_HEIGHT));
    form::surface(ui, frame, "Height profile");
    let (painter, plot) = (ui.painter_at(frame), frame.shrink2(egui::vec2(10.0, 12.0)));
    painter.rect_filled(frame, 4.0, ui.visuals().extreme_bg_color);

    let ground = |cell| f32::from(terrain.ground_at(cell));
    let tops = cells.iter().map(|&(_, cell)| ground(cell) + f32::from(terrain.material_at(cell).height));
    let lowest = cells.iter().map(|&(_, cell)| ground(cell)).fold(f32::MAX, f32::min);
    let highest =
        tops.fold(line.eye.max(line.end) as f32, f32::max).max(lowest + f32::from(map.settings.steps(3.0).max(1)));
    let width = plot.width() / cells.len() as f32;
    let at = |along: f64, steps: f32| {
        pos2(
            plot.left() + width / 2.0 + along as f32 * (plot.width() - width),
            remap(steps, lowest..=highest, plot.bottom()..=plot.top()),
        )
    };
    // One mesh, since separate bars would show seams.
    let mut bars = egui::Mesh::default();
    for &(along, cell) in &cells {
        let foot = at(along, ground(cell));
        let bar =
            |top: f32, bottom: f32| Rect::from_x_y_ranges(foot.x - width / 2.0..=foot.x + width / 2.0, top..=bottom);
        bars.add_colored_rect(bar(foot.y, frame.bottom()), ui.visuals().widgets.hovered.bg_fill);
        if let Some(material) = map.catalog.material(terrain.obstacle_at(cell)) {
            let top = match (material.sight.height, material.sight.kind) {
                (0, Kind::Clear) => foot.y - 2.0,
                (0, _) => frame.top(),
                (height, _) => at(along, ground(cell) + f32::from(height)).y,
            };
            let blocks = material.sight.kind != Kind::Clear && probe.revealer.is_blocked_by(material.sight.layer);
            bars.add_colored_rect(
                bar(top, foot.y),
                theme::color(material.color).gamma_multiply(if blocks { 1.0 } else { 0.35 }),
            );
        }
    }
    painter.add(bars);

    let (eye, end) = (at(0.0, line.eye as f32), at(1.0, line.end as f32));
    let stopped_at = probe.stop().and_then(|stop| cells.iter().find(|(_, cell)| *cell == stop.cell));
    let stop = stopped_at.map_or(end, |&(along, _)| eye.lerp(end, along as f32));
    let text = ui.visuals().text_color();
    for (top, cell) in [(eye, probe.revealer.cell), (end, probe.cell)] {
        painter.vline(top.x, top.y..=at(0.0, ground(cell)).y, (1.0, text));
    }
    painter.line_segment([eye, stop], (2.0, if stopped_at.is_some() { theme::GOOD } else { color_of(probe) }));
    painter.extend(egui::Shape::dashed_line(&[stop, end], Stroke::new(2.0, theme::BAD), 5.0, 3.0));
    painter.circle_filled(eye, 3.5, text);
    painter.circle_filled(end, 3.5, color_of(probe));
    if stopped_at.is_some() {
        super::drawing::cross(&painter, stop);
    }
    let span = metres(f64::from(highest - lowest) * map.settings.heights.height_step);
    let corner = frame.left_bottom() + egui::vec2(12.0, 0.0);
    painter.text(
        corner,
        egui::Align2::LEFT_BOTTOM,
        format!("{span} from lowest to highest"),
        egui::FontId::proportional(10.0),
        ui.visuals().weak_text_color(),
    );
}
