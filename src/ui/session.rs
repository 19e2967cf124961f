//! Opening, saving and closing, in such a way that no work is lost.

use super::App;
use super::dialogs::Question;
use super::file_dialog::Request;
use super::jobs::Then;
use crate::edit::Document;
use crate::edit::recovery::Orphan;
use crate::edit::watch::version_of;
use crate::map::samples::Sample;
use crate::map::{Map, looks};
use crate::progress::Progress;
use crate::words::counted;
use crate::{files, import};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

impl App {
    /// Does `then` at once if nothing would be lost, and otherwise asks first.
    pub fn after_saving(&mut self, then: impl FnOnce(&mut Self) -> Result<()> + Send + 'static) -> Result<()> {
        self.finish_edits()?;
        if !self.editor.document.is_modified() {
            return then(self);
        }
        let [on_save, on_discard] = either::<Then>(Box::new(then));
        let question = Question::new(
            "Save the changes?",
            format!("“{}” has changes that are not saved.", self.editor.document.name()),
        );
        // More edits may be made while the file is written, so the question comes round again.
        let save = |app: &mut Self| app.save(false, Box::new(|app| app.after_saving(on_save())));
        self.ask(
            question.answer("Save changes", save).answer("Discard changes", |app| on_discard()(app)).dismiss("Cancel"),
        );
        Ok(())
    }

    /// Replaces the document, once the user has said what becomes of its changes.
    pub fn offer(&mut self, document: Document) -> Result<()> {
        self.after_saving(|app| app.adopt(document))
    }

    pub(super) fn adopt(&mut self, document: Document) -> Result<()> {
        self.watch.set_known(None);
        self.editor.open(document)?;
        self.show_afresh();
        Ok(())
    }

    pub fn open_path(&mut self, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        let name = files::title_of(&path);
        let read = move |progress: &Progress| {
            let version = version_of(&path);
            let opened = (!import::is_level(&path)).then(|| import::open(&path, &Default::default())).transpose()?;
            progress.report(1.0).map(|()| (path, version, opened))
        };
        self.jobs.add(format!("Opening {name}"), read, move |app, (path, version, opened)| {
            let Some(opened) = opened else {
                app.import_path(path, false);
                return Ok(());
            };
            app.after_saving(move |app| {
                app.preferences.note_recent(&path);
                app.adopt(Document::new(opened.map, opened.is_map_file.then(|| path.clone()), &name))?;
                app.watch.set_known(opened.is_map_file.then_some((path, version)));
                Ok(())
            })
        });
    }

    pub(super) fn open_sample(&mut self, sample: &Sample) -> Result<()> {
        self.offer(Document::new(sample.open(), None, sample.name))
    }

    /// Asks where, and has `write` make the file there.
    pub(super) fn save_file(
        &mut self,
        request: Request,
        write: impl FnOnce(&Path, &Progress) -> Result<()> + Send + 'static,
    ) {
        self.ask_for_path(request, |app, path| {
            let name = format!("Saving {}", files::title_of(&path));
            app.jobs.add(
                name,
                move |progress| write(&path, progress).map(|()| path),
                |app, path| {
                    app.notify(format!("Saved {}", path.display()));
                    Ok(())
                },
            );
            Ok(())
        });
    }

    /// A look is added to the map, and anything else is opened.
    pub fn take_dropped(&mut self, path: PathBuf) {
        let is_small_json =
            files::ending_of(&path) == "json" && version_of(&path).is_some_and(|(_, bytes)| bytes < 1 << 16);
        match is_small_json.then(|| looks::open(&path)) {
            Some(Ok(look)) => self.edit("Import look", |map| map.catalog_mut().add_look(look)),
            _ => self.open_path(path),
        }
    }

    /// `then` runs once the file is written.
    pub fn save(&mut self, ask_for_path: bool, then: Then) -> Result<()> {
        self.finish_edits()?;
        match self.editor.document.path.clone().filter(|_| !ask_for_path) {
            Some(path) if self.jobs.is_idle() && self.watch.look() && path.exists() => {
                let question = Question::new(
                    "Replace the newer file?",
                    format!("{} has changed on disk since it was read.", path.display()),
                );
                self.ask(question.answer("Replace", |app| app.save_to(path, then)).dismiss("Cancel"));
            }
            Some(path) => self.save_to(path, then)?,
            None => self
                .ask_for_path(Request::save("Save the map", &self.editor.document.name(), "fogmap"), |app, path| {
                    app.save_to(path, then)
                }),
        }
        Ok(())
    }

    fn save_to(&mut self, path: PathBuf, then: Then) -> Result<()> {
        let (map, generation) = (self.editor.map().clone(), self.generation);
        let name = format!("Saving {}", files::title_of(&path));
        let write = move |progress: &Progress| {
            files::replace(&path, |writer| {
                map.write_json(writer, &files::folder_of(&path)).and_then(|()| progress.report(1.0))
            })?;
            Ok((version_of(&path), path, map))
        };
        self.jobs.add(name, write, move |app, (version, path, map)| {
            app.preferences.note_recent(&path);
            app.notify(format!("Saved {}", path.display()));
            if app.generation == generation {
                app.editor.document.set_saved(Some(map.clone()));
                app.editor.document.path = Some(path.clone());
                app.watch.set_known(Some((path, version)));
            }
            app.export_on_save(map, then)
        });
        Ok(())
    }

