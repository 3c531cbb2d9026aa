//! Calibrates a photo that shows no corner of the table, from things of known size that lie on it.
//!
//! Every base is a small ruler: its shape shows how the table slants there, and its size shows how far off that is.

mod checks;
mod error;
mod fit;
mod model;
mod rectangle;
mod rim;
mod search;
mod seen;
mod sheet;
mod sheet_edges;
mod sheet_faults;
mod start;
#[cfg(test)]
mod tests;

pub use error::ScaleError;
pub use seen::Seen;
pub use sheet::find_sheet;

use crate::table::BaseSpec;
use crate::units::PixelPoint;
use crate::vision::calib::camera::Camera;
use crate::vision::calib::corners::check_corners;
use crate::vision::calib::framing::Framing;
use crate::vision::calib::plumb_lines::may_be_wide;
use crate::vision::calib::ruled::Ruler;
use crate::vision::calib::sampler::working_step;
use crate::vision::calib::{CLICK_PX, Calibration, CalibrationError, Lens, SIDES_IN};
use crate::vision::detect::{self, Groundwork, Progress, TableKnowledge};
use crate::vision::photo::Photo;
use fit::ScaleFit;
use model::Givens;
use rectangle::Corners;
use search::Effort;
use sheet_faults::Fault;
use std::sync::Arc;

/// A rectangle that gives ranges to this share needs no search for bases to start from.
const GOOD_START: f64 = 0.1;

/// What is known to lie on the table. Any combination will do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rulers {
    /// The sizes in play, with the commonest in the photo first.
    pub bases: Vec<BaseSpec>,
    /// The base under this pixel is of this size. Other bases may be of any.
    pub clicked: Option<(PixelPoint, BaseSpec)>,
    pub rectangle: Option<Rectangle>,
    /// Gives only the scale; the slant comes from the bases or the rectangle.
    pub tape: Option<TapeMarks>,
    pub lens: Option<Lens>,
}

/// A sheet, a card or a stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub size_in: [f64; 2],
    /// In any order; `None` for a plain sheet that is to be found.
    pub corners: Option<[PixelPoint; 4]>,
}

/// Two places on the table, a known length apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TapeMarks {
    pub ends: [PixelPoint; 2],
    pub inches: f64,
}

/// The calibration's table is the stretch of the plane that the photo shows well.
pub fn calibrate(photo: &Photo, rulers: &Rulers, progress: &Progress) -> Result<Calibration, ScaleError> {
    Ok(calibrate_for_a_scan(photo, rulers, progress)?.0)
}

/// With what [`detect::scan`] can use again.
pub fn calibrate_for_a_scan(
    photo: &Photo,
    rulers: &Rulers,
    progress: &Progress,
) -> Result<(Calibration, Groundwork), ScaleError> {
    fit(photo, rulers, progress).map(|(calibration, _, done)| (calibration, done))
}

/// With the rulers as they were found, for an adjustment with other photos.
pub fn read_rulers(photo: &Photo, rulers: &Rulers) -> Result<(Calibration, Seen), ScaleError> {
    fit(photo, rulers, &Progress::default()).map(|(calibration, seen, _)| (calibration, seen))
}

/// A plain sheet, with its sides as a camera of any scale measures them.
pub fn sheet_through(camera: &Camera, photo: &Photo, size_in: [f64; 2]) -> Option<([f64; 2], Arc<dyn Ruler>)> {
    let corners = corners_of(Rectangle { size_in, corners: None }, photo).ok()?;
    let side = |from: usize| model::length(camera, [from, (from + 1) % 4].map(|corner| corners.seen[corner].0));
    let sides = [(side(0)? + side(2)?) / 2.0, (side(1)? + side(3)?) / 2.0];
    let is_sideways = (sides[0] < sides[1]) != (size_in[0] < size_in[1]);
    Some((sides, Arc::new((corners, corners.poses()[usize::from(is_sideways)]))))
}

