//! What a club's file can say beyond plain shooting, and the four examples.

use super::club::{SMALLEST, chances, judged};
use super::*;
use crate::dice::tests::counted_out;
use serde_json::json;

const TWO_MEN: [[f64; 2]; 2] = [[0.0, 0.0], [1.2, 0.0]];

fn game_of(more: &str) -> Game {
    Game::new(&Ruleset::parse(&format!("{SMALLEST}{more}")).unwrap(), Vec::new())
}

fn example(id: &str) -> Game {
    let mut game = Game::new(&id.parse().unwrap(), Vec::new());
    game.apply(&game.field().next_step());
    game
}

fn named(action: &str) -> Action {
    action.parse().unwrap()
}

#[test]
fn the_odds_of_each_action_of_each_example_are_those_of_every_way_that_its_dice_can_fall() {
    // With so few dice that they can be counted out. Each is a sheet, and the target's.
    let rows = [
        ("platoon", "pins=2", ""),
        ("platoon", "weapon=rocket pins=8", "kind=truck"),
        ("platoon", "weapon=mortar", ""),
        ("company", "pinned=yes moving=yes", ""),
        ("company", "kind=anti-tank-gun moving=yes", "kind=medium-tank"),
        ("company", "kind=field-gun", ""),
        ("company", "", ""),
        ("skirmish", "weapon=launcher shaken=yes", "wounds=3 save=4"),
        ("skirmish", "weapon=launcher", ""),
        ("section", "shock=4", ""),
        ("section", "weapon=smg", "shock=1"),
    ];
    let mut counted = std::collections::BTreeSet::new();
    for (id, own, other) in rows {
        let mut game = example(id);
        let [unit, fallen, second] = [0.0, -1.2, -2.4].map(|x| game.add([x, 0.0], 0, "Us", own));
        game.apply(&[fallen, second].map(|unit| Effect::Lose { unit }));
        let far = if own.contains("mortar") { 12.0 } else { 2.0 };
        let [foe, _] = TWO_MEN.map(|[x, y]| game.add([far + x, y], 1, "Them", other));
        for spec in game.rules.ruleset().clone().actions() {
            let target = (spec.needs == Needs::Target).then_some(foe);
            let aim = (spec.needs == Needs::Aim || spec.action.word().ends_with("-hits")).then(|| [far, 0.0].into());
            let order =
                Order { aim, ..Order::new(spec.action, (spec.needs != Needs::Nothing).then_some(unit), target) };
            let Ruling { dice: Some(dice), odds, .. } = game.propose(&order).ruling else { continue };
            // A tie is rolled again for ever, and an explosion has too many ends; `dice::tests` counts both kinds.
            if spec.action != Action::Initiative && spec.action != named("fight") {
                assert_eq!(counted_out(&dice), odds, "{id} {}", spec.action);
            }
            counted.insert(format!("{id} {}", spec.action));
        }
    }
    for (id, ruleset) in Ruleset::examples() {
        for action in ruleset.actions().map(|spec| format!("{id} {}", spec.action)) {
            assert!(counted.contains(&action), "{action} was never allowed");
        }
    }
}

#[test]
fn a_die_may_explode_be_followed_by_a_second_or_have_several_outcomes() {
    // By hand: a 6 earns one further die, so two hits are 1/6 x 1/2.
    assert_eq!(chances("explode = 6\nexplode_times = 1")["hits"], json!({ "0": "1/2", "1": "5/12", "2": "1/12" }));
    assert_eq!(chances("then = 5\nmodifiers = [{ add = -4 }]")["hits"]["1"], "1/18");
    assert_eq!(chances("dice = 'D3'")["hits"], json!({ "0": "7/24", "1": "11/24", "2": "5/24", "3": "1/24" }));
    let fate = chances("[[shoot.step]]\nname = 'harm'\noutcomes = { jolt = 4, kill = 6 }");
    assert_eq!([&fate["jolt"]["1"], &fate["kill"]["1"]], ["1/6", "1/12"]);
    let nerve = chances("[[shoot.step]]\nname = 'nerve'\nsides = '2D6'\nunder = 7");
    assert_eq!(nerve["losses"]["1"], "7/24");
}

#[test]
fn a_table_by_the_number_of_hits_says_what_is_lost() {
    let table = "dice = 3\n[shoot.result]\nremove = 'figures'\ntotal = { by = 'hit', 1 = 0, 2 = 1, other = 4 }";
    let ruleset = Ruleset::parse(&format!("{SMALLEST}{table}")).unwrap();
    let situation = json!({ "action": "shoot", "measured": { "range": 5 }, "target": { "figures": 9 } });
    assert_eq!(
        json!(judged(&ruleset, &situation).unwrap())["chances"]["losses"],
        json!({ "0": "1/2", "1": "3/8", "4": "1/8" })
    );
}

