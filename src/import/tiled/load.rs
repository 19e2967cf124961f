//! A Tiled map with the tilesets, templates and pictures that it names, as a flat list of layers.

use super::file::{ChunkFile, LayerFile, MapFile, ObjectFile, TileFile, TilesetFile, color_of, mark_of, properties_of};
use super::layout::Layout;
use super::{Chunk, Content, Layer, Object, Tile, TileRef, Tiled, Tileset, xml};
use crate::files;
use crate::import::art::Sheets;
use crate::import::parts::{Becomes, Hint, hint_of};
use crate::import::reading;
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::{Cell, CellRect, limits};
use glam::{DVec2, UVec2};
use image::RgbaImage;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// In all layers together.
const MOST_TILES: usize = 1 << 28;

pub fn load(path: &Path, progress: &Progress) -> Result<Tiled> {
    let file: MapFile = parse(path)?;
    ensure!(
        !file.orientation.is_empty(),
        "it has no orientation, so it is not a Tiled map; a tileset is imported with its map"
    );
    let layout = Layout::of(&file)?;
    if !file.infinite {
        limits::check_size(file.width, file.height)?;
    }
    let tiled = Tiled {
        layout,
        bounds: (!file.infinite).then(|| CellRect::of_size(file.width as u32, file.height as u32)),
        background: color_of(&file.backgroundcolor),
        first_ids: Vec::new(),
        tilesets: Vec::new(),
        layers: Vec::new(),
        warnings: Vec::new(),
    };
    let folder = files::folder_of(path);
    let mut loader = Loader {
        tiled,
        folder,
        progress,
        sheets: Sheets::default(),
        templates: HashMap::new(),
        external: HashMap::new(),
        tiles: 0,
    };
    for entry in file.tilesets {
        let first_id = entry["firstgid"].as_u64().unwrap_or(1) as u32;
        let index = loader.tileset(entry, &loader.folder.clone())?;
        loader.tiled.first_ids.push((first_id, index));
    }
    loader.tiled.first_ids.sort();
    let root = Layer {
        path: String::new(),
        mark: None,
        offset: DVec2::ZERO,
        tint: [1.0; 4],
        content: Content::Objects(Vec::new()),
    };
    loader.layers(file.layers, &root)?;
    loader.tiled.warnings.append(&mut loader.sheets.warnings);
    Ok(loader.tiled)
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = files::read_text(files::regular(path)?)?;
    if ["tmx", "tsx", "tx", "xml"].contains(&files::ending_of(path).as_str()) {
        Ok(serde_json::from_value(xml::to_json(&text)?)?)
    } else {
        Ok(reading::json(&text)?)
    }
}

struct Loader<'a> {
    tiled: Tiled,
    folder: PathBuf,
    progress: &'a Progress,
    sheets: Sheets,
    templates: HashMap<String, (Value, Option<TileRef>)>,
    external: HashMap<PathBuf, usize>,
    tiles: usize,
}

