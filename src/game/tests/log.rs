//! Logs made by hand, and how the file keeps them.

use crate::disk::{Existing, salvage};
use crate::game::{Game, field};
use crate::record::*;
use crate::rules::{Action, Forces, HouseRules, Ruleset};
use crate::table::{Base, Change, Correction, Footprint, Kind, Piece, Presence, Terrain};
use crate::units::{Measured, TablePoint, UnitId};
use crate::vision::photo::{NamedPhoto, Photo};
use crate::vision::track::{Update, simulation::camera};
use std::path::{Path, PathBuf};

const TABLE_IN: [f64; 2] = [24.0, 16.0];
pub const AWKWARD_TEXT: &str = "</script><b onclick='x()'>Müller & \"Co\"'); DROP TABLE entries;--";

pub fn man(x: f64, y: f64) -> Base {
    Base::declared(Footprint::round(TablePoint::new(x, y), 1.0), 0.0)
}

/// Green on the table, and red beyond it.
fn photo() -> Photo {
    let [width, height] = camera(TABLE_IN, [0.0; 2]).image_size();
    let on_table = |x: u32, y: u32| (30..width - 30).contains(&x) && (30..height - 30).contains(&y);
    Photo::from_pixels(image::RgbImage::from_fn(width, height, |x, y| {
        image::Rgb(if on_table(x, y) { [70, 110, 60] } else { [255, 0, 0] })
    }))
}

pub fn see(game: &mut Log, fill: impl FnOnce(&mut Update, &State)) {
    let mut update = Update::nothing(&camera(TABLE_IN, [0.0; 2]));
    fill(&mut update, game.state());
    let name = format!("{}.jpg", game.state().frames + 1);
    let mut seeing = Game::of_log(std::mem::take(game));
    seeing.accept(&NamedPhoto { name, photo: photo().into(), file_bytes: None, deliberate: true }, update).unwrap();
    *game = seeing.log;
}

pub fn moved(state: &State, unit: u32, dx: f64) -> Change {
    let unit = UnitId(unit);
    let from = state.troops.get(unit).unwrap().base.footprint.at;
    Change::Moved {
        unit,
        from,
        base: man(from.x + dx, from.y),
        distance: Measured { inches: dx.abs(), uncertainty_in: 0.05 },
    }
}

fn shoot(game: &Log, shot: &PendingAction) -> Event {
    let field = field(game.state()).unwrap();
    let proposal = field.propose(&shot.order).unwrap();
    let dice = proposal.ruling.dice.as_ref().unwrap();
    let roll = match dice.enter(&shot.faces).unwrap() {
        crate::dice::Entered::Done(typed) => typed,
        crate::dice::Entered::More(_) => dice.roll(shot.seed),
    };
    Event::Resolution(Box::new(field.resolve(&proposal, &roll)))
}

fn shot(unit: u32, target: u32, faces: &[u16]) -> PendingAction {
    let [unit, target] = [unit, target].map(UnitId);
    PendingAction {
        order: crate::rules::Order::new(Action::Shoot, Some(unit), Some(target)),
        seed: 1944,
        faces: faces.into(),
        counted: Vec::new(),
    }
}

