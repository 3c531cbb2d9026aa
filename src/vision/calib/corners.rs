//! Whether four corners, or four cards, can be those of a rectangle.

use super::CalibrationError;
use super::cards::Card;
use crate::units::PixelPoint;

pub fn outside_by(pixel: PixelPoint, [width, height]: [u32; 2]) -> f64 {
    pixel.distance_to(PixelPoint::new(pixel.x.clamp(0.0, width.into()), pixel.y.clamp(0.0, height.into())))
}

/// `cards` are in order of id.
pub fn check_cards(cards: &[Card]) -> Result<(), CalibrationError> {
    if let Some(pair) = cards.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(CalibrationError::CardTwice(pair[0].id));
    }
    let Ok(cards) = <[Card; 4]>::try_from(cards) else {
        return Err(CalibrationError::CardsUnseen(
            (0..4).filter(|&id| cards.iter().all(|card| card.id != id)).collect(),
        ));
    };
    let centres = cards.map(|card| card.centre());
    let middle = Card { id: 0, corners: centres }.centre();
    let bearing = |id: usize| (centres[id].y - middle.y).atan2(centres[id].x - middle.x);
    let mut order = [0, 1, 2, 3];
    let from_first = |id: usize| (bearing(id) - bearing(0)).rem_euclid(std::f64::consts::TAU);
    order.sort_by(|&a, &b| from_first(a).total_cmp(&from_first(b)));
    let in_order = order == [0, 1, 2, 3] && turns(centres).iter().all(|&turn| turn > 0.0);
    if in_order { Ok(()) } else { Err(CalibrationError::CardsOutOfOrder(order)) }
}

pub fn check_corners(corners: [PixelPoint; 4], image_size: [u32; 2]) -> Result<(), CalibrationError> {
    let far_px = 3.0 * f64::from(image_size[0].max(image_size[1]));
    if let Some(corner) = corners.iter().position(|&corner| !(0.0..far_px).contains(&outside_by(corner, image_size))) {
        return Err(CalibrationError::CornerFarOutside(corner));
    }
    let mut pairs = (0..4).flat_map(|second| (0..second).map(move |first| (first, second)));
    if let Some((first, second)) = pairs.find(|&(first, second)| corners[first].distance_to(corners[second]) < 8.0) {
        return Err(CalibrationError::RepeatedCorner(first, second));
    }
    let turns = turns(corners);
    if turns.iter().any(|turn| turn.abs() < 0.03) {
        return Err(CalibrationError::CornersInLine);
    }
    let odd_one = |clockwise: bool| turns.iter().position(|&turn| (turn > 0.0) == clockwise).unwrap_or_default();
    match turns.iter().filter(|&&turn| turn > 0.0).count() {
        4 => Ok(()),
        0 => Err(CalibrationError::AnticlockwiseCorners),
        2 => Err(CalibrationError::CrossedCorners),
        clockwise => Err(CalibrationError::DentedCorner(odd_one(clockwise == 1))),
    }
}

/// The sine of the clockwise turn at each corner.
fn turns(corners: [PixelPoint; 4]) -> [f64; 4] {
    [0, 1, 2, 3].map(|index| {
        let (before, at, after) = (corners[(index + 3) % 4], corners[index], corners[(index + 1) % 4]);
        let cross = (at.x - before.x) * (after.y - at.y) - (at.y - before.y) * (after.x - at.x);
        cross / (before.distance_to(at) * at.distance_to(after))
    })
}
