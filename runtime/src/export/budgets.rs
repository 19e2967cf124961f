//! A budget as a preset: the fog's own levers, the means to compute it with, and what it may cost.

use crate::{Budget, Error, require};
use serde::{Deserialize, Serialize};

/// A key that is left out has its default, which for every number but those of [`Budget`] is 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NamedBudget {
    pub name: String,
    #[serde(flatten)]
    pub budget: Budget,
    #[serde(default, skip_serializing_if = "is_default")]
    pub backend: BackendName,
    /// For sight. 0 is one for each core.
    #[serde(default, skip_serializing_if = "is_default")]
    pub threads: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub softening: Softening,
    /// What 99 ticks in 100 may take. 0 is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub milliseconds: f64,
    /// What the fog and its backend may hold. 0 is no limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub megabytes: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum BackendName {
    #[default]
    Cpu,
    /// Only the editor has this one, so an export names the CPU in its place.
    Gpu,
    Table,
}

/// How much of a look's softness is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Softening {
    #[default]
    Full,
    /// A blur of five taps at most.
    Low,
    Off,
}

impl Softening {
    /// The softness to draw, for that of a look.
    pub fn limit(self, softness_cells: f64) -> f64 {
        match self {
            Self::Full => softness_cells,
            Self::Low => softness_cells.min(0.8),
            Self::Off => 0.0,
        }
    }
}

impl NamedBudget {
    pub const MAX_THREADS: u32 = 256;

    pub fn validate(&self) -> Result<(), Error> {
        require!(self.threads <= Self::MAX_THREADS, "a budget has at most {} threads", Self::MAX_THREADS);
        require!(self.milliseconds >= 0.0 && self.megabytes >= 0.0, "a budget's limits cannot be negative");
        self.budget.validate()
    }

    /// A table holds sight on the full grid only.
    pub fn uses_table(&self) -> bool {
        self.backend == BackendName::Table && self.budget.fog_scale == 1
    }

    /// Run the fog's ticks inside this pool's `install`, and they take no more threads than the budget gives.
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads as usize).build();
        pool.map_err(|cause| Error(format!("cannot start the fog's threads: {cause}")))
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
