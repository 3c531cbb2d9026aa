//! How far a slow look at a photo has got, for another thread to show.

use super::peak::Peak;
use crate::units::PixelPoint;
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
pub struct Progress(Arc<Mutex<Underway>>);

impl Progress {
    fn lock(&self) -> MutexGuard<'_, Underway> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Underway {
        self.lock().clone()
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

    pub(super) fn show<'a>(&self, finds: impl Iterator<Item = &'a Peak>) {
        self.lock().finds = finds.filter(|one| one.is_plain()).map(Peak::outline).collect();
    }
}
