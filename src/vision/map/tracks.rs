//! Sharpens every camera by patches of the ground, each followed through all the photos that show it.

use super::raster::Grid;
use super::{Placed, Shot};
use crate::units::TablePoint;
use crate::vision::calib::adjustment::{Adjustment, Point, Sighting, View};
use crate::vision::calib::median::quantile;
use crate::vision::calib::pinhole::Pinhole;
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

/// Leaves out the photos that do not fit. Gives the places that are seen to be on the ground.
pub fn refine<'a>(
    views: Vec<(&'a Shot, View<Pinhole>)>,
    progress: &Progress,
) -> Option<(Vec<Placed<'a>>, Vec<TablePoint>)> {
    let (mut placed, mut views): (Vec<_>, Vec<_>) =
        views.into_iter().map(|(shot, view)| (Placed::new(shot, view.camera()), view)).unzip();
    progress.begin("Fitting the cameras", ROUNDS);
    let mut ground = Vec::from_iter(placed.iter().flat_map(|it| Shown::new(it.camera, it.size(), None).places));
    for round in 0..ROUNDS {
        // The floor, or a long trestle, may be level with the mat, but nobody aims at it.
        let aims = Vec::from_iter(placed.iter().filter_map(|it| Some((it.aim()?, it.height_in()))));
        let is_aimed_at = |at: &TablePoint| aims.iter().any(|(aim, reach)| aim.distance_to(*at) < *reach);
        ground.retain(is_aimed_at);
        let mut spots = spread_over(&ground, if round == 0 { SPOTS / 2.0 } else { SPOTS })?;
        spots.retain(is_aimed_at);
        let points = spots.par_iter().filter_map(|at| track(*at, &placed)).collect();
        let mut bundle = Adjustment { views, points };
        bundle.adjust(12);
        bundle.prune(3.0);
        bundle.adjust(6);
        placed.iter_mut().zip(&bundle.views).for_each(|(it, view)| it.set_camera(view.camera()));
        let is_low = |point: &&Point| {
            let ways = Vec::from_iter(point.sightings.iter().map(|seen| placed[seen.view].way_from(point.at)));
            let has_parallax = ways.iter().any(|way| way.angle(&ways[0]).to_degrees() > PARALLAX_DEG);
            has_parallax && point.height_in.abs() < 0.006 * placed[0].height_in()
        };
        let mut kept = if round == ROUNDS - 2 { largest_group(&bundle) } else { (0..placed.len()).collect() };
        kept.retain(|view| bundle.views[*view].is_real());
        let is_of_kept = |point: &&Point| kept.contains(&point.sightings[0].view);
        ground = bundle.points.iter().filter(is_low).filter(is_of_kept).map(|point| point.at).collect();
        let both = placed.into_iter().zip(bundle.views).enumerate();
        (placed, views) = both.filter_map(|(view, both)| kept.contains(&view).then_some(both)).unzip();
        progress.step(placed.get(super::LEAST_PHOTOS - 1))?;
    }
    Some((placed, ground))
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
