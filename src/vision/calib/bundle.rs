//! Bundle adjustment: any number of cameras, their lenses and the points that they saw, fitted together.
//!
//! Levenberg-Marquardt with the points eliminated by the Schur complement, so that the cost follows the cameras.

use super::camera::Camera;
use super::gaussian::Gaussian;
use super::homography::Homography;
use super::optics::{Optics, half_diagonal_px};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::photo::Photo;
use nalgebra::{DMatrix, DVector, Matrix2, Matrix2x3, Matrix3, Rotation3, SMatrix, SVector, Vector2, Vector3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Of a view: its turn, its position, then its lens.
const TERMS: usize = 11;
const LENS: usize = 6;
type Change = SVector<f64, TERMS>;

/// A phone's main camera, as the logarithm of its focal length in half diagonals.
const USUAL_FOCAL: Gaussian = Gaussian::new(0.2, 0.3);
/// How far the centre and the two radial terms of a phone's lens stray from the ideal.
const LENS_SIGMAS: [f64; 4] = [0.012, 0.012, 0.04, 0.04];
/// How far one lens differs between two photos. Refocusing changes the first, and a stabiliser the next two.
const TWIN_SIGMAS: [f64; 5] = [0.003, 0.001, 0.001, 0.001, 0.001];
/// A sighting that misses by this many standard deviations has half its weight.
const CAUCHY_SIGMAS: f64 = 2.0;
/// A mat's ripples, as a share of the camera's height, since the scale may not be known yet.
const RIPPLE: f64 = 0.001;

/// A photo's camera. Positions are x, y and depth below the table, which is right-handed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub size: [u32; 2],
    /// From the table to the camera, as a rotation vector. None is straight down.
    turn: [f64; 3],
    pub position: [f64; 3],
    /// The logarithm of the focal length, and the centre's offset, in half diagonals; then k1 and k2.
    lens: [f64; 5],
    stated_focal: Gaussian,
}

#[derive(Clone, Copy)]
pub struct Sighting {
    pub view: usize,
    pub pixel: PixelPoint,
    pub sigma_px: f64,
}

#[derive(Clone)]
pub struct Point {
    pub at: TablePoint,
    pub height_in: f64,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone)]
pub struct Bundle {
    pub views: Vec<View>,
    pub points: Vec<Point>,
    /// The points are a map's, and stay. Otherwise most are taken to lie on the ground, and the first view stays.
    pub are_points_known: bool,
}

impl View {
    /// Upright, above the origin, and tilted from straight down towards minus y.
    pub fn guessed(photo: &Photo, tilt_deg: f64, height_in: f64) -> Self {
        let stated = |focal_px: f64| {
            let sigma = if photo.is_edited { 0.15_f64 } else { 0.03 }.hypot(0.75 * photo.digital_zoom.ln());
            Gaussian::new((focal_px / half_diagonal_px(photo.size())).ln(), sigma)
        };
        let (stated_focal, turn) = (photo.focal_px.map_or(USUAL_FOCAL, stated), [-tilt_deg.to_radians(), 0.0, 0.0]);
        let lens = [stated_focal.mean, 0.0, 0.0, 0.0, 0.0];
        Self { size: photo.size(), turn, position: [0.0, 0.0, -height_in], lens, stated_focal }
    }

    /// With the same lens, wherever it must be to see these places on the ground at these pixels.
    pub fn seeing(mut self, pairs: &[(TablePoint, PixelPoint)]) -> Option<Self> {
        let (optics, anchor) = (self.optics(), pairs.first()?.0);
        let rays: Vec<_> = pairs.iter().map(|&(at, pixel)| (at.into(), optics.ray_from_pixel(pixel))).collect();
        let plane = Homography::fit(&rays, anchor.into())?.0;
        let plane = Matrix3::from_fn(|row, column| plane[row][column]);
        let (x, y) = (plane.column(0), plane.column(1));
        let length = (x.norm() * y.norm()).sqrt();
        let axes = Matrix3::from_columns(&[x / length, y / length, x.cross(&y).normalize()]).svd(true, true);
        let rotation = Rotation3::from_matrix_unchecked(axes.u? * axes.v_t?);
        let to_anchor = rotation.inverse() * (plane * Vector3::new(anchor.x, anchor.y, 1.0)) / length;
        (self.turn, self.position) = (turn_of(rotation), (Vector3::new(anchor.x, anchor.y, 0.0) - to_anchor).into());
        (self.height_in() > 0.0).then_some(self)
    }

