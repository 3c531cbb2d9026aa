//! What each screen is told of hidden units and face-down cards. `serve::tests::secrets` looks for leaks at random.

use super::*;
use crate::game::{Dispute, Reply};
use crate::rules::{Facts, Key, Profile};

const OTHERS: [Player; 3] = [Player::Side(0), Player::Watcher, Player::Table];
const OWNER: Player = Player::Side(1);
const TANK: &str = "kind=medium-tank gun_group=3 armour=c hidden=yes";

/// A rifleman of the first side, 8 in from a hidden unit of the second in a wood.
fn ambush_in(step: &str, sheet: &str) -> (Evening, [UnitId; 2]) {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, vec![piece(Kind::Woods, [10.0, 0.0, 14.0, 5.0])]);
    game.step_to(step);
    let units = [game.add([2.0, 2.0], 0, "Scout", ""), game.add([11.0, 2.0], 1, "Tiger", sheet)];
    (game, units)
}

fn ambush(sheet: &str) -> (Evening, [UnitId; 2]) {
    ambush_in("Deployment", sheet)
}

/// Nobody has looked round since they were set down, so nothing has been turned up.
fn started(sheet: &str) -> (Evening, [UnitId; 2]) {
    ambush_in("Turn 1", sheet)
}

impl Evening {
    #[track_caller]
    fn by(&mut self, player: Player, commands: impl IntoIterator<Item = Command>) {
        commands.into_iter().for_each(|command| _ = self.0.apply(player, command).unwrap());
    }

    /// What has just happened, and the open questions.
    fn told_to(&self, player: Player) -> String {
        let view = self.0.view(player);
        view.just_now.into_iter().chain(view.questions.into_iter().map(|it| it.words)).collect::<Vec<_>>().join("\n")
    }

    fn exported(&mut self) -> String {
        json!(self.0.published().entries().iter().skip(1).collect::<Vec<_>>()).to_string()
    }
}

#[test]
fn nothing_done_in_deployment_names_a_hidden_unit() {
    let (mut game, [scout, tiger]) = ambush(TANK);
    assert_eq!(game.view().state.name(tiger), "Tiger #1");
    game.by(OWNER, [Command::Face { unit: tiger, towards: [0.0; 2].into() }]);
    let undone = game.0.apply(OWNER, Command::Undo).unwrap();
    assert_eq!(undone, Reply::Said("Undone: The front of Hidden unit 2 was set.".into()));
    let refusal = game.0.refusal(Player::Side(0), Command::Aim { shooter: tiger, target: scout });
    has(refusal, "Hidden unit 2 is the other side's");
    game.by(OWNER, [Command::Declare(game.order("order-card", &[tiger], "card=prone")), Command::Roll]);
    for player in OTHERS {
        assert_eq!(game.told_to(player), "Give an order card: Hidden unit 2. Hidden unit 2 has its card.");
    }
}

#[test]
fn a_move_is_held_to_a_secret_only_on_its_owners_screen_until_that_comes_out() {
    let (mut game, [scout, tiger]) = started(TANK);
    game.0.play(Command::TakeOff(scout));
    let guard = game.add([20.0, 20.0], 1, "Guard", "");
    let [first, second] = [30.0, 34.0].map(|x| game.add([x, 20.0], 1, "Zug", ""));
    game.act("order-card", &[guard], "card=aimed-fire", &[]);
    game.see_all(&[(tiger, [23.0, 2.0]), (guard, [21.0, 20.0]), (first, [30.0, 21.0]), (second, [34.0, 21.0])]);
    has(game.told_to(OWNER), "may move only 250 mm");
    has(game.told_to(OWNER), "Guard #1 moved, but its order card is aimed fire");
    for player in OTHERS {
        ["250", "aimed", "Tiger"].into_iter().for_each(|secret| lacks(game.told_to(player), secret));
        has(game.told_to(player), "Zug #1 and Zug #2 moved, but the step is Order cards");
    }
    game.step_to("Turn 1: Aimed fire");
    has(game.advice(), "Moved, though this card forbids it: Guard #1.");
    game.act("reveal", &[tiger], "", &[]);
    has(game.told_to(Player::Watcher), "may move only 250 mm");
}

