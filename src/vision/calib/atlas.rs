//! The photos that have been placed on the table, against all of which the next one is placed.

use super::features::UnregisteredPhoto;
use super::fit::Landmark;
use super::gaussian::Gaussian;
use super::optics::half_diagonal_px;
use super::pinhole::Priors;
use super::placing::{Fit, Placing, similar_lens};
use super::register::Reference;
use super::shown::bounds;
use super::{Calibration, CalibrationError};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use std::sync::Arc;

/// With more, the one that adds least is let go, so that each photo costs the same however many came before.
const MOST_VIEWS: usize = 12;
/// A view inherits the errors of the one that it was placed by. This many stand for a chain of about six.
const MOST_ERRORS: usize = 120;
/// Unrelated photos agree on up to about seven features. The mat's own texture must bear out fewer than this.
const CONVINCING: usize = 16;
/// A photo is not placed if its usual spot could be farther than this from where the other view has it.
const MOST_ERROR_IN: f64 = 0.25;
/// No table is longer than this.
const LONGEST_IN: f64 = 144.0;
pub const LEAST_CLICKS: usize = 4;

#[derive(Default)]
pub struct Atlas {
    views: Vec<Arc<Reference>>,
}

impl Atlas {
    pub fn add(&mut self, calibration: Calibration, photo: &Photo) {
        self.keep(Reference::of_photo(calibration, photo).into());
    }

    pub(super) fn keep(&mut self, view: Arc<Reference>) {
        if self.views.is_empty() || view.calibration.errors.len() <= MOST_ERRORS {
            self.views.push(view);
        }
        if self.views.len() > MOST_VIEWS {
            let shown: Vec<_> = self.views.iter().map(|view| view.calibration.shown()).collect();
            let adds = |me: &usize| {
                let others = || shown.iter().enumerate().filter(|(other, _)| other != me);
                let is_new =
                    |at: &&TablePoint| others().all(|(_, it)| it.sharpness(**at) < 0.4 * shown[*me].sharpness(**at));
                let area = |at: &TablePoint| shown[*me].sharpness(*at).max(1.0).powi(-2);
                shown[*me].places.iter().filter(is_new).map(area).sum::<f64>()
            };
            // The first is the truest, and the newest is the likeliest to resemble the next.
            let least = (1..MOST_VIEWS).map(|view| (adds(&view), view)).min_by(|a, b| a.0.total_cmp(&b.0));
            self.views.remove(least.map_or(1, |(_, view)| view));
        }
    }

    pub fn place(&self, photo: &Photo) -> Option<Calibration> {
        self.place_unregistered(&UnregisteredPhoto::new(photo))
    }

    pub(super) fn place_unregistered(&self, unregistered: &UnregisteredPhoto) -> Option<Calibration> {
        let (photo, mut unconfirmed) = (unregistered.photo, Vec::new());
        for features in unregistered.tilts() {
            let matched = self.views.iter().filter_map(|view| Some((view, view.rough_matches(features, photo)?)));
            let mut matched: Vec<_> = matched.collect();
            // Errors add up along a chain of views, so a short one is worth a few matches.
            matched.sort_by_key(|(view, rough)| 1000 * view.calibration.errors.len() / rough.len());
            for (view, rough) in matched.into_iter().take(3) {
                let placing = overlap(view, photo);
                let fit = placing.roughly(rough.clone()).and_then(|rough| placing.by_patches(rough, None, &[]));
                if let Some(placed) = fit.and_then(|fit| if_sure(&placing, &self.with_the_others(&placing, fit))) {
                    return Some(placed);
                }
                unconfirmed.extend((rough.len() >= CONVINCING).then_some((placing, rough)));
            }
        }
        unconfirmed.sort_by_key(|(_, rough)| std::cmp::Reverse(rough.len()));
        unconfirmed.into_iter().find_map(|(placing, rough)| if_sure(&placing, &placing.by_landmarks(&rough)?))
    }

