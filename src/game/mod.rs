//! The one core. It has no thread and no window: it applies a player's [`Command`], observes a photo, and gives a
//! player's [`View`]. The window, the command line and the benchmarks all play through it.

mod action;
mod by_eye;
mod carry_over;
mod command;
mod finding;
mod focus;
mod footing;
mod forces;
mod identity;
mod learning;
mod lone_shot;
mod looks;
mod moves;
mod observe;
mod outline;
mod passengers;
mod questions;
mod reading;
mod replay;
mod ringing;
pub mod sample;
mod secret;
mod set_up;
mod squads;
mod story;
mod survey;
pub mod terms;
mod terrain;
#[cfg(test)]
pub mod tests;
mod tracing;
mod undo;
mod veil;
mod verdict;
mod view;
mod warm_up;

pub use action::{hits_under_shell, parse_faces};
pub use by_eye::{Pointed, tape_length};
pub use carry_over::carries_on;
pub use command::{Command, Dispute, Player, Reply};

pub use crate::vision::ground::ground_under;
pub use focus::{Awaited, Focus, unit_at};
pub use learning::{Offer, Reviewed};
pub use lone_shot::LoneShot;
pub use looks::{Familiar, Looks};
pub use observe::{Observed, Seen};
pub use outline::{Outline, piece_at};
pub use questions::{Answer, Query, Topic};
pub use reading::Reading;
pub use replay::Moment;
pub use secret::Secret;
pub use set_up::Opening;
pub use squads::{ProposedSquad, Squad, free_name, meant_by, propose_squads, squads, usual_sheet, with_squads};
pub use story::{Captioned, Words};
pub use survey::{Known, Survey, find_uncalibrated, flaw_in, weigh_finds};
pub use tracing::{Gesture, Recalled, trace};
pub use verdict::Verdict;
pub use view::{ActionView, Prospects, View};
pub use warm_up::TrackerWarmUp;

use crate::record::{Event, Existing, Log, RecordError, Salvaged, State};
use crate::rules::Field;
use crate::units::TablePoint;
use crate::vision::calib::Warning;
use crate::vision::detect::Progress;
use crate::vision::photo::Photo;
use crate::vision::track::Tracker;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

/// Every error is a sentence for the players, with its cause and its cure.
pub type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

const NOT_SET_UP: &str = "the table is not set up yet; do that first";
const NO_RULES: &str = "this game only measures; choose a ruleset first";

pub struct Game {
    log: Log,
    /// The table as last accepted, which the calibration fits.
    picture: Option<Arc<Photo>>,
    /// Built when it is first needed, and dropped when what it was built on changes.
    tracker: Option<Tracker>,
    /// Goes up each time the tracker is dropped, so that an observation begun before then is discarded.
    tracker_epoch: u64,
    /// Decoded once, for the tracker and for every click.
    empty_table: Option<Arc<Photo>>,
    no_premeasuring: bool,
    /// What the players were last told is wrong with the picture.
    flaw: Option<Warning>,
    unlearnt: VecDeque<learning::Corrected>,
    offered: Option<Reviewed>,
    ringing: Option<ringing::Ringing>,
    /// Where the last click found no base.
    missed: Option<TablePoint>,
    /// Of the photo being observed.
    pub progress: Progress,
}

impl Game {
    /// A game with no file, until [`Game::save_as`] gives it one.
    pub fn in_memory() -> Result<Self> {
        Ok(Self::of_log(Log::in_memory()?))
    }

    /// To read it, whoever else is writing. Nothing is written until something happens.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::of_log(Log::open(path)?))
    }

    /// To carry on, as its one writer.
    pub fn resume(path: &Path) -> Result<Self> {
        Ok(Self::of_log(Log::resume(path)?))
    }

    /// Copies all that can still be trusted out of a damaged game, which is left untouched.
    pub fn salvage(damaged: &Path, new: &Path) -> Result<Salvaged> {
        Ok(crate::record::salvage(damaged, new)?)
    }

    fn of_log(log: Log) -> Self {
        let (picture, tracker, tracker_epoch, empty_table, no_premeasuring, flaw, unlearnt, progress) =
            Default::default();
        let (offered, ringing, missed) = Default::default();
        Self {
            log,
            picture,
            tracker,
            tracker_epoch,
            empty_table,
            no_premeasuring,
            flaw,
            unlearnt,
            offered,
            ringing,
            missed,
            progress,
        }
    }

    /// A copy with no file and no pictures, to see what a command would bring.
    pub fn trial(&self) -> Result<Self> {
        Ok(Self::of_log(self.log.copy_in_memory()?))
    }

    /// Copies the game to `path`, whole or not at all, and carries on there.
    pub fn save_as(&mut self, path: &Path, existing: Existing) -> Result<(), RecordError> {
        if self.path().is_some_and(|own| crate::files::is_same_file(own, path)) {
            return self.save();
        }
        self.log.save_as(path, existing)
    }

    /// From now on play goes on when the file does not take it, and waits for [`Game::save`].
    pub fn keep_unsaved(&mut self) {
        self.log.keep_unsaved();
    }

    pub fn save(&mut self) -> Result<(), RecordError> {
        self.log.save()
    }

    /// For a program that ends without dropping the game.
    pub fn let_go(&mut self) {
        self.log.let_go();
    }

    pub fn path(&self) -> Option<&Path> {
        self.log.path()
    }

    /// Everything that has happened, with nothing hidden. What leaves the game comes from [`Game::published`].
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The table as last accepted. A game that has just been opened decodes its latest picture here.
    pub fn picture(&mut self) -> Result<Option<Arc<Photo>>> {
        if let (None, Some(key)) = (&self.picture, &self.log.state().key_frame) {
            self.picture = Some(Arc::new(self.log.picture(key.picture)?));
        }
        Ok(self.picture.clone())
    }

    fn state(&self) -> &State {
        self.log.state()
    }

    fn record(&mut self, events: Vec<Event>) -> Result<()> {
        if !events.is_empty() {
            self.log.record(events)?;
        }
        Ok(())
    }

    fn drop_tracker(&mut self) {
        (self.tracker, self.empty_table, self.tracker_epoch) = (None, None, self.tracker_epoch + 1);
    }
}

/// The table as the rules see it; `None` in a game that only measures.
fn field(state: &State) -> Option<Field<'_>> {
    Some(Field {
        rules: state.rules.as_ref()?,
        forces: state.forces.as_ref()?,
        battle: &state.battle,
        troops: &state.troops,
        terrain: &state.terrain,
        calibration: state.calibration.as_ref(),
    })
}
