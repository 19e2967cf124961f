//! The `.fogmap` file.

use super::tile_file::{TileLine, grids_of, lines_of};
use super::{Catalog, Id, Imported, Map, Object, Settings, paths};
use crate::files;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::export::header;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::to_raw_value;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

pub const FORMAT: &str = "fogwright-map";
const VERSION: u32 = 1;

// Objects and tiles are written as ready-made lines, and read as values.
#[derive(Serialize, Deserialize, JsonSchema)]
struct MapFile<ObjectLine, Tile> {
    format: String,
    version: u32,
    settings: Settings,
    catalog: Catalog,
    objects: Vec<ObjectLine>,
    ground: Vec<Tile>,
    obstacles: Vec<Tile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ObjectLine {
    id: Id,
    #[serde(flatten)]
    object: Arc<Object>,
}

pub fn schema() -> schemars::Schema {
    schemars::schema_for!(MapFile<ObjectLine, TileLine>)
}

impl Map {
    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, |writer| self.write_json(writer, &files::folder_of(path)))
    }

    /// `folder` is where the file will be. The ground's picture is put there first.
    pub fn write_json(&self, writer: &mut dyn Write, folder: &Path) -> Result<()> {
        let mut catalog = Catalog::clone(&self.catalog);
        catalog.ground_picture.iter().try_for_each(|picture| picture.write_to(folder))?;
        paths::make_relative(catalog.picture_paths(), folder);
        paths::make_relative([&mut catalog.export.path].into_iter(), folder);
        let objects = self.objects.iter().map(|(&id, object)| to_raw_value(&ObjectLine { id, object: object.clone() }));
        let file = MapFile {
            format: FORMAT.to_owned(),
            version: VERSION,
            settings: self.settings,
            catalog,
            objects: objects.collect::<Result<_, _>>()?,
            ground: lines_of(&self.ground, self.imported.as_ref().map(|imported| &imported.ground)),
            obstacles: lines_of(&self.obstacles, self.imported.as_ref().map(|imported| &imported.obstacles)),
        };
        crate::json::write(writer, &file)
    }

    /// `folder` is where the file is.
    pub fn from_json(text: &str, folder: &Path) -> Result<Self> {
        let mut file: MapFile<ObjectLine, TileLine> = header::read(text, FORMAT, VERSION)?;
        file.settings.validate()?;
        paths::make_absolute(file.catalog.picture_paths(), folder);
        paths::make_absolute([&mut file.catalog.export.path].into_iter(), folder);
        file.catalog.ground_picture.iter_mut().try_for_each(|picture| picture.read_from(folder))?;
        let [ground, imported_ground] = grids_of(file.ground, file.settings.rect()).context("ground")?;
        let [obstacles, imported_obstacles] = grids_of(file.obstacles, file.settings.rect()).context("obstacles")?;
        let imported = Imported { ground: imported_ground, obstacles: imported_obstacles };
        let mut map = Self {
            imported: (!file.catalog.sources.is_empty()).then_some(imported),
            settings: file.settings,
            catalog: Arc::new(file.catalog),
            objects: Default::default(),
            ground,
            obstacles,
        };
        for ObjectLine { id, object } in file.objects {
            ensure!(map.objects.insert(id, object).is_none(), "two objects have the id {}", String::from(id));
        }
        map.validate()?;
        Ok(map)
    }
}
