//! How a map's heat is measured and shown.

use super::Id;
use anyhow::{Result, ensure};
use fogwright_runtime::look::Rgb;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HeatSettings {
    #[serde(flatten)]
    pub measure: HeatMeasure,
    /// The heat right under one agent.
    pub intensity: f64,
    pub display: HeatDisplay,
    /// The heat that gets the last colour. 0 stands for the highest that there is.
    pub hottest: f64,
    pub opacity: f64,
    pub colors: [Rgb; 5],
    /// How high the relief is where it has the last colour, in world units.
    pub height_scale: f64,
    /// From the camera outward.
    pub levels: [ReliefLevel; 3],
    /// Where the first and the second level end, in world units from the camera.
    pub level_ends: [f64; 2],
}

/// What decides the heat that a run leaves. Heat starts afresh when any of it changes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HeatMeasure {
    /// The standard deviation of an agent's heat, in world units.
    pub radius: f64,
    pub combine: Combine,
    /// The average over the whole run, and not the present with its decay.
    pub accumulated: bool,
    /// What is left after a sixtieth of a second.
    pub decay: f64,
    /// Only this team's agents count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<Id>,
    /// Only agents that an enemy sees count, or only those that none does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen_by_enemy: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// The sum of the agents' heat.
    Density,
    /// The greatest of it.
    Peak,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HeatDisplay {
    Off,
    Flat,
    Relief,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReliefLevel {
    /// Between vertices, in world units.
    pub spacing: f64,
    /// From one refresh to the next.
    pub frames: u32,
}

impl Default for HeatMeasure {
    fn default() -> Self {
        Self {
            radius: 3.0,
            combine: Combine::Density,
            accumulated: false,
            decay: 0.95,
            team: None,
            seen_by_enemy: None,
        }
    }
}

impl Default for HeatSettings {
    fn default() -> Self {
        Self {
            measure: HeatMeasure::default(),
            intensity: 1.0,
            display: HeatDisplay::Flat,
            hottest: 0.0,
            opacity: 0.75,
            colors: [0x2451d6, 0x19c3d9, 0x4fd44a, 0xffd21f, 0xf22b1d].map(Rgb::hex),
            height_scale: 8.0,
            levels: [(1.0, 1), (2.0, 3), (5.0, 5)].map(|(spacing, frames)| ReliefLevel { spacing, frames }),
            level_ends: [10.0, 30.0],
        }
    }
}

impl HeatSettings {
    /// The colour for a share of the hottest. `heat.wgsl` has the same ramp.
    pub fn color(&self, share: f32) -> Rgb {
        let mut mixed = self.colors[0].to_linear();
        for (step, next) in (1u8..).zip(&self.colors[1..]) {
            let part = (share * 5.0 - f32::from(step)).clamp(0.0, 1.0);
            let eased = part * part * (3.0 - 2.0 * part);
            mixed.iter_mut().zip(next.to_linear()).for_each(|(channel, next)| *channel += (next - *channel) * eased);
        }
        let gamma =
            |value: f32| if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
        Rgb(mixed.map(|channel| (255.0 * gamma(channel)).round() as u8))
    }

    pub(super) fn validate(&self) -> Result<()> {
        let spacings = self.levels.map(|level| ("relief spacing", level.spacing, 0.001, 1e6));
        let frames = self.levels.map(|level| ("relief frames", level.frames.into(), 1.0, 600.0));
        let others = [
            ("radius", self.measure.radius, 1e-6, 1e9),
            ("decay", self.measure.decay, 0.0, 1.0),
            ("intensity", self.intensity, 0.0, 1e6),
            ("hottest", self.hottest, 0.0, 1e12),
            ("opacity", self.opacity, 0.0, 1.0),
            ("height scale", self.height_scale, 0.0, 1e6),
        ];
        for (name, value, least, most) in others.into_iter().chain(spacings).chain(frames) {
            ensure!((least..=most).contains(&value), "the heat's {name} must be from {least} to {most}, not {value}");
        }
        Ok(())
    }
}
