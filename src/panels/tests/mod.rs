//! Panels as plain data, pressed by the words on their controls.

mod presses;
mod weapons;

use super::*;
use crate::game::tests::{CALIBRATION, at_the_crossroads, measuring, true_bases};
use crate::game::{Command, Game, Player};
use crate::overlay::Ink;
use crate::rules::{Fact, Facts, Key, Value};
use crate::table::{Footprint, Kind, Piece, Presence, Shape, Terrain};
use crate::units::{TablePoint, UnitId};

/// Units of the sample, by their place in its truth.
const SCOUT: UnitId = UnitId(22);
const FOE: UnitId = UnitId(18);

struct Screen {
    game: Game,
    player: Player,
    pointer: Pointer,
    selection: Selection,
    /// Of controls, and on the table.
    presses: usize,
}

impl Screen {
    fn of(game: Game) -> Self {
        Self { game, player: Player::Table, pointer: Pointer::Mouse, selection: Selection::default(), presses: 0 }
    }

    fn under(ruleset: &Ruleset) -> Self {
        let mut screen = Self::of(at_the_crossroads(true_bases(0)));
        screen.send(Command::ChooseRules(Some(ruleset.clone())));
        screen
    }

    fn send(&mut self, command: Command) {
        self.game.apply(self.player, command).unwrap();
    }

    fn blocks(&mut self) -> Vec<Block> {
        let view = self.game.view(self.player);
        self.selection.keep_up(&view);
        let panel = play(&Board::new(&view, LengthUnit::Inch, self.pointer), &self.selection);
        [panel.body, panel.foot].concat()
    }

    fn words(&mut self) -> String {
        serde_json::to_string(&self.blocks()).unwrap()
    }

    fn controls(&mut self) -> Vec<Control> {
        let mut all = Vec::new();
        Block::sift(&mut self.blocks(), &mut |control| {
            all.push(control.clone());
            true
        });
        all
    }

    #[track_caller]
    fn press(&mut self, words: &str) {
        self.enter(words, "");
    }

    #[track_caller]
    fn enter(&mut self, words: &str, typed: &str) {
        let control = self.controls().into_iter().find(|control| control.text.starts_with(words));
        let Some(control) = control else { panic!("no {words} in {}", self.words()) };
        self.work(control, typed);
    }

    fn work(&mut self, control: Control, typed: &str) {
        self.presses += 1;
        let Act::Play(play) = control.act else { panic!("{} is not a part of play", control.text) };
        let view = self.game.view(self.player);
        let commands = self.selection.press(play, typed, &Board::new(&view, LengthUnit::Inch, self.pointer)).unwrap();
        commands.into_iter().for_each(|command| self.send(command));
    }

    fn point(&mut self, at: TablePoint, unit: Option<UnitId>) {
        self.presses += 1;
        let pixel = CALIBRATION.image_from_table(at, 0.0).unwrap();
        let command = self.selection.point(pixel, unit, &self.game.view(self.player)).unwrap();
        command.into_iter().for_each(|command| self.send(command));
    }

    fn footprint(&self, unit: UnitId) -> Footprint {
        self.game.log().state().troops.get(unit).unwrap().base.footprint
    }

    fn choose(&mut self, units: &[UnitId]) {
        units.iter().for_each(|&unit| self.point(self.footprint(unit).at, Some(unit)));
    }

    #[track_caller]
    fn expect(&mut self, words: &str) {
        assert!(self.words().contains(words), "{words} is not in {}", self.words());
    }
}

#[test]
fn a_finger_is_never_told_to_click_and_is_offered_all_that_a_mouse_is() {
    for ruleset in Ruleset::ALL {
        let mut screen = Screen::under(ruleset);
        for chosen in [&[][..], &[SCOUT], &[FOE]] {
            screen.choose(chosen);
            let [by_mouse, by_finger] = [Pointer::Mouse, Pointer::Finger].map(|pointer| {
                screen.pointer = pointer;
                Vec::from_iter(screen.controls().into_iter().map(|control| control.text))
            });
            // The window has that in its bar.
            let by_finger = Vec::from_iter(by_finger.into_iter().filter(|text| text != "Ruler"));
            assert!(by_mouse == by_finger && !by_finger.is_empty(), "{ruleset}");
            assert!(!screen.words().to_lowercase().contains("click"), "{}", screen.words());
        }
    }
}

#[test]
fn a_side_sets_a_marker_moves_a_unit_and_takes_it_off() {
    let mut screen = Screen { player: Player::Side(0), pointer: Pointer::Finger, ..Screen::under(&Ruleset::BATTLERS) };
    screen.choose(&[SCOUT]);
    screen.press("Yes");
    assert!(!screen.game.view(Player::Table).status(SCOUT).is_empty());
    screen.press("It has moved");
    screen.expect("Tap where it now stands.");
    let to = screen.footprint(SCOUT).at.offset(0.0, 2.0);
    screen.point(to, None);
    assert!(screen.footprint(SCOUT).at.distance_to(to) < 0.01);
    screen.press("Take it off");
    assert_eq!(screen.game.log().state().troops.get(SCOUT).unwrap().presence, Presence::Removed);
}

