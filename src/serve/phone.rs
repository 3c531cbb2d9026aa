//! One phone: its seat, its snap, the screen that it was last sent, and what its gestures do.

use super::gesture::{Gesture, PlayerSession};
use super::refusal::{HttpResult, Refusal};
use super::scene::rounded;
use super::screens;
use super::sent::{Sent, SharedScreens};
use super::snap::{self, Snap};
use crate::app::{Preview, Queue, Session, Tasks, Ticket};
use crate::game::terms::{HouseRules, Rulers, Underway};
use crate::game::{Command, Player, sample};
use crate::panels::{Act, OnPhone, PhoneTab, Selection, typed_sizes};
use crate::units::LengthUnit;
use serde::Serialize;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const MOST_PHOTOS_WAITING: usize = 2;

/// The game on show, if there is one.
#[derive(Clone)]
pub struct Showing {
    pub game: Option<Session>,
    /// Goes up when another game is put on show.
    pub number: u64,
    pub unit: LengthUnit,
}

/// What a phone needs of the server.
pub trait Shared {
    fn showing(&self) -> Showing;
    fn tasks(&self) -> &Tasks;
    fn scans(&self) -> &Queue;
    fn screens(&self) -> &SharedScreens;
    fn hold(&self, phone: &str, side: usize) -> HttpResult<()>;
    /// False if a game is on show already.
    fn start_game(&self, game: &Session) -> bool;
}

pub struct Phone {
    id: String,
    tab: PhoneTab,
    seat: Option<Player>,
    /// Of the game that the seat and the selection are in.
    game_number: u64,
    in_game: Selection,
    in_snap: Selection,
    snap: Snap,
    /// A new one for each change to this phone alone.
    revision: u64,
    /// The screens that it has been sent since it or the game last moved on, with their stamps. The latest is last.
    shown: Vec<(String, Sent)>,
    /// The hash of all that those have in common.
    shown_since: u64,
    /// The table's latest announcement, and the notice that it last came to here.
    heard: Option<(PhoneTab, u64)>,
    notice: (u64, String),
    /// The hash of the last photo that it gave, with the game that took it and how many that had passed over.
    last_given: Option<u64>,
}

/// The answer to every request of a phone's.
#[derive(Serialize)]
pub struct Look {
    /// A later look has a greater one.
    serial: u64,
    /// It changes whenever anything here does.
    pub tag: String,
    /// It changes with the screen, and a gesture must quote it.
    stamp: String,
    status: Option<(&'static str, String)>,
    notice: (u64, String),
    /// Shown on either tab, for as long as it holds.
    unsaved: Option<String>,
    pub work: Option<Work>,
    most_bytes: usize,
    /// `None` for a phone that has it already.
    screen: Option<Sent>,
}

impl Look {
    /// For a phone whose last look had that tag.
    pub fn since(mut self, tag: &str) -> Self {
        self.screen.take_if(|_| tag.split_once('-').is_some_and(|(stamp, _)| stamp == self.stamp));
        self
    }
}

/// How a scan is going.
#[derive(Serialize)]
pub struct Work {
    doing: &'static str,
    share: f32,
    finds: Vec<Vec<[f32; 2]>>,
}

fn next_number() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(1);
    LAST.fetch_add(1, Ordering::Relaxed)
}

fn hash(of: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish()
}

impl Phone {
    pub fn new(id: &str) -> Self {
        let (seat, game_number, in_game, in_snap, snap, shown, heard, notice, last_given) = Default::default();
        let (id, tab, revision, shown_since) = (id.into(), PhoneTab::Snap, next_number(), 0);
        Self {
            id,
            tab,
            seat,
            game_number,
            in_game,
            in_snap,
            snap,
            revision,
            shown,
            shown_since,
            heard,
            notice,
            last_given,
        }
    }

