//! Games as formats 3 to 5 store them.

use super::*;

fn resumed(name: &str) -> (tempfile::TempDir, Evening) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(name);
    std::fs::copy(format!("{}/tests/fixtures/game/{name}", env!("CARGO_MANIFEST_DIR")), &copy).unwrap();
    assert_eq!(crate::disk::game_version(&copy).unwrap(), name[7..8].parse().ok());
    let game = Evening(Game::open(&copy).unwrap());
    (folder, game)
}

#[test]
fn moves_rolls_owed_passengers_and_broken_wire_are_resumed() {
    let (_folder, mut game) = resumed("format-3.game");
    let [tank, carrier] = [1, 2].map(UnitId);
    assert_eq!((game.buttons("minefield").len(), game.status(carrier)), (1, "carries 1 base".into()));
    let state = game.view().state;
    assert_eq!(state.battle.remains(&state.terrain.pieces()[0]).len(), 2);
    game.see(tank, [16.0, 4.5]);
    assert_eq!(game.overlong(tank), Some([14.0, 12.0]));
    game.step_to("Turn 1, Allies: Artillery calls");
    assert_eq!(game.buttons("Call Guns").len(), 1);
}

#[test]
fn a_clubs_rules_are_resumed_with_no_file_of_theirs() {
    let (_folder, mut game) = resumed("format-3-club.game");
    assert_eq!((game.ruleset().title(), game.status(UnitId(2))), ("Hedgerow nights", "figures 2, shock 1".into()));
    assert_eq!(game.aim(UnitId(1), UnitId(2)).ruling.need, "Roll 5 D8 to hit, need 5+");
}

#[test]
fn a_story_and_its_unplaced_photos_are_resumed() {
    let (_folder, game) = resumed("format-3-story.game");
    let state = game.view().state;
    assert_eq!((state.frames, state.unplaced.is_some(), state.key_frame), (2, true, None));
    assert_eq!(
        [state.credits.players, state.credits.scenario, state.credits.result],
        ["Red and Blue", "The ford", "A draw"]
    );
    assert_eq!(Vec::from_iter(state.captions.values()), ["Two sixes"]);
}

#[test]
fn a_move_taken_back_and_a_man_recognised_are_resumed() {
    let (_folder, game) = resumed("format-4.game");
    assert_eq!(
        [1, 2].map(|unit| game.base(UnitId(unit)).footprint.at),
        [[10.0, 10.0], [16.0, 12.0]].map(TablePoint::from)
    );
    assert_eq!((game.view().questions, game.0.state().troops.all().count()), (Vec::new(), 2));
    assert!(game.0.moments().iter().any(|moment| moment.told == ["Able #2 moved 4.5 in."]));
}

#[test]
fn bases_that_were_ringed_late_are_resumed() {
    let (_folder, game) = resumed("format-5.game");
    assert_eq!((game.0.state().frames, game.0.state().troops.on_table().count()), (1, 3));
    assert_eq!(game.base(UnitId(3)).footprint.at, TablePoint::new(18.0, 10.0));
}
