//! The places from which a few revealers cover the most of an area.
//!
//! Finding the very best set is NP-hard. Each spot is the best one given those before it, which covers at least 63% of
//! what the best set would; then each is moved about for as long as that covers more.

use super::bits;
use super::field::{BLUE, Class, Field, NOTHING, ORANGE, PALE};
use super::lookout::{Lookout, NewBackend, batches};
use super::meter::Meter;
use super::places::{Target, seen_at_start};
use crate::map::checks::Place;
use crate::map::{Id, Map, Senses, centre_of};
use crate::play::Play;
use crate::play::walking::Walking;
use anyhow::Result;
use fogwright_runtime::{Cell, CellRect, Mask, Revealer};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Past this many poses, only the cells of a lattice are tried at first.
const MOST_POSES: usize = 1 << 20;
/// A cone is tried this many degrees apart.
const FACING_STEP: usize = 45;
/// Candidates whose gain is brought up to date at once.
const RECHECKED: usize = 64;
const MOST_ROUNDS_OF_MOVES: usize = 16;

pub const COVERED: u32 = 1;
pub const SEEN_ALREADY: u32 = 2;
pub const MISSED: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wish {
    /// `None` is the whole map.
    pub area: Option<Place>,
    pub senses: Senses,
    pub count: usize,
    /// What this team sees at time 0 needs no more cover.
    pub beyond_team: Option<Id>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    y: i32,
    x: i32,
    pub facing_degrees: u16,
}

impl Spot {
    pub fn cell(self) -> Cell {
        Cell::new(self.x, self.y)
    }
}

/// Fewer spots than were wished for, if more would add nothing; and what they cover.
pub fn best_spots(map: &Map, wish: &Wish, new_backend: NewBackend, meter: Meter) -> Result<(Vec<Spot>, Field)> {
    let terrain = Play::starting_terrain(map)?;
    let mut lookout = Lookout::new(&terrain, new_backend);
    let area = Target::at(map, &lookout, wish.area.unwrap_or(Place::area(map.settings.rect())), 0.0)?.cells;
    let seen = wish.beyond_team.map(|team| seen_at_start(map, &mut lookout, team, &area, meter.part(0, 4)));
    let wanted = bits::without(&area, &seen.transpose()?.unwrap_or_default());

    let mut search = Search { map, senses: wish.senses, lookout, walking: Walking::new(map, &terrain) };
    let (mut spots, spacing) = search.one_by_one(&wanted, wish.count, meter)?;
    search.improve(&mut spots, &wanted, spacing, meter.part(3, 4))?;

    let missed = search.left_by(&spots, &wanted, meter.part(4, 4))?;
    let class_of = |cell| match (area.get(cell), wanted.get(cell), missed.get(cell)) {
        (false, ..) => NOTHING,
        (_, false, _) => SEEN_ALREADY,
        (.., true) => MISSED,
        _ => COVERED,
    };
    let classes = vec![
        Class::new("Covered from the spots", ORANGE),
        Class::new("Seen by the team already", PALE),
        Class::new("Not covered", BLUE),
    ];
    Ok((spots, Field::of_classes("Best spots", area.rect(), classes, class_of)))
}

struct Search<'a> {
    map: &'a Map,
    senses: Senses,
    lookout: Lookout<'a>,
    walking: Walking<'a>,
}

