//! A club's own ruleset, from its file to its odds.

use super::*;
use serde_json::{Value as Json, json};

pub const SMALLEST: &str =
    "title = 'Ours'\n[weapons]\nrifle = { range = 20, dice = 2 }\n[[shoot.step]]\nname = 'hit'\nneed = 4\n";

pub fn judged(ruleset: &Ruleset, situation: &Json) -> Result<Ruling, RulesError> {
    Situation::parse(&situation.to_string(), Some(ruleset))?.ruling(&HouseRules::standard(ruleset))
}

/// Of a shot at 10 in, with `more` added to the smallest file.
pub fn chances(more: &str) -> Json {
    let ruleset = Ruleset::parse(&format!("{SMALLEST}{more}")).unwrap();
    json!(judged(&ruleset, &json!({ "action": "shoot", "measured": { "range": 10 } })).unwrap())["chances"].take()
}

#[test]
fn the_direct_fire_of_two_built_in_rulesets_can_be_typed_as_files() {
    let files = [
        ("battlers", 13, include_str!("../../../tests/fixtures/rules/club/battlers.toml")),
        ("d6", 21, include_str!("../../../tests/fixtures/rules/club/d6.toml")),
    ];
    for (id, count, file) in files {
        let is_its_shot = |case: &Json| case["situation"]["rules"] == id && case["situation"]["action"] == "shoot";
        let cases: Vec<_> = odds::cases().filter(is_its_shot).collect();
        assert_eq!(cases.len(), count);
        for mut case in cases {
            case["situation"]["rules"] = "club".into();
            let reply = json!(judged(&Ruleset::parse(file).unwrap(), &case["situation"]).unwrap());
            assert_eq!(reply["allowed"], case["expect"]["allowed"], "{}", case["name"]);
            for (name, chances) in case["expect"]["chances"].as_object().unwrap() {
                assert_eq!(&reply["chances"][name.replace("casualties", "losses")], chances, "{}", case["name"]);
            }
        }
    }
}

#[test]
fn each_part_of_a_step_gives_the_odds_worked_by_hand() {
    let rows = [
        ("", "/hits/1", "1/2"),
        ("dice = 'weapon.dice'", "/hits/2", "1/4"),
        ("sides = 10", "/hits/1", "7/10"),
        ("reroll = 'failures'", "/hits/1", "3/4"),
        ("reroll = 'successes'", "/hits/1", "1/4"),
        ("reroll = [1]", "/hits/1", "7/12"),
        ("reroll = 1\nreroll_when = 'moving'", "/hits/1", "1/2"),
        ("natural = { 6 = 2, 4 = 'fails' }", "/hits/2", "1/6"),
        ("modifiers = [{ add = -9 }]\nnatural = { 6 = 'succeeds' }", "/hits/1", "1/6"),
        ("modifiers = [{ add_dice = 1 }, { times_dice = 2 }]", "/hits/4", "1/16"),
        ("modifiers = [{ times_dice = 2 }, { add_dice = 1 }]", "/hits/3", "1/8"),
        ("modifiers = [{ when = 'range >= weapon.range / 2', add = 'max(-1, 2 - 2 * 3)' }]", "/hits/1", "1/3"),
        ("modifiers = [{ when = 'range > weapon.range / 2', add = -1 }]", "/hits/1", "1/2"),
        ("[[shoot.step]]\nname = 'save'\nneed = '3+'\nkeep = 'failures'", "/losses/1", "1/6"),
        ("[[shoot.step]]\nname = 'wound'\ndice = 2\nneed = 4", "/losses/2", "1/8"),
        ("[[shoot.step]]\nname = 'save'\nwhen = 'cover = hard'\nneed = 2", "/losses/1", "1/2"),
        ("dice = 2\n[shoot.result]\nremove = 'figures'", "/destroyed/true", "3/4"),
    ];
    for (more, pointer, chance) in rows {
        assert_eq!(chances(more).pointer(pointer), Some(&json!(chance)), "{more}");
    }
}

