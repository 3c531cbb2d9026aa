//! From a click to the base under it.

use super::candidate::{self, Among, Candidate, Care, claim_on};
use super::confidence::{FOUND, SURE};
use super::embedded::FINDER;
use super::peak::Peak;
use super::size_prior::{self, Estimate};
use super::tiling::{self, CLICK_PIXELS_PER_INCH};
use super::{DetectError, Detection, Miniature, TableKnowledge, check_inside, height};
use crate::table::{Base, BaseSpec, Footprint, Rim, Spread};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::ground::ground_under;
use crate::vision::photo::Photo;
use rayon::prelude::*;
use std::cmp::Ordering;
use std::collections::HashMap;

/// A click is evidence in itself, and makes a base this many times likelier: the first for one of a size in play that it is
/// squarely on, and the second for any other. A find that is still not likely is only a guess, since bare mat gives those.
const ODDS_OF_A_CLICK: [f32; 2] = [10.0, 3.0];
/// Below this chance a find is not even a guess.
const HOPELESS: f32 = 0.005;
const MOST_RIVALS: usize = 4;
/// With such a claim a click is on the base itself, and not up its figure.
const SQUARELY_ON_IT: f64 = 0.3;
/// An unlikely find, of a size that no other base has, may be off by this share of its radius.
const SHIFT_OF_THE_ODD: f64 = 0.45;
const LEAST_TABLE_IN: f64 = 20.0;
const OVERHANG_IN: f64 = 1.0;
/// Holds the largest base that a click can be on, and the squad around a small one.
const CLICK_REACH_IN: f64 = 3.0;
/// For a place that the tracker wonders about, which is already near a base's middle if it is on one.
const GLANCE_REACH_IN: f64 = 1.2;

/// One answer for each click.
pub type Fits = Vec<Result<Detection, DetectError>>;

/// The base under each click. Where no rim can be fitted the answer is a guess marked [`Rim::NotFitted`].
/// Each answer depends on its own click alone.
pub fn fit_clicks(photo: &Photo, table: &TableKnowledge, clicks: &[PixelPoint]) -> Result<Fits, DetectError> {
    fit_clicks_among(photo, table, &[], clicks)
}

/// As [`fit_clicks`], knowing the sizes that are usual among the `known` bases when none are listed.
pub fn fit_clicks_among(
    photo: &Photo,
    table: &TableKnowledge,
    known: &[Detection],
    clicks: &[PixelPoint],
) -> Result<Fits, DetectError> {
    FINDER.model()?;
    let unlisted = known.iter().map(|one| one.base).filter(|_| table.bases.is_empty());
    let usual = size_prior::usual_sizes(&Vec::from_iter(unlisted));
    let key = |click: &PixelPoint| [click.x.to_bits(), click.y.to_bits()];
    let distinct: HashMap<_, _> = clicks.iter().map(|click| (key(click), *click)).collect();
    let mut fits: HashMap<_, _> = distinct
        .into_par_iter()
        .map(|(key, click)| (key, fit_click(photo, table, &usual, click, Care::Utmost)))
        .collect();
    height::doubt(fits.values_mut().flatten(), known, photo, table);
    Ok(clicks.iter().map(|click| fits[&key(click)].clone()).collect())
}

/// The base at a pixel, if there is one, for a third of what a click costs.
pub fn quick_fit_at(photo: &Photo, table: &TableKnowledge, pixel: PixelPoint) -> Option<Detection> {
    fit_click(photo, table, &[], pixel, Care::AsNeeded).ok().filter(|found| found.base.rim == Rim::Fitted)
}

/// The peak that best explains a click.
pub fn likeliest_under(photo: &Photo, table: &TableKnowledge, click: PixelPoint) -> Result<Option<Peak>, DetectError> {
    let Ok((at, _)) = ground_under(click, &table.calibration, &table.terrain) else { return Ok(None) };
    Ok(claimants(&around(photo, table, at, Care::Utmost)?, click, table).next().map(|one| one.peak))
}

fn around(photo: &Photo, table: &TableKnowledge, at: TablePoint, care: Care) -> Result<Vec<Candidate>, DetectError> {
    let reach_in = if care == Care::Utmost { CLICK_REACH_IN } else { GLANCE_REACH_IN };
    candidate::propose_for_a_click(photo, table, &tiling::around(table, &[at], reach_in, CLICK_PIXELS_PER_INCH))
}

/// Those that the click may be on, the likeliest first.
fn claimants(all: &[Candidate], click: PixelPoint, table: &TableKnowledge) -> impl Iterator<Item = Candidate> + use<> {
    let mut claims: Vec<_> = all.iter().map(|one| (one.claim_on(click, &table.calibration), *one)).collect();
    claims.retain(|(claim, _)| *claim > 0.0);
    claims.sort_by(|a, b| b.0.total_cmp(&a.0));
    claims.into_iter().map(|(_, one)| one)
}

