//! The parts of a ruleset that no house rule changes.

use super::actions::ActionSpec;
use super::facts::Fact;
use super::keys::{Input, Key, Value};
use super::ruling::RulesError;
use super::turn::Turn;
use super::vocabulary::{Action, Kind, Weapon};
use crate::files::Word;
use crate::units::LengthUnit;
use std::fmt;
use std::ops::RangeInclusive;

pub struct Definition {
    /// As files and the command line spell it.
    pub id: &'static str,
    pub title: &'static str,
    /// The unit that it answers in, and that a bare number takes.
    pub unit: LengthUnit,
    /// Its `values.toml`: the standard values, and the model of a house-rule file.
    pub values: &'static str,
    pub switches: Switches,
    /// The switches that are on as standard.
    pub usually_on: &'static [&'static str],
    /// What a club may give for the counts of these names, where 0 to 10,000 would not do.
    pub bounds: &'static [(&'static str, RangeInclusive<u32>)],
    /// Each standard value that has changed since games stored only a club's changes, as it was: dotted key and TOML.
    pub first_values: &'static [(&'static str, &'static str)],
    /// Its `forces.toml`: a matched pair for a first game.
    pub forces: &'static str,
    /// The first is always `shoot`.
    pub actions: &'static [ActionSpec],
    pub kinds: &'static [Kind],
    /// The weapons that a unit may carry.
    pub weapons: &'static [Weapon],
    /// Where the rules name no weapons, the kind of unit that a player means by each.
    pub carriers: &'static [(Weapon, Kind)],
    /// What a forces file may say of a unit.
    pub sheet: &'static [Key],
    /// What play leaves on a unit.
    pub markers: &'static [Key],
    /// The keys that take only some of their words.
    pub narrowed: &'static [(Key, &'static [&'static str])],
    /// The works that a side may pay for.
    pub defences: &'static [&'static str],
    /// Whether a forces file may list batteries that are off the table.
    pub has_batteries: bool,
    /// The file of a club's own rules, which a game keeps whole.
    pub source: Option<&'static str>,
    /// The values that keys take under a club's own rules.
    pub typed: &'static [(Key, Input)],
    /// Whether a marker, or an entry on a sheet, is kept from the other side.
    pub hides: fn(Key, Value, Turn) -> bool,
}

impl Definition {
    pub const BLANK: Self = Self {
        id: "",
        title: "",
        unit: LengthUnit::Inch,
        values: "",
        switches: &[],
        usually_on: &[],
        bounds: &[],
        first_values: &[],
        forces: "",
        actions: &[],
        kinds: &[Kind::Infantry],
        weapons: &[],
        carriers: &[],
        sheet: &[],
        markers: &[],
        narrowed: &[],
        defences: &[],
        has_batteries: false,
        source: None,
        typed: &[],
        hides: |_, _, _| false,
    };
}

/// The usual [`Definition::bounds`]: of a die's sides, of dice in a handful, and of what is divided by.
pub const SIDES: RangeInclusive<u32> = 2..=100;
pub const DICE: RangeInclusive<u32> = 0..=20;
pub const DIVISOR: RangeInclusive<u32> = 1..=500;

/// The key and the label of each reading that a club can turn on.
pub type Switches = &'static [(&'static str, &'static str)];

/// Declares a section of the values that holds switches. Any other field follows a `+`.
macro_rules! switches {
    ($(#[$doc:meta])* $name:ident { $($switch:ident $label:literal;)+ $(+ $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(serde::Deserialize)]
        pub struct $name {
            $(pub $switch: bool,)+
            $(pub $field: $type,)*
        }

        impl $name {
            pub const SWITCHES: &[(&str, &str)] = &[$((stringify!($switch), $label)),+];
        }
    };
}

pub(crate) use switches;

#[derive(Clone, Copy)]
pub struct Ruleset(pub(crate) &'static Definition);

impl Ruleset {
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// The file that it was read from, if it is a club's own.
    pub fn source(self) -> Option<&'static str> {
        self.0.source
    }

    pub fn unit(self) -> LengthUnit {
        self.0.unit
    }

    /// Whether a side keeps anything from the other.
    pub fn has_secrets(self) -> bool {
        self.markers().iter().any(|key| [Key::Card, Key::Hidden].contains(key))
    }

    pub fn actions(self) -> &'static [ActionSpec] {
        self.0.actions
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
        self.0.sheet
    }

    /// What play leaves on a unit. The players may set any of these with an effect.
    pub fn markers(self) -> &'static [Key] {
        self.0.markers
    }

    /// The values that `key` takes under this ruleset.
    pub fn input(self, key: Key) -> Input {
        if let Some((_, input)) = self.0.typed.iter().find(|(typed, _)| *typed == key) {
            return input.clone();
        }
        match (key, self.0.narrowed.iter().find(|(narrowed, _)| *narrowed == key)) {
            (Key::Kind, _) => choice(self.0.kinds),
            (Key::Weapon, _) => choice(self.0.weapons),
            (_, Some((_, words))) => Input::Choice(words.to_vec()),
            _ => key.input(),
        }
    }

    pub fn input_for(self, spec: &ActionSpec, fact: Fact) -> Input {
        if fact == Fact::Attacker(Key::Weapon) && !spec.weapons.is_empty() {
            return choice(spec.weapons);
        }
        self.input(fact.key())
    }
}

fn choice<W: Word>(words: &[W]) -> Input {
    Input::Choice(words.iter().map(|word| word.word()).collect())
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        (self.0.id, self.0.source) == (other.0.id, other.0.source)
    }
}

impl Eq for Ruleset {}

impl fmt::Display for Ruleset {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.id)
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.id)
    }
}

impl serde::Serialize for Ruleset {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.source {
            Some(source) => serializer.collect_map([(self.0.id, source)]),
            None => serializer.serialize_str(self.0.id),
        }
    }
}
