//! The right panel.

mod catalog;
mod history;
mod look;
mod object;
mod settings;
mod tool;

pub use settings::{AXES, PICTURE_ENDINGS};

use super::App;
use super::form::{self, Form};
use super::thumbnails::Thumbnails;
use crate::map::Map;
use eframe::egui::{self, Ui};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    Edit,
    Map,
    Look,
    Analyse,
    Crowd,
    Budget,
    History,
}

const TABS: [(Tab, &str); 7] = [
    (Tab::Edit, "Tool"),
    (Tab::Map, "Map"),
    (Tab::Look, "Look"),
    (Tab::History, "History"),
    (Tab::Analyse, "Analyse"),
    (Tab::Crowd, "Crowd"),
    (Tab::Budget, "Budget"),
];

#[derive(Default)]
pub struct Inspector {
    thumbnails: Thumbnails,
    reshape: Option<settings::Reshape>,
}

impl Inspector {
    pub fn forget_map(&mut self) {
        self.reshape = None;
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.add_space(3.0);
    for row in TABS.chunks(4) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = (ui.available_width() + 3.0) / row.len() as f32 - 3.0;
            for &(tab, name) in row {
                let button = egui::Button::new(name).selected(app.preferences.tab == tab);
                if form::named(ui.add_sized([width.floor(), 23.0], button), &format!("{name} tab")).clicked() {
                    app.preferences.tab = tab;
                }
            }
        });
    }
    ui.separator();
    if app.preferences.tab == Tab::Edit && app.preferences.first_steps.is_shown() {
        egui::Panel::bottom("first steps")
            .resizable(false)
            .frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 7)))
            .show(ui, |ui| super::first_steps::show(app, ui));
    }
    egui::ScrollArea::vertical().id_salt(app.preferences.tab as u8).auto_shrink(false).show(ui, |ui| {
        ui.set_width(ui.available_width() - 8.0);
        match app.preferences.tab {
            Tab::Edit => tool::show(app, ui),
            Tab::Map => settings::show(app, ui),
            Tab::Look => look::show(app, ui),
            Tab::Crowd => super::crowd::show(app, ui),
            Tab::Budget => super::budget::show(app, ui),
            Tab::Analyse => super::analyse::show_tab(app, ui),
            Tab::History => history::show(app, ui),
        }
        ui.add_space(12.0);
    });
}

impl App {
    /// Shows rows over a copy of a part of the map, and makes an edit of whatever they change.
    pub(in crate::ui) fn edit_part<T>(
        &mut self,
        ui: &mut Ui,
        mut part: T,
        rows: impl FnOnce(&mut Form, &mut T),
        store: impl FnOnce(&mut Map, T),
    ) {
        if let Some(name) = form::show(ui, |form| rows(form, &mut part)) {
            self.edit(&name, |map| store(map, part));
        }
    }
}

/// A heading that folds, with anything under it.
pub fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    form::show(ui, |form| form.section(title, open, |form| contents(form.ui)));
}
