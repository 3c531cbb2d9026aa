//! Finds the same spots in two pictures taken from different places.

use super::pixels::{grey_mat, shrink_mat};
use super::{pixel, unshrunk};
use crate::units::PixelPoint;
use image::RgbImage;
use opencv::core::{DMatch, KeyPoint, Mat, Vector, no_array};
use opencv::prelude::*;

opencv::opencv_branch_4! { use opencv::features2d::{BFMatcher, SIFT}; }
opencv::opencv_branch_5! { use opencv::features::{BFMatcher, SIFT}; }

/// SIFT's time and memory follow the pixel count, and the matches need only be rough.
const LONGEST_PX: i32 = 1100;
const MOST_FEATURES: usize = 2000;
/// A match counts when the next best is this much worse.
const DISTINCT_RATIO: f32 = 0.8;

/// Likely pairs, some of them wrong.
pub fn match_features(first: &RgbImage, second: &RgbImage) -> opencv::Result<Vec<(PixelPoint, PixelPoint)>> {
    let ((first_spots, first_looks), (second_spots, second_looks)) = (features(first)?, features(second)?);
    if first_spots.len() < 2 || second_spots.len() < 2 {
        return Ok(Vec::new());
    }
    let mut nearest = Vector::<Vector<DMatch>>::new();
    BFMatcher::new_def()?.knn_train_match_def(&first_looks, &second_looks, &mut nearest, 2)?;
    let pairs = nearest.iter().filter_map(|two| match two.as_slice() {
        [best, next] if best.distance < DISTINCT_RATIO * next.distance => {
            Some((*first_spots.get(best.query_idx as usize)?, *second_spots.get(best.train_idx as usize)?))
        }
        _ => None,
    });
    Ok(pairs.collect())
}

fn features(pixels: &RgbImage) -> opencv::Result<(Vec<PixelPoint>, Mat)> {
    let grey = grey_mat(pixels)?;
    let small = shrink_mat(&grey, (grey.cols().max(grey.rows()) + LONGEST_PX - 1) / LONGEST_PX)?;
    // Mats are low in contrast, and SIFT's threshold is absolute.
    let mut even = Mat::default();
    opencv::imgproc::equalize_hist(&small, &mut even)?;
    let (mut keypoints, mut looks) = (Vector::<KeyPoint>::new(), Mat::default());
    SIFT::create_def()?.detect_and_compute_def(&even, &no_array(), &mut keypoints, &mut looks)?;

    // Large features outlast a change of viewpoint; the smallest are mostly noise.
    let mut kept: Vec<(usize, KeyPoint)> = keypoints.iter().enumerate().collect();
    kept.sort_by(|(_, a), (_, b)| (b.size() * b.response()).total_cmp(&(a.size() * a.response())));
    kept.truncate(MOST_FEATURES);
    let rows = kept.iter().map(|(row, _)| looks.at_row::<f32>(*row as i32)).collect::<opencv::Result<Vec<_>>>()?;
    let spots = kept.iter().map(|(_, keypoint)| pixel(unshrunk(keypoint.pt(), &small, &grey))).collect();
    Ok((spots, if rows.is_empty() { Mat::default() } else { Mat::from_slice_2d(&rows)? }))
}
