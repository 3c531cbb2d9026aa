use super::*;

/// A company of an HQ and two platoons, and an enemy platoon 20 in to the east.
fn company(pieces: Vec<Piece>) -> (Evening, [UnitId; 4]) {
    let mut game = Evening::new(&Ruleset::OSTFRONT, pieces);
    let hq = game.add([7.0, 10.0], 0, "Rota", "kind=hq");
    let [first, second] = [10.0, 12.0].map(|y| game.add([10.0, y], 0, "Rota", ""));
    let foe = game.add([30.0, 10.0], 1, "Zug", "");
    (game, [hq, first, second, foe])
}

fn lose(game: &mut Evening, unit: UnitId) {
    game.0.play(Command::SetLost { unit, lost: true });
}

#[test]
fn a_lost_hq_freezes_orders_and_routs_nobody() {
    for any_neighbour in [true, false] {
        let (mut game, [hq, first, ..]) = company(Vec::new());
        game.switch("readings.o9_any_neighbour_commands", any_neighbour);
        lose(&mut game, hq);
        game.step_to("Turn 1, Allies: Movement");
        lacks(game.advice(), "Must rejoin");
        has(said(&game.ask("give-orders", &[first], "orders=hold")), "frozen");
    }
}

#[test]
fn a_company_is_held_to_its_orders() {
    let (mut game, [hq, first, second, _]) = company(Vec::new());
    game.act("give-orders", &[hq], "orders=withdraw", &[]);
    game.step_to("Turn 1, Allies: Movement");
    has(game.see(first, [13.0, 10.0]), "the company's orders are to withdraw");
    lacks(game.see(second, [7.0, 12.0]), "but");
}

#[test]
fn a_lost_battalion_hq_freezes_its_own_companies_and_their_artillery() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
    let [own, other] = [1, 2]
        .map(|it| game.add([2.0, it.into()], 0, &format!("Rota {it}"), &format!("kind=hq shots=1 battalion={it}")));
    let staff = game.add([2.0, 9.0], 0, "Staff", "kind=hq level=battalion battalion=1");
    let scout = game.add([4.0, 1.0], 0, "Rota 1", "kind=scout shots=1 battalion=1");
    game.add([10.0, 2.0], 1, "Zug", "");
    lose(&mut game, staff);
    let may_call =
        [own, other, scout].map(|unit| game.declare(game.aimed("strike", unit, [10.0, 2.0])).ruling.dice.is_some());
    assert_eq!(may_call, [false, true, true]);
    game.roll(&[]);
    assert_eq!(game.play(game.buttons("Roll for Zug").remove(0), &[5]).outcome["hits"], "1");
    has(said(&game.declare(game.aimed("strike", scout, [20.0, 10.0]))), "no strikes left");
}

#[test]
fn a_lost_regimental_hq_freezes_every_battalion() {
    let (mut game, [hq, ..]) = company(Vec::new());
    let staff = game.add([2.0, 30.0], 0, "Polk", "kind=hq level=regiment radio=yes");
    lacks(said(&game.ask("give-orders", &[hq], "orders=hold")), "frozen");
    lose(&mut game, staff);
    has(said(&game.ask("give-orders", &[hq], "orders=hold")), "frozen");
}

#[test]
fn a_replacement_takes_its_time_and_an_hq_has_one_to_send() {
    let (mut game, [hq, first, ..]) = company(Vec::new());
    let staff = game.add([10.0, 0.5], 0, "Staff", "kind=hq level=battalion");
    lose(&mut game, hq);
    game.step_to("Turn 1, Allies: Movement");
    has(game.act("replace-hq", &[staff, first], "", &[]).summary.concat(), "2 turns");
    has(said(&game.ask("replace-hq", &[staff, first], "")), "Not allowed");
    game.step_to("Turn 2, Allies: Movement");
    has(game.advice(), "frozen");
    game.step_to("Turn 3, Allies: Movement");
    lacks(game.advice(), "frozen");
}

#[test]
fn a_stray_must_rejoin_or_retire_and_may_not_attack() {
    for (to, is_proper) in [([18.0, 17.0], true), ([17.5, 23.0], true), ([24.0, 23.0], false)] {
        let (mut game, [.., foe]) = company(Vec::new());
        let stray = game.add([21.0, 20.0], 0, "Rota", "");
        game.step_to("Turn 1, Allies: Movement");
        has(game.advice(), "Must rejoin or retire");
        assert_eq!(!game.see(stray, to).contains("out of command"), is_proper, "{to:?}");
        has(said(&game.ask("melee", &[stray, foe], "range=0")), "only defend");
    }
}

#[test]
fn a_trench_keeps_its_garrison_in_command_until_they_leave_it() {
    let (mut game, [.., foe]) = company(vec![piece(Kind::Trench, [27.0, 14.0, 29.0, 30.0])]);
    let [flagged, outlined] =
        [(15.0, "dug_in=yes"), (29.0, "")].map(|(y, sheet)| game.add([28.0, y], 0, "Rota", sheet));
    let foxhole = game.add([30.0, 7.0], 0, "Rota", "dug_in=yes");
    game.step_to("Turn 1, Allies: Movement");
    assert_eq!(game.status(outlined), "");
    lacks(game.see(flagged, [28.0, 17.0]), "left its prepared position");
    has(game.see(flagged, [25.5, 17.0]), "left its prepared position");
    has(said(&game.aim(foe, foxhole)), "in hard cover");
}

