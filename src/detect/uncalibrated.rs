//! Finds bases in a photo of unknown scale, by looking at it at every scale.

use super::proposal::{self, Proposal};
use super::view::View;
use super::{DetectError, network};
use crate::frame::{Photo, PixelPoint};
use nalgebra::Vector2;
use rayon::prelude::*;
use std::f64::consts::TAU;

/// The photo's longer side at each scale, in view pixels. Each answers for bases of about `RADII_PX`.
const LONGER_SIDES: [f64; 3] = [380.0, 760.0, 1520.0];
const RADII_PX: std::ops::Range<f64> = 7.0..34.0;
const TILE_PX: f64 = 800.0;
/// A closer look shows a base at each of these radii, mirrored or not.
const LOOKS: [(f64, bool); 2] = [(16.0, true), (21.0, false)];
const WORTH_A_LOOK: f32 = 0.22;
const FOUND: f32 = 0.45;

/// A base whose place on a table is unknown.
#[derive(Clone, Debug)]
pub struct Sighted {
    pub px: PixelPoint,
    /// The ellipse that has the footprint's moments.
    pub outline: Vec<PixelPoint>,
    pub radius_px: f64,
    pub confidence: f32,
}

pub fn search(photo: &Photo) -> Result<Vec<Sighted>, DetectError> {
    let look = |view: View| network::run(view, &view.sample(&photo.pixels), None);
    let propose = |view: View| {
        let coarsest =
            f64::from(photo.pixels.width().max(photo.pixels.height())) / view.scale() < 1.5 * LONGER_SIDES[0];
        let suits = |one: &Proposal| {
            let radius = one.radius() / view.scale();
            one.score >= WORTH_A_LOOK && (RADII_PX.contains(&radius) || (coarsest && radius > RADII_PX.start))
        };
        Ok(proposal::peaks(&look(view)?).into_iter().filter(suits).collect())
    };
    let proposals: Vec<Vec<Proposal>> =
        views(photo).into_par_iter().map(propose).collect::<Result<_, DetectError>>()?;
    let confirm = |proposal: Proposal| {
        let (centre, radius) = (proposal.centre, proposal.radius());
        let region = [centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius];
        let mut opinions = vec![proposal];
        for (radius_px, mirrored) in LOOKS {
            opinions.extend(
                proposal.again_in(&look(View::over(region, radius / radius_px, 40.0).mirrored(mirrored, false))?),
            );
        }
        let score = opinions.iter().map(|one| one.score).sum::<f32>() / (LOOKS.len() + 1) as f32;
        Ok(Proposal { score, ..Proposal::mean(&opinions).unwrap_or(proposal) })
    };
    let confirmed =
        strongest_apart(proposals.concat()).into_par_iter().map(confirm).collect::<Result<_, DetectError>>()?;
    let found = strongest_apart(confirmed).into_iter().filter(|one| one.score >= FOUND);
    Ok(found.map(|one| sighted(&one)).collect())
}

fn views(photo: &Photo) -> Vec<View> {
    let (width, height) = (f64::from(photo.pixels.width()), f64::from(photo.pixels.height()));
    // Enlarging more than twice shows nothing new.
    let steps = LONGER_SIDES.iter().map(|side| width.max(height) / side).filter(|step| *step >= 0.4);
    let tiles = |step: f64| {
        let [across, down] = [width, height].map(|side| (side / step / TILE_PX).ceil());
        (0..(across * down) as u32).map(move |tile| {
            let (column, row) = (f64::from(tile) % across, (f64::from(tile) / across).floor());
            let core = [
                column / across * width,
                row / down * height,
                (column + 1.0) / across * width,
                (row + 1.0) / down * height,
            ];
            View::over(core, step, if across * down > 1.0 { 24.0 } else { 8.0 })
        })
    };
    steps.flat_map(tiles).collect()
}

/// Of proposals that lie on one another, keeps the strongest.
fn strongest_apart(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    proposals.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Proposal> = Vec::new();
    for proposal in proposals {
        if kept.iter().all(|other| other.reach_to(&proposal).min(proposal.reach_to(other)) > 1.0) {
            kept.push(proposal);
        }
    }
    kept
}

fn sighted(proposal: &Proposal) -> Sighted {
    let point = |step: u32| {
        let (sin, cos) = (f64::from(step) * TAU / 48.0).sin_cos();
        let point = proposal.centre + proposal.ellipse * Vector2::new(cos, sin);
        PixelPoint::new(point.x, point.y)
    };
    Sighted {
        px: proposal.px(),
        outline: (0..48).map(point).collect(),
        radius_px: proposal.radius(),
        confidence: proposal.score,
    }
}
