//! The runtime behind a C interface. `include/fogwright.h` is generated from this crate.

#![allow(clippy::missing_safety_doc, reason = "one contract covers every pointer, and it heads the C header")]

mod boundary;
mod planes;
mod queries;
mod samples;
mod types;
mod units;
mod world;

use fogwright_runtime::export::{Driver, Export, Level};

/// Changes whenever a function or a struct does.
pub const FOGWRIGHT_ABI_VERSION: u32 = 2;

/// An export, and its fog over time.
pub struct FogwrightFog {
    export: Export,
    level: Level,
    driver: Driver,
    /// A call panicked, and may have left the fog half changed.
    is_broken: bool,
}

/// The FOGWRIGHT_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_abi_version() -> u32 {
    FOGWRIGHT_ABI_VERSION
}
