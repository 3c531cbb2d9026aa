//! The finder's closer looks. The scout only says where to take them, so every opinion of a find is the finder's.

use super::network::Cells;
use super::peak::{self, Peak, strongest};
use super::tiling;
use super::view::View;
use super::{DetectError, Progress, WORTH_A_LOOK};
use rayon::prelude::*;

/// Each closer look: pixels to the inch, and whether it is mirrored across and down. They err differently.
pub const LOOKS: [(f64, bool, bool); 4] =
    [(28.0, true, false), (35.0, false, true), (31.0, false, false), (33.0, true, true)];
/// The network has seen few bases longer than this, so large ones are looked at from farther off.
const LONGEST_BASE_PX: f64 = 96.0;
/// Small ones are looked at from closer, while the photo has this many pixels to each of the view's.
const SHORTEST_BASE_PX: f64 = 28.0;
const PHOTO_PIXELS_TO_SPARE: f64 = 1.4;
/// A look shows a base whole when it shows this much around it.
const LEAST_MARGIN_PX: f64 = 4.0;

/// What a look must show.
pub struct Subject {
    /// In the photo, as left, top, right, bottom.
    pub region: [f64; 4],
    pub long_in: f64,
    /// Of the photo.
    pub pixels_per_inch: f64,
    /// Upside down is rare in training for a low camera.
    pub is_from_above: bool,
    pub margin_px: f64,
}

impl Subject {
    /// `which` is one of `LOOKS`.
    pub fn view(&self, which: usize) -> View {
        let ((pixels_per_inch, across, down), long_px) = (LOOKS[which], LOOKS[0].0 * self.long_in);
        let nearest = (PHOTO_PIXELS_TO_SPARE * LOOKS[0].0 / self.pixels_per_inch).min(1.0);
        let farther = (long_px / long_px.clamp(SHORTEST_BASE_PX, LONGEST_BASE_PX)).max(nearest);
        View::over(self.region, farther * self.pixels_per_inch / pixels_per_inch, self.margin_px)
            .mirrored(across, down && self.is_from_above)
    }
}

/// One of the finder's peaks, with the looks that have been taken at it, in the order of `LOOKS`.
#[derive(Clone)]
pub struct Sighting {
    pub peak: Peak,
    pub looks: Vec<Cells>,
}

/// What the finder makes of each scouted place: often the same, but also nothing, or two bases that touch.
/// `look` takes the first look at a peak, if it can be a base at all.
pub fn sightings(
    scouted: &[Peak],
    look: impl Fn(&Peak) -> Result<Option<Cells>, DetectError> + Sync,
    progress: &Progress,
) -> Result<Vec<Sighting>, DetectError> {
    progress.begin("Looking closer", scouted.len());
    let in_its_look = |one: &Peak| {
        let Some(cells) = progress.looked(look(one))? else { return Ok(Vec::new()) };
        let sighting = |peak: Peak| {
            let is_whole = cells.view.holds(tiling::bounds(peak.outline()), LEAST_MARGIN_PX);
            Sighting { peak, looks: Vec::from_iter((is_whole && peak.is_same_as(one)).then(|| cells.clone())) }
        };
        Ok(peak::peaks(&cells).into_iter().map(sighting).collect())
    };
    let all: Vec<Vec<Sighting>> = scouted.par_iter().map(in_its_look).collect::<Result<_, DetectError>>()?;
    let distinct = |all| strongest(all, |it: &Sighting| it.peak.score, |a, b| a.peak.is_same_as(&b.peak));
    let (glimpsed, seen): (Vec<_>, Vec<_>) = all.into_iter().flatten().partition(|it| it.looks.is_empty());
    let mut seen = distinct(seen);

    let is_new = |Sighting { peak, .. }: &Sighting| {
        let accounts_for_it = |other: &Sighting| {
            other.peak.is_same_as(peak) || (other.peak.lies_on(peak) && other.peak.score > peak.score)
        };
        peak.score >= WORTH_A_LOOK && !seen.iter().any(accounts_for_it)
    };
    let in_a_look_of_its_own = |Sighting { peak, .. }| {
        let again = |cells| Some(Sighting { peak: peak.again_in(&cells)?, looks: vec![cells] });
        look(&peak).map(|cells| cells.and_then(again)).transpose()
    };
    let more: Result<Vec<_>, _> =
        distinct(glimpsed).into_par_iter().filter(is_new).filter_map(in_a_look_of_its_own).collect();
    seen.extend(more?);
    Ok(distinct(seen))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::detect::embedded::FINDER;
    use crate::vision::detect::network;
    use crate::vision::photo::Photo;
    use nalgebra::{Matrix2, Vector2};

    fn seen_at(photo: &Photo, centre: [f64; 2], radius: f64) -> Vec<Sighting> {
        let look = |one: &Peak| {
            let (region, long_in) = (tiling::bounds(one.outline()), one.radius() / 24.0);
            let view =
                Subject { region, long_in, pixels_per_inch: 48.0, is_from_above: false, margin_px: 10.0 }.view(0);
            network::run(&FINDER, view, &view.sample(&photo.pixels), None).map(Some)
        };
        let scouted =
            Peak { centre: centre.into(), ellipse: Matrix2::identity() * radius, kinds: [0.25; 4], score: 0.9 };
        let all = sightings(&[scouted], look, &Progress::default()).unwrap();
        all.into_iter().filter(|it| it.peak.is_plain()).collect()
    }

    #[test]
    fn the_finder_has_the_last_word_on_what_is_at_a_scouted_place() {
        let photo = Photo::decode(include_bytes!("../../../samples/snapshot/photo.jpg"), "sample").unwrap();
        // A figure stands at 510,354, on a base of half this size.
        let seen = seen_at(&photo, [522.0, 360.0], 45.0);
        let figure = seen.iter().find(|it| (it.peak.centre - Vector2::new(510.0, 354.0)).norm() < 6.0).unwrap();
        assert!((figure.peak.radius() - 24.0).abs() < 4.0 && figure.looks.len() == 1);

        let mat = Photo::from_pixels(image::RgbImage::from_pixel(200, 200, image::Rgb([80, 120, 60])));
        assert!(seen_at(&mat, [100.0, 100.0], 24.0).is_empty());
    }
}
