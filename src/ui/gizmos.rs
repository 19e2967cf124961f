//! Lines over the picture: bounds, ranges, patrols, handles and the brush.

use super::pen::{Pen, caption};
use super::{App, theme};
use crate::edit::{Handle, Symmetry, outline};

use crate::map::{Id, Map, Object, SiteKind, corner_of, direction_of};
use crate::play::{Pose, Unit};
use eframe::egui::{self, Color32, Painter, Pos2, Stroke};
use glam::DVec2;
use lucide_icons::Icon;

/// With more objects than this only selected ones get lines, and no more of those than this.
const MOST_OBJECTS: usize = 300;
const MOST_MARKS: usize = 3000;

pub fn draw(app: &App, painter: &Painter, units: &[Unit]) {
    let (editor, map) = (&app.editor, app.editor.map());
    let pen = Pen::new(app, painter);
    let (min, max, centre) =
        (corner_of(map.settings.rect().min), corner_of(map.settings.rect().max), map.settings.centre());
    pen.line(&outline(min, max, false), Stroke::new(1.0, theme::GIZMO.gamma_multiply(0.3)));
    if !editor.layers.objects.hidden {
        objects(app, &pen, units);
    }

    let symmetry = editor.options.symmetry;
    let mirror = Stroke::new(1.0, theme::MIRROR.gamma_multiply(0.7));
    if matches!(symmetry, Symmetry::EastWest | Symmetry::FourWays) {
        pen.dashes(&[centre.with_y(min.y), centre.with_y(max.y)], mirror);
    }
    if matches!(symmetry, Symmetry::NorthSouth | Symmetry::FourWays) {
        pen.dashes(&[centre.with_x(min.x), centre.with_x(max.x)], mirror);
    }
    if symmetry != Symmetry::Off {
        pen.dot(centre, 3.0, theme::MIRROR);
    }
    let tool_line = editor.outline();
    for (index, flip) in symmetry.flips().iter().enumerate() {
        let image: Vec<DVec2> = tool_line.iter().map(|&point| centre + flip.matrix() * (point - centre)).collect();
        pen.strong_line(&image, if index == 0 { theme::GIZMO } else { theme::MIRROR });
    }
    if let Some(region) = editor.region {
        pen.strong_line(&outline(corner_of(region.min), corner_of(region.max), false), theme::SELECTED);
    }
    if map.objects.is_empty() && !map.has_agents() {
        let text = "There is no fog until you place a revealer.";
        caption(painter, app.canvas.rect.center_top() + egui::vec2(0.0, 16.0), egui::Align2::CENTER_TOP, text);
    }
}

fn objects(app: &App, pen: &Pen, units: &[Unit]) {
    let (editor, map) = (&app.editor, pen.map);
    let viewer = app.viewed_team().map(|team| map.catalog.teams[team].id);
    for (&id, object) in map
        .objects
        .iter()
        .filter(|(id, _)| !editor.selection.contains(id))
        .take(if map.objects.len() > MOST_OBJECTS { 0 } else { usize::MAX })
    {
        let color = theme::color(map.catalog.team(object.team).color);
        let pose = editor.play.pose(id, object);
        pen.shape(app, id, object, if object.has_team() { color } else { theme::GIZMO }.gamma_multiply(0.7));
        if app.preferences.ranges && viewer.is_none_or(|viewer| viewer == object.team) {
            if editor.play.is_present(id) {
                pen.line(&range(map, object, pose), Stroke::new(1.0, color.gamma_multiply(0.75)));
            }
            pen.dashes(&route(object), Stroke::new(1.0, color.gamma_multiply(0.55)));
        }
        // A unit that is not shown can still be found and selected.
        if app.preferences.ranges && object.is_unit() && units.binary_search_by_key(&id, |unit| unit.id).is_err() {
            pen.ring(pose.position, 4.0, Stroke::new(1.0, color.gamma_multiply(0.45)));
        }
    }
    let handles = editor.handles();
    for (index, (id, object)) in editor.selected().take(MOST_MARKS).enumerate() {
        let pose = editor.play.pose(id, object);
        if editor.selection.len() > MOST_OBJECTS {
            pen.at(pose.position).into_iter().for_each(|at| {
                _ = pen.painter.rect_filled(egui::Rect::from_center_size(at, [4.0; 2].into()), 0.0, theme::SELECTED)
            });
            continue;
        }
        pen.shape(app, id, object, theme::SELECTED);
        pen.strong_line(&range(map, object, pose), theme::SELECTED);
        let spots = object.site().filter(|site| site.kind != SiteKind::Spawn).map_or(0, |site| site.spots);
        map.points_in(object, spots)
            .into_iter()
            .for_each(|spot| pen.ring(spot, 3.5, Stroke::new(1.0, theme::SELECTED)));
        if pose != Pose::of(object) && !handles.is_empty() {
            // The handles stay as the unit was placed, while it walks.
            pen.dashes(&range(map, object, Pose::of(object)), Stroke::new(1.0, theme::SELECTED.gamma_multiply(0.4)));
        }
        if editor.selection.len() == 1 {
            number_waypoints(pen, object);
        }
        pen.dashes(&route(object), Stroke::new(1.5, theme::SELECTED));
        if object.is_unit() {
            pen.ring(pose.position, 11.0, Stroke::new(2.0, theme::SELECTED));
            pen.dot(object.position, if pose.position == object.position { 0.0 } else { 4.0 }, theme::SELECTED);
        }
        let hides_a_handle = |at: &Pos2| {
            handles
                .iter()
                .filter_map(|&(_, point)| pen.at(point))
                .any(|handle| handle.distance(*at + egui::vec2(0.0, 26.0)) < 30.0)
        };
        if let Some(at) = pen.at(pose.position).filter(|at| index < 8 && !object.name.is_empty() && !hides_a_handle(at))
        {
            caption(pen.painter, at + egui::vec2(0.0, 19.0), egui::Align2::CENTER_TOP, &object.name);
        }
    }
    let hovered = editor.pointer.and_then(|pointer| editor.handle_at(pointer));
    for (handle, point) in handles {
        if let Some((_, object)) = editor.selected().next().filter(|_| handle == Handle::Facing) {
            pen.line(&[object.position, point], Stroke::new(1.0, theme::SELECTED));
        }
        pen.handle(handle, point, hovered == Some(handle));
    }
}

