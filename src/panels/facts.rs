//! Editors for the rules' facts, chosen by each fact's type, so that no panel knows a ruleset.

use super::act::{Play, Slot};
use super::block::{Block, control, field};
use crate::game::View;
use crate::rules::{Fact, FactLine, HouseRules, Input, Proposal, Value};
use crate::units::{LengthUnit, UnitId, spelt};

/// A longer list of numbers is quicker to type.
const MOST_COUNTS_LISTED: u32 = 12;

pub fn overruling(proposal: &Proposal, line: &FactLine) -> Block {
    let slot = Slot::Fact(proposal.order.clone(), line.fact);
    editor(line.label(), slot, &line.input, line.value, proposal.situation.ruleset.unit())
}

pub fn markers(view: &View, rules: &HouseRules, unit: UnitId) -> impl Iterator<Item = Block> {
    let (ruleset, sheet) = (rules.ruleset(), view.sheet(unit));
    ruleset.markers().iter().map(move |&key| {
        let value = sheet.get(key).or_else(|| rules.default_for(Fact::Attacker(key)));
        editor(key.label(), Slot::Marker(unit, key), &ruleset.input(key), value, ruleset.unit())
    })
}

fn editor(label: String, slot: Slot, input: &Input, value: Option<Value>, unit: LengthUnit) -> Block {
    let option = |(name, other): (String, Value)| control(name, slot.clone().given(other)).chosen(value == Some(other));
    let controls: Vec<_> = listed(input).into_iter().map(option).collect();
    if !controls.is_empty() {
        return Block::Choice { label, controls };
    }
    let now = value.map(|it| if let Value::Length(length) = it { length.plainly(unit) } else { it.show(unit) });
    field(label, now.unwrap_or_default(), control("Set", Play::Typed(slot, input.clone())))
}

/// Each value that it may be given, with its name; none if it is to be typed.
fn listed(input: &Input) -> Vec<(String, Value)> {
    match *input {
        Input::Flag => vec![("Yes".into(), Value::Flag(true)), ("No".into(), Value::Flag(false))],
        Input::Choice(ref words) => words.iter().map(|word| (spelt(word), Value::Word(word))).collect(),
        Input::Count { least, most } if most - least <= MOST_COUNTS_LISTED => {
            (least..=most).map(|count| (count.to_string(), Value::Count(count))).collect()
        }
        Input::Count { .. } | Input::Length => Vec::new(),
    }
}
