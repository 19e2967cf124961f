//! Plays the map on a thread of its own, under its budget and beside exact fog, and keeps the latest measurements.
//! The window's own play would not do: it stops, jumps, and shares its GPU with the canvas.

use crate::analysis::budget::{Backends, Cost, Price, Pricing, Rig, Truth, exact_play, step};
use crate::gpu::{DrawingCost, FogDrawing, Gpu, GpuSight, Renderer};
use crate::map::Map;
use crate::play::TICKS_PER_SECOND;
use crate::progress::Progress;
use crate::ui::dialogs;
use anyhow::Result;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub const KEPT_TICKS: usize = 300;
const TICKS_BETWEEN_PLACES: u64 = 15;

#[derive(Default)]
pub struct Readings {
    /// Oldest first.
    pub ticks: VecDeque<(Cost, DrawingCost)>,
    pub price: Price,
    /// For each cell, how often it was wrong. Whoever shows it takes it.
    pub times_wrong: Option<Vec<u16>>,
    pub failure: Option<String>,
}

#[derive(Clone)]
struct Order {
    map: Map,
    wants_places: bool,
    progress: Progress,
    readings: Arc<Mutex<Readings>>,
}

#[derive(Default)]
pub struct Monitor {
    order: Option<Order>,
    worker: Option<(Sender<Order>, JoinHandle<()>)>,
}

impl Monitor {
    /// Starts afresh if it was measuring anything else, and returns whether it did.
    pub fn measure(&mut self, map: &Map, wants_places: bool) -> bool {
        let load = super::load_of(map);
        if self.order.as_ref().is_some_and(|order| order.map == load && order.wants_places == wants_places) {
            return false;
        }
        self.stop();
        let order = Order { map: load, wants_places, progress: Progress::default(), readings: Arc::default() };
        let (orders, _) = self.worker.get_or_insert_with(|| {
            let (sender, orders) = channel();
            (sender, std::thread::spawn(move || serve(&orders)))
        });
        if orders.send(order.clone()).is_err() {
            order.readings().failure = Some("Measuring met a fault in Fogwright.".to_owned());
        }
        self.order = Some(order);
        true
    }

    pub fn stop(&mut self) {
        self.order.take().inspect(|order| order.progress.cancel());
    }

    pub fn readings(&self) -> Option<MutexGuard<'_, Readings>> {
        self.order.as_ref().map(Order::readings)
    }

    /// How much of the table is baked.
    pub fn prepared(&self) -> f32 {
        self.order.as_ref().map_or(0.0, |order| order.progress.done())
    }
}

/// A driver may crash if the program ends while another thread is in it.
impl Drop for Monitor {
    fn drop(&mut self) {
        self.stop();
        if let Some((orders, thread)) = self.worker.take() {
            drop(orders);
            _ = thread.join();
        }
    }
}

fn serve(orders: &Receiver<Order>) {
    let renderer = Gpu::for_timing().map(|gpu| Renderer::new(&gpu)).map_err(|cause| dialogs::sentence(&cause));
    let mut backends = Backends::default();
    if let Ok(gpu) = renderer.as_ref().map(|renderer| renderer.gpu.clone()) {
        backends.set_gpu(move || GpuSight::new(&gpu));
    }
    for order in orders.iter().filter(|order| !order.progress.is_cancelled()) {
        let run = |renderer| order.run(renderer, &mut backends).map_err(|cause| dialogs::sentence(&cause));
        let failure = renderer.as_ref().map_err(Clone::clone).and_then(run).err();
        order.readings().failure = failure;
    }
}

impl Order {
    fn readings(&self) -> MutexGuard<'_, Readings> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until it is cancelled, and no faster than a game would.
    fn run(&self, renderer: &Renderer, backends: &mut Backends) -> Result<()> {
        let map = &self.map;
        backends.prepare(map, &self.progress)?;
        let (mut rig, mut exact) = (Rig::new(map, map.catalog.budget(), backends)?, exact_play(map)?);
        let mut drawing = FogDrawing::new(renderer, &mut rig.play)?;
        let mut pricing =
            if self.wants_places { Pricing::with_places(map.settings.bounds.rect()) } else { Pricing::default() };
        while !self.progress.is_cancelled() {
            let began = Instant::now();
            let (cost, changes) = rig.tick()?;
            let drawn = drawing.tick(&mut rig.play, &changes)?;
            step(&mut exact)?;
            pricing.note_delays(&rig.play);
            pricing.compare(rig.play.fog(), &Truth::of(exact.fog()));
            let shows_places = self.wants_places && rig.play.tick() % TICKS_BETWEEN_PLACES == 1;
            let times_wrong = shows_places.then(|| pricing.times_wrong().to_vec());

            let mut readings = self.readings();
            if readings.ticks.len() == KEPT_TICKS {
                readings.ticks.pop_front();
            }
            readings.ticks.push_back((cost, drawn));
            (readings.price, readings.times_wrong) = (pricing.price(), times_wrong.or(readings.times_wrong.take()));
            drop(readings);
            std::thread::sleep(Duration::from_secs_f64(1.0 / TICKS_PER_SECOND).saturating_sub(began.elapsed()));
        }
        Ok(())
    }
}
