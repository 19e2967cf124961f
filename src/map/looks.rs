//! The looks that ship with the editor, and the file that shares one between maps.

use super::paths;
use crate::files;
use anyhow::{Context, Result};
use fogwright_runtime::export::header;
use fogwright_runtime::look::Look;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;
use std::sync::LazyLock;

pub const FORMAT: &str = "fogwright-look";
const VERSION: u32 = 1;

#[derive(Serialize, JsonSchema)]
struct LookFile {
    format: String,
    version: u32,
    #[serde(flatten)]
    look: Look,
}

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(LookFile)
}

/// The first is a new map's.
pub fn built_in() -> &'static [Look] {
    static LOOKS: LazyLock<Vec<Look>> = LazyLock::new(|| {
        serde_json::from_str(include_str!("../../assets/looks.json")).expect("the shipped looks are valid")
    });
    &LOOKS
}

/// A map's own looks, then the shipped ones whose names it does not have.
pub fn available(catalog: &super::Catalog) -> Vec<Look> {
    let own = &catalog.presets.looks;
    own.iter().chain(built_in().iter().filter(|look| own.iter().all(|own| own.name != look.name))).cloned().collect()
}

pub fn picture_paths(look: &mut Look) -> impl Iterator<Item = &mut String> {
    [&mut look.surface.albedo.path, &mut look.surface.normal_map.path].into_iter()
}

pub fn open(path: &Path) -> Result<Look> {
    let read = || anyhow::Ok(header::read::<Look>(&files::read_text(path)?, FORMAT, VERSION)?);
    let mut look = read().with_context(|| format!("cannot open {}", path.display()))?;
    paths::make_absolute(picture_paths(&mut look), &files::folder_of(path));
    if look.name.is_empty() {
        look.name = files::title_of(path);
    }
    Ok(look)
}

pub fn save(look: &Look, path: &Path) -> Result<()> {
    let mut file = LookFile { format: FORMAT.to_owned(), version: VERSION, look: look.clone() };
    paths::make_relative(picture_paths(&mut file.look), &files::folder_of(path));
    files::replace(path, |writer| crate::json::write(writer, &file))
}
