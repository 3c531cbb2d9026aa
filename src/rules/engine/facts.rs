//! Keys with their values. Situations, profiles and markers all hold these.

use super::keys::{Choice, Key, Value};
use super::vocabulary::{Kind, Quality, Weapon};
use crate::files::pick;
use crate::table::Cover;
use crate::units::Length;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// One fact of a situation. It is written `measured.cover`, `attacker.weapon` or `target.pips`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Fact {
    Measured(Key),
    /// Of the unit that acts: shoots, moves or looks.
    Attacker(Key),
    Target(Key),
}

impl Fact {
    pub fn key(self) -> Key {
        let (Self::Measured(key) | Self::Attacker(key) | Self::Target(key)) = self;
        key
    }

    pub fn part(self) -> &'static str {
        match self {
            Self::Measured(_) => "measured",
            Self::Attacker(_) => "attacker",
            Self::Target(_) => "target",
        }
    }

    /// Only a target's needs its part, since no measured fact shares a name with a unit's.
    pub fn short_name(self) -> String {
        if let Self::Target(_) = self { self.to_string() } else { self.key().name().into() }
    }

    /// For people, and distinct within any one action.
    pub fn label(self) -> String {
        match self {
            Self::Target(key) => format!("Target: {}", key.label()),
            _ => self.key().label(),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.part(), self.key().name())
    }
}

/// A name with no part is a measured fact, or else the attacker's.
impl std::str::FromStr for Fact {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((part, name)) = text.split_once('.') else {
            let key = Key::pick(text, &[Key::MEASURED, Key::OF_UNIT].concat())?;
            return Ok(if Key::MEASURED.contains(&key) { Self::Measured(key) } else { Self::Attacker(key) });
        };
        match pick(part, &["measured", "attacker", "target"])? {
            0 => Key::pick(name, Key::MEASURED).map(Self::Measured),
            1 => Key::pick(name, Key::OF_UNIT).map(Self::Attacker),
            _ => Key::pick(name, Key::OF_UNIT).map(Self::Target),
        }
    }
}

impl TryFrom<String> for Fact {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.split_once('.') {
            Some(("attacker", name)) => Key::named(name).map(Self::Attacker),
            Some(("target", name)) => Key::named(name).map(Self::Target),
            _ => text.parse(),
        }
    }
}

impl From<Fact> for String {
    fn from(fact: Fact) -> Self {
        fact.to_string()
    }
}

/// Values by key. The typed readers fall back on the key's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts(BTreeMap<Key, Value>);

impl Facts {
    pub fn get(&self, key: Key) -> Option<Value> {
        self.0.get(&key).copied()
    }

    pub fn set(&mut self, key: Key, value: impl Into<Value>) {
        self.0.insert(key, value.into());
    }

    pub fn unset(&mut self, key: Key) {
        self.0.remove(&key);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Value)> {
        self.0.iter().map(|(key, value)| (*key, *value))
    }

    pub fn flag(&self, key: Key) -> bool {
        key.flag(self.get(key))
    }

    pub fn count(&self, key: Key) -> u32 {
        key.count(self.get(key))
    }

    pub fn length(&self, key: Key) -> Option<Length> {
        if let Some(Value::Length(length)) = self.get(key) { Some(length) } else { None }
    }

    pub fn choice<C: Choice>(&self) -> C {
        C::read(self.get(C::KEY))
    }

    pub fn kind(&self) -> Kind {
        self.choice()
    }

    pub fn weapon(&self) -> Weapon {
        self.choice()
    }

    pub fn quality(&self) -> Quality {
        self.choice()
    }

    pub fn cover(&self) -> Cover {
        self.choice()
    }
}

impl FromIterator<(Key, Value)> for Facts {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}
