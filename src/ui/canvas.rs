//! The canvas: the picture of the map, and what is drawn over it.

use super::ghost::{self, Ghost};
use super::pointer::Hand;
use super::preview::Pane;
use super::{App, gizmos, inspector, menus, minimap, pen, status, theme};

use crate::edit::Tool;
use crate::gpu::{Camera, Guides, HeatLayer, Projection, Shot, Shows};
use crate::map::{Id, looks};
use anyhow::Result;
use eframe::egui::{self, Color32, CursorIcon, Pos2, Rect, Ui, pos2};

use glam::{DVec2, UVec2};

pub struct Canvas {
    pub rect: Rect,
    pub wants_fit: bool,
    /// The camera as it was last fitted.
    fitted: Option<Camera>,
    pub shows_fog: bool,
    /// The part of the fog's texture that is shown in place of the picture.
    pub channel: Option<Shows>,
    pub team: Option<Id>,
    /// The name of the look in the right part of a split view, and where that part starts, from 0 to 1.
    pub compared: Option<String>,
    pub split: f32,
    /// Where the minimap was laid out in this frame.
    pub minimap: Option<Rect>,
    pub hand: Hand,
    pub ghost: Option<Ghost>,
    pub heat: HeatLayer,
    /// The grid point whose heat is read out.
    pub heat_pin: Option<DVec2>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            rect: Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            wants_fit: true,
            fitted: None,
            shows_fog: true,
            channel: None,
            team: None,
            compared: None,
            split: 0.5,
            minimap: None,
            hand: Hand::default(),
            ghost: None,
            heat: HeatLayer::default(),
            heat_pin: None,
        }
    }
}

impl Canvas {
    /// In points.
    pub fn size(&self) -> DVec2 {
        vector(self.rect.size()).max(DVec2::ONE)
    }
}

pub fn vector(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn pixels_of(ui: &Ui, rect: Rect) -> UVec2 {
    (vector(rect.size()) * f64::from(ui.pixels_per_point())).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(8192))
}

impl App {
    /// In points from the canvas's corner.
    pub(super) fn projection(&self) -> Projection {
        self.preferences.camera.projection(&self.editor.map().settings, self.canvas.size())
    }

    /// Where in the window a grid point on the ground is.
    pub fn screen_position(&self, point: DVec2) -> Option<Pos2> {
        self.projection()
            .ground_to_screen(self.editor.map(), point)
            .map(|at| self.canvas.rect.min + egui::vec2(at.x as f32, at.y as f32))
    }

    /// What the canvas shows, without gizmos.
    pub fn canvas_picture(&self) -> Result<image::RgbaImage> {
        self.preview.picture()
    }

