//! The bases that the network proposes, in the photo's pixels.

use super::network::Cells;
use crate::units::PixelPoint;
use nalgebra::{Matrix2, Vector2};

const FAINTEST: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub centre: Vector2<f64>,
    /// Takes the unit circle to the ellipse that has the footprint's moments.
    pub ellipse: Matrix2<f64>,
    /// The chances of round, oval, stand and vehicle.
    pub kinds: [f64; 4],
    pub score: f32,
}

impl Proposal {
    pub fn px(&self) -> PixelPoint {
        PixelPoint::new(self.centre.x, self.centre.y)
    }

    /// The ellipse's longer half axis.
    pub fn radius(&self) -> f64 {
        self.ellipse.symmetric_eigenvalues().max()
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
        let same = |other: &Self| self.reach_to(other) < 0.6 && (other.radius() / self.radius()).ln().abs() < 0.6;
        peaks(cells).into_iter().filter(same).max_by(|a, b| a.score.total_cmp(&b.score))
    }
}

/// One proposal for each peak of heat in the view's core.
pub fn peaks(cells: &Cells) -> Vec<Proposal> {
    let opinion = |cell| Proposal {
        centre: cells.centre(cell),
        ellipse: cells.ellipse(cell),
        kinds: cells.kinds(cell),
        score: cells.heat(cell),
    };
    let is_peak = |&cell: &usize| {
        let heat = cells.heat(cell);
        heat >= FAINTEST && cells.around(cell, 1).all(|other| cells.heat(other) <= heat)
    };
    let proposal = |cell| {
        let opinions: Vec<Proposal> = cells.around(cell, 1).map(opinion).collect();
        Some(Proposal { score: cells.heat(cell), ..Proposal::mean(&opinions)? })
    };
    cells.all().filter(is_peak).filter_map(proposal).filter(|one| cells.view.answers_for(one.px())).collect()
}
