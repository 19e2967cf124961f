//! The Map tab: extent, heights, the rule, the reference image and the map's lists.

use super::{catalog, section};
use crate::map::{ReferenceImage, Settings, corner_of, round_to};

use crate::ui::form::{self, Form};
use crate::ui::{App, Command, import, theme};
use anyhow::Result;
use eframe::egui::{self, Ui};
use fogwright_runtime::export::RuleName;
use fogwright_runtime::{Axes, Cell, CellRect};

pub const AXES: [(Axes, &str); 2] = [(Axes::Unity, "Unity"), (Axes::Godot, "Godot, Bevy")];
pub const PICTURE_ENDINGS: [&str; 3] = ["png", "jpg", "jpeg"];

/// Values that rebuild the grids, and so wait for Apply.
#[derive(Clone, Copy, PartialEq)]
pub struct Reshape {
    size: [f64; 2],
    /// For x and for y: which of the start, the middle and the end stays in place.
    anchor: [i32; 2],
    cell_size: f64,
    height_range: [f64; 2],
}

pub fn show(app: &mut App, ui: &mut Ui) {
    section(ui, "Size", true, |ui| reshape(app, ui));
    let settings = app.editor.map().settings;
    let rows = |form: &mut Form, settings: &mut Settings| {
        form.section("Place in the world", true, |form| {
            form.numbers("Origin", &mut settings.bounds.min, &["x", "y", "z"], -1e9..=1e9, 0.1)
                .on_hover_text("The least x, y and z. Changing it moves the whole map.");
            let mut axes = settings.bounds.axes;
            form.choice("Axes", &mut axes, &AXES).on_hover_text("Unity's north is +Z. Godot's and Bevy's is -Z.");
            settings.bounds = settings.bounds.for_axes(axes);
        });
        form.section("Sight rule", true, |form| {
            let heights = &mut settings.heights;
            let mut level_height = round_to(f64::from(heights.level_height) * heights.height_step, 1e3);
            let rule = form.choice(
                "Rule",
                &mut heights.rule,
                &[(RuleName::LineOfSight, "Line of sight"), (RuleName::Levels, "Cliff levels")],
            );
            let range = heights.height_step..=heights.height_step * 65_535.0;
            let level = form
                .number("Level height", &mut level_height, range, 0.02, " m")
                .on_hover_text("From one cliff level to the next");
            if level.changed() || (rule.changed() && heights.level_height == 0) {
                settings.heights.level_height =
                    settings.steps(if level_height > 0.0 { level_height } else { 4.0 }).max(1);
            }
            form.number("Highest step", &mut settings.highest_step, 0.0..=1e6, 0.02, " m")
                .on_hover_text("That a unit can walk up, from one cell to the next");
        });
    };
    app.edit_part(ui, settings, rows, |map, settings| map.settings = settings);
    section(ui, "Imported files", !app.editor.map().catalog.sources.is_empty(), |ui| import::sources::show(app, ui));
    section(ui, "Reference image", false, |ui| reference(app, ui));
    section(ui, "Materials", false, |ui| catalog::materials(app, ui));
    section(ui, "Sight layers", false, |ui| catalog::layers(app, ui));
    section(ui, "Teams", false, |ui| catalog::teams(app, ui));
    section(ui, "Revealer types", false, |ui| catalog::types(app, ui));
}

fn reshape(app: &mut App, ui: &mut Ui) {
    let map = app.editor.map();
    let bounds = map.settings.bounds;
    let now = |anchor| Reshape {
        size: bounds.size().map(|length| round_to(length, 1e9)),
        anchor,
        cell_size: bounds.cell_size,
        height_range: map.height_range(),
    };
    let mut wanted = app.inspector.reshape.unwrap_or(now([1, 1]));
    let current = now(wanted.anchor);
    form::show(ui, |form| {
        form.numbers("Size in metres", &mut wanted.size, &["x", "z"], 0.001..=1e7, 1.0);
        if wanted.size != current.size {
            form.choice("Keep in place", &mut wanted.anchor[0], &[(0, "West"), (1, "Middle"), (2, "East")]);
            form.choice("and", &mut wanted.anchor[1], &[(0, "North"), (1, "Centre"), (2, "South")]);
        }
        form.number("Cell size", &mut wanted.cell_size, 0.001..=1000.0, 0.01, " m");
        form.numbers("Height range", &mut wanted.height_range, &["from", "to"], -1e6..=1e6, 0.5);
        let [columns, rows] = wanted.size.map(|length| (length / wanted.cell_size).round());
        form.note(&format!(
            "{columns} x {rows} cells, with height steps of {:.2} mm",
            (wanted.height_range[1] - wanted.height_range[0]) / 65.535
        ));
    });
    app.inspector.reshape = (wanted != current).then_some(wanted);
    if wanted != current {
        let (apply, revert) =
            ui.horizontal(|ui| (ui.add(theme::primary("Apply")).clicked(), ui.button("Revert").clicked())).inner;
        app.inspector.reshape.take_if(|_| apply || revert);
        if apply {
            apply_reshape(app, current, wanted);
        }
    }
}

