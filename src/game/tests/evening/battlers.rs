use super::*;

fn started(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::BATTLERS, pieces);
    game.step_to("Turn 1, Allies: Move or shoot");
    game
}

#[test]
fn squads_that_move_in_one_photo_use_up_the_orders() {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let moves =
        [("A", 2.0), ("A", 4.0), ("B", 6.0), ("C", 8.0)].map(|(squad, y)| (game.add([2.0, y], 0, squad, ""), [8.0, y]));
    game.step_to("Turn 1, Allies: Command");
    game.act("command", &[], "", &[1, 1]);
    has(game.see_all(&moves), "B #1 and C #1 moved, but the command roll lets only 1 squad");
}

#[test]
fn a_roll_that_gives_no_squads_says_so_plainly() {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let man = game.add([2.0, 2.0], 0, "A", "");
    game.step_to("Turn 1, Allies: Command");
    game.act("command", &[], "", &[6, 1]);
    has(game.see(man, [8.0, 2.0]), "the command roll lets no squads and 3 tanks act");
}

#[test]
fn one_man_in_the_street_does_not_strip_his_squad_of_cover() {
    let mut game = started(vec![piece(Kind::Building, [12.0, 4.0, 17.0, 9.0])]);
    let squad = game.add([2.0, 10.0], 0, "Us", "figures=6");
    let [street, ..] = [[12.0, 11.0], [13.0, 5.0], [13.0, 7.0]].map(|at| game.add(at, 1, "Them", ""));
    let shot = game.aim(squad, street);
    assert_eq!(shot.ruling.need, "Roll 6 D6 to hit, need 6+");
    assert!(shot.warnings.contains(&"most of the squad have hard cover, and that counts".into()));
}

#[test]
fn casualties_fall_only_on_men_in_range_and_sight() {
    let mut game = started(vec![piece(Kind::Building, [8.0, 14.0, 11.0, 20.0])]);
    let squad = game.add([2.0, 10.0], 0, "Us", "figures=4");
    let them = [[14.0, 10.0], [15.0, 8.0], [25.0, 10.0], [13.0, 20.0]].map(|at| game.add(at, 1, "Them", ""));
    game.act("shoot", &[squad, them[0]], "", &[6; 4]);
    assert_eq!(them.map(|man| game.is_lost(man)), [true, true, false, false]);
}

#[test]
fn an_outlined_bunker_stops_rifles_and_saves_its_garrison() {
    let mut game = started(vec![piece(Kind::Bunker, [12.0, 8.0, 15.0, 12.0])]);
    let [rifles, tank] = [game.add([2.0, 10.0], 0, "Us", ""), game.add([2.0, 13.0], 0, "Tank", "kind=light-tank")];
    let garrison = game.add([13.0, 10.0], 1, "Them", "figures=4");
    has(said(&game.aim(rifles, garrison)), "cannot harm");
    let shell = game.act("shoot", &[tank, garrison], "", &[6, 6, 6, 1, 1, 1, 1, 2, 1]);
    assert_eq!(shell.outcome["casualties"], "2");
}

#[test]
fn morale_counts_the_cover_that_the_squad_is_in() {
    let mut game = started(vec![piece(Kind::Building, [6.0, 6.0, 9.0, 14.0])]);
    let [mortar, squad] = [game.add([2.0, 10.0], 0, "Us", "weapon=mortar"), game.add([14.0, 10.0], 1, "Them", "")];
    has(said(&game.ask("morale", &[squad, mortar], "target.casualties=3 target.shelled=yes")), "need 5+");
}

#[test]
fn the_command_roll_is_the_main_button_while_a_morale_test_waits() {
    let mut game = started(Vec::new());
    let [us, them] = [game.add([2.0, 10.0], 0, "Us", "figures=4"), game.add([14.0, 10.0], 1, "Them", "figures=9")];
    game.act("shoot", &[us, them], "", &[6; 4]);
    game.step_to("Turn 1, Axis: Command");
    let mut advice = game.view().advice().unwrap();
    assert_eq!(advice.take_main_order().unwrap().0, "Roll for command");
    assert_eq!(Vec::from_iter(advice.orders.iter().map(|(words, _)| words)), ["Morale test: Them"]);
}

