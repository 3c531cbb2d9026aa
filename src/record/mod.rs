//! The record of a game: everything that happened, in order.
//!
//! - A [`Log`] is its entries, their [`Store`] and their [`State`]. [`Log::record`] commits some [`Event`]s as one [`Entry`],
//!   which is also what one [`Log::undo`] takes back. If the commit fails, nothing changes, unless the log
//!   was told to [`Log::keep_unsaved`].
//! - The state is a fold of the events, which hold results and never inputs alone, so replay recomputes nothing.
//!   [`Log::state_at`] and [`Log::replay`] give earlier states.

mod edit;
mod event;
mod hindrance;
mod hindsight;
mod log;
mod narration;
mod ruled;
mod score;
mod state;
mod store;
pub mod tables;

pub use edit::{Edit, Share, Sketch};
pub use event::{
    Counted, Credits, Entry, Event, Frame, KeyFrame, Learnt, PendingAction, Question, SURE, SettledBy, Settlement,
};
pub use hindrance::Hindrance;
pub use log::{Log, Retold};
pub use ruled::Ruled;
pub use score::{Ending, Scenario};
pub use state::State;
pub use store::{GAME_ENDING, RecordError, Row, Store};
