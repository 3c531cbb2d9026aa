//! One question for the rules, with every fact given: the file that `odds` and `roll` read.

use super::actions::Action;
use super::facts::{Fact, Facts};
use super::keys::Value;
use super::ruleset::Ruleset;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    pub ruleset: Ruleset,
    pub action: Action,
    pub(crate) facts: BTreeMap<Fact, Value>,
    /// The ground scale, when the situation gives its own.
    pub(crate) metres_per_cm: Option<u32>,
    /// Of each other unit on the table that adds its dice to the attack.
    pub(crate) joined: Vec<Situation>,
    /// Of each of several bases that the hits may fall on, in the order that they do.
    pub(crate) struck: Vec<Facts>,
}

impl Situation {
    pub(crate) fn new(ruleset: &Ruleset, action: Action) -> Self {
        let (facts, metres_per_cm, joined, struck) = Default::default();
        Self { ruleset: ruleset.clone(), action, facts, metres_per_cm, joined, struck }
    }
}

/// As [`Situation::parse`] reads it.
impl Serialize for Situation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serde_json::json!({ "rules": self.ruleset.to_string(), "action": self.action });
        for (fact, value) in &self.facts {
            json[fact.part()][fact.key().name()] = serde_json::json!(value);
        }
        if let Some(scale) = self.metres_per_cm {
            json["house"]["metres_per_cm"] = scale.into();
        }
        json.serialize(serializer)
    }
}
