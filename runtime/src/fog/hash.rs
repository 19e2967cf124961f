//! A hash of the fog that is the same on every machine. `std::hash` does not promise that.

use super::Fog;
use super::revealers::Pose;
use super::tiles::BitGrid;
use crate::{Cell, Cone, Revealer};

/// Chains the words through the finaliser of SplitMix64.
fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(0, |state, word| {
        let mixed = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    })
}

fn in_any_order(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}

fn pack(cell: Cell) -> u64 {
    u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)
}

pub fn hash_pose(pose: &Pose) -> u64 {
    let Revealer { cell, radius_squared, near_squared, eye, target, blocked_by, cone } = pose.revealer;
    let cone = cone.map_or(0, |Cone { left, right, wide }| {
        hash([left[0], left[1], right[0], right[1], wide.into()].map(|value| value as u64))
    });
    let small = [radius_squared, near_squared, eye.into(), target.into(), blocked_by, pose.detector.into()];
    hash([pose.team as u64, pack(cell), cone].into_iter().chain(small.map(u64::from)))
}

fn hash_grid(grid: &BitGrid) -> u64 {
    in_any_order(grid.tiles().map(|tile| hash([pack(tile)].into_iter().chain(*grid.tile(tile)))))
}

impl Fog {
    /// Covers the tick, shared vision, accepted poses, what is known of hiders, and each team's visible and explored.
    ///
    /// It does not depend on the backend, the thread count, the cache or the order in which things were added. Compare
    /// it with no batch outstanding. Its cost follows the explored area.
    pub fn state_hash(&self) -> u64 {
        let world = &self.world;
        let revealers = in_any_order(world.revealers.accepted().map(|(_, accepted)| hash_pose(&accepted.pose)));
        let hiders = in_any_order(world.hiders.knowledge().map(|(hider, known_to, seen_by)| {
            let place = [pack(hider.footprint.min), pack(hider.footprint.max), hider.height.into()];
            let sort = [hider.team as u64, hider.stealthy.into(), hider.remembered.into()];
            hash([place, sort].into_iter().flatten().chain([known_to.0, seen_by.0]))
        }));
        let teams = self.views.iter().map(|view| view.knowledge()).enumerate().flat_map(|(team, knowledge)| {
            [world.sharing.sources(team).0, hash_grid(&knowledge.visible), hash_grid(&knowledge.explored)]
        });
        hash([world.tick, revealers, hiders].into_iter().chain(teams))
    }
}
