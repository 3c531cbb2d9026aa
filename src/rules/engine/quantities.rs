//! The quantities that the engine reads from a roll, or that several rulesets give. A ruleset may declare more.

use crate::dice::{Amount, Quantity, WINNER, Winner};
use crate::files::Word;

pub const ALLOWANCE: Quantity<Amount> = Quantity::new("allowance");
pub const CASUALTIES: Quantity<u32> = Quantity::new("casualties");
pub const DESTROYED: Quantity<bool> = Quantity::new("destroyed");
pub const DEVIATION: Quantity<Amount> = Quantity::new("deviation");
pub const DISABLED: Quantity<bool> = Quantity::new("disabled");
pub const HITS: Quantity<u32> = Quantity::new("hits");
pub const HOLDS: Quantity<bool> = Quantity::new("holds");
pub const KILLS: Quantity<u32> = Quantity::new("kills");
pub const LOSSES: Quantity<u32> = Quantity::new("losses");
pub const PASSES: Quantity<bool> = Quantity::new("passes");
pub const REACHES: Quantity<bool> = Quantity::new("reaches");
pub const REMOVED: Quantity<bool> = Quantity::new("removed");
pub const SPOTTED: Quantity<bool> = Quantity::new("spotted");

/// Those that can head an answer, and what their chance is a chance of.
pub const HEADLINES: [(&str, &str); 10] = [
    (PASSES.name(), "passing"),
    (KILLS.name(), "a kill"),
    (CASUALTIES.name(), "a casualty"),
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
