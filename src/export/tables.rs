//! Baking visibility tables. Blocks wait in a temporary file, so that memory does not grow with the table.

use super::Baked;
use crate::map::{Map, Role};
use crate::progress::Progress;
use anyhow::{Context, Result};
use fogwright_runtime::export::NamedBudget;
use fogwright_runtime::table::{Baker, Layout, Table};
use fogwright_runtime::{Cell, Sight, Terrain};
use serde::ser::{Error, Serialize, SerializeSeq, Serializer};
use serde_json::value::to_raw_value;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Instant;

/// What a block takes in the file besides its text: quotes, a comma and indentation.
const BYTES_AROUND_BLOCK: usize = 21;

/// The tables that a map's export settings ask for; with none, those that a budget on the table needs.
/// One that another serves is left out.
pub fn layouts(map: &Map) -> Result<Vec<Layout>> {
    let (catalog, settings) = (&map.catalog, &map.settings);
    let mut wanted = catalog.export.table_types.clone();
    if wanted.is_empty()
        && catalog.export.table_radii.is_empty()
        && catalog.presets.budgets.iter().any(NamedBudget::uses_table)
    {
        let placed =
            map.objects.values().map(|object| if let Role::Revealer(own) = object.role { own.type_id } else { None });
        wanted.extend(placed.chain([catalog.crowd.revealer_type]).flatten());
    }
    let types = catalog.types.iter().filter(|named| wanted.contains(&named.id));
    let sights = catalog.export.table_radii.iter().map(|&radius| Sight::with_radius(radius));
    let mut layouts: Vec<Layout> = Vec::new();
    for sight in sights.chain(types.map(|named| named.senses.sight)) {
        sight.validate(settings.bounds.cell_size).context("cannot bake the table")?;
        let revealer = sight.revealer(Cell::default(), 0.0, settings.bounds.cell_size, settings.heights.height_step);
        if !layouts.iter().any(|other| other.serves(&revealer)) {
            let layout = Layout::serving(&revealer);
            layouts.retain(|other| !layout.serves(&other.revealer(revealer.cell)));
            layouts.push(layout);
        }
    }
    Ok(layouts)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub bytes: u64,
    pub seconds: f64,
}

impl Estimate {
    /// Bakes blocks that are spread over the map, and scales up.
    pub(super) fn new(terrain: &Terrain, layout: Layout, progress: &Progress) -> Result<Self> {
        let (mut baker, grid) = (Baker::new(terrain, layout), layout.blocks(terrain.rect()));
        let count = (grid.area() / 24).clamp(8, if layout.reach() > 64 { 12 } else { 64 }).min(grid.area());
        let trial = (0..count).map(|index| {
            let across = (index as f64 * 0.618_034 + 0.5).fract() * grid.columns() as f64;
            Cell::new(across as i32, ((2 * index + 1) * grid.rows() / (2 * count)) as i32)
        });
        // The first call surveys the terrain, which a whole bake does only once.
        baker.bake(&[]);
        let (began, mut bytes) = (Instant::now(), 0);
        for batch in trial.collect::<Vec<_>>().chunks(baker.batch_size()) {
            progress.report(0.0)?;
            bytes += baker.bake(batch).iter().map(|text| text.len() + BYTES_AROUND_BLOCK).sum::<usize>();
        }
        let scale = grid.area() as f64 / count as f64;
        Ok(Self { bytes: (bytes as f64 * scale) as u64, seconds: began.elapsed().as_secs_f64() * scale })
    }
}

impl std::ops::Add for Estimate {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, seconds: self.seconds + other.seconds }
    }
}

/// The blocks of one table, end to end in a file that vanishes with this.
struct Spool {
    layout: Layout,
    file: File,
    ends: Vec<u64>,
}

impl Spool {
    fn push(&mut self, text: &str) -> io::Result<()> {
        self.ends.push(self.ends.last().unwrap_or(&0) + text.len() as u64);
        self.file.write_all(text.as_bytes())
    }

