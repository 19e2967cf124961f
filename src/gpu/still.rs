//! One moment of a map, drawn off screen by the same passes as the window's canvas.

use super::{Dress, Quality, Renderer, Shot, Stage, View};
use crate::play::{Changes, Play};
use anyhow::{Result, ensure};
use fogwright_runtime::look::Look;

pub struct Still {
    pub play: Play,
    pub stage: Stage,
    pub dress: Dress,
    pub view: View,
}

impl Still {
    /// Shows what one team sees, or what any does.
    pub fn new(renderer: &Renderer, mut play: Play, team: Option<usize>) -> Self {
        let gpu = &renderer.gpu;
        let mut stage = Stage::new(gpu, &play);
        stage.update(gpu, &mut play, &Changes::default(), team, None);
        Self { dress: Dress::new(renderer, &stage, Quality::FULL), view: View::new(gpu, glam::UVec2::ONE), play, stage }
    }

    pub fn draw(&mut self, renderer: &Renderer, look: &Look, shot: &Shot) -> Result<&wgpu::TextureView> {
        let most = renderer.gpu.device.limits().max_texture_dimension_2d.min(8192);
        ensure!(
            shot.size.min_element() >= 1 && shot.size.max_element() <= most,
            "a picture's sides must be from 1 to {most} pixels"
        );
        self.dress.update(renderer, &self.stage, self.play.map(), look, f64::INFINITY);
        self.dress.load_pictures(renderer, self.play.map(), true);
        self.view.draw(renderer, &mut self.stage, &self.dress, &self.play, shot, |_| {});
        Ok(self.view.picture())
    }

    pub fn picture(&mut self, renderer: &Renderer, look: &Look, shot: &Shot) -> Result<image::RgbaImage> {
        renderer.gpu.read_picture(self.draw(renderer, look, shot)?)
    }
}
