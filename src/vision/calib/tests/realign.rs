//! Other photos of a calibrated table: from a camera that has stayed, been bumped, or is in someone's hand.

use super::stage::{Stage, Viewpoint};
use super::{EMPTY, RIG, Ranges, SAMPLE_CAMERA, WALK_UP, assert_says, clicks, sample, shrunk, with_cards_hidden};
use crate::units::TablePoint;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::{Aligner, Calibration, Warning};
use crate::vision::photo::Photo;
use image::imageops;

const SIZE: [f64; 2] = [36.0, 24.0];
const BUMPED: Viewpoint = Viewpoint { tilt_deg: 25.6, roll_deg: -2.2, ..Viewpoint::USUAL };

fn shot(stage: &Stage, view: Viewpoint) -> (Photo, Camera) {
    let truth = view.over(SIZE);
    (stage.photo(&truth, view.image_size), truth)
}

fn calibrated(stage: &Stage) -> (Calibration, Photo) {
    let (photo, truth) = shot(stage, Viewpoint::USUAL);
    (Calibration::from_corners(&photo, SIZE, clicks(&truth, SIZE, 0), None, None).unwrap(), photo)
}

/// Dimmer, warmer and from one side.
fn relit(photo: &Photo) -> Photo {
    let mut pixels = photo.pixels.clone();
    let width = pixels.width() as usize;
    for (at, level) in pixels.iter_mut().enumerate() {
        *level = (usize::from(*level) * (100 + 90 * (at / 3 % width) / width - 20 * (at % 3)) / 256) as u8;
    }
    Photo::from_pixels(pixels)
}

#[test]
fn troops_an_arm_and_other_light_are_not_a_move() {
    let [troops, arm] = ["01", "03"].map(|name| sample(&format!("crossroads/photos/{name}.jpg")));
    let photos = [with_cards_hidden(&relit(&troops), &[0, 1, 2, 3]), troops, arm];
    for calibration in [&*RIG, &*WALK_UP] {
        let mut aligner = Aligner::new(calibration.clone(), &EMPTY);
        for photo in &photos {
            assert_eq!(&calibration.for_photo(photo).unwrap(), calibration);
            assert_eq!(&aligner.align(photo).unwrap(), calibration);
        }
    }
}

#[test]
fn a_bump_is_followed_by_cards_or_by_the_mat_alone() {
    for stage in [Stage { mottle: 0.0, ..Stage::with_cards(SIZE) }, Stage::bare(SIZE)] {
        let ((calibration, first), (bumped, truth)) = (calibrated(&stage), shot(&stage, BUMPED));
        assert!(Ranges::of(&calibration, &truth, 0.0).error_p95() > 0.1);
        let realigned = calibration.for_photo(&bumped).unwrap();
        Ranges::of(&realigned, &truth, 1.0).assert_within(0.04, 0.07);
        assert_eq!(realigned.warnings(), [Warning::Realigned]);

        let mut aligner = Aligner::new(calibration.clone(), &first);
        let aligned = [&first, &bumped, &bumped, &relit(&bumped)].map(|photo| aligner.align(photo).unwrap());
        assert!(aligned[0] == calibration && aligned[2] == aligned[1] && aligned[3] == aligned[1]);
        Ranges::of(&aligned[1], &truth, 1.0).assert_within(0.04, 0.07);
    }
}

#[test]
fn a_shift_of_one_pixel_is_noticed() {
    let shifted = Photo::from_pixels(image::RgbImage::from_fn(1920, 1080, |x, y| EMPTY.pixels[(x.max(1) - 1, y)]));
    let aligned = Aligner::new(RIG.clone(), &EMPTY).align(&shifted).unwrap();
    for calibration in [aligned, RIG.for_photo(&shifted).unwrap()] {
        for (now, before) in calibration.corners_px().into_iter().flatten().zip(RIG.corners_px().into_iter().flatten())
        {
            assert!((now.x - before.x - 1.0).hypot(now.y - before.y) < 0.3, "{before:?} went to {now:?}");
        }
    }
}

#[test]
fn a_phone_may_be_carried_round_the_table_and_turned_upright() {
    let stage = Stage::bare(SIZE);
    let (calibration, _) = calibrated(&stage);
    let views = [
        Viewpoint { tilt_deg: 40.0, bearing_deg: -20.0, roll_deg: 4.0, ..Viewpoint::USUAL },
        Viewpoint { tilt_deg: 35.0, bearing_deg: 175.0, ..Viewpoint::USUAL },
        Viewpoint { image_size: [720, 1280], off_centre_px: [6.0, 4.0], bearing_deg: 85.0, ..Viewpoint::USUAL },
    ];
    for view in views {
        let (photo, truth) = shot(&stage, view);
        Ranges::of(&calibration.for_photo(&photo).unwrap(), &truth, 1.0).assert_within(0.08, 0.12);
    }
}

