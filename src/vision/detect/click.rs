//! From a click to the base under it.

use super::candidate::{self, Care};
use super::size_prior::{self, Estimate};
use super::tiling::{self, CLICK_PIXELS_PER_INCH};
use super::view::View;
use super::{DetectError, Detection, Miniature, TableKnowledge, WORTH_A_LOOK, check_inside, embedded};
use crate::table::{Base, BaseSpec, Footprint, Rim, Spread};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::ground::ground_under;
use crate::vision::photo::Photo;
use rayon::prelude::*;
use std::collections::HashMap;

/// A click is evidence of a base in itself, so it needs less from the picture.
const FOUND_WHEN_CLICKED: f32 = 0.12;
/// Holds the largest base that a click can be on, and the squad around a small one.
const CLICK_REACH_IN: f64 = 3.0;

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
    known: &[Base],
    clicks: &[PixelPoint],
) -> Result<Fits, DetectError> {
    embedded::finder()?;
    let usual = if table.bases.is_empty() { size_prior::usual_sizes(known) } else { Vec::new() };
    let key = |click: &PixelPoint| [click.x.to_bits(), click.y.to_bits()];
    let distinct: HashMap<_, _> = clicks.iter().map(|click| (key(click), *click)).collect();
    let fits: HashMap<_, _> =
        distinct.into_par_iter().map(|(key, click)| (key, fit_click(photo, table, &usual, click))).collect();
    Ok(clicks.iter().map(|click| fits[&key(click)].clone()).collect())
}

fn fit_click(
    photo: &Photo,
    table: &TableKnowledge,
    usual: &[Estimate],
    click: PixelPoint,
) -> Result<Detection, DetectError> {
    check_inside(photo, click)?;
    let (at, ground_in) = ground_under(click, &table.calibration, &table.terrain)?;
    let views: Vec<View> = tiling::around(table, &[at], CLICK_REACH_IN, CLICK_PIXELS_PER_INCH);
    let candidates = candidate::propose_for_a_click(photo, table, &views)?;
    let mut claims: Vec<_> = candidates.iter().map(|one| (one.claim_on(click, &table.calibration), one)).collect();
    claims.retain(|(claim, _)| *claim > 0.0);
    claims.sort_by(|a, b| b.0.total_cmp(&a.0));
    // A base that holds the click comes before a neighbour whose figure may only lean over it.
    let mut chosen: Option<Detection> = None;
    for (_, candidate) in claims.into_iter().take(3) {
        let found = candidate.measure(photo, table, &candidates, usual, Care::Utmost)?;
        let Some(found) = found.filter(|found| found.confidence >= FOUND_WHEN_CLICKED) else { continue };
        let on_top = table.calibration.table_from_image(click, found.base.ground_in + 0.05)?;
        if found.base.footprint.signed_distance(on_top) < 0.05 && found.confidence >= WORTH_A_LOOK {
            chosen = Some(found);
            break;
        }
        chosen = chosen.or(Some(found));
    }
    if let Some(found) = chosen {
        let mut found = [found];
        size_prior::share_sizes(&mut found, &table.bases);
        return Ok(found[0]);
    }
    Ok(Detection { base: guess(at, ground_in, &table.bases), px: click, kind: Miniature::Figure, confidence: 0.0 })
}

/// The smallest base in play, with an error that lets the click be anywhere on any of them.
fn guess(at: TablePoint, ground_in: f64, bases: &[BaseSpec]) -> Base {
    let sides = || bases.iter().flat_map(|spec| spec.size_in);
    let (least, most) = (sides().reduce(f64::min).unwrap_or(1.0), sides().reduce(f64::max).unwrap_or(1.6));
    let spread = Spread { centre_in: most / 4.0, radius_in: (most - least) / 4.0, angle_deg: 0.0, ground_in: 0.1 };
    Base {
        footprint: Footprint::round(at, least),
        ground_in,
        height_in: Base::USUAL_HEIGHT_IN,
        rim: Rim::NotFitted,
        spread,
    }
}
