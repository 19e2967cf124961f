use super::{Summary, open};
use crate::analysis::problems::{MOST_OF_A_KIND, Problem, Review};
use crate::analysis::{Meter, cpu};
use crate::progress::Progress;
use crate::words::counted;
use anyhow::{Result, anyhow};
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// A map or an export
    file: PathBuf,
    /// Try only the pinned checks, and report no problems
    #[arg(long)]
    pinned: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<Summary> {
        let map = open(&self.file)?;
        let review_of = if self.pinned { Review::of_pinned } else { Review::of };
        let review = review_of(&map, &cpu, Meter::new(&Progress::default()))?;
        let checks = || map.catalog.checks.pinned.iter().zip(&review.verdicts);
        let (problems, failed, pinned) = (review.problems.len(), review.failed_checks(), review.verdicts.len());
        let passed = problems + failed == 0;

        let problem = |problem: &Problem| {
            let cell = problem.point.map(|point| map.settings.local_cell(point));
            json!({ "kind": problem.kind, "message": problem.text, "cell": cell })
        };
        let verdicts = checks().map(|(check, verdict)| {
            let line = verdict.offence.map(|probe| {
                json!({ "from": probe.revealer.cell, "to": probe.cell, "stopped_at": probe.stop().map(|stop| stop.cell), "seconds": verdict.seconds })
            });
            json!({ "name": check.title(&map), "holds": verdict.holds, "message": verdict.detail, "line": line })
        });
        let cut = if review.is_cut_short() {
            format!(" (only the first {MOST_OF_A_KIND} of a kind are listed)")
        } else {
            String::new()
        };
        let mut summary = Summary::new(
            format!(
                "{}: {}{cut}; {failed} of {} failed",
                self.file.display(),
                counted(problems, "problem"),
                counted(pinned, "pinned check")
            ),
            json!({
                "passed": passed,
                "problems": review.problems.iter().map(problem).collect::<Vec<_>>(),
                "checks": verdicts.collect::<Vec<_>>(),
            }),
        );
        for problem in &review.problems {
            writeln!(summary.output, "problem  {}", problem.text)?;
        }
        for (check, verdict) in checks() {
            writeln!(
                summary.output,
                "{}  {}: {}",
                if verdict.holds { "ok     " } else { "FAILED " },
                check.title(&map),
                verdict.detail
            )?;
        }
        summary.failure = (!passed)
            .then(|| anyhow!("it has {} and {}", counted(problems, "problem"), counted(failed, "failed check")));
        Ok(summary)
    }
}
