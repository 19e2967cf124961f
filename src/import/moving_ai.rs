//! The grid maps of the Moving AI benchmarks: a header, the word `map`, then a letter for each cell.

use super::draft::{Draft, Format};
use super::parts::{Becomes, Part};
use super::{Kind, Options};
use crate::files;
use crate::map::{Map, stock};
use crate::progress::Progress;
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{CellRect, limits};
use std::path::Path;

/// The letters that are not open ground, what the format calls them, and their material.
const TERRAINS: [(&str, &str, &str); 4] =
    [("@O", "Out of bounds", "Wall"), ("T", "Trees", "Trees"), ("W", "Water", "Water"), ("S", "Swamp", "Swamp")];

struct MovingAi {
    rect: CellRect,
    /// Row-major: 0 for open ground, or else a place among the terrains, from 1.
    terrains: Vec<u8>,
}

pub(super) fn read(path: &Path, _: &Progress) -> Result<Box<dyn Format>> {
    let text = files::read_text(path)?;
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).map(str::trim);
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
    let (mut width, mut height) = (None, None);
    loop {
        let (number, line) = lines.next().context("it has no line that says \"map\", so it is not a Moving AI map")?;
        let size =
            |value: &str| value.parse::<u64>().with_context(|| format!("line {number}: {value:?} is not a size"));
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["map"] => break,
            ["width", value] => width = Some(size(value)?),
            ["height", value] => height = Some(size(value)?),
            _ => {}
        }
    }
    let (columns, rows) = (width.context("its header has no width")?, height.context("its header has no height")?);
    limits::check_size(columns, rows)?;

    let mut terrains = Vec::new();
    for row in 0..rows {
        let (number, line) =
            lines.next().with_context(|| format!("it is cut off: it has {row} rows, and its header says {rows}"))?;
        for letter in line.chars() {
            let upper = letter.to_ascii_uppercase();
            terrains.push(match TERRAINS.iter().position(|terrain| terrain.0.contains(upper)) {
                Some(index) => index as u8 + 1,
                None if ['.', 'G'].contains(&upper) => 0,
                None => bail!("line {number} has {letter:?}, which is none of the terrain letters . G @ O T W S"),
            });
        }
        ensure!(line.len() as u64 == columns, "line {number} has {} cells, and the header says {columns}", line.len());
    }
    if let Some((number, _)) = lines.next() {
        bail!("line {number} is past the {rows} rows that the header says");
    }
    Ok(Box::new(MovingAi { rect: CellRect::of_size(columns as u32, rows as u32), terrains }))
}

impl Format for MovingAi {
    fn kind(&self, _: &Options) -> Kind {
        Kind::MovingAi
    }

    fn convert(&self, draft: &mut Draft) -> Result<Map> {
        let mut map = Map::new(draft.settings(self.rect, 1.0)?);
        // The format has no heights: a tree blocks whoever looks.
        let materials = map.catalog_mut().materials.iter_mut();
        materials.filter(|material| material.id == stock::TREE).for_each(|tree| tree.sight.height = 0);
        let mut counts = [0; TERRAINS.len() + 1];
        self.terrains.iter().for_each(|&terrain| counts[usize::from(terrain)] += 1);
        let used: Vec<usize> = (1..counts.len()).filter(|&terrain| counts[terrain] > 0).collect();
        let part = |&terrain: &usize| {
            let (_, name, material) = TERRAINS[terrain - 1];
            Part::new(name, counts[terrain], "cell", Becomes::material(material))
        };
        let mut ids = [0; TERRAINS.len() + 1];
        for (&terrain, becomes) in used.iter().zip(draft.decide(used.iter().map(part).collect())) {
            ids[terrain] = map.id_for(&becomes, Some(Rgb::hex(0x4f8072)))?;
        }
        map.set_obstacles(&self.terrains.iter().map(|&terrain| ids[usize::from(terrain)]).collect::<Vec<_>>());
        Ok(map)
    }
}
