//! The bridge between the renderer and egui: it steps play, and turns views into textures that egui can show.

use super::preferences::{Preferences, SightBackend};
use crate::edit::Editor;
use crate::gpu::{Dress, Gpu, GpuSight, Quality, Renderer, Shot, Stage, View};
use crate::map::Map;
use crate::play::{Caster, Play, Unit};
use anyhow::Result;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use fogwright_runtime::look::Look;
use glam::UVec2;
use std::rc::Rc;
use std::time::Duration;

/// A long replay takes this much of each frame.
const PLAY_TIME_A_FRAME: Duration = Duration::from_millis(20);

/// A texture of ours, as egui knows it.
pub struct Shown {
    state: RenderState,
    registered: Option<(TextureId, wgpu::TextureView)>,
}

impl Shown {
    pub fn id_of(&mut self, texture: &wgpu::TextureView) -> TextureId {
        let (mut renderer, device, filter) =
            (self.state.renderer.write(), &self.state.device, wgpu::FilterMode::Linear);
        let (id, known) = self
            .registered
            .get_or_insert_with(|| (renderer.register_native_texture(device, texture, filter), texture.clone()));
        if known != texture {
            renderer.update_egui_texture_from_wgpu_texture(device, texture, filter, *id);
            *known = texture.clone();
        }
        *id
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        self.registered.iter().for_each(|(id, _)| self.state.renderer.write().free_texture(id));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Main,
    /// The look that the main one is compared with.
    Compared,
    Minimap,
}

pub struct Preview {
    pub renderer: Renderer,
    state: RenderState,
    stage: Stage,
    dress: Dress,
    compared: Option<Dress>,
    panes: [(View, Shown); 3],
    sight: Option<GpuSight>,
    /// As of the latest update.
    pub units: Rc<[Unit]>,
    /// The map and the viewer that the units were listed for, and whether time moved any.
    listed: Option<(Map, Option<usize>, bool)>,
}

impl Preview {
    pub fn new(state: &RenderState, play: &Play) -> Result<Self> {
        let gpu = Gpu::new(state.device.clone(), state.queue.clone());
        let (renderer, stage) = (Renderer::new(&gpu), Stage::new(&gpu, play));
        gpu.check()?;
        Ok(Self {
            dress: Dress::new(&renderer, &stage, Quality::LIGHT),
            compared: None,
            panes: [(); 3].map(|()| (View::new(&gpu, UVec2::ONE), Shown { state: state.clone(), registered: None })),
            sight: None,
            units: Rc::default(),
            listed: None,
            state: state.clone(),
            renderer,
            stage,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    pub fn uses_gpu_sight(&self) -> bool {
        self.sight.is_some()
    }

    pub fn new_shown(&self) -> Shown {
        Shown { state: self.state.clone(), registered: None }
    }

    pub fn is_busy(&self) -> bool {
        self.dress.is_busy() || self.compared.as_ref().is_some_and(Dress::is_busy)
    }

    pub fn take_warning(&mut self) -> Option<anyhow::Error> {
        self.dress.warnings.pop()
    }

    /// Brings play up to the map, and the GPU up to play. Returns whether an edit or a scrub changed the fog.
    pub fn update(
        &mut self,
        editor: &mut Editor,
        preferences: &Preferences,
        team: Option<usize>,
        compared: Option<&Look>,
        seconds: f64,
    ) -> Result<bool> {
        let (renderer, gpu) = (&self.renderer, &self.renderer.gpu);
        let wants_gpu = preferences.backend == SightBackend::Gpu
            || (preferences.backend == SightBackend::Automatic && !gpu.is_software());
        if let Some(mut sight) = self.sight.take_if(|_| !wants_gpu) {
            editor.play.settle(&mut sight)?;
        } else if wants_gpu && self.sight.is_none() {
            self.sight = Some(GpuSight::new(gpu));
        }
        let was_busy = editor.play.is_busy();
        let caster = self.sight.as_mut().map(|sight| sight as &mut dyn Caster);
        let changes = editor.play.update(editor.document.map(), caster, PLAY_TIME_A_FRAME)?;
        self.stage.hides_obstacles = editor.layers.obstacles.hidden;
        self.stage.update(gpu, &mut editor.play, &changes, team, self.sight.as_mut());

        let quality = if gpu.is_software() && !preferences.full_quality { Quality::LIGHT } else { Quality::FULL };
        let fade = if changes.jumped { f64::INFINITY } else { seconds };
        let map = editor.map();
        // Units that stand still and all show are not listed again for a stroke of paint.
        let (has_motion, has_played) = (editor.play.has_motion(), was_busy || changes.stepped);
        let is_current = |(old, viewer, had_motion): (Map, Option<usize>, bool)| {
            let are_alike = old.catalog == map.catalog && map.changed_objects(&old).next().is_none();
            are_alike && viewer == team && !(has_played && (team.is_some() || has_motion || had_motion))
        };
        if !self.listed.replace((map.clone(), team, has_motion)).is_some_and(is_current) {
            self.units = editor.play.units(team).into();
        }
        self.compared =
            compared.map(|_| self.compared.take().unwrap_or_else(|| Dress::new(renderer, &self.stage, quality)));
        for (dress, look) in
            [(&mut self.dress, map.catalog.look())].into_iter().chain(self.compared.as_mut().zip(compared))
        {
            if dress.quality != quality {
                *dress = Dress::new(renderer, &self.stage, quality);
            }
            dress.update(renderer, &self.stage, map, look, fade);
        }
        Ok(changes.jumped)
    }

    pub fn draw(&mut self, pane: Pane, play: &Play, shot: &Shot) -> TextureId {
        let dress = self.compared.as_ref().filter(|_| pane == Pane::Compared).unwrap_or(&self.dress);
        let (view, shown) = &mut self.panes[pane as usize];
        view.draw(&self.renderer, &mut self.stage, dress, play, shot, |_| {});
        shown.id_of(view.picture())
    }

    pub fn picture(&self) -> Result<image::RgbaImage> {
        self.gpu().read_picture(self.panes[Pane::Main as usize].0.picture())
    }
}
