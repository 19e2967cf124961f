//! Loading recorded tracks, and placing them on the map.

use crate::files;
use crate::import::tracks::{self, Choices, Unclear};
use crate::map::PlacedTracks;
use crate::table::Table;
use crate::ui::dialogs::{self, Dialog};
use crate::ui::file_dialog::Request;
use crate::ui::form::{self, Form};
use crate::ui::inspector::Tab;
use crate::ui::{App, Command, theme};
use anyhow::{Context, Result};
use eframe::egui::{self, Ui};
use std::sync::Arc;

const SHOWN_ROWS: usize = 5;

pub fn show(app: &mut App, ui: &mut Ui) {
    let (settings, placed) = (app.editor.map().settings, app.editor.map().catalog.tracks.clone());
    ui.horizontal(|ui| {
        let load = ui.add(egui::Button::new((theme::icon(Command::LoadTracks.entry().icon), "Load…")));
        if form::named(load, "Load tracks")
            .on_hover_text("From a table with a row for each agent at each time")
            .clicked()
        {
            app.commands.push(Command::LoadTracks);
        }
        if ui.button("Load by columns…").on_hover_text("Say yourself which column is which").clicked() {
            app.load_tracks(true);
        }
        if placed.is_some() && form::named(ui.button("Remove"), "Remove the tracks").clicked() {
            app.edit("Remove tracks", |map| map.catalog_mut().tracks = None);
        }
    });
    let Some(placed) = placed.filter(|_| app.editor.map().catalog.tracks.is_some()) else { return };
    let rows = |form: &mut Form, tracks: &mut PlacedTracks| {
        let (agents, points) = (tracks.recording.agents(), tracks.recording.points().len());
        let on_map = 100.0 * tracks.share_on(&settings);
        form.note(&format!(
            "{}: {agents} agents and {points} points over {:.1} s, {on_map:.0}% on the map.",
            tracks.name,
            tracks.seconds()
        ));
        form.numbers("Middle", tracks.position.as_mut(), &["x", "z"], -1e9..=1e9, 0.1);
        form.number("Scale", &mut tracks.scale, 1e-6..=1e6, 0.005, "")
            .on_hover_text("Metres for each unit of the table");
        form.slider("Turn", &mut tracks.turn_degrees, -180.0..=180.0, "°");
        form.switch("Mirror", &mut tracks.mirrored).on_hover_text("For a table whose y runs the other way");
        form.number("Rate", &mut tracks.rate, 1e-6..=1e12, 0.1, " /s")
            .on_hover_text("Frames, or other units of the time column, in a second");
        if form.action("Place", "Fit to the map") {
            tracks.fit(&settings);
        }
        let recorded = PlacedTracks::as_recorded(tracks.name.clone(), tracks.recording.clone(), tracks.rate);
        if *tracks != recorded && form.action("Placing", "Put back as recorded") {
            *tracks = recorded;
        }
    };
    app.edit_part(ui, placed, rows, |map, tracks| map.catalog_mut().tracks = Some(tracks));
}

impl App {
    /// Asks for the columns if the user wants that, or if they cannot be told apart.
    pub(in crate::ui) fn load_tracks(&mut self, asks_for_columns: bool) {
        self.ask_for_path(Request::open("Load recorded tracks", &tracks::ENDINGS), move |app, path| {
            let name = files::title_of(&path);
            let read =
                move |_: &_| tracks::read_table(&path).with_context(|| format!("cannot read {}", path.display()));
            app.jobs.add("Reading the table", read, move |app, table| {
                let question =
                    Columns { name, table: Arc::new(table), choices: Choices::default(), doubt: String::new() };
                if asks_for_columns {
                    app.dialogs.push(Box::new(question))
                } else {
                    question.load(app)
                }
                Ok(())
            });
            Ok(())
        });
    }

    fn place_tracks(&mut self, mut tracks: PlacedTracks) -> Result<()> {
        let settings = self.editor.map().settings;
        if tracks.share_on(&settings) < 0.5 {
            tracks.fit(&settings);
            self.notify("The tracks lay off the map, so they were fitted to it");
        }
        self.finish_edits()?;
        self.editor.document.apply("Load tracks", |map| map.catalog_mut().tracks = Some(tracks))?;
        self.editor.play.restart();
        (self.clock.is_playing, self.preferences.tab) = (true, Tab::Crowd);
        self.finish_edits()
    }
}

/// The dialog that asks which column is which.
#[derive(Clone)]
struct Columns {
    name: String,
    table: Arc<Table>,
    choices: Choices,
    doubt: String,
}

impl Columns {
    fn load(self, app: &mut App) {
        let generation = app.generation;
        let read = move |_: &_| Ok((tracks::from_table(&self.name, &self.table, &self.choices), self));
        app.jobs.add("Loading the tracks", read, move |app, (outcome, asked)| match outcome {
            _ if app.generation != generation => Ok(()),
            Ok(tracks) => app.place_tracks(tracks),
            Err(error) if error.is::<Unclear>() || asked.choices != Choices::default() => {
                app.dialogs.push(Box::new(Self { doubt: dialogs::sentence(&error), ..asked }));
                Ok(())
            }
            Err(error) => Err(error.context(format!("cannot load the tracks in {}", asked.name))),
        });
    }

    fn first_rows(&self, ui: &mut Ui, names: &[String]) {
        egui::Grid::new("first rows").striped(true).show(ui, |ui| {
            names.iter().for_each(|name| _ = ui.strong(name));
            for row in self.table.rows().take(SHOWN_ROWS) {
                ui.end_row();
                (0..names.len()).for_each(|column| _ = ui.label(row.text(column).chars().take(12).collect::<String>()));
            }
        });
    }
}

impl Dialog for Columns {
    fn show(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        ui.set_width(460.0);
        ui.heading(format!("Which column is which in {}?", self.name));
        if !self.doubt.is_empty() {
            ui.colored_label(ui.visuals().warn_fg_color, &self.doubt);
        }
        let names = self.table.column_names();
        egui::Frame::canvas(ui.style()).inner_margin(6.0).show(ui, |ui| {
            egui::ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| self.first_rows(ui, &names))
        });
        let columns =
            (1..).zip(&names).map(|(number, name): (usize, _)| (Some(number.to_string()), format!("Column {name}")));
        let needed: Vec<_> = [(None, "Find it".to_owned())].into_iter().chain(columns).collect();
        let optional = [&needed[..], &[(Some(Choices::NONE.to_owned()), "There is none".to_owned())]].concat();
        form::show(ui, |form| {
            form.dropdown("World x", &mut self.choices.x, &needed);
            form.dropdown("World z", &mut self.choices.y, &needed);
            form.dropdown("Agent", &mut self.choices.id, &optional);
            form.dropdown("Time or frame", &mut self.choices.time, &optional);
            form.dropdown("Agent's team", &mut self.choices.team, &optional);
        });
        let (loads, cancelled) =
            dialogs::buttons(ui, |ui| (ui.add(theme::primary("Load")).clicked(), ui.button("Cancel").clicked()));
        if loads {
            self.clone().load(app);
        }
        !loads && !cancelled
    }
}
