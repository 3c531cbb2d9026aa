//! Objectives, points and the end of a game.

use super::*;
use crate::rules::Victory;

/// A man of each side, a second squad of the Axis, and an objective between them that is worth 3 points.
fn contest() -> (Evening, [UnitId; 3]) {
    let mut game = Evening::new(&Ruleset::OSTFRONT, Vec::new());
    let units = [(10.0, 0, "Us"), (40.0, 1, "Them"), (60.0, 1, "Others")];
    let units = units.map(|(x, side, squad)| game.add([x, 10.0], side, squad, ""));
    assert_eq!(game.0.state().tell_score(), None);
    game.send(Command::ToggleObjective([15.0, 10.0].into()));
    game.send(Command::SetVictory(Victory { turns: Some(2), ..Victory::default() }));
    game.step_to("Turn 1");
    (game, units)
}

impl Evening {
    fn score(&self) -> String {
        self.0.view(Player::Watcher).state.tell_score().unwrap()
    }
}

#[test]
fn an_objective_is_held_by_the_side_that_is_alone_near_it() {
    let (mut game, [us, them, _]) = contest();
    assert_eq!(game.score(), "Allies 0, Axis 0, in turn 1 of 2");
    game.drag(us, [11.6, 10.0]);
    has(game.score(), "Allies 3, Axis 0");
    game.drag(them, [18.4, 10.0]);
    has(game.score(), "Allies 0, Axis 0");
    game.send(Command::SetLost { unit: them, lost: true });
    assert_eq!(game.0.state().tell_points(), ["Allies: 4 points, for 1 objective and 1 squad.", "Axis: no points."]);
    game.send(Command::ToggleObjective([15.5, 10.0].into()));
    has(game.score(), "Allies 1, Axis 0");
    has(game.0.refusal(Player::Table, Command::ToggleObjective([80.0, 10.0].into())), "off the table");
}

#[test]
fn the_game_ends_after_its_last_turn_and_clearing_the_table_changes_nothing() {
    let (mut game, [us, ..]) = contest();
    game.drag(us, [12.0, 10.0]);
    game.step_to("Turn 2, Axis: Direct fire");
    has(game.score(), "in turn 2 of 2");
    game.send(Command::NextStep);
    assert_eq!(game.score(), "Victory for Allies, 3 to 0");
    game.send(Command::Undo);
    has(game.score(), "in turn 2 of 2");
    game.send(Command::Redo);
    game.see(us, [2.0, 40.0]);
    assert_eq!(game.score(), "Victory for Allies, 3 to 0");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("won.game");
    game.0.save_as(&file, crate::disk::Existing::Refuse).unwrap();
    assert_eq!(Game::open(&file).unwrap().state(), game.0.state());
}

#[test]
fn a_side_with_nobody_left_has_lost_unless_that_is_taken_back() {
    let (mut game, [us, ..]) = contest();
    game.send(Command::SetLost { unit: us, lost: true });
    assert_eq!(game.score(), "Victory for Axis, with no enemy left");
    game.send(Command::SetLost { unit: us, lost: false });
    game.send(Command::End(true));
    assert_eq!(game.score(), "A draw, 0 all");
    game.send(Command::End(false));
    has(game.score(), "in turn 1 of 2");
}
