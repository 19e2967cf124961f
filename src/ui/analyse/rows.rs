//! Controls that several pages have.

use super::Slot;
use crate::analysis::field::percent;
use crate::analysis::worker::Worker;
use crate::map::checks::Place;
use crate::map::{Map, Overrides, Team};
use crate::play::Play;
use crate::ui::form::{self, Form};
use crate::ui::theme;
use eframe::egui::{self, Ui};
use fogwright_runtime::limits::MAX_RADIUS_CELLS;
use lucide_icons::Icon;

/// A list of places offers no more objects than this. Any can be picked on the map.
pub const MOST_LISTED: usize = 200;

/// A revealer type, and the values in which the viewer differs from it.
pub fn viewer(form: &mut Form, viewer: &mut Overrides, map: &Map) {
    let types = map.catalog.types.iter().map(|named| (Some(named.id), named.name.as_str()));
    let types: Vec<_> = types.chain([(None, "A default revealer")]).collect();
    if form.dropdown("Looking as", &mut viewer.type_id, &types).changed() {
        *viewer = Overrides::following(viewer.type_id);
    }
    let before = map.senses(viewer);
    let (mut senses, longest) = (before, f64::from(MAX_RADIUS_CELLS) * map.settings.bounds.cell_size);
    form.number("Range", &mut senses.sight.radius, 0.0..=longest, 0.2, " m");
    let mut heights = [senses.sight.eye_height, senses.sight.target_height];
    form.numbers("Heights", &mut heights, &["eye", "target"], 0.0..=10_000.0, 0.05);
    [senses.sight.eye_height, senses.sight.target_height] = heights;
    viewer.record(&before, &senses);
}

/// A place from a list, with a button that switches picking it on the map.
pub struct PlaceRow<'a> {
    pub label: &'a str,
    pub slot: Slot,
    /// What to call no place, if there may be none.
    pub none: Option<&'a str>,
}

impl PlaceRow<'_> {
    pub fn show(&self, form: &mut Form, place: &mut Option<Place>, picking: &mut Option<Slot>, map: &Map) {
        let teams = map.catalog.teams.iter().filter(|_| self.slot == Slot::Watcher).map(|team| Place::Team(team.id));
        let objects = map.objects.iter().filter(|(_, object)| self.slot != Slot::SpotsArea || !object.is_unit());
        let mut places: Vec<Place> = teams.chain(objects.take(MOST_LISTED).map(|(&id, _)| Place::Object(id))).collect();
        places.splice(..0, place.filter(|place| !places.contains(place)));
        let named = places.into_iter().map(|place| (Some(place), place.describe(map)));
        let choices: Vec<_> = self.none.map(|name| (None, name.to_owned())).into_iter().chain(named).collect();
        form.row(self.label, |ui| {
            let is_picking = *picking == Some(self.slot);
            let pick =
                theme::icon_button(ui, Icon::Crosshair, &format!("Pick {}", self.label.to_lowercase()), is_picking);
            if pick.on_hover_text("Pick it on the map: click a point or a unit, or drag a box").clicked() {
                *picking = (!is_picking).then_some(self.slot);
            }
            form::dropdown(ui, self.label, place, &choices, ui.available_width() - 4.0)
        });
    }
}

/// Rows of a label and values.
pub fn table(ui: &mut Ui, rows: &[Vec<String>]) {
    egui::ScrollArea::horizontal().id_salt("figures").show(ui, |ui| {
        egui::Grid::new("figures").spacing([14.0, 0.0]).show(ui, |ui| {
            for row in rows {
                row.iter().take(1).for_each(|label| _ = ui.label(label));
                row.iter().skip(1).for_each(|value| _ = ui.strong(value));
                ui.end_row();
            }
        });
    });
}

/// How much of the map each team has explored in play.
pub fn explored(ui: &mut Ui, play: &Play) {
    let fog = play.fog();
    let cells = fog.fog_terrain().rect().area() as u64;
    let share =
        |(index, team): (usize, &Team)| format!("{} {:.1}%", team.name, percent(fog.explored(index).count(), cells));
    let shares: Vec<String> = play.map().catalog.teams.iter().enumerate().map(share).collect();
    ui.label(format!("Explored so far: {}", shares.join(", ")));
}

/// A bar and a Stop button while a worker works, and a way to go on once it is stopped.
pub fn progress<Q: Clone + PartialEq + Send + 'static, A: Send + 'static>(
    ui: &mut Ui,
    worker: &mut Worker<Q, A>,
    is_stale: bool,
) {
    ui.horizontal(|ui| {
        if is_stale {
            ui.colored_label(ui.visuals().warn_fg_color, "Out of date");
        }
        if worker.is_stopped() {
            ui.weak("Stopped");
            worker.set_stopped(!ui.button("Go on").clicked());
        } else if let Some(done) = worker.progress() {
            ui.add(egui::ProgressBar::new(done).desired_width(ui.available_width() - 56.0).desired_height(10.0));
            worker.set_stopped(form::named(ui.button("Stop"), "Stop the analysis").clicked());
        }
    });
}
