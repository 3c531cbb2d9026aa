//! What a session's lock guards: the game, and the slow work that is under way for it or waiting.

mod jobs;

use super::saving::{Saved, Saving, Shelf};
use super::{Camera, Job, News, Origin, Preview, Snapshot, Wake};
use crate::game::{Command, Game, NewTable, Player, Reply, Result, Reviewed, Seen, View, sample};
use crate::rules::Ruleset;
use crate::table::{Base, BaseSpec};
use crate::units::PixelPoint;
use crate::vision::calib::{Calibration, Lens};
use std::collections::VecDeque;
use std::sync::Arc;

/// A finished set-up, with the picture that it fits.
pub struct TableSetUp {
    pub picture: Arc<Preview>,
    pub calibration: Calibration,
    pub lens: Option<Lens>,
    pub bases: Vec<BaseSpec>,
}

pub struct Worker {
    pub game: Game,
    pub camera: Option<Box<dyn Camera>>,
    pub waiting: VecDeque<Arc<Preview>>,
    pub news: Vec<News>,
    /// Has the session's thread call [`Worker::advance`].
    pub nudge: Wake,
    /// The table's own, which is drawn many times a second.
    view: Arc<View>,
    /// Those of the other players who have asked since the last change.
    views: Vec<(Player, Arc<View>)>,
    pub revision: u64,
    /// The first revision from which a command still means what it did. More rings change no command's meaning.
    pub current_since: u64,
    pub listener: Option<Wake>,
    announced: (u64, String),
    sample_photos_shown: Option<usize>,
    picture: Option<Arc<Preview>>,
    measured: Option<(Arc<Preview>, Calibration)>,
    unaligned: Option<String>,
    obstructed: bool,
    held: bool,
    pub saving: Saving,
    photos_passed_over: u64,
    observing: Job<Seen>,
    /// The picture that is being observed.
    observed: Option<Arc<Preview>>,
    clicks: VecDeque<(Player, PixelPoint)>,
    fitting: Job<Base>,
    reviewing: Job<Option<Reviewed>>,
    ringing: Job<Vec<Base>>,
    remembering: Job<()>,
    /// The forces as the shelf last heard of them, or as the game was opened with.
    remembered: Option<crate::rules::Forces>,
}

impl Worker {
    pub fn new(mut game: Game, shelf: Shelf, nudge: Wake) -> Result<Self> {
        game.log_to_save().keep_unsaved();
        // Why they cannot be read is told when the players next change them.
        game.armoury = shelf.armoury().unwrap_or_default();
        let view = Arc::new(game.view(Player::Table));
        let picture =
            game.picture()?.map(|photo| Preview::named(view.state.title.as_deref().unwrap_or_default(), photo));
        Ok(Self {
            measured: picture.clone().zip(view.state.key_frame.as_ref().map(|key| key.calibration.clone())),
            sample_photos_shown: sample::photos_shown(&game),
            remembered: game.log().state().forces.clone(),
            game,
            camera: None,
            waiting: VecDeque::new(),
            news: Vec::new(),
            nudge,
            view,
            views: Vec::new(),
            revision: 0,
            current_since: 0,
            listener: None,
            announced: Default::default(),
            picture,
            unaligned: None,
            obstructed: false,
            held: false,
            saving: Saving::new(shelf),
            photos_passed_over: 0,
            observing: Job::default(),
            observed: None,
            clicks: VecDeque::new(),
            fitting: Job::default(),
            reviewing: Job::default(),
            ringing: Job::default(),
            remembering: Job::default(),
        })
    }

    fn view(&mut self, player: Player) -> Arc<View> {
        if player == Player::Table {
            return self.view.clone();
        }
        let known = self.views.iter().find(|(whose, _)| *whose == player).map(|(_, view)| view.clone());
        known.unwrap_or_else(|| {
            let view = Arc::new(self.game.view(player));
            self.views.push((player, view.clone()));
            view
        })
    }

    /// For every screen, and not only the table's.
    fn announce(&mut self, words: String) {
        self.announced = (self.announced.0 + 1, words.clone());
        self.news.push(News::Said(words));
    }

    pub fn snapshot(&mut self, player: Player) -> Snapshot {
        Snapshot {
            view: self.view(player),
            announced: self.announced.clone(),
            revision: self.revision,
            current_since: self.current_since,
            picture: self.picture.clone(),
            measured: self.measured.clone(),
            camera: self.camera.as_ref().map(|camera| camera.state()),
            unaligned: self.unaligned.clone(),
            obstructed: self.obstructed,
            is_looking: self.observing.is_running() || (!self.held && !self.waiting.is_empty()),
            looking: self.observing.is_running().then(|| self.game.progress.now()),
            is_learning: self.reviewing.is_running() || self.game.has_lessons_to_learn(),
            is_ringing: self.ringing.is_running() || self.game.has_more_to_ring(),
            is_fitting: self.fitting.is_running() || !self.clicks.is_empty(),
            file: self.game.path().map(Into::into),
            unsaved: self.saving.warning(),
            photos_passed_over: self.photos_passed_over,
            sample_photos_shown: self.sample_photos_shown.filter(|_| self.camera.is_none()),
        }
    }

