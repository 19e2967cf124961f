//! Where a patrol has taken an object at a given time.

use crate::map::{Object, facing_of};
use glam::DVec2;
use std::f64::consts::TAU;

/// In grid coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: DVec2,
    pub facing_degrees: f64,
}

impl Pose {
    /// Where the object was placed.
    pub fn of(object: &Object) -> Self {
        Self { position: object.position, facing_degrees: object.facing_degrees }
    }
}

/// A wait at one waypoint, then the walk to the next.
struct Leg {
    from: DVec2,
    to: DVec2,
    wait_seconds: f64,
    sweep_degrees: f64,
    walk_seconds: f64,
}

fn legs(object: &Object, cell_size: f64) -> impl Iterator<Item = Leg> + '_ {
    let (patrol, count) = (&object.patrol, object.patrol.waypoints.len());
    let stops = if patrol.back_and_forth && count > 1 { 2 * count - 2 } else { count };
    let waypoint = move |stop: usize| patrol.waypoints[if stop < count { stop } else { stops - stop }];
    (0..stops).map(move |stop| {
        let (here, next) = (waypoint(stop), waypoint((stop + 1) % stops));
        let (from, to) = (object.position + DVec2::from(here.offset), object.position + DVec2::from(next.offset));
        let walk_seconds = from.distance(to) * cell_size / patrol.speed.max(1e-9);
        Leg { from, to, wait_seconds: here.wait_seconds.max(0.0), sweep_degrees: here.sweep_degrees, walk_seconds }
    })
}

/// The time after which the patrol repeats; 0 without one.
pub fn cycle_seconds(object: &Object, cell_size: f64) -> f64 {
    legs(object, cell_size).map(|leg| leg.wait_seconds + leg.walk_seconds).sum()
}

/// It faces the way that it walks, and waits facing the way that it came. At its first waypoint it faces as placed.
pub fn pose_at(object: &Object, cell_size: f64, seconds: f64) -> Pose {
    let (mut pose, cycle) = (Pose::of(object), cycle_seconds(object, cell_size));
    if cycle <= 0.0 {
        return pose;
    }
    let mut left = (seconds + object.patrol.phase_seconds).rem_euclid(cycle);
    for leg in legs(object, cell_size) {
        if left < leg.wait_seconds {
            let sweep = leg.sweep_degrees / 2.0 * (TAU * left / leg.wait_seconds).sin();
            return Pose { position: leg.from, facing_degrees: pose.facing_degrees + sweep };
        }
        left -= leg.wait_seconds;
        if leg.from != leg.to {
            pose.facing_degrees = facing_of(leg.to - leg.from);
        }
        if left < leg.walk_seconds {
            return Pose { position: leg.from.lerp(leg.to, left / leg.walk_seconds), ..pose };
        }
        left -= leg.walk_seconds;
    }
    pose
}
