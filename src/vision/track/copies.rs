//! Finds the photos of a roll that are edits of another: cropped, turned, resized, filtered or made black and white.
//!
//! Played as a photo of its own, an edit would be a change of light or a step back in time. It is known by its picture,
//! whatever its name: it lies flat on its original, and no detail of the one is missing from the other.

use crate::units::PixelPoint;
use crate::vision::calib::Features;
use crate::vision::calib::homography::Homography;
use crate::vision::photo::{Clues, Numbering, Opener, file_name, resized};
use image::{GrayImage, ImageBuffer, Luma, RgbImage, imageops};
use jiff::civil::DateTime;
use nalgebra::{Matrix2x3, Matrix3, Vector3};
use rayon::prelude::*;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const LOOK_PX: u32 = 1000;
const MOST_FEATURES: usize = 800;
const LEAST_MATCHES: usize = 12;
/// Features of two pictures that lie flat on one another are nearer than this.
const FLAT_PX: f64 = 2.0;
const BLUR_PX: f32 = 1.2;
/// The side of the patches that are compared: about a base, on a whole table.
const PATCH_PX: usize = 16;
/// The most contrast that a patch may have in one picture and not the other, as a multiple of the usual. Filters leave
/// up to 2, one man who has gone 1 to 6, and a squad's move over 6. Two files with one capture time get the benefit.
const MOST_CHANGE: f32 = 2.5;
const MOST_CHANGE_IN_ONE_SECOND: f32 = 6.0;
/// Where most patches have the same levels in both, no filter explains one that has not.
const UNFILTERED_GAP: f32 = 2.5 / 255.0;
const CHANGED_GAP: f32 = 12.0 / 255.0;
/// An edit that keeps less of the colour than this is black and white, or sepia.
const DRAINED: f64 = 0.4;

