//! The measure tool. It changes nothing: it marks a line to probe, or picks a place for an analysis or a check.

use super::stamp::outline;
use super::{Editor, Gesture, Next, Pointer};
use crate::map::checks::Place;
use crate::map::{cell_of, cells_around, centre_of};
use anyhow::Result;
use glam::DVec2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Marks {
    /// Who looks, and at what. Each is a point or a unit.
    pub line: Option<[Place; 2]>,
    /// The tool picks a place, and draws no line.
    pub is_picking: bool,
    /// For whoever asked for a place to take.
    pub picked: Option<Place>,
}

impl Editor {
    /// Where a point or an object is now.
    pub fn position_of(&self, place: Place) -> Option<DVec2> {
        match place {
            Place::Point(point) => Some(point),
            Place::Area([one, other]) => Some(one.midpoint(other)),
            Place::Object(id) => Some(self.play.pose(id, self.map().objects.get(&id)?).position),
            Place::Team(_) => None,
        }
    }

    fn unit_or_point(&self, pointer: Pointer) -> Place {
        let unit = self.object_at(pointer).filter(|id| self.map().objects[id].is_unit());
        unit.map_or(Place::Point(centre_of(cell_of(pointer.position))), Place::Object)
    }

    pub(super) fn begin_measure(&mut self, pointer: Pointer) -> Box<dyn Gesture> {
        let (start, place) = (pointer.position, self.unit_or_point(pointer));
        if self.marks.is_picking {
            return Box::new(Pick { start, clicked: place, place });
        }
        let is_in_reach = |&end: &Place| self.position_of(end).is_some_and(|end| end.distance(start) <= pointer.reach);
        let grabbed = self.marks.line.and_then(|ends| ends.iter().rposition(is_in_reach));
        if grabbed.is_none() {
            self.marks.line = Some([place; 2]);
        }
        Box::new(MoveEnd { end: grabbed.unwrap_or(1), start, has_moved: false })
    }
}

struct MoveEnd {
    end: usize,
    start: DVec2,
    has_moved: bool,
}

impl Gesture for MoveEnd {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        self.has_moved |= pointer.position.distance(self.start) > pointer.reach / 3.0;
        let place = editor.unit_or_point(pointer);
        editor.marks.line.iter_mut().for_each(|ends| ends[self.end] = place);
        Ok(())
    }

    /// After a click, the end follows the pointer until the next one.
    fn release(&mut self) -> Next {
        if self.has_moved { Next::End } else { Next::GoOn }
    }
}

/// A click picks a point or a unit, and a drag an area.
struct Pick {
    start: DVec2,
    clicked: Place,
    place: Place,
}

impl Gesture for Pick {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        let cells = cells_around([self.start, pointer.position]).intersect(editor.map().settings.rect());
        let is_click = pointer.position.distance(self.start) <= pointer.reach / 2.0 || cells.area() <= 1;
        self.place = if is_click { self.clicked } else { Place::area(cells) };
        Ok(())
    }

    fn end(&mut self, editor: &mut Editor) -> Result<()> {
        editor.marks.picked = Some(self.place);
        Ok(())
    }

    fn outline(&self) -> Vec<DVec2> {
        if let Place::Area([min, max]) = self.place { outline(min, max, false) } else { Vec::new() }
    }

    fn extent(&self) -> Option<DVec2> {
        if let Place::Area([min, max]) = self.place { Some(max - min) } else { None }
    }
}
