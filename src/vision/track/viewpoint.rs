//! Where on the table a photo could show a miniature, given its frame and what stands in the way.

use crate::table::{Kind, Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;

/// From a camera this far away everything tall has shifted. For a close-up, this share of its height is enough.
const NEW_SIDE_IN: f64 = 4.0;
const NEW_SIDE_SHARE: f64 = 0.12;
/// Of the men among trees or behind them, about this share are seen.
const THROUGH_TREES: f64 = 0.5;
/// Anything lower hides no figure.
const LOW_IN: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub calibration: &'a Calibration,
    pub terrain: &'a Terrain,
    /// Its heights also have what nobody has outlined.
    pub map: Option<&'a Calibration>,
}

pub fn is_new_side(from: [f64; 3], to: [f64; 3]) -> bool {
    (0..3).any(|axis| (from[axis] - to[axis]).abs() >= NEW_SIDE_IN.min(NEW_SIDE_SHARE * to[2]))
}

impl Viewpoint<'_> {
    /// From 0 to 1: whether a base there would be in plain view.
    pub fn shows(&self, at: TablePoint) -> f64 {
        let (ground_in, [width, height]) = (self.terrain.ground_at(at), self.calibration.image_size().map(f64::from));
        let pixel = self.calibration.image_from_table(at, ground_in);
        let Some(pixel) = pixel.filter(|it| (0.0..width).contains(&it.x) && (0.0..height).contains(&it.y)) else {
            return 0.0;
        };
        let through = |piece: &Piece| match piece.kind {
            Kind::Woods if self.is_behind(piece, at) => THROUGH_TREES,
            kind if kind.is_solid() && self.is_behind(piece, at) => 0.0,
            _ => 1.0,
        };
        let mapped = self.map.and_then(|map| map.surface_under(pixel, self.calibration));
        let past_the_rest = if mapped.is_some_and(|(_, up)| up > ground_in + LOW_IN) { THROUGH_TREES } else { 1.0 };
        self.terrain.pieces().iter().map(through).fold(past_the_rest, f64::min)
    }

    pub fn is_under_roof(&self, at: TablePoint) -> bool {
        self.terrain.pieces().iter().any(|piece| piece.kind.is_roofed() && self.is_behind(piece, at))
    }

    pub fn is_on_table(&self, at: TablePoint) -> bool {
        let [width, depth] = self.calibration.size_in();
        (0.0..width).contains(&at.x) && (0.0..depth).contains(&at.y)
    }

    /// Whether the piece holds the place, or stands between it and the camera.
    fn is_behind(&self, piece: &Piece, at: TablePoint) -> bool {
        let (ground_in, [x, y, camera_in]) = (self.terrain.ground_at(at), self.calibration.camera_position_in());
        let above_in = self.terrain.foot_of(piece) + piece.height_in - ground_in;
        let level_with_top = at.towards(TablePoint::new(x, y), above_in / (camera_in - ground_in));
        above_in > LOW_IN
            && (piece.contains(at) || !polygon::stretches_inside(&piece.outline, at, level_with_top).is_empty())
    }
}
