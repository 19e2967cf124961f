//! Things that show only while they are seen.

use super::Fog;
use super::areas::Areas;
use super::grids::Grids;
use super::index::SpatialIndex;
use super::revealers::{Accepted, Change, RevealerId, Revealers};
use super::teams::{Sharing, Teams};
use crate::{CellRect, Error};
use slotmap::SlotMap;

slotmap::new_key_type! {
    pub struct HiderId;
}

/// Seen by its own team, and by any team that reveals a cell of its footprint at its height.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hider {
    pub team: usize,
    /// In map cells.
    pub footprint: CellRect,
    /// Height steps above the ground.
    pub height: u16,
    /// Only a detector's own sight shows it.
    pub stealthy: bool,
    /// It stays as last seen, like a building.
    pub remembered: bool,
}

/// A hider entered a team's sight, or left it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HiderEvent {
    pub hider: HiderId,
    pub team: usize,
    pub entered: bool,
}

/// All that decides who sees a hider.
pub(super) struct Lookout<'a> {
    pub grids: &'a Grids,
    pub revealers: &'a Revealers,
    pub areas: &'a Areas,
    pub sharing: &'a Sharing,
}

fn spots(revealer: &Accepted, grids: &Grids, hider: &Hider) -> bool {
    (revealer.pose.detector || !hider.stealthy) && revealer.sees(grids, hider.footprint, hider.height)
}

/// A hider as it is, or as some teams remember it.
#[derive(Debug, Clone)]
struct Image {
    hider: Hider,
    /// The teams for which this is the hider as last seen.
    known_to: Teams,
    /// The teams that see this place without shared vision.
    spotted_by: Teams,
    /// With its team, one revealer for each team that needs one. While it sees the place, the team's others don't count.
    witnesses: Vec<(RevealerId, usize)>,
}

impl Image {
    fn new(hider: Hider) -> Self {
        Self { hider, known_to: Teams::NONE, spotted_by: Teams::NONE, witnesses: Vec::new() }
    }

    /// Finds afresh the teams that see this place.
    fn look(&mut self, lookout: &Lookout) -> Teams {
        let fog_cells = lookout.grids.to_fog(self.hider.footprint);
        self.spotted_by = Teams::only(self.hider.team);
        if !self.hider.stealthy {
            self.spotted_by |= lookout.areas.teams_over(fog_cells);
        }
        self.witnesses.clear();
        let revealers = lookout.revealers;
        let able_teams = if self.hider.stealthy { revealers.detecting_teams } else { revealers.seeing_teams };
        let mut near = revealers.overlapping(fog_cells);
        while !(able_teams - self.spotted_by).is_empty()
            && let Some((id, revealer)) = near.next()
        {
            let team = revealer.pose.team;
            if !self.spotted_by.contains(team) && spots(revealer, lookout.grids, &self.hider) {
                self.spotted_by |= Teams::only(team);
                self.witnesses.push((id, team));
            }
        }
        lookout.sharing.viewers(self.spotted_by)
    }

    /// Whether a revealer that changed, or is gone, may have changed who sees this place.
    fn is_upset_by(&self, id: RevealerId, revealer: Option<&Accepted>, grids: &Grids) -> bool {
        let spots_it = |revealer| spots(revealer, grids, &self.hider);
        match self.witnesses.iter().find(|&&(witness, _)| witness == id) {
            Some(&(_, team)) => !revealer.is_some_and(|revealer| revealer.pose.team == team && spots_it(revealer)),
            None => revealer.is_some_and(|new| !self.spotted_by.contains(new.pose.team) && spots_it(new)),
        }
    }
}

#[derive(Debug, Clone, Default)]
struct Entry {
    /// `None` once removed. The entry stays for as long as a team remembers it.
    wanted: Option<Hider>,
    current: Option<Image>,
    /// What it was, for teams that have seen neither it nor that place since.
    ghosts: Vec<Image>,
    seen_by: Teams,
    is_stale: bool,
}

impl Entry {
    fn images(&self) -> impl Iterator<Item = &Image> {
        self.current.iter().chain(&self.ghosts)
    }

    fn last_seen(&self, team: usize) -> Option<Hider> {
        self.images().find(|image| image.known_to.contains(team)).map(|image| image.hider)
    }

