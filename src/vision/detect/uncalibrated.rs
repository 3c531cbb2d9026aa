//! Finds bases in a photo of unknown scale, by looking at it at every scale.

use super::DetectError;
use super::network::{self, Cells};
use super::proposal::{self, Proposal};
use super::view::View;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use nalgebra::Vector2;
use rayon::prelude::*;
use std::f64::consts::TAU;

/// The photo's longer side at each scale, in view pixels. Each answers for bases of about `RADII_PX`.
pub const LONGER_SIDES: [f64; 3] = [380.0, 760.0, 1520.0];
const RADII_PX: std::ops::Range<f64> = 7.0..34.0;
const TILE_PX: f64 = 800.0;
/// A closer look shows a base at each of these radii, mirrored or not.
const LOOKS: [(f64, bool); 2] = [(16.0, true), (20.0, false)];
const WORTH_A_LOOK: f32 = 0.42;
const FOUND: f32 = 0.65;
const SURE: f32 = 0.75;
const LEAST_SHARE_OF_USUAL: f64 = 0.85;

/// A base whose place on a table is unknown.
#[derive(Clone, Debug)]
pub struct Sighted {
    pub px: PixelPoint,
    /// The ellipse that has the footprint's moments.
    pub outline: Vec<PixelPoint>,
    pub radius_px: f64,
    pub confidence: f32,
}

pub fn scan_uncalibrated(photo: &Photo) -> Result<Vec<Sighted>, DetectError> {
    let all_are_large = |sure: &[Proposal], step: f64| {
        sure.len() >= 3 && sure.iter().all(|one| one.radius() / step > 2.0 * RADII_PX.start)
    };
    Ok(proposals(photo, all_are_large)?.iter().map(sighted).collect())
}

/// Looks ever closer until the sure finds are enough, at so many of the photo's pixels to one of the view's.
pub fn proposals(photo: &Photo, are_enough: impl Fn(&[Proposal], f64) -> bool) -> Result<Vec<Proposal>, DetectError> {
    let longer_side = f64::from(photo.pixels.width().max(photo.pixels.height()));
    let mut proposals: Vec<Proposal> = Vec::new();
    for (level, step) in LONGER_SIDES.iter().map(|side| longer_side / side).enumerate() {
        let suits = |one: &Proposal| {
            let radius = one.radius() / step;
            one.score >= WORTH_A_LOOK && radius > RADII_PX.start && (radius < RADII_PX.end || level == 0)
        };
        for view in tiles(photo, step) {
            proposals.extend(proposal::peaks(&look(photo, view)?).into_iter().filter(suits));
        }
        proposals = strongest_apart(proposals);
        let sure: Vec<Proposal> = proposals.iter().filter(|one| one.score >= SURE).copied().collect();
        // Enlarging much more than twice shows nothing new.
        if are_enough(&sure, step) || step < 0.8 {
            break;
        }
    }
    let in_scale = |all: &[Proposal], least: f32| -> Vec<Proposal> {
        all.iter().filter(|one| one.score * fitness_of_size(one, all) >= least).copied().collect()
    };
    let confirmed = in_scale(&proposals, WORTH_A_LOOK).into_par_iter().map(|one| look_closer(photo, one));
    Ok(in_scale(&strongest_apart(confirmed.collect::<Result<_, _>>()?), FOUND))
}

fn look(photo: &Photo, view: View) -> Result<Cells, DetectError> {
    network::run(view, &view.sample(&photo.pixels), None)
}

fn look_closer(photo: &Photo, proposal: Proposal) -> Result<Proposal, DetectError> {
    let (centre, radius) = (proposal.centre, proposal.radius());
    let region = [centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius];
    let (mut opinions, mut score) = (vec![proposal], proposal.score);
    for (looks, (radius_px, mirrored)) in LOOKS.into_iter().enumerate() {
        let view = View::over(region, radius / radius_px, 2.0 * radius_px).mirrored(mirrored, false);
        opinions.extend(proposal.again_in(&look(photo, view)?));
        score = opinions.iter().map(|one| one.score).sum::<f32>() / (looks + 2) as f32;
        if !(FOUND - 0.1..SURE).contains(&score) {
            break;
        }
    }
    Ok(Proposal { score, ..Proposal::mean(&opinions).unwrap_or(proposal) })
}

/// The surer finds around one give the scale. A find much smaller than they are is a die, or a detail of a figure.
fn fitness_of_size(one: &Proposal, all: &[Proposal]) -> f32 {
    let nearness = |other: &Proposal| 1.0 / (4.0 * other.radius() + (other.centre - one.centre).norm());
    let surer = all.iter().filter(|other| other.score >= SURE.min(all[0].score - 0.05) && other.score > one.score);
    let mut radii: Vec<(f64, f64)> = surer.map(|other| (other.radius(), nearness(other))).collect();
    radii.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The lower quartile, since a few bases are far larger than the rest.
    let mut left = radii.iter().map(|(_, weight)| weight).sum::<f64>() / 4.0;
    let usual = radii.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    let fitness = usual.map_or(1.0, |(usual, _)| (one.radius() / (LEAST_SHARE_OF_USUAL * usual)).min(1.0));
    // One large base is weak evidence against a small one.
    fitness.powf(radii.len().min(3) as f64 / 3.0) as f32
}

fn tiles(photo: &Photo, step: f64) -> impl Iterator<Item = View> {
    let (width, height) = (f64::from(photo.pixels.width()), f64::from(photo.pixels.height()));
    let [across, down] = [width, height].map(|side| (side / step / TILE_PX).ceil());
    (0..(across * down) as u32).map(move |tile| {
        let (column, row) = (f64::from(tile) % across, (f64::from(tile) / across).floor());
        let (wide, tall) = (width / across, height / down);
        let core = [column * wide, row * tall, (column + 1.0) * wide, (row + 1.0) * tall];
        View::over(core, step, if across * down > 1.0 { 24.0 } else { 8.0 })
    })
}

/// Of proposals that lie on one another, keeps the strongest. The strongest of all comes first.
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
