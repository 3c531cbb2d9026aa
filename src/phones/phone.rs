//! One phone: its seat, its snap, and what its gestures do.

#[cfg(target_family = "wasm")]
mod kept;
mod look;
mod pictures;
mod uploads;
mod walk;

#[cfg(target_family = "wasm")]
pub use kept::Kept;
pub use look::Look;
pub use pictures::{Drawing, Wanted};

use super::common::{Common, Showing};
use super::gesture::{Gesture, PlayerSession, Stamped};
use super::refusal::{HttpResult, Refusal};
use super::sent::Sent;
use super::snap::Snap;
use crate::game::terms::{HouseRules, Rulers};
use crate::game::{Command, Player, Result, lassoed, meant_by, sample};
use crate::panels::{Act, AuthorAct, OnPhone, PhoneTab, SavedAct, ScaleFrom, Selection, typed_sizes};
use crate::session::{Author, Ground, Preview, Session, Ticket};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

/// What a phone needs of its shell.
pub trait Shared: std::ops::Deref<Target = Common> {
    fn hold(&self, phone: &str, side: usize) -> HttpResult<()>;
    /// An error if the game on show must stay.
    fn start_game(&self, game: &Session) -> Result<()>;
    /// `None` where a laptop keeps the games.
    fn library(&self) -> Option<&dyn Library> {
        None
    }
}

/// The games of a phone that has no laptop.
pub trait Library {
    /// Their names, the latest first.
    fn games(&self) -> Vec<String>;
    fn press(&self, act: SavedAct) -> Result<()>;
}

