//! Each ruleset's ready forces, from deployment until one side is beaten.

use super::*;
use crate::rules::{Action, Forces, Needs, TurnStep};
use std::collections::BTreeSet;

const MOST_TURNS: u32 = 25;

/// Both sides advance and shoot as the turn panel allows, with seeded dice.
struct Battle {
    game: Evening,
    seed: u64,
    done: BTreeSet<Action>,
}

/// The ready forces in two lines, the first at 10 in.
pub(super) fn deployed(ruleset: &Ruleset, far_edge: f64) -> Evening {
    let scenery = vec![piece(Kind::Hedge, [20.0, 2.0, 20.4, 8.0]), piece(Kind::Woods, [18.0, 30.0, 23.0, 36.0])];
    let (mut game, forces) = (Evening::new(ruleset, scenery), Forces::ready(ruleset));
    game.0.play(Command::SetForces(forces.clone()));
    let mut placed = [0_u32; 2];
    for (side, squad) in forces.squads() {
        let waiting = forces.units.iter().filter(|it| (it.side, it.squad.as_str(), it.id) == (side, squad, None));
        let mut set_out = |_| {
            placed[side] += 1;
            game.put(man([10.0, far_edge][side], 2.0 + 1.6 * f64::from(placed[side])))
        };
        let units = waiting.map(&mut set_out).collect();
        game.0.play(Command::Assign { units, side, squad: squad.into() });
    }
    game
}

impl Battle {
    fn deployed(ruleset: &Ruleset) -> Self {
        // Battlers' squads would decide it in the first volleys.
        let far_edge = if *ruleset == Ruleset::BATTLERS { 45.0 } else { 31.0 };
        Self { game: deployed(ruleset, far_edge), seed: 0, done: BTreeSet::new() }
    }

    fn at(&self, unit: UnitId) -> TablePoint {
        self.game.base(unit).footprint.at
    }

    fn nearest_foe(&self, unit: UnitId) -> Option<UnitId> {
        let gap = |foe: &UnitId| self.at(*foe).distance_to(self.at(unit));
        self.game.fighting(1 - self.game.0.state().side(unit)?).into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// Rolls it if the rules allow, unless it is a choice and they warn against it.
    fn settle(&mut self, proposal: &Proposal, is_choice: bool) -> bool {
        let is_proper = proposal.close_call.is_none() && (!is_choice || proposal.warnings.is_empty());
        let Some(dice) = proposal.ruling.dice.as_ref().filter(|_| is_proper) else {
            self.game.0.play(Command::CallOff);
            return false;
        };
        self.seed += 1;
        assert!(!self.game.roll(&dice.roll(self.seed).faces()).summary.is_empty());
        self.done.insert(proposal.order.action);
        true
    }

    fn press_buttons(&mut self) {
        let mut pressed = Vec::new();
        while let Some(button) = self.game.buttons("").into_iter().find(|order| !pressed.contains(order)) {
            pressed.push(button.clone());
            let order = match self.game.ruleset().action(button.action).unwrap().needs {
                Needs::Aim => Order { aim: button.unit.and_then(|it| self.nearest_foe_of_side(it)), ..button },
                _ => button,
            };
            if order.action != Action::Smoke && order.action != Action::OrderCard {
                let proposal = self.game.declare(order);
                self.settle(&proposal, false);
            }
        }
    }

    fn nearest_foe_of_side(&self, unit: UnitId) -> Option<TablePoint> {
        self.game.fighting(1 - self.game.0.state().side(unit)?).first().map(|foe| self.at(*foe))
    }

    fn act(&mut self, unit: UnitId) {
        let Some(foe) = self.nearest_foe(unit).filter(|_| !self.game.is_lost(unit)) else { return };
        let shot = self.game.aim(unit, foe);
        if self.settle(&shot, true) {
            return self.press_buttons();
        }
        let gap = self.at(unit).distance_to(self.at(foe));
        let to = self.at(unit).towards(self.at(foe), 2.5 / gap);
        if gap > 6.0 {
            let walk = self.game.declare(self.game.along(unit, &[[to.x, to.y]], ""));
            if walk.ruling.chance().is_some_and(|(_, chance)| chance == 1.0) && self.settle(&walk, true) {
                lacks(self.game.see(unit, [to.x, to.y]), "but");
            }
        }
    }

    /// Returns how many each side has left, once the game is over or, if it keeps no score, once one has lost half.
    fn fight(&mut self) -> [usize; 2] {
        let strength = |battle: &Self| [0, 1].map(|side| battle.game.fighting(side).len());
        let full = strength(self);
        let is_over = |battle: &Self| match battle.game.0.state().scenario() {
            Some(_) => battle.game.0.state().ending.is_some(),
            None => strength(battle).iter().zip(full).any(|(left, full)| 2 * left <= full),
        };
        while !is_over(self) {
            self.press_buttons();
            let turn = self.game.0.state().battle.turn();
            assert!(turn.number <= MOST_TURNS, "{:?} are left", strength(self));
            if [TurnStep::Act, TurnStep::Move, TurnStep::Fire, TurnStep::MoveAndFire, TurnStep::Activation]
                .contains(&turn.step)
            {
                for unit in [self.game.fighting(turn.side), self.game.fighting(1 - turn.side)].concat() {
                    if self.game.0.state().battle.turn() == turn {
                        self.act(unit);
                    }
                }
            }
            if self.game.0.state().battle.turn() == turn {
                self.game.0.play(Command::NextStep);
            }
        }
        strength(self)
    }
}

#[track_caller]
fn plays_to_an_end(ruleset: &Ruleset, actions: &[&str]) -> Evening {
    let mut battle = Battle::deployed(ruleset);
    assert_eq!(battle.game.heading(), "Deployment");
    let left = battle.fight();
    let done: Vec<_> = battle.done.iter().map(|action| action.word()).collect();
    assert!(actions.iter().all(|action| done.contains(action)), "{done:?}");
    assert!(battle.game.0.state().battle.turn().number >= 3, "{left:?}");
    assert_eq!(battle.game.view().questions, [], "every move was within the rules");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("evening.game");
    battle.game.0.save_as(&file, crate::disk::Existing::Refuse).unwrap();
    assert_eq!(Game::open(&file).unwrap().state(), battle.game.0.state());
    battle.game
}

#[test]
fn simples() {
    plays_to_an_end(&Ruleset::SIMPLES, &["initiative", "move", "shoot"]);
}

#[test]
fn battlers() {
    plays_to_an_end(&Ruleset::BATTLERS, &["command", "move", "shoot", "morale"]);
}

#[test]
fn d6() {
    plays_to_an_end(&Ruleset::D6, &["initiative", "move", "spot", "shoot", "barrage", "bombard"]);
}

#[test]
fn ostfront() {
    plays_to_an_end(&Ruleset::OSTFRONT, &["move", "shoot", "morale"]);
}

#[test]
fn blaze_away() {
    plays_to_an_end(&Ruleset::BLAZE_AWAY, &["move", "shoot", "bombard", "damage"]);
}

#[test]
fn each_example_plays_to_a_result() {
    let actions: [&[&str]; 4] = [
        &["draw", "shoot", "bomb", "bomb-hits", "order-test", "morale"],
        &["initiative", "shoot", "salvo", "salvo-hits"],
        &["initiative", "shoot", "nerve"],
        &["initiative", "shoot"],
    ];
    for ((_, ruleset), actions) in Ruleset::examples().iter().zip(actions) {
        has(plays_to_an_end(ruleset, actions).0.state().tell_score().unwrap(), "Victory for");
    }
}
