//! Editing: the document, and the tools as state machines over plain input. Nothing here knows of a window.

mod document;
mod handles;
mod measure;
mod paint;
mod place;
pub mod recovery;
mod region;
mod select;
mod shapes;
mod stamp;
mod strokes;
mod tool;
pub mod watch;

pub use crate::map::Symmetry;
pub use document::{Document, MOST_UNDO_BYTES};
pub use handles::{Handle, edit_senses};
pub use measure::Marks;
pub use region::Turn;
pub use stamp::{Brush, outline};
pub use tool::{Form, Ink, Layer, Layers, Options, Pointer, Sculpt, Tool};

use crate::map::{Id, Map, Role, cell_of};
use crate::play::{Input, Play};
use anyhow::{Context, Result, ensure};
use fogwright_runtime::CellRect;
use glam::DVec2;
use paint::Paint;
use std::collections::BTreeSet;

/// What a tool does from a press until it ends. All of it is one step of undo.
trait Gesture {
    /// The pointer is here. This is called for the first press too.
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()>;

    /// A further press, for a gesture that outlasts a release.
    fn press(&mut self, _pointer: Pointer) -> Next {
        Next::End
    }

    fn release(&mut self) -> Next {
        Next::End
    }

    fn hold(&mut self, _editor: &mut Editor, _seconds: f64) -> Result<()> {
        Ok(())
    }

    fn end(&mut self, _editor: &mut Editor) -> Result<()> {
        Ok(())
    }

    fn turn(&mut self, _turn: Turn) {}

    /// A line to draw, through grid points.
    fn outline(&self) -> Vec<DVec2> {
        Vec::new()
    }

    /// The size of what is being dragged out, in cells.
    fn extent(&self) -> Option<DVec2> {
        None
    }
}

#[derive(PartialEq)]
enum Next {
    GoOn,
    End,
}

pub struct Editor {
    pub document: Document,
    /// It follows the document's map at each of its updates.
    pub play: Play,
    pub options: Options,
    pub layers: Layers,
    pub selection: BTreeSet<Id>,
    /// In grid coordinates.
    pub region: Option<CellRect>,
    /// `None` while it is off the canvas.
    pub pointer: Option<Pointer>,
    pub marks: Marks,
    /// What was under the pointer when it last moved outside a gesture. Looking costs a pass over all objects.
    hovered: Option<Id>,
    /// The pointer has not moved since a gesture ended.
    has_just_ended: bool,
    tool: Tool,
    gesture: Option<Box<dyn Gesture>>,
    clipboard: Option<region::Clip>,
    last_painted: Option<DVec2>,
}

impl Editor {
    pub fn new(document: Document) -> Result<Self> {
        Ok(Self {
            play: Play::new(document.map())?,
            document,
            options: Options::default(),
            layers: Layers::default(),
            selection: BTreeSet::new(),
            region: None,
            pointer: None,
            marks: Marks::default(),
            hovered: None,
            has_just_ended: false,
            tool: Tool::default(),
            gesture: None,
            clipboard: None,
            last_painted: None,
        })
    }

    /// Goes on with another document, and with the same tool, brushes and clipboard.
    pub fn open(&mut self, document: Document) -> Result<()> {
        let fresh = Self::new(document)?;
        *self = Self {
            tool: self.tool,
            options: self.options.for_another_map(),
            clipboard: self.clipboard.take(),
            ..fresh
        };
        Ok(())
    }

    pub fn map(&self) -> &Map {
        self.document.map()
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) -> Result<()> {
        let ended = self.end_gesture();
        self.tool = tool;
        self.look_under_pointer();
        self.region.take_if(|_| tool != Tool::Region);
        ended
    }

