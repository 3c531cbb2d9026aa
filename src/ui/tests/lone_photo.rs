use super::*;

/// The sample's photo with no corner in it, a click on each of two bases, and the true range between them.
pub fn snapshot() -> (PathBuf, [[f64; 2]; 2], f64) {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("samples/snapshot");
    let truth: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let range = |case: &&serde_json::Value| case["distance_in"].as_f64().unwrap();
    let case = truth["distances"].as_array().unwrap().iter().find(|case| (7.0..11.0).contains(&range(case))).unwrap();
    (folder.join("photo.jpg"), serde_json::from_value(case["clicks"].clone()).unwrap(), range(&case))
}

fn open_snapshot(folder: TempDir) -> Player {
    let mut player = Player::open(folder, Some(snapshot().0));
    player.wait_for("Click the shooter's base");
    player
}

#[test]
fn five_clicks_give_a_saved_verdict_and_the_size_is_remembered_but_never_used_unseen() {
    let (mut player, (photo, [shooter, target], true_in)) = (open_snapshot(tempfile::tempdir().unwrap()), snapshot());
    player.click_pixel(shooter);
    player.expect("How wide is that base?");
    player.press("25 mm");
    player.click_pixel(target);
    player.wait_for("Scale from");
    let range = player.range();
    assert!((range.inches - true_in).abs() <= range.uncertainty_in.min(0.03 * true_in), "{range:?} for {true_in}");
    player.expect("Sight and cover not measured");
    assert!(!player.sees("Not allowed") && !player.sees("chance of") && !player.sees("Clear sight"));
    let verdict = player.press_for_file("Verdict picture", "verdict.png");
    player.wait_for("Saved");
    assert!(image::image_dimensions(verdict).is_ok() && player.clicks == 5, "{} clicks", player.clicks);

    let mut player = player.reopen(Some(photo));
    player.wait_for("Click the shooter's base");
    player.click_pixel(shooter);
    player.expect("Click the target's base");
    player.click_pixel(target);
    player.wait_for("These bases do not look like the last ones");
    assert!(player.table().view.reading.is_none());
    player.press("Still 25 mm");
    player.wait_for("Bases 25 mm wide");
    player.press("32");
    player.wait_for("Bases 32 mm wide");
    assert!((player.range().inches / true_in - 1.28).abs() < 0.06, "{:?}", player.range());
}

/// Under Simples, with a real die that shows 6.
pub fn events_of_a_shot_by_a_sheet() -> Vec<Event> {
    let mut player = open_snapshot(tempfile::tempdir().unwrap());
    player.press("A4 sheet");
    player.wait_for("Drag a corner if it is off");
    snapshot().1.into_iter().for_each(|end| player.click_pixel(end));
    player.wait_for("Scale from a sheet");
    player.choose("Rules", Ruleset::SIMPLES.title());
    player.press("My dice");
    player.press("Rolled 6");
    player.events()
}

#[test]
fn a_pasted_picture_with_no_bases_says_what_would_help() {
    let mut player = Player::open(tempfile::tempdir().unwrap(), None);
    let cloth = egui::ColorImage::filled([800, 600], egui::Color32::from_rgb(70, 110, 60));
    player.window.event(egui::Event::PasteImage(cloth.into()));
    player.wait_for("Click the shooter's base");
    player.press("25 mm");
    [[200.0, 300.0], [600.0, 300.0]].into_iter().for_each(|end| player.click_pixel(end));
    player.wait_until(|player| player.sees("Measure again") && !player.sees("Measuring…"));
    assert!(player.table().view.reading.is_none() && player.sees("sheet of"), "{:?}", player.words_on_screen());
}
