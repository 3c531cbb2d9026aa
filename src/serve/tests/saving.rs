//! A game that cannot be saved, as phones meet it.

use super::*;
use crate::app::Keeper;
use crate::game::{Game, sample};

fn is_all_in(session: &Session, file: &std::path::Path) -> bool {
    session.with_game(|game| Game::open(file).unwrap().log().entries() == game.log().entries())
}

/// A file stands where the folder of games should be.
fn with_nowhere_to_save() -> (Club, Session) {
    let (club, session) = Club::playing([]);
    std::fs::write(&club.tasks.shelf.folder, "").unwrap();
    (club, session)
}

#[test]
fn every_phone_is_told_with_no_file_named_until_the_game_saves_itself() {
    let (club, session) = with_nowhere_to_save();
    club.seated("Allies").press("Start the game").unwrap();
    let mut latecomer = club.phone("late");
    latecomer.press("Snap").unwrap();
    let warning = latecomer.look["unsaved"].as_str().unwrap();
    assert!(
        warning.contains("not being saved: its folder") && !warning.contains(club.folder.path().to_str().unwrap()),
        "{warning}"
    );

    std::fs::remove_file(&club.tasks.shelf.folder).unwrap();
    while !latecomer.look["unsaved"].is_null() {
        latecomer.wait_for_change().unwrap();
    }
    assert!(is_all_in(&session, &session.snapshot(Player::Table).file.unwrap()));
}

#[test]
fn a_game_that_is_left_unsaved_is_held_until_it_is_saved() {
    let (club, session) = with_nowhere_to_save();
    let (keeper, games) = (Keeper::default(), club.tasks.shelf.folder.clone());
    session.send(Player::Table, Command::NextStep).unwrap();
    keeper.follow(Some(&session));
    drop((session, club.server));
    keeper.follow(None);
    assert!(keeper.unsaved().is_some());
    std::fs::remove_file(&games).unwrap();
    keeper.finish();
    let saved: Vec<_> = games.read_dir().unwrap().map(|file| Game::open(&file.unwrap().path()).unwrap()).collect();
    assert!(matches!(&saved[..], [game] if game.log().state().turn().is_some()));
}

#[test]
fn a_photo_that_was_accepted_is_saved_before_the_program_ends() {
    let (club, session) = Club::playing([Command::NextStep]);
    let (keeper, file) = (Keeper::default(), session.file().unwrap());
    keeper.follow(Some(&session));
    session.hold(true);
    club.seated("Axis").ask("photo", "to=game", Some(sample::PHOTOS[1].1)).unwrap();
    keeper.finish();
    assert_eq!(Game::resume(&file).unwrap().log().state().frames, 2);
}

#[test]
fn a_game_whose_file_an_unlocked_writer_has_added_to_is_kept_apart() {
    let (club, session) = Club::playing([Command::NextStep]);
    let (first, mut phone) = (session.file().unwrap(), club.seated("Allies"));
    session.with_game(|game| game.log().let_go());
    Game::open(&first).unwrap().apply(Player::Table, Command::SetLost { unit: ENEMY, lost: true }).unwrap();
    session.send(Player::Table, Command::NextStep).unwrap();
    let notice = phone.refresh().look["notice"].to_string();
    assert!(notice.contains("under a new name, as another tablesight has written"), "{notice}");
    assert!(is_all_in(&session, &session.file().unwrap()));
    assert!(Game::open(&first).unwrap().log().state().battle.is_lost(ENEMY));
}
