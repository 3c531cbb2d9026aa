//! Finds every base on a calibrated table.

use super::candidate::{self, Among, Candidate, Care, Find};
use super::closer::Sighting;
use super::confidence::{EVENS, FOUND};
use super::judge::Opinion;
use super::peak::strongest;
use super::search::Search;
use super::tiling::{self, SCAN_PIXELS_PER_INCH};
use super::{DetectError, Detection, Groundwork, TableKnowledge, Weighed, height, novelty, size_prior};
use crate::table::{Base, Exemplar};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// A peak is this near to the base that it is of.
const PROPOSAL_ERROR_IN: f64 = 0.2;
/// Below this chance a find is of no use even where a unit is expected.
const FAINTEST: f32 = 0.03;

/// `done` is what the networks said of this photo while its scale was found, if it was.
pub fn scan(photo: &Photo, table: &TableKnowledge, done: &Groundwork) -> Result<Vec<Detection>, DetectError> {
    Ok(likely(&measure_all(photo, table, done)?, photo, table, &table.lessons))
}

/// As much of a scan as a first range needs. With groundwork `done` it takes no more looks, and no judge.
pub fn first_scan(photo: &Photo, table: &TableKnowledge, done: &Groundwork) -> Result<Vec<Detection>, DetectError> {
    let Some(sightings) = done.sightings_for(table) else { return scan(photo, table, done) };
    Ok(likely(&measure(photo, table, sightings, Care::Least, |_| true)?, photo, table, &[]))
}

pub fn has_more_after_first_scan(table: &TableKnowledge, done: &Groundwork) -> bool {
    done.sightings_for(table).is_some()
}

