//! What all analyses share: a terrain with its backend, asked in batches between which the work can be stopped.

use super::{Meter, bits};
use crate::map::{Map, Senses};
use anyhow::{Result, ensure};
use fogwright_runtime::reference::reveals;
use fogwright_runtime::{Backend, CellRect, Cpu, Kind, Mask, Revealer, Rule, Terrain};
use glam::DVec2;
use rayon::prelude::*;

/// A batch's masks have about this many cells: they stay in the cache, and take a few hundredths of a second.
const CELLS_A_BATCH: usize = 1 << 23;
const LEAST_BATCH: usize = 8;
pub const LARGEST_BATCH: usize = 4096;
/// For up to this many cells, a line to each is quicker than a whole mask.
const FEW_CELLS: usize = 9;

/// A backend serves one terrain, and some analyses look at several.
pub type NewBackend<'a> = &'a dyn Fn() -> Box<dyn Backend>;

pub fn cpu() -> Box<dyn Backend> {
    Box::new(Cpu::default())
}

/// The revealer that stands in for anyone with these senses: it looks all round. Its cell is yet to be set.
pub fn viewer_of(map: &Map, senses: &Senses) -> Revealer {
    Revealer { cone: None, ..map.revealer_at(senses, DVec2::ZERO, 0.0) }
}

pub struct Lookout<'a> {
    pub terrain: &'a Terrain,
    /// The cells without a solid.
    pub open: Mask,
    backend: Box<dyn Backend>,
}

impl<'a> Lookout<'a> {
    pub fn new(terrain: &'a Terrain, new_backend: NewBackend) -> Self {
        Self { terrain, open: terrain.cells_where(|material| material.kind != Kind::Solid), backend: new_backend() }
    }

    pub fn rect(&self) -> CellRect {
        self.terrain.rect()
    }

    /// The open cells of a rectangle that may reach off the map.
    pub fn open_in(&self, rect: CellRect) -> Mask {
        let rect = rect.intersect(self.rect());
        Mask::of_cells(rect, rect.cells().filter(|&cell| self.open.get(cell)))
    }

    pub fn masks(&mut self, revealers: &[Revealer]) -> Result<Vec<Mask>> {
        let masks = self.backend.masks(self.terrain, revealers);
        ensure!(masks.len() == revealers.len(), "the GPU stopped answering");
        Ok(masks)
    }

    /// For each revealer, the cells of `target` that it reveals.
    pub fn sightings(&mut self, revealers: &[Revealer], target: &Mask) -> Result<Vec<Mask>> {
        if target.rect().area() > FEW_CELLS {
            return Ok(self
                .masks(revealers)?
                .into_par_iter()
                .with_min_len(64)
                .map(|mask| bits::common(&mask, target))
                .collect());
        }
        let terrain = self.terrain;
        let seen = |revealer| {
            Mask::of_cells(target.rect(), bits::cells(target).filter(|&cell| reveals(terrain, revealer, cell)))
        };
        Ok(revealers.par_iter().with_min_len(4).map(seen).collect())
    }

    /// The cells of `target` that any of the revealers reveals.
    pub fn seen_by_any(
        &mut self,
        revealers: impl Iterator<Item = Revealer>,
        target: &Mask,
        meter: Meter,
    ) -> Result<Mask> {
        let mut seen = Mask::new(target.rect());
        for batch in batches(self.rect(), revealers) {
            meter.report_row(target.rect(), target.rect().min)?;
            self.sightings(&batch, target)?.iter().for_each(|mask| seen.merge(mask));
        }
        Ok(seen)
    }

    /// Whether the rule promises that, to this viewer, two open cells see each other or neither does.
    pub fn sight_is_mutual(&self, viewer: &Revealer) -> bool {
        let hides = self
            .terrain
            .materials()
            .map(|material| material.kind == Kind::Brush && viewer.is_blocked_by(material.layer));
        viewer.eye == viewer.target
            && self.terrain.rule() == Rule::LineOfSight
            && !self.terrain.obstacles().iter().any(|&id| hides[usize::from(id)])
    }
}

/// The viewer in each of the cells, row by row.
pub fn standing_on(cells: &Mask, viewer: Revealer) -> impl Iterator<Item = Revealer> + '_ {
    bits::cells(cells).map(move |cell| Revealer { cell, ..viewer })
}

/// No batch is empty.
pub fn batches(map: CellRect, revealers: impl Iterator<Item = Revealer>) -> impl Iterator<Item = Vec<Revealer>> {
    let mut revealers = revealers.fuse();
    std::iter::from_fn(move || {
        let (mut batch, mut cells) = (Vec::new(), 0);
        for revealer in revealers.by_ref() {
            cells += (4 * revealer.range_squared() as usize).min(map.area());
            batch.push(revealer);
            if batch.len() == LARGEST_BATCH || (cells >= CELLS_A_BATCH && batch.len() >= LEAST_BATCH) {
                break;
            }
        }
        (!batch.is_empty()).then_some(batch)
    })
}
