//! Watches a camera on its own thread, and hands over a picture each time the table comes to rest.

use super::{Preview, Wake};
use crate::game::Outcome;
use crate::vision::calib::Calibration;
use crate::vision::camera::{CameraError, Feed, Origin, Status};
use crate::vision::photo::NamedPhoto;
use crate::vision::track::{Motion, Stillness};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Looking more often would only spend a laptop's battery on decoding.
const BETWEEN_LOOKS: Duration = Duration::from_millis(140);

#[derive(Clone)]
pub struct CameraState {
    pub origin: Origin,
    pub status: Status,
    /// Something is moving over the table.
    pub moving: bool,
    /// Which of focus, exposure and white balance are held fixed.
    pub locked: Vec<&'static str>,
    pub newest: Option<Arc<Preview>>,
}

struct Shared {
    state: CameraState,
    /// The picture waiting to be measured.
    waiting: Option<Arc<Preview>>,
    unreadable: Option<String>,
    /// Watch this table from now on, starting afresh.
    table: Option<Calibration>,
    /// Someone takes the stills, so a chosen photo must wait its turn.
    followed: bool,
    /// The live picture is on screen.
    shown: bool,
    closing: bool,
}

pub struct Watcher {
    pub origin: Origin,
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<()>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn start(feed: Feed, origin: Origin, wake: &Wake) -> Self {
        let shared = Arc::new(Mutex::new(Shared {
            state: CameraState {
                origin: origin.clone(),
                status: Status::Starting,
                moving: false,
                locked: Vec::new(),
                newest: None,
            },
            waiting: None,
            unreadable: None,
            table: None,
            followed: false,
            shown: true,
            closing: false,
        }));
        let (watched, wake) = (shared.clone(), wake.clone());
        Self { origin, shared, thread: Some(std::thread::spawn(move || watch(feed, &watched, &wake))) }
    }

    pub fn state(&self) -> CameraState {
        lock(&self.shared).state.clone()
    }

    /// Whether each new frame is worth waking the window for.
    pub fn set_shown(&self, shown: bool) {
        lock(&self.shared).shown = shown;
    }

    /// Looks only at this table from now on, and hands over the next rest even if nothing has changed.
    pub fn follow(&self, table: &Calibration) {
        let mut shared = lock(&self.shared);
        (shared.table, shared.followed) = (Some(table.clone()), true);
    }

    /// Shows the newest picture only, with no queue behind it.
    pub fn stop_following(&self) {
        let mut shared = lock(&self.shared);
        (shared.waiting, shared.followed) = (None, false);
    }

    pub fn take_still(&self) -> Option<Arc<Preview>> {
        lock(&self.shared).waiting.take()
    }

    /// Why a photo in a watched folder was passed over, once.
    pub fn take_unreadable(&self) -> Option<String> {
        lock(&self.shared).unreadable.take()
    }

    /// Waits for the camera to be put back as it was found. For when the program ends.
    pub fn close(mut self) {
        let thread = self.thread.take();
        drop(self);
        thread.map(JoinHandle::join);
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
    loop {
        let looked = Instant::now();
        let (closing, table, queued) = {
            let mut shared = lock(shared);
            (
                shared.closing,
                shared.table.take(),
                shared.followed && shared.waiting.as_ref().is_some_and(|it| it.source.deliberate),
            )
        };
        if closing {
            return;
        }
        if let Some(table) = table {
            stillness = Stillness::new(Some(&table));
        }
        let next = if queued { Ok(None) } else { feed.next(BETWEEN_LOOKS) };
        let seconds = started.elapsed().as_secs_f64();
        let seen = next.map(|frame| frame.map(|frame| judge(frame, &mut stillness, seconds)));
        let status = feed.status();

        let mut now = lock(shared);
        let before = (now.state.status.clone(), now.state.moving);
        let mut news = false;
        match seen {
            Ok(Some((still, motion))) => {
                (now.state.newest, now.state.moving) = (Some(still.clone()), motion == Motion::Moving);
                news = now.shown || motion == Motion::Settled;
                if motion == Motion::Settled && now.followed {
                    now.waiting = Some(still);
                }
            }
            Ok(None) => now.state.moving &= status == Status::Live,
            Err(error) => (now.unreadable, news) = (Some(error.to_string()), true),
        }
        (now.state.status, now.state.locked) = (status, feed.locked());
        news |= before != (now.state.status.clone(), now.state.moving);
        drop(now);
        if news {
            wake();
        }
        std::thread::sleep(BETWEEN_LOOKS.saturating_sub(looked.elapsed()));
    }
}

fn judge(frame: NamedPhoto, stillness: &mut Stillness, seconds: f64) -> (Arc<Preview>, Motion) {
    let motion = if frame.deliberate { Motion::Settled } else { stillness.watch(&frame.photo.pixels, seconds) };
    (Preview::new(frame), motion)
}

/// One picture, and which of the camera's controls were held fixed for it.
pub fn snap(origin: &Origin) -> Outcome<(NamedPhoto, Vec<&'static str>)> {
    let mut feed = Feed::start(origin.clone());
    let patience = Duration::from_secs(if matches!(origin, Origin::Folder { .. }) { 2 } else { 15 });
    match (feed.one_picture(patience), origin) {
        (Err(CameraError::Hung(_)), Origin::Folder { path }) => {
            Err(format!("no photo is in {}; put one there, or name a camera", path.display()).into())
        }
        (photo, _) => Ok((photo?, feed.locked())),
    }
}
