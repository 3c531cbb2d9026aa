//! Finds the same spots of the table in photos from any side and distance.
//!
//! Each photo is first flattened, as if seen from above. Two views then differ only by a turn and a scale, which a
//! feature's descriptor survives, and which every true match agrees on.

use super::camera::Camera;
use super::optics::{Optics, half_diagonal_px};
use super::sampler::Sampler;
use super::shown::Shown;
use crate::units::{PixelPoint, TablePoint};
use crate::vision::features::{self, DESCRIPTOR_LENGTH, Feature};
use crate::vision::photo::Photo;
use image::GrayImage;
use nalgebra::{Complex, DMatrix, Vector3};
use rayon::prelude::*;
use std::sync::OnceLock;

/// The side of a square with as many pixels as a flattened photo has. SIFT's time follows the count.
const FLAT_PX: f64 = 1000.0;
const MOST_FEATURES: usize = 3000;
/// A match counts when the next best is this much worse.
const DISTINCT_RATIO: f32 = 0.9;
/// How far from straight down a photo is tried as being taken, the commonest first.
const TILTS_DEG: [f64; 3] = [35.0, 54.0, 0.0];
/// A phone's main camera, in half diagonals.
const USUAL_FOCAL: f64 = 1.25;

#[derive(Default)]
pub struct Features {
    /// Each one's place in the flattened picture, and its size and angle there.
    frames: Vec<[Complex<f64>; 2]>,
    pixels: Vec<PixelPoint>,
    /// A column for each.
    descriptors: Option<DMatrix<f32>>,
}

impl Features {
    pub fn of(picture: &Sampler, shown: &Shown) -> Self {
        let Some([low, high]) = shown.bounds() else { return Self::default() };
        let step = ((high.x - low.x) * (high.y - low.y)).sqrt() / FLAT_PX;
        let [width, height] = [high.x - low.x, high.y - low.y].map(|side| (side / step).clamp(16.0, 4000.0) as usize);
        let in_photo = |at: PixelPoint| shown.pixel(TablePoint::new(low.x + at.x * step, low.y + at.y * step));
        let grey = |index: usize| {
            let pixel = in_photo(PixelPoint::new((index % width) as f64, (index / width) as f64))?;
            picture.grey(pixel).map(|level| level as u8)
        };
        let levels: Vec<_> = (0..width * height).into_par_iter().map(grey).collect();
        let (sum, count) = levels.iter().flatten().fold((0, 1), |(sum, count), level| (sum + *level as u64, count + 1));
        let levels = levels.into_iter().map(|level| level.unwrap_or((sum / count) as u8)).collect();
        let flat = GrayImage::from_raw(width as u32, height as u32, levels).unwrap_or_default();

        // The edge of the view is no feature of the table.
        let is_inside = |at: PixelPoint, size_px: f64| {
            let around = [[2.5, 0.0], [-2.5, 0.0], [0.0, 2.5], [0.0, -2.5]];
            around.iter().all(|[x, y]| in_photo(PixelPoint::new(at.x + x * size_px, at.y + y * size_px)).is_some())
        };
        let found = features::find(&flat, MOST_FEATURES, is_inside);
        Self::of_found(found.into_iter().filter_map(|it| Some((in_photo(it.at)?, it))))
    }

    /// Of a picture as it is, to be matched with another from the same viewpoint.
    pub fn of_flat(picture: &GrayImage, most: usize) -> Self {
        Self::of_found(features::find(picture, most, |_, _| true).into_iter().map(|it| (it.at, it)))
    }

    /// Each with its pixel in the photo.
    fn of_found(found: impl Iterator<Item = (PixelPoint, Feature)>) -> Self {
        let (pixels, found): (Vec<_>, Vec<_>) = found.unzip();
        let frame = |it: &Feature| {
            let (sin, cos) = it.angle_deg.to_radians().sin_cos();
            [Complex::new(it.at.x, it.at.y), Complex::new(cos, sin) * it.size_px]
        };
        let all = found.iter().flat_map(|it| it.descriptor);
        let descriptors = found.first().map(|_| DMatrix::from_iterator(DESCRIPTOR_LENGTH, found.len(), all));
        Self { frames: found.iter().map(frame).collect(), pixels, descriptors }
    }

