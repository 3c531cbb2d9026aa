use super::*;

const TANK: &str = "kind=medium-tank gun_group=3 armour=c";

fn started(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, pieces);
    game.step_to("Turn 1: Order cards");
    game
}

#[test]
fn a_tanks_shell_needs_a_target_that_it_sees_and_a_mortars_does_not() {
    let mut game =
        started(vec![piece(Kind::Building, [6.0, 8.0, 9.0, 13.0]), piece(Kind::Woods, [0.0, 20.0, 4.0, 24.0])]);
    let [tank, mortar] = [game.add([2.0, 10.0], 0, "Tank", TANK), game.add([0.6, 10.0], 0, "Mortar", "weapon=mortar")];
    let [behind, in_woods] = [[12.0, 10.0], [2.0, 21.0]].map(|at| game.add(at, 1, "Zug", ""));
    has(said(&game.aim(tank, behind)), "no line of sight");
    has(said(&game.aim(tank, in_woods)), "not been spotted");
    has(said(&game.aim(mortar, behind)), "Roll 2 D10 to hit, need 7+");
}

#[test]
fn a_gun_rolls_the_dice_of_its_calibre_and_has_a_second_gun() {
    let mut game = started(Vec::new());
    let foe = game.add([12.0, 2.0], 1, "Zug", "");
    for (calibre, dice) in [(57, 2), (20, 3), (75, 3), (88, 4), (155, 5)] {
        let tank =
            game.add([2.0, f64::from(calibre) / 15.0], 0, "Tank", &format!("{TANK} calibre={calibre} second_dice=2"));
        let shell = said(&game.aim(tank, foe));
        has(&shell, &format!("Roll {dice} D10"));
        has(&shell, "House value, not the author's: no greatest range");
        let second = game.roll(&vec![1; dice]).follow_ups.remove(0).1;
        let burst = said(&game.declare(second));
        has(&burst, "Roll 3 D10");
        lacks(&burst, "already fired");
    }
}

#[test]
fn a_card_binds_a_move_that_is_only_seen() {
    let mut game = started(Vec::new());
    let [aiming, falling] = [(2.0, "A"), (4.0, "B")].map(|(y, squad)| game.add([10.0, y], 0, squad, ""));
    game.add([30.0, 3.0], 1, "Zug", "");
    game.act("order-card", &[aiming], "card=aimed-fire", &[]);
    game.act("order-card", &[falling], "card=fall-back", &[]);
    game.step_to("Turn 1: Fall back");
    game.see(aiming, [6.0, 2.0]);
    has(game.0.view(Player::Side(0)).just_now.concat(), "order card is aimed fire");
    has(game.see(falling, [14.0, 4.0]), "nearer the enemy");
}

#[test]
fn cards_and_hidden_units_are_not_given_away_on_the_shared_screen() {
    let mut game = started(Vec::new());
    let [tiger, dummy] =
        [(2.0, TANK), (6.0, "dummy=yes")].map(|(y, it)| game.add([9.0, y], 1, "Tiger", &format!("{it} hidden=yes")));
    lacks(game.see(tiger, [10.0, 2.0]), "Tiger");
    let scout = game.add([2.0, 2.0], 0, "Scout", "");
    game.act("order-card", &[scout], "card=prone", &[]);
    assert_eq!(game.status(scout), "");
    let look = game.aim(scout, tiger);
    lacks(format!("{} {} {:?}", look.title, said(&look), look.facts).to_lowercase(), "tank");
    lacks(format!("{:?}", game.0.view(Player::Side(0)).state.forces).to_lowercase().replace("tiger", "tank"), "tank");
    has(game.roll(&[]).summary.concat(), "is Tiger #1");
    game.act("reveal", &[dummy], "", &[]);
    assert_eq!((game.view().state.name(tiger), game.is_lost(dummy)), ("Tiger #1".into(), true));
    game.step_to("Turn 1: Prone");
    has(game.status(scout), "order card prone");
}

#[test]
fn firing_reveals_the_firer_and_moving_ends_a_fixed_defence() {
    let mut game = started(Vec::new());
    let gun = game.add([2.0, 2.0], 0, "Gun", "kind=anti-tank-gun gun_group=2 fixed_defence=yes");
    let tank = game.add([9.0, 2.0], 1, "Tank", TANK);
    has(said(&game.aim(gun, tank)), "fixed defence");
    game.roll(&[1]);
    has(game.status(gun), "spotted");
    game.see(gun, [3.0, 2.0]);
    game.step_to("Turn 2");
    lacks(said(&game.aim(gun, tank)), "fixed defence");
}

#[test]
fn a_tank_that_reverses_keeps_its_front() {
    let mut game = started(Vec::new());
    let tank = game.enlist(oblong([20.0, 2.0], [3.0, 1.5], 0.0), 1, "Tank", TANK);
    let gun = game.add([2.0, 2.0], 0, "Gun", "kind=anti-tank-gun gun_group=2");
    for x in [14.0, 17.0, 19.0] {
        game.see(tank, [x, 2.0]);
        assert_eq!(fact(&game.aim(gun, tank), "arc"), "front", "{x}");
    }
    game.photograph(vec![game.change(tank, oblong([22.0, 5.0], [3.0, 1.5], 70.0))], Vec::new());
    assert_eq!(fact(&game.aim(gun, tank), "arc"), "side");
}

