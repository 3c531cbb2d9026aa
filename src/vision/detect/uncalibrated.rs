//! Finds bases in a photo of unknown scale, by looking at it at every scale.

use super::judge::Opinion;
use super::network;
use super::proposal::{self, Proposal};
use super::view::View;
use super::{DetectError, Example, Miniature, Progress, apparent_size, check_inside, lookalikes};
use crate::table::Lesson;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// The photo's longer side at each scale, in view pixels. Each answers for bases of about `RADII_PX`.
pub const LONGER_SIDES: [f64; 3] = [380.0, 760.0, 1520.0];
const RADII_PX: std::ops::Range<f64> = 7.0..34.0;
/// At so many view pixels to the inch even the smallest bases show, and a closer look would show only their details.
const AMPLE_PIXELS_PER_INCH: f64 = 24.0;
/// At the last scale, so many of the finds that are smaller than this get a look of their own, at the second radius.
const MOST_ENLARGED: usize = 40;
const SMALL_RADIUS_PX: f64 = 10.0;
const ENLARGED_RADIUS_PX: f64 = 14.0;
const TILE_PX: f64 = 800.0;
const WORTH_JUDGING: f32 = 0.28;
/// The judge takes most of the time.
const MOST_JUDGED: usize = 140;
/// Single figures are the easiest to be sure of, so a doubtful one is seldom real.
const FIGURE_FOUND: f32 = 0.66;
const OTHERS_FOUND: f32 = 0.56;
pub const SURE: f32 = 0.75;

/// A base whose place on a table is unknown.
#[derive(Clone, Debug)]
pub struct Sighted {
    pub px: PixelPoint,
    /// The ellipse that has the footprint's moments.
    pub outline: Vec<PixelPoint>,
    pub radius_px: f64,
    pub kind: Miniature,
    pub confidence: f32,
}

type Judged = (Proposal, Opinion);

pub fn scan_uncalibrated(photo: &Photo, examples: &[Example]) -> Result<Vec<Sighted>, DetectError> {
    examples.iter().try_for_each(|example| check_inside(photo, example.click))?;
    let all_are_large = |sure: &[Proposal], step: f64| {
        sure.len() >= 3 && sure.iter().all(|one| apparent_size::implied_scale(one) / step > AMPLE_PIXELS_PER_INCH)
    };
    let progress = &Progress::default();
    let mut proposals = propose(photo, all_are_large, progress)?;
    let mut lessons = Vec::new();
    for &Example { click, is_unit } in examples {
        // A click may be on the figure or the turret, above the footprint.
        let claim = |one: &Proposal| f64::from(one.score) * (1.5 - click.distance_to(one.px()) / one.radius());
        let clicked = proposals.iter_mut().filter(|one| claim(one) > 0.0).max_by(|a, b| claim(a).total_cmp(&claim(b)));
        let clicked = clicked.ok_or(DetectError::NoBase(click))?;
        lessons.push(Lesson { is_unit, likeness: Opinion::of(photo, clicked)?.likeness });
        // The player's word stands for the finder's, and so vouches for its size too.
        clicked.score = f32::from(is_unit);
    }
    let sighted = |(one, opinion): Judged| Sighted {
        px: one.px(),
        outline: one.outline(),
        radius_px: one.radius(),
        kind: opinion.kind(one.kinds[3]),
        confidence: one.score,
    };
    Ok(convincing(photo, proposals, MOST_JUDGED, &lessons, progress)?.into_iter().map(sighted).collect())
}

/// Looks ever closer until the sure finds are enough, at so many of the photo's pixels to one of the view's.
/// Rival accounts of one place are all kept.
pub fn propose(
    photo: &Photo,
    are_enough: impl Fn(&[Proposal], f64) -> bool,
    progress: &Progress,
) -> Result<Vec<Proposal>, DetectError> {
    let longer_side = f64::from(photo.pixels.width().max(photo.pixels.height()));
    let steps = LONGER_SIDES.map(|side| longer_side / side);
    progress.begin("Looking for bases", steps.iter().map(|&step| tiles(photo, step).len()).sum());
    let mut proposals: Vec<Proposal> = Vec::new();
    for (level, step) in steps.into_iter().enumerate() {
        let suits = |one: &Proposal| {
            let radius = one.radius() / step;
            (radius > RADII_PX.start || level == steps.len() - 1) && (radius < RADII_PX.end || level == 0)
        };
        let look = |view: View| progress.step(network::run(view, &view.sample(&photo.pixels), None));
        let looks = tiles(photo, step).into_par_iter().map(look).collect::<Result<Vec<_>, _>>()?;
        let found: Vec<Proposal> = looks.iter().flat_map(proposal::peaks).filter(suits).collect();
        let is_small = |one: &Proposal| level == steps.len() - 1 && one.radius() / step < SMALL_RADIUS_PX;
        let (small, plain): (Vec<_>, Vec<_>) = found.into_iter().partition(is_small);
        proposals.extend(plain.into_iter().chain(enlarged(photo, small)?));
        let sure = strongest_apart(proposals.iter().filter(|one| one.score >= SURE).copied().collect(), |one| one);
        progress.show(sure.iter().map(Proposal::outline).collect());
        // Enlarging much more than twice shows nothing new.
        if are_enough(&sure, step) || step < 0.8 {
            break;
        }
    }
    Ok(strongest(proposals, |one| one, Proposal::is_same_as))
}

