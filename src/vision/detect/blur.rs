//! How soft the photo is at one base. A phone's portrait mode, or a near focus, blurs some bases and not others.

use super::peak::Peak;
use super::view::View;
use crate::vision::calib::sampler::grey_of;
use crate::vision::photo::Photo;

/// The patch around a base is read at this scale, so that blur comes out in inches whatever the photo's size.
const PIXELS_PER_INCH: f64 = 40.0;
/// In those pixels: wider than any edge that a rim can still be read across.
const EDGE_RUN: usize = 14;
/// The share of a patch's changes in level that are taken for its edges.
const EDGES: f64 = 0.02;

/// The finder has learnt on edges as wide as either of these.
const SHARP_IN: f64 = 0.09;
const SHARP_PX: f64 = 2.5;
/// One standard deviation of a rim's place, as a share of the blur.
pub const ERROR: f64 = 0.7;

/// How much wider than is usual the sharpest edges there are. `pixels_per_inch` is the photo's own.
pub fn excess_in(photo: &Photo, find: &Peak, pixels_per_inch: f64) -> f64 {
    let view =
        View::over(super::tiling::bounds(find.outline()), pixels_per_inch / PIXELS_PER_INCH, EDGE_RUN as f64 / 2.0);
    let greys: Vec<f64> = view.sample(&photo.pixels).into_iter().map(|colour| grey_of(colour.map(f64::from))).collect();
    let [width, height] = view.size;
    // Three pixels side by side, so that grain is not taken for an edge.
    let level = |at: usize, aside: usize| greys[at - aside] + greys[at] + greys[at + aside];
    let change_over = |run: usize| {
        let places = (1..height - run).flat_map(|y| (1..width - run).map(move |x| y * width + x));
        let both_ways = |at: usize| {
            [(1, width), (width, 1)].map(|(along, aside)| (level(at + run * along, aside) - level(at, aside)).abs())
        };
        let mut changes: Vec<f64> = places.flat_map(both_ways).collect();
        let rank = (changes.len() as f64 * EDGES) as usize;
        *changes.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1
    };
    // An edge's width is its height over its slope.
    let width_in = change_over(EDGE_RUN) / change_over(1).max(1.0) / PIXELS_PER_INCH;
    (width_in - SHARP_IN.max(SHARP_PX / pixels_per_inch)).max(0.0)
}
