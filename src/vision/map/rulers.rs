//! What the photos of a walk or a roll show of known size: the mat's edges, a sheet, the bases.

use super::Placed;
use super::tracks::Bundle;
use crate::table::BaseSpec;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Calibration;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::median::quantile;
use crate::vision::calib::pinhole::Uncertainty;
use crate::vision::calib::ruled::{Ruler, Ruling};
use crate::vision::calib::solver::UNSEEN;
use crate::vision::scale::{self, Rulers};
use rayon::prelude::*;
use std::sync::Arc;

/// How well an edge is placed in the picture from above, and how true a mat is to its stated size at best.
const EDGE_IN: f64 = 0.04;
/// How much longer rulers may seem one way than the other, as a logarithm: a sheet, and bases.
const OUT_OF_SHAPE: [f64; 2] = [0.02, 0.15];
/// A photo whose bases give a scale this far from the usual has taken them for another size.
const OTHER_SIZE: f64 = 0.1;
const PHOTOS_OF_BASES: usize = 4;

/// Rulers, each with the inches that it gives to one of the walk's own units.
pub struct Scales(Vec<(f64, Ruling)>);

/// What an adjustment to rulers leaves unknown.
pub struct Doubts {
    pub of_views: Vec<Uncertainty>,
    /// One standard deviation of every length besides, as a share.
    pub of_rulers: f64,
}

/// A pixel on a side of the mat, whose middle is the origin.
struct Edge {
    pixel: PixelPoint,
    axis: usize,
    at_in: f64,
    sigma_in: f64,
    own_error: f64,
}

impl Ruler for Edge {
    fn misfits(&self, camera: &Camera, _: &[f64]) -> Vec<f64> {
        let misfit = |at: TablePoint| ([at.x, at.y][self.axis] - self.at_in) / self.sigma_in;
        vec![camera.locate(self.pixel, 0.0).map_or(UNSEEN, misfit)]
    }

    fn own_error(&self) -> f64 {
        self.own_error
    }

    fn has_a_place(&self) -> bool {
        true
    }
}

/// Two pixels side by side, where a photo is likeliest to show the table.
pub fn across([width, height]: [u32; 2]) -> [PixelPoint; 2] {
    [0.35, 0.65].map(|share| PixelPoint::new(share * f64::from(width), 0.6 * f64::from(height)))
}

/// From a rectangle's sides as they are seen: its scale, and the logarithm of how far its shape is from the stated.
fn of_rectangle(seen: [f64; 2], stated_in: [f64; 2]) -> (f64, f64) {
    let [[short, long], [short_in, long_in]] = [seen, stated_in].map(|[one, other]| [one.min(other), one.max(other)]);
    ((short_in + long_in) / (short + long), (long / short * short_in / long_in).ln())
}

