//! How long work reports to, and is stopped by, whoever waits for it.

use anyhow::{Result, ensure};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Clones share one state.
#[derive(Debug, Clone, Default)]
pub struct Progress(Arc<(AtomicU32, AtomicBool)>);

impl Progress {
    /// Records the share that is done, from 0 to 1. Fails once the work is cancelled.
    pub fn report(&self, done: f32) -> Result<()> {
        self.0.0.store(done.to_bits(), Relaxed);
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    pub fn done(&self) -> f32 {
        f32::from_bits(self.0.0.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.0.1.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.1.load(Relaxed)
    }
}
