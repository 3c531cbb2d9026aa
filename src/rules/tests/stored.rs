//! A game is resumed with the values that it was played with.

use super::*;
use serde_json::json;

/// If this fails, a standard value has changed: list what it was in `upgrade`'s `FIRST_VALUES`.
#[test]
fn a_game_that_stored_only_changes_has_the_standard_values_of_its_day() {
    let exported = [
        include_str!("../../../tests/fixtures/rules/standard-v1/simples.toml"),
        include_str!("../../../tests/fixtures/rules/standard-v1/battlers.toml"),
        include_str!("../../../tests/fixtures/rules/standard-v1/d6.toml"),
        include_str!("../../../tests/fixtures/rules/standard-v1/ostfront.toml"),
        include_str!("../../../tests/fixtures/rules/standard-v1/blaze-away.toml"),
    ];
    for toml in exported {
        let mut then = HouseRules::parse(toml, None).unwrap();
        then.set("general.cover.hedge", "hard").unwrap();
        let stored = json!({ "version": 1, "rules": then.ruleset(), "changes": { "general.cover.hedge": "\"hard\"" } });
        assert_eq!(crate::upgrade::read::<HouseRules>(stored).unwrap(), then);
    }
}

#[test]
fn a_later_standard_value_alters_no_stored_game() {
    let played = HouseRules::parse(files::HOUSE, None).unwrap();
    let values = Ruleset::D6.0.values.replace("hits_on = 6", "hits_on = 5").leak();
    let later = Ruleset(Box::leak(Box::new(Definition { values, ..*Ruleset::D6.0 })), None);
    let stored = serde_json::from_value(json!(played)["values"].take()).unwrap();
    let resumed = HouseRules::of_values(&later, stored).unwrap();
    assert_eq!((&resumed, resumed.changes()["fire.hits_on"].as_str()), (&played, "6"));
}

#[test]
fn values_from_a_newer_release_are_refused() {
    let values = json!({ "fire.new": 1 });
    for (version, values) in [(2, json!({})), (1, values)] {
        let stored = json!({ "version": version, "rules": "d6", "changes": {}, "values": values });
        mentions(&[serde_json::from_value::<HouseRules>(stored).unwrap_err().to_string()], "update");
    }
}
