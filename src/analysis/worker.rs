//! Keeps the answer to a question up with a changing map, on threads of its own.
//!
//! Nothing ever waits for those threads, and they are not the ones that play and saving use.

use crate::map::Map;
use crate::progress::Progress;
use anyhow::{Result, anyhow};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

/// An answer, with what it is an answer to.
pub struct Answered<Q, A> {
    pub question: Q,
    pub map: Map,
    pub answer: Result<A>,
    /// It is what a run that has not ended had so far.
    pub is_partial: bool,
}

struct Run<Q, A> {
    question: Q,
    map: Map,
    progress: Progress,
    partial: Arc<Mutex<Option<A>>>,
    thread: JoinHandle<Result<A>>,
}

pub struct Worker<Q, A> {
    run: Option<Run<Q, A>>,
    latest: Option<Answered<Q, A>>,
    is_stopped: bool,
}

impl<Q, A> Default for Worker<Q, A> {
    fn default() -> Self {
        Self { run: None, latest: None, is_stopped: false }
    }
}

impl<Q, A> Drop for Worker<Q, A> {
    fn drop(&mut self) {
        self.run.iter().for_each(|run| run.progress.cancel());
    }
}

impl<Q, A> Run<Q, A> {
    /// A cancelled run has none.
    fn outcome(self) -> Option<Result<A>> {
        let outcome = self.thread.join().unwrap_or_else(|_| Err(anyhow!("the analysis met a fault in Fogwright")));
        (outcome.is_ok() || !self.progress.is_cancelled()).then_some(outcome)
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Worker<Q, A> {
    /// The latest answer, which may be to another question or for an older map: see [`Worker::is_current`].
    pub fn latest(&self) -> Option<&Answered<Q, A>> {
        self.latest.as_ref()
    }

    /// Whether the latest answer, whole or not, is for this question and this map.
    pub fn is_current(&self, question: &Q, map: &Map) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.question == *question && latest.map == *map)
    }

    pub fn is_finished(&self, question: &Q, map: &Map) -> bool {
        self.is_current(question, map) && self.latest.as_ref().is_some_and(|latest| !latest.is_partial)
    }

    /// From 0 to 1, while it works.
    pub fn progress(&self) -> Option<f32> {
        self.run.as_ref().filter(|_| !self.is_stopped).map(|run| run.progress.done())
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// A stopped worker starts nothing until it is told to go on.
    pub fn set_stopped(&mut self, is_stopped: bool) {
        self.is_stopped = is_stopped;
    }

    /// Takes up what has been found, and cancels a run that is no longer wanted. Returns whether there is a new answer.
    pub fn poll(&mut self, wanted: Option<(&Q, &Map)>) -> bool {
        let Some(run) = &mut self.run else { return false };
        if self.is_stopped || wanted != Some((&run.question, &run.map)) {
            run.progress.cancel();
        }
        let (question, map, is_partial) = (run.question.clone(), run.map.clone(), !run.thread.is_finished());
        let answer = if is_partial {
            run.partial.lock().unwrap_or_else(PoisonError::into_inner).take().map(Ok)
        } else {
            self.run.take().and_then(Run::outcome)
        };
        answer.map(|answer| self.latest = Some(Answered { question, map, answer, is_partial })).is_some()
    }

    /// Starts `work`, unless the answer is known or an earlier run has yet to end. It may hand in partial answers.
    pub fn ask(
        &mut self,
        question: &Q,
        map: &Map,
        work: impl FnOnce(&Q, &Map, &Progress, &dyn Fn(A)) -> Result<A> + Send + 'static,
    ) {
        if self.run.is_some() || self.is_stopped || self.is_finished(question, map) {
            return;
        }
        let (progress, partial) = (Progress::default(), Arc::new(Mutex::new(None)));
        let shared = (question.clone(), map.clone(), progress.clone(), Arc::clone(&partial));
        let thread = std::thread::spawn(move || {
            let (question, map, progress, partial) = shared;
            let hand_in = move |answer| *partial.lock().unwrap_or_else(PoisonError::into_inner) = Some(answer);
            rayon::ThreadPoolBuilder::new().build()?.install(move || work(&question, &map, &progress, &hand_in))
        });
        self.run = Some(Run { question: question.clone(), map: map.clone(), progress, partial, thread });
    }
}
