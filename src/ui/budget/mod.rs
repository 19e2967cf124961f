//! The Budget tab: a budget's limits, its load and its levers, with what they cost and what they give up.

mod fit;
mod monitor;
mod plots;

use super::form::{self, Form};
use super::inspector::{Tab, section};
use super::{App, Command, crowd, theme};
use crate::analysis::budget::Bill;
use crate::gpu::Overlay;
use crate::map::{CrowdSettings, HeatDisplay, Map, unique_name};
use eframe::egui::{self, RichText, Ui};
use fogwright_runtime::export::{BackendName, NamedBudget, Softening};
use lucide_icons::Icon;
use monitor::Monitor;
use std::time::Duration;

const BACKENDS: [(BackendName, &str); 3] =
    [(BackendName::Cpu, "CPU"), (BackendName::Gpu, "GPU"), (BackendName::Table, "Table")];
const SOFTENINGS: [(Softening, &str); 3] =
    [(Softening::Full, "Full"), (Softening::Low, "Low"), (Softening::Off, "Off")];

#[derive(Default)]
pub struct BudgetPanel {
    monitor: Monitor,
    shows_where: bool,
    /// The cells that differed from exact fog.
    pub overlay: Option<Overlay>,
}

/// The map without what makes no difference to the fog's cost, so that a change of those starts no new measurement.
fn load_of(map: &Map) -> Map {
    let mut load = map.clone();
    let (catalog, budget) = (load.catalog_mut(), map.catalog.budget().clone());
    catalog.heat = Default::default();
    catalog.presets.budgets = vec![NamedBudget { name: String::new(), milliseconds: 0.0, megabytes: 0.0, ..budget }];
    catalog.presets.budget = 0;
    load
}

/// Measures while the tab is open and no job would disturb it. To be called once a frame.
pub fn follow(app: &mut App, ctx: &egui::Context) {
    let is_wanted = app.preferences.tab == Tab::Budget && !app.has_jobs();
    let panel = &mut app.budget;
    if !is_wanted {
        panel.overlay = None;
        return panel.monitor.stop();
    }
    let map = app.editor.map();
    if panel.monitor.measure(map, panel.shows_where) {
        panel.overlay = None;
    }
    if let Some(times_wrong) = panel.monitor.readings().and_then(|mut readings| readings.times_wrong.take()) {
        let most = f32::from(times_wrong.iter().copied().fold(1, u16::max));
        let [red, green, blue, _] = theme::WRONG_CELLS.to_array();
        let texel = |&times: &u16| [red, green, blue, (235.0 * (f32::from(times) / most).sqrt()) as u8];
        let texels: Vec<_> = times_wrong.iter().map(texel).collect();
        panel.overlay = Some(Overlay::new(app.preview.gpu(), map.settings.bounds.rect(), &texels));
    }
    ctx.request_repaint_after(Duration::from_millis(250));
}

pub fn show(app: &mut App, ui: &mut Ui) {
    presets(app, ui);
    let catalog = app.editor.map().catalog.clone();
    let store = |map: &mut Map, named| *map.catalog_mut().budget_mut() = named;
    ui.push_id(catalog.presets.budget, |ui| app.edit_part(ui, catalog.budget().clone(), limits, store));
    let load = |form: &mut Form, crowd: &mut CrowdSettings| crowd::load_rows(form, &catalog, crowd);
    app.edit_part(ui, catalog.crowd, load, |map, crowd| {
        let (catalog, was) = (map.catalog_mut(), catalog.crowd.agents);
        catalog.crowd = crowd;
        if was == 0 && crowd.agents > 0 {
            catalog.set_load(crowd.agents);
            if catalog.tracks.is_none() {
                // These agents are a load, and their heat would only hide the fog.
                catalog.heat.display = HeatDisplay::Off;
            }
        }
    });
    if catalog.crowd.agents > 0 && catalog.crowd.revealer_type.is_none() {
        ui.colored_label(ui.visuals().warn_fg_color, "These agents see nothing, so they cost no sight.");
    }
    section(ui, "Levers", true, |ui| app.edit_part(ui, app.editor.map().catalog.budget().clone(), levers, store));
    super::analyse::show_coarse_warning(app, ui);
    verdict(app, ui);
    section(ui, "Cost", true, |ui| {
        let limits = [catalog.budget().milliseconds, catalog.budget().megabytes];
        if let Some(readings) = app.budget.monitor.readings() {
            plots::show(ui, &readings, limits, &app.preview.gpu().name());
        }
    });
}

fn presets(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    let (budgets, mut chosen) = (&catalog.presets.budgets, catalog.presets.budget);
    ui.horizontal(|ui| {
        let names: Vec<_> = budgets.iter().map(|named| &named.name).enumerate().collect();
        if form::dropdown(ui, "Budget", &mut chosen, &names, ui.available_width() - 78.0).changed() {
            app.edit("Choose budget", |map| map.catalog_mut().presets.budget = chosen);
        }
        let button = |ui: &mut Ui, icon, name| theme::icon_button(ui, icon, name, false).on_hover_text(name).clicked();
        if button(ui, Icon::CopyPlus, "Add a budget like this one") {
            let name = unique_name(&catalog.budget().name, budgets.iter().map(|named| named.name.as_str()));
            app.edit("Add budget", |map| {
                let presets = &mut map.catalog_mut().presets;
                presets.budget = presets.budgets.len();
                presets.budgets.push(NamedBudget { name, ..catalog.budget().clone() });
            });
        }
        if ui.add_enabled_ui(budgets.len() > 1, |ui| button(ui, Icon::Trash2, "Remove this budget")).inner {
            app.edit("Remove budget", |map| {
                let presets = &mut map.catalog_mut().presets;
                presets.budgets.remove(chosen);
                presets.budget = chosen.saturating_sub(1);
            });
        }
    });
}

