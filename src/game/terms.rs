//! The vocabulary of commands and views, for the screens above the core. These are values: nothing here can change a
//! game, consult its rules on the table, or run the detector.

pub use super::story::Showing;
pub use crate::dice::{DIRECTION_SIDES, Throw};
pub use crate::files::{Word, text_of};
pub use crate::measure::bearing_deg;
pub use crate::record::{Event, State};
pub use crate::rules::{
    Action, CloseCall, Fact, Facts, Forces, HouseRules, Input, Key, Order, Proposal, Ruleset, Ruling, Situation,
};
pub use crate::table::{
    Base, BaseSpec, Cover, Footprint, Kind, Piece, Presence, Shape, Terrain, Unit, parse_base_list,
};
pub use crate::vision::calib::{Calibration, Chessboard, LEAST_VIEWS, Lens, Paper, TapeCheck, Warning};
pub use crate::vision::detect::{Detection, Example, Miniature, Progress, Underway};
pub use crate::vision::map::{Shot, Yardsticks};
pub use crate::vision::photo::{NamedPhoto, Photo};
pub use crate::vision::scale::{Rectangle, Rulers, TapeMarks};
