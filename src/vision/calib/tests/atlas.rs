//! Close-ups from any side, placed by the photos before them.

use super::clicks;
use super::stage::{Stage, Viewpoint};
use crate::units::TablePoint;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::{Aligner, Atlas, Calibration, CalibrationError, frame_together};
use crate::vision::photo::Photo;

const SIZE: [f64; 2] = [36.0, 24.0];

/// Of about a square foot whose corner is `corner`.
fn close_up(stage: &Stage, corner: [f64; 2], bearing_deg: f64) -> (Photo, Camera) {
    let view = Viewpoint { image_size: [768, 1024], tilt_deg: 45.0, bearing_deg, ..Viewpoint::USUAL };
    let truth = view.over([10.0, 10.0]).with_origin_called(corner.into());
    (stage.photo(&truth, view.image_size), truth)
}

fn whole_table(stage: &Stage) -> (Calibration, Photo) {
    let truth = Viewpoint::USUAL.over(SIZE);
    let photo = stage.photo(&truth, Viewpoint::USUAL.image_size);
    (Calibration::from_corners(&photo, SIZE, clicks(&truth, SIZE, 0), None, None).unwrap(), photo)
}

fn error_in(placed: &Calibration, truth: &Camera, at: [f64; 2]) -> f64 {
    placed.table_from_image(truth.project(at.into(), 0.0).unwrap(), 0.0).unwrap().distance_to(at.into())
}

#[test]
fn a_close_up_from_the_far_side_is_placed_and_another_table_is_not() {
    let stage = Stage::bare(SIZE);
    let (calibration, first) = whole_table(&stage);
    let mut aligner = Aligner::new(calibration, &first);
    let (photo, truth) = close_up(&stage, [24.0, 12.0], 200.0);
    let placed = aligner.align(&photo).unwrap();
    assert!([[25.0, 13.0], [33.0, 21.0]].into_iter().all(|at| error_in(&placed, &truth, at) < 0.15));
    assert!(aligner.align(&close_up(&Stage { seed: 77, ..Stage::bare(SIZE) }, [24.0, 12.0], 200.0).0).is_err());
}

#[test]
fn a_photo_is_placed_by_any_earlier_one_and_the_plane_grows_to_hold_them() {
    let stage = Stage::bare(SIZE);
    let (table, first) = whole_table(&stage);
    let [(left, _), (middle, _), (right, truth)] =
        [([1.0, 7.0], 0.0), ([10.0, 7.0], 10.0), ([20.0, 7.0], 0.0)].map(|(at, bearing)| close_up(&stage, at, bearing));
    let mut anchor = Aligner::new(table, &first).align(&left).unwrap();
    let mut atlas = Atlas::default();
    atlas.add(anchor.clone(), &left);
    atlas.add(atlas.place(&middle).unwrap(), &middle);
    atlas.add(anchor.clone(), &left);
    let mut placed = atlas.place(&right).unwrap();
    assert!(error_in(&placed, &truth, [25.0, 12.0]) < 0.4, "{}", error_in(&placed, &truth, [25.0, 12.0]));

    let apart = |views: [&Calibration; 2]| views.map(|it| it.table_from_image([384.0, 512.0].into(), 0.0).unwrap());
    let [a, b] = apart([&anchor, &placed]);
    anchor.size_in = [12.0; 2];
    frame_together(&mut [&mut anchor, &mut placed], 0.0);
    let [c, d] = apart([&anchor, &placed]);
    assert!((a.distance_to(b) - c.distance_to(d)).abs() < 1e-6 && d.x < anchor.size_in()[0] && c.x > 0.0);
}

#[test]
fn four_clicks_place_a_photo_of_a_plain_cloth() {
    let stage = Stage { mottle: 0.0, ..Stage::bare(SIZE) };
    let ((table, first), (photo, truth)) = (whole_table(&stage), close_up(&stage, [4.0, 4.0], 120.0));
    let pair = |at: [f64; 2]| {
        [table.image_from_table(TablePoint::from(at), 0.0), truth.project(at.into(), 0.0)].map(Option::unwrap)
    };
    let mut pairs = [[5.0, 5.0], [13.0, 5.0], [13.0, 13.0], [5.0, 13.0]].map(pair);
    assert!(error_in(&table.by_clicks(&first, &photo, &pairs).unwrap(), &truth, [9.0, 10.0]) < 0.1);
    (pairs[0][1], pairs[1][1]) = (pairs[1][1], pairs[0][1]);
    for wrong in [&pairs[..], &pairs[2..], &[pairs[2]; 4]] {
        assert!(matches!(table.by_clicks(&first, &photo, wrong), Err(CalibrationError::ClicksDisagree)));
    }
}
