//! Finds every base on a calibrated table.

use super::candidate::{self, Candidate, Care};
use super::judge::Opinion;
use super::proposal::Proposal;
use super::tiling::{self, SCAN_PIXELS_PER_INCH};
use super::{
    DetectError, Detection, Groundwork, TableKnowledge, WORTH_A_LOOK, context_filter, height, lookalikes, novelty,
    size_prior,
};
use crate::table::{Base, Footprint, Lesson, Likeness};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use rayon::prelude::*;

const SURE_AT_A_GLANCE: f32 = 0.65;
const SURE_WITH_EMPTY: f32 = 0.75;
const PLAINLY_SCENERY: f32 = 0.04;
const BORNE_OUT: f32 = 0.5;

/// A fitted base, with the judge's opinion if that was asked for.
type Measured = (Detection, Option<Opinion>);

pub fn scan(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Detection>, DetectError> {
    Ok(convincing(&measure_all(photo, table)?, photo, table, &table.lessons))
}

/// As [`scan`], for a photo whose scale has just been found from its bases. The networks see only what that left out.
pub fn scan_after(photo: &Photo, table: &TableKnowledge, done: &Groundwork) -> Result<Vec<Detection>, DetectError> {
    let candidates = done.looks.candidates(table);
    show_the_sure(&candidates, table);
    Ok(convincing(&measure(photo, table, &candidates, |_| true, done)?, photo, table, &table.lessons))
}

/// The bases whose centres are within `reach_in` of any of `places`.
pub fn scan_near(
    photo: &Photo,
    table: &TableKnowledge,
    places: &[TablePoint],
    reach_in: f64,
) -> Result<Vec<Detection>, DetectError> {
    let candidates = candidate::propose(photo, table, &tiling::around(table, places, reach_in, SCAN_PIXELS_PER_INCH))?;
    let is_near = |at| places.iter().any(|place| place.distance_to(at) <= reach_in);
    Ok(convincing(&measure(photo, table, &candidates, is_near, &Groundwork::default())?, photo, table, &table.lessons))
}

/// What a scan finds without the last of the table's lessons, and with it.
pub fn scan_before_and_after_lesson(photo: &Photo, table: &TableKnowledge) -> Result<[Vec<Detection>; 2], DetectError> {
    let (measured, count) = (measure_all(photo, table)?, table.lessons.len());
    Ok([count.saturating_sub(1), count].map(|count| convincing(&measured, photo, table, &table.lessons[..count])))
}

/// What to learn from the players' word that `base` is a unit, or is not; and whether the judge takes it for one.
pub fn lesson(
    photo: &Photo,
    calibration: &Calibration,
    base: &Base,
    is_unit: bool,
) -> Result<Option<(Lesson, bool)>, DetectError> {
    let opinion = Opinion::of_base(photo, calibration, base)?;
    Ok(opinion.map(|Opinion { likeness, unit, .. }| (Lesson { is_unit, likeness }, unit >= BORNE_OUT)))
}

/// How each of them looks.
pub fn likenesses(photo: &Photo, calibration: &Calibration, bases: &[Base]) -> Result<Vec<Likeness>, DetectError> {
    let opinions = bases.par_iter().filter_map(|base| Opinion::of_base(photo, calibration, base).transpose());
    opinions.map(|opinion| Ok(opinion?.likeness)).collect()
}

fn measure_all(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Measured>, DetectError> {
    let candidates = candidate::propose(photo, table, &novelty::views_to_scan(photo, table))?;
    show_the_sure(&candidates, table);
    measure(photo, table, &candidates, |_| true, &Groundwork::default())
}

fn show_the_sure(candidates: &[Candidate], table: &TableKnowledge) {
    let sure = candidates.iter().filter(|one| one.score >= SURE_AT_A_GLANCE);
    table.progress.show(sure.map(|one| one.proposal.outline()).collect());
}

fn measure(
    photo: &Photo,
    table: &TableKnowledge,
    candidates: &[Candidate],
    wanted: impl Fn(TablePoint) -> bool,
    done: &Groundwork,
) -> Result<Vec<Measured>, DetectError> {
    let [width, depth] = table.calibration.size_in();
    let on_table = |at: TablePoint| (-0.25..width + 0.25).contains(&at.x) && (-0.25..depth + 0.25).contains(&at.y);
    let faintest = if lookalikes::are_sought(&table.lessons) { lookalikes::FAINTEST_SOUGHT } else { WORTH_A_LOOK };
    let is_chosen = |one: &&Candidate| one.score >= faintest && on_table(one.footprint.at) && wanted(one.footprint.at);
    let chosen: Vec<&Candidate> = candidates.iter().filter(is_chosen).collect();
    table.progress.begin("Fitting each rim", chosen.len());
    let measure = |&one: &&Candidate| {
        let found = table.progress.step(match done.looks_at(one) {
            Some(cells) => Ok(one.fit(cells, table, candidates, &[])),
            None => one.measure(photo, table, candidates, &[], Care::AsNeeded),
        })?;
        Ok(found
            .filter(|found| found.confidence >= faintest)
            .map(|found| (one.proposal.kinds[3], one.softened(found, photo))))
    };
    let fitted: Vec<_> =
        chosen.par_iter().map(measure).collect::<Result<Vec<_>, DetectError>>()?.into_iter().flatten().collect();
    // The empty table tells scenery from troops better and sooner than the judge, unless the scenery has moved since.
    let is_all_judged = table.empty.is_none() || !table.lessons.is_empty();
    let reported = context_filter::convincing(&Vec::from_iter(fitted.iter().map(|it| it.1)), true);
    let is_doubted =
        |found: &Detection| is_all_judged || (found.confidence < SURE_WITH_EMPTY && reported.contains(found));
    table.progress.begin("Judging each find", fitted.len());
    let judge = |&(hull, found): &(f64, Detection)| {
        table.progress.step(if is_doubted(&found) {
            judged(photo, table, hull, found, done)
        } else {
            Ok((found, None))
        })
    };
    fitted.par_iter().map(judge).collect()
}

/// `hull` is the finder's chance that it is one.
fn judged(
    photo: &Photo,
    table: &TableKnowledge,
    hull: f64,
    found: Detection,
    done: &Groundwork,
) -> Result<Measured, DetectError> {
    let Some(find) = Proposal::of_base(&found.base, &table.calibration) else {
        return Ok((found, None));
    };
    let opinion = done.opinion_of(&find).map_or_else(|| Opinion::of(photo, &find), Ok)?;
    let confidence = match table.empty {
        None => opinion.with_finders_on_table(found.confidence, &find),
        Some(_) if opinion.unit < PLAINLY_SCENERY => opinion.with_finders(found.confidence),
        Some(_) => found.confidence,
    };
    Ok((Detection { confidence, ..found.of_kind(opinion.kind(hull)) }, Some(opinion)))
}

fn convincing(measured: &[Measured], photo: &Photo, table: &TableKnowledge, lessons: &[Lesson]) -> Vec<Detection> {
    let taught = |(found, opinion): &Measured| {
        let Some(Opinion { likeness, .. }) = opinion else { return *found };
        let mine = found.base.footprint;
        let is_peer = |other: &Footprint| {
            !other.overlaps_centre(&mine) && (other.outer_radius() / mine.outer_radius()).ln().abs() < 0.3
        };
        let peers = measured.iter().filter(|(other, _)| is_peer(&other.base.footprint));
        let peers = peers.filter_map(|(other, opinion)| Some((other.confidence, &opinion.as_ref()?.likeness)));
        let confidence = lookalikes::among_peers(found.confidence, likeness, peers);
        let taught = lookalikes::as_taught(confidence, likeness, lessons);
        // A tree's foot may look like a base that the players added, so in scenery a find must stand by itself.
        let is_in_scenery = table.terrain.pieces().iter().any(|it| it.kind.is_cluttered() && it.contains(mine.at));
        Detection { confidence: if is_in_scenery { taught.min(confidence) } else { taught }, ..*found }
    };
    let found = measured.iter().map(taught).collect();
    let found = candidate::strongest_apart(found, |one: &Detection| (one.base.footprint, one.confidence));
    let mut found = context_filter::convincing(&found, table.empty.is_some());
    size_prior::share_sizes(&mut found, &table.bases);
    found.sort_by(|a, b| a.px.y.total_cmp(&b.px.y));
    let others = found.clone();
    height::doubt(&mut found, &others, photo, table);
    found
}
