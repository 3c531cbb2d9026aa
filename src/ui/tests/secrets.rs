use super::*;
use crate::game::Command;
use crate::game::terms::Forces;

const FORCES: &str = r#"
version = 1
rules = "blaze-away"
[[side]]
name = "Red"
[[side.squad]]
name = "Ambush"
units = [{ name = "Tiger", id = 12, hidden = true, kind = "heavy-tank" }, { name = "Lynx", hidden = true }]
"#;

#[test]
fn once_play_starts_no_tab_and_no_file_names_a_hidden_unit() {
    let mut player = Player::at_the_sample();
    let forces = Command::SetForces(Forces::parse(FORCES, None).unwrap());
    player.session().send(crate::game::Player::Table, forces).unwrap();
    player.press("Forces");
    player.wait_for("Tiger has no armour class");
    player.press("Play");
    player.press("Start the game");
    let mut shown = Vec::new();
    for tab in ["Play", "Forces", "Replay"] {
        player.press(tab);
        shown.extend(player.words_on_screen());
        player.click(player.base_of(BY_THE_HEDGE));
        shown.extend(player.words_on_screen());
    }
    let report = player.press_for_file("Blog post", "report.json");
    player.wait_until(|_| report.exists());
    shown.push(std::fs::read_to_string(report).unwrap());
    let shown = shown.concat();
    assert!(shown.contains("Hidden unit 12") && shown.contains("Red: Hidden reserve 2"), "{shown}");
    for secret in ["Tiger", "Lynx", "Ambush", "Heavy tank", "heavy-tank", "has no armour class"] {
        assert!(!shown.contains(secret), "{secret}");
    }
}
