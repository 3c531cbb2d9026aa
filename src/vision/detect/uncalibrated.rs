//! Finds bases in a photo of unknown scale, by looking at it at every scale.

use super::closer::{self, Sighting, Subject};
use super::company::Company;
use super::confidence::{Cues, FOUND, Size};
use super::embedded::{FINDER, Network};
use super::judge::Opinion;
use super::network::{self, Cells};
use super::peak::{self, Peak, strongest};
use super::search::Search;
use super::shape::{STAND, VEHICLE};
use super::view::View;
use super::{DetectError, Example, Miniature, Progress, Weighed, apparent_size, check_inside, tiling};
use crate::table::Exemplar;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// The photo's longer side at each scale, in view pixels. Each answers for bases of about `RADII_PX`.
const LONGER_SIDES: [f64; 3] = [380.0, 760.0, 1520.0];
const RADII_PX: std::ops::Range<f64> = 7.0..34.0;
/// At so many view pixels to the inch even the smallest bases show, and a closer look would show only their details.
const AMPLE_PIXELS_PER_INCH: f64 = 24.0;
const TILE_PX: f64 = 800.0;
/// Around a find in its two looks. The second is for the doubtful, and shows more of what they stand among.
const MARGINS_PX: [f64; 2] = [10.0, 28.0];
/// At each scale. It bounds the time that a photo of gravel can take.
const MOST_LOOKED_AT: usize = 100;

/// A base whose place on a table is unknown.
#[derive(Clone, Debug)]
pub struct Sighted {
    pub px: PixelPoint,
    /// The ellipse that has the footprint's moments.
    pub outline: Vec<PixelPoint>,
    pub radius_px: f64,
    pub kind: Miniature,
    /// The chance that it is a base.
    pub confidence: f32,
}

impl Sighted {
    fn of(find: &Peak, opinion: Option<&Opinion>, confidence: f32) -> Self {
        let by_shape = if find.kinds[VEHICLE] > 0.5 { Miniature::Vehicle } else { Miniature::Figure };
        let kind = opinion.map_or(by_shape, |opinion| opinion.kind(find.kinds[VEHICLE]));
        Self { px: find.px(), outline: find.outline(), radius_px: find.radius(), kind, confidence }
    }
}

