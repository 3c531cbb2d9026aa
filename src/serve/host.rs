//! What all the phones share: the game on show, the lobby, and the queue of scans.

use super::lobby::Lobby;
use crate::game::Result;
use crate::phones::{Common, HttpResult, Phone, Shared, Showing, locked};
use crate::session::{Session, Stale, Tasks, Wake};
use crate::units::LengthUnit;
use std::sync::{Arc, Mutex, MutexGuard};
use tokio::sync::{Semaphore, watch};

const MOST_UPLOADS: usize = 6;
/// Each holds a photo of up to 12 megapixels in memory.
pub const MOST_SNAPS: usize = 6;

pub struct Host {
    lobby: Mutex<Lobby<Phone>>,
    /// By a phone, and not yet taken up by the window.
    started: Mutex<Option<Session>>,
    changes: watch::Sender<()>,
    /// Its jobs wake the phones as well.
    common: Common,
    pub uploads: Semaphore,
    /// Verdicts and enlargements are drawn one at a time.
    pub easel: Arc<Semaphore>,
}

impl std::ops::Deref for Host {
    type Target = Common;

    fn deref(&self) -> &Common {
        &self.common
    }
}

impl Host {
    pub fn new(Tasks { wake, shelf }: Tasks) -> Self {
        let changes = watch::Sender::new(());
        let phones = changes.clone();
        let wake: Wake = Arc::new(move || {
            phones.send_replace(());
            wake();
        });
        Self {
            lobby: Mutex::default(),
            started: Mutex::default(),
            changes,
            common: Common::new(Tasks { wake, shelf }, LengthUnit::Inch),
            uploads: Semaphore::new(MOST_UPLOADS),
            easel: Arc::new(Semaphore::new(1)),
        }
    }

    pub fn lobby(&self) -> MutexGuard<'_, Lobby<Phone>> {
        locked(&self.lobby)
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn show(&self, game: Option<&Session>, unit: LengthUnit) {
        let mut showing = self.showing();
        let is_same =
            game.zip(showing.game.as_ref()).map_or(game.is_none() && showing.game.is_none(), |(a, b)| a.is_same(b));
        // The window has yet to hear of a game that a phone has just started.
        if (is_same && showing.unit == unit) || (game.is_none() && locked(&self.started).is_some()) {
            return;
        }
        showing.unit = unit;
        if !is_same {
            self.put_on_show(&mut showing, game);
        }
        self.changed();
    }

    fn put_on_show(&self, showing: &mut Showing, game: Option<&Session>) {
        let phones = self.changes.clone();
        game.inspect(|game| game.set_listener(Arc::new(move || phones.send_replace(()))));
        (showing.game, showing.number) = (game.cloned(), showing.number + 1);
        self.lobby().free_the_sides();
    }

    pub fn take_started(&self) -> Option<Session> {
        locked(&self.started).take()
    }

    /// Lets go of the oldest snaps.
    pub async fn make_room(self: Arc<Self>) {
        let (phones, mut holding) = (self.lobby().phones(), Vec::new());
        for phone in &phones {
            holding.extend(phone.lock().await.snap_taken().map(|taken| (taken, phone)));
        }
        holding.sort_by_key(|(taken, _)| std::cmp::Reverse(*taken));
        for (_, phone) in holding.into_iter().skip(MOST_SNAPS) {
            phone.lock().await.lose_snap("Your snap was let go, to make room for newer ones. Send it again.");
            self.changed();
        }
    }
}

impl Shared for Host {
    fn hold(&self, phone: &str, side: usize) -> HttpResult<()> {
        self.lobby().hold(phone, side, super::address::is_own)
    }

    fn start_game(&self, game: &Session) -> Result<()> {
        let mut showing = self.showing();
        let is_free = showing.game.is_none();
        if is_free {
            game.set_saved(true);
            game.file();
            *locked(&self.started) = Some(game.clone());
            self.put_on_show(&mut showing, Some(game));
            (self.tasks.wake)();
        }
        Ok(is_free.then_some(()).ok_or(Stale)?)
    }
}
