//! A photo from another place than the last. Every figure leans another way in it, so a place's look proves little:
//! the detector has the first say, and whoever it does not find is hidden unless the ground is plainly bare.

use super::association::{Association, POOR_FIT_IN, overlap};
use super::detector::Detector;
use super::patch::PlaceState;
use crate::table::{Base, Footprint, Kind, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::detect::SURE;

/// A unit that has gone from its place may be this far away.
const USUAL_MOVE_IN: f64 = 8.0;
/// Where a unit is known to have stood, a find with this chance will do.
const LIKELY_WHERE_EXPECTED: f32 = 0.2;

impl Association<'_> {
    pub fn look_from_new_side(&mut self) {
        for it in &mut self.tracked {
            it.should_show = is_in_plain_view(&it.unit.base, self.calibration, self.observed.terrain);
            let is_bare = !it.unit.is_on_table() || (it.place == PlaceState::Empty && it.should_show);
            it.place = if is_bare { PlaceState::Empty } else { PlaceState::Obscured };
        }
    }

    /// Looks closely for those that the scan did not find, where nobody else has arrived.
    pub fn look_for_the_rest(&mut self, detector: &dyn Detector) {
        for it in self.tracked.iter_mut().filter(|it| it.confirmed.is_none() && it.unit.is_on_table()) {
            let known = it.unit.base;
            if self.arrivals.iter().any(|other| overlap(&other.found.base.footprint, &known.footprint)) {
                continue;
            }
            let least = if it.place == PlaceState::Empty { SURE } else { LIKELY_WHERE_EXPECTED };
            let found = detector.look_closely(known.footprint.at).filter(|found| found.confidence >= least);
            it.confirmed = found.map(|found| found.base).filter(|found| is_in_place(&known, found, self.calibration));
        }
    }

    /// Whether a unit that left this place would be in the photo, wherever it went.
    pub fn shows_all_around(&self, at: TablePoint) -> bool {
        let [width, depth] = self.calibration.size_in();
        let on_table = |at: TablePoint| {
            TablePoint::new(at.x.clamp(1.0, width.max(2.0) - 1.0), at.y.clamp(1.0, depth.max(2.0) - 1.0))
        };
        let around = Footprint::round(at, 2.0 * USUAL_MOVE_IN).outline(12);
        around.into_iter().all(|at| is_in_frame(on_table(at), 0.0, self.calibration))
    }
}

/// The two photos' own errors, and the other half of the rim being hidden, shift a base by up to this much.
pub fn is_in_place(known: &Base, found: &Base, calibration: &Calibration) -> bool {
    let (known, found) = (known.footprint, found.footprint);
    let is_similar = (known.outer_radius() / found.outer_radius()).ln().abs() < 0.45;
    // A plane that was worked out from bases is less sure than a table.
    let radii = if calibration.has_table_edges() { 0.7 } else { 1.4 };
    is_similar && known.at.distance_to(found.at) <= POOR_FIT_IN.max(radii * known.inner_radius())
}

fn is_in_frame(at: TablePoint, height_in: f64, calibration: &Calibration) -> bool {
    let [width, height] = calibration.image_size().map(f64::from);
    calibration
        .image_from_table(at, height_in)
        .is_some_and(|it| (0.0..width).contains(&it.x) && (0.0..height).contains(&it.y))
}

fn is_in_plain_view(base: &Base, calibration: &Calibration, terrain: &Terrain) -> bool {
    let hides = |piece: &Piece| {
        (piece.kind.is_solid() || piece.kind == Kind::Woods) && is_behind(piece, base, calibration, terrain)
    };
    base.footprint.outline(8).into_iter().all(|at| is_in_frame(at, base.ground_in, calibration))
        && !terrain.pieces().iter().any(hides)
}

/// Whether the piece holds the base's middle, or stands between it and the camera.
pub fn is_behind(piece: &Piece, base: &Base, calibration: &Calibration, terrain: &Terrain) -> bool {
    let (at, [x, y, camera_in]) = (base.footprint.at, calibration.camera_position_in());
    let above_in = terrain.foot_of(piece) + piece.height_in - base.ground_in;
    let level_with_top = at.towards(TablePoint::new(x, y), above_in / (camera_in - base.ground_in));
    above_in > 0.2 && (piece.contains(at) || !polygon::stretches_inside(&piece.outline, at, level_with_top).is_empty())
}
