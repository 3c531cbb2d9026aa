//! Follows the miniatures from frame to frame.

mod stillness;

pub use stillness::{Motion, Stillness};
