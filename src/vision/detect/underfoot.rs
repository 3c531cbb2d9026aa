//! Whether a base stands on something other than the table's usual ground: a roof, a floor, a rock or a bare hill.

use super::tiling::Perspective;
use crate::table::{Base, Footprint};
use crate::units::PixelPoint;
use crate::vision::calib::Calibration;
use crate::vision::photo::Photo;
use image::RgbImage;

/// Flock and gravel average out over a patch this wide.
const PATCH_IN: f64 = 0.25;
/// The ground is read this far outside the rim: clear of the base's shadow, and still on a small roof.
const GAPS_IN: [f64; 2] = [0.3, 0.7];
/// The whole photo is read in so many rows and columns.
const GRID: u32 = 20;
/// Two patches are of one ground if their logarithms differ by less than this in light, and in hue. Light varies more.
const SAME_LIGHT: f32 = 0.3;
const SAME_HUE: f32 = 0.1;
/// A ground is usual if it covers this share of what the commonest does.
const USUAL: f64 = 0.3;
/// Even in a close squad, this share of the patches around a man on the table show it.
const LEAST_SHOWING: f64 = 0.2;

/// The logarithms of its light, and of its red and its blue against its green.
#[derive(Clone, Copy)]
struct Patch([f32; 3]);

impl Patch {
    fn at(pixels: &RgbImage, centre: PixelPoint, side_px: f64) -> Self {
        // Starting above zero keeps the hue of black from being all noise.
        let mut sum = [128.0_f32; 3];
        for k in 0..16 {
            let place =
                |at: f64, step: u32, side: u32| ((at + side_px * (f64::from(step) - 1.5) / 4.0) as u32).min(side - 1);
            let pixel =
                pixels.get_pixel(place(centre.x, k % 4, pixels.width()), place(centre.y, k / 4, pixels.height()));
            sum = [0, 1, 2].map(|colour| sum[colour] + f32::from(pixel[colour]));
        }
        let [red, green, blue] = sum;
        Self([red + green + blue, red / green, blue / green].map(f32::ln))
    }

    fn is_like(&self, other: &Self) -> bool {
        [SAME_LIGHT, SAME_HUE, 2.0 * SAME_HUE]
            .iter()
            .enumerate()
            .all(|(part, most)| (self.0[part] - other.0[part]).abs() < *most)
    }
}

/// The grounds that a photo shows.
pub struct Grounds<'a> {
    photo: &'a Photo,
    calibration: &'a Calibration,
    patches: Vec<Patch>,
    /// How many of the patches are of the commonest.
    commonest: usize,
}

impl<'a> Grounds<'a> {
    /// A table's bases are on the table, so the commonest ground is sought among theirs, and not on the room's floor.
    pub fn of(photo: &'a Photo, calibration: &'a Calibration, bases: impl Iterator<Item = Base>) -> Self {
        let [across, down] = photo.size().map(|side| f64::from(side) / f64::from(GRID));
        let patch = |k: u32| {
            let pixel = PixelPoint::new(across * (f64::from(k % GRID) + 0.5), down * (f64::from(k / GRID) + 0.5));
            let seen = Perspective::at(calibration, calibration.table_from_image(pixel, 0.0).ok()?, 0.0)?;
            Some(Patch::at(&photo.pixels, pixel, PATCH_IN * seen.pixels_per_inch))
        };
        let mut grounds =
            Self { photo, calibration, patches: (0..GRID * GRID).filter_map(patch).collect(), commonest: 0 };
        let underfoot = bases.flat_map(|base| grounds.around(&base));
        grounds.commonest = underfoot.map(|patch| grounds.count_like(&patch)).max().unwrap_or(0);
        grounds
    }

    pub fn is_on_something(&self, base: &Base) -> bool {
        let around = self.around(base);
        let usual = around.iter().filter(|patch| self.count_like(patch) as f64 >= USUAL * self.commonest as f64);
        (usual.count() as f64) < LEAST_SHOWING * around.len() as f64
    }

    fn count_like(&self, patch: &Patch) -> usize {
        self.patches.iter().filter(|other| other.is_like(patch)).count()
    }

    fn around(&self, Base { footprint, ground_in, .. }: &Base) -> Vec<Patch> {
        let ring = |gap_in: f64| Footprint { size_in: footprint.size_in.map(|side| side + 2.0 * gap_in), ..*footprint };
        let places = GAPS_IN.into_iter().flat_map(|gap_in| ring(gap_in).outline(12));
        let seen = places.filter_map(|at| Perspective::at(self.calibration, at, *ground_in));
        seen.map(|seen| Patch::at(&self.photo.pixels, seen.px, PATCH_IN * seen.pixels_per_inch)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::TablePoint;
    use image::Rgb;

    #[test]
    fn a_roof_is_something_and_neither_a_shadow_nor_a_field_is() {
        let file = format!("{}/tests/fixtures/game/true-camera.json", env!("CARGO_MANIFEST_DIR"));
        let calibration = Calibration::load(file.as_ref()).unwrap();
        let ([width, height], [length_in, depth_in]) = (calibration.image_size(), calibration.size_in());
        let places = [0.15, 0.35, 0.55, 0.85].map(|share| TablePoint::new(share * length_in, depth_in / 2.0));
        let [_, roof, shadow, _] = places;
        let photo = Photo::from_pixels(RgbImage::from_fn(width, height, |x, y| {
            let at = calibration.table_from_image(PixelPoint::new(x.into(), y.into()), 0.0).unwrap();
            Rgb(match at {
                _ if at.distance_to(roof) < 2.0 => [130, 120, 115],
                _ if at.distance_to(shadow) < 2.0 => [72, 96, 48],
                _ if at.x > 0.7 * length_in => [150, 120, 70],
                _ => [90, 120, 60],
            })
        }));
        let bases = places.map(|at| Base::declared(Footprint::round(at, 1.0), 0.0));
        let grounds = Grounds::of(&photo, &calibration, bases.into_iter());
        assert_eq!(bases.map(|base| grounds.is_on_something(&base)), [false, true, false, false]);
    }
}