fn fit(photo: &Photo, rulers: &Rulers, progress: &Progress) -> Result<(Calibration, Seen, Groundwork), ScaleError> {
    let (known, mut done) = (check(photo, rulers)?, Groundwork::default());
    let click = rulers.clicked.map(|(pixel, _)| pixel);
    let table = |fit: &ScaleFit| TableKnowledge {
        bases: known.sizes.clone(),
        progress: progress.clone(),
        ..TableKnowledge::new(fit.calibration.clone())
    };
    let by_rectangle = known.rectangle.and_then(|_| ScaleFit::of(&known, &[], Effort::FULL).ok());
    let start = match by_rectangle.filter(|fit| fit.error_share < GOOD_START) {
        Some(fit) => fit,
        None => start::from_rough_rims(&known, &detect::rough_rims(photo, &known.sizes, click, progress)?)?,
    };
    let mut fit = start.settled(|fit| {
        done = Groundwork::take(photo, &table(fit), click)?;
        let read = |earlier: &ScaleFit, effort| ScaleFit::of(&known, &done.rims(&table(earlier)), effort);
        // Twice, since a base's wall hides its far side, and so a rim's readings depend on the slant.
        read(&read(fit, Effort::ROUGH)?, Effort::FULL)
    })?;
    if let Some(rims) = fit.bases.take()
        && !checks::are_bases(photo, &rims)?
    {
        let is_one = |fault: &ScaleError| matches!(fault, ScaleError::OneBase);
        let too_few = fit.if_useful().err().filter(is_one).unwrap_or(ScaleError::NoBase);
        return Err(if checks::are_blurred(&rims) { ScaleError::Blurred } else { too_few });
    }
    let (calibration, seen) = fit.if_useful()?;
    Ok((calibration.remembering(photo), seen, done))
}

fn check(photo: &Photo, rulers: &Rulers) -> Result<Givens, ScaleError> {
    if photo.is_panorama {
        return Err(ScaleError::Panorama);
    }
    let (image_size, click_px) = (photo.size(), click_px(photo));
    let mut pixels =
        rulers.clicked.iter().map(|(pixel, _)| pixel).chain(rulers.tape.iter().flat_map(|tape| &tape.ends));
    pixels.try_for_each(|&click| detect::check_inside(photo, click))?;
    if let Some(TapeMarks { ends: [from, to], inches }) = rulers.tape {
        if !SIDES_IN.contains(&inches) {
            return Err(ScaleError::BadTapeLength(inches));
        } else if from.distance_to(to) < 20.0 * click_px {
            return Err(ScaleError::TapeMarksTooClose);
        }
    }
    let mut sizes = rulers.bases.clone();
    let clicked = rulers.clicked.map(|(pixel, spec)| {
        sizes.extend((!sizes.contains(&spec)).then_some(spec));
        (pixel, sizes.iter().take_while(|&&other| other != spec).count())
    });
    let rectangle = rulers.rectangle.map(|rectangle| corners_of(rectangle, photo)).transpose()?;
    if sizes.is_empty() && rectangle.is_none() && rulers.tape.is_none() {
        return Err(ScaleError::NoRuler);
    }
    let lens = rulers.lens.as_ref().map(|lens| lens.optics_for(image_size).map(|optics| (optics, lens.errors.clone())));
    let framing = Framing::of(photo);
    Ok(Givens {
        image_size,
        framing,
        is_a_webcams: framing.is_a_webcams(photo),
        may_be_wide: lens.is_none() && may_be_wide(photo, framing),
        focal_px: photo.focal_px,
        digital_zoom: photo.digital_zoom,
        lens: lens.transpose()?,
        sizes,
        first_is_commonest: !rulers.bases.is_empty(),
        clicked,
        rectangle,
        tape: rulers.tape,
        click_px,
    })
}

fn click_px(photo: &Photo) -> f64 {
    CLICK_PX * f64::from(working_step(photo.size()))
}

fn corners_of(Rectangle { size_in, corners }: Rectangle, photo: &Photo) -> Result<Corners, ScaleError> {
    if !size_in.iter().all(|side| SIDES_IN.contains(side)) {
        return Err(CalibrationError::BadSize(size_in).into());
    }
    let clicks = corners.map_or_else(|| find_sheet(photo, size_in), Ok)?;
    let (clicks, click_px) = (sheet_edges::clockwise(clicks), click_px(photo));
    check_corners(clicks, photo.size())?;
    // The edges of something pale place its corners better than any click, but a corner dragged off them stays so.
    let traced = sheet_edges::trace(photo, clicks, 4.0 * click_px);
    let corner = |index: usize| {
        let traced = traced.map(|corners| corners[index]);
        traced.filter(|(at, _)| at.distance_to(clicks[index]) < 3.0 * click_px).unwrap_or((clicks[index], click_px))
    };
    let seen = [0, 1, 2, 3].map(corner);
    Ok(Corners { size_in, seen, is_folded: sheet_faults::fault(photo, seen.map(|it| it.0)) == Some(Fault::Fold) })
}

impl Rulers {
    pub fn sheet(size_in: [f64; 2], corners: Option<[PixelPoint; 4]>) -> Self {
        Self { rectangle: Some(Rectangle { size_in, corners }), ..Self::default() }
    }
}
