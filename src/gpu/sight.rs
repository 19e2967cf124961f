//! The sight rule on the GPU. Masks stay in an arena there, from which the fog is drawn; copies reach the CPU later.

use super::Gpu;
use super::shaders::{self, shader_struct};
use super::sight_terrain::SightTerrain;
use crate::play::Caster;
use fogwright_runtime::{Backend, CellRect, Mask, Revealer, Rule, Terrain};
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, OnceLock};
use wgpu::BufferUsages;

/// The cap on cached masks, and the largest storage binding that every adapter allows.
const MOST_ARENA_WORDS: u32 = 32 << 20;
const MOST_WORKGROUPS: u32 = 65_535;
/// Tiles times their revealer's reach. It keeps one submission far below the time after which a driver gives up.
const MOST_WORK_A_SUBMISSION: u32 = 1 << 22;

shader_struct!(Job in SIGHT, tested by job_is_laid_out_as_in_the_shader {
    cell: [i32; 2],
    window_min: [i32; 2],
    window_max: [i32; 2],
    cone_left: [i32; 2],
    cone_right: [i32; 2],
    cone_kind: u32,
    radius_squared: u32,
    near_squared: u32,
    eye: i32,
    target_height: i32,
    blocked_by: u32,
    closing_ground: i32,
    own_patch: u32,
    first_word: u32,
    words_per_row: u32,
    first_tile: u32,
    is_level: u32,
});

pub struct GpuSight {
    gpu: Gpu,
    sight: wgpu::ComputePipeline,
    merge: wgpu::ComputePipeline,
    terrain: Option<SightTerrain>,
    arena: wgpu::Buffer,
    used_words: u32,
    /// Where each mask that is still right starts in the arena.
    cached: HashMap<Revealer, u32>,
    /// For each start, the copies that hold its masks.
    started: VecDeque<Vec<Readback>>,
}

struct Readback {
    buffer: wgpu::Buffer,
    /// Set once mapping has ended, to whether it worked.
    mapped: Arc<OnceLock<bool>>,
    windows: Vec<CellRect>,
}

