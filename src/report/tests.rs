mod telling;

use super::caption::paragraphs;
use super::page::ROOM;
use super::plates::Plates;
use super::story::{Scene, Story};
use super::stretch::Room;
use super::*;
use crate::disk::save_reports as save;
use crate::game::terms::Showing;
use crate::game::tests::log::{AWKWARD_TEXT, deployed, man, moved, played, see};
use crate::game::tests::play::at_a_close_call;
use crate::game::{Captioned, Command, Dispute, Game, Player, Words, sample};
use crate::overlay::{Ink, Mark, Spot, on_photo};
use crate::record::{Credits, Event};
use crate::rules::{Action, Effect, Fact, HouseRules, Key, Order, Ruleset, Value};
use crate::table::{Change, Correction, Kind, Piece, Terrain, Unit};
use crate::units::Length;
use crate::units::UnitId;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::photo::{NamedPhoto, Photo};
use image::AnimationDecoder;

#[test]
fn the_story_has_the_moves_as_corrected_the_losses_and_the_luck() {
    let story = Story::of(&played(), &Selection::default(), ROOM);
    let [deployment, turn, _, _, aftermath] = &story.scenes[..] else { panic!("{} scenes", story.scenes.len()) };
    assert_eq!((deployment.units.len(), aftermath.units.len()), (5, 3));
    let arrows: Vec<_> = turn.moves.iter().map(|it| (it.unit.0, it.from.y, it.to.y, it.over_in)).collect();
    assert_eq!(arrows, [(1, 3.0, 3.0, Some(10.0)), (2, 5.0, 7.0, None), (3, 7.0, 5.0, None)]);
    let lost: Vec<Vec<_>> =
        story.scenes.iter().map(|scene| scene.losses.iter().map(|unit| unit.id.0).collect()).collect();
    assert_eq!(lost, [vec![], vec![], vec![], vec![4], vec![]], "an open question is no loss");
    let (british, german) = (story.luck(0), story.luck(1));
    assert_eq!((british.attacks, british.rolled, german.attacks, german.rolled), (1, 1.0, 1, 0.0));
    assert!((british.expected - 1.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_long_game_is_told_in_few_scenes_and_loses_no_move() {
    let mut game = deployed();
    (0..12).for_each(|_| see(&mut game, |update, state| update.changes = vec![moved(state, 1, 0.5)]));
    let story = Story::of(&game, &Selection::default(), Room { usual: 4, most: 4 });
    let headings: Vec<_> = story.scenes.iter().map(|scene| scene.heading(game.state())).collect();
    assert_eq!(headings, ["Deployment", "Photos 2 to 5", "Photos 6 to 9", "Photos 10 to 13"]);
    assert_eq!(story.scenes.iter().map(|scene| scene.moves.len()).sum::<usize>(), 12);
}

#[test]
fn the_page_needs_nothing_else_and_keeps_names_as_text() {
    let page = page::page(&played(), &Selection::default()).unwrap();
    assert!(page.contains("<h1>&#60;/script&#62;&#60;b onclick=&#39;x()&#39;&#62;Müller &#38; &#34;Co&#34;"));
    assert!(!page.contains("<b onclick") && page.matches("</script>").count() == 1);
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#') || link.starts_with("data:image/jpeg")));
    assert!(!page.contains("src=") && !page.contains("Taken back"));
    for told in ["5.08 in ± 0.00", "33.3% chance of a kill", ">6</span>", "Luck: +0.7", "over its 10.0 in"] {
        assert!(page.contains(told), "{told}");
    }
}

#[test]
fn the_page_and_the_post_give_the_score() {
    let mut game = played();
    let victory = crate::rules::Victory { base: 2, squad: 0, ..Default::default() };
    let ending = Event::Ended(Some(crate::record::Ending { holders: Vec::new() }));
    game.record(vec![Event::Scenario(crate::record::Scenario { objectives: Vec::new(), victory }), ending]).unwrap();
    let selection = Selection::default();
    for told in [page::page(&game, &selection).unwrap(), post::post(&game, &selection, "pictures").unwrap().0] {
        assert!(["Victory for ", ", 2 to 0", "2 points, for 1 base."].iter().all(|words| told.contains(words)));
    }
}

#[test]
fn a_game_under_metric_rules_is_told_in_metric() {
    let mut game = played();
    game.record(vec![Event::Rules(Box::new(HouseRules::standard(&Ruleset::OSTFRONT)))]).unwrap();
    let page = page::page(&game, &Selection::default()).unwrap();
    for told in ["12.9 cm ± 0.0", ": 30.5 cm <b", "over its 25.4 cm", "about 18 cm"] {
        assert!(page.contains(told), "{told}");
    }
}

#[test]
fn neither_the_map_nor_the_photo_shows_the_room() {
    let game = deployed();
    let story = Story::of(&game, &Selection::default(), ROOM);
    let mut plates = Plates::new(&game, &story, f64::MAX, 300);
    let [photo, map] = &plates.of(0).unwrap()[..] else { panic!("a photo and a map") };
    assert!(map.pixels.pixels().all(|pixel| pixel[0] < 240 || pixel[1] > 20));
    assert!(photo.pixels[(0, 0)][0] < 130 && photo.pixels.pixels().filter(|pixel| pixel.0[0] < 80).count() > 36_000);
}

/// Whether each of some spots is still white, once a white photo is veiled.
fn shows<const N: usize>(camera: &Calibration, scene: Scene, spots: [[f64; 3]; N]) -> [bool; N] {
    let ([width, height], scenes) = (camera.image_size(), [scene]);
    let mut photo = image::RgbImage::from_pixel(width, height, [255; 3].into());
    veil::Veil::round_table(camera, &scenes[0], &scenes).draw(&mut photo);
    spots.map(|[x, y, height_in]| {
        let pixel = camera.image_from_table(TablePoint::new(x, y), height_in).unwrap();
        photo[(pixel.x as u32, pixel.y as u32)][0] > 240
    })
}

/// From 20 in up it looks down on the middle of a 24 in square, and sees 12 in beyond each side.
fn camera_over(source: serde_json::Value) -> Calibration {
    let camera = serde_json::json!({
        "optics": { "focal_px": [200, 200], "centre_px": [240, 240], "distortion": [0, 0, 0, 0, 0, 0, 0, 0], "reach": 9 },
        "projection": [[0.05, 0, 0, -0.6], [0, 0.05, 0, -0.6], [0, 0, -0.05, 1]],
    });
    let (size_in, image_size) = ([24, 24], [480, 480]);
    serde_json::from_value(serde_json::json!({
        "version": 1, "size_in": size_in, "image_size": image_size, "errors": [], "camera": camera, "source": source,
    }))
    .unwrap()
}

#[test]
fn what_stands_at_the_edge_is_kept_and_the_room_beside_it_is_not() {
    let terrain = Terrain::new(vec![Piece::block(Kind::Building, 6.0, [20.0, 10.0, 24.0, 14.0])]);
    let rider_on_a_hill = Unit::new(UnitId(1), crate::table::Base { ground_in: 4.0, ..man(0.5, 12.0) });
    let scene = Scene { terrain, units: vec![rider_on_a_hill], ..Scene::default() };
    let spots =
        [[24.0, 12.0, 8.0], [0.5, 12.0, 6.5], [12.0, 0.0, 2.5], [32.0, 2.0, 0.0], [-5.0, 4.0, 0.0], [12.0, 29.0, 0.0]];
    assert_eq!(shows(&camera_over("corners".into()), scene, spots), [true, true, true, false, false, false]);
}

#[test]
fn with_no_edges_known_the_ground_round_the_troops_is_kept() {
    let units = [(1, 4.0), (2, 28.0)].map(|(id, x)| Unit::new(UnitId(id), man(x, 4.0))).into();
    let (camera, scene) =
        (camera_over(serde_json::json!({ "rulers": "2 bases" })), Scene { units, ..Scene::default() });
    assert_eq!(shows(&camera, scene, [[16.0, 7.0, 0.0], [31.0, 4.0, 0.0], [16.0, 11.0, 0.0]]), [true, true, false]);
}

#[test]
fn a_lone_find_far_from_the_troops_does_not_bring_the_room_into_the_photo() {
    let camera = camera_over(serde_json::json!({ "rulers": "2 bases" }));
    let shown = |places: &[[f64; 2]]| {
        let units = places.iter().zip(1..).map(|([x, y], id)| Unit::new(UnitId(id), man(*x, *y))).collect();
        shows(&camera, Scene { units, frames: Some([1, 1]), ..Scene::default() }, [[12.0, 7.0, 0.0], [12.0, 18.0, 0.0]])
    };
    assert_eq!(shown(&[[10.0, 4.0], [14.0, 4.0], [12.0, 28.0]]), [true, false]);
    assert_eq!(shown(&[[10.0, 4.0], [14.0, 4.0], [12.0, 28.0], [14.0, 28.0]]), [true, true]);
    assert_eq!(shown(&[[12.0, 4.0], [12.0, 28.0]]), [true, true]);
}

fn keep_unplaced(game: &mut Game, name: &str, pixels: image::RgbImage) {
    let photo = Photo::from_pixels(pixels).into();
    game.keep_unplaced(&NamedPhoto { name: name.into(), photo, file_bytes: None, deliberate: true }).unwrap();
}

#[test]
fn of_a_photo_that_is_not_placed_only_the_figures_and_their_ground_are_shown() {
    let (mut game, mut room) = (Game::default(), image::RgbImage::from_pixel(800, 420, [255, 0, 255].into()));
    let squad = image::imageops::crop_imm(&sample::photo(0).unwrap().photo.pixels, 1240, 290, 560, 420).to_image();
    image::imageops::replace(&mut room, &squad, 0, 0);
    keep_unplaced(&mut game, "squad.jpg", room);
    let story = Story::of(game.log(), &Selection::of(game.log()).unwrap(), ROOM);
    let mut plates = Plates::new(game.log(), &story, f64::MAX, 800);
    let [photo] = &plates.of(0).unwrap()[..] else { panic!("a photo and no map") };
    assert!(photo.is_photo && photo.pixels.width() > 250 && photo.pixels.height() > 350);
    assert!(photo.pixels.pixels().all(|pixel| pixel[2] < 200 || pixel[1] > 60));
}

#[test]
fn a_photo_of_no_game_stays_out_until_it_is_put_in_and_any_may_be_whole_or_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("friday.game");
    deployed().save_as(&path, crate::disk::Existing::Refuse).unwrap();
    let mut game = Game::open(&path).unwrap();
    keep_unplaced(&mut game, "me.jpg", image::RgbImage::from_pixel(40, 30, [0, 0, 255].into()));
    let mut corners_after = |words: Words| {
        game.apply(Player::Table, Command::Narrate(words)).unwrap();
        let story = Story::of(game.log(), &Selection::of(game.log()).unwrap(), ROOM);
        let mut plates = Plates::new(game.log(), &story, 40_000.0, 200);
        let name = |plate: &plates::Plate| match plate.pixels[(0, 0)].0 {
            _ if !plate.is_photo => "map",
            [.., 200..=255] => "private",
            [200..=255, ..] => "room",
            _ => "table",
        };
        Vec::from_iter(
            (0..story.scenes.len()).flat_map(|place| Vec::from_iter(plates.of(place).unwrap().iter().map(name))),
        )
    };
    let photo = |name: &str| Captioned::Photo(name.into());
    let caption = |text: &str| Words { captions: vec![(photo("2"), text.into())], ..Words::default() };
    assert_eq!(corners_after(Words::default()), ["table", "map"]);
    assert_eq!(corners_after(caption("The dice")), ["table", "map", "private"]);
    assert_eq!(corners_after(caption("")), ["table", "map"]);
    let show = |name, showing| Words { showings: vec![(photo(name), showing)], ..Words::default() };
    assert_eq!(corners_after(show("me.jpg", Showing::Whole)), ["table", "map", "private"]);
    assert_eq!(corners_after(show("all", Showing::Whole)), ["room", "map", "private"]);
    assert_eq!(corners_after(show("2", Showing::Game)), ["room", "map"]);
    assert_eq!(corners_after(show("1", Showing::Out)), ["map"]);
}

#[test]
fn a_long_caption_turns_pages_under_its_picture_and_the_result_follows() {
    let frames = |result: &str| {
        let mut game = deployed();
        let (entry, text) =
            (game.entries()[1].id, "The patrol crept along the hedge and waited for the mortar. ".repeat(7));
        let credits = Credits { result: result.into(), ..Credits::default() };
        game.record(vec![Event::Caption { entry, text }, Event::Credits(credits)]).unwrap();
        let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(
            animation::gif(&game, &Selection::default()).unwrap(),
        ))
        .unwrap();
        Vec::from_iter(gif.into_frames().map(|frame| frame.unwrap().into_buffer()))
    };
    let [red, blue] = ["Red won.", "Blue won."].map(frames);
    assert_eq!(red.len(), 4, "five lines, two at a time, and the result");
    assert!(red[..3] == blue[..3] && red[3] != blue[3] && red[1] != red[2]);
    assert_eq!(red[3][(400, 200)], red[0][(400, 200)]);
}

fn first_release(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reports").join(name)
}

#[test]
fn a_report_replaces_its_own_files_and_those_of_the_first_release_and_nobody_elses() {
    let (folder, game) = (tempfile::tempdir().unwrap(), deployed());
    let mut club_gif = Vec::new();
    image::codecs::gif::GifEncoder::new(&mut club_gif)
        .encode_frame(image::Frame::new(image::RgbaImage::new(800, 617)))
        .unwrap();
    let others: [(&str, &[u8]); 4] = [
        ("html", b"<!doctype html><title>Our club</title><footer>Recorded with tablesight</footer>"),
        ("gif", &club_gif),
        ("md", b"# News\n\n*Recorded with tablesight*\n\nNext week: Kursk\n"),
        ("json", br#"{"version": 1, "events": [{"title": "Club night"}]}"#),
    ];
    for (ending, theirs) in others {
        let path = folder.path().join("report").with_extension(ending);
        std::fs::copy(first_release("first").with_extension(ending), &path).unwrap();
        (0..2).for_each(|_| _ = save(&game, &[&path]).unwrap());
        let edited = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).replace("stand ready", "wait");
        for kept in [theirs].into_iter().chain(["html", "md"].contains(&ending).then_some(edited.as_bytes())) {
            std::fs::write(&path, kept).unwrap();
            assert!(matches!(save(&game, &[&path]), Err(ReportError::NotOurs(_))), "{ending}");
            assert_eq!(std::fs::read(&path).unwrap(), kept);
        }
    }
}

#[test]
fn a_shorter_post_takes_away_the_longer_ones_pictures_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let (path, picture) = (folder.path().join("post.md"), |name: &str| folder.path().join("post-pictures").join(name));
    save(&played(), &[&path]).unwrap();
    std::fs::copy(picture("02.jpg"), picture("best.jpg")).unwrap();
    std::fs::copy(first_release("first-pictures/01.jpg"), picture("17.jpg")).unwrap();
    image::open(picture("03.jpg")).unwrap().save(picture("03.jpg")).unwrap();
    let retouched = std::fs::read(picture("03.jpg")).unwrap();
    save(&deployed(), &[&path]).unwrap();
    let left = ["02.jpg", "03.jpg", "04.jpg", "17.jpg", "best.jpg"].map(|name| picture(name).exists());
    assert_eq!(left, [true, true, false, false, true]);
    assert!(matches!(save(&played(), &[&path]), Err(ReportError::NotOurs(_))));
    assert!(std::fs::read(picture("03.jpg")).unwrap() == retouched && !picture("04.jpg").exists());
}