#[test]
fn real_dice_are_asked_for_a_step_at_a_time_and_agree_with_the_odds() {
    let more = "dice = 3\nreroll = 'failures'\n[[shoot.step]]\nname = 'save'\nneed = 5\nkeep = 'failures'";
    let ruleset = Ruleset::parse(&format!("{SMALLEST}{more}")).unwrap();
    let ruling = judged(&ruleset, &json!({ "action": "shoot", "measured": { "range": 1 } })).unwrap();
    let dice = ruling.dice.as_ref().unwrap();
    let asked = |faces: &[u16]| match dice.enter(faces).unwrap() {
        Entered::More(prompt) => prompt.to_string(),
        Entered::Done(roll) => json!(roll.outcome).to_string(),
    };
    assert_eq!(asked(&[4, 1, 2]), "Roll 2 D6 again, need 4+");
    assert_eq!(asked(&[4, 1, 2, 6, 3]), "Roll 2 D6 to save, need 5+");
    assert_eq!(asked(&[4, 1, 2, 6, 3, 5, 4]), r#"{"hits":"2","losses":"1"}"#);
    assert_eq!(ruling.chance(), Some(("a loss", 0.875)));
}

#[test]
fn every_fault_is_named_with_its_line() {
    let faults = [
        (
            "\"range <= weapon.range\"",
            "\"range <= weapon.rnage\"",
            "line 27, key `shoot.require`: `weapon.rnage` is not known here; the nearest valid word is `weapon.range`",
        ),
        ("cover = soft or hard", "cover = soft or hrad", "line 48, key `shoot.step.when`: `hrad` is not known"),
        (
            "weapon.range / 2",
            "weapon.range + 2",
            "line 40, key `shoot.step.modifiers.when`: lengths are added to lengths",
        ),
        ("raw = 6, ", "", "line 37, key `shoot.step.need`: there is no row for `raw`"),
        ("dice = \"weapon.dice\"", "dice = \"weapon.range\"", "give a whole number"),
        ("{ range = \"9in\", ", "{ ", "line 21, key `weapons.smg`: it has no `range`"),
        ("8 = \"succeeds\"", "9 = \"succeeds\"", "line 38"),
        ("shock = 0 }", "shock = 0, cover = 1 }", "`cover` already means something"),
        ("(shock / 2)", "(shock / 2", "a `)` is missing"),
        ("\"target.prone\", add", "\"target.shock\", add", "is not a yes or no"),
        ("add = -1, say = \"long", "say = \"long", "a modifier has one of"),
        ("version = 1", "version = 3\nnovel = 1", "update tablesight"),
    ];
    for (from, to, told) in faults {
        mentions(&[Ruleset::parse(&Ruleset::CLUB_EXAMPLE.replace(from, to)).unwrap_err().to_string()], told);
    }
    let several =
        faults[..4].iter().fold(Ruleset::CLUB_EXAMPLE.to_owned(), |file, (from, to, _)| file.replace(from, to));
    assert_eq!(Ruleset::parse(&several).unwrap_err().to_string().lines().count(), 4);
    mentions(&[Ruleset::parse(&"#".repeat(70_000)).unwrap_err().to_string()], "limit of 64 KB");
}

#[test]
fn too_many_dice_are_refused_before_any_odds_are_worked() {
    let ruleset =
        Ruleset::parse(&format!("{SMALLEST}dice = 251\n[[shoot.step]]\nname = 'wound'\ndice = 2\nneed = 4")).unwrap();
    let fault = judged(&ruleset, &json!({ "action": "shoot", "measured": { "range": 1 } })).unwrap_err();
    mentions(&[fault.to_string()], "502 dice, over the limit of 500");
}

#[test]
fn a_limit_in_a_clubs_condition_or_table_can_be_too_close_to_call() {
    for modifier in
        ["{ when = 'range > weapon.range / 2', add = -1 }", "{ add = { by = 'range', 10 = 0, other = -1 } }"]
    {
        let mut game = Game::new(&Ruleset::parse(&format!("{SMALLEST}modifiers = [{modifier}]")).unwrap(), Vec::new());
        for x in [10.98, 11.02] {
            let ends = [game.stand(0.0, x), game.stand(x, x)];
            game.placed(ends[1]).base.spread.centre_in = 0.03;
            let needs = game.ask(Action::Shoot, &ends, "").close_call.unwrap().cases.map(|(_, ruling)| ruling.need);
            assert_eq!(needs, ["Roll 1 D6 to hit, need 4+", "Roll 1 D6 to hit, need 5+"]);
        }
    }
}

/// The smallest file, with each of these replaced.
fn retyped(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(SMALLEST.into(), |file, (from, to)| file.replace(from, to))
}

fn shot_at(ruleset: &Ruleset, range: f64) -> Ruling {
    judged(ruleset, &json!({ "action": "shoot", "measured": { "range": range } })).unwrap()
}

#[test]
fn faces_and_scores_are_read_as_books_print_them_and_sums_as_sums() {
    let rows = [
        ("'5-6'", "1/3"),
        ("4–6", "1/2"),
        ("'5 — 6'", "1/3"),
        ("'3 to 6'", "2/3"),
        ("'5 or 6'", "1/3"),
        ("4,5,6", "1/2"),
        ("'5++'", "1/3"),
        ("'7-10'\nsides = 'D10'", "2/5"),
        ("{ by = 'cover', none = '3-6', other = '5-6' }", "2/3"),
        ("4\nreroll = '1-2'", "2/3"),
        ("4\nnatural = { 4-5 = 'fails' }", "1/6"),
        ("'skill'", "2/3"),
        ("'7-3'", "1/2"),
        ("'10 / 2'", "1/3"),
        ("'8 - skill'", "1/3"),
        ("'skill * 2/3'", "5/6"),
    ];
    for (need, chance) in rows {
        let file =
            retyped(&[("need = 4", &format!("need = {need}")), ("[weapons]", "stats = { skill = 3+ }\n[weapons]")]);
        assert_eq!(json!(shot_at(&Ruleset::parse(&file).unwrap(), 10.0))["chances"]["hits"]["1"], chance, "{need}");
    }
    for (reach, inches) in [("'24in/2'", 12.0), ("'12 1/2'", 12.5), ("'12,5'", 12.5), ("'24in - 6in'", 18.0)] {
        let required = "[shoot]\nrequire = ['range <= weapon.range', 'range > 1/2in']\n[[shoot.step]]";
        let ruleset = Ruleset::parse(&retyped(&[("20", reach), ("[[shoot.step]]", required)])).unwrap();
        let allowed = [0.4, inches - 0.1, inches + 0.1].map(|range| shot_at(&ruleset, range).refusal.is_none());
        assert_eq!(allowed, [false, true, false], "{reach}");
    }
}

#[test]
fn shorthand_that_cannot_be_played_is_queried_wherever_it_stands() {
    let queried = |from: &str, to: String, told: &str| {
        let fault = Ruleset::parse(&retyped(&[(from, &to)])).expect_err(&to).to_string();
        assert!(fault.starts_with("line ") && fault.contains(told), "{to}: {fault}");
    };
    for lengths in [
        "12/24",
        "6/12/24",
        "12-24",
        "12–24in",
        "12\"/24\"",
        "12in-24in",
        "12 / 24",
        "24/12",
        "24in-12in",
        "3/4",
        "12,24",
    ] {
        queried("20", format!("'{lengths}'"), "several lengths");
        queried("[weapons]", format!("move = {{ infantry = '{lengths}' }}\n[weapons]"), "several lengths");
    }
    for (number, told) in [
        ("1-2", "a span"),
        ("6-5", "a span"),
        ("2/1", "several numbers"),
        ("3+/4+", "several"),
        ("2D6", "roll of dice"),
    ] {
        if number != "2D6" {
            queried("dice = 2", format!("dice = '{number}'"), told);
        }
        queried("need = 4", format!("need = 4\nmodifiers = [{{ add = '{number}' }}]"), told);
        queried("[weapons]", format!("stats = {{ skill = '{number}' }}\n[weapons]"), told);
    }
    let needs = [
        ("'1-2'", "need = 3 and turn the step round"),
        ("'4-6'\nsides = 10", "run up to the 10"),
        ("'6-4'", "run up to the 6"),
        ("'4 or better'", "not a score"),
        ("'5-6 + figures'", "comes to -1"),
        ("4\ndice = '1/2 * figures'", "divide last"),
        ("'D3+1'", "roll of dice"),
        ("{ by = 'range', 0-6 = 3, other = 4 }", "far edge"),
        ("{ by = 'figures', '3+' = 3, other = 4 }", "far edge"),
        ("{ by = 'range', '6/12' = 3, other = 4 }", "several lengths"),
        ("4\nmodifiers = [{ when = 'figures = 5+', add = 1 }]", "`>= 5`"),
        ("4\nmodifiers = [{ when = 'range > 12/24', add = 1 }]", "several lengths"),
    ];
    needs.into_iter().for_each(|(need, told)| queried("need = 4", format!("need = {need}"), told));
}

#[test]
fn a_forces_file_takes_a_score_and_queries_the_rest() {
    let ruleset = Ruleset::parse(&retyped(&[("[weapons]", "stats = { skill = 4, reach = 6in }\n[weapons]")])).unwrap();
    let forces = |sheet: &str| {
        Forces::parse(&format!("[[side]]\n[[side.squad]]\nunits = [{{ {sheet} }}]"), Some(&ruleset))
            .map_or_else(|fault| fault.to_string(), |forces| forces.export())
    };
    let rows = [
        ("skill = 3+", "skill = 3 "),
        ("reach = 3/4", "0.75in"),
        ("skill = 5-6", "a span"),
        ("skill = D6", "roll of dice"),
        ("reach = 12/24", "several lengths"),
    ];
    rows.into_iter().for_each(|(sheet, told)| mentions(&[forces(sheet)], told));
}

#[test]
fn a_game_that_holds_a_doubtful_file_opens_and_says_so() {
    let file = retyped(&[("20", "'12/24'")]);
    let stored = json!({ "version": 1, "rules": { "club": file }, "changes": {} });
    let ruleset = &crate::upgrade::read::<HouseRules>(stored).unwrap().ruleset().clone();
    mentions(&shot_at(ruleset, 10.0).notes, "line 3, key `weapons.rifle.range`: `12/24` looks like several lengths");
    assert!(Ruleset::parse(&file).is_err());
}

#[test]
fn a_file_that_is_pasted_from_a_forum_keeps_its_meaning_and_its_line_numbers() {
    let pasted = |file: &str| Ruleset::parse(&format!("```toml\n// Tuesday's\n{file}```\n"));
    assert_eq!(json!(shot_at(&pasted(SMALLEST).unwrap(), 10.0))["chances"], chances(""));
    mentions(&[pasted(&retyped(&[("20", "12/24")])).unwrap_err().to_string()], "line 5, key `weapons.rifle.range`");
}
