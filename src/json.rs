//! JSON laid out for people and for git: a line for each key, and short lists of numbers kept on it.

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::Formatter;
use std::io::{self, Write};

pub fn write(writer: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *writer, Layout::default()))?;
    Ok(writer.write_all(b"\n")?)
}

/// Lists stay on their key's line unless they hold objects or raw lines.
#[derive(Default)]
struct Layout {
    depth: usize,
    /// For each open list, whether it has broken into lines.
    lists: Vec<bool>,
    /// Set between the start of a list's item and its first byte: whether it is the first item.
    item_starts: Option<bool>,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, writer: &mut W) -> io::Result<()> {
        write!(writer, "\n{:1$}", "", 2 * self.depth)
    }

    /// Puts the list item that is about to start on a line of its own.
    fn break_list<W: ?Sized + Write>(&mut self, writer: &mut W, comma_alone: bool) -> io::Result<()> {
        let (Some(first), Some(broken)) = (self.item_starts.take(), self.lists.last_mut()) else { return Ok(()) };
        if !std::mem::replace(broken, true) {
            self.depth += 1;
        }
        if !first {
            if comma_alone {
                self.new_line(writer)?;
            }
            writer.write_all(b",")?;
        }
        self.new_line(writer)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.lists.push(false);
        writer.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        if first || self.lists.last() == Some(&true) {
            self.item_starts = Some(first);
            return Ok(());
        }
        writer.write_all(b", ")
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.item_starts = None;
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        if self.lists.pop() == Some(true) {
            self.depth -= 1;
            self.new_line(writer)?;
        }
        writer.write_all(b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.break_list(writer, false)?;
        self.depth += 1;
        writer.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        self.new_line(writer)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        self.new_line(writer)?;
        writer.write_all(b"}")
    }

    /// Git cannot merge changes to lines that touch, so a comma on a line of its own keeps these apart.
    fn write_raw_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        self.break_list(writer, true)?;
        writer.write_all(fragment.as_bytes())
    }
}
