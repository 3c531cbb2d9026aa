//! Follows the miniatures from frame to frame, and proposes changes to the troops.
//!
//! Each unit has stayed, moved, gone out of view or been lost, and each find is a unit, a newcomer or clutter. Every such
//! choice has a likelihood, from the pictures, the finds, the unit's squad and the photos before and after. One
//! assignment weighs them all together, and only what is then sure is stated.

mod ahead;
mod appearance;
mod armies;
mod assignment;
mod association;
mod changes;
mod choice;
mod conclusion;
mod copies;
mod detector;
mod history;
mod illusion;
mod observation;
mod orthophoto;
mod patch;
mod placing;
mod rest;
mod roster;
#[cfg(test)]
pub mod simulation;
mod squad;
mod terms;
#[cfg(test)]
mod tests;
mod tracked;
mod tracker;
mod uniform;
mod update;
mod viewpoint;

pub use ahead::{Laid, Later};
pub use armies::{Recruit, squads_of};
pub use copies::find_copies;
pub use placing::{Pin, Placing};
pub use rest::{Missed, Motion, Stillness};
pub use roster::{Allegiance, Roster};
pub use tracker::{TrackError, Tracker};
pub use uniform::Uniform;
pub use update::{Update, Weighed};
