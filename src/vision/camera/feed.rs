//! Keeps a source running: holds its newest picture, gives up on it when it hangs, and opens it again.
//!
//! A driver can block for ever, so the thread that reads it is never joined. A second thread listens to it with a
//! time limit and simply leaves it behind.

use super::{CameraError, Delivery, Origin, Raw, Source};
use crate::vision::photo::{NamedPhoto, file_name};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Webcams send a few broken frames as they start; more than this in a row is worth telling the players.
const MOST_GARBAGE: u32 = 10;
/// Beyond this many stuck threads, opening the source again would only add another.
const MOST_STUCK: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Starting,
    Live,
    /// It is tried again by itself.
    Lost(CameraError),
    Ended,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub patience: Duration,
    pub retry: Duration,
}

type Opener = Arc<dyn Fn() -> Result<Box<dyn Source>, CameraError> + Send + Sync>;

struct State {
    newest: Option<(Raw, bool)>,
    status: Status,
    locked: Vec<&'static str>,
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
}

pub struct Feed {
    shared: Arc<Shared>,
    started: Instant,
    garbage: Option<(u32, String)>,
}

impl Feed {
    pub fn start(origin: Origin) -> Self {
        let timing = Timing { patience: Duration::from_secs(8), retry: Duration::from_secs(1) };
        Self::from_opener(Arc::new(move || origin.open()), timing)
    }

    pub(super) fn from_opener(open: Opener, timing: Timing) -> Self {
        let state = State { newest: None, status: Status::Starting, locked: Vec::new(), closing: false, closed: false };
        let shared = Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() });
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

    /// Which of focus, exposure and white balance are held fixed.
    pub fn locked(&self) -> Vec<&'static str> {
        self.shared.state().locked.clone()
    }

    /// The newest picture, decoded on this thread, if a whole one comes within `limit`.
    /// A damaged live frame is passed over; a damaged file is the error.
    pub fn next(&mut self, limit: Duration) -> Result<Option<NamedPhoto>, CameraError> {
        let newest = self.shared.wait_until(limit, |state| state.newest.is_some()).newest.take();
        let Some((raw, deliberate)) = newest else { return Ok(None) };
        self.shared.changed.notify_all();
        let seconds = self.started.elapsed().as_secs();
        let (name, file_bytes) = match &raw {
            Raw::File(path) => (file_name(path), path.metadata().ok().map(|file| file.len())),
            _ => (format!("camera at {}:{:02}", seconds / 60, seconds % 60), None),
        };
        match raw.decode() {
            Ok(photo) => {
                self.garbage = None;
                Ok(Some(NamedPhoto { name, photo: photo.into(), file_bytes, deliberate }))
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
                return Ok(frame);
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
    /// Gives a healthy camera a moment to put its controls back.
    fn drop(&mut self) {
        self.shared.change(|state| state.closing = true);
        drop(self.shared.wait_until(Duration::from_secs(1), |state| state.closed));
    }
}

type Report = Result<(Delivery, Vec<&'static str>), CameraError>;

fn supervise(shared: &Shared, open: &Opener, timing: Timing) {
    let mut readers: Vec<JoinHandle<()>> = Vec::new();
    loop {
        readers.retain(|reader| !reader.is_finished());
        if readers.len() < MOST_STUCK {
            let (reports, inbox) = sync_channel(0);
            let open = open.clone();
            readers.push(std::thread::spawn(move || read(&open, &reports)));
            let ending = listen(shared, timing.patience, || inbox.recv_timeout(timing.patience));
            drop(inbox);
            match ending {
                Some(Status::Ended) => return shared.change(|state| state.status = Status::Ended),
                Some(lost) => shared.change(|state| state.status = lost),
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
        let (step, locked) = match receive() {
            Ok(Ok(report)) => report,
            Ok(Err(error)) => return Some(Status::Lost(error)),
            Err(RecvTimeoutError::Timeout) => return Some(Status::Lost(CameraError::Hung(patience.as_secs_f32()))),
            Err(RecvTimeoutError::Disconnected) => {
                return Some(Status::Lost(CameraError::Unplugged("its driver failed".into())));
            }
        };
        let newest = match step {
            Delivery::Live(raw) => (raw, false),
            Delivery::Still(raw) => {
                let taken = |state: &State| state.newest.is_none() || state.closing;
                while !taken(&shared.wait_until(patience, taken)) {}
                (raw, true)
            }
            Delivery::Idle => continue,
            Delivery::End => return Some(Status::Ended),
        };
        shared.change(|state| (state.newest, state.status, state.locked) = (Some(newest), Status::Live, locked));
    }
    None
}

fn read(open: &Opener, reports: &SyncSender<Report>) {
    let mut source = match open() {
        Ok(source) => source,
        Err(error) => return drop(reports.send(Err(error))),
    };
    loop {
        let report = source.step().map(|step| (step, source.locked()));
        let last = matches!(report, Err(_) | Ok((Delivery::End, _)));
        if reports.send(report).is_err() || last {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::camera::scripted::{Cue, Script, eventually, grey_jpeg, grey_of};

    fn next_grey(feed: &mut Feed) -> u8 {
        grey_of(&eventually(|| feed.next(Duration::from_millis(20)).unwrap()).photo)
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
