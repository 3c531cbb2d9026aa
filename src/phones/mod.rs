//! What a phone shows and does, whether a laptop serves it or it runs by itself. Its page is in `page`.
//!
//! A phone is sent a whole [`screens::Screen`], whose controls are numbered. All that it can send back is a number, a
//! place in the picture, some typed text or a file, with the stamp of the screen that it saw.

mod common;
mod gesture;
mod phone;
mod refusal;
mod scene;
mod screens;
mod sent;
mod snap;

#[cfg(test)]
pub use common::MOST_SCANS;
pub use common::{Common, Showing, locked};
pub use gesture::Stamped;
pub use phone::{Drawing, Look, Phone, Shared, Wanted};
#[cfg(target_family = "wasm")]
pub use phone::{Kept, Library};
pub use refusal::{HttpResult, Refusal};
pub use snap::{MOST_BYTES, too_large};
