//! Finds a plain white sheet: a pale patch with four straight sides, of the right shape and with nothing on it.

use super::ScaleError;
use super::rectangle::other_paper;
use super::sheet_edges::{self, Line};
use super::sheet_faults::{self, Fault, from_unit_square};
use crate::units::PixelPoint;
use crate::vision::calib::corners::check_corners;
use crate::vision::calib::median::median;
use crate::vision::calib::optics::{Optics, half_diagonal_px};
use crate::vision::calib::sampler::Sampler;
use crate::vision::photo::Photo;
use image::{GrayImage, Luma};
use imageproc::contours::{BorderType, find_contours};
use imageproc::geometry::{contour_area, convex_hull};
use imageproc::point::Point;
use nalgebra::{Matrix3, Vector2, Vector3};
use rayon::prelude::*;

/// The longer side of the copy that is searched.
const SMALL_PX: u32 = 500;
const LEAST_SHARE_OF_PHOTO: f64 = 0.002;
/// Of its convex hull, which leaves room for figures that stand on it or before it.
const LEAST_SOLIDITY: f64 = 0.7;
/// Of each side, in the small copy.
const LEAST_SHARE_SEEN: f64 = 0.4;
/// How far its proportions and its corners may be from true, as a share, under the lens that suits it best.
const MOST_MISSHAPE: f64 = 0.05;
const LEAST_SHARE_PLAIN: f64 = 0.8;
/// Its weakest colour over its strongest: white paper under a warm lamp.
const LEAST_WHITENESS: f64 = 0.55;
/// Two rectangles whose sides differ by this ratio are not the same sheet, or two of one size.
const ANOTHER_SIZE: f64 = 1.2;

/// The corners, clockwise, of the largest plain sheet that could be of this size, or be mistaken for it.
pub fn find_sheet(photo: &Photo, size_in: [f64; 2]) -> Result<[PixelPoint; 4], ScaleError> {
    let small = Sampler::shrunk(&photo.pixels, photo.size()[0].max(photo.size()[1]).div_ceil(SMALL_PX));
    let rectangles = pale_rectangles(photo, &small, size_in);
    let plain = rectangles.iter().filter(|it| share_bare(**it, &small).is_some_and(|share| share > LEAST_SHARE_PLAIN));
    let extent = |[a, b, c, d]: &[PixelPoint; 4]| a.distance_to(*c) * b.distance_to(*d);
    let sheet = *plain.max_by(|a, b| extent(a).total_cmp(&extent(b))).ok_or_else(|| {
        let [width, height] = photo.size();
        if 5 * width > 8 * height { ScaleError::NoStraightSheet } else { ScaleError::NoSheet(size_in) }
    })?;
    let is_printed_and_larger = |other: &[PixelPoint; 4]| {
        size_beside(sheet, *other).is_some_and(|ratio| ratio > ANOTHER_SIZE) && share_bare(*other, &small).is_some()
    };
    match sheet_faults::fault(photo, sheet) {
        Some(Fault::Part) => Err(ScaleError::PartOfASheet),
        Some(Fault::Pile) => Err(ScaleError::PileOfSheets),
        _ if rectangles.iter().any(is_printed_and_larger) => Err(ScaleError::TwoSheets(size_in)),
        Some(Fault::Fold) | None => Ok(sheet),
    }
}

/// How many times as large `other` is on the table as `sheet`, whatever their places in the photo.
fn size_beside(sheet: [PixelPoint; 4], other: [PixelPoint; 4]) -> Option<f64> {
    let plane = from_unit_square(sheet, Into::into)?.0;
    let on_sheet = Matrix3::from_fn(|row, column| plane[row][column]).try_inverse()?;
    let [a, b, c, d] = other.map(|corner| on_sheet * Vector3::new(corner.x, corner.y, 1.0)).map(|at| at.xy() / at.z);
    Some(((c - a).perp(&(d - b)).abs() / 2.0).sqrt())
}

fn pale_rectangles(photo: &Photo, small: &Sampler, size_in: [f64; 2]) -> Vec<[PixelPoint; 4]> {
    let (width, height) = small.pixels().dimensions();
    let sheets_at = |level: u8| {
        let is_pale = |x, y| Luma([u8::from(small.pixels()[(x, y)].0.iter().all(|&colour| colour > level))]);
        let patches = find_contours::<i32>(&GrayImage::from_fn(width, height, is_pale));
        let outer = patches.iter().filter(|patch| patch.border_type == BorderType::Outer);
        let rough = outer.filter_map(|patch| four_sides(&patch.points, [width, height]));
        let traced = rough.filter_map(|corners| {
            let corners = corners.map(|corner| small.in_photo(corner));
            Some(sheet_edges::trace(photo, corners, 3.0 * small.step())?.map(|(corner, _)| corner))
        });
        let is_sheet = |corners: &[PixelPoint; 4]| {
            let is_shaped_as = |size_in| misshape(*corners, size_in, photo).is_some_and(|share| share < MOST_MISSHAPE);
            check_corners(*corners, photo.size()).is_ok()
                && (is_shaped_as(size_in) || other_paper(size_in).is_some_and(is_shaped_as))
        };
        traced.filter(is_sheet).collect::<Vec<_>>()
    };
    (4..16).into_par_iter().flat_map_iter(|step| sheets_at(16 * step)).collect()
}

