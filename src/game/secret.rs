//! Choosing what the other side must not learn, such as an order card. Nothing is sent until it is chosen.

use super::{Command, View};
use crate::rules::{Input, Order, Value};
use crate::units::Name;
use crate::units::spelt;

pub struct Secret {
    pub heading: String,
    /// Each with its name, and the commands that make it.
    pub choices: Vec<(String, [Command; 2])>,
}

impl View {
    pub fn secret(&self, order: &Order) -> Option<Secret> {
        let (fact, profile) = (order.secret()?, self.state.forces.as_ref()?.profile(order.unit?)?);
        let Input::Choice(words) = self.state.rules.as_ref()?.ruleset().input(fact.key()) else { return None };
        let squad = if profile.squad.is_empty() { &profile.name } else { &profile.squad };
        let choice =
            |word: Name| (spelt(&word), [Command::Declare(order.clone().with(fact, Value::Word(word))), Command::Roll]);
        let heading = format!("{} for {squad}", fact.key().label());
        let is_open = |word: &Name| {
            let proposal =
                super::field(&self.state).and_then(|it| it.propose(&order.clone().with(fact, Value::Word(*word))).ok());
            proposal.is_none_or(|it| it.ruling.refusal.is_none())
        };
        Some(Secret { heading, choices: words.into_iter().filter(is_open).map(choice).collect() })
    }
}
