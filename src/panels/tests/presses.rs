//! How many presses the commonest things take. A tap on the table is one.

use super::*;
use crate::game::tests::{log::man, see_move};
use crate::game::{Opening, ProposedSquad};
use crate::rules::HouseRules;

/// Two squads of six in the open, 10 in apart.
pub(super) fn two_squads(ruleset: Option<&Ruleset>) -> (Screen, [Vec<UnitId>; 2]) {
    let bases = [10.0, 21.0].into_iter().flat_map(|x| (0..6).map(move |place| man(x, 8.0 + 1.5 * f64::from(place))));
    let mut screen = Screen { pointer: Pointer::Finger, ..Screen::of(measuring(bases.collect(), Terrain::default())) };
    let squads = [1..7, 7..13].map(|ids| Vec::from_iter(ids.map(UnitId)));
    if let Some(rules) = ruleset.map(HouseRules::standard) {
        let opening = Opening { calibration: Some(CALIBRATION.clone()), rules: Some(rules), ..Opening::default() };
        screen.game.set_up(opening).unwrap();
        let squad = |side: usize| ProposedSquad { units: squads[side].clone(), side, remembered: None };
        screen.send(Command::Muster(vec![squad(0), squad(1)]));
    }
    (screen, squads)
}

impl Screen {
    /// Gives all that the players are then told.
    fn see_advance(&mut self, unit: UnitId) -> String {
        let to = self.footprint(unit).at.offset(3.0, 0.0);
        see_move(&mut self.game, unit, to);
        self.game.view(Player::Table).just_now.concat()
    }

    /// On the pad for real dice.
    fn key(&mut self, number: u32) {
        let key = self.controls().into_iter().find(|control| control.repeats && control.text == number.to_string());
        self.work(key.unwrap(), "");
    }

    fn is_owed_a_roll(&self) -> bool {
        self.game.view(Player::Table).advice().unwrap().due > 0
    }
}

#[test]
fn a_battlers_side_moves_after_two() {
    let (mut screen, [us, _]) = two_squads(Some(&Ruleset::BATTLERS));
    screen.press("Start the game");
    screen.press("Roll for command");
    let told = screen.see_advance(us[0]);
    // The dice may let no squad act, but they have been rolled, and it is the side's turn to move.
    assert!(!told.contains("step is") && !told.contains("turn of") && !screen.is_owed_a_roll(), "{told}");
    screen.expect("Turn 1, Allies: Move");
    assert_eq!(screen.presses, 2);
}

#[test]
fn a_battlers_side_may_move_first_and_give_its_real_dice_after() {
    let (mut screen, [us, _]) = two_squads(Some(&Ruleset::BATTLERS));
    screen.press("Start the game");
    assert!(!screen.see_advance(us[0]).contains("but") && screen.is_owed_a_roll());
    screen.key(7);
    assert_eq!((screen.presses, screen.is_owed_a_roll()), (2, false));
}

#[test]
fn a_volley_with_real_dice_takes_four_and_then_three() {
    let (mut screen, [us, them]) = two_squads(Some(&Ruleset::BATTLERS));
    screen.choose(&[us[3], them[1]]);
    screen.expect("casualties expected");
    screen.press("My dice");
    screen.expect("How many show 4 or more?");
    screen.key(2);
    screen.expect("2 hits");
    assert_eq!(screen.presses, 4);
    screen.choose(&[them[5], us[0]]);
    screen.key(1);
    screen.expect("1 hit");
    assert_eq!(screen.presses, 7);
}

#[test]
fn a_simples_man_who_moves_under_the_camera_takes_one() {
    for press in [|it: &mut Screen| it.key(4), |it: &mut Screen| it.press("Roll for the move")] {
        let (mut screen, [us, _]) = two_squads(Some(&Ruleset::SIMPLES));
        (0..2).for_each(|_| screen.send(Command::NextStep));
        screen.see_advance(us[0]);
        assert!(screen.is_owed_a_roll());
        press(&mut screen);
        screen.expect("which is enough");
        assert_eq!((screen.presses, screen.is_owed_a_roll()), (1, false));
        screen.see_advance(us[1]);
        screen.expect("Or use your own dice");
    }
}