#[test]
fn a_move_that_ends_by_the_enemy_is_an_assault_of_no_extra_length_and_nobody_runs_past() {
    let (mut game, [_, first, second, _]) = company(Vec::new());
    game.add([19.0, 10.0], 1, "Zug", "");
    game.add([12.0, 15.0], 1, "Zug", "");
    game.step_to("Turn 1, Allies: Movement");
    lacks(game.see(first, [17.5, 10.0]), "do not allow");
    assert_eq!(game.overlong(first), Some([7.5, 5.9]));
    has(game.see(second, [9.8, 17.8]), "only an assault");
}

#[test]
fn a_stand_that_ends_sideways_has_half_its_move() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
    let stand = |at, angle_deg| oblong(at, [2.4, 1.2], angle_deg);
    let [square, sideways] = [2.0, 5.0].map(|y| game.enlist(stand([2.0, y], 90.0), 0, "Rota", ""));
    game.step_to("Turn 1, Allies: Movement");
    let changes = vec![game.change(square, stand([7.0, 2.0], 100.0)), game.change(sideways, stand([7.0, 5.0], 10.0))];
    game.photograph(changes, Vec::new());
    assert_eq!([square, sideways].map(|unit| game.overlong(unit)), [None, Some([5.0, 3.0])]);
    game.send(Command::Face { unit: square, towards: [0.0, 2.0].into() });
    assert_eq!(game.overlong(square), Some([5.0, 3.0]));
}

#[test]
fn tanks_move_as_agreed_and_rifles_cannot_harm_them() {
    let (mut game, [_, first, ..]) = company(Vec::new());
    let tank = game.add([30.0, 20.0], 1, "Panzer", "kind=heavy-tank");
    game.step_to("Turn 1, Axis: Movement");
    lacks(game.see(tank, [14.0, 9.0]), "do not allow");
    has(said(&game.aim(first, tank)), "Not allowed");
}

#[test]
fn a_machine_gun_barrage_needs_sight_and_mortars_an_observer() {
    let (mut game, _) = company(vec![piece(Kind::Building, [12.0, 2.0, 15.0, 8.0])]);
    let [guns, mortars] = [(7.0, ""), (5.5, "mortars=yes")]
        .map(|(y, more)| game.add([9.0, y], 0, "Rota", &format!("kind=heavy-weapons {more}")));
    let mut barrage = |unit, aim| said(&game.declare(game.aimed("barrage", unit, aim)));
    has(barrage(guns, [25.0, 8.0]), "no line of sight");
    lacks(barrage(mortars, [25.0, 8.0]), "Not allowed");
    has(barrage(mortars, [16.0, 4.0]), "no line of sight");
}

#[test]
fn a_barrage_out_of_command_is_at_close_range_after_a_test_and_is_not_repeated() {
    let (mut game, [.., foe]) = company(Vec::new());
    let guns = game.add([30.0, 16.0], 0, "Rota", "kind=heavy-weapons");
    game.step_to("Turn 1, Allies: Direct fire");
    has(said(&game.declare(game.aimed("barrage", guns, [30.0, 3.0]))), "out of command");
    game.play(game.aimed("barrage", guns, [30.0, 10.0]), &[1]);
    assert_eq!(game.status(foe), "");
    has(said(&game.declare(game.aimed("barrage", guns, [30.0, 10.0]))), "already fired");
}

#[test]
fn allotted_shots_make_one_attack_each_at_its_own_score() {
    let (mut game, [_, first, second, _]) = company(Vec::new());
    let foe = game.add([10.0, 16.0], 1, "Zug", "");
    game.0.play(Command::Mend { unit: first, footprint: man(13.0, 11.0).footprint, magnified: false });
    game.step_to("Turn 1, Allies: Direct fire");
    _ = [first, second].map(|unit| game.act("allot", &[unit, foe], "", &[]));
    let attack = game.declare(game.buttons("attack on Zug").remove(0));
    assert_eq!(attack.ruling.need, "Roll 1 D6 to hit, need 5+. Roll 1 D6 to hit, need 4+");
    assert_eq!(game.roll(&[4, 4]).outcome["hits"], "1");
    assert_eq!((game.status(second), game.buttons("attack on")), ("fired".into(), Vec::new()));
}

fn firing(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::OSTFRONT, pieces);
    game.step_to("Turn 1, Allies: Direct fire");
    game
}

#[test]
fn an_element_that_cannot_pay_for_a_wall_reaches_it() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, vec![piece(Kind::Wall, [6.83, 0.0, 7.1, 4.0])]);
    let stand = game.add([2.0, 2.0], 0, "Us", "");
    game.step_to("Turn 1, Allies: Movement");
    has(game.play(game.along(stand, &[[7.8, 2.0]], ""), &[6]).summary.join(" "), "11 cm, as far as the wall");
    game.see(stand, [6.3, 2.0]);
    assert_eq!(game.overlong(stand), None);
}

