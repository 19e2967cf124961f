//! Finding, selecting and moving objects.

use super::handles::{Handle, HandleDrag, handles_of};
use super::stamp::outline;
use super::{Editor, Gesture, Pointer};
use crate::map::{Id, Names, Object, Role};
use crate::play::Input;
use anyhow::Result;
use glam::DVec2;
use std::collections::BTreeSet;

impl Editor {
    pub fn selected(&self) -> impl Iterator<Item = (Id, &Object)> {
        self.selection.iter().filter_map(|&id| Some((id, &**self.map().objects.get(&id)?)))
    }

    /// The nearest unit in reach, as placed or as it stands now; or else the smallest shape under the pointer.
    pub fn object_at(&self, pointer: Pointer) -> Option<Id> {
        let cell_size = self.map().settings.bounds.cell_size;
        let rank = |id: Id, object: &Object| {
            let now = if object.patrol.waypoints.is_empty() && !self.play.is_walked(id) {
                object.position
            } else {
                self.play.pose(id, object).position
            };
            let distance = now.distance(pointer.position).min(object.position.distance(pointer.position));
            let width = if let Role::Hider(body) = object.role { body.width } else { 1.4 };
            match object.role.shape() {
                None => (distance <= pointer.reach.max(width / cell_size / 2.0)).then_some((0, distance)),
                Some(shape) => (distance <= pointer.reach || object.shape_test(cell_size)?(pointer.position))
                    .then_some((1, shape.size[0] * shape.size[1])),
            }
        };
        let found = self
            .map()
            .objects
            .iter()
            .filter(|_| !self.layers.objects.hidden)
            .filter_map(|(&id, object)| Some((rank(id, object)?, id)));
        found.min_by(|(left, _), (right, _)| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1))).map(|(_, id)| id)
    }

    pub(super) fn look_under_pointer(&mut self) {
        let pointer = self.pointer.filter(|_| self.tool.handles_objects() && !self.is_mid_gesture());
        self.hovered = pointer.and_then(|pointer| self.object_at(pointer));
    }

    pub fn hovered(&self) -> Option<&Object> {
        self.map().objects.get(&self.hovered?).map(|object| &**object)
    }

    /// Those of the selected object, if there is just one.
    pub fn handles(&self) -> Vec<(Handle, DVec2)> {
        let only = self
            .selected()
            .next()
            .filter(|_| self.selection.len() == 1 && self.layers.objects.is_editable() && self.tool.handles_objects());
        only.map(|(_, object)| handles_of(self.map(), object)).unwrap_or_default()
    }

    pub fn handle_at(&self, pointer: Pointer) -> Option<Handle> {
        let (_, object) = self.selected().next()?;
        // On a small or distant object, the object itself comes before a handle that is no nearer.
        let reach = pointer.reach.min(object.position.distance(pointer.position));
        let near = self
            .handles()
            .into_iter()
            .map(|(handle, point)| (point.distance(pointer.position), handle))
            .filter(|&(distance, _)| distance < reach);
        near.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, handle)| handle)
    }

    /// Starts on a handle or an object, if the pointer is on one that `wanted` takes.
    pub(super) fn grab(&mut self, pointer: Pointer, wanted: impl Fn(&Object) -> bool) -> Option<Box<dyn Gesture>> {
        if let Some((handle, &id)) = self.handle_at(pointer).zip(self.selection.first()) {
            return Some(Box::new(HandleDrag { id, handle, pressed_at: Some(pointer.position) }));
        }
        let id = self.object_at(pointer).filter(|id| wanted(&self.map().objects[id]))?;
        if pointer.double && matches!(self.map().objects[&id].role, Role::Door { .. }) {
            self.play.input(Input::SwitchDoor(id));
        }
        if pointer.shift || pointer.ctrl {
            _ = self.selection.remove(&id) || self.selection.insert(id);
        } else if !self.selection.contains(&id) {
            self.selection = [id].into();
        }
        Some(Box::new(Move { start: pointer.position, has_moved: false }))
    }

    pub fn select_all(&mut self) {
        self.selection = self.map().objects.keys().copied().collect();
    }

    /// By whole cells.
    pub fn nudge(&mut self, cells: DVec2) -> Result<()> {
        let ids = self.selection.clone();
        self.change_objects("Nudge", |map| map.edit_objects(ids, |object| object.position += cells))
    }

    pub fn duplicate(&mut self) -> Result<()> {
        let mut names = Names::of_objects(self.map());
        let copy = |(_, object): (Id, &Object)| Object {
            name: names.take(&object.name),
            position: object.position + 2.0,
            ..object.clone()
        };
        let copies: Vec<Object> = self.selected().map(copy).collect();
        let mut added = BTreeSet::new();
        self.change_objects("Duplicate", |map| added.extend(copies.into_iter().map(|copy| map.add(copy))))?;
        self.selection = added;
        Ok(())
    }
}

struct Move {
    start: DVec2,
    has_moved: bool,
}

impl Gesture for Move {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        // A click that slips a little is still a click.
        self.has_moved |= pointer.position.distance(self.start) > pointer.reach / 3.0;
        if !self.has_moved {
            return Ok(());
        }
        editor.ensure_editable(editor.layers.objects, "objects")?;
        let spacing = f64::from(editor.options.snap_cells.max(1));
        let (ids, shift) = (editor.selection.clone(), ((pointer.position - self.start) / spacing).round() * spacing);
        editor.redo_gesture("Move", |map| map.edit_objects(ids, |object| object.position += shift))
    }
}

pub struct BoxSelect {
    corners: [DVec2; 2],
    kept: BTreeSet<Id>,
}

impl BoxSelect {
    pub fn new(editor: &Editor, pointer: Pointer) -> Self {
        Self {
            corners: [pointer.position; 2],
            kept: if pointer.shift || pointer.ctrl { editor.selection.clone() } else { BTreeSet::new() },
        }
    }
}

impl Gesture for BoxSelect {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        self.corners[1] = pointer.position;
        let (min, max) = (self.corners[0].min(pointer.position), self.corners[0].max(pointer.position));
        let inside = |point: DVec2| point.clamp(min, max) == point;
        let objects = editor.map().objects.iter().filter(|_| !editor.layers.objects.hidden);
        let boxed =
            objects.filter(|&(&id, object)| inside(object.position) || inside(editor.play.pose(id, object).position));
        editor.selection = boxed.map(|(&id, _)| id).chain(self.kept.iter().copied()).collect();
        Ok(())
    }

    fn outline(&self) -> Vec<DVec2> {
        outline(self.corners[0], self.corners[1], false)
    }
}
