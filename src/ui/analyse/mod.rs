//! The Analyse tab, and what it draws on the canvas. The work is done by two background workers: one for the question
//! of the open page, and one for the problems and the pinned checks.

mod drawing;
mod legend;
mod pages;
mod probe;
mod review;
mod rows;

pub use drawing::{draw, draw_on_timeline};
pub use pages::show_tab;
pub use review::{show_badge, show_coarse_warning};
pub use rows::explored;

use super::App;
use super::inspector::Tab;
use crate::analysis::exposure::{Exposure, Measure};
use crate::analysis::over_time::longest_cycle;
use crate::analysis::problems::Review;
use crate::analysis::question::{Answer, Means, Question};
use crate::analysis::spots::Wish;
use crate::analysis::worker::Worker;
use crate::analysis::{Meter, cpu};
use crate::edit::{Symmetry, Tool};
use crate::gpu::{Overlay, sight_backend};
use crate::map::checks::Place;
use crate::map::{Id, Map, Object, Overrides};
use anyhow::Result;
use eframe::egui;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A larger map is looked over for problems only while their list is open.
const MOST_CELLS_REVIEWED_UNASKED: usize = 2048 * 2048;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Problems,
    Probe,
    SeenFrom,
    Exposure,
    BestSpots,
    Patrols,
    Route,
    Fairness,
    Rules,
}

/// Where a picked place goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slot {
    SeenFrom,
    SpotsArea,
    /// Of the check that is open.
    Watcher,
    Target,
    /// For a new check.
    TargetThenWatcher,
}

/// What the pages' controls are set to.
#[derive(Default)]
struct Choices {
    viewer: Overrides,
    measure: Measure,
    seen_place: Option<Place>,
    spots_area: Option<Place>,
    spots: usize,
    beyond_team: bool,
    team: Option<Id>,
    unit: Option<Id>,
    /// `None` is one cycle.
    seconds: Option<f64>,
    symmetry: Option<Symmetry>,
    compares_teams: bool,
    rules_everywhere: bool,
}

#[derive(Default)]
pub struct Analyse {
    page: Page,
    choices: Choices,
    picking: Option<Slot>,
    open_check: Option<usize>,
    /// The route follows the selection, until another unit is chosen on its page.
    selected_walker: Option<Id>,
    /// Questions are asked with their page, so that one page never shows another's answer.
    answers: Worker<(Page, Question), Answer>,
    question: Option<(Page, Question)>,
    overlay: Option<Overlay>,
    exposure: Arc<Mutex<Option<Exposure>>>,
    reviews: Worker<(), Review>,
}

fn walks(object: &Object) -> bool {
    object.is_unit() && object.patrol.waypoints.len() > 1
}

impl Choices {
    /// The chosen team; or else the first that patrols.
    fn team(&self, map: &Map) -> Id {
        let patrolling =
            || map.objects.values().find(|object| !object.patrol.waypoints.is_empty()).map(|object| object.team);
        self.team.or_else(patrolling).map_or(&map.catalog.teams[0], |team| map.catalog.team(team)).id
    }

    /// The chosen unit; or else the first hider that walks, or the first revealer.
    fn unit(&self, map: &Map) -> Option<Id> {
        let walkers = map.objects.iter().filter(|(_, object)| walks(object));
        walkers.min_by_key(|&(&id, object)| (Some(id) != self.unit, object.is_revealer())).map(|(&id, _)| id)
    }

