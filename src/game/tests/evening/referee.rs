//! What follows with nobody asking.

use super::*;
use crate::game::{Answer, parse_dice};

/// Two squads of five, 10 in apart.
fn lines(ruleset: &Ruleset) -> (Evening, [[UnitId; 5]; 2]) {
    let mut game = Evening::new(ruleset, Vec::new());
    let line = |(side, x, name)| [10.0, 11.5, 13.0, 14.5, 16.0].map(|y| game.add([x, y], side, name, ""));
    let squads = [(0, 20.0, "Section"), (1, 31.0, "Gruppe")].map(line);
    (game, squads)
}

impl Evening {
    fn stops(&self) -> Vec<(UnitId, At)> {
        let tenths = |at: TablePoint| [at.x, at.y].map(|it| (it * 10.0).round() / 10.0);
        self.0.state().stops().map(|(unit, at)| (unit, tenths(at))).collect()
    }
}

#[test]
fn the_turn_passes_when_the_other_side_moves_and_the_players_can_say_that_it_has_not() {
    let (mut game, [us, them]) = lines(&Ruleset::OSTFRONT);
    game.step_to("Turn 1, Allies: Movement");
    has(game.see(them[0], [33.0, 10.0]), "it is the turn of Allies");
    game.see(us[0], [18.0, 10.0]);
    game.see(them[1], [31.3, 11.5]);
    assert_eq!(game.heading(), "Turn 1, Allies: Movement", "a nudge shows nothing");
    lacks(game.see(them[2], [33.0, 13.0]), "but");
    assert_eq!(game.heading(), "Turn 1, Axis: Movement");
    game.send(Command::TurnBack);
    assert_eq!((game.heading(), game.status(us[0])), ("Turn 1, Allies: Movement".into(), "moved".into()));
    has(game.0.refusal(Player::Table, Command::TurnBack), "no turn was inferred");
}

#[test]
fn a_shot_begins_its_own_step_and_warns_if_it_begins_the_other_sides_turn() {
    let (mut game, [us, them]) = lines(&Ruleset::OSTFRONT);
    game.step_to("Turn 1, Allies: Movement");
    assert_eq!(game.ask("shoot", &[us[0], them[0]], "observed=yes").warnings, [""; 0]);
    game.send(Command::Roll);
    assert_eq!(game.heading(), "Turn 1, Allies: Direct fire");
    has(said(&game.aim(them[4], us[4])), "this begins Turn 1, Axis: Direct fire");
    game.send(Command::CallOff);
    assert_eq!(game.heading(), "Turn 1, Allies: Direct fire");
}

#[test]
fn whoever_is_lifted_is_the_casualty_that_the_dice_called_for() {
    let (mut game, [us, them]) = lines(&Ruleset::BATTLERS);
    let gunner = game.add([31.0, 17.5], 1, "Gruppe", "weapon=hmg");
    game.act("shoot", &[us[0], them[0]], "", &[6, 1, 1, 1, 1]);
    assert!(them.iter().any(|man| game.is_lost(*man)));
    game.lift(&[gunner]);
    assert_eq!((them.map(|man| game.is_lost(man)), game.is_lost(gunner)), ([false; 5], true));
    assert_eq!(game.view().questions, []);
    game.lift(&[them[4]]);
    assert_eq!(game.view().questions.len(), 1, "no die called for a second");
}

#[test]
fn a_short_move_shows_where_it_ends_and_a_figure_put_there_has_moved_no_further() {
    let (mut game, [us, _]) = lines(&Ruleset::SIMPLES);
    game.step_to("Turn 1, Allies");
    game.see(us[0], [11.0, 10.0]);
    game.play(game.owed().remove(0), &[3]);
    assert_eq!((game.stops(), game.overlong(us[0])), (vec![(us[0], [13.0, 10.0])], Some([9.0, 7.0])));
    lacks(game.see(us[0], [13.0, 10.0]), "but");
    assert_eq!((game.stops(), game.overlong(us[0])), (Vec::new(), None));
}

