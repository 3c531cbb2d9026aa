//! One photo's rulers, once each is known for what it is, for fitting together with other photos.

use super::model::{Hypothesis, Model};
use super::rectangle::{Corners, RectanglePose};
use crate::vision::calib::TAPE_IN;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::ruled::Ruler;
use crate::vision::calib::solver::UNSEEN;

/// Bases are not quite their stated size, and their rims are misread alike in every photo.
const BY_BASES: f64 = 0.02;

pub struct Seen {
    pub(super) model: Model,
    pub(super) hypothesis: Hypothesis,
    /// Of the copy of the photo that the cameras are for.
    pub(super) image_size: [u32; 2],
}

impl Seen {
    pub fn in_copy(self, image_size: [u32; 2]) -> Self {
        Self { image_size, ..self }
    }
}

impl Ruler for Seen {
    fn misfits(&self, camera: &Camera, unknowns: &[f64]) -> Vec<f64> {
        let camera = camera.resized(self.image_size, self.model.known.image_size);
        self.model.ruler_misfits(&self.hypothesis, &camera, unknowns)
    }

    fn own_error(&self) -> f64 {
        let known = &self.model.known;
        let by_rectangle = known.rectangle.map(|corners| (corners, self.hypothesis.rectangle).own_error());
        by_rectangle.into_iter().chain(known.tape.map(|tape| TAPE_IN / tape.inches)).fold(BY_BASES, f64::min)
    }

    fn unknowns(&self) -> &[f64] {
        self.model.unknowns(&self.hypothesis.parameters)
    }
}

impl Ruler for (Corners, RectanglePose) {
    fn misfits(&self, camera: &Camera, _: &[f64]) -> Vec<f64> {
        self.0.misfits(camera, &self.1).unwrap_or([UNSEEN; 8]).into()
    }

    fn own_error(&self) -> f64 {
        self.1.stray_in / self.1.size_in[0].max(self.1.size_in[1])
    }
}
