//! How far a slow look at a photo has got, for another thread to show, or to stop.

use super::DetectError;
use super::peak::Peak;
use crate::units::PixelPoint;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Underway {
    pub doing: &'static str,
    pub steps_done: usize,
    pub steps: usize,
    /// The outline of each base that is plain to see so far.
    pub finds: Vec<Vec<PixelPoint>>,
}

/// Clones share one [`Underway`].
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<(Mutex<Underway>, AtomicBool)>);

impl Progress {
    fn lock(&self) -> MutexGuard<'_, Underway> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Underway {
        self.lock().clone()
    }

    /// The work fails at its next step.
    pub fn stop(&self) {
        self.0.1.store(true, Ordering::Relaxed);
    }

    pub(in crate::vision) fn is_stopped(&self) -> bool {
        self.0.1.load(Ordering::Relaxed)
    }

    pub(in crate::vision) fn begin(&self, doing: &'static str, steps: usize) {
        let mut underway = self.lock();
        (underway.doing, underway.steps_done, underway.steps) = (doing, 0, steps);
    }

    /// Passes on what the step gave.
    pub(in crate::vision) fn step<T>(&self, outcome: T) -> T {
        self.lock().steps_done += 1;
        outcome
    }

    /// As [`Progress::step`], unless it has been stopped.
    pub(super) fn looked<T>(&self, outcome: Result<T, DetectError>) -> Result<T, DetectError> {
        if self.is_stopped() { Err(DetectError::Stopped) } else { self.step(outcome) }
    }

    pub(super) fn show<'a>(&self, finds: impl Iterator<Item = &'a Peak>) {
        self.lock().finds = finds.filter(|one| one.is_plain()).map(Peak::outline).collect();
    }
}
