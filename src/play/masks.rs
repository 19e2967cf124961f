//! Gets the fog's batches computed: at once on the CPU, or on a caster that answers later.

use fogwright_runtime::{Backend, Batch, Cpu, Error, Fog, Mask, Revealer, Terrain};
use std::collections::VecDeque;

/// A backend that works while the program goes on.
pub trait Caster: Backend {
    fn start(&mut self, terrain: &Terrain, revealers: &[Revealer]);
    /// The masks of the oldest start, if they are ready or `wait` is set. `None` after waiting means that they are lost.
    fn take(&mut self, wait: bool) -> Option<Vec<Mask>>;
    /// Forgets the terrain and all that was started.
    fn reset(&mut self);
    /// Whether it is used as a game uses its backend: each batch is computed at once, and nothing is started.
    fn is_immediate(&self) -> bool {
        false
    }
}

/// Bounds what is in flight. A larger batch is computed piece by piece and waited for.
const MOST_CELLS_A_BATCH: usize = 1 << 29;
const MOST_BATCHES: usize = 16;

#[derive(Default)]
pub struct Masks {
    pub cpu: Cpu,
    in_flight: VecDeque<Batch>,
}

impl Masks {
    pub fn is_waiting(&self) -> bool {
        !self.in_flight.is_empty()
    }

    pub fn compute(&mut self, fog: &mut Fog, batch: Batch, caster: &mut Option<&mut dyn Caster>) -> Result<(), Error> {
        let Some(caster) = caster else { return fog.finish_with(batch, &mut self.cpu) };
        if caster.is_immediate() {
            return fog.finish_with(batch, *caster);
        }
        let terrain = fog.fog_terrain();
        for &rect in &batch.terrain_changed {
            self.cpu.terrain_changed(terrain, rect);
            caster.terrain_changed(terrain, rect);
        }
        if batch.revealers.iter().map(|revealer| revealer.window(terrain.rect()).area()).sum::<usize>()
            > MOST_CELLS_A_BATCH
        {
            self.collect(fog, *caster, 0)?;
            return fog.finish_with(batch, *caster);
        }
        caster.start(terrain, &batch.revealers);
        self.in_flight.push_back(batch);
        self.collect(fog, *caster, MOST_BATCHES)
    }

    /// Hands the fog all masks that are ready, and waits until at most `leave` batches are in flight.
    pub fn collect(&mut self, fog: &mut Fog, caster: &mut dyn Caster, leave: usize) -> Result<(), Error> {
        while self.is_waiting() {
            let must = self.in_flight.len() > leave;
            let Some(masks) = caster.take(must) else {
                return if must { Err(Error("the GPU stopped answering".to_owned())) } else { Ok(()) };
            };
            fog.finish_tick(self.in_flight.pop_front().expect("a batch is in flight"), masks)?;
        }
        Ok(())
    }
}
