//! The parts of a ruleset that no house rule changes.

use super::actions::{Action, ActionSpec};
use super::facts::Fact;
use super::keys::{Input, Key, Value};
use super::ruling::RulesError;
use super::turn::Turn;
use super::victory::Victory;
use super::vocabulary::{Kind, Weapon};
use crate::files::Word;
use crate::units::{LengthUnit, Name};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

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
    /// Its `forces.toml`: a matched pair for a first game.
    pub forces: &'static str,
    /// The first is always `shoot`.
    pub actions: &'static [ActionSpec<'static>],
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

/// What a club's file sets out, in place of a [`Definition`]'s.
pub struct ClubFile {
    /// A game keeps it whole.
    pub source: String,
    pub title: String,
    pub unit: LengthUnit,
    /// Each with its label and its keys: the measured, the attacker's and the target's.
    pub actions: Vec<(ActionSpec<'static>, String, [Vec<Key>; 3])>,
    /// The stats that hits take away.
    pub losses: Vec<Key>,
    pub victory: Option<Victory>,
    pub sheet: Vec<Key>,
    pub markers: Vec<Key>,
    /// The values that its keys take.
    pub typed: Vec<(Key, Input)>,
    /// For `sets`, which knows their type.
    pub rules: Arc<dyn std::any::Any + Send + Sync>,
}

#[derive(Clone)]
pub struct Ruleset(pub(crate) &'static Definition, pub(crate) Option<Arc<ClubFile>>);

impl Ruleset {
    pub fn title(&self) -> &str {
        self.1.as_ref().map_or(self.0.title, |club| &club.title)
    }

    /// The file that it was read from, if it is a club's own.
    pub fn source(&self) -> Option<&str> {
        Some(&self.1.as_ref()?.source)
    }

    pub fn unit(&self) -> LengthUnit {
        self.1.as_ref().map_or(self.0.unit, |club| club.unit)
    }

    /// Whether a side keeps anything from the other.
    pub fn has_secrets(&self) -> bool {
        self.markers().iter().any(|key| [Key::Card, Key::Hidden].contains(key))
    }

    pub fn actions(&self) -> impl Iterator<Item = ActionSpec<'_>> + Clone {
        let own = self.1.iter().flat_map(|club| &club.actions);
        let own = own.map(|(spec, label, [measured, attacker, target])| ActionSpec {
            label,
            measured,
            attacker,
            target,
            ..*spec
        });
        self.0.actions.iter().copied().chain(own)
    }

    pub fn action(&self, action: Action) -> Option<ActionSpec<'_>> {
        self.actions().find(|spec| spec.action == action)
    }

    pub fn spec(&self, action: Action) -> Result<ActionSpec<'_>, RulesError> {
        self.action(action).ok_or_else(|| {
            let actions: Vec<_> = self.actions().map(|spec| spec.action.to_string()).collect();
            RulesError::Malformed(format!("{} has no `{action}`; use one of: {}", self.title(), actions.join(", ")))
        })
    }

    /// What a unit's profile may hold, such as kind, weapon and quality.
    pub fn sheet(&self) -> &[Key] {
        self.1.as_ref().map_or(self.0.sheet, |club| &club.sheet)
    }

    /// What play leaves on a unit. The players may set any of these with an effect.
    pub fn markers(&self) -> &[Key] {
        self.1.as_ref().map_or(self.0.markers, |club| &club.markers)
    }

    /// Whether a marker stands for figures or damage that a unit has lost.
    pub fn is_a_loss(&self, key: Key) -> bool {
        let is_ours = matches!(key, Key::Figures | Key::Pips | Key::Stands | Key::Hits);
        self.1.as_ref().map_or(is_ours, |club| club.losses.contains(&key))
    }

    /// What its games are played for, unless the players say otherwise.
    pub fn victory(&self) -> Option<Victory> {
        self.1.as_ref()?.victory
    }

    /// The keys to which a club's file gives values of its own.
    pub fn typed(&self) -> &[(Key, Input)] {
        self.1.as_ref().map_or(&[], |club| &club.typed)
    }

    /// The values that `key` takes under this ruleset.
    pub fn input(&self, key: Key) -> Input {
        if let Some((_, input)) = self.typed().iter().find(|(typed, _)| *typed == key) {
            return input.clone();
        }
        match (key, self.0.narrowed.iter().find(|(narrowed, _)| *narrowed == key)) {
            (Key::Kind, _) => choice(self.0.kinds),
            (Key::Weapon, _) => choice(self.0.weapons),
            (_, Some((_, words))) => Input::among(words),
            _ => key.input(),
        }
    }

    pub fn input_for(&self, spec: ActionSpec, fact: Fact) -> Input {
        if fact == Fact::Attacker(Key::Weapon) && !spec.weapons.is_empty() {
            return choice(spec.weapons);
        }
        self.input(fact.key())
    }
}

fn choice<W: Word>(words: &[W]) -> Input {
    Input::Choice(words.iter().map(|word| Name::new(word.word())).collect())
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        (self.0.id, self.source()) == (other.0.id, other.source())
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
        match self.source() {
            Some(source) => serializer.collect_map([(self.0.id, source)]),
            None => serializer.serialize_str(self.0.id),
        }
    }
}
