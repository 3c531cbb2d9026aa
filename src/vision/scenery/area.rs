//! The edge of a wood or a hill: the smooth loop around a click along which the colour changes in one way.

use super::plan::{Place, Plan, Shade};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use image::RgbImage;
use nalgebra::Matrix2;
use rayon::prelude::*;
use std::f32::consts::TAU;

/// The loop crosses each spoke once, at one of its stops. Each stop is farther out than the last by a share.
const SPOKES: usize = 48;
const STOPS: usize = 215;
const NEAREST_IN: f32 = 1.1;
const GROWTH: f32 = 0.0105;
/// From one spoke to the next the loop goes in or out by at most this many stops, and that changes by at most so many.
const STEEPEST: usize = 15;
const SLOPES: usize = 2 * STEEPEST + 1;
const SHARPEST: usize = 7;
const REACH_IN: f32 = 12.0;
/// An edge is judged over at least this length, which a tuft or a pebble does not fill.
const STRETCH_IN: f32 = 0.7;

/// A change of shade that is plainly an edge.
const PLAIN_EDGE: f32 = 3.0;
const USUAL_RADIUS_IN: f32 = 4.0;
/// What a bend costs: little until the loop's rough shape is known, and so many times more for a bay.
const SUPPLE: f32 = 2.0;
const STIFF: f32 = 12.0;
const HOLLOW: f32 = 3.0;
const WIDEST_SIDE_IN: f32 = 1.0;

struct Loop {
    corners: Vec<Place>,
    change: Shade,
    worth: f32,
}

/// The likeliest first. `at` is on the level `height_in`, which is the foot of a wood and the top of a hill.
pub fn outlines(
    photo: &RgbImage,
    calibration: &Calibration,
    at: TablePoint,
    height_in: f64,
    is_raised: bool,
) -> Vec<Vec<TablePoint>> {
    let plan = Plan::new(photo, calibration, at, height_in, REACH_IN);
    let hue = plan.lighter.cross(&Shade::y()).normalize();
    let axes = [plan.lighter, hue, plan.lighter.cross(&hue)];
    let around_click = Web::new(&plan, Frame { hub: Place::zeros(), stretch: Matrix2::identity() });
    let settle = |change: Shade| {
        let mut found = around_click.best(change, SUPPLE);
        for _ in 0..2 {
            found = Web::new(&plan, found.frame()).best(found.change, STIFF);
        }
        found
    };
    let mut loops: Vec<_> = axes.into_par_iter().flat_map(|axis| [axis, -axis]).map(settle).collect();
    loops.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    // A hill's side shows as a band, and its top is the inner of the band's two edges.
    let other_edge = is_raised.then(|| Web::new(&plan, loops[0].frame()).best(-loops[0].change, STIFF));
    if let Some(top) = other_edge.filter(|it| (0.05..WIDEST_SIDE_IN).contains(&it.gap_inside(&loops[0]))) {
        loops.insert(0, top);
    }
    loops.iter().map(|it| it.corners.iter().map(|corner| plan.on_table(*corner)).collect()).collect()
}

impl Loop {
    fn frame(&self) -> Frame {
        let sides = || (0..SPOKES).map(|spoke| (self.corners[spoke], self.corners[(spoke + 1) % SPOKES]));
        let length: f32 = sides().map(|(a, b)| (b - a).norm()).sum();
        let hub = sides().map(|(a, b)| (a + b) / 2.0 * (b - a).norm()).sum::<Place>() / length;
        let spread = |(a, b): (Place, Place)| (a - hub) * (a - hub).transpose() * (a - hub).perp(&(b - hub)).abs();
        let stretch = sides().map(spread).sum::<Matrix2<f32>>().cholesky().map_or(Matrix2::identity(), |it| it.l());
        Frame { hub, stretch: stretch / stretch.determinant().sqrt() }
    }

    /// The farthest that it lies from another; below 0 if it is the larger.
    fn gap_inside(&self, other: &Self) -> f32 {
        let nearest = |at: &Place| other.corners.iter().map(|it| (it - at).norm()).fold(f32::MAX, f32::min);
        let area = |it: &Self| (0..SPOKES).map(|at| it.corners[at].perp(&it.corners[(at + 1) % SPOKES])).sum::<f32>();
        self.corners.iter().map(nearest).fold(0.0, f32::max).copysign(area(other) - area(self))
    }
}

/// Makes a loop as round as it can be, so that the ends of a long one are not taken for kinks.
#[derive(Clone, Copy)]
struct Frame {
    hub: Place,
    stretch: Matrix2<f32>,
}

/// Every side that a loop around one place may have, with the change of shade across it.
struct Web {
    frame: Frame,
    /// By spoke, stop and slope.
    steps: Vec<Shade>,
}

fn stop_in(stop: usize) -> f32 {
    NEAREST_IN * (GROWTH * stop as f32).exp()
}

fn corner(Frame { hub, stretch }: Frame, spoke: usize, stop: usize) -> Place {
    let (sin, cos) = (TAU * spoke as f32 / SPOKES as f32).sin_cos();
    hub + stretch * Place::new(cos, sin) * stop_in(stop)
}

