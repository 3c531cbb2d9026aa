//! Calibrating from four clicked corners.

use super::stage::{Stage, Viewpoint};
use super::{
    EMPTY, LENS, RIG, Ranges, SAMPLE_CAMERA, SAMPLE_CLICKS, SAMPLE_SIZE, WALK_UP, assert_says, clicks, shrunk,
};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::camera::Camera;
use crate::vision::calib::fit::table_corners;
use crate::vision::calib::{Calibration, CalibrationError, Warning};
use crate::vision::photo::Photo;
use rand::rngs::ChaCha12Rng;
use rand::{RngExt, SeedableRng};

const SIZE: [f64; 2] = [48.0, 36.0];

fn staged(view: Viewpoint, stage: &Stage) -> (Camera, Photo, [PixelPoint; 4]) {
    let truth = view.over(stage.size_in);
    (truth, stage.photo(&truth, view.image_size), clicks(&truth, stage.size_in, 1))
}

fn blank([width, height]: [u32; 2]) -> Photo {
    Photo::from_pixels(image::RgbImage::new(width, height))
}

#[test]
fn four_clicks_on_the_sample_beat_a_tape() {
    Ranges::of(&WALK_UP, &SAMPLE_CAMERA, 0.0).assert_within(0.02, 0.05);
    Ranges::of(&WALK_UP, &SAMPLE_CAMERA, 1.0).assert_within(0.08, 0.06);
}

#[test]
fn barrel_distortion_is_measured_from_the_edges() {
    let view = Viewpoint { focal: 0.95, distortion: [-0.28, 0.088, 0.0, 0.0, 0.0], ..Viewpoint::USUAL };
    let (truth, photo, corners) = staged(view, &Stage::bare([72.0, 48.0]));
    let calibration = Calibration::from_corners(&photo, [72.0, 48.0], corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 1.0).assert_within(0.08, 0.15);
    assert_eq!(calibration.warnings(), []);

    // With no edges to go by it is far worse, and says so.
    let unseen = Calibration::from_corners(&blank(view.image_size), [72.0, 48.0], corners, None, None).unwrap();
    let ranges = Ranges::of(&unseen, &truth, 1.0);
    assert!(ranges.error_p95() > 0.5 && ranges.median_interval() > 0.25, "{ranges}");
    assert!(ranges.share_held() > 0.95, "{ranges}");
    assert!(unseen.warnings().contains(&Warning::EdgesUnseen { found: 0 }));
}

#[test]
fn a_tilted_view_gives_the_cameras_place() {
    let (truth, photo, corners) = staged(Viewpoint { tilt_deg: 40.0, ..Viewpoint::USUAL }, &Stage::bare(SIZE));
    let found = Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap().camera_position_in();
    assert!((0..3).all(|axis| (found[axis] - truth.position_in()[axis]).abs() < 1.5), "{found:?}");
}

#[test]
fn straight_down_the_height_is_assumed_unless_exif_or_the_player_gives_it() {
    let view = Viewpoint { tilt_deg: 0.0, focal: 1.6, ..Viewpoint::USUAL };
    let (truth, photo, corners) = staged(view, &Stage::bare(SIZE));
    let with_exif = Photo { focal_px: Some(view.focal_px() * 1.02), ..photo.clone() };
    let on_hills = |photo: &Photo, height_in| {
        let calibration = Calibration::from_corners(photo, SIZE, corners, None, height_in).unwrap();
        let assumed = calibration.warnings().iter().any(|it| matches!(it, Warning::CameraHeightAssumed { .. }));
        let ranges = Ranges::of(&calibration, &truth, 3.0);
        assert!(ranges.share_held() > 0.9, "{ranges}");
        (assumed, ranges.0.iter().map(|range| range.1).fold(0.0, f64::max))
    };
    let (assumed, widest_in) = on_hills(&photo, None);
    assert!(assumed);
    for (assumed, interval_in) in [on_hills(&photo, Some(truth.position_in()[2])), on_hills(&with_exif, None)] {
        assert!(!assumed && interval_in < widest_in / 2.5, "{interval_in} against {widest_in}");
    }
}

