//! What all the phones of one shell have in common.

use super::sent::SharedScreens;
use crate::session::{Queue, Session, Tasks, Walk};
use crate::units::LengthUnit;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One runs. The rest wait, or were cancelled and have yet to stop.
pub const MOST_SCANS: usize = 4;

/// The game on show, if there is one.
#[derive(Clone)]
pub struct Showing {
    pub game: Option<Session>,
    /// Goes up when another game is put on show.
    pub number: u64,
    pub unit: LengthUnit,
}

pub struct Common {
    showing: Mutex<Showing>,
    /// There is one for all the phones, so that several can add to it and it takes the memory once.
    walk: Mutex<Walk>,
    pub tasks: Tasks,
    pub scans: Queue,
    pub screens: SharedScreens,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Common {
    pub fn new(tasks: Tasks, unit: LengthUnit) -> Self {
        let showing = Showing { game: None, number: 0, unit }.into();
        Self {
            showing,
            walk: Mutex::default(),
            tasks,
            scans: Queue::new(MOST_SCANS),
            screens: SharedScreens::default(),
        }
    }

    pub fn showing(&self) -> MutexGuard<'_, Showing> {
        locked(&self.showing)
    }

    pub fn walk(&self) -> MutexGuard<'_, Walk> {
        locked(&self.walk)
    }
}
