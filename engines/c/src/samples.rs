//! The export's sample queries, for proving a build or a binding.

use crate::FogwrightFog;
use crate::boundary::{answer, nth, with_fog};
use crate::types::FogwrightSight;

#[repr(C)]
pub struct FogwrightSample {
    pub sight: FogwrightSight,
    pub x: f64,
    pub z: f64,
    pub facing_degrees: f64,
    /// How many map cells it reveals.
    pub count: u64,
    /// How many doors it takes as switched from how they start.
    pub switched_doors: u32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn fogwright_sample(
    fog: Option<&mut FogwrightFog>,
    index: u32,
    sample: *mut FogwrightSample,
) -> bool {
    let describe = |fog: &mut FogwrightFog| {
        let sample = nth("sample", &fog.export.samples, index)?;
        Ok(FogwrightSample {
            sight: sample.sight.into(),
            x: sample.position[0],
            z: sample.position[2],
            facing_degrees: sample.facing_degrees,
            count: sample.count,
            switched_doors: sample.switched_doors.len() as u32,
        })
    };
    unsafe { answer(fog, sample, describe) }
}

/// Answers every sample query, and fails unless each answer is right to the bit. It leaves the fog as it is.
#[unsafe(no_mangle)]
pub extern "C" fn fogwright_check_samples(fog: Option<&mut FogwrightFog>) -> bool {
    with_fog(fog, |fog| fog.export.check_samples())
}
