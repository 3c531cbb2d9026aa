//! Sides and squads with no rules, and a base that was taken for what it is not.

use super::log::{deployed, moved, see};
use super::*;
use crate::record::Question;

fn with_no_rules() -> Game {
    measuring(true_bases(0), SURVEY.terrain().clone())
}

#[test]
fn a_game_with_no_rules_is_sorted_into_its_two_armies() {
    let mut game = with_no_rules();
    let truth = sample::muster(game.state());
    game.muster_unasked().unwrap();
    let agrees = |it: &&crate::table::Unit| game.state().side(it.id).unwrap() == truth.profile(it.id).unwrap().side;
    let (right, all) = (game.state().troops.all().filter(agrees).count(), truth.units.len());
    assert!(10 * right.max(all - right) >= 9 * all && game.state().rules.is_none(), "{right} of {all}");
}

#[test]
fn an_army_that_was_named_is_offered_when_it_is_seen_again() {
    let (mut game, mut known) = (with_no_rules(), Vec::new());
    let (photo, fresh) = (&SURVEY.photo.photo, with_no_rules());
    game.muster_unasked().unwrap();
    remember_armies(&mut known, game.state(), photo).unwrap();
    assert!(known.is_empty(), "Blue and Red are nobody's army");
    game.play(Command::NameSides(["Guards".into(), "Lehr".into()]));
    remember_armies(&mut known, game.state(), photo).unwrap();
    let known: Vec<Army> = serde_json::from_str(&serde_json::to_string(&known).unwrap()).unwrap();
    for squad in propose_squads(fresh.state(), photo, &known).unwrap() {
        let side = game.state().side(squad.units[0]).unwrap();
        assert_eq!(squad.remembered.map(|it| it.army).as_deref(), Some(["Guards", "Lehr"][side]));
    }
}

#[test]
fn a_move_that_was_a_new_man_is_taken_back_and_the_old_one_is_asked_about() {
    let mut log = deployed();
    see(&mut log, |update, state| update.changes = vec![moved(state, 1, 4.0)]);
    let mut game = Game::of_log(log);
    assert!(game.refusal(Player::Table, Command::NewMan(UnitId(2))).contains("has not moved"));
    game.play(Command::NewMan(UnitId(1)));
    let places = [1, 6].map(|unit| game.state().troops.get(UnitId(unit)).unwrap().base.footprint.at.x);
    assert!(places == [2.0, 6.0] && game.state().questions.contains(&Question::Casualty(UnitId(1))));
}

#[test]
fn one_base_turns_out_to_be_two_of_its_squad() {
    let mut game = Game::of_log(deployed());
    let footprint =
        Footprint { size_in: [2.0, 1.0], shape: crate::table::Shape::Oval, ..super::log::man(2.0, 3.0).footprint };
    game.play(Command::Mend { unit: UnitId(1), footprint, magnified: false });
    game.play(Command::Split(UnitId(1)));
    let [one, other] = [1, 6].map(|unit| game.state().troops.get(UnitId(unit)).unwrap().base.footprint);
    assert!(one.size_in == [1.0; 2] && one.gap_to(&other) < 1e-6 && (one.at.distance_to(other.at) - 1.0).abs() < 1e-6);
    assert_eq!(game.state().forces.as_ref().unwrap().profile(UnitId(6)).unwrap().squad, "Baker");
}