#[test]
fn a_focal_length_that_the_perspective_contradicts_is_ignored() {
    let view = Viewpoint { tilt_deg: 40.0, ..Viewpoint::USUAL };
    let (truth, photo, corners) = staged(view, &Stage::bare(SIZE));
    let zoomed = Photo { focal_px: Some(view.focal_px() / 2.0), ..photo };
    let calibration = Calibration::from_corners(&zoomed, SIZE, corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 1.0).assert_within(0.08, 0.15);
    assert_eq!(calibration.warnings(), [Warning::ZoomedOrOtherShape]);
}

#[test]
fn a_side_that_is_not_as_stated_widens_the_error_to_match() {
    let (truth, photo, corners) = staged(Viewpoint { tilt_deg: 5.0, ..Viewpoint::USUAL }, &Stage::bare(SIZE));
    for (stated_in, warned) in [(48.35, false), (46.0, true)] {
        let calibration = Calibration::from_corners(&photo, [stated_in, SIZE[1]], corners, None, None).unwrap();
        let [from, to] = [4.0, 44.0].map(|x| truth.project(TablePoint::new(x, 18.0), 0.0).unwrap());
        let check = calibration.check_length(from, to, 40.0).unwrap();
        assert!(check.difference_in.abs() > 0.25 && check.agrees, "{check:?}");
        assert_eq!(calibration.warnings().iter().any(|it| matches!(it, Warning::OtherShape { .. })), warned);
    }
}

#[test]
fn the_edges_outvote_one_wild_click() {
    let (truth, photo, mut corners) = staged(Viewpoint::USUAL, &Stage::bare(SIZE));
    corners[2] = PixelPoint::new(corners[2].x - 14.0, corners[2].y + 11.0);
    let calibration = Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 0.0).assert_within(1.0 / 16.0, 0.08);
}

#[test]
fn the_clicks_choose_between_the_top_of_a_thick_board_and_its_bolder_foot() {
    let stage = Stage { sides: (0.5, [110.0, 120.0, 90.0]), surround: [20.0; 3], ..Stage::bare(SIZE) };
    let (truth, photo, corners) = staged(Viewpoint { tilt_deg: 45.0, ..Viewpoint::USUAL }, &stage);
    let calibration = Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 0.0).assert_within(0.06, 0.08);
}

#[test]
fn any_corner_may_be_first_and_corners_may_be_outside_the_photo() {
    let view = Viewpoint { bearing_deg: 178.0, tilt_deg: 45.0, fill: 1.15, ..Viewpoint::USUAL };
    let (truth, photo, corners) = staged(view, &Stage::bare(SIZE));
    assert!(corners.iter().any(|corner| corner.y > 720.0));
    let calibration = Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 1.0).assert_within(0.15, 0.25);
}

#[test]
fn a_small_rectangle_will_do_and_is_honest_far_outside_itself() {
    let corners = table_corners([11.0, 8.5]).map(|at| SAMPLE_CAMERA.project(at.offset(4.0, 9.0), 0.0).unwrap());
    let corners = corners.map(|corner| PixelPoint::new(corner.x.round(), corner.y.round()));
    let calibration = Calibration::from_corners(&EMPTY, [11.0, 8.5], corners, Some(&LENS), None).unwrap();
    let check = |from_x: f64| {
        let [from, to] = [from_x, from_x + 8.0].map(|x| SAMPLE_CAMERA.project(TablePoint::new(x, 12.0), 0.0).unwrap());
        calibration.check_length(from, to, 8.0).unwrap()
    };
    let (inside, outside) = (check(5.0), check(22.0));
    assert!(inside.agrees && outside.agrees && outside.allowed_in > inside.allowed_in, "{inside:?} {outside:?}");
}

#[test]
fn a_copy_shrunk_by_a_chat_app_works_with_a_wider_interval() {
    let (copy, truth) = shrunk(&EMPTY, &SAMPLE_CAMERA, 3);
    let calibration =
        Calibration::from_corners(&copy, SAMPLE_SIZE, clicks(&truth, SAMPLE_SIZE, 2), None, None).unwrap();
    Ranges::of(&calibration, &truth, 0.0).assert_within(0.08, 0.1);
    assert!(calibration.typical_error_in() > WALK_UP.typical_error_in());
}

