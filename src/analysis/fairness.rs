//! The teams side by side, and where sight breaks the map's symmetry.

use super::bits;
use super::field::{Class, Field, NOTHING};
use super::lookout::{Lookout, NewBackend};
use super::meter::Meter;
use super::over_time;
use super::places::{eyes_of, seen_at_start};
use crate::map::{Id, Map, Symmetry};
use crate::play::Play;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect, Mask, Terrain};

/// One team at time 0. Cells are open ones.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub team: Id,
    pub revealers: usize,
    pub sees: Mask,
    /// The cells that no other team sees.
    pub sees_alone: u64,
    /// The share of the floor that it sees at some time in its longest patrol cycle.
    pub percent_in_a_cycle: f64,
    pub units: usize,
    pub units_seen_by_enemies: usize,
    /// From how many cells its units are seen, on average.
    pub unit_exposure: f64,
}

/// `exposure` holds from how many cells each cell is seen.
pub fn standings(map: &Map, exposure: &Field, new_backend: NewBackend, meter: Meter) -> Result<Vec<Standing>> {
    let (play, teams) = (Play::at(&over_time::without_agents(map), 0.0)?, &map.catalog.teams);
    let mut lookout = Lookout::new(play.fog().terrain(), new_backend);
    let open = lookout.open.clone();
    let masks =
        teams.iter().map(|team| seen_at_start(map, &mut lookout, team.id, &open, meter)).collect::<Result<Vec<_>>>()?;
    let standing = |(index, sees): (usize, &Mask)| {
        let team = teams[index].id;
        let mut others = Mask::new(open.rect());
        masks.iter().enumerate().filter(|&(other, _)| other != index).for_each(|(_, mask)| others.merge(mask));
        let seconds = over_time::longest_cycle(map, eyes_of(map, team));
        let watched = over_time::watched(map, team, seconds, meter.part(index, teams.len()))?;
        let units: Vec<Id> =
            map.ids_where(|object| object.team == team && object.is_unit() && object.timing.covers(0.0));
        let cell_of = |id: &Id| map.settings.local_cell(play.pose(*id, &map.objects[id]).position);
        let exposures: Vec<u32> = units.iter().filter_map(|id| exposure.get(cell_of(id))).collect();
        let mut units_seen_by_enemies = 0;
        for &unit in &units {
            meter.report(index + 1, teams.len())?;
            units_seen_by_enemies += usize::from(!play.enemies_that_see(unit).is_empty());
        }
        Ok(Standing {
            team,
            revealers: units.iter().filter(|&id| map.objects[id].is_revealer()).count(),
            sees: sees.clone(),
            sees_alone: bits::without(sees, &others).count(),
            percent_in_a_cycle: super::field::percent(watched.count(|ticks| ticks > 0), watched.count(|_| true)),
            units: units.len(),
            units_seen_by_enemies,
            unit_exposure: exposures.iter().copied().map(f64::from).sum::<f64>() / exposures.len().max(1) as f64,
        })
    };
    masks.iter().enumerate().map(standing).collect()
}

/// The mirror or half turn under which the fewest cells differ.
pub fn likeliest_symmetry(terrain: &Terrain) -> Symmetry {
    let (map, at) = (terrain.rect(), |cell| (terrain.ground_at(cell), terrain.obstacle_at(cell)));
    let misfits = |&symmetry: &Symmetry| {
        let differences = |cell| {
            let pairs = images(symmetry, map, cell).map(|image| (at(cell), at(image)));
            pairs.map(|(one, other)| usize::from(one.0 != other.0) + usize::from(one.1 != other.1)).sum::<usize>()
        };
        map.cells().map(differences).sum::<usize>()
    };
    [Symmetry::HalfTurn, Symmetry::EastWest, Symmetry::NorthSouth].into_iter().min_by_key(misfits).unwrap_or_default()
}

fn images(symmetry: Symmetry, map: CellRect, cell: Cell) -> impl Iterator<Item = Cell> {
    symmetry.flips()[1..].iter().map(move |flip| flip.cell(map, cell))
}

/// By how much each cell is more exposed than the least exposed of its images. A solid is seen from nowhere.
pub fn uneven_ground(exposure: &Field, symmetry: Symmetry) -> Field {
    let excess = |cell| {
        let least = images(symmetry, exposure.rect, cell).map(|image| exposure.get(image).unwrap_or(0)).min();
        exposure.get(cell).map_or(NOTHING, |own| own.saturating_sub(least.unwrap_or(own)))
    };
    Field::of_counts(
        "Seen from more cells than its mirror image",
        exposure.rect,
        exposure.rect.cells().map(excess).collect(),
    )
}

/// The cells that a team sees, while no other team sees an image of them. The class is the first such team.
pub fn uneven_teams(map: &Map, standings: &[Standing], symmetry: Symmetry) -> Field {
    let rect = map.settings.bounds.rect();
    let class_of = |cell| {
        let is_matched = |own: &Standing| {
            let mut others = standings.iter().filter(|other| other.team != own.team);
            others.any(|other| images(symmetry, rect, cell).any(|image| other.sees.get(image)))
        };
        standings.iter().position(|own| own.sees.get(cell) && !is_matched(own)).map_or(0, |index| index as u32 + 1)
    };
    let classes = map.catalog.teams.iter().map(|team| Class::new(format!("Seen by {}", team.name), team.color));
    Field::of_classes("Sight that no other team has in the mirror image", rect, classes.collect(), class_of)
}