#[test]
fn a_cross_stands_where_the_man_fell_and_the_caption_says_what_happened() {
    let mut game = deployed();
    game.record(vec![Event::Terrain(Terrain::new(vec![Piece::block(Kind::Road, 0.0, [3.0, 0.0, 4.0, 16.0])]))])
        .unwrap();
    see(&mut game, |update, state| update.changes = [1, 2, 3].map(|unit| moved(state, unit, 4.0)).into());
    game.record(vec![Event::Effects([4, 5].map(|unit| Effect::Lose { unit: UnitId(unit) }).into())]).unwrap();
    see(&mut game, |update, state| update.changes = vec![moved(state, 4, 3.0), Change::Missing { unit: UnitId(5) }]);
    let scenes = Story::of(&game, &Selection::default(), ROOM).scenes;
    assert_eq!((scenes[1].losses[0].base.footprint.at.x, scenes[2].moves.len()), (20.0, 0));
    let captions: Vec<_> = scenes.iter().map(|scene| paragraphs(scene, game.state()).concat()).collect();
    assert_eq!(captions, ["Baker and Gruppe stand ready.", "Baker crosses the road; Gruppe loses two men.", ""]);
}

#[test]
fn the_story_begins_with_the_troops_and_a_captioned_photo_is_never_merged_away() {
    let mut game = Log::default();
    see(&mut game, |_, _| ());
    see(&mut game, |update, _| update.appeared = vec![man(2.0, 3.0)]);
    (0..8).for_each(|_| see(&mut game, |update, state| update.changes = vec![moved(state, 1, 0.5)]));
    game.record(vec![Event::Caption { entry: game.entries()[3].id, text: "The dash".into() }]).unwrap();
    let scenes = Story::of(&game, &Selection::default(), Room { usual: 2, most: 9 }).scenes;
    assert_eq!(Vec::from_iter(scenes.iter().map(|it| it.frames.unwrap())), [[1, 2], [3, 4], [5, 10]]);
    assert!(scenes[0].is_deployment && paragraphs(&scenes[1], game.state()) == ["The dash"]);
}

