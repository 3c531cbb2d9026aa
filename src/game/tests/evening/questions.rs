//! The list of questions, and putting names right.

use super::*;
use crate::game::{Answer, Topic};

/// Two Allied squads of three and a German one, in the first turn of Battlers, where men move 9 in.
fn three_squads() -> (Evening, Vec<UnitId>) {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let squads = [(0, "Able", 10.0), (0, "Baker", 20.0), (1, "Anton", 16.0)].into_iter().enumerate();
    let places = squads.flat_map(|(row, (side, name, y))| {
        [0.0, 1.5, 3.0].map(|x| ([10.0 + x + 6.0 * (row / 2) as f64, y], side, name))
    });
    let units = places.map(|(at, side, squad)| game.add(at, side, squad, "")).collect();
    game.step_to("Turn 1, Allies: Move");
    (game, units)
}

impl Evening {
    pub(super) fn lift(&mut self, units: &[UnitId]) {
        self.photograph(units.iter().map(|&unit| Change::Missing { unit }).collect(), Vec::new());
    }

    fn answer(&mut self, place: usize, answer: Answer) {
        self.0.play(Command::Answer { questions: self.view().questions[place].questions.clone(), answer });
    }

    fn told(&self) -> Vec<String> {
        self.0.moments().into_iter().flat_map(|moment| moment.told).collect()
    }

    fn labels(&self) -> Vec<String> {
        crate::game::squads(self.0.state()).iter().map(crate::game::Squad::label).collect()
    }
}

#[test]
fn a_squads_move_is_one_question_and_can_be_taken_back() {
    let (mut game, units) = three_squads();
    game.see_all(&[(units[0], [10.0, 21.5]), (units[1], [11.5, 22.0]), (units[2], [13.0, 21.5])]);
    let [query] = &game.view().questions[..] else { panic!("{:?}", game.view().questions) };
    assert_eq!(query.words, "Able: 3 moved too far, the worst 12.0 in where 9.0 in is allowed.");
    game.answer(0, Answer::Otherwise);
    assert_eq!((game.base(units[1]).footprint.at, game.status(units[1])), ([11.5, 10.0].into(), String::new()));
    game.see(units[1], [11.5, 4.5]);
    assert_eq!(game.view().questions, []);
}

#[test]
fn losses_are_asked_by_side_and_one_undo_takes_back_the_answer() {
    let (mut game, units) = three_squads();
    game.lift(&[units[4], units[6]]);
    game.lift(&[units[0], units[3]]);
    let words: Vec<_> = game.view().questions.into_iter().map(|query| query.words).collect();
    assert_eq!(words[0], "Able #1, Baker #1 and Baker #2 have left the table. Are they casualties?");
    assert_eq!(
        (words.len(), game.labels()),
        (2, ["Able: 2 of 3", "Baker: 1 of 3", "Anton: 2 of 3"].map(String::from).into())
    );
    game.answer(0, Answer::Otherwise);
    assert_eq!(game.labels()[..2], ["Able: 3", "Baker: 3"]);
    game.0.play(Command::Undo);
    game.answer(1, Answer::Skip);
    assert_eq!((game.view().questions.len(), game.view().questions[0].questions.len()), (1, 3));
}

#[test]
fn a_figure_that_the_dice_kill_is_no_question_whenever_and_whichever_is_lifted() {
    let (mut game, units) = three_squads();
    game.lift(&[units[6]]);
    game.0.play(Command::SetLost { unit: units[6], lost: true });
    game.0.play(Command::SetLost { unit: units[7], lost: true });
    game.lift(&[units[8]]);
    assert_eq!((game.view().questions, game.labels().pop().unwrap()), (Vec::new(), "Anton: 1 of 3".into()));
    assert!(game.0.state().troops.get(units[8]).unwrap().is_on_table());
    game.lift(&[units[0]]);
    assert_eq!(game.view().questions[0].topic, Topic::Losses);
}

