//! Tables of numbers as people save them: with any usual separator, decimal commas, titles, notes and empty rows.

use crate::files;
use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use std::path::Path;

/// The rows that are looked at to find the separator and the header.
const SAMPLE_ROWS: usize = 200;
/// Stands for any run of spaces and tabs.
const BLANKS: u8 = b' ';

/// A table whose rows hold two numbers or more.
#[derive(Debug)]
pub struct Table {
    header: Option<StringRecord>,
    lines: Vec<Line>,
    /// `None` if the table leaves it open whether `1,234` is above a thousand.
    decimal_mark: Option<char>,
}

#[derive(Debug)]
struct Line {
    number: usize,
    cells: StringRecord,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    line: &'a Line,
}

impl Table {
    /// Its errors leave it to the caller to name the file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let separator =
            separator_of(text).context("it has no row with two numbers, so it is not a table of positions")?;
        let mut lines: Vec<Line> = split(text, separator).collect();
        let (header, first_row) = find_header(&lines[..lines.len().min(SAMPLE_ROWS)]);
        lines.drain(..first_row);
        lines.retain(|line| !line.is_note() && Some(&line.cells) != header.as_ref());
        Ok(Self { decimal_mark: decimal_mark_of(&lines, separator), header, lines })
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
            match (found.next(), found.next()) {
                (Some(first), Some(second)) => {
                    bail!("columns {} and {} are both headed {heading:?}", first + 1, second + 1)
                }
                (first, _) => Ok(first),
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

impl Line {
    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// A comment, a remark in a single cell, or a spreadsheet's row of totals.
    fn is_note(&self) -> bool {
        let first = &self.cells[0];
        let is_comment = first == "#" || first.starts_with("# ") || first.starts_with("//");
        let is_total =
            ["total", "totals", "grand total", "sum", "average"].iter().any(|word| first.eq_ignore_ascii_case(word));
        is_comment
            || (is_total && self.numbers() > 0)
            || ((first.starts_with('#') || self.filled() == 1) && self.numbers() == 0)
    }

    fn is_units(&self) -> bool {
        let units = ["", "m", "cm", "mm", "km", "ft", "px", "s", "ms", "sec", "deg", "units"];
        self.cells.iter().all(|cell| units.contains(&plain(cell).as_str()))
    }
}

/// Up to the last cell that holds something.
fn width(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// The lines that hold something.
fn split(text: &str, separator: u8) -> impl Iterator<Item = Line> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (bytes, mut counted, mut number) = (text.as_bytes(), 0, 1);
    // Text in memory, with rows of any length, gives the reader no cause to fail.
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        // The reader's own count is of the place before any empty lines.
        let start = record.position()?.byte() as usize;
        let start = start + bytes[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        number += (std::mem::replace(&mut counted, start)..start).filter(ends_line).count();
        let cells = match separator {
            BLANKS => record.iter().flat_map(|cell| cell.split('\t')).filter(|cell| !cell.is_empty()).collect(),
            _ => record.iter().map(|cell| unquoted(cell.trim())).collect(),
        };
        Some(Line { number, cells }).filter(|line| line.filled() > 0)
    })
}

/// The reader takes quotes only straight after a separator, not after `, `.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

fn separator_of(text: &str) -> Option<u8> {
    let tallies = [b'\t', b';', b'|', b',', BLANKS].map(|separator| {
        let sample: Vec<Line> = split(text, separator).take(SAMPLE_ROWS).filter(|line| line.numbers() >= 2).collect();
        let numbers: usize = sample.iter().map(Line::numbers).sum();
        let words = sample.iter().map(Line::filled).sum::<usize>() - numbers;
        (separator, sample.len(), numbers, words)
    });
    let most_rows = tallies.iter().map(|tally| tally.1).max().filter(|&rows| rows > 0)?;
    // Commas and spaces also stand within cells, so they separate only where nothing else does.
    let (clear, doubtful) = tallies.split_at(3);
    let best = clear.iter().find(|tally| 2 * tally.1 > most_rows);
    best.or(doubtful.iter().min_by_key(|&&(_, _, numbers, words)| (std::cmp::Reverse(numbers), words)))
        .map(|tally| tally.0)
}

/// The header, if there is one, and the index of the first row below it and the titles.
fn find_header(lines: &[Line]) -> (Option<StringRecord>, usize) {
    let most_numbers = lines.iter().map(Line::numbers).max().unwrap_or(0);
    let is_row = |line: &Line| !line.is_note() && line.numbers() >= 2 && 2 * line.numbers() >= most_numbers;
    let Some(first_row) = lines.iter().position(is_row) else { return (None, 0) };
    let columns = width(&lines[first_row].cells);
    let header = lines[..first_row].iter().enumerate().rev().find_map(|(index, line)| {
        let mut cells: Vec<&str> = line.cells.iter().collect();
        if line.is_note() {
            // A comment is the header if it has a word for each column.
            cells[0] = cells[0].trim_start_matches(['#', '/', ' ']);
            if cells[0].is_empty() && cells.len() > columns {
                cells.remove(0);
            }
        }
        let is_wide = if line.is_note() { cells.len() == columns } else { 2 * line.filled() > columns };
        (is_wide && line.filled() >= 2 && line.numbers() == 0 && !line.is_units()).then(|| (index, cells.into()))
    });
    match header {
        Some((index, cells)) => (Some(cells), index + 1 + usize::from(lines[index + 1].is_units())),
        None => (None, first_row),
    }
}

/// A heading in lower case, without punctuation or a unit in brackets.
fn plain(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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

/// The decimal mark of a number that can be read in one way only, which `1,234` and `1.234` cannot.
fn evident_mark(number: &str) -> Option<char> {
    let at = number.rfind(['.', ','])?;
    let (whole, mark, rest) = (&number[..at], char::from(number.as_bytes()[at]), &number[at + 1..]);
    if whole.contains(mark) {
        return Some(if mark == '.' { ',' } else { '.' });
    }
    let whole = whole.trim_start_matches(['-', '+', '\u{2212}']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let may_be_grouped = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3;
    (!(may_be_grouped && is_digits(whole) && is_digits(rest))).then_some(mark)
}

fn is_number(cell: &str) -> bool {
    parse_number(cell, evident_mark(cell).unwrap_or('.')).is_some()
}

fn parse_number(text: &str, decimal_mark: char) -> Option<f64> {
    if !text.ends_with(|last: char| last.is_ascii_digit() || last == '.') {
        return None;
    }
    if let (Ok(value), '.') = (text.parse::<f64>(), decimal_mark) {
        return value.is_finite().then_some(value);
    }
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}']).collect();
    let is_grouped_well = groups[1..].iter().all(|group| group.len() == 3);
    let plain = groups.concat() + if fraction.is_empty() { "" } else { "." } + fraction;
    plain.replace('\u{2212}', "-").parse().ok().filter(|value: &f64| is_grouped_well && value.is_finite())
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
