//! A game in play, with the slow work that runs beside it. A shell gives it a [`Shelf`], and may give it a [`Camera`].

mod armies;
mod author;
mod camera;
mod handle;
mod job;
mod preview;
mod queue;
mod saving;
mod snaps;
mod walk;
mod weapons;
mod worker;

pub use author::Author;
pub use camera::{Camera, CameraError, CameraState, Held, Origin, Status};
pub use handle::{News, Session, Snapshot, Stale};
pub use job::{Job, Wake, give_back_memory};
pub use preview::Preview;
pub use queue::{Queue, Ticket};
pub use saving::{BETWEEN_TRIES, Shelf, game_names};
pub use snaps::{Ground, Scale, Surveyed, Tasks};
pub use walk::Walk;
pub use worker::TableSetUp;
