//! Where the camera's own picture lies in a photo. A screenshot has bars around it, and a crop has lost its middle.

use super::optics::{Optics, half_diagonal_px};
use crate::units::PixelPoint;
use crate::vision::photo::Photo;

/// The shapes that cameras save, as the longer side over the shorter.
const CAMERA_SHAPES: [f64; 3] = [4.0 / 3.0, 3.0 / 2.0, 16.0 / 9.0];
/// A line of a bar is this close to one colour, in levels, over this share of its length. The rest is a clock or a button.
const FLAT_LEVELS: u8 = 2;
const FLAT_SHARE: f64 = 0.8;
/// The most of a picture's first line that has the colour of its bar.
const BAR_IN_A_PICTURE: f64 = 0.35;
/// One standard deviation of the lens's centre in a cropped picture, in half diagonals.
pub(super) const CROPPED_CENTRE: f64 = 0.12;
/// A table this near to all four borders, in shares of the picture, may have had the room cut away.
const TIGHT_MARGIN: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    photo_size: [u32; 2],
    origin: [u32; 2],
    pub size: [u32; 2],
}

impl Framing {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { photo_size: size, origin: [0; 2], size }
    }

    /// A plain backdrop looks like bars, so they must leave a camera's shape, and end sharply all along their length.
    pub fn of(photo: &Photo) -> Self {
        let whole = Self::whole(photo.size());
        let between_bars = |axis: usize| {
            let (start, length) =
                longest_run((0..whole.size[axis]).map(|line| share_like(photo, axis, line, line) < FLAT_SHARE));
            let mut inner = whole;
            (inner.origin[axis], inner.size[axis]) = (start, length);
            let is_framed = length > 0 && length < whole.size[axis] * 9 / 10 && !inner.is_cropped();
            let is_sharp = || {
                let inset = length / 200;
                let ends = [(start.checked_sub(1), start + inset), (Some(start + length), start + length - 1 - inset)];
                ends.into_iter().all(|(bar, line)| {
                    bar.filter(|bar| *bar < whole.size[axis])
                        .is_none_or(|bar| share_like(photo, axis, line, bar) < BAR_IN_A_PICTURE)
                })
            };
            (is_framed && is_sharp()).then_some(inner)
        };
        between_bars(1).or_else(|| between_bars(0)).unwrap_or(whole)
    }

    pub fn is_cropped(&self) -> bool {
        let shape = f64::from(self.size[0].max(self.size[1])) / f64::from(self.size[0].min(self.size[1]));
        !CAMERA_SHAPES.iter().any(|usual| (shape / usual - 1.0).abs() < 0.015)
    }

    /// A camera that writes EXIF straightens its own pictures, and wide webcams nearly all give 16:9.
    pub fn is_a_webcams(&self, photo: &Photo) -> bool {
        photo.focal_px.is_none() && self.size[0] * 5 > self.size[1] * 8
    }

    pub fn is_well_inside(&self, PixelPoint { x, y }: PixelPoint) -> bool {
        let margin = f64::from(self.size[1]) / 30.0;
        let inner = |axis: usize| margin..f64::from(self.size[axis]) - margin;
        [0, 1].into_iter().all(|axis| inner(axis).contains(&([x, y][axis] - f64::from(self.origin[axis]))))
    }

    /// Whether a picture of a table with these corners may be a crop. A camera's shape is no proof that it is not: editors
    /// keep to that shape unless told otherwise, and most tables have it.
    pub fn may_be_cropped_to(&self, corners: [PixelPoint; 4]) -> bool {
        let is_tight = |axis: usize| {
            let from_origin = |corner: PixelPoint| [corner.x, corner.y][axis] - f64::from(self.origin[axis]);
            let shares = corners.map(|corner| from_origin(corner) / f64::from(self.size[axis]));
            let (least, most) = (shares.into_iter().fold(1.0, f64::min), shares.into_iter().fold(0.0, f64::max));
            least.abs() < TIGHT_MARGIN && (1.0 - most).abs() < TIGHT_MARGIN
        };
        // Sensors and chat apps give round numbers of pixels, and a crop seldom does.
        let longer = self.size[0].max(self.size[1]);
        let is_round = longer.is_multiple_of(16) || longer.is_multiple_of(100);
        self.is_cropped() || !is_round || is_tight(0) && is_tight(1)
    }

    /// `usual` is the standard deviation for a whole picture. Both are in half diagonals.
    pub fn centre_sigma(&self, usual: f64) -> f64 {
        if self.is_cropped() { usual.max(CROPPED_CENTRE) } else { usual }
    }

    pub fn half_diagonal_px(&self) -> f64 {
        half_diagonal_px(self.size)
    }

    /// Optics whose unit is half the picture's diagonal, so that `k1` is the distortion at its corners.
    pub fn optics(&self, [k1, k2]: [f64; 2]) -> Optics {
        let centre = [0, 1].map(|axis| f64::from(self.origin[axis]) + (f64::from(self.size[axis]) - 1.0) / 2.0);
        Optics::new([self.half_diagonal_px(); 2], centre, [k1, k2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], self.photo_size)
    }
}

/// How much of the column or the row at `line`, for `axis` 0 or 1, has the colour with which `other` begins.
fn share_like(photo: &Photo, axis: usize, line: u32, other: u32) -> f64 {
    const SAMPLES: u32 = 40;
    let along = |sample: u32| (2 * sample + 1) * photo.size()[1 - axis] / (2 * SAMPLES);
    let pixel =
        |line: u32, sample| photo.pixels[if axis == 0 { (line, along(sample)) } else { (along(sample), line) }].0;
    let is_alike =
        |&sample: &u32| pixel(line, sample).iter().zip(pixel(other, 0)).all(|(a, b)| a.abs_diff(b) <= FLAT_LEVELS);
    (0..SAMPLES).filter(is_alike).count() as f64 / f64::from(SAMPLES)
}

/// Its start and length.
fn longest_run(flags: impl Iterator<Item = bool>) -> (u32, u32) {
    let (mut longest, mut length) = ((0, 0), 0);
    for (end, flag) in (1..).zip(flags) {
        length = if flag { length + 1 } else { 0 };
        if length > longest.1 {
            longest = (end - length, length);
        }
    }
    longest
}
