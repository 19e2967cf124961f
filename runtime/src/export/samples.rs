//! Queries with their right answers, by which a reader proves itself.

use super::bits::PackedMask;
use super::{Export, Integers, Level};
use crate::table::Lookup;
use crate::{Backend, Budget, Cpu, Error, Revealer, Sight, require};
use serde::{Deserialize, Serialize};

/// One revealer, and what it reveals at the map's full resolution.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sample {
    pub position: [f64; 3],
    pub facing_degrees: f64,
    #[serde(flatten)]
    pub sight: Sight,
    /// The indices of the doors that are not as they start.
    pub switched_doors: Vec<usize>,
    /// Whether the file's tables answer it. If not, a lookup must fail.
    pub in_table: bool,
    pub integers: Integers,
    /// How many cells it reveals.
    pub count: u64,
    pub revealed: PackedMask,
}

impl Level {
    /// Runs `action` with these doors switched from how they are, and switches them back.
    pub fn with_switched_doors<T>(&mut self, doors: &[usize], action: impl FnOnce(&Self) -> T) -> T {
        let switch = |level: &mut Self| {
            for &id in doors.iter().filter_map(|&door| level.doors.get(door)) {
                level.fog.set_obstacle_present(id, !level.fog.obstacle_is_present(id));
            }
        };
        switch(self);
        let result = action(self);
        switch(self);
        result
    }
}

impl Export {
    fn sample_revealer(&self, sample: &Sample) -> Revealer {
        self.revealer_at(&sample.sight, sample.position[0], sample.position[2], sample.facing_degrees)
    }

    /// Answers every sample query by dynamic sight and by the tables, and fails at the first wrong answer.
    pub fn check_samples(&self) -> Result<(), Error> {
        let (mut level, mut lookup) = (Level::without_units(self, Budget::default())?, Lookup::new(self));
        for (index, sample) in self.samples.iter().enumerate() {
            let revealer = self.sample_revealer(sample);
            require!(sample.integers == revealer.into(), "sample {index} has other integers than {revealer:?}");
            let expected = sample.revealed.unpack(self.bounds.grid.rect())?;
            let computed = level.with_switched_doors(&sample.switched_doors, |level| {
                Cpu::default().masks(level.fog.terrain(), &[revealer]).pop()
            });
            require!(computed == expected, "sample {index} has another answer than the sight rule gives");

            for (door, placed) in self.doors.iter().enumerate() {
                lookup.set_door_closed(door, placed.starts_closed() != sample.switched_doors.contains(&door));
            }
            match lookup.mask(&revealer) {
                Err(cause) if sample.in_table => return Err(Error(format!("sample {index}: {cause}"))),
                Err(_) => {}
                Ok(mask) => {
                    require!(
                        sample.in_table && Some(mask) == expected,
                        "sample {index} has another answer in the table"
                    );
                }
            }
        }
        Ok(())
    }
}
