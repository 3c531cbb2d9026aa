//! One game in play: its file, its camera, and the slow work that goes on beside the window.

use super::{Command, Job, Outcome, SetUp, Still, Viewable, Wake, Watcher, memory};
use crate::record::{Entry, Event, Existing, Game, Question, State};
use crate::rules::{Forces, HouseRules, Proposal, Ruleset, TurnStep};
use crate::table::{Base, Change, Correction, Unit};
use crate::units::{PixelPoint, UnitId};
use crate::vision::calib::Calibration;
use crate::vision::camera::Origin;
use crate::vision::detect::{self, Setup};
use crate::vision::photo::Photo;
use crate::vision::track::{TrackError, Tracker, Update};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOT_SET_UP: &str = "the table is not set up yet; do that first";

/// Something that happened by itself, for the window to react to.
#[derive(Debug, PartialEq)]
pub enum News {
    Said(String),
    Failed(String),
    /// A click has found this unit.
    Found(UnitId),
}

type Observation = (Tracker, Still, Result<Update, TrackError>);

pub struct Session {
    game: Game,
    /// The picture that the game was saved or last measured with, and its calibration then.
    pub measured: Option<(Arc<Viewable>, Calibration)>,
    /// The table as last accepted, which the game's calibration fits.
    pub view: Option<Arc<Viewable>>,
    pub camera: Option<Watcher>,
    /// Why the newest picture cannot be lined up with the table. No number may be shown meanwhile.
    pub unaligned: Option<String>,
    /// An arm is resting over the table.
    pub obstructed: bool,
    /// Goes up with every change, for whoever keeps something worked out from the state.
    pub revision: u64,
    /// While figures are put back, or the table is set up again, the camera changes nothing.
    paused: bool,
    /// Where a game with no file gets one, as soon as there is anything in it to lose.
    autosave: Option<PathBuf>,
    proposal: Option<Arc<Proposal>>,
    setup: Option<Setup>,
    tracker: Option<Tracker>,
    stills: VecDeque<Still>,
    observing: Job<Observation>,
    clicks: VecDeque<PixelPoint>,
    fitting: Job<Base>,
    news: Vec<News>,
    wake: Wake,
}

impl Session {
    /// Takes up a new game or a saved one. It decodes the saved pictures, so call it from a [`Job`] for the latter.
    pub fn new(mut game: Game, games_folder: PathBuf, wake: &Wake) -> Outcome<Self> {
        let state = game.state();
        let view = state.key_frame.as_ref().map(|key| game.picture(key.picture)).transpose()?.map(Viewable::new);
        let lacks_rules = state.rules.is_none() || state.forces.is_none();
        if let Some(calibration) = state.calibration.clone().filter(|_| lacks_rules) {
            game.record(opening_events(calibration, game.state(), Ruleset::SIMPLES))?;
        }
        let mut session = Self {
            setup: game.setup()?,
            tracker: game.tracker()?,
            measured: view.clone().zip(game.state().key_frame.as_ref().map(|key| key.calibration.clone())),
            game,
            view,
            camera: None,
            unaligned: None,
            obstructed: false,
            revision: 0,
            paused: false,
            autosave: Some(games_folder),
            proposal: None,
            stills: VecDeque::new(),
            observing: Job::default(),
            clicks: VecDeque::new(),
            fitting: Job::default(),
            news: Vec::new(),
            wake: wake.clone(),
        };
        session.changed();
        Ok(session)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn state(&self) -> &State {
        self.game.state()
    }

    /// The action under way, with its facts and odds.
    pub fn proposal(&self) -> Option<Arc<Proposal>> {
        self.proposal.clone()
    }

    pub fn is_looking(&self) -> bool {
        self.observing.is_running() || (!self.paused && !self.stills.is_empty())
    }

    pub fn is_fitting(&self) -> bool {
        self.fitting.is_running() || !self.clicks.is_empty()
    }

    /// The camera's newest picture.
    pub fn live(&self) -> Option<Still> {
        self.camera.as_ref()?.sight().newest
    }

    /// Nothing changes unless it is safely recorded.
    pub fn perform(&mut self, command: Command) -> Outcome<()> {
        let events = command.events(self.game.state())?;
        self.record(events)
    }

    /// A game's first entry is not the players' doing.
    pub fn undoable(&self) -> Option<&Entry> {
        self.game.undoable().filter(|entry| entry.id.0 > 1)
    }

    /// The open questions that matter: none about bases of no side, and no move is too long while troops are set out.
    pub fn questions(&self) -> Vec<Question> {
        let state = self.state();
        let enlisted = || state.troops.all().filter(|unit| state.side(unit.id).is_some());
        let is_deploying = state.battle.turn().step == TurnStep::Deploy;
        let matters = |question: &&Question| {
            enlisted().any(|unit| question.concerns(unit.id))
                && !(is_deploying && matches!(question, Question::Overlong { .. }))
        };
        state.questions.iter().filter(matters).copied().collect()
    }

    pub fn undo(&mut self) -> Outcome<()> {
        if self.undoable().is_some() {
            self.game.undo()?;
        }
        self.rewound()
    }

    pub fn redo(&mut self) -> Outcome<()> {
        self.game.redo()?;
        self.rewound()
    }

    /// The game's file, for another thread to read.
    pub fn file(&mut self) -> Option<PathBuf> {
        self.give_it_a_file();
        self.game.path().map(Into::into)
    }

    /// The players have already agreed to replace whatever is there.
    pub fn save_as(&mut self, path: &Path) -> Outcome<()> {
        if self.game.path().is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok()) {
            return Ok(());
        }
        Ok(self.game.save_as(path, Existing::Replace)?)
    }

