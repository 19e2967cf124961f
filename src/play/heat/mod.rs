//! The heat that agents leave, tick by tick.

mod bells;
mod grid;

pub use grid::HeatGrid;

use super::TICKS_PER_SECOND;
use crate::map::{Combine, HeatMeasure, Settings};
use bells::Lattice;
use glam::Vec2;
use std::sync::atomic::{AtomicU64, Ordering};

/// Less than this counts as none. Numbers that decay for ever become slow to multiply.
const FAINTEST: f64 = 1e-12;

#[derive(Debug, Clone)]
pub struct Heat {
    measure: HeatMeasure,
    /// Cells along the side of a sample.
    stride: u32,
    size: [usize; 2],
    /// In samples.
    deviation: f32,
    /// Decaying and averaging are linear, so density does both on the lattice, and is blurred only when it is read.
    lattice: Option<Lattice>,
    /// For each point of the lattice, or else for each sample. Accumulated heat is the sum over the ticks.
    kept: Vec<f64>,
    ticks: u64,
    version: u64,
}

impl Heat {
    /// With a sample for each cell, or for each block of cells if that would be more than `most_samples`.
    pub fn new(settings: &Settings, measure: HeatMeasure, most_samples: usize) -> Self {
        let bounds = settings.bounds;
        let stride = (bounds.rect().area() as f64 / most_samples as f64).sqrt().ceil().max(1.0) as u32;
        let size = [bounds.columns, bounds.rows].map(|cells| cells.div_ceil(stride) as usize);
        let deviation = (measure.radius / bounds.cell_size / f64::from(stride)).max(1e-3) as f32;
        let lattice = Lattice::new(size, deviation).filter(|_| measure.combine == Combine::Density);
        let kept = vec![0.0; lattice.map_or(size[0] * size[1], |lattice| lattice.points())];
        Self { measure, stride, size, deviation, lattice, kept, ticks: 0, version: 0 }
    }

    /// Takes one tick's sources: each a position in local cells, and its strength in agents. The first tick counts in
    /// full, so that there is heat from the start.
    pub fn add_tick(&mut self, sources: impl Iterator<Item = (Vec2, f32)>) {
        static VERSIONS: AtomicU64 = AtomicU64::new(1);
        let HeatMeasure { accumulated, combine, decay, .. } = self.measure;
        let left = if self.ticks == 0 { 0.0 } else { decay.powf(60.0 / TICKS_PER_SECOND) };
        if !accumulated {
            self.kept.iter_mut().for_each(|heat| *heat = if *heat > FAINTEST { *heat * left } else { 0.0 });
        }
        let share = if accumulated || combine == Combine::Peak { 1.0 } else { 1.0 - left as f32 };
        let per_cell = 1.0 / self.stride as f32;
        let bells = sources.map(|(position, strength)| (position * per_cell - 0.5, strength * share));
        match (self.lattice, combine) {
            (Some(lattice), _) => bells.for_each(|bell| lattice.add(&mut self.kept, bell)),
            (None, Combine::Density) => {
                bells::stamp(&mut self.kept, self.size, [self.deviation, bells::REACH], bells, |sum, part| {
                    *sum += f64::from(part)
                })
            }
            (None, Combine::Peak) => {
                let mut strongest = vec![0.0; self.kept.len()];
                let keep_most = |most: &mut f32, part| *most = if part > *most { part } else { *most };
                bells::stamp(&mut strongest, self.size, [self.deviation, bells::PEAK_REACH], bells, keep_most);
                for (heat, now) in self.kept.iter_mut().zip(strongest) {
                    *heat = if accumulated { *heat + f64::from(now) } else { heat.max(now.into()) };
                }
            }
        }
        (self.ticks, self.version) = (self.ticks + 1, VERSIONS.fetch_add(1, Ordering::Relaxed));
    }

    pub fn read(&self, intensity: f64) -> HeatGrid {
        let factor = if self.measure.accumulated { intensity / self.ticks.max(1) as f64 } else { intensity };
        let values = match self.lattice {
            Some(lattice) => lattice.sum(&self.kept, self.size, factor),
            None => self.kept.iter().map(|heat| (heat * factor) as f32).collect(),
        };
        HeatGrid { stride: self.stride, size: self.size, values }
    }

    /// Two heats with the same version read the same.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.kept[..])
    }
}
