//! What a session's lock guards: the game, and the slow work that is under way for it or waiting.

use super::saving::{Saved, Saving, without_paths};
use super::watcher::Watcher;
use super::{Job, News, Origin, Preview, Snapshot, TableSetUp, Wake};
use crate::devices::Feed;
use crate::game::{
    Arrival, Command, Game, Observed, Opening, PHOTOS_LOOKED_AHEAD, Player, Reply, Result, Reviewed, Seen, View, sample,
};
use crate::rules::{HouseRules, Ruleset};
use crate::table::Base;
use crate::units::{PixelPoint, UnitId, sentence};
use crate::vision::calib::Calibration;
use crate::vision::track::Later;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Worker {
    pub game: Game,
    pub camera: Option<Watcher>,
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
}

impl Worker {
    pub fn new(mut game: Game, games_folder: PathBuf, nudge: Wake) -> Result<Self> {
        game.log_to_save().keep_unsaved();
        let view = Arc::new(game.view(Player::Table));
        let picture =
            game.picture()?.map(|photo| Preview::named(view.state.title.as_deref().unwrap_or_default(), photo));
        Ok(Self {
            measured: picture.clone().zip(view.state.key_frame.as_ref().map(|key| key.calibration.clone())),
            sample_photos_shown: sample::photos_shown(&game),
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
            saving: Saving::new(games_folder),
            photos_passed_over: 0,
            observing: Job::default(),
            observed: None,
            clicks: VecDeque::new(),
            fitting: Job::default(),
            reviewing: Job::default(),
            ringing: Job::default(),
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
            camera: self.camera.as_ref().map(Watcher::state),
            unaligned: self.unaligned.clone(),
            obstructed: self.obstructed,
            is_looking: self.observing.is_running() || (!self.held && !self.waiting.is_empty()),
            first_look: (self.observing.is_running() && self.view.state.frames == 0).then(|| self.game.progress.now()),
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
            Command::NoPremeasuring(_) => {}
            _ => self.saving.is_needed = true,
        }
        if let Reply::Said(words) = self.game.apply(player, command)? {
            self.announce(words);
        }
        self.changed();
        Ok(())
    }

    pub fn use_table(&mut self, set_up: TableSetUp, ruleset: Option<Ruleset>) -> Result<()> {
        let (TableSetUp { picture, calibration, bases, .. }, before) = (set_up, self.view.clone());
        let state = &before.state;
        let is_same = state.calibration.as_ref() == Some(&calibration);
        if is_same && state.bases == bases && self.unaligned.is_none() {
            return Ok(());
        }
        // In a lone photo, better corners move every place, and there is no play to lose.
        let is_remeasured = state.calibration.is_some() && !is_same && self.camera.is_none() && !before.has_forces();
        let mut opening = Opening { picture: Some(picture.photo().clone()), bases: Some(bases), ..Opening::default() };
        let is_other = self.game.is_other_table(&calibration) || is_remeasured;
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
            let is_same_size = state.calibration.as_ref().is_some_and(|own| own.size_in() == calibration.size_in());
            opening.terrain = is_same_size.then(|| state.terrain.clone());
            (self.game, self.saving.is_needed) = (Game::default(), false);
            self.game.log_to_save().keep_unsaved();
            (self.observing, self.fitting, self.reviewing, self.ringing) = Default::default();
        }
        let is_new = is_other || state.calibration.is_none();
        let stem = Path::new(&picture.source.name).file_stem().filter(|_| is_new && self.camera.is_none());
        opening.title = stem.map(|stem| stem.to_string_lossy().into());
        opening.rules = ruleset.filter(|_| is_new).map(HouseRules::standard);
        self.game.set_up(Opening { calibration: Some(calibration), ..opening })?;
        // Photos that players have sent meanwhile still wait their turn.
        let earlier = self.picture.replace(picture.clone()).map(|earlier| earlier.id);
        self.waiting.retain(|it| !is_other && self.camera.is_none() && Some(it.id) != earlier && it.id != picture.id);
        self.waiting.push_front(picture);
        self.unaligned = None;
        // A video has been playing all through the set-up.
        if let Some(video @ Origin::Video { .. }) = self.camera.as_ref().map(|it| it.origin.clone()).filter(|_| is_new)
        {
            self.attach(Some(Watcher::start(Feed::start(video.clone()), video, &self.nudge)));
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

    pub fn attach(&mut self, camera: Option<Watcher>) {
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
            if matches!(camera.origin, Origin::Folder { .. }) && !held && self.waiting.is_empty() {
                self.waiting.extend(camera.state().newest);
            }
        }
        (self.nudge)();
    }

    /// Takes in whatever the jobs have finished, and starts what is waiting. It never waits for them. Gives the
    /// listener, to be woken once the lock is let go.
    pub fn advance(&mut self) -> Option<Wake> {
        let steps = [
            Self::accept_photo,
            Self::accept_base,
            Self::accept_review,
            Self::ring_the_rest,
            Self::start_review,
            Self::start_observing,
            Self::start_fitting,
        ];
        let failures: Vec<_> = steps.into_iter().filter_map(|step| Some(step(self).err()?.to_string())).collect();
        self.news.extend(failures.into_iter().map(News::Failed).chain(self.camera.iter().flat_map(Watcher::take_news)));
        if self.saving.is_due() {
            self.save();
        }
        self.listener.clone()
    }

    fn start_observing(&mut self) -> Result<()> {
        if self.held
            || self.observing.is_running()
            || self.ringing.is_running()
            || self.view.state.calibration.is_none()
        {
            return Ok(());
        }
        if let Some(picture) = self.waiting.pop_front().or_else(|| self.camera.as_ref()?.take_still()) {
            let later = self.waiting.iter().take(PHOTOS_LOOKED_AHEAD).map(|it| it.photo().clone());
            let arrival = match self.camera.as_ref().map(|camera| &camera.origin) {
                None | Some(Origin::Folder { .. }) => {
                    Arrival::Taken(later.map(|it| Box::new(|| Some(it)) as Later).collect())
                }
                Some(_) => Arrival::Filmed,
            };
            match self.game.begin_observing(picture.source.clone(), arrival) {
                Ok(observation) => {
                    self.observed = Some(picture);
                    self.observing = Job::start(&self.nudge, move || Ok(observation.run()));
                }
                Err(cause) => self.pass_over(&picture, cause),
            }
        }
        Ok(())
    }

    /// Whoever sent the photo may be on any screen, and may send it again.
    fn pass_over(&mut self, picture: &Preview, cause: Box<dyn std::error::Error + Send + Sync>) {
        let name = &picture.source.name;
        self.news.push(News::Failed(format!("{name} was passed over: {cause}")));
        self.announced = (self.announced.0 + 1, format!("{name} was passed over: {}.", without_paths(cause)));
        self.photos_passed_over += 1;
        (self.nudge)();
    }

    fn accept_photo(&mut self) -> Result<()> {
        if let Some(seen) = self.observing.finished()
            && let Some(picture) = self.observed.take()
            && let Err(cause) = seen.map_err(Into::into).and_then(|seen| self.record_photo(seen, picture.clone()))
        {
            self.pass_over(&picture, cause);
        }
        Ok(())
    }

    fn record_photo(&mut self, seen: Seen, picture: Arc<Preview>) -> Result<()> {
        // One photo that has only been looked at is nothing to lose.
        self.saving.is_needed |= self.camera.is_some() || self.view.state.frames > 0;
        match self.game.finish_observing(seen)? {
            Observed::Overtaken if self.camera.is_none() && self.view.state.frames > 0 => {
                return Err("the table was set up again meanwhile; add it again".into());
            }
            Observed::Overtaken => {}
            Observed::Unchanged => self.unaligned = None,
            Observed::Unaligned(cause) => self.unaligned = Some(cause),
            Observed::Unplaced => {
                let name = &picture.source.name;
                self.announce(format!("{name} is kept for the report, but could not be placed on the table."));
                self.changed();
            }
            Observed::Accepted { calibration, camera_moved, obstructed, warning } => {
                if let Some(camera) = self.camera.as_ref().filter(|_| camera_moved) {
                    camera.follow(&calibration);
                    self.announce("The camera moved, and is lined up with the table again.".into());
                }
                warning.into_iter().for_each(|warning| self.announce(sentence(warning) + "."));
                self.measured = Some((picture.clone(), *calibration));
                (self.picture, self.unaligned, self.obstructed) = (Some(picture), None, obstructed);
                self.changed();
            }
        }
        Ok(())
    }

    fn start_fitting(&mut self) -> Result<()> {
        if let Some((player, pixel)) = self.clicks.pop_front_if(|_| !self.fitting.is_running()) {
            let click = self.game.click(player, pixel).inspect_err(|_| (self.nudge)())?;
            self.fitting = Job::start(&self.nudge, move || click.fit());
        }
        Ok(())
    }

    fn accept_base(&mut self) -> Result<()> {
        if let Some(base) = self.fitting.finished().transpose()? {
            let unit = self.adopt(base)?;
            self.news.push(News::Found(unit));
        }
        Ok(())
    }

    pub fn adopt(&mut self, base: Base) -> Result<UnitId> {
        self.saving.is_needed = true;
        let unit = self.game.adopt(base)?;
        self.changed();
        Ok(unit)
    }

    fn ring_the_rest(&mut self) -> Result<()> {
        if let Some(ringing) = self.game.begin_ringing() {
            self.ringing = Job::start(&self.nudge, move || ringing.run());
        }
        if let Some(bases) = self.ringing.finished().transpose()? {
            self.game.ring(bases)?;
            self.redraw();
        }
        Ok(())
    }

    fn start_review(&mut self) -> Result<()> {
        if !self.reviewing.is_running()
            && let Some(review) = self.game.begin_review()?
        {
            self.reviewing = Job::start(&self.nudge, move || review.run());
        }
        Ok(())
    }

    fn accept_review(&mut self) -> Result<()> {
        if let Some(reviewed) = self.reviewing.finished().transpose()?.flatten() {
            self.news.extend(self.game.learn(reviewed)?.map(News::Said));
            self.changed();
        }
        Ok(())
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
