//! The quantities that the engine reads from a roll, or that several rulesets give. A ruleset may declare more.

use crate::dice::{Amount, Outcome, Quantity, WINNER, Winner};
use crate::files::Word;

pub const ALLOWANCE: Quantity<Amount> = Quantity::new("allowance");
pub const DESTROYED: Quantity<bool> = Quantity::new("destroyed");
pub const DISABLED: Quantity<bool> = Quantity::new("disabled");
pub const HITS: Quantity<u32> = Quantity::new("hits");
pub const HOLDS: Quantity<bool> = Quantity::new("holds");
pub const KILLS: Quantity<u32> = Quantity::new("kills");
pub const LOSSES: Quantity<u32> = Quantity::new("losses");
pub const REACHES: Quantity<bool> = Quantity::new("reaches");
pub const SPOTTED: Quantity<bool> = Quantity::new("spotted");

/// Those that can head an answer, and what their chance is a chance of.
pub const HEADLINES: [(&str, &str); 8] = [
    (KILLS.name(), "a kill"),
    (LOSSES.name(), "a loss"),
    (HITS.name(), "a hit"),
    (WINNER.name(), "winning"),
    (SPOTTED.name(), "spotting"),
    (HOLDS.name(), "holding"),
    (DISABLED.name(), "being disabled"),
    (REACHES.name(), "reaching"),
];

pub fn is_success(amount: Amount) -> bool {
    matches!(amount, Amount::Flag(true) | Amount::Number(1..)) || amount == Amount::Word(Winner::Attacker.word())
}

/// Whether the quantity that heads the answer is a success.
pub fn succeeds(outcome: &Outcome) -> bool {
    let headline = HEADLINES.iter().find_map(|(name, _)| outcome.iter().find(|(each, _)| each == name));
    headline.is_some_and(|(_, amount)| is_success(amount))
}
