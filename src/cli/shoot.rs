//! `tablesight shoot` and `tablesight demo`: one shot, played in a game that is kept in memory.

mod answer;

use super::parse::{self, RulesChoice, pair, pixel};
use super::setup::{HeightArgs, SetupArgs};
use super::throwing::DiceArgs;
use super::{Output, rules::house_rules};
use crate::game::terms::{Action, Fact, Ruleset};
use crate::game::{Game, LoneShot, Result, sample};
use crate::units::{Length, PixelPoint};
use std::path::PathBuf;

/// In the sample's first photo: a man by the house, and one beyond the wall.
const DEMO_PAIR: [PixelPoint; 2] = [PixelPoint::new(995.0, 713.0), PixelPoint::new(1477.0, 572.0)];

#[derive(clap::Args)]
#[command(mut_group("scale", |group| group.required(true)), after_help = "Examples:
  tablesight shoot snap.jpg --bases 25mm --pair 842,1481:2153,835 --rules simples -o shot.png
  tablesight shoot turn1.jpg --table table.json --terrain terrain.json --pair 995,713:1477,572 --rules simples --weapon lmg
  tablesight shoot turn1.jpg --table table.json --pair 995,713:1477,572 --rules battlers --set figures=3 --set cover=soft --dice 5,2,6")]
pub struct Arguments {
    photo: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    shot: ShotArgs,
    #[command(flatten)]
    heights: HeightArgs,
    #[command(flatten)]
    dice: DiceArgs,
    /// Draw the verdict on the photo
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tablesight demo -o shot.png")]
pub struct DemoArguments {
    #[command(flatten)]
    dice: DiceArgs,
    /// Where to draw the verdict
    #[arg(short, long, value_name = "PICTURE", default_value = "tablesight-demo.png")]
    output: PathBuf,
}

#[derive(clap::Args, Default)]
struct ShotArgs {
    /// A pixel on the shooter's base, then one on the target's
    #[arg(long, value_name = "X,Y:X,Y", allow_hyphen_values = true, value_parser = pair)]
    pair: [PixelPoint; 2],
    #[arg(long, value_name = "ID|FILE", value_parser = parse::rules, help = format!("{}, or a club's own file. With none it only measures", Ruleset::ids()))]
    rules: Option<RulesChoice>,
    /// The shooter's weapon, such as rifle, lmg or mortar, or its kind, such as medium-tank
    #[arg(long, value_name = "W")]
    weapon: Option<String>,
    /// Declare a fact or overrule a measured one, such as quality=veteran, cover=soft or target.kind=truck; may be
    /// repeated. `tablesight rules list ID` names them all
    #[arg(long = "set", value_name = "FACT=VALUE")]
    declared: Vec<String>,
    /// Another action than firing the weapon, such as spot, melee or move
    #[arg(long, value_name = "ACTION")]
    action: Option<Action>,
    /// A pixel on another base of the shooter's squad; may be repeated. X,Y=15.8in overrules its range
    #[arg(long = "with", value_name = "X,Y", value_parser = comrade)]
    squad: Vec<(PixelPoint, Option<String>)>,
    /// Where the shooter began this turn's move; repeat it for each bend in the path
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    from: Vec<PixelPoint>,
    /// Where the target began this turn's move, which also gives its front
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    target_from: Option<PixelPoint>,
    /// A pixel that the target faces
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    target_faces: Option<PixelPoint>,
    /// A club's house rules
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,
}

pub fn run(
    Arguments { photo, setup, shot, heights, dice, output: drawing }: Arguments,
    output: Output,
) -> Result<Game> {
    // Mistakes in the arguments are told before any photo is searched.
    let shot = shot.read()?;
    let mut game = shot.declare(setup.survey(&photo, &heights, output)?)?;
    answer::give(&mut game, dice.into(), drawing.as_deref(), output).map(|()| game)
}

pub fn demo(DemoArguments { dice, output: drawing }: DemoArguments, output: Output) -> Result<()> {
    let (rules, weapon) = (Some(RulesChoice::BuiltIn(sample::ruleset())), Some("lmg".into()));
    let shot = ShotArgs { pair: DEMO_PAIR, rules, weapon, ..ShotArgs::default() }.read()?;
    answer::give(&mut shot.declare(sample::survey()?)?, dice.into(), Some(&drawing), output)
}

/// Its range is read later, since a bare number takes the rules' unit.
fn comrade(text: &str) -> Result<(PixelPoint, Option<String>), &'static str> {
    let (click, range) = text.split_once('=').map_or((text, None), |(click, range)| (click, Some(range.into())));
    Ok((pixel(click)?, range))
}

impl ShotArgs {
    fn read(self) -> Result<LoneShot> {
        let Self { pair: ends, action, from: path, target_from, target_faces, .. } = self;
        let squad = self.squad.iter().map(|(click, _)| (*click, None)).collect();
        let mut shot = LoneShot { ends, action, squad, path, target_from, target_faces, ..LoneShot::default() };
        let Some(ruleset) = parse::ruleset(self.rules.as_ref())? else {
            let is_plain = shot == LoneShot { ends, ..LoneShot::default() };
            if is_plain && self.weapon.is_none() && self.declared.is_empty() && self.house.is_none() {
                return Ok(shot);
            }
            return Err(format!("with no rules a shot is only measured; add --rules {}", Ruleset::ids()).into());
        };
        shot.rules = Some(house_rules(self.house.as_deref(), &ruleset)?);
        action.map(|action| ruleset.spec(action)).transpose()?;
        if let Some(weapon) = &self.weapon {
            let (key, value) = ruleset.armament(weapon).map_err(|fault| format!("--weapon: {fault}"))?;
            shot.declared.insert(Fact::Attacker(key), value);
        }
        for ((_, range), (_, typed)) in shot.squad.iter_mut().zip(&self.squad) {
            let read = |text| Length::parse(text, ruleset.unit()).map_err(|fault| format!("--with: {fault}"));
            *range = typed.as_deref().map(read).transpose()?;
        }
        for text in &self.declared {
            let (fact, value) = ruleset.declaration(text).map_err(|fault| format!("--set {text}: {fault}"))?;
            shot.declared.insert(fact, value);
        }
        Ok(shot)
    }
}