#[test]
fn a_base_fires_each_of_its_weapons_that_can_harm_the_target() {
    let mut game = example("company");
    let tank = game.add([0.0, 0.0], 0, "Tanks", "kind=medium-tank");
    let [men, panzer] =
        [(0.0, ""), (9.0, "kind=medium-tank")].map(|(y, it)| game.add([8.0, y], 1, &format!("{y}"), it));
    let [at_men, at_panzer] = [men, panzer].map(|foe| game.ask(Action::Shoot, &[tank, foe], "").ruling);
    assert!(at_men.need.starts_with("Roll 6 D6 to hit, need 4+"), "{}", at_men.need);
    assert!(at_panzer.need.starts_with("Roll 2 D6 to hit, need 4+"), "{}", at_panzer.need);
    assert_eq!(at_panzer.chance().unwrap().0, "a knock-out");
}

#[test]
fn a_squad_whose_men_roll_one_die_each_at_different_scores_is_headed_by_its_casualties() {
    let mut game = example("section");
    let [man, _] = [(0.0, "moving=yes"), (1.2, "")].map(|(y, sheet)| game.add([0.0, y], 0, "Us", sheet));
    let [foe, _] = TWO_MEN.map(|[x, y]| game.add([12.0 + x, y], 1, "Them", ""));
    let (figure, beside) = game.ask(Action::Shoot, &[man, foe], "").ruling.figure().unwrap();
    assert!(figure == "0.3" && beside.starts_with("casualties expected"), "{figure} {beside}");
}

#[test]
fn the_defender_says_who_is_hit_and_that_model_saves_for_itself() {
    let mut game = example("skirmish");
    let us = game.add([0.0, 0.0], 0, "Us", "");
    let sheets = [(0.0, "save=3 wounds=2"), (1.2, ""), (2.4, "")];
    let [sergeant, private, _] = sheets.map(|(y, sheet)| game.add([15.0, y], 1, "Them", sheet));
    let shot = game.order(Action::Shoot, &[us, sergeant], "");
    let harm = |order: &Order| json!(game.propose(order).ruling)["chances"]["losses"]["1"].take();
    let at_sergeant = Order { first_hit: vec![sergeant], ..shot.clone() };
    assert_eq!([harm(&shot), harm(&at_sergeant)], ["1/6", "1/12"]);
    game.play(&at_sergeant, &[6, 6, 2]);
    assert_eq!((game.status(sergeant), game.battle.is_lost(private)), ("wounds 1".into(), false));
    assert_eq!(game.propose(&shot).caught[0], sergeant, "a wounded model is finished first");
}

#[test]
fn a_template_scatters_and_each_squad_under_it_is_owed_a_roll() {
    let mut game = example("platoon");
    let mortar = game.add([0.0, 0.0], 0, "Mortar", "weapon=mortar");
    let [first, second] = TWO_MEN.map(|[x, y]| game.add([23.0 + x, y], 1, "Them", ""));
    let bomb = game.play(&game.aimed(named("bomb"), mortar, [20.0, 0.0], ""), &[5, 5, 360]);
    mentions(&bomb.summary, "3 in off, on 2 bases");
    game.play(&game.next_order(), &[4, 3]);
    assert_eq!([first, second].map(|man| game.battle.is_lost(man)), [true, false]);
    mentions(&[game.status(second)], "pins 2");
    assert_eq!(game.next_order().action, named("morale"));
}

#[test]
fn an_action_may_mark_its_actor_and_be_answered() {
    let mut game = example("section");
    let [us, them] = [(0.0, 0), (2.0, 1)].map(|(x, side)| [0.0, 1.2].map(|y| game.add([x, y], side, "Squad", "")));
    game.act(named("charge"), &[us[0], them[0]], "", &[6, 1, 6]);
    mentions(&[game.status(us[1])], "shock 2");
    assert_eq!(them.map(|man| game.status(man)), ["", ""]);

    let mut game = example("platoon");
    let [us, them] = [(0.0, 0), (2.0, 1)].map(|(x, side)| [0.0, 1.2].map(|y| game.add([x, y], side, "Squad", "")));
    game.act(named("assault"), &[us[0], them[0]], "", &[1, 1]);
    assert_eq!(game.next_order().action, named("fight-back"));
    game.play(&game.next_order(), &[6, 6]);
    assert_eq!(us.map(|man| game.battle.is_lost(man)), [true; 2]);
}

