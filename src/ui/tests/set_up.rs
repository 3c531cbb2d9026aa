use super::*;
use crate::vision::photo::encode_jpeg;
use image::{RgbImage, imageops};

const CORNERS: [[f64; 2]; 4] = [[346.0, 83.0], [1569.0, 40.0], [1629.0, 990.0], [335.0, 1013.0]];
const SHOT: [[f64; 2]; 2] = [[1477.0, 572.0], [996.0, 668.0]];

fn open_photo(pixels: &RgbImage) -> Player {
    let folder = tempfile::tempdir().unwrap();
    let photo = folder.path().join("Été 1.JPG");
    std::fs::write(&photo, encode_jpeg(pixels, 92)).unwrap();
    let mut player = Player::open(folder, Some(photo));
    player.wait_for("Measure a range");
    player.press("Corners");
    player
}

impl Player {
    fn measure_pixels(&mut self, ends: [[f64; 2]; 2]) {
        self.wait_for("Measure a shot");
        ends.into_iter().for_each(|pixel| self.click_pixel(pixel));
        self.wait_for("Scale from");
        let error_in = (self.range().inches - true_range(BY_THE_HEDGE, BY_THE_BARN)).abs();
        assert!(error_in < 0.1, "{:?}", self.range());
    }
}

#[test]
fn a_photo_takes_the_short_way_from_four_corners_to_a_verdict() {
    let mut pixels = sample::photo(0).unwrap().photo.pixels.clone();
    for (x, y) in [(370, 100), (1480, 60), (1520, 890), (355, 910)] {
        imageops::replace(&mut pixels, &RgbImage::new(75, 75), x, y);
    }
    let mut player = open_photo(&pixels);
    player.wait_for("Click the four corners");
    // In any order, the last of them badly at first, and with the sides given the other way round.
    [CORNERS[2], CORNERS[0], CORNERS[3], [1500.0, 140.0]].into_iter().for_each(|pixel| player.click_pixel(pixel));
    player.drag(player.on_screen([1500.0, 140.0].into()), player.on_screen(CORNERS[1].into()));
    player.type_into("Table size", "60 x 80 cm");
    player.wait_for("Check the inch grid");

    player.press("Check with a tape");
    let bases = true_bases(0);
    let marks = [bases[1].footprint.at, bases[10].footprint.at];
    marks.iter().for_each(|&at| player.click_pixel(CALIBRATION.image_from_table(at, 0.0).unwrap().into()));
    player.type_into("The tape says", "31");
    player.expect("They differ");
    player.type_into("The tape says", &format!("{:.2}", marks[0].distance_to(marks[1])));
    player.expect("They agree");

    player.press("Use this table");
    player.measure_pixels(SHOT);
    let verdict = player.press_for_file("Verdict picture", "verdict");
    player.wait_for("Saved");
    assert!(image::image_dimensions(verdict.with_extension("png")).unwrap().0 > 1000);
}

#[test]
fn a_48_megapixel_photo_is_measured_at_full_size() {
    let (left, scale) = (260.0, 6000.0 / 1080.0);
    let table = imageops::crop_imm(&sample::photo(0).unwrap().photo.pixels, left as u32, 0, 1440, 1080).to_image();
    let mut player = open_photo(&crate::vision::photo::resized(&table, [8000, 6000]));
    player.wait_for("All four cards are found");
    player.type_into("Table size", "80x60cm");
    player.wait_for("Check the inch grid");
    player.press("Use this table");
    assert_eq!(player.calibration().image_size(), [8000, 6000]);
    player.measure_pixels(SHOT.map(|[x, y]| [(x - left) * scale, y * scale]));
    // Past the reduced copy, the photo is drawn from tiles of its own pixels.
    let reaches_full_size = (0..5).any(|_| {
        player.press("Zoom in");
        player.sees("100%")
    });
    assert!(reaches_full_size);
}

#[test]
fn a_file_that_is_no_photo_and_no_game_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let (half, notes) = (folder.path().join("half.jpg"), folder.path().join("notes.txt"));
    std::fs::write(&half, &sample::PHOTOS[0].1[..100_000]).unwrap();
    std::fs::write(&notes, "turn 1").unwrap();
    let mut player = Player::open(folder, Some(half));
    for (name, next) in [("half.jpg", Some(notes)), ("notes.txt", None)] {
        player.wait_until(|player| player.sees("OK") && player.sees(name));
        player.expect("Try the sample game");
        player.press("OK");
        player.window.state_mut().shell.requests.extend(next.map(crate::ui::context::Request::Open));
    }
}

#[test]
fn the_sample_game_opens_with_two_sides_and_follows_its_photos() {
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    player.press("Try the sample game");
    player.wait_for("Move a man");
    let state = player.state();
    let sides: Vec<_> = state.troops.on_table().map(|unit| state.side(unit.id)).collect();
    assert!([0, 1].iter().all(|&side| sides.iter().filter(|its| **its == Some(side)).count() >= 8), "{sides:?}");
    // One stands under a tree in every photo.
    assert_eq!((sides.len(), sides.contains(&None)), (true_bases(0).len() - 1, false));
    player.press("Sample photo 1 of 4: show the next ▶");
    player.wait_for("Sample photo 2 of 4");
    player.expect("left the table");
    assert_eq!(player.window.state().shell.store.games().len(), 1);
}
