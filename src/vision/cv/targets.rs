//! Finds printed targets: ArUco markers and chessboards.

use super::pixels::{grey_mat, shrink_mat};
use super::{pixel, unshrunk};
use crate::units::PixelPoint;
use image::RgbImage;
use opencv::core::{Mat, Point2f, Size, TermCriteria, Vector};
use opencv::prelude::*;

opencv::opencv_branch_4! { use opencv::calib3d as chessboards; }
opencv::opencv_branch_5! { use opencv::objdetect as chessboards; }

const DICT_4X4_50: i32 = 0;
const CORNER_REFINE_SUBPIX: i32 = 1;
/// A chessboard is looked for in a copy no longer than this: the search is slow, and worse, on large pictures.
const CHESSBOARD_SEARCH_PX: i32 = 1400;

/// Each `DICT_4X4_50` marker's id and corners, clockwise from its own top left.
pub fn find_markers(pixels: &RgbImage) -> opencv::Result<Vec<(usize, [PixelPoint; 4])>> {
    let grey = grey_mat(pixels)?;
    let (mut corners, mut ids) = (Vector::<Vector<Point2f>>::new(), Vector::<i32>::new());
    #[cfg(not(any(opencv = "4.5", opencv = "4.6")))]
    {
        use opencv::objdetect::{ArucoDetector, DetectorParameters, RefineParameters, get_predefined_dictionary_i32};
        let mut options = DetectorParameters::default()?;
        options.set_corner_refinement_method(CORNER_REFINE_SUBPIX);
        options.set_corner_refinement_win_size(3);
        options.set_min_marker_perimeter_rate(0.02);
        // Above this, a card's white outline swallows the marker inside it.
        options.set_min_marker_distance_rate(0.02);
        ArucoDetector::new(&get_predefined_dictionary_i32(DICT_4X4_50)?, &options, RefineParameters::new_def()?)?
            .detect_markers_def(&grey, &mut corners, &mut ids)?;
    }
    #[cfg(any(opencv = "4.5", opencv = "4.6"))]
    {
        use opencv::aruco::{DetectorParameters, detect_markers, get_predefined_dictionary_i32};
        use opencv::core::no_array;
        let mut options = DetectorParameters::create()?;
        options.set_corner_refinement_method(CORNER_REFINE_SUBPIX);
        options.set_corner_refinement_win_size(3);
        options.set_min_marker_perimeter_rate(0.02);
        let dictionary = get_predefined_dictionary_i32(DICT_4X4_50)?;
        #[cfg(opencv = "4.5")]
        detect_markers(
            &grey,
            &dictionary,
            &mut corners,
            &mut ids,
            &options,
            &mut no_array(),
            &no_array(),
            &no_array(),
        )?;
        #[cfg(opencv = "4.6")]
        detect_markers(&grey, &dictionary, &mut corners, &mut ids, &options, &mut no_array())?;
    }
    let found = ids.iter().zip(corners).filter_map(|(id, corners)| {
        Some((usize::try_from(id).ok()?, corners.iter().map(pixel).collect::<Vec<_>>().try_into().ok()?))
    });
    Ok(found.collect())
}

/// A chessboard's inner corners, row by row, to a fraction of a pixel.
pub fn find_chessboard(pixels: &RgbImage, [across, down]: [u32; 2]) -> opencv::Result<Option<Vec<PixelPoint>>> {
    let grey = grey_mat(pixels)?;
    let pattern = Size::new(across as i32, down as i32);
    let longest = grey.cols().max(grey.rows());
    let search = |longest_px: i32| -> opencv::Result<Option<Vector<Point2f>>> {
        let small: Mat = shrink_mat(&grey, (longest + longest_px - 1) / longest_px)?;
        let flags = chessboards::CALIB_CB_ADAPTIVE_THRESH | chessboards::CALIB_CB_FAST_CHECK;
        let mut corners = Vector::<Point2f>::new();
        let found = chessboards::find_chessboard_corners(&small, pattern, &mut corners, flags)?;
        Ok(found.then(|| corners.iter().map(|corner| unshrunk(corner, &small, &grey)).collect()))
    };
    let mut corners = search(CHESSBOARD_SEARCH_PX)?;
    if corners.is_none() && longest > CHESSBOARD_SEARCH_PX {
        corners = search(CHESSBOARD_SEARCH_PX * 2)?;
    }
    let Some(mut corners) = corners else { return Ok(None) };

    // The window is as large as it can be without taking in the next corner.
    let rough: Vec<PixelPoint> = corners.iter().map(pixel).collect();
    let gaps = |apart: usize| rough.iter().zip(&rough[apart..]).map(|(one, next)| one.distance_to(*next));
    let square_px = gaps(1).chain(gaps(across as usize)).fold(f64::INFINITY, f64::min);
    let half_window = (square_px * 0.35).clamp(2.0, 25.0) as i32;
    let until = TermCriteria::new(opencv::core::TermCriteria_COUNT | opencv::core::TermCriteria_EPS, 40, 0.001)?;
    opencv::imgproc::corner_sub_pix(
        &grey,
        &mut corners,
        Size::new(half_window, half_window),
        Size::new(-1, -1),
        until,
    )?;
    Ok(Some(corners.iter().map(pixel).collect()))
}
