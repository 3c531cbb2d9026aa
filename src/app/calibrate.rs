//! Calibrating a lens or a table from photos, for the window and the commands alike.

use crate::disk::{is_photo, photos_in};
use crate::game::Result;
use crate::units::PixelPoint;
use crate::vision::calib::{Calibration, Chessboard, Lens, Warning};
use crate::vision::photo::Photo;
use crate::vision::scale::ScaleError;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

pub use crate::vision::calib::targets_pdf;
pub use crate::vision::scale::{calibrate as from_rulers, find_sheet};

/// With less of the picture than this under the board, the lens is poorly known at its edges.
const GOOD_COVERAGE: f64 = 0.6;

pub struct MeasuredLens {
    pub lens: Lens,
    pub rms_px: f64,
    pub views_used: usize,
    /// The share of the picture that the board was seen in.
    pub coverage: f64,
    pub left_out: Vec<PathBuf>,
}

/// `warn` hears of each photo that is left out, even if no lens comes of the rest.
pub fn lens_from_photos(photos: &[PathBuf], board: Chessboard, mut warn: impl FnMut(String)) -> Result<MeasuredLens> {
    crate::devices::opencv::can_measure_lenses()?;
    let look = |path: &PathBuf| {
        let photo = Photo::open(path).map_err(|error| error.to_string())?;
        board.find(&photo).ok_or_else(|| format!("{} does not show the whole {board} chessboard", path.display()))
    };
    let (mut paths, mut views, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (path, found) in photos.iter().zip(photos.par_iter().map(look).collect::<Vec<_>>()) {
        match found {
            Ok(view) => {
                paths.push(path);
                views.push(view);
            }
            Err(cause) => {
                warn(format!("left out: {cause}"));
                left_out.push(path.clone());
            }
        }
    }
    let report = Lens::from_views(&views, board)?;
    for (index, cause) in &report.dropped {
        warn(format!("left out {}: {cause}", paths[*index].display()));
        left_out.push(paths[*index].clone());
    }
    let (views_used, coverage) = (views.len() - report.dropped.len(), report.coverage.share());
    if coverage < GOOD_COVERAGE {
        warn(
            "the board missed much of the picture, so errors are wider there; add views at its edges and corners"
                .into(),
        );
    }
    Ok(MeasuredLens { lens: report.lens, rms_px: report.rms_px, views_used, coverage, left_out })
}

/// From whichever photos in a folder show the printed board, with the warnings.
pub fn lens_from_folder(folder: &Path) -> Result<(Lens, Vec<String>)> {
    let paths = photos_in(folder).map_err(|cause| crate::files::FileError::Read { path: folder.into(), cause })?;
    let mut warnings = Vec::new();
    Ok((lens_from_photos(&paths, Chessboard::PRINTED, |warning| warnings.push(warning))?.lens, warnings))
}

/// From four corners, clockwise, or from the corner cards if there are none.
pub fn from_corners(
    photo: &Photo,
    size_in: [f64; 2],
    corners: Option<[PixelPoint; 4]>,
    lens: Option<&Lens>,
    camera_height_in: Option<f64>,
) -> Result<Calibration> {
    Ok(match corners {
        Some(corners) => Calibration::from_corners(photo, size_in, corners, lens, camera_height_in)?,
        None => Calibration::from_cards(photo, size_in, lens, camera_height_in)?,
    })
}

/// A known table's calibration in a new picture, if the picture surely shows that table.
pub(super) fn recognise(known: &Calibration, photo: &Photo) -> Option<Calibration> {
    known.for_photo(photo).ok().filter(|found| !found.warnings().contains(&Warning::Unconfirmed))
}

/// Refuses to write a lens, a table or a PDF over a photo. `-o boards/*.jpg`, with the file's name forgotten, would
/// otherwise destroy the first one.
pub fn keep_photos(path: &Path) -> Result<()> {
    if path.is_file() && is_photo(path) {
        return Err(format!("{} is a photo, and would be lost; give -o another name", path.display()).into());
    }
    Ok(())
}

/// Whether marking the sheet's corners would cure it, which a phone cannot offer.
pub fn lacks_a_sheet(error: &(dyn std::error::Error + 'static)) -> bool {
    matches!(error.downcast_ref(), Some(ScaleError::NoSheet(_) | ScaleError::NoStraightSheet))
}
