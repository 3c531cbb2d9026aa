//! The sample as a game to play: its table set up, its squads made, and its later photos standing in for a camera.

use super::{Outcome, Session, Still, Viewable, sample};

use crate::record::{Event, Game, State};
use crate::rules::{Effect, Facts, Forces, Key, Ruleset, Turn, TurnStep, Value};
use crate::units::TablePoint;
use crate::vision::track::Tracker;

const TITLE: &str = "Sample game";

pub fn still(index: usize) -> Outcome<Still> {
    Ok(Still { view: Viewable::new(sample::photo(index)?), name: sample::PHOTOS[index].0.into() })
}

/// How many of its photos have been shown, if this is the sample game.
pub fn photos_shown(session: &Session) -> Option<usize> {
    (session.state().title.as_deref() == Some(TITLE) && session.camera.is_none()).then_some(session.state().frames)
}

/// The game with its first photo found and mustered. It is slow.
pub fn begin() -> Outcome<Game> {
    let photo = sample::photo(0)?;
    let setup = sample::setup(&photo)?;
    let mut game = Game::in_memory()?;
    if let Some(empty) = &setup.empty {
        game.record_empty_table(empty, &setup.calibration)?;
    }
    let mut events = super::session::opening_events(setup.calibration.clone(), game.state(), Ruleset::SIMPLES);
    events.extend([
        Event::Title(TITLE.into()),
        Event::Terrain(setup.terrain.clone()),
        Event::Bases(setup.bases.clone()),
    ]);
    game.record(events)?;
    let mut tracker = Tracker::new(setup);
    let update = tracker.observe(&photo, &game.state().troops, &game.state().terrain)?;
    game.record_frame(sample::PHOTOS[0].0, &photo, &update)?;
    // What is recorded with a calibration cannot be undone, and this is not the players' doing.
    let first_turn = Effect::Turn { turn: Turn { step: TurnStep::Act, ..Turn::default() } };
    game.record(vec![
        Event::Calibration(Box::new(update.calibration)),
        Event::Forces(Box::new(muster(game.state()))),
        Event::Effects(vec![first_turn]),
    ])?;
    Ok(game)
}

/// The squads, by where each stands in the first photo.
pub fn muster(state: &State) -> Forces {
    let scout = TablePoint::new(10.7, 13.1);
    let squad_at = |at: TablePoint| match at.x {
        _ if at.distance_to(scout) < 0.6 => (0, "Scout"),
        ..7.0 => (1, "Reserve"),
        ..22.0 => (1, "Picket"),
        _ => (0, "Patrol"),
    };
    let mut forces = Forces::empty(Ruleset::SIMPLES);
    for (side, squad, weapon, quality) in [
        (0, "Patrol", "rifle", "veteran"),
        (0, "Scout", "smg", "veteran"),
        (1, "Picket", "lmg", "regular"),
        (1, "Reserve", "rifle", "regular"),
    ] {
        let members = state.troops.on_table().filter(|unit| squad_at(unit.base.footprint.at) == (side, squad));
        let sheet = Facts::from_iter([(Key::Weapon, Value::Word(weapon)), (Key::Quality, Value::Word(quality))]);
        forces.enlist(&members.map(|unit| unit.id).collect::<Vec<_>>(), side, squad, &sheet);
    }
    forces
}
