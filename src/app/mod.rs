//! The core behind the window: a game in play, the work that goes on beside it, and what is kept between evenings.

mod command;
mod draft;
mod job;
mod lens_guide;
mod memory;
mod outline;
pub mod sample;
pub mod sample_game;
mod session;
mod viewable;
mod watcher;

pub use command::{Command, placed_by_eye};
pub use draft::{Draft, SetUp, recognise};
pub use job::{Job, Wake};
pub use lens_guide::{LensGuide, lens_from_folder};
pub use memory::{GAME_ENDING, KnownTable, Memory, Options, SavedGame};
pub use outline::{Outline, ground_under};
pub use session::{News, Session};
pub use viewable::Viewable;
pub use watcher::{Still, Watcher};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
