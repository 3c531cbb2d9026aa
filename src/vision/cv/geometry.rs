//! OpenCV's fits: a lens from chessboard views, and the matches that agree on one plane.

use super::point;
use crate::units::PixelPoint;
use opencv::core::{Mat, Point2f, Point3f, Size, TermCriteria, Vector};
use opencv::prelude::*;

opencv::opencv_branch_4! {
    use opencv::calib3d::{self as calib, RANSAC, find_homography_ext as find_homography};
}
opencv::opencv_branch_5! {
    use opencv::{calib, geometry::{RANSAC, find_homography}};
}

pub struct LensFit {
    pub rms_px: f64,
    /// Both focal lengths, the centre, then k1, k2, p1, p2 and k3.
    pub terms: [f64; 9],
    /// Each view's rotation vector, then its translation in squares.
    pub poses: Vec<[f64; 6]>,
}

/// `board` holds each corner's place in squares, in the order of every view.
pub fn fit_lens(
    board: &[[f64; 2]],
    views: &[&[PixelPoint]],
    image_size: [u32; 2],
    with_k3: bool,
) -> opencv::Result<LensFit> {
    let board = || board.iter().map(|&[x, y]| Point3f::new(x as f32, y as f32, 0.0)).collect::<Vector<_>>();
    let boards: Vector<Vector<Point3f>> = views.iter().map(|_| board()).collect();
    let seen: Vector<Vector<Point2f>> = views.iter().map(|view| view.iter().copied().map(point).collect()).collect();
    let (mut matrix, mut distortion) = (Mat::default(), Mat::default());
    let (mut turns, mut shifts) = (Vector::<Mat>::new(), Vector::<Mat>::new());
    let rms_px = calib::calibrate_camera(
        &boards,
        &seen,
        Size::new(image_size[0] as i32, image_size[1] as i32),
        &mut matrix,
        &mut distortion,
        &mut turns,
        &mut shifts,
        if with_k3 { 0 } else { calib::CALIB_FIX_K3 },
        TermCriteria::new(opencv::core::TermCriteria_COUNT | opencv::core::TermCriteria_EPS, 60, 1e-10)?,
    )?;
    let ([fx, _, cx, _, fy, cy], [k1, k2, p1, p2, k3]) = (leading(&matrix)?, leading(&distortion)?);
    let poses = turns.iter().zip(shifts).map(|(turn, shift)| {
        let ([a, b, c], [x, y, z]) = (leading(&turn)?, leading(&shift)?);
        Ok([a, b, c, x, y, z])
    });
    Ok(LensFit { rms_px, terms: [fx, fy, cx, cy, k1, k2, p1, p2, k3], poses: poses.collect::<opencv::Result<_>>()? })
}

/// For each pair, whether it follows the homography that most pairs do, to `tolerance` in the second point's units.
pub fn agree_on_a_plane(pairs: &[([f64; 2], [f64; 2])], tolerance: f64) -> opencv::Result<Vec<bool>> {
    let from: Vector<Point2f> = pairs.iter().map(|pair| point(pair.0.into())).collect();
    let to: Vector<Point2f> = pairs.iter().map(|pair| point(pair.1.into())).collect();
    let mut agrees = Vector::<u8>::new();
    if pairs.len() < 4 || find_homography(&from, &to, RANSAC, tolerance, &mut agrees, 4000, 0.999)?.empty() {
        return Ok(vec![false; pairs.len()]);
    }
    Ok(agrees.iter().map(|flag| flag != 0).collect())
}

fn leading<const N: usize>(mat: &Mat) -> opencv::Result<[f64; N]> {
    let numbers = mat.data_typed::<f64>()?.first_chunk().copied();
    numbers.ok_or_else(|| opencv::Error::new(opencv::core::StsBadSize, "a result has too few numbers"))
}
