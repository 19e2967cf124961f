//! The document and its file.

mod catalog;
pub mod checks;
mod crowd;
mod export_settings;
pub mod file;
mod grid;
mod heat;
mod id;
mod lists;
pub mod looks;
mod merge;
mod names;
mod object;
pub mod paths;
mod reshape;
pub mod samples;
mod settings;
mod source;
mod symmetry;
mod tile_file;
mod tracks;
mod validate;

pub use catalog::{Catalog, MapMaterial, ReferenceImage, RevealerType, Team, stock};
pub use crowd::{CrowdSettings, MAX_AGENTS, MAX_SPOTS, Site, SiteKind, Weights};
pub use export_settings::{ExportSettings, GridFormat};
pub use grid::{Grid, Sample, TILE_CELLS, TILE_SIDE};
pub use heat::{Combine, HeatDisplay, HeatMeasure, HeatSettings, ReliefLevel};
pub use id::Id;
pub use names::{Names, unique_name};
pub use object::{Object, Overrides, Role, Senses};
pub use settings::*;
pub use source::{GroundPicture, Imported, Placement, Source, checksum};
pub use symmetry::Symmetry;
pub use tracks::{MAX_TRACK_POINTS, PlacedTracks, Recording, TrackPoint};

use fogwright_runtime::{Cell, CellRect, Revealer, Terrain};
use glam::DVec2;
use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use std::sync::Arc;

/// A whole map, as a value. Clones share what they have in common, so undo, play, drawing and background work each
/// keep their own, and find out what an edit did by comparing.
#[derive(Debug, Clone)]
pub struct Map {
    pub settings: Settings,
    pub catalog: Arc<Catalog>,
    pub objects: OrdMap<Id, Arc<Object>>,
    pub ground: Grid<u16>,
    pub obstacles: Grid<u8>,
    /// `None` if the map has no sources.
    pub imported: Option<Imported>,
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
            && self.ground == other.ground
            && self.obstacles == other.obstacles
            && self.changed_objects(other).next().is_none()
            && self.catalog == other.catalog
            && self.imported == other.imported
    }
}

impl Map {
    /// Flat and empty, with the stock materials, teams and types.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            catalog: Arc::new(Catalog::stock(&settings)),
            objects: OrdMap::new(),
            ground: Grid::filled(settings.rect(), settings.base_ground),
            obstacles: Grid::filled(settings.rect(), 0),
            imported: None,
        }
    }

    pub fn catalog_mut(&mut self) -> &mut Catalog {
        Arc::make_mut(&mut self.catalog)
    }

    pub fn add(&mut self, object: Object) -> Id {
        let id = Id::random();
        self.objects.insert(id, Arc::new(object));
        id
    }

    /// Takes these as its only objects, in this order.
    pub fn set_objects(&mut self, objects: Vec<Object>) {
        self.objects = Id::ascending(objects.len()).into_iter().zip(objects.into_iter().map(Arc::new)).collect();
    }

    pub fn edit_objects(&mut self, ids: impl IntoIterator<Item = Id>, mut change: impl FnMut(&mut Object)) {
        for id in ids {
            if let Some(object) = self.objects.get_mut(&id) {
                change(Arc::make_mut(object));
            }
        }
    }

    /// Those that were added, removed or changed.
    pub fn changed_objects<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = Id> + 'a {
        old.objects.diff(&self.objects).map(|item| match item {
            DiffItem::Add(&id, _) | DiffItem::Remove(&id, _) | DiffItem::Update { new: (&id, _), .. } => id,
        })
    }

    /// Rectangles, in grid coordinates, that hold every cell whose ground or obstacle differs.
    pub fn changed_cells<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = CellRect> + 'a {
        self.ground.changes_since(&old.ground).chain(self.obstacles.changes_since(&old.obstacles))
    }

    pub fn senses(&self, overrides: &Overrides) -> Senses {
        overrides
            .applied_to(self.catalog.revealer_type(overrides.type_id).map(|named| named.senses).unwrap_or_default())
    }

    pub fn senses_of(&self, object: &Object) -> Option<Senses> {
        if let Role::Revealer(overrides) = &object.role { Some(self.senses(overrides)) } else { None }
    }

    /// The integers for the sight rule, in local cells.
    pub fn revealer_at(&self, senses: &Senses, position: DVec2, facing_degrees: f64) -> Revealer {
        let settings = &self.settings;
        senses.sight.revealer(
            settings.local_cell(position),
            facing_degrees,
            settings.bounds.cell_size,
            settings.heights.height_step,
        )
    }

    /// Each revealer where it is placed, in file order.
    pub fn revealers(&self) -> impl Iterator<Item = (&Object, Revealer)> {
        self.objects.values().filter_map(|object| {
            Some((&**object, self.revealer_at(&self.senses_of(object)?, object.position, object.facing_degrees)))
        })
    }

    /// Whether anything on it reveals.
    pub fn has_fog(&self) -> bool {
        self.agents_reveal()
            || self.objects.values().any(|object| matches!(object.role, Role::Revealer(_) | Role::Area(_)))
    }

    /// The painted grids in local cells, without doors.
    pub fn terrain(&self) -> Terrain {
        let (settings, rect) = (&self.settings, self.settings.rect());
        let (ground, obstacles) = (self.ground.read(rect), self.obstacles.read(rect));
        Terrain::new(
            settings.bounds.columns,
            settings.bounds.rows,
            settings.heights.rule(),
            &self.catalog.sight_materials(),
            ground,
            obstacles,
        )
        .expect("a valid map has a valid terrain")
    }

    /// The ground under a grid point, in steps. Off the map it is that of the nearest cell.
    pub fn ground_at(&self, point: DVec2) -> f64 {
        interpolate(self.settings.rect(), point, |cell| self.ground.get(cell))
    }

    pub fn ids_where(&self, test: impl Fn(&Object) -> bool) -> Vec<Id> {
        self.objects.iter().filter(|(_, object)| test(object)).map(|(&id, _)| id).collect()
    }
}

/// The value at a point, running straight between cell centres and level beyond the outermost.
pub fn interpolate(rect: CellRect, point: DVec2, value: impl Fn(Cell) -> u16) -> f64 {
    let point = (point - 0.5).clamp(corner_of(rect.min), corner_of(rect.max) - 1.0);
    let (first, part) = (cell_of(point), point - point.floor());
    let at = |x: i32, y: i32| {
        f64::from(value(Cell::new((first.x + x).min(rect.max.x - 1), (first.y + y).min(rect.max.y - 1))))
    };
    let row = |y| at(0, y) + (at(1, y) - at(0, y)) * part.x;
    row(0) + (row(1) - row(0)) * part.y
}
