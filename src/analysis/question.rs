//! The questions that are answered with an overlay and a few figures.

use super::exposure::{Exposure, Measure};
use super::fairness::{self, Standing};
use super::field::{Field, Painting, counted, percent};
use super::lookout::{Meter, NewBackend, viewer_of};
use super::over_time::{self, Stretch};
use super::spots::{self, Spot, Wish};
use super::{rules, seen_from};
use crate::edit::Symmetry;
use crate::map::checks::Place;
use crate::map::{Id, Map, Senses};
use crate::play::Play;
use anyhow::Result;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A partial answer is shown this often, or less often where painting it takes long.
const SHOW_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Question {
    SeenFrom(Place, Senses),
    Exposure(Measure, Senses),
    BestSpots(Wish),
    Watched {
        team: Id,
        seconds: f64,
    },
    Route {
        unit: Id,
        seconds: f64,
    },
    /// Without a symmetry, the likeliest one is taken. The overlay compares the teams' sight, or else the ground.
    Fairness {
        senses: Senses,
        symmetry: Option<Symmetry>,
        of_teams: bool,
    },
    /// For a viewer in every cell, or else for the map's revealers.
    Rules(Option<Senses>),
}

#[derive(Default)]
pub struct Answer {
    pub overlay: Option<(Arc<Field>, Painting)>,
    /// Rows of a label and one or more values.
    pub table: Vec<Vec<String>>,
    pub spots: Vec<Spot>,
    pub route: Vec<Stretch>,
}

impl Answer {
    fn new(field: Field, table: Vec<Vec<String>>) -> Self {
        let painting = field.paint();
        Self { overlay: Some((Arc::new(field), painting)), table, ..Self::default() }
    }
}

/// What a question is answered with.
pub struct Means<'a> {
    pub new_backend: NewBackend<'a>,
    pub meter: Meter<'a>,
    /// The counts from an earlier answer, of which those that still hold are used again.
    pub exposure: &'a mut Option<Exposure>,
    pub show_partial: &'a dyn Fn(Answer),
}

fn row(label: &str, value: impl Into<String>) -> Vec<String> {
    vec![label.to_owned(), value.into()]
}

fn cells_of(field: &Field, test: impl Fn(u32) -> bool) -> String {
    counted(field.count(test), "cell")
}

fn share_of(field: &Field, test: impl Fn(u32) -> bool) -> String {
    format!("{:.1}%", percent(field.count(test), field.count(|_| true)))
}

fn spread_of(field: &Field) -> Vec<Vec<String>> {
    let cells = |value: Option<u32>| counted(value.unwrap_or(0).into(), "cell");
    vec![
        row("Lowest", cells(field.known().min())),
        row("Average", format!("{:.1} cells", field.mean())),
        row("Highest", cells(field.known().max())),
    ]
}

