//! Keeps a source running: holds its newest picture, gives up on it when it hangs, and opens it again.
//!
//! A driver can block for ever, so the thread that reads it is never joined. A second thread listens to it with a
//! time limit and simply leaves it behind.

use super::webcam::{self, Driver, Wanted, Webcam};
use super::{CameraError, Delivery, Held, Hold, Origin, Raw, Source, Status, folder, stream, video};
use crate::units::minutes_and_seconds;
use crate::vision::photo::{NamedPhoto, file_name};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Webcams send a few broken frames as they start; more than this in a row is worth telling the players.
const MOST_GARBAGE: u32 = 10;
/// Beyond this many stuck threads, opening the source again would only add another.
const MOST_STUCK: usize = 3;
/// For one step of a source. Each has shorter limits of its own, and gives a better reason.
const PATIENCE: Duration = Duration::from_secs(8);
const PATIENCE_WITH_A_STREAM: Duration = Duration::from_secs(60);
/// How long a healthy camera gets to put its controls back.
const CLOSING: Duration = Duration::from_secs(2);

static EVERY_FEED: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

pub struct Picture {
    pub named: NamedPhoto,
    /// If it is a video's frame, the times between which it is shown.
    pub filmed: Option<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub patience: Duration,
    pub retry: Duration,
}

type Opener = Arc<dyn Fn() -> Result<Box<dyn Source>, CameraError> + Send + Sync>;

struct State {
    newest: Option<Delivery>,
    status: Status,
    hold: Hold,
    held: Held,
    closing: bool,
    closed: bool,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_all();
    }

    fn wait_until(&self, limit: Duration, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), limit, |state| !ready(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn close(&self) {
        self.change(|state| state.closing = true);
        drop(self.wait_until(CLOSING, |state| state.closed));
    }
}

/// Waits for every camera to be put back as it was found. For when the program ends.
pub fn close_all() {
    let feeds = std::mem::take(&mut *EVERY_FEED.lock().unwrap_or_else(PoisonError::into_inner));
    feeds.iter().filter_map(Weak::upgrade).for_each(|feed| feed.close());
}

fn opener(origin: Origin, driver: Arc<dyn Driver>) -> Opener {
    match origin {
        Origin::Device { name, index, size, bus } => {
            let wanted = Mutex::new(Wanted { name, index, size, bus });
            Arc::new(move || {
                // A copy, so that a driver that hangs does not keep the lock.
                let lock = || wanted.lock().unwrap_or_else(PoisonError::into_inner);
                let mut copy = lock().clone();
                let opened = Webcam::open(&*driver, &mut copy);
                *lock() = copy;
                Ok(Box::new(opened?))
            })
        }
        Origin::Stream { url } => Arc::new(move || Ok(Box::new(stream::Stream::open(&url, stream::PATIENCE)?))),
        Origin::Video { path } => Arc::new(move || Ok(Box::new(video::Playback::open(&path)?))),
        Origin::Folder { path } => Arc::new(move || Ok(Box::new(folder::Watched::open(&path)?))),
    }
}

pub struct Feed {
    shared: Arc<Shared>,
    started: Instant,
    garbage: Option<(u32, String)>,
}

impl Feed {
    pub fn start(origin: Origin) -> Self {
        Self::with_driver(origin, webcam::system_driver())
    }

    pub fn with_driver(origin: Origin, driver: Arc<dyn Driver>) -> Self {
        let patience = if matches!(origin, Origin::Stream { .. }) { PATIENCE_WITH_A_STREAM } else { PATIENCE };
        Self::from_opener(opener(origin, driver), Timing { patience, retry: Duration::from_secs(1) })
    }

    /// JPEG frames with their times, as fast as they are taken. For the benchmark.
    pub fn of_film(frames: impl Iterator<Item = (Vec<u8>, [f64; 2])> + Clone + Send + Sync + 'static) -> Self {
        let open: Opener = Arc::new(move || Ok(Box::new(video::Unpaced(frames.clone()))));
        Self::from_opener(open, Timing { patience: PATIENCE, retry: PATIENCE })
    }