#[test]
fn a_post_has_numbered_pictures_keeps_words_as_text_and_replaces_only_its_own() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), played());
    let credits = Credits { players: AWKWARD_TEXT.into(), result: "[a](b)\n# won".into(), ..Credits::default() };
    game.record(vec![Event::Credits(credits)]).unwrap();
    let path = folder.path().join("my (first) post.md");
    (0..2).for_each(|_| _ = save(&game, &[&path]).unwrap());
    let post = std::fs::read_to_string(&path).unwrap();
    assert!(post.contains("## Turn 1\n") && post.contains("(my%20%28first%29%20post-pictures/03.jpg)"), "{post}");
    assert!(post.contains(r"**Result:** \[a\](b) \# won") && !post.contains('<'), "{post}");
    assert!(!post.contains(folder.path().to_str().unwrap()));
    assert_eq!(folder.path().join("my (first) post-pictures").read_dir().unwrap().count(), post.matches("![").count());
    std::fs::write(&path, "My notes").unwrap();
    assert!(matches!(save(&game, &[&path]), Err(ReportError::NotOurs(_))));
    std::fs::remove_file(&path).unwrap();
    assert!(matches!(save(&game, &[&path]), Err(ReportError::FolderInUse(_))));
}

#[test]
fn a_game_with_no_camera_is_animated_on_its_map() {
    let mut game = Log::default();
    game.record(vec![Event::Correction(Correction::Add { unit: UnitId(1), base: man(36.0, 24.0) })]).unwrap();
    game.record(vec![Event::Correction(Correction::Move { unit: UnitId(1), base: man(45.0, 24.0) })]).unwrap();
    let gif = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(
        animation::gif(&game, &Selection::default()).unwrap(),
    ))
    .unwrap();
    let [frame] = &gif.into_frames().collect_frames().unwrap()[..] else { panic!("one scene makes one frame") };
    let along = |row: u32| Vec::from_iter((0..frame.buffer().width()).map(|column| frame.buffer()[(column, row)]));
    let inked =
        |row: u32| along(row).iter().zip(along(60)).filter(|(own, paper)| own[1].abs_diff(paper[1]) > 30).count();
    assert!((150..400).any(|row| inked(row) > 60), "the arrow is drawn");
}