/// Each copy's place among the `files`, then its original's.
pub fn find_copies(files: &[(Clues, PathBuf)], open: Opener) -> Vec<[usize; 2]> {
    let (times, paths): (Vec<_>, Vec<_>) = files.iter().map(|(clues, path)| (clues.captured, path)).unzip();
    let pairs = (0..paths.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let names: Vec<_> = paths.iter().map(|path| Numbering::of(&file_name(path))).collect();
    // No picture is decoded in a roll whose photos all have times and numbers of their own.
    let may_be_one = |&[first, second]: &[usize; 2]| {
        times[first].zip(times[second]).is_none_or(|(a, b)| a == b) || names[first].shares_number_with(&names[second])
    };
    let pairs: Vec<_> = pairs.filter(may_be_one).collect();
    let paired = BTreeSet::from_iter(pairs.as_flattened());
    let look = |place: usize| paired.contains(&place).then(|| Look::of(paths[place], times[place], open)).flatten();
    let looks: Vec<_> = (0..paths.len()).map(look).collect();

    let judged = |&[first, second]: &[usize; 2]| match looks[first].as_ref()?.precedence(looks[second].as_ref()?)? {
        Ordering::Less => Some([first, second]),
        _ => Some([second, first]),
    };
    let mut copies: Vec<[usize; 2]> = Vec::new();
    for pair in pairs.par_iter().filter_map(judged).collect::<Vec<_>>() {
        if !copies.iter().any(|[copy, _]| pair.contains(copy)) {
            copies.iter_mut().filter(|[_, original]| *original == pair[0]).for_each(|it| it[1] = pair[1]);
            copies.push(pair);
        }
    }
    copies
}

struct Look {
    name: String,
    time: Option<DateTime>,
    /// Of the photo.
    size: [u32; 2],
    /// How far its colours lie from any one ramp of dark to light, in levels.
    colour: f64,
    grey: GrayImage,
    features: std::sync::OnceLock<Features>,
}

impl Look {
    /// One that cannot be read is reported when its turn comes to be recorded.
    fn of(path: &Path, time: Option<DateTime>, open: Opener) -> Option<Self> {
        let photo = open(path).ok()?;
        let (size, longer) = (photo.size(), photo.size().into_iter().max()?.max(LOOK_PX));
        let small = resized(&photo.pixels, size.map(|side| (side * LOOK_PX).div_ceil(longer)));
        let (colour, grey) = (colour(&small), imageops::grayscale(&small));
        Some(Self { name: file_name(path), time, size, colour, grey, features: Default::default() })
    }

    fn features(&self) -> &Features {
        self.features.get_or_init(|| Features::of_flat(&self.grey, MOST_FEATURES))
    }

    /// `None` for two photos. Otherwise the greater is the original.
    fn precedence(&self, other: &Self) -> Option<Ordering> {
        let by_colour = clearly(self.colour + 0.5, other.colour + 0.5, 1.0 / DRAINED);
        let names = [self, other].map(|it| Numbering::of(&it.name));
        let is_same_time = self.time.is_some() && self.time == other.time;
        // A camera may take two pictures of a table on which nothing has moved.
        let is_next_shot = self.time == other.time && by_colour.is_eq() && names[0].is_named_like(&names[1]);
        if is_next_shot && (self.size == other.size || names[0].is_next_to(&names[1])) {
            return None;
        }
        let onto_other = flat_fit(&self.features().matches(other.features()));
        let most_change = if is_same_time { MOST_CHANGE_IN_ONE_SECOND } else { MOST_CHANGE };
        let is_alike =
            onto_other.and_then(|onto| change(&self.grey, &other.grey, onto)).is_some_and(|it| it < most_change);
        // A phone gives an edit its original's time and number, however much was drawn on it.
        if !(is_alike || (is_same_time && names[0].shares_number_with(&names[1]))) {
            return None;
        }
        let area = |[width, height]: [u32; 2]| f64::from(width) * f64::from(height);
        let by_view = onto_other.map_or(Ordering::Equal, |onto| {
            let own = area(self.grey.dimensions().into()) * onto.determinant().abs();
            clearly(own, area(other.grey.dimensions().into()), 1.05)
        });
        let by_file = area(self.size).total_cmp(&area(other.size)).then(other.name.len().cmp(&self.name.len()));
        let by_time = self.time.is_some().cmp(&other.time.is_some()).then(other.time.cmp(&self.time));
        Some(by_time.then(by_colour).then(by_view).then(by_file))
    }
}

/// Equal, unless one is `times` the other.
fn clearly(one: f64, other: f64, times: f64) -> Ordering {
    (one > times * other).cmp(&(other > times * one))
}

fn colour(pixels: &RgbImage) -> f64 {
    let colours: Vec<_> = pixels.pixels().step_by(37).map(|pixel| Vector3::from(pixel.0.map(f64::from))).collect();
    let mean = colours.iter().sum::<Vector3<f64>>() / colours.len() as f64;
    let scatter = colours.iter().map(|it| (it - mean) * (it - mean).transpose()).sum::<Matrix3<f64>>();
    let variances = (scatter / colours.len() as f64).symmetric_eigenvalues();
    (variances.sum() - variances.max()).max(0.0).sqrt()
}

/// From the first of each pair to the second, if they differ by no perspective.
fn flat_fit(matches: &[[PixelPoint; 2]]) -> Option<Matrix3<f64>> {
    let pairs: Vec<([f64; 2], [f64; 2])> = matches.iter().map(|&[from, to]| (from.into(), to.into())).collect();
    let agrees = (pairs.len() >= LEAST_MATCHES).then(|| Homography::inliers(&pairs, FLAT_PX))?;
    let pairs = pairs.iter().zip(agrees).filter(|(_, agrees)| *agrees);
    let pairs: Vec<_> =
        pairs.map(|((from, to), _)| (Vector3::new(from[0], from[1], 1.0), nalgebra::Vector2::from(*to))).collect();
    let own = pairs.iter().map(|(from, _)| from * from.transpose()).sum::<Matrix3<f64>>();
    let fit = pairs.iter().map(|(from, to)| to * from.transpose()).sum::<Matrix2x3<f64>>() * own.try_inverse()?;
    let misses = pairs.iter().map(|(from, to)| (fit * from - to).norm_squared()).sum::<f64>();
    (pairs.len() >= LEAST_MATCHES && misses < FLAT_PX.powi(2) * pairs.len() as f64)
        .then(|| Matrix3::from_rows(&[fit.row(0).into(), fit.row(1).into(), Vector3::z().transpose()]))
}

/// The greatest contrast of a patch that is unlike in the two, over the usual. `None` unless one lies within the other.
fn change(one: &GrayImage, other: &GrayImage, onto_other: Matrix3<f64>) -> Option<f32> {
    let scale = onto_other.determinant().abs().sqrt();
    let (coarse, fine, onto_fine, scale) = if scale < 1.0 {
        (other, one, onto_other.try_inverse()?, 1.0 / scale)
    } else {
        (one, other, onto_other, scale)
    };
    let blurred = |grey: &GrayImage, sigma: f32| {
        let levels =
            ImageBuffer::from_fn(grey.width(), grey.height(), |x, y| Luma([f32::from(grey[(x, y)][0]) / 255.0]));
        imageops::blur(&levels, sigma)
    };
    let (coarse, fine) = (blurred(coarse, BLUR_PX), blurred(fine, BLUR_PX * scale.min(20.0) as f32));
    let levels = |x: u32, y: u32| {
        let there = onto_fine * Vector3::new(f64::from(x), f64::from(y), 1.0);
        Some([coarse[(x, y)][0], imageops::interpolate_bilinear(&fine, there.x as f32, there.y as f32)?[0]])
    };
    let starts = |side: u32| (4..side.saturating_sub(PATCH_PX as u32 + 4)).step_by(PATCH_PX / 2);
    let patch = |(left, top): (u32, u32)| {
        let at = |index: usize| levels(left + (index % PATCH_PX) as u32, top + (index / PATCH_PX) as u32);
        Some(Patch::of(&(0..PATCH_PX * PATCH_PX).map(at).collect::<Option<Vec<_>>>()?))
    };
    let corners = starts(coarse.height()).flat_map(|top| starts(coarse.width()).map(move |left| (left, top)));
    let patches: Vec<_> = corners.filter_map(patch).collect();

    let shared = (patches.len() * PATCH_PX * PATCH_PX / 4) as f64;
    (!patches.is_empty() && shared > 0.7 * (coarse.len() as f64).min(fine.len() as f64 / scale / scale))
        .then_some(())?;
    let usual = [0, 1].map(|side| {
        let mut contrasts: Vec<_> = patches.iter().map(|patch| patch.contrasts[side]).collect();
        contrasts.select_nth_unstable_by(patches.len() / 2, f32::total_cmp).1.max(2.0 / 255.0)
    });
    let mut gaps: Vec<_> = patches.iter().map(|patch| patch.gap).collect();
    let (_, &mut usual_gap, wider) = gaps.select_nth_unstable_by(patches.len() / 2, f32::total_cmp);
    if usual_gap < UNFILTERED_GAP && wider.iter().any(|gap| *gap > CHANGED_GAP) {
        return Some(MOST_CHANGE);
    }
    let unlike = patches.iter().filter(|patch| patch.is_unlike);
    Some(unlike.map(|patch| (patch.contrasts[0] / usual[0]).max(patch.contrasts[1] / usual[1])).fold(0.0, f32::max))
}

struct Patch {
    contrasts: [f32; 2],
    /// Between their levels.
    gap: f32,
    is_unlike: bool,
}

impl Patch {
    fn of(levels: &[[f32; 2]]) -> Self {
        let mean = |of: &dyn Fn(&[f32; 2]) -> f32| levels.iter().map(of).sum::<f32>() / levels.len() as f32;
        let means = [0, 1].map(|side| mean(&|it| it[side]));
        let contrasts = [0, 1].map(|side| mean(&|it| (it[side] - means[side]).powi(2)).sqrt());
        let together = mean(&|it| (it[0] - means[0]) * (it[1] - means[1]));
        // A filter may burn out or black out what was there.
        let is_clipped = means.iter().any(|mean| !(0.05..0.95).contains(mean));
        let gap = mean(&|it| (it[0] - it[1]).powi(2)).sqrt();
        Self { contrasts, gap, is_unlike: !is_clipped && together <= 0.5 * contrasts[0] * contrasts[1] }
    }
}
