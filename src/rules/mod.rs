//! The five rulesets, behind one interface that names none of them.
//!
//! - [`HouseRules`] is a ruleset with its figures and a club's changes. [`Forces`] says who each miniature is.
//! - [`Battle`] is what has happened so far. Only [`Effect`]s change it, so a game file need store nothing else.
//! - [`Ruleset::actions`] is the menu. An [`Order`] picks an action, its units and the players' overrides.
//! - [`Field`] joins all of these to the measured table: [`Field::propose`] gives the facts and the odds of an order,
//!   the proposal's [`Ruling::dice`] are rolled or entered, and [`Field::resolve`] turns the roll into effects.
//! - A [`Situation`] is the same question asked with no table, as `tablesight odds` reads it.

mod battle;
mod battlers;
mod blaze_away;
mod d6;
mod declare;
mod facts;
mod field;
mod forces;
mod house;
mod menu;
mod order;
mod ostfront;
mod ruling;
mod simples;
mod situation;
#[cfg(test)]
mod tests;
mod typed;
mod words;

#[cfg(test)]
use crate::dice::Entered;
pub use battle::{Battle, Effect, Turn, TurnStep};
pub use facts::{Fact, Facts, Input, Key, Value};
pub use field::{Advice, Band, Field, MoveCheck};
pub use forces::{Forces, Profile};
pub use house::HouseRules;
pub use menu::Needs;
pub use order::{CloseCall, FactLine, FactSource, Order, Proposal, Resolution, Template};
#[cfg(test)]
use ruling::RulesError;
pub use ruling::Ruling;
pub use situation::Situation;
#[cfg(test)]
use words::Word;
pub use words::{Action, Ruleset};

/// A game is played on one thread and shown on others.
const _: fn() = || {
    fn can_be_shared<T: Send + Sync + Clone>() {}
    can_be_shared::<(Proposal, Order, Forces, HouseRules, Battle)>();
};
