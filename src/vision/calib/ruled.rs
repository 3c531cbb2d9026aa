//! Things of known size or place, as residuals of an adjustment of many photos. They give it its scale, and its errors.

use super::adjustment::{Adjustment, Evidence, View};
use super::camera::Camera;
use super::pinhole::{PLACE, Pinhole, Uncertainty};
use std::ops::Range;
use std::sync::Arc;

const MOST_STEPS: usize = 12;

/// As one photo shows it.
pub trait Ruler: Send + Sync {
    /// In standard deviations.
    fn misfits(&self, camera: &Camera, unknowns: &[f64]) -> Vec<f64>;

    /// One standard deviation, as a share, of how far it is from its stated size. More photos do not lessen that.
    fn own_error(&self) -> f64;

    /// First guesses at what else its misfits depend on.
    fn unknowns(&self) -> &[f64] {
        &[]
    }

    /// Whether it says where on the table the camera is, besides how far off.
    fn has_a_place(&self) -> bool {
        false
    }
}

/// With the view that shows it.
pub type Ruling = (usize, Arc<dyn Ruler>);

#[derive(Clone)]
struct Ruled {
    pinhole: Pinhole,
    rulers: Vec<Arc<dyn Ruler>>,
    gauge: Range<usize>,
}

impl Evidence for Ruled {
    fn gauge(&self) -> Range<usize> {
        self.gauge.clone()
    }

    fn camera(&self, parameters: &[f64]) -> Camera {
        self.pinhole.camera(parameters)
    }

    fn misfits(&self, parameters: &[f64]) -> Vec<f64> {
        let (camera, mut misfits) = (self.camera(parameters), self.pinhole.misfits(parameters));
        let mut rest = &parameters[self.pinhole.parameter_count()..];
        for ruler in &self.rulers {
            let own;
            (own, rest) = rest.split_at(ruler.unknowns().len());
            misfits.extend(ruler.misfits(&camera, own));
        }
        misfits
    }

    fn shared_lens(&self, other: &Self) -> Vec<(usize, f64)> {
        self.pinhole.shared_lens(&other.pinhole)
    }
}

impl Adjustment<Pinhole> {
    /// From about the right scale. Gives what is left unknown of each view, apart from the rulers' own errors.
    pub fn adjust_to(&mut self, rulings: &[Ruling]) -> Option<Vec<Uncertainty>> {
        let gauge = if rulings.iter().any(|(_, ruler)| ruler.has_a_place()) { 0..0 } else { PLACE };
        let ruled = |(index, View { evidence, parameters }): (usize, &View<Pinhole>)| {
            let rulers = Vec::from_iter(rulings.iter().filter(|(view, _)| *view == index).map(|it| it.1.clone()));
            let parameters = parameters.iter().chain(rulers.iter().flat_map(|it| it.unknowns())).copied().collect();
            View { evidence: Ruled { pinhole: evidence.clone(), rulers, gauge: gauge.clone() }, parameters }
        };
        let views = self.views.iter().enumerate().map(ruled).collect();
        let mut all = Adjustment { views, points: std::mem::take(&mut self.points) };
        all.adjust(MOST_STEPS);
        let covariances = all.covariances();
        for (view, ruled) in self.views.iter_mut().zip(&all.views) {
            view.parameters = ruled.parameters[..view.parameters.len()].into();
        }
        self.points = all.points;
        let doubt = |(view, covariance): (&View<Pinhole>, _)| view.evidence.uncertainty(&view.parameters, covariance);
        self.views.iter().zip(&covariances?).map(doubt).collect()
    }
}
