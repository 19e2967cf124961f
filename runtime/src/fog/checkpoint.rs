//! Going back in time, for replays and rollback.

use super::tick::Deferred;
use super::view::Knowledge;
use super::{Fog, World};
use crate::{CellRect, Error, require};
use std::sync::{Arc, OnceLock};

/// All of a [`Fog`] that depends on history, without its terrain or cached masks. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Checkpoint {
    shape: Shape,
    world: Arc<World>,
    /// By team. Set when the batches begun before the checkpoint are finished.
    knowledge: Arc<OnceLock<Vec<Knowledge>>>,
}

/// The map, the fog's scale and the number of teams.
type Shape = (CellRect, i32, usize);

impl Checkpoint {
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    /// Whether the batches that were outstanding when it was taken have been finished, so that it can be restored.
    pub fn is_complete(&self) -> bool {
        self.knowledge.get().is_some()
    }

    /// An estimate of its size in memory. Tiles that it shares with the fog or other checkpoints count in full.
    pub fn bytes(&self) -> usize {
        self.world.bytes() + self.knowledge.get().into_iter().flatten().map(Knowledge::bytes).sum::<usize>()
    }
}

impl Fog {
    /// Batches may be outstanding: the checkpoint takes in what they reveal when they are finished.
    pub fn checkpoint(&mut self) -> Checkpoint {
        let knowledge = Arc::new(OnceLock::new());
        self.after_outstanding(Deferred::CompleteCheckpoint(Arc::clone(&knowledge)));
        Checkpoint { shape: self.shape(), world: Arc::new(self.world.clone()), knowledge }
    }

    /// Goes back, or forward, to a checkpoint. Its ids are valid again, and the same calls then give the same ids and
    /// state hashes, provided that the static terrain is as it was.
    ///
    /// Outstanding batches become stale. The next update recomputes every revealer.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        require!(checkpoint.shape == self.shape(), "the checkpoint is of another map size, fog_scale or team count");
        let Some(knowledge) = checkpoint.knowledge.get() else {
            return Err(Error("the checkpoint waits for batches that have not been finished".into()));
        };
        self.world.obstacles.switch_to(&checkpoint.world.obstacles, &mut self.grids);
        self.world = World::clone(&checkpoint.world);
        self.views.iter_mut().zip(knowledge).for_each(|(view, saved)| view.restore(saved));
        self.outstanding.clear();
        self.masks_are_lost = true;
        Ok(())
    }

    fn shape(&self) -> Shape {
        (self.terrain().rect(), self.grids.scale(), self.teams())
    }
}
