//! Where a photo differs from the empty table. Nothing else need be scanned.

use super::tiling::{self, SCAN_PIXELS_PER_INCH};
use super::view::View;
use super::{TableKnowledge, background};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use rayon::prelude::*;

/// Coarse enough to average the sensor's noise away, and fine enough to show that a base has another texture than the mat.
const PIXELS_PER_INCH: f64 = 8.0;
const BLOCK_PX: usize = 4;
/// A block is new when it differs by this many levels, and by this many times the usual.
const LEAST_LEVELS: f32 = 4.0;
const NOISE_MARGIN: f32 = 3.0;
const REACH_IN: f64 = 0.3;

/// The views that a scan needs: with no usable empty photo, or little in common with it, those of the whole table.
pub fn views_to_scan(photo: &Photo, table: &TableKnowledge) -> Vec<View> {
    let whole = tiling::over_table(&table.calibration, SCAN_PIXELS_PER_INCH);
    if table.empty.is_none() {
        return whole;
    }
    let coarse = tiling::over_table(&table.calibration, PIXELS_PER_INCH);
    let new: Option<Vec<_>> = coarse.par_iter().map(|view| new_places(view, photo, table)).collect();
    let area = |views: &[View]| views.iter().map(|view| view.size[0] * view.size[1]).sum::<usize>();
    let around =
        |new: Vec<Vec<_>>| tiling::around_pixels(&table.calibration, &new.concat(), REACH_IN, SCAN_PIXELS_PER_INCH);
    new.map(around).filter(|views| area(views) < area(&whole)).unwrap_or(whole)
}

fn new_places(view: &View, photo: &Photo, table: &TableKnowledge) -> Option<Vec<PixelPoint>> {
    let (now, before) = rayon::join(|| view.sample(&photo.pixels), || background::sample(view, photo, table));
    let (before, across) = (before?, view.size[0] / BLOCK_PX);
    let mut squares = vec![0.0_f32; now.len() / BLOCK_PX.pow(2)];
    for (index, (now, before)) in now.iter().zip(before).enumerate() {
        let most = (0..3).map(|colour| (now[colour] - before[colour]).abs()).fold(0.0, f32::max);
        squares[index / view.size[0] / BLOCK_PX * across + index % view.size[0] / BLOCK_PX] += most * most;
    }
    let middle = |index: usize| (index * BLOCK_PX) as f64 + (BLOCK_PX - 1) as f64 / 2.0;
    let block = |(index, sum): (usize, f32)| {
        (view.in_photo(middle(index % across), middle(index / across)), sum.sqrt() / BLOCK_PX as f32)
    };
    let blocks: Vec<_> = squares.into_iter().enumerate().map(block).filter(|(at, _)| view.answers_for(*at)).collect();
    let mut levels: Vec<_> = blocks.iter().map(|block| block.1).collect();
    // The lower quartile, since troops may fill half of a view.
    let usual = *levels.select_nth_unstable_by(blocks.len().checked_sub(1)? / 4, f32::total_cmp).1;
    let least = LEAST_LEVELS.max(NOISE_MARGIN * usual);
    Some(blocks.into_iter().filter(|block| block.1 > least).map(|block| block.0).collect())
}
