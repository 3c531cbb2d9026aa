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

#[test]
fn a_move_that_the_camera_sees_owes_its_die_and_a_low_one_cuts_it_short() {
    let mut game = started(Vec::new());
    let man = game.add([2.0, 2.0], 0, "Us", "");
    game.see(man, [10.0, 2.0]);
    has(game.play(game.owed().remove(0), &[1]).summary.join(" "), "turn passes");
    assert_eq!((game.overlong(man), game.owed()), (Some([8.0, 5.0]), Vec::new()));
}

#[test]
fn a_man_who_has_shot_is_left_out_of_a_group_move_and_loads_no_gun() {
    let mut game = started(Vec::new());
    let sheets = [(2.0, "commander=yes"), (3.2, ""), (4.4, "weapon=hmg")];
    let [leader, rifleman, gunner] = sheets.map(|(y, sheet)| game.add([2.0, y], 0, "Us", sheet));
    let foe = game.add([9.0, 2.0], 1, "Them", "");
    game.act("shoot", &[rifleman, foe], "", &[3]);
    has(said(&game.aim(gunner, foe)), "Us #2 has already acted");
    has(said(&game.ask("move", &[gunner], "")), "Us #2 has already acted");
    assert_eq!(game.ask("group-move", &[leader], "").joining, [gunner]);
    game.roll(&[5]);
    has(game.see(rifleman, [2.0, 9.0]), "already acted");
}

#[test]
fn a_man_who_cannot_pay_for_a_wall_walks_up_to_it_or_goes_elsewhere() {
    let mut game = started(vec![piece(Kind::Wall, [6.0, 0.0, 6.3, 4.0])]);
    let man = game.add([2.0, 2.0], 0, "Us", "");
    let result = game.play(game.along(man, &[[8.0, 2.0]], ""), &[1]);
    has(result.summary.join(" "), "3.5 in, as far as the wall");
    assert_eq!(game.view().reach_after(&result), [(man, 5.0)]);
    game.see(man, [2.0, 7.6]);
    assert_eq!(game.overlong(man), Some([5.6, 5.0]));
}

#[test]
fn a_flamethrower_at_a_window_kills_all_in_the_room_unseen() {
    let window = Door { at: TablePoint::new(10.0, 12.0), width_in: 0.75 };
    let mut game = started(vec![Piece { openings: vec![window], ..piece(Kind::Building, [10.0, 8.0, 14.0, 13.0]) }]);
    let sapper = game.add([9.45, 12.0], 0, "Us", "weapon=flamethrower");
    let garrison = [[10.6, 8.6], [11.8, 8.6]].map(|at| game.add(at, 1, "Them", ""));
    game.act("shoot", &[sapper, garrison[0]], "", &[]);
    assert_eq!(garrison.map(|man| game.is_lost(man)), [true; 2]);
}

#[test]
fn a_low_die_rolled_out_of_turn_starts_no_turn() {
    let mut game = started(Vec::new());
    let [man, foe] = [game.add([2.0, 2.0], 0, "Us", ""), game.add([9.0, 2.0], 1, "Them", "")];
    game.act("shoot", &[foe, man], "", &[1]);
    has(game.heading(), "Turn 1, Allies");
}
