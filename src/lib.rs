//! A computer-vision companion for miniature wargames.
//!
//! The supported interface is the command line and its JSON; see `docs/commands.md`.

// What only the desktop calls is unused in a browser.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// The core, which also builds for a browser.
mod dice;
mod files;
mod game;
mod host;
mod measure;
mod overlay;
mod panels;
mod phones;
mod record;
mod report;
mod rules;
mod session;
mod table;
mod units;
mod upgrade;
mod vision;

// A phone's shell, for when it has no laptop.
#[cfg(target_family = "wasm")]
mod browser;

// The desktop's shell.
#[cfg(not(target_family = "wasm"))]
mod app;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(not(target_family = "wasm"))]
mod devices;
#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(not(target_family = "wasm"))]
mod serve;
#[cfg(not(target_family = "wasm"))]
mod ui;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod workloads;

/// Runs the program with the process's own arguments. Call it from `main`, before any thread is started.
#[cfg(not(target_family = "wasm"))]
pub fn run() -> std::process::ExitCode {
    // SAFETY: there is no other thread yet.
    #[cfg(feature = "opencv")]
    unsafe {
        devices::opencv::silence_ffmpeg()
    };
    cli::run()
}
