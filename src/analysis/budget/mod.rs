//! What a map's fog costs under a budget, and what that budget gives up.
//!
//! The load is the map in play: its revealers and its agents. It is the same on every run, so a tick can be timed
//! several times, and the least of those is its cost without the machine's other work.

mod backends;
mod price;
mod rig;
mod sweep;

pub use backends::Backends;
pub use price::{Price, Pricing, Truth};
pub use rig::{Cost, Rig};
pub use sweep::{Sweep, sweep};

use crate::map::Map;
use crate::play::Play;
use crate::progress::Progress;
use anyhow::Result;
use fogwright_runtime::export::NamedBudget;
use serde::Serialize;

/// The exact fog of a trial is kept for this many of its ticks, or for fewer where they would not fit in memory.
const MOST_TRUTHS: usize = 32;
const MOST_TRUTH_BYTES: usize = 256 << 20;
/// Ticks between comparisons. Primes fall on every phase of an update interval in turn.
const TRUTH_SPACINGS: [u64; 8] = [7, 13, 31, 61, 127, 509, 2039, 8191];

/// In milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Spread {
    pub median: f64,
    pub p99: f64,
}

impl Spread {
    pub fn of(times: impl Iterator<Item = f64>) -> Self {
        let mut times: Vec<f64> = times.collect();
        times.sort_by(f64::total_cmp);
        let rank = |percent: usize| times.get((times.len() * percent).div_ceil(100).max(1) - 1).copied().unwrap_or(0.0);
        Self { median: rank(50), p99: rank(99) }
    }
}

/// The costs of a run of ticks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Bill {
    pub sight: Spread,
    pub merge: Spread,
    /// Sight and merge together, which is what a budget limits.
    pub tick: Spread,
    /// Means.
    pub revealers: f64,
    pub recomputed: f64,
    pub cached: f64,
    /// The most at any tick.
    pub megabytes: f64,
    pub cache_megabytes: f64,
}

impl Bill {
    pub fn of(costs: impl ExactSizeIterator<Item = Cost> + Clone) -> Self {
        let spread = |time: fn(Cost) -> f64| Spread::of(costs.clone().map(time));
        let mean =
            |count: fn(Cost) -> usize| costs.clone().map(count).sum::<usize>() as f64 / costs.len().max(1) as f64;
        let most = |bytes: fn(Cost) -> usize| megabytes(costs.clone().map(bytes).max().unwrap_or(0));
        Self {
            sight: spread(|cost| cost.sight),
            merge: spread(|cost| cost.merge),
            tick: spread(Cost::tick),
            revealers: mean(|cost| cost.stats.revealers),
            recomputed: mean(|cost| cost.stats.recomputed),
            cached: mean(|cost| cost.stats.cached),
            megabytes: most(|cost| cost.stats.bytes),
            cache_megabytes: most(|cost| cost.stats.cache_bytes),
        }
    }

    /// Each limit that it is over, in words.
    pub fn excesses(&self, budget: &NamedBudget) -> Vec<String> {
        let limits = [(self.tick.p99, budget.milliseconds, "ms"), (self.megabytes, budget.megabytes, "MB")];
        let passed = limits.into_iter().filter(|&(spent, limit, _)| limit > 0.0 && spent > limit);
        passed.map(|(spent, limit, unit)| format!("{spent:.3} {unit} is over the {limit} {unit} allowed")).collect()
    }
}

/// As `cache_megabytes` counts them.
pub fn megabytes(bytes: usize) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// One budget, tried.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub budget: NamedBudget,
    #[serde(flatten)]
    pub bill: Bill,
    #[serde(flatten)]
    pub price: Price,
}

impl Report {
    pub fn fits(&self) -> bool {
        self.bill.excesses(&self.budget).is_empty()
    }
}

/// The first ticks of a map's play, on which budgets are tried.
pub struct Trial {
    map: Map,
    ticks: u64,
    truths: Vec<(u64, Truth)>,
}

impl Trial {
    pub fn new(map: &Map, ticks: u64, progress: &Progress) -> Result<Self> {
        let truth_bytes = map.catalog.teams.len() * map.settings.rect().area().div_ceil(8);
        let most = (MOST_TRUTH_BYTES / truth_bytes).clamp(1, MOST_TRUTHS) as u64;
        let spacing = TRUTH_SPACINGS.into_iter().find(|spacing| ticks / spacing < most).unwrap_or(ticks);
        let (mut exact, mut truths) = (exact_play(map)?, Vec::new());
        for tick in 1..=ticks {
            progress.report(progress.done())?;
            step(&mut exact)?;
            if (ticks - tick).is_multiple_of(spacing) {
                truths.push((tick, Truth::of(exact.fog())));
            }
        }
        Ok(Self { map: map.clone(), ticks, truths })
    }

    /// Plays it `passes` times, and keeps each tick's least time.
    pub fn run(&self, budget: &NamedBudget, backends: &Backends, passes: u32, progress: &Progress) -> Result<Report> {
        let (mut costs, mut pricing) = (Vec::<Cost>::new(), Pricing::default());
        for pass in 0..passes {
            let mut rig = Rig::new(&self.map, budget, backends)?;
            for tick in 1..=self.ticks {
                progress.report(progress.done())?;
                let (cost, _) = rig.tick()?;
                if pass > 0 {
                    let least = &mut costs[tick as usize - 1];
                    *least = if cost.tick() < least.tick() { cost } else { *least };
                    continue;
                }
                costs.push(cost);
                pricing.note_delays(&rig.play);
                if let Some((_, truth)) = self.truths.iter().find(|(at, _)| *at == tick) {
                    pricing.compare(rig.play.fog(), truth);
                }
            }
        }
        Ok(Report { budget: budget.clone(), bill: Bill::of(costs.into_iter()), price: pricing.price() })
    }
}

/// The map with exact fog, at time 0.
pub fn exact_play(map: &Map) -> Result<Play> {
    let mut play = play_under(map, &NamedBudget::default())?;
    play.update(&play.map().clone(), None, std::time::Duration::MAX)?;
    Ok(play)
}

/// Goes on by one tick, on the CPU.
pub fn step(play: &mut Play) -> Result<()> {
    play.advance(1);
    play.update(&play.map().clone(), None, std::time::Duration::MAX).map(drop)
}

/// Heat is no part of the fog, so as little is spent on it as can be.
fn play_under(map: &Map, budget: &NamedBudget) -> Result<Play> {
    let mut map = map.clone();
    *map.catalog_mut().budget_mut() = budget.clone();
    map.catalog_mut().heat.measure = crate::map::HeatMeasure { radius: 1e9, ..Default::default() };
    let mut play = Play::new(&map)?;
    play.most_heat_samples = 1;
    Ok(play)
}
