//! Joins OpenCV's chessboard finder and lens fit to the core's checks on them.

use super::opencv;
use crate::vision::calib::{CalibrationError, Chessboard, ChessboardView, Lens, LensReport};
use crate::vision::photo::Photo;

impl Chessboard {
    /// The whole board in a photo, if it is there.
    pub fn find(self, photo: &Photo) -> Option<ChessboardView> {
        Some(ChessboardView { corners: opencv::find_chessboard(&photo.pixels, self.0)?, image_size: photo.size() })
    }
}

impl Lens {
    pub fn from_views(views: &[ChessboardView], board: Chessboard) -> Result<LensReport, CalibrationError> {
        Self::fitted_by(opencv::fit_lens, views, board)
    }
}