    /// Whether the places in this game would mean nothing under `calibration`, so that it needs a new game.
    pub fn is_other_table(&self, calibration: &Calibration) -> bool {
        let state = self.state();
        let only_measuring =
            self.camera.is_none() && state.forces.as_ref().is_none_or(|forces| forces.units.is_empty());
        let differs =
            |own: &Calibration| own.size_in() != calibration.size_in() || (only_measuring && own != calibration);
        state.calibration.as_ref().is_some_and(differs)
    }

    /// Takes the set-up as fitting its picture. `ruleset` is for a game that has none yet.
    pub fn set_up(&mut self, set_up: SetUp, ruleset: Ruleset) -> Outcome<()> {
        let SetUp { still, calibration, bases, .. } = set_up;
        let state = self.state();
        if state.calibration.as_ref() == Some(&calibration) && state.bases == bases && self.unaligned.is_none() {
            return Ok(());
        }
        let mut events = opening_events(calibration, state, ruleset);
        events.push(Event::Bases(bases));
        let named_by_photo =
            Path::new(&still.name).file_stem().filter(|_| self.camera.is_none() && state.title.is_none());
        events.extend(named_by_photo.map(|stem| Event::Title(stem.to_string_lossy().into())));
        self.game.record(events)?;
        self.changed();
        (self.view, self.unaligned) = (Some(still.view.clone()), None);
        self.stills = [still].into();
        self.start_afresh()
    }

    /// Keeps the present picture as the table with no troops on it.
    pub fn keep_empty_table(&mut self) -> Outcome<()> {
        let (view, calibration) = self.view.clone().zip(self.state().calibration.clone()).ok_or(NOT_SET_UP)?;
        // Whatever was taken for a base on it is scenery.
        let changes: Vec<_> = self.state().troops.all().map(|unit| Change::Withdrawn { unit: unit.id }).collect();
        self.game.record_frame("the empty table", &view.photo, &Update { changes, ..Update::nothing(&calibration) })?;
        self.game.record_empty_table(&view.photo, &calibration)?;
        self.changed();
        self.start_afresh()
    }

