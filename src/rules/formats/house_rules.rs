//! House rules as a club types them, and as a game stores them.

use super::standard::{Standard, Values, switches};
use crate::files::{Mistakes, Node, pick};
use crate::rules::engine::*;
use crate::rules::sets;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::sync::Arc;

const FILE_VERSION: u32 = 1;
const STORED_VERSION: u32 = 1;

/// A reading that can be turned on or off with [`HouseRules::set`].
#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub key: String,
    pub label: String,
    pub on: bool,
}

impl HouseRules {
    pub fn standard(ruleset: &Ruleset) -> Self {
        Self::of_values(ruleset, Values::new()).expect("the embedded values are tested")
    }

    /// Reads a club's file, which need hold only what it changes. `expected` is the ruleset in play, if one is.
    pub fn parse(toml: &str, expected: Option<&Ruleset>) -> Result<Self, RulesError> {
        let file = super::read(toml, Node::from_toml)?;
        let standard = Standard::of(&super::header(&file, expected, FILE_VERSION)?);
        Self::with(&standard, standard.read(&file)?)
    }

    /// The same, or a club's own ruleset, which takes the place of the one in play.
    pub fn parse_any(toml: &str, expected: Option<&Ruleset>) -> Result<Self, RulesError> {
        let is_club = sets::is_club_file(&super::read(toml, Node::from_toml)?);
        if is_club { Ruleset::parse(toml).map(|club| Self::standard(&club)) } else { Self::parse(toml, expected) }
    }

    /// Changes one value or switch, as in `set("general.g3_centre_to_centre", "true")`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RulesError> {
        let (standard, mut values) = (Standard::of(&self.ruleset), Values::clone(&self.values));
        let keys: Vec<_> = standard.values.keys().map(String::as_str).collect();
        let key = keys[pick(key, &keys).map_err(Mistakes::from)?];
        values.extend(standard.read(&super::read(&format!("{key} = {value}"), Node::from_toml)?)?);
        *self = Self::with(&standard, values)?;
        Ok(())
    }

    /// Every value and switch as commented TOML, for a club to edit.
    pub fn export(&self) -> String {
        Standard::of(&self.ruleset).export(&self.changes)
    }

    pub fn switches(&self) -> Vec<Switch> {
        let switch = |key: String, label: &str| Switch { on: self.values[&key] == true, key, label: label.into() };
        let sections = switches(&self.ruleset).into_iter();
        sections
            .flat_map(|(section, all)| all.iter().map(move |(key, label)| switch(format!("{section}.{key}"), label)))
            .collect()
    }

    pub(in crate::rules) fn of_values(ruleset: &Ruleset, values: Values) -> Result<Self, RulesError> {
        Self::with(&Standard::of(ruleset), values)
    }

    fn with(standard: &Standard, given: Values) -> Result<Self, RulesError> {
        let (ruleset, mut values, mut tree) = (&standard.ruleset, standard.values.clone(), Json::Null);
        for (key, value) in given {
            let unknown = || RulesError::Malformed(format!("{ruleset} has no value `{key}`; update tablesight"));
            *values.get_mut(&key).ok_or_else(unknown)? = value;
        }
        for (key, value) in &values {
            *key.split('.').fold(&mut tree, |table, name| &mut table[name]) = value.clone();
        }
        let unfit = |fault| RulesError::Malformed(format!("these values will not do: {fault}"));
        Ok(Self {
            ruleset: ruleset.clone(),
            changes: standard.changes(&values),
            values: Arc::new(values),
            general: Arc::new(Deserialize::deserialize(&tree["general"]).map_err(unfit)?),
            own: sets::load(ruleset, &tree).map_err(unfit)?,
        })
    }
}

/// A game keeps every value, so that no later change to a standard one can alter it.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    rules: Ruleset,
    /// As TOML, for whoever reads a report's events.
    changes: BTreeMap<String, String>,
    values: Values,
}

impl Serialize for HouseRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (changes, values) = (self.changes.clone(), Values::clone(&self.values));
        Stored { version: STORED_VERSION, rules: self.ruleset.clone(), changes, values }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for HouseRules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        if stored.version > STORED_VERSION {
            return Err(de::Error::custom("its rules are from a newer tablesight; update this one"));
        }
        Self::of_values(&stored.rules, stored.values).map_err(de::Error::custom)
    }
}
