//! Editors for the rules' facts, chosen by each fact's type, so that no panel knows a ruleset.

use super::act::{Act, Play, Slot};
use super::block::{Block, Style, control, field, text};
use crate::game::View;
use crate::rules::{Fact, FactLine, Facts, HouseRules, Input, Key, Proposal, Value};
use crate::units::{LengthUnit, UnitId, spelt};

/// A longer list of numbers is quicker to type.
const MOST_COUNTS_LISTED: u32 = 12;

pub fn overruling(proposal: &Proposal, line: &FactLine) -> Block {
    let slot = Slot::Fact(proposal.order.clone(), line.fact);
    editor(line.label(), in_play(slot, &line.input), &line.input, line.value, proposal.situation.ruleset.unit())
}

pub fn markers(view: &View, rules: &HouseRules, unit: UnitId) -> impl Iterator<Item = Block> {
    let (ruleset, sheet) = (rules.ruleset(), view.sheet(unit));
    ruleset.markers().iter().map(move |&key| {
        let value = sheet.get(key).or_else(|| rules.default_for(Fact::Attacker(key)));
        editor(
            key.label(),
            in_play(Slot::Marker(unit, key), &ruleset.input(key)),
            &ruleset.input(key),
            value,
            ruleset.unit(),
        )
    })
}

/// A row for each of the main entries on a unit's sheet, or for each of the others.
pub fn sheet(rules: &HouseRules, facts: &Facts, is_main: bool) -> Vec<Block> {
    let keys = rules.ruleset().sheet().iter().filter(|key| key.is_main() == is_main);
    keys.map(|&key| sheet_row(rules, facts, key, |value| Act::Sheet(key, value))).collect()
}

/// A row for each entry, which changes the game at once.
pub fn sheet_in_play(rules: &HouseRules, facts: &Facts, slot: impl Fn(Key) -> Slot) -> Vec<Block> {
    let row = |&key: &Key| sheet_row(rules, facts, key, in_play(slot(key), &rules.ruleset().input(key)));
    rules.ruleset().sheet().iter().map(row).collect()
}

fn sheet_row(rules: &HouseRules, facts: &Facts, key: Key, set: impl Fn(Option<Value>) -> Act) -> Block {
    let ruleset = rules.ruleset();
    match facts.get(key).or_else(|| rules.default_for(Fact::Attacker(key))) {
        _ if key == Key::Weapon && ruleset.has_own_gun(facts) => text(Style::Plain, "Weapon: tank gun"),
        value => editor(key.label(), set, &ruleset.input(key), value, ruleset.unit()),
    }
}

fn in_play(slot: Slot, input: &Input) -> impl Fn(Option<Value>) -> Act {
    move |value| {
        value.map_or_else(|| Play::Typed(slot.clone(), input.clone()).into(), |it| slot.clone().given(it).into())
    }
}

/// `set` is given no value for one that is typed.
fn editor(
    label: String,
    set: impl Fn(Option<Value>) -> Act,
    input: &Input,
    value: Option<Value>,
    unit: LengthUnit,
) -> Block {
    let option = |(name, other): (String, Value)| control(name, set(Some(other))).chosen(value == Some(other));
    let controls: Vec<_> = listed(input).into_iter().map(option).collect();
    if !controls.is_empty() {
        return Block::Choice { label, controls };
    }
    let now = value.map(|it| if let Value::Length(length) = it { length.plainly(unit) } else { it.show(unit) });
    field(label, now.unwrap_or_default(), control("Set", set(None)))
}

/// Each value that it may be given, with its name; none if it is to be typed.
fn listed(input: &Input) -> Vec<(String, Value)> {
    match *input {
        Input::Flag => vec![("Yes".into(), Value::Flag(true)), ("No".into(), Value::Flag(false))],
        Input::Choice(ref words) => words.iter().map(|word| (spelt(word), Value::Word(*word))).collect(),
        Input::Count { least, most } if most - least <= MOST_COUNTS_LISTED => {
            (least..=most).map(|count| (count.to_string(), Value::Count(count))).collect()
        }
        Input::Count { .. } | Input::Length => Vec::new(),
    }
}
