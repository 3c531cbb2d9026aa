//! What a phone is told each time that it asks: its screen, if that has changed, and how things stand.

use super::{Phone, Shared, forbids_snaps, hash, next_number};
use crate::game::terms::Underway;
use crate::panels::{PhoneTab, Selection};
use crate::phones::gesture::PlayerSession;
use crate::phones::scene::rounded;
use crate::phones::screens;
use crate::phones::sent::Sent;
use crate::phones::snap::{self};
use serde::Serialize;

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
    pub unsaved: Option<String>,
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

impl Phone {
    pub fn look(&mut self, shared: &impl Shared) -> Look {
        self.look_at_table(shared).0
    }

    pub(super) fn look_at_table(&mut self, shared: &impl Shared) -> (Look, Option<PlayerSession>) {
        if let Some(mended) = self.snap.poll() {
            self.follow_scenery(mended, shared);
            (self.in_snap, self.heard, self.revision) = (Selection::default(), None, next_number());
        }
        let game = self.game(shared);
        let has_map = self.own_map.is_some() || game.as_ref().is_some_and(|game| game.view().state.map.is_some());
        let (has_game, no_snaps, unit) = (game.is_some(), forbids_snaps(game.as_ref()), shared.showing().unit);
        let (library, club) = (shared.library(), self.club.clone().map(|rules| rules.ruleset().clone()));
        let state = screens::TabState { tab: self.tab, has_game, has_map, no_snaps, is_alone: library.is_some() };
        let mut walk = (self.is_walking && self.tab == PhoneTab::Snap).then(|| shared.walk());
        walk.iter_mut().for_each(|walk| walk.poll(&shared.tasks));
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
        let (since, drawn) = (
            hash((self.revision, state, of_table, walk.as_ref().map(|walk| walk.revision))),
            (
                in_view.as_ref().map(|it| (it.table.revision, state.is_alone && it.table.is_looking)),
                walk.as_ref().map(|walk| walk.walking().so_far),
            ),
        );
        if std::mem::replace(&mut self.shown_since, since) != since {
            self.shown.clear();
        }
        let stamp = format!("{:x}", hash((since, drawn)));
        let screen = match self.shown.last() {
            Some((shown, screen)) if *shown == stamp => screen.clone(),
            _ => {
                in_view.iter().for_each(|in_view| self.selection().keep_up(in_view.view()));
                let screen = match self.tab {
                    PhoneTab::Game if let Some((author, game)) = self.author.as_mut().zip(in_view.as_ref()) => {
                        if author.keep_up(&game.session, game.table.revision).is_err() {
                            self.notice = (next_number(), "That photo cannot be read from the saved game.".into());
                        }
                        Sent::new(screens::author(state, author, game))
                    }
                    PhoneTab::Game => {
                        let of_game =
                            hash((self.game_number, self.seat, library.map(|_| self.revision), state, of_table, drawn));
                        let make = || screens::game(state, in_view.as_ref(), &self.in_game, self.seat, club.as_ref());
                        shared.screens.get_or_make(of_game, &self.in_game, make)
                    }
                    PhoneTab::Snap if let Some(walk) = &walk => Sent::new(screens::walk(state, walk, unit)),
                    PhoneTab::Snap => {
                        Sent::new(screens::snap(state, in_view.as_ref(), &self.in_snap, &self.snap, club.as_ref()))
                    }
                    PhoneTab::Saved => {
                        let names = library.map(|it| it.games()).unwrap_or_default();
                        Sent::new(screens::saved(state, in_view.as_ref(), &names, unit))
                    }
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
        let underway = match self.tab {
            PhoneTab::Snap => walk.map_or_else(|| self.snap.underway(), |walk| walk.underway()),
            // A laptop's phones would all be asking it five times a second.
            PhoneTab::Game if state.is_alone => in_view.as_ref().and_then(|it| it.table.looking.clone()),
            _ => None,
        };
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
}