#[test]
fn a_squad_that_fails_its_test_is_held_to_falling_back() {
    for (to, complains) in [([22.0, 10.0], false), ([9.0, 10.0], true)] {
        let mut game = started(Vec::new());
        let [us, them] = [game.add([2.0, 10.0], 0, "Us", "figures=4"), game.add([14.0, 10.0], 1, "Them", "figures=9")];
        game.act("shoot", &[us, them], "", &[6; 4]);
        game.play(game.buttons("Morale").remove(0), &[1]);
        has(game.advice(), "Yet to fall back 9 in: Them");
        let told = game.see(them, to);
        assert_eq!([told.contains("must fall back"), game.advice().contains("Yet to fall")], [complains; 2], "{told}");
        assert_eq!(told.contains("it is the turn of"), complains);
    }
}

#[test]
fn a_squad_rides_out_of_sight_and_comes_back_as_itself() {
    let mut game = started(Vec::new());
    let men = [2.0, 3.2].map(|y| game.add([2.0, y], 0, "Section", "figures=2"));
    let carrier = game.enlist(oblong([5.0, 2.0], [3.0, 1.5], 0.0), 0, "Vehicles", "kind=light-tank");
    let gun = game.add([30.0, 2.0], 1, "Gun", "weapon=cannon");
    game.act("board", &[men[0], carrier], "", &[]);
    game.photograph(men.map(|unit| Change::Missing { unit }).into(), Vec::new());
    assert_eq!((game.view().questions, game.status(carrier)), (Vec::new(), "carries 2 bases".into()));
    game.see(carrier, [20.0, 2.0]);
    game.step_to("Turn 1, Axis: Move or shoot");
    game.act("shoot", &[gun, carrier], "", &[6, 1, 1, 1, 1, 1, 1]);
    has(game.advice(), "Set down the passengers of Vehicles #1");

    lacks(game.photograph(Vec::new(), vec![man(17.0, 2.0), man(17.0, 3.5)]), "but");
    assert_eq!((game.view().questions, game.0.state().troops.all().count()), (Vec::new(), 4));
    game.act("shoot", &[gun, men[0]], "", &[6, 1, 1, 1, 1, 1]);
    let test = said(&game.declare(game.buttons("Morale").remove(0)));
    has(&test, "casualties so far: 1");
    has(&test, "-1: its transport is knocked out");
}

#[test]
fn with_no_camera_passengers_are_set_down_beside_their_carrier() {
    let mut game = started(Vec::new());
    let [man, truck] = [game.add([2.0, 2.0], 0, "Section", ""), game.add([4.0, 2.0], 0, "Truck", "kind=truck")];
    let foe = game.add([2.0, 9.0], 1, "Them", "");
    game.act("board", &[man, truck], "", &[]);
    assert_eq!(game.view().prospects(foe, None).unwrap().chances.len(), 1);
    game.drag(truck, [20.0, 2.0]);
    game.send(Command::SetDown(truck));
    assert!((0.0..1.0).contains(&game.base(man).footprint.gap_to(&game.base(truck).footprint)));
    assert_eq!((game.overlong(man), game.view().prospects(foe, None).unwrap().chances.len()), (None, 2));
}

#[test]
fn morale_is_the_same_from_either_button_whoever_hides_nearby() {
    let mut game = started(vec![piece(Kind::Building, [16.0, 6.0, 18.0, 14.0])]);
    let [us, _] = [game.add([2.0, 10.0], 0, "Us", "figures=3"), game.add([20.0, 10.0], 0, "Others", "")];
    let them = game.add([14.0, 10.0], 1, "Them", "figures=10");
    let offered = game.act("shoot", &[us, them], "", &[6; 3]).follow_ups.into_iter().map(|(_, order)| order);
    for order in Vec::from_iter(offered.chain(game.buttons("Morale"))) {
        assert_eq!(game.declare(order).ruling.need, "Roll 1 D6 to hold, need 3+");
    }
}

#[test]
fn a_volley_is_the_same_whichever_two_men_are_chosen() {
    let mut game = started(vec![piece(Kind::Building, [3.5, 9.2, 6.0, 12.0])]);
    let us = [2.0, 3.5, 5.0, 6.5, 8.0, 14.0].map(|y| game.add([2.0, y], 0, "Us", ""));
    let them = [2.0, 3.5, 5.0, 6.5, 8.0].map(|y| game.add([14.0, y], 1, "Them", ""));
    for (man, foe) in us.into_iter().flat_map(|man| them.map(|foe| (man, foe))) {
        assert_eq!(game.aim(man, foe).ruling.need, "Roll 6 D6 to hit, need 4+");
    }
}

