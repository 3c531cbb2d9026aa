use super::*;
use crate::workloads::visitor::Visitor;

#[test]
fn phones_join_only_when_asked_follow_the_window_and_can_be_shut_out() {
    let mut player = Player::at_the_sample();
    let url = |player: &Player| Some(player.window.state().phones.server.as_ref()?.invitations().remove(0).url);
    assert_eq!(url(&player), None);
    player.press("Menu");
    player.press("Let phones join");
    let first = url(&player).unwrap();
    player.expect(&first);
    player.expect("hotspot");

    let mut phone = Visitor::join(&first, "phone").unwrap();
    phone.press("Allies").unwrap();
    phone.press("Start the game").unwrap();
    player.wait_for("Turn 1: Initiative");
    player.press("New code");
    assert!(phone.wait_for_change().unwrap_err().to_string().starts_with("401"));
    player.expect(&url(&player).filter(|second| *second != first).unwrap());
    player.press("Stop");
    assert_eq!(url(&player), None);
}

#[test]
fn the_window_and_a_phone_play_the_same_game() {
    use super::play::{NEAR_THE_SCOUT, SCOUT};
    enum Step {
        Press(&'static str),
        /// In a fold or a list, which only the window must open.
        Within(&'static str, &'static str),
        Face(&'static str),
        At(UnitId),
    }
    use Step::*;
    let steps = [
        At(SCOUT),
        At(NEAR_THE_SCOUT),
        Within("Cover", "Hard"),
        Press("My dice"),
        Face("6"),
        Press("Play on"),
        At(BY_THE_HEDGE),
        Within("Markers and corrections", "Take it off the table"),
        Press("Undo"),
        Press("Pass to Axis"),
    ];
    let (mut window, mut laptop) = (Player::at_the_sample(), Player::at_the_sample());
    laptop.press("Menu");
    laptop.press("Let phones join");
    let url = laptop.window.state().phones.server.as_ref().unwrap().invitations().remove(0).url;
    let mut phone = Visitor::join(&url, "phone").unwrap();
    phone.press("Allies").unwrap();
    for step in steps {
        match step {
            Press(words) => (window.press(words), phone.press(words).unwrap()),
            Within(outer, words) => (window.choose(outer, words), phone.press(words).unwrap()),
            Face(face) => (window.press(&format!("Rolled {face}")), phone.press(face).unwrap()),
            At(unit) => {
                let at = window.state().troops.get(unit).unwrap().base.footprint.at;
                let pixel = window.calibration().image_from_table(at, 0.0).unwrap();
                (window.click(window.base_of(unit)), phone.tap(pixel.into()).unwrap())
            }
        };
    }
    let unseeded = |player: &Player| {
        let unseeded = |event| match event {
            Event::Shot(Some(pending)) => Event::Shot(Some(crate::record::PendingAction { seed: 0, ..pending })),
            other => other,
        };
        Vec::from_iter(player.events().into_iter().map(unseeded))
    };
    assert!(window.state().battle.is_lost(NEAR_THE_SCOUT));
    assert_eq!(unseeded(&window), unseeded(&laptop));
}
