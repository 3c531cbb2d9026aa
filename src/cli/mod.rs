//! The command line: arguments in, words or JSON out. It decides nothing.

mod calibrate;
mod game;
mod live;
mod play;
mod setup;
mod survey;

use clap::{CommandFactory, Parser};
use std::io::Write;
use std::process::ExitCode;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Measures range and line of sight on a wargames table from a webcam or one photo, and settles the shot.
///
/// With no command it opens the app.
#[derive(Parser)]
#[command(name = "tablesight", version)]
struct Arguments {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Calibrate(calibrate::Command),
    #[command(flatten)]
    Survey(survey::Command),
    #[command(flatten)]
    Play(play::Command),
    #[command(flatten)]
    Game(game::Command),
    #[command(flatten)]
    Live(live::Command),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  tablesight completions bash > ~/.local/share/bash-completion/completions/tablesight"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Where a command's answer goes.
#[derive(Clone, Copy)]
struct Output {
    json: bool,
}

impl Output {
    /// Prints `json` for a script or `text` for a person.
    fn reply(self, json: &impl serde::Serialize, text: impl std::fmt::Display) -> Outcome {
        let answer = if self.json { serde_json::to_string(json)? } else { text.to_string() };
        match writeln!(std::io::stdout(), "{}", answer.trim_end()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    fn warn(self, warning: impl std::fmt::Display) {
        eprintln!("warning: {warning}");
    }
}

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output { json: arguments.json };
    let outcome = match arguments.command {
        None => crate::ui::run(None),
        Some(Command::Calibrate(command)) => calibrate::run(command, output),
        Some(Command::Survey(command)) => survey::run(command, output),
        Some(Command::Play(command)) => play::run(command, output),
        Some(Command::Game(command)) => game::run(command, output),
        Some(Command::Live(command)) => live::run(command, output),
        Some(Command::Completions { shell }) => completions(shell, output),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: clap_complete::Shell, output: Output) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tablesight", &mut script);
    let script = String::from_utf8(script)?;
    output.reply(&serde_json::json!({ "script": script }), &script)
}
