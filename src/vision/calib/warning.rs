//! Things that a player should know about a calibration that still works.

use crate::table::Kind;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Warning {
    /// The perspective suits the size much better with its two sides exchanged.
    SizeSwapped,
    /// The first side looks this much longer, beside the other, than the size says.
    OtherShape {
        percent: f64,
    },
    /// The perspective does not suit both the size and the focal length in the photo's EXIF. The size was believed.
    ZoomedOrOtherShape,
    /// The cards measure this on a table of the stated size.
    CardsOtherSize {
        card_in: f64,
    },
    /// The cards do not lie as they would in a rectangle's corners.
    CardsAstray,
    /// Too few of the table's sides were found to measure the lens's distortion.
    EdgesUnseen {
        found: usize,
    },
    CameraHeightAssumed {
        height_in: f64,
    },
    /// The photo was not taken from where the calibration was, and has been fitted afresh.
    Realigned,
    /// Nothing in the photo confirms that the camera is where it was.
    Unconfirmed,
    /// The table's edges lie this far outside the cards, all round.
    CardsInset {
        inches: f64,
    },
    /// A lens file with four terms and no label.
    MayBeFisheye,
    /// The cards are where they were and the mat is not. Places follow the mat.
    MatSlipped {
        inches: f64,
    },
    /// The photo could not be placed on the table's map, and has a scale of its own.
    OffMap,
    /// A piece of the map is not where the photo shows it should be.
    SceneryMoved {
        piece: Kind,
        /// The photo shows where it went.
        is_found: bool,
    },
    TooDark,
    Grainy,
    OutOfFocus,
}

impl Warning {
    /// Whether it comes from `Calibration::for_photo`, and so is news to the player who calibrated.
    pub fn is_about_photo(self) -> bool {
        matches!(self, Self::Realigned | Self::Unconfirmed | Self::MatSlipped { .. })
    }

    pub fn is_flaw(self) -> bool {
        matches!(self, Self::TooDark | Self::Grainy | Self::OutOfFocus)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::SizeSwapped => out.write_str(
                "the width and height look swapped; give the side from the first corner to the second first",
            ),
            Self::OtherShape { percent } => write!(
                out,
                "the first side looks {:.1}% {} than the size says, beside the other, so errors are wider; tape both sides",
                percent.abs(),
                if percent > 0.0 { "longer" } else { "shorter" }
            ),
            Self::ZoomedOrOtherShape => out.write_str(
                "either the photo was zoomed or cropped, which does no harm, or the size is wrong; tape both sides",
            ),
            Self::CardsOtherSize { card_in } => write!(
                out,
                "on a table of this size the cards are {card_in:.1} in wide, not 3; check the size, unless you printed them so"
            ),
            Self::CardsAstray => {
                out.write_str("the cards do not sit squarely in the table's corners; lay each flat and flush, and calibrate again")
            }
            Self::EdgesUnseen { found } => write!(
                out,
                "{found} of the table's 4 edges could be followed, so the lens's distortion is partly assumed and errors \
                 are wider; show more of the edges, or calibrate the lens"
            ),
            Self::CameraHeightAssumed { height_in } => write!(
                out,
                "this view does not show how high the camera is, so about {height_in:.0} in is assumed and errors on hills \
                 are wider; give the camera's height"
            ),
            Self::CardsInset { inches } => write!(
                out,
                "the cards lie about {inches:.2} in inside the table's edges, so errors are wider; lay them flush with \
                 the corners that the size is taped between"
            ),
            Self::MayBeFisheye => out.write_str(
                "the lens file has four terms and no distortion_model, as a fisheye's has, and is read as an ordinary \
                 lens's; if it is a fisheye's, leave it out or use `tablesight calibrate lens`",
            ),
            Self::MatSlipped { inches } => {
                write!(out, "the mat has slipped about {inches:.1} in under the cards; units and terrain are moved with it")
            }
            Self::OffMap => out.write_str(
                "this photo could not be placed on the map, so it is measured by itself; show more of the table in it",
            ),
            Self::SceneryMoved { piece, is_found: true } => write!(out, "a {piece} has been moved, and is taken where this photo shows it"),
            Self::SceneryMoved { piece, is_found: false } => write!(
                out,
                "a {piece} in this photo is not where the map has it, so sight and cover may be wrong; mend the terrain, or map the table again"
            ),
            Self::TooDark => out.write_str("the picture is too dark, so bases may be missed; put more light on the table"),
            Self::Grainy => out.write_str("the picture is grainy, so bases may be missed; put more light on the table"),
            Self::OutOfFocus => out.write_str(
                "the picture is blurred, so bases may be missed and ranges may run short; focus on the table, and hold \
                 the camera still",
            ),
            Self::Realigned => out.write_str("the camera has moved since the table was calibrated; this photo was realigned"),
            Self::Unconfirmed => out.write_str(
                "neither the cards nor the table were recognised in this photo; if the camera has moved, calibrate again",
            ),
        }
    }
}
