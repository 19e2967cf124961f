//! JSON laid out for people and for git: a line for each key, and short lists of numbers kept on it.

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::Formatter;
use std::io::{self, Write};

pub fn write(writer: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *writer, Layout::default()))?;
    Ok(writer.write_all(b"\n")?)
}

/// A list's first item decides how it is laid out.
#[derive(Clone, Copy, PartialEq)]
enum List {
    OnOneLine,
    OfObjects,
    /// Git cannot merge changes to lines that touch, so a comma on a line of its own keeps these apart.
    OfRawLines,
}

#[derive(Default)]
struct Layout {
    depth: usize,
    /// Those that are open.
    lists: Vec<List>,
    /// Set between the start of a list and the first byte of its first item.
    is_undecided: bool,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, writer: &mut W) -> io::Result<()> {
        write!(writer, "\n{:1$}", "", 2 * self.depth)
    }

    /// Breaks a list into lines, if its first item is about to start.
    fn break_list<W: ?Sized + Write>(&mut self, writer: &mut W, kind: List) -> io::Result<()> {
        let (true, Some(list)) = (std::mem::take(&mut self.is_undecided), self.lists.last_mut()) else { return Ok(()) };
        (*list, self.depth) = (kind, self.depth + 1);
        self.new_line(writer)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.lists.push(List::OnOneLine);
        self.is_undecided = false;
        writer.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.is_undecided = first;
        match self.lists.last() {
            _ if first => return Ok(()),
            Some(List::OnOneLine) | None => return writer.write_all(b", "),
            Some(List::OfRawLines) => self.new_line(writer)?,
            Some(List::OfObjects) => {}
        }
        writer.write_all(b",")?;
        self.new_line(writer)
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_undecided = false;
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        if self.lists.pop() != Some(List::OnOneLine) {
            self.depth -= 1;
            self.new_line(writer)?;
        }
        writer.write_all(b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.break_list(writer, List::OfObjects)?;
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

    fn write_raw_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        self.break_list(writer, List::OfRawLines)?;
        writer.write_all(fragment.as_bytes())
    }
}

#[test]
fn a_list_of_mixed_items_is_still_json() {
    let (value, mut text) = (serde_json::json!([[{}, 1, [2], {}], [1, { "a": [[{}]] }], []]), Vec::new());
    write(&mut text, &value).unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&text).unwrap(), value);
}
