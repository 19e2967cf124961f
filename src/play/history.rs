//! What the user did during play, and the checkpoints that make a replay short.

use super::Input;
use super::cast::Cast;
use fogwright_runtime::Checkpoint;

const FIRST_SPACING_TICKS: u64 = 60;
const MOST_CHECKPOINTS: usize = 64;
const MOST_BYTES: usize = 256 << 20;

/// The state after a tick, before the inputs that are stamped with it.
pub struct Saved {
    pub tick: u64,
    pub fog: Checkpoint,
    pub cast: Cast,
}

#[derive(Default)]
pub struct History {
    /// In order of tick.
    inputs: Vec<(u64, Input)>,
    /// In order of tick.
    checkpoints: Vec<Saved>,
    /// How often the checkpoints have been thinned.
    thinned: u32,
}

impl History {
    /// An input makes a new future, so the old one goes.
    pub fn record(&mut self, tick: u64, input: Input) {
        self.inputs.retain(|&(stamp, _)| stamp <= tick);
        self.checkpoints.retain(|saved| saved.tick <= tick);
        self.inputs.push((tick, input));
    }

    pub fn inputs_at(&self, tick: u64) -> Vec<Input> {
        let later = &self.inputs[self.inputs.partition_point(|&(stamp, _)| stamp < tick)..];
        later.iter().take_while(|&&(stamp, _)| stamp == tick).map(|&(_, input)| input).collect()
    }

    pub fn retain_inputs(&mut self, keep: impl Fn(&Input) -> bool) {
        self.inputs.retain(|(_, input)| keep(input));
    }

    pub fn forget_checkpoints(&mut self) {
        (self.checkpoints, self.thinned) = (Vec::new(), 0);
    }

    pub fn wants_checkpoint(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.spacing()) && self.checkpoints.last().is_none_or(|last| last.tick < tick)
    }

    pub fn save(&mut self, saved: Saved) {
        self.checkpoints.push(saved);
        let bytes: usize = self.checkpoints.iter().map(|saved| saved.fog.bytes() + saved.cast.agents.bytes()).sum();
        if self.checkpoints.len() > MOST_CHECKPOINTS || (bytes > MOST_BYTES && self.checkpoints.len() > 1) {
            self.thinned += 1;
            let spacing = self.spacing();
            self.checkpoints.retain(|saved| saved.tick.is_multiple_of(spacing));
        }
    }

    pub fn latest_up_to(&self, tick: u64) -> Option<&Saved> {
        self.checkpoints.iter().rfind(|saved| saved.tick <= tick && saved.fog.is_complete())
    }

    fn spacing(&self) -> u64 {
        FIRST_SPACING_TICKS << self.thinned
    }
}
