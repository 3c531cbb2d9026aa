//! Lenses from chessboards, and from other programs' files.

use super::stage::Viewpoint;
use super::{BOARDS, EMPTY, LENS, SAMPLE_CAMERA, assert_says, in_repository};
use crate::units::TablePoint;
use crate::vision::calib::chessboard::Dropped;
use crate::vision::calib::{CalibrationError, Chessboard, ChessboardView, Lens};

fn fit(views: &[ChessboardView]) -> Result<Vec<(usize, Dropped)>, CalibrationError> {
    Lens::from_views(views, Chessboard::PRINTED).map(|report| report.dropped)
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(in_repository("tests/fixtures/calib").join(name)).unwrap()
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Lens, CalibrationError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Lens::load(file.path())
}

#[test]
fn the_sample_boards_give_the_sample_lens_within_its_stated_error() {
    let (found, truth) = (LENS.optics.terms(), SAMPLE_CAMERA.optics.terms());
    for term in 0..4 {
        let sigma = LENS.errors.iter().map(|error| error[term].powi(2)).sum::<f64>().sqrt();
        let miss = (found[term] - truth[term]).abs();
        assert!(miss < 3.0 * sigma && sigma < 3.0, "term {term} is {miss} px out, with a sigma of {sigma}");
    }
    assert!((found[4] - truth[4]).abs() < 0.005 && (found[5] - truth[5]).abs() < 0.02, "{found:?}");
}

#[test]
fn twelve_copies_of_one_view_are_refused() {
    assert_says(fit(&vec![BOARDS[0].clone(); 12]).unwrap_err(), &["too alike", "tilting"]);
}

#[test]
fn a_board_slid_about_and_never_tilted_is_refused() {
    let camera = Viewpoint { tilt_deg: 3.0, ..Viewpoint::USUAL }.over([30.0, 16.0]);
    let view = |index: u32| {
        let first = TablePoint::new(f64::from(index % 4) * 7.0, f64::from(index / 4) * 5.0);
        let corners = (0..54).map(|at| camera.project(first.offset((at % 9).into(), (at / 9).into()), 0.0).unwrap());
        ChessboardView { corners: corners.collect(), image_size: Viewpoint::USUAL.image_size }
    };
    assert_says(fit(&(0..12).map(view).collect::<Vec<_>>()).unwrap_err(), &["too alike"]);
}

#[test]
fn too_few_views_are_refused() {
    assert_says(fit(&BOARDS[..3]).unwrap_err(), &["only 3", "5 are needed"]);
    assert_says(fit(&[]).unwrap_err(), &["only 0"]);
    assert!(Chessboard::PRINTED.find(&EMPTY).is_none());
}

#[test]
fn bent_repeated_and_turned_views_are_dropped() {
    let mut views = BOARDS[..8].to_vec();
    views[2].corners.iter_mut().step_by(9).for_each(|corner| corner.y += 6.0);
    views.extend([BOARDS[0].clone(), ChessboardView { image_size: [1080, 1920], ..BOARDS[9].clone() }]);
    let dropped = fit(&views).unwrap();
    assert!(matches!(dropped[..], [(8, Dropped::Repeat), (9, Dropped::OtherSize), (2, Dropped::Misfit { .. })]));
}

#[test]
fn a_chessboard_is_two_counts() {
    assert_eq!(" 9 X 6 ".parse::<Chessboard>().unwrap(), Chessboard::PRINTED);
    for text in ["", "9", "9x", "2x6", "9x600", "9x6x2", "-9x6"] {
        assert_says(text.parse::<Chessboard>().unwrap_err(), &["as in 9x6"]);
    }
}

#[test]
fn opencv_and_ros_files_give_their_numbers_however_they_were_saved() {
    for text in ["opencv.yml", "opencv.json", "ros.yaml"].map(fixture) {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', " \r\n"));
        for bytes in [text.clone().into(), text.to_uppercase().into(), windows.into(), utf16] {
            let lens = load(bytes).unwrap();
            assert_eq!(lens.matrix(), [[1386.019, 0.0, 957.599], [0.0, 1386.019, 527.209], [0.0, 0.0, 1.0]]);
            assert_eq!(lens.distortion(), [0.04848, -0.126048, 6.9e-5, 0.000202, 0.0]);
            assert!(lens.optics_for([1920, 1080]).is_ok());
            assert_says(lens.optics_for([1280, 720]).unwrap_err(), &["1280x720", "leave the lens out"]);
        }
    }
}

#[test]
fn a_file_that_would_be_misread_is_refused() {
    let cases = [
        ("plumb_bob", "equidistant", "equidistant"),
        ("distortion_model: plumb_bob", "distorsion_model: equidistant", "distorsion_model"),
        ("camera_matrix", "camera_matrx", "camera_matrix"),
        ("distortion_coefficients", "coefficients", "distortion_coefficients"),
        ("image_height", "image_hieght", "image_hieght"),
        ("[1386.019, 0,", "[1386,019, 0,", "nine numbers"),
        ("[1386.019,", "[-1386.019,", "no lens has its numbers"),
        ("[1386.019,", "[.nan,", "no lens has its numbers"),
        ("0.04848, -0.126048,", "", "4, 5 or 8"),
        ("camera_name:", "camera_name: [", "not YAML"),
    ];
    for (right, wrong, cause) in cases {
        assert_says(load(fixture("ros.yaml").replacen(right, wrong, 1)).unwrap_err(), &[cause]);
    }
    assert_says(load("").unwrap_err(), &["not a usable lens file"]);
}