    pub fn is_mid_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn hint(&self) -> &'static str {
        if self.marks.is_picking { "Click a point or a unit, or drag a box." } else { self.tool.hint() }
    }

    /// The line that the tool shows: that of its gesture, or its brush.
    pub fn outline(&self) -> Vec<DVec2> {
        let brush =
            self.options.brush(self.tool).zip(self.pointer).map(|(brush, pointer)| brush.outline(pointer.position));
        brush.or_else(|| self.gesture.as_ref().map(|gesture| gesture.outline())).unwrap_or_default()
    }

    pub fn extent(&self) -> Option<DVec2> {
        self.gesture.as_ref()?.extent()
    }

    /// The material that is painted: the chosen one, or else the map's first.
    pub fn material(&self) -> Result<u8> {
        let catalog = &self.map().catalog;
        Ok(catalog
            .material(self.options.material)
            .or(catalog.materials.first())
            .context("the map has no material; add one first")?
            .id)
    }

    pub fn press(&mut self, pointer: Pointer) -> Result<()> {
        self.move_to(pointer)?;
        if self.is_mid_gesture() {
            return self.drive(|gesture, _| Ok(gesture.press(pointer)));
        }
        self.document.commit();
        let gesture: Box<dyn Gesture> = match (self.tool, self.options.brush(self.tool)) {
            _ if pointer.alt => return self.pick(pointer),
            (_, Some(brush)) => Box::new(strokes::Stroke::begin(self, pointer, brush)?),
            (Tool::Fill, _) => return self.fill(pointer).map(|()| self.document.commit()),
            (Tool::Walk, _) => return self.walk_to(pointer),
            (Tool::Measure, _) => self.begin_measure(pointer),
            (Tool::Select, _) => {
                self.grab(pointer, |_| true).unwrap_or_else(|| Box::new(select::BoxSelect::new(self, pointer)))
            }
            (Tool::Region, _) => self.begin_region(pointer)?,
            (Tool::Shape | Tool::Ramp, _) => {
                Box::new(shapes::DraggedShape::new(self, pointer, self.tool == Tool::Ramp))
            }
            (Tool::Polygon, _) => Box::new(shapes::Polygon::new(self, pointer)),
            (Tool::Patrol, _) => Box::new(place::DrawPatrol::new(self, pointer)?),
            (tool, _) => match self.grab(pointer, |object| {
                if tool == Tool::Revealer { object.is_revealer() } else { tool == Tool::Hider && object.is_unit() }
            }) {
                Some(grabbed) => grabbed,
                None => Box::new(place::Place::new(self, pointer)?),
            },
        };
        self.start(gesture, pointer)
    }

    pub fn move_to(&mut self, pointer: Pointer) -> Result<()> {
        self.has_just_ended &= self.pointer.replace(pointer).is_some_and(|old| old.position == pointer.position);
        self.look_under_pointer();
        self.drive(|gesture, editor| gesture.drag(editor, pointer).map(|()| Next::GoOn))
    }

    pub fn release(&mut self) -> Result<()> {
        self.drive(|gesture, _| Ok(gesture.release()))
    }

    /// Time passes with the button down.
    pub fn hold(&mut self, seconds: f64) -> Result<()> {
        self.drive(|gesture, editor| gesture.hold(editor, seconds).map(|()| Next::GoOn))
    }

    /// Keeps what the gesture has done so far.
    pub fn end_gesture(&mut self) -> Result<()> {
        self.drive(|_, _| Ok(Next::End))
    }

    /// Cancels the gesture; or else goes back to the select tool; or else clears the selection.
    pub fn escape(&mut self) -> Result<()> {
        self.marks.line.take_if(|_| self.tool == Tool::Measure);
        if self.cancel_gesture() {
            return Ok(());
        }
        if self.tool == Tool::Select {
            self.selection.clear();
        }
        self.set_tool(Tool::Select)
    }

    /// During a gesture, this takes back just the gesture.
    pub fn undo(&mut self) {
        _ = self.cancel_gesture() || self.document.undo();
        self.forget_missing();
    }

    pub fn redo(&mut self) {
        _ = self.is_mid_gesture() || self.document.redo();
        self.forget_missing();
    }

    /// Drops from the selection and the region what the map no longer has.
    pub fn forget_missing(&mut self) {
        let map = self.document.map();
        self.selection.retain(|id| map.objects.contains_key(id));
        self.region =
            self.region.map(|region| region.intersect(map.settings.rect())).filter(|region| !region.is_empty());
    }

    /// Edits objects, and their mirror images with them.
    pub fn change_objects(&mut self, name: &str, change: impl FnOnce(&mut Map)) -> Result<()> {
        self.ensure_editable(self.layers.objects, "objects")?;
        self.change(name, change)
    }

    /// Walks the selected unit while a direction is held.
    pub fn steer(&mut self, heading: DVec2) {
        if let Some(id) = self.walker() {
            self.play.input(Input::Steer(id, heading));
        }
    }

    /// The unit that the walk tool controls.
    pub fn walker(&self) -> Option<Id> {
        self.selected().find(|(_, object)| self.tool == Tool::Walk && object.is_unit()).map(|(id, _)| id)
    }

    fn walk_to(&mut self, pointer: Pointer) -> Result<()> {
        match self.object_at(pointer).map(|id| (id, self.map().objects[&id].role)) {
            Some((id, Role::Door { .. })) => self.play.input(Input::SwitchDoor(id)),
            Some((id, Role::Revealer(_) | Role::Hider(_))) => self.selection = [id].into(),
            _ => self.play.input(Input::WalkTo(
                self.walker().context("click the unit that should walk first")?,
                pointer.position,
            )),
        }
        Ok(())
    }

    /// Takes the height under the pointer, and its material if it has one.
    fn pick(&mut self, pointer: Pointer) -> Result<()> {
        let (map, cell) = (self.document.map(), cell_of(pointer.position));
        ensure!(map.settings.rect().contains(cell), "that is off the map");
        self.options.height = map.settings.world_height(map.ground.get(cell));
        self.options.material = Some(map.obstacles.get(cell)).filter(|&id| id != 0).unwrap_or(self.options.material);
        Ok(())
    }

    fn start(&mut self, gesture: Box<dyn Gesture>, pointer: Pointer) -> Result<()> {
        self.gesture = Some(gesture);
        self.move_to(pointer)
    }

    /// Gives the gesture an event. One that fails is cancelled.
    fn drive(&mut self, event: impl FnOnce(&mut dyn Gesture, &mut Self) -> Result<Next>) -> Result<()> {
        let Some(mut gesture) = self.gesture.take() else { return Ok(()) };
        let outcome = event(&mut *gesture, self)
            .and_then(|next| if next == Next::End { gesture.end(self).map(|()| next) } else { Ok(next) });
        match outcome {
            Ok(Next::GoOn) => self.gesture = Some(gesture),
            Ok(Next::End) => {
                self.document.commit();
                self.has_just_ended = true;
                self.look_under_pointer();
            }
            Err(_) => self.document.cancel(),
        }
        self.forget_missing();
        outcome.map(drop)
    }

    fn cancel_gesture(&mut self) -> bool {
        let had_one = self.gesture.take().is_some();
        if had_one {
            self.document.cancel();
            self.region = None;
            self.forget_missing();
        }
        had_one
    }

    fn change(&mut self, name: &str, change: impl FnOnce(&mut Map)) -> Result<()> {
        self.change_from(self.map().clone(), name, change)
    }

    /// Makes the gesture's edit afresh, on the map as it was before the gesture.
    fn redo_gesture(&mut self, name: &str, change: impl FnOnce(&mut Map)) -> Result<()> {
        self.change_from(self.document.base().clone(), name, change)
    }

    fn change_from(&mut self, before: Map, name: &str, change: impl FnOnce(&mut Map)) -> Result<()> {
        let symmetry = self.options.symmetry;
        self.document.apply(name, |map| {
            *map = before.clone();
            change(map);
            symmetry.repeat_object_edits(&before, map);
        })?;
        self.forget_missing();
        Ok(())
    }

    fn ensure_paintable(&self, paint: Paint) -> Result<()> {
        if paint.is_obstacle() {
            self.ensure_editable(self.layers.obstacles, "obstacles")
        } else {
            self.ensure_editable(self.layers.ground, "ground")
        }
    }

    fn ensure_editable(&self, layer: Layer, name: &str) -> Result<()> {
        ensure!(layer.is_editable(), "the {name} layer is {}", if layer.hidden { "hidden" } else { "locked" });
        Ok(())
    }
}
