//! What a report states, and what its author makes of it.

use super::*;
use crate::record::{Edit, Question, Sketch};

fn told(game: &Log) -> Vec<String> {
    let story = Story::of(game, &Selection::default(), ROOM);
    story.scenes.iter().skip(1).map(|scene| paragraphs(scene, game.state()).concat()).collect()
}

/// Baker's three men go 4 in to the right, and the camera gives each move that chance.
fn advanced(chance: f32) -> Game {
    let mut game = deployed();
    see(&mut game, |update, state| {
        update.changes = [1, 2, 3].map(|unit| moved(state, unit, 4.0)).into();
        update.chances = [1, 2, 3].map(|unit| (UnitId(unit), chance)).into();
    });
    Game::of_log(game)
}

fn photo(number: u32) -> Captioned {
    Captioned::Photo(number.to_string())
}

fn narrate(game: &mut Game, words: Words) {
    game.apply(Player::Table, Command::Narrate(words)).unwrap();
}

#[test]
fn a_sure_move_is_stated_and_a_doubtful_one_is_asked_about_and_told_once_it_is_confirmed() {
    let (sure, doubtful) = (advanced(0.96), advanced(0.9));
    assert_eq!(
        (told(sure.log()), sure.log().state().questions.len()),
        (vec!["Baker advances about 4 in.".to_owned()], 0)
    );
    assert!(told(doubtful.log()) == [""] && doubtful.log().state().questions.contains(&Question::Moved(UnitId(1))));
    let mut game = deployed();
    see(&mut game, |update, state| {
        (update.changes, update.chances) = (vec![moved(state, 1, 4.0)], [(UnitId(1), 0.9)].into())
    });
    game.record(vec![Event::Confirmed(UnitId(1))]).unwrap();
    assert_eq!(told(&game), ["One Baker man advances 4 in."]);
}

#[test]
fn a_move_that_was_taken_back_is_gone() {
    let mut game = deployed();
    (0..2).for_each(|_| see(&mut game, |update, state| update.changes = vec![moved(state, 1, 3.0)]));
    assert_eq!(told(&game), ["One Baker man advances 3 in."; 2]);
    game.record(vec![Event::Correction(Correction::PutBack { unit: UnitId(1), base: man(2.0, 3.0) })]).unwrap();
    assert_eq!(told(&game), [""; 2]);
}

#[test]
fn a_loss_is_dated_to_the_photo_that_missed_him_and_is_told_only_once_it_is_sure() {
    let mut game = deployed();
    see(&mut game, |update, _| {
        (update.changes, update.chances) = (vec![Change::Missing { unit: UnitId(5) }], [(UnitId(5), 0.8)].into())
    });
    see(&mut game, |update, state| update.changes = vec![moved(state, 1, 3.0)]);
    assert_eq!(told(&game), ["", "One Baker man advances 3 in."]);
    game.record(vec![Event::Correction(Correction::Remove { unit: UnitId(5) })]).unwrap();
    assert_eq!(told(&game), ["Gruppe loses one man.", "One Baker man advances 3 in."]);
}

#[test]
fn a_photo_is_clean_until_marks_are_asked_for_and_a_squad_has_one_arrow() {
    let mut game = advanced(0.99);
    let layers = |game: &Game| {
        let story = Story::of(game.log(), &Selection::default(), ROOM);
        Plates::new(game.log(), &story, f64::MAX, 200).of(1).unwrap()[0].layers.len()
    };
    assert_eq!(layers(&game), 0);
    narrate(&mut game, Words { marked: vec![photo(2)], ..Words::default() });
    assert_eq!(layers(&game), 1);
    let proposed = &draft(game.log())[1].proposed;
    assert!(
        matches!(proposed[..], [Sketch::Arrow { ends: [from, to], side: Some(0) }] if to[0] > from[0]),
        "{proposed:?}"
    );
}

