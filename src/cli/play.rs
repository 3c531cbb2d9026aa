//! The commands that give odds and settle shots.

mod sheets;
mod shoot;
mod text;
mod throwing;

use super::setup::{Pair, SetupArgs};
use super::{Outcome, Output};
use crate::app::sample;
use crate::files;
use crate::rules::{HouseRules, RulesError, Ruleset, Ruling, Situation, Weapon, Word};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use serde_json::json;
use shoot::ShotArgs;
use std::error::Error;
use std::path::{Path, PathBuf};
use throwing::{DiceArgs, Thrower};

/// In the sample's first photo: a man by the house, and one beyond the wall.
const DEMO_PAIR: Pair = Pair { shooter: PixelPoint::new(995.0, 713.0), target: PixelPoint::new(1477.0, 572.0) };

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measure a shot in a photo, give its odds and roll it
    #[command(after_help = "Examples:
  tablesight shoot turn1.jpg --table table.json --terrain terrain.json --pair 995,713:1477,572 --rules simples --weapon lmg -o shot.png
  tablesight shoot turn1.jpg --table table.json --pair 995,713:1477,572 --rules battlers --set figures=3 --set cover=soft --dice 5,2,6")]
    Shoot {
        photo: PathBuf,
        #[command(flatten)]
        setup: SetupArgs,
        #[command(flatten)]
        shot: Box<ShotArgs>,
        #[command(flatten)]
        dice: DiceArgs,
        /// Draw the verdict on the photo
        #[arg(short, long, value_name = "PICTURE")]
        output: Option<PathBuf>,
    },
    /// Give the exact odds of a situation
    #[command(after_help = r#"Example:
  echo '{"rules": "simples", "action": "shoot", "measured": {"range": "13in", "cover": "soft"}, "attacker": {"weapon": "lmg"}}' > shot.json
  tablesight odds shot.json"#)]
    Odds(SituationArgs),
    /// Roll a situation, or settle it with the faces of your own dice
    #[command(after_help = "Examples:\n  tablesight roll shot.json --seed 7\n  tablesight roll shot.json --dice 5,2,6")]
    Roll {
        #[command(flatten)]
        situation: SituationArgs,
        #[command(flatten)]
        dice: DiceArgs,
    },
    /// List the rulesets, and export or check house rules
    #[command(subcommand, after_help = "Example:\n  tablesight rules export d6 -o club.toml")]
    Rules(sheets::Rules),
    /// Export or check a forces file
    #[command(subcommand, after_help = "Example:\n  tablesight forces export d6 -o forces.toml")]
    Forces(sheets::Forces),
    /// Measure and roll a shot in the built-in sample game
    #[command(after_help = "Example:\n  tablesight demo -o shot.png")]
    Demo {
        #[command(flatten)]
        dice: DiceArgs,
        /// Where to draw the verdict
        #[arg(short, long, value_name = "PICTURE", default_value = "tablesight-demo.png")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct SituationArgs {
    /// A situation, in JSON; `tablesight rules list ID` names the facts that it may hold
    file: PathBuf,
    /// A club's house rules
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
}

pub fn run(command: Command, output: Output) -> Outcome {
    match command {
        Command::Shoot { photo, setup, shot, dice, output: drawing } => {
            let shot = shot.check()?;
            let photo = Photo::open(&photo)?;
            shot.settle(&photo, &setup.load(&photo)?, dice.into(), drawing.as_deref(), output)
        }
        Command::Odds(situation) => {
            let (situation, ruling) = situation.judge()?;
            let lines = [vec![text::title(&situation)], text::odds(&ruling, situation.ruleset)];
            output.reply(&ruling, lines.concat().join("\n"))
        }
        Command::Roll { situation, dice } => roll(&situation, dice.into(), output),
        Command::Rules(command) => command.run(output),
        Command::Forces(command) => command.run(output),
        Command::Demo { dice, output: drawing } => {
            let photo = sample::photo(0).map_err(|error| error.to_string())?;
            let setup = sample::setup(&photo).map_err(|error| error.to_string())?;
            let shot = ShotArgs::plain(DEMO_PAIR, Ruleset::SIMPLES, Weapon::Lmg.word()).check()?;
            shot.settle(&photo, &setup, dice.into(), Some(&drawing), output)
        }
    }
}

fn roll(situation: &SituationArgs, mut thrower: Thrower, output: Output) -> Outcome {
    let (situation, ruling) = situation.judge()?;
    let Some(dice) = &ruling.dice else {
        let reason = ruling.refusal.unwrap_or_default();
        return Err(format!("the rules do not allow it: {reason}; there is nothing to roll until that changes").into());
    };
    let roll = thrower.throw(dice)?;
    thrower.finish()?;
    let mut reply = thrower.json(&roll);
    reply["house"] = json!(ruling.house);
    let lines = [vec![text::title(&situation)], text::reasons(&ruling), text::roll(&roll, &thrower, situation.ruleset)];
    output.reply(&reply, lines.concat().join("\n"))
}

impl SituationArgs {
    fn judge(&self) -> Result<(Situation, Ruling), Box<dyn Error>> {
        let situation = read(&self.file, Situation::parse)?;
        let rules = house_rules(self.house.as_deref(), situation.ruleset)?;
        let ruling = situation.ruling(&rules).map_err(|error| in_file(&self.file, &error))?;
        Ok((situation, ruling))
    }
}

fn house_rules(file: Option<&Path>, ruleset: Ruleset) -> Result<HouseRules, Box<dyn Error>> {
    match file {
        Some(file) => read(file, |toml| HouseRules::parse(toml, Some(ruleset))),
        None => Ok(HouseRules::standard(ruleset)),
    }
}

fn read<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T, RulesError>) -> Result<T, Box<dyn Error>> {
    Ok(parse(&files::read_text(file)?).map_err(|error| in_file(file, &error))?)
}

fn in_file(file: &Path, error: &RulesError) -> String {
    error.to_string().lines().map(|line| format!("{}: {line}", file.display())).collect::<Vec<_>>().join("\n       ")
}