#[test]
fn a_watcher_can_change_nothing() {
    let mut screen = Screen::under(&Ruleset::SIMPLES);
    screen.choose(&[SCOUT, FOE]);
    screen.player = Player::Watcher;
    assert_eq!(Vec::from_iter(screen.controls().into_iter().map(|control| control.text)), ["Verdict picture"]);
}

#[test]
fn sight_that_the_rules_deny_is_not_called_clear() {
    let mut bases = true_bases(0);
    (bases[0].footprint.at, bases[1].footprint.at) = ([2.0, 2.0].into(), [28.0, 2.0].into());
    let woods = Piece::block(Kind::Woods, Kind::Woods.usual_height_in(), [5.0, 0.5, 25.0, 4.0]);
    let mut screen = Screen::of(measuring(bases, Terrain::new(vec![woods])));
    screen.send(Command::ChooseRules(Some(Ruleset::SIMPLES)));
    screen.choose(&[UnitId(1), UnitId(2)]);
    let is_told = |block: &Block| matches!(block, Block::Text { text, ink: Some(Ink::Bad), .. } if text == "Out of sight, through 20.0 in of woods");
    assert!(screen.blocks().iter().any(is_told) && !screen.words().contains("Clear"), "{}", screen.words());
}

#[test]
fn a_cannon_at_a_tank_gives_the_chance_of_a_knock_out_and_names_the_saves() {
    let mut screen = Screen::under(&Ruleset::BATTLERS);
    let sheet = Facts::from_iter([(Key::Kind, Value::word("medium-tank")), (Key::Weapon, Value::word("cannon"))]);
    for (side, unit) in [SCOUT, FOE].into_iter().enumerate() {
        screen.send(Command::Enlist { units: vec![unit], side, squad: format!("Tank {side}"), sheet: sheet.clone() });
    }
    screen.choose(&[SCOUT, FOE]);
    screen.expect("chance of a knock-out");
    screen.press("My dice");
    while screen.game.view(Player::Table).action.is_some() {
        let face = screen.controls().into_iter().find(|control| control.repeats && control.text == "6").unwrap();
        let Act::Play(Play::Send(command)) = face.act else { panic!("a face sends itself") };
        screen.send(command);
    }
    ["To hit", "To save"].into_iter().for_each(|words| screen.expect(words));
}

#[test]
fn each_side_is_offered_its_cards_however_many_squads_the_other_has() {
    let mut screen = Screen::under(&Ruleset::BLAZE_AWAY);
    let allies = (1..=26).map(UnitId).filter(|&unit| screen.game.log().state().side(unit) == Some(0));
    for unit in Vec::from_iter(allies) {
        screen.send(Command::Enlist {
            units: vec![unit],
            side: 0,
            squad: format!("Squad {unit}"),
            sheet: Facts::default(),
        });
    }
    screen.press("Start the game");
    let cards = [0, 1].map(|side| {
        screen.player = Player::Side(side);
        screen.controls().iter().filter(|control| control.text.starts_with("Card for")).count()
    });
    assert!(cards[0] == 8 && cards[1] > 0, "{cards:?}");
}

#[test]
fn a_result_gives_the_ruling_and_no_length_that_nobody_measured() {
    let mut bases = true_bases(0);
    let shooter = bases[11].footprint;
    bases[16].footprint.at = shooter.at.offset(-12.0 - shooter.size_in[0], 0.0);
    let mut screen = Screen::of(at_the_crossroads(bases));
    screen.choose(&[UnitId(12), UnitId(17)]);
    screen.press("Agree: over");
    screen.press("Roll");
    screen.expect("Ruled: Over 12 in, by agreement.");
    let (_, result) = screen.game.view(Player::Table).result.unwrap();
    let stand_in = result.facts.iter().find(|(fact, ..)| *fact == Fact::Measured(Key::Range)).unwrap().1;
    let told = screen.words() + &format!("{:?}", result.modifiers);
    assert!(!told.contains('±') && !told.contains(&stand_in.show(LengthUnit::Inch)), "{told}");
}

#[test]
fn a_hull_that_is_made_round_by_mistake_gets_its_sides_back_and_no_better_error() {
    let mut bases = true_bases(0);
    let hull = &mut bases[FOE.0 as usize - 1];
    (hull.footprint.shape, hull.footprint.size_in, hull.spread.radius_in) = (Shape::Rect, [2.4, 1.2], 0.15);
    let mut screen = Screen::of(measuring(bases, Terrain::default()));
    screen.choose(&[SCOUT, FOE]);
    let range = |screen: &Screen| screen.game.view(Player::Table).reading.unwrap().measurement.range;
    let before = range(&screen);
    ["Mend the target's rim", "Round", "Rectangle"].into_iter().for_each(|words| screen.press(words));
    assert_eq!(screen.footprint(FOE).size_in, [2.4, 1.2]);
    assert!(range(&screen).uncertainty_in >= before.uncertainty_in);
}

#[test]
fn a_bare_number_is_a_size_in_millimetres() {
    let sizes = |typed| typed_sizes(typed).map_err(|refusal| refusal.to_string());
    assert_eq!([sizes("25"), sizes(" 50x32 ")], [sizes("25mm"), sizes("50x32mm")]);
    assert!(sizes("1in").is_ok() && sizes("wide").is_err() && sizes("").is_err());
}
