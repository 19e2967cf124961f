use crate::{Error, require};
use serde::{Deserialize, Serialize};

/// What the fog may give up to cost less. The default gives up nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Budget {
    /// Map cells along the side of a fog cell: 1, 2, 4 or 8.
    pub fog_scale: u32,
    /// Ticks from one update of sight to the next.
    pub update_interval: u32,
    /// A revealer that only moved is left until it is this many map cells from its accepted pose.
    pub move_threshold: u32,
    /// The most new poses that one update computes, longest waiting first. 0 is no cap.
    pub revealers_per_tick: u32,
    /// Memory for the masks of still revealers. Past it the fog is the same, but slower.
    pub cache_megabytes: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { fog_scale: 1, update_interval: 1, move_threshold: 0, revealers_per_tick: 0, cache_megabytes: 128 }
    }
}

impl Budget {
    pub fn validate(&self) -> Result<(), Error> {
        require!([1, 2, 4, 8].contains(&self.fog_scale), "fog_scale must be 1, 2, 4 or 8, not {}", self.fog_scale);
        require!(self.update_interval >= 1, "update_interval must be at least 1 tick");
        Ok(())
    }

    pub(super) fn cache_bytes(&self) -> usize {
        (self.cache_megabytes as usize).saturating_mul(1 << 20)
    }
}
