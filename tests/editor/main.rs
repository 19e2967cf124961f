//! One binary for all of the editor's tests, since each takes long to link.

mod analysis;
mod budgets;
mod cli;
mod crashes;
mod crowd;
mod damaged;
mod days;
mod export;
mod files;
mod gpu_sight;
mod heat;
mod import;
mod layout;
mod limits;
mod looks;
mod play;
mod random_input;
mod stored;
mod support;
mod tools;
mod undo;
mod window;
