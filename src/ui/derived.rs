use crate::progress::Progress;
use anyhow::{Result, anyhow};
use eframe::egui;
use std::thread::JoinHandle;
use std::time::Duration;

/// A value that is computed off the window's thread, again whenever its input changes.
pub struct Derived<Input, Value> {
    input: Option<Input>,
    running: Option<(JoinHandle<Result<Value>>, Progress)>,
    /// It may be of an earlier input.
    pub latest: Option<Result<Value>>,
}

impl<Input, Value> Default for Derived<Input, Value> {
    fn default() -> Self {
        Self { input: None, running: None, latest: None }
    }
}

impl<Input: PartialEq + Clone + Send + 'static, Value: Send + 'static> Derived<Input, Value> {
    /// Returns whether `latest` is of this input.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        input: Input,
        compute: fn(&Input, &Progress) -> Result<Value>,
    ) -> bool {
        if let Some((thread, progress)) = self.running.take_if(|(thread, _)| thread.is_finished()) {
            if progress.is_cancelled() {
                self.input = None;
            } else {
                self.latest = Some(thread.join().unwrap_or_else(|_| Err(anyhow!("it met a fault in Fogwright"))));
            }
        }
        if self.input.as_ref() != Some(&input) {
            if let Some((_, progress)) = &self.running {
                progress.cancel();
            } else {
                let progress = Progress::default();
                let shared = progress.clone();
                self.input = Some(input.clone());
                self.running = Some((std::thread::spawn(move || compute(&input, &shared)), progress));
            }
        }
        if self.running.is_some() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
        self.running.is_none()
    }
}

impl<Input, Value> Drop for Derived<Input, Value> {
    fn drop(&mut self) {
        self.running.iter().for_each(|(_, progress)| progress.cancel());
    }
}