fn next_stop(stop: usize, slope: usize) -> Option<usize> {
    (stop + slope).checked_sub(STEEPEST).filter(|next| *next < STOPS)
}

impl Web {
    fn new(plan: &Plan, frame: Frame) -> Self {
        let corners: Vec<_> = (0..(SPOKES + 1) * STOPS).map(|at| corner(frame, at / STOPS, at % STOPS)).collect();
        let step = |side: usize| {
            let (spoke, stop) = (side / SLOPES / STOPS, side / SLOPES % STOPS);
            let Some(next) = next_stop(stop, side % SLOPES) else { return Shade::zeros() };
            let (from, to) = (corners[side / SLOPES], corners[(spoke + 1) * STOPS + next]);
            let longer = (to - from) * (STRETCH_IN / (to - from).norm() - 1.0).max(0.0) / 2.0;
            plan.step(from - longer, to + longer)
        };
        Self { frame, steps: (0..SPOKES * STOPS * SLOPES).into_par_iter().map(step).collect() }
    }

    /// The loop that best follows a change of this kind, with the kind of change that it really has.
    fn best(&self, change: Shade, stiffness: f32) -> Loop {
        let heading = |slope: usize| ((slope as f32 - STEEPEST as f32) * GROWTH * SPOKES as f32 / TAU).atan();
        let bend = |pair: usize| {
            let turn = TAU / SPOKES as f32 + heading(pair % SLOPES) - heading(pair / SLOPES);
            stiffness * turn * turn * if turn < 0.0 { HOLLOW } else { 1.0 }
        };
        let bends: Vec<_> = (0..SLOPES * SLOPES).map(bend).collect();
        let oddness: Vec<_> = (0..STOPS).map(|stop| 0.3 * (stop_in(stop) / USUAL_RADIUS_IN).ln().powi(2)).collect();
        // However strong an edge is, it counts for at most 1, so that a tree or a road cannot draw the loop away.
        let worth = |(side, step): (usize, &Shade)| {
            let (along, all) = (step.dot(&change), step.norm_squared());
            let agreed = along / (PLAIN_EDGE.powi(2) + along * along + 1.5 * (all - along * along)).sqrt();
            // A tree that hides the edge says little against it.
            agreed.max(-0.2) - oddness[side / SLOPES % STOPS]
        };
        let worths: Vec<_> = self.steps.iter().enumerate().map(worth).collect();
        let free = self.walk(&worths, &bends, SPOKES + SPOKES / 2, None);
        let start = free[SPOKES];
        let (path, spoke_at) = (self.walk(&worths, &bends, SPOKES + 1, Some(start)), |spoke| spoke * STOPS * SLOPES);
        let sides = || (0..SPOKES).map(|spoke| spoke_at(spoke) + path[spoke]);
        let bent: f32 = path.windows(2).map(|pair| bends[pair[1] % SLOPES * SLOPES + pair[0] % SLOPES]).sum();
        let tempered = |side: usize| self.steps[side] / (PLAIN_EDGE + self.steps[side].norm());
        Loop {
            corners: (0..SPOKES).map(|spoke| corner(self.frame, spoke, path[spoke] / SLOPES)).collect(),
            change: sides().map(tempered).sum::<Shade>().try_normalize(1e-6).unwrap_or(change),
            worth: sides().map(|side| worths[side]).sum::<f32>() - bent,
        }
    }

    /// The best run of sides over so many spokes, each as its stop and slope. It may be made to begin and end on one.
    fn walk(&self, worths: &[f32], bends: &[f32], spokes: usize, ends: Option<usize>) -> Vec<usize> {
        const SIDES: usize = STOPS * SLOPES;
        let first = |side| if ends.is_none_or(|end| end == side) { worths[side] } else { f32::MIN };
        let mut best: Vec<_> = (0..SIDES).map(first).collect();
        let mut came_from = vec![0_u16; spokes * SIDES];
        for spoke in 1..spokes {
            let arrive = |side: usize| {
                let (stop, slope) = (side / SLOPES, side % SLOPES);
                let mut most = (f32::MIN, 0);
                for before in slope.saturating_sub(SHARPEST)..SLOPES.min(slope + SHARPEST + 1) {
                    let Some(from) = next_stop(stop, 2 * STEEPEST - before) else { continue };
                    let worth = best[from * SLOPES + before] - bends[slope * SLOPES + before];
                    if worth > most.0 {
                        most = (worth, from * SLOPES + before);
                    }
                }
                came_from[spoke * SIDES + side] = most.1 as u16;
                most.0 + worths[spoke % SPOKES * SIDES + side]
            };
            best = (0..SIDES).map(arrive).collect();
        }
        let last = ends.or((0..SIDES).max_by(|a, b| best[*a].total_cmp(&best[*b]))).unwrap_or_default();
        let mut path = vec![last; spokes];
        for spoke in (1..spokes).rev() {
            path[spoke - 1] = came_from[spoke * SIDES + path[spoke]].into();
        }
        path
    }
}
