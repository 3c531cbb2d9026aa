//! Each ruleset's actions and unit sheet as data, so that a window can offer them without knowing any rule.

use super::battle::Turn;
use super::facts::{Fact, Input, Key, Value};
use super::ruling::RulesError;
use super::words::{Action, Kind, Ruleset, Weapon, Word};
use super::{battlers, blaze_away, d6, ostfront, simples};

/// What an order must name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// A roll for a whole side.
    Nothing,
    Unit,
    /// A unit and a target unit.
    Target,
    /// A point on the table. The unit is optional, for guns that are off the table.
    Aim,
    /// A unit, and a path unless the players only want its allowance or mean its last move.
    Path,
}

#[derive(Debug)]
pub struct ActionSpec {
    pub action: Action,
    pub label: &'static str,
    pub needs: Needs,
    /// The weapons that it takes; the first stands in for a unit that has none of them.
    pub(super) weapons: &'static [Weapon],
    pub(super) measured: &'static [Key],
    pub(super) attacker: &'static [Key],
    pub(super) target: &'static [Key],
}

/// The parts of a ruleset that no house rule changes.
pub(super) struct Menu {
    pub actions: &'static [ActionSpec],
    pub kinds: &'static [Kind],
    /// The weapons that a unit may carry.
    pub weapons: &'static [Weapon],
    /// What a forces file may say of a unit.
    pub sheet: &'static [Key],
    /// What play leaves on a unit.
    pub markers: &'static [Key],
}

impl ActionSpec {
    pub(super) const fn new(action: Action, label: &'static str, needs: Needs) -> Self {
        Self { action, label, needs, weapons: &[], measured: &[], attacker: &[], target: &[] }
    }

    pub(super) const fn weapons(self, weapons: &'static [Weapon]) -> Self {
        Self { weapons, ..self }
    }

    pub(super) const fn measured(self, measured: &'static [Key]) -> Self {
        Self { measured, ..self }
    }

    pub(super) const fn attacker(self, attacker: &'static [Key]) -> Self {
        Self { attacker, ..self }
    }

    pub(super) const fn target(self, target: &'static [Key]) -> Self {
        Self { target, ..self }
    }

    /// Every fact that it reads. A proposal lists the same ones with their values and inputs.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        let measured = self.measured.iter().copied().map(Fact::Measured);
        let attacker = self.attacker.iter().copied().map(Fact::Attacker);
        measured.chain(attacker).chain(self.target.iter().copied().map(Fact::Target))
    }
}

impl Ruleset {
    /// The first is always `shoot`.
    pub fn actions(self) -> &'static [ActionSpec] {
        self.menu().actions
    }

    pub fn action(self, action: Action) -> Option<&'static ActionSpec> {
        self.actions().iter().find(|spec| spec.action == action)
    }

    pub fn spec(self, action: Action) -> Result<&'static ActionSpec, RulesError> {
        self.action(action).ok_or_else(|| {
            let actions: Vec<_> = self.actions().iter().map(|spec| spec.action.word()).collect();
            RulesError::Malformed(format!("{} has no `{action}`; use one of: {}", self.title(), actions.join(", ")))
        })
    }

    /// What a unit's profile may hold, such as kind, weapon and quality.
    pub fn sheet(self) -> &'static [Key] {
        self.menu().sheet
    }

    /// What play leaves on a unit. The players may set any of these with [`super::Effect::Mark`].
    pub fn markers(self) -> &'static [Key] {
        self.menu().markers
    }

    /// The values that `key` takes under this ruleset.
    pub fn input(self, key: Key) -> Input {
        match (self, key) {
            (_, Key::Kind) => choice(self.menu().kinds),
            (_, Key::Weapon) => choice(self.menu().weapons),
            (Self::Ostfront, Key::Order) => Input::Choice(vec!["move", "charge"]),
            _ => key.input(),
        }
    }

    pub fn input_for(self, spec: &ActionSpec, fact: Fact) -> Input {
        if fact == Fact::Attacker(Key::Weapon) && !spec.weapons.is_empty() {
            return choice(spec.weapons);
        }
        self.input(fact.key())
    }

    pub(super) fn hides(self, key: Key, value: Value, turn: Turn) -> bool {
        self == Self::BlazeAway && blaze_away::hides(key, value, turn)
    }

    pub(super) fn menu(self) -> &'static Menu {
        match self {
            Self::Simples => &simples::MENU,
            Self::Battlers => &battlers::MENU,
            Self::D6 => &d6::MENU,
            Self::Ostfront => &ostfront::MENU,
            Self::BlazeAway => &blaze_away::MENU,
        }
    }
}

fn choice<W: Word>(words: &[W]) -> Input {
    Input::Choice(words.iter().map(|word| word.word()).collect())
}
