//! The server on loopback, asked as a phone asks it. `tests/phone` drives the page itself, in a browser.

mod limits;
mod map;
mod play;
mod saving;
mod secrets;
mod snap;

use super::Server;
use crate::app::{Session, Tasks};
use crate::game::tests::{CALIBRATION, at_the_crossroads, true_bases};
use crate::game::{Command, Player};
use crate::units::{LengthUnit, UnitId};
use crate::workloads::visitor::Visitor;
use std::net::Ipv4Addr;
use std::sync::Arc;

/// Units of the sample, by their place in its truth.
const ALLY: UnitId = UnitId(12);
const ENEMY: UnitId = UnitId(18);

struct Club {
    server: Server,
    tasks: Tasks,
    folder: tempfile::TempDir,
}

impl Club {
    fn open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tasks = Tasks::new(Arc::new(|| {}), folder.path().join("games"));
        Self { server: Server::start((Ipv4Addr::LOCALHOST, 0).into(), tasks.clone()).unwrap(), tasks, folder }
    }

    /// The sample's figures under Simples, after these commands.
    fn playing(commands: impl IntoIterator<Item = Command>) -> (Self, Session) {
        let club = Self::open();
        let session = club.tasks.session(at_the_crossroads(true_bases(0))).unwrap();
        commands.into_iter().for_each(|command| session.send(Player::Table, command).unwrap());
        club.server.show(Some(&session), LengthUnit::Inch);
        (club, session)
    }

    fn url(&self) -> String {
        self.server.invitations().remove(0).url
    }

    fn phone(&self, id: &str) -> Visitor {
        Visitor::join(&self.url(), id).unwrap()
    }

    fn seated(&self, seat: &str) -> Visitor {
        let mut phone = self.phone(seat);
        phone.press(seat).unwrap();
        phone
    }
}

/// On the sample's small table every hidden unit would be in plain sight, and turned up at once.
fn in_fog() -> Command {
    let mut rules = crate::rules::HouseRules::standard(&crate::rules::Ruleset::BLAZE_AWAY);
    rules.set("seen_within.open", "20mm").unwrap();
    Command::SetRules(rules)
}

fn pixel_of(unit: UnitId) -> [f64; 2] {
    let base = true_bases(0)[unit.0 as usize - 1];
    CALIBRATION.image_from_table(base.footprint.at, base.ground_in).unwrap().into()
}

fn entries(session: &Session) -> usize {
    session.with_game(|game| game.log().entries().len())
}

#[track_caller]
fn refused<T>(outcome: Result<T, Box<dyn std::error::Error>>, status: u16, words: &str) {
    let refusal = outcome.err().expect("it was not refused").to_string();
    assert!(refusal.starts_with(&status.to_string()) && refusal.contains(words), "{refusal}");
}

impl Visitor {
    fn refresh(&mut self) -> &mut Self {
        self.ask("view", "", None).unwrap();
        self
    }

    #[track_caller]
    fn expect(&self, words: &str) {
        assert!(self.words().contains(words), "\"{words}\" is not among {}", self.words());
    }

    fn aim(&mut self, shooter: UnitId, target: UnitId) {
        [shooter, target].into_iter().for_each(|unit| self.tap(pixel_of(unit)).unwrap());
    }

    /// Until no scan is under way for its snap, and no photo is being looked at.
    fn settle(&mut self) {
        while !self.look["work"].is_null() || !self.look["status"].is_null() {
            self.wait_for_change().unwrap();
        }
    }
}
