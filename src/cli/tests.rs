//! The command line and the window give the same events for the same play.

use super::*;
use crate::game::terms::Event;
use crate::game::tests::events;
use crate::game::{Game, sample};
use crate::ui::tests::{live, lone_photo};

fn parse(words: &[&str]) -> Arguments {
    Arguments::try_parse_from(["tablesight"].iter().chain(words)).unwrap()
}

#[test]
fn a_recording_and_a_watched_folder_make_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    sample::PHOTOS[..2].iter().for_each(|(name, jpeg)| std::fs::write(path(name), jpeg).unwrap());
    let (table, game) = (path("table.json"), path("friday.game"));
    carry_out(parse(&["calibrate", "table", &path("01.jpg"), "--size", "80x60cm", "-o", &table])).unwrap();
    carry_out(parse(&["record", &path(""), "--table", &table, "--rules", "simples", "-o", &game])).unwrap();

    let recorded = events(&Game::open(game.as_ref()).unwrap());
    assert!(recorded.iter().any(|event| matches!(event, Event::MoveChecked { .. })));
    assert!(recorded == live::events_of_a_watched_folder());
}

#[test]
fn a_shot_in_a_lone_photo_is_measured_and_rolled_alike() {
    let (photo, [[ax, ay], [bx, by]], _) = lone_photo::snapshot();
    let (pair, in_window) = (format!("{ax},{ay}:{bx},{by}"), lone_photo::events_of_a_shot_by_a_sheet());
    let words =
        ["shoot", photo.to_str().unwrap(), "--sheet", "a4", "--pair", &pair, "--rules", "simples", "--dice", "6"];
    let Some(Command::Shoot(arguments)) = parse(&words).command else { panic!("that is not shoot") };
    let on_command_line = events(&shoot::run(*arguments, Output { json: false }).unwrap());

    // The command line also gives its two units sides, and a click on the screen falls between pixels.
    let [typed, clicked] = [on_command_line, in_window].map(|events| match events.last() {
        Some(Event::Resolution(it)) => {
            (it.range.unwrap().inches, (it.order.clone(), it.throws.clone(), it.need.clone(), it.outcome.clone()))
        }
        other => panic!("{other:?}"),
    });
    assert!((typed.0 - clicked.0).abs() < 0.02, "{typed:?} {clicked:?}");
    assert_eq!(typed.1, clicked.1);
}
