//! Which of two armies each base belongs to, and which squad, from how the bases look and where they stand.
//!
//! Light, flock and base size change a look more than the uniform does, so two means do not part the armies. But the
//! base that looks most like any other is nearly always its friend, so the web of likeness is cut where it is thinnest.

use super::observation::misfit;
use super::uniform::Uniform;
use crate::table::{Base, Footprint};
use nalgebra::DMatrix;

/// A base's likeness to others is judged against that of its third nearest look.
const NEIGHBOURS: usize = 3;
/// Bases this close are more likely friends, by this much of a perfect likeness.
const BESIDE_IN: f64 = 1.5;
const BESIDE: f64 = 0.05;
/// What a cut that leaves one army empty costs, and what one along a strip of bare table this wide gains.
const LOPSIDED: f64 = 0.3;
const NO_MANS_LAND: f64 = 0.2;
const NO_MANS_LAND_IN: f64 = 12.0;

/// The widest gap within a squad, and from a lone man to the squad that he joins, for bases of an inch.
const LINK_IN: f64 = 1.5;
const STRAGGLER_IN: f64 = 2.5;
const MOST_IN_A_SQUAD: usize = 10;
/// Bases that differ by more, as a logarithm, are not of one squad.
const SAME_SIZE: f64 = 0.3;

pub struct Recruit {
    pub base: Base,
    pub uniform: Uniform,
}

/// Squads of those that have no `known` side: each with its side and its members' places, the largest of a side first.
/// With none known, side 0 is the browner army. `gap_in` is from rim to rim.
pub fn squads_of(
    all: &[Recruit],
    known: &[Option<usize>],
    gap_in: impl Fn(usize, usize) -> f64,
) -> Vec<(usize, Vec<usize>)> {
    if all.is_empty() {
        return Vec::new();
    }
    let is_alike = |a: &Base, b: &Base| misfit(&a.footprint, &b.footprint) < SAME_SIZE && a.is_hull() == b.is_hull();
    let gaps = DMatrix::from_fn(all.len(), all.len(), |a, b| {
        if a != b && is_alike(&all[a].base, &all[b].base) { gap_in(a, b) } else { f64::MAX }
    });
    let is_second = thinnest_cut(&web(all, &gaps), &Vec::from_iter(all.iter().map(|it| it.base.footprint)));
    let blueness = |side: bool| {
        let own = Vec::from_iter(
            all.iter().zip(&is_second).filter(|(_, its)| **its == side).map(|(it, _)| it.uniform.blueness()),
        );
        own.iter().sum::<f64>() / own.len().max(1) as f64
    };
    let votes: i32 = known
        .iter()
        .zip(&is_second)
        .filter_map(|(side, is_second)| Some(if ((*side)? == 1) == *is_second { 1 } else { -1 }))
        .sum();
    let second = if votes == 0 { blueness(true) >= blueness(false) } else { votes > 0 };
    let of_side = |side: usize| {
        let own = Vec::from_iter(
            (0..all.len()).filter(|it| known[*it].is_none() && usize::from(is_second[*it] == second) == side),
        );
        standing_together(&own, all, &gaps).into_iter().map(move |members| (side, members))
    };
    (0..2).flat_map(of_side).collect()
}

/// Joins the nearest first. Larger bases stand farther apart.
fn standing_together(own: &[usize], all: &[Recruit], gaps: &DMatrix<f64>) -> Vec<Vec<usize>> {
    let pairs = (0..own.len()).flat_map(|a| (0..a).map(move |b| (own[a], own[b])));
    let links =
        pairs.map(|(a, b)| (gaps[(a, b)] / (all[a].base.footprint.size_in.iter().sum::<f64>() / 4.0 + 0.5), a, b));
    let (mut links, mut squads) =
        (Vec::from_iter(links.filter(|it| it.0 < STRAGGLER_IN)), Vec::from_iter(own.iter().map(|it| vec![*it])));
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (gap_in, one, other) in links {
        let [a, b] =
            [one, other].map(|index| squads.iter().position(|squad| squad.contains(&index)).unwrap_or_default());
        let is_near = gap_in < LINK_IN || (squads[a].len().min(squads[b].len()) == 1 && !all[one].base.is_hull());
        if a != b && is_near && squads[a].len() + squads[b].len() <= MOST_IN_A_SQUAD {
            let joining = std::mem::take(&mut squads[b]);
            squads[a].extend(joining);
        }
    }
    squads.retain(|squad| !squad.is_empty());
    squads.sort_by_key(|squad| std::cmp::Reverse(squad.len()));
    squads
}

fn web(all: &[Recruit], gaps: &DMatrix<f64>) -> DMatrix<f64> {
    let apart = Uniform::distances(&Vec::from_iter(all.iter().map(|it| &it.uniform)));
    let usual = |base: usize| {
        let mut own: Vec<_> = apart.row(base).iter().copied().collect();
        own.sort_by(f64::total_cmp);
        own[NEIGHBOURS.min(own.len() - 1)].max(1e-3)
    };
    let usual: Vec<_> = (0..all.len()).map(usual).collect();
    apart.map_with_location(|a, b, apart| {
        let likeness = if a == b { 0.0 } else { (-2.0 * apart * apart / (usual[a] * usual[b])).exp() };
        likeness + if gaps[(a, b)] < BESIDE_IN { BESIDE } else { 0.0 } + 1e-4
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