    /// Changes the camera, or goes on without one.
    pub fn attach(&mut self, camera: Option<Watcher>) {
        (self.camera, self.unaligned) = (camera, None);
        self.aim_camera();
    }

    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) == paused {
            return;
        }
        self.aim_camera();
        // A camera shows the table again by itself, but a folder has nothing more until the next photo is taken.
        let from_folder = self.camera.as_ref().is_some_and(|camera| matches!(camera.origin, Origin::Folder { .. }));
        if let Some(newest) = self.live().filter(|_| from_folder && !paused && self.stills.is_empty()) {
            self.stills.push_back(newest);
        }
    }

    /// The figures have been put back, so a picture from before that shows nothing of use.
    pub fn forget_waiting_pictures(&mut self) {
        self.stills.clear();
    }

    fn aim_camera(&self) {
        match (&self.camera, &self.game.state().calibration) {
            (Some(camera), Some(table)) if !self.paused => camera.follow(table),
            (Some(camera), _) => camera.stop_following(),
            _ => {}
        }
    }

    /// A later photo of the same table.
    pub fn show_photo(&mut self, still: Still) {
        self.stills.push_back(still);
    }

    /// Fits the rim of the base under `pixel` and makes it a unit. [`News::Found`] follows.
    pub fn find_base_at(&mut self, pixel: PixelPoint) {
        self.clicks.push_back(pixel);
    }

    /// Takes in whatever the workers have finished, and gives them what is waiting. It never waits for them.
    pub fn poll(&mut self) -> Vec<News> {
        let observed = match self.observing.finished() {
            Some(Ok(observation)) => self.accept(observation),
            Some(Err(failure)) => self.start_afresh().and(Err(failure.into())),
            None => Ok(()),
        };
        let fitted = self.fitting.finished().map_or(Ok(()), |base| self.adopt(base?));
        let failures = [observed, fitted].into_iter().filter_map(|outcome| Some(outcome.err()?.to_string()));
        self.news.extend(failures.chain(self.camera.as_ref().and_then(Watcher::take_unreadable)).map(News::Failed));
        self.start_observing();
        self.start_fitting();
        std::mem::take(&mut self.news)
    }

    fn start_observing(&mut self) {
        if self.paused || self.tracker.is_none() {
            return;
        }
        let Some(still) = self.stills.pop_front().or_else(|| self.camera.as_ref()?.take_still()) else { return };
        let Some(mut tracker) = self.tracker.take() else { return };
        let (troops, terrain) = (self.state().troops.clone(), self.state().terrain.clone());
        self.observing = Job::start(&self.wake, move || {
            let update = tracker.observe(&still.view.photo, &troops, &terrain);
            Ok((tracker, still, update))
        });
    }

    fn accept(&mut self, (tracker, still, update): Observation) -> Outcome<()> {
        self.tracker = Some(tracker);
        let mut update = match update {
            Ok(update) => update,
            Err(TrackError::Unaligned(cause)) if self.camera.is_some() => {
                self.unaligned = Some(cause.to_string());
                return Ok(());
            }
            Err(error) => return Err(format!("{} was passed over: {error}", still.name).into()),
        };
        // The players may have clicked a base while the detector was still on its way to it.
        update.appeared.retain(|base| !self.units_under(base).any(|unit| unit.held));
        let is_pictured = self.state().key_frame.as_ref().is_some_and(|key| key.calibration == update.calibration);
        if !update.is_empty() || !is_pictured || self.camera.is_none() {
            if self.camera.is_some() || is_pictured {
                self.give_it_a_file();
            }
            if let Err(error) = self.game.record_frame(&still.name, &still.view.photo, &update) {
                // The tracker takes its update as recorded.
                return self.start_afresh().and(Err(error.into()));
            }
            self.changed();
        }
        self.measured = Some((still.view.clone(), update.calibration.clone()));
        (self.view, self.unaligned, self.obstructed) = (Some(still.view), None, update.obstructed);
        if let Some(camera) = self.camera.as_ref().filter(|_| update.camera_moved) {
            camera.follow(&update.calibration);
            self.news.push(News::Said("The camera moved, and is lined up with the table again.".into()));
        }
        Ok(())
    }

    fn start_fitting(&mut self) {
        if self.fitting.is_running() || self.clicks.is_empty() {
            return;
        }
        let ready = self.clicks.pop_front().zip(self.view.clone()).zip(self.current_setup());
        if let Some(((click, view), setup)) = ready {
            self.fitting = Job::start(&self.wake, move || fit(&view.photo, &setup, click));
        }
    }

    /// What the detector may know, as things stand.
    fn current_setup(&self) -> Option<Setup> {
        let (state, known) = (self.state(), self.setup.as_ref()?);
        let calibration = state.calibration.clone()?;
        let of_empty = state.empty_table.as_ref().map(|key| key.calibration.clone());
        Some(Setup {
            empty: known.empty.clone(),
            empty_calibration: of_empty.filter(|own| *own != calibration),
            terrain: state.terrain.clone(),
            bases: state.bases.clone(),
            calibration,
        })
    }

    fn adopt(&mut self, base: Base) -> Outcome<()> {
        let known = self.units_under(&base).next().map(|unit| unit.id);
        let unit = known.unwrap_or(self.state().troops.next_id());
        if known.is_none() {
            self.record(vec![Event::Correction(Correction::Add { unit, base })])?;
        }
        self.news.push(News::Found(unit));
        Ok(())
    }

    fn units_under(&self, base: &Base) -> impl Iterator<Item = &Unit> {
        self.state().troops.on_table().filter(|unit| unit.base.footprint.contains(base.footprint.at))
    }

    fn record(&mut self, events: Vec<Event>) -> Outcome<()> {
        self.give_it_a_file();
        self.game.record(events)?;
        self.changed();
        Ok(())
    }

    /// With nowhere to save, the evening still goes on, and the players are told once.
    fn give_it_a_file(&mut self) {
        let Some(folder) = self.autosave.take().filter(|_| self.game.path().is_none()) else { return };
        let path = memory::new_game_path(&folder, self.state().title.as_deref().unwrap_or("Game"));
        if let Err(error) = path.and_then(|path| Ok(self.game.save_as(&path, Existing::Refuse)?)) {
            self.news
                .push(News::Failed(format!("this game is not being saved: {error}. Or use Menu, Save the game as")));
        }
    }

    fn rewound(&mut self) -> Outcome<()> {
        self.changed();
        let had_empty = self.setup.as_ref().is_some_and(|setup| setup.empty.is_some());
        if had_empty == self.state().empty_table.is_some() { Ok(()) } else { self.start_afresh() }
    }

    /// A tracker that owes nothing to the one before, for when what that was built on has changed.
    fn start_afresh(&mut self) -> Outcome<()> {
        (self.setup, self.tracker, self.observing) = (self.game.setup()?, self.game.tracker()?, Job::default());
        Ok(())
    }

    fn changed(&mut self) {
        let state = self.game.state();
        let proposal = state.shot.as_ref().and_then(|shot| state.field()?.propose(&shot.order).ok());
        (self.proposal, self.revision) = (proposal.map(Arc::new), self.revision + 1);
    }
}

fn fit(photo: &Photo, setup: &Setup, click: PixelPoint) -> Outcome<Base> {
    Ok(detect::fit_clicks(photo, setup, &[click])?.pop().ok_or("nothing is there")??.base)
}

/// Rules and forces go in with a calibration, which cannot be undone, so that a game is never left without them.
pub(super) fn opening_events(calibration: Calibration, state: &State, otherwise: Ruleset) -> Vec<Event> {
    let ruleset = state.rules.as_ref().map(HouseRules::ruleset).or(state.forces.as_ref().map(|forces| forces.ruleset));
    let ruleset = ruleset.unwrap_or(otherwise);
    let rules = state.rules.is_none().then(|| Event::Rules(Box::new(HouseRules::standard(ruleset))));
    let forces = state.forces.is_none().then(|| Event::Forces(Box::new(Forces::empty(ruleset))));
    [Event::Calibration(Box::new(calibration))].into_iter().chain(rules).chain(forces).collect()
}