#[test]
fn impossible_corners_are_refused_with_their_cure() {
    let [a, b, c, d] = SAMPLE_CLICKS;
    let cases = [
        ([a, [957.5, 61.5], b, c], "in a line"),
        ([[0.0, 0.0], [100.0, 100.0], [200.0, 200.0], [300.0, 300.0]], "in a line"),
        ([a, b, b, d], "corners 2 and 3 are the same"),
        ([a, b, c, [347.0, 84.0]], "corners 1 and 4 are the same"),
        ([a, b, d, c], "bow tie"),
        ([a, c, b, d], "bow tie"),
        ([a, d, c, b], "anticlockwise"),
        ([a, b, [600.0, 300.0], d], "corner 3 lies inside"),
        ([a, b, [1e9, 990.0], d], "corner 3 is not a place"),
        ([a, [f64::NAN, 40.0], c, d], "corner 2 is not a place"),
    ];
    for (corners, cause) in cases {
        let refused = Calibration::from_corners(&EMPTY, SAMPLE_SIZE, corners.map(Into::into), None, None);
        assert_says(refused.unwrap_err(), &[cause, "; "]);
    }
}

#[test]
fn impossible_sizes_and_heights_are_refused() {
    let with = |size, height| Calibration::from_corners(&EMPTY, size, SAMPLE_CLICKS.map(Into::into), None, height);
    for size in [[0.0, 48.0], [3.1, 0.9], [864.0, 576.0], [f64::NAN, 48.0]] {
        assert!(matches!(with(size, None), Err(CalibrationError::BadSize(_))));
    }
    assert!(matches!(with(SAMPLE_SIZE, Some(0.0)), Err(CalibrationError::BadCameraHeight(_))));
}

#[test]
fn a_small_stand_will_do_for_a_rectangle() {
    let corner = |(x, y)| SAMPLE_CAMERA.project([x, y].into(), 0.0).unwrap();
    let corners = [(14.0, 10.0), (15.5, 10.0), (15.5, 11.0), (14.0, 11.0)].map(corner);
    let calibration = Calibration::from_corners(&EMPTY, [1.5, 1.0], corners, None, None).unwrap();
    let measured = calibration.length(corner((13.0, 10.0)), corner((17.0, 13.0))).unwrap();
    assert!((measured.inches - 5.0).abs() < measured.uncertainty_in.min(0.25), "{measured:?}");
    assert_eq!(calibration.scale_source(), "the corners of a 1.5 x 1 in rectangle");
}

#[test]
fn the_source_of_the_scale_is_named_even_where_a_file_omits_it() {
    let mut first = serde_json::json!(*RIG);
    first.as_object_mut().unwrap().remove("source");
    for rig in [RIG.clone(), crate::upgrade::read(first).unwrap()] {
        assert_eq!(rig.scale_source(), "the corner cards on an 80 x 60 cm table");
        assert!(rig.has_table_edges());
    }
    assert_eq!(WALK_UP.scale_source(), "the corners of an 80 x 60 cm table");
}

#[test]
fn swapped_width_and_height_are_noticed() {
    let swapped = [SAMPLE_SIZE[1], SAMPLE_SIZE[0]];
    let overhead = Calibration::from_corners(&EMPTY, swapped, SAMPLE_CLICKS.map(Into::into), None, None).unwrap();
    assert!(overhead.warnings().contains(&Warning::SizeSwapped));
    assert!(overhead.typical_error_in() > 1.0);
    assert!(!WALK_UP.warnings().contains(&Warning::SizeSwapped));

    for (tilt_deg, bearing_deg) in [(20.0, 5.0), (45.0, 10.0), (40.0, 80.0), (50.0, 45.0)] {
        let view = Viewpoint { tilt_deg, bearing_deg, ..Viewpoint::USUAL };
        let corners = clicks(&view.over([72.0, 48.0]), [72.0, 48.0], 3);
        let warned = [[72.0, 48.0], [48.0, 72.0]].map(|size| {
            let calibration = Calibration::from_corners(&blank(view.image_size), size, corners, None, None).unwrap();
            calibration.warnings().contains(&Warning::SizeSwapped)
        });
        assert_eq!(warned, [false, true], "at a tilt of {tilt_deg}");
    }
}

