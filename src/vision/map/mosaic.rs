//! The table as it looks from straight above, put together from all the photos.

use super::Placed;
use super::raster::{Grid, Raster};
use crate::units::TablePoint;
use crate::vision::calib::median::quantile;
use crate::vision::calib::sampler::{Sampler, grey_of};
use image::RgbImage;
use rayon::prelude::*;

/// Each pixel is from this many of the sharpest photos that see it.
const BLENDED: usize = 3;
/// The photos of a block of this many pixels each way are chosen once.
const BLOCK: usize = 4;
const MOST_OF_THE_GROUND: usize = 11;
const MARCH_IN: f64 = 0.2;

/// Gives each photo its gain, by the ground between two corners.
pub fn even_out(placed: &mut [Placed], corners: [TablePoint; 2]) {
    let spots = Grid::between(corners, 600.0);
    let colour = |it: &Placed, at| it.soft.colour(it.camera.project(at, 0.0)?);
    let seen = spots.raster(|cell| Vec::from_iter(placed.iter().map(|it| colour(it, spots.place(cell))))).cells;
    let gain = |view: usize, channel: usize| {
        let ratio = |all: &Vec<Option<[f64; 3]>>| {
            Some((quantile(all.iter().flatten().map(|it| it[channel]), 0.5)? + 2.0) / (all[view]?[channel] + 2.0))
        };
        quantile(seen.iter().filter_map(ratio), 0.5).unwrap_or(1.0)
    };
    placed.iter_mut().zip(0..).for_each(|(it, view)| it.gain = [0, 1, 2].map(|channel| gain(view, channel)));
}

/// As if it were bare. Whatever stands up is in a different place in each photo, and so drops out of their median.
pub fn of_ground(placed: &[Placed], grid: Grid) -> RgbImage {
    let median = |colours: &mut [[f64; 3]]| {
        *colours.select_nth_unstable_by(colours.len() / 2, |a, b| grey_of(*a).total_cmp(&grey_of(*b))).1
    };
    let pictures = Vec::from_iter(placed.iter().map(|it| &it.soft));
    paint(placed, &pictures, grid, |_| 0.0, |at| sharpest(placed, at, 0.0, MOST_OF_THE_GROUND, |_| true), median)
}

pub fn of_surface(placed: &[Placed], grid: Grid, heights: &Raster<f32>) -> RgbImage {
    let height = |at| heights.get(at).filter(|height| !height.is_nan()).map_or(0.0, f64::from);
    let highest = heights.cells.iter().fold(0.0_f32, |most, height| most.max(*height)).into();
    let choose = |at: TablePoint| {
        let sees = |it: &Placed| {
            let (over, foot) = (it.viewpoint(), height(at));
            let step = MARCH_IN / over.distance_to(at).max(MARCH_IN);
            let mut way =
                (2..).map(|index| f64::from(index) * step).map(|share| (share, foot + share * (it.height_in() - foot)));
            !way.by_ref()
                .take_while(|(_, up)| *up < highest)
                .any(|(share, up)| height(at.towards(over, share)) > up + MARCH_IN)
        };
        Some(sharpest(placed, at, height(at), BLENDED, sees))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| sharpest(placed, at, height(at), 1, |_| true))
    };
    let mean = |colours: &mut [[f64; 3]]| {
        [0, 1, 2].map(|channel| colours.iter().map(|it| it[channel]).sum::<f64>() / colours.len() as f64)
    };
    let whole = Vec::from_iter(placed.iter().map(|it| Sampler::full_size(&it.shot.photo.pixels)));
    paint(placed, &Vec::from_iter(&whole), grid, height, choose, mean)
}

pub fn sharpest(
    placed: &[Placed],
    at: TablePoint,
    height_in: f64,
    most: usize,
    is_fit: impl Fn(&Placed) -> bool,
) -> Vec<usize> {
    let mut views =
        Vec::from_iter(placed.iter().map(|it| it.sharpness(at, height_in)).zip(0..).filter(|it| it.0 > 0.0));
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    views.into_iter().map(|(_, view)| view).filter(|view| is_fit(&placed[*view])).take(most).collect()
}

/// Black where no photo shows it.
fn paint(
    placed: &[Placed],
    pictures: &[&Sampler],
    grid: Grid,
    height: impl Fn(TablePoint) -> f64 + Sync,
    choose: impl Fn(TablePoint) -> Vec<usize> + Sync,
    blend: impl Fn(&mut [[f64; 3]]) -> [f64; 3] + Sync,
) -> RgbImage {
    let [width, rows] = grid.size;
    let mut picture = RgbImage::new(width as u32, rows as u32);
    picture.par_chunks_mut(3 * width * BLOCK).enumerate().for_each(|(band, levels)| {
        let middle = |block: usize| (block * BLOCK) as f64 + (BLOCK - 1) as f64 / 2.0;
        let chosen =
            Vec::from_iter((0..width.div_ceil(BLOCK)).map(|block| choose(grid.at(middle(block), middle(band)))));
        let mut colours = Vec::new();
        for (index, pixel) in levels.as_chunks_mut().0.iter_mut().enumerate() {
            let at = grid.place(band * BLOCK * width + index);
            let height_in = height(at);
            let colour = |&view: &usize| {
                Some(placed[view].evened(pictures[view].colour(placed[view].camera.project(at, height_in)?)?))
            };
            colours.clear();
            colours.extend(chosen[index % width / BLOCK].iter().filter_map(colour));
            if !colours.is_empty() {
                *pixel = blend(&mut colours).map(|level| (level + 0.5) as u8);
            }
        }
    });
    picture
}
