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