#[test]
fn a_retreat_shows_where_each_man_ends_and_one_press_puts_them_there() {
    let (mut game, [us, them]) = lines(&Ruleset::BATTLERS);
    game.step_to("Turn 1, Allies");
    game.act("command", &[], "", &[6, 6]);
    game.act("shoot", &[us[0], them[0]], "", &[6, 6, 6, 1, 1]);
    game.play(game.owed().remove(0), &[1]);
    let stops = game.stops();
    assert!(stops.len() == 2 && stops.iter().all(|(_, [x, _])| *x > 39.0), "{stops:?}");
    lacks(game.send(Command::PutAtStops), "but");
    assert!(game.stops().is_empty() && game.base(stops[0].0).footprint.at.x > 39.0);
}

#[test]
fn a_hidden_unit_is_turned_up_when_a_move_brings_it_into_plain_sight() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, vec![piece(Kind::Building, [6.0, 8.0, 9.0, 13.0])]);
    let scout = game.add([2.0, 10.0], 0, "Scout", "");
    let [near, dummy] =
        [(10.0, ""), (12.0, "dummy=yes")].map(|(y, it)| game.add([9.6, y], 1, "Zug", &format!("hidden=yes {it}")));
    game.step_to("Turn 1: Move and fire");
    assert_eq!(game.view().state.name(near), "Hidden unit 2");
    let told = game.drag(scout, [12.0, 16.0]);
    has(&told, "Hidden unit 2 is Zug #1");
    assert!(game.is_lost(dummy), "{told}");
    game.send(Command::Undo);
    assert_eq!((game.view().state.name(near), game.is_lost(dummy)), ("Hidden unit 2".into(), false));
}

#[test]
fn a_roll_that_cannot_fail_is_not_asked_for() {
    let file = "title = 'Sure'\nflags = ['steady']\n[weapons]\nrifle = { range = 24 }\n[[shoot.step]]\nname = 'hit'\nneed = 4\n\
        [action.nerve]\ntarget = 'self'\nafter = 'shoot'\n[[action.nerve.step]]\nname = 'hold'\n\
        need = { by = 'steady', true = 1, false = 4 }";
    let mut game = Evening::new(&Ruleset::parse(file).unwrap(), Vec::new());
    let [first, second] = [2.0, 4.0].map(|y| game.add([2.0, y], 0, &format!("Us {y}"), ""));
    let [steady, green] =
        [(2.0, "steady=yes"), (9.0, "")].map(|(y, it)| game.add([9.0, y], 1, &format!("Them {y}"), it));
    game.step_to("Turn 1");
    game.act("shoot", &[first, steady], "", &[6]);
    has(game.view().afterwards.concat(), "cannot fail");
    assert_eq!(game.owed(), []);
    game.act("shoot", &[second, green], "", &[6]);
    assert_eq!(game.owed(), [game.order("nerve", &[green], "")]);
}

#[test]
fn real_dice_may_be_counted_and_no_face_is_made_up() {
    let (mut game, [us, them]) = lines(&Ruleset::BATTLERS);
    game.aim(us[0], them[0]);
    has(game.0.refusal(Player::Table, Command::Counted(vec![6])), "0 to 5");
    game.send(parse_dice(" 3 Hits", &[]).unwrap());
    let Resolution { throws, outcome, .. } = game.view().result.unwrap().1;
    assert_eq!((&*outcome["hits"], them.iter().filter(|man| game.is_lost(**man)).count()), ("3", 3));
    let known = Vec::from_iter(throws.iter().map(|it| (it.face, it.success.unwrap())));
    assert_eq!(known, [(0, true), (0, true), (0, true), (0, false), (0, false)]);
    assert_eq!(parse_dice("3, 4", &[6]).unwrap(), Command::Faces(vec![6, 3, 4]));
    has(parse_dice("3 misses", &[]).unwrap_err().to_string(), "such as 3 hits");
}

#[test]
fn a_quiet_game_asks_nothing_until_its_end() {
    let (mut game, [us, them]) = lines(&Ruleset::SIMPLES);
    game.step_to("Turn 1, Allies");
    game.send(Command::Quiet(true));
    game.see(us[0], [5.0, 10.0]);
    game.lift(&them[..2]);
    assert_eq!((game.owed(), game.view().questions), (Vec::new(), Vec::new()));
    game.send(Command::End(true));
    let asked = game.view().questions;
    assert_eq!(Vec::from_iter(asked.iter().map(|it| it.units())), [them[..2].to_vec(), vec![us[0]]]);
    game.send(asked[0].answer(Answer::AsGuessed));
    assert!(game.0.state().is_a_casualty(them[0]));
}