#[test]
fn squads_act_by_turns_alternately_or_as_their_dice_are_drawn() {
    let squads = |activation: &str| {
        let mut game = game_of(&format!("[turn]\nactivation = '{activation}'"));
        let units = [(0.0, 0), (4.0, 0), (8.0, 1)].map(|(x, side)| game.add([x, 0.0], side, &format!("At {x}"), ""));
        game.apply(&game.field().next_step());
        (game, units)
    };
    let warnings = |game: &Game, ends: [UnitId; 2]| game.ask(Action::Shoot, &ends, "").warnings.join(". ");

    let (mut game, [first, second, foe]) = squads("turns");
    game.act(Action::Initiative, &[], "", &[6, 1]);
    game.act(Action::Shoot, &[first, foe], "", &[1]);
    assert_eq!(warnings(&game, [second, foe]), "");

    let (mut game, [first, second, foe]) = squads("alternate");
    game.act(Action::Initiative, &[], "", &[6, 1]);
    game.act(Action::Shoot, &[first, foe], "", &[1]);
    mentions(&[warnings(&game, [second, foe])], "the next squad to act is one of Axis");
    game.act(Action::Shoot, &[foe, first], "", &[1]);
    mentions(&[warnings(&game, [first, foe])], "has had its go");
    game.act(Action::Shoot, &[second, foe], "", &[1]);
    game.apply(&game.field().next_step());
    assert_eq!(game.battle.turn().number, 2);

    let (mut game, [first, _, foe]) = squads("bag");
    let draw = |game: &Game| json!(game.ask(Action::Draw, &[], "").ruling)["chances"]["winner"]["attacker"].take();
    assert_eq!(draw(&game), "2/3");
    game.act(Action::Shoot, &[first, foe], "", &[1]);
    assert_eq!(draw(&game), "1/2");
    game.act(Action::Draw, &[], "", &[1]);
    let after_each_pass = [(); 2].map(|()| {
        game.apply(&game.field().next_step());
        game.heading()
    });
    assert_eq!(
        after_each_pass,
        ["Turn 1, Axis: One squad acts", "Turn 2: Order dice"],
        "an unused die is not put back"
    );
}

#[test]
fn a_pinned_squad_owes_its_test_as_it_is_activated_and_a_rolled_move_serves_all_its_men() {
    let mut game = example("platoon");
    let man = game.add([0.0, 0.0], 0, "Us", "pins=2");
    game.add([30.0, 0.0], 1, "Them", "");
    game.shift(man, [3.0, 0.0]);
    game.play(&game.next_order(), &[3, 3]);
    mentions(&[game.status(man)], "down");

    let mut game = example("section");
    let [first, second] = TWO_MEN.map(|at| game.add(at, 0, "Us", ""));
    game.act(Action::Initiative, &[], "", &[6, 1]);
    game.shift(first, [0.0, 5.0]);
    game.play(&game.next_order(), &[2, 3]);
    assert_eq!(game.shift(second, [1.2, 7.0]).allowance_in, Some(6.0));
    assert_eq!(game.field().advice().due, 0);
}

#[test]
fn each_fault_in_an_action_or_a_turn_is_named_with_its_line() {
    let faults = [
        ("under = 3", "just one"),
        ("explode_times = 2", "no face explodes"),
        ("[[shoot.step]]\nname = 'harm'\noutcomes = { kill = 5 }", "2 to 6 outcomes"),
        ("[[shoot.step]]\nname = 'harm'\noutcomes = { range = 4, kill = 5 }", "already means something"),
        ("[[shoot.step]]\nname = 'harm'\nneed = 4\nfor = 'hot'", "`hit`"),
        ("[shoot.result]\neach = 2", "add `remove`"),
        ("[shoot.result]\nfall_back = { when = 'hit > 0' }", "no `length`"),
        ("[action.rally]\nafter = 'losses'", "target = \"self\""),
        ("[action.rally]\ntarget = 'self'\nrequire = 'range < 3in'", "range"),
        ("[action.bomb]\nscatter = '2D6'", "add a `template`"),
        ("[action.bomb]\nresult = { remove = 'figures' }", "say what is lost"),
        ("[action.move]\nfree = true", "move"),
        ("[turn]\nactivation = 'bags'", "`bag`"),
        ("[victory]\nturns = 0", "limit of 100"),
    ];
    for (more, told) in faults {
        let fault = Ruleset::parse(&format!("{SMALLEST}{more}")).expect_err(more).to_string();
        assert!(fault.starts_with("line ") && fault.contains(told), "{more}: {fault}");
    }
}

#[test]
fn a_file_of_version_2_keeps_its_meaning() {
    let ruleset = Ruleset::parse(include_str!("../../../tests/fixtures/rules/club/whole-game-2.toml")).unwrap();
    let situation = json!({ "action": "order-test", "attacker": { "pins": 2 } });
    assert_eq!(json!(judged(&ruleset, &situation).unwrap())["chances"]["passes"]["true"], "7/12");
    assert_eq!((ruleset.actions().count(), ruleset.victory().unwrap().turns), (11, Some(6)));
}