    /// The game as this phone may see it. A seat that it has no right to is given up here, before anything is shown.
    fn game(&mut self, shared: &impl Shared) -> Option<PlayerSession> {
        let Showing { game, number, unit } = shared.showing();
        if std::mem::replace(&mut self.game_number, number) != number {
            (self.seat, self.in_game, self.heard, self.revision) = (None, Selection::default(), None, next_number());
            self.tab = if game.is_some() && self.snap.photo.is_none() { PhoneTab::Game } else { PhoneTab::Snap };
        }
        let (session, player) = (game?, self.seat.unwrap_or(Player::Watcher));
        let in_view = PlayerSession::new(session, player, unit);
        if self.may_sit(player, &in_view, shared).is_err() {
            (self.seat, self.in_game, self.revision) = (None, Selection::default(), next_number());
            return self.game(shared);
        }
        Some(in_view)
    }

    fn may_sit(&self, seat: Player, game: &PlayerSession, shared: &impl Shared) -> HttpResult<()> {
        let has_secrets = game.view().state.rules.as_ref().is_some_and(|rules| rules.ruleset().has_secrets());
        match seat {
            Player::Side(side) if has_secrets => shared.hold(&self.id, side),
            _ => Ok(()),
        }
    }

    /// The table under the open tab. A snap would be pre-measuring.
    fn in_view(&mut self, game: Option<PlayerSession>, shared: &impl Shared) -> Option<PlayerSession> {
        if self.tab == PhoneTab::Game {
            return game;
        }
        let session = self.snap.session.clone().filter(|_| !forbids_snaps(game.as_ref()))?;
        Some(PlayerSession::new(session, Player::Table, shared.showing().unit))
    }

    pub fn table(&mut self, shared: &impl Shared) -> Option<PlayerSession> {
        let game = self.game(shared);
        self.in_view(game, shared)
    }

    fn selection(&mut self) -> &mut Selection {
        if self.tab == PhoneTab::Game { &mut self.in_game } else { &mut self.in_snap }
    }

    pub fn look(&mut self, shared: &impl Shared) -> Look {
        self.look_at_table(shared).0
    }

    fn look_at_table(&mut self, shared: &impl Shared) -> (Look, Option<PlayerSession>) {
        if self.snap.poll() {
            (self.in_snap, self.heard, self.revision) = (Selection::default(), None, next_number());
        }
        let game = self.game(shared);
        let state =
            screens::TabState { tab: self.tab, has_game: game.is_some(), no_snaps: forbids_snaps(game.as_ref()) };
        let unsaved = game.as_ref().and_then(|game| game.table.unsaved.clone());
        let in_view = self.in_view(game, shared);
        let of_table = in_view.as_ref().map(|PlayerSession { table, unit, .. }| {
            (
                table.current_since,
                unit.symbol(),
                table.unaligned.is_some(),
                table.camera.is_some(),
                table.sample_photos_shown,
            )
        });
        let (since, drawn) = (hash((self.revision, state, of_table)), in_view.as_ref().map(|it| it.table.revision));
        if std::mem::replace(&mut self.shown_since, since) != since {
            self.shown.clear();
        }
        let stamp = format!("{:x}", hash((since, drawn)));
        let screen = match self.shown.last() {
            Some((shown, screen)) if *shown == stamp => screen.clone(),
            _ => {
                in_view.iter().for_each(|in_view| self.selection().keep_up(in_view.view()));
                let screen = match self.tab {
                    PhoneTab::Game => {
                        let of_game = hash((self.game_number, self.seat, state, of_table, drawn));
                        let make = || screens::game(state, in_view.as_ref(), &self.in_game, self.seat);
                        shared.screens().get_or_make(of_game, &self.in_game, make)
                    }
                    PhoneTab::Snap => Sent::new(screens::snap(state, in_view.as_ref(), &self.in_snap, &self.snap)),
                };
                self.shown.push_mut((stamp.clone(), screen)).1.clone()
            }
        };
        if let Some((count, words)) = in_view.as_ref().map(|in_view| &in_view.table.announced)
            && self.heard.replace((self.tab, *count)).is_some_and(|(tab, heard)| tab == self.tab && heard < *count)
        {
            self.notice = (next_number(), words.clone());
        }
        let status = in_view.as_ref().and_then(|in_view| in_view.table.status()).map(|(words, ink)| (words, ink.hex()));
        let underway = self.snap.underway().filter(|_| self.tab == PhoneTab::Snap);
        let of_work = underway.as_ref().map(|it| (it.doing, it.steps_done, it.finds.len()));
        let tag = format!("{stamp}-{:x}", hash((&status, self.notice.0, &unsaved, of_work)));
        let work = underway.map(|Underway { doing, steps_done, steps, finds }| Work {
            doing: if doing.is_empty() { "Getting ready…" } else { doing },
            share: steps_done as f32 / steps.max(1) as f32,
            finds: finds.into_iter().map(rounded).collect(),
        });
        let (serial, notice) = (next_number(), self.notice.clone());
        (
            Look {
                serial,
                tag,
                stamp,
                status,
                notice,
                unsaved,
                work,
                most_bytes: snap::MOST_BYTES,
                screen: Some(screen),
            },
            in_view,
        )
    }

