//! The tools that add objects, and the one that draws a patrol.

use super::handles::snapped_degrees;
use super::shapes::line_end;
use super::{Editor, Gesture, Next, Pointer, Tool};
use crate::map::{Id, Map, Object, Overrides, Role, Site, cell_of, facing_of, round_to, stock, unique_name};
use anyhow::{Context, Result};
use fogwright_runtime::export::{Body, Shape, Timing, Waypoint};
use fogwright_runtime::{Cell, CellRect, Kind, Revealer};
use glam::DVec2;
use std::sync::Arc;

const SMOKE_SECONDS: f64 = 10.0;
const PATROL_SPEED: f64 = 3.0;

impl Editor {
    /// The type that new revealers follow: the chosen one, or else the map's first.
    pub fn revealer_type(&self) -> Option<Id> {
        let catalog = &self.map().catalog;
        catalog.revealer_type(self.options.revealer_type).or(catalog.types.first()).map(|named| named.id)
    }

    /// The team of new objects.
    pub fn team(&self) -> Id {
        let catalog = &self.map().catalog;
        self.options.team.map_or(&catalog.teams[0], |id| catalog.team(id)).id
    }

    /// The revealer that a click would place.
    pub fn ghost(&self) -> Option<Revealer> {
        let is_free =
            |&pointer: &Pointer| self.handle_at(pointer).is_none() && !self.hovered().is_some_and(Object::is_revealer);
        let pointer = self
            .pointer
            .filter(|_| self.tool == Tool::Revealer && !self.is_mid_gesture() && !self.has_just_ended)
            .filter(is_free)?;
        let senses = self.map().senses(&Overrides::following(self.revealer_type()));
        Some(self.map().revealer_at(&senses, self.options.snap(pointer.position), 0.0))
    }

    /// The stock material if the map has it, or else the first of its kind.
    fn material_like(&self, id: u8, kind: Kind) -> Result<u8> {
        let mut alike = self.map().catalog.materials.iter().filter(|material| material.sight.kind == kind);
        let found = alike.clone().find(|material| material.id == id).or_else(|| alike.next());
        Ok(found
            .with_context(|| format!("the map has no {} material; add one first", format!("{kind:?}").to_lowercase()))?
            .id)
    }
}

/// And no rock or smoke.
fn is_door(object: &Object) -> bool {
    matches!(object.role, Role::Door { shape, .. } if !shape.round)
}

fn is_solid(map: &Map, cell: Cell) -> bool {
    map.catalog.material(map.obstacles.get(cell)).is_some_and(|material| material.sight.kind == Kind::Solid)
}

pub struct Place {
    id: Id,
    object: Object,
    start: DVec2,
}

impl Place {
    pub fn new(editor: &mut Editor, pointer: Pointer) -> Result<Self> {
        editor.ensure_editable(editor.layers.objects, "objects")?;
        let (map, start) = (editor.map(), editor.options.snap(pointer.position));
        anyhow::ensure!(map.settings.rect().contains(cell_of(start)), "that is off the map");
        let shape = |round, size| Shape { round, size };
        let (name, role) = match editor.tool() {
            Tool::Hider if editor.options.places_buildings => {
                ("Building", Role::Hider(Body { height: 5.0, width: 5.0, stealthy: false, remembered: true }))
            }
            Tool::Hider => ("Hider", Role::Hider(Body { height: 1.8, width: 1.0, stealthy: false, remembered: false })),
            Tool::Door if editor.options.places_rocks => (
                "Rock",
                Role::Door {
                    shape: shape(true, [5.0 * map.settings.bounds.cell_size; 2]),
                    material: editor.material_like(stock::ROCK, Kind::Solid)?,
                    closed: true,
                },
            ),
            Tool::Door => (
                "Door",
                Role::Door {
                    shape: shape(false, [3.0, 1.0].map(|cells| cells * map.settings.bounds.cell_size)),
                    material: editor.material_like(stock::DOOR, Kind::Solid)?,
                    closed: true,
                },
            ),
            Tool::Smoke => (
                "Smoke",
                Role::Door {
                    shape: shape(true, [8.0; 2]),
                    material: editor.material_like(stock::SMOKE, Kind::Brush)?,
                    closed: true,
                },
            ),
            Tool::Area => ("Area", Role::Area(shape(false, [9.0; 2]))),
            Tool::Site => {
                let kind = editor.options.site_kind;
                (kind.name(), Role::Site(Site::new(kind, shape(false, [7.0; 2]))))
            }
            _ => {
                let type_id = editor.revealer_type();
                (
                    map.catalog.revealer_type(type_id).map_or("Revealer", |named| &named.name),
                    Role::Revealer(Overrides::following(type_id)),
                )
            }
        };
        let name = unique_name(name, map.objects.values().map(|object| object.name.as_str()));
        let mut object = Object::new(name, start, editor.team(), role);
        if is_door(&object) {
            // Along the wall that it is put on, or across the gap that it is put in.
            let walls = |step: Cell| {
                [-2, -1, 1, 2].into_iter().filter(|&far| is_solid(map, cell_of(start) + step * far)).count()
            };
            object.facing_degrees = if walls(Cell::new(0, 1)) > walls(Cell::new(1, 0)) { 90.0 } else { 0.0 };
        }
        if editor.tool() == Tool::Smoke {
            object.timing = Timing { start_seconds: editor.play.seconds().floor(), duration_seconds: SMOKE_SECONDS };
        }
        let id = Id::random();
        editor.selection = [id].into();
        Ok(Self { id, object, start })
    }
}