    /// Takes up a file that changed on disk, once the user is not in the middle of something.
    pub(super) fn follow_disk(&mut self) {
        let is_quiet = self.jobs.is_idle() && self.dialogs.is_empty() && !self.editor.is_mid_gesture();
        let Some(path) = self.editor.document.path.clone().filter(|_| is_quiet && self.watch.has_changed()) else {
            return;
        };
        self.watch.set_known(Some((path.clone(), version_of(&path))));
        let generation = self.generation;
        self.jobs.add(
            "Reading the changed file",
            move |_| Ok(import::open(&path, &Default::default())),
            move |app, opened| {
                if app.generation != generation {
                    return Ok(());
                }
                // Until it is known to be otherwise, this map is the only whole copy.
                let (was_modified, known) = (app.editor.document.is_modified(), app.editor.document.saved().cloned());
                app.editor.document.set_saved(None);
                let theirs =
                    opened.map_err(|cause| cause.context("the file changed on disk, and the open map was kept"))?.map;
                app.editor.document.set_saved(Some(theirs.clone()));
                if known.as_ref() == Some(&theirs) || theirs == *app.editor.map() {
                    Ok(())
                } else if was_modified {
                    app.ask_about_both_changes(known, theirs);
                    Ok(())
                } else {
                    app.reload("Reload from disk", theirs)
                }
            },
        );
    }

    fn ask_about_both_changes(&mut self, base: Option<Map>, theirs: Map) {
        let merged = base.and_then(|base| self.editor.map().merged(&theirs, &base));
        let text = format!(
            "“{}” has changes on disk, and others here that are not saved. {} If you keep yours, the next save replaces \
             those on disk. Undo takes a merge or a reload back.",
            self.editor.document.name(),
            if merged.is_some() { "They do not touch." } else { "They cannot be merged." }
        );
        let mut question = Question::new("The file changed on disk", text);
        if let Some(merged) = merged {
            question = question.answer("Merge both", |app| app.reload("Merge from disk", merged));
        }
        self.ask(question.dismiss("Keep mine").answer("Reload", |app| app.reload("Reload from disk", theirs)));
    }

    fn reload(&mut self, step: &str, theirs: Map) -> Result<()> {
        self.finish_edits()?;
        self.editor.document.apply(step, |map| *map = theirs)?;
        self.notify("Reloaded the file, which changed on disk");
        self.finish_edits()
    }

    pub(super) fn offer_recovery(&mut self, orphan: Orphan) {
        let minutes = orphan.written.elapsed().unwrap_or_default().as_secs() / 60;
        let age = match minutes {
            0 => "a moment".to_owned(),
            1..120 => counted(minutes, "minute"),
            _ => counted(minutes / 60, "hour"),
        };
        let of = orphan
            .note
            .path
            .as_ref()
            .map_or_else(|| format!("“{}”", orphan.note.name), |path| path.display().to_string());
        let question = Question::new(
            "Recover unsaved work?",
            format!("Fogwright stopped with unsaved changes to {of}. A copy from {age} ago was kept."),
        );
        let [to_recover, to_discard] = either(orphan);
        let recover = move |app: &mut Self| {
            let orphan = to_recover();
            app.jobs.add(
                "Recovering",
                move |_| Ok((orphan.open()?, orphan)),
                |app, (document, orphan)| {
                    app.after_saving(|app| {
                        // A file that is older than the copy is the one that the work began from.
                        let known = document
                            .path
                            .clone()
                            .map(|path| (version_of(&path).filter(|&(time, _)| time <= orphan.written), path));
                        app.adopt(document)?;
                        app.watch.set_known(known.map(|(version, path)| (path, version)));
                        app.recovery.take_over(orphan, &app.editor.document);
                        Ok(())
                    })
                },
            );
            Ok(())
        };
        let discard = move |_: &mut Self| {
            to_discard().discard();
            Ok(())
        };
        self.ask(question.answer("Recover", recover).dismiss("Later").answer("Discard the copy", discard));
    }

    pub(super) fn quit(&mut self) {
        self.wants_to_quit = true;
    }

    /// Closes once no save or export is under way.
    pub(super) fn quit_if_asked(&mut self) -> Result<()> {
        if self.has_jobs() || !std::mem::take(&mut self.wants_to_quit) {
            return Ok(());
        }
        self.after_saving(|app| {
            app.recovery.discard();
            app.is_closing = true;
            Ok(())
        })
    }
}

/// Two handles on one value, for two answers of which only one is given.
fn either<T: Send + 'static>(value: T) -> [impl FnOnce() -> T + Send + 'static; 2] {
    let shared = Arc::new(Mutex::new(Some(value)));
    let take = move || shared.lock().unwrap_or_else(PoisonError::into_inner).take().expect("only one answer is given");
    [take.clone(), take]
}
