//! The sample game, built into the program: four rendered photos of a skirmish at a crossroads.

use super::{Game, Known, Opening, Result, Survey};
use crate::record::{Event, State};
use crate::rules::{Effect, Facts, Forces, HouseRules, Key, Ruleset, Turn, TurnStep, Value};
use crate::table::{Terrain, parse_base_list};
use crate::units::TablePoint;
use crate::units::length::parse_size;
use crate::vision::calib::{Calibration, Lens};
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::scale::Rulers;
use std::sync::Arc;

/// In order of play. An arm reaches over the table in the third.
pub const PHOTOS: [(&str, &[u8]); 4] = [
    ("01.jpg", include_bytes!("../../samples/crossroads/photos/01.jpg")),
    ("02.jpg", include_bytes!("../../samples/crossroads/photos/02.jpg")),
    ("03.jpg", include_bytes!("../../samples/crossroads/photos/03.jpg")),
    ("04.jpg", include_bytes!("../../samples/crossroads/photos/04.jpg")),
];
const EMPTY: &[u8] = include_bytes!("../../samples/crossroads/empty.jpg");
const TERRAIN: &str = include_str!("../../samples/crossroads/terrain.json");
/// What `tablesight calibrate lens samples/chessboard/*.jpg --chessboard 9x6` writes.
const LENS: &str = include_str!("../../samples/lens.json");
const SIZE: &str = "80x60cm";
const BASES: &str = "25mm,32mm";

pub fn ruleset() -> Ruleset {
    Ruleset::SIMPLES
}

pub fn photo(index: usize) -> Result<NamedPhoto> {
    let (name, bytes) = *PHOTOS.get(index).ok_or("the sample game has no more photos")?;
    let photo = Arc::new(Photo::decode(bytes, name)?);
    Ok(NamedPhoto { name: name.into(), photo, file_bytes: Some(bytes.len() as u64), deliberate: true })
}

/// The first photo, with all that is known of its table.
pub fn survey() -> Result<Survey> {
    let (photo, lens) = (photo(0)?, Lens::parse(LENS, "lens.json".as_ref())?);
    let known = Known {
        table: Some(Calibration::from_cards(&photo.photo, parse_size(SIZE)?, Some(&lens), None)?),
        rulers: Rulers { bases: parse_base_list(BASES)?, ..Rulers::default() },
        terrain: Terrain::parse(TERRAIN)?,
        empty: Some(Arc::new(Photo::decode(EMPTY, "empty.jpg")?)),
        ..Known::default()
    };
    Survey::new(photo, known)
}

/// How many of the sample's photos a game has seen; `None` if it has seen any other.
pub fn photos_shown(game: &Game) -> Option<usize> {
    let frames: Vec<_> = game.log.frames().map(|frame| (frame.photo.as_str(), frame.file_bytes)).collect();
    let own = PHOTOS.map(|(name, bytes)| (name, Some(bytes.len() as u64)));
    (!frames.is_empty() && own.starts_with(&frames)).then_some(frames.len())
}

/// The game with its first photo found and mustered. It is slow.
pub fn begin() -> Result<Game> {
    let (Survey { photo, table, .. }, mut game) = (survey()?, Game::default());
    game.set_up(Opening {
        calibration: Some(table.calibration),
        terrain: Some(table.terrain),
        bases: Some(table.bases),
        empty: table.empty,
        title: Some("Sample game".into()),
        rules: Some(HouseRules::standard(&ruleset())),
        ..Opening::default()
    })?;
    game.observe(photo)?;
    // What is recorded with a calibration cannot be undone, and this is not the players' doing.
    let calibration = game.state().calibration.clone().map(|it| Event::Calibration(Box::new(it)));
    let first_turn = Event::Effects(vec![Effect::Turn { turn: Turn { step: TurnStep::Act, ..Turn::default() } }]);
    game.record(calibration.into_iter().chain([Event::Forces(Box::new(muster(game.state()))), first_turn]).collect())?;
    Ok(game)
}

/// The squads, by where each stands in the first photo.
pub(super) fn muster(state: &State) -> Forces {
    let scout = TablePoint::new(10.7, 13.1);
    let squad_at = |at: TablePoint| match at.x {
        _ if at.distance_to(scout) < 0.6 => (0, "Scout"),
        ..7.0 => (1, "Reserve"),
        ..22.0 => (1, "Picket"),
        _ => (0, "Patrol"),
    };
    let mut forces = Forces::empty(&ruleset());
    for (side, squad, weapon, quality) in [
        (0, "Patrol", "rifle", "veteran"),
        (0, "Scout", "smg", "veteran"),
        (1, "Picket", "lmg", "regular"),
        (1, "Reserve", "rifle", "regular"),
    ] {
        let members = state.troops.on_table().filter(|unit| squad_at(unit.base.footprint.at) == (side, squad));
        let sheet = Facts::from_iter([(Key::Weapon, Value::word(weapon)), (Key::Quality, Value::word(quality))]);
        forces.enlist(&members.map(|unit| unit.id).collect::<Vec<_>>(), side, squad, &sheet);
    }
    forces
}