#[test]
fn a_hidden_units_allowance_and_its_close_call_are_its_owners() {
    let (mut game, [_, tiger]) = started(TANK);
    let spread = crate::table::Spread { centre_in: 0.1, ..Default::default() };
    game.photograph(vec![Change::Refined { unit: tiger, base: Base { spread, ..game.base(tiger) } }], Vec::new());
    game.by(OWNER, [Command::Declare(game.along(tiger, &[[20.84, 2.0]], ""))]);
    assert!(game.0.view(OWNER).action.unwrap().proposal.close_call.is_some());
    has(game.0.refusal(Player::Side(0), Command::Roll), "the other side's to carry out");
    assert_eq!(game.0.apply(OWNER, Command::Settle(Dispute::RollOff)).unwrap(), Reply::Done);
    assert_eq!(OTHERS.map(|player| game.told_to(player)), [""; 3]);
    game.by(OWNER, [Command::Roll]);
    has(game.told_to(OWNER), "250 mm");
    for player in OTHERS {
        assert_eq!(game.told_to(player), "Move: Hidden unit 2. How far Hidden unit 2 may move is not known.");
    }
}

#[test]
fn odds_that_turn_on_a_secret_are_not_known_and_the_roll_goes_by_the_truth() {
    for (sheet, is_seen) in [(TANK, true), ("hidden=yes", false)] {
        let (mut game, [scout, tiger]) = started(sheet);
        game.by(Player::Side(0), [Command::Aim { shooter: scout, target: tiger }]);
        for player in OTHERS {
            let action = game.0.view(player).action.unwrap();
            assert_eq!(action.proposal.ruling.headline(), "The odds are not known");
            assert_eq!((action.is_ready, action.prompt), (player != Player::Watcher, None));
        }
        let chance = game.0.view(OWNER).action.unwrap().proposal.ruling.chance().unwrap().1;
        assert_eq!(chance, f64::from(u8::from(is_seen)));
        has(game.0.refusal(Player::Side(0), Command::Faces(vec![1])), "not known");
        game.by(Player::Side(0), [Command::Roll]);
        has(game.told_to(Player::Watcher), if is_seen { "is Tiger #1" } else { "Hidden unit 2 is not seen" });
    }
}

#[test]
fn a_card_that_does_not_bear_on_a_shot_leaves_its_odds_known() {
    let (mut game, [scout, guard]) = started("kind=truck");
    game.act("order-card", &[guard], "card=move-and-fire", &[]);
    has(said(&game.aim(scout, guard)), "Roll 1 D10 to hit, need 8+");
    has(said(&game.aim(guard, scout)), "The odds are not known");
    assert_eq!(game.view().prospects(guard, None).unwrap().allowance_in, None);
}

#[test]
fn a_shot_that_a_hidden_unit_makes_futile_is_spent() {
    for (sheet, told) in [(TANK, "It comes to nothing: the rifle cannot harm armour"), ("hidden=yes", "No hits on")] {
        let (mut game, [scout, tiger]) = started(sheet);
        game.by(Player::Side(0), [Command::Declare(game.order("shoot", &[scout, tiger], "")), Command::Roll]);
        has(game.told_to(Player::Side(0)), told);
        has(game.status(scout), "fired");
        // Infantry in cover are not seen from so far.
        let is_revealed = game.0.state().battle.markers(tiger).any(|it| it == (Key::Hidden, false.into()));
        assert_eq!(is_revealed, sheet == TANK);
    }
}

#[test]
fn a_shell_that_misses_a_hidden_unit_shows_no_dice() {
    let (mut game, [_, tiger]) = started(TANK);
    let mortar = game.add([2.0, 4.0], 0, "Mortar", "weapon=mortar gun_group=3");
    game.by(Player::Side(0), [Command::Aim { shooter: mortar, target: tiger }]);
    game.by(OWNER, [Command::Faces(vec![1])]);
    let result = |player| game.0.view(player).result.unwrap().1;
    assert_eq!(result(OWNER).throws[0].sides, 20);
    for Resolution { throws, summary, chance, .. } in OTHERS.map(result) {
        assert_eq!((throws, summary, chance), (Vec::new(), vec!["No hits on Hidden unit 2.".into()], None));
    }
}

