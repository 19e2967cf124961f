//! Drawing over the canvas in grid coordinates. Lines follow the ground in both cameras.

use super::{App, theme};
use crate::gpu::Projection;
use crate::map::Map;
use eframe::egui::{self, Color32, Painter, Pos2, Stroke};
use glam::DVec2;

pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub map: &'a Map,
    projection: Projection,
    corner: Pos2,
}

pub fn caption(painter: &Painter, position: Pos2, anchor: egui::Align2, text: &str) {
    let galley = painter.layout_no_wrap(text.to_owned(), egui::FontId::proportional(12.5), theme::GIZMO);
    let rect = anchor.anchor_size(position, galley.size());
    painter.rect_filled(rect.expand2(egui::vec2(6.0, 3.0)), 4.0, Color32::from_black_alpha(170));
    painter.galley(rect.min, galley, theme::GIZMO);
}

impl<'a> Pen<'a> {
    pub fn new(app: &'a App, painter: &'a Painter) -> Self {
        Self { painter, map: app.editor.map(), projection: app.projection(), corner: app.canvas.rect.min }
    }

    pub fn at(&self, point: DVec2) -> Option<Pos2> {
        self.projection.ground_to_screen(self.map, point).map(|at| self.corner + egui::vec2(at.x as f32, at.y as f32))
    }

    /// The runs of a line that are in front of the camera and near the canvas, in pieces short enough to follow the ground.
    fn runs(&self, points: &[DVec2]) -> Vec<Vec<Pos2>> {
        let pieces = |&[from, to]: &[DVec2; 2]| {
            let on_screen = self.at(from).zip(self.at(to)).map_or(f32::MAX, |(from, to)| from.distance(to));
            let count = (on_screen / 12.0).ceil().clamp(1.0, 400.0) as u32;
            (0..count).map(move |step| from.lerp(to, f64::from(step) / f64::from(count)))
        };
        let near = self.painter.clip_rect().expand(2000.0);
        let fine = points.array_windows().flat_map(pieces).chain(points.last().copied());
        let projected: Vec<Option<Pos2>> = fine.map(|point| self.at(point).filter(|&at| near.contains(at))).collect();
        projected
            .split(Option::is_none)
            .filter(|run| run.len() > 1)
            .map(|run| run.iter().flatten().copied().collect())
            .collect()
    }

    pub fn line(&self, points: &[DVec2], stroke: Stroke) {
        self.runs(points).into_iter().for_each(|run| _ = self.painter.line(run, stroke));
    }

    /// It shows on light ground and on dark.
    pub fn strong_line(&self, points: &[DVec2], color: Color32) {
        self.line(points, Stroke::new(3.5, theme::GIZMO_SHADOW));
        self.line(points, Stroke::new(1.5, color));
    }

    pub fn dashes(&self, points: &[DVec2], stroke: Stroke) {
        self.runs(points).iter().for_each(|run| self.painter.extend(egui::Shape::dashed_line(run, stroke, 5.0, 4.0)));
    }

    pub fn dot(&self, point: DVec2, radius: f32, color: Color32) {
        self.at(point).into_iter().for_each(|at| _ = self.painter.circle_filled(at, radius, color));
    }

    pub fn ring(&self, point: DVec2, radius: f32, stroke: Stroke) {
        self.at(point).into_iter().for_each(|at| _ = self.painter.circle_stroke(at, radius, stroke));
    }
}
