//! A sheet or a card as a ruler, and the ways in which it may not be what the players said.

use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::Paper;
use crate::vision::calib::camera::Camera;
use nalgebra::Complex;

/// Paper curls, and a card has thickness.
const FLAT_STRAY_IN: f64 = 0.012;
/// How far the corners of a sheet that has been folded or rolled may be from a flat one's, as a share of its diagonal.
const BENT_STRAY: f64 = 0.008;
const CHANCE_OF_BENT: f64 = 0.1;
/// A4 and Letter are the buttons next to each other.
const CHANCE_OF_OTHER_PAPER: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Corners {
    pub size_in: [f64; 2],
    /// Clockwise, each with its error in pixels.
    pub seen: [(PixelPoint, f64); 4],
    /// A fold shows across it, so it is not taken to lie flat.
    pub is_folded: bool,
}

/// One thing that the rectangle may really be.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RectanglePose {
    pub size_in: [f64; 2],
    /// Whether its second side runs from its first corner to its second.
    pub is_sideways: bool,
    /// One standard deviation of a corner's place.
    pub stray_in: f64,
    prior: f64,
}

/// Letter for A4, and A4 for Letter.
pub fn other_paper(size_in: [f64; 2]) -> Option<[f64; 2]> {
    let is = |paper: Paper| {
        let [short, long] = paper.size_in();
        (size_in[0].min(size_in[1]) - short).abs() + (size_in[0].max(size_in[1]) - long).abs() < 0.05
    };
    [(Paper::A4, Paper::Letter), (Paper::Letter, Paper::A4)]
        .into_iter()
        .find(|(own, _)| is(*own))
        .map(|it| it.1.size_in())
}

impl Corners {
    /// Each way round. The first two are as the players said.
    pub fn poses(&self) -> Vec<RectanglePose> {
        let bent_in = (BENT_STRAY * self.size_in[0].hypot(self.size_in[1])).max(FLAT_STRAY_IN);
        let usual_in = if self.is_folded { bent_in } else { FLAT_STRAY_IN };
        let all = [
            Some((self.size_in, usual_in, 1.0)),
            (!self.is_folded).then_some((self.size_in, bent_in, CHANCE_OF_BENT)),
            other_paper(self.size_in).map(|size_in| (size_in, usual_in, CHANCE_OF_OTHER_PAPER)),
        ];
        let each_way = |(size_in, stray_in, prior)| {
            [false, true].map(|is_sideways| RectanglePose { size_in, is_sideways, stray_in, prior })
        };
        all.into_iter().flatten().flat_map(each_way).collect()
    }

    /// How far each corner is from that of the true rectangle, laid where it fits best.
    pub fn misfits(&self, camera: &Camera, it: &RectanglePose) -> Option<[f64; 8]> {
        let [a, b, c, d] = self.seen.map(|(pixel, _)| camera.locate(pixel, 0.0).map(|at| Complex::new(at.x, at.y)));
        let placed = [a?, b?, c?, d?];
        let [across, down] = [it.is_sideways, !it.is_sideways].map(|second| it.size_in[usize::from(second)] / 2.0);
        let own = [(-across, -down), (across, -down), (across, down), (-across, down)].map(|(x, y)| Complex::new(x, y));
        let centre = placed.iter().sum::<Complex<f64>>() / 4.0;
        let turn: Complex<f64> = placed.iter().zip(own).map(|(placed, own)| placed * own.conj()).sum();
        let mut misfits = [0.0; 8];
        for (index, ((pixel, _), sigma_px)) in self.seen.into_iter().zip(self.sigmas_px(it)).enumerate() {
            let due = centre + own[index] * turn / turn.norm_sqr().sqrt();
            let due = camera.project(TablePoint::new(due.re, due.im), 0.0)?;
            (misfits[2 * index], misfits[2 * index + 1]) = ((due.x - pixel.x) / sigma_px, (due.y - pixel.y) / sigma_px);
        }
        Some(misfits)
    }

    /// A pose's negative log-likelihood, apart from its misfits. Laying the rectangle takes up three of the eight.
    pub fn cost_of(&self, it: &RectanglePose) -> f64 {
        5.0 / 4.0 * self.sigmas_px(it).iter().map(|sigma| sigma.ln()).sum::<f64>() - it.prior.ln()
    }

    fn sigmas_px(&self, it: &RectanglePose) -> [f64; 4] {
        let pixels_per_inch = self.seen[0].0.distance_to(self.seen[2].0) / self.size_in[0].hypot(self.size_in[1]);
        self.seen.map(|(_, sigma_px)| sigma_px.hypot(it.stray_in * pixels_per_inch))
    }
}
