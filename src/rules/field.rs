//! The rules joined to the measured table.

mod aftermath;
mod draft;
mod insight;
mod paths;
mod propose;
mod scene;
mod sight;
mod turns;

pub(super) use aftermath::Aftermath;
pub(super) use draft::Draft;
pub use insight::Band;
pub use paths::MoveCheck;
pub(super) use paths::angle_between;
pub(super) use scene::{Scene, Unit};
pub use turns::Advice;
pub(super) use turns::Sequence;

use super::battle::{Battle, Effect, Turn, TurnStep};
use super::facts::{Fact, Facts, Key, Value};
use super::forces::Forces;
use super::house::HouseRules;
use super::order::Order;
use super::words::Action;
use crate::dice::Roll;
use crate::table::{Terrain, Troops};
use crate::units::{Length, UnitId};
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

/// The part of a ruleset that needs a table: what it measures, what a roll leaves behind, and its turn.
pub(super) trait Play {
    /// Adds what this ruleset alone measures to the range, sight and route that the draft already holds.
    fn observe<'a>(&self, scene: &Scene<'a>, draft: &mut Draft<'a>);

    fn settle<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, roll: &Roll, after: &mut Aftermath);

    /// What follows from a move along the draft's route, whether it was ordered or only seen.
    fn moved<'a>(&self, scene: &Scene<'a>, draft: &Draft<'a>, unit: Unit<'a>, after: &mut Aftermath);

    fn sequence(&self) -> Sequence;

    /// The markers that come and go as play passes to `next`.
    fn step_to(&self, scene: &Scene, next: Turn) -> Vec<Effect>;

    fn advise(&self, scene: &Scene, advice: &mut Advice);

    /// The steps in which an action is in its proper place. Empty: at any time.
    fn steps_for(&self, action: Action) -> &'static [TurnStep];

    fn bands(&self, unit: Unit) -> Vec<(&'static str, Length)>;

    /// How a unit would fire at a target with the weapon that it has.
    fn fire(&self, unit: Unit, target: Unit) -> Order {
        Order::new(Action::Shoot, Some(unit.id), Some(target.id))
    }

    /// The same, when the players have named the weapon.
    fn fire_named_weapon(&self, unit: Unit, target: Unit) -> Order {
        self.fire(unit, target)
    }

    /// What a unit of the forces begins with, where its sheet is silent and the usual default is wrong.
    fn at_muster(&self, _sheet: &Facts, _key: Key) -> Option<Value> {
        None
    }
}

impl Field<'_> {
    /// Its profile under its markers.
    pub fn state(&self, unit: UnitId) -> Facts {
        let ruleset = self.rules.ruleset();
        let profile = self.forces.profile(unit);
        let value = |key: &Key| Some((*key, scene::roster_value(self.rules, self.battle, unit, profile, *key)?));
        ruleset.sheet().iter().chain(ruleset.markers()).filter_map(value).collect()
    }

    /// What play has left on it: `pinned`, `pips 2`.
    pub fn status(&self, unit: UnitId) -> Vec<String> {
        if self.battle.is_lost(unit) {
            return vec!["a casualty".into()];
        }
        let shown = self.battle.markers(unit).filter(|(key, _)| self.rules.ruleset().markers().contains(key));
        let phrase = |(key, value): (Key, Value)| match value {
            Value::Flag(on) => on.then(|| key.label().to_lowercase()),
            value => Some(format!("{} {value}", key.label().to_lowercase())),
        };
        shown.filter_map(phrase).collect()
    }

    /// As a player set it, else from its last move.
    pub fn front_deg(&self, unit: UnitId) -> Option<f64> {
        let placed = self.troops.get(unit).filter(|placed| placed.is_on_table())?;
        sight::front_deg(placed, self.state(unit).kind())
    }

    /// What two clicks mean: fire with the unit's own weapon, or spot the target if that must come first.
    pub fn attack(&self, unit: UnitId, target: UnitId) -> Order {
        self.attack_with(unit, target, BTreeMap::new())
    }

    /// The same with facts overruled, which may change the action: a mortar lays a barrage.
    pub fn attack_with(&self, unit: UnitId, target: UnitId, overrides: BTreeMap<Fact, Value>) -> Order {
        let mut battle = self.battle.clone();
        for (fact, &value) in &overrides {
            match *fact {
                Fact::Attacker(key) => battle.apply(&Effect::Mark { unit, key, value }),
                Fact::Target(key) => battle.apply(&Effect::Mark { unit: target, key, value }),
                Fact::Measured(_) => {}
            }
        }
        let (play, named) = (self.rules.play(), overrides.contains_key(&Fact::Attacker(Key::Weapon)));
        let order = Field { battle: &battle, ..*self }.with_scene(|scene| {
            let (unit, target) = scene.unit(unit).zip(scene.unit(target))?;
            let order = if named { play.fire_named_weapon(unit, target) } else { play.fire(unit, target) };
            let unseen = order.action == Action::Shoot && self.rules.needs_spotting() && !target.flag(Key::Spotted);
            Some(if unseen { Order { action: Action::Spot, ..order } } else { order })
        });
        Order { overrides, ..order.unwrap_or_else(|| Order::new(Action::Shoot, Some(unit), Some(target))) }
    }
}
