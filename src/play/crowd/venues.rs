//! The map's attractors and facilities, as the crowd finds its way to them.

use super::ways::{Signposts, Ways, cell_at};
use crate::map::{Map, Site, SiteKind};
use crate::play::walking::Walking;
use fogwright_runtime::Terrain;
use fogwright_runtime::export::Timing;
use glam::Vec2;
use std::sync::OnceLock;

/// How many points a site has for those who look around in it.
const STROLLING_POINTS: u32 = 128;

/// The ground as it is now, with its doors.
#[derive(Debug)]
pub struct Layout {
    pub ways: Ways,
    pub venues: Vec<Venue>,
}

#[derive(Debug)]
pub struct Venue {
    pub site: Site,
    pub timing: Timing,
    /// In local cells, the waiting spots first. Doors do not change them.
    pub points: Vec<Vec2>,
    /// The islands from which it can be reached, sorted.
    pub islands: Vec<u32>,
    signposts: OnceLock<Signposts>,
}

impl Layout {
    pub fn new(map: &Map, terrain: &Terrain) -> Self {
        let ways = Ways::new(&Walking::new(map, terrain), terrain.rect());
        let venues = map.sites().filter(|(_, site)| site.kind != SiteKind::Spawn).map(|(object, site)| {
            let points = map.points_in(object, site.spots + STROLLING_POINTS);
            let points: Vec<Vec2> =
                points.into_iter().map(|point| map.settings.local_from_grid(point).as_vec2()).collect();
            let rooms = points.iter().filter_map(|&point| ways.room_at(cell_at(point)));
            let mut islands: Vec<u32> = rooms.map(|room| ways.island_of(room)).collect();
            islands.sort_unstable();
            islands.dedup();
            Venue { site, timing: object.timing, points, islands, signposts: OnceLock::new() }
        });
        Self { venues: venues.collect(), ways }
    }

    /// Worked out when the first agent sets out for the venue.
    pub fn signposts(&self, venue: usize) -> &Signposts {
        let venue = &self.venues[venue];
        venue.signposts.get_or_init(|| self.ways.signposts(venue.points.iter().copied()))
    }
}
