//! The tools that draw a figure: fill, line, rectangle, ellipse, polygon and ramp. Each move redraws it from scratch.

use super::paint::Paint;
use super::stamp::{Brush, Stamp};
use super::{Editor, Form, Gesture, Ink, Next, Pointer};
use crate::map::{cell_of, cells_around};
use anyhow::Result;
use glam::DVec2;

impl Editor {
    fn ink(&self) -> Result<Paint> {
        let paint = match self.options.ink {
            Ink::Material => Paint::Obstacle(self.material()?),
            Ink::Erase => Paint::Obstacle(0),
            Ink::Height => Paint::Level { ground: self.map().settings.ground_for(self.options.height), rate: 1.0 },
        };
        self.ensure_paintable(paint)?;
        Ok(paint)
    }

    fn draw(&mut self, name: &str, paint: Paint, stamps: impl IntoIterator<Item = Stamp>) -> Result<()> {
        let symmetry = self.options.symmetry;
        self.redo_gesture(name, |map| stamps.into_iter().for_each(|stamp| paint.apply(map, &stamp, symmetry)))
    }

    fn line(&self, from: DVec2, to: DVec2) -> impl Iterator<Item = Stamp> + use<> {
        Stamp::stroke(
            self.map().settings.rect(),
            from,
            to,
            Brush {
                size: self.options.line_cells,
                square: self.options.line_cells <= 2 && is_straight(to - from),
                falloff: 0.0,
            },
        )
    }

    /// Fills the cells that hold what the one under the pointer does; for a height, those that are also as high.
    pub(super) fn fill(&mut self, pointer: Pointer) -> Result<()> {
        let (paint, map, seed) = (self.ink()?, self.map(), cell_of(pointer.position));
        let rect = map.settings.rect();
        let (obstacles, ground) = (map.obstacles.read(rect), (!paint.is_obstacle()).then(|| map.ground.read(rect)));
        let (obstacle, height) = (map.obstacles.get(seed), map.ground.get(seed));
        let alike = |cell| {
            obstacles[rect.index_of(cell)] == obstacle
                && ground.as_ref().is_none_or(|ground| ground[rect.index_of(cell)] == height)
        };
        self.draw("Fill", paint, [Stamp::flood(rect, seed, alike)])
    }
}

fn is_straight(offset: DVec2) -> bool {
    offset.x == 0.0 || offset.y == 0.0
}

/// The snapped end of a line from `start`; with Shift, along a row, a column or a diagonal.
pub(super) fn line_end(editor: &Editor, start: DVec2, pointer: Pointer) -> DVec2 {
    let offset = editor.options.snap(pointer.position) - start;
    let longer = offset.abs().max_element();
    start + if pointer.shift && longer > 0.0 { (offset / longer).round() * longer } else { offset }
}

pub struct DraggedShape {
    start: DVec2,
    end: DVec2,
    is_ramp: bool,
}

impl DraggedShape {
    pub fn new(editor: &Editor, pointer: Pointer, is_ramp: bool) -> Self {
        let start = editor.options.snap(pointer.position);
        Self { start, end: start, is_ramp }
    }

    fn draw_ramp(&self, editor: &mut Editor) -> Result<()> {
        let (base, (from, to)) = (editor.document.base(), (self.start, self.end));
        let paint = Paint::Ramp { from, to, grounds: [from, to].map(|point| base.ground_at(point)) };
        editor.ensure_paintable(paint)?;
        let size = (editor.options.ramp_width / base.settings.bounds.cell_size)
            .round()
            .clamp(1.0, Brush::LARGEST.into()) as u32;
        let stamps = Stamp::stroke(base.settings.rect(), from, to, Brush { size, square: false, falloff: 0.0 });
        editor.draw("Cut ramp", paint, stamps.filter(|_| from != to))
    }
}

impl Gesture for DraggedShape {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        let options = editor.options;
        self.end = line_end(editor, self.start, pointer);
        if self.is_ramp {
            return self.draw_ramp(editor);
        }
        if options.form == Form::Line {
            return editor.draw("Draw line", editor.ink()?, editor.line(self.start, self.end));
        }
        let offset = options.snap(pointer.position) - self.start;
        self.end = self.start + if pointer.shift { offset.signum() * offset.abs().max_element() } else { offset };
        let (round, border) = (options.form == Form::Ellipse, (!options.filled).then_some(options.line_cells));
        let stamps = Stamp::shape(editor.map().settings.rect(), cells_around([self.start, self.end]), round, border);
        editor.draw(if round { "Draw ellipse" } else { "Draw rectangle" }, editor.ink()?, stamps)
    }

    fn outline(&self) -> Vec<DVec2> {
        if self.is_ramp { vec![self.start, self.end] } else { Vec::new() }
    }

    fn extent(&self) -> Option<DVec2> {
        Some((self.end - self.start).abs() + 1.0)
    }
}

pub struct Polygon {
    corners: Vec<DVec2>,
    next: DVec2,
}

impl Polygon {
    pub fn new(editor: &Editor, pointer: Pointer) -> Self {
        let next = editor.options.snap(pointer.position);
        Self { corners: vec![next], next }
    }

    fn draw(editor: &mut Editor, corners: &[DVec2]) -> Result<()> {
        let filled = editor.options.filled;
        let closing = filled.then(|| [corners[corners.len() - 1], corners[0]]);
        let mut stamps: Vec<Stamp> =
            corners.array_windows().copied().chain(closing).flat_map(|[from, to]| editor.line(from, to)).collect();
        stamps.extend(filled.then(|| Stamp::polygon(editor.map().settings.rect(), corners)));
        editor.draw(if filled { "Draw polygon" } else { "Draw path" }, editor.ink()?, stamps)
    }
}

impl Gesture for Polygon {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        let closes = self.corners.len() > 2 && pointer.position.distance(self.corners[0]) <= pointer.reach;
        self.next =
            if closes { self.corners[0] } else { line_end(editor, self.corners[self.corners.len() - 1], pointer) };
        Self::draw(editor, &self.outline())
    }

    fn press(&mut self, pointer: Pointer) -> Next {
        self.corners.push(self.next);
        if pointer.double || (self.corners.len() > 3 && self.next == self.corners[0]) { Next::End } else { Next::GoOn }
    }

    fn release(&mut self) -> Next {
        Next::GoOn
    }

    fn end(&mut self, editor: &mut Editor) -> Result<()> {
        Self::draw(editor, &self.corners)
    }

    fn outline(&self) -> Vec<DVec2> {
        self.corners.iter().copied().chain([self.next]).collect()
    }
}
