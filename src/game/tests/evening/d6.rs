use super::*;
use crate::rules::Forces;

fn started(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::D6, pieces);
    game.step_to("Turn 1, Allies: Movement");
    game
}

fn mark(game: &mut Evening, unit: UnitId, key: &str) {
    game.send(Command::Mark { unit, key: Key::named(key).unwrap(), value: true.into() });
}

#[test]
fn infantry_under_fire_go_to_ground_for_half_their_inch() {
    let mut game = started(Vec::new());
    let stand = game.add([2.0, 2.0], 0, "Able", "");
    mark(&mut game, stand, "under_fire");
    assert_eq!(game.act("move", &[stand], "defilade=enter", &[]).outcome["allowance"], "0.5in");
    has(game.status(stand), "defilade");
}

#[test]
fn a_move_too_long_to_pay_for_defilade_does_not_get_it() {
    let mut game = started(Vec::new());
    let [late, early] = [2.0, 6.0].map(|y| game.add([2.0, y], 0, "Tanks", "kind=light-tank"));
    game.see(late, [11.9, 2.0]);
    game.act("move", &[late], "defilade=enter", &[]);
    game.act("move", &[early], "defilade=enter", &[]);
    has(game.see(early, [11.9, 6.0]), "too far to reach defilade");
    assert_eq!([late, early].map(|tank| game.status(tank)), ["moved", "moved"]);
}

#[test]
fn a_tank_crushes_one_section_of_a_belt_of_wire() {
    let mut game = started(vec![piece(Kind::Wire, [5.0, 0.0, 5.5, 21.0])]);
    let tank = game.add([2.0, 4.5], 0, "Tanks", "kind=light-tank");
    let [behind, aside] = [4.0, 12.0].map(|y| game.add([4.0, y], 0, "Able", ""));
    has(game.see(tank, [10.0, 4.5]), "crushes");
    lacks(game.drag(behind, [7.0, 4.0]), "wire");
    has(game.drag(aside, [7.0, 12.0]), "wire stops infantry");
}

#[test]
fn each_hazard_attacks_once_on_the_way_in() {
    let mut game = started(vec![piece(Kind::Mines, [3.0, 0.0, 6.0, 3.0]), piece(Kind::Mines, [7.0, 0.0, 13.0, 6.0])]);
    let tank = game.add([2.0, 2.0], 0, "Tanks", "kind=light-tank pips=3");
    game.see(tank, [8.0, 2.0]);
    game.see(tank, [9.0, 2.0]);
    game.play(game.buttons("large minefield").remove(0), &[1; 10]);
    game.play(game.buttons("small minefield").remove(0), &[1; 6]);
    game.step_to("Turn 2, Allies: Movement");
    game.see(tank, [15.0, 2.0]);
    assert_eq!(game.buttons("minefield"), []);
}

#[test]
fn an_unarmed_carrier_does_not_fire_and_takes_only_the_pips_paid_for() {
    let mut game = started(Vec::new());
    let carrier = game.add([4.0, 2.0], 0, "Carrier", "kind=truck carries=4");
    let foe = game.add([8.0, 2.0], 1, "Them", "");
    has(said(&game.ask("shoot", &[carrier, foe], "target.spotted=yes")), "no weapon");
    let [first, second] = [1.0, 3.0].map(|y| game.add([2.8, y], 0, "Able", "pips=3"));
    game.act("board", &[first, carrier], "", &[]);
    has(said(&game.ask("board", &[second, carrier], "")), "room for only 1 pip");
}

#[test]
fn a_failed_spotting_roll_is_remembered_for_the_turn() {
    let mut game = started(Vec::new());
    let [us, them] = [game.add([2.0, 2.0], 0, "Able", ""), game.add([22.0, 2.0], 1, "Them", "")];
    game.act("spot", &[us, them], "", &[6]);
    has(said(&game.aim(us, them)), "failed to spot");
    game.step_to("Turn 2, Allies: Direct fire");
    lacks(said(&game.aim(us, them)), "failed to spot");
}

#[test]
fn only_an_enemy_who_can_really_be_seen_slows_infantry() {
    let mut game =
        started(vec![piece(Kind::Woods, [6.0, 8.0, 11.0, 13.0]), piece(Kind::Smoke, [0.0, 15.0, 4.0, 18.0])]);
    let stand = game.add([2.0, 10.0], 0, "Able", "");
    for (at, in_sight) in [([14.0, 10.0], false), ([2.0, 22.0], false), ([30.0, 0.5], false), ([2.0, 1.0], true)] {
        let foe = game.add(at, 1, "Them", "");
        mark(&mut game, foe, "spotted");
        assert_eq!(fact(&game.ask("move", &[stand], ""), "enemy_in_sight"), in_sight.to_string(), "{at:?}");
    }
}

#[test]
fn a_stand_that_no_enemy_sees_is_concealed_again_unless_the_club_says_not() {
    for for_good in [false, true] {
        let mut game = started(vec![piece(Kind::Building, [6.0, 8.0, 9.0, 13.0])]);
        game.switch("readings.d21_spotted_for_good", for_good);
        game.add([2.0, 10.0], 0, "Able", "");
        let them = [[12.0, 10.0], [2.0, 2.0]].map(|at| game.add(at, 1, "Them", ""));
        them.into_iter().for_each(|foe| mark(&mut game, foe, "spotted"));
        game.step_to("Turn 1, Axis: Movement");
        assert_eq!(them.map(|foe| game.status(foe) == "spotted"), [for_good, true]);
    }
}

