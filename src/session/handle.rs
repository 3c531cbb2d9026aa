//! The handle on a game in play. Any thread may hold a clone, send commands and take snapshots.

use super::saving::{BETWEEN_TRIES, Shelf, without_paths};
use super::worker::Worker;
use super::{Camera, CameraState, Preview, Status, TableSetUp, Wake};
use crate::game::{Command, Game, Player, Result, Verdict, View};
use crate::overlay::Ink;
use crate::panels::{Board, Pointer};
use crate::record::RecordError;
use crate::rules::Ruleset;
use crate::units::{LengthUnit, PixelPoint, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::detect::Underway;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// Something that the players should hear of.
#[derive(Debug, PartialEq)]
pub enum News {
    Said(String),
    Failed(String),
    /// A click has found this unit.
    Found(UnitId),
}

/// The game has changed since the view that a command was chosen from.
#[derive(Debug, thiserror::Error)]
#[error("the game has moved on, so that was not done; look again")]
pub struct Stale;

/// One player's view, with how the pictures stand.
pub struct Snapshot {
    pub view: Arc<View>,
    /// Goes up with every change, for whoever keeps something worked out from the view.
    pub revision: u64,
    /// The earliest revision that [`Session::send_at`] would take.
    pub current_since: u64,
    /// The table as last accepted, which the game's calibration fits.
    pub picture: Option<Arc<Preview>>,
    /// The picture that the game was saved or last measured with, and its calibration then.
    pub measured: Option<(Arc<Preview>, Calibration)>,
    pub camera: Option<CameraState>,
    /// Why the newest picture cannot be lined up with the table. No number may be shown meanwhile.
    pub unaligned: Option<String>,
    /// An arm is resting over the table.
    pub obstructed: bool,
    pub is_looking: bool,
    /// How the look at a photo is going.
    pub looking: Option<Underway>,
    pub is_fitting: bool,
    pub is_learning: bool,
    pub is_ringing: bool,
    /// The latest news that is for every player, and how many such there have been.
    pub announced: (u64, String),
    pub file: Option<PathBuf>,
    /// The warning that every screen shows for as long as some of the game is not in its file.
    pub unsaved: Option<String>,
    /// How many photos were accepted and then could not be used.
    pub photos_passed_over: u64,
    /// How many of its photos have been shown, if this is the sample game.
    pub sample_photos_shown: Option<usize>,
}

impl Snapshot {
    /// What the camera or the finder is doing, in a few words.
    pub fn status(&self) -> Option<(&'static str, Ink)> {
        let is_focusing = self.camera.as_ref().is_some_and(|camera| camera.held.is_adjusting);
        Some(match self.camera.as_ref().map(|camera| (&camera.status, camera.moving)) {
            Some((Status::Lost(_), _)) => ("No picture", Ink::Bad),
            _ if self.unaligned.is_some() => ("Not lined up", Ink::Bad),
            _ if self.is_fitting => ("Finding the rim…", Ink::Accent),
            Some(_) if is_focusing => ("Focusing…", Ink::Accent),
            Some((Status::Live, true)) => ("Holding: something is moving", Ink::Accent),
            _ if self.is_looking => ("Looking at the table…", Ink::Accent),
            _ if self.is_ringing => ("Ringing the other bases…", Ink::Accent),
            _ if self.is_learning => ("Looking for more like it…", Ink::Accent),
            Some(_) if self.obstructed => ("Holding: an arm is over the table", Ink::Accent),
            Some((Status::Starting, _)) => ("Waiting for a picture…", Ink::Quiet),
            Some((Status::Ended, _)) => ("The video has ended", Ink::Quiet),
            Some((Status::Live, false)) => ("Live", Ink::Good),
            None => return None,
        })
    }

    pub fn board(&self, preferred: LengthUnit, pointer: Pointer) -> Board<'_> {
        let (has_camera, is_sample) = (self.camera.is_some(), self.sample_photos_shown.is_some());
        Board { has_camera, is_sample, ..Board::new(&self.view, self.view.unit_or(preferred), pointer) }
    }

    /// The camera's newest picture.
    pub fn live(&self) -> Option<Arc<Preview>> {
        self.camera.as_ref()?.newest.clone()
    }
}

#[derive(Clone)]
pub struct Session(Arc<Mutex<Worker>>);

impl Session {
    /// It decodes a saved game's picture, so call it from a job. A game with no file is put on the `shelf`.
    pub fn start(game: Game, shelf: Shelf, wake: &Wake) -> Result<Self> {
        let bell = Arc::new((Mutex::new(true), Condvar::new()));
        let rung = bell.clone();
        let nudge = move || {
            *rung.0.lock().unwrap_or_else(PoisonError::into_inner) = true;
            rung.1.notify_one();
        };
        let session = Self(Arc::new(Mutex::new(Worker::new(game, shelf, Arc::new(nudge))?)));
        let (worker, wake) = (Arc::downgrade(&session.0), wake.clone());
        // It ends after the last handle.
        crate::host::spawn(move || {
            loop {
                let mut is_rung = bell.0.lock().unwrap_or_else(PoisonError::into_inner);
                if !*is_rung {
                    is_rung = bell.1.wait_timeout(is_rung, BETWEEN_TRIES).unwrap_or_else(PoisonError::into_inner).0;
                }
                let is_nudged = std::mem::take(&mut *is_rung);
                drop(is_rung);
                let Some(session) = worker.upgrade().map(Self) else { return };
                if is_nudged || session.unsaved().is_some() {
                    let listener = session.lock().advance();
                    drop(session);
                    wake();
                    listener.inspect(|listener| listener());
                }
            }
        });
        Ok(session)
    }

