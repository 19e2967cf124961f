//! The page of pinned checks and problems, and their count in the status bar.

use super::rows::{self, PlaceRow};
use super::{Analyse, Page, Slot};
use crate::analysis::checks::Verdict;
use crate::analysis::problems::{Problem, Review};
use crate::map::checks::{Check, Claim, Ignored, Place, ProblemKind};
use crate::map::{Map, cells_around, centre_of};
use crate::play::tick_at;
use crate::ui::form::{self, Form};
use crate::ui::{App, Command, theme};
use crate::words::{capitalised, counted};
use eframe::egui::{self, Color32, Ui};
use glam::DVec2;
use lucide_icons::Icon;

pub const MOST_SHOWN: usize = 100;
/// Going to a problem zooms in until no more than this many cells show from top to bottom.
const CLOSE_SPAN: f64 = 70.0;

const FARTHEST_CHECK_CELLS: f64 = 512.0;

impl Analyse {
    /// The latest, which may be out of date.
    pub(super) fn review(&self) -> Option<&Review> {
        self.reviews.latest()?.answer.as_ref().ok()
    }

    /// The latest on this very check, which may be for an older map.
    pub(super) fn verdict(&self, check: &Check) -> Option<&Verdict> {
        let index = self.reviews.latest()?.map.catalog.checks.pinned.iter().position(|judged| judged == check)?;
        self.review()?.verdicts.get(index)
    }
}

pub fn show_badge(app: &mut App, ui: &mut Ui) {
    let Some(review) = app.analyse.review() else { return };
    let (failed, problems) = (review.failed_checks(), review.problems.len());
    let (icon, color, text) = match (failed, problems) {
        _ if !app.analyse.reviews.is_current(&(), app.editor.map()) => {
            (Icon::CircleDashed, ui.visuals().weak_text_color(), "Not checked".to_owned())
        }
        (0, 0) => (Icon::CircleCheck, theme::GOOD, "No problems".to_owned()),
        (0, _) => (Icon::TriangleAlert, ui.visuals().warn_fg_color, counted(problems, "problem")),
        _ => (Icon::CircleX, theme::BAD, counted(failed, "failed check")),
    };
    let button = egui::Button::selectable(false, (theme::icon(icon).color(color), text.as_str()))
        .min_size(egui::vec2(114.0, 0.0));
    if form::named(ui.add(button), &text).clicked() {
        app.commands.push(Command::Analyse(Page::Problems));
    }
    ui.separator();
}

/// Says so if the fog's resolution changes brush or closes gaps. A click lists them.
pub fn show_coarse_warning(app: &mut App, ui: &mut Ui) {
    let Some(review) = app.analyse.review().filter(|_| app.analyse.reviews.is_current(&(), app.editor.map())) else {
        return;
    };
    let is_coarse = |problem: &&Problem| matches!(problem.kind, ProblemKind::CoarseBrush | ProblemKind::CoarseGap);
    let count = review.problems.iter().filter(is_coarse).count();
    let text = format!("At this resolution, brush or a gap changes in {}. Show where.", counted(count, "place"));
    let icon = (Icon::TriangleAlert, ui.visuals().warn_fg_color);
    if count > 0 && list_button(ui, ui.available_width(), icon, &text, false).clicked() {
        app.commands.push(Command::Analyse(Page::Problems));
    }
}

