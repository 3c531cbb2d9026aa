//! The little that the core needs of the platform that it runs on. All else is handed to it by a shell.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod platform;

pub use platform::{apart, judge_weights, load_system_fonts, now_ms, spawn, time_zone};
#[cfg(target_family = "wasm")]
pub use platform::{ask, page};
