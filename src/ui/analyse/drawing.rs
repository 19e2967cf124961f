//! What the analyses draw over the canvas and the timeline.

use super::{Page, Slot, legend, probe, review};
use crate::analysis::probe::{Outcome, Probe};
use crate::edit::outline;
use crate::map::checks::Place;
use crate::map::{cells_around, centre_of, corner_of, direction_of};
use crate::ui::inspector::Tab;
use crate::ui::pen::{Pen, caption};
use crate::ui::{App, theme};
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect, Stroke, Ui, vec2};
use glam::DVec2;

/// A route names who sees it in no more places than this.
const MOST_CAPTIONS: usize = 8;
/// What is out of date is this faint.
const STALE: f32 = 0.35;

pub fn draw(app: &mut App, ui: &Ui) {
    let painter = ui.painter_at(app.canvas.rect);
    let easel = Easel { app, pen: Pen::new(app, &painter), painter: &painter };
    let choices = &app.analyse.choices;
    match app.analyse.page {
        Page::Problems if app.preferences.tab == Tab::Analyse => easel.review(ui),
        Page::Probe => probe::current(app).iter().for_each(|probe| easel.line(probe, probe::color_of(probe))),
        Page::SeenFrom => choices.seen_place.into_iter().for_each(|place| easel.place(place, "")),
        Page::BestSpots => {
            choices.spots_area.into_iter().for_each(|place| easel.place(place, ""));
            easel.spots();
        }
        Page::Route => easel.route(),
        _ => {}
    }
    if let Some(slot) = app.analyse.picking {
        let text = match slot {
            Slot::SpotsArea => "Drag a box around the area to cover",
            Slot::SeenFrom => "Click a point or a unit, or drag a box",
            Slot::Target | Slot::TargetThenWatcher => "What is looked at? Click a point or a unit, or drag a box",
            Slot::Watcher => "From where? Click a point or a unit, or drag a box. Escape keeps the watcher.",
        };
        caption(&painter, app.canvas.rect.center_top() + vec2(0.0, 16.0), Align2::CENTER_TOP, text);
    }
    legend::show(app, ui);
}

/// Marks where a line is stopped.
pub fn cross(painter: &Painter, at: Pos2) {
    for stroke in [Stroke::new(4.5, theme::GIZMO_SHADOW), Stroke::new(2.0, theme::GIZMO)] {
        [vec2(5.0, 5.0), vec2(5.0, -5.0)]
            .into_iter()
            .for_each(|arm| _ = painter.line_segment([at - arm, at + arm], stroke));
    }
}

/// Under the timeline's rail, where the route's unit is seen and where it is not.
pub fn draw_on_timeline(app: &App, ui: &Ui, slider: Rect, length_seconds: f64) {
    let Some(answer) = app.analyse.answer(app.editor.map()) else { return };
    let handle_width = match ui.visuals().handle_shape {
        egui::style::HandleShape::Circle => 1.0,
        egui::style::HandleShape::Rect { aspect_ratio } => aspect_ratio,
    };
    let rail = slider.x_range().shrink(slider.height() / 2.5 * handle_width);
    for stretch in &answer.route {
        let [from, to] = stretch.seconds().map(|seconds| egui::lerp(rail, (seconds / length_seconds).min(1.0) as f32));
        let bar = Rect::from_x_y_ranges(from..=to, slider.bottom() - 4.0..=slider.bottom() + 1.0);
        ui.painter().rect_filled(bar, 0.0, route_color(app, !stretch.watchers.is_empty()));
    }
}

fn route_color(app: &App, is_seen: bool) -> Color32 {
    if is_seen { theme::BAD } else { theme::GOOD }.gamma_multiply(if app.analyse.is_stale(app.editor.map()) {
        STALE
    } else {
        1.0
    })
}

struct Easel<'a> {
    app: &'a App,
    pen: Pen<'a>,
    painter: &'a Painter,
}