#[test]
fn defilade_may_leave_one_flank_open() {
    let mut game = started(Vec::new());
    let tank = game.add([10.0, 10.0], 1, "Tank", "kind=light-tank hull_down=yes open_side=left");
    game.send(Command::Face { unit: tank, towards: [20.0, 10.0].into() });
    let guns = [6.0, 14.0].map(|y| game.add([10.0, y], 0, "Able", "weapon=anti-tank"));
    let sheltered = guns.map(|gun| said(&game.ask("shoot", &[gun, tank], "target.spotted=yes")).contains("defilade"));
    assert_eq!(sheltered, [false, true]);
}

#[test]
fn an_aircraft_is_held_to_its_turn_and_strikes_near_itself() {
    let mut game = started(Vec::new());
    let [plane, foe] = [game.add([2.0, 2.0], 0, "Air", "kind=aircraft"), game.add([60.0, 40.0], 1, "Them", "")];
    lacks(game.see(plane, [22.0, 2.0]), "degrees");
    game.step_to("Turn 2, Allies: Movement");
    has(game.see(plane, [10.0, 4.0]), "degrees");
    has(said(&game.aim(plane, foe)), "an aircraft strikes within");
}

#[test]
fn a_battery_off_the_table_runs_out_of_shots() {
    let mut game = Evening::new(&Ruleset::D6, Vec::new());
    let file = "[[side]]\n[[side.squad]]\nunits = [{ name = 'Guns', weapon = 'mortar', shots = 1, off_table = true }]";
    game.0.play(Command::SetForces(Forces::parse(file, Some(&Ruleset::D6)).unwrap()));
    game.add([12.0, 2.0], 1, "Them", "");
    game.add([2.0, 2.0], 0, "Able", "observer=yes");
    game.step_to("Turn 1, Allies: Artillery calls");
    let call = Order { aim: Some([12.0, 2.0].into()), ..game.buttons("Call Guns").remove(0) };
    assert_eq!(game.declare(call.clone()).warnings, [""; 0]);
    game.roll(&[]);
    game.play(game.buttons("Roll for Them").remove(0), &[1; 4]);
    has(said(&game.declare(call)), "no shots left");
}

#[test]
fn a_stand_that_only_observed_is_held_to_that() {
    let mut game = Evening::new(&Ruleset::D6, Vec::new());
    let [us, them] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([8.5, 2.0], 1, "Them", "")];
    game.step_to("Turn 1, Allies: Movement");
    assert_eq!(game.act("spot", &[us, them], "observing=yes", &[1]).follow_ups, []);
    has(said(&game.aim(us, them)), "only observing");
    has(game.see(us, [2.0, 4.0]), "only observing");
}

#[test]
fn infantry_pay_to_leave_defilade_and_again_to_enter_it() {
    let mut game = Evening::new(&Ruleset::D6, Vec::new());
    let stand = game.add([2.0, 2.0], 0, "Us", "hull_down=yes");
    game.step_to("Turn 1, Allies: Movement");
    assert_eq!(game.act("move", &[stand], "defilade=enter", &[]).outcome["allowance"], "0in");
    game.see(stand, [4.9, 2.0]);
    assert_eq!(game.overlong(stand), Some([2.9, 0.0]));
}

#[test]
fn a_fire_fight_through_smoke_needs_no_new_spotting() {
    let mut game = Evening::new(&Ruleset::D6, vec![piece(Kind::Smoke, [4.0, 0.0, 5.0, 4.0])]);
    let [us, them] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([7.5, 2.0], 1, "Them", "pips=5")];
    game.step_to("Turn 1, Allies: Direct fire");
    _ = [us, them].map(|unit| game.send(Command::Mark { unit, key: Key::Spotted, value: true.into() }));
    game.aim(us, them);
    game.send(Command::Roll);
    game.step_to("Turn 2, Allies: Direct fire");
    assert_eq!([us, them].map(|unit| game.view().sheet(unit).flag(Key::Spotted)), [true; 2]);
}

#[test]
fn contact_spots_through_a_wall() {
    let window = crate::table::Opening { at: TablePoint::new(14.0, 10.0), width_in: 0.75 };
    let house = Piece { openings: vec![window], ..piece(Kind::Building, [10.0, 8.0, 14.0, 13.0]) };
    let mut game = Evening::new(&Ruleset::D6, vec![house]);
    let [us, them] = [game.add([9.5, 10.0], 0, "Us", ""), game.add([10.5, 10.0], 1, "Them", "")];
    assert_eq!(game.ask("spot", &[us, them], "line_of_sight=no").ruling.chance().unwrap().1, 1.0);
}

#[test]
fn mines_and_wire_meet_the_whole_base_and_not_only_its_middle() {
    let wire = [[10.0, 14.0, 10.4, 19.9], [10.0, 20.1, 10.4, 26.0]].map(|it| piece(Kind::Wire, it));
    let mut game = Evening::new(&Ruleset::D6, [&wire[..], &[piece(Kind::Mines, [8.0, 2.1, 11.0, 5.1])]].concat());
    let tank = game.enlist(oblong([4.0, 2.0], [3.0, 1.5], 0.0), 0, "Tank", "kind=light-tank");
    let stand = game.enlist(oblong([8.0, 20.0], [1.5, 1.5], 0.0), 0, "Foot", "");
    game.step_to("Turn 1, Allies: Movement");
    has(game.see(tank, [10.0, 2.0]), "runs into a small minefield");
    has(game.see(stand, [12.0, 20.0]), "wire stops infantry");
}