#[test]
fn another_size_or_mode_is_realigned() {
    let (copy, truth) = shrunk(&sample("crossroads/photos/01.jpg"), &SAMPLE_CAMERA, 2);
    Ranges::of(&RIG.for_photo(&copy).unwrap(), &truth, 1.0).assert_within(0.03, 0.06);

    let cropped = Photo::from_pixels(imageops::crop_imm(&EMPTY.pixels, 240, 0, 1440, 1080).to_image());
    let mut truth = *SAMPLE_CAMERA;
    truth.optics.centre_px[0] -= 240.0;
    Ranges::of(&RIG.for_photo(&cropped).unwrap(), &truth, 1.0).assert_within(0.05, 0.08);
}

#[test]
fn a_photo_turned_upside_down_is_realigned() {
    let turned = RIG.for_photo(&Photo::from_pixels(imageops::rotate180(&EMPTY.pixels))).unwrap();
    for (now, before) in turned.corners_px().into_iter().flatten().zip(RIG.corners_px().into_iter().flatten()) {
        assert!((now.x + before.x - 1919.0).hypot(now.y + before.y - 1079.0) < 1.0, "{before:?} went to {now:?}");
    }
}

#[test]
fn what_cannot_be_realigned_is_refused_naming_the_hidden_cards() {
    let stage = Stage { mottle: 0.0, ..Stage::with_cards(SIZE) };
    let (calibration, _) = calibrated(&stage);
    let one_card = Stage { cards: stage.cards[..1].to_vec(), ..stage };
    let other_mode = shot(&one_card, Viewpoint { image_size: [960, 720], ..Viewpoint::USUAL }).0;
    assert_says(calibration.for_photo(&other_mode).unwrap_err(), &["960x720", "1280x720", "cards 1, 2 and 3"]);
    assert_says(calibration.for_photo(&shot(&one_card, BUMPED).0).unwrap_err(), &["moved", "cards 1, 2 and 3"]);
}

#[test]
fn another_table_from_elsewhere_is_refused_and_a_new_mat_in_the_old_place_is_not() {
    let (calibration, first) = calibrated(&Stage::bare(SIZE));
    let other = Stage { seed: 2, ..Stage::bare(SIZE) };
    let elsewhere = shot(&other, Viewpoint { tilt_deg: 35.0, bearing_deg: -10.0, ..Viewpoint::USUAL }).0;
    assert_says(calibration.for_photo(&elsewhere).unwrap_err(), &["cannot be recognised"]);
    assert_eq!(calibration.for_photo(&shot(&other, Viewpoint::USUAL).0).unwrap(), calibration);

    let mut aligner = Aligner::new(calibration.clone(), &first);
    assert_says(aligner.align(&Photo::from_pixels(image::RgbImage::new(1280, 720))).unwrap_err(), &["light"]);
    assert_eq!(aligner.align(&first).unwrap(), calibration);
}

#[test]
fn a_plain_cloth_without_cards_is_watched_by_its_edges() {
    let stage = Stage { mottle: 0.0, ..Stage::bare(SIZE) };
    let (calibration, first) = calibrated(&stage);
    assert_eq!(calibration.for_photo(&relit(&first)).unwrap(), calibration);
    let moved = shot(&stage, Viewpoint { bearing_deg: -10.0, ..Viewpoint::USUAL }).0;
    assert!(calibration.for_photo(&moved).is_err());
    assert!(Aligner::new(calibration, &first).align(&moved).is_err());
}

#[test]
fn a_camera_that_sags_along_two_sides_of_a_plain_cloth_is_not_taken_as_still() {
    let (stage, view) = (Stage { mottle: 0.0, ..Stage::bare(SIZE) }, Viewpoint::USUAL);
    let (calibration, _) = calibrated(&stage);
    let sagged = view.over(SIZE).with_origin_called(TablePoint::new(0.0, 0.8));
    assert!(calibration.for_photo(&stage.photo(&sagged, view.image_size)).is_err());
}

#[test]
fn places_follow_a_mat_that_slips_under_its_cards() {
    let (stage, view) = (Stage::with_cards(SIZE), Viewpoint::USUAL);
    let (calibration, first) = calibrated(&stage);
    // The mat and the camera both move, which is the same as the mat alone once the cards are put back.
    let slipped = view.over(SIZE).with_origin_called(TablePoint::new(0.5, 0.0));
    let cards = stage.cards.iter().map(|&(id, at)| (id, at.offset(0.5, 0.0))).collect();
    let photo = Stage { cards, ..stage }.photo(&slipped, view.image_size);

    let mut aligner = Aligner::new(calibration.clone(), &first);
    let followed = aligner.align(&photo).unwrap();
    assert!(matches!(followed.warnings(), [Warning::MatSlipped { inches }] if (inches - 0.5).abs() < 0.05));
    let middle = TablePoint::new(18.0, 12.0);
    for calibration in [&followed, &calibration.for_photo(&photo).unwrap()] {
        let seen = calibration.table_from_image(slipped.project(middle, 0.0).unwrap(), 0.0).unwrap();
        assert!(seen.distance_to(middle) < 0.06, "{seen:?}");
    }
    assert_eq!(aligner.align(&relit(&photo)).unwrap(), followed);
}
