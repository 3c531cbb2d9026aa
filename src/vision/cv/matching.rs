//! Describes the distinct spots of a picture, so that they can be known in another.

use super::pixel;
use crate::units::PixelPoint;
use image::GrayImage;
use opencv::core::{KeyPoint, Mat, Size, Vector, no_array};
use opencv::prelude::*;

opencv::opencv_branch_4! { use opencv::features2d::SIFT; }
opencv::opencv_branch_5! { use opencv::features::SIFT; }

pub struct Feature {
    pub at: PixelPoint,
    pub size_px: f64,
    pub angle_deg: f64,
    /// Of length one, so that the product of two says how alike they are.
    pub look: Vec<f32>,
}

/// The likeliest to outlast a change of viewpoint come first. The smallest are mostly noise.
pub fn find_features(picture: &GrayImage) -> opencv::Result<Vec<Feature>> {
    let grey = Mat::new_rows_cols_with_data(picture.height() as i32, picture.width() as i32, picture.as_raw())?;
    // Mats are low in contrast, and SIFT's threshold is absolute.
    let mut even = Mat::default();
    opencv::imgproc::create_clahe(5.0, Size::new(8, 8))?.apply(&grey, &mut even)?;
    let (mut keypoints, mut looks) = (Vector::<KeyPoint>::new(), Mat::default());
    SIFT::create_def()?.detect_and_compute_def(&even, &no_array(), &mut keypoints, &mut looks)?;

    let mut ranked: Vec<_> =
        keypoints.iter().enumerate().map(|(row, it)| (it.size() * it.response(), row, it)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let feature = |(_, row, keypoint): (f32, usize, KeyPoint)| {
        let bins = looks.at_row::<f32>(row as i32)?;
        let sum = bins.iter().sum::<f32>().max(1.0);
        let look = bins.iter().map(|bin| (bin / sum).sqrt()).collect();
        Ok(Feature {
            at: pixel(keypoint.pt()),
            size_px: keypoint.size().into(),
            angle_deg: keypoint.angle().into(),
            look,
        })
    };
    ranked.into_iter().map(feature).collect()
}