/// Units 1 to 3 against 4 and 5, under Simples. Unit 3 has the light machine gun.
pub fn deployed() -> Log {
    let mut game = Log::default();
    let terrain = Terrain::new(vec![Piece::block(Kind::Wall, 0.55, [17.0, 9.0, 17.3, 14.0])]);
    let (title, rules) =
        (Event::Title(AWKWARD_TEXT.into()), Event::Rules(Box::new(HouseRules::standard(&Ruleset::SIMPLES))));
    game.record(vec![title, rules, Event::Terrain(terrain), Event::Bases(vec![man(0.0, 0.0).footprint.spec()])])
        .unwrap();
    see(&mut game, |update, _| {
        update.appeared = vec![man(2.0, 3.0), man(2.0, 5.0), man(2.0, 7.0), man(20.0, 4.0), man(20.0, 11.0)]
    });
    let mut forces = Forces::empty(&Ruleset::SIMPLES);
    forces.sides = ["British".into(), "German".into()];
    forces.enlist(&[1, 2, 3].map(UnitId), 0, "Baker", &Default::default());
    forces.enlist(&[4, 5].map(UnitId), 1, "Gruppe", &Default::default());
    forces.profile_mut(UnitId(3)).unwrap().sheet.set(crate::rules::Key::Weapon, crate::rules::Value::word("lmg"));
    forces.profile_mut(UnitId(4)).unwrap().name = AWKWARD_TEXT.into();
    game.record(vec![Event::Forces(Box::new(forces))]).unwrap();
    game
}

/// A short game with every kind of event in it.
pub fn played() -> Log {
    let mut game = deployed();
    game.record_empty_table(&photo(), &camera(TABLE_IN, [0.0; 2])).unwrap();
    let next_step = field(game.state()).unwrap().next_step();
    game.record(vec![Event::Effects(next_step)]).unwrap();
    see(&mut game, |update, state| {
        (update.changes, update.doubts) =
            (vec![moved(state, 1, 12.0), moved(state, 2, 4.0), moved(state, 3, 4.5)], vec![[2, 3].map(UnitId)]);
    });
    game.record(vec![Event::Correction(Correction::Swap { units: [2, 3].map(UnitId) })]).unwrap();
    game.record(vec![Event::Dismissed(game.state().questions[0])]).unwrap();
    let measurement =
        Box::new(crate::measure::between(&man(14.0, 3.0), &man(20.0, 4.0), &game.state().terrain, &[], None));
    let ruling = Settlement {
        question: "Is it within 6 in?".into(),
        decision: "Within".into(),
        by: SettledBy::RollOff { faces: [5, 2] },
    };
    game.record(vec![
        Event::Measurement { shooter: Some(UnitId(1)), target: Some(UnitId(4)), measurement },
        Event::Ruling(ruling),
    ])
    .unwrap();
    for shot in [shot(5, 1, &[3]), shot(1, 4, &[6])] {
        game.record(vec![Event::Shot(Some(shot.clone()))]).unwrap();
        game.record(vec![shoot(&game, &shot)]).unwrap();
    }
    game.record(vec![Event::Note(AWKWARD_TEXT.into())]).unwrap();
    assert!(game.undo().unwrap() && game.redo().unwrap());
    game.record(vec![Event::Note("Taken back".into())]).unwrap();
    game.undo().unwrap();
    see(&mut game, |update, _| {
        update.changes = vec![
            Change::Missing { unit: UnitId(4) },
            Change::Hidden { unit: UnitId(5) },
            Change::Missing { unit: UnitId(2) },
        ]
    });
    game
}

fn saved(mut game: Log) -> (tempfile::TempDir, PathBuf, Log) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Friday's game?mode=ro #1 é.game");
    game.save_as(&path, Existing::Refuse).unwrap();
    (folder, path, game)
}

