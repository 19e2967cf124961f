//! Times work on the GPU: by its own timestamps where they can be trusted, and otherwise by waiting for it.

use super::Gpu;
use anyhow::Result;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use wgpu::{BufferUsages, Features};

pub(super) const TIMESTAMPS: Features = Features::TIMESTAMP_QUERY.union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
const MOST_STAMPS: u32 = 64;

/// Stamps the start and the end of each submission.
#[derive(Debug)]
pub(super) struct Stamps {
    queries: wgpu::QuerySet,
    written: AtomicU32,
}

#[derive(Debug, Clone, Copy)]
pub struct Timed {
    pub time: Duration,
    pub by_timestamps: bool,
}

impl Stamps {
    pub(super) fn write(&self, encoder: &mut wgpu::CommandEncoder) {
        let index = self.written.fetch_add(1, Relaxed);
        if index < MOST_STAMPS {
            encoder.write_timestamp(&self.queries, index);
        }
    }
}

impl Gpu {
    /// A device of its own for [`Gpu::time`], so that no other work is counted. A software adapter's timestamps are
    /// not of the work, so they are not taken.
    pub fn for_timing() -> Result<Self> {
        let gpu = Self::headless_with(TIMESTAMPS)?;
        Ok(if gpu.is_software() { gpu } else { gpu.stamped() })
    }

    fn stamped(self) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: MOST_STAMPS };
        let stamps =
            || Stamps { queries: self.device.create_query_set(&descriptor), written: AtomicU32::new(0) }.into();
        Self { stamps: self.device.features().contains(TIMESTAMPS).then(stamps), ..self.clone() }
    }

    /// How long the GPU takes over what `work` submits.
    pub fn time(&self, work: impl FnOnce()) -> Result<Timed> {
        self.stamps.iter().for_each(|stamps| stamps.written.store(0, Relaxed));
        let waited = self.time_by_waiting(work)?;
        // Stamps that run backward, stand still or outlast the wait are wrong.
        let stamped = self.stamped_time()?.filter(|time| !time.is_zero() && *time <= waited);
        Ok(Timed { time: stamped.unwrap_or(waited), by_timestamps: stamped.is_some() })
    }

    /// From the start of `work` until the GPU is done with it.
    pub fn time_by_waiting(&self, work: impl FnOnce()) -> Result<Duration> {
        let began = Instant::now();
        work();
        self.finish().map(|()| began.elapsed())
    }

    fn stamped_time(&self) -> Result<Option<Duration>> {
        let Some(Stamps { queries, written }) = self.stamps.as_deref() else { return Ok(None) };
        let count = written.load(Relaxed);
        if !(2..=MOST_STAMPS).contains(&count) {
            return Ok(None);
        }
        let resolved = self.buffer(8 * u64::from(count), BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let readable = self.buffer(resolved.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.submit(|encoder| {
            encoder.resolve_query_set(queries, 0..count, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, resolved.size());
        });
        readable.map_async(wgpu::MapMode::Read, .., |_| {});
        self.finish()?;
        let stamps: Vec<u64> =
            readable.get_mapped_range(..)?.as_chunks().0.iter().map(|&stamp| u64::from_le_bytes(stamp)).collect();
        let ticks: Option<u64> = stamps.as_chunks().0.iter().map(|&[start, end]| end.checked_sub(start)).sum();
        Ok(ticks
            .map(|ticks| Duration::from_nanos((ticks as f64 * f64::from(self.queue.get_timestamp_period())) as u64)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timestamps_are_read_where_the_adapter_has_them_and_trusted_only_on_hardware() {
        let gpu = Gpu::for_timing().unwrap();
        let buffer = gpu.buffer(1 << 24, BufferUsages::COPY_DST);
        let clear = |gpu: &Gpu| gpu.submit(|encoder| encoder.clear_buffer(&buffer, 0, None));
        let timed = gpu.time(|| clear(&gpu)).unwrap();
        assert!(!timed.time.is_zero());
        assert!(!(timed.by_timestamps && gpu.is_software()));

        let stamped = gpu.stamped();
        clear(&stamped);
        assert_eq!(stamped.stamped_time().unwrap().is_some(), stamped.device.features().contains(TIMESTAMPS));
    }
}
