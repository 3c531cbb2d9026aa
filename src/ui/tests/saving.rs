use super::*;

#[test]
fn a_game_that_cannot_be_saved_says_so_on_every_screen_until_it_is() {
    let mut player = Player::at_the_sample();
    let limit = |session: &Session, pages: u32| {
        session.with_game(|game| game.log().connection().pragma_update(None, "max_page_count", pages)).unwrap()
    };
    let (session, file) = (player.session().clone(), player.table().file.unwrap());
    let words =
        crate::game::Words {
            title: Some("long ".repeat(400)), scenario: Some("é".repeat(2000)), ..Default::default()
        };
    limit(&session, 1);
    session.send(crate::game::Player::Table, crate::game::Command::Narrate(words)).unwrap();
    player.settle();
    player.press("OK");
    player.press("Menu");
    player.press("Back to the start");
    player.expect("This game is not being saved: the disk is full");
    player.press("Back to that game");
    player.expect("Or put it elsewhere");
    assert!(player.session().is_same(&session));

    limit(&session, 100_000);
    player.wait_until(|player| !player.sees("not being saved"));
    assert_eq!(crate::game::Game::open(&file).unwrap().log().state().credits.scenario.chars().count(), 2000);
}

#[test]
fn damaged_settings_are_told_of_though_another_message_came_first() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("memory")).unwrap();
    std::fs::write(folder.path().join("memory/settings.json"), "{").unwrap();
    let missing = folder.path().join("missing.game");
    let mut player = Player::open(folder, Some(missing));
    // `wait_until` gives up at any failure, and the settings' own may come before the file's.
    while !player.sees("missing.game") || player.sees("Opening missing.game") {
        player.settle();
    }
    player.press("OK");
    player.expect("The settings cannot be read");
    player.press("OK");
    assert!(!player.sees("The settings cannot be read"));
}
