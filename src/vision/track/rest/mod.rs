//! Tells when a table seen in a video, or by a live camera, has come to rest.

mod grid;
mod missed;
mod parts;
mod stillness;
#[cfg(test)]
mod tests;
mod thumbnail;

pub use missed::Missed;
pub use stillness::{Motion, Stillness};
pub use thumbnail::Thumbnail;
