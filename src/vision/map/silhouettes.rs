//! What stands up from the ground, by its silhouettes: it hides a different patch of the ground from each photo.
//!
//! Foliage and thin walls look too different from photo to photo for the plane sweep, but always unlike the ground.

use super::Placed;
use super::raster::{Grid, Raster};
use super::shade::{DARK, colour_of, shade_of};
use crate::units::TablePoint;
use crate::vision::calib::camera::ground_behind;
use crate::vision::calib::median::quantile;
use crate::vision::calib::sampler::grey_of;
use image::RgbImage;
use nalgebra::Vector3;
use rayon::prelude::*;

/// From all round. More would only cost time.
const MOST_VIEWS: usize = 14;
/// A difference of this many times the usual is plainly something else.
const PLAIN: f32 = 5.0;
/// How much greener than red olive foliage is, as a share of its brightness.
const GREEN: f64 = 0.07;

pub struct Silhouettes<'a> {
    /// For each photo, how unlike the others it shows each cell of the ground, from 0 to 1.
    views: Vec<(&'a Placed<'a>, Raster<f32>)>,
    ground: &'a Raster<f32>,
    /// The ground as if nothing stood on it.
    pub bare: RgbImage,
}

impl<'a> Silhouettes<'a> {
    /// `ground` has the heights of the hills.
    pub fn of(placed: &'a [Placed<'a>], ground: &'a Raster<f32>) -> Self {
        let grid = ground.grid;
        let chosen = Vec::from_iter((0..placed.len()).step_by(placed.len().div_ceil(MOST_VIEWS)));
        let flattened = |&view: &usize| {
            grid.raster(|cell| placed[view].colour(grid.place(cell), ground.cells[cell].into()).map(shade_of))
        };
        let shades: Vec<_> = chosen.iter().map(flattened).collect();
        let usual = grid.raster(|cell| {
            Vector3::from_fn(|channel, _| share_of(shades.iter().filter_map(|it| Some(it.cells[cell]?[channel])), 2))
        });
        let apart = |own: Raster<Option<Vector3<f32>>>| {
            grid.raster(|cell| own.cells[cell].map_or(f32::NAN, |shade| (shade - usual.cells[cell]).norm()))
        };
        let aparts: Vec<_> = shades.into_iter().map(apart).collect();
        let some = aparts.iter().flat_map(|it| it.cells.iter().step_by(97)).map(|apart| f64::from(*apart));
        let plain = PLAIN * quantile(some.filter(|apart| *apart > 0.0), 0.5).unwrap_or(1.0) as f32;
        let softened = |own: &Raster<f32>| {
            grid.raster(|cell| {
                grid.around(cell, 1).map(|near| (own.cells[near] / plain).clamp(0.0, 1.0)).sum::<f32>() / 9.0
            })
        };
        let views = chosen.iter().map(|view| &placed[*view]).zip(aparts.iter().map(softened)).collect();
        let levels = usual.cells.par_iter().flat_map_iter(|shade| colour_of(*shade));
        let bare = RgbImage::from_raw(grid.size[0] as u32, grid.size[1] as u32, levels.collect()).unwrap_or_default();
        Self { views, ground, bare }
    }

    pub fn grid(&self) -> Grid {
        self.ground.grid
    }

    pub fn ground_in(&self, cell: usize) -> f64 {
        self.ground.cells[cell].into()
    }

    /// From 0 to 1: how unlike the ground three photos in four show the place `rise_in` above it.
    pub fn solidity(&self, at: TablePoint, rise_in: f64) -> f64 {
        let height_in = self.height_in(at, rise_in);
        let behind = |(placed, apart): &(&Placed, Raster<f32>)| {
            apart.get(ground_behind(placed.position, at, rise_in, height_in))
        };
        let seen = || self.views.iter().filter_map(behind).filter(|apart| !apart.is_nan());
        // Photos from one side cannot tell a thing from what is in front of it.
        if 2 * seen().count() < self.views.len().clamp(6, 8) { 0.0 } else { share_of(seen(), 4).into() }
    }

    /// Whether most photos show the places, each `rise_in` above the ground, in the colours of foliage.
    pub fn is_green(&self, places: impl Iterator<Item = TablePoint>, rise_in: f64) -> bool {
        let greenness = |at: TablePoint| {
            let colours = self
                .views
                .iter()
                .filter_map(move |(it, _)| it.soft.colour(it.camera.project(at, self.height_in(at, rise_in))?));
            colours.map(|colour @ [red, green, blue]| {
                (green - (0.9 * red + 0.1 * blue)) / (grey_of(colour) + f64::from(DARK))
            })
        };
        quantile(places.flat_map(greenness), 0.5).is_some_and(|greenness| greenness > GREEN)
    }

    fn height_in(&self, at: TablePoint, rise_in: f64) -> f64 {
        f64::from(self.ground.get(at).unwrap_or(0.0)) + rise_in
    }
}

/// The value that one in so many of the photos' are below. It is asked for every cell, so it does not allocate.
fn share_of(values: impl Iterator<Item = f32>, one_in: usize) -> f32 {
    let mut held = [0.0; MOST_VIEWS];
    let count = held.iter_mut().zip(values).map(|(slot, value)| *slot = value).count();
    *held[..count.max(1)].select_nth_unstable_by(count / one_in, f32::total_cmp).1
}