    pub fn apply(&mut self, player: Player, command: Command) -> Result<()> {
        match command {
            Command::FindBase(pixel) => {
                self.clicks.push_back((player, pixel));
                (self.nudge)();
                return Ok(());
            }
            Command::NameSides(_) | Command::Muster(_) | Command::Enlist { .. } => {
                self.saving.is_needed = true;
                (self.nudge)();
            }
            Command::Fill(..) => {
                // Another table may have changed them since.
                self.game.armoury = self.saving.shelf.armoury()?;
                let filled = self.game.apply(player, command);
                self.changed();
                return filled.and_then(|_| self.saving.shelf.keep_armoury(self.game.armoury.clone()));
            }
            Command::NoPremeasuring(_) => {}
            _ => self.saving.is_needed = true,
        }
        if let Reply::Said(words) = self.game.apply(player, command)? {
            self.announce(words);
        }
        self.changed();
        Ok(())
    }

    pub fn use_table(&mut self, set_up: TableSetUp, ruleset: Option<&Ruleset>) -> Result<()> {
        let (TableSetUp { picture, calibration, bases, .. }, state) = (set_up, &self.view.state);
        if state.calibration.as_ref() == Some(&calibration) && state.bases == bases && self.unaligned.is_none() {
            return Ok(());
        }
        let table =
            NewTable { picture: &picture.source, calibration, bases, ruleset, has_camera: self.camera.is_some() };
        let (opening, is_other) = self.game.opening_for(table);
        let is_new = is_other || state.calibration.is_none();
        if is_other {
            self.save();
            if let Some(warning) = self.saving.warning() {
                return Err(format!(
                    "this set-up starts a new game, so the present one must be saved first. {warning}"
                )
                .into());
            }
            if self.game.path().is_some() {
                self.news.push(News::Said("This set-up starts a new game. The one before it is saved.".into()));
            }
            self.game.armoury = std::mem::take(&mut self.game).armoury;
            self.saving.is_needed = false;
            self.game.log_to_save().keep_unsaved();
            (self.observing, self.fitting, self.reviewing, self.ringing) = Default::default();
        }
        self.game.set_up(opening)?;
        // Photos that players have sent meanwhile still wait their turn.
        let earlier = self.picture.replace(picture.clone()).map(|earlier| earlier.id);
        self.waiting.retain(|it| !is_other && self.camera.is_none() && Some(it.id) != earlier && it.id != picture.id);
        self.waiting.push_front(picture);
        self.unaligned = None;
        // A video has been playing all through the set-up.
        if let Some(video) = self.camera.as_ref().filter(|_| is_new).and_then(|it| it.rewound(&self.nudge)) {
            self.attach(Some(video));
        }
        self.changed();
        Ok(())
    }

    pub fn keep_empty_table(&mut self) -> Result<()> {
        let kept = self.game.keep_empty_table();
        self.changed();
        kept
    }

    pub fn show_photo(&mut self, photo: Arc<Preview>) {
        self.waiting.push_back(photo);
        (self.nudge)();
    }

    pub fn attach(&mut self, camera: Option<Box<dyn Camera>>) {
        self.held |= camera.is_some();
        (self.camera, self.unaligned) = (camera, None);
    }

    pub fn hold(&mut self, held: bool) {
        if std::mem::replace(&mut self.held, held) == held {
            return;
        }
        if let Some(camera) = &self.camera {
            match self.view.state.calibration.as_ref().filter(|_| !held) {
                Some(table) => camera.follow(table),
                None => camera.stop_following(),
            }
            // A camera shows the table again by itself, but a folder has nothing more until the next photo is taken.
            if matches!(camera.state().origin, Origin::Folder { .. }) && !held && self.waiting.is_empty() {
                self.waiting.extend(camera.state().newest);
            }
        }
        (self.nudge)();
    }

    /// With nowhere to save, the evening still goes on.
    pub fn save(&mut self) {
        match self.saving.attempt(&mut self.game) {
            None => return,
            Some(Saved::Not(error)) => self.news.push(News::Failed(format!("this game is not being saved: {error}"))),
            Some(Saved::Again) => self.announce("The game is being saved again, and nothing was lost.".into()),
            Some(Saved::Apart(cause, path)) => {
                self.announced = (self.announced.0 + 1, format!("The game is now saved under a new name, as {cause}."));
                self.news.push(News::Failed(format!("the game is now saved in {}, as {cause}", path.display())));
            }
        }
        (self.nudge)();
    }

    /// Lets the camera go. True while a photo that the game has accepted is still on its way into the file.
    pub fn wind_down(&mut self) -> bool {
        // What a held camera showed is of figures that were still being put back.
        if self.camera.take().is_some() {
            self.saving.is_needed |= self.observing.is_running();
            self.waiting.retain(|_| !self.held);
        }
        self.hold(false);
        let state = &self.view.state;
        let is_kept = self.game.path().is_some() || (self.saving.is_wanted && state.frames > 0);
        is_kept && state.calibration.is_some() && (self.observing.is_running() || !self.waiting.is_empty())
    }

    fn changed(&mut self) {
        self.redraw();
        self.current_since = self.revision;
    }

    fn redraw(&mut self) {
        if self.saving.is_due() {
            self.save();
        }
        self.views.clear();
        self.sample_photos_shown = sample::photos_shown(&self.game);
        (self.view, self.revision) = (Arc::new(self.game.view(Player::Table)), self.revision + 1);
        (self.nudge)();
    }
}
