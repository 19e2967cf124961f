//! Answers to a designer's questions about sight. Each comes from the runtime's masks and lines, never from a rule of
//! its own. Cells are local unless they are called grid cells; points are in grid coordinates.

mod bits;
pub mod budget;
pub mod checks;
mod coarse;
pub mod exposure;
pub mod fairness;
pub mod field;
mod field_file;
mod lookout;
mod meter;
pub mod over_time;
mod pinholes;
mod places;
pub mod probe;
pub mod problems;
pub mod question;
pub mod rules;
pub mod seen_from;
pub mod spots;
mod tables;
mod tally;
pub mod worker;

pub use lookout::{NewBackend, batches, cpu, viewer_of};
pub use meter::Meter;
