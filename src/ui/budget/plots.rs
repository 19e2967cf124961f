//! The live measurements: a small plot for each, with its figures beside it.

use super::monitor::{KEPT_TICKS, Readings};
use crate::analysis::budget::{Cost, Spread, megabytes};
use crate::gpu::{DrawingCost, FogDrawing};
use crate::ui::theme;
use crate::words::counted;
use eframe::egui::{self, Align, Layout, RichText, Ui, vec2};

const ROW_HEIGHT: f32 = 19.0;
const NAME_WIDTH: f32 = 82.0;
const FIGURE_WIDTH: f32 = 48.0;

type Reading = fn(&(Cost, DrawingCost)) -> Option<f64>;

const ON_THE_CPU: [(&str, Reading); 2] =
    [("Sight", |(cost, _)| Some(cost.sight)), ("Merge", |(cost, _)| Some(cost.merge))];
const DRAWING: [(&str, Reading); 3] = [
    ("Upload", |(_, drawn)| Some(drawn.upload)),
    ("Soften", |(_, drawn)| Some(drawn.soften)),
    ("Composite", |(_, drawn)| drawn.composite.map(|(time, _)| time)),
];
const COUNTS: [(&str, Reading); 3] = [
    ("Recomputed", |(cost, _)| Some(cost.stats.recomputed as f64)),
    ("Cached", |(cost, _)| Some(cost.stats.cached as f64)),
    ("Held back", |(cost, _)| Some(cost.stats.waiting as f64)),
];

/// `limits` are those of a tick and of memory; 0 is none.
pub fn show(ui: &mut Ui, readings: &Readings, [milliseconds, most_megabytes]: [f64; 2], adapter: &str) {
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    let plot = |ui: &mut Ui, (name, reading): (&str, Reading), limit, is_whole| {
        let values: Vec<Option<f64>> = readings.ticks.iter().map(reading).collect();
        row(ui, name, &values, limit, is_whole);
    };
    heading(ui, "Milliseconds on this machine");
    ON_THE_CPU.into_iter().for_each(|stage| plot(ui, stage, 0.0, false));
    plot(ui, ("Whole tick", |(cost, _)| Some(cost.tick())), milliseconds, false);
    let is_stamped =
        readings.ticks.iter().rev().find_map(|(_, drawn)| drawn.composite).is_some_and(|(_, stamped)| stamped);
    let (size, method) = (FogDrawing::SIZE, if is_stamped { "by its timestamps" } else { "by waiting for it" });
    ui.label(RichText::new(format!("Drawing, outside the limit; GPU timed {method}")).small().weak())
        .on_hover_text(format!("On {adapter}, at {} x {} pixels", size.x, size.y));
    DRAWING.into_iter().for_each(|stage| plot(ui, stage, 0.0, false));
    heading(
        ui,
        &format!("Of {}", counted(readings.ticks.back().map_or(0, |(cost, _)| cost.stats.revealers), "revealer")),
    );
    COUNTS.into_iter().for_each(|count| plot(ui, count, 0.0, true));
    plot(ui, ("Megabytes", |(cost, _)| Some(megabytes(cost.stats.bytes))), most_megabytes, false);
}

fn heading(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| {
        let small = |text: &str| RichText::new(text).small().weak();
        cell(ui, ui.available_width() - 2.0 * (FIGURE_WIDTH + 4.0), Align::Min, small(text));
        ["median", "99th"].into_iter().for_each(|title| cell(ui, FIGURE_WIDTH, Align::Max, small(title)));
    });
}

fn cell(ui: &mut Ui, width: f32, side: Align, text: RichText) {
    let layout = if side == Align::Min { Layout::left_to_right } else { Layout::right_to_left }(Align::Center);
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
        ui.set_width(width);
        ui.add(egui::Label::new(text).extend());
    });
}

/// The plot runs from 0 to a little over the 99th percentile, or over the limit, which is a dashed line.
fn row(ui: &mut Ui, name: &str, values: &[Option<f64>], limit: f64, is_whole: bool) {
    let spread = Spread::of(values.iter().copied().flatten());
    ui.horizontal(|ui| {
        cell(ui, NAME_WIDTH, Align::Min, name.into());
        let size = vec2(ui.available_width() - 2.0 * (FIGURE_WIDTH + 4.0), ROW_HEIGHT);
        let (rect, top) = (ui.allocate_space(size).1, 1.15 * spread.p99.max(limit).max(1e-9));
        let point =
            |across: f32, value: f64| rect.shrink(1.0).lerp_inside(vec2(across, 1.0 - (value / top).min(1.0) as f32));
        let is_over = limit > 0.0 && spread.p99 > limit;
        let color = if is_over { theme::BAD } else { theme::PLOT };
        let painter = ui.painter();
        painter.rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
        let points = values
            .iter()
            .enumerate()
            .filter_map(|(tick, value)| Some(point(tick as f32 / KEPT_TICKS as f32, (*value)?)));
        painter.line(points.collect(), (1.0, color));
        if limit > 0.0 {
            let stroke = (1.0, ui.visuals().weak_text_color());
            painter.extend(egui::Shape::dashed_line(&[point(0.0, limit), point(1.0, limit)], stroke, 3.0, 3.0));
        }
        let text = |value: f64| RichText::new(if is_whole { format!("{value:.0}") } else { figure(value) });
        cell(ui, FIGURE_WIDTH, Align::Max, text(spread.median));
        cell(ui, FIGURE_WIDTH, Align::Max, if is_over { text(spread.p99).color(color) } else { text(spread.p99) });
    });
}

/// In about five characters.
pub fn figure(value: f64) -> String {
    format!("{value:.*}", 3 - (value.max(0.1).log10() + 1.0).clamp(0.0, 3.0) as usize)
}
