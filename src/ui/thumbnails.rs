//! Small pictures of looks, all of one corner of the sample map.

use super::preview::{Preview, Shown};
use crate::gpu::{Camera, CameraKind, Shot, Still};
use crate::map::samples;
use crate::play::Play;
use eframe::egui::{self, TextureId};
use fogwright_runtime::look::Look;
use glam::{DVec2, UVec2};

const SIZE: UVec2 = UVec2::new(240, 150);
const SECONDS: f64 = 8.0;

#[derive(Default)]
pub struct Thumbnails {
    still: Option<Still>,
    /// By place in the gallery.
    drawn: Vec<(Look, Shown, TextureId)>,
    last_pass: u64,
}

impl Thumbnails {
    /// At most one is drawn in a frame, and none during a drag; until then a place shows what it did, or nothing.
    pub fn get(&mut self, ctx: &egui::Context, preview: &Preview, place: usize, look: &Look) -> Option<TextureId> {
        if self.drawn.get(place).is_none_or(|(drawn, ..)| drawn != look) && !ctx.input(|input| input.pointer.any_down())
        {
            ctx.request_repaint();
            if place <= self.drawn.len()
                && std::mem::replace(&mut self.last_pass, ctx.cumulative_pass_nr()) != self.last_pass
            {
                self.draw(preview, place, look);
            }
        }
        self.drawn.get(place).map(|&(.., id)| id)
    }

    fn draw(&mut self, preview: &Preview, place: usize, look: &Look) {
        let renderer = &preview.renderer;
        let still = self.still.get_or_insert_with(|| {
            Still::new(renderer, Play::at(&samples::ALL[0].open(), SECONDS).expect("the sample plays"), None)
        });
        let mut camera = Camera { kind: CameraKind::Game, span: 52.0, ..Camera::default() };
        camera.look_at(still.play.map(), DVec2::new(66.0, 72.0));
        let units = still.play.units(None);
        let shot = Shot { seconds: look.snow.build_up_seconds.max(SECONDS), units: &units, ..Shot::new(camera, SIZE) };
        let mut shown = preview.new_shown();
        still.view = crate::gpu::View::new(&renderer.gpu, SIZE);
        let id = shown.id_of(still.draw(renderer, look, &shot).expect("a thumbnail is within the size limit"));
        self.drawn.splice(place..(place + 1).min(self.drawn.len()), [(look.clone(), shown, id)]);
    }
}
