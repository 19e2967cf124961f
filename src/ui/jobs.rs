//! Work off the window's thread. The jobs of a queue run one after another, so that two saves cannot overtake each other.

use super::App;
use crate::progress::Progress;
use anyhow::{Result, anyhow};
use eframe::egui;
use std::collections::VecDeque;
use std::thread::JoinHandle;

/// Something to do on the window's thread.
pub type Then = Box<dyn FnOnce(&mut App) -> Result<()> + Send>;
type Work = Box<dyn FnOnce(&Progress) -> Result<Then> + Send>;

pub struct Running {
    pub name: String,
    pub progress: Progress,
    thread: JoinHandle<Result<Then>>,
}

#[derive(Default)]
pub struct Jobs {
    pub running: Option<Running>,
    waiting: VecDeque<(String, Work)>,
}

impl Jobs {
    /// `name` says what is being done. `then` gets the result, unless the work failed.
    pub fn add<T: Send + 'static>(
        &mut self,
        name: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) -> Result<()> + Send + 'static,
    ) {
        self.waiting.push_back((
            name.into(),
            Box::new(|progress| work(progress).map(|result| -> Then { Box::new(|app| then(app, result)) })),
        ));
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    /// Starts the next job if none runs, and returns the outcome of one that has ended. A cancelled one has none.
    pub fn poll(&mut self, ctx: &egui::Context) -> Option<Result<Then>> {
        if self.running.is_none() {
            let ((name, work), progress) = (self.waiting.pop_front()?, Progress::default());
            let shared = progress.clone();
            self.running = Some(Running { name, progress, thread: std::thread::spawn(move || work(&shared)) });
        }
        ctx.request_repaint_after(std::time::Duration::from_millis(30));
        let Running { name, progress, thread } = self.running.take_if(|running| running.thread.is_finished())?;
        let outcome = thread.join().unwrap_or_else(|_| Err(anyhow!("{name} met a fault in Fogwright")));
        (outcome.is_ok() || !progress.is_cancelled()).then_some(outcome)
    }
}
