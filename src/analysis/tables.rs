//! The figures that go with each answer, as text.

use super::fairness::Standing;
use super::field::{Field, Legend, percent};
use super::over_time::{self, Stretch};
use super::spots::{COVERED, MISSED, Spot};
use crate::map::Map;
use crate::map::checks::Place;
use crate::words::counted;

/// Rows of a label and one or more values.
pub type Table = Vec<Vec<String>>;

fn row(label: &str, value: impl Into<String>) -> Vec<String> {
    vec![label.to_owned(), value.into()]
}

fn cells_of(field: &Field, test: impl Fn(u32) -> bool) -> String {
    counted(field.count(test), "cell")
}

fn share_of(field: &Field, test: impl Fn(u32) -> bool) -> String {
    format!("{:.1}%", percent(field.count(test), field.count(|_| true)))
}

pub fn spread(field: &Field) -> Table {
    let cells = |value: Option<u32>| counted(value.unwrap_or(0), "cell");
    vec![
        row("Lowest", cells(field.known().min())),
        row("Average", format!("{:.1} cells", field.mean())),
        row("Highest", cells(field.known().max())),
    ]
}

pub fn classes(field: &Field) -> Table {
    let named = (1..).map_while(|class| Some((class, field.legend.describe(class)?)));
    named.map(|(class, name)| row(&name, cells_of(field, |value| value == class))).collect()
}

pub fn seen_from(field: &Field) -> Table {
    let Legend::Ramp { top, whole, .. } = field.legend else { return classes(field) };
    let best = field.legend.describe(top).unwrap_or_default();
    vec![
        row("Some is seen from", cells_of(field, |cells| cells > 0)),
        row("All is seen from", cells_of(field, |cells| Some(cells) == whole)),
        row("Best view", best),
    ]
}

pub fn route(map: &Map, route: &[Stretch]) -> Table {
    let spells = || route.chunk_by(|one, next| one.watchers.is_empty() == next.watchers.is_empty());
    let lengths = |is_seen: bool| {
        let alike = spells().filter(move |spell| spell[0].watchers.is_empty() != is_seen);
        alike.map(|spell| spell.iter().map(Stretch::duration).sum::<f64>())
    };
    let (seen, all) =
        (lengths(true).fold(0.0, |sum, length| sum + length), route.iter().map(Stretch::duration).sum::<f64>());
    let mut table = vec![
        row("Seen for", format!("{seen:.1} s of {all:.1} s")),
        row("Longest in sight", format!("{:.1} s", lengths(true).fold(0.0, f64::max))),
        row("Longest unseen", format!("{:.1} s", lengths(false).fold(0.0, f64::max))),
    ];
    let watchers = over_time::seconds_by_watcher(route).into_iter().take(12);
    table.extend(
        watchers
            .map(|(id, seconds)| row(&format!("By {}", Place::Object(id).describe(map)), format!("{seconds:.1} s"))),
    );
    table
}

pub fn fairness(map: &Map, standings: &[Standing], open_cells: u64, uneven: &Field) -> Table {
    let share = |cells: u64| format!("{:.1}%", percent(cells, open_cells));
    let across = |label: &str, value: &dyn Fn(&Standing) -> String| {
        [label.to_owned()].into_iter().chain(standings.iter().map(value)).collect()
    };
    vec![
        across("", &|standing| map.catalog.team(standing.team).name.clone()),
        across("Revealers", &|standing| standing.revealers.to_string()),
        across("Sees at the start", &|standing| share(standing.sees.count())),
        across("Sees alone", &|standing| share(standing.sees_alone)),
        across("Sees over a cycle", &|standing| format!("{:.1}%", standing.percent_in_a_cycle)),
        across("Units seen", &|standing| format!("{} of {}", standing.units_seen_by_enemies, standing.units)),
        across("Units' exposure", &|standing| format!("{:.0}", standing.unit_exposure)),
        row("Uneven cells", uneven.count(|value| value > 0).to_string()),
    ]
}

pub fn spots(spots: &[Spot], field: &Field) -> Table {
    vec![
        row("Spots", spots.len().to_string()),
        row("They add", share_of(field, |class| class == COVERED)),
        row("Covered in all", share_of(field, |class| class != MISSED)),
    ]
}

pub fn watched(field: &Field, ticks: u32) -> Table {
    vec![
        row("Never watched", share_of(field, |watched| watched == 0)),
        row("Watched at times", share_of(field, |watched| (1..ticks).contains(&watched))),
        row("Always watched", share_of(field, |watched| watched == ticks)),
    ]
}

pub fn differing_rules(field: &Field) -> Table {
    let share = row("They differ from", format!("{} of the map", share_of(field, |cells| cells > 0)));
    [vec![share], spread(field)].concat()
}
