//! Finds a chessboard, and fits a lens to views of one.

use crate::units::PixelPoint;
use crate::vision::calib::LensFit;
use image::RgbImage;
use opencv::core::{Mat, Point2f, Point3f, Size, TermCriteria, TermCriteria_COUNT, TermCriteria_EPS, Vec3b, Vector};
use opencv::imgproc;
use opencv::prelude::*;

opencv::opencv_branch_4! { use opencv::{calib3d as calib, calib3d as chessboards}; }
opencv::opencv_branch_5! { use opencv::{calib, objdetect as chessboards}; }

/// A chessboard is looked for in a copy no longer than this: the search is slow, and worse, on large pictures.
const SEARCH_PX: i32 = 1400;

pub fn can_measure_lenses() -> Result<(), String> {
    Ok(())
}

/// Its inner corners, row by row, to a fraction of a pixel.
pub fn find_chessboard(pixels: &RgbImage, corners: [u32; 2]) -> Option<Vec<PixelPoint>> {
    // OpenCV fails only on a picture too small to hold a board.
    inner_corners(pixels, corners).ok()?
}

fn inner_corners(pixels: &RgbImage, [across, down]: [u32; 2]) -> opencv::Result<Option<Vec<PixelPoint>>> {
    let (mut grey, [width, height]) = (Mat::default(), [pixels.width() as i32, pixels.height() as i32]);
    let colour = Mat::new_rows_cols_with_bytes::<Vec3b>(height, width, pixels)?;
    imgproc::cvt_color_def(&colour, &mut grey, imgproc::COLOR_RGB2GRAY)?;
    let search = |longest_px: i32| -> opencv::Result<Option<Vector<Point2f>>> {
        let (mut small, step) = (Mat::default(), (width.max(height) + longest_px - 1) / longest_px);
        imgproc::resize(&grey, &mut small, Size::new(width / step, height / step), 0.0, 0.0, imgproc::INTER_AREA)?;
        let flags = chessboards::CALIB_CB_ADAPTIVE_THRESH | chessboards::CALIB_CB_FAST_CHECK;
        let mut corners = Vector::<Point2f>::new();
        let found =
            chessboards::find_chessboard_corners(&small, Size::new(across as i32, down as i32), &mut corners, flags)?;
        let along = |at: f32, side: i32| (at + 0.5) * side as f32 / (side / step) as f32 - 0.5;
        Ok(found.then(|| corners.iter().map(|at| Point2f::new(along(at.x, width), along(at.y, height))).collect()))
    };
    let mut corners = search(SEARCH_PX)?;
    if corners.is_none() && width.max(height) > SEARCH_PX {
        corners = search(SEARCH_PX * 2)?;
    }
    let Some(mut corners) = corners else { return Ok(None) };

    // The window is as large as it can be without taking in the next corner.
    let pixel = |point: Point2f| PixelPoint::new(point.x.into(), point.y.into());
    let rough: Vec<PixelPoint> = corners.iter().map(pixel).collect();
    let gaps = |apart: usize| rough.iter().zip(&rough[apart..]).map(|(one, next)| one.distance_to(*next));
    let square_px = gaps(1).chain(gaps(across as usize)).fold(f64::INFINITY, f64::min);
    let half = (square_px * 0.35).clamp(2.0, 25.0) as i32;
    let until = TermCriteria::new(TermCriteria_COUNT | TermCriteria_EPS, 40, 0.001)?;
    imgproc::corner_sub_pix(&grey, &mut corners, Size::new(half, half), Size::new(-1, -1), until)?;
    Ok(Some(corners.iter().map(pixel).collect()))
}

/// `board` holds each corner's place in squares, in the order of every view.
pub fn fit_lens(board: &[[f64; 2]], views: &[&[PixelPoint]], size: [u32; 2], with_k3: bool) -> Option<LensFit> {
    let board = || board.iter().map(|&[x, y]| Point3f::new(x as f32, y as f32, 0.0)).collect::<Vector<_>>();
    let boards: Vector<Vector<Point3f>> = views.iter().map(|_| board()).collect();
    let point = |pixel: &PixelPoint| Point2f::new(pixel.x as f32, pixel.y as f32);
    let seen: Vector<Vector<Point2f>> = views.iter().map(|view| view.iter().map(point).collect()).collect();
    let (mut matrix, mut distortion) = (Mat::default(), Mat::default());
    let (mut turns, mut shifts) = (Vector::<Mat>::new(), Vector::<Mat>::new());
    let (size, flags) = (Size::new(size[0] as i32, size[1] as i32), if with_k3 { 0 } else { calib::CALIB_FIX_K3 });
    let until = TermCriteria::new(TermCriteria_COUNT | TermCriteria_EPS, 60, 1e-10).ok()?;
    let fitted = calib::calibrate_camera(
        &boards,
        &seen,
        size,
        &mut matrix,
        &mut distortion,
        &mut turns,
        &mut shifts,
        flags,
        until,
    );
    let ([fx, _, cx, _, fy, cy], [k1, k2, p1, p2, k3]) = (leading(&matrix)?, leading(&distortion)?);
    let poses = turns.iter().zip(shifts).map(|(turn, shift)| {
        let ([a, b, c], [x, y, z]) = (leading(&turn)?, leading(&shift)?);
        Some([a, b, c, x, y, z])
    });
    Some(LensFit {
        rms_px: fitted.ok()?,
        terms: [fx, fy, cx, cy, k1, k2, p1, p2, k3],
        poses: poses.collect::<Option<_>>()?,
    })
}

fn leading<const N: usize>(mat: &Mat) -> Option<[f64; N]> {
    mat.data_typed::<f64>().ok()?.first_chunk().copied()
}
