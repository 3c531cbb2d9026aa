//! Webcams. Only `v4l2` and `elsewhere` touch a real one.

mod controls;
mod driver;
mod elsewhere;
mod impression;
mod listing;
#[cfg(test)]
pub mod pretend;
mod running;
#[cfg(test)]
mod tests;
#[cfg(target_os = "linux")]
mod v4l2;

pub use driver::Driver;
pub use listing::{Device, list, named};
pub use running::{Wanted, Webcam};

use std::sync::Arc;

/// The first is used. All are compiled wherever they can be, so that Linux's checks cover the others' too.
const DRIVERS: &[fn() -> Arc<dyn Driver>] = &[
    #[cfg(target_os = "linux")]
    || Arc::new(v4l2::V4l2),
    || Arc::new(elsewhere::Elsewhere),
];

pub fn system_driver() -> Arc<dyn Driver> {
    DRIVERS[0]()
}
