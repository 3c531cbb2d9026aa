//! The four corner cards: finding them, and placing their markers to a small fraction of a pixel.

use super::homography::Homography;
use super::markers::{CORNERS, find_markers};
use super::sampler::{Sampler, working_step};
use super::solver::least_squares;
use crate::units::PixelPoint;
use crate::vision::photo::Photo;
use image::RgbImage;

pub const CARD_IN: f64 = 3.0;
pub const MARKER_IN: f64 = 2.25;
/// A marker is this many cells wide, with its black border. The card adds one white cell all round.
const CELLS: i32 = 6;

/// A card seen in a photo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    /// 0 to 3.
    pub id: usize,
    /// Its marker's corners, clockwise from the marker's own top left.
    pub corners: [PixelPoint; 4],
}

impl Card {
    pub fn centre(&self) -> PixelPoint {
        let [x, y] = [0, 1].map(|axis| self.corners.iter().map(|&corner| <[f64; 2]>::from(corner)[axis]).sum::<f64>());
        PixelPoint::new(x / 4.0, y / 4.0)
    }

    pub(super) fn side_px(&self) -> f64 {
        (0..4).map(|corner| self.corners[corner].distance_to(self.corners[(corner + 1) % 4])).sum::<f64>() / 4.0
    }
}

/// The cards in view, in order of id. A card that lies about twice is listed twice.
pub fn find_cards(photo: &Photo) -> Vec<Card> {
    let working = Sampler::working_size(&photo.pixels);
    let mut cards = detect(working.pixels(), |corner| working.in_photo(corner), photo);
    if cards.len() < 4 && (2..=3).contains(&working_step(photo.size())) {
        let small = detect(&photo.pixels, |corner| corner, photo);
        let missed: Vec<Card> = small.into_iter().filter(|new| cards.iter().all(|card| card.id != new.id)).collect();
        cards.extend(missed);
    }
    cards.sort_by_key(|card| card.id);
    cards
}

/// Looks only around where a card was, which costs next to nothing.
pub(super) fn find_near(photo: &Photo, was: &Card) -> Option<Card> {
    let (centre, reach) = (was.centre(), was.side_px() * 1.6);
    let [left, top] = [centre.x, centre.y].map(|middle| (middle - reach).max(0.0) as u32);
    let side = (reach * 2.0) as u32;
    let crop = image::imageops::crop_imm(&photo.pixels, left, top, side, side).to_image();
    let in_photo = |corner: PixelPoint| PixelPoint::new(corner.x + f64::from(left), corner.y + f64::from(top));
    detect(&crop, in_photo, photo).into_iter().find(|card| card.id == was.id)
}

fn detect(part: &RgbImage, in_photo: impl Fn(PixelPoint) -> PixelPoint, photo: &Photo) -> Vec<Card> {
    let sampler = Sampler::full_size(&photo.pixels);
    let mut cards: Vec<Card> = Vec::new();
    for (id, corners) in find_markers(part) {
        let refined = (0..3).try_fold(corners.map(&in_photo), |corners, _| refine(&sampler, corners));
        let Some(card) = refined.map(|corners| Card { id, corners }) else { continue };
        if cards.iter().all(|other| other.centre().distance_to(card.centre()) > card.side_px() / 2.0) {
            cards.push(card);
        }
    }
    cards
}

/// Fits the corners to every black and white boundary in the marker. Glare and blur make white spread, which
/// shrinks the outline; the inner boundaries face both ways, so they tell that spread from the marker's size.
fn refine(sampler: &Sampler, corners: [PixelPoint; 4]) -> Option<[PixelPoint; 4]> {
    let pairs: Vec<_> = CORNERS.into_iter().zip(corners.map(Into::into)).collect();
    let photo_from_cells = Homography::fit(&pairs, [3.0, 3.0])?;
    let grey = |at: [f64; 2]| sampler.grey(photo_from_cells.apply(at).into());
    let cell = |x: i32, y: i32| grey([f64::from(x) + 0.5, f64::from(y) + 0.5]);
    let mean = |y: i32| (0..CELLS).map(|x| cell(x, y)).sum::<Option<f64>>().map(|sum| sum / f64::from(CELLS));
    let contrast = mean(-1).or(mean(CELLS))? - mean(0)?;

    let mut equations = Vec::new();
    for (axis, line, lane) in
        (0..2).flat_map(|axis| (0..=CELLS).flat_map(move |line| (0..CELLS).map(move |lane| (axis, line, lane))))
    {
        for share in [0.35, 0.65] {
            let place = |offset: f64| {
                let (across, along) = (f64::from(line) + offset, f64::from(lane) + share);
                if axis == 0 { [across, along] } else { [along, across] }
            };
            let Some(profile) =
                (0..=10).map(|step| grey(place(f64::from(step) / 10.0 - 0.5))).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let (before, after) = (profile[0], profile[10]);
            if (after - before).abs() < (0.6 * contrast).max(8.0) {
                continue;
            }
            // The area under the step says where it is, whatever the blur.
            let area = (profile.iter().sum::<f64>() - (before + after) / 2.0) / 10.0;
            let offset = 0.5 - (area - before) / (after - before);
            let [x, y] = place(0.0).map(|cells| cells / f64::from(CELLS));
            let mut coefficients = [0.0; 9];
            coefficients[axis * 4..][..4].copy_from_slice(&[
                (1.0 - x) * (1.0 - y),
                x * (1.0 - y),
                x * y,
                (1.0 - x) * y,
            ]);
            coefficients[8] = (after - before).signum();
            equations.push((coefficients, offset));
        }
    }
    // The outline alone gives 48; with fewer the marker is partly covered, or is no marker.
    let shifts = least_squares(&equations).filter(|_| equations.len() >= 48)?;
    Some(std::array::from_fn(|corner| {
        let [x, y] = CORNERS[corner];
        photo_from_cells.apply([x + shifts[corner], y + shifts[4 + corner]]).into()
    }))
}
