//! Tries the levers of a budget, to find the settings that give up least and still fit.

use super::{Backends, Report, Trial};
use crate::map::Map;
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::Budget;
use fogwright_runtime::export::{BackendName, NamedBudget};

const TICKS: u64 = 150;
const PASSES: u32 = 2;
const SCALES: [u32; 4] = [1, 2, 4, 8];
/// The update interval, the move threshold in fog cells, and by what the cap divides the revealers that a tick would
/// otherwise recompute, or 0 for no cap. The first holds nothing back.
const PACINGS: [(u32, u32, u32); 10] =
    [(1, 0, 0), (2, 0, 0), (4, 0, 0), (1, 2, 0), (1, 4, 0), (1, 0, 1), (1, 0, 2), (1, 0, 4), (1, 0, 16), (1, 2, 4)];

pub struct Sweep {
    /// From the least error to the most.
    pub tried: Vec<Report>,
}

impl Sweep {
    /// Those that fit, best first. Each is quicker than all that have less error.
    pub fn offers(&self) -> Vec<&Report> {
        let mut quickest = f64::INFINITY;
        let is_quicker = |report: &&Report| {
            let is_quicker = report.bill.tick.p99 < 0.9 * quickest;
            quickest = if is_quicker { report.bill.tick.p99 } else { quickest };
            is_quicker
        };
        self.tried.iter().filter(|report| report.fits()).filter(is_quicker).collect()
    }
}

/// For the map's chosen budget. Its limits, threads and softening stay as they are, and its backend is tried beside the CPU.
pub fn sweep(map: &Map, backends: &Backends, progress: &Progress) -> Result<Sweep> {
    let (stated, trial) = (map.catalog.budget(), Trial::new(map, TICKS, progress)?);
    let others = match stated.backend {
        BackendName::Gpu => &SCALES[..],
        BackendName::Table if stated.uses_table() => &SCALES[..1],
        BackendName::Table | BackendName::Cpu => &[],
    };
    let others = others.iter().map(|&scale| (stated.backend, scale));
    let families: Vec<_> = SCALES.into_iter().map(|scale| (BackendName::Cpu, scale)).chain(others).collect();
    let mut tried: Vec<Report> = Vec::new();
    for (family, &(backend, fog_scale)) in families.iter().enumerate() {
        let mut unpaced = None;
        for (step, (update_interval, threshold, divisor)) in PACINGS.into_iter().enumerate() {
            progress.report((family * PACINGS.len() + step) as f32 / (families.len() * PACINGS.len()) as f32)?;
            let cap = unpaced.and_then(|recomputed: u32| recomputed.checked_div(divisor)).map_or(0, |cap| cap.max(1));
            let move_threshold = threshold * fog_scale;
            let levers =
                Budget { fog_scale, update_interval, move_threshold, revealers_per_tick: cap, ..Budget::default() };
            let mut budget = NamedBudget { budget: levers, backend, ..stated.clone() };
            if tried.iter().any(|report| {
                (report.budget.backend, Budget { cache_megabytes: levers.cache_megabytes, ..report.budget.budget })
                    == (backend, levers)
            }) {
                continue;
            }
            let mut report = trial.run(&budget, backends, PASSES, progress)?;
            let room = stated.megabytes - (report.bill.megabytes - report.bill.cache_megabytes);
            if report.bill.megabytes > stated.megabytes && room > 0.0 {
                budget.budget.cache_megabytes = room as u32;
                report = trial.run(&budget, backends, PASSES, progress)?;
            }
            unpaced.get_or_insert(report.bill.recomputed.ceil() as u32);
            tried.push(report);
        }
    }
    // Where errors are equal, the setting that was tried first holds least back.
    tried.sort_by(|left, right| left.price.wrong_share.total_cmp(&right.price.wrong_share));
    Ok(Sweep { tried })
}
