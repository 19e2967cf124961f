//! The user's own settings. They are kept between runs, and never in a map.

use super::first_steps::FirstSteps;
use super::inspector::Tab;
use super::keys::Keymap;
use crate::edit::Options;
use crate::gpu::{Camera, Guides};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MOST_RECENT_FILES: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SightBackend {
    /// The GPU, unless it is a software one.
    #[default]
    Automatic,
    Cpu,
    Gpu,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub keymap: Keymap,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub light_theme: bool,
    pub interface_scale: f32,
    pub tab: Tab,
    pub camera: Camera,
    pub guides: Guides,
    pub ranges: bool,
    /// With any tool but Select and Walk.
    pub thins_fog: bool,
    pub first_steps: FirstSteps,
    pub minimap: bool,
    pub backend: SightBackend,
    /// Also on a software adapter.
    pub full_quality: bool,
    pub built_in_file_dialog: bool,
    pub options: Options,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            keymap: Keymap::default(),
            recent: Vec::new(),
            light_theme: false,
            interface_scale: 1.0,
            tab: Tab::Edit,
            camera: Camera::default(),
            guides: Guides { reference: true, ..Guides::default() },
            ranges: true,
            thins_fog: true,
            first_steps: FirstSteps::default(),
            minimap: true,
            backend: SightBackend::Automatic,
            full_quality: false,
            built_in_file_dialog: false,
            options: Options::default(),
        }
    }
}

impl Preferences {
    pub fn note_recent(&mut self, path: &Path) {
        self.recent.retain(|recent| recent != path);
        // Settings are text, and one path that is not would cost them all.
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT_FILES);
    }
}
