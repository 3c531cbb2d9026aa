//! Where the players' scenery stands between the camera and the ground. A rim that is read there is the scenery's edge.

use crate::table::{Footprint, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::calib::Calibration;

/// An outline is drawn, and an edge is blurred, by about this much.
const SLACK_IN: f64 = 0.12;

pub struct Occluders {
    /// Each outline with how much higher than the base its top is.
    pieces: Vec<(Vec<TablePoint>, f64)>,
    camera: TablePoint,
    camera_above_in: f64,
}

impl Occluders {
    /// Those that may hide any of a base's rim. It is seen inside its own building only with the roof off.
    pub fn of(footprint: &Footprint, ground_in: f64, calibration: &Calibration, terrain: &Terrain) -> Self {
        let [x, y, camera_in] = calibration.camera_position_in();
        let (camera, camera_above_in) = (TablePoint::new(x, y), camera_in - ground_in);
        let solids = terrain.pieces().iter().filter(|piece| piece.kind.is_solid() && !piece.contains(footprint.at));
        let pieces = solids.filter_map(|piece| {
            let (centre, radius) = polygon::bounding_circle(&piece.outline);
            polygon::near_segment(footprint.at, camera, centre, radius + footprint.outer_radius() + 1.0)
                .then_some(())?;
            let above_in = terrain.foot_of(piece) + piece.height_in - ground_in;
            (above_in > SLACK_IN).then(|| (polygon::grown(&piece.outline, SLACK_IN), above_in))
        });
        Self { pieces: pieces.collect(), camera, camera_above_in }
    }

    pub fn hide(&self, at: TablePoint) -> bool {
        self.pieces.iter().any(|(outline, above_in)| {
            let level_with_top = at.towards(self.camera, above_in / self.camera_above_in);
            polygon::contains(outline, at) || !polygon::stretches_inside(outline, at, level_with_top).is_empty()
        })
    }

    pub fn share_hidden(&self, footprint: &Footprint) -> f64 {
        let rim = footprint.outline(24);
        rim.iter().filter(|&&at| self.hide(at)).count() as f64 / rim.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Kind, Piece};

    #[test]
    fn a_wall_hides_the_ground_on_its_far_side_from_the_camera() {
        let file = format!("{}/tests/fixtures/game/true-camera.json", env!("CARGO_MANIFEST_DIR"));
        let calibration = Calibration::load(file.as_ref()).unwrap();
        let [x, y, height_in] = calibration.camera_position_in();
        // At half the camera's height from under it, a wall of 1 in hides half an inch.
        let wall = x + height_in / 2.0;
        let terrain = Terrain::new(vec![Piece::block(Kind::Wall, 1.0, [wall - 0.3, y - 5.0, wall, y + 5.0])]);
        let share = |beyond_in: f64| {
            let base = Footprint::round(TablePoint::new(wall + beyond_in, y), 1.0);
            Occluders::of(&base, 0.0, &calibration, &terrain).share_hidden(&base)
        };
        assert!((0.4..0.7).contains(&share(0.6)) && share(1.3) == 0.0 && share(-1.0) == 0.0, "{}", share(0.6));
    }
}
