//! Tells troops from scenery, by the finder of bases. A rank of men is as straight and solid as a wall.

use super::{Placed, mosaic};
use crate::table::{Piece, Terrain, polygon};
use crate::vision::calib::Calibration;
use crate::vision::calib::gaussian::Gaussian;
use crate::vision::detect::{self, TableKnowledge};

/// The sharpest of a piece.
const PHOTOS: usize = 2;
/// Few hulls are taller.
const TALLEST_IN: f64 = 2.0;
/// Men in a rank stand twice this apart, and a hull's flank is at the edge of its footprint.
const REACH_IN: f64 = 0.15;
const STEP_IN: f64 = 0.1;

/// Whether bases cover most of what was taken for a piece. The `terrain` has the hills.
pub fn are_troops(piece: &Piece, placed: &[Placed], terrain: &Terrain, size_in: [f64; 2]) -> bool {
    if piece.height_in > TALLEST_IN {
        return false;
    }
    let (middle, radius_in) = polygon::bounding_circle(&piece.outline);
    let found = |view: usize| {
        let (it, cameras) = (&placed[view], (placed[view].camera, Vec::new()));
        let exact = Calibration::of_open_plane(it.size(), size_in, cameras, Gaussian::default(), String::new());
        let table = TableKnowledge { terrain: terrain.clone(), ..TableKnowledge::new(exact) };
        detect::scan_near(&it.shot.photo, &table, &[middle], radius_in + 0.5).unwrap_or_default()
    };
    let bases = Vec::from_iter(mosaic::sharpest(placed, middle, 0.0, PHOTOS, |_| true).into_iter().flat_map(found));
    let places = polygon::places_in(&piece.outline, STEP_IN);
    let taken = places.iter().filter(|at| bases.iter().any(|it| it.base.footprint.signed_distance(**at) < REACH_IN));
    2 * taken.count() > places.len()
}
