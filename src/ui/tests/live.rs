use super::*;

use crate::app::Origin;
use crate::devices::Feed;
use crate::devices::pretend::{Camera, FOCUS, Pretend};
use crate::devices::scripted::{Cue, Script};
use crate::vision::photo::encode_jpeg;
use image::{RgbImage, imageops};

impl Player {
    fn plug_in(&mut self) -> Script {
        let (script, feed) = Script::start();
        let Window { game: Some(game), shell, .. } = self.window.state_mut() else { panic!("no game is open") };
        game.session
            .use_feed(Some((feed, Origin::Device { name: "Scripted".into(), index: 0, size: None, bus: None })));
        game.greet_camera(shell);
        self.settle();
        script
    }

    /// Has the camera show one picture until something comes of it.
    fn film_until(&mut self, script: &Script, jpeg: &[u8], ready: impl Fn(&Self) -> bool) {
        self.wait_until(|player| {
            script.repeat(jpeg);
            ready(player)
        });
    }

    fn film_for(&mut self, script: &Script, jpeg: &[u8], words: &str) {
        self.film_until(script, jpeg, |player| player.sees(words));
    }
}

#[test]
fn a_table_is_set_up_from_its_cards_and_recognised_the_next_time() {
    let empty = include_bytes!("../../../samples/crossroads/empty.jpg");
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    player.press("Use a camera");
    let script = player.plug_in();
    player.film_for(&script, empty, "All four cards are found");
    player.type_into("Table size", "80x60cm");
    player.wait_for("Check the inch grid");
    player.press("Use this table");
    player.expect("Click each wood");
    let first = player.calibration();
    let far_corner = first.table_from_image(PixelPoint::new(1629.89, 990.56), 0.0).unwrap();
    assert!(far_corner.distance_to(first.size_in().into()) < 0.05, "{far_corner:?}");

    let mut player = player.reopen(None);
    player.press("Use a camera");
    player.expect("80x60cm: Scripted");
    let script = player.plug_in();
    player.film_for(&script, empty, "This table is recognised");
    player.press("Use this table");
    assert_eq!(player.calibration(), first);
}

#[test]
fn a_webcam_is_on_auto_until_the_table_is_used_and_can_then_be_refocused() {
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    player.press("Use a camera");
    let cameras = Pretend::new([Camera { scene: sample::photo(0).unwrap().photo.pixels.clone(), ..Camera::default() }]);
    let origin = Origin::Device { name: "C920".into(), index: 0, size: None, bus: None };
    let Window { game: Some(game), shell, .. } = player.window.state_mut() else { panic!("no game is open") };
    game.session.use_feed(Some((Feed::with_driver(origin.clone(), Arc::new(cameras.clone())), origin)));
    game.greet_camera(shell);
    player.wait_for("All four cards are found");
    player.type_into("Table size", "80x60cm");
    player.wait_for("Check the inch grid");
    assert!(cameras.camera(0).writes.is_empty());

    player.press("Use this table");
    player.press("Menu");
    player.wait_for("Held fixed: focus, white balance, exposure.");
    let writes = cameras.camera(0).writes.len();
    player.press("Refocus");
    player.wait_until(|_| cameras.camera(0).writes.len() == 3 * writes);
    assert!(!cameras.camera(0).is_on_auto(FOCUS));
}

#[test]
fn the_lens_guide_takes_steady_views_until_it_has_a_lens() {
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    player.press("Use a camera");
    let script = player.plug_in();
    player.press("For better accuracy");
    player.press("Calibrate the lens");
    for number in 1..=6 {
        let board = std::fs::read(format!("{}/samples/chessboard/0{number}.jpg", env!("CARGO_MANIFEST_DIR"))).unwrap();
        player.film_for(&script, &board, &format!("{}, over", crate::units::counted(number, "view")));
    }
    player.press("Use these views");
    player.wait_for("✓ Calibrated");
}

#[test]
fn unplugging_loses_nothing_and_a_bump_hides_every_number_until_it_is_lined_up() {
    let mut player = Player::at_the_sample();
    let (script, table) = (player.plug_in(), sample::PHOTOS[0].1);
    player.expect("Put the figures back");
    player.press("All in place: carry on");
    player.aim(BY_THE_HEDGE, BY_THE_BARN);
    let range = format!("{:.2} in", player.range().inches);

    script.play([Cue::Unplug]);
    player.wait_for("check its cable");
    player.expect(&range);
    player.film_until(&script, table, |player| player.sees("● Live") && !player.sees("check its cable"));

    let ceiling = RgbImage::from_fn(1920, 1080, |x, y| image::Rgb([(x / 8 + y / 9) as u8; 3]));
    player.film_for(&script, &encode_jpeg(&ceiling, 80), "The camera has lost the table");
    assert!(!player.sees(&range) && !player.sees("chance of"));

    let mut nudged = RgbImage::new(1920, 1080);
    imageops::replace(&mut nudged, &sample::photo(0).unwrap().photo.pixels, 45, 20);
    player.film_for(&script, &encode_jpeg(&nudged, 92), "lined up with the table again");
    assert!((player.range().inches - true_range(BY_THE_HEDGE, BY_THE_BARN)).abs() < 0.1);
    let corner = player.calibration().corners_px()[0].unwrap();
    assert!(corner.distance_to(PixelPoint::new(346.99 + 45.0, 83.13 + 20.0)) < 2.0, "{corner:?}");
}

/// The events of the sample's first two photos, as they arrive in a watched folder.
pub fn events_of_a_watched_folder() -> Vec<Event> {
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    let photos = player.folder.path().join("photos");
    let take = |(name, jpeg): (&str, &[u8])| std::fs::write(photos.join(name), jpeg).unwrap();
    std::fs::create_dir(&photos).unwrap();
    take(sample::PHOTOS[0]);
    player.press("Use a camera");
    player.press_for_file("Watch a folder", "photos");
    player.wait_for("All four cards are found");
    player.type_into("Table size", "80x60cm");
    player.wait_for("Check the inch grid");
    player.press("Use this table");
    player.wait_until(|player| player.state().frames == 1);
    take(sample::PHOTOS[1]);
    player.wait_until(|player| player.state().frames == 2);
    player.events()
}
