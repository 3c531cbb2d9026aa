//! The rules. `engine` names no ruleset, `sets` holds a folder for each, and `formats` reads and writes them as text.
//!
//! - [`HouseRules`] is a ruleset with its values and a club's changes. [`Forces`] says who each miniature is.
//! - [`Battle`] is what has happened so far. Only [`Effect`]s change it, so a game file need store nothing else.
//! - [`Ruleset::actions`] is the menu. An [`Order`] picks an action, its units and the players' overrides.
//! - [`RulesContext`] joins all of these to the measured table: [`RulesContext::propose`] gives the facts and the odds of an order,
//!   the proposal's [`Ruling::dice`] are rolled or entered, and [`RulesContext::resolve`] turns the roll into effects.
//! - A [`Situation`] is the same question asked with no table, as `tablesight odds` reads it.

mod engine;
mod formats;
mod sets;
#[cfg(test)]
mod tests;

pub use engine::{
    Action, Advice, Arm, Band, Battle, CloseCall, Effect, Fact, FactLine, FactSource, Facts, Forces, RulesContext,
};
pub use engine::{Forecast, Offers, Situation, Template, Turn, TurnStep, Unprompted, Value, Veil, Victory};
pub use engine::{HouseRules, Input, Key, MoveCheck, Needs, Order, Profile, Proposal, Resolution, Ruleset, Ruling};

/// A game is played on one thread and shown on others.
const _: fn() = || {
    fn can_be_shared<T: Send + Sync + Clone>() {}
    can_be_shared::<(Proposal, Order, Forces, HouseRules, Battle)>();
};
