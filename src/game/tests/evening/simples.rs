use super::*;
use crate::table::Opening as Door;

fn started(pieces: Vec<Piece>) -> Evening {
    let mut game = Evening::new(&Ruleset::SIMPLES, pieces);
    _ = [0, 1].map(|side| game.add([60.0, 30.0 + 9.0 * side as f64], side, "Reserve", ""));
    game.step_to("Turn 1, Allies");
    game
}

#[test]
fn a_man_who_has_shot_is_warned_when_he_moves() {
    let mut game = started(Vec::new());
    let [man, foe] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([9.0, 2.0], 1, "Them", "")];
    game.act("shoot", &[man, foe], "", &[3]);
    has(game.see(man, [2.0, 5.0]), "already acted");
}

#[test]
fn a_grenade_posted_through_a_window_needs_no_sight_and_stays_in_its_room() {
    let window = Door { at: TablePoint::new(10.0, 12.0), width_in: 0.75 };
    let [house, room] = [[10.0, 8.0, 18.0, 13.0], [10.0, 8.0, 14.0, 13.0]].map(|it| piece(Kind::Building, it));
    let mut game = started(vec![Piece { openings: vec![window], ..house }, Piece { openings: vec![window], ..room }]);
    let thrower = game.add([9.45, 12.0], 0, "Us", "weapon=grenade");
    let [corner, mate, _next_door] = [[10.6, 8.6], [13.0, 9.0], [16.0, 9.0]].map(|at| game.add(at, 1, "Them", ""));
    let throw = game.aim(thrower, corner);
    assert_eq!((fact(&throw, "line_of_sight"), throw.ruling.refusal, throw.caught), ("false".into(), None, vec![mate]));
}

#[test]
fn the_wall_between_two_rooms_is_one_obstacle() {
    let mut game =
        started([[10.0, 8.0, 14.0, 13.0], [14.1, 8.0, 18.0, 13.0]].map(|it| piece(Kind::Building, it)).into());
    let man = game.add([13.0, 10.0], 0, "Us", "");
    assert_eq!(fact(&game.declare(game.along(man, &[[15.0, 10.0]], "")), "obstacles"), "1");
}

#[test]
fn a_loader_moves_at_the_guns_pace_and_stays_with_it() {
    let mut game = started(Vec::new());
    let [gunner, loader] = [game.add([2.0, 2.0], 0, "Gun", "weapon=hmg"), game.add([2.0, 3.2], 0, "Gun", "")];
    game.step_to("Turn 2, Allies");
    lacks(game.see(gunner, [8.0, 2.0]), "apart");
    has(game.see(loader, [10.0, 3.2]), "crew end more than 1 in apart");
    assert_eq!(game.overlong(loader), Some([8.0, 7.0]));
    has(game.advice(), "No second man within 1 in: Gun #1");
}

#[test]
fn a_flamethrower_outdoors_is_a_house_rule() {
    let mut game = started(Vec::new());
    let [sapper, foe] = [game.add([2.0, 2.0], 0, "Us", "weapon=flamethrower"), game.add([6.0, 2.0], 1, "Them", "")];
    has(said(&game.aim(sapper, foe)), "House value, not the author's: a flamethrower");
}

#[test]
fn a_man_who_runs_past_an_enemy_owes_the_fight() {
    let mut game = started(Vec::new());
    let [man, foe] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([6.0, 3.5], 1, "Them", "")];
    has(game.drag(man, [10.0, 2.0]), "must stop and fight");
    game.play(game.buttons("Close combat").remove(0), &[5, 1]);
    assert!(game.is_lost(foe) && game.buttons("Close combat").is_empty());
}

#[test]
fn an_engaged_man_is_warned_when_he_walks_off_or_shoots() {
    let mut game = started(Vec::new());
    let man = game.add([2.0, 2.0], 0, "Us", "");
    let [_, far] = [3.5, 12.0].map(|y| game.add([2.0, y], 1, "Them", ""));
    has(said(&game.aim(man, far)), "must fight Them #1 first");
    has(game.see(man, [7.0, 1.0]), "must fight Them #1 first");
}