#[test]
fn a_wrong_name_is_put_right_from_the_photo_that_gave_it() {
    let (mut game, units) = three_squads();
    let (ally, german) = (units[2], units[6]);
    game.photograph(vec![game.change(ally, man(17.0, 13.0)), Change::Missing { unit: german }], Vec::new());
    game.see(ally, [17.0, 12.0]);
    assert_eq!(game.view().might_really_be(ally), [german]);
    game.0.play(Command::Really { base: ally, is: german });
    assert_eq!(game.base(german).footprint.at, [17.0, 12.0].into());
    assert_eq!(game.view().questions[0].words, "Able #3 has left the table. Is it a casualty?");
    let is_right = |told: &[String]| {
        ["Able #3 left the table.", "Anton #1 moved 3.2 in.", "Anton #1 moved 1.0 in."]
            .map(|line| told.contains(&line.into()))
    };
    assert_eq!(is_right(&game.told()), [true; 3], "{:?}", game.told());
    game.0.play(Command::Undo);
    assert_eq!((is_right(&game.told()), game.base(ally).footprint.at), ([false; 3], [17.0, 12.0].into()));
}

#[test]
fn two_who_are_both_in_view_are_each_the_other_from_the_photo_that_brought_them() {
    for has_moved in [false, true] {
        let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
        let [a, b] = [1, 2].map(UnitId);
        if has_moved {
            game.put(man(8.0, 10.0));
            game.photograph(vec![game.change(a, man(10.0, 10.0))], vec![man(12.0, 10.0)]);
        } else {
            game.photograph(Vec::new(), vec![man(10.0, 10.0), man(12.0, 10.0)]);
        }
        game.put(man(30.0, 30.0));
        game.0.play(Command::Really { base: a, is: b });
        let mut places = Vec::new();
        game.0
            .log()
            .replay(|_, state| places.push([a, b].map(|id| state.troops.get(id).map(|it| it.base.footprint.at.x))));
        assert_eq!(places[places.len() - 3..], [[Some(12.0), Some(10.0)]; 3]);
    }
}

#[test]
fn a_newcomer_who_is_really_a_missing_man_leaves_no_ghost() {
    let mut game = Evening::new(&Ruleset::BATTLERS, Vec::new());
    let [first, second] = [10.0, 12.0].map(|x| game.add([x, 10.0], 0, "Able", ""));
    game.step_to("Turn 1, Allies: Move");
    game.see(first, [10.0, 21.0]);
    game.answer(0, Answer::Otherwise);
    game.lift(&[second]);
    let newcomer = game.put(man(16.0, 12.0));
    game.0.play(Command::Really { base: newcomer, is: second });
    assert_eq!((game.view().questions, game.0.state().troops.all().count()), (Vec::new(), 2));
    assert!(game.told().contains(&"Able #2 moved 4.5 in.".into()), "{:?}", game.told());
}

#[test]
fn a_box_that_catches_one_enemy_leaves_him_and_his_squad_alone() {
    let (mut game, units) = three_squads();
    let strangers = [40.0, 42.0].map(|x| game.put(man(x, 10.0)));
    let meant = |units: &[UnitId]| {
        let (units, profile) = crate::game::meant_by(game.0.state(), units.into());
        (units, profile.map(|profile| profile.squad.clone()))
    };
    assert_eq!(meant(&[units[6], strangers[0], strangers[1]]), (strangers.into(), None));
    assert_eq!(
        meant(&[units[6], units[0], units[1], strangers[0]]),
        (vec![units[0], units[1], strangers[0]], Some("Able".into()))
    );
}

#[test]
fn a_move_past_a_house_is_taken_to_go_round_it() {
    let mut game = Evening::new(&Ruleset::SIMPLES, vec![piece(Kind::Building, [11.0, 9.5, 14.0, 14.0])]);
    let man = game.add([10.0, 10.0], 0, "Able", "");
    game.step_to("Turn 1, Allies: Move");
    game.see(man, [15.0, 10.0]);
    assert_eq!(game.overlong(man), None);
    assert!(game.0.state().battle.doings(man).trail.iter().any(|at| at.y < 9.5));
}
