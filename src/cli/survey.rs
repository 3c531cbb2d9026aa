//! The commands that find and measure bases.

use super::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _output: Output) -> Outcome {
    match command {}
}
