//! The core, played with no window and, where it can be, no detector.

mod evening;
pub mod log;
mod muster;
pub mod play;
mod snapshot;
mod views;

use super::*;
use crate::rules::HouseRules;
use crate::table::{Base, Footprint, Rim, Spread, Terrain};
use crate::units::UnitId;
use crate::vision::calib::Calibration;
use crate::vision::track::Update;
use std::sync::LazyLock;

static SURVEY: LazyLock<Survey> = LazyLock::new(|| sample::survey().unwrap());
pub static CALIBRATION: LazyLock<Calibration> = LazyLock::new(|| SURVEY.calibration().clone());

/// The bases in one of the sample's photos, as its renderer placed them.
pub fn true_bases(photo: usize) -> Vec<Base> {
    let truth: serde_json::Value =
        serde_json::from_str(include_str!("../../../samples/crossroads/truth.json")).unwrap();
    let base = |unit: &serde_json::Value| {
        let footprint: Footprint = serde_json::from_value(unit.clone()).unwrap();
        let spread = Spread { centre_in: 0.02, ..Spread::default() };
        Base { rim: Rim::Fitted, spread, ..Base::declared(footprint, unit["ground_in"].as_f64().unwrap()) }
    };
    truth["photos"][photo]["units"].as_array().unwrap().iter().map(base).collect()
}

pub fn true_range(shooter: UnitId, target: UnitId) -> f64 {
    let bases = true_bases(0);
    bases[shooter.0 as usize - 1].footprint.gap_to(&bases[target.0 as usize - 1].footprint)
}

/// The sample's first photo with these bases on it, and no rules.
pub fn measuring(bases: Vec<Base>, terrain: Terrain) -> Game {
    let mut game = Game::default();
    game.set_up(Opening { calibration: Some(CALIBRATION.clone()), terrain: Some(terrain), ..Opening::default() })
        .unwrap();
    game.accept(&SURVEY.photo, Update { appeared: bases, ..Update::nothing(&CALIBRATION) }).unwrap();
    game
}

/// The sample's first photo with these bases on it, all plain riflemen under Simples.
pub fn at_the_crossroads(bases: Vec<Base>) -> Game {
    let mut game = measuring(bases, SURVEY.terrain().clone());
    let mut forces = sample::muster(game.state());
    forces.units.iter_mut().for_each(|profile| profile.sheet = Default::default());
    let (calibration, rules) = (Some(CALIBRATION.clone()), Some(HouseRules::standard(&sample::ruleset())));
    game.set_up(Opening { calibration, rules, forces: Some(forces), ..Opening::default() }).unwrap();
    game
}

/// Makes it the game's picture, with no look at it.
pub fn show(game: &mut Game, photo: &crate::vision::photo::NamedPhoto) {
    game.accept(photo, Update { camera_moved: true, ..Update::nothing(&CALIBRATION) }).unwrap();
}

/// As the camera reports a move.
pub fn see_move(game: &mut Game, unit: UnitId, to: crate::units::TablePoint) {
    let base = game.state().troops.get(unit).unwrap().base;
    let (from, base) = (base.footprint.at, Base { footprint: Footprint { at: to, ..base.footprint }, ..base });
    let distance = crate::units::Measured { inches: from.distance_to(to), uncertainty_in: 0.05 };
    let changes = vec![crate::table::Change::Moved { unit, from, base, distance }];
    game.accept(&SURVEY.photo, Update { changes, ..Update::nothing(&CALIBRATION) }).unwrap();
}

/// Gives the action under way this seed.
pub fn load_the_dice(game: &mut Game, seed: u64) {
    let loaded = |event: &Event| match event.clone() {
        Event::Shot(Some(pending)) => Event::Shot(Some(crate::record::PendingAction { seed, ..pending })),
        other => other,
    };
    // Never dropped, so the log stays as it is retold.
    std::mem::forget(game.log.retold(|events, _| events.iter().map(loaded).collect()));
}

pub fn events(game: &Game) -> Vec<Event> {
    game.log.entries().iter().flat_map(|entry| entry.events.clone()).collect()
}

impl Game {
    #[track_caller]
    fn play(&mut self, command: Command) -> Reply {
        self.apply(Player::Table, command).unwrap()
    }

    /// Why a command is refused. It must have changed nothing.
    #[track_caller]
    fn refusal(&mut self, player: Player, command: Command) -> String {
        let entries = self.log.entries().len();
        let refusal = self.apply(player, command).unwrap_err().to_string();
        assert_eq!(self.log.entries().len(), entries);
        refusal
    }
}