fn number_waypoints(pen: &Pen, object: &Object) {
    let stops = (1..).zip(object.waypoints().zip(&object.patrol.waypoints)).skip(1).take(MOST_OBJECTS);
    for (number, (point, waypoint)) in stops {
        let wait =
            if waypoint.wait_seconds > 0.0 { format!(", waits {} s", waypoint.wait_seconds) } else { String::new() };
        let at = pen.at(point).map(|at| at + egui::vec2(14.0, -10.0));
        at.into_iter().for_each(|at| caption(pen.painter, at, egui::Align2::LEFT_BOTTOM, &format!("{number}{wait}")));
    }
}

/// The outline of a revealer's radius and cone.
fn range(map: &Map, object: &Object, pose: Pose) -> Vec<DVec2> {
    let Some(sight) = map.senses_of(object).map(|senses| senses.sight) else { return Vec::new() };
    let (radius, steps) = (sight.radius / map.settings.bounds.cell_size, (sight.cone_degrees / 5.0).ceil());
    let arc = (0..=steps as u32).map(|step| {
        pose.position
            + direction_of(pose.facing_degrees + sight.cone_degrees * (f64::from(step) / steps - 0.5)) * radius
    });
    let apex = (sight.cone_degrees < 360.0).then_some(pose.position);
    apex.into_iter().chain(arc).chain(apex).collect()
}

fn route(object: &Object) -> Vec<DVec2> {
    let closes = !object.patrol.back_and_forth && object.patrol.waypoints.len() > 2;
    object.waypoints().chain(object.waypoints().take(closes.into())).collect()
}

impl Pen<'_> {
    /// A door's or an area's outline; dashed while it is open or not there.
    fn shape(&self, app: &App, id: Id, object: &Object, color: Color32) {
        let Some((shape, axes)) = object.role.shape().zip(object.shape_axes(self.map.settings.bounds.cell_size)) else {
            return;
        };
        let points: Vec<DVec2> = outline(DVec2::NEG_ONE, DVec2::ONE, shape.round)
            .into_iter()
            .map(|own| object.position + axes * own)
            .collect();
        if app.editor.play.is_present(id) {
            self.line(&points, Stroke::new(1.2, color))
        } else {
            self.dashes(&points, Stroke::new(1.2, color))
        }
    }

    fn handle(&self, handle: Handle, point: DVec2, is_hovered: bool) {
        let Some(at) = self.at(point) else { return };
        let icon = match handle {
            Handle::Radius | Handle::Size => Some(Icon::MoveDiagonal),
            Handle::Facing => Some(Icon::RotateCw),
            Handle::Cone => Some(Icon::ChartPie),
            Handle::Waypoint(_) => None,
        };
        let fill = if is_hovered { theme::GIZMO } else { theme::SELECTED };
        self.painter.circle(at, if icon.is_some() { 8.5 } else { 5.0 }, fill, Stroke::new(1.5, theme::GIZMO_SHADOW));
        icon.into_iter().for_each(|icon| {
            _ = self.painter.text(at, egui::Align2::CENTER_CENTER, icon, theme::icon_font(11.0), Color32::BLACK)
        });
        if is_hovered {
            caption(self.painter, at + egui::vec2(18.0, 0.0), egui::Align2::LEFT_CENTER, handle.name());
        }
    }
}
