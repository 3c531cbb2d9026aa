//! The one core. It has no thread and no window: it applies a player's [`Command`], observes a photo, and gives a
//! player's [`View`]. The window, the command line and the benchmarks all play through it.

mod action;
mod armies;
mod armoury;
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
mod muster;
mod observe;
mod outline;
mod passengers;
mod questions;
mod reading;
mod real_dice;
mod referee;
mod replay;
mod ringing;
pub mod sample;
mod scenario;
mod secret;
mod set_up;
mod squad_range;
mod squads;
mod story;
mod survey;
pub mod terms;
mod terrain;
#[cfg(test)]
pub mod tests;
mod thrower;
mod tracing;
mod undo;
mod veil;
mod verdict;
mod view;
mod warm_up;

pub use action::hits_under_shell;
pub use armies::{Army, named_sides, remember as remember_armies};
pub use armoury::{Armament, Armoury, FormEntry};
pub use by_eye::{Pointed, Tape};
pub use command::{Command, Dispute, Player, Reply};
pub use muster::{ProposedSquad, change_sides, propose_squads};
pub use real_dice::{parse_dice, parse_faces};

pub use crate::vision::ground::ground_under;
pub use crate::vision::map::survey as map_table;
pub use focus::{Awaited, Focus, unit_at};
pub use forces::{are_settled as are_sides_settled, of_game as forces_of};
pub use learning::{Offer, Reviewed};
pub use lone_shot::LoneShot;
pub use looks::{Familiar, Looks};
pub use observe::{Arrival, Observed, PHOTOS_LOOKED_AHEAD, Seen};
pub use outline::{Outline, piece_at};
pub use questions::{Answer, Query, Topic};
pub use reading::Reading;
pub use replay::Moment;
pub use secret::Secret;
pub use set_up::{NewTable, Opening};
pub use squad_range::SquadRange;
pub use squads::{Squad, free_name, lassoed, meant_by, squads, usual_sheet, with_squads};
pub use story::{Captioned, Words};
pub use survey::{Known, Survey, find_uncalibrated, flaw_in, weigh_finds};
pub use thrower::Thrower;
pub use tracing::{Gesture, Recalled, trace};
pub use verdict::Verdict;
pub use view::{ActionView, Prospects, View};
pub use warm_up::TrackerWarmUp;

use crate::record::{Event, Log, State};
use crate::rules::RulesContext;
use crate::units::TablePoint;
use crate::vision::calib::Calibration;
use crate::vision::calib::Warning;
use crate::vision::detect::Progress;
use crate::vision::photo::Photo;
use crate::vision::track::Tracker;
use std::collections::VecDeque;
use std::sync::Arc;

/// Every error is a sentence for the players, with its cause and its cure.
pub type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

const NOT_SET_UP: &str = "the table is not set up yet; do that first";
const NO_RULES: &str = "this game only measures; choose a ruleset first";

/// A new one has no file, until a shell gives it one.
#[derive(Default)]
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
    /// The player's own, and no part of the game's file.
    pub armoury: Armoury,
    /// What the players were last told is wrong with the picture.
    flaw: Option<Warning>,
    /// Scenery that has gone from its place, and that a camera's frames are not searched for again.
    lost: Vec<crate::units::PieceId>,
    unlearnt: VecDeque<learning::Corrected>,
    offered: Option<Reviewed>,
    ringing: Option<ringing::Ringing>,
    /// Where the last click found no base.
    missed: Option<TablePoint>,
    /// Of the photo being observed.
    pub progress: Progress,
    /// What the tracker weighed in the latest.
    pub weighed: crate::vision::track::Weighed,
}

impl Game {
    pub fn of_log(log: Log) -> Self {
        Self { log, ..Self::default() }
    }

    /// A copy with no file and no pictures, to see what a command would bring.
    pub fn trial(&self) -> Self {
        Self::of_log(self.log.copy_in_memory())
    }

    /// For a shell, which says where and when it is saved. Nothing may be recorded through it.
    pub fn log_to_save(&mut self) -> &mut Log {
        &mut self.log
    }

    /// Everything that has happened, with nothing hidden. What leaves the game comes from [`Game::published`].
    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn path(&self) -> Option<&std::path::Path> {
        self.log.path()
    }

    /// The table as last accepted. A game that has just been opened decodes its latest picture here.
    pub fn picture(&mut self) -> Result<Option<Arc<Photo>>> {
        if let (None, Some(key)) = (&self.picture, &self.log.state().key_frame) {
            self.picture = Some(Arc::new(self.log.picture(key.picture)?));
        }
        if self.picture.is_none() {
            self.picture = self.state().calibration.as_ref().and_then(Calibration::map_picture).map(Arc::new);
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
fn field(state: &State) -> Option<RulesContext<'_>> {
    Some(RulesContext {
        rules: state.rules.as_ref()?,
        forces: state.forces.as_ref()?,
        battle: &state.battle,
        troops: &state.troops,
        terrain: &state.terrain,
        calibration: state.calibration.as_ref(),
    })
}
