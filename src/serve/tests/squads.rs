//! Sides and squads from a phone, in a game with no rules.

use super::*;
use crate::game::tests::measuring;
use serde_json::json;

fn with_no_forces(club: &Club) -> (Visitor, Session) {
    let session = club.tasks.session(measuring(true_bases(0), Default::default())).unwrap();
    club.server.show(Some(&session), LengthUnit::Inch);
    (club.seated("Both sides"), session)
}

#[test]
fn a_lasso_names_a_squad() {
    let club = Club::open();
    let ((mut phone, session), [x, y]) = (with_no_forces(&club), pixel_of(ALLY));
    phone.press("Name a squad").unwrap();
    let points = [[x - 9.0, y - 9.0], [x + 9.0, y - 9.0], [x + 9.0, y + 9.0], [x - 9.0, y + 9.0]];
    phone.send(json!({ "kind": "stroke", "points": points, "reach": 20 })).unwrap();
    phone.tap(pixel_of(ENEMY)).unwrap();
    phone.expect("2 bases");
    phone.enter("Name it", "<The> scouts").unwrap();
    let forces = session.snapshot(Player::Table).view.state.forces.clone().unwrap();
    let named = Vec::from_iter(forces.units.iter().map(|it| (it.id.unwrap(), it.squad.as_str())));
    assert_eq!(named, [ALLY, ENEMY].map(|unit| (unit, "<The> scouts")));
}

#[test]
fn the_armies_that_were_stored_as_version_1_are_offered_and_can_be_turned_down() {
    let (club, stored) = (Club::open(), include_bytes!("../../../tests/fixtures/app/armies-1.json"));
    std::fs::create_dir_all(&club.tasks.shelf.folder).unwrap();
    std::fs::write(club.tasks.shelf.folder.join("armies.json"), stored).unwrap();
    let (mut phone, session) = with_no_forces(&club);
    let sides = || session.snapshot(Player::Table).view.state.forces.clone().unwrap().sides;
    phone.press("Sort the bases into squads").unwrap();
    phone.expect("They look like Guards and Lehr");
    phone.press("They are other armies").unwrap();
    assert!(!phone.words().contains("Guards"));
    phone.press("Cancel").unwrap();
    phone.press("Sort the bases into squads").unwrap();
    phone.press("Use these squads").unwrap();
    assert_eq!(sides(), ["Guards", "Lehr"]);
}

#[test]
fn a_side_that_is_named_is_stored_for_later_games() {
    let club = Club::open();
    let (mut phone, session) = with_no_forces(&club);
    ["Sort the bases into squads", "Use these squads"].into_iter().for_each(|words| phone.press(words).unwrap());
    session.send(Player::Table, Command::NameSides(["Guards".into(), "Lehr".into()])).unwrap();
    let stored = (0..1200).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        std::fs::read_to_string(club.tasks.shelf.folder.join("armies.json")).ok()
    });
    let stored = stored.expect("no armies were stored");
    std::fs::write("/tmp/w/armies.json", &stored).unwrap(); //TMP
    assert!(stored.contains("Guards") && stored.contains("Lehr"), "{stored}");
}