#[test]
fn a_hidden_unit_takes_a_card_by_itself_and_is_revealed_by_a_melee() {
    let (mut game, [scout, tiger]) = started(TANK);
    let mate = game.add([3.0, 2.0], 1, "Tiger", TANK);
    game.act("order-card", &[tiger], "card=prone", &[]);
    assert_eq!(game.buttons("Card for Hidden unit"), [game.order("order-card", &[mate], "")]);
    game.by(Player::Side(0), [Command::Declare(game.order("melee", &[scout, mate], "")), Command::Roll]);
    has(game.told_to(Player::Watcher), "Hidden unit 3 is Tiger #2");
}

#[test]
fn what_is_published_has_a_secret_only_once_it_is_out() {
    let (mut game, [scout, tiger]) = started(TANK);
    game.add([70.0, 46.0], 1, "Guard", "dummy=yes");
    game.act("order-card", &[scout], "card=prone", &[]);
    let whole = game.0.state().clone();
    ["Tiger", "medium-tank", "dummy", "prone"].into_iter().for_each(|secret| lacks(game.exported(), secret));
    lacks(format!("{:?}", game.0.state_at(game.0.moments()[0].entry).forces), "Tiger");
    assert_eq!(*game.0.state(), whole);
    game.act("reveal", &[tiger], "", &[]);
    game.step_to("Turn 2");
    ["Tiger", "medium-tank", "prone"].into_iter().for_each(|secret| has(game.exported(), secret));
    lacks(game.exported(), "dummy");
}

#[test]
fn under_rules_with_secrets_what_is_published_has_no_seed() {
    let mut game = Evening::new(&Ruleset::BLAZE_AWAY, Vec::new());
    let [shooter, target] = [(2.0, 0), (8.0, 1)].map(|(x, side)| game.add([x, 2.0], side, "Section", ""));
    game.aim(shooter, target);
    let seed = game.0.state().pending.as_ref().unwrap().seed;
    lacks(game.exported(), &seed.to_string());
}

#[test]
fn forces_are_saved_only_while_that_gives_nothing_away() {
    let (mut game, [scout, tiger]) = ambush(TANK);
    game.drag(scout, [70.0, 46.0]);
    has(game.0.forces_to_save().unwrap().export(), "Tiger");
    game.step_to("Turn 1");
    has(game.0.forces_to_save().unwrap_err().to_string(), "before play starts");
    game.act("reveal", &[tiger], "", &[]);
    has(game.0.forces_to_save().unwrap().export(), "Tiger");
}

#[test]
fn forces_are_changed_in_play_by_someone_who_cannot_see_their_secrets() {
    let (mut game, [_, tiger]) = started(TANK);
    let guard = game.add([20.0, 20.0], 1, "Guard", "dummy=yes");
    game.0.play(Command::Enlist { units: vec![guard], side: 1, squad: "Guard".into(), sheet: Facts::default() });
    assert!(game.0.view(OWNER).sheet(guard).flag(Key::Dummy));

    let mut forces = game.0.state().forces.clone().unwrap();
    let hidden = forces.profile(tiger).unwrap().clone();
    forces.units.extend(["Panther", "Lynx"].map(|name| Profile { id: None, name: name.into(), ..hidden.clone() }));
    game.0.play(Command::SetForces(forces));
    let seen = game.0.view(Player::Watcher).state.forces.unwrap();
    assert!(seen.squads().ends_with(&[(1, "Hidden reserve 2"), (1, "Hidden reserve 3"), (1, "Hidden unit 2")]));
    let late = game.put(man(30.0, 20.0));
    game.0.play(Command::Assign { units: vec![late], side: 1, squad: "Hidden reserve 3".into() });
    has(game.act("reveal", &[late], "", &[]).summary.concat(), "is Lynx");
}
