//! Why a photo gives no useful range, and what would help.

use super::outcome::rectangle_in_words;
use crate::units::PixelPoint;
use crate::units::length::rounded;
use crate::vision::calib::CalibrationError;
use crate::vision::detect::DetectError;

const LAY_A_SHEET: &str = "lay a sheet of A4 or Letter on the table and take the photo again";

#[derive(Debug, thiserror::Error)]
pub enum ScaleError {
    #[error("nothing gives this photo a scale; give the size of its bases, of a sheet in it, or of a length on a tape")]
    NoRuler,
    #[error("no base was found in this photo; take it from nearer and higher up, or {LAY_A_SHEET}")]
    NoBase,
    #[error("only one base was found, which is too few to measure by; show more bases, or {LAY_A_SHEET}")]
    OneBase,
    #[error("no base in this photo has the shape of the sizes given; check them, or {LAY_A_SHEET}")]
    NoBaseOfThatShape,
    #[error("the bases in this photo settle on no one scale; check the sizes given and their shape, or {LAY_A_SHEET}")]
    Unsettled,
    #[error(
        "no base of that shape was found at pixel {:.0},{:.0}; click on one whose rim shows clearly",
        .0.x, .0.y
    )]
    NoBaseClicked(PixelPoint),
    #[error(
        "the camera looks only {degrees:.0} degrees down at the table, too low to measure by; \
         take the photo from higher up"
    )]
    Grazing { degrees: f64 },
    #[error(
        "the sizes fit this photo in two ways, whose ranges differ by {percent:.0}%; \
         give every size in it with the commonest first, or the size of one base that you click, or {LAY_A_SHEET}"
    )]
    TwoWays { percent: f64 },
    #[error(
        "ranges from this photo could be out by {percent:.0}%; \
         show more bases, spread wider and from higher up, or {LAY_A_SHEET}"
    )]
    TooVague { percent: f64 },
    #[error(
        "{} was not found in this photo; lay a plain white one flat with all four sides in view, or mark its corners",
        rectangle_in_words(*.0)
    )]
    NoSheet([f64; 2]),
    #[error(
        "those corners are not those of {} that lies flat on this table; check the corners and the size",
        rectangle_in_words(*.0)
    )]
    NotThatRectangle([f64; 2]),
    #[error("a length of {} in on a tape cannot be used; give one of 1 in to 40 ft", rounded(*.0, 2))]
    BadTapeLength(f64),
    #[error("the two marks on the tape are too close together in the photo; choose marks farther apart")]
    TapeMarksTooClose,
    #[error("the length on the tape and the size of the rectangle disagree; check both")]
    RulersDisagree,
    #[error(transparent)]
    Calibration(#[from] CalibrationError),
    #[error(transparent)]
    Detect(#[from] DetectError),
}
