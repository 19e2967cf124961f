//! Recorded tracks, and where they lie on a map. The map holds its own copy, so the table may move or go.

use super::{Settings, corner_of, round_to};
use anyhow::{Result, ensure};
use fogwright_runtime::export::grid;
use fogwright_runtime::limits::{MAX_TEAMS, check_count};
use glam::{DAffine2, DVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const MAX_TRACK_POINTS: usize = 5_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacedTracks {
    pub name: String,
    /// The world x and z of the recording's middle.
    #[schemars(with = "[f64; 2]")]
    pub position: DVec2,
    /// World units for each of the table's.
    pub scale: f64,
    /// From the world's x toward its z.
    pub turn_degrees: f64,
    /// The table's y runs against the world's z.
    pub mirrored: bool,
    /// How many of the table's units of time make a second.
    pub rate: f64,
    pub recording: Arc<Recording>,
}

/// Where one agent was at one time.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct TrackPoint {
    /// Agents are numbered in the order in which they appear.
    pub agent: u32,
    /// Its place in the recording's teams.
    pub team: u32,
    /// Since the recording's first point.
    pub time: f32,
    /// From the recording's middle.
    pub offset: Vec2,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Packed", into = "Packed")]
pub struct Recording {
    /// Of the box around the points, in the table's coordinates.
    pub middle: DVec2,
    /// As the table names them.
    pub teams: Vec<String>,
    /// By agent and then by time, and never empty.
    points: Vec<TrackPoint>,
    size: DVec2,
    duration: f64,
}

/// Its numbers are finite. This lets maps that share a recording compare without reading it.
impl Eq for Recording {}

impl Recording {
    pub fn new(middle: DVec2, teams: Vec<String>, points: Vec<TrackPoint>) -> Result<Self> {
        ensure!(!points.is_empty(), "the tracks have no point");
        check_count("teams", teams.len(), MAX_TEAMS)?;
        let is_finite = |point: &TrackPoint| point.offset.is_finite() && (0.0..f32::INFINITY).contains(&point.time);
        ensure!(middle.is_finite() && points.iter().all(is_finite), "a position or a time is too large");
        ensure!(points.is_sorted_by_key(|point| (point.agent, point.time)), "the tracks' points are out of order");
        let size = 2.0 * points.iter().fold(Vec2::ZERO, |most, point| most.max(point.offset.abs())).as_dvec2();
        let duration = points.iter().map(|point| point.time).fold(0.0, f32::max).into();
        Ok(Self { middle, teams, points, size, duration })
    }

    pub fn points(&self) -> &[TrackPoint] {
        &self.points
    }

    pub fn agents(&self) -> usize {
        self.points[self.points.len() - 1].agent as usize + 1
    }

    /// Of the box around the points, in the table's units.
    pub fn size(&self) -> DVec2 {
        self.size
    }
}

impl PlacedTracks {
    /// With the table's x and y as the world's x and z.
    pub fn as_recorded(name: String, recording: Arc<Recording>, rate: f64) -> Self {
        Self { name, position: recording.middle, scale: 1.0, turn_degrees: 0.0, mirrored: false, rate, recording }
    }

    pub fn seconds(&self) -> f64 {
        self.recording.duration / self.rate
    }

    /// From a point's offset to local cells.
    pub fn local_from_offset(&self, settings: &Settings) -> DAffine2 {
        let scale = DVec2::new(self.scale, if self.mirrored { -self.scale } else { self.scale });
        DAffine2::from_translation(settings.local_from_grid(settings.grid_from_world(self.position)))
            * DAffine2::from_scale(settings.world_per_cell().recip())
            * DAffine2::from_scale_angle_translation(scale, self.turn_degrees.to_radians(), DVec2::ZERO)
    }

    /// The share of the points that lie on the map, from a sample of them.
    pub fn share_on(&self, settings: &Settings) -> f64 {
        let (points, local_from_offset) = (self.recording.points(), self.local_from_offset(settings));
        let sample = points.iter().step_by(points.len() / 2000 + 1);
        // A point on the border is on the map, even as a 32-bit float.
        let (half, margin) = (corner_of(settings.bounds.rect().max) / 2.0, 0.01);
        let is_on = |point: &&TrackPoint| {
            (local_from_offset.transform_point2(point.offset.as_dvec2()) - half).abs().cmple(half + margin).all()
        };
        sample.clone().filter(is_on).count() as f64 / sample.len() as f64
    }

    /// Puts them in the middle of a map, as large as fits.
    pub fn fit(&mut self, settings: &Settings) {
        let (sin, cos) = self.turn_degrees.to_radians().sin_cos();
        let size = self.recording.size * cos.abs() + glam::Vec2Swizzles::yx(self.recording.size) * sin.abs();
        let scale = 0.98 * (corner_of(settings.bounds.rect().max) * settings.bounds.cell_size / size).min_element();
        self.position = settings.world_from_grid(settings.centre());
        self.scale = if scale.is_finite() { round_to(scale, 1e9).clamp(1e-9, 1e9) } else { 1.0 };
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!((1e-9..=1e9).contains(&self.scale), "the tracks' scale must be from 1e-9 to 1e9");
        ensure!((1e-9..=1e12).contains(&self.rate), "the tracks' rate must be from 1e-9 to 1e12");
        ensure!(self.position.length() < 1e12, "the tracks are too far from the map");
        Ok(())
    }
}

/// As a map's file holds it: the points are five little-endian words each, packed as an export's grids are.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Packed {
    #[schemars(with = "[f64; 2]")]
    middle: DVec2,
    teams: Vec<String>,
    points: usize,
    data: String,
}

impl From<Recording> for Packed {
    fn from(Recording { middle, teams, points, .. }: Recording) -> Self {
        let words: &[u32] = bytemuck::cast_slice(&points);
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Self { middle, teams, points: points.len(), data: grid::pack(&bytes) }
    }
}

impl TryFrom<Packed> for Recording {
    type Error = anyhow::Error;
    fn try_from(packed: Packed) -> Result<Self> {
        check_count("track points", packed.points, MAX_TRACK_POINTS)?;
        let bytes = grid::unpack("tracks", &packed.data, packed.points * size_of::<TrackPoint>())?;
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        Self::new(packed.middle, packed.teams, bytemuck::cast_slice(&words).to_vec())
    }
}