#[test]
fn a_game_reopens_as_it_was_left() {
    let (folder, path, mut game) = saved(played());
    game.record(vec![Event::Note("After saving".into())]).unwrap();
    let reopened = Log::open(&path).unwrap();
    assert_eq!((reopened.state(), reopened.entries()), (game.state(), game.entries()));
    assert_eq!(reopened.picture(reopened.state().key_frame.as_ref().unwrap().picture).unwrap().size(), photo().size());
    drop(game);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_game_saved_by_the_first_release_still_tells_the_same_story() {
    let folder = tempfile::tempdir().unwrap();
    let (fixtures, path) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/game"), folder.path().join("old.game"));
    std::fs::copy(fixtures.join("format-1.game"), &path).unwrap();
    let mut game = Log::open(&path).unwrap();
    let state = game.state();
    let units: Vec<_> = state.troops.all().map(|unit| (unit.id.0, unit.base.footprint.at.x, unit.presence)).collect();
    let (seen, hidden, missing) = (Presence::Seen, Presence::Hidden, Presence::Missing);
    assert_eq!(units, [(1, 14.0, seen), (2, 6.5, missing), (3, 6.0, seen), (4, 20.0, missing), (5, 20.0, hidden)]);
    assert_eq!(
        (state.frames, &state.questions[..], state.battle.is_lost(UnitId(4))),
        (3, &[Question::Casualty(UnitId(2))][..], true)
    );
    let faces = |event: &Event| if let Event::Resolution(it) = event { Some(it.throws[0].face) } else { None };
    assert_eq!(game.entries().iter().flat_map(|entry| &entry.events).filter_map(faces).collect::<Vec<_>>(), [3, 6]);

    see(&mut game, |update, state| update.changes = vec![moved(state, 3, 1.0)]);
    assert_eq!(crate::disk::game_version(&path).unwrap(), Some(5));
    assert!(Game::open(&path).unwrap().look_ahead(std::iter::empty()).is_ok());
}

#[test]
fn saving_in_the_middle_of_a_shot_gives_the_same_dice() {
    let (_folder, path, mut game) = saved(deployed());
    game.record(vec![Event::Shot(Some(shot(3, 4, &[])))]).unwrap();
    let reopened = Log::open(&path).unwrap();
    let resolution = shoot(&reopened, reopened.state().pending.as_ref().unwrap());
    assert_eq!(resolution, shoot(&game, &shot(3, 4, &[])));
    game.record(vec![resolution]).unwrap();
    assert_eq!(game.state().pending, None);
}

#[test]
fn a_move_is_flagged_only_beyond_its_allowance_and_its_error() {
    let mut game = deployed();
    see(&mut game, |update, state| {
        update.changes = vec![moved(state, 1, 10.04), moved(state, 2, 10.06), moved(state, 3, 3.0)]
    });
    let [question] = game.state().questions[..] else { panic!("{:?}", game.state().questions) };
    assert!(question.concerns(UnitId(2)));
    assert!(game.state().ask(&question).ends_with("moved 10.06 in ± 0.05, but may move only 10.0 in."));
}

#[test]
fn a_possible_swap_is_a_question_only_when_it_matters() {
    let mut game = deployed();
    see(&mut game, |update, state| {
        (update.changes, update.doubts) =
            ([1, 2, 3].map(|unit| moved(state, unit, 2.0)).into(), vec![[1, 2].map(UnitId), [2, 3].map(UnitId)]);
    });
    assert_eq!(game.state().questions, [Question::Swapped([2, 3].map(UnitId))]);
    game.record(vec![Event::Correction(Correction::Swap { units: [2, 3].map(UnitId) })]).unwrap();
    assert_eq!(
        (game.state().questions.len(), game.state().troops.get(UnitId(3)).unwrap().base.footprint.at.y),
        (0, 5.0)
    );
}

#[test]
fn undo_takes_back_the_players_entry_and_leaves_the_cameras() {
    let mut game = deployed();
    game.record(vec![shoot(&game, &shot(1, 4, &[6]))]).unwrap();
    see(&mut game, |update, state| update.changes = vec![moved(state, 2, 2.0)]);
    let after = game.state().clone();
    assert!(game.undo().unwrap());
    assert!(!game.state().battle.is_lost(UnitId(4)) && game.state().troops == after.troops);
    assert!(game.redo().unwrap() && !game.redo().unwrap());
    assert_eq!(*game.state(), after);
}

#[test]
fn a_full_disk_loses_nothing_and_the_game_carries_on() {
    let (_folder, path, mut game) = saved(deployed());
    let limit = |game: &Log, pages: u32| game.connection().pragma_update(None, "max_page_count", pages).unwrap();
    let (before, long_note) = (game.state().clone(), vec![Event::Title("long ".repeat(9000))]);
    limit(&game, 1);
    let message = game.record(long_note.clone()).unwrap_err().to_string();
    assert!(message.contains("disk is full") && message.contains("make room"), "{message}");
    assert!(*game.state() == before && *Log::open(&path).unwrap().state() == before);
    limit(&game, 1000);
    game.record(long_note).unwrap();
    assert_eq!(Log::open(&path).unwrap().entries(), game.entries());
}

#[test]
fn what_a_full_disk_does_not_take_can_be_kept_played_on_and_saved_later() {
    let (_folder, path, mut game) = saved(deployed());
    let (limit, before) =
        (|game: &Log, pages: u32| game.connection().pragma_update(None, "max_page_count", pages), game.entries().len());
    game.keep_unsaved();
    limit(&game, 1).unwrap();
    see(&mut game, |update, state| update.changes = vec![moved(state, 1, 2.0)]);
    game.record(vec![Event::Note("Behind it".into())]).unwrap();
    let picture = game.state().key_frame.as_ref().unwrap().picture;
    assert_eq!(
        (game.save().unwrap_err().hindrance(), game.picture(picture).unwrap().size()),
        (Hindrance::Full, photo().size())
    );
    assert_eq!(Log::open(&path).unwrap().entries().len(), before);
    limit(&game, 1000).unwrap();
    game.save().unwrap();
    let reopened = Log::open(&path).unwrap();
    assert!(reopened.entries() == game.entries() && reopened.picture(picture).is_ok());
}

#[cfg(unix)]
#[test]
fn a_copy_that_is_put_in_the_files_place_is_written_to_and_another_game_is_not() {
    let ((folder, path, mut game), (_elsewhere, other, _)) = (saved(deployed()), saved(played()));
    let replace_by = |source: &std::path::Path| {
        let copy = folder.path().join("copy");
        std::fs::copy(source, &copy).and_then(|_| std::fs::rename(&copy, &path)).unwrap();
    };
    replace_by(&path);
    game.record(vec![Event::Note("Synced".into())]).unwrap();
    assert_eq!(Log::open(&path).unwrap().entries(), game.entries());
    assert!(matches!(Log::resume(&path), Err(RecordError::InUse(_))));
    replace_by(&other);
    assert_eq!(game.record(vec![Event::Note("Astray".into())]).unwrap_err().hindrance(), Hindrance::Gone);
    assert_eq!(std::fs::read(&path).unwrap(), std::fs::read(&other).unwrap());
}

#[test]
fn a_crash_in_the_middle_of_a_commit_leaves_all_that_came_before() {
    let (folder, path, game) = saved(played());
    let half_done =
        "PRAGMA cache_size = 1; BEGIN; DELETE FROM entries; INSERT INTO pictures VALUES (999, 0, zeroblob(500000));";
    game.connection().execute_batch(half_done).unwrap();
    for ending in ["", "-journal"] {
        std::fs::copy(format!("{}{ending}", path.display()), folder.path().join(format!("crashed{ending}"))).unwrap();
    }
    assert_eq!(Log::open(&folder.path().join("crashed")).unwrap().entries(), game.entries());
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_untouched() {
    let (_folder, path, _) = saved(played());
    let sound = std::fs::read(&path).unwrap();
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    let note = sound.windows(10).position(|window| window == b"Taken back").unwrap();
    for (bytes, expected) in [
        (Vec::new(), "not a tablesight game"),
        (with(68, b"Else"), "not a tablesight game"),
        (with(60, &[0, 0, 0, 6]), "format 6, from a newer tablesight"),
        (sound[..sound.len() / 2].into(), "is damaged"),
        (sound[..sound.len() - 100].into(), "is damaged"),
        (sound[..80].into(), "is damaged"),
        (with(4096, &[0xff; 4096]), "is damaged"),
        (with(note, b"Token"), "has been altered"),
    ] {
        std::fs::write(&path, &bytes).unwrap();
        let message = Log::open(&path).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(message.contains(expected) && message.contains("Friday"), "{expected}: {message}");
        assert!(std::fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn a_game_is_replaced_only_when_asked() {
    let (_folder, path, game) = saved(deployed());
    assert!(matches!(Log::default().save_as(&path, Existing::Refuse), Err(RecordError::Exists(_))));
    assert_eq!(Log::open(&path).unwrap().entries(), game.entries());
    assert!(matches!(Log::default().save_as(&path, Existing::Replace), Err(RecordError::InUse(_))));
    drop(game);
    Log::default().save_as(&path, Existing::Replace).unwrap();
    assert_eq!(Log::open(&path).unwrap().entries(), []);
}

#[test]
fn a_second_writer_and_a_length_that_is_no_number_are_refused() {
    let (_folder, path, mut first) = saved(deployed());
    let mut second = Log::open(&path).unwrap();
    assert!(matches!(second.record(vec![Event::Note("Second".into())]), Err(RecordError::InUse(_))));
    assert!(matches!(Log::resume(&path), Err(RecordError::InUse(_))));
    first.record(vec![Event::Note("First".into())]).unwrap();
    first.let_go();
    assert_eq!(second.record(vec![Event::Note("Second".into())]).unwrap_err().hindrance(), Hindrance::Overtaken);
    let unfit = first.record(vec![Event::Correction(Correction::Height { unit: UnitId(1), height_in: f64::NAN })]);
    assert!(matches!(unfit, Err(RecordError::Unfit(_))));
    assert_eq!(Log::open(&path).unwrap().entries(), first.entries());
}

#[test]
fn salvage_keeps_all_that_the_damage_spared() {
    let (folder, path, game) = saved(played());
    let sound = std::fs::read(&path).unwrap();
    let flipped = |mark: &[u8]| {
        let mut bytes = sound.clone();
        bytes[sound.windows(mark.len()).position(|window| window == mark).unwrap()] ^= 0x80;
        bytes
    };
    let all = game.entries().len();
    for (name, bytes, lost_entries, lost_pictures) in [
        ("entry", flipped(b"Taken back"), 1, 0),
        ("last", flipped(b"3.jpg"), 1, 0),
        ("picture", flipped(b"JFIF"), 0, 1),
    ] {
        std::fs::write(&path, &bytes).unwrap();
        let salvaged = salvage(&path, &folder.path().join(name)).unwrap();
        assert_eq!(
            (salvaged.kept, salvaged.lost_entries.len(), salvaged.lost_pictures),
            (all - lost_entries, lost_entries, lost_pictures)
        );
        let new = Log::open(&folder.path().join(name)).unwrap();
        assert_eq!(
            new.entries().iter().filter(|entry| game.entries().contains(entry)).count(),
            salvaged.kept,
            "{name}"
        );
        assert!(new.frames().all(|frame| new.picture(frame.picture).is_ok()) && std::fs::read(&path).unwrap() == bytes);
    }
    std::fs::write(&path, &sound[..sound.len() - 5000]).unwrap();
    assert!(salvage(&path, &folder.path().join("cut")).unwrap().kept > 0);
    assert!(matches!(salvage(&path, &folder.path().join("cut")), Err(RecordError::Exists(_))));
}

#[test]
fn a_game_of_format_2_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("copy.game");
    std::fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/game/format-2.game"), &path).unwrap();
    let (version, game) = (crate::disk::game_version(&path).unwrap(), Log::open(&path).unwrap());
    let state = game.state();
    assert_eq!((version, state.frames, state.rules.as_ref().unwrap().ruleset()), (Some(2), 2, &Ruleset::SIMPLES));
    assert!(state.terrain.pieces().len() > 3 && state.troops.on_table().count() > 15);
    assert_eq!(game.picture(state.key_frame.as_ref().unwrap().picture).unwrap().size(), [960, 540]);
}
