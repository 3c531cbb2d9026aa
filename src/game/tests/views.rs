use super::log::deployed;
use super::*;
use crate::rules::{Facts, Key, Ruleset, Value};

const BRITISH: UnitId = UnitId(1);
const GERMAN: UnitId = UnitId(4);

#[test]
fn no_view_holds_the_seed_of_a_roll_to_come() {
    let mut game = Game::of_log(deployed());
    game.play(Command::Aim { shooter: BRITISH, target: GERMAN });
    assert!(game.state().pending.is_some());
    for player in [Player::Table, Player::Side(0), Player::Watcher] {
        let view = game.view(player);
        assert!(view.state.pending.is_none() && view.action.unwrap().is_ready);
    }
    let latest = game.moments().pop().unwrap();
    assert!(
        game.state_at(latest.entry).pending.is_none() && !latest.events.iter().any(|it| matches!(it, Event::Shot(_)))
    );
}

#[test]
fn a_dummy_is_known_only_to_its_own_side() {
    let mut game = Game::of_log(deployed());
    let ruleset = Ruleset::ALL.iter().find(|ruleset| ruleset.sheet().contains(&Key::Dummy));
    game.play(Command::ChooseRules(Some(ruleset.unwrap().clone())));
    let sheet = Facts::from_iter([(Key::Dummy, Value::Flag(true))]);
    game.play(Command::Enlist { units: vec![GERMAN], side: 1, squad: "Gruppe".into(), sheet });
    let knows = |player| game.view(player).sheet(GERMAN).get(Key::Dummy) == Some(Value::Flag(true));
    assert_eq!(
        [Player::Table, Player::Side(1), Player::Side(0), Player::Watcher].map(knows),
        [true, true, false, false]
    );
}

#[test]
fn no_premeasuring_binds_every_player_and_only_the_table_sets_it() {
    let mut game = Game::of_log(deployed());
    assert_eq!(game.view(Player::Side(0)).prospects(BRITISH, None).unwrap().chances.len(), 2);
    game.play(Command::NoPremeasuring(true));
    assert!(game.refusal(Player::Side(0), Command::NoPremeasuring(false)).contains("binds both sides"));
    assert!(game.refusal(Player::Watcher, Command::NextStep).contains("watcher"));
    let view = game.view(Player::Side(0));
    assert!(view.prospects(BRITISH, None).is_none() && view.ground_seen(BRITISH, [4, 4]).is_none());
}

#[test]
fn a_roll_that_is_owed_goes_with_the_rules_that_asked_for_it() {
    let mut game = Game::of_log(deployed());
    let order = crate::rules::Order::new(crate::rules::Action::Melee, Some(BRITISH), Some(GERMAN));
    let owed = crate::rules::Effect::Due { text: "Close combat".into(), order: order.clone() };
    game.record(vec![Event::Effects(vec![owed])]).unwrap();
    let other = Ruleset::ALL.iter().find(|it| Some(*it) != game.state().rules.as_ref().map(|it| it.ruleset()));
    game.play(Command::ChooseRules(other.cloned()));
    assert!(!game.state().battle.is_due(&order));
    game.play(Command::Undo);
    assert!(game.state().battle.is_due(&order));
}
