//! The one least-squares problem: any number of cameras, their lenses, and the points that they saw, fitted together.
//!
//! Each photo brings its own residuals, such as corners, cards, edges, rims and sheets, and matches join the photos.
//! It is Levenberg-Marquardt with the points eliminated by the Schur complement, so that the cost follows the cameras.

use super::camera::Camera;
use super::solver::{STEP, UNSEEN, jacobian};
use crate::units::{PixelPoint, TablePoint};
use nalgebra::{DMatrix, DVector, Matrix2x3, Matrix2xX, Matrix3, MatrixXx3, Vector2, Vector3};
use rayon::prelude::*;
use std::ops::Range;

/// A sighting that misses by this many standard deviations has half its weight.
const CAUCHY_SIGMAS: f64 = 2.0;
/// A mat's ripples, as a share of the camera's distance, since the scale may not be known yet.
const RIPPLE: f64 = 0.001;
/// The fall in cost, as a share, at which it ends: for one photo, and for many, whose steps cost far more.
const SETTLED: [f64; 2] = [1e-5, 5e-4];
const MOST_STEPS_ALONE: usize = 100;

/// All that one photo says by itself.
pub trait Evidence: Sync {
    /// The parameters that no residual fixes, such as where the table's origin is. The first photo's stay as they are.
    fn gauge(&self) -> Range<usize> {
        0..0
    }

    fn camera(&self, parameters: &[f64]) -> Camera;

    /// In standard deviations, priors included.
    fn misfits(&self, parameters: &[f64]) -> Vec<f64>;

    /// If the two may be through one lens: its parameters, each with how far it may differ even so.
    fn shared_lens(&self, _other: &Self) -> Vec<(usize, f64)> {
        Vec::new()
    }
}

#[derive(Clone)]
pub struct View<E> {
    pub evidence: E,
    pub parameters: Vec<f64>,
}

#[derive(Clone, Copy)]
pub struct Sighting {
    pub view: usize,
    pub pixel: PixelPoint,
    pub sigma_px: f64,
}

/// Most are taken to lie on the ground.
#[derive(Clone)]
pub struct Point {
    pub at: TablePoint,
    pub height_in: f64,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone)]
pub struct Adjustment<E> {
    pub views: Vec<View<E>>,
    pub points: Vec<Point>,
}

impl<E: Evidence + Clone> View<E> {
    pub fn camera(&self) -> Camera {
        self.evidence.camera(&self.parameters)
    }

    /// The best near it, with its sum of squared misfits.
    pub fn adjusted(self) -> Option<(Self, f64)> {
        let mut alone = Adjustment { views: vec![self], points: Vec::new() };
        let cost = alone.adjust(MOST_STEPS_ALONE);
        alone.views.pop().zip(cost.is_finite().then_some(cost))
    }

    /// The inverse of its parameters' covariance.
    pub fn information(&self) -> DMatrix<f64> {
        self.normal_equations().0
    }

    fn normal_equations(&self) -> (DMatrix<f64>, DVector<f64>) {
        let (misfits, slopes) = jacobian(&|trial| self.evidence.misfits(trial), &self.parameters);
        (slopes.tr_mul(&slopes), slopes.tr_mul(&misfits))
    }

    /// Its camera, then the same with each parameter a step on.
    fn nudged_cameras(&self) -> Vec<Camera> {
        let nudged = |term: usize| {
            let mut parameters = self.parameters.clone();
            parameters[term] += STEP;
            self.evidence.camera(&parameters)
        };
        std::iter::once(self.camera()).chain((0..self.parameters.len()).map(nudged)).collect()
    }
}

impl Sighting {
    /// In standard deviations.
    fn miss(&self, camera: &Camera, at: TablePoint, height_in: f64) -> Vector2<f64> {
        let miss = |due: PixelPoint| Vector2::new(due.x - self.pixel.x, due.y - self.pixel.y) / self.sigma_px;
        camera.project(at, height_in).map_or(Vector2::repeat(UNSEEN), miss)
    }
}

