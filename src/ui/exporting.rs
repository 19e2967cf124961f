//! Writing the export, also on save, and showing whether it is up to date.

use super::derived::Derived;
use super::file_dialog::Request;
use super::jobs::Then;
use super::{App, Command, theme};
use crate::edit::watch::{Version, version_of};
use crate::export::{self, Exporter, Freshness, Prepared};
use crate::map::Map;
use crate::progress::Progress;
use anyhow::{Result, ensure};
use eframe::egui;
use lucide_icons::Icon;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub struct Exporting {
    exporter: Arc<Mutex<Exporter>>,
    freshness: Derived<(Map, Version), Freshness>,
}

/// Runs a bake on threads of its own, so that the canvas's sight does not queue behind it.
pub fn apart<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().build()?.install(work)
}

pub fn path_of(map: &Map) -> &Path {
    Path::new(&map.catalog.export.path)
}

impl App {
    pub(super) fn choose_export_path(&mut self, then: impl FnOnce(&mut Self, PathBuf) + Send + 'static) {
        self.ask_for_path(Request::save("Export for a game", &self.editor.document.name(), "fog.json"), |app, path| {
            app.edit("Change the export's file", |map| map.catalog_mut().export.path = path.to_string_lossy().into());
            app.finish_edits()?;
            then(app, path);
            Ok(())
        });
    }

    /// Writes to the map's export file, and asks for one if it has none.
    pub(super) fn export_now(&mut self) {
        let write = |app: &mut Self, _| app.write_export(app.editor.map().clone(), Box::new(|_| Ok(())));
        let path = path_of(self.editor.map()).to_owned();
        if export::may_replace(&path) { write(self, path) } else { self.choose_export_path(write) }
    }

    /// Does `then` once the export of a map that was just saved is written, if the map asks for that.
    pub(super) fn export_on_save(&mut self, map: Map, then: Then) -> Result<()> {
        let path = path_of(&map);
        if !map.catalog.export.on_save || path.as_os_str().is_empty() {
            return then(self);
        }
        ensure!(export::may_replace(path), "the map was saved, but not exported: {} is not an export", path.display());
        self.write_export(map, then);
        Ok(())
    }

    fn write_export(&mut self, map: Map, then: Then) {
        let (exporter, path) = (Arc::clone(&self.exporting.exporter), path_of(&map).to_owned());
        let write = move |progress: &Progress| {
            apart(|| {
                let prepared = Prepared::new(&map, path_of(&map), progress)?;
                exporter.lock().unwrap_or_else(PoisonError::into_inner).write(prepared, progress)
            })
        };
        self.long_jobs.add("Exporting", write, move |app, baked| {
            let blocks = match baked.blocks {
                0 => String::new(),
                all => format!(", baking {} of {all} table blocks", baked.fresh_blocks),
            };
            app.notify(format!("Exported {}{blocks}", path.display()));
            app.preferences.first_steps.exported = true;
            then(app)
        });
    }
}

/// Says whether the export is up to date, once the map has one. A click on a stale one writes it.
pub fn indicator(app: &mut App, ui: &mut egui::Ui) {
    // The map as of the last whole edit, so that a drag does not start a check in every frame.
    let map = app.editor.document.base();
    let path = path_of(map);
    if path.as_os_str().is_empty() {
        return;
    }
    let check = &mut app.exporting.freshness;
    check.follow(ui.ctx(), (map.clone(), version_of(path)), |(map, _), _| export::freshness(map, path_of(map)));
    let text = match &check.latest {
        None => return,
        Some(Ok(Freshness::Fresh)) => {
            ui.weak("Export is up to date").on_hover_text(path.display().to_string());
            ui.label(theme::icon(Icon::Check).weak());
            return;
        }
        Some(Ok(Freshness::Missing)) => "Export is missing",
        Some(Ok(Freshness::Stale) | Err(_)) => "Export is stale",
    };
    let color = ui.visuals().warn_fg_color;
    let button = egui::Button::new((theme::icon(Icon::RefreshCw).color(color), egui::RichText::new(text).color(color)));
    let response = super::form::named(ui.add_enabled(!app.has_jobs(), button), text);
    if response.on_hover_text(format!("Write {} now", path.display())).clicked() {
        app.commands.push(Command::ExportAgain);
    }
}