impl Scales {
    fn of(scales: Vec<(f64, Ruling)>) -> Option<Self> {
        (!scales.is_empty()).then_some(Self(scales))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Of one that lies square on the origin with these `sides`.
    pub fn by_mat(placed: &[Placed], sides: [f64; 2], mut size_in: [f64; 2]) -> Option<Self> {
        let ((scale, misshape), long_in) = (of_rectangle(sides, size_in), size_in[0].max(size_in[1]));
        if (sides[0] < sides[1]) != (size_in[0] < size_in[1]) {
            size_in.reverse();
        }
        // If its shape is not the stated one, then one side or the other is not either, and must not bend the map.
        let (sigma_in, own_error) =
            (EDGE_IN.hypot(misshape * long_in / 2.0), (EDGE_IN / long_in).hypot(misshape / 2.0));
        let edge = |(axis, side, along): (usize, f64, f64)| {
            let mut at = [along * sides[0], along * sides[1]];
            at[axis] = side * sides[axis];
            let (view, pixel) = Placed::sharpest(placed, at.into())?;
            let ruler: Arc<dyn Ruler> =
                Arc::new(Edge { pixel, axis, at_in: side * size_in[axis], sigma_in, own_error });
            Some((scale, (view, ruler)))
        };
        let all =
            [(0, -0.5), (0, 0.5), (1, -0.5), (1, 0.5)].map(|(axis, side)| [-0.3, 0.0, 0.3].map(|it| (axis, side, it)));
        Self::of(all.into_iter().flatten().filter_map(edge).collect())
    }

    pub fn by_sheet(placed: &[Placed], size_in: [f64; 2]) -> Option<Self> {
        let seen = |(view, it): (usize, &Placed)| {
            let (sides, ruler) = scale::sheet_through(&it.camera, &it.shot.photo, size_in)?;
            let (scale, misshape) = of_rectangle(sides, size_in);
            (misshape.abs() < OUT_OF_SHAPE[0]).then_some((scale, (view, ruler)))
        };
        let mut scales: Vec<_> =
            placed.par_iter().enumerate().step_by(placed.len().div_ceil(12)).filter_map(seen).collect();
        // A smaller note may be all that some photos show.
        let least = quantile(scales.iter().map(|it| it.0), 0.0)?;
        scales.retain(|(scale, _)| *scale < 1.03 * least);
        Self::of(scales)
    }

    pub fn by_bases(placed: &[Placed], bases: &[BaseSpec]) -> Option<Self> {
        let rulers = Some(Rulers { bases: bases.into(), ..Rulers::default() }).filter(|_| !bases.is_empty())?;
        let spread = (0..3).flat_map(|first| (first..placed.len()).step_by(3)).take(3 * PHOTOS_OF_BASES);
        let seen = |view: usize| Some((view, scale::read_rulers(&placed[view].shot.photo, &rulers).ok()?));
        Self::by_own_fits(placed, spread.filter_map(seen), PHOTOS_OF_BASES)
    }

    /// From the first so many views that bear out the calibration that each has by itself, as a lone snap.
    pub fn by_own_fits(
        placed: &[Placed],
        fits: impl Iterator<Item = (usize, (Calibration, scale::Seen))>,
        most: usize,
    ) -> Option<Self> {
        let scale = |(view, (own, seen)): (usize, (Calibration, scale::Seen))| {
            let camera = placed[view].camera.resized(placed[view].size(), own.image_size());
            let [width, height] = own.image_size().map(f64::from);
            let ratio = |[from, to]: [PixelPoint; 2]| {
                Some(own.length(from, to).ok()?.inches / camera.locate(from, 0.0)?.distance_to(camera.locate(to, 0.0)?))
            };
            let across = ratio(across(own.image_size()))?;
            let away = ratio([0.45, 0.75].map(|share| [0.5 * width, share * height].into()))?;
            let ruler: Arc<dyn Ruler> = Arc::new(seen.in_copy(placed[view].size()));
            // Bases lie on the true ground, so they are out of round on a wall that was taken for it.
            ((away / across).ln().abs() < OUT_OF_SHAPE[1]).then_some((across, (view, ruler)))
        };
        Self::of(fits.filter_map(scale).take(most).collect())
    }

    /// Gives the `bundle` its scale, and fits it all again with these as residuals too.
    pub fn adjust(self, bundle: &mut Bundle) -> Option<Doubts> {
        let usual = quantile(self.0.iter().map(|it| it.0), 0.5)?;
        let off = |(scale, _): &(f64, Ruling)| (scale / usual).ln().abs();
        let (count, scatter) = (self.0.len() as f64, self.0.iter().map(off).sum::<f64>());
        let rulings = Vec::from_iter(self.0.iter().filter(|it| off(it) < OTHER_SIZE).map(|it| it.1.clone()));
        let own_error = rulings.iter().map(|(_, ruler)| ruler.own_error()).fold(f64::MAX, f64::min);
        // Photos that disagree show an error that no residual allows for.
        let of_rulers = own_error.hypot(1.5 * scatter / (count - 1.0).max(1.0) / count.sqrt());
        bundle.reframe(0.0, usual, TablePoint::default());
        Some(Doubts { of_views: bundle.adjust_to(&rulings)?, of_rulers })
    }
}
