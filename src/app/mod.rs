//! The core that the window and the command line share.

pub mod sample;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
