//! The colours of a miniature and its base, as shares of a palette that is drawn from all of them.

use super::appearance::shades;
use super::orthophoto::DARK_LEVEL;
use crate::table::Base;
use crate::vision::calib::Calibration;
use crate::vision::calib::median::median;
use crate::vision::photo::Photo;
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};
use rayon::prelude::*;

const PALETTE: usize = 48;
const PALETTE_ROUNDS: usize = 8;
/// The rings that are read, each by its share of the rim and of the figure's height: the figure, then its base's top.
const FIGURE: ([f64; 3], [f64; 3]) = ([0.08, 0.2, 0.35], [0.2, 0.45, 0.7]);
const BASE: ([f64; 3], [f64; 1]) = ([0.6, 0.7, 0.8], [0.0]);
const GROUND: [f64; 3] = [1.5, 1.8, 2.2];

type Shade = Vector3<f32>;

pub struct Uniform(Vec<Shade>);

impl Uniform {
    /// Of the bases in one photo. The ground round them says how the light falls, which is taken out.
    pub fn of_all(photo: &Photo, calibration: &Calibration, bases: &[Base]) -> Vec<Self> {
        let read = |base: &Base, rings: &[f64], heights: &[f64]| {
            let (own, tall_in) = (base.footprint, (2.0 * base.footprint.inner_radius()).min(1.0));
            let places =
                rings.iter().flat_map(|share| own.outline(12).into_iter().map(|rim| own.at.towards(rim, *share)));
            let pixels = places.flat_map(|at| {
                heights.iter().map(move |up| calibration.image_from_table(at, base.ground_in + up * tall_in))
            });
            let levels = pixels
                .flatten()
                .filter_map(|it| photo.pixels.get_pixel_checked(it.x.round() as u32, it.y.round() as u32));
            Vec::from_iter(levels.map(|it| Shade::from(shades(it.0.map(|level| (f32::from(level) + DARK_LEVEL).ln())))))
        };
        let middle = |all: &[Shade]| {
            Shade::from_fn(|part, _| median(all.iter().map(|it| it[part].into())).unwrap_or(0.0) as f32)
        };
        let grounds = Vec::from_iter(bases.iter().map(|base| middle(&read(base, &GROUND, &[0.0]))));
        let (usual, place) =
            (middle(&grounds), |base: &Base| Shade::new(base.footprint.at.x as f32, base.footprint.at.y as f32, 1.0));
        // A plane of lightness, held level where the bases are too few to tilt it.
        let moments = bases.iter().map(|it| place(it) * place(it).transpose()).sum::<Matrix3<f32>>()
            + Matrix3::from_diagonal(&Shade::new(50.0, 50.0, 0.0));
        let pull: Shade = bases.iter().zip(&grounds).map(|(base, ground)| place(base) * ground.x).sum();
        let plane = moments.try_inverse().unwrap_or_default() * pull;
        let of_one = |base: &Base| {
            let light = Shade::new(plane.dot(&place(base)), usual.y, usual.z);
            Self(
                [read(base, &FIGURE.0, &FIGURE.1), read(base, &BASE.0, &BASE.1)]
                    .concat()
                    .iter()
                    .map(|it| it - light)
                    .collect(),
            )
        };
        bases.iter().map(of_one).collect()
    }

    /// The Hellinger distance between every two.
    pub(super) fn distances(all: &[&Self]) -> DMatrix<f64> {
        let palette = palette(all.iter().flat_map(|it| it.0.iter().copied()).collect());
        let shares = |one: &&Self| {
            let mut shares = DVector::<f64>::zeros(PALETTE);
            one.0.iter().for_each(|shade| shares[nearest(&palette, shade)] += 1.0 / one.0.len() as f64);
            shares.map(f64::sqrt)
        };
        let shares: Vec<_> = all.par_iter().map(shares).collect();
        DMatrix::from_fn(all.len(), all.len(), |a, b| shares[a].metric_distance(&shares[b]))
    }

    /// Of its bluest parts. Field grey is bluer than khaki and olive drab.
    pub(super) fn blueness(&self) -> f64 {
        crate::vision::calib::median::quantile(self.0.iter().map(|it| it.z.into()), 0.9).unwrap_or(0.0)
    }
}

fn nearest(palette: &[Shade], shade: &Shade) -> usize {
    let gaps = palette.iter().map(|it| (it - shade).norm_squared()).enumerate();
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0)
}

/// By k-means, from shades that are evenly spread in lightness.
fn palette(mut shades: Vec<Shade>) -> Vec<Shade> {
    shades.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut palette = Vec::from_iter(
        (0..PALETTE).filter_map(|place| shades.get((2 * place + 1) * shades.len() / (2 * PALETTE)).copied()),
    );
    for _ in 0..PALETTE_ROUNDS {
        let mut sums = vec![(Shade::zeros(), 0.0); palette.len()];
        for shade in shades.iter().step_by(shades.len().div_ceil(20_000).max(1)) {
            let (sum, count) = &mut sums[nearest(&palette, shade)];
            (*sum, *count) = (*sum + shade, *count + 1.0);
        }
        palette.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0).for_each(|(own, (sum, count))| *own = sum / count);
    }
    palette
}
