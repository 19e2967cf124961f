//! The canvas: it moves the camera, hands the pointer to the tools, and shows the picture.

use super::preview::Pane;
use super::{App, gizmos, inspector, menus, minimap, status, theme};
use crate::edit::{Pointer, Tool};
use crate::gpu::{CameraKind, Guides, HeatLayer, Overlay, Projection, Shot, Shows};
use crate::map::{Id, cell_of, direction_of, looks};
use anyhow::Result;
use eframe::egui::{self, Color32, CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Ui, pos2};
use fogwright_runtime::Revealer;
use glam::{DVec2, UVec2};

/// In points: how near counts as on a thing, and how near two presses are that make a double click.
const REACH: f64 = 9.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
const KEY_PAN_POINTS_A_SECOND: f64 = 700.0;

pub struct Canvas {
    pub rect: Rect,
    pub wants_fit: bool,
    pub shows_fog: bool,
    /// The part of the fog's texture that is shown in place of the picture.
    pub channel: Option<Shows>,
    pub team: Option<Id>,
    /// The name of the look in the right part of a split view, and where that part starts, from 0 to 1.
    pub compared: Option<String>,
    split: f32,
    /// Where the minimap was laid out in this frame.
    pub minimap: Option<Rect>,
    drag: Option<Drag>,
    last_press: Option<(f64, Pos2)>,
    last_pointer: Pos2,
    heading: DVec2,
    ghost: Option<(Revealer, Overlay)>,
    pub heat: HeatLayer,
    /// The grid point whose heat is read out.
    pub heat_pin: Option<DVec2>,
}

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Tool,
    Pan,
    Orbit,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            rect: Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            wants_fit: true,
            shows_fog: true,
            channel: None,
            team: None,
            compared: None,
            split: 0.5,
            minimap: None,
            drag: None,
            last_press: None,
            last_pointer: Pos2::ZERO,
            heading: DVec2::ZERO,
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

    fn pointer_at(&self, position: Pos2, modifiers: egui::Modifiers) -> Pointer {
        // What a gesture builds must not get in the way of its own pointer.
        let (map, projection) = (self.editor.document.base(), self.projection());
        let hits_obstacles = modifiers.alt || matches!(self.editor.tool(), Tool::Eraser | Tool::Fill);
        let surface = |point: DVec2| {
            let obstacle = hits_obstacles.then(|| map.catalog.material(map.obstacles.get(cell_of(point)))).flatten();
            map.ground_at(point) * map.settings.cells_per_step()
                + obstacle.map_or(0.0, |material| material.drawn_height_cells(&map.settings))
        };
        let rect = map.settings.rect().expand(4096);
        let point = projection
            .pick(vector(position - self.canvas.rect.min), surface)
            .clamp(crate::map::corner_of(rect.min), crate::map::corner_of(rect.max));
        let reach = REACH / projection.pixels_per_cell(projection.on_ground(map, point));
        Pointer {
            position: point,
            reach,
            ctrl: modifiers.command,
            shift: modifiers.shift,
            alt: modifiers.alt,
            double: false,
        }
    }

    /// Every event counts, so that a fast stroke follows the pointer's whole path however slow the frames are.
    fn take_pointer(&mut self, ui: &Ui, response: &egui::Response, event: &Event) -> Result<()> {
        let (modifiers, now, space) = ui.input(|input| (input.modifiers, input.time, input.key_down(Key::Space)));
        let (size, rect) = (self.canvas.size(), self.canvas.rect);
        let is_over = |position: Pos2| {
            rect.shrink(3.0).contains(position)
                && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
        };
        let is_free = self.dialogs.is_empty() && !egui::Popup::is_any_open(ui.ctx());
        match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if self.canvas.drag.is_none() && is_free && is_over(pos) =>
            {
                if self.canvas.compared.is_some()
                    && (pos.x - rect.lerp_inside(egui::vec2(self.canvas.split, 0.0)).x).abs() < 6.0
                {
                    return Ok(());
                }
                self.canvas.last_pointer = pos;
                let can_orbit = self.preferences.camera.kind == CameraKind::Game
                    && (button == PointerButton::Secondary || (space && modifiers.shift));
                let drag = if can_orbit {
                    Drag::Orbit
                } else if space || button != PointerButton::Primary {
                    Drag::Pan
                } else {
                    Drag::Tool
                };
                self.canvas.drag = Some(drag);
                if drag == Drag::Tool {
                    let double = self.canvas.last_press.take().is_some_and(|(time, at)| {
                        now - time < DOUBLE_CLICK_SECONDS && f64::from(at.distance(pos)) < REACH / 2.0
                    });
                    self.canvas.last_press = (!double).then_some((now, pos));
                    let before = self.editor.selection.clone();
                    self.editor.press(Pointer { double, ..self.pointer_at(pos, modifiers) })?;
                    if self.editor.selection != before && self.preferences.tab != inspector::Tab::Look {
                        self.preferences.tab = inspector::Tab::Edit;
                    }
                }
            }
            Event::PointerButton { pressed: false, .. } => self.end_drag()?,
            Event::PointerMoved(position) => {
                let (moved, camera) = (
                    vector(position - std::mem::replace(&mut self.canvas.last_pointer, position)),
                    &mut self.preferences.camera,
                );
                match self.canvas.drag {
                    Some(Drag::Pan) => camera.pan(self.editor.map(), size, moved),
                    Some(Drag::Orbit) => {
                        camera.yaw_degrees = (camera.yaw_degrees + 0.3 * moved.x).rem_euclid(360.0);
                        camera.pitch_degrees = (camera.pitch_degrees + 0.3 * moved.y).clamp(10.0, 90.0);
                    }
                    Some(Drag::Tool) if self.editor.options.brush(self.editor.tool()).is_some() => {
                        self.editor.move_to(self.pointer_at(position, modifiers))?
                    }
                    _ => {}
                }
            }
            Event::MouseWheel { unit, delta, source, modifiers, .. } if response.contains_pointer() && is_free => {
                let points = vector(delta) * if unit == MouseWheelUnit::Point { 1.0 } else { 50.0 };
                // Where the system does not say, fingers give themselves away by scrolling in fractions or sideways.
                let by_fingers = match source {
                    egui::MouseWheelSource::Unknown => {
                        unit == MouseWheelUnit::Point || delta.x != 0.0 || delta.y.fract() != 0.0
                    }
                    known => known != egui::MouseWheelSource::Wheel,
                };
                let (camera, at) = (&mut self.preferences.camera, vector(self.canvas.last_pointer - rect.min));
                if by_fingers && !modifiers.command {
                    camera.pan(self.editor.map(), size, points);
                } else {
                    camera.zoom(self.editor.map(), size, at, (points.y / 250.0).exp());
                }
            }
            Event::Zoom(factor) if response.contains_pointer() => {
                self.preferences.camera.zoom(
                    self.editor.map(),
                    size,
                    vector(self.canvas.last_pointer - rect.min),
                    factor.into(),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn end_drag(&mut self) -> Result<()> {
        if self.canvas.drag.take() == Some(Drag::Tool) { self.editor.release() } else { Ok(()) }
    }

    fn take_canvas_input(&mut self, ui: &Ui, response: &egui::Response, seconds: f64) -> Result<()> {
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in &events {
            // A figure is redrawn from scratch, so of the moves before a button only the last matters.
            if let Event::PointerButton { pos, pressed: false, modifiers, .. } = *event
                && self.canvas.drag == Some(Drag::Tool)
            {
                self.editor.move_to(self.pointer_at(pos, modifiers)).inspect_err(|_| self.canvas.drag = None)?;
            }
            self.take_pointer(ui, response, event)?;
        }
        // A release can go to another window.
        if !ui.input(|input| input.pointer.any_down()) {
            self.end_drag()?;
        }
        let is_on_canvas = self.canvas.drag.is_some() || (response.contains_pointer() && self.dialogs.is_empty());
        match is_on_canvas.then(|| self.pointer_at(self.canvas.last_pointer, modifiers)) {
            Some(pointer) if self.editor.pointer != Some(pointer) => self.editor.move_to(pointer)?,
            Some(_) => {}
            None => self.editor.pointer = None,
        }
        if self.canvas.drag == Some(Drag::Tool) && self.editor.tool() == Tool::Sculpt {
            ui.ctx().request_repaint();
            self.editor.hold(seconds)?;
        }
        self.take_arrows(ui, seconds);
        Ok(())
    }

    /// The arrows walk the walk tool's unit, and otherwise pan.
    fn take_arrows(&mut self, ui: &Ui, seconds: f64) {
        let is_free = self.dialogs.is_empty() && ui.memory(|memory| memory.focused().is_none());
        let down = |key| f64::from(is_free && ui.input(|input| input.key_down(key) && input.modifiers.is_none()));
        let arrows =
            DVec2::new(down(Key::ArrowRight) - down(Key::ArrowLeft), down(Key::ArrowDown) - down(Key::ArrowUp));
        let camera = &mut self.preferences.camera;
        if self.editor.walker().is_some() {
            let forward = direction_of(if camera.kind == CameraKind::Game { camera.yaw_degrees } else { 0.0 });
            let heading = (forward.perp() * arrows.x - forward * arrows.y).normalize_or_zero();
            if std::mem::replace(&mut self.canvas.heading, heading) != heading {
                self.clock.is_playing = true;
                self.editor.steer(heading);
            }
        } else if arrows != DVec2::ZERO {
            ui.ctx().request_repaint();
            camera.pan(self.editor.map(), self.canvas.size(), -arrows * KEY_PAN_POINTS_A_SECOND * seconds.min(0.1));
        }
    }

    /// Tints what the revealer under the pointer would reveal.
    fn update_ghost(&mut self, map_changed: bool) {
        let wanted = self.editor.ghost();
        if !map_changed && wanted == self.canvas.ghost.as_ref().map(|(revealer, _)| *revealer) {
            return;
        }
        let [red, green, blue] =
            self.editor.map().catalog.team(self.editor.team()).color.0.map(|channel| 128 + channel / 2);
        let seen = wanted
            .map(|revealer| (revealer, self.editor.play.preview(revealer)))
            .filter(|(_, mask)| !mask.rect().is_empty());
        self.canvas.ghost = seen.map(|(revealer, mask)| {
            let texels: Vec<_> =
                mask.rect().cells().map(|cell| [red, green, blue, 96 * u8::from(mask.get(cell))]).collect();
            (revealer, Overlay::new(self.preview.gpu(), mask.rect(), &texels))
        });
    }

    fn cursor(&self, ui: &Ui) -> CursorIcon {
        let on_something = |pointer| {
            self.editor.handle_at(pointer).is_some()
                || (self.editor.tool() == Tool::Select && self.editor.object_at(pointer).is_some())
        };
        match self.canvas.drag {
            Some(Drag::Pan | Drag::Orbit) => CursorIcon::Grabbing,
            None if ui.input(|input| input.key_down(Key::Space)) => CursorIcon::Grab,
            None if self.editor.pointer.is_some_and(on_something) => CursorIcon::PointingHand,
            _ if matches!(self.editor.tool(), Tool::Select | Tool::Walk) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), ui.pixels_per_point());
    let response = super::form::surface(ui, rect, "Canvas");
    app.canvas.rect = rect;
    if std::mem::take(&mut app.canvas.wants_fit) {
        app.preferences.camera.fit(app.editor.map(), app.canvas.size(), 0.04);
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
    app.update_ghost(matches!(updated, Ok(true)));
    app.update_analyses(ui.ctx());
    let warning = app.preview.take_warning();
    app.warn(updated.and_then(|_| warning.map_or(Ok(()), |warning| Err(warning.context("drawing without a picture")))));

    let projection = app.projection();
    app.canvas.heat.update(app.preview.gpu(), &app.editor.play, &projection);
    let units = if app.editor.layers.objects.hidden { Default::default() } else { app.preview.units.clone() };
    let has_fog = app.canvas.shows_fog && app.editor.map().has_fog();
    let shot = Shot {
        seconds: app.clock.seconds(&app.editor.play),
        shows: if has_fog { Shows::Fogged } else { Shows::Unfogged },
        guides: Guides { plain_ground: app.editor.layers.ground.hidden, ..app.preferences.guides },
        units: &units,
        background: theme::backdrop(ui),
        ..Shot::new(app.preferences.camera, pixels_of(ui, rect))
    };
    draw_pictures(app, ui, shot, compared.map(|look| look.name));
    minimap::draw(app, ui, shot);
    gizmos::draw(app, &ui.painter_at(rect), &units);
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
            .map(|(_, overlay)| overlay)
            .or(app.budget.overlay.as_ref())
            .or(app.analyse.overlay()),
        heat: Some(&canvas.heat).filter(|_| app.preferences.tab != inspector::Tab::Budget),
        ..shot
    };
    let part = |from: f32| Rect::from_min_max(pos2(from, 0.0), pos2(1.0, 1.0));
    painter.image(app.preview.draw(Pane::Main, play, &shot), rect, part(0.0), Color32::WHITE);
    if let Some((_, name)) = menus::CHANNELS.into_iter().find(|&(channel, _)| Some(channel) == canvas.channel) {
        gizmos::caption(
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
    gizmos::caption(
        &painter,
        pos2(x - 14.0, rect.top() + 12.0),
        egui::Align2::RIGHT_TOP,
        &play.map().catalog.look().name,
    );
    gizmos::caption(&painter, pos2(x + 14.0, rect.top() + 12.0), egui::Align2::LEFT_TOP, &name);
    let divider = ui.interact(
        Rect::from_x_y_ranges(x - 6.0..=x + 6.0, rect.y_range()),
        egui::Id::unique("divider"),
        egui::Sense::DRAG,
    );
    canvas.split = (canvas.split + divider.on_hover_cursor(CursorIcon::ResizeHorizontal).drag_delta().x / rect.width())
        .clamp(0.03, 0.97);
}