#[test]
fn a_horizon_through_the_first_pixel_works_and_a_click_beyond_it_does_not() {
    // The horizon is `focal_px / tan(tilt)` above the lens's centre, which is 359.5 px down.
    let plain = Viewpoint { distortion: [0.0; 5], off_centre_px: [0.0; 2], roll_deg: 0.0, ..Viewpoint::USUAL };
    let view = Viewpoint { tilt_deg: (plain.focal_px() / 359.5).atan().to_degrees(), ..plain };
    let (truth, photo, _) = staged(view, &Stage::bare(SIZE));
    assert!(truth.project(TablePoint::new(0.0, -1e7), 0.0).unwrap().y.abs() < 0.1);

    let corners = table_corners(SIZE).map(|corner| truth.project(corner, 0.0).unwrap());
    let calibration = Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap();
    Ranges::of(&calibration, &truth, 0.0).assert_within(0.15, 0.4);
    let beyond = calibration.table_from_image(PixelPoint::new(640.0, -30.0), 0.0);
    assert_says(beyond.unwrap_err(), &["640,-30", "beyond the table's horizon"]);
    let above = calibration.table_from_image(PixelPoint::new(640.0, 400.0), 100.0);
    assert_says(above.unwrap_err(), &["not below the camera"]);
}

#[test]
fn a_taped_length_shows_a_wrong_size_that_the_corners_cannot() {
    let [from, to] = [[3.0, 4.0], [27.0, 11.0]].map(|at| SAMPLE_CAMERA.project(at.into(), 0.0).unwrap());
    let right = WALK_UP.check_length(from, to, 25.0).unwrap();
    assert!(right.agrees && right.difference_in.abs() < 0.03, "{right:?}");

    let too_large = SAMPLE_SIZE.map(|side| side * 1.02);
    let wrong = Calibration::from_corners(&EMPTY, too_large, SAMPLE_CLICKS.map(Into::into), None, None).unwrap();
    let wrong = wrong.check_length(from, to, 25.0).unwrap();
    assert!(!wrong.agrees && (wrong.difference_in - 0.5).abs() < 0.03, "{wrong:?}");
}

/// With each corner clicked so far outside both of its sides.
fn clicked_outside(stage: &Stage, outside_in: f64) -> Ranges {
    let (truth, photo, _) = staged(Viewpoint::USUAL, stage);
    let wider = table_corners(SIZE.map(|side| side + 2.0 * outside_in));
    let corners = wider.map(|at| truth.project(at.offset(-outside_in, -outside_in), 0.0).unwrap());
    Ranges::of(&Calibration::from_corners(&photo, SIZE, corners, None, None).unwrap(), &truth, 0.0)
}

#[test]
fn clicks_that_all_fall_inside_the_corners_or_outside_do_not_resize_the_table() {
    for outside_in in [-0.25, -0.12, 0.12, 0.25, 0.35] {
        let ranges = clicked_outside(&Stage::bare(SIZE), outside_in);
        assert!(ranges.share_held() > 0.95 && ranges.error_p95() < 0.08, "{outside_in}: {ranges}");
    }
}

#[test]
fn a_habit_of_clicking_outside_is_allowed_for_on_a_side_that_is_hidden() {
    let heap = |step: i32| (TablePoint::new(4.0 * f64::from(step), 0.0), 2.6, [40.0 + 15.0 * f64::from(step); 3]);
    let ranges = clicked_outside(&Stage { litter: (1..12).map(heap).collect(), ..Stage::bare(SIZE) }, 0.3);
    assert!(ranges.share_held() > 0.95 && ranges.median_interval() < 0.3, "{ranges}");
}

/// A strip of a cutting mat, seen from low down, with figures in front of its far side.
fn on_a_ruled_mat(seed: u64) -> Ranges {
    let (size_in, mat, mut chance) = ([12.0, 3.2], [50.0, 160.0, 130.0], ChaCha12Rng::seed_from_u64(seed));
    let mut between = |low: f64, high: f64| chance.random_range(low..high);
    let view = Viewpoint {
        image_size: [1240, 450],
        focal: between(1.5, 2.2),
        distortion: [0.0; 5],
        tilt_deg: between(55.0, 68.0),
        bearing_deg: between(-3.0, 3.0),
        roll_deg: between(-1.0, 1.0),
        fill: between(0.95, 1.1),
        ..Viewpoint::USUAL
    };
    let figure =
        |_| (TablePoint::new(between(0.5, 11.5), between(-0.3, 0.3)), 0.45, [0; 3].map(|_| between(20.0, 230.0)));
    let litter = (0..14).map(figure).collect();
    let stage = Stage { mat, surround: mat, mottle: 4.0, seed, litter, grid_in: Some(0.4), ..Stage::bare(size_in) };
    let (truth, photo, _) = staged(view, &stage);
    let corners = table_corners(size_in).map(|at| truth.project(at, 0.0).unwrap());
    Ranges::of(&Calibration::from_corners(&photo, size_in, corners, None, None).unwrap(), &truth, 0.0)
}

