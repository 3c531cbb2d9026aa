//! The command line: arguments in, words or JSON out. It decides nothing.

mod calibrate;
mod camera;
mod desktop;
mod detect;
mod inputs;
mod measure;
mod odds;
mod parse;
mod record;
mod replay;
mod rules;
mod serve;
mod setup;
mod shoot;
mod story;
mod survey;
#[cfg(test)]
mod tests;
mod throwing;

use crate::game::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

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
    /// Measure range, sight and cover between bases
    Measure(measure::Arguments),
    /// Measure a shot in a photo, give its odds and roll it
    Shoot(Box<shoot::Arguments>),
    /// Map a table, with its terrain, from a walk round it
    Survey(survey::Arguments),
    /// Give the place and height of any spot in a photo
    Locate(survey::LocateArguments),
    /// Find every base in a photo
    Detect(detect::Arguments),
    /// Measure the camera's lens, or its place over the table
    #[command(subcommand, after_help = "Example:\n  tablesight calibrate table table.jpg --size 6x4ft -o table.json")]
    Calibrate(calibrate::Step),
    /// Give the exact odds of a situation
    Odds(odds::Arguments),
    /// Roll a situation, or settle it with the faces of your own dice
    Roll(odds::RollArguments),
    /// List the rulesets, and export or check house rules or a club's own ruleset
    #[command(subcommand, after_help = "Example:\n  tablesight rules export d6 -o club.toml")]
    Rules(rules::Rules),
    /// Export or check a forces file
    #[command(subcommand, after_help = "Example:\n  tablesight forces export d6 -o forces.toml")]
    Forces(rules::Forces),
    /// Measure and roll a shot in the built-in sample game
    Demo(shoot::DemoArguments),
    /// Follow a game through a folder of photos or a video, and save it
    Record(Box<record::Arguments>),
    /// Tell a saved game again, photo by photo
    #[command(after_help = "Example:\n  tablesight replay friday.game")]
    Replay { game: PathBuf },
    /// Write a saved game's battle report: a web page, an animated GIF or its events as JSON
    Report(replay::ReportArguments),
    /// Copy all that can still be trusted out of a damaged game
    Salvage(replay::SalvageArguments),
    /// Let phones snap, measure and play, with no window
    Serve(serve::Arguments),
    /// List the cameras and their modes
    #[command(after_help = "Example:\n  tablesight cameras")]
    Cameras,
    /// Save one picture from a camera
    Snap(camera::SnapArguments),
    /// Open the app on a photo, a saved game, or a game's photos
    #[command(after_help = "Example:\n  tablesight open table.jpg")]
    Open { files: Vec<PathBuf> },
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
    fn reply(self, json: &impl serde::Serialize, text: impl std::fmt::Display) -> Result<()> {
        let answer = if self.json { serde_json::to_string(json)? } else { printable(text) };
        match writeln!(std::io::stdout(), "{}", answer.trim_end()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    fn warn(self, warning: impl std::fmt::Display) {
        eprintln!("warning: {}", printable(warning));
    }
}

/// Names come from anyone's files, and must not steer the terminal.
fn printable(text: impl std::fmt::Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "")
}

pub fn run() -> ExitCode {
    let (has_terminal, command) = (desktop::join_terminal(), Arguments::command());
    let matches = command.clone().get_matches_from(desktop::with_open(std::env::args_os().collect(), &command));
    match inputs::keep(&command, &matches).and_then(|()| carry_out(Arguments::from_arg_matches(&matches)?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let cure = if crate::app::calibrate::lacks_a_sheet(&*error) {
                ", or mark its corners with --sheet-corners"
            } else {
                ""
            };
            eprintln!("error: {}{cure}", printable(&error));
            if !has_terminal && matches!(matches.subcommand_name(), None | Some("open")) {
                desktop::show_failure(&(crate::units::sentence(error) + "."));
            }
            ExitCode::FAILURE
        }
    }
}

fn carry_out(Arguments { json, command }: Arguments) -> Result<()> {
    let output = Output { json };
    match command.unwrap_or(Command::Open { files: Vec::new() }) {
        Command::Measure(arguments) => measure::run(&arguments, output),
        Command::Shoot(arguments) => shoot::run(*arguments, output).map(drop),
        Command::Survey(arguments) => survey::run(&arguments, output),
        Command::Locate(arguments) => survey::locate(&arguments, output),
        Command::Detect(arguments) => detect::run(&arguments, output),
        Command::Calibrate(step) => calibrate::run(step, output),
        Command::Odds(arguments) => odds::run(&arguments, output),
        Command::Roll(arguments) => odds::roll(arguments, output),
        Command::Rules(command) => command.run(output),
        Command::Forces(command) => command.run(output),
        Command::Demo(arguments) => shoot::demo(arguments, output),
        Command::Record(arguments) => record::run(&arguments, output),
        Command::Replay { game } => replay::run(&game, output),
        Command::Report(arguments) => replay::report(&arguments, output),
        Command::Salvage(arguments) => replay::salvage(&arguments, output),
        Command::Serve(arguments) => serve::run(&arguments, output),
        Command::Cameras => camera::list(output),
        Command::Snap(arguments) => camera::snap(&arguments, output),
        Command::Open { files } => crate::ui::run(files),
        Command::Completions { shell } => completions(shell, output),
    }
}

fn completions(shell: clap_complete::Shell, output: Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tablesight", &mut script);
    let script = String::from_utf8(script)?;
    output.reply(&serde_json::json!({ "script": script }), &script)
}