impl Search<'_> {
    fn revealer(&self, spot: Spot) -> Revealer {
        self.map.revealer_at(
            &self.senses,
            centre_of(spot.cell() + self.map.settings.corner),
            spot.facing_degrees.into(),
        )
    }

    fn facings(&self) -> impl ExactSizeIterator<Item = u16> + use<> {
        (0..if self.senses.sight.cone_degrees < 360.0 { 360 } else { 1 }).step_by(FACING_STEP)
    }

    /// Every pose on those of the cells that are open and can be stood on.
    fn poses(&self, cells: impl Iterator<Item = Cell>) -> Vec<Spot> {
        let free = cells.filter(|&cell| self.lookout.open.get(cell) && self.walking.is_free(cell));
        free.flat_map(|Cell { x, y }| self.facings().map(move |facing_degrees| Spot { y, x, facing_degrees })).collect()
    }

    /// How many of the cells each spot reveals.
    fn gains(&mut self, spots: &[Spot], cells: &Mask, meter: Meter) -> Result<Vec<u64>> {
        let (revealers, mut gains): (Vec<_>, _) = (spots.iter().map(|&spot| self.revealer(spot)).collect(), Vec::new());
        for batch in batches(self.lookout.rect(), revealers.into_iter()) {
            meter.report(gains.len(), spots.len())?;
            gains.extend(self.lookout.sightings(&batch, cells)?.iter().map(Mask::count));
        }
        Ok(gains)
    }

    /// Those of the cells that no spot reveals.
    fn left_by(&mut self, spots: &[Spot], cells: &Mask, meter: Meter) -> Result<Mask> {
        let revealers: Vec<_> = spots.iter().map(|&spot| self.revealer(spot)).collect();
        Ok(bits::without(cells, &self.lookout.seen_by_any(revealers.into_iter(), cells, meter)?))
    }

    /// Also returns the spacing of the cells that were tried.
    fn one_by_one(&mut self, wanted: &Mask, count: usize, meter: Meter) -> Result<(Vec<Spot>, i32)> {
        let reach = self.revealer(Spot { y: 0, x: 0, facing_degrees: 0 }).reach();
        let around = wanted.rect().expand(reach).intersect(self.lookout.rect());
        let spacing = (((around.area() * self.facings().len()) as f64 / MOST_POSES as f64).sqrt().ceil() as i32).max(1);
        let poses = self.poses(around.in_blocks(spacing).cells().map(|block| block * spacing));
        let gains = self.gains(&poses, wanted, meter.part(0, 2))?;

        // A gain only falls as spots are chosen, so an old one is a bound, and most are never looked at again.
        let mut queue: BinaryHeap<_> =
            gains.into_iter().zip(poses).map(|(gain, spot)| (gain, Reverse(spot), 0)).collect();
        let (mut spots, mut left) = (Vec::new(), wanted.clone());
        while let Some(&(1.., Reverse(best), as_of)) = queue.peek().filter(|_| spots.len() < count) {
            let meter = meter.part(2, 4).part(spots.len(), count);
            if as_of == spots.len() {
                spots.push(best);
                left = self.left_by(&[best], &left, meter)?;
            } else {
                let stale: Vec<Spot> =
                    std::iter::from_fn(|| queue.pop()).take(RECHECKED).map(|(_, Reverse(spot), _)| spot).collect();
                let gains = self.gains(&stale, &left, meter)?;
                queue.extend(gains.into_iter().zip(stale).map(|(gain, spot)| (gain, Reverse(spot), spots.len())));
            }
        }
        Ok((spots, spacing))
    }

    fn improve(&mut self, spots: &mut [Spot], wanted: &Mask, spacing: i32, meter: Meter) -> Result<()> {
        let (map, step) = (self.lookout.rect(), spacing.max(2));
        for round in 0..MOST_ROUNDS_OF_MOVES {
            let (meter, mut has_moved) = (meter.part(round, MOST_ROUNDS_OF_MOVES), false);
            for index in 0..spots.len() {
                let near = self.revealer(spots[index]).window(map).expand(step).intersect(map);
                let bears_on_it =
                    |&other: &usize| other != index && self.revealer(spots[other]).window(map).overlaps(near);
                let others: Vec<Spot> = (0..spots.len()).filter(bears_on_it).map(|other| spots[other]).collect();
                let left = self.left_by(&others, &bits::common(wanted, &self.lookout.open_in(near)), meter)?;
                let mut poses = self.poses(CellRect::of_cell(spots[index].cell()).expand(step).cells());
                // The last of equals wins, so it stays unless a move gains something.
                poses.push(spots[index]);
                let best = self.gains(&poses, &left, meter)?.into_iter().zip(poses).max_by_key(|&(gain, _)| gain);
                let best = best.map_or(spots[index], |(_, spot)| spot);
                has_moved |= std::mem::replace(&mut spots[index], best) != best;
            }
            if !has_moved {
                break;
            }
        }
        Ok(())
    }
}
