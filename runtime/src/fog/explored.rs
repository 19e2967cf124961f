//! Resetting, regrowing, saving and loading what a team has explored.
//!
//! Each change waits for the batches begun before it, so that the result is that of synchronous ticks.

use super::Fog;
use super::tick::Deferred;
use super::tiles::mask_bytes;
use crate::{Error, Mask, require};
use flate2::{Compression, read::GzDecoder, read::GzEncoder};
use std::io::Read;

const MAGIC: &[u8] = b"FOGEXPL1";

impl Fog {
    /// Takes explored back to what is visible. The cost follows the tiles that changed since the last reset.
    pub fn reset_explored(&mut self, team: usize) {
        if team < self.teams() {
            self.after_outstanding(Deferred::ResetExplored { team });
        }
    }

    /// A cell that goes out of sight at one tick becomes unexplored `after_ticks` later. `None`, the default, is never.
    /// For cells that are already out of sight the time starts now.
    pub fn set_regrow(&mut self, team: usize, after_ticks: Option<u32>) -> Result<(), Error> {
        self.check_team(team)?;
        self.after_outstanding(Deferred::SetRegrow { team, after_ticks });
        Ok(())
    }

    /// A team's explored cells, compressed, for a saved game.
    pub fn save_explored(&self, team: usize) -> Result<Vec<u8>, Error> {
        self.check_team(team)?;
        let explored = self.explored_in(team, self.fog_terrain().rect());
        let plain: Vec<u8> = explored.words().iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut saved = self.explored_header();
        GzEncoder::new(&*plain, Compression::fast()).read_to_end(&mut saved).expect("memory can be read and written");
        Ok(saved)
    }

    /// Replaces a team's explored cells with saved ones, and with what is visible.
    pub fn restore_explored(&mut self, team: usize, saved: &[u8]) -> Result<(), Error> {
        self.check_team(team)?;
        require!(saved.starts_with(MAGIC), "these bytes are not a saved explored area");
        let Some(compressed) = saved.strip_prefix(&*self.explored_header()) else {
            return Err(Error("the explored area was saved for another map size or fog_scale".into()));
        };
        let map = self.fog_terrain().rect();
        let mut plain = Vec::new();
        let read = GzDecoder::new(compressed).take(mask_bytes(map) as u64 + 1).read_to_end(&mut plain);
        require!(read.is_ok_and(|length| length == mask_bytes(map)), "the saved explored area is damaged");

        let mut words: Vec<u64> = plain.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
        let on_map = u64::MAX >> (map.columns().next_multiple_of(64) - map.columns());
        words.iter_mut().rev().step_by(Mask::words_per_row(map)).for_each(|last_of_row| *last_of_row &= on_map);
        self.after_outstanding(Deferred::LoadExplored { team, explored: Mask::from_words(map, words) });
        Ok(())
    }

    fn explored_header(&self) -> Vec<u8> {
        let size = self.terrain().rect().max;
        [MAGIC, [size.x, size.y, self.grids.scale()].map(i32::to_le_bytes).as_flattened()].concat()
    }
}
