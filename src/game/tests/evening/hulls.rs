//! A hull is a vehicle to the rules, until the players say what it is.

use super::*;
use crate::game::ProposedSquad;
use crate::table::Base;

fn facing_a_hull(ruleset: &Ruleset) -> (Evening, [UnitId; 2]) {
    let mut game = Evening::new(ruleset, Vec::new());
    let units = [game.put(man(2.0, 2.0)), game.put(oblong([7.0, 2.0], [4.0, 2.0], 0.0))];
    (game, units)
}

#[test]
fn a_hull_with_no_forces_is_fired_at_as_the_tank_that_the_forces_would_make_it() {
    for ruleset in [Ruleset::BATTLERS, Ruleset::D6, Ruleset::OSTFRONT, Ruleset::BLAZE_AWAY] {
        let (mut game, [man, hull]) = facing_a_hull(&ruleset);
        let spotted = if ruleset == Ruleset::D6 { "target.spotted=yes" } else { "" };
        let shots = |game: &mut Evening| [[man, hull], [hull, man]].map(|ends| game.ask("shoot", &ends, spotted));
        let unmustered = shots(&mut game);
        assert_eq!(fact(&unmustered[0], "target.kind"), "medium-tank");
        has(said(&unmustered[0]), "Unit 2 looks like a vehicle, so its kind is taken to be medium tank");
        let squads =
            [(man, 0), (hull, 1)].map(|(unit, side)| ProposedSquad { units: vec![unit], side, remembered: None });
        game.0.play(Command::Muster(squads.into()));
        let told = |Proposal { ruling, .. }| (ruling.chance().map(|it| it.1), ruling.refusal, ruling.need);
        assert_eq!(shots(&mut game).map(told), unmustered.map(told));
    }
}

#[test]
fn what_the_players_say_of_a_hull_wins() {
    for ruleset in [Ruleset::BATTLERS, Ruleset::BLAZE_AWAY] {
        let (mut game, [man, hull]) = facing_a_hull(&ruleset);
        has(said(&game.aim(man, hull)), "cannot harm");
        let declared = game.ask("shoot", &[man, hull], "target.kind=infantry");
        has(said(&declared), "to hit");
        lacks(said(&declared), "looks like");
        game.0.play(Command::Enlist { units: vec![hull], side: 1, squad: "Zug".into(), sheet: Default::default() });
        has(said(&game.aim(man, hull)), "to hit");
    }
}

#[test]
fn a_club_names_its_own_vehicles_and_rules_with_none_say_so() {
    let club = |kinds| {
        let shoot = "[weapons]\nrifle = {}\n[shoot]\nrefuse = [{ when = \"target.kind != foot\", say = \"no\" }]";
        let step = "[[shoot.step]]\nname = \"hit\"\ndice = 1\nneed = 4";
        Ruleset::parse(&format!("version = 1\ntitle = \"Ours\"\nkinds = {kinds}\n{shoot}\n{step}")).unwrap()
    };
    for (ruleset, told) in [
        (club(r#"["foot", "anti-tank", "truck", "tank"]"#), "taken to be tank"),
        (club(r#"["foot", "vehicle"]"#), "taken to be vehicle"),
        (Ruleset::SIMPLES, "these rules name no vehicle"),
    ] {
        let (mut game, [man, hull]) = facing_a_hull(&ruleset);
        let shot = game.aim(man, hull);
        has(said(&shot), told);
        assert_eq!(shot.ruling.refusal.is_some(), ruleset != Ruleset::SIMPLES);
    }
}

#[test]
fn a_hull_that_is_seen_to_move_has_a_vehicles_allowance() {
    let (mut game, [_, hull]) = facing_a_hull(&Ruleset::BLAZE_AWAY);
    has(game.see(hull, [19.0, 2.0]), "may move only 250 mm");
}

#[test]
fn hulls_of_either_scale_are_told_from_stands() {
    let is_hull = |size_mm: [f64; 2]| oblong([0.0; 2], size_mm.map(|side| side / 25.4), 0.0).is_hull();
    assert_eq!([[57.0, 24.0], [30.0, 60.0], [82.0, 41.0], [112.0, 66.0]].map(is_hull), [true; 4]);
    assert_eq!([[50.0, 32.0], [25.0, 50.0], [65.0, 50.0], [60.0, 40.0], [80.0, 60.0]].map(is_hull), [false; 5]);

    let seen_as =
        |is_vehicle, size_in| Base { is_vehicle: Some(is_vehicle), ..oblong([0.0; 2], size_in, 0.0) }.is_hull();
    assert!(seen_as(true, [2.0, 1.25]) && !seen_as(false, [2.4, 1.2]));
}
