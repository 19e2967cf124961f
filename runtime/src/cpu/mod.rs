//! The tuned backend. It gives the reference's bits, by one of two methods that it picks for each revealer:
//!
//! - `beams`, where each cell either stops every line or none: walls, brush and levels.
//! - `horizon`, where that depends on the line's height: hills and low obstacles.
//!
//! `scene` makes that choice from the `survey` of the map. Both methods mark the cells with a clear line in `planes`,
//! and `lighting` turns those into the mask.

mod beams;
mod bits;
mod cone;
mod doubts;
mod horizon;
mod layout;
mod lighting;
mod octants;
mod planes;
mod quadrants;
mod ray;
mod scene;
mod seen;
mod sorting;
mod survey;
mod wedge;

use crate::{Backend, CellRect, Mask, Revealer, Terrain};
use fearless_simd::{Level, Simd, dispatch};
use horizon::Horizon;
use planes::Planes;
use quadrants::{Circle, Frame};
use rayon::prelude::*;
use scene::Scene;
use std::cell::RefCell;
use survey::Survey;

/// A batch whose radii, in cells, add up to less than this is done before other threads could wake.
const LEAST_SHARED_WORK: i32 = 512;

/// From this reach, beams cost little beside heights, and are swept first to find how far walls let sight go.
const LEAST_SCOUTED_REACH: usize = 48;

/// The working memory for heights grows with the square of the radius, so past this reach it is given back.
const LARGEST_KEPT_REACH: usize = 512;

/// The fast backend: SIMD chosen at run time, on the threads of the current rayon pool.
#[derive(Debug)]
pub struct Cpu {
    level: Level,
    survey: Option<Survey>,
}

impl Default for Cpu {
    fn default() -> Self {
        Self { level: Level::new(), survey: None }
    }
}

#[cfg(feature = "testing")]
impl Cpu {
    /// One backend for each instruction set that this processor has.
    pub fn at_every_simd_level() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_sse2().map(Simd::level),
            best.as_sse4_2().map(Simd::level),
            best.as_avx2().map(Simd::level),
            best.as_avx512().map(Simd::level),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(|level| Self { level, survey: None }).collect()
    }
}

impl Backend for Cpu {
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        let (level, survey) = (self.level, &*self.survey.get_or_insert_with(|| Survey::new(terrain)));
        let mask = |revealer: &Revealer| {
            SCRATCH.with_borrow_mut(|scratch| dispatch!(level, simd => scratch.mask(simd, terrain, survey, revealer)))
        };
        if is_worth_sharing(revealers) {
            revealers.par_iter().map(mask).collect()
        } else {
            revealers.iter().map(mask).collect()
        }
    }

    fn terrain_changed(&mut self, terrain: &Terrain, changed: CellRect) {
        if let Some(survey) = &mut self.survey {
            survey.update(terrain, changed);
        }
    }
}

fn is_worth_sharing(revealers: &[Revealer]) -> bool {
    let mut work = 0;
    let is_enough = |revealer: &Revealer| {
        work += revealer.reach() + 1;
        work >= LEAST_SHARED_WORK
    };
    revealers.len() > 1 && rayon::current_num_threads() > 1 && revealers.iter().any(is_enough)
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// Memory that a thread reuses from one revealer to the next.
#[derive(Default)]
struct Scratch {
    circle: Circle,
    obstacles: Vec<scene::Obstacle>,
    planes: Planes,
    beams: Vec<beams::Beam>,
    horizon: Horizon,
}

impl Scratch {
    #[inline(always)]
    fn mask<S: Simd>(&mut self, simd: S, terrain: &Terrain, survey: &Survey, revealer: &Revealer) -> Mask {
        let window = revealer.window(terrain.rect());
        if window.is_empty() {
            return Mask::new(window);
        }
        let widths = self.circle.widths(revealer.range_squared());
        let mut frame = Frame::new(revealer.cell, window, widths);
        let mut scene = Scene::new(terrain, survey, revealer, window, &mut self.obstacles);
        if scene.needs_heights && scene.has_unlimited_obstacles && frame.reach() >= LEAST_SCOUTED_REACH {
            self.planes.reset(&frame);
            beams::sweep(simd, &scene, &frame, &mut self.planes, &mut self.beams);
            let in_sight = self.planes.bounds_of_clear(simd, &frame).expand(1).intersect(window);
            frame = Frame::new(revealer.cell, in_sight, widths);
            scene = Scene::new(terrain, survey, revealer, in_sight, &mut self.obstacles);
        }
        self.planes.reset(&frame);
        if scene.needs_heights {
            self.horizon.sweep(simd, &scene, &frame, &mut self.planes);
            if frame.reach() > LARGEST_KEPT_REACH {
                self.horizon = Horizon::default();
            }
        } else {
            beams::sweep(simd, &scene, &frame, &mut self.planes, &mut self.beams);
        }
        lighting::reveal(simd, &scene, &frame, &mut self.planes, window)
    }
}
