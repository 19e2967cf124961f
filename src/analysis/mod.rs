//! Answers to a designer's questions about sight. Each comes from the runtime's masks and lines, never from a rule of
//! its own. Cells are local unless they are called grid cells; points are in grid coordinates.

mod bits;
pub mod budget;
pub mod checks;
mod coarse;
pub mod exposure;
pub mod fairness;
pub mod field;
mod lookout;
pub mod over_time;
mod pinholes;
mod places;
pub mod probe;
pub mod problems;
pub mod question;
pub mod rules;
pub mod seen_from;
pub mod spots;
mod tally;
pub mod worker;

pub use lookout::{Meter, NewBackend, cpu, viewer_of};
