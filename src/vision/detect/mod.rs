//! Finds bases in a photo and fits their rims.
//!
//! A network proposes bases and reads how far each place lies from a rim. The rim fit turns those readings into a
//! footprint on the table. A scan and a click end in the same fit.

mod background;
mod candidate;
mod context_filter;
mod free_rim;
mod network;
mod proposal;
mod rim;
mod shape;
mod size_prior;
mod tiling;
mod uncalibrated;
mod view;

pub(super) use free_rim::{CloseLooks, FreeRim, rough_rims};
pub use uncalibrated::{Sighted, scan_uncalibrated};

use crate::table::{Base, BaseSpec, Footprint, Rim, Spread, Terrain};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::{Calibration, CalibrationError};
use crate::vision::ground::ground_under;
use crate::vision::photo::Photo;
use candidate::{Candidate, Care};
use rayon::prelude::*;
use size_prior::Estimate;
use std::collections::HashMap;
use std::sync::Arc;
use tiling::{CLICK_PIXELS_PER_INCH, SCAN_PIXELS_PER_INCH};
use view::View;

/// A proposal this strong earns a closer look.
const WORTH_A_LOOK: f32 = 0.3;
/// A click is evidence of a base in itself, so it needs less from the picture.
const FOUND_WHEN_CLICKED: f32 = 0.12;
/// Holds the largest base that a click can be on, and the squad around a small one.
const CLICK_REACH_IN: f64 = 3.0;

/// What is known about the table in a photo.
#[derive(Clone, Debug)]
pub struct TableKnowledge {
    /// Of the photo being looked at.
    pub calibration: Calibration,
    pub terrain: Terrain,
    /// The table with its scenery and no troops.
    pub empty: Option<Arc<Photo>>,
    /// Of the empty photo, if the camera has moved since.
    pub empty_calibration: Option<Calibration>,
    /// The sizes in play; empty when unknown.
    pub bases: Vec<BaseSpec>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub base: Base,
    /// The centre of the footprint.
    pub px: PixelPoint,
    /// From 0 to 1.
    pub confidence: f32,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum DetectError {
    #[error("the built-in detector failed ({0}); reinstall tablesight")]
    Network(String),
    #[error("pixel {:.0},{:.0} is outside this {width}x{height} photo; click on a base in it", .click.x, .click.y)]
    OutsidePhoto { click: PixelPoint, width: u32, height: u32 },
    #[error(transparent)]
    Calibration(Arc<CalibrationError>),
}

impl From<CalibrationError> for DetectError {
    fn from(error: CalibrationError) -> Self {
        Self::Calibration(Arc::new(error))
    }
}

/// One answer for each click.
pub type Fits = Vec<Result<Detection, DetectError>>;

/// Every base on the table.
pub fn scan(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Detection>, DetectError> {
    let candidates = candidate::propose(photo, table, &tiling::over_table(&table.calibration, SCAN_PIXELS_PER_INCH))?;
    confirm(photo, table, &candidates, |_| true)
}

/// The bases whose centres are within `reach_in` of any of `places`.
pub fn scan_near(
    photo: &Photo,
    table: &TableKnowledge,
    places: &[TablePoint],
    reach_in: f64,
) -> Result<Vec<Detection>, DetectError> {
    let candidates = candidate::propose(photo, table, &tiling::around(table, places, reach_in, SCAN_PIXELS_PER_INCH))?;
    confirm(photo, table, &candidates, |at| places.iter().any(|place| place.distance_to(at) <= reach_in))
}

fn confirm(
    photo: &Photo,
    table: &TableKnowledge,
    candidates: &[Candidate],
    wanted: impl Fn(TablePoint) -> bool + Sync,
) -> Result<Vec<Detection>, DetectError> {
    let [width, depth] = table.calibration.size_in();
    let on_table = |at: TablePoint| (-0.25..width + 0.25).contains(&at.x) && (-0.25..depth + 0.25).contains(&at.y);
    let fitted: Vec<Option<Detection>> = candidates
        .par_iter()
        .filter(|one| one.score >= WORTH_A_LOOK && on_table(one.footprint.at) && wanted(one.footprint.at))
        .map(|one| one.measure(photo, table, candidates, &[], Care::AsNeeded))
        .collect::<Result<_, _>>()?;
    let found = fitted.into_iter().flatten().filter(|one| one.confidence >= WORTH_A_LOOK).collect();
    let found = candidate::strongest_apart(found, |one| (one.base.footprint, one.confidence));
    let mut found = context_filter::convincing(&found, table.empty.is_some());
    size_prior::share_sizes(&mut found, &table.bases);
    found.sort_by(|a, b| a.px.y.total_cmp(&b.px.y));
    Ok(found)
}

/// A scan, and the base under each click, which is fitted knowing the sizes that the scan found to be usual.
pub fn scan_and_fit(
    photo: &Photo,
    table: &TableKnowledge,
    clicks: &[PixelPoint],
) -> Result<(Vec<Base>, Fits), DetectError> {
    let all: Vec<Base> = scan(photo, table)?.iter().map(|found| found.base).collect();
    let fits = fit_clicks_among(photo, table, &all, clicks)?;
    Ok((all, fits))
}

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
    network::load()?;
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
    let (width, height) = photo.pixels.dimensions();
    if !(-0.5..f64::from(width)).contains(&click.x) || !(-0.5..f64::from(height)).contains(&click.y) {
        return Err(DetectError::OutsidePhoto { click, width, height });
    }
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
    Ok(Detection { base: guess(at, ground_in, &table.bases), px: click, confidence: 0.0 })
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
