//! Finds the four ArUco markers of the corner cards, to about a pixel.

use super::homography::Homography;
use super::sampler::Sampler;
use crate::units::PixelPoint;
use image::RgbImage;
use imageproc::contours::{BorderType, find_contours};
use imageproc::filter::box_filter;
use imageproc::geometry::{contour_area, convex_hull};
use imageproc::point::Point;
use rayon::prelude::*;

/// Markers 0 to 3 of `DICT_4X4_50`, row by row from the top left; 1 is white.
pub const CODES: [u16; 4] =
    [0b1011_0101_0011_0010, 0b0000_1111_1001_1010, 0b0011_0011_0010_1101, 0b1001_1001_0100_0110];
/// In cells. A marker is six wide, with its black border.
pub const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]];
/// A pixel is dark when it is this many levels below the mean of those within one of the radii. The small radius parts
/// a distant marker from a dark mat, and the large one outlines a blurred marker.
const DARKER_BY: u8 = 7;
const RADII_PX: [u32; 2] = [3, 11];
/// Two pixels to a cell.
const LEAST_SIDE_PX: f64 = 11.0;

/// Each one's id and its corners, clockwise from its own top left. One may be listed twice.
pub fn find_markers(pixels: &RgbImage) -> Vec<(usize, [PixelPoint; 4])> {
    let (grey, sampler) = (image::imageops::grayscale(pixels), Sampler::full_size(pixels));
    let outlines = RADII_PX.par_iter().filter(|_| !grey.is_empty()).flat_map_iter(|&radius| {
        let mut dark = box_filter(&grey, radius, radius);
        dark.iter_mut().zip(grey.iter()).for_each(|(mean, own)| *mean = (mean.saturating_sub(*own) > DARKER_BY).into());
        find_contours::<i32>(&dark).into_iter().filter(|it| it.border_type == BorderType::Outer)
    });
    let long = outlines.filter(|outline| outline.points.len() as f64 > 2.8 * LEAST_SIDE_PX);
    long.filter_map(|outline| read(&sampler, quadrilateral(outline.points)?)).collect()
}

/// Its corners, clockwise, if an outline has four.
fn quadrilateral(outline: Vec<Point<i32>>) -> Option<[PixelPoint; 4]> {
    let (area, hull) = (contour_area(&outline), convex_hull(outline));
    let hull: Vec<_> = hull.iter().map(|it| PixelPoint::new(it.x.into(), it.y.into())).collect();
    let best = |by: &dyn Fn(PixelPoint) -> f64| hull.iter().copied().max_by(|a, b| by(*a).total_cmp(&by(*b)));
    let outside =
        |a: PixelPoint, b: PixelPoint, it: PixelPoint| (b.y - a.y) * (it.x - a.x) - (b.x - a.x) * (it.y - a.y);
    let beyond = |a: PixelPoint, b: PixelPoint| best(&|it| outside(a, b, it));
    // The farthest point from any other is a corner, and so is the farthest to either side of a diagonal.
    let first = best(&|it| it.distance_to(hull[0]))?;
    let third = best(&|it| it.distance_to(first))?;
    let (second, fourth) = (beyond(first, third)?, beyond(third, first)?);
    let corners = [beyond(fourth, second)?, second, beyond(second, fourth)?, fourth];
    let own = (outside(corners[0], corners[2], second) - outside(corners[0], corners[2], fourth)) / 2.0;
    let is_large = (0..4).all(|at| corners[at].distance_to(corners[(at + 1) % 4]) > LEAST_SIDE_PX / 2.0);
    // The outline runs through the middles of the outermost dark pixels, and blur has rounded its corners.
    let widened = |at: usize| {
        let (corner, opposite) = (corners[at], corners[(at + 2) % 4]);
        let share = 0.9 / corner.distance_to(opposite);
        PixelPoint::new(corner.x + share * (corner.x - opposite.x), corner.y + share * (corner.y - opposite.y))
    };
    (is_large && (0.8..1.25).contains(&(own / area))).then(|| std::array::from_fn(widened))
}

/// Which marker lies within the corners, whichever way it is turned.
fn read(sampler: &Sampler, mut corners: [PixelPoint; 4]) -> Option<(usize, [PixelPoint; 4])> {
    (0..4).find_map(|_| {
        corners.rotate_left(1);
        let photo_from_cells =
            Homography::fit(&Vec::from_iter(CORNERS.into_iter().zip(corners.map(Into::into))), [3.0; 2])?;
        let cell = |at: u8| sampler.grey(photo_from_cells.apply([at % 6, at / 6].map(|it| f64::from(it) + 0.5)).into());
        let cells = (0..36).map(cell).collect::<Option<Vec<_>>>()?;
        let is_white = |code: u16, at: usize| match (at % 6, at / 6) {
            (x @ 1..5, y @ 1..5) => code >> (20 - 4 * y - x) & 1 == 1,
            _ => false,
        };
        // Every white cell is lighter than every black one, so no level need be chosen between them.
        let fits = |code: &u16| {
            let levels = |white: bool| (0..36).filter(move |at| is_white(*code, *at) == white).map(|at| cells[at]);
            levels(true).fold(f64::MAX, f64::min) > levels(false).fold(0.0, f64::max)
        };
        Some((CODES.iter().position(fits)?, corners))
    })
}
