//! A rectangle of the map, or the selected objects: moving, copying, pasting, flipping and turning.

use super::{Editor, Gesture, Layers, Next, Pointer, Symmetry};
use crate::map::{Grid, Id, Map, Names, Object, Role, Sample, cell_of, cells_around, centre_of, corner_of};
use anyhow::{Context, Result};
use fogwright_runtime::{Cell, CellRect};
use glam::{DMat2, DVec2};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    FlipEastWest,
    FlipNorthSouth,
    Clockwise,
}

/// A piece of a map. Layers that were locked, and the cells of a clip of objects alone, are left out.
#[derive(Clone)]
pub struct Clip {
    /// From zero.
    rect: CellRect,
    /// World heights, so that a clip can go into another map.
    ground: Option<Vec<f64>>,
    obstacles: Option<Vec<u8>>,
    /// From the clip's corner.
    objects: Vec<(Id, Object)>,
}

impl Clip {
    fn of(map: &Map, rect: CellRect, layers: Layers, has_cells: bool, ids: impl IntoIterator<Item = Id>) -> Self {
        let object =
            |id| Some((id, map.objects.get(&id)?.transformed(corner_of(rect.min), DMat2::IDENTITY, DVec2::ZERO)));
        let heights = || map.ground.read(rect).into_iter().map(|ground| map.settings.world_height(ground)).collect();
        Self {
            rect: rect.translate(rect.min * -1),
            ground: (has_cells && layers.ground.is_editable()).then(heights),
            obstacles: (has_cells && layers.obstacles.is_editable()).then(|| map.obstacles.read(rect)),
            objects: ids.into_iter().filter(|_| layers.objects.is_editable()).filter_map(object).collect(),
        }
    }

    /// Takes what the clip holds out of the place where it came from.
    fn lift(&self, map: &mut Map, corner: Cell, symmetry: Symmetry) {
        for rect in symmetry.flips().iter().map(|flip| flip.rect(map.settings.rect(), self.rect.translate(corner))) {
            self.ground.iter().for_each(|_| map.ground.fill(rect, map.settings.base_ground));
            self.obstacles.iter().for_each(|_| map.obstacles.fill(rect, 0));
        }
        self.objects.iter().for_each(|(id, _)| _ = map.objects.remove(id));
    }

    /// What another map lacks is replaced: a material by nothing, a team by the first, and a type by none.
    fn put(&self, map: &mut Map, corner: Cell, layers: Layers, symmetry: Symmetry) {
        let (rect, catalog, settings) = (self.rect.translate(corner), map.catalog.clone(), map.settings);
        if let Some(heights) = self.ground.as_ref().filter(|_| layers.ground.is_editable()) {
            write_mirrored(&mut map.ground, settings.rect(), rect, symmetry, |index| {
                settings.ground_for(heights[index])
            });
        }
        if let Some(ids) = self.obstacles.as_ref().filter(|_| layers.obstacles.is_editable()) {
            let known: Vec<u8> = (0..=u8::MAX).map(|id| catalog.material(id).map_or(0, |_| id)).collect();
            write_mirrored(&mut map.obstacles, settings.rect(), rect, symmetry, |index| known[usize::from(ids[index])]);
        }
        for (id, object) in self.objects.iter().filter(|_| layers.objects.is_editable()) {
            let mut object = Object {
                position: object.position + corner_of(corner),
                team: catalog.team(object.team).id,
                ..object.clone()
            };
            if let Role::Revealer(overrides) = &mut object.role {
                overrides.type_id = catalog.revealer_type(overrides.type_id).map(|named| named.id);
            }
            map.objects.insert(*id, Arc::new(object));
        }
    }

    /// With objects that are new to the map.
    fn copied_into(mut self, map: &Map) -> Self {
        let mut names = Names::of_objects(map);
        self.objects.iter_mut().for_each(|(id, object)| (*id, object.name) = (Id::random(), names.take(&object.name)));
        self
    }

    fn turned(&self, turn: Turn) -> Self {
        let size = self.rect.max;
        let (matrix, turned_size) = match turn {
            Turn::FlipEastWest => (DMat2::from_diagonal(DVec2::new(-1.0, 1.0)), size),
            Turn::FlipNorthSouth => (DMat2::from_diagonal(DVec2::new(1.0, -1.0)), size),
            Turn::Clockwise => (DMat2::from_cols(DVec2::Y, DVec2::NEG_X), Cell::new(size.y, size.x)),
        };
        let (rect, from, to) =
            (CellRect::new(Cell::default(), turned_size), corner_of(size) / 2.0, corner_of(turned_size) / 2.0);
        let sources =
            || rect.cells().map(|cell| self.rect.index_of(cell_of(from + matrix.transpose() * (centre_of(cell) - to))));
        Self {
            rect,
            ground: self.ground.as_ref().map(|heights| sources().map(|index| heights[index]).collect()),
            obstacles: self.obstacles.as_ref().map(|ids| sources().map(|index| ids[index]).collect()),
            objects: self.objects.iter().map(|(id, object)| (*id, object.transformed(from, matrix, to))).collect(),
        }
    }

    /// Its corner when its middle is on a cell.
    fn corner_for(&self, middle: Cell) -> Cell {
        middle - Cell::new(self.rect.max.x / 2, self.rect.max.y / 2)
    }
}

