//! The bases that the network proposes, in the photo's pixels.

use super::network::Cells;
use super::shape::side_per_half_axis;
use super::tiling::Perspective;
use crate::table::Base;
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use nalgebra::{Matrix2, Rotation2, Vector2};
use std::f64::consts::TAU;

const FAINTEST: f32 = 0.1;
const PLAIN: f32 = 0.65;

#[derive(Clone, Copy, Debug)]
pub struct Peak {
    pub centre: Vector2<f64>,
    /// Takes the unit circle to the ellipse that has the footprint's moments.
    pub ellipse: Matrix2<f64>,
    /// The chances of round, oval, stand and vehicle.
    pub kinds: [f64; 4],
    pub score: f32,
}

impl Peak {
    /// How a base shows in the photo. Its kind is left open.
    pub fn of_base(base: &Base, calibration: &Calibration) -> Option<Self> {
        let (footprint, seen) = (base.footprint, Perspective::at(calibration, base.footprint.at, base.ground_in)?);
        let half_axes = Matrix2::from_diagonal(&footprint.size_in.into()) / side_per_half_axis(footprint.shape);
        let axes = seen.pixels_from_inches * Rotation2::new(footprint.angle_deg.to_radians()) * half_axes;
        let (centre, ellipse) = (Vector2::new(seen.px.x, seen.px.y), ellipse_with(axes * axes.transpose()));
        Some(Self { centre, ellipse, kinds: [0.25; 4], score: 1.0 })
    }

    pub fn outline(&self) -> Vec<PixelPoint> {
        let point = |step: u32| {
            let (sin, cos) = (f64::from(step) * TAU / 48.0).sin_cos();
            let point = self.centre + self.ellipse * Vector2::new(cos, sin);
            PixelPoint::new(point.x, point.y)
        };
        (0..48).map(point).collect()
    }

    /// Whether it can be shown, or give a rough scale, before it has been weighed.
    pub fn is_plain(&self) -> bool {
        self.score >= PLAIN
    }

    pub fn px(&self) -> PixelPoint {
        PixelPoint::new(self.centre.x, self.centre.y)
    }

    /// The ellipse's longer half axis.
    pub fn radius(&self) -> f64 {
        let ellipse = &self.ellipse;
        ellipse.trace() / 2.0 + ((ellipse.m11 - ellipse.m22) / 2.0).hypot(ellipse.m12)
    }

    /// Of the circle that has the ellipse's area.
    pub fn mean_radius(&self) -> f64 {
        self.ellipse.determinant().sqrt()
    }

    /// The logarithm of the larger radius over the smaller.
    pub fn size_misfit(&self, other: &Self) -> f64 {
        (other.radius() / self.radius()).ln().abs()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.reach_to(other).min(other.reach_to(self)) < 0.6 && self.size_misfit(other) < 0.4
    }

    /// Then only one of the two can be a base.
    pub fn lies_on(&self, other: &Self) -> bool {
        self.reach_to(other).min(other.reach_to(self)) <= 1.0
    }

    /// How far `other` is from the centre: 1 on the ellipse.
    pub fn reach_to(&self, other: &Self) -> f64 {
        self.ellipse.try_inverse().map_or(f64::INFINITY, |inverse| (inverse * (other.centre - self.centre)).norm())
    }

    /// The mean of several opinions of one base, weighted by their scores. Its score is their plain mean.
    pub fn mean(opinions: &[Self]) -> Option<Self> {
        let total: f32 = opinions.iter().map(|one| one.score).sum();
        let weighted = || opinions.iter().map(|one| (one, f64::from(one.score / total)));
        (total > 0.0).then(|| Self {
            centre: weighted().map(|(one, weight)| one.centre * weight).sum(),
            ellipse: weighted().map(|(one, weight)| one.ellipse * weight).sum(),
            kinds: [0, 1, 2, 3].map(|kind| weighted().map(|(one, weight)| one.kinds[kind] * weight).sum()),
            score: total / opinions.len() as f32,
        })
    }

    /// The same base in another view of it, if it shows there at all.
    pub fn again_in(&self, cells: &Cells) -> Option<Self> {
        let same = |other: &Self| self.reach_to(other) < 0.6 && self.size_misfit(other) < 0.6;
        peaks(cells).into_iter().filter(same).max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// What several views agree on. One that does not show it counts against its score.
    pub fn as_agreed_in(&self, looks: &[Cells]) -> Option<Self> {
        let opinions: Vec<Self> = looks.iter().filter_map(|cells| self.again_in(cells)).collect();
        let score = opinions.iter().map(|one| one.score).sum::<f32>() / looks.len() as f32;
        Some(Self { score, ..Self::mean(&opinions)? })
    }
}

/// The ellipse that has these second moments, which is their square root.
pub fn ellipse_with(moments: Matrix2<f64>) -> Matrix2<f64> {
    let mut axes = moments.symmetric_eigen();
    axes.eigenvalues.apply(|square| *square = square.sqrt());
    axes.recompose()
}

/// Of finds that clash, keeps the strongest. The strongest of all comes first.
pub fn strongest<T>(mut finds: Vec<T>, strength: impl Fn(&T) -> f32, clash: impl Fn(&T, &T) -> bool) -> Vec<T> {
    finds.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    let mut kept: Vec<T> = Vec::new();
    for find in finds {
        if !kept.iter().any(|other| clash(other, &find)) {
            kept.push(find);
        }
    }
    kept
}

/// One for each local maximum of heat in the view's core.
pub fn peaks(cells: &Cells) -> Vec<Peak> {
    let opinion = |cell| Peak {
        centre: cells.centre(cell),
        ellipse: cells.ellipse(cell),
        kinds: cells.kinds(cell),
        score: cells.heat(cell),
    };
    let is_peak = |&cell: &usize| {
        let heat = cells.heat(cell);
        heat >= FAINTEST && cells.around(cell, 1).all(|other| cells.heat(other) <= heat)
    };
    let peak = |cell| {
        let opinions: Vec<Peak> = cells.around(cell, 1).map(opinion).collect();
        Some(Peak { score: cells.heat(cell), ..Peak::mean(&opinions)? })
    };
    cells.all().filter(is_peak).filter_map(peak).filter(|one| cells.view.answers_for(one.px())).collect()
}
