//! A copy of unsaved work, kept apart from the user's file, for after a crash.
//!
//! Each running editor holds a lock on a note that names its map. A copy whose note can be locked has lost its editor.

use crate::edit::Document;
use crate::files;
use crate::map::{GroundPicture, Id, Map};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

/// The rest between two writes.
const PAUSE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub name: String,
    /// Where the user's own file is.
    pub path: Option<PathBuf>,
}

/// One editor's copy and its locked note.
pub struct Slot {
    copy: PathBuf,
    lock: File,
}

impl Slot {
    fn new(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        Self::claim(folder.join(format!("{}.fogmap", String::from(Id::random()))))
    }

    fn claim(copy: PathBuf) -> Result<Self> {
        let lock =
            File::options().read(true).write(true).create(true).truncate(false).open(copy.with_extension("note"))?;
        lock.try_lock()?;
        Ok(Self { copy, lock })
    }

    fn write(&mut self, map: &Map, note: &Note) -> Result<()> {
        self.lock.rewind()?;
        self.lock.set_len(0)?;
        self.lock.write_all(&serde_json::to_vec(note).unwrap_or_default())?;
        map.save(&self.copy)
    }

    fn remove(self) {
        _ = std::fs::remove_file(&self.copy);
        drop(self.lock);
        _ = std::fs::remove_file(self.copy.with_extension("note"));
        // Copies share their ground pictures, which go with the last of them.
        let entries = std::fs::read_dir(files::folder_of(&self.copy)).into_iter().flatten().flatten();
        let left: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        if left.iter().all(|path| files::ending_of(path) != "note") {
            let pictures = left.iter().filter(|path| files::title_of(path).contains(GroundPicture::MARK));
            pictures.for_each(|picture| _ = std::fs::remove_file(picture));
        }
    }
}

/// A copy that an editor left behind. While this exists, no other editor offers it.
pub struct Orphan {
    slot: Slot,
    pub note: Note,
    pub written: SystemTime,
}

impl Orphan {
    /// Newest first.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let orphan = |copy: PathBuf| {
            let (mut slot, mut text) = (Slot::claim(copy).ok()?, String::new());
            _ = slot.lock.read_to_string(&mut text);
            let note = serde_json::from_str(&text).unwrap_or(Note { name: "Untitled".to_owned(), path: None });
            Some(Self { written: slot.copy.metadata().ok()?.modified().ok()?, slot, note })
        };
        let mut orphans: Vec<Self> =
            paths.filter(|path| files::ending_of(path) == "fogmap").filter_map(orphan).collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
        orphans
    }

    /// As a modified document. Saving it replaces the user's own file, if it had one.
    pub fn open(&self) -> Result<Document> {
        let copy = &self.slot.copy;
        let map = files::read_text(copy).and_then(|text| Map::from_json(&text, &files::folder_of(copy)));
        let map = map.with_context(|| format!("cannot open {}", copy.display()))?;
        let mut document = Document::new(map, self.note.path.clone(), &self.note.name);
        document.set_saved(None);
        Ok(document)
    }

    pub fn discard(self) {
        self.slot.remove();
    }
}

enum Message {
    /// `None` once nothing is unsaved.
    Keep(Option<Box<(Map, Note)>>),
    TakeOver(Slot),
}

/// Writes on a thread of its own, so that it goes on while the window is minimised. Dropping it writes what is left.
pub struct Recovery {
    kept: Option<(Map, Note)>,
    messages: Option<Sender<Message>>,
    failures: Receiver<anyhow::Error>,
    writer: Option<JoinHandle<()>>,
}

impl Recovery {
    pub fn new(folder: PathBuf) -> Self {
        let ((messages, inbox), (report, failures)) = (channel(), channel());
        let writer = std::thread::spawn(move || write_copies(&folder, &inbox, &report));
        Self { kept: None, messages: Some(messages), failures, writer: Some(writer) }
    }

    /// Cheap when nothing changed.
    pub fn follow(&mut self, document: &Document) {
        self.keep(
            document
                .is_modified()
                .then(|| (document.map().clone(), Note { name: document.name(), path: document.path.clone() })),
        );
    }

    /// The user has saved the work or given it up.
    pub fn discard(&mut self) {
        self.keep(None);
    }

    /// Goes on in a recovered copy's place, so that there is no moment without a copy.
    pub fn take_over(&mut self, orphan: Orphan, document: &Document) {
        self.kept = None;
        self.send(Message::TakeOver(orphan.slot));
        self.follow(document);
    }

    /// Why a copy could not be written, once for each run of failures.
    pub fn failure(&self) -> Option<anyhow::Error> {
        self.failures.try_recv().ok()
    }

    fn keep(&mut self, unsaved: Option<(Map, Note)>) {
        if self.kept != unsaved {
            self.send(Message::Keep(unsaved.clone().map(Box::new)));
            self.kept = unsaved;
        }
    }

    fn send(&self, message: Message) {
        self.messages.iter().zip([message]).for_each(|(messages, message)| _ = messages.send(message));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.messages = None;
        _ = self.writer.take().map(JoinHandle::join);
    }
}

fn write_copies(folder: &Path, inbox: &Receiver<Message>, report: &Sender<anyhow::Error>) {
    let (mut slot, mut is_failing, mut next_write) = (None::<Slot>, false, Instant::now());
    while let Ok(first) = inbox.recv() {
        let mut latest = None;
        // Only the last of what comes in during the pause is written, but a discarded copy goes at once.
        let rest = std::iter::from_fn(|| inbox.recv_timeout(next_write.saturating_duration_since(Instant::now())).ok());
        for message in std::iter::once(first).chain(rest) {
            match message {
                Message::Keep(Some(unsaved)) => latest = Some(unsaved),
                Message::Keep(None) => latest = slot.take().map(Slot::remove).and(None),
                Message::TakeOver(taken) => latest = slot.replace(taken).map(Slot::remove).and(None),
            }
        }
        let Some((map, note)) = latest.as_deref() else { continue };
        let written =
            slot.take().map_or_else(|| Slot::new(folder), Ok).and_then(|own| slot.insert(own).write(map, note));
        let was_failing = std::mem::replace(&mut is_failing, written.is_err());
        if let (Err(cause), false) =
            (written.with_context(|| format!("cannot keep a recovery copy in {}", folder.display())), was_failing)
        {
            _ = report.send(cause);
        }
        next_write = Instant::now() + PAUSE;
    }
}