#[test]
fn a_vehicle_has_its_own_speeds() {
    let mut game = started(vec![piece(Kind::Road, [0.0, 9.0, 40.0, 11.0])]);
    let sheet = format!("{TANK} off_road_move=8in road_move=16in");
    let [field, road] = [2.0, 10.0].map(|y| game.add([2.0, y], 0, "Tank", &sheet));
    game.see_all(&[(field, [19.0, 2.0]), (road, [19.0, 10.0])]);
    assert_eq!([field, road].map(|tank| game.overlong(tank)), [Some([17.0, 8.0]), Some([17.0, 16.0])]);
}

#[test]
fn an_aircraft_has_two_attacks_and_so_many_turns() {
    let mut game = started(Vec::new());
    let [stuka, late] = [2.0, 4.0].map(|y| game.add([2.0, y], 0, "Air", "kind=aircraft turns=2 dice=4 second_dice=2"));
    let foe = game.add([30.0, 2.0], 1, "Zug", "");
    lacks(game.see(stuka, [28.0, 2.0]), "do not allow");
    for dice in [4, 2] {
        has(said(&game.aim(stuka, foe)), &format!("Roll {dice} D10"));
        game.roll(&vec![1; dice]);
    }
    has(said(&game.aim(stuka, foe)), "both its attacks");
    game.step_to("Turn 3");
    has(said(&game.aim(late, foe)), "no turns left");
}

#[test]
fn a_break_point_is_kept() {
    let mut game = started(Vec::new());
    let [first, second] = [2.0, 4.0].map(|y| game.add([2.0, y], 0, "Section", "break_point=1"));
    game.act("damage", &[first], "", &[]);
    game.step_to("Turn 2: Move");
    assert_eq!(game.status(second), "broken");
    has(game.see(second, [4.0, 4.0]), "break point");
}

#[test]
fn a_boat_only_beaches_and_men_do_not_walk_on_water() {
    let mut game = started(vec![piece("water".parse().unwrap(), [0.0, 0.0, 10.0, 20.0])]);
    let [short, far] = [2.0, 6.0].map(|y| game.add([7.0, y], 0, "Boats", "kind=landing-craft"));
    let man = game.add([11.0, 12.0], 0, "Section", "");
    lacks(game.see(short, [13.5, 2.0]), "beach");
    has(game.see(far, [15.0, 6.0]), "may beach only 100 mm");
    has(game.see(man, [8.0, 12.0]), "water");
}

#[test]
fn a_card_is_played_in_its_own_step() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let cards = [("Aimed", "aimed-fire", 2.0), ("Movers", "move", 6.0), ("Quick", "action", 10.0)];
    let [aimed, movers, quick] = cards.map(|(squad, _, y)| game.add([2.0, y], 0, squad, ""));
    let foe = game.add([9.0, 6.0], 1, "Them", "");
    game.step_to("Turn 1: Order cards");
    for (unit, (_, card, _)) in [aimed, movers, quick].into_iter().zip(cards) {
        game.play(game.order("order-card", &[unit], &format!("card={card}")), &[]);
        game.send(Command::CallOff);
    }
    game.step_to("Turn 1: Action");
    has(said(&game.aim(aimed, foe)), "its card is still face down");
    game.see(movers, [4.0, 6.0]);
    has(game.advice(), "Moved with its card still face down: Movers #1");
    lacks(game.see(quick, [7.8, 10.0]), "but");
    has(said(&game.aim(quick, foe)), "too far to fire");
}

#[test]
fn cavalry_are_offered_no_card_to_move_and_fire() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let units = ["kind=cavalry", ""].map(|sheet| game.add([2.0, 2.0 + sheet.len() as f64], 0, sheet, sheet));
    game.step_to("Turn 1: Order cards");
    let is_offered = |unit| {
        let choices = game.view().secret(&game.order("order-card", &[unit], "")).unwrap().choices;
        choices.iter().any(|(name, _)| name == "Move and fire")
    };
    assert_eq!(units.map(is_offered), [false, true]);
}

#[test]
fn a_mortar_needs_no_gun_group_and_a_25_pounder_has_five_dice() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let mortar = game.add([2.0, 2.0], 0, "Mortar", "weapon=medium-mortar");
    let guns = ["field-gun", "anti-tank-gun"]
        .map(|kind| game.add([2.0, kind.len() as f64], 0, kind, &format!("kind={kind} weapon=cannon calibre=88")));
    let tank = game.add([12.0, 2.0], 1, "Tank", "kind=light-tank armour=e");
    let foot = game.add([12.0, 10.0], 1, "Foot", "");
    has(said(&game.aim(mortar, tank)), "Roll 1 D20");
    has(said(&game.aim(guns[0], foot)), "Roll 5 D10");
    has(said(&game.aim(guns[1], foot)), "Roll 4 D10");
}