fn limits(form: &mut Form, named: &mut NamedBudget) {
    form.text("Budget name", &mut named.name);
    let limits = |ui: &mut Ui| {
        let mut field = |value: &mut f64, most, speed, unit: &str, name| {
            let unit = if *value == 0.0 { format!("{unit} (any)") } else { unit.to_owned() };
            form::named(ui.add_sized([84.0, 22.0], form::number(value, 0.0..=most, speed, &unit)), name)
        };
        field(&mut named.milliseconds, 1e4, 0.01, " ms", "Milliseconds a tick")
            | field(&mut named.megabytes, 1e6, 0.2, " MB", "Megabytes at most")
    };
    form.row("Limits", limits).on_hover_text("For 99 ticks in 100, and for the fog's memory. 0 is no limit.");
}

fn levers(form: &mut Form, named: &mut NamedBudget) {
    let budget = &mut named.budget;
    form.choice("Fog resolution", &mut budget.fog_scale, &[(1, "Full"), (2, "1/2"), (4, "1/4"), (8, "1/8")]);
    let ticks = if budget.update_interval == 1 { " tick" } else { " ticks" };
    let cells = if budget.move_threshold == 1 { " cell" } else { " cells" };
    let [cap, threads] =
        [budget.revealers_per_tick == 0, named.threads == 0].map(|is_all| if is_all { " (all)" } else { "" });
    form.slider_within("Update every", &mut budget.update_interval, 1..=30, 1..=3000, ticks);
    form.slider_within("Move threshold", &mut budget.move_threshold, 0..=8, 0..=2048, cells);
    form.slider_within("Revealers a tick", &mut budget.revealers_per_tick, 0..=200, 0..=100_000, cap)
        .on_hover_text("0 is no cap");
    form.slider_within("Cache", &mut budget.cache_megabytes, 0..=256, 0..=65_536, " MB")
        .on_hover_text("For the sight of revealers that stand still");
    form.choice("Backend", &mut named.backend, &BACKENDS);
    match named.backend {
        BackendName::Cpu => {}
        BackendName::Gpu => form.note("A game has no GPU backend, so the export names the CPU."),
        BackendName::Table => form.note("It serves full resolution only. What it cannot answer goes to the CPU."),
    }
    form.slider_within("Threads", &mut named.threads, 0..=16, 0..=NamedBudget::MAX_THREADS, threads)
        .on_hover_text("0 is one for each core");
    form.choice("Softening", &mut named.softening, &SOFTENINGS);
}

/// Whether it fits, and at what price.
fn verdict(app: &mut App, ui: &mut Ui) {
    let (has_jobs, named, panel) = (app.has_jobs(), app.editor.map().catalog.budget(), &mut app.budget);
    let has_limits = named.milliseconds + named.megabytes > 0.0;
    egui::Frame::canvas(ui.style()).inner_margin(8.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let readings = panel.monitor.readings();
        match readings.as_deref() {
            Some(monitor::Readings { failure: Some(failure), .. }) => {
                _ = ui.colored_label(ui.visuals().warn_fg_color, failure)
            }
            Some(readings) if !readings.ticks.is_empty() => {
                let excesses = Bill::of(readings.ticks.iter().map(|&(cost, _)| cost)).excesses(named);
                ui.label(match &excesses[..] {
                    [] if has_limits => RichText::new("Within budget").color(theme::GOOD),
                    [] => RichText::new("No limit is stated"),
                    _ => RichText::new(excesses.join("\n")).color(theme::BAD),
                });
                let (wrong, delay) = (100.0 * readings.price.wrong_share, readings.price.worst_delay_seconds);
                ui.label(format!("{}% of cells wrong, worst delay {delay:.2} s", plots::figure(wrong))).on_hover_text(
                    "Against exact fog. The delay is the longest that a revealer was shown where it had been.",
                );
            }
            _ if has_jobs => _ = ui.weak("Measuring waits for the work in the status bar"),
            _ => {
                ui.weak("Getting ready to measure");
                ui.add(egui::ProgressBar::new(panel.monitor.prepared()).desired_height(14.0));
            }
        }
        drop(readings);
        ui.horizontal(|ui| {
            ui.checkbox(&mut panel.shows_where, "Show where")
                .on_hover_text("Tint the cells by how often they are wrong");
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let button = ui.add_enabled(has_limits && !has_jobs, theme::primary("Fit to budget"));
                if button.on_disabled_hover_text("State a limit first").clicked() {
                    app.commands.push(Command::FitToBudget);
                }
            });
        });
    });
}
