//! The sight that an export carries ready-made: that of still revealers, and the answers to sample queries.

use crate::map::round_to;
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::export::bits::PackedMask;
use fogwright_runtime::export::{Export, Level, Sample};
use fogwright_runtime::table::{Layout, stands_in_the_open};
use fogwright_runtime::{Backend, Budget, Cell, CellRect, Cpu, Sight, Terrain, reference};
use rayon::prelude::*;

/// Sight is cached, in file order, until the revealers' windows add up to this many cells.
const MOST_CACHED_CELLS: usize = 1 << 30;
const CELLS_AT_ONCE: usize = 1 << 24;

/// Samples are answered by the reference, whose cost grows with the cube of the radius.
const LONGEST_SAMPLE_CELLS: f64 = 48.0;
const MOST_SAMPLED_TYPES_OR_DOORS: usize = 8;

/// Returns the terrain with its doors as they start.
pub fn add(export: &mut Export, layouts: &[Layout], progress: &Progress) -> Result<Terrain> {
    if !export.doors.is_empty() {
        super::doors::add_influences(export, &export.terrain()?)?;
    }
    let mut level = Level::without_units(export, Budget::default())?;
    cache_still_revealers(export, level.fog.terrain(), progress)?;
    export.samples = samples(export, &mut level, layouts);
    Ok(level.fog.terrain().clone())
}

fn cache_still_revealers(export: &mut Export, terrain: &Terrain, progress: &Progress) -> Result<()> {
    let (mut cells, mut cpu) = (0, Cpu::default());
    let still = export.revealers.iter().enumerate().filter(|(_, placed)| placed.placement.patrol.waypoints.is_empty());
    let still = still.map(|(index, placed)| {
        let revealer = export.revealer(placed);
        cells += revealer.window(terrain.rect()).area();
        (cells, index, revealer)
    });
    let still: Vec<_> = still.take_while(|&(cells, ..)| cells <= MOST_CACHED_CELLS).collect();
    for batch in still.chunk_by(|first, next| first.0 / CELLS_AT_ONCE == next.0 / CELLS_AT_ONCE) {
        progress.report(0.0)?;
        let revealers: Vec<_> = batch.iter().map(|&(.., revealer)| revealer).collect();
        let packed: Vec<_> = cpu.masks(terrain, &revealers).par_iter().map(PackedMask::new).collect();
        for (&(_, index, _), packed) in batch.iter().zip(packed) {
            export.revealers[index].cached_sight = packed;
        }
    }
    Ok(())
}

struct Question {
    cell: Cell,
    sight: Sight,
    switched_doors: Vec<usize>,
}

fn samples(export: &Export, level: &mut Level, layouts: &[Layout]) -> Vec<Sample> {
    let bounds = export.bounds.grid;
    let questions = questions(export, level.fog.terrain(), layouts);
    let answer = |(index, Question { cell, sight, switched_doors }): (usize, Question)| {
        let sight = Sight { radius: sight.radius.min(LONGEST_SAMPLE_CELLS * bounds.cell_size), ..sight };
        // Off the centre, to catch a reader that rounds; well inside, to spare one that has 32-bit floats.
        let inside = [f64::from(cell.x) + 0.75, f64::from(cell.y) + 0.25];
        let [x, z] = bounds.world_from_grid(inside).map(|value| round_to(value, 1e9));
        let facing_degrees = (index * 75 % 360) as f64;
        let revealer = export.revealer_at(&sight, x, z, facing_degrees);
        let in_table = layouts.iter().any(|layout| layout.serves(&revealer))
            && (!bounds.rect().contains(revealer.cell)
                || stands_in_the_open(level.fog.terrain(), &revealer)
                    && !switched_doors.iter().any(|&door| export.doors[door].can_affect(&revealer)));
        let mask = level.with_switched_doors(&switched_doors, |level| reference::mask(level.fog.terrain(), &revealer));
        Sample {
            position: [x, bounds.min[1], z],
            facing_degrees,
            sight,
            switched_doors,
            in_table,
            integers: revealer.into(),
            count: mask.count(),
            revealed: PackedMask::new(&mask),
        }
    };
    questions.into_iter().enumerate().map(answer).collect()
}

/// Each sort of revealer in the open, the map's corners and beyond, a solid, and doors in both states.
fn questions(export: &Export, terrain: &Terrain, layouts: &[Layout]) -> Vec<Question> {
    let (map, cell_size) = (terrain.rect(), export.bounds.grid.cell_size);
    let length = |cells: f64| round_to(cells * cell_size, 1e9);
    let height = |steps: u16| round_to(f64::from(steps) * export.occlusion.heights.height_step, 1e9);
    let baked = layouts.iter().map(|layout| Sight {
        eye_height: height(layout.eye),
        target_height: height(layout.target),
        blocked_by: layout.blocked_by,
        ..Sight::with_radius(length(layout.reach().into()))
    });
    let plain: Vec<Sight> = baked.chain(layouts.is_empty().then(|| Sight::with_radius(length(20.0)))).collect();
    let varied = plain.iter().flat_map(|&sight| {
        let narrowed = |cone_degrees, near_cells| Sight { cone_degrees, near_radius: length(near_cells), ..sight };
        let shorter = Sight { radius: round_to(0.6 * sight.radius, 1e9), ..sight };
        let higher = Sight { eye_height: sight.eye_height + 2.0, ..sight };
        [
            sight,
            sight,
            shorter,
            higher,
            narrowed(90.0, 0.0),
            narrowed(35.0, 2.5),
            narrowed(180.0, 0.0),
            narrowed(250.0, 1.5),
        ]
    });
    let types = export.revealer_types.iter().take(MOST_SAMPLED_TYPES_OR_DOORS).map(|named| named.sight);

    let is_open = |cell| stands_in_the_open(terrain, &plain[0].revealer(cell, 0.0, cell_size, 1.0));
    // Steps of the plastic number's inverse powers spread any count of points evenly.
    let spot = |step: u32| {
        let along = |share: f64, side: i32| ((0.5 + f64::from(step) * share).fract() * f64::from(side)) as i32;
        Cell::new(along(0.754_877_666, map.max.x), along(0.569_840_291, map.max.y))
    };
    let spots = |open: bool| (0..4096).map(spot).filter(move |&cell| is_open(cell) == open);
    let ask = |cell, sight, switched_doors| Question { cell, sight, switched_doors };
    let mut questions: Vec<_> =
        spots(true).zip(varied.chain(types)).map(|(cell, sight)| ask(cell, sight, Vec::new())).collect();
    let extremes = [map.min, map.max - Cell::new(1, 1), Cell::new(-1, 0)].into_iter().chain(spots(false).take(1));
    questions.extend(extremes.map(|cell| ask(cell, plain[0], Vec::new())));
    for (index, door) in export.doors.iter().enumerate().take(MOST_SAMPLED_TYPES_OR_DOORS) {
        let around = CellRect::of_cell(export.cell_of(&door.placement)).expand(3).intersect(map);
        if let Some(cell) = around.cells().find(|&cell| is_open(cell)) {
            questions.extend([ask(cell, plain[0], Vec::new()), ask(cell, plain[0], vec![index])]);
        }
        questions.extend(spots(true).nth(index).map(|cell| ask(cell, plain[0], vec![index])));
    }
    questions
}