    pub(super) fn from_opener(open: Opener, timing: Timing) -> Self {
        let (status, hold, held) = (Status::Starting, Hold::Auto, Held::default());
        let state = State { newest: None, status, hold, held, closing: false, closed: false };
        let shared = Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() });
        EVERY_FEED.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::downgrade(&shared));
        let supervised = shared.clone();
        std::thread::spawn(move || {
            supervise(&supervised, &open, timing);
            supervised.change(|state| state.closed = true);
        });
        Self { shared, started: Instant::now(), garbage: None }
    }

    pub fn status(&self) -> Status {
        match (self.shared.state().status.clone(), &self.garbage) {
            (Status::Live, Some((count, cause))) if *count >= MOST_GARBAGE => {
                Status::Lost(CameraError::Garbled(cause.clone()))
            }
            (status, _) => status,
        }
    }

    /// Has a webcam hold its focus, exposure and white balance fixed, or leave them on auto, as it does at first.
    pub fn hold(&self, is_fixed: bool) {
        self.shared.change(|state| match state.hold {
            Hold::Fixed(_) if is_fixed => {}
            _ => state.hold = if is_fixed { Hold::Fixed(0) } else { Hold::Auto },
        });
    }

    /// Lets what is held settle afresh, and holds it again.
    pub fn refocus(&self) {
        self.shared.change(|state| {
            if let Hold::Fixed(count) = &mut state.hold {
                *count += 1;
            }
        });
    }

    pub fn held(&self) -> Held {
        self.shared.state().held.clone()
    }

    /// The newest picture, decoded on this thread, if a whole one comes within `limit`.
    /// A damaged live frame is passed over; a damaged file is the error.
    pub fn next(&mut self, limit: Duration) -> Result<Option<Picture>, CameraError> {
        let newest = self.shared.wait_until(limit, |state| state.newest.is_some()).newest.take();
        self.shared.changed.notify_all();
        let (raw, deliberate, filmed) = match newest {
            Some(Delivery::Live(raw)) => (raw, false, None),
            Some(Delivery::Still(raw)) => (raw, true, None),
            Some(Delivery::Filmed(raw, seconds)) => (raw, false, Some(seconds)),
            Some(Delivery::End(Some(early))) => return Err(CameraError::File(early)),
            _ => return Ok(None),
        };
        let seconds = filmed.map_or(self.started.elapsed().as_secs_f64(), |[from, _]| from);
        let (name, file_bytes) = match &raw {
            Raw::File(path) => (file_name(path), path.metadata().ok().map(|file| file.len())),
            _ => (format!("camera at {}", minutes_and_seconds(seconds)), None),
        };
        match raw.decode() {
            Ok(photo) => {
                self.garbage = None;
                Ok(Some(Picture { named: NamedPhoto { name, photo: photo.into(), file_bytes, deliberate }, filmed }))
            }
            Err(cause) if deliberate => Err(CameraError::File(cause)),
            Err(cause) => {
                self.garbage = Some((self.garbage.take().map_or(1, |(count, _)| count + 1), cause));
                Ok(None)
            }
        }
    }

    /// One picture, or the first reason why there is none.
    pub fn one_picture(&mut self, limit: Duration) -> Result<NamedPhoto, CameraError> {
        let deadline = Instant::now() + limit;
        loop {
            // Read before the picture, so that a source's last picture is not lost to its ending.
            let status = self.status();
            if let Some(frame) = self.next(Duration::from_millis(50))? {
                return Ok(frame.named);
            }
            match status {
                Status::Lost(error) => return Err(error),
                Status::Ended => return Err(CameraError::Ended),
                _ if Instant::now() > deadline => return Err(CameraError::Hung(limit.as_secs_f32())),
                _ => {}
            }
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.shared.close();
    }
}

type Report = Result<(Delivery, Held), CameraError>;

fn supervise(shared: &Arc<Shared>, open: &Opener, timing: Timing) {
    let mut readers: Vec<JoinHandle<()>> = Vec::new();
    loop {
        readers.retain(|reader| !reader.is_finished());
        if readers.len() < MOST_STUCK {
            let (reports, inbox) = sync_channel(0);
            let (open, steering) = (open.clone(), shared.clone());
            readers.push(std::thread::spawn(move || read(&open, &steering, &reports)));
            let ending = listen(shared, timing.patience, || inbox.recv_timeout(timing.patience));
            drop(inbox);
            match ending {
                Some(Status::Ended) => return shared.change(|state| state.status = Status::Ended),
                Some(lost) => shared.change(|state| (state.status, state.held) = (lost, Held::default())),
                // It answered a moment ago, and only whoever closes the feed waits, with a limit.
                None => return drop(readers.pop().map(JoinHandle::join)),
            }
        }
        if shared.wait_until(timing.retry, |state| state.closing).closing {
            return;
        }
    }
}

