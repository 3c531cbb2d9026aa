//! A computer-vision companion for miniature wargames.
//!
//! The supported interface is the command line and its JSON; see `docs/commands.md`.

mod app;
mod cli;
mod dice;
mod files;
mod game;
mod measure;
mod overlay;
mod panels;
mod record;
mod report;
mod rules;
mod serve;
mod table;
mod ui;
mod units;
mod vision;
#[doc(hidden)]
pub mod workloads;

/// Runs the program with the process's own arguments. Call it from `main`, before any thread is started.
pub fn run() -> std::process::ExitCode {
    // SAFETY: there is no other thread yet.
    unsafe { vision::cv::silence_ffmpeg() };
    cli::run()
}
