//! From a walk round the table to a game on its map.

use super::*;
use crate::app::Origin;
use crate::table::Kind;
use crate::ui::context::Request;
use crate::vision::photo::Photo;

#[test]
fn a_map_loses_a_piece_that_is_struck_out_and_a_camera_is_then_placed_on_it_with_no_click() {
    let (mut player, walk) =
        (Player::open(tempfile::tempdir().unwrap(), None), concat!(env!("CARGO_MANIFEST_DIR"), "/samples/walk"));
    player.press("Map this table");
    player.press_for_file("Choose photos", &format!("{walk}/walk"));
    player.wait_for("12 photos so far");
    player.press("6 × 4 ft");
    player.press("Make the map");
    player.wait_for("woods × 2");
    let (mapped, _) = player.window.state_mut().walk.as_mut().unwrap().walk.made.as_mut().unwrap();
    let hedge = mapped.terrain.pieces().iter().find(|piece| piece.kind == Kind::Hedge).unwrap().outline[0];
    for hedges in [1, 2, 1] {
        let (mapped, _) = player.window.state_mut().walk.as_mut().unwrap().walk.made.as_mut().unwrap();
        mapped.strike_out(mapped.table.image_from_table(hedge, 0.0).unwrap(), 5.0);
        player.wait_for(&format!("hedge × {hedges}"));
    }
    player.press("Use this map");
    player.wait_for("The table is mapped");
    let file = player.table().file;
    assert_eq!(player.state().terrain.pieces().len(), 8);

    let (path, seen) = (player.folder.path().join("camera"), format!("{walk}/photos/01.jpg"));
    std::fs::create_dir(&path).unwrap();
    std::fs::copy(&seen, path.join("1.jpg")).unwrap();
    player.window.state_mut().shell.ask(Request::UseCamera(Origin::Folder { path }));
    player.wait_for("This table is recognised");
    player.press("Use this table");
    player.wait_until(|player| player.state().troops.on_table().count() > 10);
    let state = player.state();
    assert_eq!((player.table().file, state.terrain.pieces().len(), state.map.is_some()), (file, 8, true));
    assert_eq!(player.calibration().image_size(), Photo::open(seen.as_ref()).unwrap().size());
}
