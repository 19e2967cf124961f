//! The handles of a selected object, and what dragging each does.

use super::{Editor, Gesture, Pointer};
use crate::map::{Id, Map, Object, Role, Senses, direction_of, facing_of, round_to};
use anyhow::Result;
use fogwright_runtime::limits::MAX_RADIUS_CELLS;
use glam::DVec2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    Radius,
    Facing,
    Cone,
    Size,
    Waypoint(usize),
}

impl Handle {
    pub fn name(self) -> &'static str {
        match self {
            Self::Radius => "Change radius",
            Self::Facing => "Turn",
            Self::Cone => "Change cone",
            Self::Size => "Resize",
            Self::Waypoint(_) => "Move waypoint",
        }
    }
}

/// Each handle, at its grid point.
pub fn handles_of(map: &Map, object: &Object) -> Vec<(Handle, DVec2)> {
    let cell_size = map.settings.bounds.cell_size;
    let toward = |degrees: f64, cells: f64| object.position + direction_of(object.facing_degrees + degrees) * cells;
    let mut handles: Vec<_> =
        object.waypoints().enumerate().skip(1).map(|(index, point)| (Handle::Waypoint(index), point)).collect();
    if let Some(Senses { sight, .. }) = map.senses_of(object) {
        let radius = sight.radius / cell_size;
        handles.extend([
            (Handle::Radius, toward(0.0, radius)),
            (Handle::Facing, toward(0.0, radius / 2.0)),
            (Handle::Cone, toward(sight.cone_degrees / 2.0, radius)),
        ]);
    }
    if let Some(axes) = object.shape_axes(cell_size) {
        handles.extend([
            (Handle::Size, object.position + axes * DVec2::ONE),
            (Handle::Facing, toward(0.0, axes.y_axis.length() + 3.0)),
        ]);
    }
    handles
}

/// Overrides the values of a revealer that `change` changes.
pub fn edit_senses(map: &mut Map, id: Id, change: impl FnOnce(&mut Senses)) {
    let Some(before) = map.objects.get(&id).and_then(|object| map.senses_of(object)) else { return };
    let mut after = before;
    change(&mut after);
    map.edit_objects([id], |object| {
        if let Role::Revealer(overrides) = &mut object.role {
            overrides.record(&before, &after);
        }
    });
}

/// Whole degrees; with Shift, fifteens.
pub(super) fn snapped_degrees(degrees: f64, pointer: Pointer) -> f64 {
    let step = if pointer.shift { 15.0 } else { 1.0 };
    (degrees / step).round() * step
}

pub struct HandleDrag {
    pub id: Id,
    pub handle: Handle,
    /// Until the pointer leaves here, a press changes nothing.
    pub pressed_at: Option<DVec2>,
}

impl Gesture for HandleDrag {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        self.pressed_at.take_if(|start| *start != pointer.position);
        let (id, Some(object), None) =
            (self.id, editor.document.base().objects.get(&self.id).cloned(), self.pressed_at)
        else {
            return Ok(());
        };
        let (offset, snapped) = (pointer.position - object.position, editor.options.snap(pointer.position));
        let cell_size = editor.map().settings.bounds.cell_size;
        editor.redo_gesture(self.handle.name(), |map| match self.handle {
            Handle::Radius => {
                let cells = round_to(offset.length(), 2.0).clamp(0.5, MAX_RADIUS_CELLS.into());
                edit_senses(map, id, |senses| senses.sight.radius = round_to(cells * cell_size, 1e9));
            }
            Handle::Cone => {
                let cone = 2.0 * direction_of(object.facing_degrees).angle_to(offset).abs().to_degrees();
                let cone = if cone < 350.0 { snapped_degrees(cone, pointer).max(1.0) } else { 360.0 };
                edit_senses(map, id, |senses| senses.sight.cone_degrees = cone);
            }
            Handle::Facing => map.edit_objects([id], |object| {
                object.facing_degrees = snapped_degrees(facing_of(offset), pointer) % 360.0
            }),
            Handle::Size => map.edit_objects([id], |object| {
                let along = direction_of(object.facing_degrees);
                if let Some(shape) = object.role.shape_mut() {
                    shape.size = [along.perp(), along]
                        .map(|axis| round_to((2.0 * offset.dot(axis).abs()).round().max(1.0) * cell_size, 1e9));
                }
            }),
            Handle::Waypoint(index) => map.edit_objects([id], |object| {
                object.patrol.waypoints[index].offset = (snapped - object.position).into()
            }),
        })
    }
}
