//! Maps of the Tiled editor, in XML or JSON. Its unit is one tile.

mod block;
mod draw;
mod file;
mod layout;
mod load;
mod place;
mod xml;

use super::draft::{Draft, Format, cells_covering};
use super::parts::{Becomes, Part};
use super::shapes::{Canvas, bounds_of};
use super::{Kind, Options};
use crate::map::Map;
use crate::progress::Progress;
use anyhow::Result;
use file::{ObjectFile, TilesetFile};
use fogwright_runtime::{Cell, CellRect};
use glam::{DAffine2, DVec2, UVec2};
use image::RgbaImage;
use layout::Layout;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// The top four bits of a tile's id say how it is turned.
const ID_BITS: u32 = 0x0fff_ffff;

struct Tiled {
    layout: Layout,
    /// In tiles. `None` for an infinite map.
    bounds: Option<CellRect>,
    background: Option<[u8; 4]>,
    /// The first id of each of the map's tilesets, ascending, with its index.
    first_ids: Vec<(u32, usize)>,
    tilesets: Vec<Tileset>,
    /// From the bottom up, each with what its groups add to it.
    layers: Vec<Layer>,
    warnings: Vec<String>,
}

#[derive(Default)]
struct Tileset {
    file: TilesetFile,
    sheet: Option<Arc<RgbaImage>>,
    mark: Option<Becomes>,
    tiles: HashMap<u32, Tile>,
}

#[derive(Default)]
struct Tile {
    mark: Option<Becomes>,
    /// Collision shapes.
    shapes: Vec<ObjectFile>,
    /// In a collection of pictures: its own, and the corner and size of the part that it uses.
    sheet: Option<Arc<RgbaImage>>,
    area: Option<(UVec2, UVec2)>,
}

struct Layer {
    path: String,
    mark: Option<Becomes>,
    offset: DVec2,
    /// Its alpha is 0 if the layer is hidden, which does not keep it from blocking.
    tint: [f32; 4],
    content: Content,
}

enum Content {
    Tiles(Vec<Chunk>),
    Objects(Vec<Object>),
    Picture { sheet: Option<Arc<RgbaImage>>, repeats: [bool; 2] },
}

struct Chunk {
    rect: CellRect,
    ids: Vec<u32>,
}

struct Object {
    file: ObjectFile,
    mark: Option<Becomes>,
    tile: Option<TileRef>,
}

#[derive(Clone, Copy)]
struct TileRef {
    tileset: usize,
    id: u32,
    /// Mirrored across, down and along the diagonal; on a hexagonal map the last two turn it by 60 and 120 degrees.
    flags: [bool; 4],
}

impl TileRef {
    fn among(first_ids: &[(u32, usize)], id: u32) -> Option<Self> {
        let &(first_id, tileset) = first_ids.iter().rfind(|entry| entry.0 <= id & ID_BITS)?;
        Some(Self { tileset, id: (id & ID_BITS) - first_id, flags: [31, 30, 29, 28].map(|bit| id >> bit & 1 == 1) })
    }
}

impl Layer {
    /// The places that have a tile, with its id.
    fn tiles(&self) -> impl Iterator<Item = (Cell, u32)> {
        let chunks = if let Content::Tiles(chunks) = &self.content { &chunks[..] } else { &[] };
        chunks
            .iter()
            .flat_map(|chunk| chunk.rect.cells().zip(chunk.ids.iter().copied()))
            .filter(|(_, id)| id & ID_BITS != 0)
    }

    fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}

pub(super) fn read(path: &Path, progress: &Progress) -> Result<Box<dyn Format>> {
    Ok(Box::new(load::load(path, progress)?))
}

impl Tiled {
    fn tile_ref(&self, id: u32) -> Option<TileRef> {
        TileRef::among(&self.first_ids, id)
    }

    /// On the ground. An infinite map is as large as its tiles, or failing those its objects.
    fn extent(&self) -> (DVec2, DVec2) {
        let layout = &self.layout;
        let places = self.layers.iter().flat_map(Layer::tiles).map(|(place, _)| CellRect::of_cell(place));
        let tiles = self.bounds.unwrap_or_else(|| places.fold(CellRect::EMPTY, CellRect::union));
        let pixels: Vec<DVec2> = if tiles.is_empty() {
            let objects =
                self.layers.iter().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)));
            let outline = |(layer, object): (&Layer, &Object)| {
                let offset = layer.offset;
                object.file.outline(layout.pixel_from_object()).into_iter().map(move |point| point + offset)
            };
            objects.flat_map(outline).chain([layout.corner_of(Cell::default()) + layout.tile / 2.0]).collect()
        } else {
            // Shifted lines reach further than the corner tiles, so their neighbours count too.
            let (outline, last) = (layout.outline(), tiles.max - Cell::new(1, 1));
            let corners = [tiles.min, Cell::new(last.x, tiles.min.y), Cell::new(tiles.min.x, last.y), last];
            let places =
                corners.into_iter().flat_map(|corner| CellRect::of_cell(corner).expand(1).intersect(tiles).cells());
            places.flat_map(|place| outline.iter().map(move |&point| layout.corner_of(place) + point)).collect()
        };
        bounds_of(pixels.into_iter().map(|pixel| layout.ground_from_pixel().transform_point2(pixel)))
    }
}

impl Format for Tiled {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Tiled
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        self.warnings.iter().for_each(|warning| draft.warn(warning));
        let (min, max) = self.extent();
        let usual = if self.layout.has_squares() { 1.0 } else { (4096.0 / (max - min).max_element()).clamp(2.0, 8.0) };
        let detail = draft.options.cells_per_tile.unwrap_or(usual as u32);
        draft.report.used.cells_per_tile = Some(detail);
        let detail = f64::from(detail);
        let rect = cells_covering(min * detail, max * detail)?;
        let mut map = Map::new(draft.settings(rect, 1.0 / detail)?);
        let grid_from_pixel = DAffine2::from_scale(DVec2::splat(detail)) * self.layout.ground_from_pixel();

        let layers: Vec<&Layer> =
            self.layers.iter().filter(|layer| !matches!(layer.content, Content::Picture { .. })).collect();
        let walls = draft.named_walls(&layers.iter().map(|layer| layer.path.as_str()).collect::<Vec<_>>())?;
        let part = |(index, layer): (usize, &&Layer)| {
            let suggested = match &walls {
                Some(walls) if walls[index] => Becomes::wall(),
                Some(_) => Becomes::Nothing,
                None => layer.mark.clone().unwrap_or(Becomes::Auto),
            };
            match &layer.content {
                Content::Objects(objects) => Part::new(&layer.path, objects.len(), "object", suggested),
                _ => Part::new(&layer.path, layer.tiles().count(), "tile", suggested),
            }
        };
        let decided = draft.decide(layers.iter().enumerate().map(part).collect());
        let mut canvas = Canvas::new(rect);
        for (index, (layer, becomes)) in layers.iter().zip(&decided).enumerate() {
            draft.progress.report(0.4 * index as f32 / layers.len() as f32)?;
            self.block(layer, becomes, grid_from_pixel, &mut canvas, &mut map)?;
        }
        map.set_obstacles(&canvas.ids);
        if !draft.options.no_picture {
            self.draw(rect, grid_from_pixel, draft.progress)?.lay_on(&mut map, draft)?;
        }
        Ok(map)
    }
}