#[test]
fn a_mark_lands_on_the_same_ground_in_the_photo_the_post_and_the_page() {
    let game = deployed();
    let (story, last) = (Story::of(&game, &Selection::default(), ROOM), game.state());
    let (scene, camera) = (&story.scenes[0], last.calibration.as_ref().unwrap());
    let marks = [Mark::dot(Spot::new(TablePoint::new(4.0, 3.0), 2.0), Ink::Plain)];
    let middle_of_dot = |picture: &image::RgbImage| {
        let lit: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[2] > 150).collect();
        let sums =
            lit.iter().fold([0.0; 2], |[across, down], (x, y, _)| [across + f64::from(*x), down + f64::from(*y)]);
        PixelPoint::from(sums.map(|sum| sum / lit.len() as f64))
    };
    let photo = game.picture(scene.key_frame.as_ref().unwrap().picture).unwrap();
    let mut game = Game::of_log(deployed());
    game.apply(
        Player::Table,
        Command::Narrate(Words { ringed: vec![Captioned::Photo("all".into())], ..Words::default() }),
    )
    .unwrap();
    let mut plates = Plates::new(game.log(), &story, f64::MAX, 480);
    let mut plates = plates.of(0).unwrap();
    plates[0].layers[0].marks = marks.to_vec();
    // The table lies in the middle of the photo, so as much is cropped from each side.
    let [kept, whole] = [plates[0].pixels.dimensions().into(), photo.size()];
    let [left, top] = [0, 1].map(|axis| f64::from(whole[axis] - kept[axis]) / 2.0);
    let PixelPoint { x, y } = middle_of_dot(&on_photo(&photo, camera, &marks));
    assert!(left > 0.0 && middle_of_dot(&plates[0].marked()).distance_to(PixelPoint::new(x - left, y - top)) < 0.4);
    let crate::overlay::Shape::Disc { centre, .. } = page::drawn(&plates[0])[0].0 else { panic!("it is no dot") };
    assert!(
        PixelPoint::new(centre.x - 0.5, centre.y - 0.5).distance_to(PixelPoint::new(x - left, y - top)) < 0.4,
        "{centre:?}"
    );
}

