//! Why a photo gives no useful range, and what would help.

use super::fit::rectangle_in_words;
use crate::table::BaseSpec;
use crate::units::length::rounded;
use crate::units::{PixelPoint, TablePoint};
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
        "{} was not found in this photo; lay a plain white one flat with all four sides in view",
        rectangle_in_words(*.0)
    )]
    NoSheet([f64; 2]),
    #[error(
        "no sheet with straight sides was found in this wide picture; a panorama or a wide lens bends one, so take a \
         plain photo with a phone's main camera and all four sides in view"
    )]
    NoStraightSheet,
    #[error(
        "only part of the sheet shows as one flat face, so it is creased or lies against something white; \
         lay an unfolded one flat by itself, or give the bases' size"
    )]
    PartOfASheet,
    #[error("the sheet lies on another that shows round its edge; leave one sheet there, or give the bases' size")]
    PileOfSheets,
    #[error(
        "a blank sheet and a larger, printed one are in this photo, and either may be {}; \
         take the smaller away and turn the larger over, or give the bases' size",
        rectangle_in_words(*.0)
    )]
    TwoSheets([f64; 2]),
    #[error(
        "that is shaped like {}, not {}; check the paper, and that it lies flat",
        rectangle_in_words(*seen), rectangle_in_words(*said)
    )]
    OtherPaper { seen: [f64; 2], said: [f64; 2] },
    #[error(
        "those corners are not those of {} that lies flat on this table; check the corners and the size",
        rectangle_in_words(*.0)
    )]
    NotThatRectangle([f64; 2]),
    #[error(
        "by {}, most of the bases are {} across{}; check {}, or give only the bases' size",
        rectangle.map_or("the tape".into(), rectangle_in_words),
        seen.at(TablePoint::default(), 0.0).whole_mm(),
        said.map_or(", which is no usual size".into(), |it| format!(", not {}", it.in_mm())),
        if rectangle.is_some() { "that it is the only sheet there and of that size" } else { "the length" }
    )]
    BasesDisagree { rectangle: Option<[f64; 2]>, seen: BaseSpec, said: Option<BaseSpec> },
    #[error(
        "this photo is bent, as a wide lens or a panorama bends one; \
         take a plain photo with a phone's main camera, at 1x, or measure the lens"
    )]
    Bent,
    #[error(
        "too few sharp bases were found to measure by; if they are blurred, turn portrait mode off and tap the table \
         to focus on it, or {LAY_A_SHEET}"
    )]
    Blurred,
    #[error("this is a panorama, which bends the table; take a plain photo, from farther off if need be")]
    Panorama,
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