#[test]
fn men_who_have_fired_add_no_dice_and_a_truck_has_no_rifle() {
    let mut game = started(Vec::new());
    let us = [[20.0, 2.0], [20.0, 3.5], [14.0, 2.0]].map(|at| game.add(at, 0, "Us", ""));
    let [far, near] = [game.add([36.0, 2.0], 1, "Far", ""), game.add([17.0, 12.0], 1, "Near", "")];
    game.act("shoot", &[us[0], far], "", &[1, 1]);
    for man in us {
        let shot = game.aim(man, near);
        assert_eq!((shot.ruling.need, shot.warnings), ("Roll 1 D6 to hit, need 4+".into(), Vec::new()));
    }
    let truck = game.add([12.0, 12.0], 0, "Truck", "kind=truck");
    has(said(&game.aim(truck, near)), "it has no weapon");
}

#[test]
fn a_squad_that_boards_has_used_its_order() {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let [first, second] = [game.add([2.0, 2.0], 0, "A", ""), game.add([2.0, 9.0], 0, "B", "")];
    let truck = game.add([8.0, 2.0], 0, "Truck", "kind=truck");
    game.step_to("Turn 1, Allies: Command");
    game.act("command", &[], "", &[1, 1]);
    game.see(first, [6.0, 2.0]);
    game.act("board", &[first, truck], "", &[]);
    has(game.advice(), "So far: 1 squad");
    has(game.see(second, [6.0, 9.0]), "the command roll lets only 1 squad");
}

#[test]
fn walks_before_and_after_a_ride_add_up_and_a_far_mate_does_not_board() {
    for (ruleset, step, sheet, walk_in) in [
        (Ruleset::BATTLERS, "Move or shoot", "kind=truck", 8.0),
        (Ruleset::D6, "Movement", "kind=truck carries=4", 5.0),
    ] {
        let mut game = Evening::new(&ruleset, Vec::new());
        let [man, mate] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([2.0, 35.0], 0, "Us", "")];
        let truck = game.add([3.5 + walk_in, 2.0], 0, "Truck", sheet);
        game.step_to(&format!("Turn 1, Allies: {step}"));
        game.see(man, [2.0 + walk_in, 2.0]);
        game.act("board", &[man, truck], "", &[]);
        assert_eq!(game.0.state().battle.carrier(mate), None);
        game.see(truck, [20.0, 2.0]);
        game.send(Command::SetDown(truck));
        let at = game.base(man).footprint.at;
        game.see(man, [at.x, at.y + walk_in]);
        assert_eq!(game.overlong(man).unwrap()[0], 2.0 * walk_in, "{ruleset}");
    }
}

#[test]
fn a_shell_on_a_bunker_rolls_for_the_men_outside_it_too() {
    let mut game = started(vec![piece(Kind::Bunker, [19.3, 9.3, 20.7, 10.7])]);
    let gun = game.add([2.0, 10.0], 0, "Gun", "weapon=heavy-artillery");
    _ = [[20.0, 10.0], [21.5, 10.0], [20.0, 11.5], [20.0, 8.5]].map(|at| game.add(at, 1, "Them", ""));
    game.play(game.aimed("barrage", gun, [19.0, 10.0]), &[1, 360]);
    let dice = game.owed().into_iter().map(|order| fact(&game.declare(order), "under_template"));
    assert_eq!(Vec::from_iter(dice), ["1", "3"]);
}

#[test]
fn casualties_that_the_camera_found_call_for_a_morale_test() {
    let mut game = started(Vec::new());
    let them = [2.0, 3.5, 5.0, 6.5, 8.0].map(|y| game.add([14.0, y], 1, "Them", ""));
    game.photograph(them[..3].iter().map(|&unit| Change::Missing { unit }).collect(), Vec::new());
    game.send(game.view().questions[0].answer(crate::game::Answer::AsGuessed));
    assert_eq!(game.declare(game.owed().remove(0)).ruling.need, "Roll 1 D6 to hold, need 3+");
}

#[test]
fn other_rules_keep_the_losses_and_leave_nobody_riding() {
    let mut game = started(Vec::new());
    let [us, them] = [game.add([2.0, 10.0], 0, "Us", "figures=4"), game.add([14.0, 10.0], 1, "Them", "figures=9")];
    let truck = game.add([2.0, 12.0], 0, "Truck", "kind=truck");
    game.act("shoot", &[us, them], "", &[6; 4]);
    game.act("board", &[us, truck], "", &[]);
    game.send(Command::ChooseRules(Some(Ruleset::SIMPLES)));
    assert_eq!((game.view().sheet(them).count(Key::Figures), game.0.state().battle.carrier(us)), (5, None));
}
