//! A second opinion on one find, from features that were learnt on real pictures. See `models/judge.py`.

use super::embedded::{JUDGE, failed};
use super::network::input_planes;
use super::peak::Peak;
use super::view::View;
use super::{DetectError, Miniature};
use crate::table::{Base, Embedding};
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use rayon::prelude::*;
use rten::Value;
use std::sync::{Arc, OnceLock};

const CROP_PX: usize = 98;
/// A crop's half side in the footprint's mean radii, and at least so many of its longest.
const CROP_RADII: f64 = 2.9;
const LEAST_CROP_RADII: f64 = 1.5;
/// A figure stands above its base in most photos, so the crop is raised by this share of its half side.
const CROP_RAISED: f64 = 1.0 / 7.0;
/// Figure, stand, vehicle; a part of one, or a group; and nothing. The likeness follows them.
const ANSWERS: usize = 5;

#[derive(Clone, Debug)]
pub struct Opinion {
    /// The chance that it is one whole unit.
    pub unit: f32,
    /// If so, the chances of figure, stand and vehicle.
    pub kinds: [f32; 3],
    pub likeness: Embedding,
}

/// A find as the judge would be shown it. It is kept until its likeness is wanted, so that the judge need not be loaded.
pub struct Portrait {
    crop: Vec<[u8; 3]>,
    likeness: OnceLock<Embedding>,
}

impl Portrait {
    /// `None` for one that the camera cannot see.
    pub fn of_base(photo: &Photo, calibration: &Calibration, base: &Base) -> Option<Self> {
        let crop = crop(photo, &Peak::of_base(base, calibration)?);
        let crop = crop.into_iter().map(|rgb| rgb.map(|level| level.round() as u8)).collect();
        Some(Self { crop, likeness: OnceLock::new() })
    }

    pub fn likenesses(all: &[Arc<Self>]) -> Result<Vec<&Embedding>, DetectError> {
        all.par_iter().map(|one| one.likeness()).collect()
    }

    /// `None` until both their likenesses have been asked for.
    pub fn resemblance(&self, other: &Self) -> Option<f32> {
        Some(self.likeness.get()?.resemblance(other.likeness.get()?))
    }

    fn likeness(&self) -> Result<&Embedding, DetectError> {
        if let Some(known) = self.likeness.get() {
            return Ok(known);
        }
        let opinion = Opinion::of_crop(&Vec::from_iter(self.crop.iter().map(|rgb| rgb.map(f32::from))))?;
        Ok(self.likeness.get_or_init(|| opinion.likeness))
    }
}

fn crop(photo: &Photo, find: &Peak) -> Vec<[f32; 3]> {
    let half = (CROP_RADII * find.mean_radius()).max(LEAST_CROP_RADII * find.radius());
    let (centre, step) = (find.px(), 2.0 * half / CROP_PX as f64);
    let origin = PixelPoint::new(centre.x - half + step / 2.0, centre.y - half * (1.0 + CROP_RAISED) + step / 2.0);
    View { origin, step: [step; 2], size: [CROP_PX; 2], core: [0.0; 4] }.sample(&photo.pixels)
}

impl Opinion {
    pub fn of(photo: &Photo, find: &Peak) -> Result<Self, DetectError> {
        Self::of_crop(&crop(photo, find))
    }

    /// `None` for one that the camera cannot see.
    pub fn of_base(photo: &Photo, calibration: &Calibration, base: &Base) -> Result<Option<Self>, DetectError> {
        Peak::of_base(base, calibration).map(|find| Self::of(photo, &find)).transpose()
    }

    /// One crop at a time: the network rounds its sums to a batch's range, so company would change an answer.
    fn of_crop(crop: &[[f32; 3]]) -> Result<Self, DetectError> {
        let mut planes = input_planes(crop, None);
        planes.truncate(3 * crop.len());
        let planes = Value::from_shape([1, 3, CROP_PX, CROP_PX], planes).map_err(failed)?;
        let answer = JUDGE.run(planes)?;
        let ([_, _], answer): (_, Vec<f32>) = answer.into_shape_vec().map_err(failed)?;
        let (chances, features) = answer.split_at(ANSWERS);
        let unit = chances[..3].iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Ok(Self { unit, kinds: [0, 1, 2].map(|kind| chances[kind] / unit), likeness: Embedding::of(features) })
    }

    /// The finder has a say in whether it is a hull, since it cannot tell a team from a figure.
    pub fn kind(&self, finders_hull: f64) -> Miniature {
        match self.kinds {
            [_, _, hull] if f64::from(hull) + finders_hull > 1.0 => Miniature::Vehicle,
            [figure, stand, _] if stand > figure => Miniature::Stand,
            _ => Miniature::Figure,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use nalgebra::Matrix2;

    /// As `models/export_judge.py` writes it.
    #[derive(serde::Deserialize)]
    struct Answer {
        centre: [f64; 2],
        radii: [f64; 2],
        answer: Vec<f32>,
    }

    #[test]
    fn the_judge_answers_as_it_does_in_pytorch() {
        let photo = Photo::decode(include_bytes!("../../../samples/snapshot/photo.jpg"), "sample").unwrap();
        let answers: Vec<Answer> =
            serde_json::from_str(include_str!("../../../tests/fixtures/network/judge.json")).unwrap();
        let mut units = Vec::new();
        for Answer { centre, radii, answer } in answers {
            let ellipse = Matrix2::from_diagonal(&radii.into());
            let find = Peak { centre: centre.into(), ellipse, kinds: [0.25; 4], score: 1.0 };
            let ours = Opinion::of(&photo, &find).unwrap();
            // PyTorch does not round its sums to bytes.
            assert!((ours.unit - answer[..3].iter().sum::<f32>()).abs() < 0.1, "{} at {centre:?}", ours.unit);
            assert!(ours.likeness.resemblance(&Embedding::of(&answer[ANSWERS..])) > 0.93, "at {centre:?}");
            units.push(ours.unit > 0.5);
        }
        assert_eq!(units, [true, false, false], "a figure, a die and a tree");
    }
}