/// The cost of a squared miss, and its weight.
fn cauchy(squared: f64) -> (f64, f64) {
    let share = squared / CAUCHY_SIGMAS.powi(2);
    (CAUCHY_SIGMAS.powi(2) * share.ln_1p(), 1.0 / (1.0 + share))
}

/// One point's part in the normal equations.
struct Block {
    inverse: Matrix3<f64>,
    gradient: Vector3<f64>,
    /// For each view that saw it, from that view's first parameter on.
    with_views: Vec<(usize, MatrixXx3<f64>)>,
}

/// The normal equations in the views alone. Only the lower triangle is whole.
#[derive(Clone)]
struct Reduced {
    information: DMatrix<f64>,
    gradient: DVector<f64>,
}

/// Two views' parameters that may be one, and how many standard deviations one of their difference is.
type Tie = ([usize; 2], f64);

impl<E: Evidence + Clone> Adjustment<E> {
    /// Gives the cost that it ends at.
    pub fn adjust(&mut self, most_steps: usize) -> f64 {
        let (settled, ripple_in) = (SETTLED[usize::from(self.views.len() > 1)], self.ripple_in());
        let (mut cost, mut damping, mut own) = (self.cost_with(ripple_in), 1e-5, None);
        for _ in 0..most_steps {
            let next = self.stepped(own.get_or_insert_with(|| self.without_points()), damping, ripple_in);
            let (before, after) = (cost, next.as_ref().map_or(f64::NAN, |next| next.cost_with(ripple_in)));
            match next.filter(|_| after < before) {
                Some(next) => (*self, cost, damping, own) = (next, after, damping / 10.0, None),
                None => damping *= 10.0,
            }
            if (before - after).abs() <= settled * before {
                break;
            }
        }
        cost
    }

    /// Of each point's sightings, in standard deviations.
    pub fn misses(&self) -> Vec<Vec<f64>> {
        let cameras = Vec::from_iter(self.views.iter().map(View::camera));
        let of = |Point { at, height_in, sightings }: &Point| {
            sightings.iter().map(|seen| seen.miss(&cameras[seen.view], *at, *height_in).norm()).collect()
        };
        self.points.iter().map(of).collect()
    }

    /// Drops the sightings that miss by so many standard deviations, and the points that then say nothing.
    pub fn prune(&mut self, sigmas: f64) {
        for (misses, point) in self.misses().into_iter().zip(&mut self.points) {
            let mut misses = misses.into_iter();
            point.sightings.retain(|_| misses.next().is_some_and(|miss| miss < sigmas));
        }
        self.points.retain(|point| point.sightings.len() >= 2);
    }

    /// Keeps these views, in this order, and the points that two of them saw.
    pub fn keep_views(&mut self, kept: &[usize]) {
        self.views = kept.iter().map(|view| self.views[*view].clone()).collect();
        for Point { sightings, .. } in &mut self.points {
            let renumbered =
                |seen: &Sighting| Some(Sighting { view: kept.iter().position(|it| *it == seen.view)?, ..*seen });
            *sightings = sightings.iter().filter_map(renumbered).collect();
        }
        self.points.retain(|point| point.sightings.len() >= 2);
    }

    /// Of each view's parameters, whatever the other views' and the points' may be.
    pub fn covariances(&self) -> Option<Vec<DMatrix<f64>>> {
        let all = self.reduced(&self.without_points(), 0.0, self.ripple_in()).0.information.cholesky()?.inverse();
        let block = |ends: &[usize]| all.view_range(ends[0]..ends[1], ends[0]..ends[1]).into_owned();
        Some(self.starts().windows(2).map(block).collect())
    }

    pub fn cost(&self) -> f64 {
        self.cost_with(self.ripple_in())
    }

    fn ripple_in(&self) -> f64 {
        RIPPLE * self.views[0].camera().position_in()[2]
    }