#[derive(Default)]
pub struct Phone {
    id: String,
    tab: PhoneTab,
    seat: Option<Player>,
    /// Of the game that the seat and the selection are in.
    game_number: u64,
    in_game: Selection,
    in_snap: Selection,
    /// Its Game tab shows the report that is being written.
    author: Option<Author>,
    snap: Snap,
    /// Its Snap tab shows the walk, which its photos then join.
    is_walking: bool,
    /// The last file of rules that it gave.
    club: Option<HouseRules>,
    /// A map that it made while another game was on show.
    own_map: Option<Ground>,
    /// What its last snap was placed on.
    ground: Option<Ground>,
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
        Self { id: id.into(), revision: next_number(), ..Self::default() }
    }

    /// The game as this phone may see it. A seat that it has no right to is given up here, before anything is shown.
    fn game(&mut self, shared: &impl Shared) -> Option<PlayerSession> {
        let Showing { game, number, unit } = shared.showing().clone();
        if std::mem::replace(&mut self.game_number, number) != number {
            (self.seat, self.in_game, self.heard, self.revision) =
                (shared.library().map(|_| Player::Table), Selection::default(), None, next_number());
            (self.own_map, self.ground, self.author) = (None, None, None);
            self.tab = if game.is_some() && self.snap.photo.is_none() && !self.is_walking {
                PhoneTab::Game
            } else {
                PhoneTab::Snap
            };
        }
        let (session, player) = (game?, self.seat.unwrap_or(Player::Watcher));
        let in_view = PlayerSession::new(session, player, unit);
        if self.may_sit(player, &in_view, shared).is_err() {
            (self.seat, self.in_game, self.author, self.revision) = (None, Selection::default(), None, next_number());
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
        if self.tab != PhoneTab::Snap {
            return game;
        }
        let session = self.snap.session.clone().filter(|_| !forbids_snaps(game.as_ref()) && !self.is_walking)?;
        Some(PlayerSession::new(session, Player::Table, shared.showing().unit))
    }

    pub fn table(&mut self, shared: &impl Shared) -> Option<PlayerSession> {
        let game = self.game(shared);
        self.in_view(game, shared)
    }

    fn selection(&mut self) -> &mut Selection {
        if self.tab != PhoneTab::Snap { &mut self.in_game } else { &mut self.in_snap }
    }

    /// Only if nothing but more rings has come since the screen of its stamp, so that nothing is done twice or out of date.
    pub fn answer(&mut self, Stamped { stamp, gesture }: Stamped, shared: &impl Shared) -> HttpResult<()> {
        let (_, in_view) = self.look_at_table(shared);
        let (_, screen) = self.shown.iter().find(|(shown, _)| *shown == stamp).cloned().ok_or_else(Refusal::stale)?;
        if let (Gesture::Tap { at, reach }, true) = (&gesture, self.is_walking && self.tab == PhoneTab::Snap) {
            shared.walk().strike_out(*at, *reach);
            return Ok(());
        }
        if let Some((author, game)) = self.author.as_mut().filter(|_| self.tab == PhoneTab::Game).zip(in_view.as_ref())
            && let Some((ends, reach)) = gesture.ends()
        {
            self.revision = next_number();
            return Ok(author.stroke(ends, reach, &game.session, game.player)?);
        }
        // A photo that gave no scale has nothing to tap, and its screen says why.
        if in_view.is_none() && matches!(gesture, Gesture::Tap { .. }) {
            return Ok(());
        }
        let in_view = in_view.filter(|in_view| in_view.table.unaligned.is_none());
        let (in_view, mut selection) = (|| in_view.as_ref().ok_or_else(Refusal::stale), self.selection().clone());
        match gesture {
            Gesture::Tap { at, reach } => in_view()?.tap(at, reach, &mut selection, &shared.scans)?,
            Gesture::Stroke { points, .. } => {
                let state = &in_view()?.view().state;
                selection.lasso.iter_mut().for_each(|units| *units = meant_by(state, lassoed(state, &points)).0);
            }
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
        let turn = || shared.scans.join().ok_or_else(Refusal::busy);
        let of_bases = |bases| Rulers { bases, ..Rulers::default() };
        match act {
            Act::Play(_)
            | Act::Verdict
            | Act::RulesFile
            | Act::WeaponsFile(_)
            | Act::WalkPhotos
            | Act::WalkFilm
            | Act::OnPhone(OnPhone::Photo { .. } | OnPhone::OpenGameFile | OnPhone::Report(_) | OnPhone::GameFile(_)) =>
                {}
            Act::Author(AuthorAct::Close) => self.author = None,
            Act::Author(act) => {
                let game = game.ok_or_else(Refusal::stale)?;
                self.tab = PhoneTab::Game;
                self.author.get_or_insert_default().press(act, typed, &game.session, game.player)?;
            }
            Act::OnPhone(OnPhone::StopLooking) => game.iter().for_each(|game| game.session.stop_looking()),
            Act::OnPhone(OnPhone::ProposeSquads) => {
                let game = game.ok_or_else(Refusal::stale)?;
                let picture = game.table.picture.as_ref().ok_or_else(Refusal::stale)?;
                self.in_game.proposed = Some(shared.tasks.shelf.propose_squads(&game.view().state, picture.photo())?);
            }
            Act::OnPhone(OnPhone::Saved(act)) => {
                let library = shared.library().ok_or_else(Refusal::stale)?;
                self.open_game(shared, || library.press(act))?;
            }
            Act::OnPhone(OnPhone::Go(tab)) => self.tab = tab,
            Act::OnPhone(OnPhone::Sit(seat)) => {
                seat.zip(game).map_or(Ok(()), |(seat, game)| self.may_sit(seat, &game, shared))?;
                (self.seat, self.in_game, self.author) = (seat, Selection::default(), None);
            }
            Act::ScaleFrom(ScaleFrom::Sheet(paper)) => {
                self.rescale(Some(Rulers::sheet(paper.size_in(), None)), game, turn()?, shared)
            }
            Act::ScaleFrom(_) | Act::TypedRuler | Act::Sheet(..) => {}
            Act::TypedBaseSize => self.rescale(Some(of_bases(typed_sizes(typed)?)), game, turn()?, shared),
            Act::BaseSize(Some(size)) if self.snap.is_measured_with(size) => self.snap.keep_size(),
            Act::BaseSize(size) => self.rescale(size.map(|size| of_bases(vec![size])), game, turn()?, shared),
            Act::Rules(ruleset) => {
                let in_view = self.in_view(game, shared).ok_or_else(Refusal::stale)?;
                let own = self.club.clone().filter(|club| Some(club.ruleset()) == ruleset.as_ref());
                in_view.send(
                    [Command::ChooseRules(ruleset.clone())].into_iter().chain(own.clone().map(Command::SetRules)),
                )?;
                self.snap.rules = Some(own.or(ruleset.as_ref().map(HouseRules::standard)));
            }
            Act::OnPhone(OnPhone::StartWalk) => self.is_walking = true,
            Act::Walk(act) => self.walk_on(act, typed, game, shared)?,
            Act::OnPhone(OnPhone::StartGame) => {
                shared.start_game(self.snap.session.as_ref().ok_or_else(Refusal::stale)?)?;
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

    /// Goes to the game that `open` puts on show, if it puts one.
    pub fn open_game(&mut self, shared: &impl Shared, open: impl FnOnce() -> Result<()>) -> HttpResult<()> {
        let (tab, number) = (self.tab, self.game_number);
        open()?;
        let is_new = self.game(shared).is_some() && self.game_number != number;
        (self.tab, self.revision) = (if is_new { PhoneTab::Game } else { tab }, next_number());
        Ok(())
    }

    fn rescale(&mut self, rulers: Option<Rulers>, game: Option<PlayerSession>, turn: Ticket, shared: &impl Shared) {
        let aimed = self.snap.session.as_ref().and_then(|session| session.snapshot(Player::Table).view.aimed_pixels());
        self.snap.choose(rulers, aimed);
        self.survey(game, turn, shared);
    }

    fn survey(&mut self, game: Option<PlayerSession>, turn: Ticket, shared: &impl Shared) {
        let ground = self.own_map.clone().or_else(|| Ground::of(&game.as_ref()?.table));
        self.ground = ground.map(|ground| ground.after(self.ground.as_ref()));
        self.snap.survey(
            &shared.tasks,
            self.ground.clone(),
            game.and_then(|game| game.view().state.rules.clone()),
            turn,
        );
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