impl Loader<'_> {
    /// Its index. One whose file cannot be read is empty.
    fn tileset(&mut self, entry: Value, folder: &Path) -> Result<usize> {
        let index = self.tiled.tilesets.len();
        let tileset = if let Some(source) = entry["source"].as_str() {
            let path = path_clean::clean(reading::beside(folder, source));
            let known = *self.external.entry(path.clone()).or_insert(index);
            if known != index {
                return Ok(known);
            }
            parse(&path).and_then(|file| self.tileset_of(file, &files::folder_of(&path))).unwrap_or_else(|cause| {
                self.tiled.warnings.push(format!("cannot read the tileset {source}: {cause:#}"));
                Tileset::default()
            })
        } else {
            self.tileset_of(serde_json::from_value(entry).context("a tileset")?, folder)?
        };
        self.tiled.tilesets.push(tileset);
        Ok(index)
    }

    fn tileset_of(&mut self, mut file: TilesetFile, folder: &Path) -> Result<Tileset> {
        let mut listed: Vec<TileFile> = match file.tiles.take() {
            Value::Null => Vec::new(),
            Value::Object(by_id) => {
                let tile =
                    |(id, tile): (String, Value)| Ok(TileFile { id: id.parse()?, ..serde_json::from_value(tile)? });
                by_id.into_iter().map(tile).collect::<Result<_>>()?
            }
            list => serde_json::from_value(list)?,
        };
        for (id, properties) in std::mem::take(&mut file.tileproperties) {
            listed.push(TileFile { id: id.parse()?, properties, ..TileFile::default() });
        }
        let mut tiles: HashMap<u32, Tile> = HashMap::new();
        for own in listed {
            let tile = tiles.entry(own.id).or_default();
            tile.mark = mark_of(&[&own.kind, &own.class], &own.properties).or(tile.mark.take());
            for shape in own.objectgroup.into_iter().flat_map(|group| group.objects) {
                tile.shapes.push(serde_json::from_value(shape)?);
            }
            if let Some(image) = &own.image {
                tile.sheet = self.sheets.get(folder, image);
                let whole = tile.sheet.as_ref().map_or((file.tilewidth, file.tileheight), |sheet| sheet.dimensions());
                let size = [
                    own.width.or(own.imagewidth).unwrap_or(whole.0),
                    own.height.or(own.imageheight).unwrap_or(whole.1),
                ];
                tile.area = Some((UVec2::new(own.x, own.y), size.into()));
            }
        }
        let sheet = self.sheet(folder, &file.image, &file.transparentcolor);
        Ok(Tileset { mark: mark_of(&[], &file.properties), sheet, tiles, file })
    }

    fn sheet(&mut self, folder: &Path, image: &Option<String>, transparent: &Option<String>) -> Option<Arc<RgbaImage>> {
        let mut sheet = self.sheets.get(folder, image.as_deref().filter(|image| !image.is_empty())?)?;
        if let Some(key) = color_of(transparent) {
            Arc::make_mut(&mut sheet).pixels_mut().filter(|pixel| pixel.0 == key).for_each(|pixel| pixel.0[3] = 0);
        }
        Some(sheet)
    }

    fn layers(&mut self, files: Vec<LayerFile>, group: &Layer) -> Result<()> {
        let count = files.len();
        for (index, mut file) in files.into_iter().enumerate() {
            self.progress.report(index as f32 / count as f32)?;
            let path = if group.path.is_empty() { file.name.clone() } else { format!("{}/{}", group.path, file.name) };
            let mut tint = color_of(&file.tintcolor).unwrap_or([255; 4]).map(|channel| f32::from(channel) / 255.0);
            tint[3] *= if file.visible == Some(false) { 0.0 } else { file.opacity.unwrap_or(1.0) };
            let overhead = (hint_of(&file.name) == Some(Hint::Overhead)).then_some(Becomes::Nothing);
            let layer = Layer {
                content: self.content(&mut file).with_context(|| format!("layer {path:?}"))?,
                path,
                mark: mark_of(&[&file.name, &file.class], &file.properties).or(overhead).or(group.mark.clone()),
                offset: group.offset + DVec2::new(file.offsetx, file.offsety),
                tint: std::array::from_fn(|channel| tint[channel] * group.tint[channel]),
            };
            if file.kind == "group" {
                self.layers(file.layers, &layer)?;
            } else {
                self.tiled.layers.push(layer);
            }
        }
        Ok(())
    }

    fn content(&mut self, file: &mut LayerFile) -> Result<Content> {
        Ok(match file.kind.as_str() {
            "tilelayer" => {
                let (width, height) = (file.width as u32, file.height as u32);
                // An infinite map's layer without tiles has no chunks, and data that is blank.
                let whole = file.data.take().filter(|_| self.tiled.bounds.is_some()).map(|data| ChunkFile {
                    x: 0,
                    y: 0,
                    width,
                    height,
                    data,
                });
                let chunks = std::mem::take(&mut file.chunks).into_iter().chain(whole);
                Content::Tiles(chunks.map(|chunk| self.chunk(chunk, file)).collect::<Result<_>>()?)
            }
            "imagelayer" => {
                let sheet = self.sheet(&self.folder.clone(), &file.image, &file.transparentcolor);
                Content::Picture { sheet, repeats: [file.repeatx, file.repeaty] }
            }
            _ => {
                let objects = std::mem::take(&mut file.objects).into_iter().map(|object| self.object(object));
                let mut objects: Vec<Object> = objects.collect::<Result<_>>()?;
                if file.draworder != "index" {
                    objects.sort_by(|one, other| one.file.y.total_cmp(&other.file.y));
                }
                Content::Objects(objects)
            }
        })
    }

    fn chunk(&mut self, chunk: ChunkFile, layer: &LayerFile) -> Result<Chunk> {
        limits::check_size(chunk.width.into(), chunk.height.into())?;
        ensure!(chunk.x.unsigned_abs().max(chunk.y.unsigned_abs()) < 1 << 24, "a chunk lies too far from the origin");
        let rect = CellRect::of_size(chunk.width, chunk.height).translate(Cell::new(chunk.x, chunk.y));
        self.tiles += rect.area();
        limits::check_count("tiles", self.tiles, MOST_TILES)?;
        Ok(Chunk { rect, ids: chunk.data.ids(&layer.encoding, &layer.compression, rect.area())? })
    }

    /// An instance of a template has the template's values, except those that it has itself.
    fn object(&mut self, mut own: Value) -> Result<Object> {
        let mut tile = own["gid"].as_u64().and_then(|id| self.tiled.tile_ref(id as u32));
        if let Some(name) = own["template"].as_str().map(str::to_owned) {
            let (base, base_tile) = self.template(name);
            tile = tile.or(base_tile);
            let mut properties: serde_json::Map<_, _> = Default::default();
            for (name, value) in [&base, &own].into_iter().flat_map(|object| properties_of(&object["properties"])) {
                properties.insert(name.to_owned(), value.clone());
            }
            for (key, value) in base.as_object().into_iter().flatten() {
                if own.get(key).is_none() {
                    own[key] = value.clone();
                }
            }
            own["properties"] = properties.into();
        }
        let file: ObjectFile = serde_json::from_value(own).context("an object")?;
        Ok(Object { mark: mark_of(&[&file.kind, &file.class, &file.name], &file.properties), tile, file })
    }

    fn template(&mut self, name: String) -> (Value, Option<TileRef>) {
        if let Some(known) = self.templates.get(&name) {
            return known.clone();
        }
        let path = reading::beside(&self.folder, &name);
        let mut read = || {
            let file: Value = parse(&path)?;
            let tile = match file["object"]["gid"].as_u64().zip(file["tileset"]["firstgid"].as_u64()) {
                Some((id, first_id)) => {
                    let tileset = self.tileset(file["tileset"].clone(), &files::folder_of(&path))?;
                    TileRef::among(&[(first_id as u32, tileset)], id as u32)
                }
                None => None,
            };
            anyhow::Ok((file["object"].clone(), tile))
        };
        let template = read().unwrap_or_else(|cause| {
            self.tiled.warnings.push(format!("cannot read the template {name}: {cause:#}"));
            (json!({}), None)
        });
        self.templates.entry(name).or_insert(template).clone()
    }
}
