//! The grid maps of the Moving AI benchmarks: a header, the word `map`, then a letter for each cell.

use crate::map::{Grid, Map, Settings, stock};
use anyhow::{Context, Result, bail, ensure};
use fogwright_runtime::limits;

const SWAMP: u8 = 9;

pub fn read(text: &str) -> Result<Map> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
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

    let mut obstacles = Vec::new();
    for row in 0..rows {
        let (number, line) =
            lines.next().with_context(|| format!("it is cut off: it has {row} rows, and its header says {rows}"))?;
        for letter in line.chars() {
            obstacles.push(match letter.to_ascii_uppercase() {
                '.' | 'G' => 0,
                '@' | 'O' => stock::WALL,
                'T' => stock::TREE,
                'W' => stock::WATER,
                'S' => SWAMP,
                _ => bail!("line {number} has {letter:?}, which is none of the terrain letters . G @ O T W S"),
            });
        }
        ensure!(line.len() as u64 == columns, "line {number} has {} cells, and the header says {columns}", line.len());
    }
    if let Some((number, _)) = lines.next() {
        bail!("line {number} is past the {rows} rows that the header says");
    }

    let mut map = Map::new(Settings::new(columns as u32, rows as u32, 1.0));
    map.obstacles = Grid::from_values(map.settings.rect(), &obstacles, 0);
    let catalog = map.catalog_mut();
    // The format has no heights: a tree blocks whoever looks.
    catalog.materials.iter_mut().filter(|material| material.id == stock::TREE).for_each(|tree| tree.sight.height = 0);
    if obstacles.contains(&SWAMP) {
        let mut swamp = catalog.material(stock::WATER).context("the stock materials have water")?.clone();
        (swamp.id, swamp.name, swamp.blocks_walking) = (SWAMP, "Swamp".to_owned(), false);
        swamp.color = fogwright_runtime::look::Rgb::hex(0x4f8072);
        catalog.materials.push(swamp);
    }
    Ok(map)
}
