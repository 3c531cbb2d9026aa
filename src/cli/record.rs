//! `tablesight record`.

use super::Output;
use super::parse::{self, RulesChoice};
use super::replay::{headcount, open_questions};
use super::setup::SetupArgs;
use super::story::StoryArgs;
use crate::app::{Existing, Footage, Recorded, Recorder, read_file};
use crate::game::terms::{Calibration, Forces, HouseRules};
use crate::game::{Game, Opening, Player, Result};
use crate::units::counted;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tablesight record photos --bases 20mm -o friday.game\n  tablesight record photos --table table.json --empty empty.jpg --rules simples -o friday.game"
)]
pub struct Arguments {
    /// A folder of photos, or a video file
    #[arg(value_name = "FOLDER")]
    source: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    /// The game file to write
    #[arg(short = 'o', long = "output", value_name = "GAME")]
    game: PathBuf,
    /// Carry on an existing game, after the last photo that it has
    #[arg(long)]
    resume: bool,
    /// Overwrite an existing game
    #[arg(long, conflicts_with = "resume")]
    replace: bool,
    /// Give every choice that the tracker weighed, for `benches/accuracy/fit_tracking.py`
    #[arg(long, hide = true)]
    terms: bool,
    /// Flag the moves that are longer than this ruleset, or a club's own file, allows; none only measures
    #[arg(long, value_name = "ID|FILE", value_parser = parse::rules)]
    rules: Option<RulesChoice>,
    /// A house-rule file
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
    /// A forces file, for the names, sides and speeds of the units whose ids it gives
    #[arg(long, value_name = "FILE")]
    forces: Option<PathBuf>,
    /// Photos' file names, which then take the places that they have between them in this order
    #[arg(long, value_name = "NAME", num_args = 1..)]
    order: Vec<String>,
    #[command(flatten)]
    story: StoryArgs,
}

pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let (path, name) = (&arguments.game, arguments.game.display());
    let exists = path.symlink_metadata().is_ok();
    if exists && !arguments.resume && !arguments.replace {
        let cure = "add --resume to carry it on or --replace to overwrite it, or give another name";
        return Err(format!("{name} already exists; {cure}").into());
    }
    let game = if arguments.resume && exists { Game::resume(path)? } else { Game::default() };
    let before = game.view(Player::Table).state;
    let words = arguments.story.words();
    words.check()?;
    let opening = arguments.opening(&game, output)?;
    let existing = if arguments.replace { Existing::Replace } else { Existing::Refuse };
    let (source, empty) = (arguments.source.clone(), arguments.setup.empty.clone());
    let footage = Footage::Path { source, empty, order: arguments.order.clone() };
    let mut recorder =
        Recorder::new(game, opening, words, arguments.setup.rulers.read()?, footage, (path.clone(), existing))?;
    let (mut warnings, mut unplaced, mut weighed) = (Vec::new(), Vec::new(), arguments.terms.then(Vec::new));
    let skipped = follow(&mut recorder, &mut warnings, &mut unplaced, &mut weighed, output);

    let (state, is_saved) = (recorder.game.view(Player::Table).state, recorder.game.path().is_some());
    let skipped = skipped.map_err(|error| match is_saved {
        true => format!("{error}\n{name} holds {}; add --resume to carry on", counted(state.frames, "frame")).into(),
        false => error,
    })?;
    if !is_saved {
        let cure = if recorder.is_video() {
            "check that it shows the table that --table describes"
        } else {
            "copy the photos again"
        };
        let source = arguments.source.display();
        return Err(format!("no picture in {source} could be used, so no game was saved; {cure}").into());
    }
    if let faults @ [_, ..] = &recorder.game.give_up_captions()?[..] {
        return Err(
            format!("{}\n{name} is recorded; give that caption to `tablesight report`", faults.join("\n")).into()
        );
    }
    if arguments.setup.table.is_some() && state.key_frame.is_none() {
        let warning = "no photo could be placed; check that they show the table that --table describes";
        output.warn(warning);
        warnings.push(warning.into());
    }
    if recorder.is_video() && state.frames == 1 {
        let warning =
            "the table came to rest only once in this video; fix the camera in place, and pause after each move";
        output.warn(warning);
        warnings.push(warning.into());
    }
    let (added, units, questions) =
        (state.frames - before.frames, state.troops.on_table().count(), open_questions(&state));
    let mut text = format!("Recorded {} in {name}", counted(added, "frame"));
    if before.frames > 0 {
        text += &format!(", which now has {}", state.frames);
    }
    text += &format!(". On the table at the end: {}.", headcount(&state));
    if !unplaced.is_empty() && state.key_frame.is_some() {
        text += &format!("\nKept, but not placed on the table: {}.", unplaced.join(", "));
    }
    if !questions.is_empty() {
        let count = counted(questions.len(), "question");
        text += &format!("\n{count} for the players: see `tablesight replay`, and answer in the app.");
    }
    let mut reply = json!({
        "frames": state.frames, "added": added, "skipped": skipped, "unplaced": unplaced, "units": units,
        "questions": questions, "warnings": warnings,
    });
    weighed.into_iter().for_each(|all| reply["weighed"] = all.into());
    output.reply(&reply, text)
}