impl GpuSight {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            sight: gpu.compute_pipeline(shaders::SIGHT),
            merge: gpu.compute_pipeline(shaders::MERGE),
            terrain: None,
            arena: new_arena(gpu, 1 << 18),
            used_words: 0,
            cached: HashMap::new(),
            started: VecDeque::new(),
        }
    }

    /// Adds what the revealers reveal to `visible`, which is laid out as a map-wide [`Mask`]. Nothing is read back.
    pub fn merge_into(&mut self, terrain: &Terrain, revealers: &[Revealer], visible: &wgpu::Buffer) {
        let row = self.gpu.uniform([words_per_row(terrain.rect()), 0, 0, 0]);
        for group in groups(terrain.rect(), revealers) {
            let starts = self.cast(terrain, group);
            let jobs: Vec<Job> =
                group.iter().zip(starts).filter_map(|(revealer, start)| job(terrain, revealer, start)).collect();
            if !jobs.is_empty() {
                let (gpu, buffer) = (&self.gpu, self.gpu.buffer_of(&jobs, BufferUsages::STORAGE));
                gpu.submit(|encoder| {
                    gpu.dispatch(
                        encoder,
                        &self.merge,
                        &[&buffer, &self.arena, &row, visible],
                        [jobs.len() as u32, 1, 1],
                    )
                });
            }
        }
    }

    /// Forgets the cached masks, so that every revealer is computed again.
    pub fn clear_cache(&mut self) {
        self.cached.clear();
        self.used_words = 0;
    }

    /// Computes those of a group's masks that the arena lacks, and returns where each starts.
    fn cast(&mut self, terrain: &Terrain, group: &[Revealer]) -> Vec<u32> {
        let words = |revealer: &Revealer| mask_words(revealer.window(terrain.rect()));
        let missing: u32 = group.iter().filter(|revealer| !self.cached.contains_key(revealer)).map(words).sum();
        let capacity = (self.arena.size() / 4) as u32;
        if self.used_words + missing > capacity {
            // Room for many ticks makes starting over rare.
            let wanted = group.iter().map(words).sum::<u32>().max(capacity / 4).saturating_mul(8).min(MOST_ARENA_WORDS);
            if wanted > capacity {
                self.arena = new_arena(&self.gpu, wanted);
            }
            self.clear_cache();
        }
        let (first_new, mut jobs) = (self.used_words, Vec::new());
        let mut start_of = |revealer: &Revealer| {
            *self.cached.entry(*revealer).or_insert_with(|| {
                let start = self.used_words;
                self.used_words += words(revealer);
                jobs.extend(job(terrain, revealer, start));
                start
            })
        };
        let starts = group.iter().map(&mut start_of).collect();
        if !jobs.is_empty() {
            self.dispatch(terrain, jobs, first_new);
        }
        starts
    }

    fn dispatch(&mut self, terrain: &Terrain, mut jobs: Vec<Job>, first_word: u32) {
        let (mut tiles, mut reach) = (0, 1);
        for job in &mut jobs {
            job.first_tile = tiles;
            let ([west, north], [east, south]) = (job.window_min, job.window_max);
            tiles += (((east + 7) / 8 - west / 8) * ((south - north + 7) / 8)) as u32;
            reach = reach.max(job.radius_squared.isqrt());
        }
        let gpu = &self.gpu;
        let SightTerrain { materials, ground, obstacles, patches, peaks } =
            &*self.terrain.get_or_insert_with(|| SightTerrain::new(gpu, terrain));
        let jobs = gpu.buffer_of(&jobs, BufferUsages::STORAGE);
        let at_once = (MOST_WORK_A_SUBMISSION / reach).min(MOST_WORKGROUPS);
        for first in (0..tiles).step_by(at_once as usize) {
            gpu.submit(|encoder| {
                if first == 0 {
                    encoder.clear_buffer(&self.arena, bytes(first_word), Some(bytes(self.used_words - first_word)));
                }
                let first_tile = gpu.uniform([first, 0, 0, 0]);
                let groups = [at_once.min(tiles - first), 1, 1];
                gpu.dispatch(
                    encoder,
                    &self.sight,
                    &[&jobs, &self.arena, &first_tile, materials, ground, obstacles, patches, peaks],
                    groups,
                );
            });
        }
    }

    fn read_back(&mut self, terrain: &Terrain, group: &[Revealer]) -> Readback {
        let starts = self.cast(terrain, group);
        let windows: Vec<CellRect> = group.iter().map(|revealer| revealer.window(terrain.rect())).collect();
        let spans: Vec<(u32, u32)> = starts.into_iter().zip(windows.iter().map(|&window| mask_words(window))).collect();
        let total: u32 = spans.iter().map(|&(_, words)| words).sum();
        let buffer = self.gpu.buffer(bytes(total.max(2)), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.gpu.submit(|encoder| {
            let mut written = 0;
            for run in spans.chunk_by(|&(start, words), &(next, _)| start + words == next) {
                let words = run.iter().map(|&(_, words)| words).sum();
                encoder.copy_buffer_to_buffer(&self.arena, bytes(run[0].0), &buffer, bytes(written), bytes(words));
                written += words;
            }
        });
        let mapped = Arc::new(OnceLock::new());
        let outcome = Arc::clone(&mapped);
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = outcome.set(result.is_ok()));
        Readback { buffer, mapped, windows }
    }
}

impl Readback {
    fn masks(&self) -> Option<Vec<Mask>> {
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        let mut words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        Some(
            self.windows
                .iter()
                .map(|&window| Mask::from_words(window, words.by_ref().take(mask_words(window) as usize / 2).collect()))
                .collect(),
        )
    }
}

impl Caster for GpuSight {
    fn start(&mut self, terrain: &Terrain, revealers: &[Revealer]) {
        let copies = groups(terrain.rect(), revealers).map(|group| self.read_back(terrain, group)).collect();
        self.started.push_back(copies);
    }

