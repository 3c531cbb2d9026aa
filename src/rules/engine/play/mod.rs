//! The rules joined to the measured table.

mod consequences;
mod context;
mod facing;
mod indexed;
mod moves;
mod offers;
mod passengers;
mod paths;
mod propose;
mod reach;
mod rules;
mod sight;
mod turns;

pub use consequences::Consequences;
pub use context::ActionContext;
pub use facing::{angle_between, long_axis_deg};
pub use indexed::{Fighter, IndexedField};
pub use moves::MoveCheck;
pub use offers::Offers;
pub use reach::{Band, Forecast};
pub use rules::{HouseRules, Rules};
pub use turns::{Advice, Sequence};

use super::*;
use crate::table::{Terrain, Troops};
use crate::units::{UnitId, spoken};
use crate::vision::calib::Calibration;
use std::collections::BTreeMap;

/// A game as it stands. A unit needs no profile, so a bare photo works too.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub rules: &'a HouseRules,
    pub forces: &'a Forces,
    pub battle: &'a Battle,
    pub troops: &'a Troops,
    pub terrain: &'a Terrain,
    pub calibration: Option<&'a Calibration>,
}

impl Field<'_> {
    /// Its profile under its markers.
    pub fn state(&self, unit: UnitId) -> Facts {
        let ruleset = self.rules.ruleset();
        let profile = self.forces.profile(unit);
        let value = |key: &Key| Some((*key, indexed::roster_value(self.rules, self.battle, unit, profile, *key)?));
        ruleset.sheet().iter().chain(ruleset.markers()).filter_map(value).collect()
    }

    /// Whether an entry on a sheet, or a marker, is now kept from the other side.
    pub fn is_face_down(&self, key: Key, value: Value) -> bool {
        (self.rules.ruleset().0.hides)(key, value, self.battle.turn())
    }

    /// What play has left on it: `pinned`, `pips 2`. Only its owner is told what lies face down.
    pub fn status(&self, unit: UnitId, to_owner: bool) -> Vec<String> {
        if self.battle.is_lost(unit) {
            return vec!["a casualty".into()];
        }
        let is_shown = |&(key, value): &(Key, Value)| {
            self.rules.ruleset().markers().contains(&key) && (to_owner || !self.is_face_down(key, value))
        };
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
        let order = Field { battle: &battle, ..*self }.indexed(|field| {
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
