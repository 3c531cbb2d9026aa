//! From the networks' peaks to the candidates that are left after non-maximum suppression.

use super::{Candidate, look};
use crate::table::Footprint;
use crate::units::TablePoint;
use crate::vision::detect::closer::{self, Sighting};
use crate::vision::detect::embedded::{FINDER, Network};
use crate::vision::detect::peak::{self, Peak, strongest};
use crate::vision::detect::search::Search;
use crate::vision::detect::view::View;
use crate::vision::detect::{DetectError, TableKnowledge, WORTH_A_LOOK};
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// Everything in `views` that might be a base at a `wanted` place, the clearest first. The `least` strongest peaks
/// are followed up however faint they are.
pub fn sight(
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
    search: Search,
    least: usize,
    wanted: impl Fn(TablePoint) -> bool,
) -> Result<Vec<Sighting>, DetectError> {
    let mut scouted = apart(place_all(search.network, photo, table, views)?);
    scouted.retain(|one| wanted(one.footprint.at));
    scouted.truncate(least.max(scouted.partition_point(|one| one.peak.score >= search.faintest_proposal)));
    let first_look = |one: &Peak| Candidate::place(*one, table).map(|it| it.look_closer(photo, table, 0)).transpose();
    let seen = closer::sightings(&Vec::from_iter(scouted.iter().map(|one| one.peak)), first_look, &table.progress)?;
    let placed = seen.into_iter().filter_map(|it| Some((Candidate::place(it.peak, table)?.footprint, it)));
    let kept = strongest(placed.collect(), |(_, it)| it.peak.score, |a, b| clash(&a.0, &b.0));
    Ok(kept.into_iter().map(|(_, it)| it).collect())
}

/// By the finder itself, since a click is often on what the scout missed. A hull seems to reach beyond its far end, so a
/// find that it overlaps is kept.
pub fn propose_for_a_click(
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
) -> Result<Vec<Candidate>, DetectError> {
    let placed = place_all(&FINDER, photo, table, views)?;
    let mut kept = apart(placed.clone());
    for one in apart(placed.into_iter().filter(|one| !one.is_hull() && one.peak.score >= WORTH_A_LOOK).collect()) {
        let mine = one.footprint;
        let leaves_room = |other: &Candidate| {
            (other.is_hull() && other.footprint.outer_radius() > 2.0 * mine.outer_radius())
                || !other.footprint.overlaps_centre(&mine)
        };
        if kept.iter().all(leaves_room) {
            kept.push(one);
        }
    }
    Ok(kept)
}

fn place_all(
    network: &Network,
    photo: &Photo,
    table: &TableKnowledge,
    views: &[View],
) -> Result<Vec<Candidate>, DetectError> {
    table.progress.begin("Looking for bases", views.len());
    let peaks = |view: &View| Ok(peak::peaks(&table.progress.looked(look(network, *view, photo, table))?));
    let peaks: Vec<Vec<Peak>> = views.par_iter().map(peaks).collect::<Result<_, DetectError>>()?;
    Ok(peaks.into_iter().flatten().filter_map(|peak| Candidate::place(peak, table)).collect())
}

fn apart(all: Vec<Candidate>) -> Vec<Candidate> {
    strongest(all, |one| one.peak.score, |a, b| clash(&a.footprint, &b.footprint))
}

/// Whether they overlap by more than two bases that touch could seem to.
pub fn clash(a: &Footprint, b: &Footprint) -> bool {
    let inside = |a: &Footprint, b: &Footprint| a.signed_distance(b.at) < 0.25 * b.inner_radius().min(a.inner_radius());
    a.at.distance_to(b.at) < a.outer_radius() + b.outer_radius() && (inside(a, b) || inside(b, a))
}