#[test]
fn the_author_orders_heads_and_crops_the_photos_and_his_labels_stay_text() {
    let mut game = advanced(0.99);
    let sketches = Some(vec![Sketch::Label { at: [0.4, 0.4], text: AWKWARD_TEXT.into() }]);
    let edit = Edit {
        heading: "The <rush>".into(),
        crop: Some([[0.25, 0.25], [0.75, 0.5]]),
        is_marked: true,
        sketches,
        ..Edit::default()
    };
    let captions = vec![(photo(2), "They went.\n\nNobody fired.".into())];
    narrate(
        &mut game,
        Words { order: Some(vec![photo(2), photo(1)]), edits: vec![(photo(2), edit)], captions, ..Words::default() },
    );
    let story = Story::of(game.log(), &Selection::default(), ROOM);
    assert_eq!(
        (story.scenes[0].frames, story.scenes[0].heading(game.log().state())),
        (Some([2, 2]), "The <rush>".into())
    );
    assert_eq!(paragraphs(&story.scenes[0], game.log().state()), ["They went.", "Nobody fired."]);
    let [width, height] = game.log().picture(story.scenes[0].picture().unwrap()).unwrap().size();
    let kept = Plates::new(game.log(), &story, f64::MAX, 200).of(0).unwrap()[0].pixels.dimensions();
    assert!(kept.0.abs_diff(width / 2) <= 2 && kept.1.abs_diff(height / 4) <= 2, "{kept:?}");
    let page = page::page(game.log(), &Selection::default()).unwrap();
    assert!(page.contains("The &#60;rush&#62;") && !page.contains("<b onclick"));
}

#[test]
fn a_map_is_drawn_on_paper_with_each_squad_in_its_sides_colour() {
    let game = advanced(0.99);
    let story = Story::of(game.log(), &Selection::default(), ROOM);
    let mut plates = Plates::new(game.log(), &story, f64::MAX, 600);
    let map = plates.of(1).unwrap().remove(1).pixels;
    let mean_x = |is_it: fn([i32; 3]) -> bool| {
        let all =
            Vec::from_iter(map.enumerate_pixels().filter(|it| is_it(it.2.0.map(i32::from))).map(|it| f64::from(it.0)));
        all.iter().sum::<f64>() / all.len() as f64
    };
    assert!(mean_x(|[red, _, blue]| blue > red + 60) < 250.0 && mean_x(|[red, green, _]| red > green + 60) > 350.0);
    assert!(map.pixels().filter(|pixel| pixel.0.iter().all(|it| *it > 190)).count() > map.pixels().len() / 2);
}

#[test]
fn a_later_photo_mends_a_loss_and_a_find_that_never_were() {
    let mut game = deployed();
    see(&mut game, |update, _| {
        (update.changes, update.appeared) = (vec![Change::Missing { unit: UnitId(5) }], vec![man(9.0, 9.0)])
    });
    let standing = |game: &Log| {
        Vec::from_iter(Story::of(game, &Selection::default(), ROOM).scenes[1].units.iter().map(|it| it.id.0))
    };
    assert_eq!(standing(&game), [1, 2, 3, 4, 6]);
    see(&mut game, |update, _| {
        update.changes = vec![Change::Shown { unit: UnitId(5) }, Change::Withdrawn { unit: UnitId(6) }]
    });
    assert_eq!(standing(&game), [1, 2, 3, 4, 5]);
}

#[test]
fn nobody_advances_while_the_sides_are_only_a_guess() {
    let mut log = Log::default();
    see(&mut log, |update, _| update.appeared = vec![man(2.0, 3.0), man(20.0, 4.0)]);
    let mut forces = crate::game::forces_of(log.state());
    forces.enlist(&[UnitId(1)], 0, "Able", &Default::default());
    forces.enlist(&[UnitId(2)], 1, "Anton", &Default::default());
    log.record(vec![Event::Forces(Box::new(forces))]).unwrap();
    see(&mut log, |update, state| update.changes = vec![moved(state, 1, 4.0)]);
    assert_eq!(told(&log), ["Able moves 4 in."]);
    let mut game = Game::of_log(log);
    game.apply(Player::Table, Command::NameSides(["Guards".into(), "Lehr".into()])).unwrap();
    assert_eq!(told(game.log()), ["Able advances 4 in."]);
}
