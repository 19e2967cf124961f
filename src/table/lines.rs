//! A table's text as lines of cells: finding the separator, the header, and what is only a note.

use super::SAMPLE_ROWS;
use super::numbers::is_number;
use csv::StringRecord;

/// Stands for any run of spaces and tabs.
const BLANKS: u8 = b' ';

#[derive(Debug)]
pub struct Line {
    pub number: usize,
    pub cells: StringRecord,
}

impl Line {
    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// A comment, a remark in a single cell, or a spreadsheet's row of totals.
    pub fn is_note(&self) -> bool {
        let first = &self.cells[0];
        let is_comment = first == "#" || first.starts_with("# ") || first.starts_with("//");
        let is_total =
            ["total", "totals", "grand total", "sum", "average"].iter().any(|word| first.eq_ignore_ascii_case(word));
        is_comment || is_total || ((first.starts_with('#') || self.filled() == 1) && self.numbers() == 0)
    }

    fn is_units(&self) -> bool {
        let units = ["", "m", "cm", "mm", "km", "ft", "px", "s", "ms", "sec", "deg", "units"];
        self.cells.iter().all(|cell| units.contains(&plain(cell).as_str()))
    }
}

/// Up to the last cell that holds something.
pub fn width(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// The lines that hold something.
pub fn split(text: &str, separator: u8) -> impl Iterator<Item = Line> {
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

pub fn separator_of(text: &str) -> Option<u8> {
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
pub fn find_header(lines: &[Line]) -> (Option<StringRecord>, usize) {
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
pub fn plain(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
