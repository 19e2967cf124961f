//! Universal VTT, the battle maps of Dungeondraft, Dungeon Alchemist and DungeonFog. Its unit is one square.

use super::draft::{Draft, Format, cells_covering};
use super::parts::{Becomes, Part};
use super::shapes::Canvas;
use super::{Kind, Options, reading};
use crate::files;
use crate::map::{Map, Object, Overrides, Role, cell_of, centre_of, facing_of, round_to};
use crate::progress::Progress;
use anyhow::{Context, Result, ensure};
use fogwright_runtime::export::Shape;
use fogwright_runtime::{CellRect, limits};
use glam::DVec2;
use image::{ImageFormat, ImageReader};
use serde::Deserialize;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy, Default, Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    line_of_sight: Option<Vec<Vec<Point>>>,
    objects_line_of_sight: Option<Vec<Vec<Point>>>,
    portals: Option<Vec<Portal>>,
    lights: Option<Vec<Light>>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Point,
    map_size: Point,
}

#[derive(Deserialize)]
struct Portal {
    bounds: Vec<Point>,
    closed: Option<bool>,
}

#[derive(Deserialize)]
struct Light {
    position: Point,
    range: f64,
    shadows: Option<bool>,
}

type PictureFile = (&'static str, Arc<[u8]>);

struct Vtt {
    file: File,
    picture: Result<Option<PictureFile>>,
}

pub(super) fn read(path: &Path, _: &Progress) -> Result<Box<dyn Format>> {
    let mut file: File = reading::json(&files::read_text(path)?)?;
    limits::check_count("lights", file.lights.as_ref().map_or(0, Vec::len), limits::MAX_REVEALERS)?;
    let Point { x, y } = file.resolution.map_size;
    ensure!(x.min(y) > 0.0, "its map_size is {x} x {y}");
    cells_covering(DVec2::ZERO, DVec2::new(x, y))?;
    let picture = file.image.take().filter(|text| !text.is_empty()).map(|text| picture_of(&text)).transpose();
    Ok(Box::new(Vtt { file, picture }))
}

/// The picture's own bytes, unless it is too large to draw.
fn picture_of(text: &str) -> Result<PictureFile> {
    let bytes = reading::base64(text)?;
    let format = image::guess_format(&bytes)?;
    let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
    let (width, height) = reader().into_dimensions()?;
    if width.max(height) <= limits::MAX_SIDE_CELLS {
        return Ok((format.extensions_str()[0], bytes.into()));
    }
    ensure!(
        u64::from(width) * u64::from(height) <= 1 << 28,
        "{width} x {height} is past the limit of 268 million pixels"
    );
    let (mut whole, mut smaller) = (reader(), Cursor::new(Vec::new()));
    whole.no_limits();
    whole.decode()?.thumbnail(6144, 6144).into_rgb8().write_to(&mut smaller, ImageFormat::Jpeg)?;
    Ok(("jpg", smaller.into_inner().into()))
}

impl Format for Vtt {
    fn kind(&self, _: &Options) -> Kind {
        Kind::Vtt
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let (file, Resolution { map_origin: origin, map_size }) = (&self.file, &self.file.resolution);
        let size = DVec2::new(map_size.x, map_size.y);
        let detail = draft.options.cells_per_tile.unwrap_or((4096.0 / size.max_element()).clamp(1.0, 8.0) as u32);
        draft.report.used.cells_per_tile = Some(detail);
        let detail = f64::from(detail);
        let rect = cells_covering(DVec2::ZERO, size * detail)?;
        let mut map = Map::new(draft.settings(rect, 1.0 / detail)?);
        // Rounding puts walls that were snapped to one line into one row of cells.
        let place = |point: &Point| {
            DVec2::new(point.x - origin.x, point.y - origin.y).map(|value| round_to(value, 1e4)) * detail
        };

        let [walls, objects] = [&file.line_of_sight, &file.objects_line_of_sight].map(|lines| {
            let ends = lines.iter().flatten().flat_map(|line| line.windows(2));
            ends.map(|ends| [place(&ends[0]), place(&ends[1])]).collect::<Vec<_>>()
        });
        let (portals, lights) =
            (file.portals.as_deref().unwrap_or_default(), file.lights.as_deref().unwrap_or_default());
        let decided = draft.decide(vec![
            Part::new("Walls", walls.len(), "segment", Becomes::wall()),
            Part::new("Objects", objects.len(), "segment", Becomes::wall()),
            Part::new("Portals", portals.len(), "portal", Becomes::material("Door")),
            Part::new("Lights", lights.len(), "light", Becomes::Auto),
        ]);
        let (mut canvas, mut barriers) = (Canvas::new(rect), Vec::new());
        for (segments, becomes) in [(objects, &decided[1]), (walls, &decided[0])] {
            let id = map.id_for(becomes, None)?;
            if id != 0 {
                segments.iter().for_each(|&[from, to]| canvas.line(from, to, id));
                barriers.extend(segments);
            }
        }
        map.set_obstacles(&canvas.ids);

        let (mut placed, mut outside) = (Vec::new(), 0);
        let material = map.id_for(&decided[2], None)?;
        for portal in portals.iter().filter(|_| material != 0) {
            let (from, to) = portal.bounds.first().zip(portal.bounds.last()).context("a portal has no bounds")?;
            let Some(ends) = canvas.clip(place(from), place(to)) else {
                outside += 1;
                continue;
            };
            let name = format!("Door {}", placed.len() + 1);
            let door = door(
                &map,
                name,
                ends.map(|end| centre_of(canvas.cell_at(end))),
                material,
                portal.closed != Some(false),
            );
            door.covered_cells(&map.settings).into_iter().for_each(|cell| canvas.set(cell, material));
            barriers.push(ends);
            placed.push(door);
        }
        let doors = placed.len();
        for light in lights.iter().filter(|light| decided[3] != Becomes::Nothing && light.range > 0.0) {
            if !rect.contains(cell_of(place(&light.position))) {
                outside += 1;
                continue;
            }
            let longest = f64::from(limits::MAX_RADIUS_CELLS);
            if light.range * detail > longest {
                draft.warn(format!("a light's range is cut to the limit of {longest} cells"));
            }
            let radius = (light.range * detail).min(longest) * map.settings.bounds.cell_size;
            let blocked_by = (light.shadows == Some(false)).then_some(0);
            let role = Role::Revealer(Overrides { radius: Some(radius), blocked_by, ..Overrides::default() });
            let name = format!("Light {}", placed.len() - doors + 1);
            placed.push(map.new_object(name, off_the_wall(place(&light.position), &canvas, &barriers), role));
        }
        map.set_objects(placed);
        if outside > 0 {
            draft.warn(format!("its bounds leave out {outside} of its portals and lights"));
        }

        match &self.picture {
            Ok(Some((ending, bytes))) if !draft.options.no_picture => {
                draft.set_picture(&mut map, ending, bytes.clone())
            }
            Err(cause) => draft.warn(format!("cannot read its picture: {cause:#}")),
            Ok(_) => {}
        }
        Ok(map)
    }
}

/// It runs between the centres of two cells and covers both, so it meets the walls that end in them.
fn door(map: &Map, name: String, [from, to]: [DVec2; 2], material: u8, closed: bool) -> Object {
    let size = [1.0, from.distance(to) + 1.0].map(|cells| round_to(cells * map.settings.bounds.cell_size, 1e9));
    let role = Role::Door { shape: Shape { round: false, size }, material, closed };
    let facing_degrees = round_to(facing_of((to - from).normalize_or(DVec2::X)), 1e6) % 360.0;
    Object { facing_degrees, ..map.new_object(name, (from + to) / 2.0, role) }
}

/// A torch that shares its wall's cell would shine to both sides. It moves to the nearest open cell on its own side.
fn off_the_wall(light: DVec2, canvas: &Canvas, barriers: &[[DVec2; 2]]) -> DVec2 {
    if canvas.get(cell_of(light)) == 0 {
        return light;
    }
    let parts = |[from, to]: [DVec2; 2], [one, other]: [DVec2; 2]| {
        (to - from).perp_dot(one - from) * (to - from).perp_dot(other - from) < 0.0
    };
    let is_close =
        |[from, to]: &&[DVec2; 2]| from.min(*to).cmple(light + 3.0).all() && from.max(*to).cmpge(light - 3.0).all();
    let barriers: Vec<[DVec2; 2]> = barriers.iter().filter(is_close).copied().collect();
    let is_reachable =
        |&centre: &DVec2| !barriers.iter().any(|&wall| parts(wall, [light, centre]) && parts([light, centre], wall));
    let near = CellRect::of_cell(cell_of(light)).expand(2).intersect(canvas.rect).cells();
    let open = near.filter(|&cell| canvas.get(cell) == 0).map(centre_of).filter(is_reachable);
    open.min_by(|one, other| one.distance(light).total_cmp(&other.distance(light))).unwrap_or(light)
}