/// Writes `rect` and its mirror images. Where they overlap, `rect` itself stays whole.
fn write_mirrored<T: Sample>(
    grid: &mut Grid<T>,
    map: CellRect,
    rect: CellRect,
    symmetry: Symmetry,
    value: impl Fn(usize) -> T,
) {
    for flip in symmetry.flips().iter().rev() {
        let image = flip.rect(map, rect).intersect(map);
        grid.write(image, &image.cells().map(|cell| value(rect.index_of(flip.cell(map, cell)))).collect::<Vec<_>>());
    }
}

impl Editor {
    /// The region, or else the selected objects, with the cell of its corner.
    fn clip(&self) -> Result<(Clip, Cell)> {
        let map = self.map();
        let (rect, ids) = match self.region {
            Some(region) => (region, map.ids_where(|object| region.contains(cell_of(object.position)))),
            None => (
                cells_around(self.selected().map(|(_, object)| object.position)),
                self.selection.iter().copied().collect(),
            ),
        };
        anyhow::ensure!(!rect.is_empty(), "select objects or a region first");
        Ok((Clip::of(map, rect, self.layers, self.region.is_some(), ids), rect.min))
    }

    pub fn can_paste(&self) -> bool {
        self.clipboard.is_some()
    }

    pub fn copy(&mut self) -> Result<()> {
        self.clipboard = Some(self.clip()?.0);
        Ok(())
    }

    pub fn delete(&mut self) -> Result<()> {
        let ((clip, corner), symmetry) = (self.clip()?, self.options.symmetry);
        let lift = |map: &mut Map| clip.lift(map, corner, symmetry);
        if self.region.is_some() { self.change("Clear region", lift) } else { self.change_objects("Delete", lift) }
    }

    /// The clip follows the pointer until a click puts it down.
    pub fn paste(&mut self) -> Result<()> {
        let clip = self.clipboard.clone().context("there is nothing to paste")?.copied_into(self.map());
        self.end_gesture()?;
        self.document.commit();
        let pointer = self.pointer.unwrap_or(Pointer { position: self.map().settings.centre(), ..Pointer::default() });
        self.start(
            Box::new(Floating { name: "Paste", clip, lifted: None, grip: Cell::default(), follows_click: true }),
            pointer,
        )
    }

    /// Turns what is floating, or else the region or the selected objects where they are.
    pub fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(gesture) = &mut self.gesture {
            gesture.turn(turn);
            return self.pointer.map_or(Ok(()), |pointer| {
                self.drive(|gesture, editor| gesture.drag(editor, pointer).map(|()| Next::GoOn))
            });
        }
        let ((clip, corner), layers, symmetry) = (self.clip()?, self.layers, self.options.symmetry);
        let turned = clip.turned(turn);
        let turned_corner = turned.corner_for(corner - clip.corner_for(Cell::default()));
        self.change(if turn == Turn::Clockwise { "Rotate" } else { "Flip" }, |map| {
            clip.lift(map, corner, symmetry);
            turned.put(map, turned_corner, layers, symmetry);
        })?;
        self.region = self.region.map(|_| turned.rect.translate(turned_corner));
        Ok(())
    }

    pub(super) fn begin_region(&mut self, pointer: Pointer) -> Result<Box<dyn Gesture>> {
        let cell = cell_of(pointer.position);
        if !self.region.is_some_and(|region| region.contains(cell)) {
            self.selection.clear();
            return Ok(Box::new(Marquee([self.options.snap(pointer.position); 2])));
        }
        let (clip, corner) = self.clip()?;
        let grip = corner - clip.corner_for(cell);
        Ok(Box::new(match pointer.ctrl {
            true => Floating {
                name: "Copy region",
                clip: clip.copied_into(self.map()),
                lifted: None,
                grip,
                follows_click: false,
            },
            false => {
                Floating { name: "Move region", lifted: Some((clip.clone(), corner)), clip, grip, follows_click: false }
            }
        }))
    }
}

struct Marquee([DVec2; 2]);

impl Gesture for Marquee {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        self.0[1] = editor.options.snap(pointer.position);
        editor.region = (self.0[0] != self.0[1]).then(|| cells_around(self.0));
        Ok(())
    }

    fn extent(&self) -> Option<DVec2> {
        Some((self.0[1] - self.0[0]).abs() + 1.0)
    }
}

struct Floating {
    name: &'static str,
    clip: Clip,
    /// What was taken out of the map, and from where.
    lifted: Option<(Clip, Cell)>,
    /// From the pointer to the clip's middle.
    grip: Cell,
    /// It floats with no button held, until the next press.
    follows_click: bool,
}

impl Gesture for Floating {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        let (clip, layers, symmetry) = (&self.clip, editor.layers, editor.options.symmetry);
        let corner = clip.corner_for(cell_of(pointer.position) + self.grip);
        editor.redo_gesture(self.name, |map| {
            self.lifted.iter().for_each(|(lifted, from)| lifted.lift(map, *from, symmetry));
            clip.put(map, corner, layers, symmetry);
        })?;
        editor.region = (clip.ground.is_some() || clip.obstacles.is_some()).then(|| clip.rect.translate(corner));
        editor.selection = clip.objects.iter().filter(|_| editor.region.is_none()).map(|&(id, _)| id).collect();
        Ok(())
    }

    fn release(&mut self) -> Next {
        if self.follows_click { Next::GoOn } else { Next::End }
    }

    fn turn(&mut self, turn: Turn) {
        self.clip = self.clip.turned(turn);
    }
}
