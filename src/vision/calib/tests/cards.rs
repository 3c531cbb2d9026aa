//! Calibrating from the corner cards.

use super::stage::{Stage, Viewpoint};
use super::{EMPTY, LENS, RIG, Ranges, SAMPLE_CAMERA, SAMPLE_SIZE, assert_says, shrunk, with_cards_hidden};
use crate::units::TablePoint;
use crate::vision::calib::{Calibration, CalibrationError, Lens, Warning};

const SIZE: [f64; 2] = [36.0, 24.0];

fn calibrate(stage: &Stage) -> Result<(Calibration, Ranges), CalibrationError> {
    let truth = Viewpoint::USUAL.over(SIZE);
    let calibration = Calibration::from_cards(&stage.photo(&truth, Viewpoint::USUAL.image_size), SIZE, None, None)?;
    let ranges = Ranges::of(&calibration, &truth, 1.0);
    Ok((calibration, ranges))
}

#[test]
fn cards_and_a_lens_give_the_samples_whole_pose() {
    Ranges::of(&RIG, &SAMPLE_CAMERA, 2.0).assert_within(0.02, 0.04);
    let (found, truth) = (RIG.camera_position_in(), SAMPLE_CAMERA.position_in());
    assert!((0..3).all(|axis| (found[axis] - truth[axis]).abs() < 0.3), "{found:?}");
    assert_eq!(RIG.warnings(), []);
}

#[test]
fn cards_work_without_a_lens_and_turned_any_way() {
    let (calibration, ranges) = calibrate(&Stage::with_cards(SIZE)).unwrap();
    ranges.assert_within(0.04, 0.06);
    assert_eq!(calibration.warnings(), []);
}

#[test]
fn a_hidden_card_is_named() {
    for (hidden, words) in [(&[2][..], "card 2 is hidden"), (&[0, 1, 3], "cards 0, 1 and 3 are hidden")] {
        let refused = Calibration::from_cards(&with_cards_hidden(&EMPTY, hidden), SAMPLE_SIZE, None, None);
        assert_says(refused.unwrap_err(), &[words, "uncover"]);
    }
}

#[test]
fn cards_out_of_order_or_repeated_are_refused() {
    let mut stage = Stage::with_cards(SIZE);
    (stage.cards[1].0, stage.cards[3].0) = (3, 1);
    assert_says(calibrate(&stage).err().unwrap(), &["[0, 3, 2, 1]", "clockwise"]);
    let mut stage = Stage::with_cards(SIZE);
    stage.cards.push((1, TablePoint::new(20.0, 10.0)));
    assert_says(calibrate(&stage).err().unwrap(), &["card 1 is in the photo twice"]);
}

#[test]
fn a_card_out_of_its_corner_is_reported_and_the_edges_outvote_it() {
    let mut stage = Stage::with_cards(SIZE);
    stage.cards[2].1.x -= 0.6;
    let (calibration, ranges) = calibrate(&stage).unwrap();
    assert_eq!(calibration.warnings(), [Warning::CardsAstray]);
    ranges.assert_within(0.05, 0.06);

    // With no edges, it takes a measured lens to show that something is wrong.
    let (view, truth) = (Viewpoint::USUAL, Viewpoint::USUAL.over(SIZE));
    let photo = Stage { surround: stage.mat, ..stage }.photo(&truth, view.image_size);
    let lens = Lens { image_size: Some(view.image_size), optics: view.optics(), ..LENS.clone() };
    let calibration = Calibration::from_cards(&photo, SIZE, Some(&lens), None).unwrap();
    let (ranges, warnings) = (Ranges::of(&calibration, &truth, 0.0), calibration.warnings());
    assert!(ranges.share_held() > 0.8 && warnings.contains(&Warning::CardsAstray), "{ranges} {warnings:?}");
}

#[test]
fn the_cards_own_size_gives_away_a_wrong_table_size() {
    let warnings = |size| Calibration::from_cards(&EMPTY, size, Some(&LENS), None).unwrap().warnings;
    assert!(warnings([SAMPLE_SIZE[1], SAMPLE_SIZE[0]]).contains(&Warning::SizeSwapped));
    let other_size = warnings([48.0, 36.0]);
    assert!(
        other_size.iter().any(|it| matches!(it, Warning::CardsOtherSize { card_in } if (card_in - 4.57).abs() < 0.2))
    );
}

#[test]
fn a_lens_is_not_used_for_another_camera_mode() {
    let refused = Calibration::from_cards(&shrunk(&EMPTY, &SAMPLE_CAMERA, 2).0, SAMPLE_SIZE, Some(&LENS), None);
    assert_says(refused.unwrap_err(), &["960x540", "1920x1080", "leave the lens out"]);
}

#[test]
fn cards_that_all_lie_inside_their_corners_are_reported_and_allowed_for() {
    let mut stage = Stage::with_cards(SIZE);
    for (_, at) in &mut stage.cards {
        *at = at.offset(0.25_f64.copysign(18.0 - at.x), 0.25_f64.copysign(12.0 - at.y));
    }
    let (calibration, ranges) = calibrate(&stage).unwrap();
    let is_of_cards = |warning: &Warning| matches!(warning, Warning::CardsInset { .. } | Warning::CardsAstray);
    assert!(calibration.warnings().iter().any(is_of_cards) && ranges.share_held() > 0.9, "{ranges} {calibration:?}");
}

#[test]
fn a_mirrored_picture_is_named() {
    let mirrored = crate::vision::photo::Photo::from_pixels(image::imageops::flip_horizontal(&EMPTY.pixels));
    assert_says(Calibration::from_cards(&mirrored, SAMPLE_SIZE, None, None).unwrap_err(), &["mirrored", "turn off"]);
}

#[test]
fn four_terms_with_no_label_may_be_a_fisheyes() {
    let matrix = "K: [1386., 0., 957.6, 0., 1386., 527.2, 0., 0., 1.]\n";
    for (rest, is_doubted) in [("D: [0.08, -0.2, 0, 0]", true), ("D: [0.08, -0.2, 0, 0, 0]", false)] {
        let lens = Lens::parse(&format!("{matrix}{rest}"), "lens.yml".as_ref()).unwrap();
        let calibration = Calibration::from_cards(&EMPTY, SAMPLE_SIZE, Some(&lens), None).unwrap();
        assert_eq!(calibration.warnings().contains(&Warning::MayBeFisheye), is_doubted, "{rest}");
    }
}