    fn cost_with(&self, ripple_in: f64) -> f64 {
        let seen: f64 = self.misses().iter().flatten().map(|miss| cauchy(miss * miss).0).sum();
        let raised: f64 = self.points.iter().map(|point| cauchy((point.height_in / ripple_in).powi(2)).0).sum();
        let own = self.views.iter().flat_map(|view| view.evidence.misfits(&view.parameters)).map(|it| it * it);
        seen + raised + own.sum::<f64>() + self.twins().map(|(_, apart)| cauchy(apart.norm_squared()).0).sum::<f64>()
    }

    /// Where each view's parameters begin among them all, then how many there are.
    fn starts(&self) -> Vec<usize> {
        let counts = self.views.iter().map(|view| view.parameters.len()).chain([0]);
        counts.scan(0, |start, count| Some(std::mem::replace(start, *start + count))).collect()
    }

    /// For each view that may have the lens of an earlier one: its ties to the latest such, and their misfits.
    fn twins(&self) -> impl Iterator<Item = (Vec<Tie>, DVector<f64>)> {
        let starts = self.starts();
        self.views.iter().enumerate().filter_map(move |(own, view)| {
            let shared = |other: usize| (other, view.evidence.shared_lens(&self.views[other].evidence));
            let (other, lens) = (0..own).rev().map(shared).find(|(_, lens)| !lens.is_empty())?;
            let apart =
                lens.iter().map(|&(at, sigma)| (view.parameters[at] - self.views[other].parameters[at]) / sigma);
            let ties = lens.iter().map(|&(at, sigma)| ([starts[own] + at, starts[other] + at], 1.0 / sigma));
            Some((ties.collect(), DVector::from_iterator(lens.len(), apart)))
        })
    }

    fn without_points(&self) -> Reduced {
        let starts = self.starts();
        let mut sum = Reduced::zeros(starts[self.views.len()]);
        for (view, &start) in self.views.iter().zip(&starts) {
            let (information, gradient) = view.normal_equations();
            sum.information.view_mut((start, start), information.shape()).copy_from(&information);
            sum.gradient.rows_mut(start, gradient.len()).copy_from(&gradient);
        }
        for (ties, apart) in self.twins() {
            let weight = cauchy(apart.norm_squared()).1;
            for (([own, other], slope), apart) in ties.into_iter().zip(&apart) {
                for (at, sign) in [((own, own), 1.0), ((other, other), 1.0), ((own, other), -1.0)] {
                    sum.information[at] += sign * weight * slope * slope;
                }
                sum.gradient[own] += weight * slope * apart;
                sum.gradient[other] -= weight * slope * apart;
            }
        }
        sum
    }

    fn reduced(&self, own: &Reduced, damping: f64, ripple_in: f64) -> (Reduced, Vec<Block>) {
        let (starts, mut sum, mut blocks) = (self.starts(), own.clone(), Vec::new());
        if !self.points.is_empty() {
            let cameras = Vec::from_iter(self.views.iter().map(View::nudged_cameras).zip(starts.iter().copied()));
            let of_some = |points: &[Point]| {
                let mut part = Reduced::zeros(own.gradient.len());
                (Vec::from_iter(points.iter().map(|point| part.add(point, &cameras, damping, ripple_in))), part)
            };
            // In order, so that the sums do not depend on the threads.
            let parts = self.points.par_chunks(self.points.len().div_ceil(4).max(200)).map(of_some);
            for (some, part) in parts.collect::<Vec<_>>() {
                (sum.information, sum.gradient) = (sum.information + part.information, sum.gradient + part.gradient);
                blocks.extend(some);
            }
            self.views[0].evidence.gauge().for_each(|term| sum.information[(term, term)] *= 1e12);
        }
        (0..sum.gradient.len()).for_each(|term| sum.information[(term, term)] *= 1.0 + damping);
        (sum, blocks)
    }