pub fn scan_uncalibrated(photo: &Photo, examples: &[Example]) -> Result<Vec<Sighted>, DetectError> {
    let (mut lessons, mut clicked, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for &Example { click, is_unit } in examples {
        let one = under(photo, click)?;
        let opinion = Opinion::of(photo, &one)?;
        found.extend(is_unit.then(|| Sighted::of(&one, Some(&opinion), 1.0)));
        lessons.push(Exemplar { is_unit, likeness: opinion.likeness });
        // The player's word stands for the finder's, and so vouches for its size too.
        clicked.push(Peak { score: f32::from(is_unit), ..one });
    }
    let finds = weigh(photo, sight(photo, &lessons, MOST_LOOKED_AT, are_all_large, &Progress::default())?, &clicked)?;
    let is_contested =
        |one: &Cues| finds.iter().filter(|other| other.find.lies_on(&one.find) && other.chance() > FOUND).count() > 1;
    // With no scale, only the judge can tell a team's stand from one man's square base.
    let may_be_a_stand = |one: &Cues| one.find.kinds[1] + one.find.kinds[STAND] > 0.5;
    let is_judged = |one: &Cues| {
        !lessons.is_empty()
            || one.needs_the_judge()
            || (one.chance() > FOUND && (may_be_a_stand(one) || is_contested(one)))
    };
    for one in apart(judged(photo, &finds, is_judged)?, &lessons) {
        let chance = one.chance_as_taught(&lessons);
        if chance >= FOUND && !clicked.iter().any(|it| it.lies_on(&one.find)) {
            found.push(Sighted::of(&one.find, one.opinion.as_ref(), chance));
        }
    }
    Ok(found)
}

/// Every find, however unlikely, with the judge's word.
pub fn weigh_all_uncalibrated(photo: &Photo) -> Result<Vec<Weighed>, DetectError> {
    let sightings = sight(photo, &[], MOST_LOOKED_AT, are_all_large, &Progress::default())?;
    let all = apart(judged(photo, &weigh(photo, sightings, &[])?, |_| true)?, &[]);
    Ok(all.iter().map(|one| Weighed { px: one.find.px(), terms: one.terms() }).collect())
}

fn are_all_large(plain: &[Peak], step: f64) -> bool {
    plain.len() >= 3 && plain.iter().all(|one| apparent_size::implied_scale(one) / step > AMPLE_PIXELS_PER_INCH)
}

/// The peak that best explains a click, which may be on the figure or the turret, above the footprint.
fn under(photo: &Photo, click: PixelPoint) -> Result<Peak, DetectError> {
    check_inside(photo, click)?;
    let mut near = Vec::new();
    for (level, step) in steps(photo).into_iter().enumerate() {
        let reach = 1.5 * RADII_PX.end * step;
        let view = View::over([click.x - reach, click.y - reach, click.x + reach, click.y + reach], step, RADII_PX.end);
        near.extend(peak::peaks(&look(&FINDER, view, photo)?).into_iter().filter(|one| suits(one, level, step)));
    }
    let claim = |one: &Peak| f64::from(one.score) * (1.5 - click.distance_to(one.px()) / one.radius());
    let best = near.into_iter().filter(|one| claim(one) > 0.0).max_by(|a, b| claim(a).total_cmp(&claim(b)));
    best.ok_or(DetectError::NoBase(click))
}

/// The photo's pixels to one of the view's, at each scale.
pub fn steps(photo: &Photo) -> [f64; 3] {
    LONGER_SIDES.map(|side| f64::from(photo.pixels.width().max(photo.pixels.height())) / side)
}

fn suits(one: &Peak, level: usize, step: f64) -> bool {
    let radius = one.radius() / step;
    (radius > RADII_PX.start || level == LONGER_SIDES.len() - 1) && (radius < RADII_PX.end || level == 0)
}

/// Searches ever closer, and follows up the `most` promising at each step, until the plain finds are enough.
/// Rival accounts of one place are all kept.
pub fn sight(
    photo: &Photo,
    lessons: &[Exemplar],
    most: usize,
    are_enough: impl Fn(&[Peak], f64) -> bool,
    progress: &Progress,
) -> Result<Vec<Sighting>, DetectError> {
    let Search { network, faintest_proposal: faintest, faintest_find } = Search::after(lessons);
    let mut seen = Vec::<Sighting>::new();
    for (level, step) in steps(photo).into_iter().enumerate() {
        let tiles = tiles(photo, step);
        progress.begin("Looking for bases", tiles.len());
        let peaks = |view| progress.looked(look(network, view, photo)).map(|cells| peak::peaks(&cells));
        let scouted: Vec<Vec<Peak>> = tiles.into_par_iter().map(peaks).collect::<Result<_, _>>()?;

        let known = witnesses(seen.iter().map(|it| it.peak));
        let is_new = |one: &Peak| !seen.iter().any(|it| it.peak.is_same_as(one));
        let promise =
            |one: Peak| Peak { score: one.score * (-apparent_size::misfit(&one, &known)).exp() as f32, ..one };
        let scouted = scouted.into_iter().flatten().filter(|one| one.score >= faintest && suits(one, level, step));
        let promising = scouted.map(promise).filter(|one| one.score >= faintest && is_new(one));
        let mut promising = strongest(promising.collect(), |one| one.score, Peak::is_same_as);
        promising.truncate(most);

        seen.extend(closer::sightings(&promising, |one| look_closer(photo, one, 0).map(Some), progress)?);
        seen = strongest(seen, |it| it.peak.score, |a, b| a.peak.is_same_as(&b.peak));
        let plain = witnesses(seen.iter().map(|it| it.peak).filter(Peak::is_plain));
        progress.show(plain.iter());
        // Enlarging much more than twice shows nothing new.
        if are_enough(&plain, step) || step < 0.8 {
            break;
        }
    }
    seen.retain(|it| it.peak.score >= faintest_find);
    Ok(seen)
}

/// What is known of each before the judge is asked. The doubtful get a second look.
fn weigh(photo: &Photo, sightings: Vec<Sighting>, clicked: &[Peak]) -> Result<Vec<Cues>, DetectError> {
    let all = witnesses(sightings.iter().map(|it| it.peak).chain(clicked.iter().copied()));
    let company = Company::of(photo, all.iter().copied());
    let cues = |find| Cues::of(photo, find, &company, Size::NoScale, apparent_size::misfit(&find, &all), false);
    let weigh = |Sighting { peak, mut looks }| {
        let at_first = cues(peak);
        if at_first.is_settled() {
            return Ok(Some(at_first));
        }
        looks.push(look_closer(photo, &peak, 1)?);
        Ok(peak.as_agreed_in(&looks).map(cues))
    };
    sightings.into_par_iter().map(weigh).filter_map(Result::transpose).collect()
}

fn judged(photo: &Photo, finds: &[Cues], is_judged: impl Fn(&Cues) -> bool + Sync) -> Result<Vec<Cues>, DetectError> {
    let judge = |one: &Cues| {
        let mut cues = one.clone();
        if is_judged(one) {
            cues.judge(photo)?;
        }
        Ok(cues)
    };
    finds.par_iter().map(judge).collect()
}

/// The likeliest comes first.
fn apart(finds: Vec<Cues>, lessons: &[Exemplar]) -> Vec<Cues> {
    strongest(finds, |one| one.chance_as_taught(lessons), |a, b| a.find.lies_on(&b.find))
}

pub fn witnesses(finds: impl Iterator<Item = Peak>) -> Vec<Peak> {
    strongest(finds.collect(), |one| one.score, Peak::lies_on)
}

fn look(network: &Network, view: View, photo: &Photo) -> Result<Cells, DetectError> {
    network::run(network, view, &view.sample(&photo.pixels), None)
}

/// No rim is read from these looks, so the larger kinds are seen from farther off, which is quicker.
fn look_closer(photo: &Photo, one: &Peak, which: usize) -> Result<Cells, DetectError> {
    let (region, pixels_per_inch) =
        (tiling::bounds(one.outline()), (2.0 * one.radius() * apparent_size::implied_scale(one)).sqrt());
    let subject = Subject {
        region,
        long_in: 2.0 * one.radius() / pixels_per_inch,
        pixels_per_inch,
        is_from_above: false,
        margin_px: MARGINS_PX[which],
    };
    look(&FINDER, subject.view(which), photo)
}

fn tiles(photo: &Photo, step: f64) -> Vec<View> {
    let (width, height) = (f64::from(photo.pixels.width()), f64::from(photo.pixels.height()));
    let [across, down] = [width, height].map(|side| (side / step / TILE_PX).ceil());
    let tile = |tile: u32| {
        let (column, row) = (f64::from(tile) % across, (f64::from(tile) / across).floor());
        let (wide, tall) = (width / across, height / down);
        let core = [column * wide, row * tall, (column + 1.0) * wide, (row + 1.0) * tall];
        View::over(core, step, if across * down > 1.0 { 24.0 } else { 8.0 })
    };
    (0..(across * down) as u32).map(tile).collect()
}
