//! From the sample snapshot's pixels to its true ranges.

use super::{assert_refused, sizes};
use crate::table::Rim;
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::{self, Progress, TableKnowledge};
use crate::vision::photo::Photo;
use crate::vision::scale::{Rectangle, Rulers, TapeMarks, calibrate, find_sheet};
use image::{Rgb, RgbImage};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const A4_IN: [f64; 2] = [210.0 / 25.4, 297.0 / 25.4];

#[derive(serde::Deserialize)]
pub struct Truth {
    pub sheet_corners: [PixelPoint; 4],
    distances: Vec<Range>,
}

#[derive(serde::Deserialize)]
struct Range {
    clicks: [PixelPoint; 2],
    distance_in: f64,
}

pub static PHOTO: LazyLock<Photo> = LazyLock::new(|| Photo::open(&sample("snapshot/photo.jpg")).unwrap());
pub static TRUTH: LazyLock<Truth> =
    LazyLock::new(|| serde_json::from_slice(&std::fs::read(sample("snapshot/truth.json")).unwrap()).unwrap());

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

pub fn sheet(corners: Option<[PixelPoint; 4]>) -> Rulers {
    Rulers { rectangle: Some(Rectangle { size_in: A4_IN, corners }), ..Rulers::default() }
}

#[track_caller]
fn assert_ranges_within(share: f64, calibration: Calibration, rulers: Rulers) {
    let table = TableKnowledge { bases: rulers.bases, ..TableKnowledge::new(calibration) };
    for Range { clicks, distance_in } in &TRUTH.distances[..4] {
        let ends: Vec<_> =
            detect::fit_clicks(&PHOTO, &table, clicks).unwrap().into_iter().map(|end| end.unwrap().base).collect();
        assert!(ends.iter().all(|end| end.rim == Rim::Fitted));
        let measured = ends[0].footprint.gap_to(&ends[1].footprint);
        assert!((measured / distance_in - 1.0).abs() < share, "{measured} for {distance_in}");
    }
}

#[test]
fn the_bases_alone_measure_it() {
    let rulers = Rulers { bases: sizes("25mm"), ..Rulers::default() };
    let calibration = calibrate(&PHOTO, &rulers, &Progress::default()).unwrap();
    assert!(calibration.scale_source().ends_with(" bases taken as 25 mm") && !calibration.has_table_edges());
    let [width, depth] = calibration.size_in();
    for pixel in [[0.0, 0.0], [1599.0, 0.0], [0.0, 1199.0], [1599.0, 1199.0]] {
        let at = calibration.table_from_image(pixel.into(), 0.0).unwrap();
        assert!((-0.1..width + 0.1).contains(&at.x) && (-0.1..depth + 0.1).contains(&at.y), "{at:?}");
    }

    let folder = tempfile::tempdir().unwrap();
    calibration.save(&folder.path().join("table.json")).unwrap();
    let again = Calibration::load(&folder.path().join("table.json")).unwrap().for_photo(&PHOTO).unwrap();
    assert!(again == calibration && again.warnings().is_empty());
    assert_ranges_within(0.03, calibration, rulers);
}

#[test]
fn one_clicked_base_measures_it() {
    let rulers = Rulers { clicked: Some((TRUTH.distances[0].clicks[0], sizes("25mm")[0])), ..Rulers::default() };
    assert_ranges_within(0.03, calibrate(&PHOTO, &rulers, &Progress::default()).unwrap(), rulers);
}

#[test]
fn the_sheet_alone_measures_it() {
    let calibration = calibrate(&PHOTO, &sheet(None), &Progress::default()).unwrap();
    assert_eq!(calibration.scale_source(), "a sheet of A4");
    assert_ranges_within(0.01, calibration, sheet(None));
}

#[test]
fn the_sheet_is_found_to_a_pixel_even_with_a_corner_hidden() {
    let mut hidden = PHOTO.clone();
    let corner = TRUTH.sheet_corners[0];
    imageproc::drawing::draw_filled_circle_mut(
        &mut hidden.pixels,
        (corner.x as i32, corner.y as i32),
        70,
        Rgb([60, 50, 40]),
    );
    for photo in [&*PHOTO, &hidden] {
        let found = find_sheet(photo, A4_IN).unwrap();
        assert!(
            TRUTH.sheet_corners.iter().all(|corner| found.iter().any(|at| at.distance_to(*corner) < 1.0)),
            "{found:?}"
        );
    }
    assert_refused(find_sheet(&PHOTO, [4.0, 12.0]), "was not found");
}

#[test]
fn rough_corners_in_any_order_settle_on_the_sheets_edges() {
    let rough = [2, 0, 3, 1]
        .map(|index| PixelPoint::new(TRUTH.sheet_corners[index].x + 2.0, TRUTH.sheet_corners[index].y - 2.0));
    let known = crate::vision::scale::check(&PHOTO, &sheet(Some(rough))).unwrap();
    for (settled, _) in known.rectangle.unwrap().seen {
        assert!(TRUTH.sheet_corners.iter().any(|corner| corner.distance_to(settled) < 1.0), "{settled:?}");
    }
}

#[test]
fn rulers_that_cannot_be_used_are_refused() {
    let blank = Photo::from_pixels(RgbImage::from_pixel(300, 200, Rgb([70, 110, 60])));
    let tape = |x: f64, inches| Rulers {
        tape: Some(TapeMarks { ends: [[9.0; 2].into(), [x, 9.0].into()], inches }),
        ..Rulers::default()
    };
    let tiny = Rectangle { size_in: [50.0 / 25.4, 0.5], corners: None };
    for (rulers, cause) in [
        (Rulers::default(), "nothing gives this photo a scale"),
        (Rulers { bases: sizes("25mm"), ..Rulers::default() }, "no base was found"),
        (sheet(None), "a sheet of A4 was not found"),
        (sheet(Some([[9.0; 2].into(); 4])), "the same place"),
        (sheet(Some([[f64::NAN; 2].into(); 4])), "not a place"),
        (Rulers { rectangle: Some(tiny), ..Rulers::default() }, "1.97 by 0.5 in"),
        (tape(200.0, f64::NAN), "cannot be used"),
        (tape(12.0, 12.0), "too close together"),
        (tape(400.0, 12.0), "outside this 300x200 photo"),
    ] {
        assert_refused(calibrate(&blank, &rulers, &Progress::default()), cause);
    }
    let crossroads = Photo::open(&sample("crossroads/empty.jpg")).unwrap();
    assert_refused(find_sheet(&crossroads, A4_IN), "found");
}
