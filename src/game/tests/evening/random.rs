//! Whole games played at random, and what must hold all through them.

use super::ready::deployed;
use super::*;
use crate::record::State;
use crate::rules::Action;
use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;

const STEPS: usize = 150;

struct Players {
    game: Evening,
    random: ChaCha12Rng,
    /// How often each unit has fired unwarned, by turn.
    shots: BTreeMap<(u32, UnitId), u32>,
}

impl Players {
    /// Mostly one of the side in play.
    fn anyone(&mut self) -> Option<(UnitId, UnitId)> {
        let side = self.game.0.state().battle.turn().side ^ usize::from(self.random.random_bool(0.2));
        let [us, them] = [side, 1 - side].map(|side| self.game.fighting(side));
        Some((*us.choose(&mut self.random)?, *them.choose(&mut self.random)?))
    }

    /// Sends it, and takes it back, and does it again.
    fn send(&mut self, command: Command) {
        let play = |state: &State| (state.battle.clone(), state.troops.clone(), state.ending.clone());
        let (before, entries) = (play(self.game.0.state()), self.game.0.log().entries().len());
        if self.game.0.apply(Player::Table, command.clone()).is_ok() && self.game.0.log().entries().len() > entries {
            let after = play(self.game.0.state());
            self.game.0.play(Command::Undo);
            assert!(play(self.game.0.state()) == before, "undo of {command:?}");
            self.game.0.play(Command::Redo);
            assert!(play(self.game.0.state()) == after, "redo of {command:?}");
        }
    }

    fn settle(&mut self, proposal: Proposal) {
        let Some(dice) = proposal.ruling.dice.as_ref().filter(|_| proposal.close_call.is_none()) else {
            self.game.0.play(Command::CallOff);
            return;
        };
        let turn = self.game.0.state().battle.turn().number;
        if proposal.order.action == Action::Shoot && proposal.warnings.is_empty() {
            // An idle element may shoot again.
            let most = if self.game.ruleset() == Ruleset::OSTFRONT { 2 } else { 1 };
            for firer in proposal.joining.iter().chain(&proposal.order.unit) {
                let shots = self.shots.entry((turn, *firer)).or_default();
                *shots += 1;
                assert!(*shots <= most, "{} fires again in {}", self.game.0.state().name(*firer), self.game.heading());
            }
        }
        let faces = dice.roll(self.random.random()).faces();
        self.send(Command::Faces(faces));
    }

    fn mate(&mut self, unit: UnitId) -> UnitId {
        let state = self.game.0.state();
        let squad = |unit| state.forces.as_ref().unwrap().profile(unit).map(|it| (it.side, &it.squad));
        // The fallen too, since they stand on the table until they are lifted.
        let mates = Vec::from_iter(state.standing().map(|it| it.id).filter(|mate| squad(*mate) == squad(unit)));
        mates.choose(&mut self.random).copied().unwrap_or(unit)
    }

    fn shoot(&mut self, unit: UnitId, foe: UnitId) {
        let (mate, other_foe, ruleset) = (self.mate(unit), self.mate(foe), self.game.ruleset());
        let (other, other_squads) = (self.game.aim(mate, other_foe), self.game.view().squads);
        let (shot, squads) = (self.game.aim(unit, foe), self.game.view().squads);
        if squads.is_some() && other_squads.is_some() {
            assert_eq!(squads, other_squads);
        }
        // The other rules are played base by base, and in Battlers each vehicle and heavy weapon is a unit by itself.
        let sort = |unit| self.game.0.state().forces.as_ref().unwrap().profile(unit).unwrap().sheet.clone();
        let is_infantry = [unit, mate, foe, other_foe].map(sort).iter().all(|it| *it == Default::default());
        if ((ruleset == Ruleset::BATTLERS && is_infantry) || ruleset.is_example())
            && [&shot, &other].map(|it| it.order.action) == [Action::Shoot; 2]
        {
            assert_eq!(
                (said(&shot), &shot.ruling.odds, &shot.caught),
                (said(&other), &other.ruling.odds, &other.caught)
            );
        }
        self.settle(shot);
    }

    fn step(&mut self, unit: UnitId, foe: UnitId) {
        let [from, to] = [unit, foe].map(|it| self.game.base(it).footprint.at);
        let to = from.towards(to, (self.random.random_range(0.3..7.0) / from.distance_to(to)).min(0.7));
        let button = self.game.buttons("").choose(&mut self.random).cloned();
        let offer = self.game.view().offers(Some(unit)).now.choose(&mut self.random).map(|(_, order)| order.clone());
        match (self.random.random_range(0..20), button, offer) {
            (0..3, ..) => _ = self.game.see(unit, [to.x, to.y]),
            (3, ..) => self.send(Command::Move { unit, to }),
            (4..6, ..) => self.send(Command::NextStep),
            (6, Some(order), _) => self.send(Command::Waive(order)),
            (7..12, Some(order), _) | (12..14, _, Some(order)) => {
                let order = match self.game.ruleset().action(order.action).unwrap().needs {
                    crate::rules::Needs::Target => Order { target: order.target.or(Some(foe)), ..order },
                    crate::rules::Needs::Aim => Order { aim: Some(self.game.base(foe).footprint.at), ..order },
                    _ => order,
                };
                if self.game.0.apply(Player::Table, Command::Declare(order)).is_ok() {
                    self.settle(self.game.view().action.unwrap().proposal);
                }
            }
            (14, ..) if self.random.random_bool(0.3) => self.send(Command::TakeOff(foe)),
            _ => self.shoot(unit, foe),
        }
    }
}

fn holds_all_through(ruleset: &Ruleset) {
    let (folder, mut shots) = (tempfile::tempdir().unwrap(), 0);
    let games = std::env::var("RANDOM_GAMES").map_or(2, |count| count.parse().unwrap());
    for seed in 0..games {
        println!("{} with seed {seed}", ruleset.title());
        let (game, random) = (deployed(ruleset, 21.0), ChaCha12Rng::seed_from_u64(seed));
        let mut players = Players { game, random, shots: BTreeMap::new() };
        players.game.step_to("Turn 1");
        for step in 0..STEPS {
            let Some((unit, foe)) = players.anyone() else { break };
            players.step(unit, foe);
            if step % 50 == 25 {
                let (file, copy) = (folder.path().join(format!("{seed}-{step}.game")), folder.path().join("copy.game"));
                players.game.0.save_as(&copy, crate::disk::Existing::Replace).unwrap();
                std::fs::copy(&copy, &file).unwrap();
                let resumed = Evening(Game::open(&file).unwrap());
                assert!(resumed.0.state() == players.game.0.state());
                assert_eq!((resumed.advice(), resumed.buttons("")), (players.game.advice(), players.game.buttons("")));
                players.game = resumed;
            }
        }
        shots += players.shots.len();
    }
    assert!(shots >= 4, "only {shots} shots were fired");
}

#[test]
fn under_the_five_rulesets() {
    Ruleset::ALL.iter().for_each(holds_all_through);
}

#[test]
fn under_the_examples() {
    Ruleset::examples().iter().for_each(|(_, ruleset)| holds_all_through(ruleset));
}
