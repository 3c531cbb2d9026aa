//! Whether the likeliest hypothesis of a photo is borne out: by each ruler's own shape, and by the other rulers.

use super::ScaleError;
use super::model::{Hypothesis, LENS, Model};
use super::rectangle::{Corners, other_paper};
use super::rim::Label;
use crate::table::{BaseSpec, Shape};
use crate::units::MM_PER_INCH;
use crate::vision::calib::camera::Camera;
use crate::vision::detect::{self, DetectError, FreeRim};
use crate::vision::photo::Photo;
use std::f64::consts::SQRT_2;

/// The sum of a ruler's squared misfits that chance all but never gives.
const CONTRADICTED: f64 = 40.0;
/// The photo's corners are bent by this many hundredths. No phone's main camera leaves so much.
const BENT: f64 = 9.0;
/// A rim with more blur than this is a poor ruler.
const BLURRED_IN: f64 = 0.03;
/// So many of the surest rulers are tried, and so many must be bases.
const MOST_TRIED: usize = 6;
const LEAST_BASES: usize = 2;
/// So many bases of one size can speak against another ruler, if they are this many times those that speak for it.
const WITNESSES: usize = 3;
/// A sheet that is taken for another of its series makes everything larger by one of these.
const OTHER_SHEETS: [f64; 3] = [1.0 / SQRT_2, SQRT_2, 2.0];
/// Bases within this share of a size may be of it.
const NEARLY: f64 = 0.05;
/// How wide the usual bases seem when A3, A5 or A6 is taken for A4. Few play beside A3, and many on small coins.
const BY_THE_WRONG_SHEET_MM: [f64; 6] = [25.0 / SQRT_2, 20.0 * SQRT_2, 25.0 * SQRT_2, 32.0 * SQRT_2, 50.0, 64.0];
/// Few armies stand mostly on anything wider.
const WIDEST_USUAL_IN: f64 = 1.6;

/// The rulers contradict themselves or each other, or the lens is not one that they can be measured through.
pub fn contradiction(model: &Model, hypothesis: &Hypothesis, camera: &Camera) -> Option<ScaleError> {
    let known = &model.known;
    let is_bent = known.lens.is_none() && hypothesis.parameters[LENS].abs() > BENT;
    // Some bend reconciles any two rulers, but a slip in one of them is likelier.
    let bent =
        if known.rectangle.is_some() && known.tape.is_some() { ScaleError::RulersDisagree } else { ScaleError::Bent };
    let by_rectangle = || of_rectangle(model, hypothesis, camera, known.rectangle?);
    is_bent.then_some(bent).or_else(by_rectangle).or_else(|| of_bases(model, hypothesis))
}

fn of_rectangle(model: &Model, hypothesis: &Hypothesis, camera: &Camera, rectangle: Corners) -> Option<ScaleError> {
    let misfits = rectangle.misfits(camera, &hypothesis.rectangle);
    let misfit = misfits.map_or(f64::MAX, |all| all.iter().map(|one| one * one).sum());
    // Some camera suits nearly any four corners, but under the wrong one the bases are no longer round or square.
    let sure = model.rims.iter().zip(&hypothesis.labels).filter(|(rim, _)| rim.credit() > 0.8);
    let (misshapen, sound): (Vec<_>, Vec<_>) =
        sure.partition(|(rim, label)| **label == Label::NotABase && rim.seen.hull < 0.8);
    if model.tape_misfit(camera).is_some_and(|tape| misfit + tape * tape > CONTRADICTED) {
        Some(ScaleError::RulersDisagree)
    } else if misfit > CONTRADICTED || misshapen.len() > 3 + 2 * sound.len() {
        Some(ScaleError::NotThatRectangle(rectangle.size_in))
    } else {
        let (seen, said) = (hypothesis.rectangle.size_in, rectangle.size_in);
        (seen != said).then_some(ScaleError::OtherPaper { seen, said })
    }
}

/// A rectangle or a tape makes most of the bases a size that they cannot well be.
fn of_bases(model: &Model, hypothesis: &Hypothesis) -> Option<ScaleError> {
    let known = &model.known;
    let ruler = known.rectangle.map(|it| it.size_in);
    (ruler.is_some() || known.tape.is_some()).then_some(())?;
    let (counts, listed) = (hypothesis.counts(), known.sizes.len());
    let commonest = (0..counts.len()).max_by_key(|&index| counts[index]).filter(|&it| counts[it] >= WITNESSES)?;
    let form = model.size_forms(&hypothesis.sizes, model.unknowns(&hypothesis.parameters))[commonest];
    let seen =
        BaseSpec { size_in: [form[2] + form[1], form[2] - form[1]].map(f64::exp), ..hypothesis.sizes[commonest] };
    let is_near = |side_in: f64, other_in: f64| (side_in / other_in).ln().abs() < NEARLY;
    let by_another_sheet =
        |side_in: f64| ruler.is_some() && OTHER_SHEETS.iter().any(|by| is_near(form[2].exp(), side_in * by));
    let is_doubtful = match known.sizes.first() {
        Some(_) if commonest >= listed => {
            let is_nearly_listed = known.sizes.iter().any(|it| is_near(it.mean_side_in(), form[2].exp()));
            !is_nearly_listed && counts[commonest] > WITNESSES * counts[..listed].iter().sum::<usize>()
        }
        Some(first) => counts[0] == 0 && first.shape == seen.shape && by_another_sheet(first.mean_side_in()),
        None => {
            let is_usual = |it: &BaseSpec| it.size_in[0] < WIDEST_USUAL_IN && is_near(form[2].exp(), it.size_in[0]);
            seen.shape == Shape::Round
                && ruler.and_then(other_paper).is_some()
                && BY_THE_WRONG_SHEET_MM.iter().any(|mm| is_near(form[2].exp(), mm / MM_PER_INCH))
                && !BaseSpec::common().iter().any(is_usual)
        }
    };
    is_doubtful.then_some(ScaleError::BasesDisagree { rectangle: ruler, seen, said: known.sizes.first().copied() })
}

/// Whether blur is the likeliest reason that they give no scale.
pub fn are_blurred(rims: &[FreeRim]) -> bool {
    3 * rims.iter().filter(|rim| rim.blur_in > BLURRED_IN).count() > rims.len()
}

/// Some camera makes a few scraps of any scenery one size, so the rims that gave the scale must look like bases too.
pub fn are_bases(photo: &Photo, rulers: &[FreeRim]) -> Result<bool, DetectError> {
    detect::are_convincing(photo, rulers, LEAST_BASES, MOST_TRIED)
}
