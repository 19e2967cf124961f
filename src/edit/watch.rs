//! Notices when someone else changes the open file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(500);

/// A file's time and length, or `None` if it is not there.
pub type Version = Option<(SystemTime, u64)>;

pub fn version_of(path: &Path) -> Version {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Default)]
struct Watched {
    /// The file, and the version of it that the editor has dealt with.
    known: Option<(PathBuf, Version)>,
    has_changed: bool,
}

/// It polls, which also works where git replaces the file, and on network drives.
pub struct Watch(Arc<Mutex<Watched>>);

impl Watch {
    /// `wake` is called from another thread when a change is found.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let watch = Self(Arc::default());
        let shared = Arc::downgrade(&watch.0);
        std::thread::spawn(move || {
            while let Some(watch) = shared.upgrade().map(Self) {
                if watch.look() {
                    wake();
                }
                drop(watch);
                std::thread::sleep(INTERVAL);
            }
        });
        watch
    }

    pub fn set_known(&self, known: Option<(PathBuf, Version)>) {
        *self.state() = Watched { known, has_changed: false };
    }

    /// As of the last look.
    pub fn has_changed(&self) -> bool {
        self.state().has_changed
    }

    /// Looks at the disk now.
    pub fn look(&self) -> bool {
        let known = self.state().known.clone();
        let has_changed = known.as_ref().is_some_and(|(path, version)| version_of(path) != *version);
        let mut state = self.state();
        state.has_changed = has_changed && state.known == known;
        state.has_changed
    }

    fn state(&self) -> std::sync::MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
