//! Tables of numbers as people save them: with any usual separator, decimal commas, titles, notes and empty rows.

mod lines;
mod numbers;

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use fogwright_runtime::limits::check_count;
use lines::{Line, find_header, plain, separator_of, split, width};
use numbers::{evident_mark, is_number, parse_number};
use std::path::Path;

/// The rows that are looked at to find the separator and the header.
const SAMPLE_ROWS: usize = 200;
const MOST_BYTES: u64 = 512 << 20;

/// A table whose rows hold two numbers or more.
#[derive(Debug)]
pub struct Table {
    header: Option<StringRecord>,
    lines: Vec<Line>,
    /// `None` if the table leaves it open whether `1,234` is above a thousand.
    decimal_mark: Option<char>,
    /// The first line with a number past the header's end. Its cells may not lie under their headings.
    shifted_line: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    line: &'a Line,
}

impl Table {
    /// It may have `limit` rows, which are `what`. Its errors leave it to the caller to name the file.
    pub fn read(path: &Path, what: &str, limit: usize) -> Result<Self> {
        ensure!(path.metadata()?.len() <= MOST_BYTES, "it is past the limit of {} MB", MOST_BYTES >> 20);
        let text = files::read_text(path)?;
        // A rough count comes before the rows take memory. The margin is for titles and totals.
        let may_be_row = |line: &&str| line.bytes().any(|byte| byte.is_ascii_digit()) && !line.starts_with(['#', '/']);
        let rows = text.split(['\n', '\r']).filter(may_be_row).count();
        ensure!(rows <= limit + SAMPLE_ROWS, "about {rows} {what} is past the limit of {limit}");
        let table = Self::parse(&text)?;
        check_count(what, table.lines.len(), limit)?;
        Ok(table)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let separator =
            separator_of(text).context("it has no row with two numbers, so it is not a table of positions")?;
        let mut lines: Vec<Line> = split(text, separator).collect();
        let (header, first_row) = find_header(&lines[..lines.len().min(SAMPLE_ROWS)]);
        lines.drain(..first_row);
        lines.retain(|line| !line.is_note() && Some(&line.cells) != header.as_ref());
        ensure!(!lines.is_empty(), "it has only notes and totals");
        let headings = header.as_ref().map_or(usize::MAX, StringRecord::len);
        let shifted_line =
            lines.iter().find(|line| line.cells.iter().skip(headings).any(is_number)).map(|line| line.number);
        Ok(Self { decimal_mark: decimal_mark_of(&lines, separator), shifted_line, header, lines })
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.lines.iter().map(|line| Row { table: self, line })
    }

    /// For each column its heading, or else its number from 1. [`Table::column`] takes either as the user's choice.
    pub fn column_names(&self) -> Vec<String> {
        let sample = self.lines.iter().take(SAMPLE_ROWS).map(|line| &line.cells);
        (0..sample.chain(&self.header).map(width).max().unwrap_or(0)).map(|column| self.name_of(column)).collect()
    }

    /// The columns that start with numbers, for telling apart those of a table without a header.
    pub fn number_columns(&self) -> Vec<usize> {
        let holds_numbers = |&column: &usize| {
            let cells = self.rows().take(SAMPLE_ROWS).map(|row| row.text(column)).filter(|cell| !cell.is_empty());
            cells.map(|cell| if is_number(cell) { 1 } else { -1 }).sum::<i32>() > 0
        };
        (0..self.column_names().len()).filter(holds_numbers).collect()
    }

    /// The column that the user has `chosen`, by heading or number. Without a choice it is the one headed by the first
    /// of `headings` that the table has. Letter case, punctuation and a unit in brackets do not count.
    pub fn column(&self, headings: &[&str], chosen: Option<&str>) -> Result<Option<usize>> {
        let names = self.column_names();
        let headed = |heading: &str| {
            let mut found = (0..names.len()).filter(|&column| plain(&names[column]) == plain(heading));
            match (found.next(), found.next(), self.shifted_line) {
                (Some(first), Some(second), _) => {
                    bail!("columns {} and {} are both headed {heading:?}", first + 1, second + 1)
                }
                (Some(_), _, Some(line)) => bail!(
                    "line {line} has more cells than the header; head each column, and quote any cell that holds the separator"
                ),
                (first, ..) => Ok(first),
            }
        };
        let Some(chosen) = chosen else {
            return headings.iter().find_map(|heading| headed(heading).transpose()).transpose();
        };
        let numbered = chosen.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number));
        let found = match numbered.map(|number| number - 1).or_else(|| names.iter().position(|name| name == chosen)) {
            None => headed(chosen)?,
            exact => exact,
        };
        found.map(Some).with_context(|| format!("there is no column {chosen:?}; there are {names:?}"))
    }

    fn name_of(&self, column: usize) -> String {
        let heading = self.header.as_ref().and_then(|header| header.get(column)).filter(|heading| !heading.is_empty());
        heading.map_or_else(|| (column + 1).to_string(), str::to_owned)
    }
}

impl<'a> Row<'a> {
    /// In the file, from 1.
    pub fn line(self) -> usize {
        self.line.number
    }

