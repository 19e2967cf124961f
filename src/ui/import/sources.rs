//! The files that the map was imported from: the commands, and their list in the Map tab.

use crate::import;
use crate::map::samples;
use crate::ui::dialogs::{self, Question};
use crate::ui::file_dialog::Request;
use crate::ui::{App, Command, theme};
use anyhow::Result;
use eframe::egui::{self, Ui};
use lucide_icons::Icon;
use std::path::PathBuf;

impl App {
    pub(in crate::ui) fn ask_to_import(&mut self) {
        self.ask_for_path(
            Request::open("Import a level, a heightmap, a mask or a table", import::LEVEL_ENDINGS),
            |app, path| {
                let document = &app.editor.document;
                let is_sample =
                    document.path.is_none() && samples::ALL.iter().any(|sample| sample.name == document.title);
                app.import_path(path, !is_sample || document.is_modified());
                Ok(())
            },
        );
    }

    pub(in crate::ui) fn import_again(&mut self) -> Result<()> {
        self.finish_edits()?;
        let before = self.editor.map().clone();
        let work = move |progress: &_| {
            let mut warnings = Vec::new();
            import::again(&before, progress, &mut warnings).map(|map| (before, map, warnings))
        };
        self.jobs.add("Importing again", work, |app, (before, map, warnings)| {
            app.notify(if map == before { "The sources have not changed" } else { "Brought in the changes" });
            if !warnings.is_empty() && map != before {
                let sentences: Vec<String> =
                    warnings.iter().take(10).map(|warning| dialogs::sentence(&anyhow::anyhow!("{warning}"))).collect();
                app.ask(Question::new("Imported, with warnings", sentences.join("\n")).dismiss("OK"));
            }
            app.take_import("Import again", &before, map)
        });
        Ok(())
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let catalog = app.editor.map().catalog.clone();
    for (index, source) in catalog.sources.iter().enumerate() {
        let path = PathBuf::from(&source.path);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        ui.horizontal(|ui| {
            let mut button = |icon, label: &str, tip| {
                theme::icon_button(ui, icon, &format!("{label} {name}"), false).on_hover_text(tip).clicked()
            };
            if button(Icon::Settings2, "Settings of", "Change how it is imported") {
                app.import_path(path, true);
            }
            if button(Icon::FolderSearch, "Relink", "Use another file in its place") {
                app.ask_for_path(
                    Request::open("Choose the file to use in its place", import::LEVEL_ENDINGS),
                    move |app, path| {
                        app.edit("Relink source", |map| {
                            map.catalog_mut()
                                .sources
                                .get_mut(index)
                                .into_iter()
                                .for_each(|source| source.path = path.to_string_lossy().into_owned());
                        });
                        app.import_again()
                    },
                );
            }
            if button(Icon::Unlink, "Forget", "Keep what it brought, and never import it again") {
                app.edit("Forget source", |map| map.forget_source(index));
            }
            ui.add(egui::Label::new(&name).truncate()).on_hover_text(&source.path);
        });
    }
    ui.horizontal(|ui| {
        for command in [Command::Import, Command::ImportAgain] {
            if ui.add_enabled(app.is_enabled(command), egui::Button::new(command.entry().label)).clicked() {
                app.commands.push(command);
            }
        }
    });
    if catalog.ground_picture.is_some() && ui.button("Remove the ground picture").clicked() {
        app.edit("Remove the ground picture", |map| map.catalog_mut().ground_picture = None);
    }
}