    fn take(&mut self, wait: bool) -> Option<Vec<Mask>> {
        let has_ended = |copies: &Vec<Readback>| copies.iter().all(|copy| copy.mapped.get().is_some());
        self.gpu.device.poll(wgpu::PollType::Poll).ok()?;
        // Another thread's poll may still be running the callbacks when this one returns.
        while wait && !has_ended(self.started.front()?) {
            self.gpu.finish().ok()?;
        }
        let copies = self.started.pop_front_if(|copies| has_ended(copies))?;
        Some(copies.iter().map(Readback::masks).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn reset(&mut self) {
        self.clear_cache();
        self.started.clear();
        self.terrain = None;
    }
}

impl Backend for GpuSight {
    /// If the device fails there are no masks, and [`Gpu::check`] says why.
    fn masks(&mut self, terrain: &Terrain, revealers: &[Revealer]) -> Vec<Mask> {
        self.start(terrain, revealers);
        self.take(true).unwrap_or_default()
    }

    fn terrain_changed(&mut self, terrain: &Terrain, changed: CellRect) {
        self.cached.retain(|revealer, _| !revealer.window(terrain.rect()).overlaps(changed));
        if let Some(uploaded) = &self.terrain {
            uploaded.update(&self.gpu, terrain, changed);
        }
    }
}

/// A new backend on the GPU, or without one on the CPU.
pub fn sight_backend(gpu: Option<&Gpu>) -> Box<dyn Backend> {
    match gpu {
        Some(gpu) => Box::new(GpuSight::new(gpu)),
        None => Box::new(fogwright_runtime::Cpu::default()),
    }
}

/// `None` for a revealer off the map.
fn job(terrain: &Terrain, revealer: &Revealer, first_word: u32) -> Option<Job> {
    let window = Some(revealer.window(terrain.rect())).filter(|window| !window.is_empty())?;
    let ground = terrain.ground_at(revealer.cell);
    let (cone_left, cone_right, cone_kind) =
        revealer.cone.map(|cone| (cone.left, cone.right, 1 + u32::from(cone.wide))).unwrap_or_default();
    Some(Job {
        cell: revealer.cell.into(),
        window_min: window.min.into(),
        window_max: window.max.into(),
        cone_left: cone_left.map(i32::from),
        cone_right: cone_right.map(i32::from),
        cone_kind,
        radius_squared: revealer.range_squared(),
        near_squared: revealer.near_squared,
        eye: i32::from(ground) + i32::from(revealer.eye),
        target_height: revealer.target.into(),
        blocked_by: revealer.blocked_by,
        closing_ground: if revealer.is_blocked_by(0) { terrain.rule().next_level_above(ground) } else { i32::MAX },
        own_patch: terrain.patch_at(revealer.cell),
        first_word,
        words_per_row: words_per_row(window),
        first_tile: 0,
        is_level: (terrain.rule() != Rule::LineOfSight).into(),
    })
}

/// Runs of revealers whose masks fit in the arena together.
fn groups(map: CellRect, mut rest: &[Revealer]) -> impl Iterator<Item = &[Revealer]> {
    std::iter::from_fn(move || {
        let mut words = 0;
        let fits = |revealer: &&Revealer| {
            words += mask_words(revealer.window(map));
            words <= MOST_ARENA_WORDS / 2
        };
        let count = rest.iter().take(MOST_WORKGROUPS as usize).take_while(fits).count();
        rest.split_off(..count).filter(|group| !group.is_empty())
    })
}

fn new_arena(gpu: &Gpu, words: u32) -> wgpu::Buffer {
    gpu.buffer(bytes(words), BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
}

/// In the shader's words, of 32 bits.
pub(super) fn words_per_row(rect: CellRect) -> u32 {
    2 * Mask::words_per_row(rect) as u32
}

fn mask_words(window: CellRect) -> u32 {
    words_per_row(window) * window.rows() as u32
}

fn bytes(words: u32) -> u64 {
    4 * u64::from(words)
}
