//! What it costs to draw a play's fog, stage by stage.

use super::{Camera, Dress, Quality, Renderer, Shot, Stage, View};
use crate::play::{Changes, Play, TICKS_PER_SECOND};
use anyhow::Result;
use fogwright_runtime::look::Rgb;
use glam::UVec2;

/// A software adapter takes several ticks' time over one composite, so there it is timed only now and then.
const SOFTWARE_COMPOSITE_TICKS: u64 = 15;

/// Of one tick, in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DrawingCost {
    pub upload: f64,
    pub soften: f64,
    /// And whether timestamps measured it.
    pub composite: Option<(f64, bool)>,
}

/// The first team's fog, over a picture of the whole map.
pub struct FogDrawing<'a> {
    renderer: &'a Renderer,
    stage: Stage,
    dress: Dress,
    view: View,
}

impl<'a> FogDrawing<'a> {
    pub const SIZE: UVec2 = UVec2::new(1280, 720);

    /// The renderer is on a device from [`super::Gpu::for_timing`].
    pub fn new(renderer: &'a Renderer, play: &mut Play) -> Result<Self> {
        let gpu = &renderer.gpu;
        let mut stage = Stage::new(gpu, play);
        stage.update(gpu, play, &Changes::default(), Some(0), None);
        let mut dress = Dress::new(renderer, &stage, Quality::LIGHT);
        dress.update(renderer, &stage, play.map(), play.map().catalog.look(), f64::INFINITY);
        gpu.finish().map(|()| Self { renderer, stage, dress, view: View::new(gpu, Self::SIZE) })
    }

    /// Follows each tick of the play.
    pub fn tick(&mut self, play: &mut Play, changes: &Changes) -> Result<DrawingCost> {
        let Self { renderer, stage, dress, view } = self;
        let (gpu, milliseconds) = (&renderer.gpu, |time: std::time::Duration| 1000.0 * time.as_secs_f64());
        // Most of this is the CPU's work, which no timestamp covers.
        let upload = gpu.time_by_waiting(|| stage.update(gpu, play, changes, Some(0), None))?;
        let map = play.map();
        let soften = gpu.time(|| dress.update(renderer, stage, map, map.catalog.look(), 1.0 / TICKS_PER_SECOND))?;
        let mut composite = None;
        if !gpu.is_software() || play.tick() % SOFTWARE_COMPOSITE_TICKS == 1 {
            let mut camera = Camera::default();
            camera.fit(map, Self::SIZE.as_dvec2(), 0.0);
            let mut draw = |background| {
                view.draw(renderer, stage, dress, play, &Shot { background, ..Shot::new(camera, Self::SIZE) }, |_| {})
            };
            // The first draw brings the scene up to date, so that the second is the composite alone.
            gpu.time_by_waiting(|| draw(Rgb::hex(0)))?;
            let timed = gpu.time(|| draw(Rgb::hex(1)))?;
            composite = Some((milliseconds(timed.time), timed.by_timestamps));
        }
        Ok(DrawingCost { upload: milliseconds(upload), soften: milliseconds(soften.time), composite })
    }
}
