//! The file that `odds` and `roll` read.

use crate::files::{Mistakes, Node, Word};
use crate::rules::engine::*;

impl Situation {
    pub fn parse(json: &str) -> Result<Self, RulesError> {
        let root = super::read(json, Node::from_json)?;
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
                let value =
                    given.get(key.name()).and_then(|node| super::value(node, &key.input(), ruleset, &mut mistakes));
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
