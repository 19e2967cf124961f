//! The tab: a button for each question, the open one's controls, and its answer.

use super::rows::{self, MOST_LISTED, PlaceRow};
use super::{Choices, Page, Slot, probe, review, walks};
use crate::analysis::Meter;
use crate::analysis::exposure::Measure;
use crate::analysis::over_time::LONGEST_SECONDS;
use crate::analysis::question::{Question, symmetry_name};
use crate::edit::Symmetry;
use crate::map::checks::Place;
use crate::map::{Map, Names, Object, Role, centre_of, round_to};
use crate::ui::file_dialog::Request;
use crate::ui::form::{self, Form};
use crate::ui::{App, Command, theme, toolbar};
use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use std::sync::Arc;

const MOST_SPOTS: usize = 200;

/// Each with its short name, and what it answers.
const PAGES: [(Page, &str, &str); 9] = [
    (Page::Problems, "Problems", ""),
    (Page::Probe, "Probe", ""),
    (Page::SeenFrom, "Seen from", "Every cell from which a point, a unit or an area is seen."),
    (Page::Exposure, "Exposure", "For a viewer in every open cell. It follows your edits."),
    (Page::BestSpots, "Best spots", "Where a few revealers cover the most. Drag a box for a part of the map."),
    (Page::Patrols, "Patrols", "For how much of the time a team watches each cell."),
    (Page::Route, "Route", "Where and when enemies see a unit on its patrol: red on its path and on the timeline."),
    (Page::Fairness, "Fairness", "The teams side by side, and where sight breaks the map's symmetry."),
    (Page::Rules, "Rules", "Where line of sight and cliff levels reveal different cells."),
];

pub fn show_tab(app: &mut App, ui: &mut Ui) {
    let width = (ui.available_width() - 4.0) / 3.0;
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (egui::vec2(2.0, 2.0), 2.0);
        for row in PAGES.chunks(3) {
            ui.horizontal(|ui| {
                for &(page, name, _) in row {
                    let command = Command::Analyse(page);
                    let button =
                        egui::Button::new((theme::icon(command.entry().icon), name)).selected(app.analyse.page == page);
                    let response = form::named(ui.add_sized([width, 26.0], button), &format!("{name} page"));
                    if response.on_hover_ui(|ui| _ = ui.label(toolbar::tooltip(app, ui, command))).clicked() {
                        app.commands.push(command);
                    }
                }
            });
        }
    });
    ui.separator();
    match app.analyse.page {
        Page::Problems => review::show(app, ui),
        Page::Probe => probe::show(app, ui),
        page => show_question(app, ui, page),
    }
}

fn show_question(app: &mut App, ui: &mut Ui, page: Page) {
    theme::heading(ui, Command::Analyse(page).entry().label);
    let (analyse, map) = (&mut app.analyse, app.editor.map());
    let mut picking = analyse.picking;
    form::show(ui, |form| {
        PAGES.iter().filter(|(other, ..)| *other == page).for_each(|(.., about)| form.note(about));
        controls(form, page, &mut analyse.choices, &mut picking, map);
    });
    ui.separator();
    if page == Page::Fairness {
        rows::explored(ui, &app.editor.play);
        ui.separator();
    }
    let is_stale = analyse.is_stale(map);
    ui.add_enabled_ui(!is_stale, |ui| match analyse.outcome(map) {
        Some(Ok(answer)) => rows::table(ui, &answer.table),
        Some(Err(error)) => _ = ui.colored_label(ui.visuals().warn_fg_color, crate::ui::dialogs::sentence(error)),
        None => {}
    });
    if !analyse.is_finished(map) && analyse.question.is_some() {
        rows::progress(ui, &mut analyse.answers, is_stale);
    } else {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| actions(app, ui));
    }
    if picking != app.analyse.picking {
        app.start_picking(picking);
    }
}

