//! A phone's part in the walk round the table.

use super::{Phone, Shared};
use crate::game::terms::Piece;
use crate::game::{Command, Player};
use crate::panels::{PhoneTab, WalkAct};
use crate::phones::gesture::PlayerSession;
use crate::phones::refusal::{HttpResult, Refusal};
use crate::session::Ground;

impl Phone {
    /// Moves the map's pieces to where a snap has shown them. A watcher's snap changes nothing but itself.
    pub(super) fn follow_scenery(&mut self, mended: Vec<Piece>, shared: &impl Shared) {
        let game = self.game(shared).filter(|_| self.ground.is_some() && self.seat != Some(Player::Watcher));
        for piece in mended {
            match (&mut self.own_map, &game) {
                (Some(own), _) => own.mend(piece),
                // The game tells its screens itself if it cannot be saved.
                (None, Some(game)) => _ = game.session.send(Player::Table, Command::ReplacePiece(piece)),
                (None, None) => {}
            }
        }
    }

    /// A map that is taken starts a game, unless one is on show. Either way this phone's snaps are then placed on it.
    pub(super) fn walk_on(
        &mut self,
        act: WalkAct,
        typed: &str,
        game: Option<PlayerSession>,
        shared: &impl Shared,
    ) -> HttpResult<()> {
        let turn = matches!(act, WalkAct::Make).then(|| shared.scans.join().ok_or_else(Refusal::busy)).transpose()?;
        let rules = game.and_then(|game| game.view().state.rules.clone());
        let taken = shared.walk().press(act, typed, &shared.tasks, turn, rules)?;
        if let Some(session) = &taken {
            let is_started = shared.start_game(session).is_ok();
            self.game(shared);
            self.own_map = Ground::of(&session.snapshot(Player::Table)).filter(|_| !is_started);
            self.drop_snap();
            shared.walk().press(WalkAct::Discard, "", &shared.tasks, None, None)?;
        }
        (self.is_walking, self.tab) = (taken.is_none() && !matches!(act, WalkAct::Discard), PhoneTab::Snap);
        (shared.tasks.wake)();
        Ok(())
    }
}
