//! Rulers that are not what they were said to be, painted into the sample snapshot.

use super::sample::{A4_IN, PHOTO, TRUTH, sheet};
use super::{assert_refused, sizes};
use crate::table::Shape;
use crate::units::PixelPoint;
use crate::vision::calib::framing::Framing;
use crate::vision::detect::{FreeRim, Progress};
use crate::vision::photo::Photo;
use crate::vision::scale::sheet_faults::from_unit_square;
use crate::vision::scale::{Rectangle, Rulers, calibrate, check, checks, find_sheet};
use image::{Rgb, RgbImage};
use imageproc::drawing::draw_polygon_mut;
use imageproc::point::Point;

/// Each is a level, and left, top, right and bottom, in lengths and widths of the sample's sheet from its far left corner.
fn painted(patches: &[(u8, [f64; 4])]) -> Photo {
    let ([b, a, d, c], mut photo) = (TRUTH.sheet_corners, PHOTO.clone());
    let plane = from_unit_square([a, b, c, d], Into::into).unwrap();
    for &(level, [left, top, right, bottom]) in patches {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(|at| plane.apply(at));
        let corners = corners.map(|[x, y]| Point::new(x.round() as i32, y.round() as i32));
        draw_polygon_mut(&mut photo.pixels, &corners, Rgb([level; 3]));
    }
    photo
}

#[test]
fn half_of_a_creased_sheet_is_not_taken_for_a_whole_one() {
    let half_risen =
        painted(&[(205, [0.5, 0.0, 1.0, 0.5]), (205, [0.5, 0.5, 1.0, 1.0]), (205, [0.9, -0.05, 1.0, 0.0])]);
    match find_sheet(&half_risen, A4_IN) {
        Ok(found) => assert!(found[0].distance_to(found[2]) > 650.0, "{found:?} is half of it"),
        refused => assert_refused(refused, "creased"),
    }
    let is_folded = |photo: &Photo| check(photo, &sheet(None)).unwrap().rectangle.unwrap().is_folded;
    assert!(is_folded(&painted(&[(215, [0.498, 0.0, 0.502, 1.0])])) && !is_folded(&PHOTO));
}

#[test]
fn an_untidy_pile_is_refused() {
    let pile = painted(&[(200, [0.029, 0.029, 1.03, 1.03]), (234, [0.032, 0.033, 1.032, 1.033])]);
    assert_refused(find_sheet(&pile, A4_IN), "lies on another");
}

#[test]
fn a_note_is_not_taken_for_the_printed_sheet_beside_it() {
    let line = |row: u32| (110, [0.08, 0.1 + 0.04 * f64::from(row), 0.9, 0.108 + 0.04 * f64::from(row)]);
    let printed: Vec<_> = (0..20).map(line).chain([(234, [0.35, -0.9, 0.85, -0.4])]).collect();
    assert_refused(find_sheet(&painted(&printed), A4_IN), "a larger, printed one");
}

#[test]
fn the_wrong_paper_is_told_by_its_shape_or_by_the_bases() {
    let said =
        |size_in, bases| Rulers { rectangle: Some(Rectangle { size_in, corners: None }), bases, ..Rulers::default() };
    let refusal = |rulers| calibrate(&PHOTO, &rulers, &Progress::default());
    assert_refused(refusal(said([8.5, 11.0], Vec::new())), "shaped like a sheet of A4, not a sheet of Letter");
    assert_refused(refusal(said([297.0 / 25.4, 420.0 / 25.4], sizes("25mm"))), "mm across, not 25 mm");
}

#[test]
fn a_photo_that_says_it_is_a_panorama_is_refused() {
    let panorama = Photo { is_panorama: true, ..PHOTO.clone() };
    assert_refused(calibrate(&panorama, &sheet(None), &Progress::default()), "this is a panorama");
}

#[test]
fn a_plain_backdrop_is_not_taken_for_a_screenshots_bars() {
    let framed = |is_shown: fn(u32, u32) -> bool| {
        let pixel = |x, y| if (200..650).contains(&x) && is_shown(x, y) { PHOTO.pixels[(x, y)] } else { Rgb([85; 3]) };
        Framing::of(&Photo::from_pixels(RgbImage::from_fn(800, 600, pixel))).size
    };
    assert_eq!(framed(|_, _| true), [450, 600]);
    assert_eq!(framed(|x, y| (x / 4..600 - x / 4).contains(&y)), [800, 600]);
}

#[test]
fn rims_on_bare_ground_and_scenery_give_no_scale() {
    let rim = |[x, y]: [f64; 2]| FreeRim {
        shape: Shape::Round,
        axes: [[[x - 28.0, y], [x + 28.0, y]], [[x, y - 24.0], [x, y + 24.0]]].map(|ends| ends.map(PixelPoint::from)),
        sides_in: [1.0; 2],
        is_square: true,
        covariance: Default::default(),
        clarity: 0.8,
        hull: 0.0,
        is_clicked: false,
        blur_in: 0.0,
    };
    let are_bases =
        |places: &[[f64; 2]]| checks::are_bases(&PHOTO, &Vec::from_iter(places.iter().copied().map(rim))).unwrap();
    let scenery = [[800.0, 900.0], [760.0, 1000.0], [1400.0, 500.0], [740.0, 200.0], [1240.0, 480.0]];
    assert!(!are_bases(&scenery) && !are_bases(&[&scenery[..], &[[425.0, 612.0]]].concat()));
    assert!(are_bases(&[[800.0, 900.0], [425.0, 612.0], [365.0, 706.0]]));

    let other_way_round = |at| FreeRim { axes: [rim(at).axes[1], rim(at).axes[0]], ..rim(at) };
    assert!(checks::are_bases(&PHOTO, &[[425.0, 612.0], [365.0, 706.0]].map(other_way_round)).unwrap());
}
