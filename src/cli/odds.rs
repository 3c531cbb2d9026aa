//! `tablesight odds` and `tablesight roll`: a situation with every fact given, and no table.

use super::Output;
use super::parse::{self, RulesChoice};
use super::rules::house_rules;
use super::throwing::DiceArgs;
use crate::app::read_file;
use crate::game::Result;
use crate::game::Thrower;
use crate::game::terms::{Ruling, Situation};
use crate::panels::lines;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"rules": "simples", "action": "shoot", "measured": {"range": "13in", "cover": "soft"}, "attacker": {"weapon": "lmg"}}' > shot.json
  tablesight odds shot.json"#)]
pub struct Arguments {
    /// A situation, in JSON; `tablesight rules list ID` names the facts that it may hold
    file: PathBuf,
    /// A club's own ruleset, to judge it by
    #[arg(long, value_name = "FILE", value_parser = parse::rules)]
    rules: Option<RulesChoice>,
    /// A club's house rules
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tablesight roll shot.json --seed 7\n  tablesight roll shot.json --dice 5,2,6")]
pub struct RollArguments {
    #[command(flatten)]
    situation: Arguments,
    #[command(flatten)]
    dice: DiceArgs,
}

impl Arguments {
    fn judge(&self) -> Result<(Situation, Ruling)> {
        let ruleset = parse::ruleset(self.rules.as_ref())?;
        let situation = read_file(&self.file, |json| Situation::parse(json, ruleset.as_ref()))?;
        let rules = house_rules(self.house.as_deref(), &situation.ruleset)?;
        let ruling = situation.ruling(&rules).map_err(|fault| format!("{}: {fault}", self.file.display()))?;
        Ok((situation, ruling))
    }
}

pub fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let (situation, ruling) = arguments.judge()?;
    output
        .reply(&ruling, [vec![lines::title(&situation)], lines::odds(&ruling, &situation.ruleset)].concat().join("\n"))
}

pub fn roll(arguments: RollArguments, output: Output) -> Result<()> {
    let ((situation, ruling), mut thrower) = (arguments.situation.judge()?, Thrower::from(arguments.dice));
    let Some(dice) = &ruling.dice else {
        let reason = ruling.refusal.unwrap_or_default();
        return Err(format!("the rules do not allow it: {reason}; there is nothing to roll until that changes").into());
    };
    let roll = thrower.throw(dice)?;
    thrower.finish()?;
    let mut reply = thrower.json(&roll);
    reply["house"] = json!(ruling.house);
    let lines =
        [vec![lines::title(&situation)], lines::reasons(&ruling), lines::roll(&roll, &thrower, &situation.ruleset)];
    output.reply(&reply, lines.concat().join("\n"))
}
