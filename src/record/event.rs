//! What a game file holds. These types are its format: add to them freely, but never change what is there.

use super::{Edit, Ending, Scenario};
use crate::measure::Measurement;
use crate::rules::{Effect, Forces, HouseRules, Order, Resolution};
use crate::table::{Base, BaseSpec, Change, Correction, Exemplar, Terrain, Troops};
use crate::units::{EntryId, Measured, PictureId, UnitId};
use crate::vision::calib::Calibration;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A claim of the camera's that has this chance is stated. One that has less is asked about, and left out of a report.
pub const SURE: f32 = 0.95;

/// Events that were committed together, and are undone together. A photo's have the time at which it was taken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub id: EntryId,
    pub unix_time_ms: i64,
    pub events: Vec<Event>,
}

impl Entry {
    /// No entry has two.
    pub fn frame(&self) -> Option<&Frame> {
        self.events.iter().find_map(|event| if let Event::Frame(frame) = event { Some(frame) } else { None })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Title(String),
    /// The camera as it is from now on. Frames record one themselves when the camera has moved.
    Calibration(Box<Calibration>),
    /// All of the scenery, after any edit.
    Terrain(Terrain),
    Bases(Vec<BaseSpec>),
    Rules(Box<HouseRules>),
    /// No rules from now on. The forces are kept for when there are.
    MeasureOnly,
    Forces(Box<Forces>),
    /// The table with no troops. See [`super::Log::record_empty_table`].
    EmptyTable {
        picture: PictureId,
        calibration: Box<Calibration>,
    },

    Frame(Frame),
    /// More bases in the latest frame, which were found after its first ranges had been given.
    Ringed(Vec<(UnitId, Base)>),
    Correction(Correction),
    /// Beside the correction that puts it right: the camera has taken each for the other since the frame of that entry.
    Mistaken {
        units: [UnitId; 2],
        since: EntryId,
    },
    Learnt(Learnt),
    /// A move against the ruleset's allowance, if it has one for that unit.
    MoveChecked {
        unit: UnitId,
        distance: Measured,
        allowance_in: Option<f64>,
        overlong: bool,
    },
    /// What else the rules made of a move: that they forbid it, or that it set off a mine.
    Warned(String),
    Asked(Question),
    /// The players saw the question, and all is as the camera guessed. A correction of its units also closes it.
    Dismissed(Question),
    /// The players say that the unit's latest move, of which the camera was not sure, did happen.
    Confirmed(UnitId),
    /// A range that the players looked at. The ends are `None` for bases that are not units.
    Measurement {
        shooter: Option<UnitId>,
        target: Option<UnitId>,
        measurement: Box<Measurement>,
    },
    Ruling(Settlement),
    /// An action under way, recorded again as its dice come in. `None` calls it off, and a resolution ends it.
    Shot(Option<PendingAction>),
    /// A settled action. Its effects are applied to the battle.
    Resolution(Box<Resolution>),
    /// Changes to the battle outside an action: the next step of the turn, a marker set by hand.
    Effects(Vec<Effect>),
    Scenario(Scenario),
    /// `None` when the players play on.
    Ended(Option<Ending>),
    /// Whether the game only records, and asks nothing until it has ended.
    Quiet(bool),
    Note(String),
    Credits(Credits),
    /// The players' words for the moment of an earlier entry. Empty ones take them back.
    Caption {
        entry: EntryId,
        text: String,
    },
    Edited {
        picture: PictureId,
        edit: Edit,
    },
    /// See [`super::Log::undo`].
    Undo(EntryId),
    Redo(EntryId),
}

/// What a battle report says beside its title. Whatever was not said is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Credits {
    pub players: String,
    pub scenario: String,
    pub result: String,
    /// The captions of photos that have yet to be recorded, by each one's file name or number.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub awaited: BTreeMap<String, String>,
    /// The photos to be shown whole, whatever is in them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub put_in: BTreeSet<PictureId>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<PictureId>,
    /// These photos take the places that they have between them, in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub order: Vec<PictureId>,
}

/// The table at rest, or any other photo of the evening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The photo's file name, or a name for a moment of a video.
    pub photo: String,
    /// The length of the file that it came from, if it did.
    pub file_bytes: Option<u64>,
    /// When it was taken, if the photo says.
    pub taken: Option<String>,
    /// A frame in which nothing changed shares the picture of the one before.
    pub picture: PictureId,
    pub changes: Vec<Change>,
    /// That each of its moves happened, and that each unit which is missing is lost. Earlier formats have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chances: Vec<(UnitId, f32)>,
    /// It could not be placed on the table, so it says nothing of the units.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unplaced: bool,
}

impl Frame {
    pub fn chance(&self, unit: UnitId) -> Option<f32> {
        self.chances.iter().find(|(own, _)| *own == unit).map(|(_, chance)| *chance)
    }
}

/// What the detector made of a unit that the players added or dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learnt {
    pub from: UnitId,
    pub lesson: Exemplar,
    /// The others like it that it then found, or withdrew.
    pub changes: Vec<Change>,
}

impl Learnt {
    /// It is undone with the correction that it came from.
    pub fn stands(&self, troops: &Troops) -> bool {
        troops.get(self.from).is_some() == self.lesson.is_unit
    }
}

/// A stored picture with the calibration that fits it.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyFrame {
    pub picture: PictureId,
    pub calibration: Calibration,
}

/// A quiet prompt. The game goes on with the camera's guess until it is answered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    /// Answered by [`Correction::Swap`].
    Swapped([UnitId; 2]),
    /// It has left the table, though no rule killed it. Answered by [`Correction::Remove`] or [`Correction::Restore`].
    Casualty(UnitId),
    /// The base that it is taken to have moved to may be a new man.
    Moved(UnitId),
    Overlong {
        unit: UnitId,
        distance: Measured,
        allowance_in: f64,
    },
}

impl Question {
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Swapped(units) => units,
            Self::Casualty(unit) | Self::Moved(unit) | Self::Overlong { unit, .. } => std::slice::from_ref(unit),
        }
    }

    pub fn concerns(&self, id: UnitId) -> bool {
        self.units().contains(&id)
    }
}

/// How the players settled a dispute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    /// `Is Rifleman 2 within 12 in?`
    pub question: String,
    /// `Within`.
    pub decision: String,
    pub by: SettledBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SettledBy {
    Tape {
        inches: f64,
    },
    Agreement,
    /// The shooter's die, then the target's.
    RollOff {
        faces: [u16; 2],
    },
}

/// An action whose dice are not all in. Reopening the game gives the same seed and the faces typed so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingAction {
    pub order: Order,
    pub seed: u64,
    pub faces: Vec<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counted: Vec<Counted>,
}

impl PendingAction {
    pub fn new(order: Order, seed: u64) -> Self {
        Self { order, seed, faces: Vec::new(), counted: Vec::new() }
    }
}

/// Some faces of an action that only stand for real dice, which were counted or added up and not read out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counted {
    pub faces: std::ops::Range<usize>,
    pub is_summed: bool,
}
