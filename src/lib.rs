//! A computer-vision companion for miniature wargames.
//!
//! The supported interface is the command line and its JSON; see `docs/commands.md`.

mod app;
mod calib;
mod camera;
mod cli;
mod cv;
mod detect;
mod dice;
mod files;
mod frame;
mod measure;
mod picture;
mod record;
mod report;
mod rules;
mod table;
mod track;
mod ui;
mod units;
#[doc(hidden)]
pub mod workloads;

/// Runs the program with the process's own arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
