//! A ruleset's actions as data, so that a window can offer them without knowing any rule.

use super::facts::Fact;
use super::keys::Key;
use super::vocabulary::Weapon;
use crate::files::pick;
use crate::units::Name;
use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($variant:ident = $word:literal,)+) => {
        /// What a player can do. Each ruleset offers some of these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub enum Action {
            $($variant,)+
            /// By a club's file.
            Named(Name),
        }

        impl Action {
            const OURS: &[Self] = &[$(Self::$variant),+];

            pub fn word(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)+
                    Self::Named(name) => name,
                }
            }
        }
    };
}

actions! {
    Shoot = "shoot", Melee = "melee", Move = "move", GroupMove = "group-move", Barrage = "barrage",
    Bombard = "bombard", Deviate = "deviate", Morale = "morale", Command = "command", Spot = "spot",
    Hazard = "hazard", Initiative = "initiative", AntiAir = "anti-air", Smoke = "smoke",
    LiftSmoke = "lift-smoke", Demolish = "demolish", ReplaceHq = "replace-hq", OrderCard = "order-card",
    Damage = "damage", Board = "board", Strike = "strike", Allot = "allot", GiveOrders = "give-orders",
    SecondGun = "second-gun", Reveal = "reveal", Draw = "draw",
}

impl std::str::FromStr for Action {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ours = pick(text, &Vec::from_iter(Self::OURS.iter().map(Self::word))).map(|place| Self::OURS[place]);
        ours.or_else(|_| Name::typed(&text.trim().to_lowercase().replace([' ', '_'], "-")).map(Self::Named))
    }
}

impl TryFrom<String> for Action {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Action> for String {
    fn from(action: Action) -> Self {
        action.word().into()
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.word())
    }
}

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
    pub label: &'a str,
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

    pub const fn new(action: Action, label: &'a str, needs: Needs) -> Self {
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