    fn question(&self, page: Page, map: &Map) -> Option<Question> {
        let senses = map.senses(&self.viewer);
        Some(match page {
            Page::Problems | Page::Probe => return None,
            Page::SeenFrom => Question::SeenFrom(self.seen_place?, senses),
            Page::Exposure => Question::Exposure(self.measure, senses),
            Page::BestSpots => {
                let beyond_team = self.beyond_team.then(|| self.team(map));
                Question::BestSpots(Wish { area: self.spots_area, senses, count: self.spots, beyond_team })
            }
            Page::Patrols => {
                let team = self.team(map);
                let members = map.objects.values().map(|object| &**object).filter(|object| object.team == team);
                Question::Watched { team, seconds: self.seconds.unwrap_or_else(|| longest_cycle(map, members)) }
            }
            Page::Route => {
                let unit = self.unit(map)?;
                let lap =
                    || map.objects[&unit].timing.start_seconds.max(0.0) + longest_cycle(map, [&*map.objects[&unit]]);
                Question::Route { unit, seconds: self.seconds.unwrap_or_else(lap) }
            }
            Page::Fairness => Question::Fairness { senses, symmetry: self.symmetry, of_teams: self.compares_teams },
            Page::Rules => Question::Rules(self.rules_everywhere.then_some(senses)),
        })
    }
}

impl Analyse {
    pub fn for_map(map: &Map) -> Self {
        let viewer = Overrides::following(map.catalog.types.first().map(|named| named.id));
        Self { choices: Choices { viewer, spots: 3, beyond_team: true, ..Choices::default() }, ..Self::default() }
    }

    pub fn overlay(&self) -> Option<&Overlay> {
        self.overlay.as_ref()
    }

    /// The latest answer for the open page, which may be out of date. One for other bounds would lie in the wrong place.
    fn outcome(&self, map: &Map) -> Option<&Result<Answer>> {
        let (page, _) = self.question?;
        let latest = self.answers.latest()?;
        (latest.question.0 == page && latest.map.settings.rect() == map.settings.rect()).then_some(&latest.answer)
    }

    fn answer(&self, map: &Map) -> Option<&Answer> {
        self.outcome(map)?.as_ref().ok()
    }

    fn is_stale(&self, map: &Map) -> bool {
        self.outcome(map).is_some() && self.question.is_some_and(|question| !self.answers.is_current(&question, map))
    }

    fn is_finished(&self, map: &Map) -> bool {
        self.question.is_some_and(|question| self.answers.is_finished(&question, map))
    }
}

impl App {
    pub(super) fn open_analysis(&mut self, page: Page) -> Result<()> {
        self.editor.end_gesture()?;
        let analyse = &mut self.analyse;
        (self.preferences.tab, analyse.page, analyse.choices.seconds) = (Tab::Analyse, page, None);
        analyse.answers.set_stopped(false);
        analyse.selected_walker = None;
        if page == Page::BestSpots {
            // The best spots are for what was being placed.
            analyse.choices.viewer = Overrides::following(self.editor.revealer_type());
            analyse.choices.team = Some(self.editor.team());
        }
        analyse.picking = match page {
            Page::SeenFrom => Some(Slot::SeenFrom),
            Page::BestSpots => Some(Slot::SpotsArea),
            _ => None,
        };
        match self.editor.tool() {
            _ if page == Page::Probe || analyse.picking.is_some() => self.editor.set_tool(Tool::Measure),
            Tool::Measure => self.editor.set_tool(Tool::Select),
            _ => Ok(()),
        }
    }

    fn start_picking(&mut self, slot: Option<Slot>) {
        self.analyse.picking = slot;
        let outcome = self.editor.set_tool(if slot.is_some() { Tool::Measure } else { Tool::Select });
        self.warn(outcome);
    }

