//! The commands that record and replay games.

use super::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _output: Output) -> Outcome {
    match command {}
}