    fn update(&mut self, lookout: &Lookout) {
        if self.current.as_ref().map(|image| image.hider) != self.wanted {
            let old = std::mem::replace(&mut self.current, self.wanted.map(Image::new));
            self.ghosts.extend(old.filter(|old| old.hider.remembered));
        }
        self.seen_by = Teams::NONE;
        if let Some(image) = &mut self.current {
            self.seen_by = image.look(lookout);
            image.known_to = if image.hider.remembered { image.known_to | self.seen_by } else { self.seen_by };
        }
        self.ghosts.retain_mut(|ghost| {
            ghost.known_to = ghost.known_to - self.seen_by - ghost.look(lookout);
            !ghost.known_to.is_empty()
        });
        self.is_stale = false;
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Hiders {
    entries: SlotMap<HiderId, Entry>,
    /// The fog cells around all of an entry's images.
    index: SpatialIndex<HiderId>,
    stale: Vec<HiderId>,
    pub events: Vec<HiderEvent>,
}

impl Hiders {
    fn mark_stale(&mut self, id: HiderId) {
        if !std::mem::replace(&mut self.entries[id].is_stale, true) {
            self.stale.push(id);
        }
    }

    pub fn mark_stale_in(&mut self, fog_cells: CellRect) {
        let ids: Vec<HiderId> = self.index.overlapping(fog_cells).collect();
        ids.into_iter().for_each(|id| self.mark_stale(id));
    }

    pub fn mark_all_stale(&mut self) {
        let ids: Vec<HiderId> = self.entries.keys().collect();
        ids.into_iter().for_each(|id| self.mark_stale(id));
    }

    fn set(&mut self, id: HiderId, hider: Option<Hider>) {
        if let Some(entry) = self.entries.get_mut(id)
            && entry.wanted.is_some()
            && std::mem::replace(&mut entry.wanted, hider) != hider
        {
            self.mark_stale(id);
        }
    }

    pub fn update(&mut self, lookout: &Lookout, changes: &[Change]) {
        // In a crowd each change is near many hiders, while a hider's first look usually finds its witnesses.
        let is_crowd_on_the_move = 4 * changes.len() > lookout.revealers.len().max(self.entries.len());
        if is_crowd_on_the_move {
            self.mark_all_stale();
        } else if self.stale.len() < self.entries.len() {
            changes.iter().for_each(|change| self.heed(change, lookout));
        }
        // Events, and the ids that become free, must not depend on the order in which the index finds things.
        self.stale.sort_unstable();
        for id in self.stale.drain(..) {
            let entry = &mut self.entries[id];
            let before = entry.seen_by;
            entry.update(lookout);
            for (teams, entered) in [(before - entry.seen_by, false), (entry.seen_by - before, true)] {
                self.events.extend(teams.iter().map(|team| HiderEvent { hider: id, team, entered }));
            }
            let places = entry.images().map(|image| lookout.grids.to_fog(image.hider.footprint));
            self.index.set(id, places.fold(CellRect::EMPTY, CellRect::union));
            if entry.images().next().is_none() {
                self.entries.remove(id);
            }
        }
    }

    fn heed(&mut self, change: &Change, lookout: &Lookout) {
        let revealer = lookout.revealers.get(change.id);
        let (old, new) = (change.old_window, revealer.map_or(CellRect::EMPTY, |revealer| revealer.window));
        let windows = if old.overlaps(new) { [old.union(new), CellRect::EMPTY] } else { [old, new] };
        for id in windows.into_iter().flat_map(|window| self.index.overlapping(window)) {
            let entry = &mut self.entries[id];
            if !entry.is_stale && entry.images().any(|image| image.is_upset_by(change.id, revealer, lookout.grids)) {
                entry.is_stale = true;
                self.stale.push(id);
            }
        }
    }

    /// Every hider as it is or is remembered, with the teams that know it so and those that see it.
    pub fn knowledge(&self) -> impl Iterator<Item = (&Hider, Teams, Teams)> {
        let entries = self.entries.values();
        entries.flat_map(|entry| entry.images().map(|image| (&image.hider, image.known_to, entry.seen_by)))
    }

    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>() + self.index.bytes()
    }
}

impl Fog {
    /// Like every change to a hider, this counts from the next update.
    pub fn add_hider(&mut self, hider: Hider) -> Result<HiderId, Error> {
        self.check_team(hider.team)?;
        let id = self.world.hiders.entries.insert(Entry { wanted: Some(hider), ..Entry::default() });
        self.world.hiders.mark_stale(id);
        Ok(id)
    }

    pub fn set_hider(&mut self, id: HiderId, hider: Hider) -> Result<(), Error> {
        self.check_team(hider.team)?;
        self.world.hiders.set(id, Some(hider));
        Ok(())
    }

    /// It leaves the sight of those who saw it. A team that remembers it does so until it sees the place again.
    pub fn remove_hider(&mut self, id: HiderId) {
        self.world.hiders.set(id, None);
    }

    /// As last set, or `None` once it is removed.
    pub fn hider(&self, id: HiderId) -> Option<Hider> {
        self.world.hiders.entries.get(id)?.wanted
    }

    pub fn hider_is_seen(&self, id: HiderId, team: usize) -> bool {
        self.world.hiders.entries.get(id).is_some_and(|entry| entry.seen_by.contains(team))
    }

    /// What a team should draw: the hider while it is seen and, if it is `remembered`, as last seen after that.
    pub fn last_seen(&self, id: HiderId, team: usize) -> Option<Hider> {
        self.world.hiders.entries.get(id)?.last_seen(team)
    }

    /// [`Self::last_seen`] for every hider that the team knows, removed ones included.
    pub fn known_hiders(&self, team: usize) -> impl Iterator<Item = (HiderId, Hider)> {
        self.world.hiders.entries.iter().filter_map(move |(id, entry)| Some((id, entry.last_seen(team)?)))
    }

    /// What entered or left a team's sight in the latest batch begun, by hider.
    pub fn hider_events(&self) -> &[HiderEvent] {
        &self.world.hiders.events
    }

    /// Whether one revealer sees a hider, at the hider's height and heeding stealth.
    pub fn can_see_hider(&self, id: RevealerId, hider: HiderId) -> bool {
        let pair = self.world.revealers.get(id).zip(self.hider(hider));
        pair.is_some_and(|(revealer, hider)| spots(revealer, &self.grids, &hider))
    }
}
