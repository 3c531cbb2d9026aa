//! Taps on the sample snapshot: on bare mat, beside a ring, and on a man who is off the ground.

use crate::game::{Command, Focus, Game, Known, Player, Reply, Survey};
use crate::table::{Rim, parse_base_list};
use crate::units::{LengthUnit, PixelPoint, UnitId};
use crate::vision::calib::{Calibration, Paper};
use crate::vision::detect::Progress;
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::scale::{Rectangle, Rulers, calibrate};
use std::sync::LazyLock;

static PHOTO: LazyLock<Photo> =
    LazyLock::new(|| Photo::decode(include_bytes!("../../../samples/snapshot/photo.jpg"), "sample").unwrap());

fn rulers() -> Rulers {
    let rectangle = Some(Rectangle { size_in: Paper::A4.size_in(), corners: None });
    Rulers { rectangle, bases: parse_base_list("25mm").unwrap(), ..Rulers::default() }
}

fn at_first(photo: Photo) -> Game {
    let photo = NamedPhoto { name: "snap".into(), photo: photo.into(), file_bytes: None, deliberate: true };
    let survey = Survey::new(photo, Known { rulers: rulers(), ..Known::default() }).unwrap();
    survey.into_game(&[], None).unwrap()
}

fn ringed(photo: Photo) -> Game {
    let mut game = at_first(photo);
    game.ring_the_rest().unwrap();
    game
}

/// The photo with the inch of ground around a pixel raised, and where that pixel then is.
fn with_hill(camera: &Calibration, pixel: PixelPoint, height_in: f64) -> (Photo, PixelPoint) {
    let (centre, mut photo) = (camera.table_from_image(pixel, 0.0).unwrap(), PHOTO.clone());
    for (x, y, colour) in photo.pixels.enumerate_pixels_mut() {
        let at = camera.table_from_image(PixelPoint::new(x.into(), y.into()), height_in).unwrap();
        if at.distance_to(centre) < 1.0 {
            let from = camera.image_from_table(at, 0.0).unwrap();
            *colour = image::imageops::interpolate_bilinear(&PHOTO.pixels, from.x as f32, from.y as f32).unwrap();
        }
    }
    (photo, camera.image_from_table(centre, height_in).unwrap())
}

#[test]
fn the_interval_covers_a_hill_that_nobody_outlined_and_one_press_settles_it() {
    let camera = calibrate(&PHOTO, &rulers(), &Progress::default()).unwrap();
    let (photo, target) = with_hill(&camera, PixelPoint::new(1128.0, 327.0), 2.5);
    let (mut game, true_in) = (ringed(photo), 19.709);
    game.aim_between([PixelPoint::new(336.0, 1122.0), target]).unwrap();
    let view = game.view(Player::Table);
    let (reading, [shooter, target]) = (view.reading.as_ref().unwrap(), view.aimed().unwrap());
    let range = reading.measurement.range;
    assert!((1.0..range.uncertainty_in).contains(&(range.inches - true_in)), "{range:?}");
    assert!(reading.doubts().any(|doubt| doubt.contains("the target may be on a hill or a roof")));

    let footings = view.footings(target, LengthUnit::Inch);
    assert!(view.footings(shooter, LengthUnit::Inch).is_empty() && footings[0].0 == "On the table");
    let &(_, height_in) = footings.iter().find(|(name, _)| name == "2.5 in up").unwrap();
    game.apply(Player::Table, Command::Stand { unit: target, height_in }).unwrap();
    let reading = game.view(Player::Table).reading.unwrap();
    let range = reading.measurement.range;
    assert!((range.inches - true_in).abs() < range.uncertainty_in && range.uncertainty_in < 0.4, "{range:?}");
    assert_eq!(reading.doubts().count(), 0);
}

#[test]
fn a_tap_means_the_base_under_it_and_bare_mat_is_none() {
    let mut game = ringed(PHOTO.clone());
    let count = game.state().troops.on_table().count();
    let mut tap = |x, y| game.apply(Player::Table, Command::FindBase(PixelPoint::new(x, y)));
    for [x, y] in [[900.0, 150.0], [1450.0, 550.0], [150.0, 120.0], [740.0, 200.0], [950.0, 1120.0], [60.0, 700.0]] {
        assert!(tap(x, y).unwrap_err().to_string().starts_with("no base there"), "at {x},{y}");
    }
    // The players have the last word.
    let Reply::Found(by_eye) = tap(62.0, 701.0).unwrap() else { panic!("it was asked for twice") };
    assert_eq!(game.state().troops.get(by_eye).unwrap().base.rim, Rim::NotFitted);
    assert_eq!(game.state().troops.on_table().count(), count + 1);

    // The near edge of a base that touches its neighbour, once it has lost its ring.
    let (middle, edge) = (PixelPoint::new(540.0, 1146.0), PixelPoint::new(562.0, 1148.0));
    let under = |game: &Game, pixel| crate::game::focus::unit_under(game.state(), pixel);
    let (own, neighbour): (UnitId, _) = (under(&game, middle).unwrap(), under(&game, PixelPoint::new(610.0, 1139.0)));
    game.apply(Player::Table, Command::Drop(own)).unwrap();
    let command = Focus::default().clicked(&game.view(Player::Table), edge, neighbour, false).unwrap();
    let found = game.apply(Player::Table, command).unwrap();
    assert!(neighbour.is_some() && found == Reply::Found(under(&game, middle).unwrap()));
}

#[test]
fn a_range_comes_before_the_doubtful_rings_which_then_change_nothing_that_the_players_did() {
    // Out of focus on its left, so that the bases there are in doubt.
    let (mut photo, soft) = (PHOTO.clone(), image::imageops::blur(&PHOTO.pixels, 3.5));
    photo.pixels.enumerate_pixels_mut().filter(|(x, ..)| *x < 480).for_each(|(x, y, own)| *own = soft[(x, y)]);
    let (mut game, count) = (at_first(photo), |game: &Game| game.state().troops.on_table().count());
    game.aim_between([PixelPoint::new(596.0, 909.0), PixelPoint::new(509.0, 148.0)]).unwrap();
    let range = game.view(Player::Table).reading.unwrap().measurement.range;
    assert!((range.inches - 16.505).abs() < range.uncertainty_in, "{range:?}");
    let removed = crate::game::focus::unit_under(game.state(), PixelPoint::new(1128.0, 327.0)).unwrap();
    game.apply(Player::Table, Command::Drop(removed)).unwrap();

    let at_first = count(&game);
    game.ring_the_rest().unwrap();
    let in_the_end = count(&game);
    assert!(in_the_end > at_first && !game.has_more_to_ring(), "{at_first} and then {in_the_end}");
    assert_eq!(crate::game::focus::unit_under(game.state(), PixelPoint::new(1128.0, 327.0)), None);
    assert_eq!(game.view(Player::Table).reading.unwrap().measurement.range, range);
    game.apply(Player::Table, Command::Undo).unwrap();
    assert_eq!(count(&game), in_the_end + 1, "Undo takes back the removal, and no ring");

    let frame = game.log().entries().iter().find(|entry| entry.frame().is_some()).unwrap().id;
    assert_eq!(
        game.log().state_at(frame).troops.on_table().count(),
        in_the_end + 1,
        "a replay has them from the start"
    );
}

#[test]
fn a_look_that_is_stopped_ends_with_no_answer() {
    let (rulers, progress) = (Rulers { rectangle: None, ..rulers() }, Progress::default());
    progress.stop();
    assert_eq!(calibrate(&PHOTO, &rulers, &progress).unwrap_err().to_string(), "it was stopped");
}