impl Question {
    pub fn answer(&self, map: &Map, mut means: Means) -> Result<Answer> {
        let Means { new_backend, meter, .. } = means;
        let with_table = |field: Field, table: &dyn Fn(&Field) -> Vec<Vec<String>>| {
            let table = table(&field);
            Answer::new(field, table)
        };
        Ok(match *self {
            Self::SeenFrom(place, senses) => {
                with_table(seen_from::seen_from(map, place, &senses, new_backend, meter)?, &seen_from_table)
            }
            Self::Exposure(measure, senses) => with_table(means.exposure(map, &senses, measure, true)?, &spread_of),
            Self::BestSpots(wish) => {
                let (spots, field) = spots::best_spots(map, &wish, new_backend, meter)?;
                let table = vec![
                    row("Spots", spots.len().to_string()),
                    row("They add", share_of(&field, |class| class == spots::COVERED)),
                    row("Covered in all", share_of(&field, |class| class != spots::MISSED)),
                ];
                Answer { spots, ..Answer::new(field, table) }
            }
            Self::Watched { team, seconds } => with_table(over_time::watched(map, team, seconds, meter)?, &|field| {
                let ticks = crate::play::tick_at(seconds).max(1) as u32;
                vec![
                    row("Never watched", share_of(field, |watched| watched == 0)),
                    row("Watched at times", share_of(field, |watched| (1..ticks).contains(&watched))),
                    row("Always watched", share_of(field, |watched| watched == ticks)),
                ]
            }),
            Self::Route { unit, seconds } => {
                let route = over_time::route(map, unit, seconds, meter)?;
                Answer { table: route_table(map, &route), route, ..Answer::default() }
            }
            Self::Fairness { senses, symmetry, of_teams } => {
                means.meter = meter.part(0, 2);
                let exposure = means.exposure(map, &senses, Measure::Seen, false)?;
                let standings = fairness::standings(map, &exposure, new_backend, meter.part(1, 2))?;
                let symmetry = symmetry.unwrap_or_else(|| fairness::likeliest_symmetry(&map.terrain()));
                let mut field = if of_teams {
                    fairness::uneven_teams(map, &standings, symmetry)
                } else {
                    fairness::uneven_ground(&exposure, symmetry)
                };
                field.title = format!("{} ({})", field.title, symmetry_name(symmetry));
                let mut table = fairness_table(map, &standings, exposure.count(|_| true));
                table.push(row("Uneven cells", field.count(|value| value > 0).to_string()));
                Answer::new(field, table)
            }
            Self::Rules(Some(senses)) => {
                with_table(rules::everywhere(map, viewer_of(map, &senses), new_backend, meter)?, &|field| {
                    [row("They differ from", format!("{} of the map", share_of(field, |cells| cells > 0)))]
                        .into_iter()
                        .chain(spread_of(field))
                        .collect()
                })
            }
            Self::Rules(None) => with_table(rules::for_revealers(map, new_backend, meter)?, &class_table),
        })
    }
}

impl Means<'_> {
    fn exposure(&mut self, map: &Map, senses: &Senses, measure: Measure, shows_partial: bool) -> Result<Field> {
        let (terrain, viewer) = (Play::starting_terrain(map)?, viewer_of(map, senses));
        let exposure = match self.exposure.take() {
            Some(known) => known.after(terrain, viewer, measure),
            None => Exposure::new(terrain, viewer, measure),
        };
        let (exposure, mut next_show) = (self.exposure.insert(exposure), Instant::now() + SHOW_INTERVAL);
        exposure.complete(self.new_backend, self.meter, &mut |so_far| {
            let now = Instant::now();
            if shows_partial && now >= next_show {
                (self.show_partial)(Answer::new(so_far(), Vec::new()));
                next_show = Instant::now() + SHOW_INTERVAL.max(10 * now.elapsed());
            }
        })?;
        Ok(exposure.field())
    }
}

pub fn symmetry_name(symmetry: Symmetry) -> &'static str {
    match symmetry {
        Symmetry::Off => "none",
        Symmetry::EastWest => "east-west",
        Symmetry::NorthSouth => "north-south",
        Symmetry::HalfTurn => "180°",
        Symmetry::FourWays => "four ways",
    }
}

fn class_table(field: &Field) -> Vec<Vec<String>> {
    let classes = (1..).map_while(|class| Some((class, field.legend.describe(class)?)));
    classes.map(|(class, name)| row(&name, cells_of(field, |value| value == class))).collect()
}

fn seen_from_table(field: &Field) -> Vec<Vec<String>> {
    let super::field::Legend::Ramp { top, whole, .. } = field.legend else { return class_table(field) };
    let best = field.legend.describe(top).unwrap_or_default();
    vec![
        row("Some is seen from", cells_of(field, |cells| cells > 0)),
        row("All is seen from", cells_of(field, |cells| Some(cells) == whole)),
        row("Best view", best),
    ]
}

fn route_table(map: &Map, route: &[Stretch]) -> Vec<Vec<String>> {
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

fn fairness_table(map: &Map, standings: &[Standing], open_cells: u64) -> Vec<Vec<String>> {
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
    ]
}