impl Gesture for Place {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        let (mut object, cell_size) = (self.object.clone(), editor.map().settings.bounds.cell_size);
        let offset = line_end(editor, self.start, pointer) - self.start;
        let size = |cells: DVec2| cells.to_array().map(|cells| round_to(cells * cell_size, 1e6));
        match (editor.tool(), object.role.shape_mut()) {
            _ if offset.length() <= pointer.reach => {}
            (_, Some(shape)) if shape.round => shape.size = size(DVec2::splat(2.0 * offset.length().round() + 1.0)),
            (Tool::Door, Some(shape)) => {
                shape.size = size(DVec2::new(offset.length() + 1.0, 1.0));
                object.facing_degrees = round_to(facing_of(offset.perp()), 1e6) % 180.0;
                object.position += offset / 2.0;
            }
            (_, Some(shape)) => {
                shape.size = size(offset.abs() + 1.0);
                object.position += offset / 2.0;
            }
            (_, None) => {
                object.facing_degrees = snapped_degrees(facing_of(pointer.position - self.start), pointer) % 360.0
            }
        }
        let name = format!("Place {}", object.role.name().to_lowercase());
        // On a wall, a door that cut no doorway would never open.
        let (base, flips) = (editor.document.base(), editor.options.symmetry.flips());
        let cuts =
            is_door(&object) && is_solid(base, cell_of(object.position)) && editor.layers.obstacles.is_editable();
        let doorway = if cuts { object.covered_cells(&base.settings) } else { Vec::new() };
        editor.redo_gesture(&name, |map| {
            let (rect, corner) = (map.settings.rect(), map.settings.corner);
            let cells = doorway.iter().flat_map(|&cell| flips.iter().map(move |flip| flip.cell(rect, cell + corner)));
            cells.for_each(|cell| map.obstacles.fill(CellRect::of_cell(cell), 0));
            map.objects.insert(self.id, Arc::new(object));
        })
    }
}

/// Replaces a unit's patrol with the points that are clicked.
pub struct DrawPatrol {
    id: Id,
    /// The first is where the unit is placed.
    points: Vec<DVec2>,
    next: DVec2,
}

impl DrawPatrol {
    /// For the unit under the pointer; or for the selected one, with the pointer as its next point.
    pub fn new(editor: &mut Editor, pointer: Pointer) -> Result<Self> {
        editor.ensure_editable(editor.layers.objects, "objects")?;
        let is_unit = |id: &Id| editor.map().objects[id].is_unit();
        let clicked = editor.object_at(pointer).filter(is_unit);
        let id = clicked
            .or(editor.selection.iter().copied().find(is_unit))
            .context("click the unit that should patrol first")?;
        let next = editor.options.snap(pointer.position);
        let points =
            [editor.map().objects[&id].position].into_iter().chain(clicked.is_none().then_some(next)).collect();
        editor.selection = [id].into();
        Ok(Self { id, points, next })
    }
}

impl Gesture for DrawPatrol {
    fn drag(&mut self, editor: &mut Editor, pointer: Pointer) -> Result<()> {
        self.next = line_end(editor, self.points[self.points.len() - 1], pointer);
        Ok(())
    }

    fn press(&mut self, pointer: Pointer) -> Next {
        if pointer.double || (self.points.len() > 1 && pointer.position.distance(self.points[0]) <= pointer.reach) {
            return Next::End;
        }
        self.points.push(self.next);
        Next::GoOn
    }

    fn release(&mut self) -> Next {
        Next::GoOn
    }

    fn end(&mut self, editor: &mut Editor) -> Result<()> {
        self.points.dedup();
        let draw = |object: &mut Object| {
            let waypoint = |point: &DVec2| Waypoint { offset: (point - object.position).into(), ..Waypoint::default() };
            object.patrol.waypoints = self.points.iter().map(waypoint).collect();
            if object.patrol.speed <= 0.0 {
                object.patrol.speed = PATROL_SPEED;
            }
        };
        editor.redo_gesture("Draw patrol", |map| map.edit_objects((self.points.len() > 1).then_some(self.id), draw))
    }

    fn outline(&self) -> Vec<DVec2> {
        self.points.iter().copied().chain([self.next]).collect()
    }
}
