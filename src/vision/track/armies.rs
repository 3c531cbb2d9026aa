//! Which of two armies each base belongs to, from how the bases look and where they stand.
//!
//! Light, flock and base size change a look more than the uniform does, so two means do not part the armies. But the
//! base that looks most like any other is nearly always its friend, so the web of likeness is cut where it is thinnest.

use super::appearance::Appearance;
use super::orthophoto::Projection;
use crate::table::{Footprint, Terrain};
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use nalgebra::DMatrix;

/// A base's likeness to others is judged against that of its third nearest look.
const NEIGHBOURS: usize = 3;
/// Bases this close are more likely friends, by this much of a perfect likeness.
const BESIDE_IN: f64 = 1.5;
const BESIDE: f64 = 0.02;
/// What a cut that leaves one army empty costs, and what one along a strip of bare table this wide gains.
const LOPSIDED: f64 = 0.3;
const NO_MANS_LAND: f64 = 0.2;
const NO_MANS_LAND_IN: f64 = 12.0;

/// 0 for the browner army, and 1 for the greyer.
pub fn armies(photo: &Photo, calibration: &Calibration, terrain: &Terrain, bases: &[Footprint]) -> Vec<usize> {
    let orthophoto = Projection::new(calibration, terrain).orthophoto(&photo.pixels);
    let looks: Vec<_> = bases.iter().map(|base| Appearance::of(&orthophoto, *base)).collect();
    let is_second = thinnest_cut(&web(bases, &looks), bases);
    let blueness = |side: bool| {
        let own: Vec<_> =
            looks.iter().zip(&is_second).filter(|(_, its)| **its == side).flat_map(|(look, _)| look).collect();
        own.iter().map(|look| look.blueness()).sum::<f32>() / own.len().max(1) as f32
    };
    let greyer = blueness(true) >= blueness(false);
    is_second.into_iter().map(|side| usize::from(side == greyer)).collect()
}

fn web(bases: &[Footprint], looks: &[Option<Appearance>]) -> DMatrix<f64> {
    let unlike = |a: usize, b: usize| looks[a].zip(looks[b]).filter(|_| a != b).map_or(1.0, |(a, b)| a.distance_to(&b));
    let apart = DMatrix::from_fn(bases.len(), bases.len(), unlike);
    let usual = |base: usize| {
        let mut all: Vec<_> = apart.row(base).iter().copied().collect();
        all.sort_by(f64::total_cmp);
        all[NEIGHBOURS.min(all.len().saturating_sub(2))].clamp(1e-3, 0.3)
    };
    let usual: Vec<_> = (0..bases.len()).map(usual).collect();
    apart.map_with_location(|a, b, apart| {
        let gap_in = bases[a].at.distance_to(bases[b].at) - bases[a].outer_radius() - bases[b].outer_radius();
        let beside = if a != b && gap_in < BESIDE_IN { BESIDE } else { 0.0 };
        (-2.0 * apart * apart / (usual[a] * usual[b])).exp() + beside + 1e-4
    })
}

/// Tries each cut of the bases in some order: along the web's slowest modes, and across the table.
fn thinnest_cut(web: &DMatrix<f64>, bases: &[Footprint]) -> Vec<bool> {
    let count = bases.len();
    let ties = web.column_sum();
    let modes = web.map_with_location(|a, b, tie| tie / (ties[a] * ties[b]).sqrt()).symmetric_eigen();
    let mut slowest: Vec<_> = (0..count).collect();
    slowest.sort_by(|a, b| modes.eigenvalues[*b].total_cmp(&modes.eigenvalues[*a]));
    let by_look = slowest.into_iter().skip(1).take(3).map(|mode| {
        ((0..count).map(|base| modes.eigenvectors[(base, mode)] / ties[base].sqrt()).collect::<Vec<_>>(), 0.0)
    });
    let by_place = (0..8).map(|eighth| {
        let (sin, cos) = (f64::from(eighth) * std::f64::consts::PI / 8.0).sin_cos();
        (bases.iter().map(|base| base.at.x * cos + base.at.y * sin).collect(), NO_MANS_LAND)
    });
    let mut best = (f64::MAX, vec![false; count]);
    for (places, gain) in by_look.chain(by_place) {
        let mut order: Vec<_> = (0..count).collect();
        order.sort_by(|a, b| places[*a].total_cmp(&places[*b]));
        let (mut cut, mut within) = (0.0, 0.0);
        for taken in 1..count {
            let base = order[taken - 1];
            cut += ties[base]
                - web[(base, base)]
                - 2.0 * order[..taken - 1].iter().map(|it| web[(base, *it)]).sum::<f64>();
            within += ties[base];
            let cost = cut / within
                + cut / (ties.sum() - within)
                + LOPSIDED * (2.0 * taken as f64 / count as f64 - 1.0).powi(2)
                - gain * ((places[order[taken]] - places[base]) / NO_MANS_LAND_IN).min(1.0);
            if cost < best.0 {
                best = (cost, places.iter().map(|place| *place > places[base]).collect());
            }
        }
    }
    best.1
}