impl Easel<'_> {
    fn label(&self, point: DVec2, text: &str) {
        let at = self.pen.at(point).filter(|_| !text.is_empty());
        at.into_iter().for_each(|at| caption(self.painter, at - vec2(0.0, 16.0), Align2::CENTER_BOTTOM, text));
    }

    fn mark(&self, point: DVec2, radius: f32, color: Color32) {
        self.pen.ring(point, radius, Stroke::new(4.0, theme::GIZMO_SHADOW));
        self.pen.ring(point, radius, Stroke::new(2.0, color));
    }

    fn thick_line(&self, points: &[DVec2], color: Color32) {
        self.pen.line(points, Stroke::new(5.0, theme::GIZMO_SHADOW));
        self.pen.line(points, Stroke::new(2.5, color));
    }

    fn place(&self, place: Place, name: &str) {
        match (place, self.app.editor.position_of(place)) {
            (Place::Area([one, other]), Some(middle)) => {
                self.pen.strong_line(&outline(one.min(other), one.max(other), false), theme::MIRROR);
                self.label(middle.with_y(one.y.min(other.y)), name);
            }
            (_, Some(point)) => {
                self.mark(point, 9.0, theme::MIRROR);
                self.label(point, name);
            }
            (_, None) => {}
        }
    }

    /// `color` is that of a line that nothing stops.
    fn line(&self, probe: &Probe, color: Color32) {
        let (map, terrain) = (self.app.editor.map(), self.app.editor.play.fog().terrain());
        let point = |cell| centre_of(cell + map.settings.corner);
        let (from, to, distance) = (point(probe.revealer.cell), point(probe.cell), probe.distance_cells());
        let clear_share = match probe.outcome {
            Outcome::Seen => 1.0,
            Outcome::Stopped(stop) => (point(stop.cell) - from).dot(to - from) / distance.powi(2).max(1.0),
            Outcome::OutOfRange => f64::from(probe.revealer.range_squared()).sqrt() / distance,
            Outcome::OutsideCone | Outcome::OffMap => 0.0,
        };
        let clear_end = from.lerp(to, clear_share);
        self.thick_line(&[from, clear_end], if probe.outcome == Outcome::Seen { color } else { theme::GOOD });
        self.pen.line(&[clear_end, to], Stroke::new(4.0, theme::GIZMO_SHADOW));
        self.pen.dashes(&[clear_end, to], Stroke::new(2.0, theme::BAD));
        self.mark(from, 5.0, theme::GIZMO);
        self.mark(to, 5.0, color);
        if let Some(stop) = probe.stop() {
            let cell = cells_around([point(stop.cell)]);
            self.pen.strong_line(&outline(corner_of(cell.min), corner_of(cell.max), false), theme::BAD);
            self.pen.at(clear_end).into_iter().for_each(|at| cross(self.painter, at));
        }
        // A check's line is of its own moment, and the list explains it.
        if self.app.analyse.page == Page::Probe {
            let metres = probe::metres(distance * map.settings.bounds.cell_size);
            // Over the upper end, where it hides none of the line.
            let is_upper = self.pen.at(to).zip(self.pen.at(from)).is_none_or(|(to, from)| to.y <= from.y);
            self.label(if is_upper { to } else { from }, &format!("{metres}, {}", probe.explain(map, terrain)));
        }
    }

    fn review(&self, ui: &Ui) {
        let (analyse, map) = (&self.app.analyse, self.app.editor.map());
        if let Some(check) = analyse.open_check.and_then(|index| map.catalog.checks.pinned.get(index)) {
            self.place(check.target, "Target");
            check.claim.watcher().into_iter().for_each(|watcher| self.place(watcher, "Watcher"));
        }
        let Some(review) = analyse.review().filter(|_| analyse.reviews.is_current(&(), map)) else { return };
        review.verdicts.iter().filter_map(|verdict| verdict.offence).for_each(|probe| self.line(&probe, theme::BAD));
        let points = review.problems.iter().take(review::MOST_SHOWN).filter_map(|problem| problem.point);
        points.for_each(|point| self.mark(point, 14.0, ui.visuals().warn_fg_color));
    }

    fn spots(&self) {
        let (analyse, map) = (&self.app.analyse, self.app.editor.map());
        let color = theme::GIZMO.gamma_multiply(if analyse.is_stale(map) { STALE } else { 1.0 });
        let has_cone = map.senses(&analyse.choices.viewer).sight.cone_degrees < 360.0;
        for (number, spot) in (1..).zip(analyse.answer(map).iter().flat_map(|answer| &answer.spots)) {
            let point = centre_of(spot.cell() + map.settings.corner);
            let Some(at) = self.pen.at(point) else { continue };
            if let Some(ahead) = self.pen.at(point + direction_of(spot.facing_degrees.into())).filter(|_| has_cone) {
                self.painter.arrow(at, (ahead - at).normalized() * 26.0, Stroke::new(2.0, color));
            }
            self.painter.circle(at, 10.0, color, Stroke::new(1.5, theme::GIZMO_SHADOW));
            self.painter.text(at, Align2::CENTER_CENTER, number, egui::FontId::proportional(12.5), Color32::BLACK);
        }
    }

    /// A path that is walked twice shows as seen if it is seen either time.
    fn route(&self) {
        let map = self.app.editor.map();
        let Some(route) = self.app.analyse.answer(map).map(|answer| &answer.route) else { return };
        let (unseen, mut seen): (Vec<_>, Vec<_>) = route.iter().partition(|stretch| stretch.watchers.is_empty());
        for stretch in unseen.iter().chain(&seen) {
            let color = route_color(self.app, !stretch.watchers.is_empty());
            self.thick_line(&stretch.path, color);
            self.pen.dot(stretch.path[0], if stretch.path.len() == 1 { 4.0 } else { 0.0 }, color);
        }
        seen.sort_by(|one, other| other.duration().total_cmp(&one.duration()));
        let mut taken: Vec<Pos2> = Vec::new();
        for stretch in seen {
            let middle = stretch.path[stretch.path.len() / 2];
            let is_free =
                |at: &Pos2| taken.iter().all(|other| (at.x - other.x).abs() > 150.0 || (at.y - other.y).abs() > 24.0);
            if let Some(at) = self.pen.at(middle).filter(|at| taken.len() < MOST_CAPTIONS && is_free(at)) {
                taken.push(at);
                let others = if stretch.watchers.len() > 1 {
                    format!(" +{}", stretch.watchers.len() - 1)
                } else {
                    String::new()
                };
                self.label(
                    middle,
                    &format!(
                        "{:.1} s: {}{others}",
                        stretch.duration(),
                        Place::Object(stretch.watchers[0]).describe(map)
                    ),
                );
            }
        }
    }
}
