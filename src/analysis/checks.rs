//! Whether a pinned check holds. It is tried at every tick, on the map's full grids.

use super::bits;
use super::field::percent;
use super::lookout::{Lookout, NewBackend, batches, standing_on, viewer_of};
use super::meter::Meter;
use super::over_time::{LONGEST_SECONDS, longest_cycle};
use super::places::{Target, eyes_of, object_of, revealer_at, shape_cells};
use super::probe::Probe;
use crate::map::checks::{Check, Claim, Place};
use crate::map::{Map, Object, Role};
use crate::play::patrol::cycle_seconds;
use crate::play::{Play, TICKS_PER_SECOND, tick_at};
use anyhow::{Result, ensure};
use fogwright_runtime::export::Timing;
use fogwright_runtime::{CellRect, Mask, Revealer};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Patrols whose cycles never fall into step again are followed for this long.
const DRIFT_SECONDS: f64 = 600.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub holds: bool,
    /// What was found, as a phrase.
    pub detail: String,
    /// A line that should not be clear, or one that should be.
    pub offence: Option<Probe>,
    /// When it fails.
    pub seconds: f64,
}

/// A check that cannot be tried, as when its object is gone, fails. An error means that the work was stopped.
pub fn judge(map: &Map, check: &Check, new_backend: NewBackend, meter: Meter) -> Result<Verdict> {
    let mut map = map.clone();
    if check.doors_open {
        let open = |object: &mut Object| {
            if let Role::Door { closed, .. } = &mut object.role {
                *closed = false;
            }
        };
        map.edit_objects(map.ids_where(is_door), open);
    }
    let verdict = Trial::new(&map, check).and_then(|trial| trial.run(new_backend, meter));
    meter.report(1, 1)?;
    Ok(verdict.unwrap_or_else(|cause| Verdict {
        holds: false,
        detail: format!("{cause:#}"),
        offence: None,
        seconds: 0.0,
    }))
}

fn is_door(object: &Object) -> bool {
    matches!(object.role, Role::Door { .. })
}

struct Trial<'a> {
    map: &'a Map,
    check: &'a Check,
    /// The revealers and areas that watch; or else the place in every cell of which the viewer stands.
    watchers: Vec<&'a Object>,
    stand: Option<Place>,
    /// The objects that are the target or the stand. Nothing is claimed of a time at which one does not exist.
    subjects: Vec<&'a Object>,
}

/// Who looks at one moment.
struct Eyes<'a> {
    revealers: Vec<Revealer>,
    areas: Vec<&'a Object>,
    /// The viewer stands in each of these cells.
    stand: Option<(Mask, Revealer)>,
}

/// What one moment showed.
struct Finding {
    /// How much of the target is seen, or 0 if what may not be seen is.
    score: f64,
    offence: Option<Probe>,
    detail: String,
}

impl Eyes<'_> {
    fn all(&self) -> impl Iterator<Item = Revealer> + '_ {
        self.revealers.iter().copied().chain(self.stand.iter().flat_map(|(cells, viewer)| standing_on(cells, *viewer)))
    }

    /// Those that could reveal a cell of the target.
    fn near<'b>(&'b self, target: &'b Mask) -> impl Iterator<Item = Revealer> + 'b {
        self.all().filter(|revealer| target.rect().expand(revealer.reach()).contains(revealer.cell))
    }
}

impl<'a> Trial<'a> {
    fn new(map: &'a Map, check: &'a Check) -> Result<Self> {
        let watcher = check.claim.watcher();
        let watching = watcher.map(|place| object_of(map, place)).transpose()?.flatten();
        let (watchers, stand) = match (watcher, watching) {
            (Some(Place::Team(team)), _) => {
                ensure!(map.catalog.team(team).id == team, "its team was deleted");
                (eyes_of(map, team).collect(), None)
            }
            (_, Some(object)) if object.is_revealer() => (vec![object], None),
            _ => (Vec::new(), watcher),
        };
        let subjects = object_of(map, check.target)?.into_iter().chain(watching.filter(|_| stand.is_some()));
        Ok(Self { map, check, watchers, stand, subjects: subjects.collect() })
    }