/// Adds a check, and opens it.
pub fn pin(app: &mut App, claim: Claim, target: Place) {
    let (mut viewer, map) = (app.analyse.choices.viewer, app.editor.map());
    if matches!(claim, Claim::NeverSeenFrom(_)) {
        // With a short range it would hold without any wall.
        let bounds = map.settings.bounds;
        let across = DVec2::from(bounds.size()).length().ceil().min(FARTHEST_CHECK_CELLS * bounds.cell_size);
        viewer.radius = Some(across.max(map.senses(&viewer).sight.radius));
    }
    app.analyse.open_check = Some(map.catalog.checks.pinned.len());
    app.edit("Pin check", |map| {
        map.catalog_mut().checks.pinned.push(Check { name: String::new(), claim, target, viewer, doors_open: false })
    });
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let is_stale = !app.analyse.reviews.is_current(&(), app.editor.map());
    theme::heading(ui, "Pinned checks");
    let checks = app.editor.map().catalog.checks.pinned.clone();
    if checks.is_empty() {
        form::show(ui, |form| {
            form.note(
                "Pin what must stay true. It is tried after each edit, and by “fogwright check” on a build server.",
            )
        });
    }
    for (index, check) in checks.into_iter().enumerate() {
        ui.push_id(index, |ui| show_check(app, ui, index, check, is_stale));
    }
    if form::named(ui.button((theme::icon(Icon::Pin), "Pin a check")), "Pin a check").clicked() {
        let (map, choices) = (app.editor.map(), &app.analyse.choices);
        let middle = cells_around([map.settings.centre()]).expand(4).intersect(map.settings.rect());
        pin(
            app,
            Claim::NeverSeenFrom(Place::Team(choices.team(map))),
            choices.seen_place.unwrap_or(Place::area(middle)),
        );
        app.start_picking(Some(Slot::TargetThenWatcher));
    }
    ui.separator();
    theme::heading(ui, "Problems");
    ui.add_enabled_ui(!is_stale, |ui| show_problems(app, ui));
    if is_stale {
        let has_review = app.analyse.review().is_some();
        rows::progress(ui, &mut app.analyse.reviews, has_review);
    }
}

/// An icon and a text that wraps. A stock button would widen the panel instead.
fn list_button(
    ui: &mut Ui,
    width: f32,
    (icon, color): (Icon, Color32),
    text: &str,
    is_selected: bool,
) -> egui::Response {
    let galley = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        width - 30.0,
        egui::TextStyle::Button,
    );
    let (rect, response) = ui.allocate_exact_size(egui::vec2(width, galley.size().y + 8.0), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), text));
    if is_selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4.0, ui.style().interact(&response).weak_bg_fill);
    }
    ui.painter().text(rect.min + egui::vec2(5.0, 4.0), egui::Align2::LEFT_TOP, icon, theme::icon_font(15.0), color);
    ui.painter().galley(rect.min + egui::vec2(26.0, 4.0), galley, ui.visuals().text_color());
    response
}

fn show_check(app: &mut App, ui: &mut Ui, index: usize, check: Check, is_stale: bool) {
    let verdict = app.analyse.verdict(&check).cloned();
    let (icon, color) = match verdict.as_ref().filter(|_| !is_stale) {
        Some(Verdict { holds: true, .. }) => (Icon::CircleCheck, theme::GOOD),
        Some(_) => (Icon::CircleX, theme::BAD),
        None => (Icon::CircleDashed, ui.visuals().weak_text_color()),
    };
    let is_open = app.analyse.open_check == Some(index);
    let title = capitalised(&check.title(app.editor.map()));
    if list_button(ui, ui.available_width(), (icon, color), &title, is_open).clicked() {
        app.analyse.open_check = (!is_open).then_some(index);
        if let Some((verdict, probe)) =
            verdict.as_ref().filter(|_| !is_open).and_then(|verdict| Some((verdict, verdict.offence?)))
        {
            app.clock.is_playing = false;
            app.editor.play.seek(tick_at(verdict.seconds));
            let ends = [probe.revealer.cell, probe.cell].map(|cell| centre_of(cell + app.editor.map().settings.corner));
            go_to(app, ends[0].midpoint(ends[1]), 1.5 * probe.distance_cells());
        }
    }
    if is_open {
        edit_check(app, ui, index, check);
    }
    // It comes and goes in the background, so no control may lie below it and be moved by it.
    if let Some(verdict) = verdict.filter(|verdict| is_open || !verdict.holds) {
        let text = format!("{}: {}", if verdict.holds { "Holds" } else { "Fails" }, verdict.detail);
        ui.label(egui::RichText::new(text).small().color(color));
    }
}

fn edit_check(app: &mut App, ui: &mut Ui, index: usize, check: Check) {
    let (map, mut picking) = (app.editor.map().clone(), app.analyse.picking);
    let rows = |form: &mut Form, check: &mut Check| check_rows(form, check, &mut picking, &map);
    app.edit_part(ui, check, rows, |map, check| map.catalog_mut().checks.pinned[index] = check);
    if picking != app.analyse.picking {
        app.start_picking(picking);
    }
    if form::named(ui.button((theme::icon(Icon::Trash2), "Remove the check")), "Remove the check").clicked() {
        app.edit("Remove check", |map| _ = map.catalog_mut().checks.pinned.remove(index));
        app.analyse.open_check = None;
    }
}