    /// Only if nothing but more rings has come since the screen of that `stamp`, so that nothing is done twice or out of date.
    pub fn answer(&mut self, stamp: &str, gesture: Gesture, shared: &impl Shared) -> HttpResult<()> {
        let (_, in_view) = self.look_at_table(shared);
        let (_, screen) = self.shown.iter().find(|(shown, _)| shown == stamp).cloned().ok_or_else(Refusal::stale)?;
        // A photo that gave no scale has nothing to tap, and its screen says why.
        if in_view.is_none() && matches!(gesture, Gesture::Tap { .. }) {
            return Ok(());
        }
        let in_view = in_view.filter(|in_view| in_view.table.unaligned.is_none());
        let (in_view, mut selection) = (|| in_view.as_ref().ok_or_else(Refusal::stale), self.selection().clone());
        match gesture {
            Gesture::Tap { at, reach } => in_view()?.tap(at, reach, &mut selection, shared.scans())?,
            Gesture::Drag { by } => in_view()?.drag(by, &selection)?,
            Gesture::Press { control, typed } => match screen.act(control).cloned().ok_or_else(Refusal::stale)? {
                Act::Play(play) => in_view()?.press(play, &typed, &mut selection)?,
                act => return self.carry_out(act, &typed, shared).map(|()| self.revision = next_number()),
            },
        }
        (*self.selection(), self.revision) = (selection, next_number());
        Ok(())
    }

    fn carry_out(&mut self, act: Act, typed: &str, shared: &impl Shared) -> HttpResult<()> {
        let game = self.game(shared);
        let turn = || shared.scans().join().ok_or_else(Refusal::busy);
        let of_bases = |bases| Rulers { bases, ..Rulers::default() };
        match act {
            Act::Play(_) | Act::Verdict | Act::RulesFile | Act::OnPhone(OnPhone::Photo { .. }) => {}
            Act::OnPhone(OnPhone::Go(tab)) => self.tab = tab,
            Act::OnPhone(OnPhone::Sit(seat)) => {
                seat.zip(game).map_or(Ok(()), |(seat, game)| self.may_sit(seat, &game, shared))?;
                (self.seat, self.in_game) = (seat, Selection::default());
            }
            Act::OnPhone(OnPhone::Scale(rulers)) => self.rescale(Some(*rulers), game, turn()?, shared),
            Act::OnPhone(OnPhone::TypedScale) => {
                self.rescale(Some(of_bases(typed_sizes(typed)?)), game, turn()?, shared)
            }
            Act::BaseSize(Some(size)) if self.snap.is_measured_with(size) => self.snap.keep_size(),
            Act::BaseSize(size) => self.rescale(size.map(|size| of_bases(vec![size])), game, turn()?, shared),
            Act::Rules(ruleset) => {
                let in_view = self.in_view(game, shared).ok_or_else(Refusal::stale)?;
                in_view.send([Command::ChooseRules(ruleset)])?;
                self.snap.rules = Some(ruleset.map(HouseRules::standard));
            }
            Act::OnPhone(OnPhone::StartGame) => {
                if !self.snap.session.as_ref().is_some_and(|session| shared.start_game(session)) {
                    return Err(Refusal::stale());
                }
                self.drop_snap();
            }
            Act::OnPhone(OnPhone::SamplePhoto(index)) => {
                let game = game.ok_or_else(Refusal::stale)?;
                if !game.table.is_looking {
                    game.session.show_photo(Preview::new(sample::photo(index)?));
                }
            }
        }
        Ok(())
    }

