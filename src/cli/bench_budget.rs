//! `bench --budget`: whether a map's fog keeps within one of its budgets on this machine.

use super::{Summary, position_of};
use crate::analysis::budget::{Backends, Report, Spread, Trial};
use crate::gpu::{Gpu, GpuSight};
use crate::map::{MAX_AGENTS, Map};
use crate::play::tick_at;
use crate::progress::Progress;
use anyhow::{Result, anyhow};
use fogwright_runtime::export::BackendName;
use serde_json::json;

const PASSES: u32 = 3;

#[derive(clap::Args)]
#[group(requires = "budget", conflicts_with_all = ["revealers", "radius", "size"])]
pub struct BudgetOptions {
    /// Play the map under this budget of its own, and exit with 1 if the fog is over its limits
    #[arg(long, value_name = "NAME")]
    pub budget: Option<String>,
    /// The size of the crowd [default: the map's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_AGENTS)))]
    agents: Option<u32>,
    /// How long to play [default: 10]
    #[arg(long, value_name = "S", value_parser = super::within(0.1..=3600.0))]
    seconds: Option<f64>,
}

impl BudgetOptions {
    pub(super) fn run(&self, mut map: Map, name: &str) -> Result<Summary> {
        let catalog = map.catalog_mut();
        let names: Vec<&str> = catalog.presets.budgets.iter().map(|named| named.name.as_str()).collect();
        catalog.presets.budget = position_of("budget", name, &names)?;
        if let Some(agents) = self.agents {
            catalog.set_load(agents);
        }
        map.validate()?;
        let (budget, progress) = (map.catalog.budget(), Progress::default());
        let mut backends = Backends::default();
        if budget.backend == BackendName::Gpu {
            let gpu = Gpu::headless()?;
            backends.set_gpu(move || GpuSight::new(&gpu));
        }
        backends.prepare(&map, &progress)?;
        let ticks = tick_at(self.seconds.unwrap_or(10.0));
        let report = Trial::new(&map, ticks, &progress)?.run(budget, &backends, PASSES, &progress)?;

        let (excesses, has_limits) = (report.bill.excesses(budget), budget.milliseconds + budget.megabytes > 0.0);
        let verdict = if !has_limits {
            "It states no limit"
        } else if report.fits() {
            "It fits"
        } else {
            "It does not fit"
        };
        let message = format!("Budget {:?} on this machine, over {ticks} ticks. {verdict}.", budget.name);
        let mut summary = Summary::new(message, serde_json::to_value(&report)?);
        (summary.json["fits"], summary.json["ticks"]) = (json!(report.fits()), json!(ticks));
        summary.output = table_of(&report).into_bytes();
        summary.failure = (!report.fits()).then(|| anyhow!("over budget: {}", excesses.join(", and ")));
        Ok(summary)
    }
}

fn table_of(Report { bill, price, .. }: &Report) -> String {
    let row = |name, Spread { median, p99 }| format!("{name:<12}{median:9.3} ms{p99:9.3} ms\n");
    let times = [row("sight", bill.sight), row("merge", bill.merge), row("tick", bill.tick)].concat();
    format!(
        "{:>24}{:>12}\n{times}\
         revealers   {:.0}, of which {:.0} are recomputed a tick and {:.0} cached\n\
         memory      {:.2} MB\n\
         wrong cells {:.3}%\n\
         worst delay {:.2} s\n",
        "median",
        "99th",
        bill.revealers,
        bill.recomputed,
        bill.cached,
        bill.megabytes,
        100.0 * price.wrong_share,
        price.worst_delay_seconds
    )
}
