//! Numbers as people write them: with either decimal mark, and with thousands set apart.

/// The decimal mark of a number that can be read in one way only, which `1,234` and `1.234` cannot.
pub fn evident_mark(number: &str) -> Option<char> {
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

pub fn is_number(cell: &str) -> bool {
    parse_number(cell, evident_mark(cell).unwrap_or('.')).is_some()
}

pub fn parse_number(text: &str, decimal_mark: char) -> Option<f64> {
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