    /// Fits it again to every view at once: the ground that its first view lacks is looked for in the truest that has it.
    fn with_the_others(&self, first: &Placing, fit: Fit) -> Fit {
        let (mut landmarks, shown) = (fit.landmarks.clone(), first.known.shown());
        let mut spots = first.shown(fit.camera).places;
        spots.retain(|at| shown.pixel(*at).is_none());
        let mut views = Vec::from_iter(&self.views);
        views.sort_by_key(|view| view.calibration.errors.len());
        for view in views {
            let shown = view.calibration.shown();
            let own = Vec::from_iter(spots.extract_if(.., |at| shown.pixel(*at).is_some()));
            landmarks.extend(overlap(view, first.photo).patches_near(&fit.camera, &own).into_iter().flatten());
        }
        let has_more = landmarks.len() > fit.landmarks.len();
        has_more.then(|| first.by_many_patches(&landmarks, &[])).flatten().unwrap_or(fit)
    }
}

/// Of a photo that shares only some of its ground with the view, and may be from another camera.
fn overlap<'a>(view: &'a Reference, photo: &'a Photo) -> Placing<'a> {
    let (old, size) = (&view.calibration, photo.size());
    let similar = similar_lens(old, size);
    let stated = photo.focal_px.map(|focal_px| Gaussian::new((focal_px / half_diagonal_px(size)).ln(), 0.1));
    // A plane that was worked out from bases may be a little out of square.
    let stretch = if old.has_table_edges() { similar.stretch } else { Gaussian::new(0.0, 0.03) };
    view.placing(photo, Priors { zoom: stated.unwrap_or(similar.zoom), stretch, ..similar })
}

fn by_texture(placing: &Placing, rough: &[Landmark]) -> Option<Calibration> {
    if_sure(placing, &placing.by_patches(placing.roughly(rough.to_vec())?, None, &[])?)
}

fn if_sure(placing: &Placing, fit: &Fit) -> Option<Calibration> {
    (placing.error_in(fit) < MOST_ERROR_IN).then(|| calibration(placing, fit))?
}

fn calibration(placing: &Placing, fit: &Fit) -> Option<Calibration> {
    placing.calibration(fit, &Vec::from_iter(fit.landmarks.iter().map(|it| it.at)))
}

impl Calibration {
    /// The calibration of `photo`, from pairs of clicks on the ground: first in `own`, which this fits, then in `photo`.
    pub fn by_clicks(&self, own: &Photo, photo: &Photo, pairs: &[[PixelPoint; 2]]) -> Result<Self, CalibrationError> {
        let sigma_px = 5.0 * f64::from(super::sampler::working_step(photo.size()));
        let landmark = |&[then, pixel]: &[PixelPoint; 2]| {
            Ok(Landmark::on_ground(self.table_from_image(then, 0.0)?, pixel, sigma_px))
        };
        let clicked = pairs.iter().map(landmark).collect::<Result<Vec<_>, CalibrationError>>()?;
        let view = Reference::of_photo(self.clone(), own);
        let placing = overlap(&view, photo);
        // The players have the last word, and the errors say how good it is.
        let placed =
            || by_texture(&placing, &clicked).or_else(|| calibration(&placing, &placing.by_landmarks(&clicked)?));
        (pairs.len() >= LEAST_CLICKS).then(placed).flatten().ok_or(CalibrationError::ClicksDisagree)
    }
}

/// Makes the table of some views of one open plane the stretch that they show between them, and a margin.
pub fn frame_together(views: &mut [&mut Calibration], margin_in: f64) {
    let Some([width, depth]) = views.first().map(|first| first.size_in) else { return };
    let is_near = |at: &TablePoint| (at.x - width / 2.0).abs().max((at.y - depth / 2.0).abs()) < LONGEST_IN / 2.0;
    let Some([low, high]) = bounds(views.iter().flat_map(|view| view.shown().places).filter(is_near)) else { return };
    let (low, high) = (low.offset(-margin_in, -margin_in), high.offset(margin_in, margin_in));
    for view in views {
        let cameras = view.errors.iter_mut().chain([&mut view.camera]);
        cameras.for_each(|camera| *camera = camera.with_origin_called(TablePoint::new(-low.x, -low.y)));
        view.size_in = [high.x - low.x, high.y - low.y].map(|side| side.max(1.0));
    }
}
