//! A whole set-up, and play left to itself, on a rendered scene whose truth is known.
//!
//! The tests use the sample. Those that are ignored take the benchmark's scenes from the folder `TABLESIGHT_SCENES`.

use super::*;
use crate::game::{Command, Gesture, Known, Survey, trace};
use crate::table::{Kind, Piece, Terrain, polygon};
use crate::vision::photo::NamedPhoto;
use rand::{RngExt, SeedableRng, rngs::ChaCha12Rng};
use serde_json::Value;
use std::path::Path;

const CLOSE_ENOUGH_IN: f64 = 0.3;

struct Scene {
    folder: PathBuf,
    truth: Value,
    terrain: Terrain,
}

impl Scene {
    fn open(folder: PathBuf) -> Self {
        let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
        let (truth, terrain) =
            (serde_json::from_str(&read("truth.json")).unwrap(), Terrain::parse(&read("terrain.json")).unwrap());
        Self { folder, truth, terrain }
    }

    fn sample() -> Self {
        Self::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/crossroads"))
    }

    fn of_the_benchmark() -> PathBuf {
        std::env::var("TABLESIGHT_SCENES").expect("set TABLESIGHT_SCENES to the folder of scenes").into()
    }

    fn photo(&self, index: usize) -> NamedPhoto {
        NamedPhoto::open(&self.folder.join(self.truth["photos"][index]["file"].as_str().unwrap())).unwrap()
    }

    /// As the benchmark calibrates it: from cards and a lens if it has them, else from four clicks.
    fn calibration(&self) -> Calibration {
        let boards = self.truth["lens"].as_str().map(|name| self.folder.join("../../lenses").join(name));
        let lens = boards.filter(|it| it.is_dir()).map(|it| crate::app::calibrate::lens_from_folder(&it).unwrap().0);
        let size_in = crate::units::length::parse_size(self.truth["size"].as_str().unwrap()).unwrap();
        let corners = (self.truth["cards"] == false)
            .then(|| serde_json::from_value(self.truth["corner_clicks"].clone()).unwrap());
        crate::app::calibrate::from_corners(&self.photo(0).photo, size_in, corners, lens.as_ref(), None).unwrap()
    }

    /// The side of the miniature that stands there in a photo.
    fn side_at(&self, photo: usize, at: TablePoint) -> Option<u64> {
        let is_there = |unit: &&Value| at.distance_to(serde_json::from_value(unit["at_in"].clone()).unwrap()) < 0.4;
        self.truth["photos"][photo]["units"].as_array().unwrap().iter().find(is_there)?["side"].as_u64()
    }

    /// Of the units seen: how many are on each side of the truth, by the side that they are given.
    fn sides(&self, photo: usize, state: &State) -> [[usize; 2]; 2] {
        let mut counts = [[0; 2]; 2];
        for unit in state.troops.on_table().filter(|unit| unit.presence == crate::table::Presence::Seen) {
            if let Some((given, truly)) = state.side(unit.id).zip(self.side_at(photo, unit.base.footprint.at)) {
                counts[given][truly as usize] += 1;
            }
        }
        counts
    }
}

fn on_the_wrong_side([[a, b], [c, d]]: [[usize; 2]; 2]) -> usize {
    (a + d).min(b + c)
}

/// A click up to a third of the way from its middle to its edge, or a stroke whose ends are up to 0.15 in out each way.
fn gesture(piece: &Piece, calibration: &Calibration, random: &mut ChaCha12Rng) -> Vec<PixelPoint> {
    let corners = &piece.outline;
    let places = if piece.kind.usual_width_in().is_some() {
        let ends = [corners[0].towards(corners[3], 0.5), corners[1].towards(corners[2], 0.5)];
        ends.map(|end| end.offset(random.random_range(-0.15..0.15), random.random_range(-0.15..0.15))).into()
    } else {
        let towards = corners[random.random_range(0..corners.len())];
        vec![polygon::bounding_circle(corners).0.towards(towards, random.random_range(0.0..0.33))]
    };
    places
        .into_iter()
        .map(|at| calibration.image_from_table(at, piece.kind.outlined_at(piece.height_in)).unwrap())
        .collect()
}