    /// Pixels of this photo, each with its match in the other. A few may still be wrong.
    pub fn matches(&self, other: &Self) -> Vec<[PixelPoint; 2]> {
        let pairs = self.likely_pairs(other);
        let motion = |&[mine, theirs]: &[usize; 2]| {
            let ([from, was], [to, now]) = (self.frames[mine], other.frames[theirs]);
            (from, to, now / was)
        };
        let motions: Vec<_> = pairs.iter().map(motion).collect();
        let agree = |a: usize, b: usize| {
            let ((from, to, turn), (other_from, other_to, other_turn)) = (motions[a], motions[b]);
            let (expected, length) = (turn * (other_from - from), |it: Complex<f64>| it.norm_sqr().sqrt());
            length(other_to - to - expected) < 0.3 * length(expected) + 5.0
                && length(other_turn - turn) < 0.45 * length(turn)
        };
        let all = || 0..pairs.len();
        let Some(leader) = all().max_by_key(|a| all().filter(|b| agree(*a, *b)).count()) else { return Vec::new() };
        let pixels = |index: usize| [self.pixels[pairs[index][0]], other.pixels[pairs[index][1]]];
        all().filter(|index| agree(leader, *index)).map(pixels).collect()
    }

    /// Those that are each other's best match, and clearly so.
    fn likely_pairs(&self, other: &Self) -> Vec<[usize; 2]> {
        let Some((mine, theirs)) = self.descriptors.as_ref().zip(other.descriptors.as_ref()) else { return Vec::new() };
        let likeness = theirs.transpose() * mine;
        let (mut best_of_theirs, mut pairs) = (vec![(f32::MIN, 0); theirs.ncols()], Vec::new());
        for (mine, column) in likeness.as_slice().chunks(theirs.ncols()).enumerate() {
            let (mut best, mut next) = ((f32::MIN, 0), f32::MIN);
            for (theirs, (&alike, their_best)) in column.iter().zip(&mut best_of_theirs).enumerate() {
                if alike > their_best.0 {
                    *their_best = (alike, mine);
                }
                if alike > next {
                    (best, next) = if alike > best.0 { ((alike, theirs), best.0) } else { (best, alike) };
                }
            }
            if 1.0 - best.0 < DISTINCT_RATIO.powi(2) * (1.0 - next) {
                pairs.push([mine, best.1]);
            }
        }
        pairs.retain(|&[mine, theirs]| best_of_theirs[theirs].1 == mine);
        pairs
    }
}

/// A photo's features at each tilt, which are found only when they are needed.
#[derive(Default)]
pub struct Tilts([OnceLock<Features>; TILTS_DEG.len()]);

/// A photo whose camera is not known yet.
pub struct UnregisteredPhoto<'a> {
    pub photo: &'a Photo,
    tilts: Tilts,
}

impl<'a> UnregisteredPhoto<'a> {
    pub fn new(photo: &'a Photo) -> Self {
        Self { photo, tilts: Tilts::default() }
    }

    pub fn tilts(&self) -> impl Iterator<Item = &Features> {
        self.tilts.of(self.photo)
    }
}

impl Tilts {
    /// It must be the same photo each time.
    pub fn of<'a>(&'a self, photo: &'a Photo) -> impl Iterator<Item = &'a Features> {
        self.0
            .iter()
            .zip(TILTS_DEG)
            .map(|(features, tilt_deg)| features.get_or_init(|| Self::flattened(photo, tilt_deg)))
    }

    fn flattened(photo: &Photo, tilt_deg: f64) -> Features {
        let size = photo.size();
        let optics = Optics::centred(photo.focal_px.unwrap_or(USUAL_FOCAL * half_diagonal_px(size)), [0.0; 2], size);
        let camera = Camera::aimed(optics, Vector3::x() * -tilt_deg.to_radians(), [0.0; 2], 1.0 / 30.0, 1.0);
        Features::of(&Sampler::working_size(&photo.pixels), &Shown::new(camera, size, None))
    }
}