    pub(super) fn viewed_team(&self) -> Option<usize> {
        self.editor.map().catalog.teams.iter().position(|team| Some(team.id) == self.canvas.team)
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
    let response = super::form::surface(ui, rect, "Canvas");
    let (canvas, camera) = (&mut app.canvas, &mut app.preferences.camera);
    // A map that was shown whole stays whole when the canvas or the kind of camera changes.
    let is_resized = std::mem::replace(&mut canvas.rect, rect) != rect;
    let fitted = canvas.fitted.filter(|fitted| (fitted.target, fitted.span) == (camera.target, camera.span));
    if std::mem::take(&mut canvas.wants_fit) || fitted.is_some_and(|fitted| is_resized || fitted.kind != camera.kind) {
        camera.fit(app.editor.map(), canvas.size(), 0.04);
        canvas.fitted = Some(*camera);
    }
    let seconds = f64::from(ui.input(|input| input.stable_dt));
    let outcome = app.take_canvas_input(ui, &response, seconds);
    app.warn(outcome);

    app.clock.advance(&mut app.editor.play, seconds);
    let team = app.viewed_team();
    let compared = app
        .canvas
        .compared
        .as_ref()
        .and_then(|name| looks::available(&app.editor.map().catalog).into_iter().find(|look| look.name == *name));
    let updated = app.preview.update(&mut app.editor, &app.preferences, team, compared.as_ref(), seconds);
    ghost::update(app, matches!(updated, Ok(true)));
    app.update_analyses(ui.ctx());
    let warning = app.preview.take_warning();
    app.warn(updated.and_then(|_| warning.map_or(Ok(()), |warning| Err(warning.context("drawing without a picture")))));

    let projection = app.projection();
    app.canvas.heat.update(app.preview.gpu(), &app.editor.play, &projection);
    let units = if app.editor.layers.objects.hidden { Default::default() } else { app.preview.units.clone() };
    let has_fog = app.canvas.shows_fog && app.editor.map().has_fog();
    // The look is judged as it is.
    let thin_fog = app.preferences.thins_fog
        && !matches!(app.editor.tool(), Tool::Select | Tool::Walk)
        && app.preferences.tab != inspector::Tab::Look;
    let shot = Shot {
        seconds: app.clock.seconds(&app.editor.play),
        shows: if has_fog { Shows::Fogged } else { Shows::Unfogged },
        guides: Guides { plain_ground: app.editor.layers.ground.hidden, thin_fog, ..app.preferences.guides },
        units: &units,
        background: theme::backdrop(ui),
        ..Shot::new(app.preferences.camera, pixels_of(ui, rect))
    };
    draw_pictures(app, ui, shot, compared.map(|look| look.name));
    minimap::draw(app, ui, shot);
    gizmos::draw(app, &ui.painter_at(rect), &units);
    ghost::draw(app, &ui.painter_at(rect));
    super::crowd::legend::draw(app, ui, &response);
    super::analyse::draw(app, ui);
    status::show_notice(app, ui, rect);
    if response.contains_pointer() {
        ui.ctx().set_cursor_icon(app.cursor(ui));
    }
    if app.clock.is_playing || app.editor.play.is_busy() || app.preview.is_busy() || app.canvas.heat.is_busy() {
        ui.ctx().request_repaint();
    }
}

fn draw_pictures(app: &mut App, ui: &mut Ui, shot: Shot, compared: Option<String>) {
    let (canvas, play) = (&mut app.canvas, &app.editor.play);
    let (rect, painter) = (canvas.rect, ui.painter_at(canvas.rect));
    let shot = Shot {
        shows: canvas.channel.unwrap_or(shot.shows),
        overlay: canvas
            .ghost
            .as_ref()
            .map(|ghost| &ghost.overlay)
            .or(app.budget.overlay.as_ref())
            .or(app.analyse.overlay()),
        heat: Some(&canvas.heat).filter(|_| app.preferences.tab != inspector::Tab::Budget),
        ..shot
    };
    let part = |from: f32| Rect::from_min_max(pos2(from, 0.0), pos2(1.0, 1.0));
    painter.image(app.preview.draw(Pane::Main, play, &shot), rect, part(0.0), Color32::WHITE);
    if let Some((_, name)) = menus::CHANNELS.into_iter().find(|&(channel, _)| Some(channel) == canvas.channel) {
        pen::caption(
            &painter,
            rect.left_top() + egui::vec2(12.0, 12.0),
            egui::Align2::LEFT_TOP,
            &format!("Fog texture: {name}"),
        );
    }
    let Some(name) = compared else { return };
    let x = rect.left() + canvas.split * rect.width();
    painter.image(
        app.preview.draw(Pane::Compared, play, &shot),
        rect.with_min_x(x),
        part(canvas.split),
        Color32::WHITE,
    );
    painter.vline(x, rect.y_range(), (2.0, theme::GIZMO));
    pen::caption(&painter, pos2(x - 14.0, rect.top() + 12.0), egui::Align2::RIGHT_TOP, &play.map().catalog.look().name);
    pen::caption(&painter, pos2(x + 14.0, rect.top() + 12.0), egui::Align2::LEFT_TOP, &name);
    let divider = ui.interact(
        Rect::from_x_y_ranges(x - 6.0..=x + 6.0, rect.y_range()),
        egui::Id::unique("divider"),
        egui::Sense::DRAG,
    );
    canvas.split = (canvas.split + divider.on_hover_cursor(CursorIcon::ResizeHorizontal).drag_delta().x / rect.width())
        .clamp(0.03, 0.97);
}
