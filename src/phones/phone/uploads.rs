//! The files that a phone sends: photos, for its own snap or for the game, and a club's rules.

use super::{Phone, Shared, forbids_snaps, hash, next_number};
use crate::game::terms::{HouseRules, Shot, text_of};
use crate::game::{Command, Player};
use crate::panels::PhoneTab;
use crate::phones::gesture::PlayerSession;
use crate::phones::refusal::{HttpResult, Refusal};
use crate::phones::screens;
use crate::phones::snap;
use crate::session::Preview;
use std::sync::Arc;

const MOST_PHOTOS_WAITING: usize = 2;

pub(super) fn snapped(bytes: &[u8]) -> HttpResult<Arc<Preview>> {
    snap::decode(bytes, "Photo 1".into(), 0)
}

impl Phone {
    /// For the table in view, and for later snaps.
    pub fn take_rules(&mut self, bytes: &[u8], shared: &impl Shared) -> HttpResult<()> {
        let in_view = self.table(shared).filter(|it| !it.view().has_forces()).ok_or_else(Refusal::stale)?;
        let text = text_of(bytes, "that file".as_ref()).map_err(Refusal::of)?;
        let rules = HouseRules::parse_any(&text, None).map_err(Refusal::of)?;
        // The first aims again at the bases that were being tried.
        in_view.send([Command::ChooseRules(Some(rules.ruleset().clone())), Command::SetRules(rules.clone())])?;
        (self.snap.rules, self.club, self.revision) = (Some(Some(rules.clone())), Some(rules), next_number());
        Ok(())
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
            _ => Some("no game is set up; open one, or start one from a snap"),
        };
        fault.map_or(Ok(game), |fault| Err(Refusal::of(fault)))
    }

    pub fn take_photo(&mut self, to: PhoneTab, bytes: &[u8], shared: &impl Shared) -> HttpResult<()> {
        let (game, turn) = (self.check_upload(to, shared)?, shared.scans.join().ok_or_else(Refusal::busy)?);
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
                (shared.tasks.wake)();
            }
            game => {
                self.snap.set_photo(Some(turn.run(|| snapped(bytes))?));
                self.survey(game, turn, shared);
            }
        }
        (self.tab, self.revision) = (to, next_number());
        Ok(())
    }
}