    fn block(&self, index: usize) -> io::Result<String> {
        let (mut file, start) = (&self.file, index.checked_sub(1).map_or(0, |before| self.ends[before]));
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = vec![0; (self.ends[index] - start) as usize];
        file.read_exact(&mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }
}

/// Writes each block on a line of its own, so that an edit's diff is the blocks that it changed.
pub struct Blocks<'a>(&'a Spool);

impl Serialize for Blocks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.ends.len()))?;
        for index in 0..self.0.ends.len() {
            let text = self.0.block(index).map_err(Error::custom)?;
            list.serialize_element(&to_raw_value(&text).map_err(Error::custom)?)?;
        }
        list.end()
    }
}

/// The latest tables, and the terrain that they are of.
#[derive(Default)]
pub struct Bakery {
    terrain: Option<Terrain>,
    spools: Vec<Spool>,
}

impl Bakery {
    /// If it fails or is cancelled, the earlier tables stay.
    pub fn bake(&mut self, terrain: Terrain, layouts: &[Layout], progress: &Progress) -> Result<Baked> {
        let plans: Vec<_> = layouts.iter().map(|&layout| self.plan(&terrain, layout)).collect();
        let all = plans.iter().flat_map(|plan| &plan.is_stale);
        let baked = Baked { blocks: all.clone().count(), fresh_blocks: all.filter(|&&stale| stale).count() };
        let mut done = 0;
        let mut report = |blocks: usize| {
            done += blocks;
            progress.report(0.97 * done as f32 / baked.fresh_blocks as f32)
        };
        let spools = plans.into_iter().map(|plan| plan.carry_out(&terrain, &mut report)).collect::<Result<_>>()?;
        *self = Self { terrain: (!layouts.is_empty()).then_some(terrain), spools };
        Ok(baked)
    }

    fn plan(&self, terrain: &Terrain, layout: Layout) -> Plan<'_> {
        let earlier = self.spools.iter().find(|spool| spool.layout == layout);
        let is_stale = match earlier.and(self.terrain.as_ref()) {
            Some(old) => Baker::new(terrain, layout).blocks_changed_since(old),
            None => vec![true; layout.blocks(terrain.rect()).area()],
        };
        Plan { layout, earlier, is_stale }
    }

    pub fn tables(&self) -> Vec<Table<Blocks<'_>>> {
        self.spools.iter().map(|spool| Table { layout: spool.layout, blocks: Blocks(spool) }).collect()
    }
}

struct Plan<'a> {
    layout: Layout,
    earlier: Option<&'a Spool>,
    /// For each block.
    is_stale: Vec<bool>,
}

impl Plan<'_> {
    fn carry_out(self, terrain: &Terrain, report: &mut dyn FnMut(usize) -> Result<()>) -> Result<Spool> {
        const FAILURE: &str = "cannot keep the table in the folder for temporary files";
        let Self { layout, earlier, is_stale } = self;
        let mut spool = Spool { layout, file: tempfile::tempfile().context(FAILURE)?, ends: Vec::new() };
        let mut baker = Baker::new(terrain, layout);
        let mut stale = layout.blocks(terrain.rect()).cells().zip(&is_stale).filter(|&(_, &stale)| stale);
        let mut ready = Vec::new().into_iter();
        for (index, &is_stale) in is_stale.iter().enumerate() {
            if is_stale && ready.len() == 0 {
                let batch: Vec<Cell> = stale.by_ref().take(baker.batch_size()).map(|(block, _)| block).collect();
                ready = baker.bake(&batch).into_iter();
                report(batch.len())?;
            }
            let text = match earlier.filter(|_| !is_stale) {
                Some(earlier) => earlier.block(index).context(FAILURE)?,
                None => ready.next().expect("the batch begins with this block"),
            };
            spool.push(&text).context(FAILURE)?;
        }
        Ok(spool)
    }
}
