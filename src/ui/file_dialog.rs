//! Asking for a path: in the system's dialog, on a thread of its own, or in a built-in one where the system has none.

use super::dialogs::{self, Dialog, Question};
use super::{App, theme};
use crate::files;
use anyhow::Result;
use eframe::egui;
use lucide_icons::Icon;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A missing dialog answers just as Cancel does, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(600);

#[derive(Clone)]
pub struct Request {
    title: &'static str,
    /// Without the first dot. A file to save gets the first.
    endings: Vec<&'static str>,
    /// The name to propose, if a file is to be saved.
    name: Option<String>,
}

impl Request {
    pub fn open(title: &'static str, endings: &[&'static str]) -> Self {
        Self { title, endings: endings.to_vec(), name: None }
    }

    pub fn save(title: &'static str, name: &str, ending: &'static str) -> Self {
        Self { title, endings: vec![ending], name: Some(format!("{name}.{ending}")) }
    }

    /// Systems filter by the last ending alone.
    fn last_endings(&self) -> Vec<&'static str> {
        self.endings.iter().filter_map(|ending| ending.rsplit('.').next()).collect()
    }
}

type WithPath = Box<dyn FnOnce(&mut App, PathBuf) -> Result<()> + Send>;

struct FileDialog {
    request: Request,
    then: Option<WithPath>,
    /// The system's dialog, while it is open.
    native: Option<JoinHandle<(Option<PathBuf>, Duration)>>,
    folder: PathBuf,
    /// Names, and whether each is a folder.
    listing: Vec<(bool, String)>,
    typed: String,
    wants_focus: bool,
}

impl App {
    pub fn ask_for_path(
        &mut self,
        request: Request,
        then: impl FnOnce(&mut Self, PathBuf) -> Result<()> + Send + 'static,
    ) {
        let near = self.editor.document.path.as_ref().or(self.preferences.recent.first());
        let folder = near
            .map(|path| files::folder_of(path))
            .filter(|folder| folder.is_dir())
            .unwrap_or_else(|| files::folder_of(Path::new("map")));
        let native =
            (self.native_dialogs && !self.preferences.built_in_file_dialog).then(|| open_native(&request, &folder));
        let typed = request.name.clone().unwrap_or_default();
        let mut dialog = FileDialog {
            request,
            then: Some(Box::new(then)),
            native,
            folder: PathBuf::new(),
            listing: Vec::new(),
            typed,
            wants_focus: true,
        };
        dialog.enter(folder);
        self.dialogs.push(Box::new(dialog));
    }
}

fn open_native(request: &Request, folder: &Path) -> JoinHandle<(Option<PathBuf>, Duration)> {
    let dialog = rfd::AsyncFileDialog::new()
        .set_title(request.title)
        .set_directory(folder)
        .add_filter(request.endings.join(", "), &request.last_endings());
    let (name, began) = (request.name.clone(), Instant::now());
    std::thread::spawn(move || {
        let chosen = match name {
            Some(name) => pollster::block_on(dialog.set_file_name(name).save_file()),
            None => pollster::block_on(dialog.add_filter("All files", &["*"]).pick_file()),
        };
        (chosen.map(|file| file.path().to_owned()), began.elapsed())
    })
}

impl FileDialog {
    fn enter(&mut self, folder: PathBuf) {
        let endings = self.request.last_endings();
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let listed = entries.map(|entry| (entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()));
        self.listing = listed
            .filter(|(is_folder, name)| {
                !name.starts_with('.') && (*is_folder || endings.contains(&files::ending_of(Path::new(name)).as_str()))
            })
            .collect();
        self.listing.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
        self.folder = path_clean::clean(folder);
    }

    /// `is_confirmed` says that the user has already agreed to replace this very file.
    fn choose(&mut self, app: &mut App, chosen: PathBuf, is_confirmed: bool) {
        let Some(then) = self.then.take() else { return };
        let is_saving = self.request.name.is_some();
        let has_ending = !is_saving || self.request.last_endings().contains(&files::ending_of(&chosen).as_str());
        let path = if has_ending { chosen } else { chosen.with_added_extension(self.request.endings[0]) };
        if is_saving && path.exists() && !(is_confirmed && has_ending) {
            let question = Question::new("Replace the file?", format!("{} already exists.", path.display()));
            return app.ask(question.answer("Replace", |app| then(app, path)).dismiss("Cancel"));
        }
        let outcome = then(app, path);
        app.report(outcome);
    }

    fn browse(&mut self, ui: &mut egui::Ui) -> Option<String> {
        let mut chosen = None;
        ui.horizontal(|ui| {
            if theme::icon_button(ui, Icon::FolderUp, "Parent folder", false).on_hover_text("Parent folder").clicked() {
                chosen = Some("..".to_owned());
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        egui::Frame::canvas(ui.style()).inner_margin(4.0).show(ui, |ui| {
            let list = egui::ScrollArea::vertical().min_scrolled_height(260.0).max_height(260.0).auto_shrink(false);
            list.show_rows(ui, ui.spacing().interact_size.y, self.listing.len(), |ui, rows| {
                for (is_folder, name) in &self.listing[rows] {
                    let icon = theme::icon(if *is_folder { Icon::Folder } else { Icon::File });
                    let row = ui.add(egui::Button::selectable(*name == self.typed, (icon, name.as_str())).truncate());
                    if row.double_clicked() || (row.clicked() && *is_folder) {
                        chosen = Some(name.clone());
                    } else if row.clicked() {
                        self.typed.clone_from(name);
                    }
                }
            });
        });
        let label = ui.label("File name or path");
        let mut field = egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.clone().labelled_by(label.id);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), response.id);
        }
        chosen.or_else(|| {
            (response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))).then(|| self.typed.clone())
        })
    }
}

impl Dialog for FileDialog {
    fn show(&mut self, app: &mut App, ui: &mut egui::Ui) -> bool {
        ui.set_width(520.0);
        ui.heading(self.request.title);
        if let Some(ended) = self.native.take_if(|native| native.is_finished()) {
            match ended.join() {
                Ok((Some(path), _)) => self.choose(app, path, true),
                Ok((None, took)) if took >= QUICKEST_CANCEL => return false,
                _ => {}
            }
        }
        if self.native.is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            ui.label("Choose a file in the system's dialog.");
            self.native.take_if(|_| dialogs::buttons(ui, |ui| ui.button("Use the built-in dialog").clicked()));
            return true;
        }
        let picked = self.browse(ui);
        let verb = if self.request.name.is_some() { "Save here" } else { "Open this" };
        let (confirmed, cancelled) =
            dialogs::buttons(ui, |ui| (ui.add(theme::primary(verb)).clicked(), ui.button("Cancel").clicked()));
        match picked
            .or_else(|| confirmed.then(|| self.typed.clone()))
            .filter(|name| !name.trim().is_empty())
            .map(|name| self.folder.join(name.trim()))
        {
            Some(folder) if folder.is_dir() => {
                self.enter(folder);
                (self.typed, self.wants_focus) = (self.request.name.clone().unwrap_or_default(), true);
            }
            Some(path) => self.choose(app, path_clean::clean(path), false),
            None => {}
        }
        self.then.is_some() && !cancelled
    }
}
