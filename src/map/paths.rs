//! Picture paths are absolute in memory and relative in files, so that a map can be saved anywhere.

use std::path::Path;

pub fn make_absolute<'a>(paths: impl Iterator<Item = &'a mut String>, folder: &Path) {
    for path in paths.filter(|path| !path.is_empty()) {
        *path = path_clean::clean(folder.join(&*path)).to_string_lossy().into_owned();
    }
}

pub fn make_relative<'a>(paths: impl Iterator<Item = &'a mut String>, folder: &Path) {
    for path in paths.filter(|path| !path.is_empty()) {
        if let Some(relative) = pathdiff::diff_paths(&*path, path_clean::clean(folder)) {
            // An empty path means that there is none.
            let relative = if relative.as_os_str().is_empty() { Path::new(".") } else { &relative };
            *path = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        }
    }
}