    fn lock(&self) -> MutexGuard<'_, Worker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It never waits for a rim to be fitted: [`News::Found`] follows.
    pub fn send(&self, player: Player, command: Command) -> Result<()> {
        self.lock().apply(player, command)
    }

    /// As [`Session::send`] for each in turn, but [`Stale`] if the game has moved on from that revision. No error names a file.
    pub fn send_at(&self, revision: u64, player: Player, commands: Vec<Command>) -> Result<()> {
        let mut worker = self.lock();
        if revision < worker.current_since {
            return Err(Stale.into());
        }
        commands.into_iter().try_for_each(|command| worker.apply(player, command)).map_err(without_paths)
    }

    /// Waits for the rim to be fitted, without holding the game. No error names a file.
    pub fn find_base(&self, player: Player, pixel: PixelPoint) -> Result<UnitId> {
        let click = self.lock().game.click(player, pixel);
        let base = click.map_err(without_paths)?.fit()?;
        self.lock().adopt(base).map_err(without_paths)
    }

    /// No error names a file.
    pub fn verdict(&self, player: Player) -> Result<Verdict> {
        self.lock().game.verdict_for(player).map_err(without_paths)
    }

    /// Is woken as well as whoever started the session.
    pub fn set_listener(&self, listener: Wake) {
        self.lock().listener = Some(listener);
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A game is given a file as soon as there is anything to lose, unless this says not to.
    pub fn set_saved(&self, is_saved: bool) {
        self.lock().saving.is_wanted = is_saved;
    }

    pub fn snapshot(&self, player: Player) -> Snapshot {
        self.lock().snapshot(player)
    }

    pub fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut self.lock().news)
    }

    /// For what only reads the game: its replay, its verdict.
    pub fn with_game<T>(&self, read: impl FnOnce(&mut Game) -> T) -> T {
        read(&mut self.lock().game)
    }

    /// Takes the set-up as fitting its picture. `ruleset` is for a game that begins with it.
    pub fn use_table(&self, set_up: TableSetUp, ruleset: Option<&Ruleset>) -> Result<()> {
        self.lock().use_table(set_up, ruleset)
    }

    pub fn keep_empty_table(&self) -> Result<()> {
        self.lock().keep_empty_table()
    }

    /// A later photo of the same table.
    pub fn show_photo(&self, photo: Arc<Preview>) {
        self.lock().show_photo(photo);
    }

    /// How many later photos have yet to be looked at.
    pub fn photos_waiting(&self) -> usize {
        self.lock().waiting.len()
    }

    /// Changes the camera, or goes on without one. A new camera is held until [`Session::hold`] lets it go.
    pub fn attach(&self, camera: impl FnOnce(&Wake) -> Option<Box<dyn Camera>>) {
        let mut worker = self.lock();
        let camera = camera(&worker.nudge);
        worker.attach(camera);
    }

    /// While figures are put back, or the table is set up again, the camera changes nothing.
    pub fn hold(&self, held: bool) {
        self.lock().hold(held);
    }

    /// A webcam's focus, exposure and white balance stay on auto until this fixes them.
    pub fn fix_controls(&self, is_fixed: bool) {
        self.lock().camera.iter().for_each(|camera| camera.fix_controls(is_fixed));
    }

    /// Lets them settle afresh, and fixes them again.
    pub fn refocus(&self) {
        self.lock().camera.iter().for_each(|camera| camera.refocus());
    }

    /// Whether each new frame is worth waking the window for.
    pub fn show_live(&self, shown: bool) {
        self.lock().camera.iter().for_each(|camera| camera.set_shown(shown));
    }

    /// Passes over the photo that is being looked at, and those behind it.
    pub fn stop_looking(&self) {
        let mut worker = self.lock();
        worker.waiting.clear();
        std::mem::take(&mut worker.game.progress).stop();
    }

    /// The figures have been put back, so a picture from before that shows nothing of use.
    pub fn forget_waiting_pictures(&self) {
        self.lock().waiting.clear();
    }

    /// The game's file, for another thread to read. `None` unless all of the game is in it.
    pub fn file(&self) -> Option<PathBuf> {
        let mut worker = self.lock();
        worker.saving.is_needed = true;
        worker.save();
        worker.game.path().filter(|_| worker.saving.warning().is_none()).map(Into::into)
    }

    /// Carries on wherever `save` puts the game.
    pub fn save_by(&self, save: impl FnOnce(&mut Game) -> Result<(), RecordError>) -> Result<()> {
        let mut worker = self.lock();
        save(&mut worker.game)?;
        worker.save();
        Ok(())
    }

    /// The warning that every screen shows for as long as some of the game is not in its file.
    pub fn unsaved(&self) -> Option<String> {
        self.lock().saving.warning()
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub fn wind_down(&self) -> bool {
        self.lock().wind_down()
    }

    /// The last try, as the program ends. Gives the file that it had to be put in, if that is not its own.
    pub fn close(&self, spare_folder: &Path) -> Option<PathBuf> {
        let worker = &mut *self.lock();
        worker.save();
        worker.saving.rescue(&mut worker.game, spare_folder)
    }
}
