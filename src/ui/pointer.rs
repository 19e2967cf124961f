//! Input on the canvas: it moves the camera, or goes to the tool.

use super::canvas::vector;
use super::{App, inspector};
use crate::edit::{Pointer, Tool};
use crate::gpu::CameraKind;
use crate::map::{cell_of, direction_of};
use anyhow::Result;
use eframe::egui::{self, CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Pos2, Ui};
use glam::DVec2;

/// In points: how near counts as on a thing, and how near two presses are that make a double click.
const REACH: f64 = 9.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
const KEY_PAN_POINTS_A_SECOND: f64 = 700.0;

/// What is kept from one event to the next.
#[derive(Default)]
pub struct Hand {
    drag: Option<Drag>,
    last_press: Option<(f64, Pos2)>,
    last_pointer: Pos2,
    heading: DVec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Tool,
    Pan,
    Orbit,
}

impl App {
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
                if self.canvas.hand.drag.is_none() && is_free && is_over(pos) =>
            {
                if self.canvas.compared.is_some()
                    && (pos.x - rect.lerp_inside(egui::vec2(self.canvas.split, 0.0)).x).abs() < 6.0
                {
                    return Ok(());
                }
                self.canvas.hand.last_pointer = pos;
                let can_orbit = self.preferences.camera.kind == CameraKind::Game
                    && (button == PointerButton::Secondary || (space && modifiers.shift));
                let drag = if can_orbit {
                    Drag::Orbit
                } else if space || button != PointerButton::Primary {
                    Drag::Pan
                } else {
                    Drag::Tool
                };
                self.canvas.hand.drag = Some(drag);
                if drag == Drag::Tool {
                    let double = self.canvas.hand.last_press.take().is_some_and(|(time, at)| {
                        now - time < DOUBLE_CLICK_SECONDS && f64::from(at.distance(pos)) < REACH / 2.0
                    });
                    self.canvas.hand.last_press = (!double).then_some((now, pos));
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
                    vector(position - std::mem::replace(&mut self.canvas.hand.last_pointer, position)),
                    &mut self.preferences.camera,
                );
                match self.canvas.hand.drag {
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
                let (camera, at) = (&mut self.preferences.camera, vector(self.canvas.hand.last_pointer - rect.min));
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
                    vector(self.canvas.hand.last_pointer - rect.min),
                    factor.into(),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn end_drag(&mut self) -> Result<()> {
        if self.canvas.hand.drag.take() != Some(Drag::Tool) {
            return Ok(());
        }
        if self.editor.document.base() != self.editor.map() {
            self.preferences.first_steps.note(self.editor.tool());
        }
        self.editor.release()
    }

    pub(super) fn take_canvas_input(&mut self, ui: &Ui, response: &egui::Response, seconds: f64) -> Result<()> {
        let (events, modifiers) = ui.input(|input| (input.events.clone(), input.modifiers));
        for event in &events {
            // A figure is redrawn from scratch, so of the moves before a button only the last matters.
            if let Event::PointerButton { pos, pressed: false, modifiers, .. } = *event
                && self.canvas.hand.drag == Some(Drag::Tool)
            {
                self.editor.move_to(self.pointer_at(pos, modifiers)).inspect_err(|_| self.canvas.hand.drag = None)?;
            }
            self.take_pointer(ui, response, event)?;
        }
        // A release can go to another window.
        if !ui.input(|input| input.pointer.any_down()) {
            self.end_drag()?;
        }
        let is_on_canvas = self.canvas.hand.drag.is_some() || (response.contains_pointer() && self.dialogs.is_empty());
        match is_on_canvas.then(|| self.pointer_at(self.canvas.hand.last_pointer, modifiers)) {
            Some(pointer) if self.editor.pointer != Some(pointer) => self.editor.move_to(pointer)?,
            Some(_) => {}
            None => self.editor.pointer = None,
        }
        if self.canvas.hand.drag == Some(Drag::Tool) && self.editor.tool() == Tool::Sculpt {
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
            if std::mem::replace(&mut self.canvas.hand.heading, heading) != heading {
                self.clock.is_playing = true;
                self.editor.steer(heading);
            }
        } else if arrows != DVec2::ZERO {
            ui.ctx().request_repaint();
            camera.pan(self.editor.map(), self.canvas.size(), -arrows * KEY_PAN_POINTS_A_SECOND * seconds.min(0.1));
        }
    }

    pub(super) fn cursor(&self, ui: &Ui) -> CursorIcon {
        let on_something = |pointer| {
            self.editor.handle_at(pointer).is_some()
                || (self.editor.tool() == Tool::Select && self.editor.hovered().is_some())
        };
        match self.canvas.hand.drag {
            Some(Drag::Pan | Drag::Orbit) => CursorIcon::Grabbing,
            None if ui.input(|input| input.key_down(Key::Space)) => CursorIcon::Grab,
            None if self.editor.pointer.is_some_and(on_something) => CursorIcon::PointingHand,
            _ if matches!(self.editor.tool(), Tool::Select | Tool::Walk) => CursorIcon::Default,
            _ => CursorIcon::Crosshair,
        }
    }
}
