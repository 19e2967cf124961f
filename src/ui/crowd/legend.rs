//! The heat map's legend on the canvas, and the values under the pointer and the pin.

use crate::edit::Tool;
use crate::map::{Combine, HeatSettings, cell_of};
use crate::ui::canvas::vector;
use crate::ui::inspector::Tab;
use crate::ui::{App, pen, theme};
use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Response, Ui, vec2};
use glam::{DVec2, DVec3};

const SIZE: egui::Vec2 = vec2(236.0, 62.0);
/// In points: a click this near the pin takes it away.
const PIN_REACH: f32 = 10.0;

/// `canvas` is the canvas's own response. A click with the select tool sets the pin, while the Crowd tab is open.
pub fn draw(app: &mut App, ui: &mut Ui, canvas: &Response) {
    let (layer, map, projection) = (&app.canvas.heat, app.editor.play.map(), app.projection());
    let Some((grid, hottest)) =
        layer.grid().filter(|_| app.canvas.channel.is_none() && app.preferences.tab != Tab::Budget)
    else {
        return;
    };
    let (rect, settings) = (app.canvas.rect, &map.settings);
    let lift = |point: DVec2| layer.lift_at(settings.local_from_grid(point));
    let surface = |point: DVec2| map.ground_at(point) * settings.cells_per_step() + lift(point);
    let hovered = canvas.hover_pos().map(|at| projection.pick(vector(at - rect.min), surface));
    let hovered = hovered.filter(|&point| settings.rect().contains(cell_of(point)));
    let heat_at = |point: DVec2| grid.at(settings.local_from_grid(point));
    let on_screen = |point: DVec2| {
        let at = projection.to_screen(projection.on_ground(map, point) + DVec3::Y * lift(point))?;
        Some(rect.min + vec2(at.x as f32, at.y as f32))
    };

    let painter = ui.painter_at(rect);
    let pin = app.canvas.heat_pin.and_then(|point| Some((on_screen(point)?, heat_at(point))));
    if let Some((at, heat)) = pin {
        painter.circle(at, 4.0, theme::GIZMO, (1.5, theme::GIZMO_SHADOW));
        pen::caption(&painter, at - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &figure(heat));
    }
    // An analysis has its legend in the other corner.
    let card = Align2::RIGHT_BOTTOM.anchor_size(rect.right_bottom() - vec2(12.0, 12.0), SIZE);
    let description = paint_card(&painter, card, &map.catalog.heat, hottest, hovered.map(heat_at));
    let pinned = pin.map(|(_, heat)| format!("; {} at the pin", figure(heat))).unwrap_or_default();
    ui.interact(card, egui::Id::unique("heat legend"), egui::Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{description}{pinned}")));

    if canvas.clicked() && app.editor.tool() == Tool::Select && app.preferences.tab == Tab::Crowd {
        let is_on_pin = pin.zip(canvas.hover_pos()).is_some_and(|((at, _), click)| at.distance(click) < PIN_REACH);
        app.canvas.heat_pin = hovered.filter(|_| !is_on_pin);
    }
}

/// Returns what it says, in words.
fn paint_card(painter: &Painter, card: Rect, heat: &HeatSettings, hottest: f32, hovered: Option<f32>) -> String {
    const STEPS: u8 = 50;
    painter.rect_filled(card, 6.0, Color32::from_black_alpha(190));
    let inner = card.shrink2(vec2(10.0, 7.0));
    let bar = Rect::from_min_size(inner.min + vec2(0.0, 20.0), vec2(inner.width(), 11.0));
    let text = |at: Pos2, anchor, size, text: &str| {
        _ = painter.text(at, anchor, text, FontId::proportional(size), theme::GIZMO)
    };
    let mut ramp = egui::Mesh::default();
    for step in 0..=STEPS {
        let share = f32::from(step) / f32::from(STEPS);
        let first = ramp.vertices.len() as u32;
        [0.0, 1.0]
            .into_iter()
            .for_each(|down| ramp.colored_vertex(bar.lerp_inside(vec2(share, down)), theme::color(heat.color(share))));
        if step > 0 {
            ramp.indices.extend([first - 2, first - 1, first, first, first - 1, first + 1]);
        }
    }
    painter.add(ramp);
    for (share, anchor) in [(0.0, Align2::LEFT_TOP), (0.5, Align2::CENTER_TOP), (1.0, Align2::RIGHT_TOP)] {
        text(bar.lerp_inside(vec2(share, 1.25)), anchor, 11.5, &figure(share * hottest));
    }
    let title = format!(
        "{} {}",
        if heat.measure.accumulated { "Accumulated" } else { "Live" },
        if heat.measure.combine == Combine::Peak { "peak heat" } else { "density" }
    );
    text(inner.left_top(), Align2::LEFT_TOP, 12.5, &title);
    let Some(hovered) = hovered else { return format!("{title}, 0 to {}", figure(hottest)) };
    text(inner.right_top(), Align2::RIGHT_TOP, 12.5, &figure(hovered));
    painter.vline(
        bar.lerp_inside(vec2((hovered / hottest).min(1.0), 0.0)).x,
        bar.expand(2.0).y_range(),
        (2.0, theme::GIZMO),
    );
    format!("{title}, 0 to {}; {} under the pointer", figure(hottest), figure(hovered))
}

/// To about three digits.
fn figure(heat: f32) -> String {
    let decimals = if heat < 1e-5 { 0 } else { (2.0 - heat.log10().floor()).clamp(0.0, 5.0) as usize };
    format!("{heat:.decimals$}")
}
