//! The commands that give odds and settle shots.

use super::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _output: Output) -> Outcome {
    match command {}
}
