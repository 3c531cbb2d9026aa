//! Odds, facts and rolls as lines for a terminal.

use crate::dice::{Amount, DIRECTION_SIDES, Roll};
use crate::game::Thrower;
use crate::rules::{FactLine, FactSource, Ruleset, Ruling, Situation};
use crate::units::percent;

const BAR_WIDTH: f64 = 30.0;
const MOST_BARS: usize = 21;
/// A longer fraction is of use only to a script.
const LONGEST_FRACTION: usize = 15;

pub fn title(situation: &Situation) -> String {
    let label = situation.ruleset.action(situation.action).map_or("", |spec| spec.label);
    format!("{}: {label}", situation.ruleset.title())
}

/// The headline, and beneath it the modifiers, notes and house values.
pub fn reasons(ruling: &Ruling) -> Vec<String> {
    let indented = |(place, line)| if place == 0 { line } else { format!("  {line}") };
    ruling.lines().into_iter().enumerate().map(indented).collect()
}

/// The reasons, then a histogram of each quantity.
pub fn odds(ruling: &Ruling, ruleset: &Ruleset) -> Vec<String> {
    let mut lines = reasons(ruling);
    for (name, mut chances) in ruling.odds.quantities() {
        let heading = quantity(name);
        if let [(only, _)] = chances[..] {
            lines.push(format!("{heading}: {}", amount(only, ruleset)));
            continue;
        }
        if let [_, (Amount::Flag(true), chance)] = chances[..] {
            lines.push(format!("{heading}: {}", percent(chance)));
            continue;
        }
        let all = chances.len();
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let left_out: f64 = chances.drain(all.min(MOST_BARS)..).map(|(_, chance)| chance).sum();
        let likeliest = chances[0].1;
        chances.sort_by_key(|(value, _)| *value);
        let width = chances.iter().map(|(value, _)| amount(*value, ruleset).len()).max().unwrap_or(0);
        lines.push(format!("{heading}:"));
        for (value, chance) in chances {
            let exact = ruling.odds.exactly(name).find(|(each, _)| *each == value).map(|(_, exact)| exact.to_string());
            let exact = exact.filter(|text| text.len() <= LONGEST_FRACTION).unwrap_or_default();
            let bar = "#".repeat((chance / likeliest * BAR_WIDTH).round() as usize);
            let line = format!("  {:>width$} {:>6}  {bar:30}  {exact}", amount(value, ruleset), percent(chance));
            lines.push(line.trim_end().into());
        }
        if all > MOST_BARS {
            lines.push(format!("  the other {} values: {}", all - MOST_BARS, percent(left_out)));
        }
    }
    lines
}

/// Each face with what it did, then the outcome.
pub fn roll(roll: &Roll, thrower: &Thrower, ruleset: &Ruleset) -> Vec<String> {
    let mut lines = faces(roll, thrower);
    let results: Vec<_> =
        roll.outcome.iter().map(|(name, value)| format!("{}: {}", quantity(name), amount(value, ruleset))).collect();
    lines.extend((!results.is_empty()).then(|| results.join(". ") + "."));
    lines
}

pub fn faces(roll: &Roll, thrower: &Thrower) -> Vec<String> {
    if roll.throws.is_empty() {
        return Vec::new();
    }
    let heading = thrower.seed().map_or("Your dice:".into(), |seed| format!("Rolled, with seed {seed}:"));
    let throws = roll.throws.iter().map(|throw| match throw.sides {
        DIRECTION_SIDES => format!("  {:>2} {}", throw.face, throw.did),
        _ => format!("  {:>2}  {}", throw.face, throw.did),
    });
    [heading].into_iter().chain(throws).collect()
}

/// A line for each source, with each fact named as `--set` takes it.
pub fn facts(facts: &[FactLine]) -> Vec<String> {
    let sources = [FactSource::Measured, FactSource::Declared, FactSource::Roster, FactSource::Assumed];
    let line = |source: FactSource| {
        let from_it = facts.iter().filter(|line| line.source == source && line.value.is_some());
        let named: Vec<_> = from_it.map(|line| format!("{} = {}", line.fact.short_name(), line.shown)).collect();
        (!named.is_empty()).then(|| format!("{}: {}", quantity(source.label()), named.join(", ")))
    };
    sources.into_iter().filter_map(line).collect()
}

fn quantity(name: &str) -> String {
    crate::units::sentence(name.replace('_', " "))
}

fn amount(amount: Amount, ruleset: &Ruleset) -> String {
    match amount {
        Amount::Flag(on) => if on { "yes" } else { "no" }.into(),
        Amount::Inches(length) | Amount::Millimetres(length) => length.show(ruleset.unit()),
        Amount::Metres(metres, length) => format!("{metres} m, which is {}", length.show(ruleset.unit())),
        Amount::Number(number) => number.to_string(),
        Amount::Orders { .. } | Amount::Word(_) => amount.to_string().replace('-', " "),
    }
}
