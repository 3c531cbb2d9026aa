//! How far Undo reaches, and the words that a recording is given.

use super::*;
use crate::game::{Captioned, Words};

impl Evening {
    fn undo_all(&mut self, player: Player) {
        while self.0.view(player).can_undo {
            self.0.apply(player, Command::Undo).unwrap();
        }
        self.0.apply(player, Command::Undo).unwrap();
    }
}

#[test]
fn undo_leaves_the_set_up_and_the_reports_words() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let calibration = game.0.state().calibration.clone().unwrap();
    game.0.log.record_empty_table(&Photo::from_pixels(image::RgbImage::new(16, 16)), &calibration).unwrap();
    game.put(man(5.0, 5.0));
    let terrain = Some(Terrain::new(vec![piece(Kind::Wall, [1.0, 1.0, 4.0, 1.3])]));
    game.0.set_up(Opening { terrain, ..Opening::default() }).unwrap();
    game.0.play(Command::Narrate(Words { players: Some("Ann and Bob".into()), ..Words::default() }));
    let set_up = game.0.state().clone();
    game.step_to("Turn 1");
    game.undo_all(Player::Table);
    assert!(*game.0.state() == set_up);
}

#[test]
fn a_table_that_was_called_empty_by_mistake_is_the_tables_to_take_back() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    game.put(man(5.0, 5.0));
    game.0.keep_empty_table().unwrap();
    game.undo_all(Player::Side(0));
    assert!(game.0.state().empty_table.is_some());
    game.undo_all(Player::Table);
    assert!(game.0.state().empty_table.is_none());
}

#[test]
fn forces_are_only_the_tables_to_take_back_and_only_until_play_begins() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let man = game.add([5.0, 5.0], 0, "Able", "");
    game.undo_all(Player::Side(1));
    assert_eq!(game.0.state().side(man), Some(0));
    game.undo_all(Player::Table);
    game.0.apply(Player::Side(1), Command::Redo).unwrap();
    assert_eq!(game.0.state().side(man), None);
    game.0.play(Command::Redo);
    game.step_to("Turn 1");
    let latecomer = game.add([9.0, 5.0], 1, "Anton", "");
    game.undo_all(Player::Table);
    let state = game.0.state();
    assert_eq!((state.side(man), state.side(latecomer), state.turn()), (Some(0), None, None));
}

#[test]
fn a_caption_waits_for_its_photo() {
    let mut game = Evening::new(&Ruleset::SIMPLES, Vec::new());
    let captions =
        [("2", "The rush"), ("9", "Never")].map(|(photo, text)| (Captioned::Photo(photo.into()), text.into()));
    game.0.narrate_ahead(Words { captions: captions.into(), ..Words::default() }).unwrap();
    for x in [5.0, 9.0] {
        assert!(game.0.state().captions.is_empty());
        game.put(man(x, 5.0));
        game.0.narrate_ahead(Words::default()).unwrap();
    }
    let second = game.0.entry_of(&Captioned::Photo("2".into())).unwrap();
    assert_eq!(game.0.state().captions, [(second, "The rush".into())].into());
    has(game.0.give_up_captions().unwrap().concat(), "no photo 9 to caption");
    assert!(game.0.give_up_captions().unwrap().is_empty());
}
