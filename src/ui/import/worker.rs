//! The dialog's own thread. It reads the file once, then converts and draws it for each change of the settings.

use crate::gpu::{Camera, Gpu, Guides, Renderer, Shot, Shows, Still};
use crate::import::{Kind, Level, Options, Report};
use crate::map::{Map, Object, Overrides, Role, centre_of, round_to};
use crate::play::Play;
use crate::progress::Progress;
use anyhow::{Result, anyhow};
use fogwright_runtime::look::Rgb;
use fogwright_runtime::{Cell, CellRect, limits};
use glam::UVec2;
use image::RgbaImage;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

/// All that the preview depends on.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub options: Options,
    pub into_open_map: bool,
    /// Applies to a map that has no revealer.
    pub adds_revealer: bool,
    pub shows_fog: bool,
    pub pixels: UVec2,
    pub background: Rgb,
}

pub struct Outcome {
    pub request: Request,
    pub kind: Kind,
    pub choices: Vec<String>,
    pub report: Report,
    /// Whether the level and the map that it went on have none of their own.
    pub lacks_revealers: bool,
    pub map: Result<Map>,
    pub picture: Option<RgbaImage>,
}

/// Dropping it stops the work.
pub struct Worker {
    pub progress: Progress,
    requests: Sender<Request>,
    outcomes: Receiver<Result<Outcome>>,
}

impl Worker {
    pub fn start(path: PathBuf, open_map: Map) -> Self {
        let ((requests, inbox), (outbox, outcomes), progress) = (channel::<Request>(), channel(), Progress::default());
        let shared = progress.clone();
        std::thread::spawn(move || {
            let level = match Level::read(&path, &shared) {
                Ok(level) => level,
                Err(cause) => return drop(outbox.send(Err(cause))),
            };
            // A device of its own: the window's fails if it is resized while another thread submits work.
            let renderer = Gpu::headless().map(|gpu| Renderer::new(&gpu));
            while let Ok(first) = inbox.recv() {
                let latest = inbox.try_iter().last().unwrap_or(first);
                _ = outbox.send(Ok(answer(&level, latest, &open_map, &renderer, &shared)));
            }
        });
        Self { progress, requests, outcomes }
    }

    pub fn ask(&self, request: Request) {
        _ = self.requests.send(request);
    }

    /// An error means that the file cannot be read at all.
    pub fn poll(&self) -> Option<Result<Outcome>> {
        match self.outcomes.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(anyhow!("importing met a fault in Fogwright"))),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

fn answer(
    level: &Level,
    request: Request,
    open_map: &Map,
    renderer: &Result<Renderer>,
    progress: &Progress,
) -> Outcome {
    let (kind, mut report) = (level.kind(&request.options), Report::default());
    let mut map = level.import(request.into_open_map.then_some(open_map), &request.options, progress, &mut report);
    let lacks_revealers = map.as_ref().is_ok_and(|map| map.revealers().next().is_none());
    if let (Ok(map), true) = (&mut map, lacks_revealers && request.adds_revealer) {
        add_revealer(map);
    }
    let drawn = map.as_ref().ok().map(|map| progress.report(1.0).and_then(|()| draw(map, &request, kind, renderer)));
    let picture = drawn.and_then(|drawn| drawn.map_err(|cause| report.warnings.push(format!("{cause:#}"))).ok());
    Outcome { kind, choices: level.choices(), request, report, lacks_revealers, map, picture }
}

/// In a clearing near the middle, seeing far enough to show what the level does to sight.
fn add_revealer(map: &mut Map) {
    const TRIES_A_SIDE: i32 = 48;
    let (settings, rect) = (map.settings, map.settings.rect());
    let size = rect.max - rect.min;
    let is_open = |cell| rect.contains(cell) && map.obstacles.get(cell) == 0;
    let cost = |cell: Cell| {
        let room = (0..3).take_while(|&reach| CellRect::of_cell(cell).expand(reach).cells().all(is_open)).count();
        (std::cmp::Reverse(room), centre_of(cell).distance_squared(settings.centre()) as u64)
    };
    let tries = CellRect::of_size(TRIES_A_SIDE as u32, TRIES_A_SIDE as u32).cells();
    let tries = tries.map(|at| rect.min + Cell::new(at.x * size.x / TRIES_A_SIDE, at.y * size.y / TRIES_A_SIDE));
    let cell = tries.min_by_key(|&cell| cost(cell)).unwrap_or(rect.min);
    let radius_cells = (size.x.max(size.y) / 4).clamp(8, limits::MAX_RADIUS_CELLS as i32 / 4);
    let radius = Some(round_to(f64::from(radius_cells) * settings.bounds.cell_size, 1e6));
    let role = Role::Revealer(Overrides { radius, ..Overrides::default() });
    map.add(Object::new("Scout", centre_of(cell), map.catalog.teams[0].id, role));
}

fn draw(map: &Map, request: &Request, kind: Kind, renderer: &Result<Renderer>) -> Result<RgbaImage> {
    let renderer = renderer.as_ref().map_err(|cause| anyhow!("there is no preview: {cause:#}"))?;
    let mut camera = Camera::default();
    camera.fit(map, request.pixels.as_dvec2(), 0.02);
    let mut still = Still::new(renderer, Play::at(map, 0.0)?, None);
    let (units, has_fog) = (still.play.units(None), request.shows_fog && map.revealers().next().is_some());
    let shows = if has_fog { Shows::Fogged } else { Shows::Unfogged };
    // From straight above, gentle ground shows its shape only in contours.
    let guides = Guides { contours: kind.has_ground(), ..Guides::default() };
    let shot =
        Shot { shows, guides, units: &units, background: request.background, ..Shot::new(camera, request.pixels) };
    still.picture(renderer, map.catalog.look(), &shot)
}
