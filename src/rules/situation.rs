//! One question for the rules, with every fact given: the file that `odds` and `roll` read.

use super::facts::{Fact, Facts, Input, Key, Value};
use super::house::{Figures, HouseRules};
use super::ruling::{Judge, RulesError, Ruling, Stop};
use super::typed::{Mistakes, Node};
use super::words::{Action, Ruleset, Word, pick};
use super::{battlers, blaze_away, d6, ostfront, simples};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    pub ruleset: Ruleset,
    pub action: Action,
    pub(super) facts: BTreeMap<Fact, Value>,
    /// Ostfront's ground scale, when the situation gives its own.
    pub(super) metres_per_cm: Option<u32>,
}

impl Situation {
    pub(super) fn new(ruleset: Ruleset, action: Action) -> Self {
        Self { ruleset, action, facts: BTreeMap::new(), metres_per_cm: None }
    }

    pub fn parse(json: &str) -> Result<Self, RulesError> {
        let root = Node::from_json(json)?;
        let mut mistakes = Mistakes::default();
        let parts = mistakes.entries(&root, &["rules", "action", "measured", "attacker", "target", "house"]);
        let Some(ruleset) = mistakes.required::<Ruleset>(&root, &parts, "rules", Ruleset::WORDS) else {
            return Err(mistakes.into());
        };
        let actions: Vec<_> = ruleset.actions().iter().map(|spec| spec.action.word()).collect();
        let action = mistakes.required(&root, &parts, "action", &actions);
        let mut situation = Self::new(ruleset, action.unwrap_or(Action::Shoot));
        let sections = [
            ("measured", Key::MEASURED, Fact::Measured as fn(Key) -> Fact),
            ("attacker", Key::OF_UNIT, Fact::Attacker),
            ("target", Key::OF_UNIT, Fact::Target),
        ];
        for (name, keys, fact) in sections {
            let Some(section) = parts.get(name) else { continue };
            let names: Vec<_> = keys.iter().map(|key| key.name()).collect();
            let given = mistakes.entries(section, &names);
            for key in keys {
                let value = given.get(key.name()).and_then(|node| mistakes.value(node, &key.input(), ruleset.unit()));
                situation.facts.extend(value.map(|value| (fact(*key), value)));
            }
        }
        let house = parts.get("house").map(|house| mistakes.entries(house, &["metres_per_cm"]));
        if let Some(node) = house.and_then(|house| house.get("metres_per_cm").copied()) {
            situation.metres_per_cm = mistakes.count(node, 1, 10_000);
        }
        mistakes.or(situation)
    }

    /// The ruling with its exact odds.
    pub fn ruling(&self, rules: &HouseRules) -> Result<Ruling, RulesError> {
        let mut ruling = self.ruling_without_odds(rules)?;
        if let Some(dice) = &ruling.dice {
            (ruling.need, ruling.odds) = (dice.describe(), dice.odds());
        }
        ruling.house.extend(rules.changes_shown());
        Ok(ruling)
    }

    pub(super) fn ruling_without_odds(&self, rules: &HouseRules) -> Result<Ruling, RulesError> {
        let (ruleset, action) = (self.ruleset, self.action);
        if rules.ruleset() != ruleset {
            let theirs = rules.ruleset();
            return Err(RulesError::Malformed(format!("these house rules are for {theirs}; give ones for {ruleset}")));
        }
        let spec = ruleset.spec(action)?;
        let mut judge = Judge {
            ruleset,
            spec,
            general: rules.general(),
            measured: Facts::default(),
            attacker: Facts::default(),
            target: Facts::default(),
            ruling: Ruling::default(),
        };
        for fact in spec.facts() {
            let Some(value) = self.facts.get(&fact).copied().or_else(|| rules.default_for(fact)) else { continue };
            // A weapon is checked where it is used, since a tank's is ignored.
            if let (Key::Kind | Key::Order, Value::Word(word)) = (fact.key(), value)
                && let Input::Choice(words) = ruleset.input(fact.key())
            {
                pick(word, &words).map_err(|fault| RulesError::Malformed(format!("{fact} in {ruleset}: {fault}")))?;
            }
            match fact {
                Fact::Measured(key) => judge.measured.set(key, value),
                Fact::Attacker(key) => judge.attacker.set(key, value),
                Fact::Target(key) => judge.target.set(key, value),
            }
        }
        let verdict = match rules.figures() {
            Figures::Simples(figures) => simples::judge(figures, &mut judge),
            Figures::Battlers(figures) => battlers::judge(figures, &mut judge, self.get(Fact::Target(Key::Figures))),
            Figures::D6(figures) => d6::judge(figures, &mut judge),
            Figures::Ostfront(figures) => ostfront::judge(figures, &mut judge, self.metres_per_cm),
            Figures::BlazeAway(figures) => blaze_away::judge(figures, &mut judge, self.get(Fact::Attacker(Key::Dice))),
        };
        match verdict {
            Ok(dice) => Ok(Ruling { dice: Some(dice), ..judge.ruling }),
            Err(Stop::Refused(reason)) => {
                Ok(Ruling { house: judge.ruling.house, limits: judge.ruling.limits, ..Ruling::refused(reason) })
            }
            Err(Stop::Malformed(fault)) => Err(RulesError::Malformed(fault)),
        }
    }

    pub(super) fn get(&self, fact: Fact) -> Option<Value> {
        self.facts.get(&fact).copied()
    }
}

/// As [`Situation::parse`] reads it.
impl Serialize for Situation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = serde_json::json!({ "rules": self.ruleset, "action": self.action });
        for (fact, value) in &self.facts {
            json[fact.part()][fact.key().name()] = serde_json::json!(value);
        }
        if let Some(scale) = self.metres_per_cm {
            json["house"]["metres_per_cm"] = scale.into();
        }
        json.serialize(serializer)
    }
}
