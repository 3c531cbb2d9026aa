//! A ruleset's actions as data, so that a window can offer them without knowing any rule.

use super::facts::Fact;
use super::keys::Key;
use super::vocabulary::{Action, Weapon};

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

#[derive(Clone, Copy, Debug)]
pub struct ActionSpec<'a> {
    pub action: Action,
    pub label: &'static str,
    pub needs: Needs,
    /// The weapons that it takes; the first stands in for a unit that has none of them.
    pub weapons: &'static [Weapon],
    pub measured: &'a [Key],
    pub attacker: &'a [Key],
    pub target: &'a [Key],
    /// An action that is settled along with it, and so reads the same overrides.
    pub companion: Option<Action>,
}

impl<'a> ActionSpec<'a> {
    /// Under every ruleset that has passengers.
    pub const BOARD: Self = Self::new(Action::Board, "Board a vehicle", Needs::Target)
        .measured(&[Key::Range])
        .attacker(&[Key::Kind])
        .target(&[Key::Kind]);

    pub const fn new(action: Action, label: &'static str, needs: Needs) -> Self {
        Self { action, label, needs, weapons: &[], measured: &[], attacker: &[], target: &[], companion: None }
    }

    pub const fn weapons(self, weapons: &'static [Weapon]) -> Self {
        Self { weapons, ..self }
    }

    pub const fn measured(self, measured: &'a [Key]) -> Self {
        Self { measured, ..self }
    }

    pub const fn attacker(self, attacker: &'a [Key]) -> Self {
        Self { attacker, ..self }
    }

    pub const fn target(self, target: &'a [Key]) -> Self {
        Self { target, ..self }
    }

    pub const fn companion(self, action: Action) -> Self {
        Self { companion: Some(action), ..self }
    }

    /// Every fact that it reads. A proposal lists the same ones with their values and inputs.
    pub fn facts(self) -> impl Iterator<Item = Fact> {
        let measured = self.measured.iter().copied().map(Fact::Measured);
        let attacker = self.attacker.iter().copied().map(Fact::Attacker);
        measured.chain(attacker).chain(self.target.iter().copied().map(Fact::Target))
    }
}
