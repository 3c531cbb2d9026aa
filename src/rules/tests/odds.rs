//! Situations with no table.

use super::*;
use serde_json::{Value as Json, json};

/// Computed with icepool, independently of these mechanics.
const CASES: &str = include_str!("../../../tests/fixtures/rules/cases.jsonl");

pub fn cases() -> impl Iterator<Item = Json> {
    CASES.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn judged(situation: &Json) -> Result<Ruling, RulesError> {
    let situation = Situation::parse(&situation.to_string(), None)?;
    situation.ruling(&HouseRules::standard(&situation.ruleset))
}

#[test]
fn every_worked_case_is_exact() {
    assert_eq!(cases().count(), 238);
    for case in cases() {
        let reply = json!(judged(&case["situation"]).unwrap());
        assert_eq!(reply["allowed"], case["expect"]["allowed"], "{}", case["name"]);
        for (name, chances) in case["expect"]["chances"].as_object().into_iter().flatten() {
            assert_eq!(&reply["chances"][name], chances, "{}", case["name"]);
        }
    }
}

#[test]
fn rolls_and_entered_dice_agree_with_the_odds() {
    const ROLLS: u64 = 4000;
    let extra = [
        json!({ "rules": "ostfront", "action": "shoot", "measured": { "range": "8cm" }, "attacker": { "out_of_command": true, "extra_shots": 2 } }),
        json!({ "rules": "ostfront", "action": "move", "measured": { "walls": 1, "hedges": 1 } }),
        json!({ "rules": "ostfront", "action": "melee", "target": { "out_of_command": true } }),
    ];
    // One case for each shape of roll: the action, the quantities, and whether more dice may follow the first.
    let mut shapes = std::collections::BTreeMap::new();
    for situation in cases().map(|case| case["situation"].clone()).chain(extra) {
        let ruling = judged(&situation).unwrap();
        let names: Vec<_> =
            ruling.odds.quantities().filter(|(_, values)| values.len() > 1).map(|(name, _)| name).collect();
        let shape = format!(
            "{}{}{names:?}{}",
            situation["rules"],
            situation["action"],
            ruling.need.contains(['.']) || ruling.need.contains("then")
        );
        if !names.is_empty() {
            shapes.entry(shape).or_insert(ruling);
        }
    }
    assert!(shapes.len() >= 20, "{}", shapes.len());
    for (shape, ruling) in shapes {
        let dice = ruling.dice.clone().unwrap();
        let rolls: Vec<_> = (0..ROLLS).map(|seed| dice.roll(seed)).collect();
        for roll in &rolls[..200] {
            assert_eq!(dice.enter(&roll.faces()), Ok(Entered::Done(roll.clone())), "{shape}");
        }
        for (name, values) in ruling.odds.quantities() {
            let mut possible = 0;
            for (value, chance) in values {
                let seen = rolls.iter().filter(|roll| roll.outcome.iter().any(|it| it == (name, value))).count();
                let sigma = (ROLLS as f64 * chance * (1.0 - chance)).sqrt();
                assert!((seen as f64 - ROLLS as f64 * chance).abs() <= 4.5 * sigma + 1.0, "{shape}: {name} = {value}");
                possible += seen;
            }
            assert_eq!(possible, rolls.len(), "{shape}: {name}");
        }
        if let Some(exact) = ruling.toll().map(|it| it.0).or(ruling.chance().map(|it| it.1)) {
            let (Forecast::Chance(quick) | Forecast::Expected(quick, _)) = ruling.forecast().unwrap();
            assert!((quick - exact).abs() < 1e-12, "{shape}");
        }
    }
}

#[test]
fn our_numbers_are_never_passed_off_as_the_authors() {
    let ours = [
        json!({ "rules": "ostfront", "action": "shoot", "measured": { "range": "8cm" } }),
        json!({ "rules": "ostfront", "action": "shoot", "measured": { "range": "90cm" } }),
        json!({ "rules": "ostfront", "action": "morale" }),
        json!({ "rules": "blaze-away", "action": "melee" }),
        json!({ "rules": "blaze-away", "action": "shoot", "measured": { "range": "100" } }),
        json!({ "rules": "blaze-away", "action": "move", "attacker": { "order": "charge" } }),
    ];
    for situation in ours {
        mentions(&judged(&situation).unwrap().lines(), "House value, not the author's");
    }
    let theirs =
        json!({ "rules": "blaze-away", "action": "shoot", "measured": { "range": "100" }, "attacker": { "dice": 2 } });
    assert_eq!(judged(&theirs).unwrap().house, [""; 0]);
}

#[test]
fn a_malformed_situation_is_told_its_cause() {
    let faults = [
        (json!({ "rules": "simples", "action": "shoot" }), "needs measured.range"),
        (json!({ "rules": "simples", "action": "spot" }), "`spot` is not known here"),
        (json!({ "action": "shoot" }), "`rules` is missing"),
        (json!({ "rules": "d6", "action": "bombard" }), "needs attacker.weapon"),
        (json!({ "rules": "d6", "action": "move", "attacker": { "kind": "cavalry" } }), "attacker.kind in d6"),
        (json!({ "rules": "d6", "action": "move", "measured": { "grund": "road" } }), "nearest valid word is `ground`"),
        (json!({ "rules": "battlers", "action": "shoot", "attacker": { "figures": 1_000_000 } }), "the limit of 500"),
        (
            json!({ "rules": "blaze-away", "action": "shoot", "measured": { "range": "9" }, "attacker": { "stands": 500, "dice": 500 } }),
            "over the limit of 500",
        ),
    ];
    for (situation, cause) in faults {
        mentions(&[judged(&situation).unwrap_err().to_string()], cause);
    }
}
