//! The dialog that sets up the export, and shows what each part of it takes.

use super::derived::Derived;
use super::dialogs::{self, Dialog, EnterKey};
use super::exporting::{apart, path_of};
use super::form::{self, Form};
use super::inspector::AXES;
use super::{App, theme};
use crate::export::{self, Estimate, Prepared, Size, UnityTerrain, byte_count};
use crate::map::{ExportSettings, GridFormat, Map};
use crate::progress::Progress;
use anyhow::Result;
use eframe::egui::{self, RichText, Ui};
use fogwright_runtime::limits::MAX_RADIUS_CELLS;

/// Engines read an export as one string, which past this size strains them.
const LARGE_BYTES: u64 = 200_000_000;

#[derive(Default)]
pub struct ExportDialog {
    sizes: Derived<Map, (Vec<Size>, Option<Estimate>)>,
    enter: EnterKey,
}

fn measure(map: &Map, progress: &Progress) -> Result<(Vec<Size>, Option<Estimate>)> {
    apart(|| {
        let prepared = Prepared::new(map, path_of(map), progress)?;
        Ok((export::sizes(&prepared)?, prepared.estimate(progress)?))
    })
}

impl Dialog for ExportDialog {
    fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        ui.set_width(470.0);
        ui.heading("Export for a game");
        ui.add_space(6.0);
        let map = app.editor.map().clone();
        let (mut settings, mut chooses_file) = (map.catalog.export.clone(), false);
        let height = ui.ctx().content_rect().height() - 150.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            form::show(ui, |form| {
                chooses_file = file_rows(form, &map, &mut settings);
                table_rows(form, &map, &mut settings);
            });
            ui.separator();
            self.show_sizes(ui, &map);
        });
        if settings != map.catalog.export {
            app.edit("Change the export", |map| map.catalog_mut().export = settings);
        }

        let entered = self.enter.confirms(ui);
        let verb = if export::may_replace(path_of(&map)) { "Export" } else { "Export to…" };
        let (exported, closed) =
            dialogs::buttons(ui, |ui| (ui.add(theme::primary(verb)).clicked(), ui.button("Close").clicked()));
        let exported = exported || entered;

        if exported {
            app.export_now();
        } else if chooses_file {
            app.choose_export_path(|_, _| {});
        }
        !exported && !closed
    }
}

/// Returns whether the user wants to choose the file.
fn file_rows(form: &mut Form, map: &Map, settings: &mut ExportSettings) -> bool {
    let file = form.row("File", |ui| {
        let button = ui.button("Choose…");
        let name = path_of(map).file_name().map_or("None yet".into(), |name| name.to_string_lossy());
        ui.add(egui::Label::new(RichText::new(name).weak()).truncate()).on_hover_text(&settings.path);
        button
    });
    let mut axes = map.export_axes();
    if form.choice("Engine", &mut axes, &AXES).changed() {
        settings.axes = Some(axes).filter(|&axes| axes != map.settings.bounds.axes);
    }
    form.switch("Export on save", &mut settings.on_save);
    let formats = [("PNG", GridFormat::Png), ("Unity's .raw", GridFormat::Raw)];
    let ticks = formats.map(|(name, format)| (name.to_owned(), settings.grids.contains(&format), format));
    if let Some(format) = form.flags("Grid files", &ticks) {
        toggle(&mut settings.grids, format);
    }
    if settings.grids.contains(&GridFormat::Raw) {
        form.note(&format!("Unity's terrain: {}", UnityTerrain::of(map)));
    }
    file.clicked()
}

fn table_rows(form: &mut Form, map: &Map, settings: &mut ExportSettings) {
    form.ui.separator();
    theme::heading(form.ui, "Visibility tables");
    form.note("Sight baked from every open cell, so that the game needs no sight code. A table cannot follow doors.");
    let ticks: Vec<_> = (map.catalog.types.iter())
        .map(|named| (named.name.clone(), settings.table_types.contains(&named.id), named.id))
        .collect();
    if let Some(id) = form.flags("For these types", &ticks) {
        toggle(&mut settings.table_types, id);
    }
    let cell_size = map.settings.bounds.cell_size;
    let mut has_radius = !settings.table_radii.is_empty();
    if form.switch("For a radius", &mut has_radius).changed() {
        settings.table_radii = has_radius.then_some(32.0 * cell_size).into_iter().collect();
    }
    if let Some(radius) = settings.table_radii.first_mut() {
        form.number("Table radius", radius, 0.0..=f64::from(MAX_RADIUS_CELLS) * cell_size, 0.1, " m");
    }
}

fn toggle<T: PartialEq>(chosen: &mut Vec<T>, item: T) {
    if chosen.contains(&item) { chosen.retain(|other| *other != item) } else { chosen.push(item) }
}

impl ExportDialog {
    fn show_sizes(&mut self, ui: &mut Ui, map: &Map) {
        let is_current = self.sizes.follow(ui.ctx(), map.clone(), measure);
        ui.horizontal(|ui| {
            theme::heading(ui, "Size");
            if !is_current {
                ui.weak("Measuring…");
            }
        });
        let (parts, tables) = match &self.sizes.latest {
            Some(Ok(sizes)) => sizes,
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().warn_fg_color, dialogs::sentence(error));
                return;
            }
            None => return,
        };
        let total = parts.iter().map(|size| size.bytes).sum::<u64>() + tables.map_or(0, |tables| tables.bytes);
        let about = if tables.is_some() { "about " } else { "" };
        ui.add_enabled_ui(is_current, |ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (16.0, 3.0);
            parts.iter().for_each(|size| size_row(ui, size.part.into(), byte_count(size.bytes).into()));
            let baked = tables.map_or("none".to_owned(), |tables| {
                format!("{:.0} s to bake, about {}", tables.seconds.ceil(), byte_count(tables.bytes))
            });
            size_row(ui, "Tables".into(), baked.into());
            size_row(
                ui,
                RichText::new("Total").strong(),
                RichText::new(format!("{about}{}", byte_count(total))).strong(),
            );
        });
        if total > LARGE_BYTES {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "That is a lot for a game to load. Dynamic sight needs no table.",
            );
        }
    }
}

fn size_row(ui: &mut Ui, name: RichText, size: RichText) {
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(size));
    });
}
