//! `tablesight rules` and `tablesight forces`: the files that a club edits.

use super::Output;
use super::parse::{self, RulesChoice};
use crate::app::{read_file, write_atomically};
use crate::game::Result;
use crate::game::terms::{self, Fact, HouseRules, Input, Ruleset};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Rules {
    /// List the rulesets, or one ruleset's actions with the facts that each reads
    #[command(after_help = "Example:\n  tablesight rules list simples")]
    List {
        #[arg(value_name = "ID|FILE", value_parser = parse::rules)]
        ruleset: Option<RulesChoice>,
    },
    /// Write a ruleset's values and switches for a club to edit, or an example of a club's own ruleset
    #[command(
        after_help = "Examples:\n  tablesight rules export d6 -o house.toml\n  tablesight rules export club -o ours.toml"
    )]
    Export(ExportArgs),
    /// Check house rules or a club's own ruleset, and name every fault with its line
    #[command(after_help = "Example:\n  tablesight rules check club.toml")]
    Check { file: PathBuf },
}

#[derive(clap::Subcommand)]
pub enum Forces {
    /// Write a ruleset's ready pair of forces
    #[command(after_help = "Example:\n  tablesight forces export d6 -o forces.toml")]
    Export(ExportArgs),
    /// Check a forces file, and list its squads and points
    #[command(after_help = "Example:\n  tablesight forces check forces.toml")]
    Check {
        file: PathBuf,
        /// The club's own ruleset that it is for
        #[arg(long, value_name = "FILE", value_parser = parse::rules)]
        rules: Option<RulesChoice>,
        /// A club's house rules, for its points
        #[arg(long, value_name = "FILE")]
        house: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct ExportArgs {
    #[arg(value_name = "ID", value_parser = exported, help = format!("{}; or {}", Ruleset::ids(), Ruleset::CLUB_ID))]
    ruleset: Ruleset,
    /// A new file to write; without one it is printed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn exported(text: &str) -> Result<Ruleset, String> {
    let is_club = text.trim().eq_ignore_ascii_case(Ruleset::CLUB_ID);
    if is_club { Ruleset::parse(Ruleset::CLUB_EXAMPLE).map_err(|fault| fault.to_string()) } else { text.parse() }
}

impl ExportArgs {
    fn write(&self, toml: &str, output: Output) -> Result<()> {
        let Some(path) = &self.output else { return output.reply(&json!({ "toml": toml }), toml) };
        // It may hold an evening's editing.
        if path.exists() {
            return Err(format!("{} already exists; choose another name, or delete it first", path.display()).into());
        }
        write_atomically(path, toml.as_bytes())?;
        output.reply(&json!({ "written": path.to_string_lossy() }), format_args!("Wrote {}", path.display()))
    }
}

impl Rules {
    pub fn run(self, output: Output) -> Result<()> {
        match self {
            Self::List { ruleset } => {
                if let Some(ruleset) = parse::ruleset(ruleset.as_ref())? {
                    return list_actions(&ruleset, output);
                }
                let all = |are_examples| {
                    let listed = Ruleset::listed().filter(|(_, ruleset)| ruleset.is_example() == are_examples);
                    Value::from_iter(listed.map(|(id, ruleset)| json!({ "id": id, "title": ruleset.title() })))
                };
                let line = |(id, it): (&str, &Ruleset)| {
                    format!(
                        "{id:12}{}{}",
                        it.title(),
                        if it.is_example() { ", an example of a club's file" } else { "" }
                    )
                };
                let lines = Vec::from_iter(Ruleset::listed().map(line));
                output.reply(&json!({ "rulesets": all(false), "examples": all(true) }), lines.join("\n"))
            }
            Self::Export(export) => {
                let values = || HouseRules::standard(&export.ruleset).export();
                export.write(&export.ruleset.source().map_or_else(values, String::from), output)
            }
            Self::Check { file } => {
                let rules = read_file(&file, |toml| HouseRules::parse_any(toml, None))?;
                let changes: String =
                    rules.changes().iter().map(|(key, value)| format!("\n  {key} = {value}")).collect();
                let changed = match rules.ruleset().source() {
                    Some(_) => "a club's own ruleset, with no faults",
                    None if changes.is_empty() => "with nothing changed",
                    None => "with these changes:",
                };
                let reply = json!({ "rules": rules.ruleset().to_string(), "changes": rules.changes() });
                output.reply(&reply, format_args!("{}, {changed}{changes}", rules.ruleset().title()))
            }
        }
    }
}

fn list_actions(ruleset: &Ruleset, output: Output) -> Result<()> {
    let rules = HouseRules::standard(ruleset);
    let (mut actions, mut lines) = (Map::new(), vec![ruleset.title().to_string()]);
    for spec in ruleset.actions() {
        lines.push(format!("\n{}: {}", spec.action, spec.label));
        let mut facts = Map::new();
        for fact in spec.facts() {
            let takes = match ruleset.input_for(spec, fact) {
                Input::Flag => "true, false".into(),
                Input::Count { least, most } => format!("{least} to {most}"),
                Input::Length => "a length".into(),
                Input::Choice(words) => Vec::from_iter(words.iter().map(|word| &**word)).join(", "),
            };
            let default = rules.default_for(fact).filter(|_| fact != Fact::Attacker(terms::Key::Weapon));
            let usually = default.map(|value| format!(" [{value}]")).unwrap_or_default();
            lines.push(format!("  {:28}{takes}{usually}", fact.to_string()));
            facts.insert(fact.to_string(), json!({ "takes": takes, "default": default }));
        }
        actions.insert(spec.action.to_string(), facts.into());
    }
    output.reply(&json!({ "rules": ruleset.to_string(), "actions": actions }), lines.join("\n"))
}

impl Forces {
    pub fn run(self, output: Output) -> Result<()> {
        match self {
            Self::Export(export) => export.write(terms::Forces::ready_file(&export.ruleset), output),
            Self::Check { file, rules, house } => {
                check_forces(&file, parse::ruleset(rules.as_ref())?.as_ref(), house.as_deref(), output)
            }
        }
    }
}

fn check_forces(file: &Path, ruleset: Option<&Ruleset>, house: Option<&Path>, output: Output) -> Result<()> {
    let forces = read_file(file, |toml| terms::Forces::parse(toml, ruleset))?;
    let rules = house_rules(house, &forces.ruleset)?;
    let (points, remarks) = (forces.points(&rules), forces.remarks(&rules));
    let mut lines = vec![format!("Forces for {}", forces.ruleset.title())];
    for (side, name) in forces.sides.iter().enumerate() {
        lines.push(points.map_or(name.clone(), |points| format!("{name}: {} points", points[side])));
        for (_, squad) in forces.squads().into_iter().filter(|squad| squad.0 == side) {
            let members = forces.units.iter().filter(|unit| unit.side == side && unit.squad == squad);
            lines.push(format!("  {squad}: {}", members.map(|unit| unit.name.as_str()).collect::<Vec<_>>().join(", ")));
        }
    }
    lines.extend(remarks.iter().cloned());
    let reply = json!({ "rules": forces.ruleset.to_string(), "sides": forces.sides, "units": forces.units, "points": points, "remarks": remarks });
    output.reply(&reply, lines.join("\n"))
}

pub fn house_rules(file: Option<&Path>, ruleset: &Ruleset) -> Result<HouseRules> {
    let read = |file| read_file(file, |toml| HouseRules::parse(toml, Some(ruleset)));
    Ok(file.map(read).transpose()?.unwrap_or_else(|| HouseRules::standard(ruleset)))
}