    fn stepped(&self, own: &Reduced, damping: f64, ripple_in: f64) -> Option<Self> {
        let (sum, blocks) = self.reduced(own, damping, ripple_in);
        let (change, mut next) = (-sum.information.cholesky()?.solve(&sum.gradient), self.clone());
        next.views.iter_mut().flat_map(|view| &mut view.parameters).zip(&change).for_each(|(term, by)| *term += by);
        for (point, Block { inverse, gradient, with_views }) in next.points.iter_mut().zip(blocks) {
            let pulls = with_views.iter().map(|(start, with)| with.tr_mul(&change.rows(*start, with.nrows())));
            let by = -inverse * (gradient + pulls.sum::<Vector3<f64>>());
            (point.at, point.height_in) = (point.at.offset(by.x, by.y), point.height_in + by.z);
        }
        Some(next)
    }
}

impl Reduced {
    fn zeros(size: usize) -> Self {
        Self { information: DMatrix::zeros(size, size), gradient: DVector::zeros(size) }
    }

    /// `cameras` has each view's nudged cameras, and where its parameters begin.
    fn add(&mut self, point: &Point, cameras: &[(Vec<Camera>, usize)], damping: f64, ripple_in: f64) -> Block {
        let (at, height_in, mut with_views) = (point.at, point.height_in, Vec::new());
        let (mut own, mut gradient) = (Matrix3::zeros(), Vector3::zeros());
        for seen in &point.sightings {
            let (nudged, start) = &cameras[seen.view];
            let miss = seen.miss(&nudged[0], at, height_in);
            let root = cauchy(miss.norm_squared()).1.sqrt();
            let slope = |camera: &Camera, [x, y, up]: [f64; 3]| {
                (seen.miss(camera, at.offset(x, y), height_in + up) - miss) * (root / STEP)
            };
            let steps = [[STEP, 0.0, 0.0], [0.0, STEP, 0.0], [0.0, 0.0, STEP]];
            let by_point = Matrix2x3::from_columns(&steps.map(|step| slope(&nudged[0], step)));
            let slopes = nudged[1..].iter().flat_map(|camera| slope(camera, [0.0; 3]).data.0[0]);
            let by_view = Matrix2xX::from_iterator(nudged.len() - 1, slopes).transpose();
            self.add_product([*start; 2], [&by_view; 2].map(|it| it.as_slice()), by_view.nrows(), 1.0);
            self.gradient.rows_mut(*start, by_view.nrows()).gemv(root, &by_view, &miss, 1.0);
            (own, gradient) = (own + by_point.tr_mul(&by_point), gradient + by_point.tr_mul(&miss) * root);
            with_views.push((*start, by_view * by_point));
        }
        let stiffness = cauchy((height_in / ripple_in).powi(2)).1 / ripple_in.powi(2);
        (own.m33, gradient.z) = (own.m33 + stiffness, gradient.z + stiffness * height_in);
        let inverse = (own + Matrix3::from_diagonal(&own.diagonal()) * damping).try_inverse().unwrap_or_default();
        for (one, with_one) in &with_views {
            let through = with_one * inverse;
            self.gradient.rows_mut(*one, through.nrows()).gemv(-1.0, &through, &gradient, 1.0);
            for (other, with_other) in with_views.iter().filter(|(other, _)| other <= one) {
                self.add_product([*one, *other], [through.as_slice(), with_other.as_slice()], through.nrows(), -1.0);
            }
        }
        Block { inverse, gradient, with_views }
    }

    /// Adds one thin matrix of so many rows, times the other's transpose, to the block at a row and a column.
    fn add_product(&mut self, [row, column]: [usize; 2], [one, other]: [&[f64]; 2], rows: usize, sign: f64) {
        let (size, all) = (self.gradient.len(), self.information.as_mut_slice());
        for (one, other) in one.chunks(rows).zip(other.chunks(other.len() / (one.len() / rows))) {
            for (on, factor) in other.iter().enumerate() {
                let sums = all[(column + on) * size + row..].iter_mut();
                sums.zip(one).for_each(|(sum, value)| *sum += sign * factor * value);
            }
        }
    }
}
