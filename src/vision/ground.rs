//! From a pixel to the ground that it shows.

use crate::table::{Base, Footprint, Kind, Piece, Terrain, polygon};
use crate::units::{PixelPoint, TablePoint};
use crate::vision::calib::{Calibration, CalibrationError};

/// A hill is outlined at its top, and its foot may be this many times its height farther out.
const GENTLEST_SLOPE: f64 = 2.0;
/// An error in the height of the ground that is worth asking the players about.
pub const GROUND_IN_DOUBT_IN: f64 = 0.2;

/// Where the line of sight through `pixel` meets the ground, and how high that is: the highest flat top on the way.
pub fn ground_under(
    pixel: PixelPoint,
    calibration: &Calibration,
    terrain: &Terrain,
) -> Result<(TablePoint, f64), CalibrationError> {
    let mut ground = (calibration.table_from_image(pixel, 0.0)?, 0.0);
    for hill in terrain.pieces().iter().filter(|piece| piece.has_flat_top()) {
        let top = terrain.foot_of(hill) + hill.height_in;
        if top > ground.1
            && let Ok(at) = calibration.table_from_image(pixel, top)
            && hill.contains(at)
        {
            ground = (at, top);
        }
    }
    Ok(ground)
}

/// The same for any spot, such as the top of a wall or the side of a roof, where the table has a `map`.
pub fn surface_under(
    pixel: PixelPoint,
    calibration: &Calibration,
    terrain: &Terrain,
    map: Option<&Calibration>,
) -> Result<(TablePoint, f64), CalibrationError> {
    let ground = ground_under(pixel, calibration, terrain)?;
    let mapped = map.and_then(|map| map.surface_under(pixel, calibration));
    Ok(mapped.filter(|(_, height_in)| *height_in > ground.1).unwrap_or(ground))
}

/// A piece that a base may be up on. One picture cannot tell, since higher is the same as nearer.
pub struct Perch<'a> {
    pub piece: &'a Piece,
    /// How far above its supposed ground the base may be; negative on a hill that may have been outlined twice.
    pub rise_in: f64,
}

/// The roof, upper floor or slope that would shift a base the most. The base is in plain view, and taken to be on the ground.
pub fn perch<'a>(base: &Base, calibration: &Calibration, terrain: &'a Terrain) -> Option<Perch<'a>> {
    let (at, pixel) = (base.footprint.at, calibration.image_from_table(base.footprint.at, base.ground_in)?);
    let on = |piece: &'a Piece| {
        let top_in = terrain.foot_of(piece) + piece.height_in;
        let rise_in = top_in - base.ground_in;
        let share = if piece.contains(at)
            || calibration.table_from_image(pixel, top_in).is_ok_and(|up| piece.contains(up))
        {
            1.0
        } else if piece.kind == Kind::Hill {
            1.0 - polygon::nearest_on_outline(&piece.outline, at).distance_to(at) / (GENTLEST_SLOPE * piece.height_in)
        } else {
            0.0
        };
        (share > 0.0 && rise_in > 0.0).then_some(Perch { piece, rise_in: share * rise_in })
    };
    let may_be_climbed = |piece: &&Piece| piece.kind.is_urban() || piece.kind == Kind::Hill;
    let repeats = terrain.repeats_at(at);
    let lower = repeats.first().map(|piece| Perch { piece, rise_in: repeats.iter().map(|it| -it.height_in).sum() });
    let higher = terrain.pieces().iter().filter(may_be_climbed).filter_map(on);
    higher.chain(lower).max_by(|a, b| a.rise_in.abs().total_cmp(&b.rise_in.abs()))
}

impl Perch<'_> {
    /// One standard deviation, such that a 95% interval holds every choice. A roof's top is as likely as its floor, but
    /// few hills are as gentle as the gentlest.
    pub fn error_in(&self) -> f64 {
        self.rise_in.abs() * if self.piece.kind == Kind::Hill && self.rise_in > 0.0 { 0.45 } else { 0.56 }
    }

    /// Where the base may be, in words.
    pub fn place(&self) -> String {
        let piece = self.piece.label();
        if self.rise_in < 0.0 {
            format!("lower, if the {piece} was outlined twice")
        } else {
            format!("up on the {piece}")
        }
    }
}

/// The base that shows in the same place from ground of another height. One that is nearer is smaller, unless its size is known.
pub fn at_height(
    base: &Base,
    ground_in: f64,
    is_known_size: bool,
    calibration: &Calibration,
) -> Result<Base, CalibrationError> {
    let pixel = calibration.image_from_table(base.footprint.at, base.ground_in).ok_or(CalibrationError::NoFit)?;
    let (at, camera_in) = (calibration.table_from_image(pixel, ground_in)?, calibration.camera_position_in()[2]);
    let scale = if is_known_size { 1.0 } else { (camera_in - ground_in) / (camera_in - base.ground_in) };
    let footprint = Footprint { at, size_in: base.footprint.size_in.map(|side| side * scale), ..base.footprint };
    Ok(Base { footprint, ground_in, ..*base })
}
