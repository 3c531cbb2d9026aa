//! The photos that a phone sends, for its own snap or for the game.

use super::{Phone, Shared, forbids_snaps, hash, next_number};
use crate::game::Player;
use crate::game::terms::Shot;
use crate::panels::PhoneTab;
use crate::serve::gesture::PlayerSession;
use crate::serve::refusal::{HttpResult, Refusal};
use crate::serve::screens;
use crate::serve::snap::{self};

const MOST_PHOTOS_WAITING: usize = 2;

impl Phone {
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
            _ if self.is_walking => {
                let photo = turn.run(|| snap::decode(bytes, String::new(), 0))?;
                let mut walk = shared.walk();
                let name = format!("Photo {}", walk.walking().photos + 1);
                walk.add(Shot::new(name, photo.photo()))?;
                (shared.tasks().wake)();
            }
            game => {
                self.snap.set_photo(Some(turn.run(|| snap::decode(bytes, "Photo 1".into(), 0))?));
                self.survey(game, turn, shared);
            }
        }
        (self.tab, self.revision) = (to, next_number());
        Ok(())
    }
}
