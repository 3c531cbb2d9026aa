//! Slow work for many askers: one piece runs at a time, and only a few may wait.

use std::sync::{Arc, Mutex, PoisonError};

pub struct Queue {
    /// Each ticket holds a clone, so its count is the length of the queue.
    running: Mutex<Arc<Mutex<()>>>,
    most: usize,
}

/// A place in the queue, until it is dropped.
pub struct Ticket(Arc<Mutex<()>>);

impl Queue {
    pub fn new(most: usize) -> Self {
        Self { running: Mutex::default(), most }
    }

    /// `None` if it is full.
    pub fn join(&self) -> Option<Ticket> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        (Arc::strong_count(&running) <= self.most).then(|| Ticket(running.clone()))
    }
}

impl Ticket {
    /// Waits for its turn.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}