fn fit_click(
    photo: &Photo,
    table: &TableKnowledge,
    usual: &[Estimate],
    click: PixelPoint,
    care: Care,
) -> Result<Detection, DetectError> {
    check_inside(photo, click)?;
    let (at, ground_in) = ground_under(click, &table.calibration, &table.terrain)?;
    let unfitted = Detection::of(guess(at, ground_in, &table.bases, usual), click, 0.0);
    let candidates = around(photo, table, at, care)?;
    let (among, mut rivals) = (Among::new(photo, &candidates, usual), Vec::<Rival>::new());
    for candidate in claimants(&candidates, click, table).take(MOST_RIVALS) {
        let Some(find) = candidate.measure(photo, table, &among, Vec::new(), care)? else { continue };
        let is_judged =
            if care == Care::Utmost { find.cues.needs_the_judge_under_a_click() } else { !find.found.is_settled };
        let found = if is_judged { find.judged(photo)? } else { find }.found;
        if found.confidence >= HOPELESS && is_on_table(&found.base, table) {
            let claim = claim_on(click, &found.base, found.kind == Miniature::Vehicle, &table.calibration);
            let is_in_play =
                table.bases.iter().chain(usual.iter().map(|it| &it.0)).any(|it| *it == found.base.footprint.spec());
            rivals.push(Rival { found, claim, is_expected: is_in_play && claim >= SQUARELY_ON_IT });
            if claim >= SQUARELY_ON_IT && found.confidence >= SURE {
                break;
            }
        }
    }
    let Some(best) = rivals.iter().max_by(|a, b| a.rank(at).partial_cmp(&b.rank(at)).unwrap_or(Ordering::Equal)) else {
        return Ok(unfitted);
    };
    let mut found = [doubted_if_odd(best.found, usual)];
    size_prior::share_sizes(&mut found, &table.bases);
    let [mut found] = found;
    if care == Care::Utmost && !best.is_fitted() {
        found.base.rim = Rim::NotFitted;
        return Ok(if best.claim >= SQUARELY_ON_IT { found } else { unfitted });
    }
    Ok(found)
}

/// One of the bases that a click may be on.
struct Rival {
    found: Detection,
    claim: f64,
    /// The click is squarely on it, and it is of a size in play.
    is_expected: bool,
}

impl Rival {
    /// The base under a click, at `at`, comes before a surer neighbour whose figure leans over it.
    fn rank(&self, at: TablePoint) -> (bool, f64) {
        let is_under = self.is_expected && self.is_fitted() && self.found.base.footprint.contains(at);
        (is_under, self.claim * f64::from(self.found.confidence))
    }

    fn is_fitted(&self) -> bool {
        let chance = self.found.confidence;
        chance * ODDS_OF_A_CLICK[usize::from(!self.is_expected)] >= 1.0 - chance
    }
}

/// Such a fit is often two bases that match the mat, or part of one.
fn doubted_if_odd(mut found: Detection, usual: &[Estimate]) -> Detection {
    let footprint = found.base.footprint;
    let is_odd = !usual.is_empty() && usual.iter().all(|(spec, _)| *spec != footprint.spec());
    if is_odd && found.confidence < FOUND {
        found.base.spread.centre_in = found.base.spread.centre_in.max(SHIFT_OF_THE_ODD * footprint.outer_radius());
    }
    found
}

/// A base may hang over the edge, and a small rectangle only gives the scale.
fn is_on_table(base: &Base, table: &TableKnowledge) -> bool {
    let (size_in, at) = (table.calibration.size_in(), base.footprint.at);
    let is_table = table.calibration.has_table_edges() && size_in.iter().all(|&side| side >= LEAST_TABLE_IN);
    !is_table || [at.x, at.y].iter().zip(size_in).all(|(at, side)| (-OVERHANG_IN..side + OVERHANG_IN).contains(at))
}

/// The commonest base that was seen or else the smallest in play, with an error that lets the click be anywhere on any of them.
fn guess(at: TablePoint, ground_in: f64, bases: &[BaseSpec], usual: &[Estimate]) -> Base {
    let sides = || bases.iter().flat_map(|spec| spec.size_in);
    let (least, most) = (sides().reduce(f64::min).unwrap_or(1.0), sides().reduce(f64::max).unwrap_or(1.6));
    let spread = Spread { centre_in: most / 4.0, radius_in: (most - least) / 4.0, angle_deg: 0.0, ground_in: 0.1 };
    let commonest = usual.first().map(|(spec, _)| spec.size_in[0].min(spec.size_in[1]));
    Base { rim: Rim::NotFitted, spread, ..Base::declared(Footprint::round(at, commonest.unwrap_or(least)), ground_in) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faint_base_under_a_click_comes_before_a_sure_neighbour() {
        let rank = |x: f64, confidence, claim| {
            let base = Base::declared(Footprint::round(TablePoint::new(x, 0.0), 1.0), 0.0);
            let found = Detection::of(base, PixelPoint::default(), confidence);
            Rival { found, claim, is_expected: claim >= SQUARELY_ON_IT }.rank(TablePoint::default())
        };
        assert!(rank(0.2, 0.1, 0.6) > rank(0.8, 0.9, 0.24), "though its figure leans over the click");
        assert!(rank(0.2, 0.04, 0.6) > rank(1.2, 0.9, 0.02), "though the base is only a guess");
    }

    #[test]
    fn a_faint_fit_of_a_size_that_no_other_base_has_may_be_far_off() {
        let usual = [(Footprint::round(TablePoint::default(), 1.0).spec(), 0.01)];
        let doubt_in = |diameter_in, confidence| {
            let base = Base::declared(Footprint::round(TablePoint::default(), diameter_in), 0.0);
            let found = Detection::of(base, PixelPoint::new(0.0, 0.0), confidence);
            doubted_if_odd(found, &usual).base.spread.centre_in
        };
        assert!(doubt_in(3.0, 0.4) > 0.6);
        assert!(doubt_in(3.0, 0.8) < 0.2 && doubt_in(1.0, 0.4) < 0.2);
    }
}
