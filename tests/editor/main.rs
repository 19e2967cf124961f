//! One binary for all of the editor's tests, since each takes long to link.

mod analysis;
mod budgets;
mod cli;
mod crashes;
mod crowd;
mod damaged;
mod export;
mod files;
mod gpu_sight;
mod heat;
mod import;
mod limits;
mod looks;
mod play;
mod stored;
mod support;
mod tools;
mod undo;
mod window;
