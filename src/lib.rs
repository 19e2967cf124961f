//! The Fogwright editor. Dependencies point one way: `ui`, `cli` -> `gpu`, `edit`, `analysis`, `import`, `export` -> `play` -> `map`.

pub mod analysis;
pub mod cli;
pub mod edit;
pub mod export;
pub mod files;
pub mod gpu;
pub mod import;
pub mod json;
pub mod map;
pub mod play;
pub mod progress;
pub mod table;
pub mod ui;
pub mod words;