/// The corners where an outline's four longest straight runs meet. A corner itself may be hidden or out of the photo.
fn four_sides(outline: &[Point<i32>], [width, height]: [u32; 2]) -> Option<[PixelPoint; 4]> {
    const TRIALS: usize = 48;
    let area = contour_area(outline);
    if area < LEAST_SHARE_OF_PHOTO * f64::from(width * height)
        || area < LEAST_SOLIDITY * contour_area(&convex_hull(outline))
    {
        return None;
    }
    let inside = |at: &&Point<i32>| at.x > 0 && at.y > 0 && at.x < width as i32 - 1 && at.y < height as i32 - 1;
    let mut left: Vec<Vector2<f64>> =
        outline.iter().filter(inside).map(|at| Vector2::new(at.x.into(), at.y.into())).collect();
    let mut sides: Vec<(Line, usize)> = Vec::new();
    for _ in 0..4 {
        let count = left.len();
        let chord = |from: usize| Line::through(&[left[from], left[(from + count / 10) % count]]);
        let is_on = |line: &Line, at: &Vector2<f64>| line.offset_of(*at).abs() < 1.3;
        let chords = (0..count).step_by(count / TRIALS + 1).filter_map(chord);
        let best = chords.max_by_key(|line| left.iter().filter(|at| is_on(line, at)).count())?;
        let run: Vec<Vector2<f64>>;
        (run, left) = left.iter().partition(|at| is_on(&best, at));
        sides.push((Line::through(&run)?, run.len()));
    }
    let middle = sides.iter().map(|(line, _)| line.centre).sum::<Vector2<f64>>() / 4.0;
    let bearing = |(line, _): &(Line, usize)| (line.centre.y - middle.y).atan2(line.centre.x - middle.x);
    sides.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    let corners = sheet_edges::corners([0, 1, 2, 3].map(|side| sides[side].0))?;
    let is_seen = |side: usize| {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        sides[side].1 as f64 > LEAST_SHARE_SEEN * (to.x - from.x).abs().max((to.y - from.y).abs())
    };
    (0..4).all(is_seen).then_some(corners)
}

fn misshape(corners: [PixelPoint; 4], size_in: [f64; 2], photo: &Photo) -> Option<f64> {
    let optics = Optics::centred(half_diagonal_px(photo.size()), [0.0; 2], photo.size());
    let plane = from_unit_square(corners, |corner| optics.ray_from_pixel(corner))?.0;
    let under = |step: i32| {
        let zoom = (0.04 * f64::from(step)).exp();
        let [a, b] = [0, 1].map(|side| Vector3::new(plane[0][side], plane[1][side], plane[2][side] * zoom));
        let proportions = (a.norm() / b.norm()).ln().abs() - (size_in[0] / size_in[1]).ln().abs();
        proportions.hypot(a.normalize().dot(&b.normalize()))
    };
    (-15..40).map(under).reduce(f64::min)
}

/// How much of it is even, as it is under a shadow but not under print. `None` unless it is white.
fn share_bare(corners: [PixelPoint; 4], small: &Sampler) -> Option<f64> {
    const STEPS: u32 = 14;
    let plane = from_unit_square(corners, Into::into)?;
    let place =
        |index: u32| plane.apply([index % STEPS, index / STEPS].map(|at| f64::from(at + 2) / f64::from(STEPS + 3)));
    let spot = |[x, y]: [f64; 2]| {
        let colour = small.colour(PixelPoint::new(x, y))?;
        let around = [(1.5, 0.0), (-1.5, 0.0), (0.0, 1.5), (0.0, -1.5)];
        let greys = around.map(|(dx, dy)| small.grey(PixelPoint::new(x + dx * small.step(), y + dy * small.step())));
        let ratio = |all: &[f64]| all.iter().copied().fold(255.0, f64::min) / all.iter().copied().fold(1.0, f64::max);
        Some((ratio(&greys.into_iter().collect::<Option<Vec<_>>>()?) > 0.93, ratio(&colour)))
    };
    let spots: Vec<(bool, f64)> = (0..STEPS * STEPS).map(place).filter_map(spot).collect();
    let is_white = median(spots.iter().map(|spot| spot.1)).is_some_and(|whiteness| whiteness > LEAST_WHITENESS);
    is_white.then(|| spots.iter().filter(|(is_even, _)| *is_even).count() as f64 / spots.len() as f64)
}