#[test]
fn true_corners_on_a_ruled_mat_give_the_plane_that_they_show() {
    // In each of these a bent lens would lead a side from one line to the next.
    for seed in [16, 29, 30] {
        let ranges = on_a_ruled_mat(seed);
        assert!(ranges.share_held() > 0.95 && ranges.error_p95() < 0.06, "seed {seed}: {ranges}");
    }
}

#[test]
fn straight_down_a_digital_zoom_is_honest_about_hills_whichever_way_it_was_counted() {
    let view = Viewpoint { tilt_deg: 3.0, focal: 2.0, ..Viewpoint::USUAL };
    let (truth, photo, corners) = staged(view, &Stage::bare(SIZE));
    for miscount in [0.5, 1.0, 2.0] {
        let zoomed = Photo { focal_px: Some(view.focal_px() * miscount), digital_zoom: 2.0, ..photo.clone() };
        let ranges = Ranges::of(&Calibration::from_corners(&zoomed, SIZE, corners, None, None).unwrap(), &truth, 2.0);
        assert!(ranges.share_held() > 0.95 && ranges.median_interval() < 0.1, "{miscount}: {ranges}");
    }
}

#[test]
fn straight_down_a_crop_that_keeps_its_focal_length_is_honest_about_hills() {
    let square_on = Viewpoint { tilt_deg: 3.0, bearing_deg: 0.0, roll_deg: 0.0, ..Viewpoint::USUAL };
    let view = Viewpoint { image_size: [1920, 1440], fill: 0.6, ..square_on };
    let (whole, photo, clicks) = staged(view, &Stage::bare(SIZE));
    // Tight round the table, of an odd size, and betrayed only by its tags.
    let crops = [([360, 270], [1200, 900], false), ([120, 90], [1508, 1131], false), ([60, 45], [1600, 1200], true)];
    for ([left, top], size, is_edited) in crops {
        let pixels = image::imageops::crop_imm(&photo.pixels, left, top, size[0], size[1]).to_image();
        let stated_px = Viewpoint { image_size: size, ..view }.focal_px();
        let crop = Photo { focal_px: Some(stated_px), is_edited, ..Photo::from_pixels(pixels) };
        let moved = |at: PixelPoint| PixelPoint::new(at.x - f64::from(left), at.y - f64::from(top));
        let calibration = Calibration::from_corners(&crop, SIZE, clicks.map(moved), None, None).unwrap();
        let (mut truth, centre) = (whole, moved(whole.optics.centre_px.into()));
        truth.optics.centre_px = [centre.x, centre.y];
        let ranges = Ranges::of(&calibration, &truth, 2.0);
        assert!(ranges.share_held() > 0.95 && ranges.median_interval() < 0.1, "{size:?}: {ranges}");
    }
}

#[test]
fn a_screenshot_is_calibrated_as_the_picture_in_it() {
    let (truth, photo, clicks) = staged(Viewpoint { tilt_deg: 40.0, ..Viewpoint::USUAL }, &Stage::bare(SIZE));
    let mut screen = image::RgbImage::new(1280, 2000);
    image::imageops::replace(&mut screen, &photo.pixels, 0, 300);
    let lowered = clicks.map(|click| PixelPoint::new(click.x, click.y + 300.0));
    let calibration = Calibration::from_corners(&Photo::from_pixels(screen), SIZE, lowered, None, None).unwrap();
    let mut truth = truth;
    truth.optics.centre_px[1] += 300.0;
    Ranges::of(&calibration, &truth, 1.0).assert_within(0.08, 0.1);
}

#[test]
fn the_cure_for_anticlockwise_corners_keeps_the_size() {
    let [a, b, c, d] = SAMPLE_CLICKS.map(PixelPoint::from);
    let refused = Calibration::from_corners(&EMPTY, SAMPLE_SIZE, [b, a, d, c], None, None);
    assert_says(refused.unwrap_err(), &["in the order 2, 1, 4, 3"]);
    let cured = Calibration::from_corners(&EMPTY, SAMPLE_SIZE, [a, b, c, d], None, None).unwrap();
    Ranges::of(&cured, &SAMPLE_CAMERA, 0.0).assert_within(0.02, 0.05);
}