/// For a game, where a unit may be expected at the place of a find that would not be reported by itself.
pub fn scan_with_the_faint(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Detection>, DetectError> {
    Ok(with_the_faint(&measure_all(photo, table, &Groundwork::default())?, photo, table))
}

/// The bases whose centres are within `reach_in` of any of `places`.
pub fn scan_near(
    photo: &Photo,
    table: &TableKnowledge,
    places: &[TablePoint],
    reach_in: f64,
) -> Result<Vec<Detection>, DetectError> {
    Ok(likely(&measure_near(photo, table, places, reach_in, Search::on(table))?, photo, table, &table.lessons))
}

/// The same for a game, as [`scan_with_the_faint`].
pub fn scan_near_with_the_faint(
    photo: &Photo,
    table: &TableKnowledge,
    places: &[TablePoint],
    reach_in: f64,
) -> Result<Vec<Detection>, DetectError> {
    Ok(with_the_faint(&measure_near(photo, table, places, reach_in, Search::thorough(&table.lessons))?, photo, table))
}

fn measure_near(
    photo: &Photo,
    table: &TableKnowledge,
    places: &[TablePoint],
    reach_in: f64,
    search: Search,
) -> Result<Vec<Find>, DetectError> {
    let is_within = |inches: f64| move |at| places.iter().any(|place| place.distance_to(at) <= inches);
    let views = tiling::around(table, places, reach_in, SCAN_PIXELS_PER_INCH);
    let sightings = candidate::sight(photo, table, &views, search, 0, is_within(reach_in + PROPOSAL_ERROR_IN))?;
    measure(photo, table, &sightings, Care::AsNeeded, is_within(reach_in))
}

/// What a scan finds without the last of the table's lessons, and with it.
pub fn scan_before_and_after_lesson(photo: &Photo, table: &TableKnowledge) -> Result<[Vec<Detection>; 2], DetectError> {
    let (measured, count) = (measure_all(photo, table, &Groundwork::default())?, table.lessons.len());
    Ok([count.saturating_sub(1), count].map(|count| likely(&measured, photo, table, &table.lessons[..count])))
}

/// Every find, however unlikely, with the judge's word.
pub fn weigh_all(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Weighed>, DetectError> {
    let judged = |find: Find| if find.cues.opinion.is_some() { Ok(find) } else { find.judged(photo) };
    let all =
        measure_all(photo, table, &Groundwork::default())?.into_par_iter().map(judged).collect::<Result<_, _>>()?;
    Ok(apart(all).iter().map(|find| Weighed { px: find.found.px, terms: find.cues.terms() }).collect())
}

/// What to learn from the players' word that `base` is a unit, or is not; and whether the judge takes it for one.
pub fn lesson(
    photo: &Photo,
    calibration: &Calibration,
    base: &Base,
    is_unit: bool,
) -> Result<Option<(Exemplar, bool)>, DetectError> {
    let opinion = Opinion::of_base(photo, calibration, base)?;
    Ok(opinion.map(|Opinion { likeness, unit, .. }| (Exemplar { is_unit, likeness }, unit >= EVENS)))
}

fn measure_all(photo: &Photo, table: &TableKnowledge, done: &Groundwork) -> Result<Vec<Find>, DetectError> {
    if let Some(sightings) = done.sightings_for(table) {
        return measure(photo, table, sightings, Care::AsNeeded, |_| true);
    }
    measure(photo, table, &sight_all(photo, table)?, Care::AsNeeded, |_| true)
}

fn sight_all(photo: &Photo, table: &TableKnowledge) -> Result<Vec<Sighting>, DetectError> {
    candidate::sight(photo, table, &novelty::views_to_scan(photo, table), Search::on(table), 0, |at| is_on(table, at))
}

fn is_on(table: &TableKnowledge, at: TablePoint) -> bool {
    let [width, depth] = table.calibration.size_in();
    (-0.25..width + 0.25).contains(&at.x) && (-0.25..depth + 0.25).contains(&at.y)
}

fn measure(
    photo: &Photo,
    table: &TableKnowledge,
    sightings: &[Sighting],
    care: Care,
    wanted: impl Fn(TablePoint) -> bool,
) -> Result<Vec<Find>, DetectError> {
    table.progress.show(sightings.iter().map(|it| &it.peak));
    let (all, mut chosen): (Vec<_>, Vec<_>) =
        sightings.iter().filter_map(|it| Candidate::place(it.peak, table).map(|one| (one, (one, it)))).unzip();
    let faintest = Search::on(table).faintest_find;
    chosen.retain(|(one, _)| one.peak.score >= faintest && is_on(table, one.footprint.at) && wanted(one.footprint.at));
    table.progress.begin("Fitting each rim", chosen.len());
    let among = Among::new(photo, &all, &[]);
    let measure = |(one, sighting): &(Candidate, &Sighting)| {
        let find = one.measure(photo, table, &among, sighting.looks.clone(), care)?;
        let is_judged = |find: &Find| care != Care::Least && !(find.found.is_settled && table.lessons.is_empty());
        table.progress.looked(find.map(|find| if is_judged(&find) { find.judged(photo) } else { Ok(find) }).transpose())
    };
    // The doubtful come first, so that the judge is loaded while the others are fitted.
    chosen.reverse();
    chosen.par_iter().map(measure).filter_map(Result::transpose).collect()
}

fn apart(finds: Vec<Find>) -> Vec<Find> {
    let clash = |a: &Find, b: &Find| candidate::clash(&a.found.base.footprint, &b.found.base.footprint);
    strongest(finds, |find| find.found.confidence, clash)
}

fn with_the_faint(measured: &[Find], photo: &Photo, table: &TableKnowledge) -> Vec<Detection> {
    let (mut found, mut rest) = (likely(measured, photo, table, &table.lessons), measured.to_vec());
    rest.iter_mut()
        .for_each(|it| it.found.confidence = it.found.confidence.min(it.cues.chance_as_taught(&table.lessons)));
    rest.retain(|it| {
        it.found.confidence >= FAINTEST
            && !found.iter().any(|other| candidate::clash(&other.base.footprint, &it.found.base.footprint))
    });
    found.extend(apart(rest).iter().map(|it| it.found));
    found
}

fn likely(measured: &[Find], photo: &Photo, table: &TableKnowledge, lessons: &[Exemplar]) -> Vec<Detection> {
    // Such an army is faint to the finder too. Within a table's edges there is no room to be mistaken for it.
    let least = if table.empty.is_none() && table.calibration.has_table_edges() { EVENS } else { FOUND };
    let taught = |find: &Find| {
        let (taught, at) = (find.cues.chance_as_taught(lessons), find.found.base.footprint.at);
        // A tree's foot may look like a base that the players added, so in scenery a find must stand by itself.
        let is_in_scenery = table.terrain.pieces().iter().any(|it| it.kind.is_cluttered() && it.contains(at));
        let confidence = if is_in_scenery { taught.min(find.found.confidence) } else { taught };
        (confidence >= least).then(|| Find { found: Detection { confidence, ..find.found }, cues: find.cues.clone() })
    };
    let mut found: Vec<_> = apart(measured.iter().filter_map(taught).collect()).iter().map(|find| find.found).collect();
    size_prior::share_sizes(&mut found, &table.bases);
    found.sort_by(|a, b| a.px.y.total_cmp(&b.px.y));
    let others = found.clone();
    height::doubt(&mut found, &others, photo, table);
    found
}
