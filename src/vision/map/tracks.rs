//! Sharpens every camera by patches of the ground, each followed through all the photos that show it.

use super::raster::Grid;
use super::{Placed, Shot};
use crate::units::TablePoint;
use crate::vision::calib::adjustment::{Adjustment, Point, Sighting, View};
use crate::vision::calib::camera::reframed;
use crate::vision::calib::median::quantile;
use crate::vision::calib::pinhole::{Pinhole, Uncertainty};
use crate::vision::calib::ruled::Ruling;
use crate::vision::calib::shown::Shown;
use crate::vision::calib::texture::find_spot;
use crate::vision::detect::Progress;
use nalgebra::DMatrix;
use pathfinding::prelude::bfs_reach;
use rayon::prelude::*;

const SPOTS: f64 = 1500.0;
/// The sharpest photos of a spot. More would add little, and the time would grow with the square of a long walk.
const MOST_SIGHTINGS: usize = 8;
/// Next to none of a wrong view's patches agree with another's.
const LEAST_SHARED: usize = 12;
/// From directions that differ by less, the wall of the room could as well be the table.
const PARALLAX_DEG: f64 = 3.0;
const ROUNDS: usize = 3;

/// The photos that fit, with the adjustment that they are the views of.
pub struct Bundle<'a> {
    pub placed: Vec<Placed<'a>>,
    all: Adjustment<Pinhole>,
}

impl Bundle<'_> {
    /// The places that are seen to be on the ground.
    pub fn ground(&self) -> Vec<TablePoint> {
        let is_low = |point: &&Point| {
            let ways = Vec::from_iter(point.sightings.iter().map(|seen| self.placed[seen.view].way_from(point.at)));
            let has_parallax = ways.iter().any(|way| way.angle(&ways[0]).to_degrees() > PARALLAX_DEG);
            has_parallax && point.height_in.abs() < 0.006 * self.placed[0].height_in()
        };
        self.all.points.iter().filter(is_low).map(|point| point.at).collect()
    }

    /// Every place is [`reframed`].
    pub fn reframe(&mut self, angle: f64, scale: f64, shift: TablePoint) {
        self.all.views.iter_mut().for_each(|view| view.reframe(angle, scale, shift));
        for point in &mut self.all.points {
            (point.at, point.height_in) = (reframed(point.at, angle, scale, shift), point.height_in * scale);
        }
        self.take_cameras();
    }

    pub fn adjust_to(&mut self, rulings: &[Ruling]) -> Option<Vec<Uncertainty>> {
        let doubts = self.all.adjust_to(rulings);
        self.take_cameras();
        doubts
    }

    fn take_cameras(&mut self) {
        self.placed.iter_mut().zip(&self.all.views).for_each(|(it, view)| it.set_camera(view.camera()));
    }
}

/// Leaves out the photos that do not fit.
pub fn refine<'a>(views: Vec<(&'a Shot, View<Pinhole>)>, progress: &Progress) -> Option<Bundle<'a>> {
    let (placed, views): (Vec<_>, Vec<_>) =
        views.into_iter().map(|(shot, view)| (Placed::new(shot, view.camera()), view)).unzip();
    progress.begin("Fitting the cameras", ROUNDS);
    let mut ground = Vec::from_iter(placed.iter().flat_map(|it| Shown::new(it.camera, it.size(), None).places));
    let mut bundle = Bundle { placed, all: Adjustment { views, points: Vec::new() } };
    for round in 0..ROUNDS {
        let Bundle { placed, all } = &mut bundle;
        // The floor, or a long trestle, may be level with the mat, but nobody aims at it.
        let aims = Vec::from_iter(placed.iter().filter_map(|it| Some((it.aim()?, it.height_in()))));
        let is_aimed_at = |at: &TablePoint| aims.iter().any(|(aim, reach)| aim.distance_to(*at) < *reach);
        ground.retain(is_aimed_at);
        let mut spots = spread_over(&ground, if round == 0 { SPOTS / 2.0 } else { SPOTS })?;
        spots.retain(is_aimed_at);
        all.points = spots.par_iter().filter_map(|at| track(*at, placed)).collect();
        all.adjust(12);
        all.prune(3.0);
        all.adjust(6);
        let mut kept = if round == ROUNDS - 2 { largest_group(all) } else { (0..placed.len()).collect() };
        kept.retain(|view| all.views[*view].is_real());
        kept.sort_unstable();
        all.keep_views(&kept);
        let numbered = std::mem::take(placed).into_iter().enumerate();
        *placed = numbered.filter_map(|(view, it)| kept.contains(&view).then_some(it)).collect();
        progress.step(placed.get(super::LEAST_PHOTOS - 1))?;
        bundle.take_cameras();
        ground = bundle.ground();
    }
    Some(bundle)
}

/// Of views that hang together by their patches. Two groups that were joined by false matches each agree within themselves.
fn largest_group(bundle: &Adjustment<Pinhole>) -> Vec<usize> {
    let mut shared = DMatrix::<usize>::zeros(bundle.views.len(), bundle.views.len());
    for Point { sightings, .. } in &bundle.points {
        sightings.iter().for_each(|one| sightings.iter().for_each(|other| shared[(one.view, other.view)] += 1));
    }
    let (all, shared) = (0..bundle.views.len(), &shared);
    let joined = |&one: &usize| all.clone().filter(move |other| shared[(one, *other)] >= LEAST_SHARED);
    all.clone().map(|first| Vec::from_iter(bfs_reach(first, joined))).max_by_key(Vec::len).unwrap_or_default()
}

/// The lowest corner and the highest of nearly all of them, with this share more on every side.
pub fn extent(places: &[TablePoint], margin: f64) -> Option<[TablePoint; 2]> {
    let corner = |share| {
        Some(TablePoint::new(
            quantile(places.iter().map(|at| at.x), share)?,
            quantile(places.iter().map(|at| at.y), share)?,
        ))
    };
    let (low, high) = (corner(0.01)?, corner(0.99)?);
    Some([low.towards(high, -margin), high.towards(low, -margin)]).filter(|_| low.x < high.x && low.y < high.y)
}

fn spread_over(places: &[TablePoint], count: f64) -> Option<Vec<TablePoint>> {
    let grid = Grid::between(extent(places, 0.08)?, count);
    Some(grid.raster(|cell| grid.place(cell)).cells)
}

/// The sharpest photo of a spot may have something in front of it, so the next two are tried as its pattern too.
fn track(at: TablePoint, placed: &[Placed]) -> Option<Point> {
    let mut views = Vec::from_iter(
        placed.iter().map(|it| it.sharpness(at, 0.0)).zip(0..).filter(|(sharpness, _)| *sharpness > 0.0),
    );
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    views.truncate(MOST_SIGHTINGS);
    (0..views.len().saturating_sub(1).min(2)).find_map(|first| {
        let (own, mut sightings): (&Placed, _) = (&placed[views[first].1], Vec::new());
        for &(_, view) in &views[first + 1..] {
            let seen = find_spot(at, 0.0, (&own.soft, &own.camera), (&placed[view].soft, &placed[view].camera));
            sightings.extend(seen.map(|seen| Sighting { view, pixel: seen.pixel, sigma_px: seen.sigma_px }));
        }
        let sigma_px = sightings.first()?.sigma_px;
        sightings.push(Sighting { view: views[first].1, pixel: own.camera.project(at, 0.0)?, sigma_px });
        Some(Point { at, height_in: 0.0, sightings })
    })
}