#[test]
fn the_events_are_those_that_stand() {
    let json = events::json(&played());
    let of_kind =
        |kind: &'static str| json["events"].as_array().unwrap().iter().filter(move |event| event["kind"] == kind);
    assert_eq!((of_kind("frame").count(), of_kind("note").count()), (3, 1));
    assert_eq!(
        of_kind("resolution").map(|event| event["data"]["throws"][0]["face"].clone()).collect::<Vec<_>>(),
        [3, 6]
    );
}

#[test]
fn a_report_never_replaces_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, path) = (deployed(), folder.path().join("friday.json"));
    game.save_as(&path, crate::disk::Existing::Refuse).unwrap();
    assert!(matches!(save(&game, &[&path]), Err(ReportError::File(FileError::IsGame { .. }))));
    assert_eq!(Log::open(&path).unwrap().entries(), game.entries());
}

#[test]
fn a_ruling_is_given_as_one_and_what_was_called_off_is_left_out() {
    let report = |commands: [Command; 2]| {
        let mut game = at_a_close_call(0.02);
        commands.into_iter().for_each(|command| _ = game.apply(Player::Table, command).unwrap());
        page::page(game.log(), &Selection::default()).unwrap()
    };
    let rolled_off = report([Command::Settle(Dispute::RollOff), Command::Roll]);
    assert!(
        rolled_off.contains(" 12 in, by a roll-off, ")
            && !rolled_off.contains(" in ±")
            && !rolled_off.contains("12.01 in")
    );
    let agreed = report([Command::Settle(Dispute::Agreed { over: true }), Command::Roll]);
    assert!(agreed.contains("Ruled: Over 12 in, by agreement.") && !agreed.contains("12.01 in"));
    let order = Order::new(Action::Shoot, Some(UnitId(1)), Some(UnitId(2)));
    let order = order.with(Fact::Measured(Key::Range), Value::Length(Length::from_inches(2.5)));
    let overruled = report([Command::Declare(order), Command::Roll]);
    assert!(overruled.contains("Ruled: Range: 2.5 in") && !overruled.contains(" in ±"));
    let called_off = report([Command::Settle(Dispute::RollOff), Command::CallOff]);
    assert!(!called_off.contains("roll-off") && !called_off.contains(" in ±"));
}

#[test]
fn a_posts_picture_is_known_whichever_release_encoded_it() {
    let (first, other) =
        (include_bytes!("../../tests/fixtures/reports/first-picture.jpg"), image::RgbImage::new(1800, 8));
    let is_own = |jpeg: &[u8]| is_own_picture("01.jpg", || Some(jpeg.into()));
    let ours = post::post(&deployed(), &Selection::default(), "pictures").unwrap().1.remove(0);
    assert!(is_own(first) && is_own(&ours) && !is_own(&crate::vision::photo::encode_jpeg(&other, 88)));
}