fn check_rows(form: &mut Form, check: &mut Check, picking: &mut Option<Slot>, map: &Map) {
    let mut place_row = |form: &mut Form, label, slot, place: &mut Place| {
        let mut chosen = Some(*place);
        PlaceRow { label, slot, none: None }.show(form, &mut chosen, picking, map);
        *place = chosen.unwrap_or(*place);
    };
    form.text("Name", &mut check.name);
    place_row(form, "Target", Slot::Target, &mut check.target);
    let watcher = check.claim.watcher().unwrap_or(Place::Team(map.catalog.teams[0].id));
    let percent = if let Claim::Covered { percent, .. } = check.claim { percent } else { 80.0 };
    let claims = [
        (Claim::NeverSeenFrom(watcher), "never seen"),
        (Claim::AlwaysSeenFrom(watcher), "always seen"),
        (Claim::Covered { by: watcher, percent }, "covered"),
        (Claim::Sealed, "sealed"),
    ];
    form.dropdown("Is", &mut check.claim, &claims);
    if let Claim::Covered { percent, .. } = &mut check.claim {
        form.slider("At least", percent, 0.0..=100.0, "%");
    }
    check.claim.watcher_mut().into_iter().for_each(|watcher| place_row(form, "Watcher", Slot::Watcher, watcher));
    let has_own_eyes = match check.claim.watcher() {
        Some(Place::Object(id)) => map.objects.get(&id).is_some_and(|object| object.is_revealer()),
        watcher => matches!(watcher, Some(Place::Team(_))),
    };
    if !has_own_eyes {
        rows::viewer(form, &mut check.viewer, map);
    }
    form.switch("Doors open", &mut check.doors_open).on_hover_text("Try it with every door open, and without smoke");
}

fn show_problems(app: &mut App, ui: &mut Ui) {
    if let Some(Err(error)) = app.analyse.reviews.latest().map(|latest| &latest.answer) {
        ui.colored_label(ui.visuals().warn_fg_color, crate::ui::dialogs::sentence(error));
    }
    let Some(review) = app.analyse.review() else { return };
    let (count, shown) = (review.problems.len(), Vec::from_iter(review.problems.iter().take(MOST_SHOWN).cloned()));
    let at_least = if review.is_cut_short() { "at least " } else { "" };
    if count == 0 {
        ui.weak("None found.");
    }
    for (index, problem) in shown.iter().enumerate() {
        ui.push_id(("problem", index), |ui| show_problem(app, ui, problem));
    }
    if count > MOST_SHOWN {
        ui.weak(format!("And {at_least}{} more.", count - MOST_SHOWN));
    }
    if !app.editor.map().catalog.checks.ignored.is_empty() && ui.button("Show the ignored ones again").clicked() {
        app.edit("Stop ignoring problems", |map| map.catalog_mut().checks.ignored.clear());
    }
}

fn show_problem(app: &mut App, ui: &mut Ui, problem: &Problem) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let icon = (Icon::TriangleAlert, ui.visuals().warn_fg_color);
        if list_button(ui, ui.available_width() - 32.0, icon, &problem.text, false).clicked() {
            problem.point.into_iter().for_each(|point| go_to(app, point, 0.0));
            if let Place::Object(id) = problem.place {
                app.editor.selection = [id].into();
            }
        }
        let menu = ui.menu_button(theme::icon(Icon::BellOff), |ui| {
            for (label, place) in [("Ignore this one", Some(problem.place)), ("Ignore all of this kind", None)] {
                if ui.button(label).clicked() {
                    app.edit("Ignore problem", |map| {
                        map.catalog_mut().checks.ignored.push(Ignored { problem: problem.kind, place })
                    });
                }
            }
        });
        form::named(menu.response, "Ignore").on_hover_text("It is meant to be so");
    });
}

fn go_to(app: &mut App, point: DVec2, least_span: f64) {
    let (camera, map) = (&mut app.preferences.camera, app.editor.map());
    camera.look_at(map, point);
    // The camera stays over the map, so it has to stand back for what is off it.
    camera.span = camera
        .span
        .min(CLOSE_SPAN)
        .max(least_span)
        .max(2.5 * camera.target.distance(point))
        .min(*crate::gpu::Camera::SPANS.end());
}
