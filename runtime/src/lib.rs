//! Exact fog of war. The sight rule uses integers only, so every backend gives the same bits on every machine.
//!
//! A [`Terrain`] holds what blocks sight, a [`Revealer`] looks at it, and a [`Backend`] turns the two into a [`Mask`].

mod backend;
mod bounds;
mod cell;
mod cpu;
pub mod export;
mod fog;
pub mod limits;
pub mod look;
mod mask;
mod patches;
pub mod reference;
mod revealer;
pub mod table;
mod terrain;
#[cfg(feature = "testing")]
pub mod testing;

pub use backend::Backend;
pub use bounds::{Axes, Bounds};
pub use cell::{Cell, CellRect};
pub use cpu::Cpu;
pub use fog::{AreaId, Batch, Budget, Checkpoint, Fog, Hider, HiderEvent, HiderId, ObstacleId, RevealerId, Stats};
pub use mask::Mask;
pub use reference::Reference;
pub use revealer::{ALL_LAYERS, Cone, Revealer, Sight, height_in_steps};
pub use terrain::{Kind, Material, Rule, Terrain};

/// Input that the runtime refuses. The message names the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// Returns an [`Error`] with the formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error(format!($($message)+)));
        }
    };
}
pub(crate) use require;
