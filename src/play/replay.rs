//! Recorded tracks as agents. Each is there from its first point to its last, and goes straight from one to the next.

use super::{Agent, TICKS_PER_SECOND};
use crate::map::{Catalog, Map, PlacedTracks, TrackPoint};
use fogwright_runtime::Fog;

#[derive(Debug, Clone, Default)]
pub struct Replay {
    pub agents: Vec<Agent>,
    /// For each agent, the latest point that it has reached.
    reached: Vec<usize>,
    /// The first point of the next agent to appear.
    next: usize,
}

impl Replay {
    /// Goes forward to a time. Those whose tracks have ended leave the fog.
    pub fn advance(&mut self, map: &Map, fog: &mut Fog, seconds: f64) {
        let Some(tracks) = &map.catalog.tracks else { return };
        let (points, now) = (tracks.recording.points(), seconds * tracks.rate);
        // With half a tick on either side, even a track of one point is there at some tick.
        let slack = 0.5 * tracks.rate / TICKS_PER_SECOND;
        while let Some(first) = points.get(self.next).filter(|first| f64::from(first.time) < now + slack) {
            self.agents.push(Agent::new(glam::Vec2::NAN, team_of(&map.catalog, tracks, first)));
            self.reached.push(self.next);
            self.next += points[self.next..].partition_point(|point| point.agent == first.agent);
        }
        let local_from_offset = tracks.local_from_offset(&map.settings);
        for index in (0..self.agents.len()).rev() {
            let (agent, reached) = (&mut self.agents[index], &mut self.reached[index]);
            let after = |at: usize| points.get(at + 1).filter(|next| next.agent == points[at].agent);
            while after(*reached).is_some_and(|next| f64::from(next.time) <= now) {
                *reached += 1;
            }
            let (from, since) = (points[*reached], now - f64::from(points[*reached].time));
            let offset = match after(*reached) {
                Some(to) if since > 0.0 => from.offset.lerp(to.offset, since as f32 / (to.time - from.time)),
                None if since > slack => {
                    self.agents.swap_remove(index).leave(fog);
                    self.reached.swap_remove(index);
                    continue;
                }
                _ => from.offset,
            };
            let position = local_from_offset.transform_point2(offset.as_dvec2()).as_vec2();
            if let Some(heading) = (position - std::mem::replace(&mut agent.position, position)).try_normalize() {
                agent.turn_toward(heading);
            }
        }
    }
}

/// The map's team of the same name. The table's other teams take the map's others, in order.
fn team_of(catalog: &Catalog, tracks: &PlacedTracks, point: &TrackPoint) -> usize {
    let names = &tracks.recording.teams;
    let namesake = |name: &String| catalog.teams.iter().position(|team| team.name.eq_ignore_ascii_case(name));
    let Some(name) = names.get(point.team as usize) else { return 0 };
    namesake(name).unwrap_or_else(|| {
        let earlier = names[..point.team as usize].iter().filter(|name| namesake(name).is_none()).count();
        let mut spare = (0..catalog.teams.len()).filter(|&team| names.iter().all(|name| namesake(name) != Some(team)));
        spare.nth(earlier).unwrap_or(point.team as usize % catalog.teams.len())
    })
}
