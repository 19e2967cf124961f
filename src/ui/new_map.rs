//! The dialog that starts a map: an empty one, or one from a genre's template.

use super::dialogs::{self, Dialog, EnterKey};
use super::inspector::AXES;
use super::{App, form, theme};
use crate::edit::Document;
use crate::map::{Map, Settings, samples};
use anyhow::Result;
use eframe::egui;
use fogwright_runtime::{Axes, limits};

pub struct NewMap {
    /// An index into the samples.
    template: Option<usize>,
    keeps_content: bool,
    size: [f64; 2],
    cell_size: f64,
    axes: Axes,
    enter: EnterKey,
}

impl Default for NewMap {
    fn default() -> Self {
        Self {
            template: None,
            keeps_content: true,
            size: [160.0, 120.0],
            cell_size: 1.0,
            axes: Axes::Unity,
            enter: EnterKey::default(),
        }
    }
}

impl NewMap {
    fn settings(&self) -> Result<Settings> {
        let [columns, rows] = self.size.map(|length| (length / self.cell_size).round());
        limits::check_size(columns as u64, rows as u64)?;
        let mut settings = Settings::new(columns as u32, rows as u32, self.cell_size);
        settings.bounds.axes = self.axes;
        Ok(settings)
    }

    fn document(&self) -> Result<Document> {
        let sample = self.template.map(|index| &samples::ALL[index]);
        if let Some(sample) = sample.filter(|_| self.keeps_content) {
            return Ok(Document::new(sample.open(), None, sample.name));
        }
        let mut map = Map::new(self.settings()?);
        if let Some(sample) = sample {
            map.catalog = sample.open().catalog.as_template(&map.settings).into();
        }
        map.validate()?;
        Ok(Document::new(map, None, "Untitled"))
    }
}

impl Dialog for NewMap {
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool {
        ui.set_width(380.0);
        ui.heading("New map");
        ui.add_space(6.0);
        let genres = samples::ALL.iter().enumerate().map(|(index, sample)| (Some(index), sample.genre));
        let templates: Vec<_> = [(None, "Blank")].into_iter().chain(genres).collect();
        let mut is_valid = true;
        form::show(ui, |form| {
            if form.choice("Template", &mut self.template, &templates).changed()
                && let Some(index) = self.template
            {
                let bounds = samples::ALL[index].open().settings.bounds;
                (self.size, self.cell_size) = (bounds.size(), bounds.cell_size);
            }
            if let Some(index) = self.template {
                form.choice(
                    "Start with",
                    &mut self.keeps_content,
                    &[(true, samples::ALL[index].name), (false, "Empty ground")],
                );
                form.note("Either way it has the genre's materials, teams, revealer types and look.");
            }
            if self.template.is_none() || !self.keeps_content {
                form.numbers("Size in metres", &mut self.size, &["x", "z"], 0.001..=1e7, 1.0);
                form.number("Cell size", &mut self.cell_size, 0.001..=1000.0, 0.01, " m");
                form.choice("Engine", &mut self.axes, &AXES);
                let settings = self.settings();
                is_valid = settings.is_ok();
                form.note(&settings.map_or_else(
                    |error| dialogs::sentence(&error),
                    |settings| format!("{} x {} cells", settings.bounds.columns, settings.bounds.rows),
                ));
            }
        });
        let entered = self.enter.confirms(ui);
        let (created, cancelled) = dialogs::buttons(ui, |ui| {
            (ui.add_enabled(is_valid, theme::primary("Create")).clicked(), ui.button("Cancel").clicked())
        });
        let created = created || (entered && is_valid);

        if created {
            let outcome = self.document().and_then(|document| app.offer(document));
            app.report(outcome);
        }
        !created && !cancelled
    }
}
