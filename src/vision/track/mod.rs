//! Follows the miniatures from frame to frame, and proposes changes to the troops.
//!
//! The detector misses some bases and invents others, so the pictures have the first say: a place that looks unchanged
//! still holds its unit, a place that shows the ground is empty, and anything else is hidden. Only the places that
//! changed are scanned, and the units that left are then matched to the bases that arrived.

mod appearance;
mod armies;
mod arrivals;
mod association;
mod changes;
mod comrades;
mod conclusion;
mod copies;
mod detector;
mod history;
mod matching;
mod new_side;
mod orthophoto;
mod patch;
mod placing;
mod rest;
mod roster;
#[cfg(test)]
pub mod simulation;
#[cfg(test)]
mod tests;
mod tracker;
mod update;

pub use armies::armies;
pub use copies::find_copies;
pub use placing::{Pin, Placing};
pub use rest::{Missed, Motion, Stillness};
pub use roster::{Allegiance, Roster};
pub use tracker::{Later, TrackError, Tracker};
pub use update::Update;
