//! The rules joined to the measured table.

mod consequences;
mod context;
mod facing;
mod indexed;
mod inference;
mod moves;
mod offers;
mod passengers;
mod paths;
mod propose;
mod reach;
mod rules;
mod sight;
mod squads;
mod turns;
mod unprompted;
mod veiled;

pub use consequences::Consequences;
pub use context::ActionContext;
pub use facing::{angle_between, long_axis_deg};
pub use indexed::{Fighter, IndexedContext};
pub use moves::{MoveCheck, NUDGE_IN};
pub use offers::Offers;
pub use reach::Band;
pub use rules::{HouseRules, Rules};
pub use squads::yet_to_fire;
pub use turns::{Advice, Sequence};
pub use unprompted::Unprompted;

use super::secrets::NOT_KNOWN;
use super::*;
use crate::table::{Terrain, Troops};
use crate::units::{UnitId, spoken};
use crate::vision::calib::Calibration;
use std::cell::Cell;
use std::collections::BTreeMap;

/// A game as it stands. A unit needs no profile, so a bare photo works too.
#[derive(Clone, Copy)]
pub struct RulesContext<'a> {
    pub rules: &'a HouseRules,
    pub forces: &'a Forces,
    pub battle: &'a Battle,
    pub troops: &'a Troops,
    pub terrain: &'a Terrain,
    pub calibration: Option<&'a Calibration>,
}

impl RulesContext<'_> {
    /// Its profile under its markers, as far as they are known.
    pub fn state(&self, unit: UnitId) -> Facts {
        let (ruleset, unwatched) = (self.rules.ruleset(), Cell::default());
        let placed = self.troops.get(unit).copied().unwrap_or_else(|| indexed::nowhere(unit));
        let unit = self.fighter(&placed, self.forces.profile(unit), &unwatched);
        let value = |key: &Key| Some((*key, unit.get(*key).filter(|value| *value != NOT_KNOWN)?));
        ruleset.sheet().iter().chain(ruleset.markers()).filter_map(value).collect()
    }

    /// What play has left on it: `pinned`, `pips 2`.
    pub fn status(&self, unit: UnitId) -> Vec<String> {
        if self.battle.is_lost(unit) {
            return vec!["a casualty".into()];
        }
        let is_shown =
            |&(key, value): &(Key, Value)| self.rules.ruleset().markers().contains(&key) && value != NOT_KNOWN;
        let phrase = |(key, value): (Key, Value)| match value {
            Value::Flag(on) => on.then(|| key.label().to_lowercase()),
            value => Some(format!("{} {}", key.label().to_lowercase(), spoken(&value.to_string()))),
        };
        self.battle.markers(unit).filter(is_shown).filter_map(phrase).chain(self.ride_status(unit)).collect()
    }

    /// As a player set it, else from its moves.
    pub fn front_deg(&self, unit: UnitId) -> Option<f64> {
        let placed = self.troops.get(unit).filter(|placed| placed.is_on_table())?;
        facing::front_deg(placed, self.state(unit).kind(), self.battle)
    }

    /// What two clicks mean: fire with the unit's own weapon, or spot the target if that must come first.
    pub fn attack(&self, unit: UnitId, target: UnitId) -> Order {
        self.attack_with(unit, target, BTreeMap::new())
    }

    /// The same with facts overruled, which may change the action: a mortar lays a barrage.
    pub fn attack_with(&self, unit: UnitId, target: UnitId, overrides: BTreeMap<Fact, Value>) -> Order {
        let plain = Order { overrides, ..Order::new(Action::Shoot, Some(unit), Some(target)) };
        let (battle, overrides) = (self.battle_with(&plain), plain.overrides.clone());
        let (own, named) = (&self.rules.own, overrides.contains_key(&Fact::Attacker(Key::Weapon)));
        let order = RulesContext { battle: &battle, ..*self }.indexed(|field| {
            let (unit, target) = field.unit(unit).zip(field.unit(target))?;
            let order = if named { own.fire_named_weapon(unit, target) } else { own.fire(unit, target) };
            let unseen = order.action == Action::Shoot && own.needs_spotting() && !target.flag(Key::Spotted);
            Some(if unseen { Order { action: Action::Spot, ..order } } else { order })
        });
        Order { overrides, ..order.unwrap_or(plain) }
    }

    /// As if what an order overrules of its two units were marked on them.
    pub fn battle_with(&self, order: &Order) -> Battle {
        let mut battle = self.battle.clone();
        for (fact, &value) in &order.overrides {
            let whose = match fact {
                Fact::Attacker(_) => order.unit,
                Fact::Target(_) => order.target,
                Fact::Measured(_) => None,
            };
            whose.into_iter().for_each(|unit| battle.apply(&Effect::Mark { unit, key: fact.key(), value }));
        }
        battle
    }
}
