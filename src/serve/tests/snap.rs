use super::*;

const PHOTO: &[u8] = include_bytes!("../../../samples/snapshot/photo.jpg");
const PAIR: [[f64; 2]; 2] = [[596.0, 909.0], [509.0, 148.0]];
const TRUE_IN: f64 = 16.505;

/// The range on screen, and its error.
fn range(phone: &Visitor) -> [f64; 2] {
    let figure = crate::workloads::visitor::having(&phone.look, "figure")[0];
    ["figure", "beside"]
        .map(|key| figure[key].as_str().unwrap().split_whitespace().find_map(|it| it.parse().ok()).unwrap())
}

#[test]
fn a_snap_is_measured_with_no_game_mended_and_kept_as_a_game() {
    let club = Club::open();
    let (mut phone, mut other) = (club.phone("snapper"), club.phone("other"));
    phone.ask("photo", "to=snap", Some(PHOTO)).unwrap();
    refused(phone.enter("Use it", "large"), 422, "write a list such as 25mm");
    phone.press("A4 sheet").unwrap();
    phone.settle();
    PAIR.into_iter().for_each(|end| phone.tap(end).unwrap());
    let [inches, error] = range(&phone);
    assert!((inches - TRUE_IN).abs() <= error && error < 0.3, "{inches} ± {error}");
    phone.press("Simples").unwrap();
    phone.expect("chance of a kill");

    phone.press("Mend the target's rim").unwrap();
    phone.send(serde_json::json!({ "kind": "drag", "by": [0.0, -20.0] })).unwrap();
    assert!((0.3..1.0).contains(&(range(&phone)[0] - inches)), "{:?}", range(&phone));
    phone.press("Done").unwrap();
    phone.press("Cancel").unwrap();

    let picture = &phone.look["screen"]["scene"]["picture"];
    refused(other.fetch("picture", &format!("id={picture}"), None), 404, "");
    assert!(!club.tasks.shelf.folder.exists());
    phone.press("Start a game from this photo").unwrap();
    assert!(club.server.take_started().unwrap().file().unwrap().starts_with(&club.tasks.shelf.folder));
    other.refresh().expect("Choose your side");
}

#[test]
fn the_weapons_of_one_snap_answer_the_next_and_a_damaged_list_is_not_written_over() {
    let club = Club::open();
    let file = club.tasks.shelf.folder.join("weapons.json");
    std::fs::create_dir(&club.tasks.shelf.folder).unwrap();
    std::fs::write(&file, include_bytes!("../../../tests/fixtures/app/weapons-1.json")).unwrap();
    let measured = |id| {
        let mut phone = club.phone(id);
        phone.ask("photo", "to=snap", Some(PHOTO)).unwrap();
        phone.press("A4 sheet").unwrap();
        phone.settle();
        PAIR.into_iter().for_each(|end| phone.tap(end).unwrap());
        phone
    };
    let mut phone = measured("first");
    phone.expect("In: Carbine, 18 in");
    phone.press("Your weapons").unwrap();
    ["Pistol 12", "Rifle 16.5"].into_iter().for_each(|weapon| phone.enter("Add", weapon).unwrap());
    let mut phone = measured("second");
    ["In: Carbine, 18 in", "Out: Pistol, 12 in", "Tape it: Rifle, 16.5 in"].into_iter().for_each(|it| phone.expect(it));

    std::fs::write(&file, "{\"version\":2}").unwrap();
    phone.press("Your weapons").unwrap();
    refused(phone.enter("Add", "Mortar 48"), 422, "a later tablesight's");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "{\"version\":2}");
}

#[test]
fn a_photo_that_gives_no_scale_says_so_and_asks_again() {
    let club = Club::open();
    let mut phone = club.phone("snapper");
    let bare = crate::vision::photo::encode_jpeg(&image::RgbImage::from_pixel(800, 600, [60, 110, 50].into()), 90);
    phone.ask("photo", "to=snap", Some(&bare)).unwrap();
    phone.press("A4 sheet").unwrap();
    phone.settle();
    phone.expect("A sheet of A4 was not found in this photo; lay a plain white one flat with all four sides in view.");
    phone.tap([400.0, 300.0]).unwrap();
    phone.expect("How wide are most of the bases?");
}

#[test]
fn a_tap_or_a_press_counts_though_more_rings_have_come_since_its_screen() {
    let club = Club::open();
    let mut phone = club.phone("snapper");
    phone.ask("photo", "to=snap", Some(PHOTO)).unwrap();
    phone.press("25 mm").unwrap();
    phone.wait_for_work().unwrap();
    let first = phone.look.clone();
    phone.settle();
    phone.look = first.clone();
    phone.press("Simples").unwrap();
    PAIR.into_iter().for_each(|end| phone.tap(end).unwrap());
    phone.expect("chance of a kill");
    phone.look = first;
    refused(phone.tap(PAIR[0]), 409, "");
}

#[test]
fn a_large_snap_is_held_smaller_and_one_that_is_let_go_says_so() {
    let club = Club::open();
    let plain = |width, height| crate::vision::photo::encode_jpeg(&image::RgbImage::new(width, height), 50);
    let mut first = club.phone("first");
    first.ask("photo", "to=snap", Some(&plain(5712, 4284))).unwrap();
    assert_eq!(first.look["screen"]["scene"]["size"], serde_json::json!([3072, 2304]));
    for number in 0..crate::serve::host::MOST_SNAPS {
        club.phone(&number.to_string()).ask("photo", "to=snap", Some(&plain(64, 48))).unwrap();
    }
    while !first.look["screen"]["scene"].is_null() {
        first.wait_for_change().unwrap();
    }
    first.expect("Your snap was let go");
}

#[test]
fn a_size_of_base_is_shown_beside_the_range_and_asked_for_again_of_another_army() {
    let club = Club::open();
    let mut phone = club.phone("snapper");
    phone.ask("photo", "to=snap", Some(PHOTO)).unwrap();
    phone.expect("not the figure's scale");
    phone.press("32 mm").unwrap();
    phone.settle();
    PAIR.into_iter().for_each(|end| phone.tap(end).unwrap());
    phone.expect("Bases 32 mm wide");
    assert!(range(&phone)[0] > 1.2 * TRUE_IN);
    phone.press("25").unwrap();
    phone.settle();
    let [inches, error] = range(&phone);
    assert!((inches - TRUE_IN).abs() <= error, "{inches} ± {error}");

    let mut nearer = crate::vision::photo::Photo::decode(PHOTO, "sample").unwrap().pixels;
    nearer = image::imageops::crop_imm(&nearer, 80, 60, 1440, 1080).to_image();
    phone.ask("photo", "to=snap", Some(&crate::vision::photo::encode_jpeg(&nearer, 90))).unwrap();
    phone.settle();
    phone.expect("Bases 25 mm wide");
    phone.tap([343.0, 548.0]).unwrap();
    phone.press("Remove this ring").unwrap();
    let rings = |phone: &Visitor| phone.look["screen"]["scene"].to_string().len();
    let without = rings(&phone);
    phone.press("Undo").unwrap();
    assert!(rings(&phone) > without && !phone.words().contains("Undo "), "{}", phone.words());
    refused(phone.tap([820.0, 90.0]), 422, "o base there");

    let other_army = include_bytes!("../../../samples/crossroads/photos/01.jpg");
    phone.ask("photo", "to=snap", Some(other_army)).unwrap();
    phone.settle();
    phone.expect("These bases do not look like the last ones");
    phone.press("Still 25 mm").unwrap();
    phone.expect("Tap the shooter's base");
}
