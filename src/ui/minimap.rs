//! The whole map with its fog, and the camera's frame on it.

use super::canvas::{pixels_of, vector};
use super::preview::Pane;
use super::{App, form, theme};
use crate::gpu::{Camera, Guides, Shot};
use crate::map::corner_of;
use eframe::egui::{self, Color32, Rect, Ui, pos2};
use glam::DVec2;

/// Takes its place and its clicks. It is drawn later in the frame, when the fog is up to date.
pub fn lay_out(app: &mut App, ui: &mut Ui) {
    let cells = corner_of(app.editor.map().settings.bounds.rect().max);
    let room = egui::vec2(ui.available_width(), (ui.available_width() * (cells.y / cells.x) as f32).clamp(60.0, 190.0));
    let rect = Rect::from_min_size(ui.cursor().min, room);
    app.canvas.minimap = Some(rect);
    if let Some(position) = form::surface(ui, rect, "Minimap picture").interact_pointer_pos() {
        let (map, size) = (app.editor.map(), vector(rect.size()));
        let point = camera(app, rect).projection(&map.settings, size).on_level(vector(position - rect.min), 0.0);
        app.preferences.camera.look_at(map, point);
    }
}

fn camera(app: &App, rect: Rect) -> Camera {
    let mut camera = Camera::default();
    camera.fit(app.editor.map(), vector(rect.size()), 0.0);
    camera
}

pub fn draw(app: &mut App, ui: &Ui, main: Shot) {
    let Some(rect) = app.canvas.minimap.take() else { return };
    let camera = camera(app, rect);
    let texture = app.preview.draw(
        Pane::Minimap,
        &app.editor.play,
        &Shot { camera, size: pixels_of(ui, rect), guides: Guides::default(), ..main },
    );
    let painter = egui::Painter::new(ui.ctx().clone(), ui.layer_id(), rect);
    painter.image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);

    let (map, main, size) = (app.editor.map(), app.projection(), app.canvas.size());
    let own = camera.projection(&map.settings, vector(rect.size()));
    let corner = |pixel: DVec2| own.ground_to_screen(map, main.on_level(pixel, app.preferences.camera.target_height));
    let corners = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)].into_iter().filter_map(corner);
    painter.add(egui::Shape::closed_line(
        corners.map(|at| rect.min + egui::vec2(at.x as f32, at.y as f32)).collect(),
        (1.5, theme::GIZMO),
    ));
}