    fn take_picked(&mut self) {
        self.analyse.picking.take_if(|_| self.editor.tool() != Tool::Measure);
        self.editor.marks.is_picking = self.analyse.picking.is_some();
        if self.editor.tool() == Tool::Measure && !self.editor.marks.is_picking {
            self.analyse.page = Page::Probe;
        }
        let Some((place, slot)) = self.editor.marks.picked.take().zip(self.analyse.picking) else { return };
        match (slot, self.analyse.open_check) {
            (Slot::SeenFrom, _) => self.analyse.choices.seen_place = Some(place),
            (Slot::SpotsArea, _) => self.analyse.choices.spots_area = Some(place),
            (Slot::Watcher | Slot::Target | Slot::TargetThenWatcher, open) => {
                self.edit("Change check", |map| {
                    let Some(check) = open.and_then(|index| map.catalog_mut().checks.pinned.get_mut(index)) else {
                        return;
                    };
                    let picked =
                        if slot != Slot::Watcher { Some(&mut check.target) } else { check.claim.watcher_mut() };
                    picked.into_iter().for_each(|picked| *picked = place);
                });
                self.start_picking((slot == Slot::TargetThenWatcher).then_some(Slot::Watcher));
            }
        }
    }

    /// Takes up what the workers have found, and gives them what is new. They wait for the end of a stroke.
    pub(super) fn update_analyses(&mut self, ctx: &egui::Context) {
        self.take_picked();
        let (analyse, map) = (&mut self.analyse, self.editor.map());
        let is_quiet = self.editor.document.base() == map;
        analyse.choices.viewer.type_id.take_if(|&mut id| map.catalog.revealer_type(Some(id)).is_none());
        if analyse.page == Page::Route {
            let walker = self.editor.selected().find(|(_, object)| walks(object)).map(|(id, _)| id);
            if std::mem::replace(&mut analyse.selected_walker, walker) != walker {
                analyse.choices.unit = walker.or(analyse.choices.unit);
            }
        }
        analyse.question = analyse.choices.question(analyse.page, map).map(|question| (analyse.page, question));

        let has_news = analyse.answers.poll(analyse.question.as_ref().map(|question| (question, map)));
        let painting = analyse.answer(map).and_then(|answer| Some(&answer.overlay.as_ref()?.1));
        if has_news || painting.is_some() != analyse.overlay.is_some() {
            let gpu = self.preview.gpu();
            analyse.overlay =
                painting.map(|painting| Overlay::of_blocks(gpu, painting.blocks, painting.side, &painting.texels));
        }
        if !matches!(analyse.page, Page::Exposure | Page::Fairness) {
            // On a large map the counts take hundreds of megabytes.
            analyse.exposure = Arc::default();
        }
        if let Some(question) = analyse.question.filter(|_| is_quiet) {
            // On a software adapter one batch would hold up the window's drawing for seconds.
            let gpu = Some(self.preview.gpu()).filter(|gpu| self.preview.uses_gpu_sight() && !gpu.is_software());
            let (gpu, exposure) = (gpu.cloned(), Arc::clone(&analyse.exposure));
            analyse.answers.ask(&question, map, move |(_, question), map, progress, show_partial| {
                let new_backend = || sight_backend(gpu.as_ref());
                // The lock is not held during the work, so counts that a fault left half-done are never used again.
                let mut known = exposure.lock().ok().and_then(|mut known| known.take());
                let means = Means {
                    new_backend: &new_backend,
                    meter: Meter::new(progress),
                    exposure: &mut known,
                    show_partial,
                };
                let answer = question.answer(map, means);
                exposure.lock().into_iter().for_each(|mut kept| *kept = known.take());
                answer
            });
        }

        let is_open = self.preferences.tab == Tab::Analyse && analyse.page == Page::Problems;
        let is_wanted = is_open || map.settings.rect().area() <= MOST_CELLS_REVIEWED_UNASKED;
        let has_review = analyse.reviews.poll(is_wanted.then_some((&(), map)));
        if is_wanted && is_quiet {
            analyse.reviews.ask(&(), map, |(), map, progress, _| Review::of(map, &cpu, Meter::new(progress)));
        }
        // The panels were laid out before this, and an edit is closed only after it.
        let is_working = analyse.answers.progress().or(analyse.reviews.progress()).is_some();
        if has_news || has_review || is_working || (!is_quiet && !ctx.text_edit_focused()) {
            ctx.request_repaint_after(Duration::from_millis(60));
        }
    }
}