/// Those that the judge, their sizes and their likenesses bear out, the surest first.
pub fn convincing(
    photo: &Photo,
    mut proposals: Vec<Proposal>,
    most_judged: usize,
    lessons: &[Lesson],
    progress: &Progress,
) -> Result<Vec<Judged>, DetectError> {
    let (faintest, most_judged) = match lookalikes::are_sought(lessons) {
        true => (lookalikes::FAINTEST_SOUGHT, 2 * most_judged),
        false => (WORTH_JUDGING, most_judged),
    };
    proposals.retain(|one| one.score >= faintest);
    let witnesses = strongest_apart(proposals.clone(), |one| one);
    let mut ranked: Vec<_> =
        proposals.iter().map(|one| (one.score * apparent_size::fitness(one, &witnesses), one)).collect();
    ranked.retain(|(promise, _)| *promise >= faintest);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(most_judged);

    progress.begin("Checking each find", ranked.len());
    let judge = |&(_, one): &(f32, &Proposal)| {
        let opinion = progress.step(Opinion::of(photo, one))?;
        Ok((Proposal { score: opinion.with_finders(one.score), ..*one }, opinion))
    };
    let leaders = strongest_apart(ranked.clone(), |(_, one)| one);
    let mut judged: Vec<Judged> = leaders.par_iter().map(judge).collect::<Result<_, DetectError>>()?;
    // A rival account of a place is judged only if the judge's best word could make it win.
    let may_win = |&&(_, rival): &&(f32, &Proposal)| {
        let beats_it = |(leader, _): &Judged| {
            lie_on_one_another(leader, rival)
                && leader.score * apparent_size::fitness(leader, &witnesses) > Opinion::at_best(rival.score)
        };
        !leaders.iter().any(|(_, leader)| std::ptr::eq(*leader, rival))
            && (!lessons.is_empty() || !judged.iter().any(beats_it))
    };
    let rivals: Vec<Judged> = ranked.par_iter().filter(may_win).map(judge).collect::<Result<_, DetectError>>()?;
    judged.extend(rivals);

    let witnesses = strongest_apart(judged.iter().map(|(one, _)| *one).collect(), |one| one);
    judged.iter_mut().for_each(|(one, _)| one.score *= apparent_size::fitness(one, &witnesses));
    let peers = strongest_apart(judged.clone(), |(one, _)| one);
    for (one, Opinion { likeness, .. }) in &mut judged {
        let alike = peers.iter().filter(|(other, _)| other.reach_to(one) > 1.0 && other.size_misfit(one) < 0.5);
        let score = lookalikes::among_peers(one.score, likeness, alike.map(|(other, it)| (other.score, &it.likeness)));
        one.score = lookalikes::as_taught(score, likeness, lessons);
    }
    let mut found = strongest_apart(judged, |(one, _)| one);
    found.retain(|(one, opinion)| {
        one.score >= if opinion.kind(one.kinds[3]) == Miniature::Figure { FIGURE_FOUND } else { OTHERS_FOUND }
    });
    progress.show(found.iter().map(|(one, _)| one.outline()).collect());
    Ok(found)
}

/// The far end of a table, or a whole one from across the room.
fn enlarged(photo: &Photo, mut small: Vec<Proposal>) -> Result<Vec<Proposal>, DetectError> {
    small.retain(|one| one.score >= WORTH_JUDGING);
    small.sort_by(|a, b| b.score.total_cmp(&a.score));
    let look = |one: &Proposal| {
        let view = View::over(
            [one.centre.x, one.centre.y, one.centre.x, one.centre.y],
            one.radius() / ENLARGED_RADIUS_PX,
            40.0,
        );
        let view = View { core: super::tiling::bounds(one.outline()), ..view };
        Ok(one.again_in(&network::run(view, &view.sample(&photo.pixels), None)?))
    };
    let again: Vec<Option<Proposal>> =
        small.par_iter().take(MOST_ENLARGED).map(look).collect::<Result<_, DetectError>>()?;
    Ok(again.into_iter().flatten().collect())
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

/// Of finds that lie on one another, keeps the strongest.
fn strongest_apart<T>(finds: Vec<T>, proposal: impl Fn(&T) -> &Proposal) -> Vec<T> {
    strongest(finds, proposal, lie_on_one_another)
}

fn lie_on_one_another(a: &Proposal, b: &Proposal) -> bool {
    a.reach_to(b).min(b.reach_to(a)) <= 1.0
}

/// The strongest of all comes first.
fn strongest<T>(
    mut finds: Vec<T>,
    proposal: impl Fn(&T) -> &Proposal,
    clash: impl Fn(&Proposal, &Proposal) -> bool,
) -> Vec<T> {
    finds.sort_by(|a, b| proposal(b).score.total_cmp(&proposal(a).score));
    let mut kept: Vec<T> = Vec::new();
    for find in finds {
        if !kept.iter().any(|other| clash(proposal(other), proposal(&find))) {
            kept.push(find);
        }
    }
    kept
}
