//! Names that tell things apart: "Guard", "Guard 2", "Guard 3".

use super::Map;
use std::collections::HashMap;

/// For each name without its number, the highest number that is taken.
pub struct Names(HashMap<String, u64>);

/// A name without a number counts as the first.
fn split(name: &str) -> (&str, u64) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?.into())));
    numbered.unwrap_or((name, 1))
}

impl Names {
    pub fn new<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        let mut highest = HashMap::<&str, u64>::new();
        for (stem, number) in taken.map(split) {
            let known = highest.entry(stem).or_default();
            *known = number.max(*known);
        }
        Self(highest.into_iter().map(|(stem, number)| (stem.to_owned(), number)).collect())
    }

    pub fn of_objects(map: &Map) -> Self {
        Self::new(map.objects.values().map(|object| object.name.as_str()))
    }

    /// `wanted` if its number is past those that are taken, and otherwise the next. No name stays no name.
    pub fn take(&mut self, wanted: &str) -> String {
        let (stem, number) = split(wanted);
        let highest = self.0.entry(stem.to_owned()).or_default();
        let is_free = number > *highest;
        *highest = number.max(*highest + 1);
        if is_free || wanted.is_empty() { wanted.to_owned() } else { format!("{stem} {highest}") }
    }
}

/// `wanted`, with a number after it if a name in `taken` is the same.
pub fn unique_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let (stem, _) = split(wanted);
    let alike: Vec<&str> = taken.filter(|name| name.starts_with(stem)).collect();
    match wanted {
        _ if !alike.contains(&wanted) => wanted.to_owned(),
        "" => unique_name("Unnamed", alike.into_iter()),
        _ => Names::new(alike.into_iter()).take(wanted),
    }
}