/// Passes pictures on until the source stops, and says how it did; `None` when the feed is closed first.
fn listen(
    shared: &Shared,
    patience: Duration,
    receive: impl Fn() -> Result<Report, RecvTimeoutError>,
) -> Option<Status> {
    while !shared.state().closing {
        let (step, held) = match receive() {
            Ok(Ok(report)) => report,
            Ok(Err(error)) => return Some(Status::Lost(error)),
            Err(RecvTimeoutError::Timeout) => return Some(Status::Lost(CameraError::Hung(patience.as_secs_f32()))),
            Err(RecvTimeoutError::Disconnected) => {
                return Some(Status::Lost(CameraError::Unplugged("its driver failed".into())));
            }
        };
        shared.state().held = held;
        let is_last = matches!(step, Delivery::End(_));
        match step {
            Delivery::Idle => continue,
            Delivery::End(None) => return Some(Status::Ended),
            Delivery::Live(_) => {}
            Delivery::Still(_) | Delivery::Filmed(..) | Delivery::End(_) => {
                let taken = |state: &State| state.newest.is_none() || state.closing;
                while !taken(&shared.wait_until(patience, taken)) {}
            }
        }
        shared.change(|state| (state.newest, state.status) = (Some(step), Status::Live));
        if is_last {
            return Some(Status::Ended);
        }
    }
    None
}

fn read(open: &Opener, shared: &Shared, reports: &SyncSender<Report>) {
    let mut source = match open() {
        Ok(source) => source,
        Err(error) => return drop(reports.send(Err(error))),
    };
    loop {
        let hold = shared.state().hold;
        source.hold(hold);
        let report = source.step().map(|step| (step, source.held()));
        let last = matches!(report, Err(_) | Ok((Delivery::End(_), _)));
        if reports.send(report).is_err() || last {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::scripted::{Cue, Script, eventually, grey_jpeg, grey_of};

    fn next_grey(feed: &mut Feed) -> u8 {
        grey_of(&eventually(|| feed.next(Duration::from_millis(20)).unwrap()).named.photo)
    }

    fn loss(feed: &Feed) -> CameraError {
        eventually(|| if let Status::Lost(error) = feed.status() { Some(error) } else { None })
    }

    #[test]
    fn a_slow_reader_gets_only_the_newest_frame() {
        let (script, mut feed) = Script::start();
        script.play([40, 80, 120].map(|grey| Cue::Frame(grey_jpeg(grey))));
        script.play([Cue::End]);
        eventually(|| (feed.status() == Status::Ended).then_some(()));
        assert_eq!(next_grey(&mut feed), 120);
        assert!(feed.next(Duration::ZERO).unwrap().is_none());
    }

    #[test]
    fn no_deliberate_photo_is_dropped() {
        let (script, mut feed) = Script::start();
        script.play([40, 80, 120].map(|grey| Cue::Photo(grey_jpeg(grey))));
        assert_eq!([(); 3].map(|()| next_grey(&mut feed)), [40, 80, 120]);
    }

    #[test]
    fn garbage_is_passed_over_and_reported_only_when_it_goes_on() {
        let (script, mut feed) = Script::start();
        for count in 1..=MOST_GARBAGE {
            script.play([Cue::Frame(grey_jpeg(40)[..300].to_vec())]);
            assert!(feed.next(Duration::from_secs(60)).unwrap().is_none());
            assert_eq!(feed.status() == Status::Live, count < MOST_GARBAGE);
        }
        script.play([Cue::Frame(grey_jpeg(80))]);
        assert_eq!((next_grey(&mut feed), feed.status()), (80, Status::Live));
    }

    #[test]
    fn it_comes_back_from_an_unplugging_a_hang_and_a_driver_panic() {
        let (script, mut feed) = Script::start();
        for (fault, words) in [(Cue::Unplug, "cable"), (Cue::Hang, "no picture came"), (Cue::Panic, "driver failed")] {
            script.play([fault]);
            let error = loss(&feed).to_string();
            assert!(error.contains(words), "{error}");
            script.play([Cue::Frame(grey_jpeg(160))]);
            assert_eq!((next_grey(&mut feed), feed.status()), (160, Status::Live));
        }
    }
}