#[test]
fn an_idle_element_allots_two_attacks_and_no_shot_after_its_dice() {
    let mut game = firing(Vec::new());
    let us = game.add([2.0, 5.0], 0, "Us", "");
    let them = [2.0, 5.0, 8.0].map(|y| game.add([7.0, y], 1, "Them", ""));
    _ = [0, 1].map(|foe| game.act("allot", &[us, them[foe]], "", &[]));
    assert_eq!(game.buttons("Roll the attack").len(), 2);
    for _ in 0..2 {
        assert_eq!(game.declare(game.buttons("Roll the attack").remove(0)).warnings, [""; 0]);
        game.send(Command::Roll);
    }
    has(said(&game.aim(us, them[2])), "allotted before");
}

#[test]
fn a_barrage_is_an_attack_like_any_other() {
    let mut game = firing(Vec::new());
    let [guns, rifles] = [game.add([2.0, 2.0], 0, "Us", "kind=heavy-weapons"), game.add([2.0, 4.0], 0, "Us", "")];
    let them = game.add([7.0, 2.0], 1, "Them", "");
    game.play(game.aimed("barrage", guns, [7.0, 2.0]), &[]);
    has(said(&game.aim(rifles, them)), "attacked this turn");
    has(said(&game.aim(guns, them)), "attacked this turn");
}

#[test]
fn a_barrage_needs_a_clear_line_and_an_observed_target() {
    let mut game = firing(Vec::new());
    let guns = game.add([2.0, 2.0], 0, "Us", "kind=heavy-weapons");
    _ = [game.add([4.0, 2.0], 0, "Us", ""), game.add([8.0, 2.0], 1, "Them", "")];
    has(said(&game.declare(game.aimed("barrage", guns, [8.0, 2.0]))), "a friend stands in the line");
    game.add([2.0, 24.4], 1, "Far", "dug_in=yes");
    has(said(&game.declare(game.aimed("barrage", guns, [2.0, 24.4]))), "too far off to be observed");
}

#[test]
fn artillery_is_called_by_no_stray_and_no_regiment_without_a_radio() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
    let scout = game.add([30.0, 2.0], 0, "Company", "kind=scout shots=1");
    _ = [2.0, 3.5].map(|y| game.add([2.0, y], 0, "Company", ""));
    let staff = game.add([30.0, 6.0], 0, "Regiment", "kind=hq level=regiment shots=1");
    game.add([34.0, 4.0], 1, "Them", "");
    game.step_to("Turn 1, Allies: Direct fire");
    has(said(&game.declare(game.aimed("strike", scout, [34.0, 4.0]))), "Not allowed: out of command");
    has(said(&game.declare(game.aimed("strike", staff, [34.0, 4.0]))), "without a radio");
}

#[test]
fn a_company_that_has_failed_may_leave_the_battle_and_not_advance() {
    for (to, is_refused) in [([6.0, 2.0], false), ([14.0, 2.0], true)] {
        let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
        let [unit, _] = [game.add([10.0, 2.0], 0, "Us", ""), game.add([30.0, 2.0], 1, "Them", "")];
        game.step_to("Turn 1, Allies: Movement");
        game.send(Command::Mark { unit, key: Key::Halted, value: true.into() });
        assert_eq!(game.see(unit, to).contains("halts or leaves"), is_refused);
    }
}

#[test]
fn a_battalion_hq_that_is_a_squad_by_itself_is_replaced() {
    let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
    let company = game.add([2.0, 2.0], 0, "Company", "kind=hq");
    let unit = game.add([2.0, 5.0], 0, "Battalion", "kind=hq level=battalion");
    let staff = game.add([2.0, 8.0], 0, "Regiment", "kind=hq level=regiment radio=yes");
    game.step_to("Turn 1, Allies");
    game.send(Command::SetLost { unit, lost: true });
    has(said(&game.ask("give-orders", &[company], "")), "frozen");
    game.act("replace-hq", &[staff, company], "", &[]);
    game.step_to("Turn 2, Allies");
    assert_eq!(game.ask("give-orders", &[company], "").ruling.refusal, None);
}

#[test]
fn a_fight_is_offered_once_a_turn() {
    for (ruleset, step, words) in
        [(Ruleset::OSTFRONT, "Turn 1, Allies: Assaults", "Assault"), (Ruleset::BLAZE_AWAY, "Turn 1: Charges", "Melee")]
    {
        let mut game = Evening::new(&ruleset, Vec::new());
        _ = [0, 1].map(|side| game.add([2.0 + side as f64, 2.0], side, "Foot", ""));
        game.step_to(step);
        let fight = game.buttons(words).remove(0);
        game.play(fight.clone(), &[3, 3]);
        assert_eq!(game.buttons(words), [], "{ruleset}");
        has(said(&game.declare(fight)), "have fought this turn");
    }
}