fn controls(form: &mut Form, page: Page, choices: &mut Choices, picking: &mut Option<Slot>, map: &Map) {
    let team = |form: &mut Form, choices: &mut Choices| {
        let teams: Vec<_> = map.catalog.teams.iter().map(|team| (team.id, team.name.as_str())).collect();
        let mut team = choices.team(map);
        if form.dropdown("Team", &mut team, &teams).changed() {
            (choices.team, choices.seconds) = (Some(team), None);
        }
    };
    match page {
        Page::Problems | Page::Probe => {}
        Page::SeenFrom => PlaceRow { label: "Place", slot: Slot::SeenFrom, none: Some("None yet") }.show(
            form,
            &mut choices.seen_place,
            picking,
            map,
        ),
        Page::Exposure => {
            let measures = [
                (Measure::Seen, "Cells it is seen from"),
                (Measure::Sees, "Cells it sees"),
                (Measure::Unseen, "Cells it sees unseen"),
            ];
            form.dropdown("Count", &mut choices.measure, &measures);
        }
        Page::BestSpots => {
            PlaceRow { label: "Area", slot: Slot::SpotsArea, none: Some("The whole map") }.show(
                form,
                &mut choices.spots_area,
                picking,
                map,
            );
            form.slider_within("How many", &mut choices.spots, 1..=20, 1..=MOST_SPOTS, "");
            team(form, choices);
            form.switch("Add to its sight", &mut choices.beyond_team)
                .on_hover_text("Leave out what the team sees at the start");
        }
        Page::Patrols => team(form, choices),
        Page::Route => match choices.unit(map) {
            Some(mut unit) => {
                let others =
                    map.objects.iter().filter(|(_, object)| walks(object)).map(|(&id, _)| id).take(MOST_LISTED);
                let ids: std::collections::BTreeSet<_> = others.chain([unit]).collect();
                let units: Vec<_> = ids.into_iter().map(|id| (id, Place::Object(id).describe(map))).collect();
                if form.dropdown("Unit", &mut unit, &units).changed() {
                    (choices.unit, choices.seconds) = (Some(unit), None);
                }
            }
            None => _ = form.ui.label("No unit walks yet. Place a hider, and draw its route with the patrol tool."),
        },
        Page::Fairness => {
            let symmetries = [Symmetry::HalfTurn, Symmetry::EastWest, Symmetry::NorthSouth, Symmetry::FourWays];
            let named = symmetries.map(|symmetry| (Some(symmetry), symmetry_name(symmetry)));
            form.dropdown("Mirror", &mut choices.symmetry, &[&[(None, "the closest fit")], &named[..]].concat());
            form.choice("Compare", &mut choices.compares_teams, &[(false, "Ground"), (true, "Teams")]);
        }
        Page::Rules => {
            _ = form.choice("From", &mut choices.rules_everywhere, &[(false, "Revealers"), (true, "Every cell")])
        }
    }
    match choices.question(page, map) {
        Some(Question::Watched { seconds, .. } | Question::Route { seconds, .. }) => {
            let mut seconds = round_to(seconds, 10.0);
            if form
                .number("Over", &mut seconds, 0.0..=LONGEST_SECONDS, 0.5, " s")
                .on_hover_text("One cycle, unless you change it")
                .changed()
            {
                choices.seconds = Some(seconds);
            }
        }
        Some(Question::Rules(None)) => {}
        _ if page == Page::Route => {}
        _ => rows::viewer(form, &mut choices.viewer, map),
    }
}

/// What can be done with an answer that is whole and up to date.
fn actions(app: &mut App, ui: &mut Ui) {
    let Some(answer) = app.analyse.answer(app.editor.map()) else { return };
    let (field, count) = (answer.overlay.as_ref().map(|(field, _)| Arc::clone(field)), answer.spots.len());
    if count > 0 && ui.add(theme::primary(if count == 1 { "Place it" } else { "Place them" })).clicked() {
        place_spots(app);
    }
    let Some(field) = field else { return };
    for (ending, label, about) in
        [("png", "Save PNG…", "16-bit grey, with a pixel for each cell"), ("csv", "Save CSV…", "A row for each cell")]
    {
        if form::named(ui.button((theme::icon(Icon::Download), label)), label).on_hover_text(about).clicked() {
            let (field, settings) = (Arc::clone(&field), app.editor.map().settings);
            let page = PAGES.iter().find(|(page, ..)| *page == app.analyse.page).map_or("", |(_, name, _)| name);
            let name = format!("{} {}", app.editor.document.name(), page.to_lowercase());
            app.save_file(Request::save("Save the analysis", &name, ending), move |path, progress| {
                field.save(&settings, path, Meter::new(progress))
            });
        }
    }
}

fn place_spots(app: &mut App) {
    let (map, choices) = (app.editor.map(), &app.analyse.choices);
    let (viewer, team) = (choices.viewer, choices.team(map));
    let spots = app.analyse.answer(map).map(|answer| answer.spots.clone()).unwrap_or_default();
    let outcome = app.editor.change_objects("Place best spots", |map| {
        let kind = map.catalog.revealer_type(viewer.type_id).map_or("Revealer".to_owned(), |named| named.name.clone());
        let mut names = Names::of_objects(map);
        for spot in spots {
            let name = names.take(&kind);
            let object = Object::new(name, centre_of(spot.cell() + map.settings.corner), team, Role::Revealer(viewer));
            map.add(Object { facing_degrees: spot.facing_degrees.into(), ..object });
        }
    });
    app.warn(outcome);
}
