//! The units that a team would be shown.

use super::cast::Part;
use super::{Play, Pose};
use crate::map::{Id, Role, corner_of};
use fogwright_runtime::look::Rgb;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    Revealer,
    /// A revealer whose eye is high up.
    Tower,
    /// A revealer that nothing blocks.
    Flyer,
    Hider,
    Building,
    /// One of a crowd, or a recorded one.
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    pub id: Id,
    pub figure: Figure,
    pub pose: Pose,
    /// Width and height, in world units.
    pub size: [f64; 2],
    pub color: Rgb,
    /// Shown as last seen.
    pub remembered: bool,
}

impl Play {
    /// With no team, every unit that exists now.
    pub fn units(&self, viewer: Option<usize>) -> Vec<Unit> {
        let (map, fog) = (&self.map, &self.fog);
        let viewer = viewer.filter(|&team| team < fog.teams());
        let unit = |(&id, object): (&Id, &std::sync::Arc<crate::map::Object>)| {
            let (mut pose, team) = (self.pose(id, object), map.catalog.team_index(object.team));
            let stranger = viewer.filter(|&viewer| viewer != team);
            let (figure, size, remembered) = match (object.role, *self.cast.parts.get(&id)?) {
                (Role::Revealer(overrides), _) => {
                    if stranger.is_some_and(|viewer| !fog.is_visible(viewer, map.settings.local_cell(pose.position))) {
                        return None;
                    }
                    let sight = map.senses(&overrides).sight;
                    let (figure, size) = match sight.eye_height {
                        height if sight.blocked_by == 0 => (Figure::Flyer, [3.2, height.clamp(3.0, 8.0)]),
                        height if height > 4.0 => (Figure::Tower, [2.8, height.min(20.0) + 1.0]),
                        height => (Figure::Revealer, [1.4, height.max(1.0) + 0.4]),
                    };
                    (figure, size, false)
                }
                (Role::Hider(body), Part::Hider(hider)) => {
                    let unseen_by = stranger.filter(|&viewer| !fog.hider_is_seen(hider, viewer));
                    if let Some(viewer) = unseen_by {
                        let last = fog.last_seen(hider, viewer)?.footprint.translate(map.settings.corner);
                        pose.position = (corner_of(last.min) + corner_of(last.max)) / 2.0;
                    }
                    (
                        if body.remembered { Figure::Building } else { Figure::Hider },
                        [body.width, body.height],
                        unseen_by.is_some(),
                    )
                }
                _ => return None,
            };
            Some(Unit { id, figure, pose, size, color: map.catalog.teams[team].color, remembered })
        };
        map.objects.iter().filter_map(unit).chain(self.cast.agents.units(map, fog, viewer)).collect()
    }
}
