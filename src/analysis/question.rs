//! The questions that are answered with an overlay and a few figures.

use super::exposure::{Exposure, Measure};
use super::field::{Field, Painting};
use super::lookout::{NewBackend, viewer_of};
use super::meter::Meter;
use super::over_time::{self, Stretch};
use super::spots::{self, Spot, Wish};
use super::tables::{self, Table};
use super::{fairness, rules, seen_from};
use crate::map::checks::Place;
use crate::map::{Id, Map, Senses, Symmetry};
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
    pub table: Table,
    pub spots: Vec<Spot>,
    pub route: Vec<Stretch>,
}

impl Answer {
    fn new(field: Field, table_of: impl FnOnce(&Field) -> Table) -> Self {
        let (table, painting) = (table_of(&field), field.paint());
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

impl Question {
    pub fn answer(&self, map: &Map, mut means: Means) -> Result<Answer> {
        let Means { new_backend, meter, .. } = means;
        Ok(match *self {
            Self::SeenFrom(place, senses) => {
                Answer::new(seen_from::seen_from(map, place, &senses, new_backend, meter)?, tables::seen_from)
            }
            Self::Exposure(measure, senses) => {
                Answer::new(means.exposure(map, &senses, measure, true)?, tables::spread)
            }
            Self::BestSpots(wish) => {
                let (spots, field) = spots::best_spots(map, &wish, new_backend, meter)?;
                let answer = Answer::new(field, |field| tables::spots(&spots, field));
                Answer { spots, ..answer }
            }
            Self::Watched { team, seconds } => {
                let field = over_time::watched(map, team, seconds, meter)?;
                Answer::new(field, |field| tables::watched(field, over_time::ticks_in(seconds)))
            }
            Self::Route { unit, seconds } => {
                let route = over_time::route(map, unit, seconds, meter)?;
                Answer { table: tables::route(map, &route), route, ..Answer::default() }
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
                Answer::new(field, |field| tables::fairness(map, &standings, exposure.count(|_| true), field))
            }
            Self::Rules(Some(senses)) => {
                let field = rules::everywhere(map, viewer_of(map, &senses), new_backend, meter)?;
                Answer::new(field, tables::differing_rules)
            }
            Self::Rules(None) => Answer::new(rules::for_revealers(map, new_backend, meter)?, tables::classes),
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
                (self.show_partial)(Answer::new(so_far(), |_| Table::new()));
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
