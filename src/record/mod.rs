//! The game file: everything that happened, in order.
//!
//! - A [`Log`] is an open file together with its [`State`]. [`Log::record`] commits some [`Event`]s as one [`Entry`],
//!   which is also what one [`Log::undo`] takes back. If the commit fails, nothing changes, unless the log
//!   was told to [`Log::keep_unsaved`].
//! - A file has one writer at a time, and any number of readers.
//! - The state is a fold of the events, which hold results and never inputs alone, so replay recomputes nothing.
//!   [`Log::state_at`] and [`Log::replay`] give earlier states.

mod event;
mod file;
mod hindrance;
mod hindsight;
mod lock;
mod log;
mod narration;
mod ruled;
mod salvage;
mod state;

pub use event::{Credits, Entry, Event, Frame, KeyFrame, Learnt, PendingAction, Question, SettledBy, Settlement};
pub use file::{Existing, RecordError};
pub use hindrance::Hindrance;
pub use log::{Log, Retold};
pub use ruled::Ruled;
pub use salvage::{Salvaged, salvage};
pub use state::State;
