//! The only code that calls OpenCV. No `Mat` gets out.
//!
//! It builds on OpenCV 4.6, 4.10 and 5.0, which keep the same functions in different modules.

mod pixels;
mod video;

pub use pixels::{decode_jpeg, encode_jpeg};
pub use video::Video;