/// Sets the scene up in the window from its first photo, and gives the player with the clicks for terrain and forces.
fn set_up(scene: &Scene) -> (Player, [usize; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let (file, calibration) = (folder.path().join("tonight.tablesight"), scene.calibration());
    let survey = Survey::new(scene.photo(0), Known { table: Some(calibration.clone()), ..Known::default() }).unwrap();
    let rules = Some(crate::rules::HouseRules::standard(&Ruleset::SIMPLES));
    survey.into_game(&[], rules).unwrap().save_as(&file, Existing::Refuse).unwrap();
    let mut player = Player::open(folder, Some(file));
    player.wait_for("Measure a shot");
    player.press("Terrain");
    let (mut random, mut kind) = (ChaCha12Rng::seed_from_u64(1944), Kind::Woods);
    for piece in scene.terrain.pieces() {
        if std::mem::replace(&mut kind, piece.kind) != piece.kind {
            player.press(&crate::units::sentence(kind));
        }
        let through: Vec<_> =
            gesture(piece, &calibration, &mut random).into_iter().map(|it| player.on_screen(it)).collect();
        let made = player.makes_a_piece(|player| player.drag(through[0], through[through.len() - 1]));
        let apart_in = polygon::farthest_apart(&made.outline, &piece.outline);
        assert!(made.kind == piece.kind && (apart_in < 1.0 || kind == Kind::Hill), "{made:?} is {apart_in} in out");
    }
    player.press("Next: forces");
    let for_terrain = std::mem::take(&mut player.clicks);
    player.wait_for("Are these the squads?");
    player.press("Use these squads");
    player.press("Next: play");
    let state = player.state();
    assert!(state.troops.on_table().all(|unit| state.side(unit.id).is_some()));
    let clicks = [for_terrain, player.clicks];
    (player, clicks)
}

/// Shows the photos and answers nothing.
fn play_through(scene: &Scene, player: &mut Player, photos: std::ops::Range<usize>) {
    for photo in photos {
        player.session().show_photo(crate::app::Preview::new(scene.photo(photo)));
        player.wait_until(|player| player.state().frames == photo + 1);
    }
}

#[test]
fn the_sample_is_set_up_with_a_click_for_each_piece_and_kind_and_two_for_its_forces() {
    let scene = Scene::sample();
    let (mut player, clicks) = set_up(&scene);
    assert_eq!(clicks, [7 + 5 + 2, 2]);
    let wrong = on_the_wrong_side(scene.sides(0, &player.state()));
    assert!(wrong <= 1 && player.state().troops.on_table().count() >= 24, "{:?}", scene.sides(0, &player.state()));
    player.press("Start the game");
    play_through(&scene, &mut player, 1..4);
    assert!(on_the_wrong_side(scene.sides(3, &player.state())) <= wrong);
    let asked = player.table().view.questions.len();
    assert!((1..=4).contains(&asked), "{:?}", player.table().view.questions);
    player.press("Skip");
    assert_eq!(player.table().view.questions.len(), asked - 1);
}

#[test]
#[ignore = "needs TABLESIGHT_SCENES"]
fn the_benchmarks_game_is_set_up_in_few_clicks_and_asks_little() {
    let scene = Scene::open(Scene::of_the_benchmark().join("game"));
    let (mut player, clicks) = set_up(&scene);
    println!("clicks {clicks:?}; sides {:?}", scene.sides(0, &player.state()));
    assert!(clicks[0] <= 30 && clicks[1] <= 15 && on_the_wrong_side(scene.sides(0, &player.state())) == 0);
    play_through(&scene, &mut player, 1..3);
    let earlier = player.state().questions;
    player
        .session()
        .send(
            crate::game::Player::Table,
            Command::Answer { questions: earlier, answer: crate::game::Answer::AsGuessed },
        )
        .unwrap();
    player.press("Start the game");
    player.press("No roll: Allies first");
    play_through(&scene, &mut player, 3..7);
    let (view, sides) = (player.table().view, scene.sides(6, &player.state()));
    view.questions.iter().for_each(|query| println!("{}", query.words));
    println!("{} questions, of {} one by one; sides {sides:?}", view.questions.len(), view.state.questions.len());
    assert!(view.questions.len() <= 6 && on_the_wrong_side(sides) == 0);
    assert!(view.state.troops.on_table().all(|unit| view.state.side(unit.id).is_some()));
}

#[test]
#[ignore = "needs TABLESIGHT_SCENES"]
fn four_in_five_outlines_of_the_benchmarks_scenes_are_close_enough() {
    let mut folders: Vec<_> =
        Scene::of_the_benchmark().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    let (mut random, mut tally) =
        (ChaCha12Rng::seed_from_u64(1945), std::collections::BTreeMap::<Kind, [usize; 2]>::new());
    for scene in folders.into_iter().map(Scene::open) {
        let (calibration, photo) = (scene.calibration(), scene.photo(0).photo);
        let state = State { calibration: Some(calibration.clone()), ..State::default() };
        for piece in scene.terrain.pieces() {
            let gesture = match gesture(piece, &calibration, &mut random)[..] {
                [click] => Gesture::Click(click),
                ref stroke => Gesture::Stroke(stroke.into()),
            };
            let apart_in = polygon::farthest_apart(
                &trace(&state, &photo, piece.kind, &gesture).unwrap()[0].outline,
                &piece.outline,
            );
            let [close, all] = tally.entry(piece.kind).or_default();
            (*close, *all) = (*close + usize::from(apart_in <= CLOSE_ENOUGH_IN), *all + 1);
        }
    }
    println!("{tally:?}");
    for is_line in [false, true] {
        let [close, all] = [0, 1].map(|it| {
            tally
                .iter()
                .filter(|(kind, _)| kind.usual_width_in().is_some() == is_line)
                .map(|(_, n)| n[it])
                .sum::<usize>()
        });
        assert!(5 * close >= 4 * all, "{close} of {all}");
    }
}