/// Returns why each picture that was passed over could not be used.
fn follow(
    recorder: &mut Recorder,
    warnings: &mut Vec<String>,
    unplaced: &mut Vec<String>,
    weighed: &mut Option<Vec<serde_json::Value>>,
    output: Output,
) -> Result<Vec<String>> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}")?;
    let (done, total) = recorder.progress();
    let bar = ProgressBar::new(total).with_style(style).with_position(done).with_finish(ProgressFinish::AndClear);
    bar.tick();
    let mut skipped = Vec::new();
    loop {
        let recorded = recorder.step()?;
        let (done, total) = recorder.progress();
        bar.set_length(total);
        bar.set_position(done);
        let mut fresh = recorder.take_warnings();
        match &recorded {
            Some(Recorded::Frame { name, warning }) => {
                fresh.extend(warning.iter().map(|warning| format!("{name}: {warning}")));
                bar.set_message(name.clone());
                weighed.iter_mut().for_each(|all| all.push(json!([name, std::mem::take(&mut recorder.game.weighed)])));
            }
            Some(Recorded::Placing { name }) => bar.set_message(format!("placing {name}")),
            Some(Recorded::Unplaced { name }) => unplaced.push(name.clone()),
            Some(Recorded::Skipped(why)) => {
                bar.suspend(|| output.warn(format!("skipped a picture: {why}")));
                skipped.push(why.clone());
            }
            None => {}
        }
        fresh.iter().for_each(|warning| bar.suspend(|| output.warn(warning)));
        warnings.append(&mut fresh);
        if recorded.is_none() {
            return Ok(skipped);
        }
    }
}

impl Arguments {
    fn opening(&self, game: &Game, output: Output) -> Result<Opening> {
        let asked = parse::ruleset(self.rules.as_ref())?;
        let ruleset = game.rules_to_resume(self.rules.is_some().then(|| asked.clone()))?;
        let house = |path| read_file(path, |text| HouseRules::parse(text, ruleset.as_ref()));
        let rules = self.house.as_deref().map(house).transpose()?;
        let ruleset = rules.as_ref().map(|rules| rules.ruleset().clone()).or(ruleset);
        asked.and_then(|asked| game.view(Player::Table).cost_of_loading(&asked)).inspect(|cost| output.warn(cost));
        let known = self.setup.read(output)?;
        let forces = |path| read_file(path, |text| Forces::parse(text, ruleset.as_ref()));
        let opening = Opening {
            calibration: known.table.map(Calibration::without_flat_map),
            terrain: self.setup.terrain.is_some().then_some(known.terrain),
            bases: self.setup.rulers.bases.is_some().then_some(known.rulers.bases),
            empty: known.empty,
            title: self.story.words().title,
            rules,
            forces: self.forces.as_deref().map(forces).transpose()?,
            picture: None,
        };
        Ok(game.without_what_it_has(opening, ruleset.as_ref()))
    }
}
