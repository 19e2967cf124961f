//! Questions about a map that take more than a look.

pub mod budget;