    fn timed_doors(&self) -> impl Iterator<Item = &'a Object> {
        self.map
            .objects
            .values()
            .map(|object| &**object)
            .filter(|object| is_door(object) && object.timing != Timing::default())
    }

    /// Until the last timed object has come or gone, and from there until the patrols are in step again.
    fn seconds(&self) -> f64 {
        let involved = || self.watchers.iter().chain(&self.subjects).copied();
        let last_event = |object: &Object| object.timing.start_seconds + object.timing.duration_seconds.max(0.0);
        let settled = involved().chain(self.timed_doors()).map(last_event).fold(0.0, f64::max);
        let longest = longest_cycle(self.map, involved());
        // Against a target that stands still, each watcher counts by itself.
        let are_apart = matches!(self.check.claim, Claim::NeverSeenFrom(_))
            && longest_cycle(self.map, self.subjects.iter().copied()) == 0.0;
        let are_in_step = |&seconds: &f64| {
            let mut cycles = involved().map(|object| cycle_seconds(object, self.map.settings.bounds.cell_size));
            are_apart || cycles.all(|cycle| cycle <= 0.0 || (seconds - (seconds / cycle).round() * cycle).abs() < 1e-6)
        };
        let mut laps = (1..=DRIFT_SECONDS as u32)
            .map(|laps| f64::from(laps) * longest)
            .take_while(|&seconds| seconds <= DRIFT_SECONDS);
        (settled + laps.find(are_in_step).unwrap_or(DRIFT_SECONDS.max(longest))).min(LONGEST_SECONDS)
    }

    fn run(&self, new_backend: NewBackend, meter: Meter) -> Result<Verdict> {
        let span = self.seconds();
        let ticks = tick_at(span) + u64::from(span > 0.0);
        let times = (0..=ticks).map(|tick| tick as f64 / TICKS_PER_SECOND);
        let times: Vec<f64> =
            times.filter(|&seconds| self.subjects.iter().all(|object| object.timing.covers(seconds))).collect();
        ensure!(!times.is_empty(), "its objects never exist together in the first {span:.0} s");

        let doors: Vec<&Object> = self.timed_doors().collect();
        let same_doors =
            |&one: &f64, &next: &f64| doors.iter().all(|door| door.timing.covers(one) == door.timing.covers(next));
        let subjects_move = longest_cycle(self.map, self.subjects.iter().copied()) > 0.0;
        let phases: Vec<&[f64]> = times.chunk_by(same_doors).collect();
        let mut worst: Option<(f64, Finding)> = None;
        // Most ticks are just like an earlier one.
        let mut tried = HashSet::new();
        'phases: for (index, phase) in phases.iter().enumerate() {
            let terrain = Play::terrain_at(self.map, phase[0])?;
            let mut lookout = Lookout::new(&terrain, new_backend);
            let present: Vec<bool> = doors.iter().map(|door| door.timing.covers(phase[0])).collect();
            let (mut target, mut stand) = self.places(&lookout, phase[0])?;
            for (step, &seconds) in phase.iter().enumerate() {
                let meter = meter.part(index, phases.len()).part(step, phase.len());
                meter.report(0, 1)?;
                if subjects_move {
                    (target, stand) = self.places(&lookout, seconds)?;
                }
                let mut eyes = self.eyes(&target, seconds);
                let areas: Vec<*const Object> = eyes.areas.iter().map(|&area| std::ptr::from_ref(area)).collect();
                let moment = (&present, &eyes.revealers, areas, target.cells.rect(), stand.as_ref().map(Mask::rect));
                if !tried.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(moment)) {
                    continue;
                }
                eyes.stand = stand.clone().zip(self.viewer(&target));
                let finding = self.look(&mut lookout, &eyes, &target, meter)?;
                if worst.as_ref().is_none_or(|(_, worst)| finding.score < worst.score) {
                    // Only coverage has degrees, of which the worst is told.
                    let is_settled = finding.score < 100.0 && !matches!(self.check.claim, Claim::Covered { .. });
                    worst = Some((seconds, finding));
                    if is_settled {
                        break 'phases;
                    }
                }
            }
        }

        let (seconds, Finding { score, offence, detail }) = worst.expect("the first moment is always tried");
        let holds = score >= if let Claim::Covered { percent, .. } = self.check.claim { percent } else { 100.0 };
        let detail = match holds {
            _ if span == 0.0 => detail,
            true => format!("{detail}, over {span:.0} s"),
            false => format!("at {seconds:.1} s, {detail}"),
        };
        Ok(Verdict { holds, detail, offence: offence.filter(|_| !holds), seconds })
    }

    /// The target, and the cells in which the viewer stands.
    fn places(&self, lookout: &Lookout, seconds: f64) -> Result<(Target, Option<Mask>)> {
        let stand = self.stand.map(|place| Target::at(self.map, lookout, place, seconds)).transpose()?;
        Ok((Target::at(self.map, lookout, self.check.target, seconds)?, stand.map(|stand| stand.cells)))
    }

    fn viewer(&self, target: &Target) -> Option<Revealer> {
        let senses = self.map.senses(&self.check.viewer);
        target.aim(viewer_of(self.map, &senses), senses.detector)
    }

    fn eyes(&self, target: &Target, seconds: f64) -> Eyes<'a> {
        let revealers = self.watchers.iter().filter_map(|object| revealer_at(self.map, object, seconds));
        let is_area = |object: &&Object| !object.is_revealer() && object.timing.covers(seconds) && !target.is_stealthy;
        Eyes {
            revealers: revealers.filter_map(|(revealer, is_detector)| target.aim(revealer, is_detector)).collect(),
            areas: self.watchers.iter().copied().filter(is_area).collect(),
            stand: None,
        }
    }

    fn look(&self, lookout: &mut Lookout, eyes: &Eyes, target: &Target, meter: Meter) -> Result<Finding> {
        let cells = &target.cells;
        match self.check.claim {
            Claim::NeverSeenFrom(_) => self.find_sight(lookout, eyes, cells, meter),
            Claim::AlwaysSeenFrom(_) if eyes.stand.is_some() => self.find_blind_viewer(lookout, eyes, target, meter),
            Claim::AlwaysSeenFrom(_) | Claim::Covered { .. } => self.measure_cover(lookout, eyes, target, meter),
            Claim::Sealed => {
                let viewer = viewer_of(self.map, &self.map.senses(&self.check.viewer));
                let outside = bits::without(&lookout.open_in(cells.rect().expand(viewer.reach())), cells);
                let standing = |cells: &Mask| Eyes {
                    revealers: Vec::new(),
                    areas: Vec::new(),
                    stand: Some((cells.clone(), viewer)),
                };
                let outward = self.find_sight(lookout, &standing(cells), &outside, meter.part(0, 2))?;
                if outward.offence.is_some() || lookout.sight_is_mutual(&viewer) {
                    return Ok(outward);
                }
                self.find_sight(lookout, &standing(&outside), cells, meter.part(1, 2))
            }
        }
    }

    /// The shortest clear line of the first batch that has one.
    fn find_sight(&self, lookout: &mut Lookout, eyes: &Eyes, cells: &Mask, meter: Meter) -> Result<Finding> {
        if let Some(area) = eyes.areas.iter().find(|area| shape_cells(self.map, area).count_common(cells) > 0) {
            return Ok(Finding {
                score: 0.0,
                offence: None,
                detail: format!("it lies in the always-visible area {:?}", area.name),
            });
        }
        for batch in batches(lookout.rect(), eyes.near(cells)) {
            meter.report_row(rows_of(eyes), batch[0].cell)?;
            let seen = batch.iter().zip(lookout.sightings(&batch, cells)?);
            let lines =
                seen.filter_map(|(&revealer, seen)| Some((revealer, Target::nearest_to(&seen, revealer.cell)?)));
            if let Some((revealer, cell)) =
                lines.min_by_key(|(revealer, cell)| (*cell - revealer.cell).length_squared())
            {
                return Ok(self.offence(lookout, 0.0, revealer, cell));
            }
        }
        // A check that holds only because its viewer is short-sighted must show that.
        let range = self.map.senses(&self.check.viewer).sight.radius;
        let within = eyes.stand.as_ref().map_or(String::new(), |_| format!(" within {range} m"));
        Ok(Finding { score: 100.0, offence: None, detail: format!("no line of sight{within}") })
    }

    /// A cell of the stand from which some of the target is hidden.
    fn find_blind_viewer(&self, lookout: &mut Lookout, eyes: &Eyes, target: &Target, meter: Meter) -> Result<Finding> {
        let needed = if target.is_unit { 1 } else { target.cells.count() };
        for batch in batches(lookout.rect(), eyes.all()) {
            meter.report_row(rows_of(eyes), batch[0].cell)?;
            let mut seen = batch.iter().zip(lookout.sightings(&batch, &target.cells)?);
            if let Some((&revealer, seen)) = seen.find(|(_, seen)| seen.count() < needed) {
                let hidden = Target::nearest_to(&bits::without(&target.cells, &seen), revealer.cell);
                return Ok(self.offence(lookout, 0.0, revealer, hidden.expect("not all of it is seen")));
            }
        }
        Ok(Finding { score: 100.0, offence: None, detail: "seen from every cell".to_owned() })
    }

    fn measure_cover(&self, lookout: &mut Lookout, eyes: &Eyes, target: &Target, meter: Meter) -> Result<Finding> {
        let cells = &target.cells;
        let mut seen = lookout.seen_by_any(eyes.near(cells), cells, meter)?;
        eyes.areas.iter().for_each(|area| seen.merge(&bits::common(&shape_cells(self.map, area), cells)));
        let score = if target.is_unit && seen.count() > 0 { 100.0 } else { percent(seen.count(), cells.count()) };
        // Rounded down, so that a near miss never reads as enough.
        let covered = format!("{}% is covered", (score * 10.0).floor() / 10.0);
        let hidden = bits::cells(&bits::without(cells, &seen)).next().filter(|_| score < 100.0);
        let nearest = hidden.and_then(|cell| eyes.all().min_by_key(|revealer| (cell - revealer.cell).length_squared()));
        let is_enough = matches!(self.check.claim, Claim::Covered { percent, .. } if score >= percent);
        Ok(match nearest.zip(hidden).filter(|_| !is_enough) {
            Some((revealer, cell)) => {
                let finding = self.offence(lookout, score, revealer, cell);
                Finding {
                    detail: if target.is_unit { finding.detail } else { format!("{covered}; {}", finding.detail) },
                    ..finding
                }
            }
            None if score < 100.0 && eyes.all().next().is_none() => {
                Finding { score, offence: None, detail: format!("{covered}; no revealer can look at it") }
            }
            None => Finding { score, offence: None, detail: covered },
        })
    }

    fn offence(&self, lookout: &Lookout, score: f64, revealer: Revealer, cell: fogwright_runtime::Cell) -> Finding {
        let (probe, from) = (Probe::new(lookout.terrain, revealer, cell), revealer.cell);
        let detail = format!(
            "from cell {}, {}, cell {}, {} is {}",
            from.x,
            from.y,
            cell.x,
            cell.y,
            probe.explain(self.map, lookout.terrain)
        );
        Finding { score, offence: Some(probe), detail }
    }
}

/// What the progress through a stand is measured in.
fn rows_of(eyes: &Eyes) -> CellRect {
    eyes.stand.as_ref().map_or(CellRect::of_size(1, u32::MAX / 2), |(cells, _)| cells.rect())
}