    /// For the same picture at another size.
    pub fn resized(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    pub fn with_lens_of(self, other: &Self) -> Self {
        if self.may_share_lens(other) { Self { lens: other.lens, ..self } } else { self }
    }

    fn may_share_lens(&self, other: &Self) -> bool {
        (self.size, self.stated_focal) == (other.size, other.stated_focal)
    }

    /// A fit that has bent the lens more than any phone's or camera's has taken something else for the ground.
    pub fn has_a_real_lens(&self) -> bool {
        self.lens[3..].iter().all(|term| term.abs() < 0.3)
    }

    pub fn height_in(&self) -> f64 {
        -self.position[2]
    }

    fn rotation(&self) -> Rotation3<f64> {
        Rotation3::new(self.turn.into())
    }

    fn optics(&self) -> Optics {
        let (unit, [focal, x, y, k1, k2]) = (half_diagonal_px(self.size), self.lens);
        let centre = |axis: usize, offset: f64| (f64::from(self.size[axis]) - 1.0) / 2.0 + offset * unit;
        let distortion = [k1, k2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        Optics::new([focal.exp() * unit; 2], [centre(0, x), centre(1, y)], distortion, self.size)
    }

    pub fn camera(&self) -> Camera {
        let rotation = self.rotation().into_inner() / self.height_in();
        let origin = -rotation * Vector3::from(self.position);
        let row = |row: usize| [rotation[(row, 0)], rotation[(row, 1)], -rotation[(row, 2)], origin[row]];
        Camera { optics: self.optics(), projection: [0, 1, 2].map(row) }
    }

    /// The same view once the table's places are turned by `angle`, enlarged, and then shifted.
    pub fn reframed(mut self, angle: f64, scale: f64, shift: TablePoint) -> Self {
        let turn = Rotation3::new(Vector3::z() * angle);
        self.position = (turn * Vector3::from(self.position) * scale + Vector3::new(shift.x, shift.y, 0.0)).into();
        Self { turn: turn_of(self.rotation() * turn.inverse()), ..self }
    }

    fn changed(mut self, change: &[f64]) -> Self {
        self.turn = turn_of(Rotation3::new(Vector3::from_column_slice(&change[..3])) * self.rotation());
        self.position.iter_mut().chain(&mut self.lens).zip(&change[3..]).for_each(|(term, by)| *term += by);
        self
    }

    /// In standard deviations, from a lens as it is stated, on a camera that is held more or less upright. That much
    /// settles the table's slant when all the photos are from one place.
    fn oddness(&self) -> SVector<f64, 7> {
        let (rotation, lens) = (self.rotation(), self.lens);
        let [x, y, k1, k2] = [0, 1, 2, 3].map(|term| lens[term + 1] / LENS_SIGMAS[term]);
        [self.stated_focal.misfit(lens[0]), x, y, k1, k2, rotation[(0, 2)] / 0.3, (rotation[(2, 2)] - 0.7) / 0.3].into()
    }
}

/// By way of a quaternion, which stays exact at half a turn.
fn turn_of(rotation: Rotation3<f64>) -> [f64; 3] {
    nalgebra::UnitQuaternion::from_rotation_matrix(&rotation).scaled_axis().into()
}

/// What a view's sightings share.
struct Projector {
    view: View,
    rotation: Matrix3<f64>,
    focal_px: f64,
    unit_px: f64,
}

impl Projector {
    fn of(view: &View) -> Self {
        let unit_px = half_diagonal_px(view.size);
        Self { view: *view, rotation: view.rotation().into_inner(), focal_px: view.lens[0].exp() * unit_px, unit_px }
    }

    /// The miss in standard deviations, and its derivatives by the view and by the point.
    fn miss(&self, point: &Point, seen: &Sighting) -> (Vector2<f64>, SMatrix<f64, 2, TERMS>, Matrix2x3<f64>) {
        let own = self.rotation
            * (Vector3::new(point.at.x, point.at.y, -point.height_in) - Vector3::from(self.view.position));
        let ([_, x, y, k1, k2], depth) = (self.view.lens, own.z.max(1e-3));
        let (ray, focal) = (own.xy() / depth, self.focal_px / seen.sigma_px);
        let r2 = ray.norm_squared().min(4.0);
        let bend = 1.0 + r2 * (k1 + r2 * k2);
        let centre =
            Vector2::from(self.view.size.map(|side| (f64::from(side) - 1.0) / 2.0)) + Vector2::new(x, y) * self.unit_px;
        let miss = ray * bend * focal + (centre - Vector2::new(seen.pixel.x, seen.pixel.y)) / seen.sigma_px;
        let by_ray = (Matrix2::identity() * bend + ray * ray.transpose() * (2.0 * k1 + 4.0 * k2 * r2)) * focal;
        let by_own = by_ray * Matrix2x3::new(1.0, 0.0, -ray.x, 0.0, 1.0, -ray.y) / depth;
        let (by_point, mut by_view) = (by_own * self.rotation, SMatrix::<f64, 2, TERMS>::zeros());
        by_view.fixed_columns_mut::<3>(0).copy_from(&(by_own * -own.cross_matrix()));
        by_view.fixed_columns_mut::<3>(3).copy_from(&-by_point);
        by_view.fixed_columns_mut::<2>(LENS + 1).fill_diagonal(self.unit_px / seen.sigma_px);
        for (term, factor) in [(LENS, bend), (LENS + 3, r2), (LENS + 4, r2 * r2)] {
            by_view.set_column(term, &(ray * factor * focal));
        }
        (miss, by_view, by_point)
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
    with_views: Vec<(usize, SMatrix<f64, TERMS, 3>)>,
}

/// The normal equations in the views alone.
struct Reduced {
    information: DMatrix<f64>,
    gradient: DVector<f64>,
    blocks: Vec<Block>,
}

impl Bundle {
    pub fn adjust(&mut self, most_steps: usize) {
        let (mut cost, mut damping) = (self.cost(), 1e-4);
        for _ in 0..most_steps {
            match self.stepped(damping).map(|next| (next.cost(), next)).filter(|(lower, _)| *lower < cost) {
                Some((lower, next)) => {
                    let is_settled = lower > cost * 0.9995;
                    (*self, cost, damping) = (next, lower, (damping / 10.0).max(1e-9));
                    if is_settled {
                        return;
                    }
                }
                None => damping *= 30.0,
            }
        }
    }

    /// Of each point's sightings, in standard deviations.
    pub fn misses(&self) -> Vec<Vec<f64>> {
        let projectors: Vec<_> = self.views.iter().map(Projector::of).collect();
        let of =
            |point: &Point| point.sightings.iter().map(|it| projectors[it.view].miss(point, it).0.norm()).collect();
        self.points.iter().map(of).collect()
    }

    /// Drops the sightings that miss by so many standard deviations, and the points that then say nothing.
    pub fn prune(&mut self, sigmas: f64) {
        for (misses, point) in self.misses().into_iter().zip(&mut self.points) {
            let mut misses = misses.into_iter();
            point.sightings.retain(|_| misses.next().is_some_and(|miss| miss < sigmas));
        }
        self.points.retain(|point| point.sightings.len() >= if self.are_points_known { 1 } else { 2 });
    }

    /// A view's camera again for each independent source of error, moved by `times` its standard deviation.
    pub fn errors(&self, view: usize, times: f64) -> Option<Vec<Camera>> {
        let covariance = self.reduced(1e-12).information.cholesky()?.inverse();
        let root =
            covariance.fixed_view::<TERMS, TERMS>(view * TERMS, view * TERMS).into_owned().cholesky()?.l() * times;
        let build = |change: &[f64]| self.views[view].changed(change).camera();
        Some(root.column_iter().map(|change| Camera::moved_by(build, &[0.0; TERMS], change.as_slice())).collect())
    }

    fn ripple_in(&self) -> f64 {
        RIPPLE * self.views[0].height_in()
    }

    /// Each view that may have the lens of an earlier one, with the latest such, and how they differ.
    fn twins(&self) -> impl Iterator<Item = ([usize; 2], SVector<f64, 5>)> {
        self.views.iter().enumerate().filter_map(|(own, view)| {
            let other = self.views[..own].iter().rposition(|other| view.may_share_lens(other))?;
            Some((
                [own, other],
                SVector::from_fn(|at, _| (view.lens[at] - self.views[other].lens[at]) / TWIN_SIGMAS[at]),
            ))
        })
    }

    pub fn cost(&self) -> f64 {
        let seen: f64 = self.misses().iter().flatten().map(|miss| cauchy(miss * miss).0).sum();
        let raised = self.points.iter().filter(|_| !self.are_points_known);
        let raised: f64 = raised.map(|point| cauchy((point.height_in / self.ripple_in()).powi(2)).0).sum();
        let odd: f64 = self.views.iter().map(|view| view.oddness().norm_squared()).sum();
        seen + raised + odd + self.twins().map(|(_, apart)| cauchy(apart.norm_squared()).0).sum::<f64>()
    }

    fn reduced(&self, damping: f64) -> Reduced {
        let (projectors, size) = (Vec::from_iter(self.views.iter().map(Projector::of)), self.views.len() * TERMS);
        let of_some = |points: &[Point]| {
            let mut sum =
                Reduced { information: DMatrix::zeros(size, size), gradient: DVector::zeros(size), blocks: vec![] };
            points.iter().for_each(|point| self.add_point(point, &projectors, damping, &mut sum));
            sum
        };
        let mut sum = of_some(&[]);
        // In order, so that the sums do not depend on the threads.
        for part in self.points.par_chunks(self.points.len().div_ceil(8).max(200)).map(of_some).collect::<Vec<_>>() {
            (sum.information, sum.gradient) = (sum.information + part.information, sum.gradient + part.gradient);
            sum.blocks.extend(part.blocks);
        }
        for (index, view) in self.views.iter().enumerate() {
            let slope =
                |term: usize| (view.changed(Change::ith(term, 1e-6).as_slice()).oddness() - view.oddness()) / 1e-6;
            let slopes = SMatrix::<f64, 7, TERMS>::from_columns(&std::array::from_fn::<_, TERMS, _>(slope));
            sum.add([index; 2], slopes.transpose() * slopes, slopes.transpose() * view.oddness());
        }
        for ([own, other], apart) in self.twins() {
            let by_lens = |at: usize| if at < LENS { 0.0 } else { 1.0 / TWIN_SIGMAS[at - LENS] };
            let weight = cauchy(apart.norm_squared()).1;
            let stiffness = SMatrix::from_diagonal(&Change::from_fn(|at, _| weight * by_lens(at).powi(2)));
            let pull = Change::from_fn(|at, _| weight * by_lens(at) * apart[at.saturating_sub(LENS)]);
            sum.add([own, own], stiffness, pull);
            sum.add([other, other], stiffness, -pull);
            [[own, other], [other, own]].into_iter().for_each(|pair| sum.add(pair, -stiffness, Change::zeros()));
        }
        for term in 0..size {
            let is_held = !self.are_points_known && (3..LENS).contains(&term);
            sum.information[(term, term)] *= if is_held { 1e12 } else { 1.0 + damping };
        }
        sum
    }

    fn add_point(&self, point: &Point, projectors: &[Projector], damping: f64, sum: &mut Reduced) {
        let (mut own, mut gradient, mut with_views) = (Matrix3::zeros(), Vector3::zeros(), Vec::new());
        for seen in &point.sightings {
            let (miss, by_view, by_point) = projectors[seen.view].miss(point, seen);
            let weight = cauchy(miss.norm_squared()).1;
            let weighed = by_view.transpose() * weight;
            sum.add([seen.view; 2], weighed * by_view, weighed * miss);
            own += by_point.transpose() * by_point * weight;
            gradient += by_point.transpose() * miss * weight;
            with_views.push((seen.view, weighed * by_point));
        }
        if self.are_points_known {
            return;
        }
        let stiffness = cauchy((point.height_in / self.ripple_in()).powi(2)).1 / self.ripple_in().powi(2);
        (own.m33, gradient.z) = (own.m33 + stiffness, gradient.z - stiffness * point.height_in);
        let inverse = (own + Matrix3::from_diagonal(&own.diagonal()) * damping).try_inverse().unwrap_or_default();
        for (one, with_one) in &with_views {
            let through = with_one * inverse;
            for (other, with_other) in &with_views {
                let pull = if one == other { -through * gradient } else { Change::zeros() };
                sum.add([*one, *other], -through * with_other.transpose(), pull);
            }
        }
        sum.blocks.push(Block { inverse, gradient, with_views });
    }

    fn stepped(&self, damping: f64) -> Option<Self> {
        let Reduced { information, gradient, blocks } = self.reduced(damping);
        let (change, mut next) = (-information.cholesky()?.solve(&gradient), self.clone());
        next.views.iter_mut().zip(change.as_slice().chunks(TERMS)).for_each(|(view, by)| *view = view.changed(by));
        for (point, Block { inverse, gradient, with_views }) in next.points.iter_mut().zip(blocks) {
            let pulls =
                with_views.iter().map(|(view, with)| with.transpose() * change.fixed_rows::<TERMS>(view * TERMS));
            let by = -inverse * (gradient + pulls.sum::<Vector3<f64>>());
            (point.at, point.height_in) = (point.at.offset(by.x, by.y), point.height_in - by.z);
        }
        next.views.iter().all(|view| view.height_in() > 0.0).then_some(next)
    }
}

impl Reduced {
    fn add(&mut self, [one, other]: [usize; 2], information: SMatrix<f64, TERMS, TERMS>, gradient: Change) {
        let mut block = self.information.fixed_view_mut::<TERMS, TERMS>(one * TERMS, other * TERMS);
        block += information;
        let mut rows = self.gradient.fixed_rows_mut::<TERMS>(one * TERMS);
        rows += gradient;
    }
}
