//! A map with its undo history. One gesture is one step: it opens with its first edit, and is committed or cancelled.

use crate::map::{Map, Object, TILE_CELLS};
use anyhow::Result;
use std::collections::VecDeque;
use std::path::PathBuf;

/// Past this, the oldest steps are forgotten.
pub const MOST_UNDO_BYTES: usize = 512 << 20;

pub struct Document {
    map: Map,
    /// The step being made, with the map as it was before.
    open: Option<Step>,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// What closing without saving would leave; `None` if that would be nothing.
    saved: Option<Map>,
    pub path: Option<PathBuf>,
    /// What to call it while it has no file.
    pub title: String,
}

/// Undoing and redoing swap the document's map with this one.
struct Step {
    name: String,
    map: Map,
    bytes: usize,
}

impl Document {
    /// Not modified, since it can be had again from where it came.
    pub fn new(map: Map, path: Option<PathBuf>, title: &str) -> Self {
        Self {
            saved: Some(map.clone()),
            map,
            open: None,
            undo: VecDeque::new(),
            redo: Vec::new(),
            path,
            title: title.to_owned(),
        }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The map as it was before the open step.
    pub fn base(&self) -> &Map {
        self.open.as_ref().map_or(&self.map, |step| &step.map)
    }

    pub fn name(&self) -> String {
        self.path.as_deref().map_or_else(|| self.title.clone(), crate::files::title_of)
    }

    pub fn is_modified(&self) -> bool {
        self.saved.as_ref() != Some(&self.map)
    }

    /// What the file holds, as far as is known.
    pub fn saved(&self) -> Option<&Map> {
        self.saved.as_ref()
    }

    pub fn set_saved(&mut self, saved: Option<Map>) {
        self.saved = saved;
    }

    /// Adds to the open step if it has this name, and otherwise starts one. An edit that fails, or that would make
    /// the map invalid, changes nothing.
    pub fn edit(&mut self, name: &str, change: impl FnOnce(&mut Map) -> Result<()>) -> Result<()> {
        let mut map = self.map.clone();
        change(&mut map)?;
        map.validate_changes(&self.map)?;
        if self.open.as_ref().is_none_or(|step| step.name != name) {
            self.commit();
            self.open = Some(Step { name: name.to_owned(), map: self.map.clone(), bytes: 0 });
        }
        self.map = map;
        Ok(())
    }

    /// [`Document::edit`] for a change that cannot itself fail.
    pub fn apply(&mut self, name: &str, change: impl FnOnce(&mut Map)) -> Result<()> {
        self.edit(name, |map| {
            change(map);
            Ok(())
        })
    }

    /// A step that changed nothing leaves no trace.
    pub fn commit(&mut self) {
        let Some(step) = self.open.take().filter(|step| step.map != self.map) else { return };
        self.redo.clear();
        self.undo.push_back(Step { bytes: bytes_apart(&step.map, &self.map), ..step });
        let mut bytes = self.undo_bytes();
        while bytes > MOST_UNDO_BYTES && self.undo.len() > 1 {
            bytes -= self.undo.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    pub fn cancel(&mut self) {
        if let Some(step) = self.open.take() {
            self.map = step.map;
        }
    }

    pub fn undo(&mut self) -> bool {
        self.commit();
        let Some(mut step) = self.undo.pop_back() else { return false };
        std::mem::swap(&mut self.map, &mut step.map);
        self.redo.push(step);
        true
    }

    pub fn redo(&mut self) -> bool {
        self.commit();
        let Some(mut step) = self.redo.pop() else { return false };
        std::mem::swap(&mut self.map, &mut step.map);
        self.undo.push_back(step);
        true
    }

    /// Oldest first.
    pub fn done(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.undo.iter().map(|step| step.name.as_str())
    }

    /// The next to be redone first.
    pub fn undone(&self) -> impl ExactSizeIterator<Item = &str> {
        self.redo.iter().rev().map(|step| step.name.as_str())
    }

    /// An estimate of the memory that the undo steps hold.
    pub fn undo_bytes(&self) -> usize {
        self.undo.iter().map(|step| step.bytes).sum()
    }
}

/// What `old` holds and does not share with `new`.
fn bytes_apart(old: &Map, new: &Map) -> usize {
    const TREE_AND_CATALOG_BYTES: usize = 4096;
    let (ground, obstacles) =
        (new.ground.changes_since(&old.ground).count(), new.obstacles.changes_since(&old.obstacles).count());
    (2 * ground + obstacles) * TILE_CELLS
        + new.changed_objects(old).count() * 2 * size_of::<Object>()
        + TREE_AND_CATALOG_BYTES
}