    fn rescale(&mut self, rulers: Option<Rulers>, game: Option<PlayerSession>, turn: Ticket, shared: &impl Shared) {
        let aimed = self.snap.session.as_ref().and_then(|session| session.snapshot(Player::Table).view.aimed_pixels());
        self.snap.choose(rulers, aimed);
        self.survey(game, turn, shared);
    }

    fn survey(&mut self, game: Option<PlayerSession>, turn: Ticket, shared: &impl Shared) {
        self.snap.survey(shared.tasks(), game.and_then(|game| game.view().state.rules.clone()), turn);
    }

    /// Why a photo would be refused, which is worth knowing before it is sent.
    pub fn check_upload(&mut self, to: PhoneTab, shared: &impl Shared) -> HttpResult<Option<PlayerSession>> {
        let game = self.game(shared);
        let fault = match (to, &game) {
            (PhoneTab::Snap, game) => forbids_snaps(game.as_ref()).then_some(screens::NO_SNAPS),
            (PhoneTab::Game, Some(game)) if game.player == Player::Watcher => {
                Some("a watcher cannot add photos; choose a side")
            }
            (PhoneTab::Game, Some(game)) if game.table.camera.is_some() => {
                Some("this game's pictures come from its camera")
            }
            (PhoneTab::Game, Some(game)) if game.session.photos_waiting() >= MOST_PHOTOS_WAITING => {
                return Err(Refusal::busy());
            }
            (PhoneTab::Game, Some(game)) if game.table.picture.is_some() => None,
            (PhoneTab::Game, _) => Some("no game is set up on the laptop; start one there, or from a snap"),
        };
        fault.map_or(Ok(game), |fault| Err(Refusal::of(fault)))
    }

    pub fn take_photo(&mut self, to: PhoneTab, bytes: &[u8], shared: &impl Shared) -> HttpResult<()> {
        let (game, turn) = (self.check_upload(to, shared)?, shared.scans().join().ok_or_else(Refusal::busy)?);
        match game {
            Some(game) if to == PhoneTab::Game => {
                let given = Some(hash((bytes, self.game_number, game.table.photos_passed_over)));
                if self.last_given == given {
                    return Err(Refusal::of("the game has that photo already"));
                }
                let name = format!("Photo {}", game.view().state.frames + game.session.photos_waiting() + 1);
                let [width, height] = game.table.picture.map_or([0; 2], |picture| picture.photo().size());
                let own_pixels = u64::from(width) * u64::from(height);
                game.session.show_photo(turn.run(|| snap::decode(bytes, name, own_pixels))?);
                self.last_given = given;
            }
            game => {
                self.snap.set_photo(Some(turn.run(|| snap::decode(bytes, "Photo 1".into(), 0))?));
                self.survey(game, turn, shared);
            }
        }
        (self.tab, self.revision) = (to, next_number());
        Ok(())
    }

    /// The one on its screen, if that has this id.
    pub fn picture(&mut self, id: u64, shared: &impl Shared) -> Option<Arc<Preview>> {
        let on_table = self.table(shared).and_then(|in_view| in_view.table.picture);
        on_table.into_iter().chain(self.snap.photo.clone()).find(|picture| picture.id == id)
    }

    /// A later snap has a greater number.
    pub fn snap_taken(&self) -> Option<u64> {
        self.snap.photo.as_ref().map(|photo| photo.id)
    }

    /// The reason stays on its screen until the next photo.
    pub fn lose_snap(&mut self, why: &'static str) {
        self.drop_snap();
        (self.snap.let_go, self.notice) = (Some(why), (next_number(), why.into()));
    }

    fn drop_snap(&mut self) {
        self.snap.set_photo(None);
        self.revision = next_number();
    }
}

fn forbids_snaps(game: Option<&PlayerSession>) -> bool {
    game.is_some_and(|game| game.view().no_premeasuring)
}
