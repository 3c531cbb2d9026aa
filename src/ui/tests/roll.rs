//! From a folder of photos to a report.

use super::*;
use crate::record::Sketch;
use crate::vision::photo::encode_jpeg;

/// Two of the sample's photos, with one that shows no table between them.
fn with_a_roll() -> Player {
    let player = Player::open(tempfile::tempdir().unwrap(), None);
    let folder = player.folder.path().join("roll");
    std::fs::create_dir(&folder).unwrap();
    let [first, last] = [0, 1].map(|index| sample::photo(index).unwrap().photo.pixels.clone());
    let plain = image::RgbImage::from_pixel(first.width(), first.height(), image::Rgb([60, 90, 50]));
    for (name, pixels) in [("a1.jpg", first), ("a2.jpg", plain), ("a3.jpg", last)] {
        std::fs::write(folder.join(name), encode_jpeg(&pixels, 92)).unwrap();
    }
    player
}

fn frames(player: &Player) -> Vec<(String, bool)> {
    player.session().with_game(|game| game.log().frames().map(|it| (it.photo.clone(), it.unplaced)).collect())
}

#[test]
fn a_folder_is_a_report_in_six_clicks_and_a_photo_can_then_be_placed_by_hand() {
    let mut player = with_a_roll();
    player.press_for_file("Make a report from photos", "roll");
    player.wait_for("3  a3.jpg");
    player.press("25 mm");
    player.press("Make the report");
    player.wait_for("Kept 3 photos, and placed 2 on the table");
    let report = player.press_for_file("Web page", "report.html");
    player.wait_for("but left out a2.jpg");
    player.control("Open");
    assert_eq!(player.clicks, 6);
    let page = std::fs::read_to_string(report).unwrap();
    assert_eq!((page.matches("<svg class=\"photo\"").count(), page.contains("<svg class=\"map\"")), (2, true));

    player.press("Not now");
    player.type_into("Title", "The crossroads");
    player.press("Write the report");
    player.press("Next photo ▶");
    player.type_into("Your words", "Fog");
    player.press("Whole photo");
    player.press("Done");
    player.press("Reorder or place the photos");
    player.press("Leave out: a3.jpg");
    player.press("Place it by hand");
    let placement = |player: &Player, half: usize| {
        player.window.state().roll.as_ref()?.pinning.as_ref()?.halves[half].canvas.placement
    };
    player.wait_until(|player| placement(player, 0).and(placement(player, 1)).is_some());
    for pixel in [[600.0, 300.0], [1300.0, 300.0], [1400.0, 800.0], [500.0, 800.0]] {
        (0..2).for_each(|half| player.click(placement(&player, half).unwrap().screen(pixel.into())));
    }
    player.press("Place it");
    player.wait_for("Kept 2 photos, and placed 2 on the table");
    let state = player.state();
    assert_eq!(state.credits.put_in.len(), 1);
    assert_eq!(
        (state.title.as_deref(), Vec::from_iter(state.captions.values())),
        (Some("The crossroads"), vec![&"Fog".to_owned()])
    );
}

#[test]
fn a_watched_folders_earlier_photos_are_offered_and_can_be_reordered_and_played() {
    let mut player = with_a_roll();
    player.press("Use a camera");
    player.press_for_file("Watch a folder", "roll");
    player.wait_for("leaves out 2 earlier photos");
    player.press("Make a report from them all");
    player.wait_for("3  a3.jpg");
    player.press("Earlier: a3.jpg");
    player.press("Make the report");
    player.wait_for("Moment 1 of 3");
    assert_eq!(frames(&player), ["a1.jpg", "a3.jpg", "a2.jpg"].map(|name| (name.to_owned(), true)));
    player.press("Play it");
    player.window.run_steps(220);
    player.expect("Moment 3 of 3");
}

#[test]
fn the_author_draws_drags_and_deletes_marks_and_heads_and_crops_a_photo() {
    let mut player = Player::at_the_sample();
    player.press("Replay");
    player.press("Write the report");
    let edit = |player: &Player| player.state().edits.into_values().next().unwrap();
    let drag = |player: &mut Player, from: [f64; 2], to: [f64; 2]| {
        player.drag(player.on_screen(from.into()), player.on_screen(to.into()))
    };
    player.press("Arrow");
    drag(&mut player, [480.0, 540.0], [960.0, 540.0]);
    drag(&mut player, [960.0, 540.0], [960.0, 810.0]);
    let sketches = edit(&player).sketches.unwrap();
    let [Sketch::Arrow { ends: [tail, tip], .. }] = sketches[..] else { panic!("{sketches:?}") };
    assert!(
        [tail[0] - 0.25, tail[1] - 0.5, tip[0] - 0.5, tip[1] - 0.75].iter().all(|it| it.abs() < 0.01),
        "{sketches:?}"
    );
    player.press("Delete this mark");
    player.press("Label");
    player.click_pixel([700.0, 400.0]);
    player.type_into("Its words", "The barn");
    player.type_into("Heading", "Dawn");
    player.press("Crop");
    drag(&mut player, [1440.0, 810.0], [480.0, 270.0]);
    let edit = edit(&player);
    assert!(matches!(&edit.sketches.as_deref(), Some([Sketch::Label { text, .. }]) if text == "The barn"), "{edit:?}");
    assert!(edit.heading == "Dawn" && edit.crop.is_some_and(|[near, far]| near[0] < 0.26 && far[1] > 0.74), "{edit:?}");
}
