//! Measures a lens as a player shows a chessboard to the camera.

use super::{Job, Preview, Wake};
use crate::vision::calib::{Chessboard, ChessboardView, Coverage, Lens};
use std::sync::Arc;

/// A board that has moved less than this between two looks is not blurred.
const STEADY_PX: f64 = 2.5;

#[derive(Default)]
pub struct LensGuide {
    pub kept: Vec<ChessboardView>,
    /// The board in the latest picture.
    pub in_view: Option<ChessboardView>,
    looked_at: Option<Arc<Preview>>,
    looking: Job<Option<ChessboardView>>,
}

impl LensGuide {
    /// Keeps each new view of the board. A `posed` picture is one that someone took, and needs no holding still.
    pub fn poll(&mut self, newest: Option<Arc<Preview>>, posed: bool, wake: &Wake) {
        if let Some(found) = self.looking.finished() {
            let before = std::mem::replace(&mut self.in_view, found.ok().flatten());
            let is_steady = |view: &ChessboardView| {
                let still = |before: &ChessboardView| before.corners[0].distance_to(view.corners[0]) < STEADY_PX;
                posed || before.as_ref().is_some_and(still)
            };
            self.kept.extend(self.in_view.clone().filter(|view| is_steady(view) && !self.is_kept(view)));
        }
        let is_new = |newest: &Arc<Preview>| self.looked_at.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, newest));
        if let Some(newest) = newest.filter(|newest| is_new(newest) && !self.looking.is_running()) {
            self.looked_at = Some(newest.clone());
            self.looking = Job::start(wake, move || Ok(Chessboard::PRINTED.find(newest.photo())));
        }
    }

    pub fn is_kept(&self, view: &ChessboardView) -> bool {
        self.kept.iter().any(|kept| kept.resembles(view))
    }

    pub fn coverage(&self) -> Coverage {
        Coverage::of(&self.kept)
    }

    pub fn finish(&self, wake: &Wake) -> Job<(Lens, Vec<String>)> {
        let views = self.kept.clone();
        Job::start(wake, move || Ok((Lens::from_views(&views, Chessboard::PRINTED)?.lens, Vec::new())))
    }
}
