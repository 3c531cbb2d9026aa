//! The file that `odds` and `roll` read.

use crate::files::{Mistakes, Node};
use crate::rules::engine::*;

impl Situation {
    /// `expected` is the ruleset to judge it by, if one has been given.
    pub fn parse(json: &str, expected: Option<&Ruleset>) -> Result<Self, RulesError> {
        let root = super::read(json, Node::from_json)?;
        let mut mistakes = Mistakes::default();
        let parts = mistakes.entries(&root, &["rules", "action", "measured", "attacker", "target", "house"]);
        let Some(ruleset) = super::ruleset_named(&root, &parts, expected, &mut mistakes) else {
            return Err(mistakes.into());
        };
        let actions: Vec<_> = ruleset.actions().map(|spec| spec.action).collect();
        let action = mistakes.required(&root, &parts, "action", &Vec::from_iter(actions.iter().map(Action::word)));
        let mut situation = Self::new(&ruleset, action.map_or(Action::Shoot, |place| actions[place]));
        let is_club = ruleset.source().is_some();
        let own: Vec<_> = ruleset.typed().iter().map(|(key, _)| *key).collect();
        let of_unit = if is_club { &own } else { Key::OF_UNIT };
        let sections = [
            ("measured", Key::MEASURED, Fact::Measured as fn(Key) -> Fact),
            ("attacker", of_unit, Fact::Attacker),
            ("target", of_unit, Fact::Target),
        ];
        for (name, keys, fact) in sections {
            let Some(section) = parts.get(name) else { continue };
            let names: Vec<_> = keys.iter().map(|key| key.name()).collect();
            let given = mistakes.entries(section, &names);
            for key in keys {
                let input = if is_club { ruleset.input(*key) } else { key.input() };
                let value = given.get(key.name()).and_then(|node| super::value(node, &input, &ruleset, &mut mistakes));
                situation.facts.extend(value.map(|value| (fact(*key), value)));
            }
        }
        let house = parts.get("house").map(|house| mistakes.entries(house, &["metres_per_cm"]));
        if let Some(node) = house.and_then(|house| house.get("metres_per_cm").copied()) {
            situation.metres_per_cm = mistakes.count(node, 1, 10_000);
        }
        Ok(mistakes.or(situation)?)
    }
}
