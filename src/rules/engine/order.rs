//! What the players ask of the rules.

use super::actions::Action;
use super::facts::Fact;
use super::keys::Value;
use crate::units::{Length, TablePoint, UnitId};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The action's `needs` says which parts an action must have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub action: Action,
    pub unit: Option<UnitId>,
    pub target: Option<UnitId>,
    pub aim: Option<TablePoint>,
    /// Where the base's centre goes. Empty: its move this turn, if any. One point: straight there from where it
    /// stands. More: the whole path, start included.
    pub path: Vec<TablePoint>,
    /// The players' last word on any fact, the weapon among them.
    pub overrides: BTreeMap<Fact, Value>,
    /// Their last word on the ranges of those who fire with the unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comrades_ranges: Vec<(UnitId, Length)>,
    /// Those to whom the defender gives the hits first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub first_hit: Vec<UnitId>,
}

impl Order {
    pub fn new(action: Action, unit: Option<UnitId>, target: Option<UnitId>) -> Self {
        Self {
            action,
            unit,
            target,
            aim: None,
            path: Vec::new(),
            overrides: BTreeMap::new(),
            comrades_ranges: Vec::new(),
            first_hit: Vec::new(),
        }
    }

    pub fn with(mut self, fact: Fact, value: impl Into<Value>) -> Self {
        self.overrides.insert(fact, value.into());
        self
    }

    /// With nothing overruled. `None` if nothing is.
    pub fn as_measured(&self) -> Option<Self> {
        let plain = Self { aim: self.aim, path: self.path.clone(), ..Self::new(self.action, self.unit, self.target) };
        (plain != *self).then_some(plain)
    }

    /// With a length settled: the fact's, or else the range of a comrade.
    pub(super) fn with_length(mut self, fact: Fact, comrade: Option<UnitId>, length: Length) -> Self {
        let Some(comrade) = comrade else { return self.with(fact, length) };
        self.comrades_ranges.push((comrade, length));
        self
    }

    pub(super) fn range_of(&self, comrade: UnitId) -> Option<Length> {
        self.comrades_ranges.iter().rfind(|(unit, _)| *unit == comrade).map(|(_, range)| *range)
    }

    /// Whether they are one roll, whatever facts have been overruled. A shell falls even if its gun has been lost.
    pub(crate) fn is_same_roll(&self, other: &Self) -> bool {
        (self.action, self.target) == (other.action, other.target) && (self.unit == other.unit || self.is_under_shell())
    }

    /// The fact that is all there is to choose in this order, and that the other side must not learn.
    pub fn secret(&self) -> Option<Fact> {
        (self.action == Action::OrderCard).then_some(Fact::Attacker(super::keys::Key::Card))
    }

    /// It is the roll for one of the units that a shell fell on.
    pub fn is_under_shell(&self) -> bool {
        matches!(self.action, Action::Bombard | Action::Named(_)) && self.aim.is_some() && self.target.is_some()
    }
}