fn apply_reshape(app: &mut App, current: Reshape, wanted: Reshape) {
    let before = app.editor.map().clone();
    let mut map = before.clone();
    let work = move |progress: &crate::progress::Progress| -> Result<_> {
        // On the larger of the two cells, so that no map on the way is past the size limit.
        let resamples_first = wanted.cell_size > current.cell_size;
        if resamples_first {
            map = map.resampled(wanted.cell_size, progress)?;
        }
        if wanted.size != current.size {
            let old = map.settings.rect();
            let [columns, rows] =
                wanted.size.map(|length| (length / map.settings.bounds.cell_size).round().min(1e8) as i32);
            let spare = old.max - old.min - Cell::new(columns, rows);
            let min = old.min + Cell::new(spare.x * wanted.anchor[0] / 2, spare.y * wanted.anchor[1] / 2);
            map.resize(CellRect::new(min, min + Cell::new(columns, rows)))?;
        }
        if wanted.cell_size < current.cell_size {
            map = map.resampled(wanted.cell_size, progress)?;
        }
        if wanted.height_range != current.height_range {
            map.set_height_range(wanted.height_range)?;
        }
        Ok(map)
    };
    app.jobs.add("Reshaping the map", work, move |app, reshaped| {
        app.finish_edits()?;
        anyhow::ensure!(
            *app.editor.map() == before,
            "the map was edited while it was being reshaped, so it was left as it is"
        );
        app.canvas.wants_fit = true;
        app.editor.document.apply("Reshape the map", |map| *map = reshaped)?;
        app.finish_edits()
    });
}

impl App {
    /// Lays a picture over the map's width, as its reference image.
    pub(in crate::ui) fn trace_over(&mut self, path: &std::path::Path) {
        let settings = self.editor.map().settings;
        let (corner, width_cells) = (corner_of(settings.corner), settings.bounds.columns.into());
        let reference = ReferenceImage { path: path.to_string_lossy().into_owned(), corner, width_cells, opacity: 0.4 };
        self.preferences.guides.reference = true;
        self.edit("Add reference image", |map| map.catalog_mut().reference = Some(reference));
    }
}

fn reference(app: &mut App, ui: &mut Ui) {
    let settings = app.editor.map().settings;
    let existing = app.editor.map().catalog.reference.clone();
    let (choose, remove) = ui
        .horizontal(|ui| {
            (
                ui.button("Choose a picture…").clicked(),
                ui.add_enabled(existing.is_some(), egui::Button::new("Remove it")).clicked(),
            )
        })
        .inner;
    app.commands.extend(choose.then_some(Command::Trace));
    if remove {
        return app.edit("Remove reference image", |map| map.catalog_mut().reference = None);
    }
    let Some(reference) = existing else { return };
    ui.weak(crate::files::title_of(reference.path.as_ref())).on_hover_text(&reference.path);
    let rows = |form: &mut Form, reference: &mut ReferenceImage| {
        let (mut corner, mut width) =
            (settings.world_from_grid(reference.corner).to_array(), reference.width_cells * settings.bounds.cell_size);
        if form.numbers("Top left corner", &mut corner, &["x", "z"], -1e9..=1e9, 0.1).changed() {
            reference.corner = settings.grid_from_world(corner.into());
        }
        if form.number("Picture width", &mut width, 0.001..=1e7, 0.2, " m").changed() {
            reference.width_cells = width / settings.bounds.cell_size;
        }
        form.slider("Opacity", &mut reference.opacity, 0.0..=1.0, "");
    };
    app.edit_part(ui, reference, rows, |map, reference| map.catalog_mut().reference = Some(reference));
}
