//! Notices scenery that is no longer where the map has it.

use super::Calibration;
use super::map::Opened;
use super::sampler::Sampler;
use crate::table::{Piece, Terrain, polygon};
use crate::units::TablePoint;
use crate::vision::photo::Photo;

const STEP_IN: f64 = 0.1;
/// Of ground round a piece, against which it shows.
const VERGE_IN: f64 = 0.4;
/// A piece that is still there correlates far better than this, even with men in front of it.
const ALIKE: f64 = 0.15;

impl Calibration {
    /// Of the solid pieces that this map has and a photo shows whole, those that look nothing like themselves.
    pub fn moved_in<'a>(&self, photo: &Photo, placed: &Self, terrain: &'a Terrain) -> Vec<&'a Piece> {
        let Some(opened) = self.map.as_ref().filter(|_| self.is_map()).and_then(|map| map.opened()) else {
            return Vec::new();
        };
        let seen = Sampler::working_size(&photo.pixels);
        let is_gone =
            |piece: &&Piece| self.likeness(opened, piece, terrain, (&seen, placed)).is_some_and(|alike| alike < ALIKE);
        terrain.pieces().iter().filter(|piece| piece.kind.is_solid()).filter(is_gone).collect()
    }

    fn likeness(
        &self,
        map: &Opened,
        piece: &Piece,
        terrain: &Terrain,
        (seen, placed): (&Sampler, &Self),
    ) -> Option<f64> {
        let (outline, (middle, radius)) =
            (polygon::grown(&piece.outline, VERGE_IN), polygon::bounding_circle(&piece.outline));
        let [x, y, camera_in] = placed.camera_position_in();
        // A piece that the players added is not on the map at all, and one behind a house cannot be seen.
        map.height_at(middle, self.size_in)
            .filter(|height| *height > terrain.foot_of(piece) + piece.height_in / 2.0)?;
        let is_hidden = |at: TablePoint, height_in: f64| {
            let on_way =
                |rise: f64| map.height_at(at.towards([x, y].into(), rise / (camera_in - height_in)), self.size_in);
            (1..16)
                .map(|step| 0.25 * f64::from(step))
                .any(|rise| on_way(rise).is_some_and(|top| top > height_in + rise))
        };
        let reach = ((radius + VERGE_IN) / STEP_IN) as i32;
        let square =
            (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y].map(|it| f64::from(it) * STEP_IN)));
        let places =
            Vec::from_iter(square.map(|[x, y]| middle.offset(x, y)).filter(|at| polygon::contains(&outline, *at)));
        let colours = |at: &TablePoint| {
            let height_in = map.height_at(*at, self.size_in).unwrap_or_else(|| terrain.ground_at(*at));
            let now = seen.colour(placed.camera.project(*at, height_in)?).filter(|_| !is_hidden(*at, height_in))?;
            Some([map.picture.colour(self.camera.project(*at, 0.0)?)?, now].map(nalgebra::Vector3::from))
        };
        let pairs =
            Some(Vec::from_iter(places.iter().filter_map(colours))).filter(|it| 3 * it.len() > 2 * places.len())?;
        let means =
            [0, 1].map(|which| pairs.iter().map(|it| it[which]).sum::<nalgebra::Vector3<f64>>() / pairs.len() as f64);
        let product = |one: usize, other: usize| {
            pairs.iter().map(|it| (it[one] - means[one]).dot(&(it[other] - means[other]))).sum::<f64>()
        };
        Some(product(0, 1) / (product(0, 0) * product(1, 1)).sqrt())
    }
}
