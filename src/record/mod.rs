//! The game file: everything that happened, in order.
//!
//! - A [`Game`] is an open file together with its [`State`]. [`Game::record`] commits some [`Event`]s as one
//!   [`Entry`], which is also what one [`Game::undo`] takes back. If the commit fails, nothing changes.
//! - [`Game::record_frame`] commits what a [`crate::vision::track::Tracker`] saw, with its picture, the rules' check of each
//!   move, and any [`Question`]s for the players.
//! - The state is a fold of the events, which hold results and never inputs alone, so replay recomputes nothing.
//!   [`Game::state_at`] and [`Game::replay`] give earlier states.

mod event;
mod file;
mod frames;
mod game;
mod state;
#[cfg(test)]
pub mod tests;
mod words;

pub use event::{Entry, Event, Frame, KeyFrame, Question, Ruling, SettledBy, Shot};
pub use file::RecordError;
pub use game::{Existing, Game};
pub use state::State;
