//! Watches a camera on its own thread, and hands over a picture each time the table comes to rest.

use crate::devices::{Feed, Picture};
use crate::game::Result;
use crate::session::{Camera, CameraError, CameraState, Held, News, Origin, Preview, Session, Status, Wake};
use crate::units::sentence;
use crate::vision::calib::Calibration;
use crate::vision::photo::NamedPhoto;
use crate::vision::track::{Missed, Motion, Stillness};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Looking more often would only spend a laptop's battery on decoding.
const BETWEEN_LOOKS: Duration = Duration::from_millis(140);

struct Shared {
    state: CameraState,
    /// The picture waiting to be measured.
    waiting: Option<Arc<Preview>>,
    news: Vec<News>,
    is_fixed: bool,
    must_refocus: bool,
    /// Watch this table from now on, starting afresh.
    table: Option<Calibration>,
    /// Someone takes the stills, so a chosen photo must wait its turn.
    followed: bool,
    /// The live picture is on screen.
    shown: bool,
    closing: bool,
}

struct Watcher {
    shared: Arc<Mutex<Shared>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    fn start(feed: Feed, origin: Origin, wake: &Wake) -> Box<Self> {
        let shared = Arc::new(Mutex::new(Shared {
            state: CameraState { origin, status: Status::Starting, moving: false, held: Held::default(), newest: None },
            waiting: None,
            news: Vec::new(),
            is_fixed: false,
            must_refocus: false,
            table: None,
            followed: false,
            shown: true,
            closing: false,
        }));
        let (watched, wake) = (shared.clone(), wake.clone());
        std::thread::spawn(move || watch(feed, &watched, &wake));
        Box::new(Self { shared })
    }
}

impl Camera for Watcher {
    fn state(&self) -> CameraState {
        lock(&self.shared).state.clone()
    }

    fn set_shown(&self, shown: bool) {
        lock(&self.shared).shown = shown;
    }

    fn follow(&self, table: &Calibration) {
        let mut shared = lock(&self.shared);
        (shared.table, shared.followed) = (Some(table.clone()), true);
    }

    fn stop_following(&self) {
        let mut shared = lock(&self.shared);
        (shared.waiting, shared.followed) = (None, false);
    }

    fn take_still(&self) -> Option<Arc<Preview>> {
        lock(&self.shared).waiting.take()
    }

    fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut lock(&self.shared).news)
    }

    fn fix_controls(&self, is_fixed: bool) {
        lock(&self.shared).is_fixed = is_fixed;
    }

    fn refocus(&self) {
        lock(&self.shared).must_refocus = true;
    }

    fn rewound(&self, wake: &Wake) -> Option<Box<dyn Camera>> {
        let video = Some(self.state().origin).filter(|origin| matches!(origin, Origin::Video { .. }))?;
        Some(Self::start(Feed::start(video.clone()), video, wake))
    }
}

impl Session {
    /// As [`Session::attach`].
    pub fn use_camera(&self, origin: Option<Origin>) {
        self.use_feed(origin.map(|origin| (Feed::start(origin.clone()), origin)));
    }

    pub fn use_feed(&self, feed: Option<(Feed, Origin)>) {
        self.attach(|wake| feed.map(|(feed, origin)| Watcher::start(feed, origin, wake) as Box<dyn Camera>));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        lock(&self.shared).closing = true;
    }
}

fn watch(mut feed: Feed, shared: &Mutex<Shared>, wake: &Wake) {
    let started = Instant::now();
    let mut stillness = Stillness::new(None);
    let is_video = matches!(lock(shared).state.origin, Origin::Video { .. });
    loop {
        let looked = Instant::now();
        let mut now = lock(shared);
        if now.closing {
            return;
        }
        feed.hold(now.is_fixed);
        if std::mem::take(&mut now.must_refocus) {
            feed.refocus();
        }
        if let Some(table) = now.table.take() {
            stillness = Stillness::new(Some(&table));
        }
        // A file can wait its turn, so nothing of it is lost.
        let is_queued = now.followed && now.waiting.as_ref().is_some_and(|it| is_video || it.source.deliberate);
        drop(now);

        let next = if is_queued { Ok(None) } else { feed.next(BETWEEN_LOOKS) };
        let seconds = started.elapsed().as_secs_f64();
        let seen = next.map(|picture| picture.map(|picture| judge(picture, &mut stillness, seconds)));
        let (status, held) = (feed.status(), feed.held());
        if held.is_adjusting && status == Status::Live {
            stillness.pause();
        }
        let told = if is_video { Missed::in_a_video } else { Missed::just_now };
        let missed = stillness.take_missed().iter().map(|missed| News::Said(sentence(told(missed)) + ".")).collect();
        if lock(shared).take_in(seen, status, held, missed) {
            wake();
        }
        if is_queued || !is_video {
            std::thread::sleep(BETWEEN_LOOKS.saturating_sub(looked.elapsed()));
        }
    }
}

type Seen = Result<Option<(Arc<Preview>, Motion)>, CameraError>;

impl Shared {
    /// Says whether it is worth waking anyone for.
    fn take_in(&mut self, seen: Seen, status: Status, held: Held, missed: Vec<News>) -> bool {
        let (was_moving, mut is_news) = (self.state.moving, status != self.state.status || held != self.state.held);
        match seen {
            Ok(Some((still, motion))) => {
                (self.state.newest, self.state.moving) = (Some(still.clone()), motion == Motion::Moving);
                is_news |= self.shown || motion == Motion::Settled;
                if motion == Motion::Settled && self.followed {
                    self.waiting = Some(still);
                }
            }
            Ok(None) => self.state.moving &= status == Status::Live,
            Err(error) => self.news.push(News::Failed(error.to_string())),
        }
        if self.followed {
            self.news.extend(missed);
        }
        (self.state.status, self.state.held) = (status, held);
        is_news || was_moving != self.state.moving || !self.news.is_empty()
    }
}

fn judge(Picture { named, filmed }: Picture, stillness: &mut Stillness, seconds: f64) -> (Arc<Preview>, Motion) {
    let motion = match filmed {
        _ if named.deliberate => Motion::Settled,
        Some(seconds) => stillness.watch_filmed(&named.photo.pixels, seconds),
        None => stillness.watch(&named.photo.pixels, seconds),
    };
    (Preview::new(named), motion)
}

/// One picture, and which of the camera's controls were held fixed for it.
pub fn snap(origin: &Origin) -> Result<(NamedPhoto, Vec<&'static str>)> {
    let mut feed = Feed::start(origin.clone());
    feed.hold(true);
    // A camera that is really stuck says so sooner.
    let patience = Duration::from_secs(if matches!(origin, Origin::Folder { .. }) { 2 } else { 90 });
    match (feed.one_picture(patience), origin) {
        (Err(CameraError::Hung(_)), Origin::Folder { path }) => {
            Err(format!("no photo is in {}; put one there, or name a camera", path.display()).into())
        }
        (photo, _) => Ok((photo?, feed.held().locked)),
    }
}