    /// Trimmed, and empty past the row's end.
    pub fn text(self, column: usize) -> &'a str {
        self.line.cells.get(column).unwrap_or("")
    }

    /// `None` for a cell that is empty or says that it has no value.
    pub fn optional_number(self, column: usize) -> Result<Option<f64>> {
        let text = self.text(column);
        if ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let read = || {
            let mark = evident_mark(text).or(self.table.decimal_mark);
            ensure!(
                mark.is_some() || !text.contains(',') || !is_number(text),
                "{text:?} may have a decimal comma or a thousands separator; write it with a point, or with neither"
            );
            parse_number(text, mark.unwrap_or('.')).with_context(|| format!("{text:?} is not a number"))
        };
        read().map(Some).with_context(|| self.place(column))
    }

    pub fn number(self, column: usize) -> Result<f64> {
        self.optional_number(column)?.with_context(|| format!("{}: it has no value", self.place(column)))
    }

    fn place(self, column: usize) -> String {
        format!("line {}, column {}", self.line(), self.table.name_of(column))
    }
}

fn decimal_mark_of(lines: &[Line], separator: u8) -> Option<char> {
    let cells = || lines.iter().flat_map(|line| &line.cells);
    let is_used = |mark| cells().any(|cell| evident_mark(cell) == Some(mark) && is_number(cell));
    let has_point = || cells().any(|cell| cell.contains('.') && is_number(cell));
    match (is_used('.'), is_used(',')) {
        (true, false) => Some('.'),
        (false, true) => Some(','),
        // Spreadsheets write semicolons where the comma is taken.
        (false, false) if separator == b';' && !has_point() => Some(','),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(text: &str) -> Result<Vec<[f64; 2]>> {
        let table = Table::parse(text)?;
        let numbers = table.number_columns();
        let x = table.column(&["x", "pos x"], None)?.unwrap_or(numbers[0]);
        let y = table.column(&["y", "pos y"], None)?.unwrap_or(numbers[numbers.len() - 1]);
        table.rows().map(|row| Ok([row.number(x)?, row.number(y)?])).collect()
    }

    #[test]
    fn every_spelling_gives_the_same_numbers() {
        for text in [
            "x,y\n1.5,-2\n1200.25,4\n",
            "\u{feff}Y;X\r\n-2;1,5\r\n4;1.200,25\r\n",
            "sep=;\nPlaytest 3;;\n;;\nName;Pos_X (m);POS Y [m]\nTower 1;1,5;\u{2212}2\n;;\nTower 2;1 200,25;4\nTotal;9;2\nEnd;;\n",
            "name\tx\ty\rTower 1\t1.5\t-2\rTower 2\t1200.25\t4",
            "# made today\n# x y\n  1.5   -2\n\n# 7 7\n 1.20025e3 \t 4.\n",
            "1,5 -2\n1200,25 4,0\n",
            "1.5, -2\n1200.25, 4\n",
            "x,y\nm,m\n\"1,5\",-2\nx,y\n\"1200,25\",4\n",
            "x|y\n+1.5|-2\n1,200.25|4\n",
        ] {
            assert_eq!(points(text).unwrap(), [[1.5, -2.0], [1200.25, 4.0]], "{text:?}");
        }
    }

    #[test]
    fn other_cells_settle_what_a_mark_before_three_digits_is() {
        assert_eq!(points("x;y\n1,234;2\n").unwrap(), [[1.234, 2.0]]);
        assert_eq!(points("x;y\n1.234;2,5\n").unwrap(), [[1234.0, 2.5]]);
        assert_eq!(points("x\ty\n1,234\t2.5\n").unwrap(), [[1234.0, 2.5]]);
        assert_eq!(points("x,y\n1.234,2\n").unwrap(), [[1.234, 2.0]]);
    }

    #[test]
    fn errors_name_the_line_the_column_and_the_value() {
        for (text, message) in [
            ("x,y\r\n\r\n1,2\r\n\r\n3,four\r\n", "line 5, column y: \"four\" is not a number"),
            ("x,y\n1,\n3,4\n", "line 2, column y: it has no value"),
            ("x,y\n1,2\n3,inf\n", "\"inf\" is not a number"),
            ("x\ty\n1,234\t2\n", "line 2, column x: \"1,234\" may have a decimal comma"),
            ("x,X,y\n1,2,3\n", "columns 1 and 2 are both headed \"x\""),
            ("just words\n", "no row with two numbers"),
            ("x,y\n3,4\n1,5,2\n", "line 3 has more cells than the header"),
            ("name x y\nTower 1 5 2\n", "line 2 has more cells than the header"),
            ("Total,1,2\n", "only notes and totals"),
        ] {
            let error = format!("{:#}", points(text).unwrap_err());
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn a_column_is_chosen_by_heading_or_number() {
        let table = Table::parse("East,,North\n1,2,3\n").unwrap();
        assert_eq!(table.column_names(), ["East", "2", "North"]);
        assert_eq!(table.column(&["x"], None).unwrap(), None);
        assert_eq!(table.column(&["east"], Some("north")).unwrap(), Some(2));
        assert_eq!(table.column(&[], Some("2")).unwrap(), Some(1));
        assert!(table.column(&[], Some("4")).unwrap_err().to_string().contains("\"North\""));
    }
}
